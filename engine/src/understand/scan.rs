//! Runs the recognisers that the fields need, and leaves candidates that do not overlap.

use std::cell::OnceCell;
use std::cmp::{Ordering, Reverse};

use chrono::{Datelike, NaiveDateTime, Timelike};

use super::calendar::{Base, Clock, Day, Year};
use super::candidate::{Amount, Candidate, Meaning};
use super::english::clause::Link;
use super::english::clock::{self, DayPart};
use super::english::cues::Counted;
use super::english::relative::{self, Reckoned};
use super::english::{Class, Parsed, clause, cues, day, digits, email, money, number};
use super::profile::{Kind, Profile};
use super::reading::Reading;
use super::utterance::Span;
use super::{FieldType, Utterance, contact};

/// The candidates of a reply, in order.
pub(super) fn candidates(reading: &Reading) -> Vec<Candidate> {
    let reply = reading.reply;
    let mut found = Vec::new();
    if reading.listening().all(|(_, field)| matches!(field.kind, Kind::Boolean | Kind::WholeText)) {
        return found;
    }
    let is_only_worded_options =
        |(_, field): (usize, &Profile)| field.kind == Kind::Choice && !field.options.may_match_number;
    if !reading.listening().all(is_only_worded_options) {
        Quantities::new(reading).scan(&mut found);
    }
    share_months(reply, &mut found);
    let quantities = found.len();
    add_emails(reading, &mut found);
    for (field, profile) in reading.listening() {
        match profile.kind {
            Kind::Phone => add_phones(reading, field, profile, &mut found),
            Kind::Choice => profile
                .options
                .find(reply, |span, index| found.push(Candidate::new(span, Meaning::Choice { field, index }))),
            Kind::Code => profile.code.find(&profile.spec, reply, |span, text, by_pattern| {
                found.push(Candidate::new(span, Meaning::Code { field, text, by_pattern }));
            }),
            _ => {}
        }
    }
    if found.len() > quantities && found.len() > 1 {
        found = without_overlaps(reading, found);
    }
    place_in_clauses(reading, &mut found);
    found
}

/// Numbers, days and times, which are always looked for.
struct Quantities<'a> {
    reply: &'a Utterance<'a>,
    /// Some field converts units.
    measures: bool,
    counts_days: bool,
    asks_for_day: bool,
    asks_for_time: bool,
    takes_time: bool,
    /// These two spare most replies a grammar each.
    names_a_length: bool,
    may_hold_time: bool,
    day_part: OnceCell<Option<DayPart>>,
}

impl<'a> Quantities<'a> {
    fn new(reading: &Reading<'a>) -> Self {
        let reply = reading.reply;
        let takes_time =
            reading.listening().any(|(_, field)| matches!(field.spec.kind, FieldType::Time | FieldType::DateTime));
        Self {
            reply,
            measures: reading.listening().any(|(_, field)| field.spec.conversion.is_some()),
            counts_days: reading.listening_for(Kind::Number).next().is_some(),
            asks_for_day: reading.is_asking_for(Kind::Day),
            asks_for_time: reading.is_asking_for(Kind::Time),
            takes_time,
            names_a_length: reply.all().any(|at| relative::is_unit(reply.word(at))),
            may_hold_time: takes_time || reply.all().any(|at| clock::is_sign_of_time(reply.word(at))),
            day_part: OnceCell::new(),
        }
    }

    fn scan(&self, found: &mut Vec<Candidate>) {
        let mut at = 0;
        while at < self.reply.len() {
            at = if self.may_start(at) { self.read(at, found) } else { at + 1 };
        }
    }

    fn may_start(&self, at: usize) -> bool {
        let reply = self.reply;
        match reply.class(at) {
            Class::Other | Class::Negation => money::may_lead(reply, at),
            Class::Mark => matches!(reply.word(at), "-" | ".") || money::is_symbol(reply.word(at)),
            Class::Opener => number::may_open(reply, at),
            _ => true,
        }
    }

