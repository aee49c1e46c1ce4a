//! Reads the fields that have a format, once the other passes have shared out the reply.

use std::borrow::Cow;
use std::ops::Range;

use super::ReplyContext;
use crate::language::{Evidence, Reason, SURE, Utterance};
use crate::understand::field::{Format, PreparedField, ValueKind};
use crate::understand::finding::{Finding, Verdict};
use crate::understand::formats::{Earlier, FormatReader, Guess};
use crate::value::Value;

/// Puts each finding through its field's format, and gives the asked field all the words that no other took.
pub(super) fn apply_formats(context: &ReplyContext, findings: &mut Vec<Finding>) {
    let text = context.reply.text();
    apply_self_repairs(context, findings);
    for finding in findings.iter_mut().filter(|finding| !context.is_asked(finding.field)) {
        if let Some(field) = context.fields.get(finding.field).filter(|field| field.format.is_some())
            && matches!(finding.verdict, Verdict::Valid { .. })
        {
            finding.verdict = read(context, field, text.get(finding.words.clone()).unwrap_or_default());
        }
    }
    let Some((index, field)) = context.asked().filter(|(_, field)| field.format.is_some()) else { return };
    let is_name = field.format == Some(Format::PersonName);
    if is_name && context.situation.digressing {
        return;
    }
    let own = findings.iter().position(|finding| finding.field == index).map(|at| findings.remove(at));
    let rest = without_words_of_others(text, findings, index);
    let mut verdict = read(context, field, &rest);
    // Some of a code's characters may have been taken for another field's number.
    if rest != text && !is_value(&verdict) && is_value(&read(context, field, text)) {
        verdict = read(context, field, text);
        findings.clear();
    }
    let mut words = own.as_ref().filter(|_| rest != text).map_or_else(|| trimmed(&rest), |own| own.words.clone());
    // The other passes may have found a name inside a sentence.
    if let Some(own) = own.as_ref().filter(|own| is_name && is_value(&own.verdict) && !has_guess(context, field, &rest))
    {
        (words, verdict) = (own.words.clone(), read(context, field, text.get(own.words.clone()).unwrap_or_default()));
    }
    let was_meant = own.is_some() && rest == text;
    if is_value(&verdict) || was_meant {
        let verdict = match own.map(|own| own.verdict) {
            Some(future @ Verdict::Rejected { reason: Reason::DateNotInPast, .. }) if !is_value(&verdict) => future,
            _ => verdict,
        };
        let evidence = if is_name { Evidence::FreeText } else { Evidence::Asked };
        findings.push(Finding { field: index, words, evidence, verdict });
    }
}

/// "0143 555 0188, sorry, 0189": a part that follows a repair changes a number or a code, and is never ignored.
fn apply_self_repairs(context: &ReplyContext, findings: &mut [Finding]) {
    for at in 0..findings.len() {
        let Some(finding) = findings.get(at) else { return };
        let is_spelled_out = |field: &&PreparedField| {
            matches!(field.kind, ValueKind::Phone | ValueKind::Code) && field.is_single() && field.format.is_none()
        };
        let (Some(field), Verdict::Valid { value: Value::Text(value), .. }) =
            (context.fields.get(finding.field).filter(is_spelled_out), &finding.verdict)
        else {
            continue;
        };
        let rest = without_words_of_others(context.reply.text(), findings, finding.field);
        let reply = Utterance::in_language(&rest, context.language());
        let repair = field.language.formats().statement(&reply).repair;
        let Some(repair) = repair.filter(|repair| reply.bytes(repair.clone()).start >= finding.words.end) else {
            continue;
        };
        let reader = FormatReader { field, caller: context.caller, is_spoken: false };
        let mut mended = reader
            .mended(value, &reply, repair.clone())
            .into_iter()
            .map(|text| field.read_whole(&text, context.caller));
        let has_digits = repair.into_iter().any(|at| reply.class(at).is_number());
        let verdict =
            mended.find(is_value).or_else(|| has_digits.then(|| field.rejects("a part of it was taken back")));
        if let Some((finding, verdict)) = findings.get_mut(at).zip(verdict) {
            finding.verdict = verdict;
        }
    }
}

fn has_guess(context: &ReplyContext, field: &PreparedField, text: &str) -> bool {
    guesses(context, field, text).iter().any(|guess| guess.cost <= SURE)
}

fn guesses(context: &ReplyContext, field: &PreparedField, text: &str) -> Vec<Guess> {
    let reader = FormatReader { field, caller: context.caller, is_spoken: false };
    reader.guesses(&Utterance::in_language(text, context.language()), Earlier::default())
}

fn is_value(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Valid { .. })
}

fn read(context: &ReplyContext, field: &PreparedField, text: &str) -> Verdict {
    let reader = FormatReader { field, caller: context.caller, is_spoken: false };
    match guesses(context, field, text).first().and_then(|guess| Some((reader.value(&guess.parts)?, guess.cost))) {
        Some((value, ..=SURE)) => Verdict::Valid { value, before_conversion: None },
        Some(_) => field.rejects("the reading is doubtful"),
        None => field.rejects("no whole value of the field's format"),
    }
}

fn trimmed(text: &str) -> Range<usize> {
    text.len() - text.trim_start().len()..text.trim_end().len()
}

/// The text, with spaces in place of the words that gave other fields their values.
pub(crate) fn without_words_of_others<'t>(text: &'t str, findings: &[Finding], field: usize) -> Cow<'t, str> {
    let mut rest = Cow::Borrowed(text);
    for finding in findings.iter().filter(|finding| finding.field != field && is_value(&finding.verdict)) {
        if let Some(words) = text.get(finding.words.clone()) {
            rest.to_mut().replace_range(finding.words.clone(), &" ".repeat(words.len()));
        }
    }
    rest
}
