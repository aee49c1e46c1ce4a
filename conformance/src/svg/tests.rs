use gatherflow_engine::{Graph, compile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::svg;

/// A chain of steps. Each may also escalate.
fn chain(length: usize) -> Graph {
    let step = |number: usize| {
        let next = if number + 1 == length { "COMPLETE".to_owned() } else { format!("s{}", number + 1) };
        format!(
            "  s{number}:\n    REASONING: false\n    RESPOND: \"Next?\"\n    ON_INPUT:\n      - IF: input == \"help\"\n        \
             THEN: ESCALATE\n      - ELSE:\n        THEN: {next}\n"
        )
    };
    let steps: String = (0..length).map(step).collect();
    compile(&format!("AGENT: Chain\nGOAL: \"Go on.\"\nFLOW:\n{steps}")).unwrap().graph()
}

/// The values of `keys` on each element called `name` that has them all. The picture must be well-formed.
fn attributes<const N: usize>(picture: &str, name: &str, keys: [&str; N]) -> Vec<[String; N]> {
    let mut reader = Reader::from_str(picture);
    let mut found = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return found,
            Event::Start(element) | Event::Empty(element) if element.name().as_ref() == name => {
                let values = keys.iter().filter_map(|key| element.try_get_attribute(key).unwrap());
                found.extend(<[String; N]>::try_from(values.map(|it| it.value.to_string()).collect::<Vec<_>>()));
            }
            _ => {}
        }
    }
}

#[test]
fn an_empty_graph_is_an_empty_picture() {
    let mut graph = chain(1);
    graph.nodes.clear();
    graph.edges.clear();
    assert_eq!(attributes(&svg(&graph), "svg", ["viewBox"]), [["0 0 40 20"]]);
}

#[test]
fn a_label_stays_text() {
    let mut graph = chain(1);
    graph.edges[1].label = "</text><script>&\u{7}\u{ffff}".to_owned();
    let picture = svg(&graph);
    assert!(picture.contains(r"&lt;/text&gt;&lt;script&gt;&amp;\u{7}") && !picture.contains('\u{ffff}'));
    assert!(attributes(&picture, "script", []).is_empty());
}

#[test]
fn a_far_target_is_named_so_the_picture_grows_in_step_with_the_flow() {
    let (short, long) = (svg(&chain(100)), svg(&chain(400)));
    assert!(long.contains("→ escalate") && !svg(&chain(5)).contains('→'));
    assert!(long.len() < 5 * short.len());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_graph_has_every_edge_and_no_box_over_another(ends in prop::collection::vec((0..12_usize, 0..12_usize, ".{0,60}"), 0..40)) {
        let mut graph = chain(12);
        let model = graph.edges[1].clone();
        graph.edges.clear();
        for (from, to, label) in ends {
            let edge = graph.edges.push_mut(model.clone());
            (edge.from, edge.to, edge.label) = (from, to, label);
        }
        let picture = svg(&graph);
        let ids = attributes(&picture, "g", ["id"]).concat();
        for (index, edge) in graph.edges.iter().enumerate() {
            for id in [format!("e{index}"), format!("n{}", edge.from), format!("n{}", edge.to)] {
                prop_assert_eq!(ids.iter().filter(|it| **it == id).count(), 1);
            }
        }
        let boxes = attributes(&picture, "rect", ["x", "y", "width", "height"]);
        let boxes: Vec<[f64; 4]> = boxes.into_iter().map(|it| it.map(|number| number.parse().unwrap())).collect();
        for (index, [x, y, width, height]) in boxes.iter().enumerate() {
            prop_assert!(*x >= 0.0 && *y >= 0.0);
            for other in &boxes[..index] {
                prop_assert!(x + width <= other[0] || other[0] + other[2] <= *x || y + height <= other[1] || other[1] + other[3] <= *y);
            }
        }
    }
}
