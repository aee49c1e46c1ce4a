//! Charts made of boxes, which fit any width and keep their text readable.

use chrono::DateTime;

use crate::report::tables::{outcome_label, percent};
use crate::report::tally::{FlowTally, HOUR, Outcomes};

const MAX_COLUMNS: i64 = 60;
const HOURS_A_DAY: i64 = 24;

/// One bar in the outcomes' colours, and its key.
pub(super) fn outcomes(outcomes: &Outcomes) -> String {
    let entry = |(outcome, count): (_, u64)| {
        let (label, percent) = (outcome_label(outcome), percent(outcomes.share(outcome)));
        format!(r#"<li><i class="{}"></i>{label} <b>{count}</b> <small>{percent}</small></li>"#, outcome.name())
    };
    let key: String = outcomes.iter().map(entry).collect();
    format!(r#"<div class="stack" aria-hidden="true">{}</div><ul class="key">{key}</ul>"#, parts(outcomes))
}

/// A column for each hour, day or run of days. Empty if all began in one hour.
pub(super) fn timeline(flow: &FlowTally) -> String {
    let (Some(&first), Some(&last)) = (flow.hours.keys().next(), flow.hours.keys().next_back()) else {
        return String::new();
    };
    let (hours, unit, form) = match last - first {
        0 => return String::new(),
        ..MAX_COLUMNS => (1, "hour".to_owned(), "%-d %b %H:%M"),
        span => match span / (HOURS_A_DAY * MAX_COLUMNS) + 1 {
            1 => (HOURS_A_DAY, "day".to_owned(), "%a %-d %b"),
            days => (HOURS_A_DAY * days, format!("{days} days"), "%-d %b %Y"),
        },
    };
    let label = |column: i64| DateTime::from_timestamp(column * hours * HOUR, 0).unwrap_or_default().format(form);
    let sum = |column: i64| {
        let mut sum = Outcomes::default();
        flow.hours.range(column * hours..(column + 1) * hours).for_each(|(_, outcomes)| sum.add_all(outcomes));
        (column, sum)
    };
    let (first, last) = (first.div_euclid(hours), last.div_euclid(hours));
    let columns: Vec<_> = (first..=last).map(sum).collect();
    let peak = columns.iter().map(|(_, outcomes)| outcomes.total()).max().unwrap_or(1);
    let column = |(column, outcomes): &(i64, Outcomes)| {
        let counts = outcomes.iter().map(|(outcome, count)| format!(", {count} {}", outcome_label(outcome)));
        let (title, height) =
            (format!("{}{}", label(*column), counts.collect::<String>()), outcomes.total() * 100 / peak);
        format!(r#"<div title="{title}" style="height:{height}%">{}</div>"#, parts(outcomes))
    };
    format!(
        r#"<figure><figcaption>Conversations begun each {unit}, at most {peak}</figcaption><div class="columns">{}</div>
<div class="axis"><span>{}</span><span>{}</span></div></figure>"#,
        columns.iter().map(column).collect::<String>(),
        label(first),
        label(last),
    )
}

fn parts(outcomes: &Outcomes) -> String {
    outcomes
        .iter()
        .map(|(outcome, count)| format!(r#"<i class="{}" style="flex:{count}"></i>"#, outcome.name()))
        .collect()
}
