//! Requests, and what a flow answered to each.

use std::fmt;

use gatherflow_engine::{Input, Program, Refusal, Request, Session, Turn};

/// Answers requests one after another, as `run --json` does.
#[derive(Clone)]
pub struct Player {
    program: Program,
    session: Option<Session>,
}

impl Player {
    /// A player with no conversation yet.
    pub fn new(program: &Program) -> Self {
        Self { program: program.clone(), session: None }
    }

    /// Begins a conversation or goes on with it. A refused request changes nothing.
    pub fn answer(&mut self, request: Request) -> Result<Turn, Refusal> {
        match (request, &mut self.session) {
            (Request::Start(start), current) => {
                let (session, turn) = self.program.start(start)?;
                *current = Some(session);
                Ok(turn)
            }
            (Request::Input(input, now), Some(session)) => session.send_at(input, now),
            _ => Err(Refusal::new("unexpected_input", r#"no conversation has begun: send {"start": {}} first"#)),
        }
    }

    /// None before the first start.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }
}

/// One request and its answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exchange {
    /// What was sent.
    pub request: Request,
    /// What came back.
    pub answer: Result<Turn, Refusal>,
    /// The request may hold a sensitive or secure value, so it is not to be shown.
    pub is_secret: bool,
}

/// A whole conversation. It prints as a dialogue, with secret inputs hidden.
#[derive(Clone)]
pub struct Conversation {
    player: Player,
    exchanges: Vec<Exchange>,
}

impl Conversation {
    /// Sends each request in turn. With none, the conversation is yet to begin.
    pub fn play(program: &Program, requests: impl IntoIterator<Item = Request>) -> Self {
        let mut conversation = Self { player: Player::new(program), exchanges: Vec::new() };
        for request in requests {
            conversation.send(request);
        }
        conversation
    }

    /// Sends one more request.
    pub fn send(&mut self, request: Request) -> &Exchange {
        let answer = self.player.answer(request.clone());
        let is_secret = answer.as_ref().is_ok_and(|turn| turn.took_sensitive)
            || match (&request, self.latest_turn()) {
                (Request::Input(Input::Secure(_), _), _) => true,
                (Request::Input(..), Some(asked)) => asked.asks_sensitive || sends_secret(asked),
                _ => false,
            };
        self.exchanges.push_mut(Exchange { request, answer, is_secret })
    }

    /// In order.
    pub fn exchanges(&self) -> &[Exchange] {
        &self.exchanges
    }

    /// The last answer that was not a refusal.
    pub fn latest_turn(&self) -> Option<&Turn> {
        self.exchanges.iter().rev().find_map(|exchange| exchange.answer.as_ref().ok())
    }

    pub(crate) fn mark_secret_before(&mut self, index: usize) {
        self.exchanges.iter_mut().take(index).for_each(|exchange| exchange.is_secret = true);
    }

    /// None before the first start.
    #[doc(hidden)]
    pub fn session(&self) -> Option<&Session> {
        self.player.session()
    }
}

impl fmt::Debug for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.exchanges).finish()
    }
}

/// The words or keys of a reply.
pub(crate) fn text_of(reply: &Input) -> Option<&str> {
    match reply {
        Input::Action(press) => press.value.as_deref(),
        _ => reply.words(),
    }
}

/// A tool that is given a secret may well send it back.
fn sends_secret(turn: &Turn) -> bool {
    turn.tool.as_ref().is_some_and(|call| call.secure || call.args != call.masked_args)
}
