//! Finds the name of a person, place or thing inside a sentence.

use super::cues::{self, Role};
use super::lexicon::{self, Class};
use super::traits::{self, Naming, Traits};
use super::{aside, clause, cleaning, number, yes_no};
use crate::understand::Utterance;
use crate::understand::utterance::{Span, back};

/// No name has more tokens, which also keeps the search linear.
const LONGEST_NAME: usize = 16;

/// A search of one reply for one field's name.
pub(crate) struct Names<'a> {
    pub(crate) reply: &'a Utterance<'a>,
    pub(crate) traits: &'a Traits,
    /// Whether a token is part of another value.
    pub(crate) is_taken: &'a dyn Fn(usize) -> bool,
}

/// How well the words before a name fit the field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Possible,
    Likely,
    Named,
}

word_list! { is_connector: "of" "the" "de" "del" "la" "le" "di" "da" "van" "von" "der" "upon" "vs" "versus" "&" }
word_list! { is_locative: "in" "near" "around" "at" "nearby" "within" }
word_list! { goes_to: "visit" "visiting" "go" "going" "reach" }
word_list! { goes_from: "leave" "leaving" "depart" "departing" }

word_list! { introduces_name:
    "for" "at" "to" "with" "called" "named" "titled" "as" "about" "try" "check" "book" "find" "play" "watch" "see" "hear"
    "like" "want" "prefer" "love" "enjoy" "is" "be" "it" "visit" "rent" "get"
}

word_list! { takes_infinitive: "want" "need" "like" "looking" "trying" "have" "wish" "love" "plan" "planning" "prefer" "able" "hoping" }

word_list! { is_endorsement: "fine" "ok" "okay" "do" "where" "what" "who" "one" "best" "name" "my" }
word_list! { proposes: "try" "check" "about" "search" "is" "be" "do" "pick" "choose" "prefer" "like" "want" "say" "think" "it" "," }

word_list! { is_everyday_verb:
    "need" "want" "stay" "eat" "visit" "leave" "fly" "travel" "book" "arrive" "return" "meet" "come" "pick" "rent" "think"
    "ask" "know" "help" "move" "start" "bring" "drive" "attend" "order" "open" "close" "speak" "talk" "pass" "wait"
}

word_list! { is_journey:
    "go" "going" "travel" "traveling" "travelling" "fly" "flying" "head" "heading" "headed" "flight" "flights" "trip"
    "ticket" "tickets" "bus" "train" "ride" "taxi" "cab"
}

