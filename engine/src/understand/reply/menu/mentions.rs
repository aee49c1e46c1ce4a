//! What each word of a reply says about the items of a menu.

use std::collections::BTreeMap;

use super::labels::{Items, Labels, term};
use crate::language::{
    Beyond, Candidate, ChoiceWord, DayBase, Meaning, Position, Rank, TokenSpan, Unnamed, Utterance, Wanted, WhichWeek,
    WordKind,
};
use crate::understand::field::{Menu, PreparedField};

pub(super) enum MenuMention {
    Part(FittingWords),
    Word(ChoiceWord),
    Unknown,
}

/// Some words that fit some of the items, or a day or a time that fits none.
#[derive(Default)]
pub(super) struct FittingWords {
    pub(super) fits: Items,
    pub(super) is_doubtful: bool,
    /// For a day or a time, what the user is asking for if no item has it.
    pub(super) otherwise: Option<Beyond>,
}

pub(super) struct Scanner<'a> {
    pub(super) reply: &'a Utterance<'a>,
    pub(super) field: &'a PreparedField,
    pub(super) menu: &'a Menu,
    pub(super) labels: &'a Labels,
    /// The items that the last question named.
    pub(super) offered: &'a Items,
}

impl Scanner<'_> {
    /// In order. `is_taken` says which tokens another field has.
    pub(super) fn mentions(&self, hour_now: u32, is_taken: impl Fn(usize) -> bool) -> Vec<(TokenSpan, MenuMention)> {
        let (reply, language) = (self.reply, self.reply.language());
        let wanted = Wanted { asks_for_time: true, takes_time: true, hour_now, ..Wanted::default() };
        let quantities: BTreeMap<_, _> = language
            .quantities(&Utterance::in_language(&without_pronouns(reply), language), wanted)
            .into_iter()
            .map(|found| (found.span.start, found))
            .collect();
        let mut named = BTreeMap::new();
        self.field.options.find(reply, |span, index| _ = named.insert(span.start, (index, span.end)));
        let (mut mentions, mut at, mut bound) = (Vec::<(TokenSpan, MenuMention)>::new(), 0, None);
        while at < reply.len() {
            let (quantity, word) = (quantities.get(&at), language.choice_word(reply, at));
            if is_taken(at) {
                at += 1;
                continue;
            }
            if let Some((quantity, (side, position))) = quantity.filter(|it| it.meaning.is_calendar()).zip(bound) {
                let start = mentions.drain(position..).next().map_or(at, |(span, _)| span.start);
                mentions.push((start..quantity.span.end, self.beyond(quantity, side)));
                (at, bound) = (quantity.span.end, None);
                continue;
            }
            let whole = named.get(&at).map(|&(index, end)| (self.whole_label(index), end));
            let (mention, end) = self.longest(at, whole, quantity, word);
            bound = match mention {
                MenuMention::Word(ChoiceWord::Bound(side)) => Some((side, mentions.len())),
                MenuMention::Word(ChoiceWord::Joiner) => bound,
                _ => None,
            };
            mentions.push((at..end, mention));
            at = end;
        }
        mentions
    }

    fn whole_label(&self, index: usize) -> MenuMention {
        match index.checked_sub(self.menu.values.len()).and_then(|nth| self.menu.requests.get(nth)) {
            Some(&request) => MenuMention::Word(ChoiceWord::Request(request)),
            None => sure(Items::from([index])),
        }
    }

    /// Of readings that are equally long, a whole label wins, and a label's word beats a word that says nothing.
    fn longest(
        &self,
        at: usize,
        whole: Option<(MenuMention, usize)>,
        quantity: Option<&Candidate>,
        word: Option<(ChoiceWord, usize)>,
    ) -> (MenuMention, usize) {
        let (term, term_end) = term(self.reply, at);
        let literal = Some(self.labels.with_term(&term)).filter(|fits| !fits.is_empty());
        let measured = quantity.and_then(|found| Some((self.quantity(found)?, found.span.end)));
        let worded = word.map(|(word, end)| (self.word(word, at..end, measured.as_ref()), end));
        let (ranked, plain) = match worded {
            Some((MenuMention::Word(ChoiceWord::Joiner | ChoiceWord::Enquiry | ChoiceWord::Harmless), _)) => {
                (None, worded)
            }
            worded => (worded, None),
        };
        // A day or a number that has nothing to do with the labels is one unknown thing, whatever its words.
        let unplaced = quantity.map(|found| (MenuMention::Unknown, found.span.end));
        let literal = literal.map(|fits| (sure(fits), term_end));
        let readings = [whole, self.digits(at), ranked, measured, literal, unplaced, plain];
        let longest = readings.into_iter().flatten().rev().max_by_key(|&(_, end)| end);
        longest.unwrap_or_else(|| (self.other_word(at, &term), term_end))
    }

    /// A word of the question says nothing. Any other may be a label's, misspelt.
    fn other_word(&self, at: usize, term: &str) -> MenuMention {
        match self.labels.with_term_like(term) {
            _ if !self.reply.is_word(at) || self.field.traits.cues.iter().any(|cue| cue == term) => {
                MenuMention::Word(ChoiceWord::Harmless)
            }
            fits if fits.is_empty() || !self.reply.is_letters(at) => MenuMention::Unknown,
            fits => MenuMention::Part(FittingWords { fits, is_doubtful: true, otherwise: None }),
        }
    }

    /// A label's number, said digit by digit or in groups.
    fn digits(&self, at: usize) -> Option<(MenuMention, usize)> {
        let reply = self.reply;
        let end = (at..reply.len()).find(|&at| !reply.class(at).is_number()).unwrap_or(reply.len());
        let digits = (end > at + 1).then(|| reply.language().spoken_digits(reply.slice(at..end)))?;
        Some(self.labels.with_term(&digits)).filter(|fits| !fits.is_empty()).map(|fits| (sure(fits), end))
    }

    /// "The second" may also be a date, and "first" a word of "First class". It then fits the items of both readings.
    fn word(&self, word: ChoiceWord, span: TokenSpan, measured: Option<&(MenuMention, usize)>) -> MenuMention {
        let is_content = |&at: &usize| self.reply.language().word_kind(self.reply.word(at)) == WordKind::Content;
        let head = span.clone().find(is_content);
        let mut fits = head.map(|at| self.labels.with_term(&term(self.reply, at).0)).unwrap_or_default();
        // The ordinal of a date is a word of its label, but "the second one" is no date.
        match measured {
            Some((MenuMention::Part(part), end)) if *end == span.end => fits.extend(&part.fits),
            Some((MenuMention::Part(_), _)) => fits.clear(),
            _ => {}
        }
        match word {
            ChoiceWord::PartOfDay(from, until) => {
                fits.extend(self.labels.within_hours(from, until));
                let is_placed = self.labels.have_times() || !fits.is_empty();
                let part = FittingWords { fits, is_doubtful: false, otherwise: Some(Beyond::Other) };
                if is_placed { MenuMention::Part(part) } else { MenuMention::Unknown }
            }
            ChoiceWord::Rank(rank) if !fits.is_empty() => {
                fits.extend(ranked(self.labels, self.offered, rank).0);
                sure(fits)
            }
            word => MenuMention::Word(word),
        }
    }

    fn quantity(&self, found: &Candidate) -> Option<MenuMention> {
        let (labels, mut part) = (self.labels, FittingWords::default());
        for meaning in found.meanings() {
            match *meaning {
                Meaning::Day(day) if labels.have_days() => {
                    part.fits.extend(labels.on_day(day));
                    part.is_doubtful |= labels.calendar.may_mean_next_week(day.base);
                    // To some, "next Tuesday" is the first that comes.
                    if let (DayBase::Weekday(weekday, WhichWeek::InWeek(1)), true) = (day.base, part.fits.is_empty()) {
                        part.fits = labels.on_day(DayBase::Weekday(weekday, WhichWeek::Plain).into());
                        part.is_doubtful = true;
                    }
                }
                Meaning::Time { clock, .. } if labels.have_times() => {
                    let exact = labels.at_time(clock, false);
                    part.is_doubtful = exact.is_empty();
                    part.fits.extend(if exact.is_empty() { labels.at_time(clock, true) } else { exact });
                }
                Meaning::Stamp(day, clock) => part.fits.extend(&labels.on_day(day) & &labels.at_time(clock, false)),
                _ => continue,
            }
            part.otherwise = Some(match labels.around(meaning) {
                [before, _] if self.offered.is_subset(&before) => Beyond::Later,
                [_, after] if self.offered.is_subset(&after) => Beyond::Earlier,
                _ => Beyond::Other,
            });
        }
        let number =
            found.meanings().find_map(|it| if let Meaning::Amount(it, _) = it { Some(it.value) } else { None });
        if let Some(number) = number {
            self.add_number(number, &mut part);
        }
        (part.otherwise.is_some() || !part.fits.is_empty()).then_some(MenuMention::Part(part))
    }

    /// A bare number may be a label's own, or a position. Where the labels hold numbers, a position is only a guess.
    fn add_number(&self, number: f64, part: &mut FittingWords) {
        let own = self.labels.with_term(&number.to_string());
        part.is_doubtful &= own.is_empty();
        part.fits.extend(own);
        let is_alone = matches!(self.reply.language().unnamed(self.reply), Some(Unnamed::Position(_)));
        let place = (number.fract() == 0.0).then(|| at_place(self.offered, Position::Nth(number as usize))).flatten();
        if let Some(place) = place.filter(|_| is_alone || (part.fits.is_empty() && part.otherwise.is_none())) {
            part.is_doubtful |= part.fits.is_empty() && (self.labels.hold_numbers || !is_alone);
            part.fits.insert(place);
        }
    }

    /// "After three" does not say that any later item will do, so what it leaves is put to the user.
    fn beyond(&self, found: &Candidate, side: Beyond) -> MenuMention {
        let [before, after] = self.labels.around(&found.meaning);
        let fits = if side == Beyond::Later { after } else { before };
        MenuMention::Part(FittingWords { fits, is_doubtful: true, otherwise: Some(side) })
    }
}

