//! The checked settings that all carriers share.

use url::{Position, Url};

use crate::error::Error;
use crate::transfer::{Destinations, phone_number};

#[derive(Clone)]
pub(super) struct PhoneSettings {
    public_url: Url,
    pub(super) destinations: Destinations,
    pub(super) caller_id: Option<String>,
    pub(super) whispers: bool,
}

impl PhoneSettings {
    /// None without a public URL. The caller id is checked even so.
    pub(super) fn parse(
        url: Option<&str>,
        destinations: Destinations,
        caller_id: Option<&str>,
        whispers: bool,
    ) -> Result<Option<Self>, Error> {
        let public_url = url.map(parse_public_url).transpose()?;
        let caller_id = caller_id.map(parse_caller_id).transpose()?;
        Ok(public_url.map(|public_url| Self { public_url, destinations, caller_id, whispers }))
    }

    /// The same, with the public URL as a WebSocket has it.
    pub(super) fn for_sockets(&self) -> Self {
        let mut settings = self.clone();
        // It cannot fail between these schemes.
        let _ = settings.public_url.set_scheme(if self.public_url.scheme() == "https" { "wss" } else { "ws" });
        settings
    }

    pub(super) fn voice_url(&self, carrier: &str) -> String {
        self.route_url(carrier, "voice")
    }

    pub(super) fn route_url(&self, carrier: &str, route: &str) -> String {
        format!("{}/{carrier}/{route}", self.public_url.as_str().trim_end_matches('/'))
    }

    /// The URL that a request for `target` was sent to, without its port and with it.
    pub(super) fn public_urls(&self, target: &str) -> [String; 2] {
        let url = &self.public_url;
        let (host, prefix) = (&url[..Position::AfterHost], url.path().trim_end_matches('/'));
        let port = url.port_or_known_default().unwrap_or_default();
        [format!("{host}{prefix}{target}"), format!("{host}:{port}{prefix}{target}")]
    }
}

fn parse_caller_id(text: &str) -> Result<String, Error> {
    let expected = "--caller-id must be a number with its country code, such as +12025550199";
    phone_number(text).ok_or_else(|| Error::Setup(expected.to_owned()))
}

fn parse_public_url(text: &str) -> Result<Url, Error> {
    let is_plain = |url: &Url| {
        let has_user = !url.username().is_empty() || url.password().is_some();
        matches!(url.scheme(), "http" | "https") && !has_user && url.query().is_none() && url.fragment().is_none()
    };
    let expected = "--public-url must be like https://ivr.example.com, with no user, query or fragment";
    Url::parse(text).ok().filter(is_plain).ok_or_else(|| Error::Setup(expected.to_owned()))
}
