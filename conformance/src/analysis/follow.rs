//! Follows each demand back through the assignments, to the fields, results and messages that values come from.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::{Outline, ParameterType, Write};

use super::demand::{Demand, Identity, Level, Want};
use super::hints::{Hint, increment};
use super::liveness::sites_within;
use super::needs::{EVERY_ITEM, Needs};
use super::terms::{Name, Path};
use super::tracer::{Relation, Tracer, every_item};

const MESSAGE: &str = Outline::MESSAGE;
/// A longer path comes of a loop such as `node = node.next`.
const MAX_PATH: usize = 12;
const MESSAGE_READERS: [&str; 4] = ["input", "turn_input", "input_transcript", "recent_input"];
/// The engine fills these from the user's words, and no reply is made up to steer them.
const UNSTEERED: [&str; 3] = ["match", "form_answers", "_original"];
const UNBOUNDED: [&str; 3] = [MESSAGE, "_validation_retries", "_abl_constraint_fail_count"];
const NOT_SPLIT: &str = "could not be split into classes of values";

/// What following every demand gives.
#[derive(Default)]
pub(super) struct Followed {
    /// Its members are the variables.
    pub(super) needs: Needs,
    pub(super) reads: BTreeSet<(usize, Name, Level)>,
    /// The demands on the user's message, each with its site if it holds only there.
    pub(super) on_message: Vec<(Option<usize>, Path, Demand)>,
    pub(super) open: Vec<(Demand, &'static str)>,
}

struct Follower<'a> {
    outline: &'a Outline,
    tracer: Tracer<'a>,
    /// The sites at which `result` is a tool's, with the place of that result.
    results: BTreeMap<usize, Vec<Name>>,
    seen: BTreeSet<(Path, Identity)>,
    followed: Followed,
}

pub(super) fn follow<'a>(outline: &'a Outline, tracer: Tracer<'a>) -> Followed {
    let mut results: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (mapping, result) in outline.mappings.iter().collect::<BTreeSet<_>>() {
        for site in sites_within(outline, [*mapping]) {
            results.entry(site).or_default().push(result.clone());
        }
    }
    let mut follower = Follower { outline, tracer, results, seen: BTreeSet::new(), followed: Followed::default() };
    follower.tracer.is_assigning = true;
    while !follower.tracer.found.is_empty() {
        for (site, path, demand) in std::mem::take(&mut follower.tracer.found) {
            follower.read(site, path, demand);
        }
    }
    follower.share_hints();
    follower.followed.open.append(&mut follower.tracer.undecided);
    follower.followed
}

impl<'a> Follower<'a> {
    fn read(&mut self, site: usize, path: Path, demand: Demand) {
        let Some((root, inner)) = path.split_first().filter(|_| path.len() <= MAX_PATH) else { return };
        let under = |root: &str| [&[root.into()], inner].concat();
        self.followed.reads.extend(demand.level().map(|level| (site, root.clone(), level)));
        if &**root == "result"
            && let Some(results) = self.results.get(&site).cloned()
        {
            return results.iter().for_each(|result| self.demand(under(result), &demand));
        }
        if &**root == "recent_input" && demand.level().is_some() {
            self.followed.reads.insert((site, Outline::WINDOW.into(), Level::Value));
        }
        if &**root == MESSAGE || MESSAGE_READERS.contains(&&**root) {
            self.followed.reads.extend(demand.level().map(|level| (site, MESSAGE.into(), level)));
            // In a later step of the same turn, a condition's `input` is empty.
            let only_at = (&**root == "input" && demand.is_direct).then_some(site);
            self.followed.on_message.push((only_at, inner.to_vec(), demand.clone()));
            return self.demand(under(MESSAGE), &demand);
        }
        self.demand(path, &demand);
    }

