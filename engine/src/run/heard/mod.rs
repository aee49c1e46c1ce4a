//! What the user has said: the message in hand, and the window of earlier ones that fields may infer from.

mod stray;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub(crate) use stray::Strays;

use crate::program::Compiled;
use crate::understand::without_terminal_codes;
use crate::value::{Mask, Name, Value, composed};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct UserMessage {
    /// Trimmed text, keys, or a button's value.
    pub(crate) text: Name,
    /// Further transcripts of it, best first, until it has been read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) alternatives: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) confidence: Option<f64>,
    pub(crate) medium: Medium,
    /// The text is a button's value, which is read as words but cannot have been misheard.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_pressed: bool,
    /// The fields that were inactive when it came, and so had not been asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) dormant: Vec<Name>,
    pub(crate) sensitive: bool,
    /// The secrets among its words that no field asked for.
    #[serde(skip_serializing_if = "Strays::is_empty")]
    pub(crate) strays: Strays,
    /// It is sensitive only for those, so its other words may be shown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partly_shown: bool,
    pub(crate) in_window: bool,
    pub(crate) stage: Stage,
    pub(crate) intent: Option<Name>,
}

impl UserMessage {
    pub(crate) fn new(text: &str, medium: Medium) -> Self {
        let text = without_terminal_codes(text);
        // A button's value is the flow's own, and may be an id that must go back as it came.
        let text = if medium == Medium::Words { composed(&text) } else { Cow::Borrowed(&*text) };
        Self { text: text.trim().into(), medium, ..Self::default() }
    }

    pub(crate) fn hide(&mut self, strays: Strays) {
        (self.strays, self.sensitive, self.is_partly_shown) = (strays, true, true);
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Medium {
    #[default]
    Words,
    Keys,
    /// The button with this id.
    Button(Name),
}

/// How far a message has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    #[default]
    Unread,
    /// The step's GATHER has read it, and its `ON_INPUT` may test it too.
    Gathered,
    Taken,
    /// The step that took it has been left.
    Spent,
}

/// The latest messages, oldest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window(VecDeque<PastMessage>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PastMessage {
    /// Empty if the message was sensitive.
    text: Name,
    /// The bytes that filled a field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spent: Vec<Range<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    /// It came while a sensitive field was open, so no model is shown it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withheld: bool,
    /// Secrets that stay in the text for a sensitive field to infer from.
    #[serde(skip_serializing_if = "Strays::is_empty")]
    strays: Strays,
}

impl Window {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &PastMessage> {
        self.0.iter()
    }

    /// The last `count` messages, each with its position.
    pub(crate) fn recent(&self, count: usize) -> impl DoubleEndedIterator<Item = (usize, &PastMessage)> {
        self.0.iter().enumerate().skip(self.0.len().saturating_sub(count))
    }

    pub(crate) fn keep_last(&mut self, count: usize) {
        self.0.drain(..self.0.len().saturating_sub(count));
    }
}

impl PastMessage {
    /// As expressions read it.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        if self.strays.is_empty() { Cow::Borrowed(&self.text) } else { self.strays.blanked(&self.text).into() }
    }

    pub(crate) fn confidence(&self) -> Option<f64> {
        self.confidence
    }

    pub(crate) fn is_withheld(&self) -> bool {
        self.withheld
    }

    /// The text with its spent words turned to spaces, byte for byte, so that the other words keep their places.
    pub(crate) fn unspent(&self) -> String {
        let mut bytes = self.text.as_bytes().to_vec();
        for words in &self.spent {
            bytes.get_mut(words.clone()).unwrap_or_default().fill(b' ');
        }
        String::from_utf8(bytes).unwrap_or_default()
    }
}

/// Keeps the message in hand and its copy in the window in step.
pub(crate) struct Heard<'a> {
    message: &'a mut Option<UserMessage>,
    window: &'a mut Window,
    took_sensitive: &'a mut bool,
}

impl<'a> Heard<'a> {
    pub(crate) fn new(
        message: &'a mut Option<UserMessage>,
        window: &'a mut Window,
        took_sensitive: &'a mut bool,
    ) -> Self {
        Self { message, window, took_sensitive }
    }

