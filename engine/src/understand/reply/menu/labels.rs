//! What tells the items of a menu apart: the day, the time and the words of each label.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveDate, Weekday};

use crate::language::{Clock, Day, DayBase, Meaning, Utterance, Wanted, WhichWeek, WordKind};
use crate::understand::field::options::push_term;
use crate::understand::field::{Calendar, PreparedField};

/// Items of the menu, by position.
pub(super) type Items = BTreeSet<usize>;

const HOUR: u32 = 60;
/// An hour with no am or pm that is below this is taken to be after noon, where only the order matters.
const FIRST_WAKING_HOUR: u32 = 7;
/// How like a label's word a misspelt one must be.
const LIKENESS: f64 = 0.75;
const SHORTEST_MISSPELT: usize = 5;

pub(super) struct Labels {
    pub(super) calendar: Calendar,
    items: Vec<Label>,
    /// Each word and number, with the items that have it. Those of a day or a time count only if they are words.
    terms: BTreeMap<String, Items>,
    pub(super) hold_numbers: bool,
}

#[derive(Default)]
struct Label {
    day: Option<Day>,
    date: Option<NaiveDate>,
    clock: Option<Clock>,
}

impl Labels {
    pub(super) fn of(field: &PreparedField, count: usize, calendar: Calendar) -> Self {
        let mut labels = Self { calendar, items: Vec::new(), terms: BTreeMap::new(), hold_numbers: false };
        for option in field.spec.options.iter().take(count) {
            labels.add(&Utterance::in_language(&option.value, field.language));
        }
        labels
    }

    fn add(&mut self, words: &Utterance) {
        let mut label = Label::default();
        let mut found = words.language().quantities(words, Wanted { takes_time: true, ..Wanted::default() });
        found.retain(|found| found.meaning.is_calendar());
        for found in &found {
            match found.meaning {
                Meaning::Day(day) => label.day = label.day.or(Some(day)),
                Meaning::Time { clock, .. } => label.clock = label.clock.or(Some(clock)),
                Meaning::Stamp(day, clock) => (label.day, label.clock) = (Some(day), Some(clock)),
                _ => {}
            }
        }
        label.date = label.day.and_then(|day| self.date_of(day));
        let mut at = 0;
        while at < words.len() {
            let (is_number, (term, end)) = (words.class(at).is_number(), term(words, at));
            self.hold_numbers |= is_number;
            let is_dated = is_number && crate::language::covering(&found, at).is_some();
            if words.is_word(at) && !is_dated && words.language().word_kind(words.word(at)) == WordKind::Content {
                self.terms.entry(term).or_default().insert(self.items.len());
            }
            at = end;
        }
        self.items.push(label);
    }

    /// On a list, today's weekday is today.
    fn date_of(&self, day: Day) -> Option<NaiveDate> {
        let base =
            if let Some(weekday) = bare_weekday(day) { DayBase::Weekday(weekday, WhichWeek::This) } else { day.base };
        self.calendar.resolve(Day { base, ..day }).ok()
    }

    fn such_that(&self, test: impl Fn(&Label) -> Option<bool>) -> Items {
        self.items.iter().enumerate().filter(|(_, label)| test(label) == Some(true)).map(|(index, _)| index).collect()
    }

    pub(super) fn have_days(&self) -> bool {
        self.items.iter().any(|label| label.day.is_some())
    }

    pub(super) fn have_times(&self) -> bool {
        self.items.iter().any(|label| label.clock.is_some())
    }

    pub(super) fn with_term(&self, term: &str) -> Items {
        self.terms.get(term).cloned().unwrap_or_default()
    }

    /// The items with a word that this one may be a misspelling of.
    pub(super) fn with_term_like(&self, term: &str) -> Items {
        let is_like = |known: &str| {
            term.len() >= SHORTEST_MISSPELT
                && term.len().abs_diff(known.len()) <= 2
                && strsim::normalized_damerau_levenshtein(term, known) >= LIKENESS
        };
        self.terms.iter().filter(|(known, _)| is_like(known)).flat_map(|(_, items)| items).copied().collect()
    }

