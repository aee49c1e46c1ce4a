//! Text to [`Template`].

use std::ops::Range;

use super::{Helper, Section, Template, TemplatePart};
use crate::diagnostic::Code;
use crate::expr::parse::{ParseError, ParseResult, is_word_char};
use crate::expr::uses::{Use, UsePlace};
use crate::expr::{Expr, Parsing};
use crate::source::Snippet;

const MAX_NESTING: usize = 64;
const BLANKS: [char; 2] = [' ', '\t'];
const KNOWN_TAGS: &str = "the tags are `{{value}}`, `{{#if}}`, `{{#unless}}`, `{{#each}}` and `{{else}}`";

impl Template {
    /// On an error it reports, and gives an empty template.
    pub(crate) fn parse(text: &Snippet, cx: &mut Parsing) -> Template {
        Self::parse_at(UsePlace::Template, text, cx)
    }

    /// For a text that is rendered for each item of a list, as within `#each`.
    pub(crate) fn parse_for_item(text: &Snippet, cx: &mut Parsing) -> Template {
        Self::parse_at(UsePlace::Each, text, cx)
    }

    fn parse_at(place: UsePlace, text: &Snippet, cx: &mut Parsing) -> Template {
        let mut reader =
            TemplateParser { text, cx, place, at: 0, parts: Vec::new(), open: Vec::new(), ends_in_tag_line: false };
        match reader.read() {
            Ok(()) => Template {
                parts: reader.parts.into(),
                written: Some(text.text().trim().into()),
                span: text.span(),
                ends_in_tag_line: reader.ends_in_tag_line,
            },
            Err(error) => {
                error.report(text, cx.report);
                Template::default()
            }
        }
    }
}

impl Helper {
    fn named(name: &str) -> Option<Helper> {
        match name {
            "if" => Some(Self::If),
            "unless" => Some(Self::Unless),
            "each" => Some(Self::Each),
            _ => None,
        }
    }
}

enum Tag {
    Placeholder(Expr),
    Open(Helper, Expr),
    Else,
    Close(Helper),
}

/// A block whose closing tag is still to come.
struct OpenBlock {
    block: Section,
    tag: Range<usize>,
    past_else: bool,
}

struct TemplateParser<'a, 'cx> {
    text: &'a Snippet,
    cx: &'a mut Parsing<'cx>,
    place: UsePlace,
    /// The first byte that is not read yet.
    at: usize,
    parts: Vec<TemplatePart>,
    open: Vec<OpenBlock>,
    ends_in_tag_line: bool,
}

