//! Small machines that read a text letter by letter and say one thing about it, and the search of their product.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use regex_automata::hybrid::dfa::DFA;
use regex_automata::util::start;

/// States of one machine, and of a product.
const MAX_STATES: usize = 4_000;
const MAX_PRODUCT_STATES: usize = 60_000;
/// Texts that are kept for each outcome, in case a reader refuses one.
const TEXTS_PER_OUTCOME: usize = 4;

/// The letters that texts are made of, the plainest first.
pub(super) struct TextAlphabet(IndexSet<char>);

impl TextAlphabet {
    /// Printable ASCII, one letter that is not, and `others` in both cases.
    pub(super) fn with(others: impl Iterator<Item = char>) -> Self {
        let ascii = ('b'..='z').chain(['a']).chain('1'..='9').chain(['0', ' ']).chain('A'..='Z').chain('!'..='~');
        let others =
            others.chain(['é']).flat_map(|letter| letter.to_lowercase().chain(letter.to_uppercase()).chain([letter]));
        Self(ascii.chain(others.filter(|letter| !letter.is_control())).collect())
    }
}

pub(super) struct Machine {
    /// By state, and then by letter. The first state is the start.
    next: Vec<Vec<usize>>,
    outputs: Vec<u8>,
}

impl Machine {
    /// None if it has too many states.
    fn new<State: Clone + Eq + Hash>(
        alphabet: &TextAlphabet,
        start: State,
        mut step: impl FnMut(&State, Option<char>) -> Option<State>,
        output: impl Fn(&State) -> u8,
    ) -> Option<Self> {
        let (mut states, mut machine) = (IndexSet::from([start]), Self { next: Vec::new(), outputs: Vec::new() });
        while let Some(state) = states.get_index(machine.next.len()).cloned() {
            let row = alphabet.0.iter().map(|letter| Some(states.insert_full(step(&state, Some(*letter))?).0));
            machine.next.push(row.collect::<Option<_>>()?);
            machine.outputs.push(output(&step(&state, None)?));
            if states.len() > MAX_STATES {
                return None;
            }
        }
        Some(machine)
    }

