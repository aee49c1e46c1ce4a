//! A compiled flow: shared, immutable, and all that the runtime reads.

mod field;
mod message;
mod voice;

pub(crate) use field::{Activation, Field, Inference, Lookup, ModelUse, Writers};
pub(crate) use message::Message;
pub(crate) use voice::Voice;
