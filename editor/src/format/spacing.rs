//! Blank lines: never two in a row outside a text, and one between steps and around a section of several lines.

use super::indent::{OutputRow, RowKind};

pub(super) fn join(rows: &[OutputRow], line_end: &str) -> String {
    let gaps = wanted_gaps(rows);
    let (mut text, mut blanks) = (String::new(), 0);
    for (row, gap) in rows.iter().zip(gaps) {
        if row.kind == RowKind::Blank {
            blanks += 1;
            continue;
        }
        let kept = match gap {
            _ if text.is_empty() => 0,
            BlankLines::AsWritten => blanks,
            BlankLines::AtMostOne => blanks.min(1),
            BlankLines::One => 1,
        };
        text.extend([&line_end.repeat(kept), &" ".repeat(row.indent), &row.text, line_end]);
        blanks = 0;
    }
    text
}

/// The blank lines above a row.
#[derive(Clone, Copy)]
enum BlankLines {
    AsWritten,
    AtMostOne,
    One,
}

fn wanted_gaps(rows: &[OutputRow]) -> Vec<BlankLines> {
    let mut gaps = vec![BlankLines::AtMostOne; rows.len()];
    let is_content = |(_, row): &(usize, &OutputRow)| !matches!(row.kind, RowKind::Blank | RowKind::Comment);
    let content: Vec<_> = rows.iter().enumerate().filter(is_content).collect();
    let is_section =
        |row: &OutputRow| row.indent == 0 && row.kind == RowKind::Code && !row.text.starts_with(['}', ']']);
    for (number, &[(previous_at, previous), (at, row)]) in content.array_windows().enumerate() {
        if row.kind == RowKind::Text {
            gaps.get_mut(previous_at + 1..=at).unwrap_or_default().fill(BlankLines::AsWritten);
            continue;
        }
        let is_long = content.get(number + 2).is_some_and(|(_, next)| !is_section(next));
        let parts_sections = is_section(row) && (is_long || !is_section(previous));
        let parts_steps = row.kind == RowKind::Step && previous.indent >= row.indent;
        if parts_sections || parts_steps {
            // The comments just above a heading belong to it.
            let is_attached = |above: &&OutputRow| above.kind == RowKind::Comment && above.indent == row.indent;
            let attached = rows.iter().take(at).rev().take_while(is_attached).count();
            gaps.get_mut(at - attached).into_iter().for_each(|gap| *gap = BlankLines::One);
        }
    }
    gaps
}
