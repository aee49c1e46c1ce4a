use serde_json::json;

use crate::client::{Client, applied};

const FILE: &str = "f.abl";
const TEXT: &str = "# 😀 a\nAGENT:  A\n";

fn formatted(client: &mut Client, text: &str) -> String {
    applied(text, &client.ask("formatting", FILE, "", json!({})).unwrap())
}

#[test]
fn changes_to_parts_of_a_text_are_made_in_turn() {
    let mut client = Client::empty();
    client.edit(FILE, TEXT);
    let change = |line, from, to, text| {
        let [start, end] = [from, to].map(|character| json!({"line": line, "character": character}));
        json!({"range": {"start": start, "end": end}, "text": text})
    };
    let changes = [change(0, 5, 6, "b \n# c"), change(2, 8, 9, "B")];
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": {"uri": client.uri(FILE)}, "contentChanges": changes}),
    );
    assert_eq!(formatted(&mut client, "# 😀 b \n# c\nAGENT:  B\n"), "# 😀 b\n# c\nAGENT: B\n");
}

#[test]
fn a_text_with_half_an_emoji_is_not_dropped() {
    let mut client = Client::empty();
    client.edit(FILE, TEXT);
    let params = json!({"textDocument": {"uri": client.uri(FILE)}, "contentChanges": [{"text": "AGENT:  § \n"}]});
    let message = json!({"method": "textDocument/didChange", "params": params}).to_string();
    client.send(&message.replace('§', r"\ud83d \ud83d\ude00 \\ud83d \ude00"));
    assert_eq!(formatted(&mut client, "AGENT:  x\n"), "AGENT: \u{fffd} 😀 \\ud83d \u{fffd}\n");
}

#[test]
fn a_malformed_request_is_answered_and_the_server_goes_on() {
    let mut client = Client::empty();
    client.send("[");
    client.send(r#"{"jsonrpc": "2.0", "id": 7, "method": 5}"#);
    assert!(client.response().unwrap_err().contains("not JSON-RPC"));
    client.notify("$/cancelRequest", json!({"id": 7}));
    assert_eq!(client.request("shutdown", json!(null)), Ok(json!(null)));
}
