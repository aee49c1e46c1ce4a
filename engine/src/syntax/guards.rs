//! Keys that protect something. To skip one for a slip would run the flow unprotected, so that is an error.

use super::Node;
use crate::diagnostic::{Code, Report, nearest};

/// They hide a value, refuse one, or stand between the user and a call.
const GUARDS: &[&str] = &[
    "sensitive",
    "sensitive_display",
    "mask_config",
    "show_first",
    "show_last",
    "transient",
    "result_secrets",
    "store_result",
    "secure_input",
    "session_idle_timeout",
    "type",
    "validate",
    "validation",
    "options",
    "min",
    "max",
    "must_match",
    "satisfied_by",
    "max_retries",
    "max_attempts",
    "confirm",
    "confirmation",
    "infer_confirm",
    "require",
    "side_effects",
    "effect",
    "idempotency_header",
    "auth",
    "check",
    "when",
    "condition",
    "enabled_when",
    "success_when",
];

/// These mean nothing else anywhere, so one in the wrong block was meant for another.
const UNMISTAKABLE: [&str; 4] = ["sensitive", "must_match", "secure_input", "result_secrets"];
/// Some guards, and what other tools call them.
const OTHER_NAMES: [(&str, &[&str]); 7] = [
    ("sensitive", &["secret", "private", "secure", "pii", "redact", "mask", "masked", "confidential"]),
    ("validate", &["pattern", "regex", "regexp"]),
    ("options", &["choices", "allowed_values", "one_of"]),
    ("min", &["minimum", "min_value"]),
    ("max", &["maximum", "max_value"]),
    ("confirm", &["require_confirmation", "requires_confirmation", "needs_confirmation", "requires_approval"]),
    ("check", &["if", "require", "precondition"]),
];

fn is_guard(key: &str) -> bool {
    GUARDS.iter().any(|guard| guard.eq_ignore_ascii_case(key))
}

/// Reports `node`, which its block does not take, if it was meant as a guard. `known` are the keys of that block.
pub(super) fn report_misspelt(node: &Node, known: &[&str], report: &mut Report) -> bool {
    let guard = OTHER_NAMES.iter().find(|(_, names)| names.iter().any(|name| node.is(name)));
    let synonym = guard.and_then(|(guard, _)| known.iter().copied().find(|key| key.eq_ignore_ascii_case(guard)));
    let help = match synonym.or_else(|| nearest(node.key(), known.iter().copied())) {
        Some(meant) if is_guard(meant) => format!("did you mean `{meant}`?"),
        None if nearest(node.key(), UNMISTAKABLE).is_some() => "move it to the block that it is meant for".to_owned(),
        _ => return false,
    };
    let message = format!("`{}` is not a key of this block, so it would guard nothing", node.key());
    report.add(Code::GuardSkipped, node.span(), message).help(help);
    true
}

/// The code for a key that is indented under a line that takes none.
pub(super) fn code_for_skipped(node: &Node) -> Code {
    let is_meant = is_guard(node.key()) || nearest(node.key(), UNMISTAKABLE).is_some();
    if is_meant { Code::GuardSkipped } else { Code::UnknownKey }
}
