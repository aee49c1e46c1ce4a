//! One conversation.

use std::fmt;

use crate::input::{Input, Refusal, Start};
use crate::program::Program;
use crate::run::{self, Environment, RestoreError, Secrets, State, Watch};
use crate::time::{Timestamp, Zone};
use crate::turn::{Status, Turn};
use crate::value::Value;

/// The longest BCP 47 tag that every system must accept.
const MAX_LOCALE_LENGTH: usize = 35;

/// One conversation on a [`Program`].
///
/// [`Program::start`] gives the session and its first turn. Say what the turn says, then [`send`](Session::send) what
/// its status asks for: the user's reply while it is [`Status::Waiting`], the call's outcome while it is
/// [`Status::Tool`]. Between any two inputs the session can be [`save`](Session::save)d, and
/// [`restore`](Program::restore)d later or elsewhere.
#[derive(Clone)]
pub struct Session {
    pub(crate) program: Program,
    /// Boxed, since a server moves a session several times a turn.
    pub(crate) state: Box<State>,
    pub(crate) secrets: Secrets,
}

impl Program {
    /// As [`Program::start`], but appends the turn to `json`.
    pub fn start_into(&self, start: Start, json: &mut Vec<u8>) -> Result<Session, Refusal> {
        let (session, turn) = self.start(start)?;
        turn.append_to(json);
        Ok(session)
    }

    /// Begins a conversation.
    pub fn start(&self, start: Start) -> Result<(Session, Turn), Refusal> {
        self.start_with(start, None)
    }

    pub(crate) fn start_with(&self, start: Start, watch: Option<Box<Watch>>) -> Result<(Session, Turn), Refusal> {
        let id = self.0.entry.clone()?;
        let agent = &self.0[id];
        let vars =
            Value::object_from_json(&start.vars).map_err(|error| Refusal::too_large(format!("`vars`: {error}")))?;
        let is_tag = |tag: &str| {
            (1..=MAX_LOCALE_LENGTH).contains(&tag.len())
                && tag.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
        };
        let locale = match start.locale {
            Some(tag) if !is_tag(&tag) => {
                return Err(Refusal::invalid("`locale` must be a language tag, such as en-GB"));
            }
            Some(tag) => tag.replace('_', "-").into(),
            None => agent.settings.language.clone().unwrap_or_else(|| "en-US".into()),
        };
        let (mut now, channel) = (start.now.unwrap_or_default(), start.channel);
        if let Some(name) = &start.time_zone {
            let unknown = || Refusal::invalid("`time_zone` must be an IANA name, such as America/Chicago");
            now = now.in_zone(Zone::named(name).ok_or_else(unknown)?);
        }
        let Start { seed: random, model, intent_model, .. } = start;
        let environment = Environment { now, channel, locale, random, model, intent_model, watch };
        let mut state = Box::new(State::new(&self.0, id, environment));
        let turn = run::start(&self.0, &mut state, &vars);
        Ok((Session { program: self.clone(), state, secrets: Secrets::default() }, turn))
    }

    /// Opens what [`Session::save`] wrote.
    ///
    /// The flow may have been edited since. The session then goes on if the place where it waits is still there.
    pub fn restore(&self, saved: &str) -> Result<Session, RestoreError> {
        let state = Box::new(run::restore(&self.0, saved)?);
        Ok(Session { program: self.clone(), state, secrets: Secrets::default() })
    }
}

impl Session {
    /// Takes one input, with the clock standing still.
    pub fn send(&mut self, input: Input) -> Result<Turn, Refusal> {
        self.send_at(input, None)
    }

    /// As [`Session::send_at`], but appends the turn to `json`. A refusal appends nothing.
    pub fn send_into(&mut self, input: Input, now: Option<Timestamp>, json: &mut Vec<u8>) -> Result<(), Refusal> {
        self.send_at(input, now).map(|turn| turn.append_to(json))
    }

    /// Takes one input, at the time `now` if that is given. A refusal leaves the session as it was.
    pub fn send_at(&mut self, input: Input, now: Option<Timestamp>) -> Result<Turn, Refusal> {
        run::receive(&self.program.0, &mut self.state, &mut self.secrets, input, now)
    }

    /// What the conversation waits for, or how it ended.
    pub fn status(&self) -> Status {
        self.state.status()
    }

    /// Whether it takes [`Input::Transfer`]. See [`Turn::awaits_transfer`].
    pub fn awaits_transfer(&self) -> bool {
        self.state.conversation.awaits_transfer
    }

    /// As [`Input::Hangup`], but it also replaces any other ending. It is for a user who had left before the last turn.
    pub fn abandon(&mut self) -> Turn {
        run::abandon(&self.program.0, &mut self.state, &mut self.secrets)
    }

    /// The session as JSON, with a format version. It holds sensitive values in the clear, and no `SECURE_INPUT`.
    pub fn save(&self) -> String {
        run::save(&self.program.0, &self.state)
    }

    /// Whether part of a `SECURE_INPUT` is held in memory. Restored without it, the session asks for it again.
    pub fn holds_secure_input(&self) -> bool {
        self.secrets.len() > 0
    }
}

// The state holds the user's words, so a log line shows only where it stands.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agent = &self.program.0[self.state.active.agent].name;
        f.debug_struct("Session").field("agent", agent).field("status", &self.status()).finish_non_exhaustive()
    }
}
