//! The checked settings that all carriers share.

use url::{Position, Url};

use crate::error::Error;

#[derive(Clone)]
pub(super) struct PhoneSettings {
    public_url: Url,
    pub(super) transfer_to: Option<Destination>,
    pub(super) caller_id: Option<String>,
}

#[derive(Clone)]
pub(super) enum Destination {
    Number(String),
    Sip(String),
}

impl PhoneSettings {
    /// None without a public URL. The others are checked even so.
    pub(super) fn parse(
        url: Option<&str>,
        transfer_to: Option<&str>,
        caller_id: Option<&str>,
    ) -> Result<Option<Self>, Error> {
        let public_url = url.map(parse_public_url).transpose()?;
        let transfer_to = transfer_to.map(Destination::parse).transpose()?;
        let caller_id = caller_id.map(parse_caller_id).transpose()?;
        Ok(public_url.map(|public_url| Self { public_url, transfer_to, caller_id }))
    }

    pub(super) fn voice_url(&self, carrier: &str) -> String {
        format!("{}/{carrier}/voice", self.public_url.as_str().trim_end_matches('/'))
    }

    /// The URL that a request for `target` was sent to, without its port and with it.
    pub(super) fn public_urls(&self, target: &str) -> [String; 2] {
        let url = &self.public_url;
        let (host, prefix) = (&url[..Position::AfterHost], url.path().trim_end_matches('/'));
        let port = url.port_or_known_default().unwrap_or_default();
        [format!("{host}{prefix}{target}"), format!("{host}:{port}{prefix}{target}")]
    }
}

impl Destination {
    fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Some((scheme, address)) = text.split_once(':')
            && let scheme @ ("sip" | "sips") = scheme.to_ascii_lowercase().as_str()
            && !address.is_empty()
            && address.bytes().all(|byte| byte.is_ascii_graphic())
        {
            return Ok(Self::Sip(format!("{scheme}:{address}")));
        }
        if let Some(number) = phone_number(text) {
            return Ok(Self::Number(number));
        }
        let expected = "a number with its country code, such as +12025550143, or a URI such as sip:desk@example.com";
        Err(Error::Setup(format!("--transfer-to must be {expected}")))
    }
}

fn parse_caller_id(text: &str) -> Result<String, Error> {
    let expected = "--caller-id must be a number with its country code, such as +12025550199";
    phone_number(text).ok_or_else(|| Error::Setup(expected.to_owned()))
}

/// A number as people write it, in E.164.
fn phone_number(text: &str) -> Option<String> {
    // In `+44 (0)20`, the 0 is not dialled.
    Some(text.trim().replace("(0)", "").replace([' ', '-', '.', '(', ')'], "")).filter(|number| is_e164(number))
}

/// Whether `number` is a `+` and up to 15 digits.
pub(super) fn is_e164(number: &str) -> bool {
    let digits = number.strip_prefix('+').unwrap_or_default();
    (1..=15).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_public_url(text: &str) -> Result<Url, Error> {
    let is_plain = |url: &Url| {
        let has_user = !url.username().is_empty() || url.password().is_some();
        matches!(url.scheme(), "http" | "https") && !has_user && url.query().is_none() && url.fragment().is_none()
    };
    let expected = "--public-url must be like https://ivr.example.com, with no user, query or fragment";
    Url::parse(text).ok().filter(is_plain).ok_or_else(|| Error::Setup(expected.to_owned()))
}
