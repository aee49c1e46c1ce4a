//! Whatever the text, `compile` answers, and what it accepts can be run.

use gatherflow_engine::{Input, Severity, Start, compile};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestCaseResult;

use super::check;
use super::forms::write;
use super::strategy::documents;
use super::tree::Form;

/// Pieces that mean something to one of the parsers, and characters of several widths.
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "\n", "\r", "\t", "  ", ":", ": ", "- ", "\"", "'", "[", "]", "{", "}", "{{", "}}", "(", ")", "|", ">", "#", "\\",
    "&a ", "*a", "=", "->", ",", "/", "é", "語", "🙂", "\u{a0}", "\u{feff}", "\0", "-1", "1e999", "99999999999999999999",
    "AGENT: A\n", "agent: A\n", "FLOW:\n", "GATHER:", "ON_ERROR:", "THEN: ", "IF: ", "{{#each a}}", "step0",
];

#[derive(Clone, Debug)]
enum Damage {
    Insert(Index, &'static str),
    Cut(Index, usize),
    DropLine(Index),
    CopyLine(Index, Index),
    Truncate(Index),
}

impl Damage {
    fn done_to(&self, text: &str) -> String {
        let characters: Vec<_> = text.chars().collect();
        let mut lines: Vec<_> = text.split('\n').collect();
        let spliced = |at: &Index, removed: usize, added: &str| {
            let (before, after) = characters.split_at(at.index(characters.len() + 1));
            before.iter().copied().chain(added.chars()).chain(after.iter().copied().skip(removed)).collect()
        };
        match self {
            Self::Insert(at, scrap) => return spliced(at, 0, scrap),
            Self::Cut(at, length) => return spliced(at, *length, ""),
            Self::Truncate(at) => return spliced(at, usize::MAX, ""),
            Self::DropLine(at) => drop(lines.remove(at.index(lines.len()))),
            Self::CopyLine(from, to) => lines.insert(to.index(lines.len()), *from.get(&lines)),
        }
        lines.join("\n")
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        4 => (any::<Index>(), select(SCRAPS)).prop_map(|(at, scrap)| Damage::Insert(at, scrap)),
        2 => (any::<Index>(), 1..12_usize).prop_map(|(at, length)| Damage::Cut(at, length)),
        2 => any::<Index>().prop_map(Damage::DropLine),
        2 => any::<[Index; 2]>().prop_map(|[from, to]| Damage::CopyLine(from, to)),
        1 => any::<Index>().prop_map(Damage::Truncate),
    ]
}

fn is_refused_or_runs(text: &str) -> TestCaseResult {
    let diagnostics = match compile(text) {
        Ok(program) => {
            if let Ok((mut session, _)) = program.start(Start::default()) {
                for words in ["12", "P1234", "no", "..."] {
                    // A pending call refuses words, which is as good an answer as any.
                    let _ = session.send(Input::text(words));
                    prop_assert!(program.restore(&session.save()).is_ok(), "{text}");
                }
            }
            program.diagnostics().to_vec()
        }
        Err(error) => {
            prop_assert!(error.diagnostics().iter().any(|it| it.severity == Severity::Error), "{text}");
            error.diagnostics().to_vec()
        }
    };
    for diagnostic in diagnostics {
        prop_assert!(text.get(diagnostic.bytes.clone()).is_some(), "{diagnostic} underlines no part of {text:?}");
    }
    Ok(())
}

#[test]
fn no_mutilated_document_panics() {
    let cases = (documents(), select(&[Form::Line, Form::Yaml]), vec(vec(damage(), 1..=4), 1..=6));
    check(150, cases, |(document, form, mutilations)| {
        let whole = write(&document, form);
        mutilations.iter().try_for_each(|damages| {
            is_refused_or_runs(&damages.iter().fold(whole.clone(), |text, damage| damage.done_to(&text)))
        })
    });
}

#[test]
fn no_text_panics() {
    let piece = prop_oneof![4 => select(SCRAPS).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    check(1500, vec(piece, 0..40), |pieces| is_refused_or_runs(&pieces.concat()));
}
