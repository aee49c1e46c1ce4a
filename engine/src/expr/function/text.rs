//! Functions on strings. Those that can lengthen one build it in a [`BoundedText`].

use regex::Captures;

use super::FunctionCall;
use crate::expr::bounded_text::BoundedText;
use crate::expr::eval::EvalResult;
use crate::value::{MAX_TEXT_CHARS, Value, ValueError, mask_middle};

const ID_ALPHABET: &[u8; 62] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const ID_LENGTH: usize = 6;
/// To find each match, a regex may scan all the rest of the text again, at about this many bytes to a unit of work.
const RESCANNED_BYTES_PER_UNIT: usize = 64;

pub(super) fn substring(call: &mut FunctionCall) -> EvalResult {
    let (text, start) = (call.text(0)?, call.count(1)?);
    let end = call.optional(2, FunctionCall::count)?.unwrap_or(usize::MAX);
    Ok(text.chars().take(end).skip(start).collect::<String>().into())
}

pub(super) fn replace(call: &mut FunctionCall) -> EvalResult {
    let (text, find, with) = (call.searched_text(0)?, call.searched_text(1)?, call.text(2)?);
    if find.is_empty() {
        return Ok(Value::Text(text));
    }
    let pieces = text.split(&*find).flat_map(|kept| [&*with, kept]).skip(1);
    Ok(BoundedText::concat(pieces)?.into())
}

pub(super) fn split(call: &mut FunctionCall) -> EvalResult {
    let (text, separator) = (call.searched_text(0)?, call.searched_text(1)?);
    // A list prints as a text of any length.
    within_limit(text.chars().count())?;
    Ok(if separator.is_empty() { text.chars().map(String::from).collect() } else { text.split(&*separator).collect() })
}

pub(super) fn join(call: &mut FunctionCall) -> EvalResult {
    let (list, separator) = (call.revealed(0), call.text(1)?);
    let mut joined = BoundedText::default();
    for (at, item) in list.as_list().unwrap_or(std::slice::from_ref(&list)).iter().enumerate() {
        call.evaluator.spend(1)?;
        joined.push(if at == 0 { "" } else { &separator })?;
        joined.push(&call.print(item)?)?;
    }
    Ok(joined.finish().into())
}

pub(super) fn pad_start(call: &mut FunctionCall) -> EvalResult {
    let text = call.text(0)?;
    Ok((padding(call, &text)? + &text).into())
}

pub(super) fn pad_end(call: &mut FunctionCall) -> EvalResult {
    let text = call.text(0)?;
    Ok(format!("{text}{}", padding(call, &text)?).into())
}

fn padding(call: &mut FunctionCall, text: &str) -> EvalResult<String> {
    let missing = within_limit(call.count(1)?)?.saturating_sub(text.chars().count());
    let pad = call.optional(2, FunctionCall::text)?;
    Ok(pad.as_deref().unwrap_or(" ").chars().cycle().take(missing).collect())
}

pub(super) fn repeat(call: &mut FunctionCall) -> EvalResult {
    let (text, times) = (call.text(0)?, call.count(1)?);
    within_limit(text.chars().count().saturating_mul(times))?;
    Ok(text.repeat(times).into())
}

fn within_limit(chars: usize) -> Result<usize, ValueError> {
    if chars > MAX_TEXT_CHARS { Err(ValueError::TextLength) } else { Ok(chars) }
}

pub(super) fn has_match(call: &mut FunctionCall) -> EvalResult<bool> {
    let (text, pattern) = call.text_and_pattern()?;
    Ok(pattern.regex.as_ref().is_ok_and(|regex| regex.is_match(&text)))
}

pub(super) fn regex_extract(call: &mut FunctionCall) -> EvalResult {
    let (text, pattern) = call.text_and_pattern()?;
    let group = call.optional(2, FunctionCall::text)?.unwrap_or_else(|| "0".into());
    let captures = pattern.regex.as_ref().ok().and_then(|regex| regex.captures(&text));
    let found = captures.and_then(|captures| group.parse().map_or(captures.name(&group), |at| captures.get(at)));
    Ok(found.map_or(Value::Null, |found| found.as_str().into()))
}

pub(super) fn regex_replace(call: &mut FunctionCall) -> EvalResult {
    let ((text, pattern), with) = (call.text_and_pattern()?, call.text(2)?);
    let Ok(regex) = &pattern.regex else { return Ok(Value::Text(text)) };
    let mut replaced = BoundedText::default();
    let mut copied = 0;
    for captures in regex.captures_iter(&text) {
        let found = captures.get_match();
        call.evaluator.spend(with.len() + (text.len() - copied) / RESCANNED_BYTES_PER_UNIT)?;
        replaced.push(text.get(copied..found.start()).unwrap_or_default())?;
        expand(&with, &captures, &mut replaced)?;
        copied = found.end();
    }
    replaced.push(text.get(copied..).unwrap_or_default())?;
    Ok(replaced.finish().into())
}

/// Only `$1` to `$9` are groups. The regex crate's own expansion would take `$1st` for a group named `1st`.
fn expand(with: &str, captures: &Captures, out: &mut BoundedText) -> Result<(), ValueError> {
    let mut pieces = with.split('$');
    out.push(pieces.next().unwrap_or_default())?;
    for piece in pieces {
        let numbered = piece.split_at_checked(1).and_then(|(digit, rest)| Some((digit.parse::<usize>().ok()?, rest)));
        let (first, rest) = match numbered.filter(|(group, _)| (1..captures.len()).contains(group)) {
            Some((group, rest)) => (captures.get(group).map_or("", |found| found.as_str()), rest),
            None => ("$", piece),
        };
        out.push(first)?;
        out.push(rest)?;
    }
    Ok(())
}

pub(super) fn mask(call: &mut FunctionCall) -> EvalResult {
    let text = call.text(0)?;
    call.disclose();
    let kept = kept_ends(&call.text(1)?).unwrap_or_default();
    let with = call.text(2)?.chars().next().unwrap_or('*');
    Ok(mask_middle(&text, kept, with).into())
}

/// How many characters stay at the start and at the end.
fn kept_ends(how: &str) -> Option<(usize, usize)> {
    match how {
        "last4" => Some((0, 4)),
        "first4" => Some((4, 0)),
        _ => how.split_once('*').and_then(|(first, last)| Some((first.parse().ok()?, last.parse().ok()?))),
    }
}

pub(super) fn unique_id(call: &mut FunctionCall) -> EvalResult {
    let length = within_limit(call.optional(0, FunctionCall::count)?.unwrap_or(ID_LENGTH))?;
    let draws = (0..length).map(|_| call.evaluator.scope.next_random() % ID_ALPHABET.len() as u64);
    let letters = draws.filter_map(|draw| ID_ALPHABET.get(draw as usize));
    Ok(letters.map(|&letter| char::from(letter)).collect::<String>().into())
}
