//! Expressions and templates: one language for conditions, values and `{{…}}`.
//!
//! Authored text is parsed once, into an [`Expr`], a [`Condition`] or a [`Template`], and evaluated against a [`Scope`].
//! A value is never parsed, so nothing that a user says can become an expression.

mod bounded_text;
mod condition;
mod eval;
mod function;
mod operator;
mod parse;
mod scope;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod uses;

pub(crate) use condition::Condition;
pub(crate) use eval::EvalError;
pub(crate) use function::Function;
pub(crate) use parse::Parsing;
pub(crate) use scope::{Bound, RECENT_MESSAGES, Scope, split_mix};
pub(crate) use template::{Escape, TagTree, Template, escape_xml};
pub(crate) use tree::{Arithmetic, Comparison, Expr, Kind, Logic, Test, VariablePath};
pub(crate) use uses::{KnownNames, SYSTEM_VARIABLES, Use, check_uses};
