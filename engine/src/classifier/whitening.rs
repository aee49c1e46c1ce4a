//! Discounts the parts of meaning that vary among the examples of one class, such as the town or the dish they name.

use super::ridge::{cholesky, dot, forward};
use crate::language::DIMENSIONS;

/// With fewer examples the variation is mostly chance, so it is discounted less.
const ENOUGH_EXAMPLES: usize = 150;

/// The Cholesky factor of the covariance within classes, plus the identity.
#[derive(Debug)]
pub(super) struct Whitening(Vec<Vec<f32>>);

impl Whitening {
    /// `classes` holds the meanings of each class's examples.
    pub(super) fn fit(classes: &[Vec<Vec<f32>>]) -> Self {
        let deviations = |dimension: usize| {
            let of_class = move |meanings: &Vec<Vec<f32>>| {
                let values: Vec<_> = meanings.iter().filter_map(|meaning| meaning.get(dimension).copied()).collect();
                let mean = values.iter().sum::<f32>() / values.len() as f32;
                values.into_iter().map(move |value| value - mean)
            };
            classes.iter().flat_map(of_class).collect()
        };
        let columns: Vec<Vec<f32>> = (0..DIMENSIONS).map(deviations).collect();
        let scale = DIMENSIONS as f32 / classes.iter().map(Vec::len).sum::<usize>().max(ENOUGH_EXAMPLES) as f32;
        let row =
            |(at, column): (usize, &Vec<f32>)| columns.iter().take(at + 1).map(|it| scale * dot(column, it)).collect();
        Self(cholesky(columns.iter().enumerate().map(row).collect(), 1.0))
    }

    pub(super) fn apply(&self, meaning: Vec<f32>) -> Vec<f32> {
        forward(&self.0, meaning.into_iter())
    }
}