    /// Takes a new message. `withheld` keeps it from any model.
    pub(crate) fn take(&mut self, mut message: UserMessage, program: &Compiled, withheld: bool) {
        let capacity = program.window;
        self.note_sensitive(message.sensitive);
        message.in_window =
            capacity > 0 && message.medium == Medium::Words && message.text.contains(char::is_alphanumeric);
        if message.in_window {
            let (text, strays) = match message.is_partly_shown {
                true if program.sensitivity.is_inferred => (message.text.clone(), message.strays.clone()),
                true => (message.strays.blanked(&message.text).into(), Strays::default()),
                false if message.sensitive => Default::default(),
                false => (message.text.clone(), Strays::default()),
            };
            let withheld = withheld || !strays.is_empty();
            self.window.0.push_back(PastMessage {
                text,
                spent: Vec::new(),
                confidence: message.confidence,
                withheld,
                strays,
            });
            self.window.keep_last(capacity);
        }
        *self.message = Some(message);
    }

    pub(crate) fn message(&self) -> Option<&UserMessage> {
        self.message.as_ref()
    }

    pub(crate) fn message_at(&self, stage: Stage) -> Option<&UserMessage> {
        self.message().filter(|message| message.stage == stage)
    }

    /// The message as expressions read it.
    pub(crate) fn text(&self) -> Value {
        match self.message() {
            Some(message) if message.is_partly_shown => message.strays.screen(Value::from(&message.text)),
            Some(message) if message.sensitive => Mask::Redact.hide(Value::from(&message.text)),
            Some(message) => Value::from(&message.text),
            None => Value::from(""),
        }
    }

    pub(crate) fn is_sensitive(&self) -> bool {
        self.message().is_some_and(|message| message.sensitive)
    }

    /// Whether all of the message is hidden, and not only the stray secrets in it.
    pub(crate) fn is_concealed(&self) -> bool {
        self.message().is_some_and(|message| message.sensitive && !message.is_partly_shown)
    }

    /// A value that was read from the user's words, hidden if it holds a stray secret.
    pub(crate) fn screen(&self, value: Value) -> Value {
        let earlier = self.window.iter().map(|message| &message.strays);
        self.message().map(|it| &it.strays).into_iter().chain(earlier).fold(value, |value, strays| strays.screen(value))
    }

    pub(crate) fn set_stage(&mut self, stage: Stage) {
        let Some(message) = self.message else { return };
        message.stage = stage;
        if matches!(stage, Stage::Gathered | Stage::Spent) {
            message.alternatives.clear();
        }
    }

    pub(crate) fn set_intent(&mut self, intent: Option<Name>) {
        if let Some(message) = self.message {
            message.intent = intent;
        }
    }

    pub(crate) fn set_text(&mut self, text: Name) {
        if let Some(message) = self.message {
            message.text = text;
        }
    }

    pub(crate) fn window(&self) -> &Window {
        self.window
    }

    pub(crate) fn restore_window(&mut self, window: Window) {
        *self.window = window;
    }

    /// Tells the caller, if `is_sensitive`, to keep this turn's input out of its logs.
    pub(crate) fn note_sensitive(&mut self, is_sensitive: bool) {
        *self.took_sensitive |= is_sensitive;
    }

    /// The message holds a sensitive value: mask it wherever it is read, and blank it in the window.
    pub(crate) fn conceal(&mut self) {
        self.note_sensitive(true);
        self.copy_in_window().into_iter().for_each(|copy| *copy = PastMessage::default());
        self.message.iter_mut().for_each(|message| (message.sensitive, message.is_partly_shown) = (true, false));
    }

    /// These bytes of the message filled a field, so no other field may infer from them.
    pub(crate) fn spend(&mut self, words: Range<usize>) {
        if let Some(copy) = self.copy_in_window().filter(|copy| !copy.text.is_empty()) {
            copy.spent.push(words);
        }
    }

    /// As [`Heard::spend`], for the message at `position` in the window. A sensitive value blanks all of it.
    pub(crate) fn spend_earlier(&mut self, position: usize, words: Range<usize>, is_sensitive: bool) {
        if is_sensitive && position + 1 == self.window.0.len() {
            self.conceal();
        }
        self.note_sensitive(is_sensitive);
        match self.window.0.get_mut(position) {
            Some(message) if is_sensitive => *message = PastMessage::default(),
            Some(message) => message.spent.push(words),
            None => {}
        }
    }

    fn copy_in_window(&mut self) -> Option<&mut PastMessage> {
        let in_window = self.message()?.in_window;
        self.window.0.back_mut().filter(|_| in_window)
    }
}
