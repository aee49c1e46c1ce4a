use super::*;

#[test]
fn operators_bind_by_level() {
    World::default().gives(&[
        ("1 + 2 * 3 - 8 / 4 % 3", json!(5)),
        ("(1 + 2) * -3", json!(-9)),
        ("9 - 4 - 2", json!(3)),
        ("true OR true AND false", json!(true)),
        ("false && false || !false", json!(true)),
        ("true OR true IMPLIES false", json!(false)),
        ("false IMPLIES true IMPLIES false", json!(true)),
        ("NOT 1 == true", json!(false)),
        ("NOT x IS SET", json!(true)),
        ("1 > 2 ? 'a' : 2 > 1 ? 'b' : 'c'", json!("b")),
        ("true ? false ? 1 : 2 : 3", json!(2)),
    ]);
}

#[test]
fn literals_read_as_written() {
    World::default().gives(&[
        ("[1.5, undefined, {k: 'a', \"k 2\": [true],}]", json!([1.5, null, {"k": "a", "k 2": [true]}])),
        (r#""a\n\t\"\'\\ é""#, json!("a\n\t\"'\\ é")),
        (r#""\d" == "\\d""#, json!(true)),
        (r#""\é""#, json!("\\é")),
        ("1 + // one\n 2 // two", json!(3)),
        ("'a//b'", json!("a//b")),
    ]);
}

#[test]
fn a_missing_part_is_null() {
    World::with(json!({"boat": {"crew": [["Åsa", "Bo"]], "a b": 1}, "n": 1})).gives(&[
        ("boat.crew.0.1", json!("Bo")),
        ("boat['crew'][0][n - 1].length", json!(3)),
        ("boat.crew[0].length", json!(2)),
        ("boat['a b']", json!(1)),
        ("[[4, 5]].0.1", json!(5)),
        (
            "[boat.sail.area, boat.crew[7], boat.crew[-1], boat.crew[0.5], boat[x], n.length]",
            json!(vec![Json::Null; 6]),
        ),
    ]);
}

#[test]
fn session_and_locale_prefixes_resolve() {
    let variables = json!({"x": {"y": 2}, "session.channel": "voice", "session.interaction": {"current": "en"}});
    World::with(variables).gives(&[
        ("[session.x.y, session['x'].y, session.data.values.x.y]", json!([2, 2, 2])),
        ("[session.channel, session.interaction.current]", json!(["voice", "en"])),
        ("locale.HELLO", json!("<HELLO>")),
    ]);
    World::with(json!({"locale": {"HELLO": "own"}})).gives(&[("locale.HELLO", json!("own"))]);
}

#[test]
fn only_empty_things_and_the_word_false_are_false() {
    World::default().decides(true, &["!false", "!0", "!''", "!'false'", "!null", "![]", "!{}"]);
    World::default().decides(false, &["!'0'", "!'False'", "!' '", "![0]", "!{a: null}", "!-1"]);
}

#[test]
fn logic_stops_early_and_gives_booleans() {
    World::default().decides(true, &["'a' OR 1 / 0", "0 IMPLIES 1 / 0", "1 AND 'x'", "true ? true : 1 / 0"]);
    World::default().decides(false, &["0 AND 1 / 0", "null OR ''"]);
}

#[test]
fn everything_but_null_is_set() {
    World::default()
        .decides(true, &["'' IS SET", "0 IS SET", "false IS SET", "[] IS SET", "x.y IS NOT SET", "has([])"]);
    World::default().decides(false, &["x IS SET", "has(x.y)", "'4' is_number"]);
    World::default().decides(true, &["4 is_number"]);
}

#[test]
fn arithmetic_takes_values_as_numbers() {
    let mut world = World::default();
    world.gives(&[
        ("' 2.5 ' * 2", json!(5)),
        ("true + true", json!(2)),
        ("[7, 8, 9] - null", json!(3)),
        ("'4' + 2", json!(6)),
        ("null + null", json!(0)),
        ("-'3'", json!(-3)),
        ("-7 % 4", json!(-3)),
    ]);
    world.fails("not a number", &["'a' + 1", "'' * 1", "{} - 1", "'1e3' * 1", "'inf' * 1", "'1,000' * 1"]);
    world.fails("zero", &["1 / 0", "1 % x"]);
}

#[test]
fn plus_joins_lists_and_strings() {
    World::default().gives(&[("[1] + [2]", json!([1, 2])), ("'4' + '2'", json!("42")), ("x + 'a' + x", json!("a"))]);
}

#[test]
fn equality_crosses_types_only_through_strings() {
    let equal =
        ["x == null", "5 == ' 05.0'", "'true' == true", "[1, {a: 2, b: 3}] == ['1', {b: 3, a: 2}]", "'a' != 'A'"];
    World::default().decides(true, &equal);
    let different = ["x == ''", "x == 0", "x == false", "'05' == '5'", "1 == true", "0 == ''", "[1] == 1", "[] == {}"];
    World::default().decides(false, &different);
}

#[test]
fn order_is_by_number_then_instant_then_code_point() {
    let mut world = World::default();
    world.decides(true, &["'8' < '11'", "x < 1", "[1, 2] >= 2", "'Z' < 'a'", "'2030-01-31' <= '2030-02-01'"]);
    world.decides(true, &["'2030-01-01T09:00:00+05:00' < '2030-01-01T05:00:00Z'"]);
    world.fails("no order", &["'a' < 1", "{} > 0", "x < 'a'"]);
}

#[test]
fn membership_is_of_items_or_keys() {
    World::default().decides(true, &["2 IN ['2']", "'k' in {k: null}", "3 NOT IN [1]", "'a' not in 'abc'"]);
    World::default().decides(false, &["'a' IN 'abc'", "1 IN x", "x IN {'': 1}"]);
}

#[test]
fn text_tests_need_a_string_on_the_left() {
    World::default().decides(true, &["'tent 4' CONTAINS 4", "'tent' STARTSWITH 'te'", "'tent'.endsWith('nt')"]);
    World::default()
        .decides(false, &["'tent' contains 'T'", "['a'] contains 'a'", "12 startsWith 1", "'a' contains x"]);
}

#[test]
fn matches_searches_and_keeps_its_groups() {
    let mut world = World::with(json!({"said": "Gate B/12", "re": "^G", "matches": 6}));
    world.decides(false, &["said matches /gate/", "said matches '('", "'٤' matches /\\d/", "4 matches /4/"]);
    world.decides(true, &["said matches /gate/i", "said.matches(/[/]\\d/)", "said MATCHES re", "matches / 2 == 3"]);
    world.decides(true, &[r"said matches /(?P<hall>\w)\/(\d+)(x)?/ AND match.2 == 12"]);
    world.gives(&[("[match.0, match.1, match.hall, match.3]", json!(["B/12", "B", "B", null]))]);
}

#[test]
fn an_error_points_at_the_part_that_failed() {
    let source = "NOT (3 > 8 / 0)";
    assert_eq!(underlined(source, World::default().eval(source).unwrap_err().span), "8 / 0");
}

#[test]
fn bound_names_hide_outer_ones() {
    let mut world = World::with(json!({"a": 1, "b": 2}));
    let mut bound = Bound { outer: &mut world, names: &[("a", Value::from(10.0))] };
    assert_eq!(valid("a + b", Expr::parse).value(&mut bound), Some(Value::from(12.0)));
}

#[test]
fn arguments_may_be_named() {
    let arguments = valid("size, 'a, b', to: x ? 1 : 2,", Expr::parse_arguments);
    let names: Vec<_> = arguments.iter().map(|(name, _)| name.as_deref()).collect();
    assert_eq!(names, [None, None, Some("to")]);
    assert!(valid(" ", Expr::parse_arguments).is_empty());
}

#[test]
fn paths_and_constants_are_known_without_evaluating() {
    let path = |source| valid(source, Expr::parse_value).as_path().map(|names| names.join("."));
    assert_eq!(["a.b[0]", "'{{ session.a.b.0 }}'"].map(path), [Some("a.b.0".to_owned()), Some("a.b.0".to_owned())]);
    assert_eq!(["a + 1", "'{{a}}!'"].map(path), [None, None]);

    let constant = |source| valid(source, Expr::parse_value).as_constant().map(|value| value.to_json());
    assert_eq!(["{a: [-1, 'x']}", "[a]"].map(constant), [Some(json!({"a": [-1, "x"]})), None]);

    let mut read = Vec::new();
    let expr = valid("a.b[c] + '{{#each d}}{{this}}{{e}}{{/each}}'", Expr::parse_value);
    expr.each_path(&mut |names, _| read.push(names.join(".")));
    assert_eq!(read, ["a.b", "c", "d", "e"]);
}
