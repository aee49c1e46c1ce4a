//! Words that close a conversation, as an answer to "Anything else?".

use super::{English, clause, consent, everyday, lexicon, yes_no};
use crate::language::interface::{Answer, Utterance, WordKind, back};

#[rustfmt::skip]
const OFFERS_OF_MORE: &[&str] = &[
    "anything else", "something else", "anything more", "anything further", "any other", "any more", "any further", "another",
    "what else", "more help", "further help", "further assistance",
];

#[rustfmt::skip]
const CLOSINGS: &[&str] = &[
    "that's it", "thats it", "that is it", "that was it", "that's all", "thats all", "that is all", "that was all", "be all",
    "be it", "that's everything", "thats everything", "that is everything", "be everything", "that's the lot", "that's me",
    "that's enough", "that's about it", "that's fine", "that's ok", "that's okay", "that'll do", "that will do", "should do",
    "that does it", "covers it", "covers everything", "covered everything", "answered everything", "all i need", "all i needed",
    "all i wanted", "have what i need", "got what i need", "got everything", "have everything", "it's fine", "it's ok", "everything i need", "everything i needed", "what i needed", "all for", "it for", "nothing", "no more",
    "all set", "all good", "all done", "all sorted", "done", "finished", "sorted", "good for now", "fine for now", "good to go",
    "bye", "goodbye", "have a good", "have a nice", "have a great", "take care", "see you", "taken care of", "wraps it up",
    "covered it", "the only thing", "leave it there", "that's us", "that's plenty", "been very helpful", "been a great help",
];

word_list! { is_in_thanks:
    "thanks" "thank" "you" "cheers" "ok" "okay" "alright" "so" "very" "much" "that's" "then" "for" "your" "the" "help" "a" "lot"
}

word_list! { opens_business:
    "need" "want" "like" "wanted" "wondering" "question" "more" "another" "also" "actually" "can" "could" "please" "there"
    "there's" "my" "about" "do" "thing" "things" "else" "never"
}

/// Whether a yes takes up an offer of more. `None` if the question is no such offer.
///
/// Callers say "yeah" and "okay" as they leave, so a yes that goes on must go on to some business.
pub(super) fn takes_offer(reply: &Utterance, yes: &Answer, question: &str) -> Option<bool> {
    let question = Utterance::in_language(question, &English);
    if !question.holds(question.all(), OFFERS_OF_MORE) {
        return None;
    }
    // "Shall I send another $50?" also asks for consent.
    if !question.holds(question.all(), &["else", "anything", "help", "assistance", "questions"]) {
        return reply.words(yes.span.clone()).any(|word| yes_no::praises(word) || word == "fine").then_some(false);
    }
    let rest = || reply.all().filter(|at| !yes.span.contains(at) && reply.is_word(*at));
    let is_slight = |at: usize| lexicon::word_kind(reply.word(at)) <= WordKind::Courtesy;
    let is_emphatic =
        matches!(reply.word(yes.span.start), "sure" | "absolutely" | "definitely" | "certainly" | "please" | "i");
    if rest().all(is_slight) {
        return Some(yes.is_plain || is_emphatic);
    }
    let first = rest().find(|&at| !is_slight(at))?;
    let looks_back = matches!(reply.word(first), "that" | "that's" | "thats" | "you've" | "we're" | "all" | "it's");
    let has_business = rest().any(|at| {
        let is_past = matches!(reply.word_before(at), "only" | "all") || reply.phrase(at, "can leave").is_some();
        (opens_business(reply.word(at)) && !is_past && !reply.is(back(at, 1), "it"))
            || clause::opens_question(reply, at)
    });
    let is_statement = looks_back || lexicon::is_subject(reply.word(first));
    let is_request = yes.is_plain
        && (!is_statement
            || rest().any(|at| everyday::is_verb(reply.word(at)) && !reply.is(at, "think")) && !looks_back);
    Some((has_business || is_request) && !rest().any(|at| consent::delay(reply, at).is_some() && at == first))
}

/// The answer that words which close a conversation give: no to "Anything else?", and yes to "Is that all?".
pub(super) fn answer(reply: &Utterance, question: &str) -> Option<Answer> {
    let is_content = |at: usize| {
        let state = at + 1 + usize::from(matches!(reply.word(at + 1), "am" | "are"));
        let is_speaker = matches!(reply.word(at), "i'm" | "im" | "we're" | "i" | "we");
        (is_speaker
            && matches!(
                reply.word(state),
                "good" | "fine" | "ok" | "okay" | "alright" | "set" | "happy" | "great" | "grand"
            ))
        .then_some(state + 1)
    };
    let ends_phrase = |&end: &usize| {
        !lexicon::may_be_noun(reply, end)
            || matches!(
                reply.word(end),
                "else" | "more" | "further" | "day" | "bye" | "questions" | "cheers" | "evening" | "weekend"
            )
    };
    let is_only_thanks = || {
        // "Yes, thank you" may accept, where "yeah, that's great, thanks" is a farewell.
        let is_praise = reply.words(reply.all()).any(yes_no::praises);
        reply.holds(reply.all(), &["thanks", "thank you", "cheers"])
            && reply.words(reply.all()).all(|word| {
                yes_no::praises(word) || is_in_thanks(word) || (is_praise && matches!(word, "yes" | "yeah" | "yep"))
            })
    };
    let span = reply
        .all()
        .find_map(|at| Some(at..reply.any_phrase(at, CLOSINGS).or_else(|| is_content(at)).filter(ends_phrase)?));
    let span = span.or_else(|| is_only_thanks().then(|| reply.all()))?;
    let question = Utterance::in_language(question, &English);
    let asks_if_done =
        question.holds(question.all(), &["that all ?", "that be all", "that everything", "that it ?", "that all for"]);
    let goes_on = clause::is_negated(reply, span.start)
        || reply.holds(reply.all(), &["but", "except", "also", "one more", "another", "apart", "actually"])
        || reply.all().any(|at| {
            clause::opens_question(reply, at) && !span.contains(&at) && (at == 0 || clause::ends_clause(reply, at - 1))
        });
    ((asks_if_done || question.holds(question.all(), OFFERS_OF_MORE)) && !goes_on).then_some(Answer {
        yes: asks_if_done,
        span,
        is_plain: true,
        is_qualified: false,
    })
}
