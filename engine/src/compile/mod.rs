//! From sources to a [`Program`](crate::Program).

mod agent;
mod catalogues;
mod content;
mod context;
mod fields;
mod flow;
#[cfg(test)]
pub(crate) mod fragment;
mod json;
mod lifecycle;
mod lints;
mod lower;
mod messages;
mod repeats;
mod rich;
mod sections;
mod secure;
mod shapes;
pub(crate) mod tools;
mod voice;
mod words;

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic, NameKind, NameRole, Report};
use crate::expr::RECENT_MESSAGES;
use crate::input::Refusal;
use crate::program::{Agent, AgentId, Compiled, NodeKind, StepGraph, StepNode};
use crate::source::{Snippet, Source, SourceMap, Span};
use crate::speech::SpokenAs;
use crate::syntax::{self, Document, MAX_DOCUMENTS};
use crate::value::Name;
use agent::Shared;
use catalogues::Catalogues;
pub(crate) use catalogues::is_catalogue;
use context::Context;
pub use flow::is_ending;
use lower::facts::Facts;
use lower::{Lowering, Roster};
use sections::Sections;

const LIBRARY_SUFFIX: &str = ".tools.abl";

/// A document with its file.
struct FileDocument<'s> {
    file: u32,
    name: &'s str,
    document: Document,
}

/// `first_agent` is the one that the caller asks conversations to start in.
pub(crate) fn compile(
    sources: &[Source],
    is_folder: bool,
    first_agent: Option<&str>,
) -> Result<Compiled, Vec<Diagnostic>> {
    let sources = SourceMap::new(sources.to_vec());
    let mut report = Report::default();
    let mut graph = StepGraph::new();
    let agents = compile_agents(&sources, is_folder, &mut graph, &mut report);
    lints::run(&agents, &graph, &mut report);
    if report.has_errors() {
        return Err(report.finish(&sources, syntax::form_of));
    }
    Ok(Compiled {
        entry: entry_agent(&agents, first_agent),
        window: agents.iter().map(|(agent, facts)| messages_needed(agent, facts)).max().unwrap_or_default(),
        spoken: spoken_fields(&agents),
        sensitivity: crate::program::Sensitivity::of(agents.iter().map(|(agent, _)| agent)),
        agents: agents.into_iter().map(|(agent, _)| (agent.name.clone(), agent)).collect(),
        graph,
        fingerprint: sources.fingerprint(),
        diagnostics: report.finish(&sources, syntax::form_of),
        sources,
    })
}

/// The agents, errors or not, for a caller that wants what `report` notes on the way.
pub(crate) fn without_lints(sources: &SourceMap, is_folder: bool, report: &mut Report) -> (Vec<Agent>, StepGraph) {
    let mut graph = StepGraph::new();
    let agents = compile_agents(sources, is_folder, &mut graph, report);
    (agents.into_iter().map(|(agent, _)| agent).collect(), graph)
}

/// The tool libraries that a document imports, by their names beside it.
pub(crate) fn imports(source: &Source) -> Vec<String> {
    if !source.text().contains(LIBRARY_SUFFIX) {
        return Vec::new();
    }
    let documents = syntax::parse(0, source.text(), &mut Report::default());
    let sections = documents.iter().flat_map(|document| &document.sections).filter(|section| section.is("TOOLS"));
    sections.flat_map(|section| tools::imports(section, source.name())).collect()
}

pub(crate) fn is_library(name: &str) -> bool {
    name.ends_with(LIBRARY_SUFFIX)
}

fn compile_agents(
    sources: &SourceMap,
    is_folder: bool,
    graph: &mut StepGraph,
    report: &mut Report,
) -> Vec<(Agent, Facts)> {
    let (catalogues, files): (Vec<_>, Vec<_>) = sources.sources().partition(|(_, source)| is_catalogue(source.name()));
    let documents = parse_all(&files, report);
    let (libraries, others): (Vec<_>, Vec<_>) = documents.iter().partition(|parsed| is_library(parsed.name));
    let libraries = libraries.into_iter().filter_map(|library| Some((library.name, library_tools(library, report)?)));
    let libraries = libraries.collect();
    let shared = Shared { catalogues: Catalogues::read(&catalogues, report), libraries };

    let mut roster = Roster { starts: IndexMap::new(), is_folder };
    let mut named = Vec::new();
    for parsed in others {
        let Some((name, sections)) = agent_document(parsed, report) else { continue };
        if roster.starts.contains_key(name.text()) {
            report
                .add(Code::DuplicateAgent, name.span(), format!("there is already an agent `{}`", name.text()))
                .help("rename one of them");
            continue;
        }
        let start = StepNode {
            agent: AgentId(named.len()),
            kind: NodeKind::Start,
            name: name.text().into(),
            step: None,
            span: name.span(),
        };
        roster.starts.insert(name.text().into(), graph.add_node(start));
        named.push((name, sections, parsed.name));
    }

    let mut repeats = repeats::Repeats::default();
    let compile = |(id, (name, sections, file)): (usize, &(Snippet, Sections, &str))| {
        report.index.iter_mut().for_each(|index| index.agent = Some(id));
        report.mention(NameKind::Agent, NameRole::Declared, name);
        let agent = Agent { name: name.text().into(), span: name.span(), ..Agent::default() };
        let mut lowering = Lowering::new(Context::new(report), AgentId(id), agent, graph, &roster, &mut repeats);
        agent::document(&mut lowering, sections, file, &shared);
        lowering.into_parts()
    };
    let agents = named.iter().enumerate().map(compile).collect();
    documents.iter().for_each(|parsed| parsed.document.report_unread(report));
    agents
}

