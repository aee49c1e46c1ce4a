//! What a complete search rules out, no random conversation does.

use std::cell::Cell;

use gatherflow_conformance::{Search, generate};
use proptest::collection::vec;
use proptest::prelude::*;

use super::agreement::foretell;
use super::forms::write;
use super::reply::scripts;
use super::strategy::documents;
use super::tree::Form;
use super::{check, compiled};

#[test]
fn no_conversation_takes_an_edge_that_a_complete_search_could_not() {
    let ruled_out = Cell::new(0);
    let mut search = Search::default();
    search.max_states = 300;
    check(20, (documents(), vec(scripts(), 24)), |(document, scripts)| {
        let text = write(&document, Form::Line);
        let program = compiled(&text)?;
        let (generated, graph) = (generate(&program, &search).unwrap(), program.graph());
        let impossible = if generated.open.is_empty() { generated.edges_missed } else { Vec::new() };
        ruled_out.set(ruled_out.get() + impossible.len());
        for script in &scripts {
            let (mut session, first) = program.start(search.start.clone()).unwrap();
            let inputs = foretell(&document, script).0;
            let later = inputs.iter().map_while(|input| session.send(input.clone()).ok());
            for edge in [first].into_iter().chain(later).flat_map(|turn| turn.edges) {
                prop_assert!(!impossible.contains(&graph.edges[edge]), "{}\n{text}", graph.edges[edge].id);
            }
        }
        Ok(())
    });
    assert!(ruled_out.get() > 0, "no edge was ruled out, so this shows nothing");
}
