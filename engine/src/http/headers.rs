//! The headers of a request.

use indexmap::IndexMap;

use super::values::{Values, auth_failure, invalid_argument};
use crate::input::ToolError;
use crate::program::{Auth, Binding, BindingPart, BindingText, Variable};

/// Headers that say where a request goes or where it ends.
const STRUCTURAL: [&str; 3] = ["host", "content-length", "transfer-encoding"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum HeaderError {
    #[error("a header's name holds only letters, digits and marks such as `-`")]
    Name,
    #[error("a header's value cannot hold a line break or another control character")]
    LineBreak,
    #[error("this header decides where the request goes or ends, so it cannot hold an argument")]
    Structural,
}

pub(crate) fn check_header(name: &str, value: &BindingText) -> Result<(), HeaderError> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_token) {
        Err(HeaderError::Name)
    } else if value.parts.iter().any(|part| matches!(part, BindingPart::Literal(text) if breaks_line(text))) {
        Err(HeaderError::LineBreak)
    } else if STRUCTURAL.contains(&name.to_ascii_lowercase().as_str()) && value.arguments().next().is_some() {
        Err(HeaderError::Structural)
    } else {
        Ok(())
    }
}

/// Of two headers with one name the later stays: the author's over the content type, and `auth` over the author's.
pub(super) fn build(
    binding: &Binding,
    content_type: Option<&str>,
    values: &Values,
) -> Result<Vec<(String, String)>, ToolError> {
    let mut headers = IndexMap::new();
    let mut set = |name: &str, value: String| headers.insert(name.to_ascii_lowercase(), (name.to_owned(), value));
    if let Some(content_type) = content_type {
        set("Content-Type", content_type.to_owned());
    }
    for (name, text) in binding.headers.iter().filter(|(_, text)| !values.is_absent(text)) {
        set(name, text.parts.iter().map(|part| one_line(part, values)).collect::<Result<_, _>>()?);
    }
    if let Auth::Header { name, prefix, secret } = &binding.auth {
        set(name, format!("{prefix}{}", one_line_setting(secret, values)?));
    }
    Ok(headers.into_values().collect())
}

fn one_line(part: &BindingPart, values: &Values) -> Result<String, ToolError> {
    match part {
        BindingPart::Setting(variable) => one_line_setting(variable, values),
        BindingPart::Argument { name, .. } if breaks_line(&values.part(part)?) => {
            Err(invalid_argument(name, "is part of a header, so it cannot hold a line break or a control character"))
        }
        _ => Ok(values.part(part)?.into_owned()),
    }
}

fn one_line_setting(variable: &Variable, values: &Values) -> Result<String, ToolError> {
    let value = values.setting(variable)?;
    if breaks_line(&value) {
        let name = variable.name();
        return Err(auth_failure(format!("the environment variable {name} holds a line break or a control character")));
    }
    Ok(value)
}

fn breaks_line(text: &str) -> bool {
    text.contains(|letter: char| letter.is_control() && letter != '\t')
}
