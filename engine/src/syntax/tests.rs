use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::source::Snippet;
use crate::value::Value;

/// The first document of a text, and what has been reported of it.
struct Parsed {
    text: String,
    documents: Vec<Document>,
    report: Report,
}

impl Parsed {
    fn new(text: &str) -> Self {
        let mut report = Report::default();
        Self { text: text.to_owned(), documents: parse(0, text, &mut report), report }
    }

    /// Reads the first section.
    fn read<T>(&mut self, reader: impl FnOnce(&Node, &mut Report) -> T) -> T {
        reader(&self.documents[0].sections[0], &mut self.report)
    }

    /// Each problem's code, and the text that it underlines.
    fn problems(&self) -> Vec<(&'static str, &str)> {
        let problems = self.report.problems.iter();
        problems.map(|problem| (problem.code.name(), self.text.get(problem.span.bytes()).unwrap())).collect()
    }
}

fn outline(nodes: &[Node]) -> String {
    let one = |node: &Node| {
        let head = match (node.is_item(), node.key()) {
            (true, _) => "-".to_owned(),
            (_, "") => node.raw().to_owned(),
            (_, key) => format!("{key}={}", node.raw()),
        };
        if node.children.is_empty() { head } else { format!("{head}<{}>", outline(&node.children)) }
    };
    nodes.iter().map(one).collect::<Vec<_>>().join("; ")
}

fn tree(text: &str) -> String {
    outline(&Parsed::new(text).documents[0].sections)
}

fn text_of(text: &str) -> String {
    Parsed::new(text).read(Node::text).text().to_owned()
}

fn list_of(text: &str) -> Vec<String> {
    Parsed::new(text).read(Node::list).iter().map(|item| item.text().to_owned()).collect()
}

fn codes<T>(text: &str, reader: impl FnOnce(&Node, &mut Report) -> T) -> Vec<&'static str> {
    let mut parsed = Parsed::new(text);
    parsed.read(reader);
    parsed.documents[0].report_unread(&mut parsed.report);
    parsed.problems().into_iter().map(|(code, _)| code).collect()
}

fn is_refused_by(text: &str, code: &str) -> bool {
    Parsed::new(text).problems().iter().any(|&(reported, _)| reported == code)
}

#[test]
fn line_ends_margins_and_byte_order_mark_change_nothing() {
    let clean = "A:\n  b: |\n    one\n\n    two\n  c: 1\n";
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("  ", "\t"),
        clean.replace("  ", "    ").replace('\n', "  \n"),
        clean.trim_end().to_owned(),
    ];
    for text in saved {
        assert_eq!(tree(&text), "A=<b=one\n\ntwo; c=1>", "{text:?}");
        assert_eq!(Parsed::new(&text).problems(), []);
    }
}

#[test]
fn mixed_margins_warn_once() {
    assert_eq!(Parsed::new("A:\n  b: 1\n\tc: 2\n\td: 3").problems(), [("MIXED_INDENT", "\t")]);
    assert!(is_refused_by("A:\n\u{a0}\u{a0}b: 1", "MIXED_INDENT"));
}

#[test]
fn items_sit_under_their_key_or_level_with_it() {
    let expected = "A=<-<b=1; c=2>; -<d>>; E=";
    assert_eq!(tree("A:\n  - b: 1\n    c: 2\n  - d\nE:"), expected);
    assert_eq!(tree("A:\n- b: 1\n  c: 2\n- d\nE:"), expected);
    assert_eq!(tree("A:\n\t- SET:\n\t\tx = 1"), "A=<-<SET=<x = 1>>>");
}

#[test]
fn deeper_lines_of_an_item_are_lifted_unless_its_first_key_keeps_them() {
    let parsed = Parsed::new("A:\n  - IF: x\n      THEN: y\n  - SET:\n      z: 1\n  - tags:\n      - t\n    n: 1");
    let keys =
        |item: &Node| item.entries(|first| first.is("set")).iter().map(|e| e.key()).collect::<Vec<_>>().join(" ");
    let items = parsed.documents[0].sections[0].children();
    assert_eq!(items.iter().map(keys).collect::<Vec<_>>(), ["IF THEN", "SET", "tags n"]);
}

