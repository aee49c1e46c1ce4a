//! The examples of `explain` are the compiler's test of every code.

use std::fmt::Write;

use gatherflow_engine::{Explanation, Source, explanations};

use crate::problems::{diagnostics, with_fixes};

#[test]
fn every_wrong_example_reports_its_code_with_a_help() {
    let mut reports = String::new();
    for Explanation { code, wrong, .. } in explanations() {
        let found = diagnostics(&wrong);
        assert!(found.iter().any(|diagnostic| diagnostic.code == code), "{code} is not among {found:#?}");
        writeln!(reports, "{code}").unwrap();
        for diagnostic in found {
            let file = wrong.iter().find(|file| file.name() == diagnostic.location.file).unwrap();
            let underlined = file.text().get(diagnostic.bytes).unwrap();
            let other = if diagnostic.code == code { String::new() } else { format!("{} ", diagnostic.code) };
            writeln!(reports, "  {other}«{underlined}» {}; {}", diagnostic.message, diagnostic.help.unwrap()).unwrap();
        }
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn every_right_example_has_nothing_to_report() {
    let faults =
        explanations().flat_map(|it| diagnostics(&it.right).into_iter().map(move |fault| (it.code, fault.to_string())));
    assert_eq!(faults.collect::<Vec<_>>(), []);
}

#[test]
fn fixing_a_wrong_example_leaves_nothing_to_report() {
    for Explanation { code, wrong, .. } in explanations().filter(has_fix) {
        assert_eq!(diagnostics(&with_fixes(&wrong)), [], "{code}");
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_no_report_and_survive_each_fix() {
    let saved = |files: &[Source], end: &str| -> Vec<Source> {
        let save = |file: &Source| Source::new(file.name(), format!("\u{feff}{}", file.text().replace('\n', end)));
        files.iter().map(save).collect()
    };
    let report = |files: &[Source]| diagnostics(files).iter().map(ToString::to_string).collect::<Vec<_>>();
    for Explanation { code, wrong, .. } in explanations() {
        for end in ["\r\n", "\r"] {
            assert_eq!(report(&saved(&wrong, end)), report(&wrong), "{code}");
            assert_eq!(with_fixes(&saved(&wrong, end)), saved(&with_fixes(&wrong), end), "{code}");
        }
    }
}

#[test]
fn the_manual_lists_every_code_as_explain_does() {
    let mut tables = String::new();
    for codes in explanations().collect::<Vec<_>>().chunk_by(|a, b| a.subject == b.subject) {
        write!(tables, "\n## {}\n\n| Code | Severity | Meaning |\n| --- | --- | --- |\n", codes[0].subject).unwrap();
        for it in codes {
            let mark = if has_fix(it) { " (fix)" } else { "" };
            writeln!(tables, "| `{}` | {}{mark} | {} |", it.code, it.severity, it.summary).unwrap();
        }
    }
    let page = include_str!("../../../docs/diagnostics.md").replace('\r', "");
    assert!(page.ends_with(&tables), "docs/diagnostics.md must end with:\n{tables}");
}

fn has_fix(explanation: &Explanation) -> bool {
    diagnostics(&explanation.wrong).iter().any(|found| found.code == explanation.code && found.fix.is_some())
}
