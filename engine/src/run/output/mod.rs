//! What a turn sends out: messages with their speech and buttons, forms, and tool requests.

mod content;
mod hints;
mod listen;
mod offer;
mod present;
mod pressable;
mod silence;

use serde::{Deserialize, Serialize};

pub(crate) use listen::{Keyed, Listening, listen, without_terminator};
pub(crate) use offer::{Offer, pressed_by_keys, pressed_by_text};
use present::{Presented, present, present_controls, present_text};
pub(crate) use silence::{Silence, silence, silence_voices};

use super::variables::{FlowScope, increment, is_default};
use crate::expr::{Bound, Scope};
use crate::input::Channel;
use crate::language::BuiltIn;
use crate::program::{Message, RichContent, Voice};
use crate::turn::{Form, Rich, Speak, ToolRequest, Traced, Turn};
use crate::value::{Name, Object, Value};

/// Bytes said and logged in one turn.
const MAX_OUTPUT: usize = 8 << 20;

/// What earlier turns sent out that a later input can refer to.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sent {
    /// The id of the latest tool request.
    #[serde(skip_serializing_if = "is_default")]
    calls: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offers: Vec<Offer>,
    /// What has been offered that a handler would still take.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Offer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<ShownForm>,
    /// A `SECURE_INPUT` has ended early, so the next message may hold the digits that it waited for.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) secure_broke_off: bool,
}

impl Sent {
    /// What the latest messages showed.
    pub(crate) fn shown(&self) -> (&[Offer], Option<&ShownForm>) {
        let Self { calls: _, offers, earlier: _, form, secure_broke_off: _ } = self;
        (offers, form.as_ref())
    }

    pub(crate) fn withdraw_offers(&mut self) {
        self.offers.clear();
    }
}

/// The form that the user last saw. A reply is split at its labels.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ShownForm {
    /// A GATHER's: each label, with its field.
    Fields(Vec<(String, Name)>),
    CollectData(Form),
}

/// What has been sent out since the user's last input, across any tool calls.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SentSinceInput {
    /// A message has offered buttons.
    #[serde(skip_serializing_if = "is_default")]
    offered: bool,
    /// The form of a `collect_data` call, to show when the user's turn comes.
    #[serde(skip_serializing_if = "Option::is_none")]
    collect_data: Option<Form>,
}

/// The messages and the request of the turn that is being made.
#[derive(Default)]
pub(crate) struct Draft {
    say: Vec<String>,
    speak: Vec<Speak>,
    rich: Vec<Rich>,
    tool: Option<Box<ToolRequest>>,
    size: usize,
    /// Voice settings that apply for the moment, such as the asked field's, narrowest first.
    voices: Vec<Voice>,
    /// Whether the last message may be interrupted, and its own settings.
    last_spoken: Option<(bool, Voice)>,
}

impl Draft {
    pub(crate) fn said(&self) -> usize {
        self.say.len()
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.size > MAX_OUTPUT
    }

    /// Puts these settings over all others for the messages that follow, in place of any that were there.
    pub(crate) fn prefer_voices<'v>(&mut self, voices: impl IntoIterator<Item = &'v Voice>) {
        self.voices = voices.into_iter().cloned().collect();
    }

    pub(crate) fn rich(&self) -> &[Rich] {
        &self.rich
    }

    pub(crate) fn cancel_request(&mut self) {
        self.tool = None;
    }

    pub(crate) fn write_to(self, turn: &mut Turn) {
        (turn.say, turn.speak, turn.rich) = (self.say, self.speak, self.rich);
        turn.tool = self.tool.map(|request| *request);
    }
}

/// Adds to a [`Draft`].
pub(crate) struct Output<'a> {
    draft: &'a mut Draft,
    sent: &'a mut Sent,
    since_input: &'a mut SentSinceInput,
    /// While a delegate runs, what would be said goes here, for its caller to read.
    report: Option<&'a mut Vec<String>>,
}

