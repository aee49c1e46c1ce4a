//! Splits all the values that an input can have into classes that the formulas ahead cannot tell apart.
//!
//! An object or a list is split one part at a time, and the parts that are still to come count as future inputs. For one
//! part, `relations` turns its tests against future inputs into tests of it alone. Then `numbers`, `calendar` or `texts`
//! gives candidates that meet every class, and the engine's own evaluator sorts them.
//!
//! Each of those knows a fixed list of tests. Any other test is reported as not split.

mod automata;
mod calendar;
mod courses;
mod domain;
mod leaf;
mod lengths;
mod numbers;
mod relations;
mod texts;
mod usage;

use std::collections::BTreeSet;
use std::hash::Hash;

use gatherflow_engine::inspect::Locale;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json};

use crate::formula::{Formula, FormulaNode, FormulaOp, FutureInput, MAX_SORTED_ITEMS, Name, apply, is_truthy};
pub(crate) use domain::{Domain, DomainMember, DomainValues, Promise, Scalar};

/// Classes of one input.
const MAX_CLASSES: usize = 2_048;

/// What is asked of a value, which each formula holds as [`subject`].
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    /// Two values are in one class if all of these simplify alike. Those that do not hold the subject say what is asked
    /// of the inputs that it is compared with.
    pub(crate) tests: Vec<Formula>,
    /// A value is left out unless all of these hold.
    pub(crate) assumed: Vec<Formula>,
    /// Ways in which it is only shown. They say what type an undeclared value has.
    pub(crate) shown: Vec<Formula>,
}

pub(crate) fn subject() -> Formula {
    FutureInput::Subject(Vec::new()).into()
}

#[derive(Clone, Debug)]
pub(crate) struct ValueClass {
    /// Null if it is left out.
    pub(crate) value: Json,
    /// It breaks a promise of its type, or is not what the flow plainly takes it for.
    pub(crate) is_unlikely: bool,
}

/// Why some class may have been missed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SplitDoubt {
    /// This test is not on the list of those that are split.
    NotSplit(Formula),
    /// The values of some class of this test could not be given as a reply.
    NoReply(Formula),
    TooMany,
}

pub(crate) struct Splitter<'a> {
    locale: &'a Locale,
    /// What a future input may be.
    sources: &'a dyn Fn(&FutureInput) -> Domain,
    root: Domain,
    /// What the root is called.
    name: &'a str,
    pub(crate) doubts: IndexSet<SplitDoubt>,
}

/// A value so far, and what is still asked of the rest of it.
#[derive(Clone)]
struct PartialClass {
    class: ValueClass,
    question: Query,
}

impl Query {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Formula> {
        self.tests.iter().chain(&self.assumed).chain(&self.shown)
    }

    pub(crate) fn replace(&self, part: &Formula, by: &Formula) -> Self {
        let each = |formulas: &[Formula]| formulas.iter().map(|formula| formula.replace(part, by)).collect();
        Self { tests: each(&self.tests), assumed: each(&self.assumed), shown: each(&self.shown) }
    }

    /// What the tests come to for this value.
    pub(crate) fn class_of(&self, value: &Json) -> Vec<Formula> {
        self.tests.iter().map(|test| test.replace(&subject(), &Formula::constant(value.clone()))).collect()
    }

    pub(crate) fn is_tested(&self) -> bool {
        self.tests.iter().any(|test| test.mentions(&subject()))
    }

    fn is_possible(&self) -> bool {
        self.assumed.iter().all(|assumed| assumed.value().is_none_or(is_truthy))
    }
}

impl<'a> Splitter<'a> {
    pub(crate) fn new(
        name: &'a str,
        root: Domain,
        locale: &'a Locale,
        sources: &'a dyn Fn(&FutureInput) -> Domain,
    ) -> Self {
        Self { locale, sources, root, name, doubts: IndexSet::new() }
    }

    /// One value of each class, the plainest first.
    pub(crate) fn classes(&mut self, question: &Query, promise: Promise) -> Vec<ValueClass> {
        let domain = self.root.clone();
        self.member(&[], &domain, promise, question, &[]).into_iter().map(|branch| branch.class).collect()
    }

    /// The classes of the part at `path`, and its absence if the flow could tell. None is among `taken`.
    fn member(
        &mut self,
        path: &[Name],
        domain: &Domain,
        promise: Promise,
        question: &Query,
        taken: &[Json],
    ) -> Vec<PartialClass> {
        let part: Formula = FutureInput::Subject(path.to_vec()).into();
        let inferred =
            matches!(domain, Domain::Unknown).then(|| usage::inferred(&part, question, &|it| self.domain_of(it)));
        let mut branches = match inferred.as_ref().unwrap_or(domain) {
            Domain::Object(members) if members.is_empty() => {
                self.object(path, &usage::members(&part, question), question)
            }
            Domain::Object(members) => self.object(path, members, question),
            Domain::List { item, is_distinct } => self.lists(path, item, *is_distinct, question),
            Domain::Scalar(scalar) => {
                let name = path.iter().rfind(|key| key.parse::<usize>().is_err()).map_or(self.name, |key| key);
                let position = path.iter().rev().find_map(|key| key.parse().ok()).unwrap_or_default();
                let of_leaf = question.replace(&part, &FutureInput::Leaf.into());
                let classes = leaf::classes(self, name, position, scalar, &of_leaf, taken);
                let branch = |class: ValueClass| PartialClass {
                    question: question.replace(&part, &Formula::constant(class.value.clone())),
                    class,
                };
                classes.into_iter().map(branch).collect()
            }
            Domain::Unknown => Vec::new(),
        };
        let is_under = |op: FormulaOp| {
            question.all().any(|formula| formula.mentions(&FormulaNode::Apply(op.clone(), vec![part.clone()]).into()))
        };
        let is_object = branches.first().is_some_and(|first| first.class.value.is_object());
        let is_tested =
            is_under(FormulaOp::IsSet) || (is_object && (is_under(FormulaOp::Holds) || is_under(FormulaOp::Truth)));
        if matches!(promise, Promise::Optional | Promise::Rare) || (is_tested && promise != Promise::Certain) {
            let is_unlikely =
                promise == Promise::Required || (promise == Promise::Unknown && usage::is_counted_on(&part, question));
            let absent = PartialClass {
                class: ValueClass { value: Json::Null, is_unlikely },
                question: question.replace(&part, &Formula::null()),
            };
            branches.insert(if promise == Promise::Rare { 0 } else { branches.len() }, absent);
        }
        self.distinct(branches, |_| ())
    }

