//! The query of a webhook's URL, which says where in the call the carrier is.

use url::form_urlencoded;

#[derive(Clone, Default)]
pub(super) struct Hook {
    /// The revision whose reply gave out this URL, or 0 in a call's first request.
    pub(super) turn: u32,
    /// The carrier has come back for the rest of that turn, and brings no input.
    pub(super) wait: bool,
    /// How many of that turn's messages it has spoken.
    pub(super) said: usize,
    /// In the first request: the flow to begin.
    pub(super) flow: Option<String>,
    pub(super) locale: Option<String>,
}

impl Hook {
    /// None if a count is not a number.
    pub(super) fn parse(query: &str) -> Option<Self> {
        let mut hook = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            match name.as_ref() {
                "turn" => hook.turn = value.parse().ok()?,
                "wait" => hook.wait = value == "1",
                "said" => hook.said = value.parse().ok()?,
                "flow" => hook.flow = Some(value.into_owned()),
                "locale" => hook.locale = Some(value.into_owned()),
                _ => {}
            }
        }
        Some(hook)
    }

    /// The same call's hook for the answer to `turn`.
    pub(super) fn at(&self, turn: u32) -> Self {
        Self { turn, locale: self.locale.clone(), ..Self::default() }
    }

    /// The revision that its reply is made from.
    pub(super) fn leads_to(&self) -> u32 {
        self.turn.saturating_add(u32::from(!self.wait))
    }

    pub(super) fn query(&self) -> String {
        let pairs = [
            ("turn", Some(self.turn.to_string())),
            ("wait", self.wait.then(|| "1".to_owned())),
            ("said", (self.said > 0).then(|| self.said.to_string())),
            ("locale", self.locale.clone()),
        ];
        let given = pairs.into_iter().filter_map(|(name, value)| Some((name, value?)));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
    }
}
