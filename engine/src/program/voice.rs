//! How to speak and listen on a call.

/// The `VOICE`, `ASR` and `DTMF` settings written in one place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Voice {}
