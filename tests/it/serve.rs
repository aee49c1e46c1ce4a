//! What only whole processes can show. The server crate tests the rest.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tokio::sync::{Semaphore, watch};
use tokio::task::{JoinSet, spawn_blocking};

use crate::sandbox::{Ran, Sandbox};
use crate::served::{Connection, Served};

const KENNEL: &str = include_str!("../../server/src/tests/flows/kennel.agent.abl");
const TALLY: &str = include_str!("../../server/src/tests/flows/tally.agent.abl");
const KILLS: usize = 20;
const CALLERS: usize = 16;

/// Runs `test` with a SQLite file, then with PostgreSQL if there is one.
async fn on_both_stores(flow: &str, test: impl AsyncFn(&Sandbox, &str)) {
    let sandbox = Sandbox::with("a.abl", flow);
    test(&sandbox, sandbox.path("sessions.db").to_str().unwrap()).await;
    if let Ok(url) = std::env::var("GATHERFLOW_TEST_POSTGRES") {
        return test(&sandbox, &url).await;
    }
    assert!(std::env::var("CI").is_err(), "CI skips nothing: set GATHERFLOW_TEST_POSTGRES");
    // The test harness would hide `eprintln!`.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr(), "skipped: {test} on PostgreSQL, since GATHERFLOW_TEST_POSTGRES is not set").unwrap();
}

/// Counts one crate a turn until `address` closes. After a failure it sends the same input again, under the same key.
///
/// A lost turn would make a later total too low, and a turn applied twice would make it too high.
async fn count_crates(session: String, mut address: watch::Receiver<String>, answered: Arc<Semaphore>) {
    let route = format!("POST {session}/inputs");
    let mut total = 1;
    loop {
        let current = address.borrow_and_update().clone();
        if let Ok(mut connection) = Connection::open(&current).await {
            while let Ok(answer) = connection.ask(&route, Some(total), r#"{"text": "1"}"#).await {
                let answer: Json = serde_json::from_str(&answer).unwrap();
                assert_eq!((&answer["revision"], &answer["turn"]["vars"]["total"]), (&json!(total + 1), &json!(total)));
                if address.has_changed().is_err() {
                    return;
                }
                total += 1;
                answered.add_permits(1);
            }
        }
        // Closed means that the last server is up.
        let _ = address.changed().await;
    }
}

#[tokio::test]
async fn killed_under_load_it_loses_no_answered_turn_and_applies_none_twice() {
    on_both_stores(TALLY, async |sandbox, store| {
        let mut server = Served::start(&sandbox.path("a.abl"), store);
        let (address, answered) = (watch::Sender::new(server.address.clone()), Arc::new(Semaphore::new(0)));
        let mut callers = JoinSet::new();
        for _ in 0..CALLERS {
            let (session, _) = Connection::open(&server.address).await.unwrap().start("{}").await;
            callers.spawn(count_crates(session, address.subscribe(), Arc::clone(&answered)));
        }
        for kill in 0..KILLS {
            // A different number of turns each time, so that the kills land at different points.
            let turns = answered.acquire_many(u32::try_from(2 * CALLERS + 3 * kill).unwrap());
            tokio::time::timeout(Duration::from_secs(60), turns).await.unwrap().unwrap().forget();
            drop(server);
            let (flow, store) = (sandbox.path("a.abl"), store.to_owned());
            server = spawn_blocking(move || Served::start(&flow, &store)).await.unwrap();
            answered.forget_permits(usize::MAX);
            address.send_replace(server.address.clone());
        }
        drop(address);
        assert_eq!(callers.join_all().await.len(), CALLERS);
    })
    .await;
}

