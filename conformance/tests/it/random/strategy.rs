//! Random documents that compile. Most steps lead to the next, so that conversations get somewhere.

use proptest::bool::weighted as chance;
use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::document::{
    Assignment, Body, Branch, Call, Condition, Confirmation, Document, Field, Handler, Infer, Limit, Need, ON_FILE,
    Recovery, Slot, Step, Target, Writes,
};

/// A document draws its fields from a few slots, so that its parts often speak of the same one.
#[derive(Clone, Debug)]
struct Shape {
    slots: Vec<Slot>,
    /// None for a top-level `GATHER`.
    steps: usize,
}

pub(super) fn documents() -> impl Strategy<Value = Document> {
    let steps = prop_oneof![1 => Just(0), 7 => 1..=4_usize];
    (subsequence(&Slot::ALL, 3..=5), steps).prop_flat_map(|(slots, steps)| Shape { slots, steps }.document())
}

/// Empty but for this share of cases.
fn sometimes<T: std::fmt::Debug>(share: f64, items: impl Strategy<Value = Vec<T>>) -> impl Strategy<Value = Vec<T>> {
    maybe(share, items).prop_map(Option::unwrap_or_default)
}

impl Shape {
    fn document(&self) -> BoxedStrategy<Document> {
        let (body, rules_share) = if self.steps == 0 {
            (self.fields().prop_map(Body::TopLevel).boxed(), 0.9)
        } else {
            let steps: Vec<_> = (0..self.steps).map(|index| self.step(index)).collect();
            (steps.prop_map(Body::Flow).boxed(), 0.15)
        };
        let sensitive = sometimes(0.3, vec(self.slot(), 1..=2));
        let rules = sometimes(rules_share, vec(self.condition(), 1..=2));
        let settings = (select(&[2, 1, 3, 0, 10]), chance(0.85), maybe(0.2, self.target()));
        (body, settings, sensitive, vec(self.handler(), 0..=3), rules)
            .prop_map(|(body, (window, has_record, on_person), sensitive, handlers, complete_rules)| Document {
                body,
                window,
                sensitive,
                handlers,
                complete_rules,
                has_record,
                on_person,
            })
            .boxed()
    }

    fn step(&self, index: usize) -> BoxedStrategy<Step> {
        let next = if index + 1 < self.steps { Target::Step(index + 1) } else { Target::Complete };
        let attempts = maybe(0.35, (1..=4_u32, self.target()));
        let check = maybe(0.1, (self.condition(), maybe(0.7, self.target())));
        let gather = (sometimes(0.85, self.fields()), any::<bool>(), chance(0.6), maybe(0.1, self.condition()));
        let call = maybe(0.2, maybe(0.4, self.target()).prop_map(|on_failure| Call { on_failure }));
        let input = select(&["yes", "no"]).prop_map(Condition::InputIs).boxed();
        let branches = (sometimes(0.2, self.branches(self.condition())), sometimes(0.15, self.branches(input)));
        let respond = maybe(0.6, maybe(0.4, self.slot()));
        let then = maybe(0.9, prop_oneof![4 => Just(next), 1 => self.target()]);
        let handlers = sometimes(0.5, vec(self.handler(), 1..=2));
        (attempts, self.writes(), check, gather, call, branches, respond, then, handlers)
            .prop_map(|(attempts, writes, check, gather, call, (on_result, on_input), respond, then, handlers)| {
                let (fields, presents, corrections, complete_when) = gather;
                let gathers = !fields.is_empty();
                Step {
                    attempts,
                    writes,
                    check,
                    presents: presents && gathers,
                    fields,
                    corrections: corrections && gathers,
                    complete_when: complete_when.filter(|_| gathers),
                    call,
                    on_result,
                    respond,
                    on_input,
                    then,
                    handlers,
                }
            })
            .boxed()
    }

    fn fields(&self) -> BoxedStrategy<Vec<Field>> {
        let shape = self.clone();
        let fields = move |slots: Vec<Slot>| {
            let previous = [None].into_iter().chain(slots.iter().copied().map(Some));
            slots.iter().zip(previous).map(|(&slot, previous)| shape.field(slot, previous)).collect::<Vec<_>>()
        };
        subsequence(self.slots.clone(), 1..=self.slots.len().min(4)).prop_shuffle().prop_flat_map(fields).boxed()
    }

