//! The variables that expressions read, and the warnings that need to know what the agent declares.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Parsing;
use super::parse::lint_dates::compared_weekday;
use super::tree::{Comparison, Expr, Kind, Test};
use crate::diagnostic::{Code, Edit, NameRole, Problem, Report, RewritePiece};
use crate::source::Span;
use crate::value::{Name, Value};

/// The names that the engine binds somewhere, or that come from the caller by convention.
#[rustfmt::skip]
pub(crate) const SYSTEM_VARIABLES: &[&str] = &[
    // Always there
    "all_fields_gathered", "channel", "input", "input_transcript", "intent", "language", "locale", "match",
    "recent_input", "session", "system", "turn_input",
    // From the caller
    "_metadata", "caller", "config", "env", "project_id", "session_id", "tenant_id", "user", "user_id",
    // Gathering
    "_action", "_missing", "_missingList", "_options", "_original", "_validation_errors", "_validation_exceeded",
    "_validation_retries", "form_answers", "secure",
    // Tools, errors, constraints and other agents
    "_abl_constraint_fail_count", "delegate_result", "error", "handoff_from", "params", "result", "tool_args",
    // Built-in messages
    "action_suffix", "cleared_fields", "details", "fields", "priority", "reason",
];

pub(crate) fn is_system_variable(name: &str) -> bool {
    SYSTEM_VARIABLES.contains(&name)
}

/// One mention of a variable.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    /// The variable: `x` in `x.y` and in `session.x`.
    pub(crate) root: Name,
    pub(crate) span: Span,
    role: UseRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum UseRole {
    Read(UsePlace),
    ReadThroughSession,
    /// On the left of `contains`. With the places of both sides, if they can simply change places.
    Searched(Option<[Span; 2]>),
    /// In a comparison that holds when it is unset, with no test of that beside it.
    Ordered,
    /// `{name}` in a text.
    SingleBraced,
}

/// Where an expression is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UsePlace {
    Expression,
    Template,
    /// Within `#each`, where any name may be a key of the item.
    Each,
}

/// What an agent says about a variable's name.
pub(crate) struct KnownNames<'a> {
    pub(crate) is_known: &'a dyn Fn(&str) -> bool,
    /// The variables to suggest for a misspelt name.
    pub(crate) written: &'a IndexSet<Name>,
    pub(crate) is_list: &'a dyn Fn(&str) -> bool,
    pub(crate) is_optional_field: &'a dyn Fn(&str) -> bool,
    pub(crate) has_default: &'a dyn Fn(&str) -> bool,
}

impl Use {
    pub(super) fn single_braced(root: &str, span: Span) -> Use {
        Use { root: root.into(), span, role: UseRole::SingleBraced }
    }

    /// Tells an editor that it reads a variable.
    pub(super) fn mention(&self, report: &mut Report) {
        let is_in_each = self.role == UseRole::Read(UsePlace::Each);
        self.mention_as(if is_in_each { NameRole::ItemOrVariable } else { NameRole::Read }, report);
    }

    /// For a name that something nearer than the agent may bind. Nothing hides `session.x`.
    pub(crate) fn mention_as(&self, role: NameRole, report: &mut Report) {
        match self.role {
            UseRole::Read(_) => report.mention_variable(role, &self.root, self.span),
            UseRole::ReadThroughSession => report.mention_variable(NameRole::Read, &self.root, self.span),
            UseRole::Searched(_) | UseRole::Ordered | UseRole::SingleBraced => {}
        }
    }
}

/// Tells an editor of the variables that `whole` names other than by reading them.
pub(super) fn mention_indirect(whole: &Expr, report: &mut Report) {
    whole.each_path(&mut |path, span| report.mention_parts(path, span));
    for holds_field_names in [&["error", "field"][..], &["_missingList"], &["_validation_exceeded"]] {
        for (field, span) in whole.texts_compared_with(holds_field_names) {
            report.mention_variable(NameRole::Read, &field, span);
        }
    }
}

pub(super) fn record_uses(whole: &Expr, place: UsePlace, cx: &mut Parsing) {
    let mut guarded = BTreeSet::new();
    whole.walk(&mut |expr| guarded.extend(presence_tested(expr)));
    whole.walk(&mut |expr| compared_weekday(expr, cx.report));
    whole.walk(&mut |expr| match &expr.kind {
        Kind::Path(path) => {
            let role = if path.through_session { UseRole::ReadThroughSession } else { UseRole::Read(place) };
            let root = path.names.first().filter(|root| place != UsePlace::Each || !is_each_name(root));
            cx.uses.extend(root.map(|root| Use { root: root.clone(), span: expr.span, role }));
        }
        Kind::Compare(Comparison::Contains, left, right) => {
            if let Some([root]) = left.path_names() {
                // In `a.contains(b)` a bracket follows the item.
                let is_infix = left.span.between(right.span).bytes().len() == " contains ".len()
                    && expr.span.bytes().end - right.span.bytes().end
                        == left.span.bytes().start - expr.span.bytes().start;
                let sides = (is_infix && right.as_literal().is_some()).then_some([left.span, right.span]);
                cx.uses.push(Use { root: root.clone(), span: expr.span, role: UseRole::Searched(sides) });
            }
        }
        Kind::Compare(comparison, left, right) => {
            for (subject, other, comparison) in [(left, right, *comparison), (right, left, mirrored(*comparison))] {
                if subject.path_names().is_some_and(|names| !guarded.contains(names)) {
                    record_unguarded(subject, comparison, other, expr.span, cx);
                }
            }
        }
        _ => {}
    });
}

