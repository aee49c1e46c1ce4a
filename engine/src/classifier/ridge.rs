//! Kernel ridge regression: from how alike the examples are, the weight of each example in each class's score.
//!
//! It only adds, multiplies, divides and takes square roots, in a fixed order, so every machine gets the same bits.

const LANES: usize = 8;

/// Scores each class near 1 for a text like its examples, and near 0 for a text like none.
#[derive(Clone, Debug)]
pub struct Ridge {
    /// For each class, a weight for each example.
    weights: Vec<Vec<f32>>,
}

impl Ridge {
    /// Row `i` of `likeness` says how alike example `i` is to each example up to itself. `labels` gives their classes; a
    /// label past the last class belongs to none. `penalty` keeps the weights small where examples contradict each other.
    pub fn fit(likeness: Vec<Vec<f32>>, labels: &[usize], classes: usize, penalty: f32) -> Self {
        let factor = cholesky(likeness, penalty);
        let targets = |class| labels.iter().map(move |&label| if label == class { 1.0 } else { 0.0 });
        Self { weights: (0..classes).map(|class| solve(&factor, targets(class))).collect() }
    }

    /// The score of each class, for a text that is so alike to each example.
    pub fn scores(&self, likeness: &[f32]) -> Vec<f32> {
        self.weights.iter().map(|weights| dot(weights, likeness)).collect()
    }
}

/// The dot product, over the length of `left`. Separate sums let the compiler use vector instructions.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let right = right.get(..left.len()).unwrap_or(right);
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in left.iter().zip(right) {
        let [s0, s1, s2, s3, s4, s5, s6, s7] = sums;
        // Spelt out, because an inner loop is ten times slower in a debug build.
        sums = [
            s0 + a[0] * b[0],
            s1 + a[1] * b[1],
            s2 + a[2] * b[2],
            s3 + a[3] * b[3],
            s4 + a[4] * b[4],
            s5 + a[5] * b[5],
            s6 + a[6] * b[6],
            s7 + a[7] * b[7],
        ];
    }
    sums.iter().sum::<f32>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// The lower triangle `L` for which `L Lᵀ` is the likeness with the penalty on its diagonal.
pub(super) fn cholesky(likeness: Vec<Vec<f32>>, penalty: f32) -> Vec<Vec<f32>> {
    let mut factor: Vec<Vec<f32>> = Vec::with_capacity(likeness.len());
    for given in likeness {
        let mut row = forward(&factor, given.iter().copied());
        let left = given.last().unwrap_or(&0.0) - dot(&row, &row);
        row.push((left.max(0.0) + penalty).sqrt());
        factor.push(row);
    }
    factor
}

/// Solves `L x = values`.
pub(super) fn forward(factor: &[Vec<f32>], values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut solved = Vec::with_capacity(factor.len() + 1);
    for (row, value) in factor.iter().zip(values) {
        solved.push((value - dot(&solved, row)) / row.last().unwrap_or(&1.0));
    }
    solved
}

/// Solves `L Lᵀ x = values`.
fn solve(factor: &[Vec<f32>], values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut unsolved = forward(factor, values);
    let mut solved = Vec::with_capacity(unsolved.len());
    for row in factor.iter().rev() {
        let weight = unsolved.pop().unwrap_or(0.0) / row.last().unwrap_or(&1.0);
        unsolved.iter_mut().zip(row).for_each(|(value, entry)| *value -= weight * entry);
        solved.push(weight);
    }
    solved.reverse();
    solved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_solve_the_penalised_system() {
        const PENALTY: f32 = 0.05;
        let ridge = Ridge::fit(vec![vec![1.0], vec![0.5, 1.0], vec![0.2, 0.4, 1.0]], &[0, 0, 1], 2, PENALTY);
        let rows = [[1.0 + PENALTY, 0.5, 0.2], [0.5, 1.0 + PENALTY, 0.4], [0.2, 0.4, 1.0 + PENALTY]];
        for (row, wanted) in rows.iter().zip([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]) {
            assert!(ridge.scores(row).iter().zip(wanted).all(|(score, wanted)| (score - wanted).abs() < 1e-5));
        }
    }
}
