//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use gatherflow_conformance::printable;

use super::tables::{self, ReportTable, TableCell, outcome_label, percent, question_label, quoted};
use super::tally::FlowTally;
use super::{Report, counted};

const BAR_WIDTH: u64 = 40;
const REPLIES_SHOWN: usize = 5;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.flows.is_empty() {
            writeln!(f, "No conversations.")?;
        }
        for (index, (name, flow)) in self.flows.iter().enumerate() {
            let (count, period) = (counted(flow.outcomes.total(), "conversation"), tables::period(flow.period()));
            writeln!(f, "{}{}: {count}, {period}\n", if index == 0 { "" } else { "\n\n" }, printable(name))?;
            write_outcomes(f, flow)?;
            let tables = [tables::versions, tables::steps, tables::questions, tables::tools, tables::escalations];
            tables.iter().try_for_each(|table| write_table(f, &table(flow)))?;
            write_replies(f, flow, self)?;
        }
        tables::notes(self).iter().try_for_each(|note| writeln!(f, "\n{note}"))
    }
}

fn write_outcomes(f: &mut Formatter<'_>, flow: &FlowTally) -> fmt::Result {
    let (total, width) = (flow.outcomes.total(), flow.outcomes.total().to_string().len());
    flow.outcomes.iter().try_for_each(|(outcome, count)| {
        let bar = "█".repeat((count * BAR_WIDTH).div_ceil(total).try_into().unwrap_or_default());
        let (label, percent) = (outcome_label(outcome), percent(flow.outcomes.share(outcome)));
        writeln!(f, "  {label:10}  {count:width$}  {percent:>4}  {bar}")
    })
}

fn write_table(f: &mut Formatter<'_>, table: &ReportTable) -> fmt::Result {
    let Some(first) = table.rows.first() else { return Ok(()) };
    let mut lines = vec![table.headings.iter().map(|&heading| heading.to_owned()).collect::<Vec<_>>()];
    lines.extend(table.rows.iter().map(|row| row.iter().map(|cell| printable(&cell.text())).collect()));
    let width =
        |column| lines.iter().filter_map(|line| line.get(column)).map(|text: &String| text.chars().count()).max();
    let widths: Vec<_> = (0..first.len()).filter_map(width).collect();
    writeln!(f)?;
    lines.iter().try_for_each(|line| {
        let cells = line.iter().zip(first).zip(&widths).map(|((text, kind), &width)| match kind {
            TableCell::Text(_) => format!("  {text:width$}"),
            _ => format!("  {text:>width$}"),
        });
        writeln!(f, "{}", cells.collect::<String>().trim_end())
    })
}

fn write_replies(f: &mut Formatter<'_>, flow: &FlowTally, report: &Report) -> fmt::Result {
    for (question, tally) in tables::misunderstood(flow) {
        writeln!(f, "\n  Not understood at {}", printable(&question_label(flow, question)))?;
        for reply in tally.replies.top(REPLIES_SHOWN) {
            writeln!(f, "  {:5}  {}: {}", reply.count, printable(&quoted(&reply.text)), reply.example.reason)?;
            writeln!(f, "         {}", printable(&report.fixture_command(&reply.example.session, reply.example.turn)))?;
        }
    }
    Ok(())
}
