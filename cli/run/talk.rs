//! A conversation in the terminal.

use std::io::{self, IsTerminal};

use gatherflow_conformance::{Conversation, Exchange, Line, Mocks, Speaker};
use gatherflow_engine::{Input, Program, Request, Start, Status, ToolError, Turn};

use super::keyboard::Keyboard;
use super::trace;
use super::typed::{self, Typed};
use crate::exit::{Exit, Stop};
use crate::style::{self, paint};

/// Mocks and services never tire, so a flow that polls one would not end.
const MAX_CALLS_IN_A_ROW: usize = 1000;

/// Makes the call that a turn waits for, if it can.
pub(super) type Answerer = Box<dyn Fn(&Turn) -> Option<Input>>;

pub(super) struct Talk {
    conversation: Conversation,
    keyboard: Keyboard,
    mocks: Mocks,
    answerer: Answerer,
    shows_trace: bool,
}

impl Talk {
    pub(super) fn new(program: &Program, mocks: Mocks, answerer: Answerer, shows_trace: bool) -> io::Result<Self> {
        Ok(Self {
            conversation: Conversation::play(program, []),
            keyboard: Keyboard::open()?,
            mocks,
            answerer,
            shows_trace,
        })
    }

    pub(super) fn accepted_requests(&self) -> impl Iterator<Item = Request> {
        let accepted = self.conversation.exchanges().iter().filter(|exchange| exchange.answer.is_ok());
        accepted.map(|exchange| exchange.request.clone())
    }

    /// Until the conversation ends, or the input does.
    pub(super) fn hold(&mut self, start: Start) -> Result<Exit, Stop> {
        if self.keyboard.is_terminal() {
            style::remark("Type your answers. /help lists what else you can do.");
        }
        self.send(Request::Start(start), false)?.answer.map_err(|refusal| Stop::Usage(refusal.to_string()))?;
        loop {
            self.answer_calls()?;
            let Some(turn) = self.conversation.latest_turn().cloned() else { return Ok(Exit::Success) };
            if (turn.status.is_final() && !turn.awaits_transfer) || !self.ask(&turn)? {
                return Ok(if turn.status == Status::Failed { Exit::Fault } else { Exit::Success });
            }
        }
    }

    /// Until a call is left to the user.
    fn answer_calls(&mut self) -> Result<(), Stop> {
        for _ in 0..MAX_CALLS_IN_A_ROW {
            let Some(turn) = self.conversation.latest_turn() else { return Ok(()) };
            if let Some(answer) = turn.tool.as_ref().and_then(|call| self.mocks.answer(call)) {
                let answer = self.send(Request::Input(answer, None), false)?.answer;
                answer.map_err(|refusal| Stop::Usage(format!("a mock was refused: {refusal}")))?;
            } else if let Some(outcome) = (self.answerer)(turn) {
                self.send_outcome(outcome)?;
            } else {
                return Ok(());
            }
        }
        Err(Stop::Usage(format!("{MAX_CALLS_IN_A_ROW} calls in a row were answered, and the flow calls on")))
    }

    /// A result that is too large for the engine is a failed call.
    fn send_outcome(&mut self, outcome: Input) -> io::Result<()> {
        if let Err(refusal) = self.send(Request::Input(outcome, None), false)?.answer {
            let mut error = ToolError::default();
            error.message = Some(refusal.to_string());
            self.send(Request::Input(Input::ToolError(error), None), false)?;
        }
        Ok(())
    }

    /// Reads one line and acts on it. False if the user has stopped.
    fn ask(&mut self, turn: &Turn) -> Result<bool, Stop> {
        let hint = match turn.status {
            Status::Tool => Some("Type its result as JSON, or /fail."),
            _ => turn.awaits_transfer.then_some("Type what came of the transfer: answered, busy, no_answer or failed."),
        };
        let speaker = if hint.is_some() { Speaker::Tool } else { Speaker::User };
        if let Some(hint) = hint.filter(|_| self.keyboard.is_terminal()) {
            print_note(hint)?;
        }
        let Some(line) = self.keyboard.read(speaker.label(), turn.asks_sensitive)? else { return Ok(false) };
        match typed::read(&line, turn) {
            Ok(Typed::Input(input)) => self.send_typed(input, &line)?,
            Ok(Typed::Vars) => print_note(&trace::variables(turn))?,
            Ok(Typed::Help) => print_note(typed::HELP)?,
            Ok(Typed::Quit) => return Ok(false),
            Ok(Typed::Nothing) => {}
            Err(mistake) => style::complain(&mistake),
        }
        Ok(true)
    }

    fn send_typed(&mut self, input: Input, line: &str) -> io::Result<()> {
        let is_on_screen = self.keyboard.is_terminal() && io::stdout().is_terminal();
        let exchange = self.send(Request::Input(input, None), is_on_screen)?;
        if !exchange.is_secret {
            self.keyboard.remember(line);
        }
        if let Err(refusal) = exchange.answer {
            style::complain(&refusal.to_string());
        }
        Ok(())
    }

    /// Shows the request, unless it is on the screen already, and the turn that answers it.
    fn send(&mut self, request: Request, is_on_screen: bool) -> io::Result<Exchange> {
        let exchange = self.conversation.send(request).clone();
        if let Ok(turn) = &exchange.answer {
            let request = exchange.request_line().filter(|_| !is_on_screen);
            let events = turn.trace.iter().filter(|_| self.shows_trace).map(trace::describe);
            let events = events.map(|event| Line::new(Speaker::Aside, event));
            print_lines(request.into_iter().chain(events).chain(exchange.answer_lines()))?;
        }
        Ok(exchange)
    }
}

fn print_note(text: &str) -> io::Result<()> {
    print_lines([Line::new(Speaker::Aside, text)].into_iter())
}

fn print_lines(lines: impl Iterator<Item = Line>) -> io::Result<()> {
    let painted = lines.map(|line| {
        let style = match line.speaker() {
            Speaker::Flow => style::SPOKEN,
            Speaker::Call | Speaker::Tool => style::MACHINE,
            Speaker::End => style::STRONG,
            Speaker::Aside => style::FAINT,
            _ => style::PLAIN,
        };
        paint(style, line) + "\n"
    });
    style::print(&painted.collect::<String>())
}
