//! The line of an edge, through the cells that were kept for it.

use super::layout::{CellId, GraphLayout, LayoutCell};

/// Between lines that meet the same side of a box.
const PORT_SPACING: f64 = 16.0;
/// A line stays straight rather than bend by this little. It is under half the gap between cells.
const MAX_IGNORED_BEND: f64 = 7.0;
const ARROW_LENGTH: f64 = 7.0;

/// SVG path data, for a line and for its arrowhead.
pub(super) struct LinePath {
    pub(super) stroke: String,
    pub(super) head: String,
}

impl LinePath {
    /// From the side of the first cell, through each of the others, to the side of the last. It runs straight through
    /// a row and bends only between rows, so it never crosses a box.
    pub(super) fn through(layout: &GraphLayout, cells: &[CellId]) -> Option<Self> {
        let (&[first, second], &[before_last, last]) = (cells.first_chunk()?, cells.last_chunk()?);
        let down = direction(&layout[first], &layout[second]);
        let mut x = port(layout, first, second);
        let mut stroke = format!("M{x} {}", layout[first].y + down * layout[first].height / 2.0);
        for (&from, &to) in cells.iter().zip(cells.iter().skip(1)) {
            let next_x = if to == last { port(layout, last, before_last) } else { layout[to].x };
            let leaves = layout[from].y + down * layout[from].row_height / 2.0;
            let arrives = layout[to].y - down * layout[to].row_height / 2.0;
            let arrives = if to == last { arrives - down * ARROW_LENGTH } else { arrives };
            if (next_x - x).abs() > MAX_IGNORED_BEND {
                let middle = leaves.midpoint(arrives);
                stroke += &format!("V{leaves}C{x} {middle} {next_x} {middle} {next_x} {arrives}");
                x = next_x;
            }
        }
        let tip = layout[last].y - down * layout[last].height / 2.0;
        let base = tip - down * ARROW_LENGTH;
        Some(Self { stroke: format!("{stroke}V{base}"), head: format!("M{x} {tip}L{} {base}h7Z", x - 3.5) })
    }
}

/// 1 for down the page, and -1 for up.
fn direction(from: &LayoutCell, to: &LayoutCell) -> f64 {
    if from.row < to.row { 1.0 } else { -1.0 }
}

/// Where the line to `other` meets the side of `id`. Lines keep their order, so they do not cross there.
fn port(layout: &GraphLayout, id: CellId, other: CellId) -> f64 {
    let (cell, other) = (&layout[id], &layout[other]);
    let count = layout.neighbours(id, other.row).count() as f64;
    let place = layout.neighbours(id, other.row).filter(|it| it.x < other.x).count() as f64;
    let spacing = PORT_SPACING.min((cell.width - cell.height.min(28.0)) / count);
    (cell.x + (place - (count - 1.0) / 2.0) * spacing).round()
}
