//! A small simulator, so that a test reads as the conversation that it describes.

use gatherflow_engine::{Bundle, Channel, Input, Press, Program, Session, Source, Start, Status, ToolError, Turn};
use serde_json::Value;

/// A Tuesday.
pub(crate) const NOW: &str = "2026-06-02T10:00:00-04:00";

/// Adds what every document needs and no test is about: a name, a goal, and `REASONING: false` in each step.
pub(crate) fn document(body: &str) -> String {
    let is_named = body.trim_start().starts_with("AGENT:") || body.trim_start().starts_with("SUPERVISOR:");
    let mut text = String::from(if is_named { "" } else { "AGENT: Test\n" });
    let mut in_flow = false;
    for line in body.lines() {
        text += &format!("{line}\n");
        in_flow = line == "FLOW:" || (in_flow && line.starts_with(' '));
        let name = line.strip_prefix("  ").and_then(|rest| rest.strip_suffix(':')).unwrap_or(" ");
        if in_flow && !name.starts_with(' ') && !["steps", "global_digressions"].contains(&name) {
            text += "    REASONING: false\n";
        }
    }
    text + "GOAL: \"Test.\"\n"
}

#[track_caller]
pub(crate) fn program(body: &str) -> Program {
    gatherflow_engine::compile(&document(body)).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub(crate) fn folder(bodies: &[&str]) -> Program {
    let sources =
        bodies.iter().enumerate().map(|(index, body)| Source::new(format!("{index}.agent.abl"), document(body)));
    Bundle::folder(sources.collect()).compile().unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_same_json(json: &[u8], turn: &Turn) {
    assert_eq!(str::from_utf8(json).unwrap(), serde_json::to_string(turn).unwrap());
}

pub(crate) struct Call {
    program: Program,
    pub(crate) session: Session,
    pub(crate) turn: Turn,
}

impl Call {
    #[track_caller]
    pub(crate) fn chat(body: &str) -> Self {
        Self::on(&program(body), |_| {})
    }

    #[track_caller]
    pub(crate) fn voice(body: &str) -> Self {
        Self::on(&program(body), |start| start.channel = Channel::Voice)
    }

    #[track_caller]
    pub(crate) fn knowing(body: &str, vars: Value) -> Self {
        Self::on(&program(body), |start| start.vars = vars.as_object().unwrap().clone())
    }

    #[track_caller]
    pub(crate) fn on(program: &Program, adjust: impl FnOnce(&mut Start)) -> Self {
        let mut start = Start::default();
        start.now = Some(NOW.parse().unwrap());
        adjust(&mut start);
        let mut json = Vec::new();
        program.start_into(start.clone(), &mut json).unwrap();
        let (session, turn) = program.start(start).unwrap();
        assert_same_json(&json, &turn);
        Self { program: program.clone(), session, turn }
    }

    /// Every input also goes to a saved and restored copy, and to one that answers in JSON. They must answer alike.
    #[track_caller]
    pub(crate) fn send(&mut self, input: Input) -> &mut Self {
        let copy = (!self.session.holds_secure_input()).then(|| self.program.restore(&self.session.save()).unwrap());
        let mut json = Vec::new();
        self.session.clone().send_into(input.clone(), None, &mut json).unwrap();
        self.turn = self.session.send(input.clone()).unwrap();
        assert_same_json(&json, &self.turn);
        if let Some(mut copy) = copy {
            assert_eq!(copy.send(input).unwrap(), self.turn, "a restored session answers differently");
        }
        self
    }

    #[track_caller]
    pub(crate) fn refuses(&mut self, input: Input, code: &str) -> &mut Self {
        let before = self.session.save();
        let later = "2030-01-01T00:00:00Z".parse().ok();
        assert_eq!(self.session.send_at(input, later).unwrap_err().code(), code);
        assert_eq!(self.session.save(), before, "a refused input changed the session");
        self
    }

    #[track_caller]
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.send(Input::text(text))
    }

    #[track_caller]
    pub(crate) fn keys(&mut self, keys: &str) -> &mut Self {
        self.send(Input::Dtmf(keys.to_owned()))
    }

    #[track_caller]
    pub(crate) fn silence(&mut self) -> &mut Self {
        self.send(Input::NoInput)
    }

    #[track_caller]
    pub(crate) fn press(&mut self, id: &str) -> &mut Self {
        self.send(Input::Action(Press::new(id, None)))
    }

    #[track_caller]
    pub(crate) fn result(&mut self, result: Value) -> &mut Self {
        self.send(Input::ToolResult(result))
    }

    #[track_caller]
    pub(crate) fn tool_fails(&mut self, subtype: &str, message: &str) -> &mut Self {
        let mut error = ToolError::default();
        (error.subtype, error.message) = (Some(subtype.to_owned()), Some(message.to_owned()));
        self.send(Input::ToolError(error))
    }

    #[track_caller]
    fn check(&mut self, holds: bool, expected: &str) -> &mut Self {
        assert!(holds, "expected {expected} in {:#}", serde_json::json!(self.turn));
        self
    }

    #[track_caller]
    pub(crate) fn says(&mut self, messages: &[&str]) -> &mut Self {
        self.check(self.turn.say == messages, &format!("the messages {messages:?}"))
    }

    #[track_caller]
    pub(crate) fn mentions(&mut self, text: &str) -> &mut Self {
        self.check(self.turn.say.join("\n").contains(text), &format!("the words {text:?}"))
    }

    #[track_caller]
    pub(crate) fn asks(&mut self, field: &str) -> &mut Self {
        self.check(self.turn.asking.as_deref() == Some(field), &format!("a question for {field}"))
    }

    #[track_caller]
    pub(crate) fn waits_at(&mut self, step: &str) -> &mut Self {
        self.check(
            self.turn.status == Status::Waiting && self.turn.step.as_deref() == Some(step),
            &format!("a wait at {step}"),
        )
    }

    #[track_caller]
    pub(crate) fn is_with(&mut self, agent: &str) -> &mut Self {
        self.check(self.turn.agent == agent, &format!("the agent {agent}"))
    }

    #[track_caller]
    pub(crate) fn is(&mut self, status: Status) -> &mut Self {
        self.check(self.turn.status == status, status.name())
    }

    #[track_caller]
    pub(crate) fn escalates(&mut self, reason: &str) -> &mut Self {
        self.check(
            self.turn.escalation.as_ref().is_some_and(|it| it.reason == reason),
            &format!("the reason {reason:?}"),
        )
    }

    #[track_caller]
    pub(crate) fn calls(&mut self, tool: &str, args: Value) -> &mut Self {
        let request = self.turn.tool.as_ref().filter(|it| it.name == tool && Some(&it.args) == args.as_object());
        self.check(request.is_some(), &format!("a call of {tool} with {args}"))
    }

    /// Exactly these variables.
    #[track_caller]
    pub(crate) fn holds(&mut self, vars: Value) -> &mut Self {
        self.check(Some(&self.turn.vars) == vars.as_object(), &format!("the variables {vars}"))
    }

    #[track_caller]
    pub(crate) fn traces(&mut self, event: &str) -> &mut Self {
        self.check(self.turn.trace.iter().any(|it| it.name() == event), &format!("the event {event}"))
    }

    #[track_caller]
    pub(crate) fn does_not_trace(&mut self, event: &str) -> &mut Self {
        self.check(self.turn.trace.iter().all(|it| it.name() != event), &format!("no event {event}"))
    }

    /// The part of the turn at this JSON pointer.
    #[track_caller]
    pub(crate) fn has(&mut self, pointer: &str, expected: Value) -> &mut Self {
        self.check(
            serde_json::json!(self.turn).pointer(pointer) == Some(&expected),
            &format!("{expected} at {pointer}"),
        )
    }

    /// The first event of this name.
    #[track_caller]
    pub(crate) fn event(&self, name: &str) -> Value {
        serde_json::json!(self.turn.trace.iter().find(|event| event.name() == name).unwrap())
    }

    /// Not in the turn, its tool call aside, nor in what a log line of the turn or the session would print.
    #[track_caller]
    pub(crate) fn never_shows(&mut self, secret: &str) -> &mut Self {
        let mut turn = self.turn.clone();
        turn.tool = None;
        let shown = format!("{} {:?} {:?}", serde_json::json!(turn), self.turn, self.session);
        self.check(!shown.contains(secret), &format!("no {secret}"))
    }
}
