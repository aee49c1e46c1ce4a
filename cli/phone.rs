//! The flags and variables of `serve` for phone calls.

use clap::Args;
use gatherflow_server::PhoneConfig;

use crate::exit::Stop;
use crate::options::variable;

#[derive(Args)]
pub(crate) struct Phone {
    /// For phone calls: the URL at which Twilio or jambonz reaches this server
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,

    /// For phone calls: the number or SIP URI of the queue or remote agent NAME, or with no name of all others. Repeatable
    #[arg(long, value_name = "[NAME=]NUMBER_OR_URI")]
    transfer_to: Vec<String>,

    /// For phone calls: connect a transfer at once, without speaking its context to whoever answers
    #[arg(long)]
    no_whisper: bool,

    /// For phone calls: the number that a transfer comes from [default: the caller's]
    #[arg(long, value_name = "NUMBER")]
    caller_id: Option<String>,
}

impl Phone {
    pub(crate) fn config(self) -> Result<PhoneConfig, Stop> {
        let mut config = PhoneConfig::default();
        config.public_url = self.public_url;
        for destination in self.transfer_to {
            // A SIP URI may hold a `=` of its own, after its `:`.
            if let Some((name, address)) = destination.split_once('=').filter(|(name, _)| !is_sip(name)) {
                config.destinations.push((name.to_owned(), address.to_owned()));
            } else if config.transfer_to.replace(destination).is_some() {
                return Err(Stop::Usage(
                    "only one --transfer-to may have no name: write NAME=NUMBER_OR_URI".to_owned(),
                ));
            }
        }
        config.no_whisper = self.no_whisper;
        config.caller_id = self.caller_id;
        config.twilio_auth_token = variable("GATHERFLOW_TWILIO_AUTH_TOKEN")?;
        config.twilio_shared_key = variable("GATHERFLOW_TWILIO_SHARED_KEY")?;
        config.jambonz_secret = variable("GATHERFLOW_JAMBONZ_SECRET")?;
        Ok(config)
    }
}

fn is_sip(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, _)| matches!(scheme.trim().to_lowercase().as_str(), "sip" | "sips"))
}
