//! Lookup tables that the caller holds. Each value is a request, like a tool call.

use super::machine::{Machine, Next};
use super::stack::{Proposal, Reading};
use super::variables::Writer;
use crate::program::{Field, Gather};
use crate::understand::Reason;
use crate::value::{Object, Value};

/// Who stores a value that had to wait for the caller. One that the user may not give was inferred.
pub(super) fn writer_after_wait(field: &Field) -> Writer {
    if field.writers.user_input { Writer::User } else { Writer::System }
}

impl<'a> Machine<'a> {
    #[cold]
    pub(super) fn request_lookup(&mut self, gather: &Gather, proposal: &Proposal) {
        let Some(lookup) = gather.fields.get(&proposal.field).and_then(|field| field.lookup.as_ref()) else { return };
        let mut arguments = Object::from([("value".into(), proposal.value.clone())]);
        arguments.extend(lookup.field.as_ref().map(|field| ("field".into(), field.into())));
        let id = self.next_call_id();
        self.request(id, &format!("lookup:{}", lookup.table), &arguments);
    }

    /// `result` is null if the lookup failed, which counts as a miss.
    pub(super) fn finish_lookup(&mut self, gather: &'a Gather, mut reading: Reading, result: &Value) -> Next {
        let proposal = (!reading.lookups.is_empty()).then(|| reading.lookups.remove(0));
        if let Some((field, mut proposal)) = proposal.and_then(|it| Some((gather.fields.get(&it.field)?, it))) {
            if result.get("found") == Value::Bool(true) {
                let matched = result.get("matched_value");
                if matched.is_filled() {
                    proposal.value = self.proposal(field, &matched, None).value;
                }
                self.store(field, proposal, writer_after_wait(field), &mut reading);
            } else {
                self.trace("lookup_validation_failed").with("field", field.name());
                self.reject(field.name(), Reason::InvalidValue, &mut reading);
            }
        }
        self.settle(gather, reading)
    }
}
