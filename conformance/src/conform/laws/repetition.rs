//! A turn comes out the same in another session, and in a restored one.

use super::LawRuling;
use crate::conform::observation::{Bytes, Observation};

pub(super) fn same_bytes(seen: &Observation) -> LawRuling {
    compare(&seen.after.bytes, &seen.twin, "a second session with the same inputs")
}

pub(super) fn save_and_restore(seen: &Observation) -> LawRuling {
    match (&seen.restored, &seen.before) {
        (Some(Err(cause)), _) => Err(format!("the session that was saved before this turn does not open: {cause}")),
        (Some(Ok(restored)), Some(before)) if !before.holds_secure_input => {
            compare(&seen.after.bytes, restored, "a session that was saved and restored before this turn")
        }
        _ => Ok(false),
    }
}

fn compare(expected: &Bytes, other: &Bytes, whose: &str) -> LawRuling {
    if expected.answer != other.answer {
        return Err(format!("{whose} gives another answer"));
    }
    if expected.saved != other.saved {
        return Err(format!("{whose} gives the same answer, but is left in another state"));
    }
    Ok(true)
}
