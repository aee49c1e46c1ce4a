//! Compiles one part of a document, for the tests of how an agent presents itself.

use std::sync::Arc;

use super::catalogues::Catalogues;
use super::context::Context;
use super::{messages, secure, voice};
use crate::diagnostic::Report;
use crate::expr::{EvalError, Scope};
use crate::program::{Message, Messages, RichContent, SecureInput, Voice};
use crate::source::{Source, SourceMap, Span};
use crate::syntax::{self, Keys, Node};
use crate::time::Timestamp;
use crate::value::{Object, Value};

/// The keys of one step, one field's `FIELD:` block and an agent's sections, all written at column 0.
pub(crate) struct Fragment {
    pub(crate) message: Message,
    pub(crate) controls: Option<Arc<RichContent>>,
    pub(crate) field: Voice,
    pub(crate) step: Voice,
    pub(crate) agent: Voice,
    pub(crate) messages: Messages,
    pub(crate) secure: Option<SecureInput>,
    /// Each as its code, a space and the text that it underlines.
    pub(crate) problems: Vec<String>,
}

impl Fragment {
    #[track_caller]
    pub(crate) fn clean(text: &str) -> Fragment {
        let fragment = Self::read(text, &[]);
        assert_eq!(fragment.problems, [""; 0]);
        fragment
    }

    pub(crate) fn problems(text: &str) -> Vec<String> {
        Self::read(text, &[]).problems
    }

    /// The agent is `Desk`. `files` are names and texts.
    pub(crate) fn read(text: &str, files: &[(&str, &str)]) -> Fragment {
        let texts = [&[("desk.abl", text)], files].concat();
        let sources = SourceMap::new(texts.iter().map(|&(name, text)| Source::new(name, text)).collect());
        let mut report = Report::default();
        let catalogues = Catalogues::read(&sources.sources().collect::<Vec<_>>(), &mut report);
        let document = syntax::parse(0, text, &mut report).remove(0);
        let mut fragment = Self::compile(&document.sections, &catalogues, &mut Context::new(&mut report));
        document.report_unread(&mut report);
        for problem in report.finish(&sources, crate::syntax::form_of) {
            let (_, text) = texts.iter().find(|(name, _)| *name == problem.location.file).unwrap();
            fragment.problems.push(format!("{} {}", problem.code, text.get(problem.bytes).unwrap()));
        }
        fragment
    }

    fn compile(sections: &[Node], catalogues: &Catalogues, cx: &mut Context) -> Fragment {
        let entries =
            sections.iter().flat_map(|node| if node.is_item() { node.entries(|_| false) } else { vec![node] });
        let mut keys = Keys::new(entries);
        keys.take("TEMPLATES").inspect(|section| messages::read_templates(section, cx));
        let field = keys.take("FIELD");
        let of_field = |key| field.and_then(|field| field.child(key));
        let execution_voice = keys.take("EXECUTION").and_then(|section| section.child("voice"));
        let step = voice::of_step(&mut keys, cx);
        let fragment = Fragment {
            controls: field.and_then(|_| messages::controls(&mut keys, cx)),
            message: messages::respond(&mut keys, cx).unwrap_or_default().with_step_speech(&step),
            field: voice::of_field(of_field("VOICE"), of_field("ASR"), of_field("DTMF"), cx),
            step,
            agent: voice::of_agent(keys.take("CONVERSATION"), execution_voice, cx),
            messages: messages::read_messages(keys.take("MESSAGES"), "Desk", catalogues, cx),
            secure: keys.take("SECURE_INPUT").map(|block| secure::read(block, cx).0),
            problems: Vec::new(),
        };
        secure::refuse_references(cx);
        keys.finish(cx.report);
        fragment
    }

    pub(crate) fn layers(&self) -> [&Voice; 3] {
        [&self.field, &self.step, &self.agent]
    }
}

/// A scope that holds only variables.
#[derive(Default)]
pub(crate) struct PlainScope {
    pub(crate) values: Object,
    pub(crate) errors: Vec<&'static str>,
}

impl PlainScope {
    pub(crate) fn of(json: serde_json::Value) -> PlainScope {
        PlainScope { values: Value::from_json(&json).unwrap().as_object().unwrap().clone(), errors: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &str, value: Value) -> PlainScope {
        self.values.insert(name.into(), value);
        self
    }
}

impl Scope for PlainScope {
    fn variable(&mut self, name: &str) -> Value {
        self.values.get(name).cloned().unwrap_or_default()
    }

    fn locale_text(&mut self, _: &str) -> Value {
        Value::Null
    }

    fn now(&self) -> Timestamp {
        Timestamp::default()
    }

    fn next_random(&mut self) -> u64 {
        0
    }

    fn matched(&mut self, _: Value) {}

    fn error(&mut self, error: EvalError) {
        self.errors.push(error.message);
    }

    fn printed_unset(&mut self, _: Span) {}
}
