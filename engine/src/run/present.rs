//! Turns a message into what one channel shows or speaks. `wider` is always narrowest first: field, tool, step, agent.

use super::content::Renderer;
use super::offer;
pub(crate) use super::offer::{Offer, pressed_by_keys, pressed_by_text};
use crate::expr::{Escape, Scope, Template, escape_xml};
use crate::input::Channel;
use crate::program::{Message, RichContent, Voice};
use crate::turn::{Rich, Speak};

/// One message, rendered. The `say` indices in it are still to be set.
#[derive(Clone, Debug)]
pub(crate) struct Presented {
    /// On voice, the `PLAIN_TEXT` if there is one.
    pub(crate) text: String,
    /// Only on chat.
    pub(crate) rich: Option<Rich>,
    /// Only on voice.
    pub(crate) speak: Option<Speak>,
    pub(crate) offers: Vec<Offer>,
    pub(crate) barge_in: bool,
    /// The message's own `VOICE`: the narrowest layer for listening to its answer.
    pub(crate) voice: Voice,
}

impl Presented {
    /// This, a space and `later`, as one message. Where their settings differ, those of `later` hold.
    pub(crate) fn followed_by(self, later: Presented) -> Presented {
        let has_ssml = [&self, &later].iter().any(|part| part.ssml().is_some());
        let ssml = has_ssml.then(|| format!("<speak>{}</speak>", joined(&self.ssml_body(), &later.ssml_body())));
        let speak = later.speak.or(self.speak).map(|speak| Speak { ssml, barge_in: later.barge_in, ..speak });
        Presented {
            text: joined(&self.text, &later.text),
            rich: later.rich.or(self.rich),
            speak,
            offers: [self.offers, later.offers].concat(),
            barge_in: later.barge_in,
            voice: later.voice,
        }
    }

    fn ssml(&self) -> Option<&str> {
        self.speak.as_ref()?.ssml.as_deref()
    }

    /// What would stand within `<speak>`.
    fn ssml_body(&self) -> String {
        let Some(ssml) = self.ssml().map(str::trim) else { return escape_xml(&self.text) };
        let within = || Some(ssml.strip_suffix("</speak>")?.split_once("<speak")?.1.split_once('>')?.1);
        within().unwrap_or(ssml).trim().to_owned()
    }
}

/// `text` is the message's own or a catalogue's: see `Messages::text_of`.
pub(crate) fn present(
    message: &Message,
    text: &Template,
    channel: Channel,
    wider: &[&Voice],
    scope: &mut dyn Scope,
) -> Presented {
    let spoken = message.voice.delivery.as_deref().filter(|_| channel == Channel::Voice);
    let text = spoken.and_then(|spoken| spoken.plain_text.as_ref()).unwrap_or(text).render(scope);
    let ssml = spoken.and_then(|spoken| spoken.ssml.as_ref()).map(|ssml| ssml.render_escaped(scope, Escape::Xml));
    let mut presented = delivered(text, ssml.filter(|ssml| !ssml.trim().is_empty()), &message.voice, channel, wider);
    if let Some(rich) = &message.rich {
        add_rich_content(&mut presented, rich, channel, scope);
    }
    presented
}

/// A built-in line.
pub(crate) fn present_text(text: String, channel: Channel, wider: &[&Voice]) -> Presented {
    delivered(text, None, &Voice::default(), channel, wider)
}

/// The elements that go with each question of a step. The text is blank.
pub(crate) fn present_controls(controls: &RichContent, channel: Channel, scope: &mut dyn Scope) -> Presented {
    let mut presented = present_text(String::new(), channel, &[]);
    add_rich_content(&mut presented, controls, channel, scope);
    presented
}

fn delivered(text: String, ssml: Option<String>, own: &Voice, channel: Channel, wider: &[&Voice]) -> Presented {
    let speak = if channel == Channel::Voice { speak(ssml, own, wider) } else { None };
    let barge_in = speak.as_ref().is_none_or(|speak| speak.barge_in);
    Presented { text, rich: None, speak, offers: Vec::new(), barge_in, voice: own.clone() }
}

/// `None` if the defaults say it all.
fn speak(ssml: Option<String>, own: &Voice, wider: &[&Voice]) -> Option<Speak> {
    let layers = || std::iter::once(own).chain(wider.iter().copied());
    let speak = Speak {
        say: 0,
        ssml,
        provider: Voice::resolve(layers(), |voice| voice.provider.as_deref()).map(str::to_owned),
        voice_id: Voice::resolve(layers(), |voice| voice.voice_id.as_deref()).map(str::to_owned),
        speed: Voice::resolve(layers(), |voice| voice.speed.clone()),
        barge_in: Voice::resolve(layers(), |voice| voice.barge_in).unwrap_or(true),
    };
    (speak != Speak { barge_in: true, ..Speak::default() }).then_some(speak)
}

/// A call shows nothing, but its caller can still choose a button by name or by key.
fn add_rich_content(presented: &mut Presented, content: &RichContent, channel: Channel, scope: &mut dyn Scope) {
    let is_shown = channel == Channel::Chat;
    let mut renderer = Renderer::new();
    let mut rich = Rich { actions: renderer.elements(content, scope), ..Rich::default() };
    offer::add_elements(&rich.actions, "button", &mut presented.offers);
    for format in content.formats.iter().filter(|format| is_shown || format.may_offer()) {
        if let Some(rendered) = renderer.format(format, scope) {
            offer::add_format(format.name, &rendered, &mut presented.offers);
            rich.formats.insert(format.name.to_owned(), rendered);
        }
    }
    presented.rich = (is_shown && rich != Rich::default()).then_some(rich);
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}