    fn demand(&mut self, path: Path, demand: &Demand) {
        let Some(root) = path.first().cloned() else { return };
        if !self.seen.insert((path.clone(), demand.identity())) {
            return;
        }
        self.followed.needs.at_mut(&path).add(demand);
        let is_split = match &demand.want {
            Want::Probe(probe) => probe.is_split,
            Want::Related(index) => {
                self.tracer.relations.get_mut(*index).into_iter().for_each(|it| it.places.push(path.clone()));
                true
            }
            Want::Count | Want::Whole => false,
            Want::Mention | Want::Presence | Want::Absence => true,
        };
        let is_unsteered = UNSTEERED.contains(&&*root) && demand.level() == Some(Level::Value);
        if is_unsteered || (!is_split && self.is_unbounded(&path)) {
            self.followed.open.push((demand.clone(), NOT_SPLIT));
        }

        let demand = &Demand { is_direct: false, ..demand.clone() };
        let outline = self.outline;
        let writes = outline.writes.get(&root).map_or(&[][..], Vec::as_slice);
        writes.iter().for_each(|write| self.through(write, &path, demand));
        // The flow itself says what such a result holds, by reading variables that no field fills.
        for (site, result) in outline.spreads.iter().filter(|_| outline.is_left_to_others(&root)) {
            self.tracer.found.push((*site, [std::slice::from_ref(result), &path].concat(), demand.clone()));
        }
    }

    /// Passes a demand on `path` to what `write` takes its value from.
    fn through(&mut self, write: &'a Write, path: &Path, demand: &Demand) {
        let is_same = |(one, other): (&Name, &Name)| one == other || (&**one == EVERY_ITEM && is_position(other));
        if !write.target.iter().zip(path).all(is_same) {
            return;
        }
        self.tracer.site = write.site;
        let inner = path.get(write.target.len()..);
        let demand = match (&demand.want, write.is_item) {
            (Want::Probe(_) | Want::Count, false)
                if let Some(step) =
                    increment(&write.value, path, self.tracer.now).filter(|_| write.target == *path) =>
            {
                return self.count(path, step, demand);
            }
            (Want::Mention | Want::Presence | Want::Absence, _) if inner.is_none() => return,
            (Want::Probe(_), _) if inner.is_none() && write.target.iter().any(|key| &**key == EVERY_ITEM) => return,
            (Want::Count, _) => self.tracer.opaque(demand),
            _ if inner.is_none() => self.tracer.opaque(demand),
            _ => demand.clone(),
        };
        let inner = inner.unwrap_or_default();
        let inner = if write.is_item { every_item(inner) } else { inner.to_vec() };
        self.tracer.trace(&write.value, &inner, &demand);
    }

    /// The place goes up or down by a constant, so what matters is how far it is from the constants that it is tested for.
    fn count(&mut self, path: &Path, step: f64, demand: &Demand) {
        let is_split = !matches!(&demand.want, Want::Probe(probe) if !probe.is_split);
        self.tracer.of_place(path.clone(), &demand.wanting(if is_split { Want::Count } else { Want::Whole }));
        let counter = self.followed.needs.at_mut(path).counter.get_or_insert_default();
        counter.rises |= step > 0.0;
        counter.falls |= step < 0.0;
    }

    /// Whether it is given from outside, and has too many values to try them all.
    fn is_unbounded(&self, path: &[Name]) -> bool {
        let Some((root, inner)) = path.split_first() else { return false };
        match self.outline.results.get(root) {
            Some(kind) => inner.iter().try_fold(kind, |kind, key| kind.part(key)) != Some(&ParameterType::Boolean),
            None if &**root == "error" => inner.first().is_some_and(|key| &**key == "message"),
            None => self.outline.unbounded.contains(root) || UNBOUNDED.contains(&&**root),
        }
    }

    /// Gives the places that are compared with each other the same hints, so that each is tried near the others.
    fn share_hints(&mut self) {
        let relations = std::mem::take(&mut self.tracer.relations);
        for relation in &relations {
            if !relation.is_split && relation.places.iter().any(|place| self.is_unbounded(place)) {
                self.followed.open.push((relation.demand.clone(), NOT_SPLIT));
            }
        }
        while relations.iter().fold(false, |grew, relation| self.share(relation) | grew) {}
    }

    /// Whether any place got a new hint.
    fn share(&mut self, relation: &Relation) -> bool {
        let needs = &mut self.followed.needs;
        let mut hints = relation.demand.hints.clone();
        for place in &relation.places {
            hints.extend_from_slice(needs.at_mut(place).hints());
            let field = place.first().filter(|name| self.outline.fields.contains(*name));
            hints.extend(field.map(|name| Hint::Field(name.to_string())));
        }
        relation.places.iter().fold(false, |grew, place| needs.at_mut(place).add_hints(&hints) | grew)
    }
}

fn is_position(key: &str) -> bool {
    key.parse::<usize>().is_ok()
}
