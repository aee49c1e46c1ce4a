//! How phone calls are set up.

use secrecy::SecretString;

use super::carrier::Carrier;
use super::jambonz::Jambonz;
use super::settings::PhoneSettings;
use super::twilio::Twilio;
use crate::error::Error;
use crate::flows::Catalog;
use crate::transfer::Destinations;

/// Phone calls. A carrier's routes are off until it has a secret here. It holds secrets, so it has no `Debug`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct PhoneConfig {
    /// Where carriers reach this server, such as `https://ivr.example.com`. Any secret needs it.
    pub public_url: Option<String>,
    /// Who takes a call that is escalated or handed off: a number with its country code, or a SIP URI.
    pub transfer_to: Option<String>,
    /// Queues and remote agents, each with a number or URI of its own, which wins over [`PhoneConfig::transfer_to`].
    pub destinations: Vec<(String, String)>,
    /// Whether to connect a transfer at once, without first speaking its context to whoever answers.
    pub no_whisper: bool,
    /// The number that a transfer comes from, with its country code. Without it, the caller's.
    pub caller_id: Option<String>,
    /// The auth token of the Twilio account.
    pub twilio_auth_token: Option<String>,
    /// The secret of a Twilio shared key, for webhooks that are signed with one.
    pub twilio_shared_key: Option<String>,
    /// The webhook secret of the jambonz account.
    pub jambonz_secret: Option<String>,
}

/// A carrier that is on, and its settings.
type EnabledCarrier = (Box<dyn Carrier>, PhoneSettings);

impl PhoneConfig {
    pub(crate) fn checked_destinations(&self) -> Result<Destinations, Error> {
        Destinations::parse(self.transfer_to.as_deref(), &self.destinations)
    }

    /// Refuses flows with a transfer that has nowhere to go.
    pub(crate) fn check_flows(&self, catalog: &Catalog) -> Result<(), Error> {
        self.checked_destinations()?.check(catalog, !self.carriers()?.is_empty())
    }

    pub(super) fn carriers(&self) -> Result<Vec<EnabledCarrier>, Error> {
        let (url, caller_id) = (self.public_url.as_deref(), self.caller_id.as_deref());
        let settings = PhoneSettings::parse(url, self.checked_destinations()?, caller_id, !self.no_whisper)?;
        let twilio = Twilio::new(
            secret(&self.twilio_auth_token, "GATHERFLOW_TWILIO_AUTH_TOKEN")?,
            secret(&self.twilio_shared_key, "GATHERFLOW_TWILIO_SHARED_KEY")?,
        );
        let jambonz = secret(&self.jambonz_secret, "GATHERFLOW_JAMBONZ_SECRET")?.map(Jambonz::new);
        let carriers = [twilio.map(boxed), jambonz.map(boxed)].into_iter().flatten();
        let no_url = "phone calls need --public-url: the URL at which the carrier reaches this server";
        carriers
            .map(|carrier| Ok((carrier, settings.clone().ok_or_else(|| Error::Setup(no_url.to_owned()))?)))
            .collect()
    }
}

fn boxed(carrier: impl Carrier + 'static) -> Box<dyn Carrier> {
    Box::new(carrier)
}

/// Anyone could sign with an empty secret.
fn secret(text: &Option<String>, variable: &str) -> Result<Option<SecretString>, Error> {
    match text.as_deref().map(str::trim) {
        Some("") => Err(Error::Setup(format!("{variable} is empty: give it a value, or unset it"))),
        text => Ok(text.map(SecretString::from)),
    }
}
