//! Finds a person's name in a reply, said or spelled.

use super::{frame, sounds};
use crate::language::english::{aside, clause, cleaning, digits, everyday, lexicon, names, spelling, yes_no};
use crate::language::interface::{Class, Cost, NameHalf, NamePart, NameReading, Naming, Span, Traits, Utterance};

/// Something about the words is odd for a name, so the caller should hear it back.
const ODD: Cost = 10;
const MOST_WORDS: usize = 7;

const FIRST_NAME: &[&str] = &["first name", "first name's", "given name", "christian name", "forename"];
const LAST_NAME: &[&str] = &["surname", "surname's", "last name", "last name's", "family name", "second name"];
const SPELLS: &[&str] = &["spelled", "spelt", "spelling", "that's", "that is", "which is", "it's", "as in"];

word_list! { is_title: "mr" "mrs" "ms" "miss" "mx" "mister" "dr" "doctor" }

word_list! {
    /// Function words and small talk that are also common names.
    is_also_a_name: "will" "can" "do" "he" "so" "an" "oh" "her" "well" "to" "than" "much" "sure" "fine" "right" "more"
}

pub(super) fn readings(reply: &Utterance, span: Span, field: &Traits) -> Vec<NameReading> {
    let mut found = Vec::new();
    let (name, half) = bare_name(reply, span.clone(), field);
    let in_words = in_words(reply, name.clone()).map(|reading| NameReading { half: reading.half.or(half), ..reading });
    let is_all_spelled = in_words.as_ref().is_some_and(|name| matches!(name.parts[..], [NamePart::Spelled { .. }]));
    found.extend(in_words);
    // A recogniser runs spelled letters together into words, and may make a lead-in of them: "I am a n d a".
    let letters = span.clone().filter(|&at| spelling::letter(reply, at).is_some()).count();
    if !is_all_spelled && letters >= 2 && letters * 4 >= span.len() {
        let parts = vec![NamePart::Spelled { tokens: name, restates: false }];
        found.push(NameReading { parts, half, cost: 2 * ODD });
    }
    found
}

/// The span less its lead-in and courtesy, and the half of the name that the lead-in announces.
fn bare_name(reply: &Utterance, span: Span, field: &Traits) -> (Span, Option<NameHalf>) {
    let field = Traits { naming: Naming::OwnName, ..field.clone() };
    let is_opening = |at: usize| {
        let is_name = is_also_a_name(reply.word(at)) && reply.is_capitalised(at) && reply.is_word(at + 1);
        let word = reply.word(at);
        !reply.is_word(at) || (lexicon::is_filler(word) && !is_name) || matches!(word, "no" | "nope" | "sorry")
    };
    let last = reply.trim(span.clone()).end.saturating_sub(1).max(span.start);
    let start = (span.start..last).find(|&at| !is_opening(at)).unwrap_or(last);
    let introduces = |at: &usize| {
        let is_name_of = reply.phrase(at.saturating_sub(1), "name of").is_some();
        matches!(reply.word(*at), "under" | "called") && !reply.is_capitalised(*at) || is_name_of
    };
    let introduction = (start..last).rfind(introduces).filter(|&at| !clause::is_negated(reply, at));
    let start = introduction.map_or(start, |at| reply.any_phrase(at + 1, &["the name"]).unwrap_or(at + 1));
    let mut name = cleaning::clean(reply, start..span.end, &field);
    let mut half = label_in(reply, span.start..name.start);
    if is_title(reply.word(name.start)) && name.len() > 1 {
        name.start = reply.skip(name.start + 1, ".");
        half = half.or((name.len() == 1).then_some(NameHalf::Last));
    }
    (reply.trim(name), half)
}

fn label_in(reply: &Utterance, span: Span) -> Option<NameHalf> {
    let is_last = reply.holds(span.clone(), LAST_NAME).then_some(NameHalf::Last);
    is_last.or_else(|| reply.holds(span, FIRST_NAME).then_some(NameHalf::First))
}

/// The end of "and my last name is", and the half that it names.
fn label(reply: &Utterance, at: usize) -> Option<(NameHalf, usize)> {
    let start = reply.skip(reply.skip(reply.skip(at, "and"), "my"), "the");
    let last = reply.any_phrase(start, LAST_NAME).map(|end| (NameHalf::Last, end));
    let (half, end) = last.or_else(|| reply.any_phrase(start, FIRST_NAME).map(|end| (NameHalf::First, end)))?;
    Some((half, reply.any_phrase(end, &["is", "would be", "will be"]).unwrap_or(end)))
}

