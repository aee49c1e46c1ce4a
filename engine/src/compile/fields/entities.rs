//! `ENTITIES`, and the entities of `NLU`: types that fields share.

use indexmap::IndexMap;
use regex::Regex;

use super::named::{self, Layout, Named};
use super::semantics::TYPES;
use super::{Written, keyword, rules, texts};
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node};
use crate::understand::{Choice, Choices, FieldType};
use crate::value::Name;

const NLU_TYPES: [&str; 6] = ["enum", "pattern", "location", "date", "number", "free_text"];

#[derive(Clone, Debug, Default)]
pub(super) struct Entity {
    pub(super) kind: Option<Written<FieldType>>,
    pub(super) values: Choices,
    pub(super) pattern: Option<Regex>,
    pub(super) description: Option<String>,
    pub(super) hints: Vec<String>,
    pub(super) sensitive: bool,
    /// `VALIDATION` is never checked, but lets a field have retry settings.
    pub(super) has_validation: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntitySection {
    Entities,
    Nlu,
}

pub(super) fn read(entities: Option<&Node>, nlu: Option<&Node>, report: &mut Report) -> IndexMap<Name, Entity> {
    let mut declared = IndexMap::new();
    for (node, layout, section) in
        [(entities, Layout::Map, EntitySection::Entities), (nlu, Layout::List, EntitySection::Nlu)]
    {
        for block in named::blocks(node, layout, report) {
            if declared.insert(block.name.text().into(), entity(&block, section, report)).is_some() {
                let message = format!("`{}` is declared in both ENTITIES and NLU", block.name.text());
                report.add(Code::EntityDuplicateDeclaration, block.name.span(), message).help("remove one of them");
            }
        }
    }
    declared
}

fn entity(block: &Named, section: EntitySection, report: &mut Report) -> Entity {
    let mut keys = Keys::new(block.properties.iter().copied()).without_camel_case();
    let written =
        ["TYPE", "VALUES", "SYNONYMS", "PATTERN", "DESCRIPTION", "EXTRACTION_HINTS", "SENSITIVE", "VALIDATION"];
    let written = written.map(|key| keys.take(key));
    keys.finish_as(Code::EntityLineIgnored, Code::DuplicateKey, report);
    if section == EntitySection::Entities {
        written.iter().flatten().for_each(|node| check_case(node, report));
    }
    let [kind, values, synonyms, pattern, description, hints, sensitive, validation] = written;
    let mut values = rules::choices(&values.map(|node| one_line_list(node, report)).unwrap_or_default()).to_vec();
    if let Some(synonyms) = synonyms {
        add_synonyms(synonyms, &mut values, section, report);
    }
    let kind = kind.and_then(|node| Some(Written::at(node, entity_type(node, section, report)?)));
    let implied = (section == EntitySection::Nlu).then(|| Written { value: FieldType::Enum, span: block.name.span() });
    Entity {
        kind: kind.or(implied),
        values: values.into_iter().collect(),
        pattern: pattern.and_then(|node| rules::extraction_pattern(node, report)),
        description: description.map(|node| node.text(report).text().to_owned()),
        hints: hints.map(|node| texts(node, report)).unwrap_or_default(),
        sensitive: sensitive.is_some_and(|node| node.flag_failing_closed(report)),
        has_validation: validation.is_some(),
    }
}

fn check_case(node: &Node, report: &mut Report) {
    if node.form() == DocumentForm::Lines && node.key().contains(char::is_lowercase) {
        let upper = node.key().to_uppercase();
        let problem = report.add(Code::EntityKeyCase, node.span(), "the keys of an entity are upper case");
        problem.help(format!("write `{upper}`")).fix(node.span(), upper);
    }
}

fn entity_type(node: &Node, section: EntitySection, report: &mut Report) -> Option<FieldType> {
    let is_allowed = |&(name, kind): &(&str, FieldType)| match section {
        EntitySection::Entities => kind != FieldType::Password,
        EntitySection::Nlu => NLU_TYPES.contains(&name),
    };
    let allowed: Vec<_> = TYPES.iter().copied().filter(is_allowed).collect();
    keyword(node, &allowed, Code::UnknownEntityType, " here, and is dropped", report)
}

/// A list that the line form reads only on the line of its key.
pub(super) fn one_line_list(node: &Node, report: &mut Report) -> Vec<Snippet> {
    let is_block_list = !node.has_value() && !node.children().is_empty();
    if node.form() == DocumentForm::Lines && (is_block_list || node.raw().starts_with('{')) {
        let message = format!("`{}` is read only as a list on one line, so this is empty", node.key());
        report
            .add(Code::EntityLineIgnored, node.span(), message)
            .help(format!("write `{}: [a, b]`", node.key()))
            .edit(node.list_on_one_line());
        return Vec::new();
    }
    node.list(report)
}

fn add_synonyms(node: &Node, values: &mut [Choice], section: EntitySection, report: &mut Report) {
    if node.has_value() {
        let help = "write one `VALUE: [a, b]` a line below it";
        report.add(Code::EntityLineIgnored, node.span(), "synonyms on the line of their key are dropped").help(help);
    }
    let mut synonyms: IndexMap<Name, &mut Vec<String>> =
        values.iter_mut().map(|choice| (choice.value.clone(), &mut choice.synonyms)).collect();
    let mut owners = IndexMap::new();
    for entry in node.children() {
        let Some(list) = synonyms.get_mut(entry.key()).filter(|_| is_readable_key(entry, section)) else {
            let message =
                "these synonyms are dropped: their key must be exactly one of `VALUES`, with no space or hyphen";
            report
                .add(Code::EntityLineIgnored, entry.span(), message)
                .help("write `VALUE: [a, b]`, with `_` for a space");
            continue;
        };
        if let Some(quoted) = entry.quoted_items().first().filter(|_| section == EntitySection::Entities) {
            let message = "upstream never matches a quoted synonym under ENTITIES";
            report.add(Code::NotPortable, quoted.span(), message).help("remove the quotes");
        }
        for synonym in one_line_list(entry, report) {
            let owner = *owners.entry(synonym.text().to_lowercase()).or_insert(entry.key());
            if owner == entry.key() {
                list.push(synonym.text().to_owned());
            } else {
                let message = format!("`{}` already means `{owner}`, which wins", synonym.text());
                report.add(Code::DuplicateSynonym, synonym.span(), message).help("keep it under one value");
            }
        }
    }
}

fn is_readable_key(entry: &Node, section: EntitySection) -> bool {
    let key = entry.key();
    entry.form() == DocumentForm::Yaml
        || !(key.contains(' ') || (section == EntitySection::Entities && key.contains('-')))
}
