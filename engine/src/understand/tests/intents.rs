use super::*;

fn intent(name: &str, keywords: &[&str], patterns: &[&str], examples: &[&str]) -> IntentSpec {
    let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
    IntentSpec { name: name.into(), keywords: owned(keywords), patterns: owned(patterns), examples: owned(examples) }
}

fn classify(intents: &Intents, message: &str) -> Option<String> {
    intents.classify(&utterance(message)).map(ToString::to_string)
}

#[test]
fn keywords_match_whole_phrases_in_any_case() {
    let phrases = Phrases::new(["opening_hours", "?!"]);
    assert!(phrases.found_in(&utterance("Your OPENING hours?")));
    assert!(!phrases.found_in(&utterance("reopening hours?!")));
}

#[test]
fn the_earlier_tier_and_then_the_longer_phrase_wins() {
    let intents = Intents::new(vec![
        intent("renew", &["card"], &[], &[]),
        intent("lost", &["lost card"], &["my card was stolen"], &[]),
        intent("late_fee", &[], &[], &[]),
    ]);
    assert_eq!(classify(&intents, "a lost card").as_deref(), Some("lost"));
    assert_eq!(classify(&intents, "my card was stolen").as_deref(), Some("renew"));
    assert_eq!(classify(&intents, "about a late fee").as_deref(), Some("late_fee"));
    assert_eq!(classify(&intents, "renew my cards"), None);
}

#[test]
fn an_example_needs_two_thirds_of_its_words_and_no_tie() {
    let intents = Intents::new(vec![
        intent("a", &[], &[], &["extend my library loan"]),
        intent("b", &[], &[], &["cancel the library loan"]),
    ]);
    assert_eq!(classify(&intents, "can you extend this loan").as_deref(), Some("a"));
    assert_eq!(classify(&intents, "my library loan"), None);
    assert_eq!(classify(&intents, "extend it"), None);
}
