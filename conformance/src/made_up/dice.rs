//! Choices that look random, and repeat with their seed.

use std::ops::RangeInclusive;

use gatherflow_engine::inspect::split_mix;

pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(crate) fn seed(&mut self) -> u64 {
        split_mix(&mut self.0)
    }

    /// The start, if the range is empty.
    pub(crate) fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + (self.seed() as u32) % range.end().saturating_sub(*range.start()).saturating_add(1)
    }

    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.within(1..=times) == 1
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get((self.seed() as u32 as usize).checked_rem(items.len())?)
    }

    /// The first is not 0.
    pub(crate) fn digits(&mut self, length: u32) -> String {
        (0..length).map(|place| self.within(u32::from(place == 0)..=9).to_string()).collect()
    }
}