    fn field(&self, slot: Slot, previous: Option<Slot>) -> BoxedStrategy<Field> {
        let need = prop_oneof![
            8 => Just(Need::Required),
            5 => Just(previous.map_or(Need::Required, Need::After)),
            3 => select(&[Need::Optional, Need::Defaulted, Need::ExtractOnly]),
            2 => self.condition().prop_map(Need::When),
        ];
        let infer = (select(&[0.8, 0.6, 0.9, 1.0]), any::<bool>());
        let infer = maybe(0.6, infer.prop_map(|(confidence, confirm)| Infer { confidence, confirm }));
        let confirmation =
            prop_oneof![3 => Just(Confirmation::Auto), 2 => select(&[Confirmation::Always, Confirmation::Never])];
        let limit = maybe(0.4, select(&[Limit::Min, Limit::Max, Limit::MustMatch])).prop_map(move |limit| {
            limit.filter(|&it| if it == Limit::MustMatch { ON_FILE.contains(&slot) } else { slot.midpoint().is_some() })
        });
        let can_refuse = slot != Slot::Town;
        (need, chance(0.8), any::<[bool; 2]>(), maybe(0.7, 1..=3_u32), infer, confirmation, limit)
            .prop_map(
                move |(need, has_prompt, [has_retry_prompt, has_help], max_retries, infer, confirmation, limit)| {
                    Field {
                        slot,
                        need,
                        has_prompt,
                        has_retry_prompt: has_retry_prompt && can_refuse,
                        max_retries: max_retries.filter(|_| can_refuse),
                        infer,
                        confirmation,
                        limit,
                        has_help,
                    }
                },
            )
            .boxed()
    }

    fn handler(&self) -> BoxedStrategy<Handler> {
        let matches = select(&[
            ("validation_error", None),
            ("validation_error", Some("max_retries_exceeded")),
            ("validation_error", Some("never_raised")),
            ("tool_error", None),
            ("tool_error", Some("tool_timeout")),
            ("default", None),
        ]);
        let mut recoveries = vec![Recovery::Continue, Recovery::RetryStep, Recovery::Complete, Recovery::Handoff];
        recoveries.extend([false, true].map(|has_reason| Recovery::Escalate { has_reason }));
        recoveries.extend((0..self.steps).map(Recovery::Backtrack));
        let retries = (select(&[0, 0, 1, 3]), select(&["fixed", "linear", "exponential"]));
        (matches, maybe(0.3, self.assignment()), any::<bool>(), retries, maybe(0.85, select(recoveries)))
            .prop_map(|((kind, subtype), set, responds, (retries, backoff), then)| Handler {
                kind,
                subtype,
                set,
                responds,
                retries,
                backoff,
                then,
            })
            .boxed()
    }

    fn branches(&self, condition: BoxedStrategy<Condition>) -> BoxedStrategy<Vec<Branch>> {
        let branch = |condition: BoxedStrategy<Option<Condition>>| {
            (condition, self.writes(), any::<bool>(), maybe(0.8, self.target())).prop_map(
                |(condition, writes, responds, target)| Branch {
                    condition,
                    writes,
                    responds: responds || target.is_none(),
                    target,
                },
            )
        };
        (vec(branch(condition.prop_map(Some).boxed()), 1..=2), maybe(0.4, branch(Just(None).boxed())))
            .prop_map(|(tested, otherwise)| tested.into_iter().chain(otherwise).collect())
            .boxed()
    }

    fn writes(&self) -> impl Strategy<Value = Writes> + use<> {
        (sometimes(0.3, subsequence(self.slots.clone(), 1..=3)), maybe(0.3, self.assignment()))
            .prop_map(|(clear, set)| Writes { clear, set })
    }

    fn assignment(&self) -> impl Strategy<Value = Assignment> + use<> {
        prop_oneof![
            Just(Assignment::CountLap),
            self.slot().prop_map(Assignment::Fill),
            self.slot().prop_map(Assignment::Copy),
        ]
    }

    fn condition(&self) -> BoxedStrategy<Condition> {
        prop_oneof![
            3 => self.slot().prop_map(Condition::IsSet),
            1 => self.slot().prop_map(Condition::IsNotSet),
            3 => self.slot().prop_map(Condition::Equals),
            1 => (1..=3_u32).prop_map(Condition::LapsBelow),
        ]
        .boxed()
    }

    fn target(&self) -> impl Strategy<Value = Target> + use<> {
        let steps = (0..self.steps).map(Target::Step);
        select([Target::Complete, Target::Escalate].into_iter().chain(steps).collect::<Vec<_>>())
    }

    fn slot(&self) -> impl Strategy<Value = Slot> + use<> {
        select(self.slots.clone())
    }
}
