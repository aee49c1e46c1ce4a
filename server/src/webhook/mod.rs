//! Tells the operator's own system how each conversation ends.
//!
//! `event` words the notice, which the store writes in the ending's own transaction. `delivery` posts it from there
//! until it is accepted, signed by `signature`.

mod delivery;
mod event;
mod signature;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use delivery::Courier;
pub(crate) use event::Events;

/// Where endings are posted. It holds a secret, so it has no `Debug`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct WebhookConfig {
    /// Without it, no webhook is sent or stored.
    pub url: Option<String>,
    /// `whsec_` and 24 to 64 bytes in base64. With commas between several, each signs.
    pub secrets: Option<String>,
}
