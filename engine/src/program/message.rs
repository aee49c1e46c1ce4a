//! What an agent says.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{ByLanguage, RichContent, Voice};
use crate::expr::Template;
use crate::source::Span;
use crate::value::Name;

/// A text, and all that is written under it. Cheap to clone, since a named template is copied to each use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message {
    pub(crate) span: Span,
    pub(crate) text: Template,
    /// `MESSAGE_KEY`.
    pub(crate) key: Option<Name>,
    pub(crate) voice: Voice,
    pub(crate) rich: Option<Arc<RichContent>>,
}

impl Message {
    pub(crate) fn plain(text: Template, span: Span) -> Self {
        Self { span, text, key: None, voice: Voice::default(), rich: None }
    }

    /// The text without its placeholders.
    pub(crate) fn authored_words(&self) -> String {
        self.text.authored_words()
    }

    /// Visits each variable that the text reads.
    pub(crate) fn each_path(&self, visit: &mut dyn FnMut(&[Name], Span)) {
        self.text.each_path(visit);
    }

    /// Whether an element or a quick reply has this id, written out.
    pub(crate) fn offers(&self, id: &str) -> bool {
        self.rich.as_ref().is_some_and(|rich| rich.offers(id))
    }

    /// Takes the `PLAIN_TEXT` and `SSML` of its step, or for a prompt of its field, unless it has its own.
    pub(crate) fn with_step_speech(self, step: &Voice) -> Message {
        Self { voice: self.voice.over(&step.words()), ..self }
    }
}

/// Messages by key.
pub(crate) type Catalogue = IndexMap<Name, Message>;

/// One agent's `MESSAGES` and catalogues.
#[derive(Clone, Debug, Default)]
pub(crate) struct Messages {
    /// The agent's own catalogues come before the shared ones.
    pub(crate) catalogues: ByLanguage<Arc<Catalogue>>,
    pub(crate) section: Catalogue,
}

impl Messages {
    pub(crate) fn named(&self, key: &str, locale: &str) -> Option<&Message> {
        self.translation(key, locale).or_else(|| self.section.get(key))
    }

    /// What the catalogues alone have for a key, a text or an option.
    pub(crate) fn translation(&self, key: &str, locale: &str) -> Option<&Message> {
        self.catalogues.matching(locale).find_map(|catalogue| catalogue.get(key))
    }

    /// The text that the message's key names, else its own, in translation if a catalogue has one.
    pub(crate) fn text_of<'a>(&'a self, message: &'a Message, locale: &str) -> &'a Template {
        let named = message.key.as_ref().and_then(|key| self.named(key, locale));
        let text = &named.unwrap_or(message).text;
        text.written().and_then(|written| self.translation(written, locale)).map_or(text, |message| &message.text)
    }

    /// Whether it is only a key, and nothing has a text for that key.
    pub(crate) fn is_untranslated_key(&self, message: &Message, locale: &str) -> bool {
        message.key.is_some() && self.text_of(message, locale).as_constant().is_some_and(|text| text.is_empty())
    }
}
