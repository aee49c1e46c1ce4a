//! A value that is only mentioned is not an answer, and a yes may not depart from the terms of its question.

use super::*;

fn asking(kind: FieldType, prompt: &str) -> Gather {
    ask(field("answer", kind, prompt))
}

#[test]
fn a_verb_that_is_not_known_may_not_govern_the_value() {
    let dish = ask(one_of("dish", &["lamb", "crab"]));
    dish.refuses(&["I stopped eating lamb", "I'm scared to try the crab", "I barely eat lamb", "I used to like crab"]);
    dish.reads(&[("I intend to have the lamb", "lamb"), ("I'm more interested in crab", "crab")]);
    asking(FieldType::Date, "Which day?").refuses(&["I doubt I can do Friday"]);
    let budget = ask(FieldSpec { shape: Shape::Range, ..of_type(FieldType::Currency) });
    budget.refuses(&["I refuse to pay more than 80", "I can hardly go over 80", "forget anything over 80"]);
    budget.reads(&[("nothing more than 80", json!({"high": 80})), ("I'd go over 80", json!({"low": 80}))]);
}

#[test]
fn what_is_reported_or_asked_about_is_not_chosen() {
    ask(one_of("size", &["small", "large"])).refuses(&[
        "I had the large last time",
        "how big is the large",
        "one up from large",
        "extremely large",
        "something bigger than a large",
    ]);
    asking(FieldType::Date, "Which day?").refuses(&["I've got a meeting on Friday", "I called on Monday"]);
    asking(FieldType::Currency, "How much?").refuses(&[
        "I paid 300 last week",
        "my balance is $300",
        "300 is too much",
        "$50 on top of the minimum",
        "one payment",
    ]);
    asking(FieldType::Integer, "How many people?").refuses(&["two tables", "2 + 2", "three or so plus kids"]);
}

#[test]
fn a_bare_value_takes_its_sense_from_the_remark_beside_it() {
    let day = asking(FieldType::Date, "Which day?");
    day.refuses(&["Friday, I'm away", "Friday? That's difficult", "Easter, the Monday", "Friday in half term"]);
    day.refuses(&["in 2019, on April 9th", "April 9 19", "several weeks from Friday"]);
    day.reads(&[("Friday, I'm free all day", "2026-09-18"), ("Friday, thanks very much", "2026-09-18")]);
    asking(FieldType::Time, "What time?").refuses(&[
        "3pm in Tokyo",
        "3pm (Paris)",
        "prior to 3pm",
        "after, um, 3pm",
        "3pm till close",
        "I'm free from 3pm",
    ]);
}

#[test]
fn a_refusal_covers_items_that_are_no_options() {
    let toppings = ask(FieldSpec { shape: Shape::List, ..one_of("toppings", &["ham", "egg"]) });
    toppings.refuses(&["no mayo or egg", "ham and egg I can't stand"]);
}

#[test]
fn an_address_or_a_number_does_not_lose_a_part() {
    let email = ask(of_type(FieldType::Email));
    email.refuses(&["will smith@mail.test", "happy feet@mail.test", "jo dot ng obviously at mail dot test"]);
    email.reads(&[("sure, jo@mail.test", "jo@mail.test"), ("send it to jo@mail.test", "jo@mail.test")]);
    ask(of_type(FieldType::Phone)).doubts("415 555 0188, I tell a lie, 0189", "+14155550189");
    ask(field("full_name", FieldType::String, "")).reads(&[("it's under Ahmed ould Salem", "Ahmed ould Salem")]);
}

