use super::*;

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

fn by_phrases(name: &str, keywords: &[&str], patterns: &[&str]) -> IntentSpec {
    IntentSpec { name: name.into(), keywords: owned(keywords), patterns: owned(patterns), ..IntentSpec::default() }
}

fn by_examples(name: &str, examples: &[&str]) -> IntentSpec {
    IntentSpec { name: name.into(), examples: owned(examples), ..IntentSpec::default() }
}

/// Each row is a message, and the intents that it may have.
#[track_caller]
fn routes(intents: &Intents, rows: &[(&str, &str)]) {
    for (message, wanted) in rows {
        let found = intents.classify(&utterance(message));
        assert_eq!(found.intents.join(" "), *wanted, "{message}: {:?}", found.scores);
    }
}

fn book() -> IntentSpec {
    by_examples("book", &["I'd like to book an appointment", "can I see a doctor this week", "I need an appointment"])
}

fn refill() -> IntentSpec {
    by_examples("refill", &["I need a refill", "I have run out of my pills", "can you renew my prescription"])
}

fn cancel() -> IntentSpec {
    by_examples("cancel", &["cancel my appointment", "I can't make it on Monday", "I don't need my visit any more"])
}

#[test]
fn keywords_match_whole_phrases_in_any_case() {
    let phrases = Phrases::new(["opening_hours", "?!"]);
    assert!(phrases.found_in(&utterance("Your OPENING hours?")));
    assert!(!phrases.found_in(&utterance("reopening hours?!")));
}

#[test]
fn the_earlier_tier_and_then_the_longer_of_two_overlapping_phrases_wins() {
    let intents = Intents::new(vec![
        by_phrases("renew", &["card"], &[]),
        by_phrases("lost", &["lost card", "left my"], &["my card was stolen"]),
        by_phrases("late_fee", &[], &[]),
    ]);
    let rows = [
        ("a lost card", "lost"),
        ("my card was stolen", "renew"),
        ("about a late fee", "late_fee"),
        ("renew my cards", ""),
        ("I left my card here", "lost"),
        ("a lost card, and a card for my son", "lost renew"),
    ];
    routes(&intents, &rows);
}

#[test]
fn a_bare_yes_is_not_taken_for_the_no_in_it() {
    let done = by_examples("done", &["no", "no thanks", "nothing", "no, that is all"]);
    let rows = [("no thank you", "done"), ("yes, why not", ""), ("sure, no problem", ""), ("yes, a refill", "refill")];
    routes(&Intents::new(vec![book(), refill(), done]), &rows);
}

#[test]
fn a_refused_keyword_does_not_count() {
    let phrases = Phrases::new(["operator", "don't need help"]);
    for refusal in [
        "I don't need an operator",
        "i do not really want to talk to the operator",
        "no need for an operator",
        "not the operator please",
        "sales, not operator",
        "it's not about the operator",
        "don't get me wrong, I'd rather not have an operator",
        "a robot instead of an operator",
        "I no longer need the operator",
        "I don't think I need an operator",
        "please don't call the operator",
    ] {
        assert!(!phrases.found_in(&utterance(refusal)), "{refusal}");
    }
    for request in [
        "I can't reach the operator",
        "why not an operator",
        "no, operator",
        "I don't want a robot I want an operator",
        "not able to reach an operator",
        "don't know how to get an operator",
        "I don't need help",
    ] {
        assert!(phrases.found_in(&utterance(request)), "{request}");
    }
}

#[test]
fn only_a_plain_denial_of_a_harm_silences_its_keyword() {
    let phrases = Phrases::new(["chest pain", "can't breathe", "card"]);
    for denial in [
        "I don't have chest pain",
        "I have no chest pain, I need a refill",
        "I'm not having any chest pain or anything",
        "she doesn't have chest pain but she needs a visit",
    ] {
        assert!(!phrases.found_in(&utterance(denial)), "{denial}");
    }
    for alarm in [
        "I don't have chest pain but I can't breathe",
        "I don't have chest pain can't breathe",
        "I don't have chest pain unless I walk",
        "I don't have chest pain, only when I lie down",
        "I don't have a fever, just chest pain",
        "I don't have a fever and chest pain is the problem",
        "I've never had chest pain like this",
        "I don't know if I have chest pain",
        "no chest pain",
        "I don't have my card",
    ] {
        assert!(phrases.found_in(&utterance(alarm)), "{alarm}");
    }
}

#[test]
fn a_few_examples_route_other_words_and_nothing_off_topic() {
    let rows = [
        ("could you book me in with the doctor", "book"),
        ("my prescriptions need renewing", "refill"),
        ("I'm out of tablets", "refill"),
        ("where can I find my prescription", "refill"),
        ("please cancel Monday's visit", "cancel"),
        ("I'd like to order a pizza", ""),
        ("what is the weather like", ""),
        ("I need a taxi", ""),
        ("can you say that again", ""),
        ("?!", ""),
    ];
    routes(&Intents::new(vec![book(), refill(), cancel()]), &rows);
}

#[test]
fn a_request_that_is_refused_or_undone_is_not_that_intent() {
    let rows = [
        ("I don't want to cancel my appointment", ""),
        ("I don't need a refill", ""),
        ("I don't need an operator any more", ""),
        ("I don't need my appointment", "cancel"),
        ("I no longer need my visit", "cancel"),
        ("I don't need a refill, I'd like to see a doctor", "book"),
        ("I don't need the visit any more", "cancel"),
    ];
    routes(&Intents::new(vec![book(), refill(), cancel()]), &rows);
    routes(&Intents::new(vec![book(), refill()]), &[("I'd like to cancel an appointment", "")]);
}

#[test]
fn examples_may_be_in_two_languages() {
    let intents = Intents::new(vec![
        by_examples("book", &["I need an appointment", "quiero pedir una cita", "necesito ver al médico"]),
        by_examples("refill", &["I need a refill", "quiero renovar mi receta", "se me acabaron las pastillas"]),
    ]);
    routes(&intents, &[("una cita con el médico", "book"), ("puede renovar mis recetas", "refill"), ("hace frío", "")]);
}

#[test]
fn the_scores_are_the_same_bits_on_every_machine() {
    let found = Intents::new(vec![book(), refill(), cancel()]).classify(&utterance("more pills please, Dr Zzyzx"));
    let bits: Vec<_> = found.scores.iter().map(|(_, score)| score.to_bits()).collect();
    assert_eq!(bits, [1043276713, 1029649684, 1007159916]);
}

#[test]
fn only_intents_with_nothing_of_their_own_are_confused() {
    let confused = |specs| Intents::new(specs).train(crate::language::DEFAULT).len();
    let twins = |verb: &str| {
        let texts = ["{} my table", "I want to {} my table", "can you {} the table"].map(|it| it.replace("{}", verb));
        IntentSpec { name: verb.into(), examples: texts.into(), ..IntentSpec::default() }
    };
    assert_eq!(confused(vec![book(), refill(), cancel()]), 0);
    assert_eq!(confused(vec![twins("move"), twins("confirm")]), 0);
    let visit =
        by_examples("visit", &["book an appointment for me", "I need to see a doctor", "an appointment please"]);
    assert_eq!(confused(vec![book(), refill(), visit]), 1);
}
