//! Turns a message into what one channel shows or speaks. `wider` is always narrowest first: field, tool, step, agent.

use super::content::ContentRenderer;
use super::offer::{self, Offer};
use crate::expr::{Escape, Scope, Template, escape_xml};
use crate::input::Channel;
use crate::program::{Message, RichContent, Voice};
use crate::turn::{Rich, Speak};

/// One message, rendered. The `say` indices in it are still to be set.
#[derive(Clone, Debug)]
pub(super) struct Presented {
    /// On voice, the `PLAIN_TEXT` if there is one.
    pub(super) text: String,
    /// Only on chat.
    pub(super) rich: Option<Rich>,
    /// Only on voice.
    pub(super) speak: Option<Speak>,
    pub(super) offers: Vec<Offer>,
    /// About the bytes of its SSML, formats and buttons.
    pub(super) markup_size: usize,
    pub(super) barge_in: bool,
    /// The message's own `VOICE`: the narrowest layer for listening to its answer.
    pub(super) voice: Voice,
}

impl Presented {
    /// This, a space and `later`, as one message. Where their settings differ, those of `later` hold.
    pub(super) fn followed_by(self, later: Presented) -> Presented {
        let has_ssml = [&self, &later].iter().any(|part| part.ssml().is_some());
        let ssml = has_ssml.then(|| format!("<speak>{}</speak>", joined(&self.ssml_body(), &later.ssml_body())));
        let speak = later.speak.or(self.speak).map(|speak| Speak { ssml, barge_in: later.barge_in, ..speak });
        Presented {
            text: joined(&self.text, &later.text),
            rich: later.rich.or(self.rich),
            speak,
            offers: [self.offers, later.offers].concat(),
            markup_size: self.markup_size + later.markup_size,
            barge_in: later.barge_in,
            voice: later.voice,
        }
    }

