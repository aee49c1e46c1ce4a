//! A failure, told as the conversation up to it and a diff.

use gatherflow_engine::{Program, ToolRequest};
use serde_json::Value as Json;
use similar::{Algorithm, capture_diff_slices};

use super::Case;
use crate::conversation::Conversation;
use crate::fixture::{Mismatch, TurnKey, entry_text, line_of_turn};

/// Why the turn at `index` fails.
pub(super) fn failure(case: &Case, program: &Program, index: usize) -> String {
    let conversation = Conversation::play(program, case.fixture.requests().take(index + 1));
    let line = line_of_turn(&case.text, index).map(|line| format!(":{line}")).unwrap_or_default();
    let mut report = format!("{}{line}: turn {} is not as expected\n\n", case.path.display(), index + 1);
    report += &format!("{conversation}\n--- expected\n+++ found\n");
    if let (Some(turn), Some(exchange)) = (case.fixture.turns.get(index), conversation.exchanges().last()) {
        let call = exchange.answer.as_ref().ok().and_then(|turn| turn.tool.as_ref());
        for mut mismatch in Mismatch::all(&turn.expectations, &exchange.answer) {
            if let (TurnKey::Tool, Some(call)) = (mismatch.key, call) {
                mask_arguments(&mut mismatch, call);
            }
            report += &diff(&mismatch);
        }
    }
    report
}

fn mask_arguments(mismatch: &mut Mismatch, call: &ToolRequest) {
    for (name, shown) in call.masked_args.iter().filter(|&(name, shown)| call.args.get(name) != Some(shown)) {
        let [expected, found] = [&mut mismatch.expected, &mut mismatch.found]
            .map(|side| side.get_mut("args").and_then(|args| args.get_mut(name)));
        let differs = expected.is_some() && expected != found;
        expected.into_iter().for_each(|value| value.clone_from(shown));
        found
            .into_iter()
            .for_each(|value| *value = if differs { "(another hidden value)".into() } else { shown.clone() });
    }
}

fn diff(Mismatch { key, expected, found }: &Mismatch) -> String {
    let lost = || {
        let kept = found.as_array().map(Vec::as_slice).unwrap_or_default();
        expected.as_array().into_iter().flatten().filter(|item| !kept.contains(item)).cloned().collect::<Json>()
    };
    let but = |what: &str| format!("- {}\n+ but {what}\n", entry_text(*key, &lost()).replace('\n', "\n- "));
    match key {
        TurnKey::SayHas => but("the flow does not say so"),
        TurnKey::SayLacks => but("the flow says so"),
        TurnKey::Unset => but("there is a value"),
        TurnKey::TraceHas => but("the trace does not have it"),
        TurnKey::TraceLacks => but("the trace has it"),
        TurnKey::NeverShows => but("the turn shows it"),
        _ => {
            let texts = [expected, found].map(|value| entry_text(*key, value));
            let [old, new] = texts.each_ref().map(|text| Vec::from_iter(text.lines()));
            let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
            let changes = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
            changes.map(|change| format!("{} {}\n", change.tag(), change.value())).collect()
        }
    }
}
