//! The words around a request to the line.

mod cores;
mod help;
#[cfg(test)]
mod tests;

pub(super) use help::help;

use super::cues::stem;
use super::{English, consent};
use crate::language::interface::{Extent, LineRequest, RepairKind, TokenSpan, Utterance, back};
use crate::language::shared::requests::RequestWords;

const OWN_WORDS: &[&str] = &["i gave", "i told", "i said", "i typed", "i entered", "i've given", "i didn't mean"];

const WORDS: RequestWords = RequestWords {
    patterns: cores::patterns,
    is_in_class: cores::is_in_class,
    is_frame: |word| is_frame(word) || is_assent(word),
    is_opening,
    is_negation: cores::is_negation,
    is_rhetorical: |reply, at| matches!(reply.word(at + 1), "i" | "you" | "we" | "there"),
    starts_clause,
    is_any_answer,
    gives_purpose,
    is_noun,
    disclaimers: &["no need", "all i"],
    own_words: OWN_WORDS,
    complaints: &["wrong", "incorrect", "right", "correct"],
    speaker: &["let me", "i"],
    no_complaints: &["right now"],
    nothing: "nothing",
};

/// The request that a reply makes, unless its words only go with an answer.
pub(super) fn find(reply: &Utterance) -> Option<LineRequest> {
    let request = WORDS.find(reply)?;
    let gives_name =
        |at| reply.any_phrase(at, &["under the name", "name is"]).is_some_and(|end| reply.is_capitalised(end));
    let declines = || {
        let gives_value = reply.is(0, "no")
            && (request.core.end..reply.len())
                .any(|at| reply.class(at).is_number() && !cores::is_moment(reply.word(at + 1)) && !reply.is(at, "one"));
        (reply.any_phrase(0, &["no thanks", "no , thanks", "no thank you", "no , thank you"]).is_some()
            || (gives_value && request.kind == RepairKind::Back))
            && consent::asks_leave(&Utterance::in_language(reply.question(), &English))
    };
    match request.kind {
        // "Yes, leave it", to "May we leave it in the porch?".
        RepairKind::Stop
            if request.extent == Extent::Ambiguous
                && request.core.len() > 1
                && reply.question().contains(&reply.slice(request.core.clone()).to_lowercase()) =>
        {
            None
        }
        // "I can't remember the time, but the name is Byron."
        RepairKind::Help if request.extent == Extent::Part && reply.all().any(gives_name) => None,
        // "No thanks, I'll think about it", "no, my mistake, it's for 3".
        RepairKind::Wait | RepairKind::Back if declines() => Some(LineRequest { extent: Extent::Ambiguous, ..request }),
        _ => Some(request),
    }
}

word_list! {
    /// Words that ask, hedge or point, and have no subject of their own.
    is_frame:
    "i" "i'm" "im" "i'd" "id" "i'll" "i've" "ive" "me" "my" "you" "you're" "your" "ya" "u" "we" "us" "it" "it's" "its"
    "that" "that's" "thats" "this" "there" "there's" "here" "a" "an" "the" "some" "any" "all" "bit" "little" "can"
    "could" "would" "will" "shall" "should" "may" "might" "must" "do" "does" "did" "is" "are" "was" "am" "be" "have"
    "has" "had" "got" "gotta" "get" "give" "gimme" "let" "let's" "lets" "lemme" "going" "gonna" "want" "wanted" "wanna"
    "need" "needed" "like" "love" "prefer" "rather" "mind" "try" "think" "guess" "afraid" "wonder" "wondering" "able"
    "possible" "possibly" "chance" "way" "if" "to" "for" "of" "with" "on" "at" "in" "and" "but" "or" "then" "just" "only"
    "really" "quite" "actually" "honestly" "maybe" "perhaps" "please" "pls" "plz" "kindly" "now" "again" "instead"
    "already" "still" "too" "very" "much" "terribly" "quick" "quickly" "immediately" "said" "last" "part" "use" "how"
    "what" "what's" "whats" "why" "about" "anyway" "slowly" "slower" "louder" "more" "clearly" "properly" "exactly"
    "completely" "totally" "better" "look" "listen" "damn" "bloody" "excuse" "pardon" "apologies" "question"
    "thing" "wish" "demand" "insist" "hope" "hoping" "trying" "appreciate" "kind" "from" "s" "say" "asked" "ask"
}

