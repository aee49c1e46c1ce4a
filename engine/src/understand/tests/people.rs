use super::*;

fn guests() -> FieldSpec {
    field("guests", FieldType::Integer, "How many people?")
}

#[test]
fn a_party_is_added_up() {
    ask(guests()).reads(&[
        ("me plus three", 4),
        ("mum, dad and two kids", 4),
        ("myself, my partner and our baby", 3),
        ("my sister and I", 2),
        ("3 adults, 2 children", 5),
        ("two adults two kids", 4),
        ("my parents and me", 3),
        ("me, my mum, my dad and my two little brothers", 5),
        ("five plus a toddler", 6),
        ("4 not including me", 5),
        ("two couples and a child", 5),
        ("I'm coming with 3 colleagues", 4),
        ("me and my son and daughter", 3),
        ("the two of us and a friend", 3),
        ("me and my dog", 1),
        ("both of us", 2),
        ("me and my 6 year old", 2),
        ("my wife & I + 2 kids", 4),
        ("2 adults, 1 senior and 3 teenagers", 6),
        ("me and a friend of mine", 2),
        ("one adult and one child", 2),
        ("me, my wife, and her mother", 3),
        ("just me and the wife", 2),
        ("two couples", 4),
    ]);
}

#[test]
fn a_total_is_not_added_to() {
    ask(guests()).reads(&[
        ("6 including me", 6),
        ("6 people and I want a booth", 6),
        ("6 people, 4 adults and 2 kids", 6),
        ("6 adults and a highchair", 6),
        ("6 of us, me and my friends", 6),
        ("6 people and 2 dogs", 6),
        ("6, including 2 children", 6),
        ("a table for 6 and I'd like it outside", 6),
    ]);
}

#[test]
fn a_party_that_cannot_be_counted_is_asked_about() {
    let guests = ask(guests());
    guests.refuses(&[
        "me and the kids",
        "me and my family",
        "2 adults and some children",
        "me and a few friends",
        "me, my wife and a couple of friends",
        "5 people, 2 adults and a child",
        "2 adults and 3 nippers",
        "2 adults. Oh and my son",
        "3 kids",
        "me, my wife and whoever turns up",
        "me and my wife and maybe 2 kids",
    ]);
    guests.doubts("me and Priya", 2);
    guests.doubts("my husband and two kids", 3);
}

#[test]
fn adults_and_children_are_counted_apart() {
    let adults = || field("adults", FieldType::Integer, "How many adults?");
    let stay = gather([adults(), field("children", FieldType::Integer, "How many children?")]);
    stay.stores("me, my husband and our three girls", json!({"adults": 2, "children": 3}));
    stay.stores("our twins and I", json!({"adults": 1, "children": 2}));
    stay.stores("2 kids and 4 adults", json!({"adults": 4, "children": 2}));
    ask(adults()).reads(&[("2 adults and 3 children", 2)]);
    let fares = gather([adults(), field("seniors", FieldType::Integer, "How many seniors?")]);
    fares.stores("2 adults and 1 senior", json!({"adults": 2, "seniors": 1}));
}
