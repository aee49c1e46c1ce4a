//! `run`, calling a service that the test starts on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

/// Answers one request with `body`. Gives its URL, and the head of the request.
fn answer_once(body: String) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let serve = move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut head = String::new();
        while stream.read_line(&mut head).unwrap() > "\r\n".len() {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        stream.read_exact(&mut vec![0; length.map_or(0, |length| length.parse().unwrap())]).unwrap();
        write!(stream.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        head
    };
    (url, thread::spawn(serve))
}

fn tides(url: &str) -> Sandbox {
    let flow = format!(
        r#"AGENT: Tides
GOAL: "Tell the tide."
TOOLS:
  tide(bay: string) -> object
    type: http
    endpoint: "{url}/bays/{{bay}}"
    method: GET
    auth: bearer
FLOW:
  ask:
    REASONING: false
    GATHER:
      - bay: required
        options: [north, south]
        strategy: hybrid
    THEN: tell
  tell:
    REASONING: false
    CALL: tide
    RESPOND: "High water in the {{{{bay}}}} bay is at {{{{high}}}}."
    THEN: COMPLETE
"#
    );
    Sandbox::with("tides.agent.abl", flow)
}

#[test]
fn tools_are_called_on_request_with_their_secret_and_past_any_proxy() {
    let (url, request) = answer_once(json!({"high": "noon"}).to_string());
    let sandbox = tides(&url);
    sandbox.feed("run tides.agent.abl", "north\n{\"high\": \"dusk\"}\n").prints_parts(&["is at dusk."]);
    let mut command = sandbox.command("run tides.agent.abl --call-tools --allow-host 127.0.0.1");
    command.env("GATHERFLOW_AUTH_TIDE", "neap").env("http_proxy", &url).env_remove("no_proxy").env_remove("NO_PROXY");
    Ran::of(&mut command, "north\n").prints_parts(&["is at noon."]);
    let head = request.join().unwrap();
    // A request to a proxy would have the whole URL as its target.
    assert!(head.starts_with("GET /bays/north ") && head.contains("authorization: Bearer neap"), "{head}");
}

#[test]
fn a_conversation_with_a_model_replays_without_it() {
    let reading = json!({"bay": {"words": "lighthouse", "value": "south"}}).to_string();
    let (url, request) = answer_once(json!({"choices": [{"message": {"content": reading}}]}).to_string());
    let sandbox = tides(&url);
    let model = format!("--model-url {url}/v1 --model tiny --model-timeout-ms 60000");
    let mut command = sandbox.command(&format!("run tides.agent.abl {model} --record t.ron"));
    Ran::of(command.env("GATHERFLOW_MODEL_KEY", "ebb"), "by the lighthouse\n{\"high\": \"dusk\"}\n")
        .prints_parts(&["the south bay is at dusk."])
        .remarks(&["recorded"]);
    assert!(request.join().unwrap().contains("authorization: Bearer ebb"));
    assert!(sandbox.read("t.ron").contains("model: true"));
    sandbox.run("replay t.ron").prints_parts(&["1 passed"]);
}

#[test]
fn json_mode_never_calls_out() {
    for option in ["--call-tools", "--allow-host crm.internal"] {
        Sandbox::new().run(&format!("run a.abl --json {option}")).exits(2).remarks(&["cannot be used with"]);
    }
}