    pub(super) fn on_day(&self, said: Day) -> Items {
        let date = self.date_of(said);
        self.such_that(|label| {
            let weekday = label.day?.weekday.or(label.date.map(|date| date.weekday()));
            let is_on_date = match (bare_weekday(said), said.base) {
                (Some(said), _) => weekday? == said,
                // A label that names only its weekday does not say in which week it lies.
                (_, DayBase::DayOfMonth(day)) => bare_weekday(label.day?).is_none() && label.date?.day() == day,
                (_, DayBase::Month { month, .. }) => label.date?.month() == month,
                _ => label.date? == date?,
            };
            Some(is_on_date && said.weekday.is_none_or(|said| weekday == Some(said)))
        })
    }

    /// With `to_the_hour`, "at three" is also half past three.
    pub(super) fn at_time(&self, said: Clock, to_the_hour: bool) -> Items {
        let agree = |said: u32, own: u32| said == own || (to_the_hour && said == own / HOUR * HOUR);
        self.such_that(|label| {
            let own = readings(label.clock?)?;
            Some(readings(said)?.into_iter().any(|said| own.into_iter().any(|own| agree(said, own))))
        })
    }

    pub(super) fn within_hours(&self, from: u32, until: u32) -> Items {
        self.such_that(|label| Some((from * HOUR..until * HOUR).contains(&minutes(label.clock?)?)))
    }

    /// The items that lie before a day or a time, and those that lie after it.
    pub(super) fn around(&self, said: &Meaning) -> [Items; 2] {
        let order = |label: &Label| match *said {
            Meaning::Day(day) => Some(label.date?.cmp(&self.date_of(day)?)),
            Meaning::Time { clock, .. } => Some(minutes(label.clock?)?.cmp(&minutes(clock)?)),
            _ => None,
        };
        [self.such_that(|label| Some(order(label)?.is_lt())), self.such_that(|label| Some(order(label)?.is_gt()))]
    }

    /// The first or last in time, with any that tie with it, and whether the labels leave no doubt of that.
    pub(super) fn extreme(&self, among: &Items, is_latest: bool) -> (Items, bool) {
        let labels = || among.iter().filter_map(|&index| Some((index, self.items.get(index)?)));
        let when = |label: &Label| (label.date, label.clock.and_then(minutes));
        let times = labels().map(|(_, label)| when(label));
        let end = if is_latest { times.max() } else { times.min() };
        let found: Items = labels().filter(|(_, label)| Some(when(label)) == end).map(|(index, _)| index).collect();
        let by_place = if is_latest { among.last() } else { among.first() };
        if labels().any(|(_, label)| when(label) == (None, None)) {
            return (by_place.into_iter().copied().collect(), false);
        }
        // Weekdays alone may span more than a week, so the order of the list has to bear them out.
        let is_dated = labels().all(|(_, label)| label.day.and_then(bare_weekday).is_none());
        let is_one_day = labels().all(|(_, label)| Some(label.date) == end.map(|(date, _)| date));
        let is_sure = is_dated || is_one_day || by_place.is_some_and(|index| found.contains(index));
        (found, is_sure)
    }
}

/// The word or number that starts here, as labels and replies are compared, and where it ends.
pub(super) fn term(words: &Utterance, at: usize) -> (String, usize) {
    let mut term = String::new();
    let end = push_term(words, at, &mut term);
    (words.language().stem(&term).to_owned(), end)
}

fn bare_weekday(day: Day) -> Option<Weekday> {
    match day.base {
        DayBase::Weekday(weekday, WhichWeek::Plain) if day.shift == Default::default() => Some(weekday),
        _ => None,
    }
}

/// The minutes since midnight that it may mean.
fn readings(clock: Clock) -> Option<[u32; 2]> {
    match clock {
        Clock::At { hour, minute, .. } => Some([hour * HOUR + minute; 2]),
        Clock::Ambiguous { hour, minute } => Some([hour, hour + 12].map(|hour| hour * HOUR + minute)),
        Clock::Impossible => None,
    }
}

/// The likelier of those.
fn minutes(clock: Clock) -> Option<u32> {
    readings(clock).map(|[first, second]| if first < FIRST_WAKING_HOUR * HOUR { second } else { first })
}
