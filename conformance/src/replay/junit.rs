//! Outcomes as the JUnit XML that CI services show.

use std::collections::BTreeMap;
use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Outcome, Verdict};
use crate::files;
use crate::printable::printable;

/// A JUnit report, with a suite for each folder and a case for each fixture. It holds no times, so it is repeatable.
pub fn junit(outcomes: &[Outcome]) -> io::Result<String> {
    let mut suites = BTreeMap::new();
    for Outcome { path, verdict, .. } in outcomes {
        let folder = printable(&files::folder_of(path).to_string_lossy());
        let mut case =
            TestCase::new(printable(&path.file_name().unwrap_or_default().to_string_lossy()), status(verdict));
        case.set_classname(&folder);
        suites.entry(folder).or_insert_with_key(|folder| TestSuite::new(folder)).add_test_case(case);
    }
    Report::new("gatherflow replay").add_test_suites(suites.into_values()).to_string().map_err(io::Error::other)
}

fn status(verdict: &Verdict) -> TestCaseStatus {
    let (kind, report) = match verdict {
        Verdict::Passed | Verdict::Updated => return TestCaseStatus::success(),
        Verdict::Failed(report) => (NonSuccessKind::Failure, report.clone()),
        Verdict::Unusable(error) => (NonSuccessKind::Error, error.to_string()),
    };
    // XML has no way to write some characters, and quick-junit lets U+FFFE and U+FFFF through.
    let report = report.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(report.lines().next().unwrap_or_default()).set_description(&report);
    status
}