#[test]
fn a_bracket_quote_or_equals_before_the_colon_makes_bare_text() {
    assert_eq!(tree("A:\n  x = a ? b : c\n  f(a: string)\n  \"k 2\": v"), "A=<x = a ? b : c; f(a: string); k 2=v>");
}

#[test]
fn an_open_bracket_continues_a_list_signature_or_expression() {
    assert_eq!(tree("A: [a, // first\n  # note\n  b,\n]\nB: 1"), "A=[a, b, ]; B=1");
    assert_eq!(tree("A:\n  f(\n    a: string\n  ) -> {\n    b: number\n  }\n    type: http"), {
        "A=<f( a: string ) -> { b: number }<type=http>>"
    });
    assert_eq!(tree("A: (x matches /\\(/ OR\n  y == \")\")\nB: 1"), "A=(x matches /\\(/ OR y == \")\"); B=1");
}

#[test]
fn an_open_bracket_in_text_swallows_nothing() {
    assert_eq!(tree("RESPOND: Sorry :(\nGOAL: Fine :)"), "RESPOND=Sorry :(; GOAL=Fine :)");
    assert_eq!(tree("A: Help (mostly\nB: then 1)"), "A=Help (mostly; B=then 1)");
    assert_eq!(tree("A: ^[(]\\d+\nB: it's\nC: 1"), "A=^[(]\\d+; B=it's; C=1");
}

#[test]
fn a_list_that_never_closes_is_an_error() {
    assert_eq!(codes("A: [a,\n  b\nB: 1", Node::list), ["SYNTAX_ERROR"]);
}

#[test]
fn blocks_keep_any_line_and_fold_after_an_angle() {
    assert_eq!(text_of("A: |-\n  # one\n    b: \"2\"\n\nB: 1"), "# one\n  b: \"2\"");
    assert_eq!(text_of("A: >\n  one\n  two\n\n  three\n"), "one two\nthree");
    assert_eq!(tree("A:\n  - b: |\n      text\n    c: 1"), "A=<-<b=text; c=1>>");
}

#[test]
fn parts_of_a_value_know_where_they_were_written() {
    let texts = [
        "A: |\r\n  é\r\n\r\n  the mark",
        "\u{feff}# é\na: \"é\\n\\u00e9 the mark\" # é",
        "a: 'it''s\n  the mark'",
        "a: |\r\n  é  \r\n  the mark\r\n",
        "a: >\n  é\n  the mark\nb: 1",
    ];
    for text in texts {
        let value = Parsed::new(text).read(Node::text);
        let at = value.text().find("mark").unwrap();
        assert_eq!(text.get(value.span_of(at..at + 4).bytes()), Some("mark"), "{text:?}");
    }
}