fn parse_all<'s>(files: &[(u32, &'s Source)], report: &mut Report) -> Vec<FileDocument<'s>> {
    let mut documents = Vec::new();
    for &(file, source) in files {
        let parsed = syntax::parse(file, source.text(), report).into_iter();
        documents.extend(parsed.map(|document| FileDocument { file, name: source.name(), document }));
        if documents.len() > MAX_DOCUMENTS {
            let message = format!("there are more than {MAX_DOCUMENTS} documents");
            report
                .add(Code::LimitExceeded, Span::new(file, 0..0), message)
                .help("split the folder into several programs");
            return Vec::new();
        }
    }
    documents
}

fn library_tools<'n>(library: &'n FileDocument, report: &mut Report) -> Option<&'n syntax::Node> {
    let mut keys = syntax::Keys::new(&library.document.sections);
    let tools = keys.take("TOOLS");
    keys.finish_as(Code::UnknownSection, Code::DuplicateSection, report);
    tools.inspect(|tools| tools::check_library(tools, &mut Context::new(report)))
}

/// None for a document that is no agent.
fn agent_document<'n>(parsed: &'n FileDocument, report: &mut Report) -> Option<(Snippet, Sections<'n>)> {
    if let Some(profile) = parsed.document.sections.first().filter(|first| first.is("BEHAVIOR_PROFILE")) {
        report
            .add(Code::Ignored, profile.span(), "a behaviour profile steers a model, and has no effect here")
            .help("remove it, unless it is used upstream");
        return None;
    }
    let sections = Sections::read(&parsed.document, report);
    let start = Span::new(parsed.file, 0..0);
    // With no name the rest is still checked, so that one run shows every fault.
    let name = sections.identity(start, report).unwrap_or_else(|| Snippet::new(parsed.name, start));
    Some((name, sections))
}

/// The one asked for, else the only supervisor, else the only agent that no other names.
fn entry_agent(agents: &[(Agent, Facts)], asked_for: Option<&str>) -> Result<AgentId, Refusal> {
    let only = |is_candidate: &dyn Fn(AgentId, &Agent) -> bool| {
        let mut candidates = agents.iter().enumerate().filter(|(id, (agent, _))| is_candidate(AgentId(*id), agent));
        candidates.next().filter(|_| candidates.next().is_none()).map(|(id, _)| AgentId(id))
    };
    let named: indexmap::IndexSet<_> = agents
        .iter()
        .enumerate()
        .flat_map(|(id, (_, facts))| facts.targets.iter().filter(move |target| target.0 != id))
        .collect();
    let (found, fault) = match asked_for {
        Some(name) => (only(&|_, agent| &*agent.name == name), format!("there is no agent `{name}`")),
        None => (
            only(&|_, agent| agent.is_supervisor).or_else(|| only(&|id, _| !named.contains(&id))),
            "it is not clear which agent to start in".to_owned(),
        ),
    };
    found.ok_or_else(|| {
        let names: Vec<_> = agents.iter().map(|(agent, _)| &*agent.name).collect();
        let help = if names.is_empty() {
            "there is no agent to run".to_owned()
        } else {
            format!("name one of {}", names.join(", "))
        };
        Refusal::new("no_entry_agent", format!("{fault}: {help}"))
    })
}

fn spoken_fields(agents: &[(Agent, Facts)]) -> IndexMap<Name, SpokenAs> {
    let mut all = IndexMap::<Name, SpokenAs>::new();
    for (agent, _) in agents {
        for (name, kind) in agent.spoken.iter().filter(|(name, _)| agent.gathered.contains(*name)) {
            all.entry(name.clone()).or_insert_with(|| kind.clone()).merge(kind);
        }
    }
    all
}

/// How many of the user's messages an agent can look back on. A session keeps no more than some agent can.
fn messages_needed(agent: &Agent, facts: &Facts) -> usize {
    let mut fields =
        agent.steps.values().filter_map(|step| step.gather.as_deref()).flat_map(|gather| gather.fields.values());
    let to_infer = if fields.any(|field| field.infer.is_some()) { agent.settings.history_window } else { 0 };
    to_infer.max(if facts.uses.iter().any(|it| &*it.root == "recent_input") { RECENT_MESSAGES } else { 0 })
}