pub(super) fn is_each_name(name: &str) -> bool {
    matches!(name, "this" | "@index")
}

/// The path that this node tests for being set, or for being null.
fn presence_tested(expr: &Expr) -> Option<&[Name]> {
    match &expr.kind {
        Kind::Test(Test::Set | Test::NotSet, tested) => tested.path_names(),
        Kind::Compare(Comparison::Equal | Comparison::NotEqual, left, right) => {
            path_compared_with(&Value::Null, left, right)
        }
        _ => None,
    }
}

/// The path on one side, if `constant` is on the other.
pub(super) fn path_compared_with<'a>(constant: &Value, left: &'a Expr, right: &'a Expr) -> Option<&'a [Name]> {
    let sides = [(left, right), (right, left)];
    sides.into_iter().find(|(_, other)| other.as_literal() == Some(constant)).and_then(|(path, _)| path.path_names())
}

/// The same comparison with its sides swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        other => other,
    }
}

fn record_unguarded(subject: &Expr, comparison: Comparison, other: &Expr, span: Span, cx: &mut Parsing) {
    let Some(names @ [root, ..]) = subject.path_names() else { return };
    let holds_when_unset = match other.as_literal() {
        Some(bound) => Value::Null.order(bound).is_some_and(|order| comparison.accepts(order)),
        None => matches!(comparison, Comparison::Less | Comparison::LessOrEqual),
    };
    let is_always_text = matches!(&**root, "input" | "turn_input");
    if comparison == Comparison::NotEqual && other.as_literal().and_then(Value::as_text) == Some("") {
        if !is_always_text {
            let guarded = vec![
                "(".into(),
                RewritePiece::Written(subject.span),
                " IS SET AND ".into(),
                RewritePiece::Written(span),
                ")".into(),
            ];
            warn_of_unset(&names.join("."), span, cx.report).edit(Edit::Rewrite(span, guarded));
        }
    } else if holds_when_unset && names.len() == 1 {
        cx.uses.push(Use { root: root.clone(), span, role: UseRole::Ordered });
    }
}

fn warn_of_unset<'r>(path: &str, span: Span, report: &'r mut Report) -> &'r mut Problem {
    report
        .add(Code::UnsetCompared, span, format!("this also holds when `{path}` is unset"))
        .help(format!("put `{path} IS SET AND` before it"))
}

pub(crate) fn check_uses(uses: &[Use], declared: &KnownNames, report: &mut Report) {
    let exists = |name: &str| is_system_variable(name) || (declared.is_known)(name);
    for Use { root, span, role } in uses {
        match role {
            UseRole::Read(UsePlace::Each) => {}
            UseRole::Read(_) | UseRole::ReadThroughSession if (declared.has_default)(root) => {
                let message = format!("`{root}` is unset until the user gives it: its `default` is never stored");
                let help = format!("make the field optional with no `default`, and read it as `COALESCE({root}, …)`");
                report.add(Code::GatherDefaultNotStored, *span, message).help(help);
            }
            UseRole::Read(place) if !exists(root) => warn_of_undefined(root, declared.written, *place, *span, report),
            UseRole::Searched(sides) if (declared.is_list)(root) => {
                let message = format!("`{root}` is a list, so `contains` is always false");
                report.add(Code::ContainsOnList, *span, message).help(format!("write `item IN {root}`")).edit(
                    sides.map(|[list, item]| {
                        Edit::Rewrite(
                            list.to(item),
                            vec![RewritePiece::Written(item), " IN ".into(), RewritePiece::Written(list)],
                        )
                    }),
                );
            }
            UseRole::Ordered if (declared.is_optional_field)(root) => _ = warn_of_unset(root, *span, report),
            UseRole::SingleBraced if exists(root) => {
                let message = format!("single braces are plain text, so the value of `{root}` is not put in");
                let doubled = Edit::Rewrite(*span, vec!["{".into(), RewritePiece::Written(*span), "}".into()]);
                report
                    .add(Code::SingleBrace, *span, message)
                    .help(format!("double them, as in `{{{{{root}}}}}`"))
                    .edit(doubled);
            }
            _ => {}
        }
    }
}

fn warn_of_undefined(name: &str, written: &IndexSet<Name>, place: UsePlace, span: Span, report: &mut Report) {
    let code = if place == UsePlace::Expression { Code::UndefinedConditionVar } else { Code::UndefinedTemplateVar };
    let help = match name.to_lowercase().as_str() {
        literal @ ("true" | "false" | "null") => format!("write `{literal}` in lower case"),
        _ if is_each_name(name) => "it has a value only within `{{#each}}`".to_owned(),
        _ if let Some(help) = report.did_you_mean(name, written.iter().map(|known| &**known)) => help,
        _ => format!("check the spelling, or quote it if it is text; read a value from the caller as `session.{name}`"),
    };
    report.add(code, span, format!("nothing declares or sets `{name}`")).help(help);
}
