//! Diagnostics as people read them: the cause, the line underlined, and the fix.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use gatherflow_conformance::{Flow, printable};
use gatherflow_engine::{Diagnostic, Severity, Source};

use crate::style::counted;

/// How many characters of a long line are shown before the underline, in it, and after it.
const LONGEST_PART: usize = 80;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Each diagnostic of the flow at `path`, then a line that counts them.
pub(crate) fn report(path: &Path, flow: &Flow, diagnostics: &[Diagnostic]) -> String {
    let mut report = String::new();
    for diagnostic in diagnostics {
        let name = &diagnostic.location.file;
        let text = flow.sources().iter().find(|source| source.name() == name).map(Source::text);
        report += &render(diagnostic, &flow.path_of(name).to_string_lossy(), text.unwrap_or_default());
        report += "\n\n";
    }
    if let Some(gravest) = diagnostics.iter().min_by_key(|diagnostic| Reverse(diagnostic.severity)) {
        report += &format!("For more about a code, with examples: `gatherflow explain {}`\n", gravest.code);
    }
    report + &printable(&format!("{}: {}", path.display(), summary(diagnostics))) + "\n"
}

/// One diagnostic about `text`, the file at `path`.
pub(crate) fn render(diagnostic: &Diagnostic, path: &str, text: &str) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let (line, underlined) = excerpt(text, diagnostic.bytes.clone());
    let place = &diagnostic.location;
    let path = printable(path);
    let excerpt_column = line.get(..underlined.start).unwrap_or_default().chars().count() + 1;
    let snippet = Snippet::source(line).path(&path).line_start(place.line);
    let group = (level.primary_title(printable(&diagnostic.message)).id(diagnostic.code))
        .element(snippet.annotation(AnnotationKind::Primary.span(underlined)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))));
    let rendered = Renderer::styled().term_width(usize::from(u16::MAX)).render(&[group]);
    // The renderer counts columns in the excerpt, which may be cut, and has its tabs widened.
    let at = |column| format!("{path}:{}:{column}", place.line);
    rendered.replacen(&at(excerpt_column), &at(place.column), 1)
}

/// The line on which `bytes` begin, fit to print, and where they lie in it.
fn excerpt(text: &str, bytes: Range<usize>) -> (String, Range<usize>) {
    let (before, rest) = text.split_at(text.floor_char_boundary(bytes.start));
    let (marked, after) = rest.split_at(rest.floor_char_boundary(bytes.len()));
    let is_cut = marked.contains(LINE_ENDS) || marked.chars().nth(LONGEST_PART).is_some();
    let before: String = shortened(before.trim_start_matches('\u{feff}').chars().rev()).chars().rev().collect();
    let after = if is_cut { String::new() } else { shortened(after.chars()) };
    let [before, marked, after] = [before, shortened(marked.chars()), after].map(|part| printable(&part));
    let underlined = before.len()..before.len() + marked.len();
    (before + &marked + &after, underlined)
}

fn shortened(characters: impl Iterator<Item = char>) -> String {
    let mut line = characters.take_while(|character| !LINE_ENDS.contains(character));
    let shown: String = line.by_ref().take(LONGEST_PART).collect();
    if line.next().is_some() { shown + "..." } else { shown }
}

fn summary(diagnostics: &[Diagnostic]) -> String {
    let tally = |severity: Severity| {
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        (count > 0).then(|| counted(count, &severity.to_string()))
    };
    let tallies: Vec<_> = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(tally).collect();
    match diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some()).count() {
        _ if tallies.is_empty() => "no problems".to_owned(),
        0 => tallies.join(", "),
        fixable => format!("{} (`gatherflow check --fix` fixes {fixable})", tallies.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underline(text: &str, marked: &str) -> (String, String) {
        let start = text.find(marked).unwrap();
        let (line, bytes) = excerpt(text, start..start + marked.len());
        (line.clone(), line.get(bytes).unwrap().to_owned())
    }

    #[test]
    fn an_excerpt_is_one_printable_line_whatever_the_editor_saved() {
        assert_eq!(underline("\u{feff}\té: \u{1b}x y\rnext", "x"), ("  é: \\u{1b}x y".into(), "x".into()));
        assert_eq!(underline("a\r\nb: c\r\nd e", "c\r\nd"), ("b: c".into(), "c".into()));
    }

    #[test]
    fn a_long_line_is_cut_around_the_underline() {
        let (line, marked) = underline(&format!("{0}x{0}", "é".repeat(9000)), "x");
        assert_eq!((line, marked), (format!("...{0}x{0}...", "é".repeat(LONGEST_PART)), "x".into()));
    }
}
