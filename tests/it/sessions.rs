//! `gatherflow sessions`, beside a server.

use crate::sandbox::{Ran, Sandbox};
use crate::served::{Connection, Served};

const KENNEL: &str = include_str!("../../server/src/tests/flows/kennel.agent.abl");

fn run(sandbox: &Sandbox, arguments: &str) -> Ran {
    let mut command = sandbox.command(&format!("sessions {arguments}"));
    Ran::of(command.env_remove("GATHERFLOW_STORE").env_remove("GATHERFLOW_ENCRYPTION_KEY"), "")
}

#[tokio::test]
async fn it_lists_shows_and_erases_while_a_server_runs() {
    let sandbox = Sandbox::with("a.abl", KENNEL);
    let server = Served::start(&sandbox.path("a.abl"), sandbox.path("gatherflow.db").to_str().unwrap());
    let mut connection = Connection::open(&server.address).await.unwrap();
    let (call, _) = connection.start(r#"{"vars": {"caller": {"from": "+14155550123"}}}"#).await;
    for input in [r#"{"text": "K123456"}"#, r#"{"text": "soon"}"#, r#"{"hangup": true}"#] {
        connection.ask(&format!("POST {call}/inputs"), None, input).await.unwrap();
    }
    let (other, _) = connection.start("{}").await;
    let [call, other] = [&call, &other].map(|path| path.rsplit('/').next().unwrap());

    run(&sandbox, "list --since 1h").prints_parts(&["STARTED", "open", other, "abandoned", "4", "***0123", call]);
    run(&sandbox, "list --limit 1").prints_parts(&[other]).remarks(&["--after"]);
    run(&sandbox, "list --until 2001-02-03").remarks(&["No session matches"]);
    assert_eq!(run(&sandbox, "list --json --caller 415-555-0123").json_lines()[0]["id"], call);
    let said = ["chip number?", "you> (hidden)\n", "How many nights?", "you> soon\n", "(hangs up)", "end> abandoned"];
    run(&sandbox, &format!("show {call}")).prints_parts(&said);

    run(&sandbox, "erase --caller (415)555-0123").prints("Erased 1 session.\n");
    run(&sandbox, &format!("show {call}")).exits(2).remarks(&["no session has this id"]);
    run(&sandbox, &format!("erase {call} {other}")).exits(2).prints("Erased 1 session.\n").remarks(&[call]);
}

#[tokio::test]
async fn it_makes_no_file_migrates_nothing_and_does_not_search_without_the_key() {
    let old = include_bytes!("../../server/src/tests/version1.sqlite");
    let sandbox = Sandbox::with("a.abl", KENNEL).and("old.db", old);
    run(&sandbox, "list").exits(2).remarks(&["cannot open gatherflow.db", "no such file"]);
    run(&sandbox, "list --store old.db").exits(2).remarks(&["older format", "gatherflow serve"]);
    assert_eq!(std::fs::read(sandbox.path("old.db")).unwrap(), old);
    assert!(["gatherflow.db", "gatherflow.db.key", "old.db.key"].iter().all(|name| !sandbox.path(name).exists()));

    let server = Served::start(&sandbox.path("a.abl"), sandbox.path("gatherflow.db").to_str().unwrap());
    Connection::open(&server.address).await.unwrap().start("{}").await;
    std::fs::remove_file(sandbox.path("gatherflow.db.key")).unwrap();
    run(&sandbox, "erase --caller +14155550123").exits(2).remarks(&["GATHERFLOW_ENCRYPTION_KEY"]);
}
