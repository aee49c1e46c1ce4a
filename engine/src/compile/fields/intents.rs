//! `INTENTS` and `NLU`: the categories of a message, and the words that suggest each.

use indexmap::{IndexMap, IndexSet};

use super::entities::one_line_list;
use super::named::{self, Layout};
use super::{keyword, texts};
use crate::compile::words::is_name;
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node};
use crate::understand::{IntentSpec, Intents};
use crate::value::Name;

/// Training time grows with the cube of the examples.
const MAX_EXAMPLES: usize = 3000;
const MAX_TRAINED_INTENTS: usize = 200;

const MODEL_KEYS: &[&str] = &[
    "embeddings",
    "glossary",
    "models",
    "languages",
    "default_language",
    "allow_code_switching",
    "language_models",
    "evaluation",
    "config_file",
    "examples_file",
];

/// The parts of the `NLU` section.
#[derive(Default)]
pub(super) struct Nlu<'n> {
    pub(super) entities: Option<&'n Node>,
    categories: Option<&'n Node>,
    intents: Option<&'n Node>,
}

impl<'n> Nlu<'n> {
    pub(super) fn read(section: Option<&'n Node>, report: &mut Report) -> Self {
        let Some(section) = section else { return Self::default() };
        if section.has_value() {
            let help = "write `categories:` or `entities:` below it";
            report.add(Code::InvalidValue, section.value_span(), "`NLU` takes a block of keys").help(help);
        }
        let mut keys = Keys::of(section);
        let [entities, categories, intents] = ["entities", "categories", "intents"].map(|key| keys.take(key));
        keys.ignore(MODEL_KEYS, report);
        keys.finish(report);
        // Examples have no portable form, so whoever writes them has made that choice.
        let has_examples = |list: &Node| list.children().iter().any(|intent| intent.child("examples").is_some());
        if let Some(intents) = intents.filter(|list| !has_examples(list)) {
            let help = "put keywords under `categories:` if the flow must also run there";
            report.add(Code::NluIntentsNotPortable, intents.span(), "upstream ignores `intents` under NLU").help(help);
        }
        Self { entities, categories, intents }
    }
}

#[derive(Default)]
struct Categories {
    by_name: IndexMap<Name, IntentSpec>,
    /// `LEXICAL_FALLBACK: never`.
    is_off: bool,
}

/// The matcher, and the name of every category.
pub(super) fn read(section: Option<&Node>, nlu: &Nlu, report: &mut Report) -> (Intents, IndexSet<Name>) {
    let mut categories = Categories::default();
    if let Some(section) = section {
        categories.read_declarations(section, report);
    }
    categories.read_nlu(nlu, report);
    let names = categories.by_name.keys().cloned().collect();
    (categories.into_intents(report), names)
}

impl Categories {
    fn read_declarations(&mut self, section: &Node, report: &mut Report) {
        const IS_OFF: &[(&str, bool)] = &[("when_unavailable", false), ("always", false), ("never", true)];
        if section.has_value() {
            report_dropped(section, "categories cannot be listed on the line of `INTENTS:`", report);
        }
        for child in section.children() {
            if child.is("lexical_fallback") {
                self.is_off = keyword(child, IS_OFF, Code::UnknownLexicalFallback, "", report).unwrap_or_default();
            } else if let Some((name, description)) = declared(child, report) {
                if self.by_name.contains_key(name.text()) {
                    let message = format!("the category `{}` is already declared", name.text());
                    report.add(Code::DuplicateIntent, name.span(), message).help("remove one of them");
                }
                self.category(&name).description = description;
            }
        }
    }

    fn read_nlu(&mut self, nlu: &Nlu, report: &mut Report) {
        for block in named::blocks(nlu.categories, Layout::List, report) {
            let mut keys = Keys::new(block.properties);
            let category = self.category(&block.name);
            describe(category, &mut keys, report);
            category.keywords = patterns(&mut keys, report);
            keys.finish(report);
        }
        for block in named::blocks(nlu.intents, Layout::List, report) {
            let mut keys = Keys::new(block.properties);
            let category = self.category(&block.name);
            describe(category, &mut keys, report);
            category.patterns = patterns(&mut keys, report);
            category.examples = keys.take("examples").map(|node| texts(node, report)).unwrap_or_default();
            keys.ignore(&["examples_file"], report);
            keys.finish(report);
        }
    }

    fn category(&mut self, name: &Snippet) -> &mut IntentSpec {
        let value = IntentSpec { name: name.text().into(), span: name.span(), ..IntentSpec::default() };
        self.by_name.entry(value.name.clone()).or_insert(value)
    }

    fn into_intents(self, report: &mut Report) -> Intents {
        if self.is_off {
            return Intents::default();
        }
        let (mut examples, mut trained) = (0, 0);
        for (name, category) in &self.by_name {
            examples += category.examples.len();
            trained += usize::from(!category.examples.is_empty());
            if examples > MAX_EXAMPLES || trained > MAX_TRAINED_INTENTS {
                let message =
                    format!("an agent takes at most {MAX_EXAMPLES} examples, of {MAX_TRAINED_INTENTS} intents");
                report
                    .add(Code::LimitExceeded, category.span, message)
                    .help("keep ten to thirty varied examples of each");
                return Intents::default();
            }
            if category.is_matched_by_name() {
                let message = format!("`{name}` has no keywords, so without a model it is matched by its name");
                report
                    .add(Code::NeedsModel, category.span, message)
                    .help("give it `PATTERNS` under `NLU: categories:`");
            }
        }
        Intents::new(self.by_name.into_values().collect())
    }
}

/// `name` or `name: "description"`, with or without a dash. In YAML also `- name: x`.
fn declared(node: &Node, report: &mut Report) -> Option<(Snippet, Option<String>)> {
    let is_yaml = node.form() == DocumentForm::Yaml;
    if let Some(name) = (is_yaml && node.is_item()).then(|| node.child("name")).flatten() {
        return Some((name.word(report), node.child("description").and_then(description)));
    }
    let (entry, beside) = if node.is_item() { node.children().split_first()? } else { (node, &[][..]) };
    let has_key = !entry.key().is_empty();
    let name = if has_key { entry.name() } else { entry.word(report) };
    let cause = if !is_name(name.text()) {
        "a category's name holds only letters, digits and `_`"
    } else if !entry.children().is_empty() || !beside.is_empty() {
        "a category takes no block of keys"
    } else if has_key && entry.has_value() && !entry.is_quoted() && !is_yaml {
        "a category's description must be quoted"
    } else {
        return Some((name, Some(entry).filter(|_| has_key).and_then(description)));
    };
    report_dropped(entry, cause, report);
    None
}

fn report_dropped(entry: &Node, cause: &str, report: &mut Report) {
    let help = "write `name: \"description\"` on a line of its own, and put keywords under NLU";
    report.add(Code::IntentDropped, entry.span(), format!("this entry is dropped: {cause}")).help(help);
}

/// Prose, so it draws none of the warnings that a message would.
fn description(node: &Node) -> Option<String> {
    let text = node.has_value().then(|| node.text(&mut Report::default()))?;
    Some(text.text().trim().to_owned()).filter(|text| !text.is_empty())
}

fn describe(category: &mut IntentSpec, keys: &mut Keys, report: &mut Report) {
    let written = keys.take_prose("description", report).and_then(description);
    category.description = written.or(category.description.take());
}

fn patterns(keys: &mut Keys, report: &mut Report) -> Vec<String> {
    let patterns = keys.take("patterns").map(|node| one_line_list(node, report)).unwrap_or_default();
    patterns.iter().map(|pattern| pattern.text().to_owned()).collect()
}
