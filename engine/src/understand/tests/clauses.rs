//! A word beside a value may change its meaning. Each test is one kind of misreading, in many phrasings.

use super::*;

fn day() -> Gather {
    ask(FieldSpec { temporal: Temporal::Future, ..field("visit", FieldType::Date, "Which day suits you?") })
}

fn time() -> Gather {
    ask(field("start", FieldType::Time, "What time?"))
}

fn moment() -> Gather {
    ask(field("slot", FieldType::DateTime, "When?"))
}

fn money() -> Gather {
    ask(field("gift", FieldType::Currency, "How much?"))
}

fn budget() -> Gather {
    ask(FieldSpec { shape: Shape::Range, ..field("spend", FieldType::Currency, "What can you spend?") })
}

fn measured(unit: &str, to: &str) -> Gather {
    ask(FieldSpec { conversion: Some((unit.into(), to.into())), ..of_type(FieldType::Number) })
}

fn dish() -> Gather {
    ask(one_of("dish", &["lamb", "crab", "lentils"]))
}

#[test]
fn a_request_for_a_moment_is_no_value() {
    let pick = ask(one_of("pick", &["first", "second", "later"]));
    pick.refuses(&[
        "just a second",
        "give me a second",
        "hang on one second",
        "half a second",
        "hold on a second please",
        "one second, I'm looking",
        "first let me look",
        "first, I need my diary",
        "I'll tell you later",
        "bear with me a second",
        "1 second",
    ]);
    pick.reads(&[("the second one please", "second"), ("second", "second")]);
    ask(of_type(FieldType::Integer)).refuses(&[
        "two seconds",
        "give me two secs",
        "one moment",
        "one minute please",
        "give me five minutes",
    ]);
}

#[test]
fn weeks_beside_a_day_are_counted_from_it() {
    day().reads(&[
        ("a week today", "2026-09-23"),
        ("a fortnight tomorrow", "2026-10-01"),
        ("three weeks tomorrow please", "2026-10-08"),
        ("tomorrow week", "2026-09-24"),
        ("today fortnight", "2026-09-30"),
        ("a week Friday", "2026-09-25"),
        ("two weeks on Friday", "2026-10-02"),
        ("Friday fortnight", "2026-10-02"),
        ("2 weeks today", "2026-09-30"),
        ("a week this Friday", "2026-09-25"),
        ("a month today", "2026-10-16"),
    ]);
    day().refuses(&["a couple of weeks tomorrow", "a few weeks on Friday", "Friday in two weeks"]);
}

#[test]
fn coins_and_parts_of_a_scale_set_the_size_of_an_amount() {
    money().reads(&[
        ("50p", 0.5),
        ("99¢", 0.99),
        ("20 c", 0.2),
        ("a quarter million", 25e4),
        ("quarter million dollars", 25e4),
        ("three quarters of a million", 75e4),
        ("half a grand", 500.0),
        ("a grand", 1e3),
        ("half a mil", 5e5),
        ("half a dollar", 0.5),
        ("£3 50p", 3.5),
        ("five k", 5e3),
        ("a tenth of a million", 1e5),
        ("quarter of a billion", 25e7),
        ("2 and a half grand", 2500.0),
    ]);
    money().refuses(&["a couple of grand", "a few hundred"]);
}

#[test]
fn a_day_that_is_ruled_out_afterward_is_not_stored() {
    day().refuses(&[
        "Monday I'm away",
        "Monday is out",
        "Monday I have a funeral",
        "Monday we're not around",
        "Monday I work",
        "Monday is tricky",
        "Monday, I can't",
        "Monday? No.",
        "tomorrow is impossible",
        "on Monday I'm working",
        "Monday won't be possible",
        "I'm on holiday on Monday",
        "I work Monday",
        "Monday would be difficult",
        "the 21st is no good",
        "I'm tied up Monday",
        "Monday I'm off",
        "Monday clashes",
        "Monday is the worst",
        "Monday, sorry, I'm busy",
        "Monday sadly I can't",
        "Monday I have an appointment",
        "Monday I need to work",
        "Monday I'm visiting my aunt",
        "Monday I'm already booked",
    ]);
    day().reads(&[
        ("Sunday is out, Monday then", "2026-09-21"),
        ("Sunday I'm busy so Monday", "2026-09-21"),
        ("Monday I'm free", "2026-09-21"),
        ("Monday would work", "2026-09-21"),
        ("Monday is no problem", "2026-09-21"),
        ("Monday not Sunday", "2026-09-21"),
        ("I'm available on Monday", "2026-09-21"),
        ("Monday, I don't mind when", "2026-09-21"),
        ("Monday I think", "2026-09-21"),
        ("Monday if it's not too busy", "2026-09-21"),
    ]);
}

