//! The inputs that are worth trying at a wait: one for each class of input that the flow can tell apart.

mod answers;
mod domains;
mod memo;
mod menus;
mod messages;
mod results;
mod scene;
mod secure;
mod starts;
mod volunteers;

use std::sync::Arc;

use gatherflow_engine::inspect::{self, Field, FieldId, Locale, Phrase, Wait};
use gatherflow_engine::{Input, Program, Refusal, Request, Session, Start, Status, ToolError, TransferOutcome, Turn};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::{Gap, Gaps};
use crate::analysis::{Analysis, StateKey};
use crate::samples;
use crate::split::{Domain, Query};
use answers::Answers;
use memo::Memo;
use messages::PossibleMessages;
use scene::MoveScene;
pub(crate) use starts::{on_other_channel, starts_like};
use volunteers::Remarks;

#[derive(Clone, PartialEq)]
pub(crate) struct Move {
    pub(crate) request: Arc<Request>,
    pub(crate) purpose: MovePurpose,
    /// It can happen, but the flow's author had reason not to expect it: a tool breaks its declared type, or a button is
    /// pressed that is not shown. It counts for what can be reached, and never leads to a finding.
    pub(crate) is_unlikely: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MovePurpose {
    /// What the flow asked for.
    Answer,
    /// A digression, or a value that was not asked for.
    Aside,
    /// An invalid or unreadable reply, a tool's failure, or a transfer that nobody answers.
    Mistake,
    Silence,
    /// Something that is asked of the line itself, such as to repeat.
    Request,
}

impl Move {
    pub(crate) fn start(start: Start) -> Self {
        Self { request: Arc::new(Request::Start(start)), purpose: MovePurpose::Answer, is_unlikely: false }
    }

    fn silence() -> Self {
        Self::new(Input::NoInput, MovePurpose::Silence)
    }

    fn new(input: Input, purpose: MovePurpose) -> Self {
        Self { request: Arc::new(Request::Input(input, None)), purpose, is_unlikely: false }
    }

    fn answer(input: Input) -> Self {
        Self::new(input, MovePurpose::Answer)
    }

    fn transfer(outcome: TransferOutcome) -> Self {
        let purpose = if outcome == TransferOutcome::Answered { MovePurpose::Answer } else { MovePurpose::Mistake };
        Self::new(Input::Transfer(outcome), purpose)
    }

    fn aside(words: impl Into<String>) -> Self {
        Self::new(Input::Text(words.into()), MovePurpose::Aside)
    }

    fn mistake(input: Input) -> Self {
        Self::new(input, MovePurpose::Mistake)
    }
}

/// Some moves, and what they leave open.
#[derive(Clone, Default)]
pub(crate) struct MoveSet {
    pub(crate) moves: Vec<Move>,
    pub(crate) gaps: Vec<Gap>,
    /// Some class of input may be missing from the moves.
    pub(crate) is_open: bool,
}

impl From<Vec<Move>> for MoveSet {
    fn from(moves: Vec<Move>) -> Self {
        Self { moves, ..Self::default() }
    }
}

impl MoveSet {
    pub(crate) fn leave_open(&mut self, gaps: impl IntoIterator<Item = Gap>) {
        let before = self.gaps.len();
        self.gaps.extend(gaps);
        self.is_open |= self.gaps.len() > before;
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.moves.extend_from_slice(&other.moves);
        self.gaps.extend_from_slice(&other.gaps);
        self.is_open |= other.is_open;
    }

