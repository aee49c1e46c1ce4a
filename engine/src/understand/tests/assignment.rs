use super::*;

fn stay() -> Vec<FieldSpec> {
    let future = |name| FieldSpec { temporal: Temporal::Future, ..field(name, FieldType::Date, "") };
    vec![
        field("guests", FieldType::Integer, "How many guests?"),
        field("rooms", FieldType::Integer, "How many rooms?"),
        future("check_in"),
        future("check_out"),
        one_of("board", &["breakfast", "half board"]),
    ]
}

fn summary() -> Gather {
    gather(stay().into_iter().chain([field("agreed", FieldType::Boolean, "Is that right?")])).filled(5)
}

#[test]
fn each_value_of_a_reply_reaches_its_own_field() {
    let expected =
        json!({"guests": 5, "rooms": 2, "check_in": "2026-11-03", "check_out": "2026-11-06", "board": "half board"});
    gather(stay()).stores("2 double rooms for five of us, half board, from the 3rd to the 6th of November", expected);
}

#[test]
fn the_digits_of_a_date_time_or_email_are_never_a_count() {
    gather(stay()).stores("at 6 pm, write to me2@example.org", json!({}));
    ask(field("guests", FieldType::Integer, "")).refuses(&["October 4", "4/10", "in 4 days"]);
}

#[test]
fn leaving_ends_a_stay_but_starts_a_trip() {
    let reply = "we leave on October 9";
    gather(stay()).stores(reply, json!({"check_out": "2026-10-09"}));
    let trip = gather([field("return_date", FieldType::Date, ""), field("departure_date", FieldType::Date, "")]);
    trip.stores(reply, json!({"departure_date": "2026-10-09"}));
}

#[test]
fn a_later_day_keeps_the_month_of_the_one_before() {
    gather(stay()).stores(
        "arriving November 20 and leaving on the 23rd",
        json!({"check_in": "2026-11-20", "check_out": "2026-11-23"}),
    );
}

#[test]
fn a_value_that_several_fields_could_take_goes_to_none() {
    gather(stay()).stores("4, on Friday", json!({"guests": 4}));
}

#[test]
fn answering_another_field_is_no_failure_of_the_asked_one() {
    assert_eq!(gather(stay()).reason("3 rooms"), None);
    assert_eq!(gather([field("town", FieldType::Location, ""), of_type(FieldType::Date)]).reason("tomorrow"), None);
}

#[test]
fn a_boolean_that_was_not_asked_needs_its_name() {
    let hire = gather([field("days", FieldType::Integer, ""), field("helmet", FieldType::Boolean, "")]);
    hire.stores("3, no helmet", json!({"days": 3, "helmet": false}));
    hire.stores("yes, 3", json!({"days": 3}));
}

#[test]
fn mistyped_digits_do_not_fill_a_neighbour() {
    let codes = gather([with_rule("branch", r"^\d{6}$"), with_rule("locker", r"^\d{5}$")]);
    codes.stores("20417", json!({}));
    codes.stores("locker 20417", json!({"locker": "20417"}));
}

#[test]
fn a_filled_field_changes_only_with_corrections_on() {
    summary().stores("no, 3 rooms", json!({"agreed": false}));
    summary().with_corrections().stores("no, 3 rooms", json!({"rooms": 3, "agreed": false}));
}

#[test]
fn an_uncued_correction_must_be_announced() {
    let order = gather([one_of("loaf", &["rye", "spelt"]), field("count", FieldType::Integer, "")])
        .filled(1)
        .with_corrections();
    order.stores("2, like the spelt last week", json!({"count": 2}));
    order.stores("actually spelt", json!({"loaf": "spelt"}));
}

#[test]
fn a_reply_that_corrects_does_not_also_agree() {
    summary().with_corrections().stores("breakfast would be fine", json!({"board": "breakfast"}));
    summary().with_corrections().stores("yes, but make it 6 people", json!({"guests": 6}));
}

#[test]
fn inference_says_how_sure_it_is() {
    let evidence = |message: &str, inferring: &[bool]| {
        let findings = Reader::new(stay()).infer(&utterance(message), &[Standing::Open; 5], inferring, caller());
        findings.iter().map(|finding| (finding.field, finding.evidence)).collect::<Vec<_>>()
    };
    assert_eq!(evidence("2 rooms with breakfast", &[true; 5]), [(1, Evidence::Cued), (4, Evidence::Evident)]);
    assert_eq!(evidence("maybe 2", &[true, false, true, true, true]), [(0, Evidence::OnlyNumber)]);
    assert_eq!(evidence("maybe 2", &[true; 5]), []);
    assert_eq!(evidence("2 rooms", &[true, false, false, false, false]), []);
}

#[test]
fn a_finding_points_at_its_words() {
    let reply = "Café for twenty-two people";
    assert_eq!(reply.get(gather(stay()).findings(reply)[0].words.clone()), Some("twenty-two"));
}
