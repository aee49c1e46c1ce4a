use super::*;

fn question(prompt: &str) -> Gather {
    ask(field("answer", FieldType::Boolean, prompt))
}

#[test]
fn plain_words_outweigh_approval() {
    question("").reads(&[("nah, that's fine", false), ("Yup, nothing wrong", true), ("y", true), ("0", false)]);
}

#[test]
fn idioms_and_approval_are_answers() {
    question("").reads(&[
        ("why not", true),
        ("no problem at all", true),
        ("That works for me.", true),
        ("that's all correct", true),
        ("yes, with no sauce", true),
        ("not at the moment", false),
        ("that's all, thanks", false),
        ("I don't", false),
    ]);
}

#[test]
fn hedges_questions_and_contradictions_are_no_answer() {
    question("").refuses(&["perhaps", "yes, maybe", "is that ok?", "ok, how long does it take?", "yes no", "I'm good"]);
}

#[test]
fn a_repair_settles_a_contradiction() {
    question("").reads(&[("no, sorry, yes", true), ("yes, no wait, no", false)]);
}

#[test]
fn asking_for_a_change_denies_only_a_confirmation() {
    question("Is that correct?").reads(&[("make it Sunday instead", false)]);
    question("Is that correct?").refuses(&["sorry, what was that"]);
    question("Shall I move the visit?").refuses(&["make it Sunday instead"]);
}

#[test]
fn not_minding_depends_on_the_question() {
    question("Is a window seat all right?").reads(&[("I don't mind", true)]);
    question("Do you mind waiting?").reads(&[("I don't mind", false)]);
}

#[test]
fn the_rest_follows_the_answer() {
    let rest = |text: &'static str| {
        ENGLISH.yes_or_no(&utterance(text)).map(|answer| (answer.yes, text.get(answer.rest).unwrap()))
    };
    assert_eq!(rest("No, £40"), Some((false, "£40")));
    assert_eq!(rest("yes!"), Some((true, "")));
    assert_eq!(rest("Thursday"), None);
}
