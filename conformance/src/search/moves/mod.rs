//! The inputs that are worth trying at a wait: one for each class of input that the flow can tell apart.

mod answers;
mod memo;
mod messages;
mod near;
mod results;
mod secure;
mod starts;
mod volunteers;

use std::collections::BTreeMap;
use std::sync::Arc;

use gatherflow_engine::inspect::{self, Field, FieldId, Locale, Position, Wait};
use gatherflow_engine::{Input, Program, Refusal, Request, Session, Start, ToolError, Turn};
use serde_json::json;

use super::{Gap, Gaps};
use crate::analysis::{Analysis, Needs};
use crate::samples;
use answers::Answers;
use memo::Memo;
use messages::Messages;
pub(crate) use starts::{on_other_channel, starts_like};
use volunteers::Remark;

#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) request: Arc<Request>,
    pub(crate) purpose: Purpose,
    /// It can happen, but the flow's author had reason not to expect it: a tool breaks its declared type, or a button is
    /// pressed that is not shown. It counts for what can be reached, and never leads to a finding.
    pub(crate) is_unlikely: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// What the flow asked for.
    Answer,
    /// A digression, or a value that was not asked for.
    Aside,
    /// An invalid or unreadable reply, or a tool's failure.
    Mistake,
    Silence,
}

impl Move {
    pub(crate) fn start(start: Start) -> Self {
        Self { request: Arc::new(Request::Start(start)), purpose: Purpose::Answer, is_unlikely: false }
    }

    pub(crate) fn silence() -> Self {
        Self::new(Input::NoInput, Purpose::Silence)
    }

    fn new(input: Input, purpose: Purpose) -> Self {
        Self { request: Arc::new(Request::Input(input, None)), purpose, is_unlikely: false }
    }

    fn answer(input: Input) -> Self {
        Self::new(input, Purpose::Answer)
    }

    fn mistake(input: Input) -> Self {
        Self::new(input, Purpose::Mistake)
    }
}

/// Makes the moves for one flow, and keeps those that serve again.
pub(crate) struct MoveMaker {
    pub(crate) program: Program,
    pub(crate) analysis: Analysis,
    /// Every field, in the order of the documents.
    fields: Vec<Field>,
    /// The first of each name, as an index into `fields`.
    named: BTreeMap<String, usize>,
    messages: Memo<Setting, Messages>,
    answers: Memo<(Setting, FieldId), Answers>,
    /// By the field, the one that is asked, and whether it has a value.
    remarks: Memo<(Setting, FieldId, Option<FieldId>, bool), Remark>,
    mentions: Memo<Locale, Vec<Move>>,
    /// By agent and tool.
    results: Memo<(Locale, String, String), Tried>,
    /// By the field's name.
    secure: Memo<(Setting, String), Tried>,
}

/// What a reply depends on, besides the question.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Setting {
    position: Position,
    is_call: bool,
    locale: Locale,
}

impl Setting {
    fn of(session: &Session) -> Self {
        Self { position: inspect::position(session), is_call: inspect::is_call(session), locale: Locale::of(session) }
    }
}

/// Some moves, and what they leave open.
struct Tried {
    moves: Vec<Move>,
    gaps: Vec<Gap>,
}

impl MoveMaker {
    pub(crate) fn new(program: &Program, analysis: Analysis) -> Self {
        let fields = inspect::fields(program);
        let named = fields.iter().enumerate().rev().map(|(index, field)| (field.name().to_owned(), index)).collect();
        let (messages, answers, remarks, mentions, results, secure) = Default::default();
        Self {
            program: program.clone(),
            analysis,
            fields,
            named,
            messages,
            answers,
            remarks,
            mentions,
            results,
            secure,
        }
    }

