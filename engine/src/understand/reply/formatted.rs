//! Reads the fields that have a format, once the other passes have shared out the reply.

use std::borrow::Cow;
use std::ops::Range;

use super::ReplyContext;
use crate::language::{Cost, Doubt, Evidence, Reason, SURE, Utterance};
use crate::understand::field::{Format, PreparedField};
use crate::understand::finding::{Finding, Verdict};
use crate::understand::formats::{Earlier, FormatReader};

/// A reading that costs more is no value, unless other transcripts or attempts bear it out.
const MOST_DOUBT: Cost = 24;

/// Puts each finding through its field's format, and gives the asked field all the words that no other took.
pub(super) fn apply_formats(context: &ReplyContext, findings: &mut Vec<Finding>) {
    for finding in findings.iter_mut().filter(|finding| !context.is_asked(finding.field)) {
        if let Some(field) = context.fields.get(finding.field).filter(|field| field.format.is_some())
            && has_value(&finding.verdict)
        {
            let words = context.reply.text().get(finding.words.clone()).unwrap_or_default();
            finding.verdict = keeping_doubt(read(context, field, words), field, &finding.verdict);
        }
    }
    if let Some((index, field)) = context.asked().filter(|(_, field)| field.format.is_some()) {
        read_asked(context, index, field, findings);
    }
}

fn read_asked(context: &ReplyContext, index: usize, field: &PreparedField, findings: &mut Vec<Finding>) {
    let is_name = field.format == Some(Format::PersonName);
    if is_name && context.situation.digressing {
        return;
    }
    let text = context.reply.text();
    let own = findings.iter().position(|finding| finding.field == index).map(|at| findings.remove(at));
    let rest = without_words_of_others(text, findings, index);
    let (mut words, mut verdict) = (trimmed(&rest), read(context, field, &rest));
    let is_sure = |verdict: &Option<Verdict>| matches!(verdict, Some(Verdict::Valid { .. }));
    if rest != text && !is_sure(&verdict) {
        // Some of a code's characters may have been taken for another field's number.
        let whole = read(context, field, text);
        if is_sure(&whole) && !is_name {
            (words, verdict) = (trimmed(text), whole);
            findings.clear();
        }
    }
    // The other passes may have found the value inside a sentence, or beside other fields' values.
    let is_shared = !findings.is_empty() && !is_sure(&verdict);
    if let Some(own) = own.as_ref().filter(|own| has_value(&own.verdict) && (verdict.is_none() || is_shared)) {
        let inner = read(context, field, text.get(own.words.clone()).unwrap_or_default());
        (words, verdict) = (own.words.clone(), Some(keeping_doubt(inner, field, &own.verdict)));
    }
    let verdict = match (verdict, own.map(|own| own.verdict)) {
        (Some(verdict), _) if has_value(&verdict) => verdict,
        (_, Some(future @ Verdict::Rejected { reason: Reason::DateNotInPast, .. })) => future,
        (_, Some(_)) if rest == text => no_value(field),
        _ => return,
    };
    let evidence = if is_name { Evidence::FreeText } else { Evidence::Asked };
    findings.push(Finding { field: index, words, evidence, verdict });
}

/// `None` if the text holds not even a part of a value.
fn read(context: &ReplyContext, field: &PreparedField, text: &str) -> Option<Verdict> {
    let reader = FormatReader { field, caller: context.caller, is_spoken: false };
    let guesses = reader.guesses(&Utterance::in_language(text, context.language()), Earlier::default());
    let best = guesses.first()?;
    Some(match (reader.value(&best.parts), best.cost) {
        (Some(value), ..=SURE) => Verdict::Valid { value, before_conversion: None },
        (Some(value), ..=MOST_DOUBT) => Verdict::Doubtful { value, before_conversion: None, why: Doubt::SoundAlike },
        _ => no_value(field),
    })
}

/// The verdict on a finding's own words, in any doubt that the words around them raised.
fn keeping_doubt(verdict: Option<Verdict>, field: &PreparedField, in_context: &Verdict) -> Verdict {
    match (verdict, in_context) {
        (Some(Verdict::Valid { value, before_conversion }), &Verdict::Doubtful { why, .. }) => {
            Verdict::Doubtful { value, before_conversion, why }
        }
        (verdict, _) => verdict.unwrap_or_else(|| no_value(field)),
    }
}

fn no_value(field: &PreparedField) -> Verdict {
    field.rejects("no whole value of the field's format")
}

pub(crate) fn has_value(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Valid { .. } | Verdict::Doubtful { .. })
}

fn trimmed(text: &str) -> Range<usize> {
    let end = text.trim_end().len();
    (text.len() - text.trim_start().len()).min(end)..end
}

/// The text, with spaces in place of the words that gave other fields their values.
pub(crate) fn without_words_of_others<'t>(text: &'t str, findings: &[Finding], field: usize) -> Cow<'t, str> {
    let mut rest = Cow::Borrowed(text);
    for finding in findings.iter().filter(|finding| finding.field != field && has_value(&finding.verdict)) {
        if let Some(words) = text.get(finding.words.clone()) {
            rest.to_mut().replace_range(finding.words.clone(), &" ".repeat(words.len()));
        }
    }
    rest
}
