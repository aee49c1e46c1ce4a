//! A flow as an editor needs it, whether or not it compiles.

use std::ops::Range;

use crate::bundle::Bundle;
use crate::compile;
use crate::diagnostic::{NameIndex, NameKind, NameRole, Noted, Report};
use crate::program::{Action, Agent, ParameterType, StepGraph};
use crate::source::{Source, SourceMap, Span};
use crate::{expr, syntax};

/// One place that names something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub kind: NameKind,
    pub role: NameRole,
    pub name: String,
    /// An index into the bundle's sources.
    pub file: usize,
    /// Exactly the name, unless the role is `LeftOut` or `Tied`.
    pub bytes: Range<usize>,
    /// Tells the documents of a flow apart. A catalogue has none.
    pub agent: Option<usize>,
}

/// What the compiler met in a flow.
pub struct Survey {
    /// In the order of the files.
    pub mentions: Vec<Mention>,
    /// The file and first byte of each key that a block knows, in order.
    pub keys: Vec<(usize, usize)>,
    /// The keys or the words that the compiler would have taken at the cursor.
    pub offered: Vec<String>,
    agents: Vec<Agent>,
    graph: StepGraph,
}

impl Survey {
    /// `cursor` is a file and a byte of it.
    pub fn of(bundle: &Bundle, cursor: Option<(usize, usize)>) -> Self {
        let cursor = cursor.and_then(|(file, at)| Some(Span::new(file.try_into().ok()?, at..at)));
        let (sources, mut report) = (SourceMap::new(bundle.sources().to_vec()), Report::default());
        report.index = Some(Box::new(NameIndex { cursor, ..NameIndex::default() }));
        let (agents, graph) = compile::without_lints(&sources, bundle.is_folder(), &mut report);
        let NameIndex { names, keys, offered, .. } = *report.index.unwrap_or_default();

        let mut mentions: Vec<_> = names.into_iter().filter_map(|noted| located(noted, &sources)).collect();
        mentions.sort_by(|a, b| (place(a), a.role, a.agent.is_none()).cmp(&(place(b), b.role, b.agent.is_none())));
        mentions.dedup_by(|a, b| place(a) == place(b));
        let mut keys: Vec<_> = keys.iter().map(|key| (key.file as usize, key.bytes().start)).collect();
        keys.sort_unstable();
        Self { mentions, keys, offered, agents, graph }
    }

    /// The compiled program, which prints with no place in a file. Of an HTTP binding it has only the method.
    pub fn meaning(&self) -> impl std::fmt::Debug {
        (&self.agents, &self.graph)
    }

    /// The declared keys of the tool's result that `path` leads into.
    pub fn members(&self, path: &[&str]) -> Vec<String> {
        let of_agent = |agent: &Agent| {
            let (root, keys) = path.split_first()?;
            let tool = agent.blocks.values().flatten().find_map(|action| match action {
                Action::Call(site) if site.result.as_deref() == Some(root) => agent.tools.get(&site.tool),
                _ => None,
            })?;
            match keys.iter().try_fold(&tool.tool.returns, |kind, key| kind.part(key))? {
                ParameterType::Object(members) => Some(members.iter().map(|it| it.name.to_string()).collect()),
                _ => None,
            }
        };
        self.agents.iter().find_map(of_agent).unwrap_or_default()
    }
}

/// Whether the compiler gets the same keys and values from both, in the same nesting.
pub fn same_tree(a: &Source, b: &Source) -> bool {
    let sections = |source: &Source| {
        let documents = syntax::parse(0, source.text(), &mut Report::default());
        documents.into_iter().map(|document| document.sections).collect::<Vec<_>>()
    };
    sections(a) == sections(b)
}

pub fn is_yaml(text: &str) -> bool {
    syntax::form_of(text) == syntax::DocumentForm::Yaml
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    expr::Function::names()
}

pub fn system_variables() -> &'static [&'static str] {
    expr::SYSTEM_VARIABLES
}

fn place(mention: &Mention) -> (usize, usize, NameKind, &str, bool) {
    (mention.file, mention.bytes.start, mention.kind, &mention.name, mention.role >= NameRole::LeftOut)
}

/// None if the name is not written there, as in an expression that the compiler made up.
fn located(Noted { kind, role, name, span, agent }: Noted, sources: &SourceMap) -> Option<Mention> {
    let mut bytes = span.bytes();
    if role < NameRole::LeftOut {
        let start = bytes.start + word_in(sources.text(span), &name)?;
        bytes = start..start + name.len();
    }
    Some(Mention { kind, role, name: name.to_string(), file: span.file as usize, bytes, agent })
}

fn word_in(text: &str, word: &str) -> Option<usize> {
    let prefix = ["session.data.values.", "session."].into_iter().find(|prefix| text.starts_with(prefix));
    let skipped = prefix.filter(|_| word != "session").map_or(0, str::len);
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let rest = text.get(skipped..).filter(|_| !word.is_empty())?;
    let is_whole = |&at: &usize| {
        rest.get(..at).is_some_and(|before| !before.ends_with(is_in_word))
            && rest.get(at + word.len()..).is_some_and(|after| !after.starts_with(is_in_word))
    };
    rest.match_indices(word).map(|(at, _)| at).find(is_whole).map(|at| skipped + at)
}