impl<'a> Output<'a> {
    pub(crate) fn new(
        draft: &'a mut Draft,
        sent: &'a mut Sent,
        since_input: &'a mut SentSinceInput,
        report: Option<&'a mut Vec<String>>,
    ) -> Self {
        Self { draft, sent, since_input, report }
    }

    pub(crate) fn say(&mut self, message: &Message, scope: &mut FlowScope) {
        self.add(self.render(message, &[], scope));
    }

    /// Says these as one message.
    pub(crate) fn say_joined<'m>(&mut self, messages: impl Iterator<Item = &'m Message>, scope: &mut FlowScope) {
        let parts = messages.map(|message| self.render(message, &[], scope));
        parts.reduce(Presented::followed_by).into_iter().for_each(|whole| self.add(whole));
    }

    /// Says the flow's own words for it, if `MESSAGES` has any.
    pub(crate) fn say_built_in(&mut self, message: &BuiltIn, scope: &mut FlowScope) {
        let language = scope.language();
        let presented = match scope.agent.messages.named(&message.key(), &scope.environment.locale) {
            Some(own) => self.render(own, &message.placeholders(language), scope),
            None => present_text(language.message(message), scope.environment.channel, &self.voices(scope))
                .in_voice_of_locale(scope),
        };
        self.add(presented);
    }

    /// This turn's messages so far.
    pub(crate) fn said(&self) -> &[String] {
        &self.draft.say
    }

    /// Says these plain texts before the message at `position`.
    pub(crate) fn say_at(&mut self, position: usize, texts: &[&Name], scope: &FlowScope) {
        let Draft { say, speak, rich, .. } = self.draft;
        let later = say.split_off(position);
        let indices = speak.iter_mut().map(|it| &mut it.say).chain(rich.iter_mut().map(|it| &mut it.say));
        indices.filter(|index| **index >= position && !later.is_empty()).for_each(|index| *index += texts.len());
        let last_spoken = self.draft.last_spoken.clone().filter(|_| !later.is_empty());
        for text in texts {
            self.add(
                present_text(text.to_string(), scope.environment.channel, &self.voices(scope))
                    .in_voice_of_locale(scope),
            );
        }
        self.draft.say.extend(later);
        self.draft.speak.sort_by_key(|speak| speak.say);
        self.draft.last_spoken = last_spoken.or(self.draft.last_spoken.take());
    }

    /// Adds a step's buttons to the last message.
    pub(crate) fn show_controls(&mut self, controls: &RichContent, scope: &mut FlowScope) {
        self.add(present_controls(controls, scope.environment.channel, scope));
    }

    /// Does `work` with these settings, such as a field's or a tool's, over those of the step and the agent.
    pub(crate) fn in_voice<'v>(&mut self, voices: impl IntoIterator<Item = &'v Voice>, work: impl FnOnce(&mut Self)) {
        let outer = self.draft.voices.len();
        self.draft.voices.extend(voices.into_iter().filter(|voice| voice.delivery.is_some()).cloned());
        work(self);
        self.draft.voices.truncate(outer);
    }

    fn voices<'s>(&'s self, scope: &FlowScope<'s>) -> Vec<&'s Voice> {
        match scope.environment.channel {
            Channel::Chat => Vec::new(),
            Channel::Voice => voice_layers(&self.draft.voices, scope),
        }
    }

    fn render(&self, message: &Message, names: &[(&str, Value)], scope: &mut FlowScope) -> Presented {
        let text = scope.agent.messages.text_of(message, &scope.environment.locale);
        let (channel, voices) = (scope.environment.channel, self.voices(scope));
        present(message, text, channel, &voices, &mut Bound { outer: scope, names }).in_voice_of_locale(scope)
    }

    /// Buttons with no text of their own go with the message before.
    fn add(&mut self, presented: Presented) {
        let Presented { text, rich, speak, offers, markup_size, barge_in, voice } = presented;
        self.count(text.len() + markup_size);
        let has_text = !text.trim().is_empty();
        if let Some(report) = &mut self.report {
            report.extend(has_text.then_some(text));
            return;
        }
        if !offers.is_empty() {
            self.withdraw_old_offers();
            self.since_input.offered = true;
            self.sent.offers.extend(offers);
        }
        let draft = &mut *self.draft;
        if has_text {
            draft.speak.extend(speak.map(|speak| Speak { say: draft.say.len(), ..speak }));
            draft.say.push(text);
            draft.last_spoken = Some((barge_in, voice));
        }
        let Some(rich) = rich else { return };
        let say = draft.say.len().saturating_sub(1);
        match draft.rich.last_mut().filter(|last| last.say == say) {
            Some(last) => {
                last.formats.extend(rich.formats);
                last.actions.extend(rich.actions);
            }
            None => draft.rich.push(Rich { say, ..rich }),
        }
    }

    /// Counts bytes against the turn's limit.
    pub(crate) fn count(&mut self, bytes: usize) {
        self.draft.size += bytes;
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.draft.is_too_large()
    }

    /// Whether the last message may be interrupted, and its own voice settings.
    pub(crate) fn last_spoken(&self) -> Option<&(bool, Voice)> {
        self.draft.last_spoken.as_ref()
    }

    pub(crate) fn offers(&self) -> &[Offer] {
        &self.sent.offers
    }

    /// Withdraws the buttons that were offered before the user's last input.
    pub(crate) fn withdraw_old_offers(&mut self) {
        if !self.since_input.offered {
            self.sent.withdraw_offers();
        }
    }

    pub(crate) fn shown_form(&self) -> Option<&ShownForm> {
        self.sent.form.as_ref()
    }

    pub(crate) fn set_shown_form(&mut self, form: Option<ShownForm>) {
        self.sent.form = form;
    }

    pub(crate) fn queue_form(&mut self, form: Form) {
        self.since_input.collect_data = Some(form);
    }

    pub(crate) fn take_queued_form(&mut self) -> Option<Form> {
        self.since_input.collect_data.take()
    }

    /// Puts a new request in the turn.
    pub(crate) fn request(&mut self, tool: &str, arguments: &Object, scope: &mut FlowScope) -> &mut ToolRequest {
        let id = increment(&mut self.sent.calls);
        self.request_as(id, tool, arguments, scope)
    }

    /// Puts a request with this id in the turn. This is the one place where sensitive values leave the engine.
    pub(crate) fn request_as(
        &mut self,
        id: u32,
        tool: &str,
        arguments: &Object,
        scope: &mut FlowScope,
    ) -> &mut ToolRequest {
        scope.trace(Traced::ToolCall { tool: tool.into(), id: Some(id) });
        self.draft.tool.insert(Box::new(ToolRequest {
            id,
            name: tool.to_owned(),
            args: arguments.iter().map(|(name, value)| (name.to_string(), value.to_json_revealed())).collect(),
            masked_args: arguments.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect(),
            delay_ms: None,
            secure: false,
        }))
    }
}

/// The voice settings that apply, narrowest first: `narrow`, the step's, the agent's.
pub(crate) fn voice_layers<'v>(narrow: impl IntoIterator<Item = &'v Voice>, scope: &FlowScope<'v>) -> Vec<&'v Voice> {
    narrow.into_iter().chain(scope.step().map(|step| &step.voice)).chain([&scope.agent.voice]).collect()
}

/// A message's text, for use inside another.
pub(crate) fn text_of(message: &Message, scope: &mut FlowScope) -> String {
    scope.agent.messages.text_of(message, &scope.environment.locale).render(scope)
}

/// How messages name a field.
pub(crate) fn label(field: &str, scope: &mut FlowScope) -> String {
    match scope.agent.messages.named(&format!("gather_field_label_{field}"), &scope.environment.locale) {
        Some(message) => text_of(message, scope),
        None => field.to_lowercase().replace('_', " "),
    }
}
