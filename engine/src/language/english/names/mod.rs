//! The names of people, places and things: where one starts and ends.

mod search;
mod wrapping;

use super::cues;
use super::lexicon;
use super::{aside, clause, everyday, number, party};
use crate::language::interface::{Class, Direction, Naming, TokenSpan, Traits, Utterance, back};
use crate::language::shared::free_text::NameSearch;

/// No name has more tokens, which also keeps the search linear.
const LONGEST_NAME: usize = 16;

/// A search of one reply for one field's name.
pub(super) struct NameFinder<'a> {
    pub(super) reply: &'a Utterance<'a>,
    pub(super) traits: &'a Traits,
    /// Whether a token is part of another value.
    pub(super) is_taken: &'a dyn Fn(usize) -> bool,
}

word_list! {
    /// The small words of people's names.
    pub(super) is_particle:
    "de" "del" "dela" "della" "delle" "degli" "dei" "des" "di" "da" "das" "do" "dos" "du" "la" "las" "le" "los" "van"
    "von" "vom" "der" "den" "ter" "ten" "te" "zu" "zur" "af" "av" "bin" "bint" "binti" "binte" "ibn" "abu" "al" "el"
    "ul" "ben" "bat" "ap" "ferch" "y"
}

fn is_connector(word: &str) -> bool {
    is_particle(word) || matches!(word, "of" | "the" | "upon" | "vs" | "versus" | "&")
}

word_list! { takes_infinitive:
    "want" "need" "like" "looking" "trying" "have" "wish" "love" "plan" "planning" "prefer" "able" "hoping"
}

word_list! { is_everyday_verb:
    "need" "want" "stay" "eat" "visit" "leave" "fly" "travel" "book" "arrive" "return" "meet" "come" "pick" "rent"
    "think" "ask" "know" "help" "move" "start" "bring" "drive" "attend" "order" "open" "close" "speak" "talk" "pass"
    "wait"
}

word_list! { is_journey:
    "go" "going" "travel" "traveling" "travelling" "fly" "flying" "head" "heading" "headed" "flight" "flights" "trip"
    "ticket" "tickets" "bus" "train" "ride" "taxi" "cab" "get"
}

impl<'a> NameFinder<'a> {
    pub(super) fn of(&NameSearch { reply, traits, is_taken }: &NameSearch<'a>) -> Self {
        Self { reply, traits, is_taken }
    }

    fn is_name_word(&self, at: usize) -> bool {
        let reply = self.reply;
        let is_speaker = matches!(reply.word(at), "i" | "i'm" | "i'd" | "i'll" | "i've");
        let is_courtesy = matches!(reply.word(at), "please" | "thanks" | "thank");
        reply.is_capitalised(at) && !is_speaker && !is_courtesy && !(self.is_taken)(at)
    }

    fn is_number_in_name(&self, at: usize) -> bool {
        self.reply.is_digits(at) && !(self.is_taken)(at) && cues::counted_after(self.reply, at + 1).is_none()
    }

    /// The capitalised words that start here, with the small words, numbers and marks that names hold.
    pub(super) fn run(&self, start: usize) -> Option<TokenSpan> {
        let reply = self.reply;
        let number_end =
            (start + 1..start + LONGEST_NAME).find(|&at| !reply.is_glued(at) || reply.is(at, ",")).unwrap_or(start);
        let after_number = number::ordinal(reply, number_end).map_or(number_end, |(_, end)| end);
        let is_house_number =
            self.is_number_in_name(start) && reply.is_word(back(number_end, 1)) && self.is_name_word(after_number);
        if !self.is_name_word(start) && !is_house_number {
            return None;
        }
        let mut end = start + 1;
        while let Some(after) = self.continuation(end).filter(|_| end < start + LONGEST_NAME) {
            end = after;
        }
        let is_dotted = reply.is(end, ".") && reply.is(back(end, 2), ".") && reply.word_before(end).len() == 1;
        Some(start..end + usize::from(is_dotted))
    }

    fn continuation(&self, at: usize) -> Option<usize> {
        let (reply, word) = (self.reply, self.reply.word(at));
        let is_attached = reply.is_glued(at) && reply.is_word(at);
        if self.is_name_word(at) || self.is_number_in_name(at) || is_attached {
            return Some(at + 1);
        }
        if let Some(end) = self.after_unlisted_particles(at) {
            return Some(end);
        }
        // "van der Berg", "de la Cruz", "al-Sayed".
        let is_more = |at: &usize| is_particle(reply.word(*at)) && !reply.is_capitalised(*at) || reply.is(*at, "the");
        let more = if is_connector(word) { (at + 1..at + 3).take_while(is_more).count() } else { 0 };
        let next = if is_particle(word) { reply.skip(at + 1 + more, "-") } else { at + 1 + more };
        let joins = match word {
            "-" | "/" | "'" if reply.is_glued(at) && reply.is_glued(next) => {
                return reply.is_word(next).then_some(next + 1);
            }
            "." if reply.is_glued(next) && reply.word(next).len() == 1 && reply.word_before(at).len() == 1 => {
                return Some(next + 1);
            }
            "#" => return reply.is_digits(next).then_some(next + 1),
            "." => {
                !clause::ends_sentence(reply, at) || (reply.is(back(at, 2), ".") && self.traits.naming != Naming::Place)
            }
            "to" | "is" if self.traits.naming == Naming::Title => true,
            "to" => lexicon::is_question_word(reply.word_before(at)),
            "and" if reply.is(next, "the") && matches!(self.traits.naming, Naming::Name | Naming::Title) => {
                return self.is_name_word(next + 1).then_some(next + 2);
            }
            "," => self.traits.naming == Naming::Place && self.is_region(next),
            "and" | ":" | "-" | "at" => matches!(self.traits.naming, Naming::Name | Naming::Title),
            "i" | "i'm" => reply.is_capitalised(at) && self.traits.naming != Naming::Place,
            "with" | "in" | "on" | "for" => {
                self.traits.naming == Naming::Title
                    && lexicon::is_determiner(reply.word(next))
                    && !reply.is(next, "the")
            }
            "the" => false,
            _ => is_connector(word),
        };
        (joins && self.is_name_word(next)).then_some(next + 1)
    }