#[test]
fn text_loses_one_pair_of_quotes_and_nothing_else() {
    assert_eq!(text_of(r#"A: "Say "go" \d""#), r#"Say "go" \d"#);
    assert_eq!(text_of(r#"A: "Hi" # note"#), r#""Hi" # note"#);
    assert_eq!(codes(r#"A: "Hi" # note"#, Node::text), ["TRAILING_COMMENT"]);
    assert_eq!(codes(r#"A: "Press # or "the # key" now""#, Node::text), [""; 0]);
    assert_eq!(codes("A: \"Hi", Node::text), ["SYNTAX_ERROR"]);
    assert_eq!(codes("A: “Hi”", Node::text), ["SMART_QUOTES"]);
}

#[test]
fn an_escape_in_a_message_warns_outside_tags_only() {
    assert_eq!(codes(r#"A: "{{a}} one\ntwo""#, Node::message_text), ["LITERAL_BACKSLASH"]);
    assert_eq!(codes(r#"A: "{{JOIN(a, "\n")}}""#, Node::message_text), [""; 0]);
}

#[test]
fn only_true_is_true_but_sensitive_fails_closed() {
    for (value, code) in [("yes", "BOOLEAN_SPELLING"), ("True", "BOOLEAN_SPELLING"), ("true # x", "TRAILING_COMMENT")] {
        let text = format!("A: {value}");
        assert!(!Parsed::new(&text).read(Node::flag));
        assert_eq!(codes(&text, Node::flag), [code]);
    }
    assert!(Parsed::new("A: no").read(Node::flag_failing_closed));
    assert!(!Parsed::new("A: false").read(Node::flag_failing_closed));
}

#[test]
fn numbers_drop_a_comment_and_refuse_words() {
    assert_eq!(Parsed::new("A: 3 # few").read(|node, report| node.whole(1..=5, report)), Some(3));
    assert_eq!(codes("A: 6", |node, report| node.whole(1..=5, report)), ["INVALID_VALUE"]);
    assert_eq!(codes("A: NaN", Node::number), ["INVALID_VALUE"]);
}

#[test]
fn a_condition_below_when_is_joined() {
    let mut parsed = Parsed::new("WHEN:\n  a > 1 // big\n    AND b ? c : d");
    assert_eq!(parsed.read(Node::code).text(), "a > 1 AND b ? c : d");
    assert_eq!(parsed.problems(), [("ROUTE_WHEN_MULTILINE_JOINED", "WHEN")]);
}

#[test]
fn every_way_to_write_a_list_agrees() {
    let texts = [
        "A: [don't, \"b, c\", 9:30,]",
        "A: don't, 'b, c', 9:30",
        "A:\n  - don't\n  - \"b, c\"\n  - 9:30",
        "A:\n  [don't, \"b, c\", 9:30]",
        "a: [don't, \"b, c\", '9:30']",
    ];
    for text in texts {
        assert_eq!(list_of(text), ["don't", "b, c", "9:30"], "{text:?}");
    }
}

#[test]
fn inline_block_and_yaml_data_agree() {
    let inline = Parsed::new("A: { n: 1.5, l: [true, \"2\", {k: null}, [], 9:30], e: {} }").read(Node::data);
    let block = "A:\n  n: 1.5\n  l:\n    - true\n    - \"2\"\n    - k: null\n    - []\n    - 9:30\n  e: {}";
    assert_eq!(Parsed::new(block).read(Node::data), inline);
    assert_eq!(Parsed::new(&block.replace('A', "a")).read(Node::data), inline);
    let Value::Object(object) = inline else { panic!("not an object") };
    assert_eq!((&object["n"], object.len()), (&Value::from(1.5), 3));
}

#[test]
fn lines_under_a_plain_value_are_never_dropped_in_silence() {
    assert_eq!(codes("THEN: a\n  RESPOND: b\n  words", Node::word), ["UNKNOWN_KEY", "SYNTAX_ERROR"]);
    assert_eq!(codes("CALL: a\n  AS: b", |node, report| (node.word(report), node.children().len())), [""; 0]);
}

#[test]
fn keys_report_repeats_and_suggest_what_was_asked_for() {
    let mut parsed = Parsed::new("A:\n  max_turns: 1\n  maxTurns: 2\n  PROMT: x\n  words");
    parsed.read(|node, report| {
        let mut keys = Keys::of(node);
        assert_eq!(keys.take("max_turns").map(Node::raw), Some("2"));
        assert!(keys.take("prompt").is_none());
        keys.finish(report);
    });
    assert_eq!(parsed.problems(), [("DUPLICATE_KEY", "maxTurns"), ("UNKNOWN_KEY", "PROMT"), ("SYNTAX_ERROR", "words")]);
    assert_eq!(parsed.report.problems[1].help.as_deref(), Some("did you mean `PROMPT`?"));
}

#[test]
fn steps_at_column_zero_belong_to_the_flow() {
    assert_eq!(tree("FLOW:\nask:\n  THEN: x\nGOAL: g\nlate:"), "FLOW=<ask=<THEN=x>>; GOAL=g; late=");
}

#[test]
fn upstream_finds_only_some_step_headers() {
    let portable = |header: &str| {
        Parsed::new(&format!("FLOW:\r\n{header}\r\n")).read(|flow, _| step_header_is_portable(&flow.children()[0]))
    };
    assert!(["a:", "a: ", "  a:"].into_iter().all(portable));
    assert!(!["    a:", "\ta:", "  a: ", "a: # first"].into_iter().any(portable));
}

#[test]
fn a_second_agent_begins_another_document() {
    let parsed = Parsed::new("GOAL: g\nAGENT: A\nSUPERVISOR: B\nGOAL: h");
    assert_eq!(parsed.documents.iter().map(|document| document.sections.len()).collect::<Vec<_>>(), [2, 2]);
    assert_eq!(parsed.problems(), [("NOT_PORTABLE", "SUPERVISOR")]);
}

#[test]
fn both_forms_give_the_same_tree() {
    let lines = "AGENT: A\nFLOW:\n  a:\n    SET:\n      - x = y ? 1 : \"z\"\n    DO:\n      - IF: b\n        THEN: c\n      - ELSE:\n";
    let yaml = Parsed::new(&lines.to_lowercase().replace("agent: a", "agent: A"));
    assert_eq!(yaml.documents[0].form, DocumentForm::Yaml);
    assert_eq!(yaml.documents[0].sections, Parsed::new(lines).documents[0].sections);
}

#[test]
fn yaml_expands_aliases_and_refuses_tags_and_second_documents() {
    assert_eq!(tree("a: &x [1]\nb: *x"), "a=<-<1>>; b=<-<1>>");
    for text in ["a: !!str 1", "a: 1\n---\nb: 2", "a: [1", "a: &x [*x]", "a: {{b}}"] {
        assert!(is_refused_by(text, "SYNTAX_ERROR"), "{text:?}");
    }
}

#[test]
fn only_a_top_level_agent_key_makes_a_yaml_file_a_document() {
    assert!(looks_like_document("\u{feff}supervisor: Desk"));
    assert!(!looks_like_document("jobs:\n  agent: linux"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let stairs = |key: &str| (0..200).map(|level| format!("{}{key}:\n", " ".repeat(level))).collect::<String>();
    let doubling: String = (0..40).map(|n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1)).collect();
    let texts = [
        stairs("A"),
        stairs("a"),
        format!("A:\n  {}x", "- ".repeat(10_000)),
        format!("a: {}", "[".repeat(10_000)),
        format!("a0: &a0 x\n{doubling}"),
        "AGENT: A\n".repeat(MAX_DOCUMENTS + 1),
        "#".repeat(MAX_FILE_BYTES + 1),
    ];
    for text in texts {
        assert!(is_refused_by(&text, "LIMIT_EXCEEDED"));
    }
    assert_eq!(codes(&format!("A: {}", "[".repeat(10_000)), Node::data), ["LIMIT_EXCEEDED"]);
}

fn read_every_way(node: &Node, report: &mut Report) -> Vec<Span> {
    node.flag(report);
    node.number(report);
    node.data(report);
    let values = [node.message_text(report), node.word(report), node.line()];
    let mut spans: Vec<Span> = values.iter().chain(&node.list(report)).map(Snippet::span).collect();
    spans.extend([node.span(), node.value_span()]);
    spans.extend(node.children().iter().flat_map(|child| read_every_way(child, report)));
    spans
}

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n  ",
    "\n    ",
    "\r",
    "\t",
    " ",
    "\u{a0}",
    "- ",
    "a: ",
    "B:",
    ":",
    "|",
    ">",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    ",",
    "\"",
    "'",
    "\\",
    "\\n",
    " #",
    "//",
    "é",
    "“",
    "”",
    "x",
    "1",
    " = ",
    "&a ",
    "*a",
    " matches /",
    "---",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics_and_every_span_is_in_the_text(
        first in prop::sample::select(&["A:", "a: "][..]),
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16),
    ) {
        let Parsed { text, documents, mut report } = Parsed::new(&format!("{first}{}", pieces.concat()));
        let sections = documents.iter().flat_map(|document| &document.sections);
        let spans: Vec<Span> = sections.flat_map(|node| read_every_way(node, &mut report)).collect();
        for span in spans.into_iter().chain(report.problems.iter().map(|problem| problem.span)) {
            prop_assert!(text.get(span.bytes()).is_some(), "{span:?} of {text:?}");
        }
    }
}
