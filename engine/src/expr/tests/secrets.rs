use super::*;
use crate::expr::function::Function;

fn world() -> World {
    World::with(json!({"table": {"739184": "739184"}}))
        .hiding("pin", json!("739184"), &Mask::Replace("pin".into()))
        .hiding("cards", json!([{"no": "739184"}]), &Mask::Redact)
}

#[test]
fn conditions_see_the_value() {
    world().decides(true, &["pin == 739184", "pin > 5", "pin startsWith '73'", "pin IN ['739184']", "IS_STRING(pin)"]);
}

#[test]
fn a_copy_keeps_its_display() {
    world().gives(&[("[pin, '{{pin}}', COALESCE(x, pin), IF(1, pin, 2), ([pin] + [1]).0]", json!(vec!["[PIN]"; 5]))]);
}

#[test]
fn a_computed_value_is_sensitive_and_still_right() {
    let rows = [
        ("pin - 4", json!(739_180)),
        ("-pin", json!(-739_184)),
        ("pin + 'x'", json!("739184x")),
        ("pin.length", json!(6)),
        ("cards.0.no", json!("739184")),
        ("table[pin]", json!("739184")),
        ("JOIN([1, pin], '')", json!("1739184")),
        ("MASK('ab', '', pin)", json!("77")),
        ("pin matches /^(..)/ ? match.1 : 0", json!("73")),
    ];
    for (source, revealed) in rows {
        let value = world().eval(source).unwrap();
        assert_eq!((value.shown().as_str(), value.to_json_revealed()), ("[REDACTED]", revealed), "{source}");
    }
}

#[test]
fn scores_and_masks_may_show() {
    world().gives(&[(
        "[MASK(pin, '0*2'), MATCH_SCORE(pin, 739185), MATCH_RESULT(pin, 1)]",
        json!(["****84", 50, "mismatch"]),
    )]);
}

#[test]
fn a_text_that_holds_a_secret_shows_its_mask() {
    let value = world().eval("'No. {{pin}}.'").unwrap();
    assert_eq!((value.shown().as_str(), value.to_json_revealed()), ("No. [PIN].", json!("No. 739184.")));
    world().says(&[
        ("{{pin}} {{pin | lower}} {{[pin]}}", "[PIN] [REDACTED] [\n  \"[PIN]\"\n]"),
        ("{{#each cards}}{{no}} {{this}}{{/each}}", "[REDACTED] [REDACTED]"),
    ]);
}

#[test]
fn no_function_shows_a_secret() {
    let arguments = ["pin", "cards", "[pin]", "{no: pin}", "[{no: pin}]", "'no'", "'.+'", "9"];
    let mut lists = vec![String::new()];
    for length in 0..3 {
        let shorter = lists.iter().filter(|list| list.matches(';').count() == length);
        lists.extend(shorter.flat_map(|list| arguments.map(|next| format!("{list}{next};"))).collect::<Vec<_>>());
    }
    let mut world = world();
    for function in Function::names().filter_map(Function::named) {
        for list in lists.iter().filter(|list| function.arity.contains(&list.matches(';').count())) {
            let source = format!("{}({})", function.name, list.replace(';', ","));
            // An unknown kind or zone would end the call before it read its other arguments.
            let source = match function.name {
                "SAY" => source.replace("'no'", "'spell'").replace("'.+'", "'list'"),
                "FORMAT_DATE" => source.replace("'no'", "'UTC'").replace("'.+'", "'Europe/Oslo'"),
                _ => source,
            };
            let seen = format!(
                "{:?}",
                parse(&source, Expr::parse_value).0.eval(&mut world).map(|value| (value.shown(), value))
            );
            assert!(!seen.contains("739") && !seen.contains("7 3 9"), "{source}: {seen}");
        }
    }
}
