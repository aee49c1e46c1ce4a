//! Replies to a field whose options are the items of a list in a variable.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{Field, Shape};

use super::volunteers::combinations;
use super::{Gap, MoveScene};
use crate::samples::{ReplyMedium, Sample, Sampler, text_of};

/// A reply for each item and each request, and for a list field each set of items. Empty for any other field.
pub(super) fn picks(scene: &MoveScene, field: &Field) -> (Vec<Sample>, Vec<Gap>) {
    let Some(menu) = field.menu() else { return Default::default() };
    let sampler = Sampler { field, medium: ReplyMedium::Typed, locale: &scene.locale };
    let mut picks: Vec<_> = sampler.offered().collect();
    let mut is_whole = true;
    if field.shape() == Shape::List {
        let items = picks.iter().take(picks.len().saturating_sub(menu.requests.len())).flatten();
        let labels: Vec<_> = items.filter_map(|pick| Some(vec![text_of(&pick.reply)?.to_owned()])).collect();
        let sets;
        (sets, is_whole) = combinations(&labels);
        picks.extend(sets.iter().map(|labels| sampler.read(Input::Text(labels.join(", ")))));
        picks.extend(sampler.sample(&serde_json::json!([])).map(Some));
    }
    let is_missed = !is_whole || picks.iter().any(Option::is_none);
    let message = || format!("no reply was found for some choice of `{}`", field.name());
    let gap = is_missed.then(|| Gap::new(message(), scene.location_of(field)));
    (picks.into_iter().flatten().collect(), gap.into_iter().collect())
}
