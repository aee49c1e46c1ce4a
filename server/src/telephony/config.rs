//! How phone calls are set up.

use secrecy::SecretString;
use url::{Position, Url};

use super::carrier::Carrier;
use super::jambonz::Jambonz;
use super::twilio::Twilio;
use crate::error::Error;

/// The most digits that a number has, by E.164.
const MAX_NUMBER_DIGITS: usize = 15;

/// Phone calls. A carrier's routes are off until it has a secret here. It holds secrets, so it has no `Debug`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct PhoneConfig {
    /// Where carriers reach this server, such as `https://ivr.example.com`. Any secret needs it.
    pub public_url: Option<String>,
    /// Who takes a call that is escalated or handed off: a number with its country code, or a SIP URI.
    pub transfer_to: Option<String>,
    /// The auth token of the Twilio account.
    pub twilio_auth_token: Option<String>,
    /// The secret of a Twilio shared key, for webhooks that are signed with one.
    pub twilio_shared_key: Option<String>,
    /// The webhook secret of the jambonz account.
    pub jambonz_secret: Option<String>,
}

/// The settings that all carriers share.
#[derive(Clone)]
pub(super) struct Line {
    public_url: Url,
    pub(super) transfer_to: Option<Destination>,
}

#[derive(Clone)]
pub(super) enum Destination {
    Number(String),
    Sip(String),
}

/// A carrier that is on, and its settings.
type CarrierLine = (Box<dyn Carrier>, Line);

impl PhoneConfig {
    pub(super) fn carriers(&self) -> Result<Vec<CarrierLine>, Error> {
        let public_url = self.public_url.as_deref().map(public_url).transpose()?;
        let transfer_to = self.transfer_to.as_deref().map(Destination::parse).transpose()?;
        let twilio = Twilio::new(
            secret(&self.twilio_auth_token, "GATHERFLOW_TWILIO_AUTH_TOKEN")?,
            secret(&self.twilio_shared_key, "GATHERFLOW_TWILIO_SHARED_KEY")?,
        );
        let jambonz = secret(&self.jambonz_secret, "GATHERFLOW_JAMBONZ_SECRET")?.map(Jambonz::new);
        let carriers = [twilio.map(boxed), jambonz.map(boxed)].into_iter().flatten();
        let no_url = "phone calls need --public-url: the URL at which the carrier reaches this server";
        let line = public_url.map(|public_url| Line { public_url, transfer_to });
        carriers.map(|carrier| Ok((carrier, line.clone().ok_or_else(|| Error::Setup(no_url.to_owned()))?))).collect()
    }
}

impl Line {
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
        // In `+44 (0)20`, the 0 is not dialled.
        let number = text.replace("(0)", "").replace([' ', '-', '.', '(', ')'], "");
        let digits = number.strip_prefix('+').unwrap_or_default();
        if (1..=MAX_NUMBER_DIGITS).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Self::Number(number));
        }
        let expected = "a number with its country code, such as +12025550143, or a URI such as sip:desk@example.com";
        Err(Error::Setup(format!("--transfer-to must be {expected}")))
    }
}

fn boxed(carrier: impl Carrier + 'static) -> Box<dyn Carrier> {
    Box::new(carrier)
}

fn public_url(text: &str) -> Result<Url, Error> {
    let is_plain = |url: &Url| {
        let has_user = !url.username().is_empty() || url.password().is_some();
        matches!(url.scheme(), "http" | "https") && !has_user && url.query().is_none() && url.fragment().is_none()
    };
    let expected = "--public-url must be like https://ivr.example.com, with no user, query or fragment";
    Url::parse(text).ok().filter(is_plain).ok_or_else(|| Error::Setup(expected.to_owned()))
}

/// Anyone could sign with an empty secret.
fn secret(text: &Option<String>, variable: &str) -> Result<Option<SecretString>, Error> {
    match text.as_deref().map(str::trim) {
        Some("") => Err(Error::Setup(format!("{variable} is empty: give it a value, or unset it"))),
        text => Ok(text.map(SecretString::from)),
    }
}
