//! The words around an option.

use super::{ValueInClause, doubtful_if};
use crate::language::english::{clause, consent, cues, everyday, lexicon, party, yes_no};
use crate::language::interface::{Class, Fit, back, covering};

word_list! { puts_off: "decide" "call" "ring" "tell" "see" "talk" "speak" "back" "know" "choose" }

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
        // "My first time" and "I'll decide later" use the option's word in its everyday sense.
        let is_everyday_sense = match reply.word(self.span.start) {
            _ if self.span.len() > 1 => false,
            "later" => reply.words(back(before, 1).min(before)..self.span.start).any(puts_off),
            _ => {
                is_rank
                    && (reply.phrase(after, "of all").is_some()
                        || (matches!(cues::stem(reply.word(after)), "tim" | "thought" | "thing" | "nam")
                            && !self.is_own_word(after)))
            }
        };
        if is_moment
            || opens_sentence
            || is_everyday_sense
            || self.is_in_refused_list()
            || (is_in_delay && (is_rank || reply.is(self.span.start, "later")))
        {
            return Fit::Spoiled;
        }
        // What is avoided is "the tofu" or "tofu", and seldom "a tofu".
        let is_introduced = lexicon::is_determiner(reply.word(before)) || reply.class(before).is_number();
        let verb = if is_introduced && !matches!(reply.word(before), "a" | "an") { back(before, 1) } else { before };
        let verb = if reply.is(verb, "me") { back(verb, 1) } else { verb };
        // In "a lemon cake" the option describes what is being ordered.
        let describes_noun = is_introduced
            && after == self.span.end
            && !matches!(
                reply.word(after),
                "allergy" | "intolerance" | "aversion" | "phobia" | "off" | "out" | "away" | "rare" | "less"
            );
        let is_spelled_on =
            reply.word(self.span.start).len() == 1 && reply.raw(before).len() == 1 && reply.is_capitalised(before);
        let link = if is_introduced { back(before, 1) } else { before };
        let is_graded = reply.word(before).ends_with("ly")
            && everyday::is_adverb(reply.word(before))
            && !everyday::is_of_certainty(reply.word(before))
            && !lexicon::is_function_word(reply.word(before));
        let is_compared = party::is_child(reply.word(before))
            || is_graded
            || matches!(reply.word(before), "too" | "very" | "really" | "between" | "over" | "under")
            || reply.is(link, "than")
            || reply.any_phrase(back(link, 1), &["up from", "down from", "than eat", "than have"]).is_some();
        let is_commended = verb == before && everyday::is_commending(reply.word(verb));
        let is_praised = is_commended
            || yes_no::praises(reply.word(verb)) && !reply.is(verb, "super")
            || matches!(reply.word(verb), "best");
        let is_changed_after = (self.has_unknown_noun_after() && !describes_noun)
            || matches!(reply.word(after), "free" | "sharp" | "plus" | "well")
            || (reply.is_glued(after) && matches!(reply.word(after), "*" | "♯" | "♭" | "^" | "′"));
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

    /// Whether a refusal covers it from another item of its list: "no mayo or onions", "ham and egg I can't stand".
    fn is_in_refused_list(&self) -> bool {
        /// Look at most this many items along the list.
        const REACH: usize = 8;
        let reply = self.reply;
        let joins = |at: usize| matches!(reply.word(at), "and" | "or" | "nor");
        let link = back(self.span.start, 1);
        let is_item = |&at: &usize| lexicon::may_be_noun(reply, at) && !everyday::is_verb(reply.word(at));
        let items =
            (0..link.min(reply.len())).rev().take(REACH).take_while(|at| is_item(at) || reply.is(*at, ",")).last();
        let follows_no = joins(link)
            && items.is_some_and(|first| {
                let ends_clause = !reply.is_word(self.span.end) || joins(self.span.end);
                is_item(&first)
                    && (clause::follows_no(reply, first) || (ends_clause && clause::is_negated(reply, first)))
            });
        let mut end = self.span.end;
        for _ in 0..REACH {
            let next = covering(self.all, end + 1).filter(|next| next.is_like(self.candidate));
            match next.filter(|_| joins(end) || reply.is(end, ",")) {
                Some(next) if next.is_negated => return follows_no || joins(end),
                Some(next) => end = next.span.end,
                None => break,
            }
        }
        follows_no
    }
}
