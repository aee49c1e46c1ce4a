//! Intents whose examples cannot route a request.

use super::Subject;
use crate::diagnostic::{Code, Report};
use crate::language;

/// Many intents that are all alike would flood the report.
const MOST_PAIRS: usize = 20;

/// This is also where the classifier is trained, so that no caller waits for it.
pub(super) fn indistinct_examples(subject: &Subject, report: &mut Report) {
    let Some(intents) = &subject.agent.intents else { return };
    let language = subject.agent.settings.language.as_deref().map_or(language::DEFAULT, language::for_locale);
    for (earlier, later) in intents.train(language).into_iter().take(MOST_PAIRS) {
        let message = format!("the examples of `{}` cannot be told from those of `{}`", later.name, earlier.name);
        report
            .add(Code::IndistinctIntents, later.span, message)
            .help("give each examples with words of its own, or make them one intent");
    }
}
