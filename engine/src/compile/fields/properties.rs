//! What a field's keys say, before defaults apply, and how a step's field inherits them.

use std::sync::Arc;

use regex::Regex;

use super::activation::{self, Mode};
use super::checks::Checks;
use super::declaration::{Declaration, Shorthand};
use super::menu::MenuKeys;
use super::privacy::Privacy;
use super::rules::{self, Validate, ValidationProcess};
use super::semantics::{self, Semantics};
use super::{FieldPlace, Written, dependencies, keyword, texts};
use crate::compile::context::Context;
use crate::compile::voice;
use crate::diagnostic::{Code, Report};
use crate::program::{Voice, Writers};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};
use crate::understand::{Choices, FieldType};

/// Keys for upstream's own channels, with no effect on collection.
const INERT_KEYS: [&str; 3] = ["rich_content", "armable", "asr_timeout_ms"];

/// `None` is a key that is not set, which a step's field inherits.
#[derive(Clone, Default)]
pub(super) struct Properties<'n> {
    pub(super) prompt: Option<&'n Node>,
    pub(super) message_key: Option<&'n Node>,
    pub(super) help: Option<&'n Node>,
    pub(super) extract_only: Option<Written<bool>>,
    pub(super) required: Option<bool>,
    pub(super) default: Option<Span>,

    pub(super) kind: Option<Written<FieldType>>,
    pub(super) options: Option<Written<Choices>>,
    pub(super) menu: MenuKeys,
    pub(super) entity_ref: Option<Snippet>,
    pub(super) list: Option<Written<bool>>,
    pub(super) range: Option<Written<bool>>,
    pub(super) semantics: Option<Arc<Semantics>>,

    pub(super) validate: Option<Written<Validate>>,
    pub(super) process: Option<Written<ValidationProcess>>,
    pub(super) retry_prompt: Option<&'n Node>,
    pub(super) max_retries: Option<Written<u32>>,
    pub(super) checks: Checks,

    pub(super) pattern: Option<Regex>,
    pub(super) group: Option<u32>,
    pub(super) strategy: Option<Written<Strategy>>,
    pub(super) description: Option<String>,
    pub(super) hints: Option<Vec<String>>,
    pub(super) preferences: Option<bool>,

    pub(super) infer: Option<Written<bool>>,
    pub(super) infer_confidence: Option<Written<f64>>,
    pub(super) infer_confirm: Option<Written<bool>>,

    pub(super) activation: Option<Mode>,
    pub(super) depends_on: Option<Written<Vec<Snippet>>>,
    pub(super) writers: Option<Writers>,

    pub(super) privacy: Privacy,
    /// Never inherited.
    pub(super) voice: Voice,
    /// Where `ASR` and `DTMF` are written.
    pub(super) listening_keys: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    Auto,
    Hybrid,
    Model,
    Pattern,
}

/// Fills each named property of `$own` that is not set from `$parent`.
macro_rules! inherit {
    ($own:expr, $parent:expr; $($property:ident),+) => {
        $(if $own.$property.is_none() {
            $own.$property.clone_from(&$parent.$property);
        })+
    };
}
pub(super) use inherit;

impl<'n> Properties<'n> {
    pub(super) fn read(declaration: &Declaration<'n>, place: FieldPlace, cx: &mut Context) -> Self {
        let mut keys = Keys::new(declaration.properties.iter().copied()).without_camel_case();
        let mut own = Self { privacy: Privacy::read(&mut keys, place, cx.report), ..Self::default() };
        own.read_question(&mut keys, cx.report);
        own.read_type(&mut keys, cx.report);
        own.menu = MenuKeys::read(&mut keys, cx);
        own.read_rule(&mut keys, place, cx.report);
        own.checks = Checks::read(&mut keys, cx);
        own.read_extraction(&mut keys, cx.report);
        own.read_inference(&mut keys, cx.report);
        own.activation = keys.take("activation").map(|node| activation::mode(node, place, cx));
        own.depends_on = keys.take("depends_on").map(|node| dependencies::read(node, cx.report));
        own.writers = keys.take("satisfied_by").map(|node| activation::writers(node, cx.report));
        own.read_voice(&mut keys, place, cx);
        for key in INERT_KEYS {
            keys.take(key);
        }
        keys.withhold(&INERT_KEYS);
        keys.finish_as(Code::UnknownFieldKey, Code::DuplicateKey, cx.report);
        own
    }