/// Reads said words and spelled runs, up to a remark.
fn in_words(reply: &Utterance, span: Span) -> Option<NameReading> {
    let mut name = NameReading::default();
    let (mut at, mut restates, mut labels) = (span.start, false, 0);
    let mut insert_at = None;
    while at < span.end {
        let is_first = name.parts.is_empty();
        let part = if let Some((half, end)) = label(reply, at) {
            // With both halves given, the name is whole, and the first name goes first.
            name.half = (is_first && labels == 0).then_some(half);
            insert_at = (half == NameHalf::First).then_some(0);
            (at, labels, restates) = (end, labels + 1, false);
            continue;
        } else if let Some(end) = spelled_run(reply, at..span.end) {
            (NamePart::Spelled { tokens: at..end, restates: restates && !is_first }, end)
        } else if let Some(end) = reply.any_phrase(at, SPELLS).filter(|&end| is_spelled_later(reply, end..span.end)) {
            (at, restates) = (end, true);
            continue;
        } else if !is_first && is_remark(reply, at..span.end) {
            break;
        } else if !reply.is_word(at) || digits::is_hesitation(reply.word(at)) && span.len() > 1 {
            let follows_word = matches!(name.parts.last(), Some(NamePart::Said(_)));
            let parts_names = follows_word && reply.is(at, ",") && said_word(reply, at + 1..span.end).is_some();
            let parts_names =
                parts_names && label(reply, at + 1).is_none() && reply.any_phrase(at + 1, SPELLS).is_none();
            let is_odd = parts_names && spelled_run(reply, at + 1..span.end).is_none() || reply.is(at, "?");
            name.cost += if is_odd { ODD } else { 0 };
            (at, restates) = (at + 1, restates || reply.is(at, ","));
            continue;
        } else {
            let (word, end) = said_word(reply, at..span.end)?;
            restates = false;
            (NamePart::Said(word), end)
        };
        name.parts.insert(insert_at.take().unwrap_or(name.parts.len()), part.0);
        at = part.1;
    }
    name.cost += oddness(reply, &(span.start..at), &name)?;
    (1..=MOST_WORDS).contains(&name.parts.len()).then_some(name)
}

fn is_spelled_later(reply: &Utterance, rest: Span) -> bool {
    let start = reply.skip(reply.skip(reply.skip(rest.start, "spelled"), "spelt"), ",");
    spelled_run(reply, start..rest.end).is_some()
}

/// Whether the rest of the reply is a clause about something else: ", and I need a table".
fn is_remark(reply: &Utterance, rest: Span) -> bool {
    let words = reply.trim(rest.clone());
    let is_value = |at: usize| reply.class(at) == Class::Negation || spelled_run(reply, at..rest.end).is_some();
    clause::ends_clause(reply, rest.start)
        && (words.len() > 1 || !reply.is_capitalised(words.start))
        && frame::is_framing(reply, words.start)
        && !matches!(reply.word(words.start), "or" | "but")
        && !rest.clone().any(|at| is_value(at) || label(reply, at).is_some())
}

/// One word of a name, with its hyphens and apostrophes.
fn said_word(reply: &Utterance, span: Span) -> Option<(String, usize)> {
    let (at, word) = (span.start, reply.word(span.start));
    let mut end = at + 1;
    while reply.is(end, "-") && reply.is_glued(end) && reply.is_glued(end + 1) && reply.is_letters(end + 1) {
        end += 2;
    }
    let is_grammar = (lexicon::is_function_word(word) || reply.class(at) == Class::Negation) && end == at + 1;
    let is_initial = word.len() == 1 && reply.is_capitalised(at) && at > 0;
    let may_be_name = matches!(word, "will" | "can" | "do" | "he") || is_also_a_name(word) && reply.is_capitalised(at);
    let is_number = reply.class(at).is_number() && !(names::is_particle(word) && end < span.end);
    if !reply.is_letters(at) || is_number || is_grammar && !is_initial && !may_be_name && !names::is_particle(word) {
        return None;
    }
    // A recogniser may lose the apostrophe of O'Neill, and put one in Howells.
    if word == "o" && end < span.end && reply.word(end).len() > 2 {
        return Some((format!("{}'{}", reply.raw(at), reply.raw(end)), end + 1));
    }
    if matches!(reply.word(end), "hyphen" | "dash") && end + 1 < span.end && reply.is_letters(end + 1) {
        return Some((format!("{}-{}", reply.raw(at), reply.raw(end + 1)), end + 2));
    }
    let text = reply.slice(at..end);
    Some((text.strip_suffix("'s").map_or_else(|| text.to_owned(), |stem| format!("{stem}s")), end))
}

