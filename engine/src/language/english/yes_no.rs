//! Yes and no.

use super::lexicon;
use super::{English, clause, closing, consent};
use crate::language::interface::{Answer, AnswerTo, Class, TokenSpan, Traits, Utterance, back};

word_list! { is_yes: "yes" "yeah" "yep" "yup" "true" "yea" "yeh" "yah" "ya" "yess" "aye" "affirmative" }
word_list! { is_no: "no" "nope" "nah" "false" "noo" "naw" "nay" }
word_list! { refuses: "decline" "disagree" "wrong" "incorrect" "negative" "refuse" "reject" "nevermind" }

word_list! { pub(super) agrees:
    "ok" "okay" "sure" "fine" "correct" "right" "confirm" "confirmed" "agree" "agreed" "absolutely" "certainly"
    "definitely" "exactly" "indeed" "alright" "accept" "approve" "approved" "proceed" "precisely" "surely" "gladly"
}

word_list! {
    /// Praise is a yes only in a short clause that is about nothing else.
    pub(super) praises:
    "good" "great" "perfect" "perfectly" "excellent" "awesome" "wonderful" "fantastic" "lovely" "brilliant" "cool"
    "super" "splendid" "terrific" "ideal" "acceptable" "accurate" "works" "work" "suits" "suit" "nice"
}

#[rustfmt::skip]
const HEDGES: &[&str] = &[
    "maybe", "perhaps", "not sure", "don't know", "dont know", "do not know", "depends", "unsure", "not certain",
    "not really sure", "not so sure", "not quite sure", "no idea", "dunno", "possibly", "no clue",
];
const AGREEING_IDIOMS: &[&str] =
    &["no problem", "no problems", "why not", "no worries", "not a problem", "no doubt", "no objection"];
#[rustfmt::skip]
const REFUSALS: &[&str] = &[
    "skip it", "not it", "not now", "not this time", "not really", "don't think so", "dont think so", "do not think so",
    "don't need", "dont need", "do not need", "don't want", "dont want", "do not want", "not at", "not yet",
    "not just yet", "not today", "not for now", "not quite", "not interested", "not necessary", "not needed",
    "rather not", "never mind", "i'll pass", "hold off", "don't bother", "not ready", "not what i", "afraid not",
    "not right now", "not currently", "not just now", "that's all", "thats all", "that is all", "that'll be all",
    "that will be all", "won't be necessary", "will not be necessary", "isn't necessary", "do it later",
    "do that later", "another time", "some other time", "not a chance", "not for the time", "not for the moment",
];
#[rustfmt::skip]
const AGREEMENTS: &[&str] = &[
    "of course", "go ahead", "sounds good", "please do", "go for it", "do it", "that's it", "that is it", "you got it",
    "you've got it", "you have it", "you bet", "by all means", "i'd like that", "i would like that", "i'd love",
    "i would love", "that'll do", "that will do", "spot on", "let's do", "uh huh", "sounds like a plan", "think so",
    "guess so", "believe so", "suppose so", "what i want", "what i wanted", "what i need", "what i asked", "carry on",
    "go on", "please continue", "i do need", "i do want", "you nailed it", "everything checks out",
    "all in order", "that's the plan",
];
/// Answers only as a whole clause.
#[rustfmt::skip]
const SHORT_NOES: &[&str] = &[
    "i don't", "i dont", "i do not", "we don't", "we do not", "i'm not", "i am not", "it isn't", "it's not",
    "it is not", "i won't", "please don't", "don't", "never",
];
#[rustfmt::skip]
const SHORT_YESES: &[&str] = &[
    "i do", "we do", "i would", "i will", "i am", "it is", "that is", "it does", "i want to", "i'd like to",
    "i would like to", "continue", "book it", "please book it", "send it", "add it",
];

