//! The URL of a request.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value as Json};

use super::values::{Values, auth_failure, invalid_argument, items, printed};
use crate::input::ToolError;
use crate::program::{Binding, BindingPart, BindingText, Payload};

/// All but the characters that RFC 3986 calls unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EndpointError {
    #[error("the URL has no host")]
    Relative,
    #[error("the URL does not begin with `https://` or `http://` and a host")]
    NotHttp,
    #[error("an argument may stand only in the path or the query of the URL")]
    ArgumentInHost,
    #[error("what follows `#` in a URL is never sent")]
    Fragment,
}

/// Checks what can be known of a URL before its settings are. [`fill`] checks the rest.
pub(crate) fn check_endpoint(endpoint: &BindingText) -> Result<(), EndpointError> {
    let mut sample = String::new();
    let mut before_arguments = None;
    for part in &endpoint.parts {
        match part {
            BindingPart::Literal(text) => sample.push_str(text),
            BindingPart::Setting(_) if sample.is_empty() => sample.push_str("https://host"),
            BindingPart::Setting(_) => sample.push('x'),
            BindingPart::Argument { .. } => {
                before_arguments.get_or_insert_with(|| sample.clone());
                sample.push('x');
            }
        }
    }
    let has_scheme = sample.split(['/', '?']).next().is_some_and(|start| start.contains(':'));
    match (after_host(&sample), before_arguments.as_deref()) {
        _ if sample.contains('#') => Err(EndpointError::Fragment),
        (_, Some("")) => Err(EndpointError::ArgumentInHost),
        (None, _) if has_scheme => Err(EndpointError::NotHttp),
        (None, _) => Err(EndpointError::Relative),
        (_, Some(start)) if !is_past_host(start) => Err(EndpointError::ArgumentInHost),
        _ => Ok(()),
    }
}

/// The arguments that neither the endpoint nor `query_params` reads.
pub(super) fn unused_arguments(binding: &Binding, args: &Map<String, Json>) -> Map<String, Json> {
    let texts = std::iter::once(&binding.endpoint).chain(binding.query.iter().map(|(_, text)| text));
    let used: BTreeSet<&str> = texts.flat_map(BindingText::arguments).collect();
    let unused = args.iter().filter(|(name, _)| !used.contains(name.as_str()));
    unused.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub(super) fn build(binding: &Binding, unused: &Map<String, Json>, values: &Values) -> Result<String, ToolError> {
    let mut url = fill(&binding.endpoint, values)?;
    let mut pairs = Vec::new();
    for (name, text) in binding.query.iter().filter(|(_, text)| !values.is_absent(text)) {
        pairs.push(pair(name, &values.plain(text)?));
    }
    if matches!(binding.payload, Payload::Query) {
        pairs.extend(form_pairs(unused));
    }
    if !pairs.is_empty() {
        if !url.ends_with(['?', '&']) {
            url.push(if url.contains('?') { '&' } else { '?' });
        }
        url.push_str(&pairs.join("&"));
    }
    Ok(url)
}

/// Before the query a setting is the operator's own text, and may hold the host or several segments.
pub(super) fn fill(endpoint: &BindingText, values: &Values) -> Result<String, ToolError> {
    let no_host = || auth_failure("a GATHERFLOW_CONFIG_ variable does not give the URL its scheme and host".to_owned());
    let mut url = String::new();
    for part in &endpoint.parts {
        let text = values.part(part)?;
        let is_in_query = url.contains('?');
        match part {
            BindingPart::Literal(rest) if url.ends_with('/') => url.push_str(rest.strip_prefix('/').unwrap_or(rest)),
            BindingPart::Literal(_) => url.push_str(&text),
            BindingPart::Setting(_) if !is_in_query => url.push_str(&text),
            BindingPart::Argument { .. } if !is_past_host(&url) => return Err(no_host()),
            BindingPart::Argument { name, .. } if !is_in_query && matches!(&*text, "" | "." | "..") => {
                return Err(invalid_argument(name, "is part of the URL's path, so it cannot be empty, `.` or `..`"));
            }
            _ => url.push_str(&encoded(&text)),
        }
    }
    if after_host(&url).is_some() { Ok(url) } else { Err(no_host()) }
}

/// `name=value` for each argument, and for each item of one that is a list.
pub(super) fn form_pairs(arguments: &Map<String, Json>) -> impl Iterator<Item = String> {
    arguments.iter().flat_map(|(name, value)| items(value).map(|item| pair(name, &printed(item))))
}

pub(super) fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

fn pair(name: &str, value: &str) -> String {
    format!("{}={}", encoded(name), encoded(value))
}

/// The path and query of an HTTP URL that has a host.
fn after_host(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    let (host, after) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let is_http = ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known));
    (is_http && host.contains(char::is_alphanumeric)).then_some(after)
}

fn is_past_host(url: &str) -> bool {
    after_host(url).is_some_and(|after| !after.is_empty())
}