#[test]
fn a_yes_to_stated_terms_may_only_repeat_them() {
    let replies = |prompt, consents: &[&str], others: &[&str]| {
        let question = asking(FieldType::Boolean, prompt);
        let misread = |reply: &&&str| (question.value(reply) == true) != consents.contains(reply);
        assert_eq!(consents.iter().chain(others).filter(misread).collect::<Vec<_>>(), [&""; 0]);
    };
    replies(
        "Shall I move $90 to savings?",
        &["yes, move the money", "yes, ninety to savings please", "yes right away", "yes. What's my balance then?"],
        &[
            "yes, weekly",
            "yes, 90 pounds",
            "yes from savings",
            "yes, all of it",
            "checking, yes",
            "yes, can it go on Friday?",
        ],
    );
    replies(
        "A table for 4 on Friday at 7 pm. Is that right?",
        &["yes, four of us", "yes, Friday at 7", "yes, the time is right"],
        &["yes, 7 am", "yes, next Friday", "yes, for 7 people", "almost right", "the day is right"],
    );
    replies(
        "May I charge the card on file?",
        &["yes, use that card", "yes ma'am"],
        &[
            "yes, use the other card",
            "okay, I'll pay cash",
            "yes?",
            "yeah we'll see",
            "yes I can hear you",
            "yeah I already paid",
        ],
    );
    replies(
        "Is there anything else?",
        &["yes, I'd like to change my address", "yes, my card is lost"],
        &["okay", "yeah that's great thanks", "yes, I'm satisfied", "yes that concludes it"],
    );
}

#[test]
fn what_is_said_of_a_day_is_weighed_when_its_verb_is_contracted_or_everyday() {
    let day = asking(FieldType::Date, "Which day?");
    day.refuses(&["tomorrow's no good", "Friday's tricky", "Friday I have plans", "Friday, I've got the dentist"]);
    day.reads(&["Friday's fine", "I'm available Friday", "Friday I can manage"].map(|reply| (reply, "2026-09-18")));
    day.reads(&[("Thursday I can't so Friday", "2026-09-18")]);
    asking(FieldType::DateTime, "When?").refuses(&["tomorrow, after lunch", "Friday first thing"]);
}

#[test]
fn a_low_end_that_may_have_lost_its_zeros_is_read_back() {
    let budget = ask(FieldSpec { shape: Shape::Range, ..of_type(FieldType::Currency) });
    budget.refuses(&["2-300", "15 to 20,000"]);
    budget.reads(&[("20 to 300", json!({"low": 20, "high": 300}))]);
}

#[test]
fn free_text_that_is_taken_back_is_not_stored() {
    let town = asking(FieldType::Location, "Where to?");
    town.refuses(&["Leeds, what am I saying, York", "Leeds, well, York really"]);
    let street = asking(FieldType::String, "What street do you live on?");
    street.reads(&[("Elm Row, sorry, Oak Road", "Oak Road"), ("I live on Oak Road", "Oak Road")]);
    street.refuses(&["Oak Street, sorry, Road", "who wants to know"]);
}

#[test]
fn a_remark_on_a_spelling_is_no_name() {
    ask(of_format(Format::PersonName)).doubts("Wright with a W", "Wright");
}

#[test]
fn a_year_may_be_called_to_mind_after_its_day() {
    asking(FieldType::Date, "When?").reads(&[
        ("April 9th, I think it was 2019", "2019-04-09"),
        ("the 9th of April back in twenty nineteen", "2019-04-09"),
        ("April 9 05", "2005-04-09"),
    ]);
}

#[test]
fn a_day_that_is_taken_up_is_read_back() {
    let day = asking(FieldType::Date, "Which day works for you?");
    for objection in [
        "my car is in the shop on Friday",
        "my car's in the shop Friday",
        "I'm working Friday",
        "I'll be at the office on Friday",
        "we're travelling on Friday",
        "my wife has the car on Friday",
        "I have class on Friday",
    ] {
        day.doubts(objection, "2026-09-18");
    }
    let offers = ["I'm at home on Friday", "I'm hoping for Friday", "I have time on Friday", "I'm in on Friday"];
    day.reads(&offers.map(|reply| (reply, "2026-09-18")));
    asking(FieldType::Date, "When do you leave?").reads(&[("we're travelling on Friday", "2026-09-18")]);
}