#[test]
fn a_holiday_is_not_the_next_such_weekday() {
    day().refuses(&[
        "Black Friday",
        "ash wednesday",
        "Palm Sunday please",
        "bank holiday Monday",
        "on Shrove Tuesday",
        "Cyber Monday",
        "Labor Day Monday",
        "it's Maundy Thursday",
        "the Friday after Thanksgiving",
        "the Monday before Christmas",
        "Super Bowl Sunday",
        "every Friday",
        "Mothering Sunday",
        "good friday",
    ]);
    day().reads(&[
        ("let's say Friday", "2026-09-18"),
        ("probably Friday", "2026-09-18"),
        ("great, Friday", "2026-09-18"),
        ("Friday after lunch", "2026-09-18"),
        ("ok great Friday", "2026-09-18"),
    ]);
}

#[test]
fn minutes_before_an_hour_are_taken_off_it() {
    time().reads(&[
        ("20 to 6 pm", "17:40"),
        ("13 to 9 am", "08:47"),
        ("twenty two to four pm", "15:38"),
        ("25 till 8 in the evening", "19:35"),
        ("17 before 11am", "10:43"),
        ("5 minutes to 3pm", "14:55"),
        ("ten to 7pm", "18:50"),
        ("20 after 4 pm", "16:20"),
    ]);
    time().refuses(&["10 to 5 pm", "5 to 7pm", "10 of 5pm"]);
}

#[test]
fn a_window_or_another_zone_is_not_a_time() {
    moment().refuses(&[
        "Friday from 2 to 5pm",
        "Friday before noon",
        "Friday 2-4 pm",
        "Friday any time after 10am",
        "Friday 3pm or later",
        "Friday, 3pm onwards",
        "Friday no later than 5pm",
        "Friday between 9am and 11am",
        "Friday 9-11",
        "Friday 2 or 3pm",
        "Friday 3pm to 5",
        "Friday at 4pm at the earliest",
        "Friday until 2pm",
        "Friday afternoon",
    ]);
    time().refuses(&[
        "2pm Eastern",
        "2pm EST",
        "14:00 UTC",
        "2pm London time",
        "2pm your time",
        "2pm (CET)",
        "2pm, New York time",
        "Pacific time 2pm",
        "2pm GMT+1",
        "2 p.m. central",
        "noon in Tokyo time",
        "2pm AEST",
        "2pm UK time",
    ]);
    time().reads(&[
        ("2pm my time", "14:00"),
        ("2pm local time", "14:00"),
        ("2pm sharp", "14:00"),
        ("2pm suits me", "14:00"),
        ("around 2pm", "14:00"),
    ]);
}

#[test]
fn the_small_hours_of_a_night_are_on_the_next_day() {
    let next = "2026-09-17T02:00:00";
    moment().reads(&[
        ("2am tonight", next),
        ("tonight at 2", next),
        ("tonight at 2 in the morning", next),
        ("tonight, 02:00", next),
        ("midnight tonight", "2026-09-17T00:00:00"),
        ("tomorrow night at 1:30 am", "2026-09-18T01:30:00"),
        ("Friday night at 2am", "2026-09-19T02:00:00"),
        ("last night at 2am", "2026-09-16T02:00:00"),
        ("tomorrow at 2am", next),
    ]);
    moment().at("2026-09-17T00:20:00+01:00").reads(&[("tonight at 2am", next)]);
    moment().doubts("Friday at midnight", "2026-09-19T00:00:00");
}

