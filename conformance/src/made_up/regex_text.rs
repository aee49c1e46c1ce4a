//! Texts made from a regex.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::Dice;

/// How far a repeat may go past its least.
const MOST_EXTRA_REPEATS: u32 = 3;

/// What a class is drawn from, best first. Capitals and digits read as a code, and digits can be keyed.
const ALPHABETS: [&str; 4] = ["123456789", "BCDFGHKLMNPRSTVWXZ", "bcdfghklmnprstvwxz", "0 -"];

/// A text that the regex is likely to match: anchors and word boundaries are not looked at.
pub(crate) fn text_from(regex: &str, dice: &mut Dice) -> Option<String> {
    let mut text = String::new();
    write(&regex_syntax::parse(regex).ok()?, dice, &mut text)?;
    Some(text)
}

fn write(hir: &Hir, dice: &mut Dice, text: &mut String) -> Option<()> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).ok()?),
        HirKind::Class(class) => text.push(member(class, dice)?),
        HirKind::Capture(group) => write(&group.sub, dice, text)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| write(part, dice, text))?,
        HirKind::Alternation(choices) => write(dice.pick(choices)?, dice, text)?,
        HirKind::Repetition(repeat) => {
            let most = repeat.max.unwrap_or(u32::MAX).min(repeat.min.saturating_add(MOST_EXTRA_REPEATS));
            (0..dice.within(repeat.min..=most)).try_for_each(|_| write(&repeat.sub, dice, text))?;
        }
    }
    Some(())
}

fn member(class: &Class, dice: &mut Dice) -> Option<char> {
    let class = match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class()?,
    };
    let is_member = |letter: &char| class.iter().any(|range| (range.start()..=range.end()).contains(letter));
    let members = ALPHABETS.iter().map(|alphabet| alphabet.chars().filter(is_member).collect::<Vec<_>>());
    match members.into_iter().find(|members| !members.is_empty()) {
        Some(members) => dice.pick(&members).copied(),
        None => dice.pick(class.ranges()).map(|range| range.start()),
    }
}
