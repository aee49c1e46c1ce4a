//! Tells a bare name from one with other words around it.

use super::{NameFinder, is_connector};
use crate::language::english::{aside, cues, everyday, lexicon};
use crate::language::interface::{Naming, TokenSpan};

impl NameFinder<'_> {
    /// Whether the word only says how sure the speaker is of the name after it: "Ideally Hull".
    pub(super) fn is_tentative(&self, at: usize) -> bool {
        match self.reply.word(at) {
            "preferably" | "probably" | "perhaps" | "maybe" => true,
            "just" | "only" => self.traits.naming == Naming::Place,
            word => everyday::is_of_certainty(word) && self.traits.naming == Naming::Place,
        }
    }

    /// Whether the small words from here only place or time the town before them: "Hull area", "Hull this time".
    pub(super) fn trails_place(&self, at: usize) -> bool {
        let reply = self.reply;
        let end = reply.any_phrase(at, &["area", "region", "first", "this time"]);
        self.traits.naming == Naming::Place
            && !reply.is_capitalised(at)
            && end.is_some_and(|end| !lexicon::may_be_noun(reply, end))
    }

    /// Whether a clause that is no sentence still has more in it than the name: "somewhere in Hull", "Hull works".
    pub(crate) fn is_wrapped(&self, clause: &TokenSpan) -> bool {
        let reply = self.reply;
        match self.traits.naming {
            Naming::Open => false,
            Naming::Title => aside::is_talk(reply, clause) || self.has_comment(clause),
            // An address runs on: "12 Mill Road in Hull".
            Naming::Place if self.is_number_in_name(clause.start) => false,
            _ if self.is_tentative(clause.start) && self.is_name_word(clause.start + 1) => true,
            Naming::Name if aside::is_in_title_case(reply, clause) => false,
            _ => {
                self.given_name().is_some()
                    || clause.clone().any(|at| self.is_foreign(at, clause))
                    || self.has_comment(clause)
                    || self.has_preface(clause)
            }
        }
    }

    /// Whether the token has no place in a name: it is grammar, a day or a count.
    fn is_foreign(&self, at: usize, clause: &TokenSpan) -> bool {
        let (reply, word) = (self.reply, self.reply.word(at));
        let is_count = reply.class(at).is_number()
            && cues::counted_after(reply, at + 1).is_some()
            && !reply.is_capitalised(at + 1);
        let opens_phrase = at == clause.start
            && at + 1 < clause.end
            && (lexicon::is_preposition(word) || !reply.is_capitalised(at + 1));
        let is_grammar =
            lexicon::is_function_word(word) && (!reply.is_capitalised(at) || opens_phrase) && !reply.is_glued(at);
        let fits_in_name = is_connector(word)
            || matches!(word, "will" | "can" | "do" | "he")
            || (at > clause.start && matches!(word, "and" | "on" | "by" | "at" | "a" | "an" | "so"));
        let is_initial = word.len() == 1 && self.traits.naming == Naming::OwnName;
        is_count || (is_grammar && !fits_in_name && !is_initial)
    }

    /// Whether words in small letters lead up to a capitalised name.
    fn has_preface(&self, clause: &TokenSpan) -> bool {
        let reply = self.reply;
        let is_small = |at: usize| reply.is_letters(at) && !reply.is_capitalised(at) && !reply.is_glued(at);
        let is_preface =
            |at: usize| is_small(at) && !is_connector(reply.word(at)) && !matches!(reply.word(at), "at" | "on" | "by");
        let is_area = reply.is(clause.start, "the") && reply.raw(clause.end - 1) == "area";
        let has_name = (clause.start + 1..clause.end).any(|at| self.is_name_word(at));
        // "Team lunch at Marco's" is all one name.
        let is_heading = self.traits.naming == Naming::Name && reply.is(clause.start + 2, "at");
        self.traits.naming != Naming::OwnName
            && has_name
            && (is_area || is_preface(clause.start) || (is_preface(clause.start + 1) && !is_heading))
    }

    /// Whether the words start with "from" where "to" was asked for, or the other way round.
    pub(crate) fn is_other_end(&self, at: usize) -> bool {
        let direction = self.after_preposition(at, true).map(|(direction, _)| direction);
        self.traits.naming == Naming::Place
            && self.traits.is_direction_firm
            && direction.is_some()
            && direction != self.traits.direction
    }

    fn has_comment(&self, clause: &TokenSpan) -> bool {
        let run = self.run(clause.start).filter(|run| run.end != clause.end);
        run.is_some_and(|run| {
            let next = self.reply.word(run.end);
            // "Thai food" and "Leeds hotels" say what is looked for.
            let is_sought = self.traits.naming == Naming::Place
                && (next == "food" || (next.ends_with('s') && everyday::is_noun(next)));
            matches!(next, "sounds" | "works" | "seems" | "looks" | "suits")
                || self.trails_place(run.end)
                || is_sought
                || (run.end < clause.end && self.leads_to_value(run.end))
        })
    }
}
