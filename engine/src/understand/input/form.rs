//! Cuts the reply to a form, `Label: value, Label: value`, into its values. A line break may stand for a comma.

use std::collections::BTreeMap;
use std::ops::Range;

/// Labels that also occur inside values allow several cuttings. No more than these are tried.
const MOST_CUTTINGS: usize = 64;
const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// A place where a label may start a value.
#[derive(Clone, Copy)]
struct Cut {
    label: usize,
    /// Where the value before it ends.
    at: usize,
    value_start: usize,
}

/// For each label, the bytes of its trimmed value, or `None` where it is blank, absent or in doubt.
///
/// Gives `None` if the text is not a form's reply. `is_valid` says whether a text is wholly a value for a label.
pub(crate) fn cut_form_reply(
    text: &str,
    labels: &[&str],
    mut is_valid: impl FnMut(usize, &str) -> bool,
) -> Option<Vec<Option<Range<usize>>>> {
    let has_label = |rest: &str| labels.iter().any(|it| rest.strip_prefix(it).is_some_and(|it| it.starts_with(':')));
    let line_starts = text.match_indices(LINE_BREAKS).map(|(at, mark)| at + mark.len());
    let indent = text.len() - text.trim_start().len();
    let line_starts = line_starts.filter(|&at| at > indent);
    let labelled =
        line_starts.filter(|&at| text.get(at..).is_some_and(|it| has_label(it.trim_start_matches([' ', '\t']))));
    // Lines may come in any order. A label that two of them answer is in doubt.
    let mut answers = vec![Vec::new(); labels.len()];
    let mut start = 0;
    for end in labelled.chain([text.len()]) {
        let lines = text.get(start..end)?;
        let lines = if end < text.len() { lines.trim_end().trim_end_matches(',') } else { lines };
        for (found, bytes) in answers.iter_mut().zip(cut_at_commas(lines, labels, &mut is_valid)?) {
            found.extend(bytes.map(|bytes| start + bytes.start..start + bytes.end));
        }
        start = end;
    }
    Some(answers.into_iter().map(|mut found| found.pop().filter(|_| found.is_empty())).collect())
}

fn cut_at_commas(
    text: &str,
    labels: &[&str],
    mut is_valid: impl FnMut(usize, &str) -> bool,
) -> Option<Vec<Option<Range<usize>>>> {
    let cuts_at = |at: usize, label_start: usize| {
        let rest = text.get(label_start..).unwrap_or_default();
        let starting = labels
            .iter()
            .enumerate()
            .filter(move |(_, label)| rest.strip_prefix(**label).is_some_and(|after| after.starts_with(':')));
        starting.map(move |(label, name)| Cut { label, at, value_start: label_start + name.len() + 1 })
    };
    let first = cuts_at(0, text.len() - text.trim_start().len()).max_by_key(|cut| cut.value_start)?;
    let mut occurrences = BTreeMap::<usize, Vec<Cut>>::new();
    for cut in text.match_indices(", ").flat_map(|(at, _)| cuts_at(at, at + 2)).filter(|cut| cut.label > first.label) {
        occurrences.entry(cut.label).or_default().push(cut);
    }
    let mut best: Option<(usize, Vec<Option<Range<usize>>>)> = None;
    for cutting in cuttings(first, occurrences.into_values()) {
        let values = values(text, labels.len(), &cutting);
        let is_good = |(label, bytes): &(usize, &Option<Range<usize>>)| {
            (*bytes).clone().and_then(|bytes| text.get(bytes)).is_some_and(|value| is_valid(*label, value))
        };
        let score = values.iter().enumerate().filter(is_good).count();
        match &mut best {
            Some((best_score, _)) if score < *best_score => {}
            Some((best_score, agreed)) if score == *best_score => {
                agreed
                    .iter_mut()
                    .zip(values)
                    .filter(|(agreed, value)| **agreed != *value)
                    .for_each(|(agreed, _)| *agreed = None);
            }
            _ => best = Some((score, values)),
        }
    }
    best.map(|(_, values)| values)
}

/// The ways to cut at each label in turn. A label is left out only if it does not occur after the last cut.
fn cuttings(first: Cut, occurrences: impl Iterator<Item = Vec<Cut>>) -> Vec<Vec<Cut>> {
    let mut cuttings = vec![vec![first]];
    for cuts in occurrences {
        let extend = |cutting: Vec<Cut>| {
            let start = cutting.last().map_or(0, |cut| cut.value_start);
            let later = cuts.iter().filter(|cut| cut.at >= start).take(MOST_CUTTINGS);
            let longer: Vec<_> = later.map(|&cut| cutting.iter().copied().chain([cut]).collect()).collect();
            if longer.is_empty() { vec![cutting] } else { longer }
        };
        cuttings = cuttings.into_iter().flat_map(extend).take(MOST_CUTTINGS).collect();
    }
    cuttings
}

fn values(text: &str, labels: usize, cutting: &[Cut]) -> Vec<Option<Range<usize>>> {
    let mut values = vec![None; labels];
    let ends = cutting.iter().skip(1).map(|cut| cut.at).chain([text.len()]);
    for (cut, end) in cutting.iter().zip(ends) {
        let value = text.get(cut.value_start..end).unwrap_or_default();
        let start = end - value.trim_start().len();
        if let Some(slot) = values.get_mut(cut.label).filter(|_| start < end) {
            *slot = Some(start..start + value.trim().len());
        }
    }
    values
}
