//! A session that holds part of a `SECURE_INPUT`, which stays in memory since it may not be stored.

use std::num::NonZeroUsize;
use std::time::Duration;

use gatherflow_engine::Session;
use zeroize::Zeroizing;

use super::recent::Recent;

const MAX_HELD: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();
const LIFETIME: Duration = Duration::from_secs(5 * 60);

#[derive(Clone)]
pub(super) struct Held {
    /// It is out of date once another server has moved the session past this.
    pub(super) position: u32,
    pub(super) session: Session,
    /// The latest turn, with the arguments that the store does not get.
    pub(super) turn: Zeroizing<String>,
}

/// If a session is dropped from it, the flow asks for the secure input again.
pub(super) fn sessions() -> Recent<Held> {
    Recent::new(MAX_HELD, LIFETIME)
}
