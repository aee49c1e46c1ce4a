//! The flag and variable of `serve` for webhooks.

use clap::Args;
use gatherflow_server::WebhookConfig;

use crate::exit::Stop;
use crate::options::variable;

#[derive(Args)]
pub(crate) struct WebhookOptions {
    /// Post each conversation's ending here, signed with GATHERFLOW_WEBHOOK_SECRET
    #[arg(long, value_name = "URL")]
    webhook_url: Option<String>,
}

impl WebhookOptions {
    pub(crate) fn config(self) -> Result<WebhookConfig, Stop> {
        let mut config = WebhookConfig::default();
        config.url = self.webhook_url;
        config.secrets = variable("GATHERFLOW_WEBHOOK_SECRET")?;
        Ok(config)
    }
}