#[test]
fn an_option_with_an_unknown_word_attached_is_not_sure() {
    let size = ask(one_of("size", &["small", "medium", "large"]));
    size.refuses(&[
        "x-large",
        "XX large",
        "super large",
        "a double large",
        "medium rare",
        "too large",
        "medium-large",
        "kids small",
        "a semi small one",
        "the jumbo large",
        "between small and medium",
        "very large",
    ]);
    size.reads(&[
        ("just a small", "small"),
        ("I'll have the large", "large"),
        ("make it medium", "medium"),
        ("large size please", "large"),
        ("a nice large one", "large"),
        ("medium is fine", "medium"),
        ("a small coffee", "small"),
    ]);
    size.doubts("extra large", "large");
}

#[test]
fn an_option_to_avoid_is_not_chosen() {
    dish().refuses(&[
        "I loathe crab",
        "I can't stand lamb",
        "crab makes me ill",
        "I have a crab allergy",
        "I'm sick of lentils",
        "skip the lamb",
        "lentils make me ill",
        "crab? Yuck",
        "no to the crab",
        "crab is disgusting",
        "something crab-free",
        "I'm intolerant to lentils",
        "anything apart from crab",
        "I've gone off lamb",
        "keep me away from crab",
        "my son is terrified of crab",
        "I react badly to crab",
        "lamb's not for me",
        "I'm not keen on crab",
    ]);
    dish().reads(&[
        ("I dislike crab so lamb", "lamb"),
        ("crab is out, lamb please", "lamb"),
        ("I'm keen on lamb", "lamb"),
        ("lamb sounds lovely", "lamb"),
        ("I fancy the lamb", "lamb"),
    ]);
    dish().doubts("I loathe crab, lamb please", "lamb");
}

#[test]
fn a_negation_covers_a_whole_list() {
    let fillings = ask(FieldSpec { shape: Shape::List, ..one_of("fillings", &["ham", "egg", "cress", "brie"]) });
    fillings.refuses(&[
        "no ham or egg",
        "no ham and egg",
        "no ham, egg or cress",
        "without ham, egg, or brie",
        "neither ham nor egg",
        "hold the ham and egg",
        "no ham, egg",
        "not the ham or the egg",
        "no ham/egg",
        "leave out the ham and egg",
        "everything except ham and egg",
        "no ham, egg and cress",
        "without ham and egg",
    ]);
    fillings.reads(&[
        ("brie, no ham or egg", json!(["brie"])),
        ("brie without ham and egg", json!(["brie"])),
        ("no ham or egg, just brie", json!(["brie"])),
        ("brie and cress but no ham, or egg", json!(["brie", "cress"])),
    ]);
}

#[test]
fn symbols_tell_options_apart() {
    let blood = ask(one_of("blood", &["A-", "A+", "B-", "B+", "AB+", "O-"]));
    blood.reads(&[
        ("b+", "B+"),
        ("B-", "B-"),
        ("it's A-.", "A-"),
        ("A positive", "A+"),
        ("O negative", "O-"),
        ("B plus", "B+"),
        ("AB+ I think", "AB+"),
        ("a minus", "A-"),
        ("B +", "B+"),
    ]);
    blood.refuses(&["A", "O+", "AB-", "A B positive"]);
    let skill = ask(one_of("skill", &["C", "C#", "F#"]));
    skill.reads(&[("c sharp", "C#"), ("mostly C#", "C#"), ("C", "C"), ("f#", "F#")]);
    skill.refuses(&["C++", "C plus plus"]);
}

#[test]
fn an_option_needs_no_accents_unless_they_tell_it_from_another() {
    let town = ask(one_of("town", &["Zürich", "São Paulo", "Łódź", "Tromsø", "Gießen", "Malaga"]));
    town.reads(&[
        ("zurich", "Zürich"),
        ("Zu\u{308}rich please", "Zürich"),
        ("SAO PAULO", "São Paulo"),
        ("lodz", "Łódź"),
        ("Tromso", "Tromsø"),
        ("giessen", "Gießen"),
        ("Málaga", "Malaga"),
    ]);
    let dish = ask(one_of("dish", &["pâte", "pâté"]));
    dish.reads(&[("pâté", "pâté"), ("pâte", "pâte")]);
    dish.refuses(&["pate"]);
}

