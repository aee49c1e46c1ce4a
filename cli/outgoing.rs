//! The options for outgoing calls, which `serve` and `run` share.

use std::num::NonZeroU32;
use std::time::Duration;

use clap::Args;
use gatherflow_server::{ModelConfig, OutgoingConfig};

use crate::exit::Stop;
use crate::options::variable;

#[derive(Args)]
#[command(next_help_heading = "Outgoing calls")]
pub(crate) struct Outgoing {
    /// Let tools reach this name or IP address, though it is loopback or private; repeat for more
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_host: Vec<String>,

    /// An OpenAI-compatible endpoint to help read replies, such as http://localhost:8081/v1. Its key is
    /// GATHERFLOW_MODEL_KEY
    #[arg(long, value_name = "URL", requires = "model")]
    model_url: Option<String>,

    /// The model's name at --model-url
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,

    /// How long to wait for the model before going on without it [default: 5000]
    #[arg(long, value_name = "MS", requires = "model_url")]
    model_timeout_ms: Option<NonZeroU32>,
}

impl Outgoing {
    pub(crate) fn config(&self) -> Result<OutgoingConfig, Stop> {
        let mut config = OutgoingConfig::default();
        config.allowed_hosts.clone_from(&self.allow_host);
        if let (Some(url), Some(name)) = (&self.model_url, &self.model) {
            let model = config.model.insert(ModelConfig::new(url, name));
            model.key = variable("GATHERFLOW_MODEL_KEY")?;
            model.timeout = self.model_timeout_ms.map_or(model.timeout, |ms| Duration::from_millis(ms.get().into()));
        }
        Ok(config)
    }
}
