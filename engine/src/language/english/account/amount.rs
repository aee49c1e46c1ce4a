//! The words around a number or an amount.

use super::{UNKNOWN_WORD, ValueInClause, doubtful_if};
use crate::language::english::{cues, everyday, lexicon, party};
use crate::language::interface::{Amount, Candidate, Counted, Doubt, Fit, Meaning, back, covering};

impl ValueInClause<'_> {
    pub(super) fn amount(&self, amount: &Amount, counted: Option<Counted>) -> Fit {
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
        let names_own_thing =
            (noun..noun + 3).take_while(|&at| lexicon::may_be_noun(reply, at)).any(|at| self.is_own_word(at));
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
        let is_rate = amount.unit.is_some()
            && (noun..noun + 2).any(|at| {
                matches!(reply.word(at), "an" | "per") && cues::counted(reply.word(at + 1)) == Some(Counted::Hours)
            });
        // "The 7 pm one" picks a showing.
        let is_pronoun = reply.is(span.start, "one")
            && matches!(reply.word_before(span.start), "am" | "pm" | "o'clock")
            && reply.holds(span.start.saturating_sub(5)..span.start, &["the"])
            && counted.is_none();
        if is_pronoun
            || (has_thousands_point && (is_money || taker.is_whole_number))
            || is_share
            || is_of_share
            || is_moment
            || has_other_unit
            || is_rate
        {
            return Fit::Spoiled;
        }
        if taker.is_range {
            // In "2-300" and "15 to 20,000" the low end may have left its zeros to the high one.
            let is_far_below = |high: &Candidate| matches!(high.meaning, Meaning::Amount(high, _) if high.value >= 50.0 * amount.value);
            let is_short = matches!(reply.word(span.end), "-" | "to" | "and") && amount.value > 1.0 && !amount.is_money;
            if is_short && covering(self.all, span.end + 1).is_some_and(is_far_below) {
                return Fit::Doubtful(Doubt::Convention);
            }
            return doubtful_if(self.has_unclear_predicate());
        }
        let is_counted = counted.is_some() || amount.is_money || amount.unit.is_some() || names_own_thing;
        // "Two tables" are not two people, and "one payment" is not a dollar.
        let is_thing = everyday::is_noun(next)
            && !matches!(next, "places" | "spots")
            && (next.ends_with('s') || (taker.is_money && amount.value == 1.0));
        let counts_other_thing = !is_counted
            && (taker.is_money || !taker.traits.counts.is_empty())
            && (self.has_unknown_noun_after() || is_percent || is_thing);
        // Children alone are seldom the whole party.
        let is_part_of_party = counted == Some(Counted::Children)
            && !taker.traits.counts.is_empty()
            && !taker.traits.counts.contains(&Counted::Children);
        let is_relative = matches!(next, "less" | "fewer" | "extra" | "short" | "above" | "below" | "+")
            || (next == "off" && !reply.holds(noun + 1..noun + 3, &["balance", "card", "bill", "loan", "account"]))
            || reply.phrase(noun, "on top").is_some()
            || (is_money
                && matches!(reply.word_before(span.start), "after" | "leave" | "keep")
                && !matches!(reply.word(back(span.start, 2)), "i'm" | "we're"))
            || self.is_added_to(counted)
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
        let is_unsure = reply.holds(noun..noun + 6, &["not sure", "don't know"]) && reply.is(noun, "?");
        let is_refused = is_unsure || reply.any_phrase(noun, &["is too", "seems too", "would be too"]).is_some();
        match () {
            _ if counts_other_thing
                || is_refused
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

    /// Whether more is added that was not counted: "two now and two later", "three or so plus kids".
    fn is_added_to(&self, counted: Option<Counted>) -> bool {
        const REACH: usize = 4;
        let (reply, end) = (self.reply, self.span.end);
        let is_same = |at: usize| {
            covering(self.all, at).is_some_and(|other| {
                other.span.start == at
                    && other.meaning == self.candidate.meaning
                    && other.owner().is_none_or(|it| Some(it) == self.candidate.owner())
            })
        };
        let joiner = (end..=end + REACH).find(|&at| matches!(reply.word(at), "and" | "plus"));
        let is_doubled = is_same(end) || joiner.is_some_and(|at| is_same(at + 1));
        let counts_people =
            self.taker.traits.counts.contains(&Counted::People) && !self.taker.traits.counts_only_adults;
        let has_company =
            joiner.filter(|_| counts_people && counted.is_none_or(|it| it == Counted::People)).is_some_and(|at| {
                let noun = at + 1 + usize::from(matches!(reply.word(at + 1), "a" | "an" | "the" | "some"));
                party::is_child(reply.word(noun)) || (reply.is(at, "plus") && self.is_unknown(noun))
            });
        self.is_whole_answer() && !self.taker.is_list && (is_doubled || has_company)
    }
}
