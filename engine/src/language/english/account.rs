//! Accounts for the words around a value, so that none which changes its meaning is passed over.
//!
//! Function words, other values, the fields' own words and the `everyday` ones are accounted for. Any other word makes
//! the reading doubtful if it is attached to the value: directly before it, as the verb that governs it, directly after
//! it, or in what the clause says of it.

use super::predicate::{self, Judgement};
use super::{clause, consent, cues, email, everyday, lexicon, number, party, yes_no};
use crate::language::interface::{
    Amount, Candidate, Claim, Class, Counted, Day, DayBase, Direction, Doubt, Evidence, Fit, Meaning, Movement, Span,
    Taker, Utterance, back, covering,
};

const UNKNOWN_WORD: Fit = Fit::Doubtful(Doubt::UnknownWord);

pub(super) fn fit(reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
    let value = ValueInClause { reply, span: &candidate.span, candidate, all, taker };
    match taker.meaning {
        Meaning::Amount(amount, counted) => value.amount(amount, *counted),
        _ if reply.len() == candidate.span.len() && !matches!(taker.meaning, Meaning::Email(_)) => Fit::Whole,
        Meaning::Day(day) => value.day(day),
        Meaning::Time { .. } => value.time(),
        Meaning::Choice { .. } => value.option(),
        Meaning::Email(_) => value.email(),
        Meaning::FromNow(_) | Meaning::Stamp(..) | Meaning::Phone { .. } | Meaning::Code { .. } => Fit::Whole,
    }
}

fn doubtful_if(is_in_doubt: bool) -> Fit {
    if is_in_doubt { UNKNOWN_WORD } else { Fit::Whole }
}

struct ValueInClause<'a> {
    reply: &'a Utterance<'a>,
    span: &'a Span,
    candidate: &'a Candidate,
    all: &'a [Candidate],
    taker: Taker<'a>,
}