    /// The plainest come first, so that a shortest conversation is made of them where it can be.
    pub(crate) fn moves(&self, session: &Session) -> Vec<Move> {
        let text = |text: &str| Move::answer(Input::text(text));
        let outcomes = |key: &str| [true, false].map(|flag| Move::answer(Input::ToolResult(json!({ key: flag }))));
        let failure = || [Move::mistake(Input::ToolError(ToolError::default()))];
        let mut moves = match inspect::wait(session) {
            None => return Vec::new(),
            Some(Wait::Tool | Wait::SecureDelivery(_)) => return self.call_outcomes(session),
            Some(Wait::Lookup) => return outcomes("found").into_iter().chain(failure()).collect(),
            Some(Wait::SecureCheck) => return outcomes("valid").into_iter().chain(failure()).collect(),
            Some(Wait::Secure(field)) => return secure::secure_answers(self, &field, session),
            Some(Wait::Confirmation(_) | Wait::Suggestion | Wait::Approval) => {
                vec![text("yes"), text("no"), Move::mistake(samples::unreadable())]
            }
            Some(Wait::Answer) => self.gather_replies(session),
            Some(Wait::Message) => Vec::new(),
        };
        let takes_any = moves.is_empty();
        moves.extend(self.other_messages(session, takes_any));
        moves.push(Move::silence());
        distinct(moves)
    }

    /// What the flow's conditions, and the moves made so far, leave open.
    pub(crate) fn gaps(&self) -> Gaps {
        let mut gaps: Gaps = self.analysis.open().into_iter().map(Gap::from).collect();
        gaps.extend(self.unseen_sides());
        gaps.extend(self.answers.values().iter().flat_map(|answers| answers.unanswerable.clone()));
        gaps
    }

    /// The gaps that no analysis foresaw, so that any state may be near one.
    pub(crate) fn unseen_sides(&self) -> Gaps {
        let mut gaps = self.never_volunteered();
        gaps.extend(self.answers.values().iter().flat_map(|answers| answers.gaps.clone()));
        gaps.extend(self.messages.values().iter().flat_map(|messages| messages.gaps.clone()));
        gaps.extend(self.results.values().iter().chain(&self.secure.values()).flat_map(|tried| tried.gaps.clone()));
        gaps
    }

    fn unsplit(&self, needs: &Needs, values: &[serde_json::Value]) -> Vec<Gap> {
        self.analysis.unsplit(needs, values).into_iter().map(Gap::from).collect()
    }
}

/// Of two moves with the same input, the first.
pub(crate) fn distinct(moves: Vec<Move>) -> Vec<Move> {
    first_of_each(moves, |play| serde_json::to_string(&*play.request).ok())
}

fn first_of_each<T, Class: Ord>(items: impl IntoIterator<Item = T>, class: impl Fn(&T) -> Class) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(class(item))).collect()
}

/// The session after `request`, and its turn. `session` stays as it is.
pub(crate) fn answer(
    program: &Program,
    session: Option<&Session>,
    request: &Request,
) -> Result<(Session, Turn), Refusal> {
    match (request, session.cloned()) {
        (Request::Start(start), _) => program.start(start.clone()),
        (Request::Input(input, now), Some(mut session)) => session.send_at(input.clone(), *now).map(|it| (session, it)),
        _ => Err(Refusal::new("unexpected_input", "no conversation has begun")),
    }
}

/// A silence was counted, and nothing else changed. Any other input now does what it would have done before.
pub(crate) fn only_reprompts(turn: &Turn) -> bool {
    turn.trace.iter().any(|event| event.name() == "no_input")
}

#[cfg(test)]
mod tests {
    use gatherflow_engine::{Channel, compile};

    use crate::search::{OneFlow, Search};

    #[test]
    fn the_moves_in_one_locale_do_not_depend_on_which_was_met_first() {
        let ask =
            "  ask:\n    REASONING: false\n    GATHER:\n      - day: required\n        type: date\n    THEN: COMPLETE";
        let program = compile(&format!("AGENT: Desk\nGOAL: \"Help.\"\nFLOW:\n{ask}\n")).unwrap();
        let last_moves = |tags: &[&str]| {
            let mover = OneFlow::new(&program, &Search::default(), &[]).unwrap().mover;
            let moves = tags.iter().map(|&tag| {
                let mut start = Search::default().start;
                (start.channel, start.locale) = (Channel::Voice, Some(tag.to_owned()));
                mover.moves(&program.start(start).unwrap().0).into_iter().map(|play| play.request).collect::<Vec<_>>()
            });
            moves.collect::<Vec<_>>().pop()
        };
        assert_ne!(last_moves(&["en-US"]), last_moves(&["en-GB"]));
        assert_eq!(last_moves(&["en-US", "en-GB"]), last_moves(&["en-GB"]));
    }
}
