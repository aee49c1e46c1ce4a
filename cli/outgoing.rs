//! The options for outgoing calls, which `serve` and `run` share.

use std::num::NonZeroU32;
use std::time::Duration;

use clap::{ArgGroup, Args};
use gatherflow_server::{ModelConfig, OutgoingConfig};

use crate::exit::Stop;
use crate::options::variable;

#[derive(Args)]
#[command(next_help_heading = "Outgoing calls")]
#[command(group(ArgGroup::new("any_model").args(["model_url", "embedding_url"]).multiple(true)))]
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

    /// An OpenAI-compatible endpoint whose embeddings route doubtful requests. Its key is GATHERFLOW_EMBEDDING_KEY
    #[arg(long, value_name = "URL", requires = "embedding_model")]
    embedding_url: Option<String>,

    /// The model's name at --embedding-url
    #[arg(long, value_name = "NAME", requires = "embedding_url")]
    embedding_model: Option<String>,

    /// How long to wait for a model before going on without it [default: 5000]
    #[arg(long, value_name = "MS", requires = "any_model")]
    model_timeout_ms: Option<NonZeroU32>,
}

impl Outgoing {
    pub(crate) fn config(&self) -> Result<OutgoingConfig, Stop> {
        let mut config = OutgoingConfig::default();
        config.allowed_hosts.clone_from(&self.allow_host);
        config.model = self.endpoint(&self.model_url, &self.model, "GATHERFLOW_MODEL_KEY")?;
        config.embedding_model =
            self.endpoint(&self.embedding_url, &self.embedding_model, "GATHERFLOW_EMBEDDING_KEY")?;
        Ok(config)
    }

    fn endpoint(&self, url: &Option<String>, name: &Option<String>, key: &str) -> Result<Option<ModelConfig>, Stop> {
        let (Some(url), Some(name)) = (url, name) else { return Ok(None) };
        let mut model = ModelConfig::new(url, name);
        model.key = variable(key)?;
        model.timeout = self.model_timeout_ms.map_or(model.timeout, |ms| Duration::from_millis(ms.get().into()));
        Ok(Some(model))
    }
}