pub(super) fn answer_to(reply: &Utterance, to: AnswerTo) -> Option<Answer> {
    let (traits, prompt) = match to {
        AnswerTo::Check => (None, ""),
        AnswerTo::Prompt(traits, prompt) => (Some(traits), prompt),
        AnswerTo::NameAt(at) => return beside(reply, at),
    };
    let question = if reply.question().is_empty() { prompt } else { reply.question() };
    let answer = closing::answer(reply, question).or_else(|| {
        answer(reply).or_else(|| implied(reply, traits?)).or_else(|| echo(reply, question)).filter(|answer| {
            !answer.yes
                || closing::takes_offer(reply, answer, question)
                    .unwrap_or_else(|| consent::is_plain(reply, answer, question))
        })
    });
    answer.map(|answer| Answer { is_qualified: clause::is_qualified(reply), ..answer })
}

/// Whether a clause holds a yes or words of approval.
pub(super) fn approves(reply: &Utterance, clause: TokenSpan) -> bool {
    reply.words(clause.clone()).any(is_yes) || clause_answer(reply, clause).is_some_and(|answer| answer.yes)
}

fn answer(reply: &Utterance) -> Option<Answer> {
    let whole = reply.trim(reply.all());
    if whole.len() == 1 && matches!(reply.word(whole.start), "1" | "y" | "0" | "n") {
        return Some(Answer {
            yes: matches!(reply.word(whole.start), "1" | "y"),
            span: whole,
            is_plain: true,
            is_qualified: false,
        });
    }
    if let Some(end) =
        reply.any_phrase(0, &["maybe later", "maybe another time", "maybe some other time", "perhaps later"])
    {
        return Some(Answer { yes: false, span: 0..end, is_plain: false, is_qualified: false });
    }
    if is_hedged(reply) {
        return None;
    }
    match plain_answer(reply) {
        Plain::One(answer) => Some(answer),
        Plain::Both => None,
        Plain::Neither => implied_answer(reply),
    }
}

/// A hedge in a sentence after a plain "No." or "Yes." is about something else, and so is "no, maybe later".
fn is_hedged(reply: &Utterance) -> bool {
    let Some(hedge) = reply.all().find(|&at| reply.any_phrase(at, HEDGES).is_some()) else { return false };
    let is_answered = (is_yes(reply.word(0)) || is_no(reply.word(0))) && hedge > 0;
    let is_put_off = is_no(reply.word(0)) && matches!(reply.word(hedge + 1), "later" | "another" | "next" | "some");
    let is_new_subject =
        (1..hedge).any(|at| clause::ends_sentence(reply, at)) && reply.trim(hedge..reply.len()).len() > 3;
    !(is_answered && (is_put_off || is_new_subject))
}

enum Plain {
    Neither,
    One(Answer),
    Both,
}

fn plain_answer(reply: &Utterance) -> Plain {
    let mut found = Plain::Neither;
    let (mut at, mut last_end) = (0, 0);
    while at < reply.len() {
        let Some(next) = plain_at(reply, at, !matches!(found, Plain::Neither)) else {
            at += 1;
            continue;
        };
        at = next.span.end;
        // The "no" of "no wait" is part of the repair.
        let is_repaired = clause::holds_repair(reply, last_end.max(1) - 1..next.span.start);
        last_end = at;
        found = match found {
            Plain::One(first) if first.yes == next.yes => Plain::One(first),
            Plain::One(_) | Plain::Both if !is_repaired => Plain::Both,
            _ => Plain::One(next),
        };
    }
    found
}

fn plain_at(reply: &Utterance, at: usize, is_answered: bool) -> Option<Answer> {
    let word = reply.word(at);
    if matches!(word, "no" | "why" | "not")
        && let Some(end) = reply.any_phrase(at, AGREEING_IDIOMS)
    {
        // "No, no problem" and "why not Friday?" agree to nothing.
        let is_answer = word != "why" || !reply.is_word(end) || reply.is(end, "then");
        return is_answer.then_some(Answer { yes: true, span: at..end, is_plain: true, is_qualified: false });
    }
    let yes = is_yes(word);
    if !yes && !is_no(word) {
        return None;
    }
    let is_negated = (1..=2).any(|steps| reply.class(back(at, steps)) == Class::Negation) && reply.is_word(at - 1);
    // The "no" of "yes, with no onions" is about the onions.
    let is_determiner = word == "no"
        && at > 0
        && (is_answered || !clause::ends_clause(reply, at - 1))
        && lexicon::may_be_noun(reply, at + 1);
    let is_repair = reply.is(at + 1, "wait");
    if is_determiner
        && !is_repair
        && (is_answered || !(0..at).rev().take(3).all(|at| lexicon::is_function_word(reply.word(at))))
    {
        return None;
    }
    (!is_negated || yes).then_some(Answer {
        yes: yes && !is_negated,
        span: at..at + 1,
        is_plain: true,
        is_qualified: false,
    })
}