    /// Of two moves with the same input, keeps the first.
    pub(crate) fn distinct(self) -> Self {
        let mut moves = IndexMap::new();
        for play in self.moves {
            moves.entry(serde_json::to_string(&*play.request).ok()).or_insert(play);
        }
        Self { moves: moves.into_values().collect(), ..self }
    }
}

/// A turn that counted something and changed nothing else. Any other input then does what it would have done before.
#[derive(Clone, PartialEq)]
pub(crate) enum Standstill {
    No,
    Silence,
    /// A field has failed, or the line checks that the user wants a person or to stop. Only the same input again leads on.
    Again(Move),
}

impl Standstill {
    /// `keys` are those before and after the turn.
    pub(crate) fn after(play: &Move, turn: &Turn, keys: Option<[&StateKey; 2]>) -> Self {
        let has_event = |name| turn.trace.iter().any(|event| event.name() == name);
        let only_counts = |[before, after]: [&StateKey; 2]| before.situation == after.situation;
        let repeats = match play.purpose {
            MovePurpose::Request => asks_to_leave(turn),
            MovePurpose::Mistake => keys.is_some_and(only_counts) && !has_event("validation_max_retries"),
            MovePurpose::Answer | MovePurpose::Aside | MovePurpose::Silence => false,
        };
        match has_event("no_input") {
            true => Self::Silence,
            false if repeats && turn.status == Status::Waiting && turn.edges.is_empty() => Self::Again(play.clone()),
            false => Self::No,
        }
    }

    /// The only moves that lead anywhere new. None if all may.
    pub(crate) fn moves(&self) -> Option<MoveSet> {
        match self {
            Self::No => None,
            Self::Silence => Some(vec![Move::silence()].into()),
            Self::Again(play) => Some(vec![play.clone()].into()),
        }
    }
}

/// Whether the turn took a request for a person, or to stop.
pub(crate) fn asks_to_leave(turn: &Turn) -> bool {
    let mut details = turn.trace.iter().filter(|event| event.name() == "repair").flat_map(|event| event.details());
    details.any(|(key, kind)| key == "kind" && (kind == "person" || kind == "stop"))
}

/// The field, what is asked of it and of the message, the other version's field, and what its menu offers.
type AnswersKey = (ReplySetting, FieldId, [Query; 2], Option<FieldId>, Vec<(String, Json)>);
/// The field, its answers, and how each field of the GATHER stands.
type RemarksKey = (ReplySetting, FieldId, Vec<String>, Vec<(bool, bool)>);

/// Makes the moves for one flow, and keeps those that serve again.
pub(crate) struct MoveMaker {
    pub(crate) analysis: Analysis,
    /// By the field, and how many plain values it has.
    domains: Memo<(ReplySetting, FieldId, usize), Domain>,
    messages: Memo<(ReplySetting, Query), PossibleMessages>,
    answers: Memo<AnswersKey, Answers>,
    remarks: Memo<RemarksKey, Remarks>,
    /// By the call or the secure field.
    outcomes: Memo<(ReplySetting, String, Query), MoveSet>,
}

/// What a reply depends on, besides the question.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ReplySetting {
    is_call: bool,
    /// The clock and the locale.
    when_and_where: (String, String),
}

impl ReplySetting {
    fn new(is_call: bool, locale: &Locale) -> Self {
        Self { is_call, when_and_where: (locale.now.to_string(), locale.tag.clone()) }
    }
}

impl MoveMaker {
    pub(crate) fn new(analysis: Analysis) -> Self {
        let (domains, messages, answers, remarks, outcomes) = Default::default();
        Self { analysis, domains, messages, answers, remarks, outcomes }
    }

