//! What a field's name, prompt and hints say about the answers it expects.

use super::cues::{self, Counted, Movement, Role};
use super::lexicon;
use crate::understand::{FieldSpec, FieldType, Utterance};

/// What kind of name a free-text field asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// None: any words may be the answer.
    Open,
    /// The title of a work, which may read like a sentence.
    Title,
    Place,
    /// The name of someone or something else.
    Name,
    /// The user's own name.
    OwnName,
}

#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// The stems of its words, less function words.
    pub(crate) cues: Vec<String>,
    /// How many of the cues, from the first, come from the name.
    pub(crate) name_cues: usize,
    pub(crate) counts: Vec<Counted>,
    pub(crate) role: Option<Role>,
    /// The role rests on more than a "to" in the prompt.
    pub(crate) is_role_firm: bool,
    pub(crate) movement: Option<Movement>,
    /// It is named for checking in or out.
    pub(crate) is_of_lodging: bool,
    pub(crate) naming: Naming,
    /// The prompt holds which, who or where.
    pub(crate) is_pointed: bool,
    /// The prompt asks whether what was said is right.
    pub(crate) is_confirmation: bool,
    pub(crate) offers_to_stop: bool,
    /// The prompt asks "Do you mind?", to which agreement is a no.
    pub(crate) asks_if_minded: bool,
}

word_list! { is_place: "city" "town" "hometown" "area" "location" "origin" "destination" }
word_list! { is_name: "name" "surname" "firstname" "lastname" "fullname" "nickname" }
word_list! { is_party: "recipient" "receiver" "payee" }
word_list! { is_title: "title" "song" "track" "album" "artist" "author" "movie" "film" }
word_list! { is_of_a_person:
    "first" "last" "full" "given" "family" "middle" "user" "customer" "caller" "guest" "patient"
}

impl Naming {
    pub(crate) fn is_proper(self) -> bool {
        matches!(self, Self::Place | Self::Name | Self::OwnName)
    }
}

impl Traits {
    pub(crate) fn of(spec: &FieldSpec) -> Self {
        let spaced_name = spaced(&spec.name);
        let name = Utterance::new(&spaced_name);
        let texts: Vec<_> = [&spec.prompt].into_iter().chain(&spec.hints).map(|text| Utterance::new(text)).collect();
        let prompt_holds = |words: &[&str]| texts.first().is_some_and(|prompt| prompt.holds(prompt.all(), words));
        let movement = name.all().find_map(|at| cues::movement_at(&name, at));
        let firm_role = firm_role(&name, &texts, movement);
        let says_to = texts.iter().any(|text| text.holds(text.all(), &["to"]));
        let mut cues = Vec::new();
        add_cues(&mut cues, name.words(name.all()));
        let name_cues = cues.len();
        add_cues(
            &mut cues,
            texts.iter().flat_map(|text| text.words(text.all())).filter(|word| !cues::is_generic(word)),
        );
        Self {
            cues,
            name_cues,
            counts: counts(&name, &texts),
            role: firm_role.or(says_to.then_some(Role::To)),
            is_role_firm: firm_role.is_some(),
            movement,
            is_of_lodging: movement.is_some() && name.words(name.all()).any(|word| word.starts_with("check")),
            naming: naming(spec.kind, &name, prompt_holds(&["your"])),
            is_pointed: prompt_holds(&["which", "who", "where"]),
            is_confirmation: prompt_holds(&["correct", "right ?", "confirm"])
                || name.words(name.all()).any(|word| word.starts_with("confirm")),
            offers_to_stop: prompt_holds(&["cancel", "stop"]),
            asks_if_minded: prompt_holds(&["mind"]),
        }
    }
}

/// `checkInDate` and `check_in_date` as words.
fn spaced(name: &str) -> String {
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

fn firm_role(name: &Utterance, texts: &[Utterance], movement: Option<Movement>) -> Option<Role> {
    let texts_hold = |words: &[&str]| texts.iter().any(|text| text.holds(text.all(), words));
    match movement {
        _ if name.holds(name.all(), &["from", "origin", "source"]) => Some(Role::From),
        _ if name.holds(name.all(), &["to", "destination"]) || name.words(name.all()).any(is_party) => Some(Role::To),
        Some(Movement::Start | Movement::Leave) => Some(Role::From),
        Some(Movement::End | Movement::Arrive) => Some(Role::To),
        None if texts_hold(&["from", "origin", "start"]) => Some(Role::From),
        None => texts_hold(&["to ?", "until", "till"]).then_some(Role::To),
    }
}

fn naming(kind: FieldType, name: &Utterance, says_your: bool) -> Naming {
    let holds = |test: fn(&str) -> bool| name.words(name.all()).any(test);
    let is_only_a_name = name.words(name.all()).all(|word| is_name(word) || is_of_a_person(word));
    match kind {
        FieldType::Location => Naming::Place,
        _ if holds(is_place) => Naming::Place,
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