/// The reply with a mark for each number that is only a pronoun, so that its tokens keep their places.
fn without_pronouns(reply: &Utterance) -> String {
    let mut text = reply.text().to_owned();
    for at in reply.all().rev().filter(|&at| reply.class(at).is_number()) {
        if let Some((ChoiceWord::Joiner, _)) = reply.language().choice_word(reply, at) {
            text.replace_range(reply.bytes(at..at + 1), ")");
        }
    }
    text
}

fn sure(fits: Items) -> MenuMention {
    MenuMention::Part(FittingWords { fits, ..FittingWords::default() })
}

fn at_place(among: &Items, position: Position) -> Option<usize> {
    match position {
        Position::Nth(nth) => among.iter().nth(nth.checked_sub(1)?).copied(),
        Position::Last => among.last().copied(),
    }
}

/// The items that have this rank among some, and whether that is sure.
pub(super) fn ranked(labels: &Labels, among: &Items, rank: Rank) -> (Items, bool) {
    match rank {
        Rank::Place(position) => (at_place(among, position).into_iter().collect(), true),
        Rank::NextToLast => (among.iter().rev().nth(1).copied().into_iter().collect(), true),
        Rank::Several { count, are_last } => {
            let skipped = if are_last { among.len().saturating_sub(count) } else { 0 };
            (among.iter().skip(skipped).take(count).copied().collect(), count <= among.len())
        }
        Rank::Middle => {
            let middle = [among.len().div_ceil(2), among.len() / 2 + 1];
            (middle.into_iter().filter_map(|nth| at_place(among, Position::Nth(nth))).collect(), among.len() > 2)
        }
        Rank::InTime { is_latest, of_two } => {
            let (found, is_sure) = labels.extreme(among, is_latest);
            (found, is_sure && (!of_two || among.len() == 2))
        }
    }
}
