//! Whether a yes is plain consent to the question that was asked.

mod terms;

use std::collections::BTreeSet;

use super::{English, clause, cues, everyday, lexicon, yes_no};
use crate::language::interface::{Answer, Class, TokenSpan, Utterance, WordKind, back};
use crate::language::shared::quantities::numbers_in;

#[rustfmt::skip]
const DELAYS: &[&str] = &[
    "hold on", "hang on", "hold up", "hold please", "bear with", "one moment", "one second", "one sec", "one minute",
    "a moment", "a second", "a sec", "a minute", "a tick", "two secs", "two seconds", "think about", "think it", "think on",
    "get back to", "call back", "call you back", "ring back", "ring you back", "let you know", "tell you later", "check with",
    "check first", "double check", "double - check", "ask my", "talk to", "speak to", "speak with", "talk with", "consult",
    "sleep on", "not so fast", "slow down", "before you", "before we", "before i", "before that",
];

/// The end of words that put the answer off, if they start here.
pub(super) fn delay(reply: &Utterance, at: usize) -> Option<usize> {
    match reply.word(at) {
        "wait" => (reply.class(back(at, 1)) != Class::Negation).then_some(at + 1),
        "let" | "lemme" => {
            let verb = reply.skip(reply.skip(at + 1, "me"), "just");
            let asks_for_it = matches!(reply.word(verb), "have" | "book" | "do" | "buy" | "pay" | "know" | "us");
            (!asks_for_it && (verb > at + 1 || reply.is(at, "lemme"))).then_some(verb)
        }
        // "A second ticket" is no moment.
        _ => reply
            .any_phrase(at, DELAYS)
            .filter(|&end| !reply.is(end - 1, "second") || !lexicon::may_be_noun(reply, end) || reply.is(end, "let")),
    }
}

word_list! { contrasts: "but" "though" "although" "except" "however" "unless" "provided" "providing" "assuming" "instead" }

word_list! {
    /// Words that agree when they stand alone, and otherwise only open what is said next.
    opens_talk: "ok" "okay" "right" "alright" "sure" "fine"
}

word_list! { goes_ahead:
    "book" "send" "charge" "pay" "add" "go" "do" "make" "schedule" "reserve" "transfer" "move" "let's" "lets" "get" "set"
    "buy" "order" "place" "put" "use" "take" "play" "sign" "submit" "continue" "with" "by" "i'll" "i'd" "thing" "cheers"
    "purchase" "initiate"
}

/// Whether nothing in the reply takes the yes back, puts it off, sets a condition or changes what was asked.
pub(super) fn is_plain(reply: &Utterance, yes: &Answer, question: &str) -> bool {
    // "Yes?" only shows that the caller is listening.
    if reply.len() == 2 && reply.is(1, "?") {
        return false;
    }
    if reply
        .words(yes.span.end..reply.len())
        .chain(reply.words(0..yes.span.start))
        .all(|word| matches!(word, "please" | "thanks"))
    {
        return true;
    }
    let question = Utterance::in_language(question, &English);
    let is_held_back = clause::clauses_with_mood(reply)
        .any(|(words, is_question)| words.clone().any(|at| holds_back(reply, at, yes, is_question, &question)));
    let is_contrasted = reply
        .all()
        .any(|at| contrasts(reply.word(at)) && at >= yes.span.end && !matches!(reply.word(at + 1), "of" | "thanks"));
    let is_remarked_on = || asks_leave(&question) && has_unknown_remark(reply, yes, &question);
    !(is_held_back
        || terms::departs_from(reply, yes, &question)
        || is_contrasted
        || is_remarked_on()
        || only_opens_talk(reply, yes)
        || changes_a_value(reply, &question))
}

/// Whether the question asks for leave to act, rather than about a fact.
pub(super) fn asks_leave(question: &Utterance) -> bool {
    #[rustfmt::skip]
    const ASKS_LEAVE: &[&str] = &[
        "shall", "may i", "may we", "can i", "can we", "should i", "should we", "me to", "us to", "go ahead", "proceed", "confirm",
        "agree", "accept", "consent", "authorise", "authorize", "correct", "right ?", "okay", "ok",
    ];
    question.holds(question.all(), ASKS_LEAVE)
}

word_list! { deliberates: "thinking" "checking" "looking" "deciding" "considering" "changed" }

