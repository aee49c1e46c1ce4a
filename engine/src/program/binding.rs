//! How a tool is called over HTTP, as its declaration says it.
//!
//! A binding's texts are not the language's templates: they read only arguments and the operator's settings, and each
//! value is escaped for the place where it lands.

use super::ParameterType;
use crate::value::Name;

pub(crate) const DEFAULT_TIMEOUT_MS: u32 = 30_000;

/// How one tool, or one external lookup table, is called over HTTP.
///
/// Arguments are treated as a stranger's words: they cannot change the host or the structure of the path, add a header
/// or a query parameter, or break out of their place in the body.
#[derive(Clone)]
pub struct HttpBinding(pub(crate) Box<Binding>);

/// It has no `Debug`, because an author may have written a credential into it.
#[derive(Clone, Default)]
pub(crate) struct Binding {
    pub(crate) method: &'static str,
    pub(crate) endpoint: BindingText,
    pub(crate) query: Vec<(String, BindingText)>,
    pub(crate) headers: Vec<(String, BindingText)>,
    pub(crate) body_type: BodyType,
    pub(crate) payload: Payload,
    /// The type of all the arguments together.
    pub(crate) parameters: ParameterType,
    pub(crate) auth: Auth,
    pub(crate) timeout_ms: u32,
    pub(crate) retry_delays_ms: Vec<u32>,
    pub(crate) idempotency_header: Option<String>,
    /// By `effect` or `side_effects`, whatever its method.
    pub(crate) declares_side_effects: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum BodyType {
    #[default]
    Json,
    Form,
    Xml,
    Text,
}

/// Where the arguments go that the URL does not use.
#[derive(Clone, Default)]
pub(crate) enum Payload {
    #[default]
    Query,
    Body,
    Template(BindingText),
    Nowhere,
}

#[derive(Clone, Default)]
pub(crate) enum Auth {
    #[default]
    None,
    /// A header that holds `prefix` and then the secret.
    Header { name: String, prefix: &'static str, secret: Variable },
    Client {
        token_url: BindingText,
        client_id: BindingText,
        client_secret: BindingText,
        scopes: BindingText,
        audience: BindingText,
    },
}

/// The name of an environment variable. Only these two families can be named.
#[derive(Clone)]
pub(crate) struct Variable(String);

impl Variable {
    fn config(name: &str) -> Self {
        Self(format!("GATHERFLOW_CONFIG_{name}"))
    }

    pub(crate) fn auth(profile: &str) -> Self {
        let profile = profile.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        Self(format!("GATHERFLOW_AUTH_{}", profile.to_ascii_uppercase()))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Default)]
pub(crate) struct BindingText {
    pub(crate) parts: Vec<BindingPart>,
}

#[derive(Clone)]
pub(crate) enum BindingPart {
    Literal(String),
    Setting(Variable),
    /// An argument, and the keys that lead to a part of it.
    Argument {
        name: Name,
        keys: Vec<Name>,
    },
}

/// A placeholder that cannot be filled, as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PlaceholderError<'t> {
    #[error("`{0}` is never closed")]
    Unclosed(&'t str),
    #[error("`{0}` names no parameter")]
    NoParameter(&'t str),
    #[error("`{0}` is neither an argument nor a `config` value")]
    Unreadable(&'t str),
}

/// Whether `{name}` is a placeholder, as it is in an endpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Braces {
    Double,
    SingleToo,
}

impl BindingText {
    pub(crate) fn parse<'t>(
        text: &'t str,
        braces: Braces,
        is_parameter: &dyn Fn(&str) -> bool,
    ) -> Result<Self, PlaceholderError<'t>> {
        let opener = if braces == Braces::SingleToo { "{" } else { "{{" };
        let mut parts = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (literal, opened) = rest.split_at(rest.find(opener).unwrap_or(rest.len()));
            if literal.is_empty() {
                let (open, close) = if opened.starts_with("{{") { ("{{", "}}") } else { ("{", "}") };
                let end = opened.find(close).ok_or(PlaceholderError::Unclosed(opened.split_at(open.len()).0))?;
                let (placeholder, after) = opened.split_at(end + close.len());
                parts.push(BindingPart::parse(placeholder, is_parameter)?);
                rest = after;
            } else {
                parts.push(BindingPart::Literal(literal.to_owned()));
                rest = opened;
            }
        }
        Ok(Self { parts })
    }

    /// The parameters that it reads.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            BindingPart::Argument { name, .. } => Some(&**name),
            _ => None,
        })
    }
}

impl BindingPart {
    fn parse<'t>(placeholder: &'t str, is_parameter: &dyn Fn(&str) -> bool) -> Result<Self, PlaceholderError<'t>> {
        let is_single = !placeholder.starts_with("{{");
        let path: Vec<&str> = placeholder.trim_matches(['{', '}']).trim().split('.').collect();
        let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_path = path.iter().all(is_word);
        match path.as_slice() {
            ["config", name] if is_path && !is_single => Ok(Self::Setting(Variable::config(name))),
            ["input", name, keys @ ..] | [name, keys @ ..] if is_path && is_parameter(name) => {
                Ok(Self::Argument { name: (*name).into(), keys: keys.iter().map(|&key| key.into()).collect() })
            }
            ["input", _, ..] if is_path => Err(PlaceholderError::NoParameter(placeholder)),
            _ if is_single => Err(PlaceholderError::NoParameter(placeholder)),
            _ => Err(PlaceholderError::Unreadable(placeholder)),
        }
    }
}
