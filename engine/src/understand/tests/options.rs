use std::sync::Arc;

use super::*;

fn table(entries: &[&str], case_sensitive: bool) -> FieldSpec {
    let entries = entries.iter().map(|&entry| entry.into()).collect();
    let table = Table { entries, case_sensitive, fuzzy_threshold: Some(0.85), ..Table::default() };
    FieldSpec { table: Some(Arc::new(table)), ..of_type(FieldType::String) }
}

#[test]
fn spacing_number_words_and_plurals_do_not_matter() {
    ask(one_of("loaf", &["rye", "dark_rye", "7 grain", "St. Ives"])).reads(&[
        ("DARK-RYE", "dark_rye"),
        ("two ryes", "rye"),
        ("the seven grain one", "7 grain"),
        ("st ives", "St. Ives"),
        ("it's dark, rye please", "rye"),
    ]);
}

#[test]
fn ruling_out_one_option_never_picks_another() {
    ask(one_of("loaf", &["rye", "spelt"])).refuses(&[
        "not rye",
        "no rye",
        "anything but rye",
        "rye or spelt",
        "ryebread",
    ]);
}

#[test]
fn a_short_option_must_stand_alone_or_be_written_as_declared() {
    let country = ask(one_of("country", &["US", "UK"]));
    country.reads(&[("us", "US"), ("ship it to the UK for us", "UK")]);
    country.refuses(&["either is fine for us"]);
}

#[test]
fn the_first_option_keeps_a_shared_synonym() {
    let choice = |value: &str| Choice { value: value.into(), synonyms: vec!["the usual".into()] };
    let options = ["tea", "coffee"].into_iter().map(choice).collect();
    ask(FieldSpec { options, ..of_type(FieldType::Enum) }).reads(&[("just the usual", "tea")]);
}

#[test]
fn a_position_follows_the_prompt_only_if_it_names_every_option() {
    let loaf = |prompt: &str| ask(FieldSpec { prompt: prompt.into(), ..one_of("loaf", &["rye", "spelt", "white"]) });
    loaf("White, spelt or rye?").reads(&[("option 1", "white"), ("the last one, please", "rye")]);
    loaf("White or something else?").reads(&[("first", "rye")]);
}

#[test]
fn positions_are_off_when_an_option_holds_a_number() {
    ask(one_of("pack", &["6 pack", "12 pack"])).refuses(&["2", "the first one"]);
}

#[test]
fn a_day_that_no_field_wants_hides_no_option() {
    ask(one_of("round", &["monday", "friday"])).reads(&[("this Friday", "friday")]);
    ask(one_of("lane", &["2", "3"])).refuses(&["May 3"]);
}

#[test]
fn a_near_entry_is_only_suggested_and_never_for_a_sensitive_field() {
    let stops = table(&["Kingsbridge", "Totnes"], false);
    assert_eq!(ask(stops.clone()).findings("kingsbrige")[0].verdict, Verdict::Near("Kingsbridge".into()));
    assert_eq!(ask(stops.clone()).reason("Kingswear"), Some(Reason::InvalidValue));
    assert_eq!(ask(FieldSpec { sensitive: true, ..stops }).reason("kingsbrige"), Some(Reason::InvalidValue));
}

#[test]
fn a_case_sensitive_table_takes_only_its_own_spelling() {
    let grades = ask(table(&["Gold"], true));
    grades.reads(&[("the Gold tier", "Gold")]);
    grades.refuses(&["the gold tier"]);
}

#[test]
fn a_list_takes_every_value_once_and_fails_on_a_stray_part() {
    let seeds = ask(FieldSpec { shape: Shape::List, ..one_of("seeds", &["poppy", "sesame", "flax"]) });
    seeds.reads(&[("ok, flax and poppy, flax, thanks", json!(["flax", "poppy"])), ("none", json!([]))]);
    seeds.refuses(&["flax, gravel"]);
}

#[test]
fn a_range_needs_words_that_name_an_end() {
    let budget = ask(FieldSpec { shape: Shape::Range, ..of_type(FieldType::Currency) });
    budget.reads(&[
        ("$90 to $40", json!({"low": 90, "high": 40})),
        ("at least 20 but no more than 50", json!({"low": 20, "high": 50})),
        ("under 30", json!({"high": 30})),
    ]);
    budget.refuses(&["30", "30 or 40"]);
}

#[test]
fn each_of_many_fields_that_share_an_option_can_take_it() {
    let mut fields: Vec<_> = ["hat", "scarf", "coat", "glove"].map(|name| one_of(name, &["red", "2"])).into();
    fields.insert(2, field("size", FieldType::Integer, ""));
    gather(fields).stores("glove red, size 2, scarf 2", json!({"scarf": "2", "size": 2, "glove": "red"}));
}
