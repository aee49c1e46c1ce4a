use super::*;

fn condition(source: &str) -> Condition {
    valid(source, Condition::parse)
}

#[test]
fn a_quoted_condition_is_read_from_within() {
    let mut world = World::with(json!({"size": 5, "kind": "van"}));
    for source in [r#""size > 4""#, r#""kind == "van"""#, r#""kind == \"van\"""#, "'size'", r#""van" == kind"#] {
        assert!(condition(source).holds(&mut world), "{source}");
    }
    assert!(!condition(r#""missing""#).holds(&mut world));
}

#[test]
fn prose_never_holds() {
    for source in ["the caller is upset", r#""caller wants a refund (any kind)""#, "it's the caller’s third try"] {
        assert!(condition(source).prose().is_some(), "{source}");
        assert_eq!(condition(source).test(&mut World::default()), Some(false));
        assert_eq!(problems(source, Condition::parse), []);
    }
}

#[test]
fn a_string_among_logical_terms_is_prose() {
    let source = r#"size > 1 OR "sounds upset""#;
    assert_eq!(condition(source).prose().map(|span| underlined(source, span)), Some(r#""sounds upset""#));
    assert!(!condition(source).holds(&mut World::default()));
    assert!(condition(source).holds(&mut World::with(json!({"size": 2}))));
    assert_eq!(condition("size == 'a b' OR age").prose(), None);
}

#[test]
fn a_broken_expression_is_not_prose() {
    let broken =
        ["size > 1 and age", "size IS set", "LENGTH(size) big", "size AND", "// just a note", "size contains “a”"];
    for source in broken.into_iter().chain(["''", "size!"]) {
        assert!(matches!(problems(source, Condition::parse)[..], [(Code::InvalidCelSyntax, _)]), "{source}");
    }
}

#[test]
fn a_condition_that_fails_does_not_hold_even_under_not() {
    let mut world = World::default();
    assert_eq!(condition("NOT (1 / 0 > 1)").test(&mut world), None);
    assert_eq!(world.errors.len(), 1);
}

#[test]
fn bare_field_names_can_mean_is_set() {
    let mut world = World::with(json!({"pets": false, "floor": 0, "flag": false}));
    let mut holds = |source| condition(source).bare_names_mean_is_set(&|name| name != "flag").holds(&mut world);
    assert_eq!(["pets AND floor", "NOT pets", "flag", "pets == true"].map(&mut holds), [true, false, false, false]);
}

#[test]
fn a_condition_knows_its_shape() {
    assert_eq!(
        ["a IS NOT SET", "has(a) AND b", "a != null"].map(|c| condition(c).tests_presence()),
        [true, true, false]
    );
    let alternatives = ["a OR b > 1", "a IMPLIES b", "a OR b AND c", "a"].map(|c| condition(c).is_only_or_terms());
    assert_eq!(alternatives, [true, true, false, false]);

    let mut required = Vec::new();
    let gate = condition("a IS NOT SET OR null == b OR c != true OR d.e == true OR f IS SET");
    gate.each_required_path(&mut |names| required.push(names.join(".")));
    assert_eq!(required, ["d.e", "f"]);
}
