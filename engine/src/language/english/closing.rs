//! Words that close a conversation, as an answer to "Anything else?".

use super::{English, clause, lexicon, yes_no};
use crate::language::interface::{Answer, Utterance};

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
    "bye", "goodbye", "have a good", "have a nice", "have a great",
];

/// Whether mere approval, such as "great", meets an offer of more, which it neither takes nor declines.
pub(super) fn only_praises_offer(reply: &Utterance, yes: &Answer, question: &str) -> bool {
    let question = Utterance::in_language(question, &English);
    reply.words(yes.span.clone()).any(|word| yes_no::praises(word) || word == "fine")
        && question.holds(question.all(), OFFERS_OF_MORE)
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
        reply.holds(reply.all(), &["thanks", "thank you", "cheers"])
            && reply.words(reply.all()).all(|word| {
                yes_no::praises(word)
                    || matches!(
                        word,
                        "thanks" | "thank" | "you" | "cheers" | "ok" | "okay" | "so" | "very" | "much" | "that's"
                    )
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
