//! Finds numbers, days and times together, so that the digits of one are never read as another.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::{Parsed, clock, cues, day, measure, money, number, party, relative, units};
use crate::language::interface::{Amount, Candidate, Class, DayBase, Meaning, TokenSpan, Utterance, Wanted};
use crate::language::shared::clock::DayPart;
use crate::language::shared::date;
use crate::language::shared::length::RelativeTime;
use crate::language::shared::quantities::{Night, QuantityWords, stamp};

const WORDS: QuantityWords = QuantityWords {
    is_head_count: cues::is_head_count,
    scale_named: number::scale_named,
    night_of,
    party: &party::WORDS,
};

/// The numbers, days and times of a reply, in order.
pub(super) fn find(reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
    let quantities = Quantities::new(reply, wanted);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < reply.len() {
        at = if quantities.may_start(at) { quantities.read(at, &mut found) } else { at + 1 };
    }
    WORDS.settle(reply, found, wanted)
}

struct Quantities<'a> {
    reply: &'a Utterance<'a>,
    wanted: Wanted,
    /// A grammar that needs one of these words is skipped when the reply has none.
    names_a_length: bool,
    may_hold_time: bool,
    day_part: OnceCell<Option<DayPart>>,
}

impl<'a> Quantities<'a> {
    fn new(reply: &'a Utterance<'a>, wanted: Wanted) -> Self {
        Self {
            reply,
            wanted,
            names_a_length: reply.all().any(|at| relative::is_unit(reply.word(at))),
            may_hold_time: wanted.takes_time || reply.all().any(|at| clock::is_sign_of_time(reply.word(at))),
            day_part: OnceCell::new(),
        }
    }

    fn may_start(&self, at: usize) -> bool {
        let reply = self.reply;
        match reply.class(at) {
            Class::Other | Class::Negation => money::may_lead(reply, at) || reply.phrase(at + 1, "and a").is_some(),
            Class::Mark => matches!(reply.word(at), "-" | ".") || money::is_symbol(reply.word(at)),
            Class::Opener => {
                number::may_open(reply, at)
                    || reply.phrase(at + 2, "and a").is_some()
                    || (self.wanted.measures && units::unit_named(reply.word(at + 1)).is_some())
            }
            _ => true,
        }
    }

    /// Adds the longest reading that starts here, and says where to go on.
    fn read(&self, at: usize, found: &mut Vec<Candidate>) -> usize {
        let reply = self.reply;
        let amount = measure::compound(reply, at, self.wanted.measures)
            .or_else(|| money::amount(reply, at, self.wanted.measures));
        let reckoned = self.names_a_length.then(|| self.reckoned(at)).flatten();
        let readings = [stamp(reply, at), self.day(at), reckoned, self.may_hold_time.then(|| self.time(at)).flatten()];
        let calendar = readings.into_iter().flatten().min_by_key(|&(_, end)| Reverse(end));
        let end = calendar.iter().map(|&(_, end)| end).chain(amount.map(|(_, end)| end)).max().unwrap_or(at + 1);
        let calendar = calendar.filter(|&(_, calendar_end)| calendar_end == end).map(|(meaning, _)| meaning);
        // "At 7" is a time and nothing else, where a lone "7" may also be a count.
        let is_surely_time = matches!(calendar, Some(Meaning::Time { .. })) && clock::is_introduced(reply, at, end);
        let amount = amount
            .filter(|&(amount, amount_end)| amount_end == end && !is_surely_time && self.is_quantity(at, end, amount));
        let amount = amount.map(|(amount, _)| self.counting(at..end, amount));
        let mut meanings = calendar.into_iter().chain(amount);
        if let Some(meaning) = meanings.next() {
            found.push(Candidate { other_meanings: meanings.collect(), ..Candidate::new(at..end, meaning) });
        }
        end
    }

    fn counting(&self, span: TokenSpan, amount: Amount) -> Meaning {
        // The noun of "two hours and a half" is among its own words.
        let inner = span.clone().find_map(|at| cues::counted(self.reply.word(at)));
        let counted = inner.or_else(|| cues::counted_after(self.reply, span.end)).filter(|_| !amount.is_money);
        Meaning::Amount(amount, counted)
    }

    fn is_quantity(&self, at: usize, end: usize, amount: Amount) -> bool {
        amount.is_money
            || !(number::is_no_quantity(self.reply, at, end)
                || (amount.value.fract() == 0.0 && number::ordinal(self.reply, end - 1).is_some())
                || number::ordinal(self.reply, at).is_some())
    }

    fn day(&self, at: usize) -> Parsed<Meaning> {
        let compact = || {
            let day = date::compact(self.reply, at).filter(|_| self.wanted.asks_for_day)?;
            Some((day, at + 1))
        };
        let of_known_month = || {
            let start = self.reply.skip(at, "the");
            let (day, end) = number::ordinal(self.reply, start)
                .or_else(|| number::small(self.reply, start))
                .filter(|_| self.wanted.asks_for_day_of_month)?;
            (!number::counts_something(self.reply, end) && !number::is_no_quantity(self.reply, start, end))
                .then(|| (DayBase::DayOfMonth(day).into(), end))
        };
        day::day(self.reply, at).or_else(compact).or_else(of_known_month).map(|(day, end)| (Meaning::Day(day), end))
    }

    fn reckoned(&self, at: usize) -> Parsed<Meaning> {
        relative::reckoned(self.reply, at, self.wanted.counts_days).map(|(reckoned, end)| match reckoned {
            RelativeTime::Day(day) => (Meaning::Day(day), end),
            RelativeTime::Seconds(seconds) => (Meaning::FromNow(seconds), end),
        })
    }

    fn time(&self, at: usize) -> Parsed<Meaning> {
        let day_part = || *self.day_part.get_or_init(|| clock::only_day_part(self.reply));
        let (said, end) = clock::time(self.reply, at, day_part)?;
        let is_wanted = !said.is_bare
            || self.wanted.asks_for_time
            || (self.wanted.takes_time && clock::is_introduced(self.reply, at, end));
        let is_in_word = self.reply.is_glued(at) && self.reply.is_letters(at - 1) && said.is_bare;
        let is_other_thing =
            said.is_bare && (number::is_no_quantity(self.reply, at, end) || number::ordinal(self.reply, at).is_some());
        (is_wanted && !is_in_word && !is_other_thing)
            .then_some((Meaning::Time { clock: said.clock, is_bare: said.is_bare }, end))
    }
}

fn night_of(reply: &Utterance, day: &TokenSpan) -> Option<Night> {
    let is_night = |at| matches!(clock::day_part(reply.word(at)), Some(DayPart::Night | DayPart::Evening));
    match () {
        _ if is_night(day.end - 1) => Some(Night::InDay),
        _ if is_night(day.end) => Some(Night::BesideDay),
        _ => reply.holds(reply.all(), &["midnight"]).then_some(Night::Midnight),
    }
}
