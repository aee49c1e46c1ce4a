//! The words around an option.

use super::{ValueInClause, doubtful_if};
use crate::language::english::{clause, consent, everyday, lexicon, party, yes_no};
use crate::language::interface::{Class, Fit, back, covering};

impl ValueInClause<'_> {
    pub(super) fn option(&self) -> Fit {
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
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }
}
