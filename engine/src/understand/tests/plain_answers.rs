//! A plain answer in a natural sentence is taken without doubt, and without the words around it.

use super::*;
use crate::language::{Extent, RepairKind};

#[test]
fn a_place_or_a_kind_word_beside_a_day_leaves_it_sure() {
    let day = ask(field("day", FieldType::Date, "Which day?"));
    let replies = [
        "September 18th in Leeds",
        "On the 18th, to Hull",
        "Friday is the day I have in mind",
        "Friday is the day I needed booked",
        "I'm leaning towards Friday",
        "Friday would be most suitable",
        "I have an opening on Friday",
    ];
    day.reads(&replies.map(|reply| (reply, "2026-09-18")));
    day.refuses(&[
        "Friday in Lent",
        "Friday at Easter",
        "Friday is hardly suitable",
        "Friday, I'm in Leeds",
        "Friday is the day I wanted off",
    ]);
    day.reads(&[("June 3, '09", "2009-06-03")]);
    let time = ask(field("time", FieldType::Time, "What time?"));
    time.reads(&["6pm at the Odeon", "6pm in the garden", "we'll turn up at 6pm"].map(|reply| (reply, "18:00")));
    time.refuses(&["6pm or thereafter", "6pm at Tokyo time"]);
}

#[test]
fn a_count_is_found_past_the_words_that_describe_it() {
    let rooms =
        gather([field("nights", FieldType::Integer, "How many nights?"), field("rooms", FieldType::Integer, "")]);
    rooms.stores("2 non-smoking rooms", json!({"rooms": 2}));
    let people = ask(field("people", FieldType::Integer, "How many people?"));
    people.reads(&[("we had a table for 6", 6), ("I'm dining solo", 1)]);
    people.refuses(&["I want the 7 pm one"]);
}

#[test]
fn an_option_may_be_commended_and_a_number_may_not_be_mended_unseen() {
    ask(one_of("trade", &["plumber", "roofer"])).reads(&[("find a reliable plumber", "plumber")]);
    ask(one_of("steak", &["rare", "medium"])).refuses(&["medium well"]);
    ask(of_type(FieldType::Phone)).refuses(&["415 555 0188, the last digit is a 9"]);
}

#[test]
fn an_offer_may_be_answered_in_its_own_words() {
    let cover = ask(field("cover", FieldType::Boolean, "Would you like to add insurance?"));
    cover.reads(&[("I'd like the insurance", true), ("without insurance please", false), ("OK, purchase it", true)]);
    cover.refuses(&["I want cheaper insurance", "do I need insurance"]);
    for prompt in ["Do you want to remove insurance?", "Do you have insurance?"] {
        ask(field("cover", FieldType::Boolean, prompt)).refuses(&["I want insurance"]);
    }
}

#[test]
fn a_slip_of_the_finger_takes_no_yes_back() {
    let check = ask(field("confirmed", FieldType::Boolean, "Is that all correct?"));
    check.reads(&[("Yes that is corect", true), ("Everything checks out", true)]);
    check.refuses(&["Yes that is incorect"]);
}

#[test]
fn a_town_is_stored_without_the_remark_around_it() {
    let town = ask(field("city", FieldType::Location, "Which city?"));
    let replies = ["Ideally Hull", "Just Hull", "Explore Hull", "Hull area", "Hull looks good", "Thai food, Hull"];
    town.reads(&replies.map(|reply| (reply, "Hull")));
    town.reads(&[("Perth, Scotland sounds fun", "Perth, Scotland"), ("Paddington station", "Paddington station")]);
    town.refuses(&["I prefer Polar Airlines"]);
}

#[test]
fn a_name_or_a_title_is_stored_whole_and_alone() {
    ask(field("alarm_name", FieldType::String, "What should I call it?"))
        .reads(&[("Name it Feed the cat please", "Feed the cat"), ("Call the alarm Leave for work", "Leave for work")]);
    ask(field("payee", FieldType::String, "Who is it for?"))
        .reads(&[("Send it to Ada's savings account", "Ada"), ("Send it to my friend Ada, can you?", "Ada")]);
    ask(field("film", FieldType::String, "Which film?")).reads(&[
        ("Let's go with Blue Harbour", "Blue Harbour"),
        ("Blue Harbour sounds good", "Blue Harbour"),
        ("I want to see Born to Sail", "Born to Sail"),
    ]);
    let name = ask(FieldSpec { name: "name".into(), ..of_format(Format::PersonName) });
    name.reads(&["Could you put it under Ada Byron?", "Put it down as Ada Byron"].map(|reply| (reply, "Ada Byron")));
}

#[test]
fn words_that_go_with_an_answer_ask_nothing_of_the_line() {
    let request =
        |reply| ENGLISH.line_request(&utterance(reply).answering("Is that correct?")).map(|it| (it.kind, it.extent));
    assert_eq!(request("I can't remember the time but the name is Byron"), None);
    assert_eq!(request("No thanks, I'll think about it"), Some((RepairKind::Wait, Extent::Ambiguous)));
    assert_eq!(request("No, my mistake, it's for 3"), Some((RepairKind::Back, Extent::Ambiguous)));
    assert_eq!(request("No, hold on"), Some((RepairKind::Wait, Extent::Whole)));
}