    /// Any short word that English does not know is a particle between two parts of a person's name: "Ahmed ould Salem".
    fn after_unlisted_particles(&self, at: usize) -> Option<usize> {
        const LONGEST_PARTICLE: usize = 5;
        let reply = self.reply;
        let is_small = |&at: &usize| {
            let word = reply.word(at);
            let is_english = lexicon::is_function_word(word) || everyday::is_known(word) || lexicon::is_comment(word);
            let is_foreign = reply.class(at) == Class::Other && word.len() <= LONGEST_PARTICLE && !is_english;
            let is_inner_mark = matches!(word, "/" | "'") && reply.is_glued(at + 1) && reply.word(at + 1).len() == 1;
            !reply.is_capitalised(at) && (is_foreign || is_particle(word) || is_inner_mark)
        };
        let next = at + (at..at + 3).take_while(is_small).count();
        let is_repair = reply.holds(at..next, clause::REPAIRS) || reply.holds(at..next, &["wait", "nope", "nah"]);
        (self.traits.naming == Naming::OwnName && next > at && !is_repair && self.is_name_word(next))
            .then_some(next + 1)
    }

    /// Whether the word after a place and a comma is its state or country.
    fn is_region(&self, at: usize) -> bool {
        let word = self.reply.word(at);
        let is_abbreviation = word.len() == 2 && !self.reply.raw(at).contains(char::is_lowercase);
        is_abbreviation
            || !(lexicon::is_function_word(word) || aside::is_command(word) || self.reply.class(at) == Class::Negation)
    }

    fn is_verb(&self, at: usize) -> bool {
        let word = self.reply.word(at);
        let is_gerund = word.ends_with("ing") && lexicon::may_be_noun(self.reply, at + 1);
        self.reply.word_before(at) != "the"
            && self.reply.word_before(at) != "my"
            && (is_everyday_verb(word) || aside::is_command(word) || is_gerund)
    }

    /// The words that start here, up to a function word, a mark or another value.
    pub(super) fn plain_words(&self, start: usize) -> Option<TokenSpan> {
        let reply = self.reply;
        let is_plain = |&at: &usize| {
            let is_inner_mark = reply.is_glued(at) && reply.is_glued(at + 1) && reply.is(at, "-");
            let is_content =
                reply.is_word(at) && !lexicon::is_function_word(reply.word(at)) && reply.class(at) != Class::Negation;
            (is_content || is_inner_mark) && !(self.is_taken)(at)
        };
        let length = (start..start + LONGEST_NAME).take_while(is_plain).count();
        let is_idiom = matches!(
            reply.word(start),
            "mind"
                | "advance"
                | "total"
                | "general"
                | "particular"
                | "fact"
                | "town"
                | "time"
                | "case"
                | "person"
                | "cash"
        );
        (length > 0 && !is_idiom).then_some(start..start + length)
    }

    /// What follows "from" or "to" here, and the direction it gives. Uncapitalised words count only if `any_case`.
    pub(super) fn after_preposition(&self, at: usize, any_case: bool) -> Option<(Direction, TokenSpan)> {
        let reply = self.reply;
        let direction = cues::direction_at(reply, at)?;
        let start = reply.skip(reply.skip(at + 1, "the"), "my");
        let is_infinitive =
            direction == Direction::To && (takes_infinitive(reply.word_before(at)) || self.is_verb(start));
        let plain = || self.plain_words(start).filter(|_| any_case && !is_infinitive);
        // "To my friend Yumi".
        let after_role = || {
            self.run(start + 1).filter(|_| reply.word_before(start) == "my" && party::is_companion(reply.word(start)))
        };
        Some((direction, self.run(start).or_else(after_role).or_else(plain)?))
    }

    /// The first place of a reply that starts "Leeds to York".
    pub(super) fn opening_leg(&self) -> Option<TokenSpan> {
        let reply = self.reply;
        let place = self
            .run(0)
            .or_else(|| self.plain_words(0))
            .filter(|place| place.len() <= 3 && reply.is(place.end, "to"))?;
        let last = reply.word(place.end - 1);
        let is_travel = is_journey(last)
            || is_everyday_verb(last)
            || last.ends_with("ing")
            || takes_infinitive(last)
            || matches!(last, "close" | "next" | "back" | "off");
        let (_, next) = self.after_preposition(place.end, true)?;
        let is_pair = reply.is_capitalised(0) == reply.is_capitalised(next.start);
        (self.traits.naming == Naming::Place && is_pair && !is_travel && !aside::is_talk(reply, &(0..place.end + 1)))
            .then_some(place)
    }

    /// Whether another value follows, as after the name in "Hull on Friday".
    fn leads_to_value(&self, at: usize) -> bool {
        matches!(self.reply.word(at), "on" | "for" | "at") && !self.reply.is_capitalised(at) && (self.is_taken)(at + 1)
    }
}
