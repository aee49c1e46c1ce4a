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

    /// For phone calls: the number or SIP URI that takes an escalation or a handoff
    #[arg(long, value_name = "NUMBER_OR_URI")]
    transfer_to: Option<String>,

    /// For phone calls: the number that a transfer comes from [default: the caller's]
    #[arg(long, value_name = "NUMBER")]
    caller_id: Option<String>,
}

impl Phone {
    pub(crate) fn config(self) -> Result<PhoneConfig, Stop> {
        let mut config = PhoneConfig::default();
        config.public_url = self.public_url;
        config.transfer_to = self.transfer_to;
        config.caller_id = self.caller_id;
        config.twilio_auth_token = variable("GATHERFLOW_TWILIO_AUTH_TOKEN")?;
        config.twilio_shared_key = variable("GATHERFLOW_TWILIO_SHARED_KEY")?;
        config.jambonz_secret = variable("GATHERFLOW_JAMBONZ_SECRET")?;
        Ok(config)
    }
}
