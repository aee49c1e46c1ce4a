//! A conversation as people read it.

use std::fmt;

use gatherflow_engine::{Input, Request, Speech, ToolRequest, Turn};
use serde::Serialize;
use serde_json::Value as Json;

use crate::conversation::{Conversation, Exchange};
use crate::printable::printable;

const HIDDEN: &str = "(hidden)";

/// Whose [`Line`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speaker {
    /// The flow's message.
    Flow,
    /// The user's input.
    User,
    /// A call that the flow asks for.
    Call,
    /// The tool's answer.
    Tool,
    /// How the conversation ended.
    End,
    /// Nobody's: a button on offer, or a refusal.
    Aside,
}

impl Speaker {
    /// What its lines begin with. All are as wide.
    pub fn label(self) -> &'static str {
        match self {
            Self::Flow => "flow> ",
            Self::User => " you> ",
            Self::Call => "call> ",
            Self::Tool => "tool> ",
            Self::End => " end> ",
            Self::Aside => "      ",
        }
    }
}

/// One entry of a dialogue. It prints with its speaker's label, and with no control character but line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    speaker: Speaker,
    text: String,
}

impl Line {
    /// Any text will do.
    pub fn new(speaker: Speaker, text: impl Into<String>) -> Self {
        Self { speaker, text: text.into() }
    }

    /// Whose it is.
    pub fn speaker(&self) -> Speaker {
        self.speaker
    }

    /// As it was said, with any control characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.text.trim_end().lines().map(printable);
        write!(f, "{}{}", self.speaker.label(), rows.next().unwrap_or_default())?;
        rows.try_for_each(|row| write!(f, "\n{}{row}", if row.is_empty() { "" } else { Speaker::Aside.label() }))
    }
}

impl Exchange {
    /// The request, unless it is a start.
    #[doc(hidden)]
    pub fn request_line(&self) -> Option<Line> {
        let mut line = self.input_line()?;
        if let Request::Input(_, Some(now)) = &self.request {
            line.text += &format!(" (at {now})");
        }
        Some(line)
    }

    /// The same, without its time.
    #[doc(hidden)]
    pub fn input_line(&self) -> Option<Line> {
        let Request::Input(input, _) = &self.request else { return None };
        let shown = |text: &str| if self.is_secret { HIDDEN } else { text }.to_owned();
        let (speaker, text) = match input {
            Input::Text(text) | Input::Secure(text) => (Speaker::User, shown(text)),
            Input::Speech(speech) => (Speaker::User, shown(&transcripts(speech))),
            Input::Dtmf(keys) => (Speaker::User, format!("(keys) {}", shown(keys))),
            Input::NoInput => (Speaker::User, "(silence)".to_owned()),
            Input::Hangup => (Speaker::User, "(hangs up)".to_owned()),
            Input::Transfer(outcome) => (Speaker::Tool, format!("(transfer) {}", outcome.name())),
            Input::Action(press) => {
                let value = press.value.as_deref().map(shown).unwrap_or_default();
                (Speaker::User, format!("(presses {}) {value}", press.id))
            }
            Input::ToolResult(result) => (Speaker::Tool, shown(&result.to_string())),
            Input::ToolError(error) => (Speaker::Tool, format!("(fails) {}", shown(&compact(error)))),
            _ => (Speaker::User, HIDDEN.to_owned()),
        };
        Some(Line::new(speaker, text))
    }

    /// The answer: messages and their buttons, then the call or the ending.
    #[doc(hidden)]
    pub fn answer_lines(&self) -> Vec<Line> {
        let turn = match &self.answer {
            Ok(turn) => turn,
            Err(refusal) => return vec![Line::new(Speaker::Aside, format!("(refused: {refusal})"))],
        };
        let mut lines = Vec::new();
        for (index, message) in turn.say.iter().enumerate() {
            lines.push(Line::new(Speaker::Flow, message));
            let elements = turn.rich.iter().filter(|rich| rich.say == index).flat_map(|rich| &rich.actions);
            lines.extend(elements.map(element_line));
        }
        lines.extend(turn.tool.as_ref().map(call_line));
        lines.extend(turn.status.is_final().then(|| ending_line(turn)));
        lines
    }
}

/// As `/heard` takes them.
fn transcripts(speech: &Speech) -> String {
    let texts: Vec<&str> = std::iter::once(&speech.text).chain(&speech.alternatives).map(String::as_str).collect();
    texts.join(" | ") + &speech.confidence.map(|confidence| format!(" @ {confidence}")).unwrap_or_default()
}

fn element_line(element: &Json) -> Line {
    let choices = element.get("options").and_then(Json::as_array).into_iter().flatten();
    let rows: Vec<String> = std::iter::once(element).chain(choices).map(id_and_label).collect();
    Line::new(Speaker::Aside, rows.join("\n  "))
}

fn id_and_label(element: &Json) -> String {
    let text = |key| element.get(key).and_then(Json::as_str).unwrap_or_default();
    format!("[{}] {}", text("id"), text("label"))
}

fn call_line(call: &ToolRequest) -> Line {
    let retry = call.delay_ms.map(|delay| format!(" (again, after {delay} ms)")).unwrap_or_default();
    Line::new(Speaker::Call, format!("{} {}{retry}", call.name, compact(&call.masked_args)))
}

fn ending_line(turn: &Turn) -> Line {
    let details = match (&turn.escalation, &turn.failure, &turn.handoff) {
        (Some(escalation), ..) => format!(": {} ({} priority)", escalation.reason, escalation.priority),
        (_, Some(failure), _) => format!(": {} ({})", failure.message, failure.code),
        (.., Some(handoff)) => format!(" to {}", handoff.to),
        _ => String::new(),
    };
    Line::new(Speaker::End, format!("{}{details}", turn.status.name().replace('_', " ")))
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl fmt::Display for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, exchange) in self.exchanges().iter().enumerate() {
            let restart = || (index > 0).then(|| Line::new(Speaker::Aside, "(a new conversation)"));
            let mut lines = exchange.request_line().or_else(restart).into_iter().chain(exchange.answer_lines());
            lines.try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_cannot_steer_the_terminal_or_pose_as_another_speaker() {
        let line = Line::new(Speaker::Flow, "a\u{1b}[2J\u{9b}\u{202e}é\r\n you> b\rc\n");
        assert_eq!(line.to_string(), "flow> a\\u{1b}[2J\\u{9b}\\u{202e}é\n       you> b\\rc");
    }
}