/// Whether the sentence goes on with a remark that is not known to agree: "yeah, I doubt it", "yes, that's too much".
fn has_unknown_remark(reply: &Utterance, yes: &Answer, question: &Utterance) -> bool {
    let end = (yes.span.end..reply.len()).find(|&at| clause::ends_sentence(reply, at)).unwrap_or(reply.len());
    let statements = clause::clauses_with_mood(reply)
        .filter(|(words, is_question)| !is_question && words.end > yes.span.end && words.start < end);
    statements.map(|(words, _)| words.start.max(yes.span.end)..words.end).any(|words| {
        let Some(head) = words
            .clone()
            .find(|&at| reply.is_word(at) && !lexicon::is_function_word(reply.word(at)) && !reply.is(at, "still"))
        else {
            return reply.holds(words, &["too much", "too many"]);
        };
        let word = reply.word(head);
        let is_detail =
            reply.words(words.start..head).any(lexicon::is_preposition) || !matches!(reply.class(head), Class::Other);
        let is_known = everyday::is_known(word)
            || goes_ahead(word)
            || yes_no::is_appraisal(word)
            || terms::is_assent(word)
            || terms::refers_back(word)
            || ["correct", "perfect", "confirm"].iter().any(|meant| strsim::osa_distance(word, meant) == 1)
            || (reply.is_glued(head + 1) && reply.is_digits(head + 1))
            || question.words(question.all()).any(|asked| cues::stem(asked) == cues::stem(word));
        let is_against = reply.word_before(head) == "too"
            || (deliberates(word) && !matches!(reply.word(head + 1), "forward" | "good" | "is" | "account"));
        is_against || !(is_detail || is_known || everyday::approves(reply, head) || yes_no::approves(reply, words))
    })
}

fn holds_back(reply: &Utterance, at: usize, yes: &Answer, is_question: bool, question: &Utterance) -> bool {
    let (word, next) = (reply.word(at), reply.word(at + 1));
    // Asked "Do you want to speak to someone?", the same words in a reply put nothing off.
    let is_asked = || question.words(question.all()).any(|asked| asked == word);
    if delay(reply, at).is_some() && (lexicon::is_function_word(word) || !is_asked()) {
        return true;
    }
    if at < yes.span.end {
        return false;
    }
    match word {
        "if" | "once" | "after" | "when" if !is_question => {
            let is_reported = matches!(
                reply.word_before(at),
                "me" | "know" | "check" | "see" | "ask" | "out" | "and" | "wondering" | "wonder" | "us"
            );
            let is_courtesy = reply
                .any_phrase(
                    at + 1,
                    &[
                        "possible",
                        "you can",
                        "you could",
                        "you would",
                        "you don't mind",
                        "you please",
                        "that's ok",
                        "that's okay",
                        "that's alright",
                        "all",
                        "again",
                    ],
                )
                .is_some();
            !is_reported && !is_courtesy
        }
        "as" | "so" => next == "long",
        "on" => matches!(next, "condition") || reply.phrase(at + 1, "one condition").is_some(),
        "only" | "just" => {
            matches!(next, "half" | "if" | "not" | "kidding" | "joking" | "part" | "some")
                || (word == "only" && (lexicon::is_preposition(next) || next == "the"))
        }
        "make" => {
            matches!(next, "it" | "that")
                && reply.is_word(at + 2)
                && !matches!(reply.word(at + 2), "for" | "so" | "happen" | "please" | "now" | "reservation" | "booking")
        }
        "first" | "later" => {
            !lexicon::may_be_noun(reply, at + 1)
                && !matches!(reply.word_before(at), "the" | "you")
                && !matches!(next, "today" | "of")
                && !matches!(reply.class(back(at, 1)), Class::Month(_))
        }
        "cancel" | "stop" | "forget" | "scrap" | "scratch" => {
            !is_question && matches!(next, "that" | "it" | "") && !is_asked()
        }
        "rather" | "nevermind" | "half" | "twice" => next != "past",
        "apart" | "aside" | "other" => matches!(next, "from" | "than"),
        "double" | "skip" | "leave" => matches!(next, "it" | "that") && !reply.is_word(at + 2) && !is_asked(),
        "pass" | "decline" | "refuse" | "disagree" => !reply.is_word(at + 1) || next == "on",
        "hold" => next == "off",
        "let's" | "lets" | "we'll" | "i'll" => next == "see" && !reply.is(at + 2, "you"),
        // The caller has broken off before a reservation.
        "hmm" | "hm" | "actually" | "sorry" | "well" => {
            reply.trim(at + 1..reply.len()).is_empty() && !reply.is_word(back(at, 1))
        }
        "wrong" | "incorrect" => !clause::is_negated(reply, at) && !reply.holds(0..at, &["nothing"]) && !is_asked(),
        "another" => matches!(next, "time" | "day"),
        "change" | "switch" => !is_asked() && !matches!(next, "it" | "that") || reply.is(at + 2, "to"),
        // A negation in a later sentence is about something else, unless that sentence is a refusal.
        _ if reply.class(at) == Class::Negation && !is_question => {
            let is_idiom = clause::negation(reply, at).is_none()
                || word == "without"
                || matches!(next, "bad" | "a" | "forget" | "worry");
            let is_later_sentence = (yes.span.end..at).rev().take(12).any(|at| clause::ends_sentence(reply, at));
            !is_idiom && (!is_later_sentence || reply.trim(at..reply.len()).len() <= 4)
        }
        _ => false,
    }
}

