use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn nest(open: &str, inside: &str, close: &str, levels: usize) -> String {
    format!("{}{inside}{}", open.repeat(levels), close.repeat(levels))
}

fn codes<T>(source: &str, parser: Parse<T>) -> Vec<Code> {
    problems(source, parser).into_iter().map(|(code, _)| code).collect()
}

#[test]
fn sixty_four_levels_run_and_more_are_refused() {
    let forms = [("(", ")"), ("[", "]"), ("!", ""), ("ABS(", ")"), ("{a:", "}"), ("", ".trim()"), ("1?", ":1")];
    for (open, close) in forms {
        assert!(World::default().eval(&nest(open, "'1'", close, 64)).is_ok(), "{open}{close}");
        for levels in [65, 5_000] {
            assert_eq!(codes(&nest(open, "'1'", close, levels), Condition::parse), [Code::CelExpressionLimit]);
        }
    }
}

#[test]
fn the_deepest_inputs_fit_a_test_threads_stack() {
    let every_level = |inside: &str| nest("1 == ABS(", inside, ")", 64);
    let source = every_level(&format!("'{{{{{}}}}}'", every_level("1")));
    assert_eq!(codes(&source, Expr::parse_value), [Code::CelExpressionLimit]);
    let source = nest("0 IMPLIES 1 OR 1 AND 1 == 1 + 1 * ABS(", "1", ")", 64);
    assert_eq!(codes(&source, Expr::parse), [Code::CelExpressionLimit]);

    let template = nest("{{#each [1]}}", &format!("{{{{{}}}}}", nest("ABS(", "1", ")", 64)), "{{/each}}", 64);
    World::default().gives(&[(&nest("ABS(", &format!("'{template}'"), ")", 64), json!(1))]);
    assert_eq!(codes(&nest("{{#if 1}}", "", "{{/if}}", 65), Template::parse), [Code::LimitExceeded]);
}

#[test]
fn a_run_of_operators_is_one_level() {
    World::default().gives(&[
        (&nest("", "0", " + 2 - 1", 2_000), json!(2_000)),
        (&nest("0 OR ", "1", "", 4_000), json!(true)),
        (&nest("1 IMPLIES ", "0", "", 4_000), json!(false)),
        (&nest("0 ? 1 : ", "2", "", 2_000), json!(2)),
    ]);
}

#[test]
fn long_expressions_are_refused() {
    let long_string = nest("'", &"é".repeat(65_535), "'", 1);
    assert_eq!(codes(&nest("1+", "1", "", 4_096), Expr::parse), [Code::CelExpressionLimit]);
    assert_eq!(codes(&long_string, Expr::parse), [Code::CelExpressionLimit]);
    assert_eq!(codes(&nest("{{", &long_string, "}}", 1), Template::parse), [Code::CelExpressionLimit]);
}

#[test]
fn results_stay_within_the_value_limits() {
    let mut world = World::with(json!({"long": "é".repeat(100_000), "many": vec![0; 60_000], "huge": 1e308}));
    world.gives(&[("LENGTH(REPEAT('é', 100000))", json!(100_000)), ("REPEAT('', huge)", json!(""))]);
    let too_long = ["long + 'a'", "REPEAT('ab', huge)", "PAD_END('', huge)", "UNIQUE_ID(huge)", "'{{long}}a'"];
    world.fails("longer than", &too_long);
    world
        .fails("longer than", &["REPLACE(long, 'é', long)", "JOIN(many, long)", "REGEX_REPLACE(long, '(.+)', '$1$1')"]);
    world.fails("too much work", &["REGEX_REPLACE(long, '.', '')"]);
    world.fails("items", &["many + many", "[many, many]"]);
    world.fails("4 MB", &[&format!("[{}]", "long,".repeat(30))]);
    world.fails("too large", &["huge * 10", "MUL(huge, huge)"]);
}

#[test]
fn a_message_is_cut_at_its_limits() {
    let mut world = World::with(json!({"many": vec!["é"; 1_000]}));
    assert_eq!(world.render(&nest("{{#each many}}", "{{this}}ab", "{{/each}}", 3)).chars().count(), 100_000);
    assert_eq!(world.render(&format!("a{}b", nest("{{#each many}}", "", "{{/each}}", 5))), "a");
    assert_eq!(world.render("{{#each many}}{{#if REPEAT('a', 99999)}}{{/if}}{{/each}}b"), "");
    let causes: Vec<_> = world.errors.iter().map(|error| error.message.rsplit(' ').next().unwrap()).collect();
    assert_eq!(causes, ["characters", "#each", "work"]);
}

const PIECES: &[&str] = &[
    "{{",
    "}}",
    "{{#if ",
    "{{#each ",
    "{{else}}",
    "{{/if}}",
    "{{/each}}",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "'",
    "\"",
    "\\",
    "/",
    ".",
    ",",
    ":",
    "?",
    "|",
    "!",
    "-",
    "+",
    "==",
    "<",
    " ",
    "\n",
    "é",
    "“",
    "@index",
    "@",
    "0",
    "1.5",
    "a",
    "tags",
    "session",
    "abl",
    " matches ",
    " IS SET",
    " NOT ",
    " IN ",
    " AND ",
    "SPLIT(",
    "MASK(",
    "has(",
    "'a'",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_parses_and_runs_with_spans_inside_it(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..9)) {
        let source = pieces.concat();
        let mut world = World::with(json!({"a": "é1", "tags": [1, {"a": 2}]}));
        let (condition, mut report) = parse(&source, Condition::parse);
        let (value, of_value) = parse(&source, Expr::parse_value);
        let (template, of_template) = parse(&source, Template::parse);
        condition.holds(&mut world);
        value.value(&mut world);
        template.render(&mut world);
        report.problems.extend(of_value.problems.into_iter().chain(of_template.problems));
        for span in report.problems.iter().map(|problem| problem.span).chain(world.errors.iter().map(|error| error.span)) {
            prop_assert!(source.get(span.bytes()).is_some());
        }
    }
}