#[test]
fn a_negated_bound_is_the_other_end() {
    let high = json!({"high": 90});
    let replies = [
        "nothing more than 90",
        "no higher than $90",
        "nothing that costs over 90",
        "not exceeding 90",
        "I can't go above 90",
        "anything over 90 is too much",
        "nothing beyond 90",
        "never more than 90",
        "over 90 won't work",
        "90 tops",
        "I don't want to spend over 90",
    ];
    budget().reads(&replies.map(|reply| (reply, high.clone())));
    budget().reads(&[("nothing under 90", json!({"low": 90})), ("nothing cheaper than 90", json!({"low": 90}))]);
}

#[test]
fn a_scale_at_the_end_of_a_range_is_for_both_ends() {
    let thousands = json!({"low": 3000, "high": 5000});
    let replies = [
        "3-5k",
        "three to five thousand",
        "between 3 and 5 grand",
        "£3 to £5k",
        "from 3 to 5 thousand dollars",
        "3 - 5K",
        "3k to 5k",
        "3,000 to 5k",
        "3k to 5",
    ];
    budget().reads(&replies.map(|reply| (reply, thousands.clone())));
    budget().reads(&[
        ("1 to 1.5 million", json!({"low": 1_000_000, "high": 1_500_000})),
        ("two to three hundred", json!({"low": 200, "high": 300})),
        ("800 to 2k", json!({"low": 800, "high": 2000})),
        ("$1-2m", json!({"low": 1_000_000, "high": 2_000_000})),
    ]);
}

#[test]
fn thousands_may_be_set_off_by_a_space_but_a_point_is_unclear() {
    money().reads(&[
        ("€3 400", 3400.0),
        ("3 400 euros", 3400.0),
        ("£45\u{a0}250", 45_250.0),
        ("$1 250.50", 1250.5),
        ("USD 7 500", 7500.0),
        ("$120 750 please", 120_750.0),
        ("$0.125", 0.125),
        ("$1.250 million", 1_250_000.0),
    ]);
    money().doubts("45 250", 45_250);
    money().refuses(&["1.500", "3.400 euros", "EUR 12.000", "$999.999", "1.250.000", "€2.500,00"]);
    ask(of_type(FieldType::Integer)).refuses(&["2.000"]);
    ask(of_type(FieldType::Number)).reads(&[("2.125", 2.125)]);
}

#[test]
fn a_share_of_something_unstated_is_no_amount() {
    money().refuses(&[
        "half",
        "half of it",
        "the minimum plus 20",
        "0.5 of the balance",
        "a third of the bill",
        "a quarter of what's left",
        "10%",
        "ten percent of the total",
        "two thirds",
        "3/4 of my balance",
        "half of $200",
        "twice the $40",
        "$20 less than last time",
        "three times the minimum",
        "two instalments",
        "50 per cent",
        "just half please",
        "one month's worth",
        "20% of 500",
        "all but $50",
    ]);
    money().reads(&[("$40 of it", 40), ("40 towards the bill", 40), ("pay 40 today", 40), ("a $40 donation", 40)]);
}

#[test]
fn a_unit_may_stand_inside_an_amount() {
    measured("hours", "minutes").reads(&[
        ("hour and a half", 90),
        ("three hours and a quarter", 195),
        ("an hour and three quarters", 105),
        ("1 hour and a half please", 90),
        ("an hour", 60),
        ("half an hour", 30),
        ("a quarter of an hour", 15),
        ("three quarters of an hour", 45),
        ("2 hours 20 minutes", 140),
        ("an hour and ten minutes", 70),
        ("one and a half hours", 90),
        ("a day and a half", 2160),
        ("1h30", 90),
    ]);
    measured("kg", "grams").reads(&[("a kilo and a half", 1500), ("2 kilos and a quarter", 2250)]);
    measured("feet", "inches").reads(&[("5 foot 10", 70)]);
    ask(of_type(FieldType::Number)).reads(&[("two years and a half", 2.5)]);
}

#[test]
fn a_unit_that_is_not_known_is_not_the_fields_own() {
    let weight = measured("kg", "kg");
    weight.refuses(&[
        "4 stone",
        "2 tonnes",
        "500mg",
        "30 micrograms",
        "3 tablets",
        "he is 6 years old",
        "12 st",
        "5 carats",
        "20%",
        "half a ton",
        "4 metric tons",
        "9 miles",
    ]);
    weight.reads(&[("about 12", 12), ("12 or so", 12), ("he weighs 12 kilos", 12), ("12 I think", 12)]);
}

