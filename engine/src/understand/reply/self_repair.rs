//! A phone number or a code whose speaker changes a part of it: "0188, sorry, 0189".

use super::ReplyContext;
use super::formatted::without_words_of_others;
use crate::language::{Doubt, TokenSpan, Utterance, WordKind};
use crate::understand::field::{PreparedField, ValueKind};
use crate::understand::finding::{Finding, Verdict};
use crate::understand::formats::FormatReader;

/// Applies the repair to the value that it follows. Either way the value is then in doubt.
pub(super) fn apply_self_repair(context: &ReplyContext, findings: &mut [Finding]) {
    let last = findings.iter().enumerate().max_by_key(|(_, finding)| finding.words.end);
    let repaired = last.and_then(|(at, finding)| Some((at, repaired(context, finding, findings)?)));
    if let Some((at, verdict)) = repaired
        && let Some(finding) = findings.get_mut(at)
    {
        finding.verdict = verdict;
    }
}

/// Digits that stand alone after a pause take something back, whatever words led up to them.
fn trailing_digits(reply: &Utterance) -> Option<TokenSpan> {
    let end = reply.trim(reply.all()).end;
    let start = end - (0..end).rev().take_while(|&at| reply.class(at).is_number()).count();
    let is_set_off =
        reply.word_before(start) == "," || reply.language().word_kind(reply.word_before(start)) == WordKind::Filler;
    (start < end && is_set_off).then_some(start..end)
}

fn repaired(context: &ReplyContext, finding: &Finding, findings: &[Finding]) -> Option<Verdict> {
    let is_spelled_out = |field: &&PreparedField| {
        matches!(field.kind, ValueKind::Phone | ValueKind::Code) && field.is_single() && field.format.is_none()
    };
    let field = context.fields.get(finding.field).filter(is_spelled_out)?;
    let (Verdict::Valid { value, .. } | Verdict::Doubtful { value, .. }) = &finding.verdict else { return None };
    let rest = without_words_of_others(context.reply.text(), findings, finding.field);
    let reply = Utterance::in_language(&rest, context.language());
    let repair = field.language.formats().statement(&reply).repair;
    let repair = repair.or_else(|| trailing_digits(&reply));
    let repair = repair.filter(|repair| reply.bytes(repair.clone()).start >= finding.words.end)?;
    let reader = FormatReader { field, caller: context.caller, is_spoken: false };
    let mut mended = reader.mended(value.as_text()?, &reply, repair.clone()).into_iter();
    let mended = mended.find_map(|text| field.read_whole(&text, context.caller).into_value().ok());
    let has_digits = repair.into_iter().any(|at| reply.class(at).is_number());
    match mended {
        Some(value) => Some(Verdict::Doubtful { value, before_conversion: None, why: Doubt::UnknownWord }),
        None => has_digits.then(|| field.rejects("a part of it was taken back")),
    }
}