    /// Adds the longest reading that starts here, and says where to go on.
    fn read(&self, at: usize, found: &mut Vec<Candidate>) -> usize {
        let reply = self.reply;
        let amount = money::amount(reply, at, self.measures);
        let reckoned = self.names_a_length.then(|| self.reckoned(at)).flatten();
        let readings = [self.stamp(at), self.day(at), reckoned, self.may_hold_time.then(|| self.time(at)).flatten()];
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

    fn counting(&self, span: Span, amount: Amount) -> Meaning {
        let counted = cues::counted_after(self.reply, span.end).filter(|_| !amount.is_money);
        match counted {
            None | Some(Counted::People) if !amount.is_money && cues::leaves_out_speaker(self.reply, &span) => {
                Meaning::Amount(Amount { value: amount.value + 1.0, ..amount }, Some(Counted::People))
            }
            _ => Meaning::Amount(amount, counted),
        }
    }

    fn is_quantity(&self, at: usize, end: usize, amount: Amount) -> bool {
        amount.is_money
            || !(number::is_no_quantity(self.reply, at, end)
                || (amount.value.fract() == 0.0 && number::ordinal(self.reply, end - 1).is_some())
                || number::ordinal(self.reply, at).is_some())
    }

    fn day(&self, at: usize) -> Parsed<Meaning> {
        let compact = || {
            let day = day::compact(self.reply, at).filter(|_| self.asks_for_day)?;
            Some((day, at + 1))
        };
        day::day(self.reply, at).or_else(compact).map(|(day, end)| (Meaning::Day(day), end))
    }

    fn reckoned(&self, at: usize) -> Parsed<Meaning> {
        relative::reckoned(self.reply, at, self.counts_days).map(|(reckoned, end)| match reckoned {
            Reckoned::Day(day) => (Meaning::Day(day), end),
            Reckoned::Seconds(seconds) => (Meaning::FromNow(seconds), end),
        })
    }

    fn time(&self, at: usize) -> Parsed<Meaning> {
        let day_part = || *self.day_part.get_or_init(|| clock::only_day_part(self.reply));
        let (said, end) = clock::time(self.reply, at, day_part)?;
        let is_wanted =
            !said.is_bare || self.asks_for_time || (self.takes_time && clock::is_introduced(self.reply, at, end));
        let is_in_word = self.reply.is_glued(at) && self.reply.is_letters(at - 1) && said.is_bare;
        let is_other_thing =
            said.is_bare && (number::is_no_quantity(self.reply, at, end) || number::ordinal(self.reply, at).is_some());
        (is_wanted && !is_in_word && !is_other_thing)
            .then_some((Meaning::Time { clock: said.clock, is_bare: said.is_bare }, end))
    }

    /// "2026-03-11T15:00:00Z".
    fn stamp(&self, at: usize) -> Parsed<Meaning> {
        /// The tokens up to the minutes, and the most that seconds and an offset add.
        const TOKENS: (usize, usize) = (9, 8);
        let reply = self.reply;
        if !reply.is_digits(at) || !reply.is(at + 5, "t") {
            return None;
        }
        let glued = (at + 1..at + TOKENS.0 + TOKENS.1).take_while(|&at| reply.is_glued(at)).count();
        let span = reply.trim(at..at + 1 + glued);
        let typed = reply.slice(span.clone());
        let time = chrono::DateTime::parse_from_rfc3339(typed).map(|time| time.naive_local());
        let time =
            time.or_else(|_| typed.parse()).or_else(|_| NaiveDateTime::parse_from_str(typed, "%Y-%m-%dT%H:%M")).ok()?;
        let day = Day::from(Base::Date { year: Year::Full(time.year()), month: time.month(), day: time.day() });
        Some((
            Meaning::Stamp(day, Clock::At { hour: time.hour(), minute: time.minute(), second: time.second() }),
            span.end,
        ))
    }
}

/// A day of the month takes the month of its neighbour: "the 3rd to the 5th of May", "in on May 3, out on the 5th".
fn share_months(reply: &Utterance, found: &mut [Candidate]) {
    for index in 1..found.len() {
        let Some([first, second]) = found.get_mut(index - 1..=index) else { continue };
        let is_linked = matches!(clause::link(reply, &first.span, &second.span), Some(Link::Choice | Link::Stretch));
        let day_of_month = |candidate: &Candidate| match candidate.meaning {
            Meaning::Day(Day { base: Base::DayOfMonth(day), weekday, .. }) => Some((day, weekday)),
            Meaning::Amount(Amount { value, is_money: false, .. }, None)
                if is_linked && value.fract() == 0.0 && (1.0..=31.0).contains(&value) =>
            {
                Some((value as u32, None))
            }
            _ => None,
        };
        let in_month_of = |dated: &Candidate, (day, weekday), order| match dated.meaning {
            Meaning::Day(Day { base, .. }) => {
                Some(Meaning::Day(Day { weekday, ..base.in_same_month(day, order)?.into() }))
            }
            _ => None,
        };
        if let Some(meaning) = day_of_month(second).and_then(|day| in_month_of(first, day, Ordering::Greater)) {
            second.meaning = meaning;
        } else if let Some(meaning) =
            day_of_month(first).filter(|_| is_linked).and_then(|day| in_month_of(second, day, Ordering::Less))
        {
            first.meaning = meaning;
        }
    }
}

fn add_emails(reading: &Reading, found: &mut Vec<Candidate>) {
    let (reply, before) = (reading.reply, found.len());
    for bytes in contact::typed_emails(reply.text()) {
        let address = reply.text().get(bytes.clone()).unwrap_or_default().to_lowercase().replace('’', "'");
        found.push(Candidate::new(reply.span_of(bytes), Meaning::Email(address)));
    }
    if found.len() == before && reading.is_asking_for(Kind::Email) {
        let spoken = email::spoken_email(reply).filter(|(address, _)| contact::is_email(address));
        found.extend(spoken.map(|(address, span)| Candidate::new(span, Meaning::Email(address))));
    }
}

fn add_phones(reading: &Reading, field: usize, profile: &Profile, found: &mut Vec<Candidate>) {
    let (reply, region) = (reading.reply, profile.region(reading.caller));
    let mut at = 0;
    while at < reply.len() {
        let Some((digits, end)) = digits::phone_digits(reply, at, true) else {
            at += 1;
            continue;
        };
        // In "202 555 0143, 2 adults" the last group is a count.
        let before_count = || {
            let (digits, end) =
                digits::phone_digits(reply, at, false).filter(|_| number::counts_something(reply, end))?;
            Some((Some(contact::e164(&digits, region)?), end))
        };
        let (number, end) = before_count().unwrap_or_else(|| (contact::e164(&digits, region), end));
        if number.is_some() || (reading.is_asked(field) && digits.len() >= contact::FEWEST_PHONE_DIGITS) {
            found.push(Candidate::new(at..end, Meaning::Phone { field, number }));
        }
        at = end;
    }
}

/// The longer span wins, and equal spans become one candidate. But words that no field can use hide no option.
fn without_overlaps(reading: &Reading, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let reply = reading.reply;
    let names_an_option = |candidate: &Candidate| {
        let is_worded = candidate.span.clone().any(|at| reply.is_letters(at) && !reply.class(at).is_number());
        is_worded && matches!(candidate.meaning, Meaning::Choice { .. } | Meaning::Code { .. })
    };
    let yields = |candidate: &Candidate| {
        !matches!(candidate.meaning, Meaning::Email(_)) && reading.takers(candidate).next().is_none()
    };
    found.sort_by_key(|candidate| (Reverse(candidate.span.len()), candidate.span.start));
    let mut holder: Vec<Option<usize>> = vec![None; reply.len()];
    let mut kept: Vec<Option<Candidate>> = Vec::with_capacity(found.len());
    for candidate in found {
        let holders = holder.get_mut(candidate.span.clone()).unwrap_or_default();
        let live = |index: &Option<usize>| index.filter(|&index| matches!(kept.get(index), Some(Some(_))));
        if let Some(slot) = holders.iter().find_map(live).and_then(|index| kept.get_mut(index)) {
            match slot {
                Some(rival) if rival.span == candidate.span => {
                    rival.other_meanings.push(candidate.meaning);
                    rival.other_meanings.extend(candidate.other_meanings);
                    continue;
                }
                Some(rival)
                    if names_an_option(&candidate)
                        && yields(rival)
                        && rival.span.start <= candidate.span.start
                        && candidate.span.end <= rival.span.end =>
                {
                    *slot = None
                }
                _ => continue,
            }
        }
        holders.fill(Some(kept.len()));
        kept.push(Some(candidate));
    }
    let mut kept: Vec<_> = kept.into_iter().flatten().collect();
    kept.sort_by_key(|candidate| candidate.span.start);
    kept
}

/// Gives each candidate its clause, and notes a negation before it there.
fn place_in_clauses(reading: &Reading, candidates: &mut [Candidate]) {
    let reply = reading.reply;
    // The "no" of "no Friday" may answer a question, and have lost its comma to a speech recogniser.
    let no_may_answer = reading.situation.corrections && reading.is_asking_for(Kind::Boolean);
    let (mut at, mut clause_start, mut is_negated) = (0, 0, false);
    for candidate in candidates.iter_mut() {
        for between in at..candidate.span.start {
            if clause::ends_clause(reply, between) {
                (clause_start, is_negated) = (between + 1, false);
            } else {
                is_negated = clause::negation(reply, between).unwrap_or(is_negated);
            }
        }
        let follows_no =
            clause::follows_no(reply, candidate.span.start) && !(no_may_answer && candidate.span.start == 1);
        (candidate.clause.start, candidate.is_negated, at) = (
            clause_start,
            is_negated || follows_no || clause::is_rejected_after(reply, candidate.span.end),
            candidate.span.end,
        );
    }
    let (mut limit, mut clause_end) = (reply.len(), reply.len());
    for candidate in candidates.iter_mut().rev() {
        clause_end = (candidate.span.end..limit).find(|&at| clause::ends_clause(reply, at)).unwrap_or(clause_end);
        (candidate.clause.end, limit) = (clause_end, candidate.span.start);
    }
}
