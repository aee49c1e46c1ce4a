//! What a field's name, prompt and hints say about the answers it expects.

use super::{WordTest, Words};
use crate::language::interface::*;

/// Each list holds the words by which a name or a prompt shows the trait of that name.
pub(crate) struct TraitWords {
    pub(crate) movement_at: fn(&Utterance, usize) -> Option<Movement>,
    /// Takes the name, the prompt and hints, and the movement that the name holds.
    pub(crate) firm_direction: fn(&Utterance, &[Utterance], Option<Movement>) -> Option<Direction>,
    /// Takes whether the field is a location, its name and its prompt.
    pub(crate) naming: fn(bool, &Utterance, &Utterance) -> Naming,
    pub(crate) counted: fn(&str) -> Option<Counted>,
    pub(crate) counted_after: fn(&Utterance, usize) -> Option<Counted>,
    /// Words that any question may hold, whatever it asks for.
    pub(crate) is_generic: WordTest,
    pub(crate) names_a_code: WordTest,
    pub(crate) names_lodging: WordTest,
    pub(crate) confirm_stem: &'static str,
    /// Words that end a name and do not say what it counts.
    pub(crate) sizes: Words,
    pub(crate) how_many: Words,
    pub(crate) to: Words,
    pub(crate) adults: Words,
    pub(crate) many_adults: Words,
    pub(crate) children: Words,
    pub(crate) time: Words,
    pub(crate) limit: Words,
    pub(crate) is_pointed: fn(&Utterance) -> bool,
    pub(crate) confirming: Words,
    pub(crate) stopping: Words,
    pub(crate) minding: Words,
}

impl TraitWords {
    pub(crate) fn of(&self, spec: FieldWords, language: &'static dyn Language) -> Traits {
        let spaced_name = spaced(spec.name);
        let name = Utterance::in_language(&spaced_name, language);
        let texts: Vec<_> = [spec.prompt]
            .into_iter()
            .chain(spec.hints.iter().map(String::as_str))
            .map(|text| Utterance::in_language(text, language))
            .collect();
        let prompt_holds = |words: &[&str]| texts.first().is_some_and(|prompt| prompt.holds(prompt.all(), words));
        let movement = name.all().find_map(|at| (self.movement_at)(&name, at));
        let firm_direction = (self.firm_direction)(&name, &texts, movement);
        let says_to = texts.iter().any(|text| text.holds(text.all(), self.to));
        let mut cues = Vec::new();
        add_cues(&mut cues, language, name.words(name.all()));
        let name_cues = cues.len();
        add_cues(
            &mut cues,
            language,
            texts.iter().flat_map(|text| text.words(text.all())).filter(|word| !(self.is_generic)(word)),
        );
        Traits {
            is_code_like: cues.iter().any(|cue| (self.names_a_code)(cue)),
            own_cues: Vec::new(),
            cues,
            name_cues,
            counts: self.counts(&name, &texts),
            counts_only_adults: name.holds(name.all(), self.adults)
                || (prompt_holds(self.many_adults) && !prompt_holds(self.children)),
            asks_for_time: prompt_holds(self.time),
            asks_for_limit: [&name].into_iter().chain(&texts).any(|text| text.holds(text.all(), self.limit)),
            direction: firm_direction.or(says_to.then_some(Direction::To)),
            is_direction_firm: firm_direction.is_some(),
            movement,
            is_of_lodging: movement.is_some() && name.words(name.all()).any(|word| (self.names_lodging)(word)),
            naming: (self.naming)(spec.is_location, &name, texts.first().unwrap_or(&name)),
            is_pointed: texts.first().is_some_and(self.is_pointed),
            is_confirmation: prompt_holds(self.confirming)
                || name.words(name.all()).any(|word| word.starts_with(self.confirm_stem)),
            offers_to_stop: prompt_holds(self.stopping),
            asks_if_minded: prompt_holds(self.minding),
        }
    }

    /// What the name ends in, and what follows "how many" or "number of".
    fn counts(&self, name: &Utterance, texts: &[Utterance]) -> Vec<Counted> {
        let head = name.words(name.all()).rfind(|word| !self.sizes.contains(word));
        let mut counts: Vec<_> = head.and_then(self.counted).into_iter().collect();
        for text in texts {
            let asked = text.all().filter_map(|at| text.any_phrase(at, self.how_many));
            counts.extend(asked.filter_map(|end| (self.counted_after)(text, end)));
        }
        counts
    }
}

fn add_cues<'w>(cues: &mut Vec<String>, language: &dyn Language, words: impl Iterator<Item = &'w str>) {
    /// A long prompt is mostly not about its field.
    const MOST_CUES: usize = 64;
    for stem in words.filter(|word| language.word_kind(word) == WordKind::Content).map(|word| language.stem(word)) {
        if cues.len() < MOST_CUES && !cues.iter().any(|cue| cue == stem) {
            cues.push(stem.to_owned());
        }
    }
}

/// `checkInDate` and `check_in_date` as words.
pub(crate) fn spaced(name: &str) -> String {
    let mut words = String::with_capacity(name.len());
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if letter == '_' { ' ' } else { letter });
    }
    words
}

/// The sentence of a prompt that asks: the first with a question mark, else the last.
pub(crate) fn question(prompt: &str) -> &str {
    let mut sentences = prompt.trim().split_inclusive(['.', '!', '?']);
    sentences.clone().find(|sentence| sentence.ends_with('?')).or_else(|| sentences.next_back()).unwrap_or_default()
}
