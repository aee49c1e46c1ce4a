//! `fmt` and `lsp` as commands. What they do to a flow is tested in `editor/tests`.

use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

const UNTIDY: &str = "AGENT:  Desk\nGOAL: Help\nTOOLS:\n     # Shared.\n     file: ./a.tools.abl\n";
const TIDY: &str = "AGENT: Desk\nGOAL: Help\n\nTOOLS:\n  # Shared.\n  file: ./a.tools.abl\n";
const LIBRARY: &str = "TOOLS:\n\tfind()\n";

#[test]
fn fmt_rewrites_the_documents_that_it_is_given_and_nothing_else() {
    let others = [("d/compose.yaml", "a:\n     b: 1"), ("d/locales/es/_shared.json", "{ }")];
    let sandbox = Sandbox::with("d/a.abl", UNTIDY).and("d/a.tools.abl", LIBRARY);
    let sandbox = others.iter().fold(sandbox, |sandbox, (name, text)| sandbox.and(name, text));
    sandbox.run("fmt --check d").exits(1).prints_parts(&["a.abl\n", "a.tools.abl\n"]);
    assert_eq!(sandbox.read("d/a.abl"), UNTIDY);

    sandbox.run("fmt d/a.abl").remarks(&["formatted", "a.abl"]);
    assert_eq!([sandbox.read("d/a.abl"), sandbox.read("d/a.tools.abl")], [TIDY, LIBRARY]);
    sandbox.run("fmt d").remarks(&["formatted", "a.tools.abl"]);
    sandbox.run("fmt --check d");
    others.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), *text));
}

#[test]
fn hidden_and_build_folders_are_skipped_unless_they_are_named() {
    let skipped = ["d/node_modules/kit/b.abl", "d/target/b.abl", "d/.cache/b.abl"];
    let sandbox = Sandbox::with("d/a.abl", UNTIDY);
    let sandbox = skipped.iter().fold(sandbox, |sandbox, name| sandbox.and(name, UNTIDY));
    sandbox.run("fmt d").remarks(&["formatted", "a.abl"]);
    skipped.iter().for_each(|name| assert_eq!(sandbox.read(name), UNTIDY));

    sandbox.run("fmt d/target").remarks(&["formatted", "b.abl"]);
    assert_eq!(sandbox.read("d/target/b.abl"), TIDY);
}

#[test]
fn fmt_leaves_a_file_that_it_cannot_read_and_goes_on() {
    let sandbox = Sandbox::with("bad.yaml", "agent:   [").and("notes.txt", "  a").and("a.abl", UNTIDY);
    let remarks =
        ["SYNTAX_ERROR", "bad.yaml:", "notes.txt is left as it is", "absent.abl: cannot read", "formatted a.abl"];
    sandbox.run("fmt bad.yaml notes.txt absent.abl a.abl").exits(2).remarks(&remarks);
    assert_eq!(["bad.yaml", "notes.txt", "a.abl"].map(|name| sandbox.read(name)), ["agent:   [", "  a", TIDY]);
}

#[test]
fn fmt_is_a_filter_with_a_dash() {
    Sandbox::new().feed("fmt -", UNTIDY).prints(TIDY);
    Sandbox::new().feed("fmt --check -", TIDY);
    Sandbox::new().feed("fmt -", b"AGENT: \xff").exits(2).remarks(&["not UTF-8"]);
}

fn framed(bodies: &[String]) -> String {
    bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect()
}

#[test]
fn lsp_serves_on_standard_input_and_output_and_outlives_a_bad_message() {
    let request =
        |id: u8, method: &str, params: Json| json!({"id": id, "method": method, "params": params}).to_string();
    let document = json!({"textDocument": {"uri": "untitled:1", "version": 1, "text": "AGENT: Café"}});
    let input = framed(&[
        request(1, "textDocument/hover", json!({})),
        request(2, "initialize", json!({})),
        "{\"half\": ".to_owned(),
        json!({"method": "textDocument/didOpen", "params": document}).to_string(),
        request(3, "textDocument/documentSymbol", document),
        request(4, "shutdown", Json::Null),
        json!({"method": "exit"}).to_string(),
    ]);
    let replies = ["-32002", "renameProvider", "not JSON-RPC", r#""name":"Café""#, r#""id":4,"result":null"#];
    Sandbox::new().feed("lsp --stdio", input).prints_parts(&replies);
}

#[test]
fn lsp_ends_with_its_input_and_refuses_what_is_not_the_protocol() {
    Sandbox::new().run("lsp").exits(1);
    Sandbox::new().feed("lsp", "hello\n").exits(2).remarks(&["have an editor start"]);
    Sandbox::new().feed("lsp", "Content-Length: 99999999999999\r\n\r\n").exits(2).remarks(&["64 MiB"]);
}
