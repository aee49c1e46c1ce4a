//! Some parts of an agent are compiled again for each step, so a small document could make a huge program.

use crate::diagnostic::{Code, Report};
use crate::source::Span;

const MAX_REPEATS: usize = 200_000;

/// Counts the copies in a program.
#[derive(Default)]
pub(super) struct Repeats(usize);

impl Repeats {
    /// Counts the copies that the step at `span` needs. False past the limit, which is reported once.
    pub(super) fn allow(&mut self, copies: usize, span: Span, report: &mut Report) -> bool {
        let was_within = self.0 <= MAX_REPEATS;
        self.0 = self.0.saturating_add(copies);
        if was_within && self.0 > MAX_REPEATS {
            let message = "by this step, `extract_only` fields and `ON_ERROR` handlers apply in over 200,000 places";
            report.add(Code::LimitExceeded, span, message).help("declare them only in the steps that need them");
        }
        self.0 <= MAX_REPEATS
    }
}
