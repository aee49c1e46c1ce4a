//! The names of people, places and things: where one starts and ends.

use super::{clause, cues, everyday, free_text, lexicon};
use crate::language::interface::{Class, Direction, Naming, TokenSpan, back, only};
use crate::language::shared::free_text::{Leg, NameSearch};

/// No name has more tokens, which also keeps the search linear.
const LONGEST_NAME: usize = 16;

word_list! {
    /// The small words of names.
    pub(super) is_particle: "de" "del" "la" "las" "los" "y" "e" "i" "da" "das" "do" "dos" "di" "van" "von" "der" "bin" "ben" "al" "el"
}

word_list! { pub(super) is_title: "senor" "senora" "senorita" "sr" "sra" "srta" "don" "dona" "doctor" "doctora" "dr" "dra" "lic" "licenciado" "licenciada" }

/// The capitalised words that start here, with the small words and numbers that names hold.
pub(super) fn run(search: &NameSearch, start: usize) -> Option<TokenSpan> {
    let reply = search.reply;
    let is_name_word = |at: usize| {
        reply.is_capitalised(at) && !reply.is_filler(at) && reply.class(at) != Class::Negation && !(search.is_taken)(at)
    };
    let continuation = |at: usize| {
        let is_number = reply.is_digits(at) && !(search.is_taken)(at) && cues::counted_after(reply, at + 1).is_none();
        let joins = |at: &usize| {
            is_particle(reply.word(*at)) && !reply.is_any(*at, &["al", "el"])
                || (reply.is_any(*at, &["-", "'", "."]) && !clause::ends_sentence(reply, *at))
        };
        let next = at + (at..at + 2).take_while(joins).count();
        if is_number || is_name_word(at) { Some(at + 1) } else { is_name_word(next).then_some(next + 1) }
    };
    let ends = std::iter::successors(is_name_word(start).then_some(start + 1), |&end| continuation(end));
    ends.take(LONGEST_NAME).last().map(|end| start..end)
}

/// The few words that start here and end their phrase, if they could be a name that was written with no capitals.
fn plain_words(search: &NameSearch, start: usize) -> Option<TokenSpan> {
    const MOST_WORDS: usize = 4;
    let reply = search.reply;
    let is_plain =
        |&at: &usize| lexicon::may_be_noun(reply, at) && !everyday::is_known(reply.word(at)) && !(search.is_taken)(at);
    let end = start + (start..=start + MOST_WORDS).take_while(is_plain).count();
    let is_closed = !reply.is_word(end)
        || (search.is_taken)(end)
        || reply.is_filler(end)
        || reply.is_any(end, &["a", "hasta", "para"]);
    ((1..=MOST_WORDS).contains(&(end - start)) && is_closed).then_some(start..end)
}

pub(super) fn after_preposition(search: &NameSearch, at: usize, any_case: bool) -> Option<Leg> {
    let direction = cues::direction_at(search.reply, at)?;
    let is_infinitive = ["ar", "er", "ir"].iter().any(|ending| search.reply.word(at + 1).ends_with(ending));
    let is_in_name = search.reply.is_any(at, &["de", "del"]) && at > 1 && search.reply.is_capitalised(at - 1)
        || search.reply.is(back(at, 1), "nombre");
    let plain = || plain_words(search, at + 1).filter(|_| any_case && !is_infinitive);
    Some((direction, run(search, at + 1).or_else(plain).filter(|_| !is_in_name)?))
}

pub(super) fn is_other_end(search: &NameSearch, at: usize) -> bool {
    let traits = search.traits;
    traits.naming == Naming::Place
        && traits.is_direction_firm
        && after_preposition(search, at, true).is_some_and(|(direction, _)| Some(direction) != traits.direction)
}

