use super::*;

fn asking(prompt: &str) -> Gather {
    ask(field("answer", FieldType::Boolean, prompt))
}

#[track_caller]
fn never_yes(gather: &Gather, replies: &[&str]) {
    let agreed: Vec<_> = replies.iter().filter(|reply| gather.value(reply) == true).collect();
    assert!(agreed.is_empty(), "{agreed:?}");
}

#[test]
fn a_word_that_only_opens_a_delay_or_a_refusal_is_no_consent() {
    let charge = asking("Shall I charge your card?");
    never_yes(
        &charge,
        &[
            "ok wait",
            "yeah, I doubt it",
            "yes, stand by",
            "yeah, that's too much",
            "yeah, I'm still thinking",
            "right, hang on",
            "sure, one moment",
            "yeah let me find my wallet",
            "alright, give me a minute",
            "okay so how much is it",
            "ok what was the total",
            "sure, how much?",
            "yeah, no",
            "yeah, not today",
            "okay, I need to ask my husband",
            "fine, I'll think about it",
            "okay I'll call you back",
            "right, I see",
            "okay, never mind",
            "yes, cancel that",
            "ok my card is in the car",
            "yeah so what do I owe",
            "yeah I'd rather not",
            "yes, wait, don't",
            "okay, I'm looking for my glasses",
            "yeah maybe",
            "right, the thing is it's expired",
            "yeah, I'll pass",
            "okay stop",
            "yeah, forget it",
            "sure, later",
        ],
    );
    charge.reads(
        &[
            "ok",
            "okay then",
            "sure thing",
            "alright, do it",
            "ok, charge it",
            "okay that's fine",
            "yes, I can't wait",
            "yes if possible",
            "sure, why not",
            "yes, how long will it take?",
            "fine by me",
            "okay, thank you very much",
            "okay yes",
            "sure, no problem",
            "ok sounds good",
            "sure you can",
            "yes, I don't mind",
        ]
        .map(|reply| (reply, true)),
    );
}

#[test]
fn a_yes_about_a_fact_may_go_on() {
    asking("Do you have any pets?").reads(&[("yes, two dogs", true), ("yeah, I own a ferret", true)]);
}

#[test]
fn a_yes_that_changes_something_is_no_consent() {
    let transfer = asking("Shall I send $80 to savings on Friday?");
    never_yes(
        &transfer,
        &[
            "yes, 60",
            "yes, from checking",
            "yeah but only half",
            "yes, send sixty dollars",
            "yes, to checking",
            "yes, on Monday",
            "ok but not yet",
            "yes as long as there's no fee",
            "yes if it's free",
            "sure, although make it less",
            "yes, except the day",
            "yep, just change the amount",
            "yes, tomorrow",
            "yes, make it more",
            "correct, apart from the amount",
            "yes, once I get paid",
            "yes 90 please",
            "yes, and make that 100",
            "yes, from my other account instead",
            "yes, double it",
        ],
    );
    transfer.reads(
        &[
            "yes, $80",
            "yes, eighty dollars to savings",
            "yes, Friday is good",
            "yes please, to my savings account",
            "yes. Can you tell me if there is a fee?",
        ]
        .map(|reply| (reply, true)),
    );
}

#[test]
fn a_yes_is_read_against_what_was_last_said() {
    let yes = |reply| {
        ENGLISH.yes_or_no(&utterance(reply).answering("A table for 4 at 7 pm. Is that right?")).map(|answer| answer.yes)
    };
    assert_eq!(["yes, 4 at 19:00", "yes, for 5", "yes, at 8pm"].map(yes), [Some(true), None, None]);
}

#[test]
fn closing_words_decline_an_offer_of_more() {
    let closings = [
        "that's everything",
        "yep, that's it thanks",
        "ok I'm done",
        "I'm all set",
        "we're fine",
        "nothing more",
        "that'll do",
        "all good",
        "I think that covers it",
        "yeah that'll be all",
        "great, bye",
        "that's all I needed",
        "I'm okay thank you",
        "nothing at the moment",
        "thanks",
        "perfect, thank you",
    ];
    let more = asking("Can I help with anything else?");
    more.reads(&closings.map(|reply| (reply, false)));
    more.reads(&[("yes, one more thing", true), ("yes there is", true)]);
    never_yes(&more, &["great", "it's fine"]);
    asking("Will that be all?").reads(&[("that's all", true), ("no", false)]);
    asking("Is that your address?").reads(&[("that's it", true)]);
}
