//! `INTENTS` and `NLU`: the categories of a message, and the words that suggest each.

use indexmap::{IndexMap, IndexSet};

use super::entities::one_line_list;
use super::named::{self, Layout};
use super::{Written, keyword, texts};
use crate::compile::words::is_name;
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::syntax::{Form, Keys, Node};
use crate::understand::{IntentSpec, Intents};
use crate::value::Name;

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
        if let Some(intents) = intents {
            let help = "put keywords under `categories:` if the flow must also run there";
            report.add(Code::NluIntentsNotPortable, intents.span(), "upstream ignores `intents` under NLU").help(help);
        }
        Self { entities, categories, intents }
    }
}

#[derive(Default)]
struct Categories {
    /// Each with the place where it is first named.
    by_name: IndexMap<Name, Written<IntentSpec>>,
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
            } else if let Some(name) = declared_name(child, report) {
                if self.by_name.contains_key(name.text()) {
                    let message = format!("the category `{}` is already declared", name.text());
                    report.add(Code::DuplicateIntent, name.span(), message).help("remove one of them");
                }
                self.category(&name);
            }
        }
    }

    fn read_nlu(&mut self, nlu: &Nlu, report: &mut Report) {
        for block in named::blocks(nlu.categories, Layout::List, report) {
            let mut keys = Keys::new(block.properties);
            self.category(&block.name).keywords = patterns(&mut keys, report);
            keys.finish(report);
        }
        for block in named::blocks(nlu.intents, Layout::List, report) {
            let mut keys = Keys::new(block.properties);
            let category = self.category(&block.name);
            category.patterns = patterns(&mut keys, report);
            category.examples = keys.take("examples").map(|node| texts(node, report)).unwrap_or_default();
            keys.ignore(&["examples_file"], report);
            keys.finish(report);
        }
    }

    fn category(&mut self, name: &Snippet) -> &mut IntentSpec {
        let value = IntentSpec { name: name.text().into(), ..IntentSpec::default() };
        &mut self.by_name.entry(value.name.clone()).or_insert(Written { value, span: name.span() }).value
    }

    fn into_intents(self, report: &mut Report) -> Intents {
        if self.is_off {
            return Intents::default();
        }
        for (name, Written { value: category, span }) in &self.by_name {
            if category.keywords.is_empty() && category.patterns.is_empty() {
                let message = format!("`{name}` has no keywords, so without a model it is matched by its name");
                report.add(Code::NeedsModel, *span, message).help("give it `PATTERNS` under `NLU: categories:`");
            }
        }
        Intents::new(self.by_name.into_values().map(|category| category.value).collect())
    }
}

/// `name` or `name: "description"`, with or without a dash. In YAML also `- name: x`.
fn declared_name(node: &Node, report: &mut Report) -> Option<Snippet> {
    let is_yaml = node.form() == Form::Yaml;
    if let Some(name) = (is_yaml && node.is_item()).then(|| node.child("name")).flatten() {
        return Some(name.word(report));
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
        return Some(name);
    };
    report_dropped(entry, cause, report);
    None
}

fn report_dropped(entry: &Node, cause: &str, report: &mut Report) {
    let help = "write `name: \"description\"` on a line of its own, and put keywords under NLU";
    report.add(Code::IntentDropped, entry.span(), format!("this entry is dropped: {cause}")).help(help);
}

fn patterns(keys: &mut Keys, report: &mut Report) -> Vec<String> {
    keys.take_prose("description", report);
    let patterns = keys.take("patterns").map(|node| one_line_list(node, report)).unwrap_or_default();
    patterns.iter().map(|pattern| pattern.text().to_owned()).collect()
}
