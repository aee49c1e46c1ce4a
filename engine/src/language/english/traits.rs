//! What a field's name, prompt and hints say about the answers it expects.

use super::{cues, lexicon};
use crate::language::interface::{Direction, Movement, Naming, Traits, Utterance};
use crate::language::shared::traits::TraitWords;

word_list! { is_surroundings: "region" "vicinity" "neighborhood" "neighbourhood" }
word_list! { is_place: "city" "town" "hometown" "area" "location" "origin" "destination" }
word_list! { is_name: "name" "surname" "firstname" "lastname" "fullname" "nickname" }
word_list! { names_a_code: "number" "id" "code" "reference" "account" }
word_list! { is_party: "recipient" "receiver" "payee" }
word_list! { is_title: "title" "song" "track" "album" "artist" "author" "movie" "film" }
word_list! { is_of_a_person:
    "first" "last" "full" "given" "family" "middle" "user" "customer" "caller" "guest" "patient"
}

pub(super) const WORDS: TraitWords = TraitWords {
    movement_at: cues::movement_at,
    firm_direction,
    naming,
    counted: cues::counted,
    counted_after: cues::counted_after,
    is_generic: cues::is_generic,
    names_a_code,
    names_lodging: |word| word.starts_with("check"),
    confirm_stem: "confirm",
    sizes: &["count", "size", "total"],
    how_many: &["how many", "number of"],
    to: &["to"],
    adults: &["adult", "adults"],
    many_adults: &["many adults"],
    children: &["children", "kids"],
    time: &["time"],
    limit: &[
        "after", "before", "earliest", "latest", "deadline", "since", "maximum", "minimum", "max", "min", "budget",
        "limit",
    ],
    is_pointed,
    confirming: &["correct", "right ?", "confirm"],
    stopping: &["cancel", "stop"],
    minding: &["mind"],
};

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

fn naming(is_location: bool, name: &Utterance, prompt: &Utterance) -> Naming {
    let says_your = prompt.holds(prompt.all(), &["your"]);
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
        || (traits.naming == Naming::Place && (is_place(word) || is_surroundings(word)))
        || (traits.naming == Naming::Name && is_party(word))
}

word_list! { invites_talk:
    "question" "questions" "problem" "problems" "issue" "issues" "trouble" "help" "message" "reason" "else" "kind" "sort"
    "type" "service" "information" "brings" "changes" "feedback" "symptoms" "support"
}

/// "What street do you live on?" asks which one, where "What problem do you have?" invites a story.
fn is_pointed(prompt: &Utterance) -> bool {
    let asks_which = |at: usize| {
        let is_noun = lexicon::may_be_noun(prompt, at + 1) && !invites_talk(prompt.word(at + 1));
        prompt.is(at, "what") && is_noun && lexicon::is_auxiliary(prompt.word(at + 2))
    };
    prompt.holds(prompt.all(), &["which", "who", "where"]) || prompt.all().any(asks_which)
}