impl Names<'_> {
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
    pub(crate) fn run(&self, start: usize) -> Option<Span> {
        let reply = self.reply;
        let after_number = number::ordinal(reply, start + 1).map_or(start + 1, |(_, end)| end);
        let is_house_number = self.is_number_in_name(start) && self.is_name_word(after_number);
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
        let next = if is_connector(word) { reply.skip(at + 1, "the") } else { at + 1 };
        let joins = match word {
            "-" | "/" | "'" if reply.is_glued(at) && reply.is_glued(next) => {
                return reply.is_word(next).then_some(next + 1);
            }
            "#" => return reply.is_digits(next).then_some(next + 1),
            "." => !clause::ends_sentence(reply, at),
            "," => self.traits.naming == Naming::Place && self.is_region(next),
            "and" | ":" | "-" | "at" => matches!(self.traits.naming, Naming::Name | Naming::Title),
            "i" | "i'm" => reply.is_capitalised(at) && self.traits.naming != Naming::Place,
            "the" => false,
            _ => is_connector(word),
        };
        (joins && self.is_name_word(next)).then_some(next + 1)
    }

    /// Whether the word after a place and a comma is its state or country.
    fn is_region(&self, at: usize) -> bool {
        let word = self.reply.word(at);
        let is_abbreviation = word.len() == 2 && !self.reply.raw(at).contains(char::is_lowercase);
        is_abbreviation
            || !(lexicon::is_function_word(word) || aside::is_command(word) || self.reply.class(at) == Class::Negation)
    }

    fn starts_sentence(&self, at: usize) -> bool {
        at == 0 || clause::ends_sentence(self.reply, at - 1)
    }

    /// A capital that starts a sentence says little, so the words after it must.
    fn opening_run(&self, at: usize) -> Option<Span> {
        let (reply, word) = (self.reply, self.reply.word(at));
        let is_common = aside::is_command(word)
            || word == "book"
            || word.ends_with("ing")
            || aside::is_sentence(reply, &(at..at + 1));
        let run = self
            .run(at)
            .filter(|run| if word == "the" { run.len() > 1 } else { !is_common && !lexicon::is_function_word(word) })?;
        let rest = (run.end..reply.len()).take(6).take_while(|&at| !clause::ends_clause(reply, at));
        let is_verb = matches!(reply.word(run.end), "is" | "would" | "will" | "sounds" | "works" | "should" | "seems");
        let approves =
            |word: &str| yes_no::praises(word) || traits::is_own_word(self.traits, word) || is_endorsement(word);
        let is_approved = is_verb && rest.map(|at| reply.word(at)).any(approves);
        let is_plural = word.ends_with('s');
        let is_article = word == "the" && self.traits.naming == Naming::Place && reply.is(run.end, "area");
        (is_approved || run.len() > 1 || (self.leads_to_value(run.end) && !is_plural))
            .then_some(run.start + usize::from(is_article)..run.end)
    }

    /// The word that leads to a name, past "the".
    fn lead(&self, at: usize) -> usize {
        let before = back(at, 1);
        if self.reply.is(before, "the") { back(before, 1) } else { before }
    }

    fn role_of(&self, lead: usize) -> Option<Role> {
        match self.reply.word(lead) {
            "from" => Some(Role::From),
            "of" if self.reply.word_before(lead) == "out" => Some(Role::From),
            "to" | "into" | "towards" => Some(Role::To),
            "for" if goes_from(self.reply.word_before(lead)) => Some(Role::To),
            word if goes_to(word) => Some(Role::To),
            word => goes_from(word).then_some(Role::From),
        }
    }

    fn fit(&self, run: &Span) -> Option<Fit> {
        let (reply, traits) = (self.reply, self.traits);
        let lead = self.lead(run.start);
        let word = reply.word(lead);
        let is_negated = clause::is_negated(reply, run.start);
        let role = self.role_of(lead).filter(|_| traits.is_role_firm);
        if is_negated || (role.is_some() && role != traits.role) {
            return None;
        }
        let is_called = matches!(word, "called" | "named" | "titled") || traits::is_own_word(traits, word);
        let is_stated = word == "is" && traits::is_own_word(traits, reply.word_before(lead));
        if role.is_some() || is_stated || (is_called && traits.naming != Naming::Place) {
            return Some(Fit::Named);
        }
        match traits.naming {
            Naming::Place if matches!(word, "in" | "near" | "around") => {
                Some(if traits.is_role_firm { Fit::Likely } else { Fit::Named })
            }
            Naming::Place if is_locative(word) || self.role_of(lead).is_some() => Some(Fit::Likely),
            Naming::Place => self.is_proposed(run, lead).then_some(Fit::Possible),
            Naming::OwnName => {
                let is_led =
                    (1..=3).any(|steps| cleaning::lead_in(reply, back(run.start, steps), traits) == Some(run.start));
                (is_led || word == "under" || self.starts_sentence(run.start)).then_some(Fit::Likely)
            }
            _ if matches!(word, "in" | "near" | "around" | "from") && reply.word_before(lead) != "interested" => {
                (word == "in" && (run.start > lead + 1 || reply.is(run.start, "the"))).then_some(Fit::Possible)
            }
            _ if matches!(word, "a" | "an" | "by") => None,
            _ => Some(if introduces_name(word) { Fit::Likely } else { Fit::Possible }),
        }
    }

    /// Whether a name with no preposition before it is put forward as the answer: "let's try Hull", "Hull is fine".
    fn is_proposed(&self, run: &Span, lead: usize) -> bool {
        let (reply, word) = (self.reply, self.reply.word(lead));
        let describes_noun =
            lexicon::may_be_noun(reply, run.end) && !traits::is_own_word(self.traits, reply.word(run.end));
        let is_chosen = proposes(word) || (word == "with" && reply.word_before(lead) == "go") || !reply.is_word(lead);
        let is_first_sentence = lead > reply.len()
            || !(1..lead).rev().take(2 * LONGEST_NAME).any(|at| clause::ends_sentence(reply, at) && at > 2);
        is_first_sentence && (matches!(word, "find" | "for") || (is_chosen && !describes_noun))
    }

    /// The one name in the reply that fits best.
    pub(crate) fn best(&self) -> Option<Span> {
        let (mut best, mut is_tied): (Option<(Fit, Span)>, bool) = (None, false);
        let (mut at, mut count) = (0, 0);
        while at < self.reply.len() {
            let run = if self.starts_sentence(at) { self.opening_run(at) } else { self.run(at) };
            let Some(run) = run.filter(|run| !self.is_common_word(run)) else {
                at += 1;
                continue;
            };
            // The state of "in Salem, Oregon" is no name of its own.
            let has_region =
                self.reply.is(run.end, ",") && self.traits.naming != Naming::Place && self.fit(&run).is_none();
            (at, count) =
                (self.run(run.end + 1).filter(|_| has_region).map_or(run.end, |region| region.end), count + 1);
            let Some(fit) = self.fit(&run).filter(|&fit| {
                fit > Fit::Possible || self.traits.naming == Naming::Place || !self.is_in_question(&run)
            }) else {
                continue;
            };
            match &best {
                Some((best_fit, other)) if *best_fit == fit => {
                    is_tied |= self.reply.slice(other.clone()) != self.reply.slice(run)
                }
                Some((best_fit, _)) if *best_fit > fit => is_tied |= self.reply.word_before(run.start) == "or",
                _ => (best, is_tied) = (Some((fit, run)), false),
            }
        }
        match best {
            None if count == 0 => self.uncapitalised(),
            best => best.filter(|_| !is_tied).map(|(_, run)| run),
        }
    }

    fn is_common_word(&self, run: &Span) -> bool {
        let word = self.reply.word(run.start);
        let is_calendar_word = matches!(self.reply.class(run.start), Class::Weekday(_) | Class::Negation);
        run.len() == 1 && (is_calendar_word || lexicon::is_function_word(word) || aside::is_command(word))
    }

    fn is_in_question(&self, run: &Span) -> bool {
        let mut rest = (run.end..self.reply.len()).take(LONGEST_NAME);
        rest.find(|&at| clause::ends_sentence(self.reply, at)).is_some_and(|at| self.reply.is(at, "?"))
    }

    /// With no capitals to go by: the few words between a telling preposition and the end of the clause.
    fn uncapitalised(&self) -> Option<Span> {
        let reply = self.reply;
        let mut found =
            reply.all().filter(|&lead| self.surely_leads(lead) && !self.is_verb(lead + 1)).filter_map(|lead| {
                let words = self.plain_words(lead + 1)?;
                let is_closed = !reply.is_word(words.end)
                    || (self.is_taken)(words.end)
                    || matches!(reply.word(words.end), "please" | "and" | "on" | "for" | "to" | "from");
                (is_closed && words.len() <= 3 && !aside::is_sentence(reply, &words) && self.fit(&words).is_some())
                    .then_some(words)
            });
        found.next().filter(|_| found.next().is_none())
    }

    fn is_verb(&self, at: usize) -> bool {
        let word = self.reply.word(at);
        let is_gerund = word.ends_with("ing") && lexicon::may_be_noun(self.reply, at + 1);
        self.reply.word_before(at) != "the"
            && self.reply.word_before(at) != "my"
            && (is_everyday_verb(word) || aside::is_command(word) || is_gerund)
    }

    fn surely_leads(&self, lead: usize) -> bool {
        let (word, before) = (self.reply.word(lead), self.reply.word_before(lead));

        match (self.traits.naming, word) {
            (Naming::Place, "in" | "near") => !matches!(cues::stem(before), "interest" | "check"),
            (Naming::Place, "from") => true,
            (Naming::Place, "to") => is_journey(before),
            (Naming::Name | Naming::Title, "called" | "named" | "titled") => true,
            _ => false,
        }
    }

    /// The words that start here, up to a function word, a mark or another value.
    pub(crate) fn plain_words(&self, start: usize) -> Option<Span> {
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

    /// What follows "from" or "to" here, and the role it gives. Uncapitalised words count only if `any_case`.
    pub(crate) fn after_preposition(&self, at: usize, any_case: bool) -> Option<(Role, Span)> {
        let reply = self.reply;
        let role = match reply.word(at) {
            "from" => Role::From,
            "to" => Role::To,
            _ => return None,
        };
        let start = reply.skip(reply.skip(at + 1, "the"), "my");
        let is_infinitive = role == Role::To && (takes_infinitive(reply.word_before(at)) || self.is_verb(start));
        let plain = || self.plain_words(start).filter(|_| any_case && !is_infinitive);
        Some((role, self.run(start).or_else(plain)?))
    }

    /// The first place of a reply that starts "Leeds to York".
    pub(crate) fn opening_leg(&self) -> Option<Span> {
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

    /// Whether a clause that is no sentence still has more in it than the name: "somewhere in Hull", "Hull works".
    pub(crate) fn is_wrapped(&self, clause: &Span) -> bool {
        let reply = self.reply;
        match self.traits.naming {
            Naming::Open => false,
            Naming::Title => aside::is_talk(reply, clause),
            // An address runs on: "12 Mill Road in Hull".
            Naming::Place if self.is_number_in_name(clause.start) => false,
            Naming::Name if aside::is_in_title_case(reply, clause) => false,
            _ => {
                clause.clone().any(|at| self.is_foreign(at, clause))
                    || self.has_comment(clause)
                    || self.has_preface(clause)
            }
        }
    }

    /// Whether the token has no place in a name: it is grammar, a day or a count.
    fn is_foreign(&self, at: usize, clause: &Span) -> bool {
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
    fn has_preface(&self, clause: &Span) -> bool {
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
        let role = self.after_preposition(at, true).map(|(role, _)| role);
        self.traits.naming == Naming::Place && self.traits.is_role_firm && role.is_some() && role != self.traits.role
    }

    fn has_comment(&self, clause: &Span) -> bool {
        let run = self.run(clause.start).filter(|run| run.end < clause.end);
        run.is_some_and(|run| {
            matches!(self.reply.word(run.end), "sounds" | "works" | "seems") || self.leads_to_value(run.end)
        })
    }

    /// Whether another value follows, as after the name in "Hull on Friday".
    fn leads_to_value(&self, at: usize) -> bool {
        matches!(self.reply.word(at), "on" | "for" | "at") && !self.reply.is_capitalised(at) && (self.is_taken)(at + 1)
    }
}
