//! Requests to the line, read by the shape of the clause.
//!
//! A request is a *core* ("say that again", "speak to someone") in a *frame* of words that only ask or hedge ("sorry,
//! could you just"). Any other word makes the clause about something else, unless the core may run on into a remark.
//! So "stop" is a request, and "bus stop", "stop my paper" and "don't stop" are not.

mod cores;
mod help;
#[cfg(test)]
mod tests;

use cores::{Core, Shape, is_negation};
pub(super) use help::help;

use super::cues::stem;
use crate::language::interface::{
    Class, Extent, LineRequest, RepairKind, RequestDetail, Span, Utterance, WordKind, back,
};

/// Nobody asks at such length, and it bounds the work.
const MOST_TOKENS: usize = 60;
/// More words than this are a story, and not the name of an answer.
const MOST_SUBJECT_WORDS: usize = 4;
/// With more words than this in its other clauses, a reply has business of its own.
const MOST_OTHER_WORDS: usize = 2;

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

/// A core, where it stands in a clause.
struct Found {
    core: Core,
    span: Span,
}

pub(super) fn find(reply: &Utterance) -> Option<LineRequest> {
    if reply.len() > MOST_TOKENS {
        return None;
    }
    let found = find_cores(reply);
    if found.is_empty() || is_spelling(reply) || holds_address(reply) {
        return None;
    }
    let unknown: Vec<usize> = reply.all().filter(|at| !is_accounted(reply, *at, &found)).collect();
    let requests: Vec<_> = found.iter().filter_map(|it| Some((it, request(reply, it, &found, &unknown)?))).collect();
    let is_explained = |at: &usize| {
        let takes_object =
            |found: &Found| matches!(found.core.shape, Shape::WithObject | Shape::About) || has_purpose(reply, found);
        requests.iter().any(|(found, request)| takes_object(found) && request.clause.contains(at))
    };
    let is_whole = unknown.iter().all(is_explained);
    let rank = |(found, request): &&(&Found, LineRequest)| {
        let is_weak = request.extent == Extent::Ambiguous || matches!(found.core.shape, Shape::Alone | Shape::Resume);
        (is_weak, request.kind, request.detail == RequestDetail::None)
    };
    let (_, best) = requests.iter().min_by_key(rank)?;
    Some(match best.extent {
        Extent::Part if is_whole && unknown.is_empty() => {
            LineRequest { extent: Extent::Whole, words: reply.all(), clause: reply.all(), ..best.clone() }
        }
        Extent::Part if is_whole => LineRequest { extent: Extent::Whole, ..best.clone() },
        _ => best.clone(),
    })
}

fn find_cores(reply: &Utterance) -> Vec<Found> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < reply.len() {
        match cores::starting_at(reply, at) {
            Some((core, end)) => at = found.push_mut(Found { core, span: at..end }).span.end,
            None => at += 1,
        }
    }
    found
}

/// Three letters in a row, said one by one, make any word before them a name.
fn is_spelling(reply: &Utterance) -> bool {
    let words: Vec<&str> = reply.words(reply.all()).collect();
    words.windows(3).any(|three| three.iter().all(|word| word.len() == 1 && word.contains(char::is_alphabetic)))
}

/// `help@depot.test` and `/help/back` ask for nothing.
fn holds_address(reply: &Utterance) -> bool {
    let joins_words = |at: usize| reply.is_glued(at + 1) && reply.is_letters(at + 1) && reply.is_glued(at);
    let is_ellipsis = |at: usize| reply.word_before(at) == ".";
    reply.all().any(|at| matches!(reply.word(at), "@" | "." | "/" | "_") && joins_words(at) && !is_ellipsis(at))
}

fn is_accounted(reply: &Utterance, at: usize, found: &[Found]) -> bool {
    let word = reply.word(at);
    let is_filler = || reply.language().word_kind(word) <= WordKind::Courtesy && !is_negation(word);
    // "Why can't I speak to someone" asks, and does not refuse.
    let is_rhetorical = is_negation(word) && matches!(reply.word(at + 1), "i" | "you" | "we" | "there");
    reply.class(at) == Class::Mark
        || found.iter().any(|found| found.span.contains(&at))
        || (is_frame(word) || is_opening(word) || is_assent(word) || is_rhetorical || is_filler())
}

