//! The ways to read a node's value. Each reports its own faults, and on an item reads the item's only entry.

use std::ops::RangeInclusive;

use super::node::Style;
use super::scan::{inside_quotes, report_comment, split_comment};
use super::{Node, unquoted, without_comment};
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::value::parse_number;

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

impl Node {
    /// Text: one pair of outer quotes is removed, and nothing is unescaped.
    pub(crate) fn text(&self, report: &mut Report) -> Snippet {
        let node = self.subject();
        let value = node.single_value("text: write it after the colon, or below `|`", report);
        if !node.is_unparsed() {
            return value;
        }
        check_kept_comment(&value, report);
        check_quotes(&value, report);
        unquoted(&value)
    }

    /// Text that will be said.
    pub(crate) fn message_text(&self, report: &mut Report) -> Snippet {
        let text = self.text(report);
        if self.subject().is_unparsed()
            && let Some(escape) = first_escape(text.text())
        {
            let message = format!("`{escape}` is no escape here, and is said with its backslash");
            let help = "for several lines use a `|` block; a quote inside text needs no backslash";
            let problem = report.add(Code::LiteralBackslash, text.part(escape).span(), message).help(help);
            let plain = text.text().replace("\\\"", "\"");
            // Any other backslash may be meant, a tag has escapes of its own, and a bared `#` could start a comment.
            if !plain.contains(['\\', '#']) && !plain.contains("{{") && text.span().bytes().len() == text.text().len() {
                problem.fix(text.span(), plain);
            }
        }
        text
    }

    /// An expression, target or name, with the quotes of the line form. It may stand on the lines below its key.
    pub(crate) fn code(&self, report: &mut Report) -> Snippet {
        let node = self.subject();
        if !node.is_unparsed() || node.is_item || (!node.has_value() && node.is_list()) {
            return node.single_value("a single value: write it after the colon", report);
        }
        if node.has_value() || node.children.is_empty() {
            return without_comment(&node.value(), report);
        }
        if node.is("when") {
            let message = "the condition on the lines below `WHEN:` is joined into one";
            report.add(Code::RouteWhenMultilineJoined, node.span(), message).help("write it on the line of `WHEN:`");
        }
        let mut joined = None;
        node.join_lines_below(&mut joined, report);
        joined.unwrap_or_else(|| node.value())
    }

    /// A name or keyword, which may be quoted.
    pub(crate) fn word(&self, report: &mut Report) -> Snippet {
        let code = self.code(report);
        if !self.subject().is_unparsed() {
            return code;
        }
        check_quotes(&code, report);
        unquoted(&code)
    }

    /// Only `true` is true.
    pub(crate) fn flag(&self, report: &mut Report) -> bool {
        self.subject().flag_or(false, report)
    }

    /// Only `false` is false: for flags such as `sensitive`, where a slip must not switch a guard off.
    pub(crate) fn flag_failing_closed(&self, report: &mut Report) -> bool {
        let node = self.subject();
        node.value().text() == "yes" || node.flag_or(true, report)
    }

    pub(crate) fn number(&self, report: &mut Report) -> Option<f64> {
        let number = parse_number(self.word(report).text());
        if number.is_none() {
            self.report_invalid("a number: write it in digits, as in `2` or `0.5`", report);
        }
        number
    }

    pub(crate) fn whole(&self, range: RangeInclusive<u32>, report: &mut Report) -> Option<u32> {
        let number = self.word(report).text().parse().ok().filter(|number| range.contains(number));
        if number.is_none() {
            let bounds = match range.into_inner() {
                (least, u32::MAX) => format!("{least} or more"),
                (least, most) => format!("from {least} to {most}"),
            };
            self.report_invalid(&format!("a whole number: write one that is {bounds}, in digits"), report);
        }
        number
    }

    /// Reports `INVALID_VALUE`. `expected` is what the key takes and then, after `: `, how to write it.
    pub(super) fn report_invalid(&self, expected: &str, report: &mut Report) {
        let node = self.subject();
        let (what, help) = expected.split_once(": ").unwrap_or((expected, ""));
        let message = match node.key() {
            "" => format!("this must be {what}"),
            key => format!("`{key}` takes {what}"),
        };
        report.add(Code::InvalidValue, node.value_span(), message).help(help);
    }