    fn read_question(&mut self, keys: &mut Keys<'n>, report: &mut Report) {
        const MODES: &[(&str, bool)] = &[("ask", false), ("extract_only", true)];
        self.prompt = keys.take("prompt");
        self.message_key = keys.take("message_key");
        self.help = keys.take("help");
        self.extract_only = keys.take("prompt_mode").map(|node| {
            let mode = keyword(node, MODES, Code::GatherUnknownValue, ", so the field is asked", report);
            Written::at(node, mode.unwrap_or_default())
        });
        self.required = keys.take("required").map(|node| node.flag(report));
        self.default = keys.take("default").filter(|node| !node.data(report).is_null()).map(Node::span);
    }

    fn read_type(&mut self, keys: &mut Keys<'n>, report: &mut Report) {
        self.kind = keys.take("type").map(|node| Written::at(node, semantics::field_type(node, report)));
        self.options = keys.take("options").map(|node| Written::at(node, rules::options(node, report)));
        self.list = written_flag(keys.take("list"), report);
        self.range = written_flag(keys.take("range"), report);
        self.semantics = keys.take("semantics").map(|node| Arc::new(Semantics::read(node, report)));
        self.entity_ref = keys.take("entity_ref").map(|node| node.word(report));
        if self.entity_ref.is_some() {
            self.kind = self.kind.filter(|kind| kind.value != FieldType::String);
            let options = self.options.as_ref().map(|options| options.span);
            let rivals = [self.kind.map(|kind| kind.span), options, keys.take("values").map(Node::span)];
            for span in rivals.into_iter().flatten() {
                let message = "a field with `entity_ref` takes its type and values from the entity";
                report.add(Code::GatherEntityRefConflict, span, message).help("remove this key, or `entity_ref`");
            }
        }
    }

    fn read_rule(&mut self, keys: &mut Keys<'n>, place: FieldPlace, report: &mut Report) {
        let validate = keys.take_any(&["validate", "validation"]);
        self.validate = validate.map(|node| Written::at(node, Validate::read(node, place, report)));
        self.process = keys.take("validation_process").and_then(|node| rules::process(node, report));
        self.retry_prompt = keys.take("retry_prompt");
        self.max_retries = keys.take("max_retries").and_then(|node| {
            let is_negative = node.raw().parse().is_ok_and(|limit: i64| limit < 0);
            let limit = if is_negative { 0 } else { node.whole(0..=u32::MAX, report)? };
            Some(Written::at(node, limit.max(1)))
        });
    }

    fn read_extraction(&mut self, keys: &mut Keys<'n>, report: &mut Report) {
        self.pattern = keys.take("extraction_pattern").and_then(|node| rules::extraction_pattern(node, report));
        self.group = keys.take("extraction_group").and_then(|node| node.whole(0..=u32::MAX, report));
        self.strategy = keys.take("strategy").and_then(|node| strategy(node, report));
        self.description = keys.take("description").map(|node| node.text(report).text().to_owned());
        self.hints = keys.take("extraction_hints").map(|node| texts(node, report));
        self.preferences = keys.take("preferences").map(|node| node.flag(report));
    }

    fn read_inference(&mut self, keys: &mut Keys<'n>, report: &mut Report) {
        self.infer = written_flag(keys.take("infer"), report);
        self.infer_confirm = written_flag(keys.take("infer_confirm"), report);
        let confidence = keys.take("infer_confidence");
        self.infer_confidence = confidence.and_then(|node| Some(Written::at(node, node.number(report)?)));
        if let Some(confidence) = self.infer_confidence.filter(|confidence| !(0.0..=1.0).contains(&confidence.value)) {
            let message = "a confidence lies between 0 and 1, so this one accepts either everything or nothing";
            report.add(Code::GatherInferIgnored, confidence.span, message).help("write a fraction, such as `0.8`");
        }
    }

