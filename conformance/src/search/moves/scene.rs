//! One state that moves are being made for.

use gatherflow_engine::Session;
use gatherflow_engine::inspect::{self, Field, Locale};
use indexmap::IndexSet;

use super::{Gap, MoveMaker, ReplySetting, domains};
use crate::analysis::About;
use crate::formula::FutureInput;
use crate::rules::FileLine;
use crate::split::{Domain, Promise, Query, SplitDoubt, Splitter, ValueClass, subject};

/// Plain values of a field that another input is compared with.
const SHARED_VALUES: usize = 2;

pub(super) struct MoveScene<'a> {
    pub(super) maker: &'a MoveMaker,
    pub(super) session: &'a Session,
    /// Another version of the flow, which gets the same inputs.
    pub(super) other: Option<(&'a MoveMaker, &'a Session)>,
    pub(super) locale: Locale,
    pub(super) setting: ReplySetting,
}

/// An input that is to be split.
pub(super) struct InputToSplit<'a> {
    /// For a plain value, such as `some name`.
    pub(super) name: &'a str,
    /// For a gap, such as "the result of `find`".
    pub(super) description: String,
    pub(super) location: Option<FileLine>,
    pub(super) domain: Domain,
    pub(super) promise: Promise,
}

impl<'a> MoveScene<'a> {
    pub(super) fn new(maker: &'a MoveMaker, session: &'a Session, other: Option<(&'a MoveMaker, &'a Session)>) -> Self {
        let locale = Locale::of(session);
        Self { maker, session, other, setting: ReplySetting::new(inspect::is_call(session), &locale), locale }
    }

    pub(super) fn question(&self, about: About) -> Query {
        self.question_of_both(about, about)
    }

    /// `in_other` is the same input as the other version knows it.
    pub(super) fn question_of_both(&self, about: About, in_other: About) -> Query {
        let own = self.maker.analysis.question(self.session, about);
        match self.other {
            Some((maker, session)) => joined(own, maker.analysis.question(session, in_other)),
            None => own,
        }
    }

    /// The other version's field of the same name in its GATHER, or else the one that it asks for.
    pub(super) fn counterpart(&self, field: &Field) -> Option<Field> {
        let gathering = inspect::gathering(self.other?.1)?;
        gathering.slot(field.name()).or(gathering.asked()).map(|slot| slot.field.clone())
    }

    pub(super) fn location_of(&self, field: &Field) -> Option<FileLine> {
        let location = field.location(&self.maker.analysis.program);
        Some((location.file, location.line))
    }

    /// One value of each class, and what may have been missed.
    pub(super) fn split(&self, subject: InputToSplit, question: &Query) -> (Vec<ValueClass>, Vec<Gap>) {
        let analysis = &self.maker.analysis;
        let sources = |input: &FutureInput| match input {
            FutureInput::Answer(variable, _) if let Some(field) = analysis.field(variable) => {
                domains::of_field(self, field, SHARED_VALUES)
            }
            FutureInput::Outside(source) => analysis.type_from(source).map_or_else(Domain::text, Domain::declared),
            _ => Domain::Unknown,
        };
        let mut splitter = Splitter::new(subject.name, subject.domain, &self.locale, &sources);
        let classes = splitter.classes(question, subject.promise);
        let of = &subject.description;
        let gap = |doubt: &SplitDoubt| {
            let (test, cause) = match doubt {
                SplitDoubt::NotSplit(test) => (test, "could not be split into classes of values"),
                SplitDoubt::NoReply(test) => (test, "has an outcome for which no reply was found"),
                SplitDoubt::TooMany => {
                    return Gap::new(format!("{of} has too many classes of values to try"), subject.location.clone());
                }
            };
            match test.origin().filter(|origin| analysis.has_origin(*origin)) {
                Some(origin) => {
                    let (text, location) = analysis.source_of(origin);
                    Gap::new(format!("`{text}` {cause}"), location)
                }
                None => Gap::new(format!("a use of {of} {cause}"), subject.location.clone()),
            }
        };
        (classes, splitter.doubts.iter().map(gap).collect())
    }
}

/// What either version asks. A value that the two show in different ways is compared too.
pub(super) fn joined(one: Query, other: Query) -> Query {
    let [own, others] =
        [&one, &other].map(|it| it.shown.iter().filter(|it| it.mentions(&subject())).collect::<IndexSet<_>>());
    let compared = own.symmetric_difference(&others).copied();
    let tests: IndexSet<_> = one.tests.iter().chain(&other.tests).chain(compared).cloned().collect();
    Query { tests: tests.into_iter().collect(), shown: [one.shown, other.shown].concat(), assumed: one.assumed }
}
