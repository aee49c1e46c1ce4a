//! Finds the one name in a sentence that answers a field.

use super::{LONGEST_NAME, NameFinder, is_journey};
use crate::language::english::cues;
use crate::language::english::lexicon;
use crate::language::english::traits;
use crate::language::english::{aside, clause, cleaning, yes_no};
use crate::language::interface::{Class, Direction, Naming, TokenSpan, back};

/// How well the words before a name fit the field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CueFit {
    Possible,
    Likely,
    Named,
}

word_list! { is_locative: "in" "near" "around" "at" "nearby" "within" }

word_list! { goes_to: "visit" "visiting" "go" "going" "reach" }

word_list! { goes_from: "leave" "leaving" "depart" "departing" }

word_list! { introduces_name:
    "for" "at" "to" "with" "called" "named" "titled" "as" "about" "try" "check" "book" "find" "play" "watch" "see"
    "hear" "like" "want" "prefer" "love" "enjoy" "is" "be" "it" "visit" "rent" "get"
}

word_list! { is_endorsement: "fine" "ok" "okay" "do" "where" "what" "who" "one" "best" "name" "my" "fun" "interesting" }

word_list! { proposes:
    "try" "check" "about" "search" "is" "be" "do" "pick" "choose" "prefer" "like" "want" "say" "think" "thinking" "use"
    "it" "," "explore" "browse"
}

word_list! { asks_for_work: "watch" "see" "hear" "play" "read" "rent" "try" "like" "love" "prefer" "want" "about"
    "watching" "seeing" "hearing" "stream" "find" "choose" "pick" "enjoy"
}

