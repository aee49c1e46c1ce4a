//! Which of the operator's settings in a request are credentials, and so must not come back in a result.

use super::values::Values;
use crate::program::{Auth, Binding, BindingPart, BindingText, Payload};

/// Whether a header, a query parameter or a variable of this name holds a credential.
pub(crate) fn names_credential(name: &str) -> bool {
    const WORDS: [&str; 7] = ["authorization", "auth", "apikey", "cookie", "password", "secret", "token"];
    const KEYS: [&str; 4] = ["api", "access", "subscription", "functions"];
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split(['-', '_']).collect();
    words.iter().any(|word| WORDS.contains(word))
        || words.array_windows().any(|[kind, word]| *word == "key" && KEYS.contains(kind))
}

/// A setting is a credential if its own name or its place says so. Others, such as a region, may be part of a result.
pub(super) fn collect(binding: &Binding, values: &Values) -> Vec<String> {
    let is_secret = |name: &str| names_credential(name) || name.rsplit(['-', '_']).next().is_some_and(is_key);
    let named = binding.headers.iter().chain(&binding.query).map(|(name, text)| (is_secret(name), text));
    let mut places: Vec<(bool, &BindingText)> = named.chain([(false, &binding.endpoint)]).collect();
    let mut variables = Vec::new();
    if let Payload::Template(body) = &binding.payload {
        places.push((false, body));
    }
    match &binding.auth {
        Auth::None => {}
        Auth::Header { secret, .. } => variables.push(secret),
        Auth::Client { client_secret, .. } => places.push((true, client_secret)),
    }
    for (is_secret_place, text) in places {
        variables.extend(text.parts.iter().filter_map(|part| match part {
            BindingPart::Setting(variable) if is_secret_place || is_secret(variable.name()) => Some(variable),
            _ => None,
        }));
    }
    variables.into_iter().filter_map(|variable| Some(values.setting(variable).ok()?.trim().to_owned())).collect()
}

fn is_key(word: &str) -> bool {
    word.eq_ignore_ascii_case("key")
}