    /// Gives 1 if the regex matches anywhere.
    pub(super) fn regex(alphabet: &TextAlphabet, regex: &str) -> Option<Self> {
        let config =
            DFA::config().cache_capacity(64 << 20).minimum_cache_clear_count(Some(0)).unicode_word_boundary(true);
        let dfa = DFA::builder().configure(config).build(regex).ok()?;
        let mut cache = dfa.create_cache();
        let first = dfa.start_state(&mut cache, &start::Config::new()).ok()?;
        // A state is `Err` once it is known whether the regex matches.
        let step = |state: &Result<_, bool>, letter: Option<char>| {
            let Ok(mut id) = *state else { return Some(*state) };
            let Some(letter) = letter else { return Some(Err(dfa.next_eoi_state(&mut cache, id).ok()?.is_match())) };
            for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
                id = dfa.next_state(&mut cache, id, byte).ok()?;
                if id.is_match() || id.is_dead() || id.is_quit() {
                    return Some(Err(id.is_match()));
                }
            }
            Some(Ok(id))
        };
        Self::new(alphabet, Ok(first), step, |state| u8::from(*state == Err(true)))
    }

    /// Gives the number of letters, or of words, up to one more than `most`.
    pub(super) fn count(alphabet: &TextAlphabet, most: usize, of_words: bool) -> Option<Self> {
        let step = |&(count, in_word): &(usize, bool), letter: Option<char>| {
            let Some(letter) = letter else { return Some((count, in_word)) };
            let counts = !of_words || (!in_word && letter != ' ');
            Some(((most + 1).min(count + usize::from(counts)), of_words && letter != ' '))
        };
        Self::new(alphabet, (0, false), step, |(count, _)| order_code(count.cmp(&most)))
    }

    /// Gives how the text sorts beside `other`.
    pub(super) fn order(alphabet: &TextAlphabet, other: &str) -> Option<Self> {
        let other: Vec<_> = other.chars().collect();
        let step = |state: &Result<usize, Ordering>, letter: Option<char>| {
            let Ok(at) = *state else { return Some(*state) };
            let order = letter.cmp(&other.get(at).copied());
            Some(if order.is_eq() && letter.is_some() { Ok(at + 1) } else { Err(order) })
        };
        Self::new(alphabet, Ok(0), step, |state| state.err().map_or(0, order_code))
    }

    /// Gives how the number that the text spells compares with `other`, or 0 if it spells none.
    pub(super) fn number(alphabet: &TextAlphabet, other: f64) -> Option<Self> {
        let written = other.abs().to_string();
        let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
        let (whole, fraction) = (whole.trim_start_matches('0').as_bytes(), fraction.as_bytes());
        let start =
            DecimalSoFar { is_negative: false, has_digit: false, whole: 0, places: None, order: Ordering::Equal };
        let step = |state: &Option<DecimalSoFar>, letter: Option<char>| {
            Some(state.and_then(|state| letter.map_or(Some(state), |letter| state.with(letter, whole, fraction))))
        };
        Self::new(alphabet, Some(start), step, |state| {
            let Some(state) = state.filter(|state| state.has_digit) else { return 0 };
            let rest = state.places.unwrap_or(0).cmp(&fraction.len());
            let size = state.whole.cmp(&whole.len()).then(state.order).then(rest);
            order_code(match (state.is_negative, other < 0.0) {
                (false, false) => size,
                (true, true) => size.reverse(),
                (is_negative, _) => other
                    .partial_cmp(&0.0)
                    .filter(|it| it.is_eq() && size.is_eq())
                    .unwrap_or(false.cmp(&is_negative).then(Ordering::Greater)),
            })
        })
    }

    /// The machine that gives what this one does for the text after `change`. That takes a letter and its position,
    /// counted up to `most`, and gives the letter to read in its place, if any.
    pub(super) fn after(
        &self,
        alphabet: &TextAlphabet,
        most: usize,
        change: impl Fn(char, usize) -> Option<char>,
    ) -> Option<Self> {
        let step = |&(state, at): &(usize, usize), letter: Option<char>| {
            let Some(letter) = letter else { return Some((state, at)) };
            let next =
                change(letter, at).map_or(Some(state), |it| Some(self.step(state, alphabet.0.get_index_of(&it)?)))?;
            Some((next, if self.is_settled(next) { most } else { most.min(at + 1) }))
        };
        Self::new(alphabet, (0, 0), step, |(state, _)| self.output(*state))
    }

    /// The machine that gives what this one does for the text without the spaces at its ends.
    pub(super) fn trimmed(&self, alphabet: &TextAlphabet) -> Option<Self> {
        // After the first letter that is no space: the state now, and as it was after the last such letter.
        let step = |states: &Option<(usize, usize)>, letter: Option<char>| {
            let Some(letter) = letter.filter(|letter| *letter != ' ' || states.is_some()) else { return Some(*states) };
            let (now, kept) = states.unwrap_or_default();
            let next = self.step(now, alphabet.0.get_index_of(&letter)?);
            Some(Some((next, if letter == ' ' { kept } else { next })))
        };
        Self::new(alphabet, None, step, |states| self.output(states.unwrap_or_default().1))
    }

    /// The machine that gives what this one does for the text without its closing marks, or the spaces before them.
    pub(super) fn unclosed(&self, alphabet: &TextAlphabet) -> Option<Self> {
        // A longer ending would square the states of a machine that counts letters.
        const LONGEST_ENDING: usize = 3;
        // The state now, the state before the ending, the ending's length, and whether its last letter is a mark.
        let step = |&(now, kept, length, is_mark): &(usize, usize, usize, bool), letter: Option<char>| {
            let Some(letter) = letter else { return Some((now, kept, length, is_mark)) };
            let next = self.step(now, alphabet.0.get_index_of(&letter)?);
            Some(match letter {
                ' ' if is_mark => (next, now, 1, false),
                ' ' | '.' | '!' | '?' if length < LONGEST_ENDING => (next, kept, length + 1, letter != ' '),
                _ => (next, next, 0, false),
            })
        };
        Self::new(alphabet, (0, 0, 0, false), step, |&(_, kept, ..)| self.output(kept))
    }

    fn step(&self, state: usize, letter: usize) -> usize {
        self.next.get(state).and_then(|row| row.get(letter)).copied().unwrap_or(state)
    }

    fn output(&self, state: usize) -> u8 {
        self.outputs.get(state).copied().unwrap_or_default()
    }

    /// Whether no more letters can change its state.
    fn is_settled(&self, state: usize) -> bool {
        self.next.get(state).is_some_and(|row| row.iter().all(|next| *next == state))
    }
}

fn order_code(order: Ordering) -> u8 {
    (order as i8 + 2).unsigned_abs()
}

/// A decimal number so far, and how its digits compare with another's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DecimalSoFar {
    is_negative: bool,
    has_digit: bool,
    /// Digits before the point, but for leading zeros.
    whole: usize,
    /// Digits after it.
    places: Option<usize>,
    order: Ordering,
}

