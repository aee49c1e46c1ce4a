//! A made-up language, to show that no word of English is read or said outside its folder.

use super::*;
use crate::{Input, Start, Status, compile};

/// It has a yes (`zib`), a no (`zob`) and the numbers `ak`, `ek` and `ik`. It says the key of each message.
#[derive(Debug)]
pub(super) struct Invented;

impl Language for Invented {
    fn tag(&self) -> &'static str {
        "qaa"
    }

    fn message(&self, message: &BuiltIn) -> String {
        format!("<{}>", message.key())
    }

    fn notice(&self, _: Notice) -> &'static str {
        "<notice>"
    }

    fn page_words(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn word(&self, wording: Wording) -> String {
        match wording {
            Wording::YesOrNo(yes) => if yes { "zib" } else { "zob" }.to_owned(),
            Wording::Ordinal(number) => format!("{number}-ul"),
            _ => "<wording>".to_owned(),
        }
    }

    fn classify(&self, word: &str) -> Class {
        (1..)
            .zip(["ak", "ek", "ik"])
            .find(|&(_, name)| name == word)
            .map_or(Class::Other, |(value, _)| Class::Small(value))
    }

    fn quantities(&self, reply: &Utterance, _: Wanted) -> Vec<Candidate> {
        let number = |at| {
            let Class::Small(value) = reply.class(at) else { return None };
            Some(Candidate::new(
                at..at + 1,
                Meaning::Amount(Amount { value: value.into(), is_money: false, unit: None }, None),
            ))
        };
        reply.all().filter_map(number).collect()
    }

    fn answer(&self, reply: &Utterance, _: AnswerTo) -> Option<Answer> {
        let yes = reply.is(0, "zib");
        (yes || reply.is(0, "zob")).then_some(Answer { yes, span: 0..1, is_plain: true, is_qualified: false })
    }

    fn ends_clause(&self, reply: &Utterance, at: usize) -> bool {
        reply.is_punctuation(at)
    }

    fn fit(&self, _: &Utterance, _: &Candidate, _: &[Candidate], _: Taker) -> Fit {
        Fit::Whole
    }

    fn spellings(&self, _: &Utterance, _: usize, _: Spelled) -> Vec<(TokenSpan, String)> {
        Vec::new()
    }
    fn relation(&self, _: &Utterance, _: &TokenSpan, _: &TokenSpan) -> Relation {
        Relation::default()
    }
    fn unnamed(&self, _: &Utterance) -> Option<Unnamed> {
        None
    }
    fn spoken_digits(&self, text: &str) -> String {
        text.to_owned()
    }
}

const FLOW: &str = r#"
AGENT: Ferry
GOAL: "Book a crossing."
TOOLS:
  reserve(seats: number) -> object
    confirmation:
      require: always
FLOW:
  book:
    REASONING: false
    GATHER:
      - seats: required
        type: integer
      - cabin: required
        type: boolean
      - deck: required
        type: enum
        options: [uppo, lowo]
    THEN: reserve
  reserve:
    REASONING: false
    CALL: reserve(seats)
    RESPOND: "{{ORDINAL(seats)}} {{deck}}"
    THEN: COMPLETE
"#;

#[test]
fn a_flow_in_another_language_reads_and_says_no_english() {
    let start = Start { locale: Some("qaa-ZZ".to_owned()), ..Start::default() };
    let (mut session, turn) = compile(FLOW).unwrap().start(start).unwrap();
    assert_eq!(turn.say, ["<gather_prompt>"]);
    assert_eq!(turn.form.unwrap().fields[1].options, ["zib", "zob"]);
    let talk: [(&str, &[&str]); 8] = [
        ("two", &["<gather_invalid_number>", "<gather_prompt>"]),
        ("ek", &["<gather_prompt>"]),
        ("yes", &["<gather_invalid_boolean>", "<gather_prompt>"]),
        ("zib", &["<gather_prompt>"]),
        ("the first one", &["<gather_invalid_option>", "<gather_prompt>"]),
        ("lowo", &["<tool_confirmation_request>"]),
        ("yes", &["<tool_confirmation_request>"]),
        ("zib", &[]),
    ];
    for (reply, said) in talk {
        assert_eq!(session.send(Input::text(reply)).unwrap().say, said, "{reply}");
    }
    let turn = session.send(Input::ToolResult(serde_json::json!({}))).unwrap();
    assert_eq!((turn.say, turn.status), (vec!["2-ul lowo".to_owned()], Status::Completed));
}

#[test]
fn the_manual_lists_every_message_key() {
    // The keys are the texts that the arms in `message.rs` give, and those of `Reason` follow `gather_`.
    let source = include_str!("interface/message.rs");
    let keys_in = |code: &'static str| code.split("=> \"").skip(1).filter_map(|arm| arm.split('"').next());
    let (messages, reasons) = source.split_once("impl Reason").unwrap();
    let mut keys: Vec<_> =
        keys_in(messages).map(str::to_owned).chain(keys_in(reasons).map(|name| format!("gather_{name}"))).collect();
    keys.extend(["gather_field_label_<field>", "intent_label_<intent>"].map(str::to_owned));
    let (_, section) = include_str!("../../../docs/languages.md").split_once("## Message keys").unwrap();
    let cells =
        section.split("\n## ").next().unwrap().lines().filter_map(|row| row.strip_prefix("| ")?.split(" | ").next());
    let mut listed: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    keys.sort();
    listed.sort_unstable();
    assert_eq!(listed, keys);
}