impl<'a> TemplateParser<'a, '_> {
    fn read(&mut self) -> ParseResult<()> {
        while let Some(start) = self.from(self.at).find("{{").map(|found| self.at + found) {
            let (tag, end) = self.tag(start)?;
            let line = if matches!(tag, Tag::Placeholder(_)) { None } else { self.line_holding_only(start..end) };
            self.ends_in_tag_line = line.is_some() && self.from(end).trim_start_matches(BLANKS).is_empty();
            let taken = line.unwrap_or(start..end);
            self.add_text(taken.start);
            self.at = taken.end;
            self.add_tag(tag, start..end)?;
        }
        self.add_text(self.text.text().len());
        match self.open.pop() {
            Some(open) => Err(error(open.tag, "this block is never closed", closing_help(open.block.helper))),
            None => Ok(()),
        }
    }

    fn from(&self, offset: usize) -> &'a str {
        self.text.text().get(offset..).unwrap_or_default()
    }

    /// The offset of `rest`, which is the end of the text.
    fn offset_of(&self, rest: &str) -> usize {
        self.text.text().len() - rest.len()
    }

    /// The tag whose `{{` is at `start`, and the offset after it.
    fn tag(&mut self, start: usize) -> ParseResult<(Tag, usize)> {
        let inside = self.from(start + "{{".len()).trim_start();
        let Some((written, after)) = inside.split_once("}}") else { return Err(unclosed(start)) };
        let end = self.offset_of(after);
        let unknown = |help| error(start..end, "unknown tag", help);
        let (sign, named) = inside.split_at_checked(1).unwrap_or_default();
        match sign {
            "#" => {
                let (name, subject) = split_word(named.trim_start());
                let helper = Helper::named(name).ok_or_else(|| unknown(KNOWN_TAGS))?;
                let (subject, end) = self.expression(start, subject)?;
                Ok((Tag::Open(helper, subject), end))
            }
            "/" => {
                let helper = Helper::named(written.trim_start_matches('/').trim());
                Ok((Tag::Close(helper.ok_or_else(|| unknown(KNOWN_TAGS))?), end))
            }
            ">" | "^" | "&" | "~" => Err(unknown(KNOWN_TAGS)),
            _ if written.trim_end() == "else" => Ok((Tag::Else, end)),
            _ if split_word(written).0 == "else" => Err(unknown("put a whole `{{#if}}` block after `{{else}}`")),
            "{" if !written.contains(':') => Err(unknown("write two braces on each side, not three")),
            _ => self.expression(start, inside).map(|(expr, end)| (Tag::Placeholder(expr), end)),
        }
    }

    fn expression(&mut self, tag_start: usize, rest: &str) -> ParseResult<(Expr, usize)> {
        let in_each = self.open.iter().any(|open| open.block.helper == Helper::Each && !open.past_else);
        let place = if in_each { UsePlace::Each } else { self.place };
        Expr::parse_tag(self.text, self.offset_of(rest), place, self.cx).map_err(|error| {
            // The `}}` that was found belongs to a later tag.
            let runs_on = rest.split_once("}}").is_some_and(|(written, _)| written.contains("{{"));
            if runs_on && error.code == Code::InvalidCelSyntax { unclosed(tag_start) } else { error }
        })
    }

    /// The tag's whole line, with its line break, if it holds nothing else.
    fn line_holding_only(&self, tag: Range<usize>) -> Option<Range<usize>> {
        let before = self.text.text().get(..tag.start)?.trim_end_matches(BLANKS);
        let after = self.from(tag.end).trim_start_matches(BLANKS);
        let next_line = ["\r\n", "\n"].into_iter().find_map(|line_break| after.strip_prefix(line_break));
        let next_line = next_line.or(after.is_empty().then_some(after))?;
        (before.is_empty() || before.ends_with('\n')).then(|| before.len()..self.offset_of(next_line))
    }

    fn add_text(&mut self, end: usize) {
        let text = self.text.text().get(self.at..end).unwrap_or_default();
        if !text.is_empty() {
            self.note_single_braces(text);
            self.add(TemplatePart::Text(text.to_owned()));
        }
    }

    fn note_single_braces(&mut self, text: &str) {
        for (at, _) in text.match_indices('{') {
            let inside = self.from(self.at + at + 1).trim_start_matches(' ');
            let after = inside.trim_start_matches(|c| is_word_char(c) || c == '.').trim_start_matches(' ');
            let (root, _) = split_word(inside);
            if !root.is_empty() && after.starts_with('}') {
                let span = self.text.span_of(self.at + at..self.offset_of(after) + 1);
                self.cx.uses.push(Use::single_braced(root, span));
            }
        }
    }

    fn add_tag(&mut self, tag: Tag, bytes: Range<usize>) -> ParseResult<()> {
        match tag {
            Tag::Placeholder(expr) => self.add(TemplatePart::Placeholder(expr)),
            Tag::Open(..) if self.open.len() == MAX_NESTING => {
                let message = format!("blocks are nested more than {MAX_NESTING} deep");
                return Err(ParseError::new(Code::LimitExceeded, bytes, message, "join the tests with `AND`"));
            }
            Tag::Open(helper, subject) => {
                let block = Section { helper, subject, body: Vec::new(), otherwise: Vec::new() };
                self.open.push(OpenBlock { block, tag: bytes, past_else: false });
            }
            Tag::Else => match self.open.last_mut() {
                Some(open) if !open.past_else => open.past_else = true,
                _ => return Err(error(bytes, "this `{{else}}` belongs to no block", "a block has at most one")),
            },
            Tag::Close(helper) => match self.open.pop().map(|open| open.block) {
                Some(block) if block.helper == helper => self.add(TemplatePart::Section(block)),
                Some(block) => return Err(error(bytes, "another block is still open", closing_help(block.helper))),
                None => return Err(error(bytes, "no block is open", "remove this tag, or add the one that opens it")),
            },
        }
        Ok(())
    }

    fn add(&mut self, part: TemplatePart) {
        match self.open.last_mut() {
            Some(open) if open.past_else => open.block.otherwise.push(part),
            Some(open) => open.block.body.push(part),
            None => self.parts.push(part),
        }
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()))
}

fn error(bytes: Range<usize>, message: &str, help: &'static str) -> Box<ParseError> {
    ParseError::new(Code::TemplateSyntax, bytes, message, help)
}

fn unclosed(start: usize) -> Box<ParseError> {
    let help = r#"end it with `}}`, or write `{{"{{"}}` for the braces themselves"#;
    error(start..start + "{{".len(), "this tag is never closed", help)
}

fn closing_help(helper: Helper) -> &'static str {
    match helper {
        Helper::If => "close the `#if` with `{{/if}}`",
        Helper::Unless => "close the `#unless` with `{{/unless}}`",
        Helper::Each => "close the `#each` with `{{/each}}`",
    }
}