impl NameFinder<'_> {
    fn starts_sentence(&self, at: usize) -> bool {
        at == 0 || clause::ends_sentence(self.reply, at - 1)
    }

    /// A capital that starts a sentence says little, so the words after it must.
    fn opening_run(&self, at: usize) -> Option<TokenSpan> {
        let (reply, word) = (self.reply, self.reply.word(at));
        let run = self.run(at)?;
        if word == "the" && run.len() > 1 {
            let is_area = self.traits.naming == Naming::Place && reply.is(run.end, "area");
            return Some(run.start + usize::from(is_area)..run.end);
        }
        if aside::is_command(word) || word.ends_with("ing") || lexicon::is_function_word(word) || self.is_tentative(at)
        {
            return None;
        }
        if run.len() > 1 {
            return (!aside::is_preamble(reply, &run) && !aside::is_sentence(reply, &run)).then_some(run);
        }
        let is_put_forward = self.is_approved(run.end)
            || self.trails_place(run.end)
            || (self.leads_to_value(run.end) && !word.ends_with('s'));
        (is_put_forward && !aside::is_sentence(reply, &run)).then_some(run)
    }

    /// Whether the words from here approve of what came before: "would be fine", "is the town".
    fn is_approved(&self, at: usize) -> bool {
        let reply = self.reply;
        let mut rest =
            (at..reply.len()).take(6).take_while(|&at| !clause::ends_clause(reply, at)).map(|at| reply.word(at));
        let approves = |word| yes_no::praises(word) || traits::is_own_word(self.traits, word) || is_endorsement(word);
        matches!(reply.word(at), "is" | "would" | "will" | "sounds" | "works" | "should" | "seems" | "looks" | "suits")
            && rest.any(approves)
    }

    /// The word that leads to a name, past "the".
    fn lead(&self, at: usize) -> usize {
        let before = back(at, 1);
        if self.reply.is(before, "the") { back(before, 1) } else { before }
    }

    fn direction_of(&self, lead: usize) -> Option<Direction> {
        match self.reply.word(lead) {
            "from" => Some(Direction::From),
            "of" if self.reply.word_before(lead) == "out" => Some(Direction::From),
            "to" | "into" | "towards" => Some(Direction::To),
            "for" if goes_from(self.reply.word_before(lead)) => Some(Direction::To),
            word if goes_to(word) => Some(Direction::To),
            word => goes_from(word).then_some(Direction::From),
        }
    }

    fn fit(&self, run: &TokenSpan) -> Option<CueFit> {
        let (reply, traits) = (self.reply, self.traits);
        let lead = self.lead(run.start);
        let direction = self.direction_of(lead).filter(|_| traits.is_direction_firm);
        let is_own_word = |at| traits::is_own_word(traits, reply.word(at));
        match (direction, traits.naming) {
            _ if clause::is_negated(reply, run.start) => None,
            (_, Naming::Place) if matches!(reply.word_before(run.end), "airlines" | "airways") => None,
            (Some(_), _) if direction == traits.direction => Some(CueFit::Named),
            // Money is sent to a person, or asked for from one.
            (Some(_), Naming::Name) => Some(CueFit::Possible),
            (Some(_), _) => None,
            _ if matches!(reply.word(lead), "is" | "of") && is_own_word(back(lead, 1)) => Some(CueFit::Named),
            (_, Naming::Place) => self.fit_of_place(run, lead),
            _ if matches!(reply.word(lead), "called" | "named" | "titled") || is_own_word(lead) => Some(CueFit::Named),
            (_, Naming::OwnName) => {
                let is_led =
                    (1..=3).any(|steps| cleaning::lead_in(reply, back(run.start, steps), traits) == Some(run.start));
                let is_on_booking = run.len() > 1
                    && (matches!(reply.word(lead), "as" | "use")
                        || reply
                            .any_phrase(back(lead, 1), &["it for", "booked by", "reserved by", "made by"])
                            .is_some()
                        || (matches!(reply.word(run.end), "booking" | "reservation")
                            && !reply.word_before(run.end).ends_with("'s")));
                (is_led || is_on_booking || reply.is(lead, "under") || self.starts_sentence(run.start))
                    .then_some(CueFit::Likely)
            }
            (_, Naming::Title) => {
                let is_requested = asks_for_work(reply.word(lead))
                    || reply
                        .any_phrase(
                            back(lead, 1),
                            &[
                                "listen to",
                                "thinking of",
                                "go with",
                                "go for",
                                "interested in",
                                "mood for",
                                "looking for",
                                "search for",
                                "put on",
                                "tickets for",
                                "times for",
                            ],
                        )
                        .is_some();
                // Any other lead may be to the work's maker, or to where it is played.
                let is_named = matches!(reply.word(lead), "me" | "is" | "view")
                    || reply.phrase(back(lead, 1), "tickets to").is_some();
                (is_requested || self.is_approved(run.end))
                    .then_some(CueFit::Likely)
                    .or(is_named.then_some(CueFit::Possible))
            }
            _ => self.fit_of_thing(run, lead),
        }
    }

    fn fit_of_place(&self, run: &TokenSpan, lead: usize) -> Option<CueFit> {
        match self.reply.word(lead) {
            "in" | "near" | "around" if !self.traits.is_direction_firm => Some(CueFit::Named),
            word if is_locative(word) || self.direction_of(lead).is_some() => Some(CueFit::Likely),
            _ => self.is_proposed(run, lead).then_some(CueFit::Possible),
        }
    }

    /// What follows "in" is a town, unless it has an article, as in "a table in the Red Lion".
    fn fit_of_thing(&self, run: &TokenSpan, lead: usize) -> Option<CueFit> {
        let has_article = run.start > lead + 1 || self.reply.is(run.start, "the");
        match self.reply.word(lead) {
            "in" if has_article || self.reply.word_before(lead) == "interested" => Some(CueFit::Possible),
            "in" | "near" | "around" | "from" | "a" | "an" | "by" => None,
            word if introduces_name(word) => Some(CueFit::Likely),
            _ => Some(CueFit::Possible),
        }
    }

    /// Whether a name with no preposition before it is put forward as the answer: "let's try Hull", "Hull is fine".
    fn is_proposed(&self, run: &TokenSpan, lead: usize) -> bool {
        let (reply, word) = (self.reply, self.reply.word(lead));
        let describes_noun =
            lexicon::may_be_noun(reply, run.end) && !traits::is_own_word(self.traits, reply.word(run.end));
        let is_chosen = proposes(word)
            || self.is_tentative(lead)
            || (word == "with" && reply.word_before(lead) == "go")
            || !reply.is_word(lead);
        let is_first_sentence = lead > reply.len()
            || !(1..lead).rev().take(2 * LONGEST_NAME).any(|at| clause::ends_sentence(reply, at) && at > 2);
        is_first_sentence && (matches!(word, "find" | "for") || (is_chosen && !describes_noun))
    }

    /// The name that a thing is given, which needs a capital only on its first word: "call it Pick up kids".
    pub(super) fn given_name(&self) -> Option<TokenSpan> {
        let reply = self.reply;
        let start = reply.all().filter(|_| self.traits.naming == Naming::Name).find_map(|at| {
            let is_verb = matches!(reply.word(at), "call" | "name" | "label" | "title")
                && !lexicon::is_determiner(reply.word_before(at))
                && !clause::is_negated(reply, at);
            let start = match reply.word(at + 1) {
                "it" if is_verb => at + 2,
                "the" | "this" if is_verb && traits::is_own_word(self.traits, reply.word(at + 2)) => at + 3,
                "label" | "title" if reply.is(at, "the") && reply.is_capitalised(at + 2) => at + 2,
                _ => return None,
            };
            Some(reply.skip(start, "as")).filter(|&start| reply.is_capitalised(start))
        })?;
        let named = self.run(start).map_or(start, |run| run.end);
        let ends = |&at: &usize| {
            let leads_away = lexicon::is_preposition(reply.word(at))
                && (matches!(reply.word(at + 1), "my" | "that" | "me") || (self.is_taken)(at + 1));
            clause::ends_clause(reply, at)
                || leads_away
                || (self.is_taken)(at)
                || matches!(reply.word(at), "please" | "thanks" | "instead")
        };
        let end = (named..reply.len()).take(LONGEST_NAME).take_while(|at| !ends(at)).count() + named;
        Some(start..end).filter(|name| !name.is_empty() && !reply.words(name.clone()).all(aside::is_vague))
    }

    /// The one name in the reply that fits best.
    pub(crate) fn best(&self) -> Option<TokenSpan> {
        if let Some(name) = self.given_name() {
            return Some(name);
        }
        let (mut best, mut is_tied): (Option<(CueFit, TokenSpan)>, bool) = (None, false);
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
                fit > CueFit::Possible || self.traits.naming == Naming::Place || !self.is_in_question(&run)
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

    fn is_common_word(&self, run: &TokenSpan) -> bool {
        let word = self.reply.word(run.start);
        let is_calendar_word = matches!(self.reply.class(run.start), Class::Weekday(_) | Class::Negation);
        run.len() == 1 && (is_calendar_word || lexicon::is_function_word(word) || aside::is_command(word))
    }

    fn is_in_question(&self, run: &TokenSpan) -> bool {
        let mut rest = (run.end..self.reply.len()).take(LONGEST_NAME);
        rest.find(|&at| clause::ends_sentence(self.reply, at)).is_some_and(|at| self.reply.is(at, "?"))
    }

    /// With no capitals to go by: the few words between a telling preposition and the end of the clause.
    fn uncapitalised(&self) -> Option<TokenSpan> {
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
}
