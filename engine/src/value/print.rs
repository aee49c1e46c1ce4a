//! Values as a message shows them.

use std::borrow::Cow;

use super::Value;

impl Value {
    /// The printed value, with each sensitive part as its display.
    pub(crate) fn shown(&self) -> String {
        self.printed().into_owned()
    }

    /// As [`Value::shown`], without copying a text.
    pub(crate) fn printed(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Sensitive(secret) => Cow::Borrowed(&secret.shown),
            _ => {
                let mut json = String::new();
                self.write_json(&mut json, 0);
                json.into()
            }
        }
    }

    // Written here because serde_json would print numbers its own way.
    fn write_json(&self, out: &mut String, depth: usize) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => out.push_str(&number.to_string()),
            Self::Text(_) | Self::Sensitive(_) => write_quoted(out, &self.printed()),
            Self::List(items) => write_block(out, ['[', ']'], items.iter().map(|item| (None, item)), depth),
            Self::Object(object) => {
                write_block(out, ['{', '}'], object.iter().map(|(key, item)| (Some(&**key), item)), depth);
            }
        }
    }
}

fn write_block<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    entries: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Value)>,
    depth: usize,
) {
    let count = entries.len();
    out.push(open);
    for (number, (key, item)) in (1..).zip(entries) {
        start_line(out, depth + 1);
        if let Some(key) = key {
            write_quoted(out, key);
            out.push_str(": ");
        }
        item.write_json(out, depth + 1);
        if number < count {
            out.push(',');
        } else {
            start_line(out, depth);
        }
    }
    out.push(close);
}

fn start_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}

fn write_quoted(out: &mut String, text: &str) {
    out.push_str(&serde_json::Value::from(text).to_string());
}
