//! Reads `locales/<locale>/<agent>.json` and `locales/<locale>/_shared.json`.

use std::sync::Arc;

use super::json::{self, Placed};
use crate::diagnostic::{Code, NameKind, NameRole, Report};
use crate::expr::{Parsing, Template};
use crate::program::{ByLanguage, Catalogue, Message};
use crate::source::{Snippet, Source, Span};
use crate::syntax::is_too_large;
use crate::understand::Glossary;
use crate::value::Name;

const SHARED: &str = "_shared";
const SHAPE: &str = "write one flat object of texts, as in `{\"WELCOME\": \"Bienvenue\"}`";

/// Every catalogue of a folder, each parsed once however many agents share it.
#[derive(Debug, Default)]
pub(crate) struct Catalogues {
    files: Vec<File>,
}

#[derive(Debug)]
struct File {
    locale: Name,
    /// An agent, or [`SHARED`].
    owner: Name,
    catalogue: Arc<Catalogue>,
    glossary: Arc<Glossary>,
}

pub(crate) fn is_catalogue(name: &str) -> bool {
    locale_and_owner(name).is_some()
}

impl Catalogues {
    pub(crate) fn read(files: &[(u32, &Source)], report: &mut Report) -> Catalogues {
        let files = files.iter().filter_map(|&(file, source)| {
            let (locale, owner) = locale_and_owner(source.name())?;
            let (catalogue, glossary) = read_file(file, source.text(), report)?;
            Some(File {
                locale: locale.into(),
                owner: owner.into(),
                catalogue: catalogue.into(),
                glossary: glossary.into(),
            })
        });
        Catalogues { files: files.collect() }
    }

    pub(super) fn of_agent(&self, agent: &str) -> ByLanguage<Arc<Catalogue>> {
        self.parts_for(agent, |file| &file.catalogue)
    }

    pub(super) fn glossaries_of(&self, agent: &str) -> ByLanguage<Arc<Glossary>> {
        self.parts_for(agent, |file| &file.glossary)
    }

    /// The agent's own, and then the shared ones.
    fn parts_for<T>(&self, agent: &str, part: fn(&File) -> &Arc<T>) -> ByLanguage<Arc<T>> {
        let owned_by = |owner| self.files.iter().filter(move |file| file.owner.eq_ignore_ascii_case(owner));
        let files = owned_by(agent).chain(owned_by(SHARED));
        ByLanguage(files.map(|file| (file.locale.clone(), part(file).clone())).collect())
    }
}

fn locale_and_owner(name: &str) -> Option<(&str, &str)> {
    let (locale, owner) = name.strip_prefix("locales/")?.strip_suffix(".json")?.split_once('/')?;
    (!owner.contains('/')).then_some((locale, owner))
}

fn read_file(file: u32, text: &str, report: &mut Report) -> Option<(Catalogue, Glossary)> {
    if is_too_large(file, text, report) {
        return None;
    }
    let whole = Snippet::new(text, Span::new(file, 0..text.len()));
    let source = whole.part(whole.text().trim_start_matches('\u{feff}'));
    let (span, message) = match json::parse(&source) {
        Ok(Placed::Object(entries)) => return Some(read_entries(entries, report)),
        Ok(_) => (source.span_of(0..0), "this catalogue is not a JSON object".to_owned()),
        Err(fault) => (fault.span, format!("this catalogue is not valid JSON: {}", fault.cause)),
    };
    report.add(Code::SyntaxError, span, message).help(SHAPE);
    None
}

fn read_entries(entries: Vec<(Snippet, Placed)>, report: &mut Report) -> (Catalogue, Glossary) {
    let (mut catalogue, mut glossary) = (Catalogue::new(), Glossary::new());
    for (key, value) in entries {
        let texts = texts_of(value).unwrap_or_default();
        let Some((text, synonyms)) = texts.split_first() else {
            report.add(Code::SyntaxError, key.span(), format!("`{}` is not a text", key.text())).help(SHAPE);
            continue;
        };
        mention_key(&key, report);
        // A catalogue serves agents with different variables, so what it reads is not checked against any one.
        let template = Template::parse(text, &mut Parsing { report, uses: &mut Vec::new() });
        let synonyms = synonyms.iter().map(|synonym| synonym.text().to_owned());
        glossary.insert(key.text().trim().into(), [template.authored_words()].into_iter().chain(synonyms).collect());
        if catalogue.insert(key.text().trim().into(), Message::plain(template, text.span())).is_some() {
            let message = format!("`{}` is already in this catalogue; this later one wins", key.text());
            report.add(Code::DuplicateKey, key.span(), message).help("remove one of them");
        }
    }
    (catalogue, glossary)
}

/// A key may be a message as the flow writes it, and so must change when a variable in that message is renamed.
fn mention_key(key: &Snippet, report: &mut Report) {
    if report.index.is_some() {
        mention_labelled_field(key, report);
        Template::parse(key, &mut Parsing { report, uses: &mut Vec::new() });
    }
}

pub(super) fn mention_labelled_field(key: &Snippet, report: &mut Report) {
    const PREFIX: &str = "gather_field_label_";
    if let Some((_, field)) = key.text().split_at_checked(PREFIX.len()).filter(|it| it.0.eq_ignore_ascii_case(PREFIX)) {
        report.mention(NameKind::Variable, NameRole::Read, &key.part(field));
    }
}

/// A text, or a list of them: an option's name and its synonyms.
fn texts_of(value: Placed) -> Option<Vec<Snippet>> {
    let text = |value| if let Placed::Text(text) = value { Some(text) } else { None };
    match value {
        Placed::List(items) => items.into_iter().map(text).collect(),
        single => text(single).map(|text| vec![text]),
    }
}