word_list! {
    /// Words that only open or soften a reply.
    is_opening:
    "um" "umm" "uh" "uhh" "er" "erm" "ah" "oh" "ooh" "oops" "whoops" "hmm" "hm" "ugh" "well" "so" "hey" "hi" "hello"
    "sorry" "please" "thanks" "thank" "cheers" "i'm" "im"
}

word_list! { is_assent: "yes" "yeah" "yep" "no" "nope" "nah" "ok" "okay" "alright" "right" "sure" "fine" }

word_list! {
    /// Words that show that a new clause has begun, in speech that has no commas.
    starts_clause:
    "i" "i'm" "im" "i'd" "i'll" "i've" "it's" "its" "you're" "there's" "can" "could" "would" "please" "me" "because"
    "while" "whilst"
}

word_list! {
    /// What a caller calls an earlier answer when not naming it.
    is_any_answer:
    "answer" "answers" "one" "thing" "something" "previous" "earlier" "before" "step" "ago" "gave" "given" "told" "put"
    "made" "typed" "entered" "heard" "wrote" "down" "info" "information" "details" "response" "reply" "entry"
    "answered" "chose" "picked" "pressed"
}

/// "A moment to find my diary", "hold on while I ask".
fn gives_purpose(reply: &Utterance, core: &TokenSpan) -> bool {
    matches!(reply.word(core.end), "while" | "whilst")
        || (reply.is(core.end, "to") && cores::is_moment(reply.word_before(core.end)))
}

/// "The agent" and "Ann Bye" name someone. `start` is that of the clause.
fn is_noun(reply: &Utterance, span: &TokenSpan, start: usize) -> bool {
    let is_title = |at: usize| reply.is_capitalised(at) && reply.raw(at).contains(char::is_lowercase);
    let is_part_of_name = |at: usize| is_title(at) && !is_opening(reply.word(at)) && !reply.is(at, "me");
    let is_name = is_title(span.start) && (is_part_of_name(span.end) || is_part_of_name(back(span.start, 1)));
    let has_article = matches!(reply.word_before(span.start), "the" | "my" | "your" | "this" | "in");
    let is_wanted = reply.holds(start..span.start, &["want", "need", "like", "get", "give", "are", "were"]);
    span.len() == 1 && (is_name || (has_article && !is_wanted))
}

/// Whether `word` is one of the words of `description`, or means the same.
pub(super) fn is_among(word: &str, description: &Utterance) -> bool {
    fn topic(word: &str) -> &str {
        match stem(word) {
            _ if matches!(word, "date" | "dates" | "when") => "day",
            _ if matches!(word, "telephone" | "mobile" | "cell") => "phone",
            _ if matches!(word, "postcode" | "postal" | "zipcode") => "zip",
            _ if matches!(word, "birthday" | "dob" | "born") => "birth",
            _ if matches!(word, "people" | "guests" | "party" | "persons") => "guest",
            _ if matches!(word, "street" | "road" | "address") => "address",
            _ if matches!(word, "sum" | "price" | "much" | "amount") => "amount",
            _ if matches!(word, "many" | "quantity" | "count" | "number") => "number",
            _ if matches!(word, "surname" | "name" | "names") => "name",
            _ if matches!(word, "day" | "phone" | "zip" | "birth" | "guest") => word,
            stem => stem,
        }
    }
    description.words(description.all()).any(|known| topic(known) == topic(word))
}