#[tokio::test]
async fn two_servers_taking_turns_answer_as_run_json_does() {
    let start = r#"{"now": "2031-05-04T09:00:00+02:00", "channel": "voice", "seed": 7}"#;
    let inputs = [
        r#"{"text": "Rex"}"#,
        r#"{"no_input": true}"#,
        r#"{"text": "K123456"}"#,
        r#"{"dtmf": "12#"}"#,
        r#"{"tool_result": {"run": "Ø7"}}"#,
        r#"{"text": "thanks"}"#,
    ];
    on_both_stores(KENNEL, async |sandbox, store| {
        let servers = [(); 2].map(|()| Served::start(&sandbox.path("a.abl"), store));
        let (session, first) = Connection::open(&servers[1].address).await.unwrap().start(start).await;
        let mut answers = vec![first];
        for (input, server) in inputs.iter().zip(servers.iter().cycle()) {
            let mut connection = Connection::open(&server.address).await.unwrap();
            answers.push(connection.ask(&format!("POST {session}/inputs"), None, input).await.unwrap());
        }
        let turns = answers.iter().map(|answer| answer.split_once(r#""turn":"#).unwrap().1.strip_suffix('}').unwrap());
        let lines = format!("{{\"start\": {start}}}\n{}\n", inputs.join("\n"));
        sandbox.feed("run a.abl --json", lines).prints(&(turns.collect::<Vec<_>>().join("\n") + "\n"));
    })
    .await;
}

#[cfg(unix)]
#[tokio::test]
async fn on_sigterm_it_exits_0_and_leaves_no_log_file() {
    let sandbox = Sandbox::with("a.abl", TALLY);
    let mut server = Served::start(&sandbox.path("a.abl"), sandbox.path("sessions.db").to_str().unwrap());
    let mut idle = Connection::open(&server.address).await.unwrap();
    idle.start("{}").await;

    Command::new("sh").args(["-c", &format!("kill -TERM {}", server.process.id())]).status().unwrap();
    let mut log = String::new();
    server.process.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert_eq!(serde_json::from_str::<Json>(log.lines().last().unwrap()).unwrap()["message"], "stopping");
    assert!(server.process.wait().unwrap().success());
    assert!(!sandbox.path("sessions.db-wal").exists());
}

#[test]
fn the_log_says_where_the_key_is_and_then_gives_the_flows_warnings() {
    let sandbox = Sandbox::with("a.abl", format!("{TALLY}\n  spare:\n    REASONING: false\n    THEN: count\n"));
    let (command, store) = (Command::new(env!("CARGO_BIN_EXE_gatherflow")), sandbox.path("sessions.db"));
    let (mut server, first) = Served::start_by(command, &sandbox.path("a.abl"), store.to_str().unwrap());
    assert_eq!(first["key_file"], sandbox.path("sessions.db.key").to_str().unwrap());

    let mut lines = BufReader::new(server.process.stderr.take().unwrap()).lines();
    let warning: Json = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    assert_eq!((&warning["level"], &warning["flow"]), (&json!("WARN"), &json!("a")));
    assert!(warning["at"].as_str().unwrap().starts_with("a.abl:") && warning["code"].is_string(), "{warning}");
}

#[cfg(unix)]
#[tokio::test]
async fn more_idle_connections_than_it_may_open_files_do_not_stall_it() {
    let sandbox = Sandbox::with("a.abl", TALLY);
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 100 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_gatherflow")]);
    let (server, _) = Served::start_by(command, &sandbox.path("a.abl"), sandbox.path("sessions.db").to_str().unwrap());
    let mut idle = Vec::new();
    for _ in 0..110 {
        idle.push(Connection::open(&server.address).await.unwrap());
    }
    let mut connection = Connection::open(&server.address).await.unwrap();
    // Shorter than the time after which idle connections are closed anyway.
    let (_, answer) = tokio::time::timeout(Duration::from_secs(60), connection.start("{}")).await.unwrap();
    assert!(answer.contains("How many crates?"));
}

#[test]
fn a_flow_with_errors_exits_1_and_a_bad_setting_exits_2() {
    let sandbox = Sandbox::with("a.abl", TALLY).and("b.abl", TALLY.replace("THEN: add", "THEN: ad"));
    sandbox.run("serve b.abl --listen 127.0.0.1:0").exits(1).remarks(&["error", "b.abl", "THEN: ad"]);
    sandbox.run("serve a.abl --ttl 2weeks").exits(2).remarks(&["such as 30m"]);
    sandbox.run("serve a.abl --listen 127.0.0.1:0 --store no/such.db").exits(2).remarks(&["cannot open no/such.db"]);
}

#[test]
fn a_mistyped_zone_in_the_environment_stops_the_server() {
    let sandbox = Sandbox::with("a.abl", TALLY);
    let mut command = sandbox.command("serve a.abl --listen 127.0.0.1:0");
    Ran::of(command.env("TZ", "Europe/Lundon"), "").exits(2).remarks(&["TZ", "IANA"]);
}
