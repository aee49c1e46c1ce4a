//! Regexes as flows write them: RE2 syntax, in which `\d`, `\w`, `\s` and `\b` know only ASCII.

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{Ast, ErrorKind, RepetitionKind, RepetitionRange};

use crate::value::composed;

const MAX_CHARS: usize = 500;
const MAX_NESTING: u32 = 64;
const MAX_COMPILED_BYTES: usize = 2 << 20;

/// Why a pattern is refused. It reads as a clause: "the pattern is refused: {error}".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PatternError {
    #[error("it is longer than {MAX_CHARS} characters")]
    TooLong,
    #[error("lookaround, such as `(?=` or `(?<!`, is not supported")]
    Lookaround,
    #[error("a backreference, such as `\\1`, is not supported")]
    Backreference,
    #[error("it repeats a group that is itself one repeat, as `(a+)+` does")]
    NestedRepeat,
    #[error("its counted repeats make it too large")]
    TooLarge,
    #[error("{0}")]
    Syntax(String),
}

pub(crate) fn compile(source: &str) -> Result<Regex, PatternError> {
    build(&translate(&composed(source))?)
}

/// For fields, where upstream also refuses what would be slow in a backtracking engine.
pub(crate) fn compile_safe(source: &str) -> Result<Regex, PatternError> {
    let translated = translate(&composed(source))?;
    if has_nested_repeat(&parse(&translated)?) {
        return Err(PatternError::NestedRepeat);
    }
    build(&translated)
}

fn build(translated: &str) -> Result<Regex, PatternError> {
    let built = RegexBuilder::new(translated).nest_limit(MAX_NESTING).size_limit(MAX_COMPILED_BYTES).build();
    built.map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => PatternError::TooLarge,
        // The regex crate's own message quotes the translated pattern over several lines.
        _ => parse(translated).err().unwrap_or_else(|| PatternError::Syntax("it names an unknown class".to_owned())),
    })
}

fn parse(translated: &str) -> Result<Ast, PatternError> {
    ParserBuilder::new().nest_limit(MAX_NESTING).build().parse(translated).map_err(|error| match error.kind() {
        ErrorKind::UnsupportedLookAround => PatternError::Lookaround,
        ErrorKind::UnsupportedBackreference => PatternError::Backreference,
        kind => PatternError::Syntax(kind.to_string()),
    })
}

/// Rewrites what RE2 and the regex crate read differently. It works on the text because the crate refuses some of it,
/// such as `[\w-.]`.
fn translate(source: &str) -> Result<String, PatternError> {
    if source.chars().nth(MAX_CHARS).is_some() {
        return Err(PatternError::TooLong);
    }
    let mut out = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((first, after)) = split_first(rest) {
        rest = match first {
            '\\' => translate_escape(after, &mut out),
            '[' => translate_class(after, &mut out),
            _ => {
                out.push(first);
                after
            }
        };
    }
    Ok(out)
}

/// Takes what follows a backslash, and returns the rest.
fn translate_escape<'a>(text: &'a str, out: &mut String) -> &'a str {
    let Some((letter, rest)) = split_first(text) else {
        out.push('\\');
        return text;
    };
    match (letter, ascii_class(letter)) {
        (_, Some(class)) => out.extend(["[", class, "]"]),
        ('b', _) => out.push_str(r"(?-u:\b)"),
        ('B', _) => out.push_str(r"(?-u:\B)"),
        ('<' | '>', _) => out.push(letter),
        ('Q', _) => {
            let (quoted, rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            regex_syntax::escape_into(quoted, out);
            return rest;
        }
        _ => out.extend(['\\', letter]),
    }
    rest
}

/// Takes what follows a `[`, and returns what follows its `]`. RE2 has no nested classes and no set operators.
fn translate_class<'a>(text: &'a str, out: &mut String) -> &'a str {
    let members = text.strip_prefix('^').unwrap_or(text);
    out.push_str(if text.starts_with('^') { "[^" } else { "[" });
    let mut rest = members;
    let mut dash_is_literal = false;
    while let Some((first, mut after)) = split_first(rest) {
        let named_class = split_named_class(rest);
        match (first, named_class) {
            (']', _) if rest.len() < members.len() => {
                out.push(']');
                return after;
            }
            (_, Some((class, tail))) => {
                out.push_str(class);
                after = tail;
            }
            ('\\', _) => {
                out.extend(rest.chars().take(2).skip(usize::from(after.starts_with(['<', '>']))));
                after = split_first(after).map_or("", |(_, tail)| tail);
            }
            ('-', _) if dash_is_literal => out.push_str(r"\-"),
            ('[' | ']' | '&' | '~', _) => out.extend(['\\', first]),
            _ => out.push(first),
        }
        dash_is_literal = named_class.is_some() || first == '-';
        rest = after;
    }
    rest
}

