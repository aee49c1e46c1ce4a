//! The words around a day or a time.

use super::{UNKNOWN_WORD, ValueInClause, doubtful_if};
use crate::language::english::{cues, everyday, lexicon, number, yes_no};
use crate::language::interface::{
    Candidate, Claim, Class, Day, DayBase, Direction, Evidence, Fit, Meaning, Year, back, covering,
};

impl ValueInClause<'_> {
    /// Whether a day or a time only bounds the one that is meant: "after Friday", "3pm at the latest".
    fn is_limit(&self) -> bool {
        let reply = self.reply;
        let is_slight =
            |&at: &usize| matches!(reply.word(at), "about" | "around" | "like" | "say" | "um" | "uh" | "er");
        let is_in_pause = |at: usize| reply.is(at, ",") && (is_slight(&back(at, 1)) || is_slight(&(at + 1)));
        let skipped = (0..self.span.start).rev().take(4).take_while(|at| is_slight(at) || is_in_pause(*at)).count();
        let start = self.span.start - skipped;
        let is_led = match reply.word_before(start) {
            "earliest" | "latest" | "following" => matches!(self.taker.meaning, Meaning::Time { .. }),
            "to" | "of" if matches!(reply.word(back(start, 2)), "prior" | "ahead" | "side" | "shy" | "short") => true,
            "after" | "before" => !reply.is(back(start, 2), "or"),
            "than" => matches!(reply.word(back(start, 2)), "later" | "earlier" | "sooner"),
            "to" => {
                reply.is(back(start, 2), "up")
                    && !matches!(self.candidate.claim, Claim::Taken(_, Evidence::Cued))
                    && !reply.holds(start.saturating_sub(5)..start, &["move", "bring", "push"])
            }
            "past" | "beyond" | "between" => !matches!(self.candidate.claim, Claim::Taken(_, Evidence::Cued)),
            _ => false,
        };
        let is_time = matches!(self.taker.meaning, Meaning::Time { .. });
        let is_open_ended = is_time
            && reply
                .any_phrase(
                    self.span.end,
                    &[
                        "onwards",
                        "onward",
                        "or later",
                        "or thereafter",
                        "and later",
                        "and after",
                        "or earlier",
                        "or after",
                        "or before",
                        "at the earliest",
                        "at the latest",
                        "or any time",
                        "or anytime",
                        "+",
                    ],
                )
                .is_some();
        let is_until = is_time
            && matches!(reply.word_before(start), "until" | "till" | "til")
            && self.taker.traits.firm_direction() != Some(Direction::To);
        let is_any_time = is_time
            && reply.word_before(start) == "from"
            && matches!(reply.word(back(start, 2)), "anytime" | "time" | "sometime");
        (is_led || is_open_ended || is_until || is_any_time)
            && !self.taker.is_range
            && !self.taker.traits.asks_for_limit
    }

    /// Whether a number that no field took is joined to the value: "between 2 and 4pm", "9-11am", "3pm to 5".
    fn is_joined_to_stray_number(&self) -> bool {
        let reply = self.reply;
        let is_stray =
            |at| reply.class(at).is_number() && covering(self.all, at).is_none_or(|other| other.owner().is_none());
        let joins = |at: usize| {
            matches!(reply.word(at), "to" | "till" | "til" | "until" | "through" | "-" | "or" | "/" | "of" | "past")
        };
        let link = back(self.span.start, 1);
        let is_between = reply.is(link, "and") && reply.holds(link.saturating_sub(5)..link, &["between"]);
        ((joins(link) || is_between) && is_stray(back(link, 1)))
            || (joins(self.span.end)
                && is_stray(self.span.end + 1)
                && !number::counts_something(reply, self.span.end + 2))
    }

    pub(super) fn day(&self, day: &Day) -> Fit {
        let (reply, before, after) = (self.reply, self.before(), self.after());
        if self.is_limit() || self.lacks_its_year(day) {
            return Fit::Spoiled;
        }
        let is_bare_weekday = matches!(day.base, DayBase::Weekday(..))
            && matches!(reply.class(self.span.start), Class::Weekday(_))
            && self.span.len() == 1;
        // "The Friday after Easter" is counted from something that is no known day.
        let is_anchored = matches!(reply.word(after), "after" | "before" | "following" | "of")
            && (reply.word_before(self.span.start) == "the"
                || reply.is_capitalised(after + 1)
                || matches!(
                    reply.word(after + 1),
                    "that" | "the" | "next" | "last" | "easter" | "christmas" | "thanksgiving"
                ));
        // Two capitals in a row make a name, whatever its first word: "Giving Tuesday".
        let is_title = reply.is_capitalised(self.span.start)
            && reply.is_capitalised(before)
            && (reply.word(before).ends_with("ing") || yes_no::praises(reply.word(before)))
            && cues::movement_at(reply, before).is_none()
            && reply.trim(reply.all()).len() == 2;
        let is_remark = everyday::approves(reply, before) && !matches!(reply.word(before), "good" | "super");
        // A writer who gives the weekday a capital would give one to a holiday.
        let is_common_word = reply.is_capitalised(self.span.start)
            && !reply.is_capitalised(before)
            && matches!(reply.word(back(before, 1)), "the" | "a" | "my" | "our" | "come" | "go")
            && !reply.is(before, "holiday");
        let is_named_day = is_bare_weekday
            && ((self.is_unknown(before) && !is_remark && !is_common_word)
                || is_title
                || (matches!(reply.word(before), "day" | "weekend") && self.is_unknown(back(before, 1)))
                || matches!(reply.class(before), Class::Ordinal(_))
                || matches!(reply.word(before), "every" | "other" | "another"));
        // A holiday that is not known must not be offered as the next such weekday.
        if is_bare_weekday && (is_anchored || (is_named_day && !self.follows_verb_phrase(before))) {
            return Fit::Spoiled;
        }
        let is_shifted =
            |at| matches!(cues::stem(reply.word(at)), "week" | "fortnight" | "month") && self.is_unknown(at);
        // A day that is some unread number of weeks away is not the nearest one.
        let after_pause = reply.skip(reply.skip(after, ","), "the");
        if is_shifted(before)
            || (matches!(reply.word(before), "on" | "from") && is_shifted(back(before, 1)))
            || (is_shifted(after_pause) && reply.is(after_pause + 1, "after"))
            || (reply.holds(after..after + 6, &["years ago", "year ago"]) && self.is_whole_answer())
        {
            return Fit::Spoiled;
        }
        let has_stray_date = reply.is(after, "the") && reply.class(after + 1).is_number();
        doubtful_if(
            is_named_day
                || is_shifted(after)
                || has_stray_date
                || (matches!(reply.word(after), "plus" | "minus")
                    && (reply.is(after + 1, "a") || reply.class(after + 1).is_number()))
                || (self.has_unknown_noun_after() && reply.word(after).ends_with('s'))
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }

    /// Whether a year that no field took is said apart from the day: "April 9th, it was 2019".
    fn lacks_its_year(&self, day: &Day) -> bool {
        let reply = self.reply;
        let is_stray_year = |other: &Candidate| {
            let Meaning::Amount(amount, None) = other.meanings().last().unwrap_or(&other.meaning) else { return false };
            let is_short = other.span.start == self.span.end && !lexicon::may_be_noun(reply, other.span.end);
            let is_spoken = reply.any_phrase(other.span.start, &["nineteen", "twenty"]).is_some()
                && (other.span.len() > 1 || reply.class(other.span.end).is_number());
            other.owner().is_none()
                && !amount.is_money
                && !other.cues.is_part_of_name
                && ((1900.0..2100.0).contains(&amount.value) || is_spoken || (is_short && amount.value > 12.0))
        };
        matches!(day.base, DayBase::Date { year: Year::Unsaid, .. })
            && self.is_whole_answer()
            && self.all.iter().any(is_stray_year)
    }

    /// Whether a word is the verb of a subject, and so no part of a holiday's name.
    fn follows_verb_phrase(&self, at: usize) -> bool {
        lexicon::is_subject(self.reply.word_before(at)) && !self.reply.word_before(at).ends_with('s')
    }

    pub(super) fn time(&self) -> Fit {
        let reply = self.reply;
        let is_zone = |at: usize| {
            let is_abbreviation = (2..=4).contains(&reply.word(at).len())
                && (reply.word(at).ends_with("st")
                    || reply.word(at).ends_with("dt")
                    || matches!(reply.word(at), "utc" | "gmt" | "cet" | "et" | "pt" | "ct" | "mt"));
            let names_clock = reply.is(at + 1, "time") || reply.is(at + 2, "time") && self.is_unknown(at + 1);
            let is_region = matches!(
                reply.word(at),
                "pacific" | "eastern" | "central" | "mountain" | "atlantic" | "zulu" | "coast"
            );
            (self.is_unknown(at)
                && !everyday::approves(reply, at)
                && !reply.is(at, "local")
                && (is_abbreviation || names_clock || is_region))
                || (names_clock && matches!(reply.word(at), "your" | "their" | "new"))
        };
        let next = self.span.end
            + (self.span.end..self.span.end + 3)
                .take_while(|&at| matches!(reply.word(at), "," | "(" | "." | "in" | "on" | "that's"))
                .count();
        let lead = back(self.span.start - usize::from(matches!(reply.word_before(self.span.start), "," | "at")), 1);
        let has_zone = is_zone(next)
            || reply.any_phrase(next, &["where you", "at your end", "your end"]).is_some()
            || (reply.is(lead, "time") && is_zone(back(lead, 1)))
            || (is_zone(lead) && (reply.is_capitalised(lead) || reply.is(lead, "coast")));
        // "3pm till close" has an end that is no time.
        let runs_on = matches!(reply.word(self.span.end), "till" | "til" | "until" | "to")
            && !self.taker.is_range
            && covering(self.all, self.span.end + 1).is_none()
            && (reply.word(self.span.end) != "to" || reply.word(self.span.end + 1).ends_with("time"))
            && self.is_whole_answer();
        let follows_number = reply.is_digits(back(self.span.start, 1))
            && covering(self.all, back(self.span.start, 1))
                .is_some_and(|other| other.owner().is_none() || other.is_like(self.candidate))
            && self.is_whole_answer();
        if self.is_limit()
            || has_zone
            || runs_on
            || follows_number
            || (self.is_joined_to_stray_number() && !self.taker.is_range)
        {
            return Fit::Spoiled;
        }
        let is_deadline = reply.word_before(self.span.start) == "by"
            && !self.taker.traits.asks_for_limit
            && self.is_whole_answer()
            && self.all.iter().any(|other| matches!(other.meaning, Meaning::Day(_)) && other.owner().is_some());
        let opens_window = (reply.word_before(self.span.start) == "from" || is_deadline)
            && !self.taker.is_range
            && self.taker.traits.firm_direction().is_none()
            && self.taker.traits.movement.is_none();
        // "Once I finish at 3pm" times something else.
        let is_of_other_event = self.is_whole_answer()
            && reply.holds(
                self.span.start.saturating_sub(5)..self.span.start,
                &["once i", "after i", "i finish", "i get off"],
            )
            && self.taker.traits.movement.is_none()
            && !self.taker.traits.cues.iter().any(|cue| cue == "finish");
        if opens_window || is_of_other_event || reply.phrase(self.span.end, "give or take").is_some() {
            return UNKNOWN_WORD;
        }
        let is_own_clock = reply.is(self.after(), "local");
        doubtful_if(
            (self.has_unknown_noun_after()
                && !is_own_clock
                && (reply.is_capitalised(self.after()) || !lexicon::may_be_noun(reply, self.after() + 1)))
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }
}
