//! A reply to a webhook, before it is put in one carrier's words.

use serde::Deserialize;

use super::config::Destination;
use super::speech::{Speak, Speech};

const FAULT_APOLOGY: &str = "Sorry, something has gone wrong. Please call again later.";
const TRANSFER_APOLOGY: &str = "Sorry, nobody can take your call just now. Please call again later.";

/// The pause before a carrier asks again for a turn that waits on a tool.
pub(super) const PAUSE_SECONDS: u32 = 1;
/// How long a transfer rings.
pub(super) const RING_SECONDS: u32 = 30;

pub(super) struct Reply {
    pub(super) speech: Vec<Speech>,
    pub(super) next: Next,
}

/// What follows the speech. The carrier then posts to `url`.
pub(super) enum Next {
    Gather { listen: Listen, url: String },
    Wait { url: String },
    Dial { to: Destination, url: String },
    HangUp,
}

impl Reply {
    pub(super) fn hang_up() -> Self {
        Self { speech: Vec::new(), next: Next::HangUp }
    }

    pub(super) fn fault() -> Self {
        Self { speech: vec![Speech::plain(FAULT_APOLOGY)], next: Next::HangUp }
    }

    pub(super) fn no_transfer(mut speech: Vec<Speech>) -> Self {
        speech.push(Speech::plain(TRANSFER_APOLOGY));
        Self { speech, next: Next::HangUp }
    }

    /// The speech that must be heard out, and then that which an answer may interrupt.
    pub(super) fn split_at_barge_in(&self) -> (&[Speech], &[Speech]) {
        let allows_barge_in = matches!(&self.next, Next::Gather { listen, .. } if listen.barge_in);
        let open = self.speech.iter().rev().take_while(|speech| allows_barge_in && speech.barge_in).count();
        self.speech.split_at(self.speech.len() - open)
    }
}

/// What a call needs of a stored turn.
#[derive(Deserialize)]
pub(super) struct Turn {
    pub(super) say: Vec<String>,
    #[serde(default)]
    speak: Vec<Speak>,
    pub(super) listen: Option<Listen>,
    pub(super) tool: Option<Tool>,
}

#[derive(Deserialize)]
pub(super) struct Tool {
    pub(super) name: String,
}

#[derive(Deserialize)]
pub(super) struct Listen {
    input: Vec<String>,
    pub(super) language: String,
    pub(super) hints: Vec<String>,
    pub(super) timeout_ms: u32,
    barge_in: bool,
    pub(super) dtmf: Keypad,
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) end_of_speech_ms: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Keypad {
    pub(super) max_digits: u32,
    pub(super) terminator: String,
    pub(super) inter_digit_ms: u32,
}

impl Turn {
    /// Its messages after the first `said`.
    pub(super) fn speech(&self, said: usize, language: Option<&str>) -> Vec<Speech> {
        let mut speaks = self.speak.iter().peekable();
        let messages = self.say.iter().enumerate();
        let all = messages.map(|(at, text)| Speech::new(text, speaks.next_if(|speak| speak.say == at), language));
        all.skip(said).filter(|speech| !speech.is_silent()).collect()
    }
}

impl Listen {
    pub(super) fn takes_speech(&self) -> bool {
        self.input.iter().any(|input| input == "speech")
    }

    pub(super) fn takes_keys(&self) -> bool {
        self.input.iter().any(|input| input == "dtmf")
    }
}