    fn object(&mut self, path: &[Name], members: &[DomainMember], question: &Query) -> Vec<PartialClass> {
        let path_of = |member: &DomainMember| [path, std::slice::from_ref(&member.name)].concat();
        let parts = members.iter().map(|member| FutureInput::Subject(path_of(member)).into()).collect();
        let object = apply(FormulaOp::Object(members.iter().map(|member| member.name.clone()).collect()), parts);
        let question = question.replace(&FutureInput::Subject(path.to_vec()).into(), &object);
        let mut branches =
            vec![PartialClass { class: ValueClass { value: Map::new().into(), is_unlikely: false }, question }];
        for member in members {
            let mut extended = Vec::new();
            for PartialClass { class: whole, question } in branches {
                for mut branch in self.member(&path_of(member), &member.domain, member.promise, &question, &[]) {
                    let part = std::mem::replace(&mut branch.class.value, whole.value.clone());
                    if let Some(object) = branch.class.value.as_object_mut().filter(|_| !part.is_null()) {
                        object.insert(member.name.to_string(), part);
                    }
                    branch.class.is_unlikely |= whole.is_unlikely;
                    extended.push(branch);
                }
            }
            branches = self.distinct(extended, |_| ());
        }
        branches
    }

    fn lists(&mut self, path: &[Name], item: &Domain, is_distinct: bool, question: &Query) -> Vec<PartialClass> {
        let list: Formula = FutureInput::Subject(path.to_vec()).into();
        let path_of = |at: usize| [path, &[at.to_string().into()]].concat();
        let mut all = Vec::new();
        for length in lengths::of(self, &list, question) {
            let items = (0..length).map(|at| FutureInput::Subject(path_of(at)).into()).collect();
            let mut question = question.clone();
            // Each order of a longer list would be a class, so its order is left open.
            let sorts = |node: &Formula| matches!(node.op(), Some(FormulaOp::Sort(..))) && node.mentions(&list);
            let ordered = question.tests.extract_if(.., |test| length > MAX_SORTED_ITEMS && test.any(&sorts));
            self.doubts.extend(ordered.map(SplitDoubt::NotSplit));
            question.shown.retain(|shown| length <= MAX_SORTED_ITEMS || !shown.any(&sorts));
            let question = question.replace(&list, &apply(FormulaOp::List, items));
            let mut branches = vec![PartialClass {
                class: ValueClass { value: Json::Array(Vec::new()), is_unlikely: false },
                question,
            }];
            for at in 0..length {
                let mut extended = Vec::new();
                for PartialClass { class: whole, question } in branches {
                    let earlier = whole.value.as_array().map_or(&[][..], Vec::as_slice);
                    let taken = if is_distinct { earlier } else { &[] };
                    for mut branch in self.member(&path_of(at), item, Promise::Certain, &question, taken) {
                        branch.class.value = earlier.iter().cloned().chain([branch.class.value]).collect();
                        branch.class.is_unlikely |= whole.is_unlikely;
                        extended.push(branch);
                    }
                }
                // Which items are left to choose from matters too, if none may come twice.
                branches = self.distinct(extended, |class| {
                    let items = class.value.as_array().filter(|_| is_distinct).into_iter().flatten();
                    items.map(Json::to_string).collect::<BTreeSet<_>>()
                });
            }
            let has_no_end = matches!(item, Domain::Scalar(it) if it.values != DomainValues::Listed);
            let is_missed = is_distinct && has_no_end && branches.is_empty() && !all.is_empty();
            self.doubts.extend(is_missed.then_some(SplitDoubt::TooMany));
            all.extend(branches);
        }
        all
    }

    /// The first of each class, the likely ones first.
    fn distinct<K: Eq + Hash>(
        &mut self,
        mut branches: Vec<PartialClass>,
        also: impl Fn(&ValueClass) -> K,
    ) -> Vec<PartialClass> {
        branches.retain(|branch| branch.question.is_possible());
        branches.sort_by_key(|branch| branch.class.is_unlikely);
        let mut distinct = IndexMap::new();
        for branch in branches {
            let Query { tests, assumed, shown: _ } = &branch.question;
            distinct.entry((tests.clone(), assumed.clone(), also(&branch.class))).or_insert(branch);
        }
        if distinct.len() > MAX_CLASSES {
            self.doubts.insert(SplitDoubt::TooMany);
        }
        distinct.into_values().take(MAX_CLASSES).collect()
    }

    /// What a future input, or a part of one, may be.
    fn domain_of(&self, place: &Formula) -> Domain {
        match place.place() {
            Some((FutureInput::Subject(path), keys)) => self.root.at(&[path.clone(), keys].concat()),
            Some((input, keys)) => (self.sources)(input).at(&keys),
            None => Domain::Unknown,
        }
    }
}