/// A refusal in any statement outweighs approval.
fn implied_answer(reply: &Utterance) -> Option<Answer> {
    let mut approval = None;
    for (clause, is_question) in clause::clauses_with_mood(reply) {
        match clause_answer(reply, clause).filter(|_| !is_question) {
            // "Correct, and that's all I need" is still a yes.
            Some(answer) if approval.is_some() && reply.is(answer.span.end - 1, "all") => {}
            Some(answer) if !answer.yes => return Some(answer),
            answer => approval = approval.or(answer),
        }
    }
    // "Fine, but make it Friday" does not agree to what was offered.
    approval.filter(|_| !reply.holds(reply.all(), &["but", "instead", "however", "change"]))
}

fn clause_answer(reply: &Utterance, clause: TokenSpan) -> Option<Answer> {
    let found = |yes, span| Some(Answer { yes, span, is_plain: false, is_qualified: false });
    let is_whole = |phrases| reply.any_phrase(clause.start, phrases) == Some(clause.end);
    if is_whole(SHORT_NOES) || is_whole(SHORT_YESES) {
        return found(is_whole(SHORT_YESES), clause);
    }
    let is_negated = clause.clone().any(|at| reply.class(at) == Class::Negation);
    for at in clause.clone() {
        // "That's all" declines, where "that's all correct" agrees.
        let is_praise =
            |end: usize| reply.word_before(end) == "all" && (agrees(reply.word(end)) || praises(reply.word(end)));
        if let Some(end) = reply.any_phrase(at, REFUSALS).filter(|&end| !is_praise(end)) {
            return found(false, at..end);
        }
        if refuses(reply.word(at)) {
            return found(false, at..at + 1).filter(|_| !is_negated && !reply.holds(clause.start..at, &["nothing"]));
        }
    }
    let declines_to_act =
        reply.holds(clause.clone(), &["will not", "won't"]) && lexicon::is_subject(reply.word(clause.start));
    let approval = clause.clone().find_map(|at| Some(at..approval_at(reply, at, &clause)?));
    match approval {
        Some(span) if is_negated => {
            found(false, span.start..clause.end).filter(|_| !reply.holds(clause, &["not bad", "can't wait"]))
        }
        Some(span) => found(true, span),
        None => found(false, clause).filter(|_| declines_to_act),
    }
}

fn approval_at(reply: &Utterance, at: usize, clause: &TokenSpan) -> Option<usize> {
    let (word, next) = (reply.word(at), reply.word(at + 1));
    // "I'm good" declines an offer as often as it accepts one.
    let is_of_speaker = matches!(reply.word_before(at), "i'm" | "im" | "am" | "we're");
    let is_other_sense = match word {
        "right" => matches!(next, "now" | "away" | "here" | "there" | "after" | "before"),
        "sure" => reply.word_before(at) == "make",
        "correct" => matches!(next, "the" | "my"),
        "confirm" => reply.holds(at..clause.end.min(at + 6), &["first", "before", "whether", "if"]),
        "fine" | "ok" | "okay" | "alright" => is_of_speaker && next != "with",

        "good" => is_of_speaker || matches!(next, "morning" | "afternoon" | "evening" | "night" | "day"),
        _ => false,
    };
    let is_about_the_offer = || {
        let is_slight = |at: usize| {
            lexicon::is_function_word(reply.word(at))
                || reply.class(at) == Class::Negation
                || is_appraisal(reply.word(at))
                || praises(reply.word(at))
        };
        clause.len() <= 8
            && (clause.start..at).all(is_slight)
            && (!lexicon::may_be_noun(reply, at + 1) || is_appraisal(next))
    };
    let is_approving =
        !is_other_sense && !is_approximate(reply, at) && (agrees(word) || (praises(word) && is_about_the_offer()));
    reply
        .any_phrase(at, AGREEMENTS)
        .filter(|&end| {
            !reply.is(end, "later") && (reply.word(end - 1) != "on" || reply.skip(end, "then") == clause.end)
        })
        .or(is_approving.then_some(at + 1))
}

