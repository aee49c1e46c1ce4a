//! Who may chat, and with which flows.

use super::embedding;
use crate::config::Config;
use crate::error::Error;
use crate::flows::Catalog;

pub(super) enum Audience {
    /// With every flow, as through the API of a server that has no token.
    ThisMachine,
    /// With the flows of these names.
    Anyone(Vec<String>),
}

impl Audience {
    /// None if there is no page. A server with a token may stand behind a proxy that makes every request look local, so
    /// it serves only the chats that were made public.
    pub(super) fn of(config: &Config) -> Option<Self> {
        if !config.chat {
            None
        } else if config.dev || config.token.is_none() {
            Some(Self::ThisMachine)
        } else {
            (!config.public_chats.is_empty()).then(|| Self::Anyone(config.public_chats.clone()))
        }
    }

    pub(super) fn may_use(&self, flow: &str) -> bool {
        match self {
            Self::ThisMachine => true,
            Self::Anyone(flows) => flows.iter().any(|name| name == flow),
        }
    }
}

/// Refuses public chats that cannot be served as they were asked for.
pub(crate) fn check(config: &Config, catalog: &Catalog) -> Result<(), Error> {
    if embedding::ancestors(config)?.is_some() && Audience::of(config).is_none() {
        return Err(Error::Setup("--embed-origin: there is no chat to embed; name one with --public-chat".to_owned()));
    }
    let names = catalog.names();
    if let Some(unknown) = config.public_chats.iter().find(|name| !names.contains(name)) {
        let names = names.join(", ");
        return Err(Error::Setup(format!("--public-chat: no flow is called `{unknown}`; the flows are: {names}")));
    }
    if !config.public_chats.is_empty() && config.token.is_none() {
        let rule =
            "with --public-chat other machines reach this server, so the API needs a token: set GATHERFLOW_TOKEN";
        return Err(Error::Setup(rule.to_owned()));
    }
    Ok(())
}
