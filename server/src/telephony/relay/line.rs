//! One socket's part of a call. It does no I/O and reads no clock.
//!
//! Give it each reply and each of Twilio's messages, and call [`Line::wake`] after either and at its
//! [`Line::deadline`]. Then send its `outbox`, and make the request that `wake` returned.

use std::time::{Duration, Instant};

use gatherflow_engine::{Input, Session};
use serde_json::Value as Json;
use zeroize::Zeroizing;

use super::messages::{self, Incoming, Languages, SocketEnding};
use super::playback::Playback;
use super::question::RelayQuestion;
use crate::telephony::carrier::CallEvent;
use crate::telephony::query::WebhookQuery;
use crate::telephony::reply::{AfterSpeech, PhoneReply};
use crate::telephony::speech::{SpokenText, SsmlSupport};

/// A key and the interruption that it causes may be reported in either order, this far apart.
const SKEW: Duration = Duration::from_millis(300);
/// For the transcript of words that have been spoken.
const TRANSCRIPTION: Duration = Duration::from_secs(2);
/// For the end of words that have begun.
const UTTERANCE: Duration = Duration::from_secs(30);
/// Noise cannot put a silence off for longer than this.
const MAX_ANSWER_TIME: Duration = Duration::from_secs(120);
/// Far more than any field takes, so an entry that is cut here is refused.
const MAX_KEYS: usize = 256;

enum LineState {
    /// A request is under way.
    Working,
    /// The flow waits for a tool, and is to be asked for the rest of its turn.
    Following(Box<WebhookQuery>),
    Asking(Box<RelayQuestion>),
    /// The last words are being spoken.
    Closing(SocketEnding),
    Ended,
}

/// When an answer came: its first key, or the end of its words.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    InTime,
    /// Before its question did, so it may be the tail of the last answer.
    Early,
    /// During speech that must be heard. It is early, unless it proves to have interrupted.
    Over(Instant),
}

/// The keys of one answer.
struct KeyedEntry {
    keys: Zeroizing<String>,
    timing: Timing,
    last_pressed: Instant,
}

pub(super) struct Line {
    pub(super) outbox: Vec<Json>,
    /// A ping is to be sent. The caller takes this, as it does the outbox.
    pub(super) wants_ping: bool,
    state: LineState,
    playback: Playback,
    languages: Languages,
    /// The language whose voice takes SSML.
    ssml_language: Option<String>,
    entry: Option<KeyedEntry>,
    words: Option<(Input, Timing)>,
    /// When the caller last stopped speaking. The transcript comes a second later, and by then the question may have
    /// begun or ended.
    spoke: Option<Timing>,
    /// Until then the caller is speaking, or their transcript is on its way.
    speaks_until: Instant,
    asked_at: Instant,
    /// When Twilio last sent anything. None while a silence waits to learn whether the socket is alive.
    last_sign: Option<Instant>,
    is_stopping: bool,
}

impl Line {
    /// It begins with a request under way.
    pub(super) fn new(languages: Languages, takes_ssml: bool, now: Instant) -> Self {
        Self {
            outbox: Vec::new(),
            state: LineState::Working,
            playback: Playback::new(now),
            ssml_language: takes_ssml.then(|| languages.spoken.clone()),
            languages,
            entry: None,
            words: None,
            spoke: None,
            speaks_until: now,
            asked_at: now,
            last_sign: Some(now),
            wants_ping: false,
            is_stopping: false,
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.state, LineState::Ended)
    }

    /// Hands the call to another server, once no answer is in hand.
    pub(super) fn stop(&mut self) {
        self.is_stopping = true;
    }

    /// `session` is the one that gave the reply.
    pub(super) fn take_reply(&mut self, reply: PhoneReply, session: Option<Session>, now: Instant) {
        if self.is_stopping && matches!(reply.then, AfterSpeech::Gather { .. } | AfterSpeech::Wait { .. }) {
            return self.end(&SocketEnding::Reconnect);
        }
        let languages = Languages::of(&reply);
        if languages != self.languages && !reply.speech.is_empty() {
            self.outbox.push(messages::language(&languages));
            self.languages = languages;
        }
        let (protected, open) = reply.split_at_barge_in();
        let (is_protected, has_protected_lead) = (open.is_empty() && !protected.is_empty(), !protected.is_empty());
        for (speech, interruptible) in [(protected, false), (open, true)] {
            self.say(&self.token(speech), interruptible, now);
        }
        let asked = if is_protected { protected.get(protected.len() - 1..).unwrap_or_default() } else { open };
        let (token, lines) = (self.token(asked), asked.iter().map(|speech| speech.text.clone()).collect());
        self.asked_at = now;
        self.state = match reply.then {
            AfterSpeech::Gather { listen, url } => {
                let next = WebhookQuery::in_url(&url);
                let question = RelayQuestion { listen, next, token, lines, is_protected, has_protected_lead, session };
                LineState::Asking(question.into())
            }
            AfterSpeech::Wait { url } => LineState::Following(WebhookQuery::in_url(&url).into()),
            AfterSpeech::Dial { url, .. } => {
                LineState::Closing(SocketEnding::Transfer { resume: WebhookQuery::in_url(&url).into_text() })
            }
            AfterSpeech::Connect | AfterSpeech::HangUp => LineState::Closing(SocketEnding::HangUp),
        };
    }