    /// The plainest come first, so that a shortest conversation is made of them where it can be. With `other`, they also
    /// tell apart whatever another version of the flow does, in its session.
    pub(crate) fn moves(&self, session: &Session, other: Option<(&MoveMaker, &Session)>) -> MoveSet {
        let scene = &MoveScene::new(self, session, other);
        let said = |phrase, purpose| samples::said(&scene.locale, phrase).map(|input| Move::new(input, purpose));
        let outcomes = |key: &str| {
            let results = [true, false].map(|flag| Move::answer(Input::ToolResult(json!({ key: flag }))));
            [&results[..], &[Move::mistake(Input::ToolError(ToolError::default()))]].concat().into()
        };
        let Some(wait) = inspect::wait(session) else { return MoveSet::default() };
        let mut choices: MoveSet = match &wait {
            Wait::Transfer => Vec::from(TransferOutcome::ALL.map(Move::transfer)).into(),
            Wait::Tool | Wait::SecureDelivery(_) => results::outcomes(scene),
            Wait::Lookup => outcomes("found"),
            Wait::SecureCheck => outcomes("valid"),
            Wait::Secure(field) => secure::answers(scene, field),
            Wait::Confirmation(_) | Wait::Suggestion | Wait::Approval => {
                let decisions = [true, false].map(|yes| Move::answer(samples::decision(&scene.locale, yes)));
                [&decisions[..], &[Move::mistake(samples::unreadable())]].concat().into()
            }
            Wait::Answer => answers::at_gather(scene),
            Wait::Message => MoveSet::default(),
        };
        if matches!(wait, Wait::Confirmation(_) | Wait::Suggestion | Wait::Approval | Wait::Answer | Wait::Message) {
            choices.add(&messages::others(scene, matches!(wait, Wait::Message)));
            choices.moves.push(Move::silence());
        }
        if session.status() == Status::Waiting {
            choices.moves.extend(
                samples::REQUESTS.into_iter().filter_map(|kind| said(Phrase::Request(kind), MovePurpose::Request)),
            );
        }
        if !self.analysis.has_outlined(session) {
            choices.leave_open([Gap::new("a conversation waits at a point that the analysis did not foresee", None)]);
        }
        choices.distinct()
    }

    /// What is open whatever states a search meets.
    pub(crate) fn gaps(&self) -> Gaps {
        let unsteered = self.analysis.unsteered().map(|(name, origin)| {
            let (text, location) = self.analysis.source_of(origin);
            Gap::new(format!("`{text}` depends on `{name}`, which the search cannot choose"), location)
        });
        unsteered.chain(volunteers::never_given(self)).collect()
    }

    /// Whether some answer was not found that could be given in any state.
    pub(crate) fn lacks_remarks(&self) -> bool {
        !volunteers::never_given(self).is_empty()
    }

    /// The results of the pending call, the likeliest first, and then its failures.
    pub(crate) fn call_outcomes(&self, session: &Session) -> Vec<Move> {
        results::outcomes(&MoveScene::new(self, session, None)).moves
    }

    /// A valid value on each side of every condition that reads the field. None if no condition does.
    pub(crate) fn tested_values(&self, field: &Field, session: &Session) -> Vec<Json> {
        let answers = answers::of(&MoveScene::new(self, session, None), field);
        answers.samples.iter().filter(|_| answers.samples.len() > 1).map(|sample| sample.value.clone()).collect()
    }

    /// A message for each way, but the plain one, in which the step's conditions can come out.
    pub(crate) fn tested_messages(&self, session: &Session) -> Vec<String> {
        messages::of(&MoveScene::new(self, session, None)).texts.clone()
    }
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

#[cfg(test)]
mod tests {
    use gatherflow_engine::{Channel, compile};

    use crate::rules::Rules;
    use crate::search::{OneFlow, Search};

    #[test]
    fn the_moves_in_one_locale_do_not_depend_on_which_was_met_first() {
        let ask = "  ask:\n    REASONING: false\n    GATHER:\n      - home: required\n        semantics:\n          format: postal_code\n    THEN: COMPLETE";
        let program = compile(&format!("AGENT: Desk\nGOAL: \"Help.\"\nFLOW:\n{ask}\n")).unwrap();
        let last_moves = |tags: &[&str]| {
            let mover = OneFlow::new(&program, &Search::default(), Rules::default()).unwrap().mover;
            let moves = tags.iter().map(|&tag| {
                let mut start = Search::default().start;
                (start.channel, start.locale) = (Channel::Voice, Some(tag.to_owned()));
                let moves = mover.moves(&program.start(start).unwrap().0, None).moves;
                moves.into_iter().map(|play| play.request).collect::<Vec<_>>()
            });
            moves.collect::<Vec<_>>().pop()
        };
        assert_ne!(last_moves(&["en-US"]), last_moves(&["en-GB"]));
        assert_eq!(last_moves(&["en-US", "en-GB"]), last_moves(&["en-GB"]));
    }
}