/// Whether a clause has more in it than the name: "algo en Sevilla", "Sevilla está bien".
pub(super) fn is_wrapped(search: &NameSearch, clause: &TokenSpan) -> bool {
    let reply = search.reply;
    let is_small = |at: usize| {
        reply.is_letters(at) && !reply.is_capitalised(at) && !reply.is_glued(at) && !is_particle(reply.word(at))
    };
    let has_capitals = clause.clone().skip(1).any(|at| reply.is_capitalised(at));
    let is_foreign = |at: usize| {
        is_small(at)
            && (reply.is_function_word(at)
                || everyday::approves(reply.word(at))
                || (has_capitals && search.traits.naming == Naming::OwnName))
    };
    match search.traits.naming {
        Naming::Open => false,
        Naming::Title => free_text::is_talk(reply, clause),
        _ => clause.clone().any(|at| {
            is_foreign(at) || (at > clause.start && (search.is_taken)(at) && reply.class(at) == Class::Other)
        }),
    }
}

/// The one name in the reply that the words before it put forward as the answer.
pub(super) fn best(search: &NameSearch) -> Option<TokenSpan> {
    let (reply, traits) = (search.reply, search.traits);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < reply.len() {
        let lead = back(at, 1);
        let direction = cues::direction_at(reply, lead).filter(|_| traits.is_direction_firm);
        let is_led = match traits.naming {
            _ if direction.is_some() => direction == traits.direction,
            Naming::Place => reply.is_any(lead, &["en", "a", "de", "desde", "hacia", "para", "es", "prefiero"]),
            Naming::OwnName => reply.phrase_before(at, free_text::NAME_LEADS).is_some() || reply.is(lead, "soy"),
            _ => {
                reply.is_word(lead) && !reply.is(lead, "en") && !reply.is_capitalised(lead)
                    || reply.is_any(lead, &["quiero", "prefiero", "busco", "es"])
            }
        };
        let is_approved = |name: &TokenSpan| {
            let rest = name.end..reply.len().min(name.end + 4);
            reply.words(rest.clone()).any(everyday::approves) && !reply.holds(rest, &["no"])
                || (search.is_taken)(reply.skip(name.end, "para"))
        };
        let is_surely_led = traits.naming == Naming::Place
            && is_led
            && (reply.is(lead, "en") || direction.is_some_and(|it| it == Direction::From || lead > 0));
        let name = run(search, at).filter(|name| {
            is_led
                || (at == 0
                    && is_approved(name)
                    && !everyday::is_known(reply.word(0))
                    && !free_text::is_talk(reply, name))
        });
        let name = name.or_else(|| {
            plain_words(search, at).filter(|_| is_surely_led && !reply.text().chars().skip(1).any(char::is_uppercase))
        });
        let next = name.as_ref().map_or(at + 1, |name| name.end);
        found.extend(name.filter(|name| !clause::is_negated(reply, at) && !reply.is_any(name.end, &["o", "no"])));
        at = next;
    }
    only(found).filter(|name| !reply.is_any(back(name.start, 2), &["o"]))
}

/// The user's own name, where a sentence gives it: "me llamo Ada Ruiz", "una mesa a nombre de Ruiz".
pub(super) fn own_name(search: &NameSearch, at: usize) -> Option<(TokenSpan, TokenSpan)> {
    let reply = search.reply;
    let after_title = |start: usize| {
        let title = reply.skip_any(start, &["el", "la"]);
        if is_title(reply.word(title)) { reply.skip(title + 1, ".") } else { start }
    };
    let name = match reply.any_phrase(at, free_text::NAME_LEADS).map(after_title) {
        Some(start) => run(search, start).or_else(|| plain_words(search, start)),
        None => run(search, after_title(reply.phrase(at, "soy")?))
            .filter(|name| reply.raw(name.start).contains(char::is_lowercase)),
    }?;
    let end = name.clone().find(|&at| reply.is_digits(at)).unwrap_or(name.end);
    (!clause::is_negated(reply, at)).then_some((at..end, name.start..end))
}
