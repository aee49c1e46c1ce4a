//! Whether the speaker puts a value forward, or only mentions it.
//!
//! The verbs that govern the value, its tense and the remarks beside it each show that. They are weighed only where the
//! value is all that the reply gives, since a reply with several values is plainly making a request.

use super::ValueInClause;
use crate::language::english::{English, clause, cues, everyday, lexicon, yes_no};
use crate::language::interface::{Class, DayBase, Meaning, TokenSpan, Utterance, WhichWeek, back, covering};

/// The words that are weighed lie within this many tokens of the value, which keeps reading linear.
const REACH: usize = 16;

word_list! { is_speaker: "i" "i'm" "im" "i'd" "i'll" "i've" "we" "we're" "we'd" "we'll" "we've" }

word_list! { is_irregular_past: "had" "paid" "ate" "took" "went" "came" "sent" "bought" "met" "saw" "gave" "flew" }

word_list! {
    /// In the past tense, these still tell of what the speaker wants or has arranged.
    tells_of_plan:
    "wanted" "needed" "hoped" "planned" "decided" "picked" "asked" "booked" "reserved" "scheduled" "requested" "preferred"
    "selected" "arranged" "wondered" "changed" "need" "proceed"
}

word_list! { names_arrangement: "booking" "reservation" "table" "preference" "request" "ticket" "party" "group" }

word_list! { names_free_time: "opening" "gap" "slot" "free" "break" "time" "availability" "room" }

word_list! {
    /// These go on to what the speaker wants, where other verbs tell what the speaker is busy with.
    leads_to_wish:
    "looking" "thinking" "hoping" "planning" "wanting" "needing" "wishing" "aiming" "trying" "leaning" "considering"
    "expecting" "intending" "wondering" "asking" "guessing" "choosing" "picking" "booking" "reserving" "coming" "arriving"
    "searching" "seeking" "requesting" "saying" "feeling" "checking" "scheduling"
}

word_list! {
    /// Stems by which a field asks when the caller travels.
    names_journey: "leav" "depart" "departur" "arriv" "arrival" "return" "travel" "travell" "fly" "flight" "trip" "journey"
}

const WISHES: &[&str] = &["want", "need", "like", "prefer", "please", "mind"];

