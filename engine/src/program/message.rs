//! What an agent says.

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Message {
    pub(crate) span: Span,
}
