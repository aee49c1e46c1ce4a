//! A compiled flow: shared, immutable, and all that the runtime reads.

mod field;
mod language;
mod message;
mod rich;
mod secure;
mod voice;

pub(crate) use field::{Activation, ExternalTable, Field, Inference, Lookup, ModelUse, Writers};
pub(crate) use language::ByLanguage;
pub(crate) use message::{Catalogue, Message, Messages};
pub(crate) use rich::{Content, Format, RichContent};
pub(crate) use secure::{Cancel, Occasion, Receipt, SecureCall, SecureField, SecureInput, SecurePrompt, SecureRule};
pub(crate) use voice::{Asr, Delivery, Dtmf, FinishKeyAlone, Hearing, NoInput, Terms, VocabularyMode, Voice};