impl DecimalSoFar {
    fn with(self, letter: char, whole: &[u8], fraction: &[u8]) -> Option<Self> {
        let against = |digit: Option<&u8>| self.order.then(letter.cmp(&char::from(*digit.unwrap_or(&b'0'))));
        Some(match (letter, self.places) {
            ('-', None) if !self.has_digit && !self.is_negative => Self { is_negative: true, ..self },
            ('.', None) if self.has_digit => Self { places: Some(0), has_digit: false, ..self },
            ('0', None) if self.whole == 0 => Self { has_digit: true, ..self },
            ('0'..='9', None) => Self {
                has_digit: true,
                whole: (whole.len() + 1).min(self.whole + 1),
                order: against(whole.get(self.whole)),
                ..self
            },
            ('0'..='9', Some(at)) => Self {
                has_digit: true,
                places: Some(fraction.len().min(at + 1)),
                order: against(fraction.get(at)),
                ..self
            },
            _ => return None,
        })
    }
}

/// Shortest texts that `shapes` all match, for each way in which `machines` can come out together. False if the search
/// was cut short.
///
/// A machine that has settled on 1 may make others pointless, as the first branch to hold does the later ones.
/// `still_needed` takes the machines that have, and gives those that still matter.
pub(super) fn product(
    alphabet: &TextAlphabet,
    shapes: &[Machine],
    machines: &[Machine],
    mut still_needed: impl FnMut(&BTreeSet<usize>) -> (usize, Vec<usize>),
) -> (Vec<String>, bool) {
    let all: Vec<_> = shapes.iter().chain(machines).collect();
    let settled: Vec<Vec<_>> =
        all.iter().map(|it| (0..it.next.len()).map(|state| it.is_settled(state)).collect()).collect();
    let has_settled = |index: usize, state: usize| settled.get(index).and_then(|it| it.get(state)) == Some(&true);
    let column =
        |letter: usize| all.iter().flat_map(|it| it.next.iter().map(move |row| row.get(letter))).collect::<Vec<_>>();
    let mut letters = IndexMap::new();
    for (index, letter) in alphabet.0.iter().enumerate() {
        letters.entry(column(index)).or_insert((index, *letter));
    }

    // A place is what the settled machines have decided, and the state of each machine that still matters.
    let start: Vec<(usize, usize)> = (0..all.len()).map(|index| (index, 0)).collect();
    let mut places = IndexMap::from([((still_needed(&BTreeSet::new()).0, start), (String::new(), BTreeSet::new()))]);
    let mut outcomes: IndexMap<_, Vec<String>> = IndexMap::new();
    let mut next = 0;
    while let Some(((decided, states), (text, held))) =
        places.get_index(next).map(|(key, it)| (key.clone(), it.clone()))
    {
        next += 1;
        let output = |&(index, state): &(usize, usize)| all.get(index).map_or(0, |machine| machine.output(state));
        let mut note = |decided: usize, states: &[(usize, usize)], text: &str| {
            if states.iter().take(shapes.len()).all(|shape| output(shape) == 1) {
                let texts = outcomes
                    .entry((decided, states.iter().map(|it| (it.0, output(it))).collect::<Vec<_>>()))
                    .or_default();
                texts.extend((texts.len() < TEXTS_PER_OUTCOME).then(|| text.to_owned()));
            }
        };
        note(decided, &states, &text);
        for &(letter, written) in letters.values() {
            let step =
                |&(index, state): &(usize, usize)| (index, all.get(index).map_or(0, |it| it.step(state, letter)));
            let mut states: Vec<_> = states.iter().map(step).collect();
            if states.iter().take(shapes.len()).any(|shape| has_settled(shape.0, shape.1) && output(shape) == 0) {
                continue;
            }
            let holding = states.iter().skip(shapes.len()).filter(|it| has_settled(it.0, it.1) && output(it) == 1);
            let newly: Vec<_> =
                holding.map(|(index, _)| index - shapes.len()).filter(|it| !held.contains(it)).collect();
            let (mut decided, mut now_held) = (decided, None);
            if !newly.is_empty() {
                let needed;
                (decided, needed) = still_needed(now_held.insert(held.iter().copied().chain(newly).collect()));
                states.retain(|(index, _)| index.checked_sub(shapes.len()).is_none_or(|index| needed.contains(&index)));
            }
            places
                .entry((decided, states))
                .or_insert_with(|| (format!("{text}{written}"), now_held.unwrap_or_else(|| held.clone())));
        }
        if places.len() > MAX_PRODUCT_STATES {
            return (outcomes.into_values().flatten().collect(), false);
        }
    }
    (outcomes.into_values().flatten().collect(), true)
}
