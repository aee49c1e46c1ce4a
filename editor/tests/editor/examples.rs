//! The repository's own flows, as material for the other tests.

use std::fs;
use std::path::{Path, PathBuf};

use gatherflow_conformance::{Conversation, Flow, Search, generate, load};
use gatherflow_engine::inspect::{NameKind, NameRole, Survey};
use gatherflow_engine::{Bundle, Program, Request, Source, explanations};
use serde_json::json;

use crate::client::{Client, position};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn flows() -> Vec<Flow> {
    let mut folders: Vec<_> = fs::read_dir(repository().join("flows")).unwrap().map(|it| it.unwrap().path()).collect();
    folders.sort();
    folders.push(repository().join("cli/starter"));
    folders.iter().filter(|folder| folder.is_dir()).map(|folder| load(folder, None).unwrap()).collect()
}

fn is_document(source: &Source) -> bool {
    !source.name().ends_with(".json")
}

/// The example flows, the documents of the manual, and the right example of every diagnostic.
pub(crate) fn documents() -> Vec<Source> {
    let mut documents: Vec<_> = flows().iter().flat_map(|flow| flow.sources().to_vec()).collect();
    documents.extend(explanations().flat_map(|explanation| explanation.right));
    let mut pages: Vec<_> = fs::read_dir(repository().join("docs")).unwrap().map(|it| it.unwrap().path()).collect();
    pages.sort();
    for page in pages.iter().filter_map(|page| fs::read_to_string(page).ok()) {
        let blocks = page.split("```").filter_map(|it| it.strip_prefix("abl\n").or(it.strip_prefix("yaml\n")));
        let whole = blocks.filter(|block| block.to_lowercase().contains("agent:"));
        documents.extend(whole.map(|block| Source::new("page.agent.abl", block)));
    }
    documents.retain(is_document);
    documents
}

#[test]
fn the_example_flows_and_the_starter_are_formatted() {
    for source in flows().iter().flat_map(Flow::sources).filter(|source| is_document(source)) {
        assert_eq!(gatherflow_editor::format(source).unwrap(), source.text(), "{}", source.name());
    }
}

fn transcripts(program: &Program, conversations: &[Vec<Request>]) -> String {
    conversations.iter().map(|requests| Conversation::play(program, requests.clone()).to_string()).collect()
}

#[test]
fn a_flow_says_the_same_with_any_one_name_changed() {
    let flow = load(&repository().join("flows/parcel-redelivery"), None).unwrap();
    let (program, sources) = (flow.compile().unwrap(), flow.sources());
    let fixtures = generate(&program, &Search::default()).unwrap().fixtures;
    let conversations: Vec<Vec<_>> = fixtures.iter().map(|(_, fixture)| fixture.requests().collect()).collect();
    let before = transcripts(&program, &conversations);
    let mut client = Client::with(&Vec::from_iter(sources.iter().map(|source| (source.name(), source.text()))));
    let mentions = Survey::of(&Bundle::folder(sources.to_vec()), None).mentions;
    let named = mentions.iter().filter(|it| matches!(it.role, NameRole::Declared | NameRole::Written));
    for mention in named.filter(|it| matches!(it.kind, NameKind::Step | NameKind::Variable)) {
        // A field's name is said, and helps to read a reply. The mark at its end changes neither.
        let (source, new) = (&sources[mention.file], format!("{}_", mention.name));
        let at = position(source.text(), mention.bytes.start);
        let edit = client.ask_at("rename", source.name(), at, json!({"newName": new})).unwrap();
        let renamed = client.after(&edit).into_iter().map(|(name, text)| Source::new(name, text));
        let after = transcripts(&Bundle::folder(renamed.collect()).compile().unwrap(), &conversations);
        assert_eq!(after, before, "{new}");
    }
}
