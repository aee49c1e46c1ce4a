//! The edit that answers a diagnostic.

use gatherflow_conformance::Edit;
use gatherflow_engine::Diagnostic;

use crate::text::{is_in_word, slice};

pub(crate) struct QuickFix {
    pub(crate) title: String,
    pub(crate) edit: Edit,
    /// `check --fix` would make it too.
    pub(crate) is_certain: bool,
}

/// `text` is that of the diagnostic's file.
pub(crate) fn quick_fix(diagnostic: &Diagnostic, text: &str) -> Option<QuickFix> {
    let help = diagnostic.help.as_deref().unwrap_or(diagnostic.code);
    if let Some(fix) = &diagnostic.fix {
        let edit = Edit { bytes: fix.bytes.clone(), replacement: fix.replacement.clone() };
        return Some(QuickFix { title: format!("Fix: {help}"), edit, is_certain: true });
    }
    // A guess at a misspelt word is too unsure for `check --fix`, but here a person chooses it.
    let meant = help.strip_prefix("did you mean `")?.strip_suffix("`?")?;
    let underlined = slice(text, diagnostic.bytes.clone());
    let first_word = underlined.split(|it| !is_in_word(it)).next();
    let whole = Some(underlined).filter(|it| it.chars().all(|it| is_in_word(it) || it == '-' || it == ' '));
    let misspelt = whole.into_iter().chain(first_word).find(|it| diagnostic.message.contains(&format!("`{it}`")))?;
    let start = diagnostic.bytes.start;
    let edit = Edit { bytes: start..start + misspelt.len(), replacement: meant.to_owned() };
    Some(QuickFix { title: format!("Change to `{meant}`"), edit, is_certain: false })
}
