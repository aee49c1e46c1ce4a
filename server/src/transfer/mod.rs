//! Passing a call on: where it goes, and what whoever answers is told. Nothing here knows a carrier's format.

mod context;
mod destinations;
mod line;

pub(crate) use context::{SipHeaders, Transfer};
pub(crate) use destinations::{Destination, Destinations, is_e164, phone_number};
pub(crate) use line::{is_unprintable, one_line};

use crate::service::IdempotencyKey;

/// A flow whose step for an unanswered transfer only transfers again would never stop, and each round is a webhook.
pub(crate) const MAX_UNANSWERED: u32 = 5;

/// The key of a hang-up that came while a transfer rang. It makes that input count once, and tells it from any other
/// hang-up. No client of the API can send it, since no header holds a line break.
pub(crate) fn abandonment_key() -> IdempotencyKey {
    IdempotencyKey::digest(b"transfer\nabandoned")
}
