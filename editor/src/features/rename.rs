//! Renames one thing everywhere, or says why that would change what the flow does.
//!
//! The edited flow is compiled, and must be the same program but for the name.

use std::collections::HashMap;
use std::error::Error;

use gatherflow_conformance::{Edit, Search, verify};
use gatherflow_engine::inspect::{
    MESSAGE_NAMES, Mention, NameKind, NameRole, Survey, is_ending, is_yaml, stays_behind, system_variables,
};
use gatherflow_engine::{Diagnostic, Severity};

use super::keys::keys_around;
use super::names::{FlowNames, is_spelled, noun, shares_scope};
use super::rules::{self, ANY_NAME};
use crate::flow::Project;
use crate::text::{LineIndex, is_in_word, slice};

/// Each with the number of its file.
pub(crate) type Edits = Vec<(usize, Edit)>;

/// Why the thing can have no other name, whichever is chosen.
pub(crate) fn check_renamable(project: &Project, names: &FlowNames, target: &Mention) -> Result<(), String> {
    let name = &target.name;
    if target.kind == NameKind::Variable && system_variables().contains(&&**name) {
        return Err(format!("`{name}` cannot be renamed: the engine has a variable of this name too"));
    }
    let steps = names.all.iter().filter(|it| (it.kind, it.role) == (NameKind::Step, NameRole::Declared));
    let is_shared_step = steps.filter(|step| step.name == *name).count() > 1;
    let is_own_catalogue = |path: &&str| {
        let owner = path.strip_suffix(".json").and_then(|path| path.rsplit('/').next());
        target.kind == NameKind::Agent && owner.is_some_and(|owner| owner.eq_ignore_ascii_case(name))
    };
    if let Some(path) = project.sources().map(|source| source.name()).find(is_own_catalogue) {
        return Err(format!("`{name}` cannot be renamed: {path} is named after it, so change both by hand"));
    }
    let of_any_name = names.all.iter().filter(|it| it.kind == target.kind && it.name == ANY_NAME);
    for mention in names.like(target).chain(of_any_name) {
        let obstacle = match mention.role {
            NameRole::Tied(reason) => reason.to_owned(),
            NameRole::ItemOrVariable => {
                format!("this may be a key of the item; write `this.{name}` or `session.{name}`")
            }
            // A rule's `step == "x"` means that step of every agent.
            NameRole::Read if mention.agent.is_none() && target.kind == NameKind::Step && is_shared_step => {
                "a rule also means another agent's step of this name".to_owned()
            }
            _ => continue,
        };
        return Err(format!("`{name}` cannot be renamed: at {}, {obstacle}", place(project, mention)));
    }
    if names.definitions(target).is_empty() {
        return Err(format!("`{name}` cannot be renamed: this flow does not declare it, so it comes from outside"));
    }
    Ok(())
}

pub(crate) fn rename(project: &Project, names: &FlowNames, target: &Mention, new: &str) -> Result<Edits, String> {
    let old = &*target.name;
    check_renamable(project, names, target)?;
    if new == old {
        return Ok(Vec::new());
    }
    check_free(project, names, target, new)?;
    check_handoffs(project, names, target, new)?;
    let diagnostics = project.diagnostics();
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        let place = format!("{}:{}", error.location.file, error.location.line);
        return Err(format!("mend the error at {place} first: a use of `{old}` could be hidden by it"));
    }
    check_rules(project, target.file)
        .map_err(|cause| format!("mend the rules first, which could hide a use of `{old}`: {cause}"))?;
    let edits = edits_for(project, names, target, new);
    // The same flow, with the arguments that were left out written in.
    let explicit = project.edited(&edits_for(project, names, target, old));
    let checked = explicit.zip(project.edited(&edits)).filter(|(explicit, renamed)| {
        codes(&diagnostics) == codes(&renamed.diagnostics())
            && is_same_program(explicit, renamed, old, new)
            && check_rules(renamed, target.file).is_ok()
    });
    let is_field = names.like(target).any(|it| (it.kind, it.role) == (NameKind::Variable, NameRole::Declared));
    let hint = if is_field { " (a field's name is a hint to the kind of answer that it takes)" } else { "" };
    checked
        .map(|_| edits)
        .ok_or_else(|| format!("the flow would do something else with `{new}` in place of `{old}`{hint}"))
}

fn check_free(project: &Project, names: &FlowNames, target: &Mention, new: &str) -> Result<(), String> {
    const EXPRESSION_WORDS: [&str; 10] =
        ["true", "false", "null", "undefined", "this", "else", "AND", "OR", "NOT", "IMPLIES"];
    let is_name = new.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && new.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_name {
        return Err(format!("`{new}` is no name: use letters, digits and `_`, and do not begin with a digit"));
    }
    let is_reserved = match target.kind {
        NameKind::Variable => system_variables().contains(&new) || EXPRESSION_WORDS.contains(&new),
        NameKind::Step => is_ending(new),
        _ => false,
    };
    if is_reserved {
        return Err(format!("`{new}` already means something in every flow"));
    }
    match names.all.iter().find(|other| other.name == new && shares_scope(target, other)) {
        Some(other) => Err(format!("the {} `{new}` is already in use, at {}", noun(other.kind), place(project, other))),
        None => Ok(()),
    }
}

