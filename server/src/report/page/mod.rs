//! The report as one HTML page, which runs no script and fetches nothing.

mod charts;

use std::cmp::Reverse;

use gatherflow_conformance::printable;

use super::tables::{self, LISTED, ReportTable, TableCell, percent, question_label, quoted};
use super::tally::{FlowTally, QuestionTally, Share, local_time};
use super::{Report, counted};
use crate::store::Outcome;

const STYLE: &str = include_str!("report.css");
const TROUBLES_SHOWN: usize = 3;
const DEFINITIONS: &str = "\
<dl><dt>First try</dt><dd>Of the times that a field was asked and the user tried to answer, those on which the first try \
gave its value, at once or after a yes to the read-back. A silence or a request such as “say that again” is no try.</dd>\
<dt>Open</dt><dd>Still waiting for an input. A client of the API may have left without hanging up.</dd>\
<dt>Masking</dt><dd>A reply to a sensitive question is hidden. Elsewhere a secret shows as [REDACTED], and each numeral \
as # if a reply has four or more.</dd></dl>";

pub(super) fn page(report: &Report) -> String {
    let names = escaped(&report.flows.keys().map(String::as_str).collect::<Vec<_>>().join(", "));
    let link = |(index, name): (usize, &String)| format!(r##"<a href="#flow-{index}">{}</a>"##, escaped(name));
    let links: String = report.flows.keys().enumerate().filter(|_| report.flows.len() > 1).map(link).collect();
    let flows = report.flows.iter().enumerate().map(|(index, (name, tally))| flow(index, name, tally, report));
    let flows = if report.flows.is_empty() { "<h2>No conversations</h2>".to_owned() } else { flows.collect() };
    let notes: String = tables::notes(report).iter().map(|note| format!(r#"<p class="note">{note}</p>"#)).collect();
    let made = local_time(report.made_at).format("%-d %b %Y at %H:%M. Times are UTC%:z");
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Conversation report: {names}</title><style>{STYLE}</style></head>
<body><header><h1>Conversation report</h1><nav>{links}</nav></header>
<main>{flows}{notes}</main>
<footer>{DEFINITIONS}<p>Made by gatherflow on {made}.</p></footer></body></html>
"#
    )
}

fn flow(index: usize, name: &str, flow: &FlowTally, report: &Report) -> String {
    let tiles = [
        (flow.outcomes.total().to_string(), "conversations"),
        (percent(flow.outcomes.share(Outcome::Completed)), "completed"),
        (percent(flow.outcomes.share(Outcome::Escalated)), "escalated"),
        (percent(flow.first_try()), "answered at the first try"),
    ];
    let tiles: String = tiles.map(|(figure, label)| format!("<li><b>{figure}</b>{label}</li>")).concat();
    let sections = [
        ("Outcomes", charts::outcomes(&flow.outcomes) + &charts::timeline(flow)),
        ("Where users have most trouble", troubles(flow)),
        ("Funnel", funnel(flow) + &table(&tables::steps(flow))),
        ("Fields", table(&tables::questions(flow))),
        ("Replies not understood", replies(flow, report)),
        ("Tools", table(&tables::tools(flow))),
        ("Escalations", table(&tables::escalations(flow))),
        ("Versions", table(&tables::versions(flow))),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    let sections: String =
        sections.map(|(title, body)| format!("<section><h3>{title}</h3>{body}</section>\n")).collect();
    let (name, period) = (escaped(name), tables::period(flow.period()));
    format!(
        r#"<article id="flow-{index}"><h2>{name}</h2><p class="period">{period}</p><ul class="tiles">{tiles}</ul>
{sections}</article>"#
    )
}

fn troubles(flow: &FlowTally) -> String {
    let lost = |tally: &QuestionTally| tally.hang_ups + tally.escalations;
    let setbacks = |tally: &QuestionTally| tally.not_understood + tally.refused.count + tally.silences;
    let mut questions = flow.questions();
    questions.retain(|(_, tally)| lost(tally) + setbacks(tally) > 0);
    questions.sort_by_key(|(_, tally)| Reverse((lost(tally), setbacks(tally))));
    let items = questions.into_iter().take(TROUBLES_SHOWN).map(|(question, tally)| {
        let facts = [
            (tally.hang_ups, "hung up"),
            (tally.escalations, "escalated"),
            (tally.not_understood, "not understood"),
            (tally.refused.count, "refused the read-back"),
            (tally.silences, "silent"),
        ];
        let facts = facts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
        let (name, asked) = (escaped(&question_label(flow, question)), counted(tally.asked, "time"));
        format!("<li><b>{name}</b>, asked {asked}: {}.</li>", facts.collect::<Vec<_>>().join(", "))
    });
    wrapped(r#"<ol class="troubles">"#, items, "</ol>")
}

fn funnel(flow: &FlowTally) -> String {
    let Some(graph) = flow.graph().filter(|_| flow.funnel.total() > 0) else { return String::new() };
    let versions =
        if flow.versions().len() > 1 { " All versions are counted, on the graph of the latest." } else { "" };
    format!(
        r#"<figure><figcaption>How many conversations reached each step and took each way. Red is where they were lost.{versions}</figcaption>
<div class="graph" role="img" aria-label="The funnel. The next table has its figures.">{}</div></figure>"#,
        flow.funnel.svg(graph)
    )
}

fn replies(flow: &FlowTally, report: &Report) -> String {
    let questions = tables::misunderstood(flow).into_iter().map(|(question, tally)| {
        let replies = tally.replies.top(LISTED).into_iter().map(|reply| {
            let command = escaped(&report.fixture_command(&reply.example.session, reply.example.turn));
            let bar = bar(Share { count: reply.count, of: tally.not_understood }, false);
            let (count, text, reason) = (reply.count, escaped(&quoted(&reply.text)), escaped(&reply.example.reason));
            format!(
                "<details><summary><bdi>{text}</bdi>{bar}<b>{count}</b></summary>\
                 <p>Why: {reason}. To make a fixture of it:</p><code>{command}</code></details>"
            )
        });
        let (name, count) = (escaped(&question_label(flow, question)), tally.not_understood);
        wrapped(&format!("<div><h4>{name} <small>{count} in all</small></h4>"), replies, "</div>")
    });
    let opening = r#"<p class="hint">Open a reply for the command that turns it into a test.</p><div class="replies">"#;
    wrapped(opening, questions, "</div>")
}

fn table(table: &ReportTable) -> String {
    let class = |cell: &TableCell| match cell {
        TableCell::Text(_) => "text",
        TableCell::Count(0) | TableCell::Share(Share { of: 0, .. }, _) => "none",
        _ => "figure",
    };
    let rows = table.rows.iter().map(|row| {
        let cells = row.iter().zip(table.headings).map(|(cell, heading)| {
            let content = match *cell {
                TableCell::Share(share @ Share { count, of: of @ 1.. }, is_good) => {
                    format!("{} <small>{count}/{of}</small>{}", percent(share), bar(share, is_good))
                }
                _ => escaped(&cell.text()),
            };
            format!(r#"<td class="{}" data-label="{heading}">{content}</td>"#, class(cell))
        });
        wrapped("<tr>", cells, "</tr>\n")
    });
    let headings = table.rows.first().into_iter().flatten().zip(table.headings);
    let headings: String =
        headings.map(|(cell, heading)| format!(r#"<th class="{}">{heading}</th>"#, class(cell))).collect();
    wrapped(&format!("<table><thead><tr>{headings}</tr></thead><tbody>"), rows, "</tbody></table>")
}

fn bar(share: Share, is_good: bool) -> String {
    let (class, width) = (if is_good { "good" } else { "bad" }, share.percent().unwrap_or_default());
    format!(r#"<span class="bar"><i class="{class}" style="width:{width:.1}%"></i></span>"#)
}

/// Empty if there are no items.
fn wrapped(opening: &str, items: impl Iterator<Item = String>, closing: &str) -> String {
    let items: String = items.collect();
    if items.is_empty() { items } else { format!("{opening}{items}{closing}") }
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}
