//! A compiled flow: shared, immutable, and all that the runtime reads.

mod binding;
mod collect_data;
mod field;
mod language;
mod message;
mod parameter_type;
mod rich;
mod secure;
mod tool;
mod voice;

pub(crate) use binding::{
    Auth, Binding, BindingText, BodyType, Braces, DEFAULT_TIMEOUT_MS, Part, Payload, PlaceholderFault, Variable,
};
pub(crate) use collect_data::{COLLECT_DATA, collect_data_form};
pub(crate) use field::{Activation, ExternalTable, Field, Inference, Lookup, ModelUse, Writers};
pub(crate) use language::ByLanguage;
pub(crate) use message::{Catalogue, Message, Messages};
pub(crate) use parameter_type::{Member, ParameterType};
pub(crate) use rich::{Content, Format, RichContent};
pub(crate) use secure::{Cancel, Occasion, Receipt, SecureCall, SecureField, SecureInput, SecurePrompt, SecureRule};
pub(crate) use tool::{Parameter, Process, Tool, Unmet};
pub(crate) use voice::{Asr, Delivery, Dtmf, FinishKeyAlone, Hearing, NoInput, Terms, VocabularyMode, Voice};