impl ValueInClause<'_> {
    pub(super) fn is_only_mentioned(&self) -> bool {
        self.is_whole_answer()
            && (self.has_unknown_verb()
                || self.is_reported()
                || self.is_taken_up()
                || self.is_asked_about()
                || self.has_stray_remark())
    }

    /// Whether it answers the question, and the reply gives no other field anything.
    pub(super) fn is_whole_answer(&self) -> bool {
        let is_rival = |owner| Some(owner) != self.candidate.owner();
        self.taker.is_asked
            && self.all.len() <= REACH
            && !self.all.iter().filter_map(|other| other.owner()).any(is_rival)
    }

    /// The words of its clause that come before it.
    fn lead(&self) -> TokenSpan {
        let reply = self.reply;
        let goes_on = |&at: &usize| !clause::ends_clause(reply, at) && !matches!(reply.word(at), "so" | "because");
        self.span.start - (0..self.span.start).rev().take(REACH).take_while(goes_on).count()..self.span.start
    }

    /// The first word from here that is neither grammar nor an adverb.
    fn head(&self, mut words: TokenSpan) -> Option<usize> {
        let reply = self.reply;
        words.find(|&at| {
            reply.is_word(at)
                && !lexicon::is_function_word(reply.word(at))
                && !everyday::is_adverb(reply.word(at))
                && !reply.is(at, "more")
        })
    }

    fn is_unwelcome(&self, at: usize) -> bool {
        self.is_unknown(at) && !everyday::approves(self.reply, at) && !yes_no::is_appraisal(self.reply.word(at))
    }

    /// What each "I" or "we" before the value does or is: the "doubt" and the "manage" of "I doubt I can manage Friday".
    fn speakers_verbs(&self) -> impl Iterator<Item = usize> {
        let (reply, lead) = (self.reply, self.lead());
        lead.filter(|&at| is_speaker(reply.word(at))).filter_map(move |subject| {
            let verb = self.head(subject + 1..self.span.start)?;
            let is_object = |word| lexicon::is_determiner(word) || lexicon::is_preposition(word);
            (!reply.words(subject + 1..verb).any(is_object)).then_some(verb)
        })
    }

    /// "I doubt I can manage Friday", "I've stopped eating crab", "forget anything over 500".
    pub(super) fn has_unknown_verb(&self) -> bool {
        let (reply, lead) = (self.reply, self.lead());
        let governs_gerund = |&at: &usize| {
            let next = reply.word(at + 1);
            next.ends_with("ing")
                && everyday::is_verb(next)
                && matches!(reply.word_before(at), "to" | "should" | "must")
        };
        let command = self.head(lead.clone()).filter(|&at| {
            self.taker.is_range
                && at == lead.start
                && reply.holds(at + 1..lead.end, &["anything", "everything", "the", "any"])
        });
        let is_negated = self.candidate.is_negated || lead.clone().any(|at| reply.class(at) == Class::Negation);
        // A verb that takes another verb passes judgement on it. One with a plain object only says what the value is for.
        let takes_verb = |&at: &usize| {
            let next = reply.word(at + 1);
            self.taker.is_range
                || (self.taker.is_money && at + 1 == self.span.start)
                || matches!(next, "to" | "that" | "if" | "than")
                || lexicon::is_subject(next)
                || (everyday::is_verb(next) && !everyday::is_noun(next))
        };
        let mut verbs = self.speakers_verbs().filter(takes_verb).chain(lead.filter(governs_gerund)).chain(command);
        !is_negated && verbs.any(|at| self.is_unwelcome(at))
    }

    /// Whether the clause tells what happened or what is so, where a wish was asked for: "I had the lamb last time",
    /// "I've got a meeting on Friday", "my balance is $300".
    fn is_reported(&self) -> bool {
        let (reply, lead) = (self.reply, self.lead());
        // Any other day says for itself whether it is past.
        let may_be_past = match self.taker.meaning {
            Meaning::Day(day) => matches!(day.base, DayBase::Weekday(_, WhichWeek::Plain)),
            meaning => !meaning.is_calendar(),
        };
        let is_past = |at: usize| {
            let word = reply.word(at);
            let is_regular = word.ends_with("ed") && everyday::is_verb(word) && !tells_of_plan(word);
            may_be_past
                && (is_regular || is_irregular_past(word))
                && matches!(reply.word_before(at), "i" | "we" | "already" | "just")
                && !matches!(reply.word(at + 1), "better" | "hoped" | "planned" | "wanted" | "booked")
                && !(word == "had" && names_arrangement(reply.word(at + 2)) && self.taker.is_whole_number)
        };
        let is_other_thing = |at: usize| {
            let names_own = |at: usize| self.is_own_word(at) || names_arrangement(reply.word(at));
            lexicon::may_be_noun(reply, at) && !(at..self.span.start).any(names_own)
        };
        let is_other_plan = |at: usize| {
            matches!(reply.word(at), "have" | "got")
                && (is_speaker(reply.word_before(at)) || reply.word_before(at) == "have")
                && matches!(reply.word(at + 1), "a" | "an" | "another")
                && self.taker.meaning.is_calendar()
                && is_other_thing(at + 2)
                && !names_free_time(reply.word(at + 2))
        };
        let subject = back(self.span.start, 2);
        let is_other_sum = self.taker.is_money
            && matches!(reply.word_before(self.span.start), "is" | "was")
            && reply.word_before(subject) == "my"
            && !matches!(reply.word(subject), "amount" | "payment" | "budget" | "offer" | "limit")
            && is_other_thing(subject);
        let asks_of_past = || {
            let question = Utterance::in_language(reply.question(), &English);
            question.holds(question.all(), &["did", "was", "were", "have you", "last"])
        };
        (is_other_sum || lead.into_iter().any(|at| is_past(at) || is_other_plan(at))) && !asks_of_past()
    }

    /// Whether a day or a time is when somebody or something is elsewhere, or is doing what was not asked about:
    /// "my car is in the shop on Friday", "I'm visiting my mother on Friday".
    fn is_taken_up(&self) -> bool {
        let (reply, lead) = (self.reply, self.lead());
        if !self.taker.meaning.is_calendar() {
            return false;
        }
        let is_asked_of = |at: usize| self.is_own_word(at) || names_arrangement(reply.word(at));
        let is_state = |at: usize| match reply.word(at) {
            "i'm" | "im" | "am" | "we're" | "is" | "are" | "he's" | "she's" | "they're" | "has" => true,
            "be" => matches!(reply.word_before(at), "will" | "i'll" | "we'll" | "he'll" | "she'll"),
            "have" | "got" => !lexicon::is_auxiliary(reply.word(back(at, 2))) && !reply.is(back(at, 1), "let's"),
            word => word.ends_with("'s") && reply.is_any(back(at, 1), &["my", "our", "the"]),
        };
        let Some(state) = lead.clone().find(|&at| is_state(at)) else { return false };
        let Some(head) = self.head(state + 1..lead.end) else { return false };
        let word = reply.word(head);
        let is_activity = word.ends_with("ing") && everyday::is_verb(word) && !everyday::is_noun(word);
        // "Which day works?" does not ask when the caller works.
        if word == "working" {
            return !reply.question().contains("you work");
        }
        let is_journey_asked =
            self.taker.traits.direction.is_some() || self.taker.traits.cues.iter().any(|cue| names_journey(cue));
        let is_other = match is_activity {
            true => !leads_to_wish(word) && !is_journey_asked,
            false => {
                let is_placed = reply.holds(state + 1..head, &["in", "at"]);
                let is_held = matches!(reply.word(state), "has" | "have" | "got") && everyday::is_noun(word);
                (is_placed || is_held) && reply.class(head) == Class::Other && !names_free_time(word)
            }
        };
        let is_welcomed = |at: usize| everyday::approves(reply, at) || reply.any_phrase(at, WISHES).is_some();
        is_other && covering(self.all, head).is_none() && !lead.into_iter().any(|at| is_asked_of(at) || is_welcomed(at))
    }

    /// Whether it is the subject of a question: "how big is the large?".
    fn is_asked_about(&self) -> bool {
        let reply = self.reply;
        let verb = back(self.span.start, 1 + usize::from(lexicon::is_determiner(reply.word_before(self.span.start))));
        let opening = self.lead().find(|&at| !lexicon::is_filler(reply.word(at))).unwrap_or(verb);
        matches!(self.taker.meaning, Meaning::Choice { .. })
            && matches!(reply.word(verb), "is" | "are" | "does")
            && (opening == verb || lexicon::is_question_word(reply.word(opening)))
    }

    /// A value that no verb asks for takes its sense from the words next to it: "3pm in Tokyo", "Friday, I'm away",
    /// "in stone, 3".
    fn has_stray_remark(&self) -> bool {
        let (reply, lead) = (self.reply, self.lead());
        let first_value = covering(self.all, back(lead.end, 2)).or(covering(self.all, back(lead.end, 1)));
        let is_bare = lead.clone().all(|at| {
            first_value.is_some_and(|value| value.span.contains(&at))
                || (lexicon::is_function_word(reply.word(at)) && !lexicon::is_auxiliary(reply.word(at)))
        });
        if !is_bare {
            return false;
        }
        let is_stray = |at: usize| {
            let is_interjection =
                matches!(reply.word(at), "wait" | "oops" | "ooh" | "gosh" | "wow" | "bye" | "goodbye");
            self.is_unwelcome(at) && !is_interjection && covering(self.all, at).is_none() && !self.is_venue(at)
        };
        let end = (self.span.end..reply.len()).take(REACH).find(|&at| clause::ends_clause(reply, at));
        let end = end.unwrap_or(reply.len().min(self.span.end + REACH));
        let is_modified = self.taker.meaning.is_calendar()
            && matches!(
                reply.word(self.span.end),
                "in" | "on" | "here" | "at" | "over" | "by" | "during" | "after" | "before" | "("
            )
            && self.head(self.span.end..end).is_some_and(|at| is_stray(at) || reply.is(at, "work"));
        let is_glossed = reply.is(self.span.end, "(") && is_stray(self.span.end + 1);
        let is_judged = (self.span.end..end).any(|at| everyday::approves(reply, at));
        let before = back(lead.start, 2);
        let is_prefaced = reply.word_before(lead.start) == ","
            && (self.taker.converts_units || !matches!(self.taker.meaning, Meaning::Amount(..)))
            && reply
                .words(0..before.min(lead.start))
                .all(|word| lexicon::is_preposition(word) || lexicon::is_filler(word))
            && is_stray(before);
        is_modified || is_glossed || is_prefaced || (!is_judged && self.next_remark(end).is_some_and(is_stray))
    }

    /// Whether a name straight after the value only says where: "March 8th in Leeds", "6pm, at the Odeon".
    ///
    /// "In" a town may set the zone of a time, and any name may be a season that sets the week of a weekday.
    fn is_venue(&self, name: usize) -> bool {
        let reply = self.reply;
        let link = reply.skip(self.span.end, ",");
        let may_be_changed = match self.taker.meaning {
            Meaning::Day(day) => matches!(day.base, DayBase::Weekday(_, WhichWeek::Plain)),
            _ => true,
        };
        let is_link = matches!(reply.word(link), "at" | "from" | "to") || (reply.is(link, "in") && !may_be_changed);
        let is_weekday = may_be_changed && matches!(self.taker.meaning, Meaning::Day(_));
        is_link
            && !is_weekday
            && !reply.holds(name..name + 3, &["time"])
            && name == reply.skip(link + 1, "the")
            && reply.is_capitalised(name)
    }

    /// The head of the next statement, unless that has a value of its own.
    fn next_remark(&self, from: usize) -> Option<usize> {
        let reply = self.reply;
        let is_passed = |at: usize| matches!(reply.word(at), "afraid" | "wait" | "got");
        let mut head = self.head(from..reply.len().min(from + REACH))?;
        if is_passed(head) {
            head = self.head(head + 1..reply.len().min(head + REACH))?;
        }
        let is_question = (from..head).any(|at| clause::opens_question(reply, at) || reply.is(at, "if"));
        let has_value = self.all.last().is_some_and(|last| last.span.start >= from && last.owner().is_some());
        let is_welcomed = (head..reply.len()).take(REACH).any(|at| everyday::approves(reply, at));
        // Who is counted may be listed, and what is ordered may be described.
        let is_judgement = match self.taker.meaning {
            Meaning::Amount(..) => self.taker.converts_units,
            Meaning::Choice { .. } => reply.words(from..head).any(lexicon::is_subject) || reply.is(from, "but"),
            _ => true,
        };
        (is_judgement && !is_question && !has_value && !is_welcomed).then_some(head)
    }

    pub(super) fn is_own_word(&self, at: usize) -> bool {
        self.taker.traits.cues.iter().any(|cue| cue == cues::stem(self.reply.word(at)))
    }
}
