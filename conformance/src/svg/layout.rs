//! Places boxes in rows, so that the lines between neighbouring rows are short and seldom cross.

use std::ops::{Index, IndexMut};

const GAP_ACROSS: f64 = 16.0;
const GAP_DOWN: f64 = 20.0;
/// Lines that travel far sideways get more room, up to this much.
const MAX_GAP_DOWN: f64 = 64.0;
const MARGIN: f64 = 20.0;
/// A fixed number of passes keeps the cost in step with the number of boxes.
const ORDERING_PASSES: usize = 8;
const PLACING_PASSES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellId(usize);

/// A box. One with no height is a point that a line passes through.
#[derive(Default)]
pub(super) struct LayoutCell {
    pub(super) row: usize,
    pub(super) width: f64,
    pub(super) height: f64,
    /// Its centre.
    pub(super) x: f64,
    pub(super) y: f64,
    /// The height of the tallest box in its row.
    pub(super) row_height: f64,
    /// The cells that lines join it to, each with how hard that line pulls.
    neighbours: Vec<(CellId, f64)>,
}

#[derive(Default)]
pub(super) struct GraphLayout {
    cells: Vec<LayoutCell>,
    rows: Vec<Vec<CellId>>,
}

impl Index<CellId> for GraphLayout {
    type Output = LayoutCell;

    #[expect(clippy::indexing_slicing, reason = "only `add` makes an id")]
    fn index(&self, id: CellId) -> &LayoutCell {
        &self.cells[id.0]
    }
}

impl IndexMut<CellId> for GraphLayout {
    #[expect(clippy::indexing_slicing, reason = "only `add` makes an id")]
    fn index_mut(&mut self, id: CellId) -> &mut LayoutCell {
        &mut self.cells[id.0]
    }
}

impl GraphLayout {
    pub(super) fn add(&mut self, row: usize, (width, height): (f64, f64)) -> CellId {
        let id = CellId(self.cells.len());
        self.cells.push(LayoutCell { row, width, height, ..LayoutCell::default() });
        self.rows.resize_with(self.rows.len().max(row + 1), Vec::new);
        self.rows.get_mut(row).into_iter().for_each(|row| row.push(id));
        id
    }

    /// Joins cells of neighbouring rows.
    pub(super) fn join(&mut self, one: CellId, other: CellId, pull: f64) {
        self[one].neighbours.push((other, pull));
        self[other].neighbours.push((one, pull));
    }

    /// The cells joined to `id` that are in `row`.
    pub(super) fn neighbours(&self, id: CellId, row: usize) -> impl Iterator<Item = &LayoutCell> {
        self[id].neighbours.iter().map(|&(other, _)| &self[other]).filter(move |other| other.row == row)
    }

