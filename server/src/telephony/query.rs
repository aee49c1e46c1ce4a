//! The query of a webhook's URL. It says where in the call the carrier is, and carries what must last from one webhook
//! to the next, since the server keeps nothing of a call but its session.

use url::form_urlencoded;

use super::voice::{SpeechDefaults, standard_tag};

#[derive(Clone, Default)]
pub(super) struct WebhookQuery {
    /// The revision whose reply gave out this URL, or 0 in a call's first request.
    pub(super) turn: u32,
    /// The carrier has come back for the rest of that turn, and brings no input.
    pub(super) wait: bool,
    /// How many of that turn's messages it has spoken.
    pub(super) said: usize,
    /// The last answer ended at its last digit, so the caller may still press the terminator out of habit.
    pub(super) after_full_entry: bool,
    /// The recogniser has failed at this question, which was asked again for the keypad alone.
    pub(super) keys_only: bool,
    /// How many transfers have gone unanswered since the caller was last asked anything.
    pub(super) unanswered: u32,
    /// In the first request: the flow to begin.
    pub(super) flow: Option<String>,
    pub(super) locale: Option<String>,
    pub(super) defaults: SpeechDefaults,
}

impl WebhookQuery {
    /// None if a count is not a number.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut query = Self::default();
        for (name, value) in form_urlencoded::parse(text.as_bytes()) {
            match name.as_ref() {
                "turn" => query.turn = value.parse().ok()?,
                "wait" => query.wait = value == "1",
                "said" => query.said = value.parse().ok()?,
                "full" => query.after_full_entry = value == "1",
                "keys" => query.keys_only = value == "1",
                "unanswered" => query.unanswered = value.parse().ok()?,
                "flow" => query.flow = Some(value.into_owned()),
                "locale" => query.locale = Some(standard_tag(&value)),
                _ => {
                    if let Some((_, setting)) = query.defaults.by_name().into_iter().find(|(known, _)| *known == name) {
                        *setting = Some(value.into_owned());
                    }
                }
            }
        }
        Some(query)
    }

    /// That of a URL which a reply gave out.
    pub(super) fn in_url(url: &str) -> Self {
        url.split_once('?').and_then(|(_, query)| Self::parse(query)).unwrap_or_default()
    }

    /// The same call's query for the answer to `turn`.
    pub(super) fn at(&self, turn: u32) -> Self {
        Self { turn, locale: self.locale.clone(), defaults: self.defaults.clone(), ..Self::default() }
    }

    /// The revision that the reply to this webhook is made from.
    pub(super) fn leads_to(&self) -> u32 {
        self.turn.saturating_add(u32::from(!self.wait))
    }

    pub(super) fn into_text(mut self) -> String {
        let flag = |is_set: bool| is_set.then(|| "1".to_owned());
        let pairs = [
            ("turn", Some(self.turn.to_string())),
            ("wait", flag(self.wait)),
            ("said", (self.said > 0).then(|| self.said.to_string())),
            ("full", flag(self.after_full_entry)),
            ("keys", flag(self.keys_only)),
            ("unanswered", (self.unanswered > 0).then(|| self.unanswered.to_string())),
            ("locale", self.locale),
        ];
        let defaults = self.defaults.by_name().map(|(name, setting)| (name, setting.take()));
        let given = pairs.into_iter().chain(defaults).filter_map(|(name, value)| Some((name, value?)));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
    }
}