/// The request that a core makes, if the rest of its clause lets it. Its extent is never `Whole`.
fn request(reply: &Utterance, found: &Found, all: &[Found], unknown: &[usize]) -> Option<LineRequest> {
    let Found { core: Core { kind, shape }, span } = found;
    let start = (0..span.start).rfind(|&at| reply.is_punctuation(at)).map_or(0, |mark| mark + 1);
    let end = (span.end..reply.len()).find(|&at| reply.is_punctuation(at)).unwrap_or(reply.len());
    let in_clause = || unknown.iter().copied().filter(|at| (start..end).contains(at));
    let (before, after) = (in_clause().rfind(|&at| at < span.start), in_clause().find(|&at| at >= span.end));
    let words = before.map_or(start, |at| at + 1)..after.unwrap_or(end);
    if before.is_some_and(|at| is_negation(reply.word(at)))
        || reply.holds(words.start..span.start, &["no need", "all i"])
    {
        return None;
    }
    // "I want a cab to the docks. Can you help?" and "never mind that, make it six" are about that business.
    let has_business = unknown.iter().filter(|at| !words.contains(at)).count() > MOST_OTHER_WORDS;
    if has_business && *shape == Shape::Closed && matches!(kind, RepairKind::Help | RepairKind::Stop) {
        return None;
    }
    let is_own_clause = |mut frame: Span| frame.any(|at| starts_clause(reply.word(at)));
    let begins = before.is_none() || is_own_clause(words.start..span.end) || *shape == Shape::Closing;
    let ends = after.is_none() || has_purpose(reply, found) || is_own_clause(span.end..words.end);
    let mut request = LineRequest {
        kind: *kind,
        extent: Extent::Part,
        core: span.clone(),
        clause: words.start..end,
        words,
        detail: RequestDetail::None,
    };
    let fits = match shape {
        Shape::Closed | Shape::Closing => begins && ends,
        Shape::RunsOn | Shape::WithObject => begins,
        Shape::Alone => reply
            .all()
            .all(|at| all.iter().any(|it| it.span.contains(&at)) || !reply.is_word(at) || is_opening(reply.word(at))),
        Shape::Ambiguous => {
            request.extent = Extent::Ambiguous;
            unknown.is_empty()
        }
        Shape::Resume | Shape::FromStart => {
            request.detail = if *shape == Shape::Resume { RequestDetail::Resume } else { RequestDetail::FromStart };
            begins && ends
        }
        Shape::About => {
            let unknown: Vec<usize> = in_clause().collect();
            return about_earlier_answer(
                reply,
                LineRequest { words: start..end, clause: start..end, ..request },
                &unknown,
            );
        }
    };
    (fits && !is_noun(reply, found, start)).then_some(request)
}

/// "A moment to find my diary", "hold on while I ask".
fn has_purpose(reply: &Utterance, Found { core, span }: &Found) -> bool {
    let next = reply.word(span.end);
    core.kind == RepairKind::Wait && (matches!(next, "while" | "whilst") || (next == "to" && span.len() > 1))
}

/// "The agent" and "Ann Bye" name someone. `start` is that of the clause.
fn is_noun(reply: &Utterance, Found { span, .. }: &Found, start: usize) -> bool {
    let is_title = |at: usize| reply.is_capitalised(at) && reply.raw(at).contains(char::is_lowercase);
    let is_part_of_name = |at: usize| is_title(at) && !is_opening(reply.word(at)) && !reply.is(at, "me");
    let is_name = is_title(span.start) && (is_part_of_name(span.end) || is_part_of_name(back(span.start, 1)));
    let has_article = matches!(reply.word_before(span.start), "the" | "my" | "your" | "this" | "in");
    let is_wanted = reply.holds(start..span.start, &["want", "need", "like", "get", "give", "are", "were"]);
    span.len() == 1 && (is_name || (has_article && !is_wanted))
}

/// Completes a request whose clause says what was wrong. `unknown` are the words of the clause that are no frame.
fn about_earlier_answer(reply: &Utterance, request: LineRequest, unknown: &[usize]) -> Option<LineRequest> {
    const OWN_WORDS: &[&str] = &["i gave", "i told", "i said", "i typed", "i entered", "i've given", "i didn't mean"];
    let (clause, core) = (request.clause.clone(), request.core.clone());
    let subject: Vec<usize> = unknown.iter().copied().filter(|&at| !is_any_answer(reply.word(at))).collect();
    let denies = reply.words(clause.start..core.start).any(|word| is_negation(word) || word.starts_with("nothing"));
    if subject.len() > MOST_SUBJECT_WORDS || denies || reply.phrase(core.end - 1, "right now").is_some() {
        return None;
    }
    // "That's wrong" may be a no, and "my bill is wrong" may be why the caller rang.
    let is_complaint = reply.holds(core, &["wrong", "incorrect", "right", "correct"])
        && !reply.holds(clause.clone(), &["let me", "i"]);
    let is_plain = reply.holds(clause, OWN_WORDS) || (subject.is_empty() && !(is_complaint && unknown.is_empty()));
    Some(LineRequest {
        extent: if is_plain { Extent::Part } else { Extent::Ambiguous },
        detail: if subject.is_empty() { RequestDetail::None } else { RequestDetail::About(subject) },
        ..request
    })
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