    /// Gives every cell its place, and returns the size of the whole.
    pub(super) fn arrange(&mut self) -> (f64, f64) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.iter().for_each(|row| self.place(row, |_, _| None));
        for pass in 0..ORDERING_PASSES {
            sweep(&mut rows, pass, |row| self.order(row, pass.is_multiple_of(2)));
        }
        // Ordering leaves a long flow leaning to one side.
        rows.iter().for_each(|row| self.place(row, |_, _| Some((0.0, 1.0))));
        for pass in 0..PLACING_PASSES {
            sweep(&mut rows, pass, |row| self.place(row, Self::resting_place));
        }
        (self.fit_across(), self.stack(&rows))
    }

    /// Sorts a row by where its cells' neighbours are, in the row above or the row below.
    fn order(&mut self, row: &mut [CellId], by_row_above: bool) {
        let wanted = |layout: &Self, cell: &LayoutCell| {
            let pulls = cell.neighbours.iter().filter(|&&(other, _)| (layout[other].row < cell.row) == by_row_above);
            mean(pulls.map(|&(other, _)| (layout[other].x, 1.0)))
        };
        let keyed = row.iter().map(|&id| (wanted(self, &self[id]).map_or(self[id].x, |(x, _)| x), id));
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by(|one, other| one.0.total_cmp(&other.0));
        row.iter_mut().zip(keyed).for_each(|(place, (_, id))| *place = id);
        self.place(row, wanted);
    }

    /// Where a cell's lines pull it to, and how hard. A line counts for less the more it slants, so most end up straight.
    fn resting_place(&self, cell: &LayoutCell) -> Option<(f64, f64)> {
        let pulls = cell.neighbours.iter().map(|&(other, pull)| (self[other].x, pull));
        mean(pulls.map(|(x, pull)| (x, pull / ((x - cell.x).abs() + 4.0).sqrt())))
    }

    /// Puts each cell as near to where it is `wanted` as its row's order allows: cells that would overlap move as one.
    fn place(&mut self, row: &[CellId], wanted: impl Fn(&Self, &LayoutCell) -> Option<(f64, f64)>) {
        struct CellRun {
            shift: f64,
            weight: f64,
            length: usize,
        }
        let (mut runs, mut packed, mut left) = (Vec::<CellRun>::new(), Vec::new(), 0.0);
        for &id in row {
            let cell = &self[id];
            let centre = left + cell.width / 2.0;
            left += cell.width + GAP_ACROSS;
            packed.push(centre);
            let (x, weight) = wanted(self, cell).unwrap_or((cell.x, 0.001));
            let mut run = CellRun { shift: x - centre, weight, length: 1 };
            while let Some(before) = runs.pop_if(|before| before.shift > run.shift) {
                let (shift, weight) = mean([&before, &run].map(|run| (run.shift, run.weight))).unwrap_or_default();
                run = CellRun { shift, weight, length: before.length + run.length };
            }
            runs.push(run);
        }
        let shifts = runs.iter().flat_map(|run| std::iter::repeat_n(run.shift, run.length));
        for ((&id, centre), shift) in row.iter().zip(packed).zip(shifts) {
            self[id].x = centre + shift;
        }
    }

    fn fit_across(&mut self) -> f64 {
        let left = self.cells.iter().map(|cell| cell.x - cell.width / 2.0).reduce(f64::min).unwrap_or_default();
        self.cells.iter_mut().for_each(|cell| cell.x = (cell.x - left + MARGIN).round());
        self.cells.iter().map(|cell| cell.x + cell.width / 2.0).fold(MARGIN, f64::max) + MARGIN
    }

    fn stack(&mut self, rows: &[Vec<CellId>]) -> f64 {
        let mut bottom = 0.0;
        for (number, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
            let slant = |&id: &CellId| {
                let above = self.neighbours(id, number.wrapping_sub(1));
                above.map(|other| (other.x - self[id].x).abs()).fold(0.0, f64::max)
            };
            let gap = (row.iter().map(slant).fold(0.0, f64::max) / 7.0).round().clamp(GAP_DOWN, MAX_GAP_DOWN);
            let row_height = row.iter().map(|&id| self[id].height).fold(0.0, f64::max);
            for &id in row {
                (self[id].y, self[id].row_height) = (bottom + gap + row_height / 2.0, row_height);
            }
            bottom += gap + row_height;
        }
        bottom + MARGIN
    }
}

/// Visits the rows downwards on an even pass, and upwards on an odd one.
fn sweep(rows: &mut [Vec<CellId>], pass: usize, mut visit: impl FnMut(&mut [CellId])) {
    if pass.is_multiple_of(2) {
        rows.iter_mut().for_each(|row| visit(row));
    } else {
        rows.iter_mut().rev().for_each(|row| visit(row));
    }
}

/// The weighted mean of some values, and their whole weight.
fn mean(values: impl IntoIterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let add = |(sum, whole), (value, weight): (f64, f64)| (sum + value * weight, whole + weight);
    let (sum, whole) = values.into_iter().fold((0.0, 0.0), add);
    (whole > 0.0).then(|| (sum / whole, whole))
}
