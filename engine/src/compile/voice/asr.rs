//! Reads an `ASR` block and its vocabulary.

use super::MAX_WAIT_MS;
use super::settings::{block, choice, invalid, name, whole};
use crate::compile::content::sole_placeholder;
use crate::compile::context::Context;
use crate::diagnostic::Code;
use crate::expr::Expr;
use crate::program::{Asr, ByLanguage, HintTerms, VocabularyMode};
use crate::source::Span;
use crate::syntax::{Keys, Node};
use crate::value::{Object, Value, parse_number};

const MODES: [(&str, VocabularyMode); 3] =
    [("extend", VocabularyMode::Extend), ("replace", VocabularyMode::Replace), ("none", VocabularyMode::None)];

/// Variables whose values must not be sent to a speech vendor.
const PRIVATE_ROOTS: [&str; 8] =
    ["session", "config", "env", "user", "user_id", "session_id", "tenant_id", "project_id"];

pub(super) fn read(node: &Node, cx: &mut Context) -> Asr {
    let node = block(node, cx);
    let mut keys = Keys::of(&node);
    let (mode, terms) = keys.take("vocabulary").map(|node| vocabulary(node, cx)).unwrap_or_default();
    let asr = Asr {
        provider: keys.take("provider").and_then(|provider| name(provider, cx)),
        model: keys.take("model").and_then(|model| name(model, cx)),
        language: keys.take("language").and_then(|language| name(language, cx)),
        timeout_ms: keys.take("no_input_timeout_ms").and_then(|ms| whole(ms, 1000..=MAX_WAIT_MS, cx)),
        min_confidence: keys.take("min_confidence").and_then(|node| min_confidence(node, cx)),
        mode,
        terms,
    };
    keys.finish_as(Code::GatherAsrUnknownKey, Code::DuplicateKey, cx.report);
    asr
}

fn min_confidence(node: &Node, cx: &mut Context) -> Option<f64> {
    let floor = parse_number(node.word(cx.report).text()).filter(|floor| (0.0..=1.0).contains(floor));
    if floor.is_none() {
        invalid(node, "a confidence", "write a number from 0 to 1, such as 0.6", cx);
    }
    floor
}

fn vocabulary(node: &Node, cx: &mut Context) -> (VocabularyMode, ByLanguage<HintTerms>) {
    if node.has_value() || node.is_list() {
        invalid(node, "`mode` and `terms`", "put the words under `terms:`", cx);
        return Default::default();
    }
    let mut keys = Keys::of(node);
    let mode = keys.take("mode").and_then(|mode| choice(mode, &MODES, Code::VoiceInvalidValue, cx));
    let terms = keys.take("terms").map(|node| terms_by_language(node, cx));
    keys.finish_as(Code::GatherAsrUnknownKey, Code::DuplicateKey, cx.report);
    (mode.unwrap_or_default(), terms.unwrap_or_default())
}

fn terms_by_language(node: &Node, cx: &mut Context) -> ByLanguage<HintTerms> {
    if node.has_value() || node.is_list() {
        return ByLanguage::for_all(terms(node, cx));
    }
    let (strays, lists): (Vec<&Node>, Vec<&Node>) = node.children().iter().partition(|list| list.key().is_empty());
    // YAML reads an unquoted `{{path}}` as a map within a map.
    strays.iter().for_each(|stray| report_bad_binding(stray.span(), cx));
    ByLanguage(lists.into_iter().map(|list| (list.key().into(), terms(list, cx))).collect())
}

fn terms(node: &Node, cx: &mut Context) -> HintTerms {
    if node.raw().contains("{{") {
        return binding(node, cx).map_or(HintTerms::Written(Value::Null), HintTerms::Bound);
    }
    if node.has_value() {
        return HintTerms::Written(node.list(cx.report).iter().map(|word| word.text()).collect());
    }
    let (items, others): (Vec<&Node>, Vec<&Node>) = node.children().iter().partition(|child| child.is_item());
    Keys::new(others).finish_as(Code::GatherAsrUnknownKey, Code::DuplicateKey, cx.report);
    HintTerms::Written(items.into_iter().map(|item| term(item, cx)).collect())
}

fn term(item: &Node, cx: &mut Context) -> Value {
    if item.children().iter().all(|entry| entry.key().is_empty()) {
        return phrase(item, cx);
    }
    let mut keys = Keys::new(item.entries(|_| false));
    let mut term = Object::new();
    if let Some(node) = keys.take("phrase") {
        term.insert("phrase".into(), phrase(node, cx));
    } else {
        let help = "write a word, or `{ phrase: \"Bicester\", boost: 10 }`";
        cx.report.add(Code::VoiceInvalidValue, item.span(), "this term has no `phrase`").help(help);
    }
    term.extend(keys.take("boost").and_then(|node| boost(node, cx)).map(|boost| ("boost".into(), boost.into())));
    keys.finish_as(Code::GatherAsrUnknownKey, Code::DuplicateKey, cx.report);
    term.into()
}

fn phrase(node: &Node, cx: &mut Context) -> Value {
    let text = node.text(cx.report);
    if text.text().contains("{{") {
        report_bad_binding(text.span(), cx);
    }
    text.text().into()
}

fn boost(node: &Node, cx: &mut Context) -> Option<f64> {
    let boost = parse_number(node.word(cx.report).text()).filter(|boost| HintTerms::BOOSTS.contains(boost));
    if boost.is_none() {
        invalid(node, "a weight", "write a number from 0 to 100", cx);
    }
    boost
}

fn binding(node: &Node, cx: &mut Context) -> Option<Expr> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
    let path = sole_placeholder(&node.text(cx.report)).filter(|path| path.text().split('.').all(is_key));
    let Some(path) = path.filter(|_| node.is_quoted()) else {
        report_bad_binding(node.value_span(), cx);
        return None;
    };
    let root = path.text().split('.').next().unwrap_or_default();
    if root.starts_with('_') || PRIVATE_ROOTS.contains(&root) {
        cx.report
            .add(Code::GatherAsrTermsBindingForbidden, path.span(), format!("`{root}` is never sent to a recogniser"))
            .help("`SET` a variable to just the words that are needed, and name that");
    }
    Some(Expr::parse_value(&path, &mut cx.parsing()))
}

fn report_bad_binding(span: Span, cx: &mut Context) {
    cx.report
        .add(Code::GatherAsrTermsBindingInvalid, span, "a variable can only stand for a whole list of terms")
        .help("write exactly one quoted path, as in `terms: \"{{stops.names}}\"`");
}
