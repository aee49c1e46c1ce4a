//! Python's way of printing data. LiveKit sends `str(result)` for a tool that returns a dictionary.

use std::iter::Peekable;
use std::str::Chars;

use gatherflow_engine::parse_json;
use serde_json::Value as Json;

/// None unless `text` is made of dictionaries, lists, tuples, texts, numbers, `True`, `False` and `None`.
pub(super) fn parse(text: &str) -> Option<Json> {
    let (mut json, mut chars) = (String::new(), text.chars().peekable());
    while let Some(next) = chars.next() {
        match next {
            '\'' | '"' => json.push_str(&Json::from(quoted(next, &mut chars)?).to_string()),
            'T' => json.push('t'),
            'F' => json.push('f'),
            'N' if chars.by_ref().take(3).eq("one".chars()) => json.push_str("null"),
            'N' => return None,
            '(' => json.push('['),
            ',' if chars.peek() == Some(&')') => {}
            ')' => json.push(']'),
            other => json.push(other),
        }
    }
    parse_json(json.as_bytes()).ok()
}

fn quoted(quote: char, chars: &mut Peekable<Chars>) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            end if end == quote => return Some(text),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => code_point(chars, 2)?,
                'u' => code_point(chars, 4)?,
                'U' => code_point(chars, 8)?,
                other => other,
            },
            other => other,
        });
    }
}

fn code_point(chars: &mut Peekable<Chars>, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn printed_data_is_read_back() {
        let printed =
            r#"{'ok': True, 'who': "O'Neil", 'n': [1.5, -2, None, False], 'one': (1,), 's': 'a\n\xa0\'"True'}"#;
        let data =
            json!({"ok": true, "who": "O'Neil", "n": [1.5, -2, null, false], "one": [1], "s": "a\n\u{a0}'\"True"});
        assert_eq!(parse(printed), Some(data));
    }

    #[test]
    fn anything_else_is_not_data() {
        for text in ["Not found", "{'at': datetime.date(2027, 1, 1)}", "{'open", "It's True", "'\\xzz'", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