/// A leading `\d` or `[:alpha:]`, as it is written within a class, and the rest.
fn split_named_class(text: &str) -> Option<(&str, &str)> {
    if let Some((letter, rest)) = text.strip_prefix('\\').and_then(split_first) {
        return Some((ascii_class(letter)?, rest));
    }
    let (name, _) = text.strip_prefix("[:")?.split_once(":]")?;
    regex_syntax::ast::ClassAsciiKind::from_name(name.trim_start_matches('^'))?;
    text.split_at_checked("[::]".len() + name.len())
}

fn ascii_class(letter: char) -> Option<&'static str> {
    Some(match letter {
        'd' => "[:digit:]",
        'D' => "[:^digit:]",
        'w' => "[:word:]",
        'W' => "[:^word:]",
        's' => "[:space:]",
        'S' => "[:^space:]",
        _ => return None,
    })
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}

fn has_nested_repeat(ast: &Ast) -> bool {
    match ast {
        Ast::Repetition(outer) => {
            let repeats = most_repeats(&outer.op.kind).is_none_or(|most| most > 1);
            (repeats && is_open_repeat(&outer.ast)) || has_nested_repeat(&outer.ast)
        }
        Ast::Group(group) => has_nested_repeat(&group.ast),
        Ast::Alternation(choice) => choice.asts.iter().any(has_nested_repeat),
        Ast::Concat(sequence) => sequence.asts.iter().any(has_nested_repeat),
        _ => false,
    }
}

fn is_open_repeat(ast: &Ast) -> bool {
    match ast {
        Ast::Group(group) => is_open_repeat(&group.ast),
        Ast::Repetition(repeat) => most_repeats(&repeat.op.kind).is_none(),
        _ => false,
    }
}

fn most_repeats(kind: &RepetitionKind) -> Option<u32> {
    match kind {
        RepetitionKind::ZeroOrOne => Some(1),
        RepetitionKind::Range(RepetitionRange::Exactly(most) | RepetitionRange::Bounded(_, most)) => Some(*most),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(source: &str, text: &str) -> bool {
        compile(source).unwrap().is_match(text)
    }

    #[test]
    fn shorthand_classes_are_ascii() {
        for (source, text) in [(r"\d", "٤"), (r"[\w]", "é"), (r"\s", "\u{a0}"), (r"[^\D]", "٤"), (r"\\d", "4")] {
            assert!(!finds(source, text), "{source}");
        }
        for (source, text) in [(r"^\D\W\S.$", "٤éé😀"), (r"a\b", "aé"), (r"a\Bb", "ab"), (r"^\p{L}+$", "Åsa")] {
            assert!(finds(source, text), "{source}");
        }
    }

    #[test]
    fn classes_read_as_in_re2() {
        let rows = [(r"^[\w-.]+$", "a-b."), ("^[[]$", "["), ("^[]a]+$", "]a"), ("^[a&&b~~]+$", "&~"), ("[+--]", ",")];
        for (source, text) in rows.into_iter().chain([("^[[:alpha:]_]+$", "a_"), (r"^\<[\>]\Q.*\E$", "<>.*")]) {
            assert!(finds(source, text), "{source}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let refusal = |source: &str| compile(source).unwrap_err();
        assert_eq!(refusal("a(?<!b)"), PatternError::Lookaround);
        assert_eq!(refusal(r"(a)\1"), PatternError::Backreference);
        assert_eq!(refusal(&"é".repeat(501)), PatternError::TooLong);
        assert_eq!(refusal("((a{99}){99}){99}"), PatternError::TooLarge);
        assert_eq!(refusal("(a").to_string(), "unclosed group");
        assert!(matches!(refusal(&format!("{}a{}", "(".repeat(240), ")".repeat(240))), PatternError::Syntax(_)));
        assert!(compile(&r"\d".repeat(250)).is_ok());
    }

    #[test]
    fn a_field_may_not_repeat_a_repeat() {
        for source in ["(a+)+", r"^x|(?:(\d*)){2,}$", "(a{2,})*"] {
            assert_eq!(compile_safe(source).unwrap_err(), PatternError::NestedRepeat, "{source}");
        }
        for source in ["(a+)?", r"(\d{4}){3}", "(a+,)+", r"\(a+\)+"] {
            assert!(compile_safe(source).is_ok(), "{source}");
        }
    }
}
