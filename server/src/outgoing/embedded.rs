//! Routes a request by how close its embedding lies to those of each intent's examples.

use gatherflow_engine::{Ridge, dot};
use serde_json::{Value as Json, json};

/// Below this score a request is not about the intent.
const FLOOR: f32 = 0.19;
/// The best intent must lead the next by this much, or the caller is asked which.
const MARGIN: f32 = 0.15;
/// The penalty of the ridge regression.
const PENALTY: f32 = 0.05;

pub(super) type Embedding = Vec<f32>;

pub(super) struct EmbeddedIntents {
    names: Vec<String>,
    /// What all of the model's embeddings have in common.
    offset: Embedding,
    examples: Vec<Embedding>,
    ridge: Ridge,
}

impl EmbeddedIntents {
    /// `labels` gives the intent of each example, as an index into `names`.
    pub(super) fn train(names: Vec<String>, examples: Vec<Embedding>, labels: &[usize]) -> Self {
        let examples: Vec<_> = examples.into_iter().map(unit).collect();
        let offset = common_part(&examples);
        let examples: Vec<_> = examples.into_iter().map(|example| without(example, &offset)).collect();
        let rows = examples.iter().enumerate().map(|(at, example)| likeness(example, examples.iter().take(at + 1)));
        let ridge = Ridge::fit(rows.collect(), labels, names.len(), PENALTY);
        Self { names, offset, examples, ridge }
    }

    /// The answer to `model:intent`. None if the embedding has another length than the examples'.
    pub(super) fn answer(&self, request: Embedding) -> Option<Json> {
        let request = without(unit(Some(request).filter(|it| it.len() == self.offset.len())?), &self.offset);
        let scores = self.ridge.scores(&likeness(&request, self.examples.iter()));
        let mut ranking: Vec<_> = self.names.iter().zip(scores).collect();
        ranking.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let [best, next] = [0, 1].map(|place| ranking.get(place).map_or(0.0, |(_, score)| *score));
        let count = usize::from(best >= FLOOR) * (1 + usize::from(best - next < MARGIN));
        let intents: Vec<_> = ranking.iter().take(count).map(|(name, _)| name).collect();
        let scores = ranking.iter().take(3).map(|&(name, score)| (name, (f64::from(score) * 100.0).round() / 100.0));
        Some(json!({"intents": intents, "scores": Json::from_iter(scores)}))
    }
}

/// The square drops the faint likeness that any two requests have.
fn likeness<'a>(text: &[f32], examples: impl Iterator<Item = &'a Embedding>) -> Vec<f32> {
    examples.map(|example| dot(text, example).powi(2)).collect()
}

/// Some models give even unrelated texts a cosine of 0.7, and others 0. Taking this much of the mean from each
/// embedding puts the two least alike examples near 0, so that one floor serves both kinds.
fn common_part(examples: &[Embedding]) -> Embedding {
    let mut mean = vec![0.0; examples.first().map_or(0, Vec::len)];
    for example in examples {
        mean.iter_mut().zip(example).for_each(|(total, entry)| *total += entry / examples.len() as f32);
    }
    let pairs = examples.iter().enumerate().flat_map(|(at, a)| examples.iter().take(at).map(move |b| dot(a, b)));
    let least = pairs.reduce(f32::min).unwrap_or(0.0);
    let share = 1.0 - (1.0 - least / dot(&mean, &mean).max(f32::EPSILON)).clamp(0.0, 1.0).sqrt();
    mean.iter().map(|entry| entry * share).collect()
}

fn without(mut embedding: Embedding, offset: &[f32]) -> Embedding {
    embedding.iter_mut().zip(offset).for_each(|(entry, common)| *entry -= common);
    unit(embedding)
}

fn unit(mut embedding: Embedding) -> Embedding {
    let length = dot(&embedding, &embedding).sqrt().max(f32::EPSILON);
    embedding.iter_mut().for_each(|entry| *entry /= length);
    embedding
}
