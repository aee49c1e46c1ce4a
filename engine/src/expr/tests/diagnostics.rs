use super::*;
use crate::diagnostic::Edit;

#[track_caller]
fn reports<T>(parser: Parse<T>, code: Code, rows: &[(&str, &str)]) {
    rows.iter().for_each(|(source, part)| assert_eq!(problems(source, parser), [(code, *part)], "{source}"));
}

#[track_caller]
fn clean<T>(parser: Parse<T>, sources: &[&str]) {
    sources.iter().for_each(|source| assert_eq!(problems(source, parser), [], "{source}"));
}

#[test]
fn a_syntax_error_underlines_its_token() {
    let rows = [
        ("", ""),
        ("size = 1", "="),
        ("size == “a”", "“"),
        ("1 < size < 4", "<"),
        ("size +", "+"),
        ("size == 'a", "'a"),
        ("[1 2]", "2"),
        ("size matches /a/g", "/a/g"),
        ("size matches /a", "/"),
        ("{{size}}", "{"),
        ("1e3", "e3"),
    ];
    reports(Expr::parse, Code::InvalidCelSyntax, &rows);
    reports(Condition::parse, Code::InvalidCelSyntax, &[(r#""size == \"é\" === 1""#, "===")]);
}

#[test]
fn only_certain_slips_have_a_fix() {
    let fixed = |source: &str| {
        let Edit::Replace(span, replacement) = parse(source, Condition::parse).1.problems.remove(0).edit? else {
            return None;
        };
        let mut text = source.to_owned();
        text.replace_range(span.bytes(), &replacement);
        Some(text)
    };
    assert_eq!(fixed("size === 1").unwrap(), "size == 1");
    assert_eq!(fixed("'size > 1 or age'").unwrap(), "'size > 1 OR age'");
    assert_eq!(fixed("size => 1"), None);
}

#[test]
fn not_before_a_comparison_warns() {
    reports(Expr::parse, Code::NotPrecedence, &[("NOT size == 1", "NOT size"), ("age AND !size IN tags", "!size")]);
    clean(Expr::parse, &["NOT (size == 1)", "(NOT size) == true", "NOT size IS SET"]);
}

#[test]
fn doubtful_patterns_warn() {
    let rejected = [("size matches /(?=a)/", "/(?=a)/"), ("REGEX_EXTRACT(size, '(')", "'('")];
    reports(Expr::parse, Code::CelMatchPatternRejected, &rejected);
    reports(Expr::parse, Code::MatchesInfixLiteralAmbiguous, &[("size MATCHES 'big'", "'big'")]);
    reports(Expr::parse, Code::MatchesFunctionRegexLiteral, &[("MATCHES(size, '^b')", "'^b'")]);
    clean(Expr::parse, &["size matches '^b'", "size matches /big/", "MATCHES(size, 'a.b+c@d.org')"]);
}

#[test]
fn unresolved_calls_warn_with_the_right_spelling() {
    let rows = [("CONTAINS(size, 1)", "CONTAINS"), ("ROUND()", "ROUND"), ("has()", "has"), ("size.trim(1)", "trim")];
    reports(Expr::parse, Code::CelConditionUnresolvedCall, &rows);
    let help = |source| parse(source, Expr::parse).1.problems.remove(0).help.unwrap();
    assert_eq!(help("uper(size)"), "did you mean `UPPER`?");
    assert_eq!(help("STARTS_WITH(size, 1)"), "it is an operator: write `a startsWith b`");
    assert_eq!(help("ROUND()"), "give it 1 or 2");
}

#[test]
fn ignored_parts_are_reported() {
    reports(Expr::parse, Code::Ignored, &[("FORMAT_CURRENCY(1, 'EUR', 'de-DE')", "'de-DE'")]);
    reports(Expr::parse, Code::DuplicateKey, &[("{a: 1, 'a': 2}", "'a'")]);
}

#[test]
fn comparing_what_may_be_unset_warns() {
    let traps = ["size != ''", "'' != session.x", "age < 18", "18 >= age", "age <= size", "age > -1"];
    reports(Expr::parse, Code::UnsetCompared, &traps.map(|source| (source, source)));
    clean(Expr::parse, &["size IS SET AND size != ''", "has(age) && age < 18", "size < 5", "age > 17", "input != ''"]);
}

#[test]
fn declarations_decide_the_other_warnings() {
    reports(Expr::parse, Code::ContainsOnList, &[("tags contains 'a'", "tags contains 'a'")]);
    reports(Expr::parse, Code::UndefinedConditionVar, &[("sise.cm > 1", "sise.cm")]);
    reports(Expr::parse, Code::GatherDefaultNotStored, &[("colour == 'red'", "colour")]);
    clean(Expr::parse, &["session.anything", "error.type == intent.category", "tags.0 contains 'a'"]);

    let undefined = [("{{sise}}", "sise"), ("{{#each tags}}{{a}}{{else}}{{b}}{{/each}}", "b")];
    reports(Template::parse, Code::UndefinedTemplateVar, &undefined);
    reports(Expr::parse_value, Code::UndefinedTemplateVar, &[(r#""\"é\" {{sise}}""#, "sise")]);
    reports(Template::parse, Code::SingleBrace, &[("Size { size.cm }.", "{ size.cm }")]);
    clean(Template::parse, &["{smile} {\"size\": {{size}}}"]);
}

#[test]
fn a_broken_template_underlines_its_tag() {
    let rows = [
        ("a {{size", "{{"),
        ("{{size} or {{age}}", "{{"),
        ("{{#if size}}a", "{{#if size}}"),
        ("{{#if size}}{{/each}}", "{{/each}}"),
        ("{{/if}}", "{{/if}}"),
        ("{{else}}", "{{else}}"),
        ("{{#if size}}{{else if age}}{{/if}}", "{{else if age}}"),
        ("{{#with size}}", "{{#with size}}"),
        ("{{> footer}}", "{{> footer}}"),
        ("{{{size}}}", "{{{size}}"),
        ("{{size | title}}", "title"),
    ];
    reports(Template::parse, Code::TemplateSyntax, &rows);
    reports(Template::parse, Code::InvalidCelSyntax, &[("{{size age}}", "age"), ("{{}}", "}")]);
}
