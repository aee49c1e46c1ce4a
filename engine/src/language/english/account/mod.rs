//! Accounts for the words around a value, so that none which changes its meaning is passed over.
//!
//! Function words, other values, the fields' own words and the `everyday` ones are accounted for. Any other word makes
//! the reading doubtful if it is attached to the value: directly before it, as the verb that governs it, directly after
//! it, or in what the clause says of it.

mod amount;
mod calendar;
mod option;
mod stance;

use super::predicate::{self, Judgement};
use super::{clause, cues, email, everyday, lexicon};
use crate::language::interface::{
    Candidate, Claim, Class, Counted, Evidence, Fit, Meaning, Movement, Taker, TokenSpan, Utterance, back, covering,
};
use crate::language::shared::doubt::{UNKNOWN_WORD, doubtful_if};

pub(super) fn fit(reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
    let value = ValueInClause { reply, span: &candidate.span, candidate, all, taker };
    let fit = match taker.meaning {
        Meaning::Amount(amount, counted) => value.amount(amount, *counted),
        _ if reply.len() == candidate.span.len() && !matches!(taker.meaning, Meaning::Email(_)) => Fit::Whole,
        Meaning::Day(day) => value.day(day),
        Meaning::Time { .. } => value.time(),
        Meaning::Choice { .. } => value.option(),
        Meaning::Email(_) => return email::WORDS.fit(reply, &candidate.span, all, |at| value.is_unknown(at)),
        Meaning::Phone { .. } if value.has_digits_mended() => return Fit::Spoiled,
        Meaning::FromNow(_) | Meaning::Stamp(..) | Meaning::Phone { .. } | Meaning::Code { .. } => return Fit::Whole,
    };
    match fit {
        // An unknown verb may turn a bound round, and the wrong end is not worth offering.
        _ if taker.is_range && candidate.cues.range_end.is_some() && value.has_unknown_verb() => Fit::Spoiled,
        Fit::Whole if reply.len() > candidate.span.len() => doubtful_if(value.is_only_mentioned()),
        fit => fit,
    }
}

struct ValueInClause<'a> {
    reply: &'a Utterance<'a>,
    span: &'a TokenSpan,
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
            && !reply.is_capitalised(state)
            && !matches!(self.candidate.claim, Claim::Taken(_, Evidence::Cued));
        (has_subject || governs_option)
            && !is_heading
            && self.is_unknown(state)
            && (reply.is(state, "work") || !everyday::approves(reply, state))
    }

    /// Whether the words after a number speak of some of its digits: "..., the last digit is a 9".
    fn has_digits_mended(&self) -> bool {
        let (reply, end) = (self.reply, self.span.end);
        let rest = end..reply.len().min(end + 6);
        !self.taker.is_list
            && reply.holds(rest, &["digit is", "digits are", "digit should", "digits should", "last one is"])
            && !reply.holds(end..end + 3, clause::REPAIRS)
    }

    fn has_unclear_predicate(&self) -> bool {
        let next = self.all.get(self.all.partition_point(|other| other.span.start < self.span.end));
        predicate::judgement(self.reply, self.span, next.map_or(self.reply.len(), |next| next.span.start))
            == Judgement::Unclear
    }
}
