//! `cargo bench --bench engine`: compiling, a turn, saving and restoring, and replay, each at more than one size.

#![expect(clippy::unwrap_used, reason = "a broken benchmark should stop")]

mod ring;

use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};
use gatherflow_conformance::{Fixture, load};
use gatherflow_engine::{Input, Session, Start, Status, Turn, compile};
use ring::ring;

fn after_turns(flow: &str, turns: usize) -> Session {
    let (mut session, _) = compile(flow).unwrap().start(Start::default()).unwrap();
    for _ in 0..turns {
        session.send(Input::text("7")).unwrap();
    }
    session
}

fn compiling(criterion: &mut Criterion) {
    for steps in [1_000, 10_000] {
        let flow = ring(steps);
        criterion.bench_with_input(BenchmarkId::new("compile steps", steps), &flow, |bench, flow| {
            bench.iter(|| compile(flow).unwrap());
        });
    }
}

fn turn(session: &mut Session) -> Turn {
    session.send(Input::text("I think twelve")).unwrap()
}

/// The conversation walks round the ring, so in the large flow each turn meets a step that no cache holds.
fn flow_sizes(criterion: &mut Criterion) {
    for steps in [10, 10_000] {
        let mut session = after_turns(&ring(steps), 0);
        println!("saved session, {steps} steps: {} bytes", session.save().len());
        criterion.bench_function(&format!("turn in {steps} steps"), |bench| bench.iter(|| turn(&mut session)));
    }
}

fn conversation_lengths(criterion: &mut Criterion) {
    for earlier in [10, 100_000] {
        let session = after_turns(&ring(10), earlier);
        println!("saved session, {earlier} turns: {} bytes", session.save().len());
        criterion.bench_function(&format!("turn after {earlier} turns"), |bench| {
            bench.iter_batched_ref(|| session.clone(), turn, BatchSize::NumIterations(64));
        });
    }
}

fn many_options(criterion: &mut Criterion) {
    let options: Vec<_> = (0..10_000).map(|n| format!("dock x{n}")).collect();
    let step = format!(
        "    REASONING: false\n    GATHER:\n      - dock:\n        options: [{}]\n    THEN: COMPLETE",
        options.join(", ")
    );
    let session = after_turns(&format!("AGENT: Docks\nGOAL: Choose.\nFLOW:\n  ask:\n{step}\n"), 0);
    for (name, reply, status) in
        [("picks one", "dock x9876, please", Status::Completed), ("misses all", "the far dock", Status::Waiting)]
    {
        criterion.bench_function(&format!("turn that {name} of 10000 options"), |bench| {
            let turn = |session: &mut Session| assert_eq!(session.send(Input::text(reply)).unwrap().status, status);
            bench.iter_batched_ref(|| session.clone(), turn, BatchSize::NumIterations(64));
        });
    }
}

/// Each example has two words of its intent's own among seven that all intents draw on.
fn routing(criterion: &mut Criterion) {
    let table = include_str!("../../engine/src/language/english/word_vectors.txt");
    let words: Vec<_> = table.lines().filter_map(|line| line.split(' ').next()).step_by(16).collect();
    let example = |intent: usize, number: usize| {
        let own = [number % 10, number / 3].map(|it| intent * 10 + it);
        let shared = (1..8).map(|place| 500 + (intent * 31 + number * 17) * place % (place * place * 10));
        own.into_iter().chain(shared).filter_map(|at| words.get(at).copied()).collect::<Vec<_>>().join(" ")
    };
    let mut flow = "SUPERVISOR: Desk\nGOAL: Route.\nNLU:\n  intents:\n".to_owned();
    for intent in 0..50 {
        let examples: Vec<_> = (0..30).map(|number| example(intent, number)).collect();
        flow += &format!("    - NAME: topic_{intent}\n      EXAMPLES: [{}]\n", examples.join(", "));
    }
    flow += "HANDOFF:\n  - TO: Seventh\n    WHEN: intent.category == \"topic_7\"\n";
    criterion.bench_function("train 50 intents of 30 examples", |bench| bench.iter(|| compile(&flow).unwrap()));
    let (session, request) = (after_turns(&flow, 0), example(7, 3));
    criterion.bench_function("route among 50 intents", |bench| {
        let turn = |it: &mut Session| assert_eq!(it.send(Input::text(&request)).unwrap().status, Status::HandedOff);
        bench.iter_batched_ref(|| session.clone(), turn, BatchSize::NumIterations(64));
    });
}

fn saving(criterion: &mut Criterion) {
    let program = compile(&ring(10)).unwrap();
    let (session, _) = program.start(Start::default()).unwrap();
    criterion.bench_function("save and restore", |bench| {
        bench.iter(|| program.restore(&black_box(&session).save()).unwrap())
    });
}

fn replaying(criterion: &mut Criterion) {
    let program = load("flows/table-booking".as_ref(), None).unwrap().compile().unwrap();
    let fixture: Fixture = include_str!("../../flows/table-booking/booking.happy.ron").parse().unwrap();
    criterion.bench_function("replay seven turns", |bench| bench.iter(|| fixture.replay(&program)));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = compiling, flow_sizes, conversation_lengths, many_options, routing, saving, replaying
}
criterion_main!(benches);