    /// The value, which must not be a list or a block of keys.
    fn single_value(&self, expected: &str, report: &mut Report) -> Snippet {
        if !self.has_value() && (!self.children().is_empty() || matches!(self.style, Style::List | Style::Map)) {
            self.report_invalid(expected, report);
        }
        self.value()
    }

    fn join_lines_below(&self, joined: &mut Option<Snippet>, report: &mut Report) {
        for child in self.children() {
            if child.is_item {
                child.report_invalid("part of the line above: remove the dash", report);
                continue;
            }
            let line = without_comment(&child.line, report);
            let line = line.part(split_comment(line.text(), "//").0);
            match joined {
                Some(joined) => joined.join(" ", &line),
                None => *joined = Some(line),
            }
            child.join_lines_below(joined, report);
        }
    }

    fn flag_or(&self, otherwise: bool, report: &mut Report) -> bool {
        let value = self.value();
        report.offer(value.span(), ["true", "false"]);
        if let (Ok(flag), Style::Plain) = (value.text().parse(), self.style) {
            return flag;
        }
        let (written, comment) = split_comment(value.text(), "#");
        if let Some(comment) = comment.filter(|_| self.is_unparsed()) {
            report_comment(value.part(comment).span(), &format!("it makes this flag {otherwise}"), report);
            if matches!(written, "true" | "false") {
                return otherwise;
            }
        }
        self.report_spelling(&value.part(written), otherwise, report);
        otherwise
    }

    fn report_spelling(&self, written: &Snippet, read_as: bool, report: &mut Report) {
        let key = self.key();
        let message = format!("`{key}` takes exactly `true` or `false`, so this is read as {read_as}");
        let problem = report.add(Code::BooleanSpelling, self.value_span(), message);
        let meant = match unquoted(written).text().to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => "true",
            "false" | "no" | "n" | "off" | "0" => "false",
            _ => {
                problem.help(format!("write `{key}: true` or `{key}: false`"));
                return;
            }
        };
        problem.help(format!("write `{key}: {meant}`"));
        if self.style == Style::Plain {
            problem.fix(written.span(), meant);
        }
    }
}

fn check_kept_comment(value: &Snippet, report: &mut Report) {
    let (before, Some(comment)) = split_comment(value.text(), "#") else { return };
    // In `"Say "press # now" twice"` the inner quotes only seem to end the text.
    let is_within_quotes = inside_quotes(value.text()).is_some() && inside_quotes(before).is_none();
    if !is_within_quotes {
        let problem = report_comment(value.part(comment).span(), "it stays part of the text", report);
        // Unquoted, the `#` may be meant, as in `Press # to finish`.
        if inside_quotes(before).is_none() {
            problem.edit(None);
        }
    }
}

pub(super) fn check_quotes(value: &Snippet, report: &mut Report) {
    let text = value.text();
    if text.strip_prefix('"').is_some_and(|rest| !rest.contains('"')) {
        report
            .add(Code::SyntaxError, value.span(), "this quote is never closed")
            .help("end the text with `\"` on the same line, or use a `|` block for several lines");
    } else if let Some(inner) = text.strip_prefix(CURLY_QUOTES).and_then(|rest| rest.strip_suffix(CURLY_QUOTES)) {
        let problem = report.add(Code::SmartQuotes, value.span(), "curly quotes are not quotes, and stay in the value");
        problem.help("use straight quotes: \"...\"");
        if !inner.contains(['“', '”', '„', '‘']) {
            problem.fix(value.span(), format!("\"{inner}\""));
        }
    }
}

/// The first `\n`, `\t` or `\"` outside `{{..}}`.
fn first_escape(text: &str) -> Option<&str> {
    let mut pieces = text.split("{{");
    let opening = pieces.next();
    let after_tags = pieces.filter_map(|piece| Some(piece.split_once("}}")?.1));
    opening.into_iter().chain(after_tags).find_map(|said| {
        let mut pairs = said.match_indices('\\').filter_map(|(at, _)| said.get(at..at + 2));
        pairs.find(|pair| matches!(*pair, r"\n" | r"\t" | "\\\""))
    })
}