    /// A voice speaks one language, so a catalogue may name another in its place.
    pub(super) fn in_voice_of_locale(mut self, scope: &dyn Scope) -> Presented {
        if let Some(id) = self.speak.as_mut().and_then(|speak| speak.voice_id.as_mut())
            && let Some(other) = scope.translation(id).and_then(Template::as_constant)
        {
            *id = other.to_owned();
        }
        self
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
pub(super) fn present(
    message: &Message,
    text: &Template,
    channel: Channel,
    wider: &[&Voice],
    scope: &mut dyn Scope,
) -> Presented {
    let spoken = message.voice.delivery.as_deref().filter(|_| channel == Channel::Voice);
    // Words for the voice that a translation leaves out would be said in the wrong language.
    let is_translated = message.text.written().is_some_and(|written| scope.translation(written).is_some());
    let in_locale = |own: Option<&Template>| {
        let translation = scope.translation(own?.written().map_or("", |written| written));
        translation.or(own.filter(|_| !is_translated)).cloned()
    };
    let (plain_text, ssml) = spoken
        .map(|spoken| (in_locale(spoken.plain_text.as_ref()), in_locale(spoken.ssml.as_ref())))
        .unwrap_or_default();
    let text = plain_text.as_ref().unwrap_or(text).render_spoken(scope, Escape::None);
    let ssml = ssml.map(|ssml| ssml.render_spoken(scope, Escape::Xml));
    let mut presented = delivered(text, ssml.filter(|ssml| !ssml.trim().is_empty()), &message.voice, channel, wider);
    if let Some(rich) = &message.rich {
        add_rich_content(&mut presented, rich, channel, scope);
    }
    presented
}

/// A built-in line.
pub(super) fn present_text(text: String, channel: Channel, wider: &[&Voice]) -> Presented {
    delivered(text, None, &Voice::default(), channel, wider)
}

/// The elements that go with each question of a step. The text is blank.
pub(super) fn present_controls(controls: &RichContent, channel: Channel, scope: &mut dyn Scope) -> Presented {
    let mut presented = present_text(String::new(), channel, &[]);
    add_rich_content(&mut presented, controls, channel, scope);
    presented
}

fn delivered(text: String, ssml: Option<String>, own: &Voice, channel: Channel, wider: &[&Voice]) -> Presented {
    let markup_size = ssml.as_ref().map_or(0, String::len);
    let speak = if channel == Channel::Voice { speak(ssml, own, wider) } else { None };
    let barge_in = speak.as_ref().is_none_or(|speak| speak.barge_in);
    Presented { text, rich: None, speak, offers: Vec::new(), markup_size, barge_in, voice: own.clone() }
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
    let mut renderer = ContentRenderer::new();
    let mut rich = Rich { actions: renderer.elements(content, scope), ..Rich::default() };
    offer::add_elements(&rich.actions, "button", &mut presented.offers);
    for format in content.formats.iter().filter(|format| is_shown || format.may_offer()) {
        if let Some(rendered) = renderer.format(format, scope) {
            offer::add_format(format.name, &rendered, &mut presented.offers);
            rich.formats.insert(format.name.to_owned(), rendered);
        }
    }
    presented.markup_size += renderer.spent();
    presented.rich = (is_shown && rich != Rich::default()).then_some(rich);
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::compile::fragment::{Fragment, PlainScope};
    use crate::run::output::offer::{pressed_by_keys, pressed_by_text};
    use crate::value::Value;

    fn presented(text: &str, channel: Channel, scope: &mut PlainScope) -> Presented {
        let fragment = Fragment::clean(text);
        present(&fragment.message, &fragment.message.text, channel, &fragment.layers(), scope)
    }

    fn formats(text: &str, variables: Json) -> Json {
        presented(text, Channel::Chat, &mut PlainScope::of(variables)).rich.unwrap().formats.into()
    }

    fn offers(text: &str) -> Vec<Offer> {
        presented(text, Channel::Voice, &mut PlainScope::default()).offers
    }

    const SPOKEN: &str = r#"TEMPLATES:
  fare:
    DEFAULT: "£4 for {{who}}"
    VOICE: { voice_id: amy, speed: 0.8 }
EXECUTION:
  voice: { provider: polly, voice_id: joanna }
BARGE_IN: disallow
VOICE:
  PLAIN_TEXT: "Four pounds for {{who}}"
  SSML: "<speak>For {{who}}</speak>"
RESPOND: TEMPLATE(fare)
  VOICE: { speed: 2 }
"#;

    #[test]
    fn each_voice_key_comes_from_the_narrowest_place_that_sets_it() {
        let spoken = presented(SPOKEN, Channel::Voice, &mut PlainScope::of(json!({"who": "A & <B>"})));
        assert_eq!(spoken.text, "Four pounds for A & <B>");
        let ssml = "<speak>For A &amp; &lt;B&gt;</speak>";
        let speak =
            json!({"say": 0, "ssml": ssml, "provider": "polly", "voice_id": "amy", "speed": 2, "barge_in": false});
        assert_eq!(json!(spoken.speak), speak);
    }

    #[test]
    fn chat_ignores_voice_and_a_plain_line_needs_no_speak() {
        let shown = presented(SPOKEN, Channel::Chat, &mut PlainScope::of(json!({"who": "Al"})));
        assert_eq!((shown.text.as_str(), shown.speak, shown.rich), ("£4 for Al", None, None));
        assert_eq!(presented("RESPOND: Hello", Channel::Voice, &mut PlainScope::default()).speak, None);
    }

    #[test]
    fn two_messages_join_into_one_ssml_document() {
        let first = presented(SPOKEN, Channel::Voice, &mut PlainScope::of(json!({"who": "Al"})));
        let both = first.followed_by(present_text("Tea & cake?".into(), Channel::Voice, &[]));
        assert_eq!(both.text, "Four pounds for Al Tea & cake?");
        assert_eq!(both.speak.unwrap().ssml.unwrap(), "<speak>For Al Tea &amp; cake?</speak>");
    }

    #[test]
    fn values_stay_text_in_html_and_json() {
        let text = "FORMATS:\n  HTML: <b>{{name}}</b>\n  SLACK: {\"text\": \"Hi {{name}}\", \"n\": [1, true]}\n  MARKDOWN: [{{name}}]";
        let name = "\", \"x\": <i>";
        let expected = json!({
            "html": "<b>&quot;, &quot;x&quot;: &lt;i&gt;</b>",
            "slack": {"text": format!("Hi {name}"), "n": [1, true]},
            "markdown": format!("[{name}]"),
        });
        assert_eq!(formats(text, json!({"name": name})), expected);
    }

    #[test]
    fn keys_pass_through_and_lists_come_from_variables() {
        let text = r#"RICH_CONTENT:
  TABLE:
    maxVisibleRows: 3
    columns: "{{absent}}"
    rows:
      - from: Oban
        at: 10:30
        seats: "4"
  CAROUSEL:
    when: boats.length > 0
    from: "{{boats}}"
    template:
      title: "{{name}}{{value}} at {{pier}}"
  QUICK_REPLIES: "{{boats}}"
  KPI: { when: pier == "C", value: 1 }
"#;
        let expected = json!({
            "table": {"maxVisibleRows": 3, "columns": [], "rows": [{"from": "Oban", "at": "10:30", "seats": "4"}]},
            "carousel": [{"title": "Tern at A"}, {"title": "Skua at B"}],
            "quick_replies": [{"name": "Tern", "pier": "A"}, "Skua"],
        });
        assert_eq!(formats(text, json!({"boats": [{"name": "Tern", "pier": "A"}, "Skua"], "pier": "B"})), expected);
    }

    #[test]
    fn a_sensitive_value_shows_nowhere() {
        let text = "RESPOND: x\n  VOICE: { SSML: \"{{code}}\" }\n  FORMATS:\n    AG_UI: \"{{list}}\"\n    QUICK_REPLIES: \"{{list}}\"\n    \
                    LIST: { from: list, template: { title: \"{{value}}\" } }\nACTIONS: [{ id: a, label: \"{{code}}\" }]";
        let code = Value::from("90210").redacted();
        for channel in [Channel::Chat, Channel::Voice] {
            let mut scope =
                PlainScope::default().with("code", code.clone()).with("list", [code.clone()].into_iter().collect());
            let all = format!("{:?}", presented(text, channel, &mut scope));
            assert!(all.contains("[REDACTED]") && !all.contains("90210"), "{all}");
        }
    }

    #[test]
    fn nested_lists_are_cut_at_the_limit() {
        let text =
            "FORMATS:\n  LIST: { from: all, template: { buttons: { from: all, template: { id: \"{{value}}\" } } } }";
        let mut scope = PlainScope::of(json!({"all": vec![1; 5000]}));
        let rich = presented(text, Channel::Chat, &mut scope).rich.unwrap();
        assert!(rich.formats["list"].as_array().unwrap().len() < 10);
        assert!(!scope.errors.is_empty());
    }

    #[test]
    fn a_steps_controls_are_shown_with_a_blank_text() {
        let fragment =
            Fragment::clean("FIELD:\nACTIONS:\n  - label: 5\n    id: five\n    link: /five\n    required: true");
        let shown = present_controls(&fragment.controls.unwrap(), Channel::Chat, &mut PlainScope::default());
        let button = json!({"id": "five", "type": "button", "label": "5", "url": "/five", "required": true});
        assert_eq!((shown.text.as_str(), shown.rich.unwrap().actions), ("", vec![button]));
    }

    #[test]
    fn a_button_is_pressed_by_its_words_or_its_position() {
        let offers = offers(
            "ACTIONS:\n  - { id: deck, type: select, label: Deck, options: [{ id: up, label: Upper }] }\n  \
             - { id: keep, label: \"Keep it!\" }\n  - { id: drop, label: Cancel, value: gone }",
        );
        let by_text = |text| pressed_by_text(&offers, text).map(|offer| (offer.id.as_str(), offer.value.as_str()));
        assert_eq!(by_text(" keep IT. "), Some(("keep", "keep")));
        assert_eq!([by_text("gone"), by_text("Drop")], [Some(("drop", "gone")); 2]);
        assert_eq!(by_text("upper"), Some(("deck", "up")));
        assert_eq!([by_text("deck"), by_text("keep it please"), by_text("?")], [None; 3]);
        let by_keys = |keys| pressed_by_keys(&offers, keys).map(|offer| offer.id.as_str());
        assert_eq!(["0", "1", "2", "3", "*"].map(by_keys), [None, Some("keep"), Some("drop"), None, None]);
    }

    #[test]
    fn a_label_that_two_buttons_share_presses_neither() {
        let offers = offers("CAROUSEL:\n  - buttons: [{ id: a, label: Book }]\n  - buttons: [{ id: b, label: Book }]");
        assert_eq!(pressed_by_text(&offers, "book"), None);
        assert_eq!(pressed_by_keys(&offers, "2").unwrap().id, "b");
    }
}
