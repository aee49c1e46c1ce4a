//! How much of a reply the user heard. A voice platform reports only what it played before an interruption.

use gatherflow_engine::Session;
use gatherflow_engine::inspect::{Locale, Wait, wait};

/// So many characters of a question show which one it is.
const TELLING_LENGTH: usize = 8;

/// The letters and digits of `text`, in lower case. Speech synthesis changes the spaces and marks between them.
pub(crate) fn plain(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What the user heard of the question, which is a reply's last message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QuestionHeard {
    /// Every word of the reply, and nothing after it.
    Whole,
    /// Its beginning, or nearly its words.
    Part,
    /// All of it, and then something else.
    Earlier,
    Nothing,
}

/// How many of `lines` have been heard in full, if `said` were before and `heard` has been since.
pub(crate) fn count_said(lines: &[String], mut said: usize, mut heard: &str) -> usize {
    while let Some((_, rest)) = lines.get(said).and_then(|line| heard.split_once(&plain(line))) {
        (said, heard) = (said + 1, rest);
    }
    said
}

/// The words that may end the session's question and need not be heard: those after the value in a built-in read-back.
pub(crate) fn closing_of(session: &Session) -> String {
    let is_read_back = matches!(wait(session), Some(Wait::Confirmation(_)));
    if is_read_back { Locale::of(session).read_back_closing() } else { String::new() }
}

/// `said` counts what is in `heard` too. If the question ends in `closing`, that much of it may be missing.
pub(crate) fn hearing(lines: &[String], said: usize, heard: &str, closing: &str) -> QuestionHeard {
    let Some(line) = lines.last() else { return QuestionHeard::Whole };
    let question = plain(line);
    let needed = question.strip_suffix(&plain(closing)).unwrap_or(&question).len();
    let heard_of_it = overlap(heard, &question);
    if heard_of_it >= needed && said + 1 >= lines.len() {
        QuestionHeard::Whole
    } else if heard_of_it >= TELLING_LENGTH.min(needed) {
        QuestionHeard::Part
    } else if said >= lines.len() {
        QuestionHeard::Earlier
    } else if is_reworded(line, heard) {
        QuestionHeard::Part
    } else {
        QuestionHeard::Nothing
    }
}

/// Whether `heard` is `lines`, whole or cut short.
pub(crate) fn resembles(lines: &[String], heard: &str) -> bool {
    let said = plain(&lines.concat());
    !heard.is_empty() && !said.is_empty() && (said.starts_with(heard) || heard.contains(&said))
}

/// The length of the longest beginning of `question` that `heard` ends with.
fn overlap(heard: &str, question: &str) -> usize {
    let longest = question.len().min(heard.len());
    (0..=longest).rfind(|&length| question.get(..length).is_some_and(|start| heard.ends_with(start))).unwrap_or(0)
}

/// Some platforms keep a transcript of their own speech in place of the text.
fn is_reworded(line: &str, heard: &str) -> bool {
    let recent = heard.get(heard.floor_char_boundary(heard.len().saturating_sub(2 * line.len()))..).unwrap_or(heard);
    let words: Vec<String> = line.split_whitespace().map(plain).collect();
    let found = words.iter().filter(|word| recent.contains(*word)).count();
    words.last().is_some_and(|last| recent.ends_with(last)) && 3 * found >= 2 * words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_shows_how_much_of_the_question_was_heard() {
        let lines = ["Thanks.".to_owned(), "I heard 120 dollars. Is that right?".to_owned()];
        for (text, expected) in [
            ("Thanks. I heard 120 dollars. Is that right?", QuestionHeard::Whole),
            ("One moment. thanks I  heard 1 2 0 dollars .Is that right", QuestionHeard::Whole),
            ("Thanks. I heard 120 dollars.", QuestionHeard::Whole),
            ("Thanks. I heard 120 dollars. Is th", QuestionHeard::Whole),
            ("Thanks. I heard 120", QuestionHeard::Part),
            ("Thanks. I heard 720 dollars. Is that right?", QuestionHeard::Part),
            ("I heard 120 dollars. Is that right?", QuestionHeard::Part),
            ("Thanks. I heard 120 dollars. Is that right? Are you there?", QuestionHeard::Earlier),
            ("Thanks. I", QuestionHeard::Nothing),
            ("How old are you?", QuestionHeard::Nothing),
            ("", QuestionHeard::Nothing),
        ] {
            let heard = plain(text);
            assert_eq!(hearing(&lines, count_said(&lines, 0, &heard), &heard, ". Is that right?"), expected, "{text}");
        }
    }
}
