//! What a field's name, prompt and hints say about the answers it expects.

use super::English;
use super::cues;
use super::lexicon;
use crate::language::interface::{Counted, Direction, FieldWords, Movement, Naming, Traits, Utterance};

word_list! { is_place: "city" "town" "hometown" "area" "location" "origin" "destination" }
word_list! { is_name: "name" "surname" "firstname" "lastname" "fullname" "nickname" }
word_list! { names_a_code: "number" "id" "code" "reference" "account" }
word_list! { is_party: "recipient" "receiver" "payee" }
word_list! { is_title: "title" "song" "track" "album" "artist" "author" "movie" "film" }
word_list! { is_of_a_person:
    "first" "last" "full" "given" "family" "middle" "user" "customer" "caller" "guest" "patient"
}

pub(super) fn of(spec: FieldWords) -> Traits {
    let spaced_name = spaced(spec.name);
    let name = Utterance::in_language(&spaced_name, &English);
    let texts: Vec<_> = [spec.prompt]
        .into_iter()
        .chain(spec.hints.iter().map(String::as_str))
        .map(|text| Utterance::in_language(text, &English))
        .collect();
    let prompt_holds = |words: &[&str]| texts.first().is_some_and(|prompt| prompt.holds(prompt.all(), words));
    let movement = name.all().find_map(|at| cues::movement_at(&name, at));
    let firm_direction = firm_direction(&name, &texts, movement);
    let says_to = texts.iter().any(|text| text.holds(text.all(), &["to"]));
    let mut cues = Vec::new();
    add_cues(&mut cues, name.words(name.all()));
    let name_cues = cues.len();
    add_cues(&mut cues, texts.iter().flat_map(|text| text.words(text.all())).filter(|word| !cues::is_generic(word)));
    Traits {
        is_code_like: cues.iter().any(|cue| names_a_code(cue)),
        own_cues: Vec::new(),
        cues,
        name_cues,
        counts: counts(&name, &texts),
        counts_only_adults: name.holds(name.all(), &["adult", "adults"])
            || (prompt_holds(&["many adults"]) && !prompt_holds(&["children", "kids"])),
        asks_for_time: prompt_holds(&["time"]),
        asks_for_limit: [&name].into_iter().chain(&texts).any(|text| {
            text.holds(
                text.all(),
                &[
                    "after", "before", "earliest", "latest", "deadline", "since", "maximum", "minimum", "max", "min",
                    "budget", "limit",
                ],
            )
        }),
        direction: firm_direction.or(says_to.then_some(Direction::To)),
        is_direction_firm: firm_direction.is_some(),
        movement,
        is_of_lodging: movement.is_some() && name.words(name.all()).any(|word| word.starts_with("check")),
        naming: naming(spec.is_location, &name, prompt_holds(&["your"])),
        is_pointed: prompt_holds(&["which", "who", "where"]),
        is_confirmation: prompt_holds(&["correct", "right ?", "confirm"])
            || name.words(name.all()).any(|word| word.starts_with("confirm")),
        offers_to_stop: prompt_holds(&["cancel", "stop"]),
        asks_if_minded: prompt_holds(&["mind"]),
    }
}

/// `checkInDate` and `check_in_date` as words.
pub(super) fn spaced(name: &str) -> String {
    let mut words = String::with_capacity(name.len());
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if letter == '_' { ' ' } else { letter });
    }
    words
}

fn add_cues<'w>(cues: &mut Vec<String>, words: impl Iterator<Item = &'w str>) {
    /// A long prompt is mostly not about its field.
    const MOST_CUES: usize = 64;
    for stem in words.filter(|word| !lexicon::is_function_word(word)).map(cues::stem) {
        if cues.len() < MOST_CUES && !cues.iter().any(|cue| cue == stem) {
            cues.push(stem.to_owned());
        }
    }
}

/// What the name ends in, and what follows "how many" or "number of".
fn counts(name: &Utterance, texts: &[Utterance]) -> Vec<Counted> {
    let head = name.words(name.all()).rfind(|word| !matches!(*word, "count" | "size" | "total"));
    let mut counts: Vec<_> = head.and_then(cues::counted).into_iter().collect();
    for text in texts {
        let asked = text.all().filter_map(|at| text.any_phrase(at, &["how many", "number of"]));
        counts.extend(asked.filter_map(|end| cues::counted_after(text, end)));
    }
    counts
}

fn firm_direction(name: &Utterance, texts: &[Utterance], movement: Option<Movement>) -> Option<Direction> {
    let texts_hold = |words: &[&str]| texts.iter().any(|text| text.holds(text.all(), words));
    match movement {
        _ if name.holds(name.all(), &["from", "origin", "source"]) => Some(Direction::From),
        _ if name.holds(name.all(), &["to", "destination"]) || name.words(name.all()).any(is_party) => {
            Some(Direction::To)
        }
        Some(Movement::Start | Movement::Leave) => Some(Direction::From),
        Some(Movement::End | Movement::Arrive) => Some(Direction::To),
        None if texts_hold(&["from", "origin", "start"]) => Some(Direction::From),
        None => texts_hold(&["to ?", "until", "till"]).then_some(Direction::To),
    }
}

fn naming(is_location: bool, name: &Utterance, says_your: bool) -> Naming {
    let holds = |test: fn(&str) -> bool| name.words(name.all()).any(test);
    let is_only_a_name = name.words(name.all()).all(|word| is_name(word) || is_of_a_person(word));
    match () {
        _ if is_location || holds(is_place) => Naming::Place,
        _ if holds(is_name) && (is_only_a_name || says_your) => Naming::OwnName,
        _ if holds(is_name) || holds(is_party) => Naming::Name,
        _ if holds(is_title) => Naming::Title,
        _ => Naming::Open,
    }
}

/// Whether the word is a cue of the field, or the word for the kind of name that it asks for.
pub(super) fn is_own_word(traits: &Traits, word: &str) -> bool {
    let stem = cues::stem(word);
    traits.cues.iter().any(|cue| cue == stem)
        || (traits.naming == Naming::Place && is_place(word))
        || (traits.naming == Naming::Name && is_party(word))
}
