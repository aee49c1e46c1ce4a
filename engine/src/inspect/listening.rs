//! How the active agent listens.

use super::fields::Field;
use crate::session::Session;

/// Below this confidence, a reply to the field, or to a question about none, is in doubt.
pub fn min_confidence(session: &Session, field: Option<&Field>) -> f64 {
    session.program.0[session.state.active.agent].min_confidence(field.map(Field::compiled))
}

/// Whether it takes requests to the line of this kind, such as `repeat`.
pub fn takes_request(session: &Session, kind: &str) -> bool {
    session.program.0[session.state.active.agent].repairs.keys().any(|taken| taken.name() == kind)
}