    pub(super) fn receive(&mut self, message: Incoming, now: Instant) {
        self.last_sign = Some(now);
        match message {
            Incoming::Prompt { last: Some(false), .. } => self.speaks_until = now + 2 * TRANSCRIPTION,
            Incoming::Prompt { voice_prompt, .. } => {
                let spoke = self.spoke.take().filter(|timing| *timing != Timing::InTime && now <= self.speaks_until);
                self.speaks_until = now;
                let takes_speech = matches!(&self.state, LineState::Asking(question) if question.listen.takes_speech());
                if takes_speech && self.entry.is_none() && !voice_prompt.trim().is_empty() {
                    let timing = spoke.unwrap_or_else(|| self.timing(now));
                    self.words = Some((Input::speech(&voice_prompt, Vec::new(), None), timing));
                }
            }
            Incoming::Dtmf { digit } => {
                let (timing, keys) = (self.timing(now), String::with_capacity(MAX_KEYS + 4).into());
                let entry = self.entry.get_or_insert(KeyedEntry { keys, timing, last_pressed: now });
                if entry.keys.len() < MAX_KEYS {
                    entry.keys.push(digit);
                    entry.last_pressed = now;
                }
            }
            Incoming::Interrupt { utterance_until_interrupt } => {
                self.playback.cut(utterance_until_interrupt, now);
                let timings = self.entry.iter_mut().map(|entry| &mut entry.timing).chain(&mut self.spoke);
                let is_cause = |timing: &&mut Timing| matches!(timing, Timing::Over(at) if now <= *at + SKEW);
                timings.filter(is_cause).for_each(|timing| *timing = Timing::InTime);
            }
            Incoming::Info { name, value } => match (name.as_str(), value.as_str()) {
                ("agentSpeaking", "on" | "off") => self.playback.report(value == "on", now),
                ("clientSpeaking", "on") => (self.spoke, self.speaks_until) = (None, now + UTTERANCE),
                ("clientSpeaking", "off") => {
                    (self.spoke, self.speaks_until) = (Some(self.timing(now)), now + TRANSCRIPTION)
                }
                _ => {}
            },
            Incoming::Error { description } => {
                tracing::error!(error = messages::error_summary(&description), "ConversationRelay reports an error");
            }
            Incoming::Setup { .. } | Incoming::Other => {}
        }
    }

    /// When something is next due.
    pub(super) fn deadline(&self) -> Option<Instant> {
        match &self.state {
            LineState::Working | LineState::Following(_) | LineState::Ended => None,
            LineState::Closing(_) => Some(self.playback.end()),
            LineState::Asking(question) => match &self.entry {
                Some(entry) => Some(entry.end(question)),
                None => self.last_sign.map(|_| self.silence(question)),
            },
        }
    }

    /// When it is settled that no answer is coming.
    fn silence(&self, question: &RelayQuestion) -> Instant {
        let asked = self.playback.end().max(self.asked_at);
        let silence = asked + Duration::from_millis(question.listen.timeout_ms.into());
        let words = self.speaks_until.min(asked + MAX_ANSWER_TIME);
        if question.listen.takes_speech() { silence.max(words) } else { silence }
    }