/// What it costs that the words read like talk. `None` if they can only be talk.
fn oddness(reply: &Utterance, span: &Span, name: &NameReading) -> Option<Cost> {
    if name.parts.iter().any(|part| matches!(part, NamePart::Spelled { .. })) || name.parts.len() * 2 < span.len() {
        return Some(0);
    }
    if aside::is_aside(reply, span, &Traits::default()) {
        return None;
    }
    let is_small =
        |at: &usize| reply.is_letters(*at) && !reply.is_capitalised(*at) && !names::is_particle(reply.word(*at));
    let small_words = span.clone().filter(is_small).count();
    if !aside::is_talk(reply, span) {
        let is_everyday = |at: usize| is_small(&at) && everyday::is_known(reply.word(at));
        let describes_speaker = matches!(reply.word_before(span.start), "am" | "i'm" | "im")
            && is_small(&span.start)
            && ["less", "ful", "ed", "ing"].iter().any(|ending| reply.word(span.start).ends_with(ending));
        let is_phrase = span.len() > 1 && span.clone().any(is_everyday);
        return Some(if small_words > 3 || is_phrase || describes_speaker { 2 * ODD } else { 0 });
    }
    // Good and Best are surnames, but "yes" and "right" answer another question.
    let is_reply = |word: &str| (lexicon::is_filler(word) || aside::is_vague(word)) && !is_also_a_name(word);
    let is_one_word = span.len() == 1 && !is_reply(reply.word(span.start));
    let is_praise = span.len() == 1
        && !is_also_a_name(reply.word(span.start))
        && yes_no::praises(reply.word(span.start))
        && reply.is_capitalised(span.start);
    match small_words {
        _ if is_praise && is_one_word => Some(0),
        _ if span.len() == 1 => is_one_word.then_some(ODD),
        0 => Some(ODD),
        1 if reply.is_capitalised(span.start) && !aside::is_command(reply.word(span.start)) => Some(2 * ODD),
        _ => None,
    }
}

/// The end of the letters that are spelled out from here.
fn spelled_run(reply: &Utterance, span: Span) -> Option<usize> {
    let (mut at, mut end) = (span.start, span.start);
    let (mut letters, mut radio_words, mut others) = (0, 0, 0);
    while at < span.end {
        let start = at + usize::from(digits::repeats(reply.word(at)).is_some());
        let word = reply.word(at);
        if let Some((_, after)) = spelling::letter(reply, start) {
            *(if word.len() > 1 && start == at { &mut radio_words } else { &mut letters }) += 1 + start - at;
            (at, end) = (after, after);
        } else if may_be_letters(reply, at)
            && (end > span.start || word == "capital" || word.len() <= 2 && !names::is_particle(word))
        {
            (at, end, others) = (at + 1, at + 1, others + 1);
        } else if !reply.is_word(at) && end > span.start {
            at += 1;
        } else {
            break;
        }
    }
    // Charlie Victor is a name, and J R are the initials of whatever follows.
    let is_all = end == span.end && others + radio_words == 0;
    let is_spelled = letters + radio_words >= 3 || letters >= 2 && (others > 0 || is_all) || others >= 3 && letters > 0;
    let are_initials =
        span.start == 0 && end < span.end && letters <= 3 && !reply.holds(0..end, &["a", "e", "i", "o", "u", "y"]);
    (is_spelled && !(are_initials && radio_words + others == 0)).then_some(end.min(span.end))
}

fn may_be_letters(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    let is_short = word.chars().count() <= 2 || word.len() <= 4 && !reply.raw(at).contains(char::is_lowercase);
    let is_named = matches!(word, "space" | "apostrophe" | "hyphen" | "dash" | "capital");
    reply.is_letters(at) && (is_short || is_named || sounds::homophone(word).is_some())
}