impl ValueInClause<'_> {
    fn is_unknown(&self, at: usize) -> bool {
        let (reply, word) = (self.reply, self.reply.word(at));
        let is_in_value =
            |at| covering(self.all, at).is_some_and(|other| other.owner().is_some() || other.meaning.is_calendar());
        let is_counted_by_value =
            cues::is_counted(word) && (is_in_value(back(at, 1)) || !cues::counted(word).is_some_and(Counted::is_time));
        let is_particle = matches!(word, "out" | "off")
            && (1..=3).any(|steps| {
                cues::movement_at(reply, back(at, steps)).is_some_and(|movement| movement == Movement::End)
            });
        reply.is_letters(at)
            && reply.class(at) != Class::Negation
            && !reply.class(at).is_number()
            && !(lexicon::is_function_word(word) || is_in_value(at) || is_counted_by_value || is_particle)
            && !(everyday::is_known(word)
                || (self.taker.is_field_word)(cues::stem(word))
                || cues::movement_at(reply, at).is_some())
    }

    /// The word before the value, past a hyphen that joins the two.
    fn before(&self) -> usize {
        let at = back(self.span.start, 1);
        if self.reply.is(at, "-") && self.reply.is_glued(at) && self.reply.is_glued(self.span.start) {
            back(at, 1)
        } else {
            at
        }
    }

    fn after(&self) -> usize {
        let at = self.span.end;
        at + usize::from(self.reply.is(at, "-") && self.reply.is_glued(at) && self.reply.is_glued(at + 1))
    }

    fn has_unknown_noun_after(&self) -> bool {
        let at = self.after();
        self.is_unknown(at) && !lexicon::is_comment(self.reply.word(at)) && !everyday::approves(self.reply, at)
    }

    /// Whether the value completes a state that is not known to welcome it: "I'm away on Friday", "sick of tofu".
    fn follows_unknown_state(&self) -> bool {
        let reply = self.reply;
        let lead = self.before();
        let lead = if lexicon::is_determiner(reply.word(lead)) || reply.is(lead, "all") { back(lead, 1) } else { lead };
        let state = if lexicon::is_preposition(reply.word(lead)) { back(lead, 1) } else { lead };
        let state = if matches!(reply.word(state), "up" | "badly") { back(state, 1) } else { state };
        let is_link = |at: &usize| {
            matches!(
                reply.word(*at),
                "really"
                    | "very"
                    | "so"
                    | "a"
                    | "an"
                    | "bit"
                    | "quite"
                    | "on"
                    | "at"
                    | "in"
                    | "to"
                    | "of"
                    | "out"
                    | "all"
                    | "also"
            ) || reply.word(*at).ends_with("ly")
        };
        let head = (0..state.min(reply.len())).rev().take(4).find(|at| !is_link(at));
        let has_subject = head.is_none_or(|at| {
            let is_speaker = |at| {
                matches!(
                    reply.word(at),
                    "i" | "i'm" | "im" | "i've" | "i'll" | "we" | "we're" | "we've" | "we'll" | "he's" | "she's"
                )
            };
            is_speaker(at)
                || ((lexicon::is_auxiliary(reply.word(at)) || reply.is(at, "got")) && is_speaker(back(at, 1)))
                || matches!(reply.word(at), "is" | "are") && state < lead
        });
        // A noun that opens the reply, as in "yoga on Friday", is no state.
        let is_heading = head.is_none()
            && self.taker.meaning.is_calendar()
            && !matches!(reply.word(state), "away" | "off" | "out" | "working" | "busy");
        // No cue gave this option to its field, so an unknown word that leads to it may be the point: "keep me away from crab".
        let governs_option = matches!(self.taker.meaning, Meaning::Choice { .. })
            && matches!(reply.word(lead), "from" | "to" | "of" | "on")
            && !matches!(self.candidate.claim, Claim::Taken(_, Evidence::Cued));
        (has_subject || governs_option)
            && !is_heading
            && self.is_unknown(state)
            && (reply.is(state, "work") || !everyday::approves(reply, state))
    }

    fn has_unclear_predicate(&self) -> bool {
        let next = self.all.get(self.all.partition_point(|other| other.span.start < self.span.end));
        predicate::judgement(self.reply, self.span, next.map_or(self.reply.len(), |next| next.span.start))
            == Judgement::Unclear
    }

    /// Whether a day or a time only bounds the one that is meant: "after Friday", "3pm at the latest".
    fn is_limit(&self) -> bool {
        let reply = self.reply;
        let start =
            self.span.start - usize::from(matches!(reply.word_before(self.span.start), "about" | "around" | "like"));
        let is_led = match reply.word_before(start) {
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
                        "and later",
                        "and after",
                        "or earlier",
                        "or after",
                        "or before",
                        "at the earliest",
                        "at the latest",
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

    fn day(&self, day: &Day) -> Fit {
        let (reply, before, after) = (self.reply, self.before(), self.after());
        if self.is_limit() {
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
        let is_remark = yes_no::praises(reply.word(before)) && !matches!(reply.word(before), "good" | "super");
        // A writer who gives the weekday a capital would give one to a holiday.
        let is_common_word = reply.is_capitalised(self.span.start)
            && !reply.is_capitalised(before)
            && matches!(reply.word(back(before, 1)), "the" | "a" | "my" | "our" | "come" | "go")
            && !reply.is(before, "holiday");
        let is_named_day = is_bare_weekday
            && ((self.is_unknown(before) && !is_remark && !is_common_word)
                || (matches!(reply.word(before), "day" | "weekend") && self.is_unknown(back(before, 1)))
                || matches!(reply.class(before), Class::Ordinal(_))
                || matches!(reply.word(before), "every" | "other" | "another"));
        // A holiday that is not known must not be offered as the next such weekday.
        if is_bare_weekday && (is_anchored || (is_named_day && !self.follows_verb_phrase(before))) {
            return Fit::Spoiled;
        }
        let is_shifted =
            |at| matches!(cues::stem(reply.word(at)), "week" | "fortnight" | "month") && self.is_unknown(at);
        let has_stray_date = reply.is(after, "the") && reply.class(after + 1).is_number();
        doubtful_if(
            is_named_day
                || is_shifted(before)
                || (reply.is(before, "on") && is_shifted(back(before, 1)))
                || is_shifted(after)
                || has_stray_date
                || (matches!(reply.word(after), "plus" | "minus")
                    && (reply.is(after + 1, "a") || reply.class(after + 1).is_number()))
                || (self.has_unknown_noun_after() && reply.word(after).ends_with('s'))
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }

    /// Whether a word is the verb of a subject, and so no part of a holiday's name.
    fn follows_verb_phrase(&self, at: usize) -> bool {
        lexicon::is_subject(self.reply.word_before(at)) && !self.reply.word_before(at).ends_with('s')
    }

    fn time(&self) -> Fit {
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
            || (reply.is(lead, "time") && is_zone(back(lead, 1)))
            || (is_zone(lead) && (reply.is_capitalised(lead) || reply.is(lead, "coast")));
        if self.is_limit() || has_zone || (self.is_joined_to_stray_number() && !self.taker.is_range) {
            return Fit::Spoiled;
        }
        let opens_window = reply.word_before(self.span.start) == "from"
            && !self.taker.is_range
            && self.taker.traits.direction.is_none()
            && self.taker.traits.movement.is_none();
        if opens_window {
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

    fn option(&self) -> Fit {
        let (reply, before, after) = (self.reply, self.before(), self.after());
        let is_rank = matches!(reply.class(self.span.start), Class::Ordinal(_));
        let is_moment = reply.is(self.span.start, "second")
            && matches!(reply.word(before), "a" | "one" | "1")
            && !lexicon::may_be_noun(reply, after);
        let opens_sentence = is_rank
            && reply.word(before) != "the"
            && (lexicon::is_subject(reply.word(reply.skip(after, ","))) || reply.is(reply.skip(after, ","), "let"));
        let is_in_delay = (self.span.start.saturating_sub(6)..self.span.start)
            .rev()
            .take_while(|&at| !clause::ends_clause(reply, at))
            .any(|at| consent::delay(reply, at).is_some());
        if is_moment || opens_sentence || (is_in_delay && (is_rank || reply.is(self.span.start, "later"))) {
            return Fit::Spoiled;
        }
        // What is avoided is "the tofu" or "tofu", and seldom "a tofu".
        let is_introduced = lexicon::is_determiner(reply.word(before)) || reply.class(before).is_number();
        let verb = if is_introduced && !matches!(reply.word(before), "a" | "an") { back(before, 1) } else { before };
        // In "a lemon cake" the option describes what is being ordered.
        let describes_noun = is_introduced
            && after == self.span.end
            && !matches!(
                reply.word(after),
                "allergy" | "intolerance" | "aversion" | "phobia" | "off" | "out" | "away" | "rare" | "less"
            );
        let is_spelled_on =
            reply.word(self.span.start).len() == 1 && reply.raw(before).len() == 1 && reply.is_capitalised(before);
        let is_compared = party::is_child(reply.word(before))
            || matches!(reply.word(before), "too" | "very" | "than" | "between" | "over" | "under");
        let is_praised =
            yes_no::praises(reply.word(verb)) && !reply.is(verb, "super") || matches!(reply.word(verb), "best");
        let is_changed_after = (self.has_unknown_noun_after() && !describes_noun)
            || matches!(reply.word(after), "free" | "sharp" | "plus");
        // "Prawns? Yuck."
        let has_last_word = reply.is_punctuation(after)
            && self.is_unknown(after + 1)
            && reply.trim(after + 1..reply.len()).len() == 1
            && !everyday::approves(reply, after + 1);
        // A comma does not show where a negation ends: "no pickles, onions".
        let earlier =
            covering(self.all, back(self.span.start, 2)).filter(|_| reply.word_before(self.span.start) == ",");
        let may_be_negated = self.taker.is_list && earlier.is_some_and(|earlier| earlier.is_negated);
        doubtful_if(
            ((self.is_unknown(verb) || reply.is(verb, "cancel")) && !is_praised)
                || is_spelled_on
                || is_compared
                || is_changed_after
                || may_be_negated
                || has_last_word
                || is_in_delay
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }

    fn amount(&self, amount: &Amount, counted: Option<Counted>) -> Fit {
        let (reply, span, taker) = (self.reply, self.span, self.taker);
        let (noun, next) = (self.after(), reply.word(self.after()));
        let is_money = amount.is_money || taker.is_money;
        // Much of the world writes 2,500 as 2.500.
        let has_thousands_point = span.clone().any(|at| {
            reply.joins_digits(at, ".")
                && reply.word(at + 1).len() == 3
                && reply.digits(back(at, 1), 1..=3).is_some()
                && !reply.word_before(at).starts_with('0')
        }) && amount.value < 1000.0;
        let is_percent = matches!(next, "%" | "percent" | "pct") || reply.phrase(noun, "per cent").is_some();
        let is_fraction = !amount.is_money
            && amount.unit.is_none()
            && amount.value < 1.0
            && !span.clone().any(|at| matches!(reply.word(at), "." | "point"))
            && amount.value > 0.0;
        let is_part_of_sum = !amount.is_money && amount.value < 1.0 && next == "of";
        let is_share = (taker.is_money && (is_percent || is_fraction || is_part_of_sum || next == "times"))
            || (is_fraction && (next == "of" || lexicon::is_determiner(next)) && counted.is_none());
        let is_of_share = reply.word_before(span.start) == "of"
            && matches!(
                cues::stem(reply.word(back(span.start, 2))),
                "half" | "third" | "quarter" | "percent" | "%" | "cent"
            );
        let is_own_word = |at: usize| taker.traits.cues.iter().any(|cue| cue == cues::stem(reply.word(at)));
        let names_own_thing = (noun..noun + 3).take_while(|&at| lexicon::may_be_noun(reply, at)).any(is_own_word);
        let asks_for_minutes = counted == Some(Counted::Minutes)
            && taker.traits.counts.is_empty()
            && (reply.is(span.start, "one") || reply.phrase(back(span.start, 2), "give me").is_some());
        let is_moment = (asks_for_minutes || matches!(cues::stem(next), "second" | "sec" | "moment" | "tick"))
            && amount.unit.is_none()
            && !names_own_thing;
        let has_other_unit = taker.converts_units
            && amount.unit.is_none()
            && !names_own_thing
            && (self.has_unknown_noun_after()
                || counted.is_some()
                || is_percent
                || (lexicon::may_be_noun(reply, noun) && next.ends_with('s')))
            && !next.starts_with("deg");
        if (has_thousands_point && (is_money || taker.is_whole_number))
            || is_share
            || is_of_share
            || is_moment
            || has_other_unit
        {
            return Fit::Spoiled;
        }
        if taker.is_range {
            return doubtful_if(self.has_unclear_predicate());
        }
        let is_counted = counted.is_some() || amount.is_money || amount.unit.is_some() || names_own_thing;
        let counts_other_thing = !is_counted
            && (taker.is_money || !taker.traits.counts.is_empty())
            && (self.has_unknown_noun_after() || is_percent);
        // Children alone are seldom the whole party.
        let is_part_of_party = counted == Some(Counted::Children)
            && !taker.traits.counts.is_empty()
            && !taker.traits.counts.contains(&Counted::Children);
        let is_relative = matches!(next, "less" | "fewer" | "extra" | "off")
            || (next == "more" && (is_money || reply.is(noun + 1, "than")))
            || (is_money
                && (matches!(reply.word_before(span.start), "plus" | "less" | "¢")
                    || (reply.is(span.start, "minus") && lexicon::may_be_noun(reply, back(span.start, 1)))))
            || (taker.converts_units && reply.any_phrase(span.end, &["and a", "and some"]).is_some())
            || reply.word_before(span.start) == "another"
            || reply.holds(span.start.saturating_sub(2)..span.start, &["twice", "double", "triple", "half"]);
        let is_bound = matches!(reply.word_before(span.start), "under" | "over" | "below" | "above")
            || (reply.word_before(span.start) == "than"
                && matches!(reply.word(back(span.start, 2)), "more" | "less" | "fewer"));
        let is_spaced = !amount.is_money
            && span.len() == 2
            && reply.is_digits(span.start)
            && reply.is_digits(span.start + 1)
            && !reply.word(span.start + 1).starts_with('0');
        match () {
            _ if counts_other_thing
                || is_part_of_party
                || is_relative
                || (is_bound && !taker.traits.asks_for_limit) =>
            {
                UNKNOWN_WORD
            }
            _ if is_spaced => Fit::Doubtful(Doubt::Convention),
            _ => Fit::Whole,
        }
    }

    fn email(&self) -> Fit {
        let (reply, span) = (self.reply, self.span);
        let is_typed = span.clone().skip(1).all(|at| reply.is_glued(at));
        let lead = back(span.start, 1);
        // "John. Smith@example.com" is one address that a recogniser cut in two.
        let lead = if matches!(reply.word(lead), "." | "," | "-") && lead == 1 { 0 } else { lead };
        let has_front =
            (self.is_unknown(lead) && email::is_plain_word(reply, lead) && !everyday::approves(reply, lead))
                || reply.is_digits(lead)
                || reply.word(lead).len() == 1 && reply.is_letters(lead);
        let has_tail = email::symbol(reply.word(span.end)).is_some() && reply.is_letters(span.end)
            || (reply.is(span.end, ".") && reply.word(span.end + 1).len() == 2 && self.is_unknown(span.end + 1));
        // Two plain words in a row may be one name, or a name and a remark.
        let has_loose_words = !is_typed
            && span.clone().skip(1).any(|at| email::is_plain_word(reply, at - 1) && email::is_plain_word(reply, at));
        doubtful_if(has_front || has_tail || has_loose_words)
    }
}