    /// Does what is due, and returns the request to make, if there is one.
    pub(super) fn wake(&mut self, now: Instant) -> Option<(CallEvent, WebhookQuery)> {
        let is_due = self.words.is_some() || self.deadline().is_some_and(|deadline| deadline <= now);
        match std::mem::replace(&mut self.state, LineState::Working) {
            LineState::Following(query) => return Some((CallEvent::Input(Input::NoInput), *query)),
            LineState::Asking(mut question) if is_due => match self.answer(&mut question, now) {
                Some(event) => {
                    self.playback.settle(now);
                    return Some((event, question.next));
                }
                None => self.state = LineState::Asking(question),
            },
            LineState::Asking(_) if self.is_stopping && self.entry.is_none() => self.end(&SocketEnding::Reconnect),
            LineState::Closing(ending) if is_due => self.end(&ending),
            state => self.state = state,
        }
        None
    }

    /// What the flow is to be told, now that an answer is complete or none has come. If nothing, the question stands.
    fn answer(&mut self, question: &mut RelayQuestion, now: Instant) -> Option<CallEvent> {
        let heard = self.playback.heard();
        let event = match (self.words.take(), self.entry.take()) {
            (Some((words, timing)), _) => (timing == Timing::InTime).then_some(CallEvent::Input(words)),
            (None, Some(entry)) => entry.event(question),
            // A cough that cuts a question short is no silence of the caller's.
            (None, None) if heard.is_some_and(|heard| !question.is_heard_in(heard)) => None,
            // A dead socket is silent too, and its caller may be talking on another by now.
            (None, None) if self.last_sign < Some(self.silence(question)) => {
                (self.last_sign, self.wants_ping) = (None, true);
                return None;
            }
            (None, None) => return Some(CallEvent::Input(Input::NoInput)),
        };
        let is_taken = |event: &CallEvent| {
            let input = if let CallEvent::Input(input) = event { Some(input) } else { None };
            heard.is_none_or(|heard| question.takes(input, heard))
        };
        let event = event.filter(is_taken);
        if event.is_none() && !self.playback.is_under_way(now) {
            // This time nothing can cut it short.
            question.is_protected |= !question.token.is_empty();
            self.playback.settle(now);
            self.say(&question.token, false, now);
        }
        event
    }

    fn timing(&self, now: Instant) -> Timing {
        match &self.state {
            LineState::Asking(_) if self.playback.is_waiting(now) => Timing::Early,
            LineState::Asking(question) if self.playback.is_playing(now) && question.is_guarded() => Timing::Over(now),
            LineState::Asking(_) => Timing::InTime,
            _ => Timing::Early,
        }
    }

    /// Twilio reads a token as SSML, so a caller's words lose the marks that would make a tag.
    fn token(&self, speech: &[SpokenText]) -> String {
        let takes_ssml = self.ssml_language.as_ref() == Some(&self.languages.spoken);
        let support = if takes_ssml { SsmlSupport::Yes } else { SsmlSupport::No };
        let spoken = |it: &SpokenText| it.markup(support).unwrap_or_else(|| it.text.replace(['<', '>'], " "));
        speech.iter().map(spoken).collect::<Vec<_>>().join(" ")
    }

    fn say(&mut self, token: &str, interruptible: bool, now: Instant) {
        if !token.trim().is_empty() {
            self.playback.add(token, now);
            self.outbox.push(messages::text(token, interruptible));
        }
    }

    fn end(&mut self, ending: &SocketEnding) {
        self.outbox.push(messages::end(ending));
        self.state = LineState::Ended;
    }
}

impl KeyedEntry {
    /// One that cannot be used does not end at its last digit, so that the rest of it does not pass for another.
    fn end(&self, question: &RelayQuestion) -> Instant {
        let keypad = &question.listen.dtmf;
        let is_full = keypad.last_digit().is_some_and(|count| self.keys.len() >= count as usize);
        let is_complete = (is_full && self.timing == Timing::InTime) || self.without_terminator(question).is_some();
        self.last_pressed
            + match is_complete {
                true if question.is_guarded() => SKEW,
                true => Duration::ZERO,
                false => Duration::from_millis(keypad.inter_digit_ms.into()).max(SKEW),
            }
    }

    /// None unless it ends in the terminator.
    fn without_terminator(&self, question: &RelayQuestion) -> Option<&str> {
        let terminator = &question.listen.dtmf.terminator;
        self.keys.strip_suffix(terminator.as_str()).filter(|_| !terminator.is_empty())
    }

    /// None if it is no answer to `question`.
    fn event(&self, question: &RelayQuestion) -> Option<CallEvent> {
        (self.timing == Timing::InTime && question.listen.takes_keys()).then(|| {
            match self.without_terminator(question).unwrap_or(&self.keys) {
                "" => CallEvent::Terminator,
                keys => CallEvent::Input(Input::Dtmf(keys.to_owned())),
            }
        })
    }
}
