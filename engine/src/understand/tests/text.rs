use super::*;

fn name() -> FieldSpec {
    field("full_name", FieldType::String, "What is your name?")
}

fn town() -> FieldSpec {
    field("town", FieldType::Location, "Which town?")
}

#[test]
fn lead_ins_and_courtesy_are_dropped() {
    ask(name()).reads(&[
        ("Um, my name is Iris van Dijk, thanks.", "Iris van Dijk"),
        ("hello this is omar haddad speaking", "omar haddad"),
        ("Will", "Will"),
        ("J. K. Ames", "J. K. Ames"),
        ("ليلى حداد", "ليلى حداد"),
    ]);
}

#[test]
fn an_aside_is_not_a_name() {
    ask(name()).refuses(&[
        "good evening",
        "hang on",
        "why do you ask",
        "I'm calling about a parcel",
        "my name is not important",
        "I want a table at Marco's",
        "tomorrow",
        "sounds good",
    ]);
}

#[test]
fn a_place_is_found_inside_a_sentence() {
    ask(town()).reads(&[
        ("Could you look for something near Bay St. Louis?", "Bay St. Louis"),
        ("We're moving to Salem, Oregon, in the spring", "Salem, Oregon"),
        ("Whitby would be fine", "Whitby"),
        ("Whitby on Friday", "Whitby"),
        ("Try Whitby", "Whitby"),
        ("somewhere in whitby please", "whitby"),
        ("Stow on the Wold", "Stow on the Wold"),
    ]);
}

#[test]
fn a_doubtful_place_is_asked_again() {
    ask(town()).refuses(&["not Whitby", "Whitby or Filey", "I'm going to need help", "anywhere", "for 4 people"]);
}

#[test]
fn an_open_question_takes_a_sentence() {
    let topic = ask(field("topic", FieldType::String, "What is it about?"));
    topic.reads(&[("I need a new Acme kettle, mine leaks. Thanks!", "I need a new Acme kettle, mine leaks")]);
    topic.refuses(&["hi there", "cancel"]);
    ask(field("action", FieldType::String, "Renew or cancel?")).reads(&[("cancel", "cancel")]);
}

#[test]
fn a_title_is_found_in_a_request_or_taken_whole() {
    let title = ask(field("title", FieldType::String, "What shall I play?"));
    title.reads(&[("I'd like to hear Blue Harbour", "Blue Harbour"), ("it never rains", "it never rains")]);
    title.reads(&[("Acme Printer is stuck on Floor 2", "Acme Printer is stuck on Floor 2")]);
}

#[test]
fn values_inside_the_answer_go_to_no_other_field() {
    let delivery = gather([field("street", FieldType::String, "Street?"), field("day", FieldType::Date, "")]);
    delivery.stores("4 June Road", json!({"street": "4 June Road"}));
    delivery.stores("4 June Road, on Friday", json!({"street": "4 June Road", "day": "2026-09-18"}));
    delivery.stores("Friday", json!({"day": "2026-09-18"}));
}

#[test]
fn text_reaches_a_field_that_was_not_asked_only_by_a_cue() {
    let member = gather([name(), town()]);
    member.stores("my town is Filey", json!({"town": "Filey"}));
    member.stores("my name is ann my town is filey", json!({"full_name": "ann", "town": "filey"}));
    member.stores("Filey", json!({"full_name": "Filey"}));
}

#[test]
fn from_and_to_give_the_ends_of_a_journey() {
    let trip = gather([field("origin", FieldType::Location, ""), field("destination", FieldType::Location, "")]);
    trip.stores("from bath to st ives", json!({"origin": "bath", "destination": "st ives"}));
    trip.stores("Bath to Truro", json!({"origin": "Bath", "destination": "Truro"}));
    trip.stores("I need to get to Truro", json!({"destination": "Truro"}));
}

#[test]
fn whole_text_is_only_trimmed() {
    ask(of_type(FieldType::Text)).reads(&[("  hi, it's not urgent. ", "hi, it's not urgent.")]);
}

#[test]
fn free_text_takes_nothing_from_a_digression() {
    let situation = Situation { standings: &[Standing::Open], asked: Some(0), corrections: false, digressing: true };
    assert!(Reader::new(vec![town()]).read(&utterance("Opening Hours"), situation, caller()).is_empty());
}

#[test]
fn preferences_are_filed_by_their_cue() {
    let found =
        ENGLISH.preferences(&utterance("I'd like a Quiet room please, but I am allergic to feathers. It's late."));
    assert_eq!(found, [("desire", "a quiet room".to_owned()), ("refuse", "feathers".to_owned())]);
}

#[test]
fn an_article_between_a_lead_in_and_a_name_is_dropped() {
    let country = || field("country", FieldType::String, "");
    ask(country()).reads(&[("the country is the US", "US"), ("it's the Isle of Man", "Isle of Man")]);
    ask(country()).reads(&[("it's The Gambia", "The Gambia"), ("it's the next one over", "the next one over")]);
    gather([of_type(FieldType::Integer), country()]).stores("my country is the UK", json!({"country": "UK"}));
}