/// "Almost right" says that something is wrong.
fn is_approximate(reply: &Utterance, at: usize) -> bool {
    const APPROXIMATORS: &[&str] = &[
        "almost",
        "nearly",
        "mostly",
        "partly",
        "partially",
        "half",
        "roughly",
        "largely",
        "kinda",
        "kind of",
        "sort of",
        "more or less",
    ];
    let end = at - usize::from(reply.word_before(at) == "all");
    (end.saturating_sub(3)..end).any(|start| reply.any_phrase(start, APPROXIMATORS) == Some(end))
}

word_list! { pub(super) is_appraisal:
    "sounds" "sound" "seems" "seem" "looks" "look" "everything" "pretty" "quite" "think" "idea" "plan" "details"
    "enough" "like" "going"
}

/// A yes or no beside a word of a field's name: "no insurance", "insurance: yes", "without insurance".
pub(super) fn beside(reply: &Utterance, at: usize) -> Option<Answer> {
    let found = |yes, span| Some(Answer { yes, span, is_plain: true, is_qualified: false });
    let (before, after_at) = (reply.word_before(at), reply.skip(at + 1, ":"));
    if before == "without" || before == "no" || is_yes(before) {
        return found(is_yes(before), at - 1..at + 1);
    }
    let after = reply.word(after_at);
    let is_answer = (is_yes(after) || is_no(after)) && !lexicon::may_be_noun(reply, after_at + 1);
    found(is_yes(after), at..after_at + 1).filter(|_| is_answer)
}

word_list! { wishes: "want" "like" "need" "add" "include" "take" "prefer" "get" }

/// A reply that asks for all that was offered, in the offer's own words: "I'd like the insurance", "without insurance".
fn echo(reply: &Utterance, question: &str) -> Option<Answer> {
    fn subject<'t>(text: &'t Utterance) -> Vec<&'t str> {
        let is_frame = |word: &str| {
            matches!(word, "i" | "i'd" | "i'll" | "we" | "we'd" | "you" | "would" | "do" | "to" | "please" | "thanks")
                || matches!(word, "a" | "an" | "the" | "some" | "any")
        };
        text.words(text.all()).filter(|word| !is_frame(word) && !wishes(word)).collect()
    }
    let yes = !reply.is(0, "without");
    let is_wish = reply.words(reply.all()).any(wishes) && !clause::opens_question(reply, 0);
    if (yes && !is_wish) || reply.holds(reply.all(), &["?"]) {
        return None;
    }
    let question = Utterance::in_language(question, &English);
    let (offered, said) = (subject(&question), subject(reply));
    let is_echo = !offered.is_empty() && said.get(usize::from(!yes)..) == Some(&offered[..]);
    (is_echo && question.words(question.all()).any(wishes)).then(|| Answer {
        yes,
        span: reply.all(),
        is_plain: false,
        is_qualified: false,
    })
}

/// What a reply with no yes or no in it says to this field: asked whether all is right, a request for a change is a no.
pub(super) fn implied(reply: &Utterance, traits: &Traits) -> Option<Answer> {
    let whole = |yes| Answer { yes, span: reply.all(), is_plain: false, is_qualified: false };
    if !matches!(plain_answer(reply), Plain::Neither) || is_hedged(reply) {
        return None;
    }
    if reply.holds(reply.all(), &["don't mind", "dont mind", "do not mind", "wouldn't mind"]) {
        return Some(whole(!traits.asks_if_minded));
    }
    (traits.is_confirmation && clause::asks_for_change(reply)).then(|| whole(false))
}