/// A handoff goes by a variable's name as it runs, which the compiled program does not show.
fn check_handoffs(project: &Project, names: &FlowNames, target: &Mention, new: &str) -> Result<(), String> {
    let has_routes = names.all.iter().any(|it| (it.kind, it.role) == (NameKind::Agent, NameRole::Read));
    if target.kind != NameKind::Variable || !has_routes {
        return Ok(());
    }
    let changes = |has: fn(&str) -> bool| has(&target.name) != has(new);
    if changes(stays_behind) {
        return Err("a handoff leaves behind a variable whose name begins with `_` or `handoff_`".to_owned());
    }
    let is_passed = |it: &Mention| {
        let around = project.source(it.file).map(|source| keys_around(source, names, it.file, it.bytes.start));
        around.is_some_and(|around| around.iter().any(|(_, key)| key == "pass"))
    };
    if changes(|name| MESSAGE_NAMES.contains(&name)) && names.like(target).any(is_passed) {
        return Err(format!("in `PASS`, `{}` default to the user's last message", MESSAGE_NAMES.join("`, `")));
    }
    Ok(())
}

fn edits_for(project: &Project, names: &FlowNames, target: &Mention, new: &str) -> Edits {
    let edit = |mention: &Mention| {
        let (text, end) = (project.text(mention.file), mention.bytes.end);
        if is_spelled(mention) {
            return (mention.file, Edit { bytes: mention.bytes.clone(), replacement: new.to_owned() });
        }
        // A parameter's name is the tool's affair, so the call now has to say where the argument comes from.
        let argument = format!("{}{} {new}", mention.name, if is_yaml(text) { " =" } else { ":" });
        let (bytes, replacement) = match slice(text, mention.bytes.clone()).strip_suffix(')').map(str::trim_end) {
            None => (end..end, format!("({argument})")),
            Some(open) if open.ends_with(['(', ',']) => (end - 1..end, format!("{argument})")),
            Some(_) => (end - 1..end, format!(", {argument})")),
        };
        (mention.file, Edit { bytes, replacement })
    };
    names.like(target).map(edit).collect()
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    let mut codes: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    codes.sort_unstable();
    codes
}

/// Each name must also keep its role: the new one could be caught by a `TRANSFORM`'s item, or by a rule's `status`.
fn is_same_program(before: &Project, after: &Project, old: &str, new: &str) -> bool {
    let [kinds_in_rules, renamed_kinds] = [before, after].map(|project| {
        let mentions = project.rules.iter().flat_map(|source| rules::mentions(0, source.text()));
        mentions.map(|it| it.kind).collect::<Vec<_>>()
    });
    let [before, after] = [before, after].map(|project| Survey::of(&project.bundle, None));
    let roles = |survey: &Survey| {
        // A parameter that the variable used to share its name with is no longer a mention.
        let spelled = survey.mentions.iter().filter(|it| it.role < NameRole::LeftOut);
        spelled.map(|it| (it.kind, it.role)).collect::<Vec<_>>()
    };
    let words = |survey| word_counts(printed(survey), old, new);
    kinds_in_rules == renamed_kinds && roles(&before) == roles(&after) && words(&before) == words(&after)
}

/// The words that point a reply at a field come from its name, and so may change with it. What else the name tells the
/// reader may not: that the answer is a postcode, say, or where a trip starts.
fn printed(survey: &Survey) -> String {
    const POINTING_WORDS: [(&str, &str); 2] = [("Traits { cues: ", ", is_code_like: "), (", counts: [", "]")];
    POINTING_WORDS.into_iter().fold(format!("{:?}", survey.meaning()), |printed, (start, end)| {
        let mut pieces = printed.split(start);
        let first = pieces.next();
        first.into_iter().chain(pieces.map(|piece| piece.split_once(end).map_or(piece, |(_, rest)| rest))).collect()
    })
}

/// How often it has each word, with the two names as one. Order is left out, because some tables are sorted by name.
fn word_counts(printed: String, old: &str, new: &str) -> HashMap<String, usize> {
    let longer_first = if old.len() > new.len() { [old, new] } else { [new, old] };
    let unnamed = longer_first.into_iter().fold(printed, |text, name| {
        let mut pieces = text.split(name);
        let first = pieces.next();
        let later = pieces.flat_map(|piece| [if piece.starts_with(is_in_word) { name } else { "§" }, piece]);
        first.into_iter().chain(later).collect()
    });
    let mut counts = HashMap::new();
    for word in unnamed.split(|mark| !is_in_word(mark) && mark != '§').filter(|word| !word.is_empty()) {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}

/// Everything that its rules name must exist. A search checks that before its first state.
fn check_rules(project: &Project, file: usize) -> Result<(), Box<dyn Error>> {
    if !project.rules.is_empty() {
        let mut search = Search::default();
        (search.rules, search.max_states, search.varies_clock) = (project.read_rules()?, 0, false);
        verify(&project.program(file)?, &search, &[])?;
    }
    Ok(())
}

fn place(project: &Project, mention: &Mention) -> String {
    let line = LineIndex::new(project.text(mention.file)).line_of(mention.bytes.start) + 1;
    format!("{}:{line}", project.source(mention.file).map_or("", |source| source.name()))
}