    fn read_voice(&mut self, keys: &mut Keys<'n>, place: FieldPlace, cx: &mut Context) {
        let [speech, asr, dtmf] = ["voice", "asr", "dtmf"].map(|key| keys.take(key));
        if place == FieldPlace::Step {
            self.voice = voice::of_field(speech, asr, dtmf, cx);
            self.listening_keys = asr.into_iter().chain(dtmf).map(Node::span).collect();
            return;
        }
        keys.withhold(&["voice", "asr", "dtmf"]);
        for node in [speech, asr, dtmf].into_iter().flatten() {
            let code = if node.is("asr") { Code::GatherAsrReasoningUnsupported } else { Code::UnknownFieldKey };
            let message = format!("`{}` has no effect on a top-level field, and is not inherited", node.key());
            cx.report.add(code, node.span(), message).help("move it to the field in a FLOW step");
        }
    }

    /// Applies the shorthand, and then the top-level field of the same name.
    pub(super) fn inherit(&mut self, declaration: &Declaration, parent: Option<&Self>, report: &mut Report) {
        if let Some(shorthand) = declaration.shorthand {
            self.apply_shorthand(shorthand, parent.filter(|_| declaration.properties.is_empty()), report);
        }
        let Some(parent) = parent else { return };
        if self.entity_ref.is_none() && self.options.is_none() {
            self.menu.inherit(&parent.menu);
        }
        if self.entity_ref.is_none() && !self.menu.has_list() {
            inherit!(self, parent; entity_ref, kind, options);
        }
        inherit!(self, parent; prompt, message_key, extract_only, required, default, list, range, semantics);
        inherit!(self, parent; validate, process, retry_prompt, max_retries, help);
        inherit!(self, parent; pattern, group, strategy, description, hints, preferences);
        inherit!(self, parent; infer, infer_confidence, infer_confirm, activation, depends_on, writers);
        self.checks.inherit(&parent.checks);
        self.privacy.inherit(&parent.privacy);
    }

    /// `prevailing` is the top-level field, if the shorthand stands alone and so does not override it.
    fn apply_shorthand(&mut self, shorthand: Written<Shorthand>, prevailing: Option<&Self>, report: &mut Report) {
        let required = shorthand.value == Shorthand::Required;
        if shorthand.value == Shorthand::Default {
            self.default.get_or_insert(shorthand.span);
        } else if let Some(parent) = prevailing {
            if parent.required.unwrap_or(true) != required {
                let message = "a shorthand alone does not override `required` of the top-level field";
                let help = format!("write `required: {required}` below it");
                report.add(Code::GatherRequiredNotOverridden, shorthand.span, message).help(help);
            }
            return;
        }
        self.required.get_or_insert(required);
    }
}

pub(super) fn strategy(node: &Node, report: &mut Report) -> Option<Written<Strategy>> {
    const STRATEGIES: &[(&str, Strategy)] = &[
        ("auto", Strategy::Auto),
        ("ml", Strategy::Auto),
        ("hybrid", Strategy::Hybrid),
        ("llm", Strategy::Model),
        ("pattern", Strategy::Pattern),
    ];
    let strategy = keyword(node, STRATEGIES, Code::UnknownStrategy, "", report)?;
    if strategy == Strategy::Model {
        let message = "without a model, `llm` reads replies as `auto` does";
        report
            .add(Code::NeedsModel, node.value_span(), message)
            .help("write `auto`, or give `serve` or `run` a model with `--model-url` and `--model`");
    }
    Some(Written::at(node, strategy))
}

fn written_flag(node: Option<&Node>, report: &mut Report) -> Option<Written<bool>> {
    node.map(|node| Written::at(node, node.flag(report)))
}

/// Where a flag is written, if it is true.
pub(super) fn if_true(flag: Option<Written<bool>>) -> Option<Span> {
    flag.filter(|flag| flag.value).map(|flag| flag.span)
}