#[test]
fn an_email_address_keeps_its_front_and_loses_remarks() {
    let email = ask(of_type(FieldType::Email));
    email.refuses(&[
        "Mara quill@example.org",
        "Mara. Quill@example.org",
        "it's mara quill@example.org",
        "mara 77@example.org",
        "Mara, quill@example.org",
        "mara quill like the pen at example dot org",
        "mara dot quill with two ls at example dot org",
        "mara dot quill that's q u i l l at example dot org",
        "mara quill spelled normally at example dot org",
        "mara obviously at example dot org",
    ]);
    let replies = [
        "mara dot quill@example.org",
        "m a r a dot quill@example.org",
        "mara dot quill no spaces at example dot org",
        "mara dot quill, all lower case, at example dot org",
        "mara dot um quill at example dot org",
        "all lowercase mara dot quill at example dot org",
        "mara dot quill at example dot org all lowercase",
        "my email is mara.quill@example.org",
        "please use mara.quill@example.org",
        "Thanks, mara.quill@example.org",
    ];
    email.reads(&replies.map(|reply| (reply, "mara.quill@example.org")));
}

#[test]
fn a_repaired_name_is_the_later_one() {
    let town = ask(field("destination", FieldType::Location, "Where to?"));
    let replies = [
        "Bath, no, Wells",
        "Bath no wait Wells",
        "Bath, actually Wells",
        "Bath... or rather Wells",
        "Bath, scratch that, Wells",
        "to Bath, sorry, to Wells",
        "Bath, oops, I meant Wells",
        "not Bath, Wells",
        "Bath, no sorry, make that Wells",
        "Bath, sorry, I meant to say Wells",
        "Bath. Actually, let's go to Wells",
        "Wells, sorry",
        "Wells, sorry I'm late",
        "Wells, not Bath",
        "Bath sorry Wells",
        "Bath, um, no, Wells",
    ];
    town.reads(&replies.map(|reply| (reply, "Wells")));
    let name = ask(field("name", FieldType::String, "Your name?"));
    name.reads(&[("Tom, sorry, Thomas Reed", "Thomas Reed"), ("it's Ann, I mean Anna", "Anna")]);
    town.refuses(&["Bath, er, Wells"]);
    name.doubts("Thomas Reed, sorry, Reid", "Reid");
}

#[test]
fn ones_own_name_is_found_in_a_sentence() {
    let booking =
        gather([field("guests", FieldType::Integer, "How many?"), field("name", FieldType::String, "What name?")]);
    for reply in [
        "3 people under Ines Moura",
        "This is Ines Moura, and we are 3",
        "Ines Moura here, a table for 3",
        "3, in the name of Mrs. Ines Moura",
        "a booking for Ines Moura for 3",
        "Ines Moura party of 3",
    ] {
        booking.stores(reply, json!({"guests": 3, "name": "Ines Moura"}));
    }
    for reply in ["3, for Mother's Day", "3, and I'm Italian", "3, under cover", "3, this is urgent"] {
        booking.stores(reply, json!({"guests": 3}));
    }
}

#[test]
fn everyday_words_are_not_surely_a_name() {
    let name = ask(FieldSpec { format: Some(Format::PersonName), ..field("name", FieldType::String, "What name?") });
    name.refuses(&["talk soon", "gonna head off", "I'm undecided", "adios", "Ines Moura booking"]);
    name.reads(&[("ines moura", "Ines Moura"), ("I'm Ines", "Ines"), ("Tom Price", "Tom Price")]);
}

#[test]
fn a_guess_is_doubtful() {
    let guests = ask(field("guests", FieldType::Integer, "How many people?"));
    guests.doubts("for people", 4);
    guests.doubts("um, too", 2);
    guests.doubts("3 dogs", 3);
    guests.reads(&[("4, no 5", 5), ("4, no, 5", 5)]);
    guests.refuses(&["for us", "more than 6"]);
    day().in_locale("en").doubts("10/11/2026", "2026-10-11");
    day().in_locale("en").reads(&[("10/21/2026", "2026-10-21")]);
}