/// Whether the yes is only an "okay" that leads into a question or another matter.
fn only_opens_talk(reply: &Utterance, yes: &Answer) -> bool {
    let is_slight = |word: &str| {
        lexicon::word_kind(word) <= WordKind::Courtesy
            || matches!(word, "then" | "now" | "all" | "very" | "much")
            || opens_talk(word)
    };
    let is_opener = opens_talk(reply.word(yes.span.start)) && reply.words(0..yes.span.end).all(is_slight);
    // "Yes, how long will it take?" agrees, where "yeah so how much is it" has not yet.
    let is_so_question = reply.is(reply.skip(yes.span.end, ","), "so")
        && clause::opens_question(reply, reply.skip(yes.span.end, ",") + 1);
    let Some(next) =
        (yes.span.end..reply.len()).find(|&at| reply.is_word(at) && !is_slight(reply.word(at))).filter(|_| is_opener)
    else {
        return is_so_question;
    };
    let verb = reply.any_phrase(next, &["i'll", "i will", "i'd like to", "i want to", "can"]).unwrap_or(next);
    let is_order = (goes_ahead(reply.word(verb))
        || reply.any_phrase(verb, &["rent it", "watch it"]).is_some()
        || (reply.is(next, "can") && !reply.is_word(verb)))
        && !matches!(reply.word(verb + 1), "you" | "i" | "back");
    let agrees_again = clause::clauses_with_mood(reply).any(|(words, is_question)| {
        !is_question && words.end > next && yes_no::approves(reply, words.start.max(next)..words.end)
    });
    !is_order && !agrees_again
}

/// Whether the reply gives another value in place of one that the question holds.
fn changes_a_value(reply: &Utterance, question: &Utterance) -> bool {
    let (asked, said) = (
        numbers_in(question),
        clause::clauses_with_mood(reply).filter(|(_, is_question)| !is_question).map(|(words, _)| words),
    );
    let statements: Vec<TokenSpan> = said.collect();
    let is_stated = |at: usize| {
        statements.get(statements.partition_point(|words| words.end <= at)).is_some_and(|words| words.contains(&at))
    };
    let has_other_number = !asked.is_empty()
        && numbers_in(reply)
            .iter()
            .any(|(at, number)| is_stated(*at) && asked.iter().all(|(_, asked)| asked != number));
    let names_day = |text: &Utterance, at| {
        matches!(text.class(at), Class::Weekday(_) | Class::Month(_)) && !text.is(at, "may")
            || matches!(text.word(at), "today" | "tonight" | "tomorrow")
    };
    let asked_days: Vec<_> = question
        .all()
        .filter(|&at| names_day(question, at))
        .map(|at| (question.class(at), question.word(at)))
        .collect();
    let is_asked_day = |at| {
        asked_days
            .iter()
            .any(|&(class, word)| word == reply.word(at) || (class == reply.class(at) && class != Class::Opener))
    };
    let is_at_once = |at| reply.is(at, "today") && asked_days.is_empty();
    let has_other_day = !(asked_days.is_empty() && asked.is_empty())
        && reply.all().any(|at| is_stated(at) && names_day(reply, at) && !is_asked_day(at) && !is_at_once(at));
    // "To checking", where the question said "to savings".
    let asked_words: BTreeSet<_> = question.words(question.all()).map(cues::stem).collect();
    let asked_prepositions: BTreeSet<_> =
        question.all().filter(|&at| object_of(question, at).is_some()).map(|at| question.word(at)).collect();
    // A question with an amount in it is about the whole of a payment or a booking.
    let is_whole_deal = !asked.is_empty() && !asked_prepositions.is_empty();
    let has_other_object = reply.all().any(|at| {
        is_stated(at)
            && (is_whole_deal || asked_prepositions.contains(reply.word(at)))
            && object_of(reply, at).is_some_and(|object| !asked_words.contains(cues::stem(object)))
    });
    has_other_number || has_other_day || has_other_object
}

/// The noun after a preposition, unless it is an everyday word.
fn object_of<'t>(text: &'t Utterance, at: usize) -> Option<&'t str> {
    let noun = at + 1 + usize::from(lexicon::is_determiner(text.word(at + 1)));
    let is_bare_verb = everyday::is_verb(text.word(noun)) && !text.word(noun).ends_with("ing");
    (matches!(text.word(at), "to" | "from" | "on" | "in" | "at" | "into")
        && lexicon::may_be_noun(text, noun)
        && !is_bare_verb)
        .then(|| text.word(noun))
}
