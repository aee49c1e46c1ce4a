//! `cargo bench --bench engine`: compiling, a turn, saving and restoring, and replay, each at more than one size.

#![expect(clippy::unwrap_used, reason = "a broken benchmark should stop")]

use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};
use gatherflow_conformance::{Fixture, load};
use gatherflow_engine::{Input, Session, Start, compile};

/// A ring of steps that each ask for a number again.
fn ring(steps: usize) -> String {
    let step = |n: usize| {
        let field = "      - count: required\n        type: integer\n        prompt: \"How many?\"";
        format!(
            "  s{n}:\n    REASONING: false\n    CLEAR: [count]\n    GATHER:\n{field}\n    THEN: s{}\n",
            (n + 1) % steps
        )
    };
    format!("AGENT: Ring\nGOAL: Count.\nFLOW:\n{}", (0..steps).map(step).collect::<String>())
}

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

fn turns(criterion: &mut Criterion) {
    for (steps, earlier) in [(10, 0), (10_000, 0), (10, 100_000)] {
        let session = after_turns(&ring(steps), earlier);
        criterion.bench_function(&format!("turn in {steps} steps after {earlier} turns"), |bench| {
            let turn = |session: &mut Session| session.send(Input::text("I think twelve")).unwrap();
            bench.iter_batched_ref(|| session.clone(), turn, BatchSize::SmallInput);
        });
        println!("its saved session: {} bytes", session.save().len());
    }
}

fn many_options(criterion: &mut Criterion) {
    let options: Vec<_> = (0..10_000).map(|n| format!("dock x{n}")).collect();
    let step = format!(
        "    REASONING: false\n    GATHER:\n      - dock:\n        options: [{}]\n    THEN: COMPLETE",
        options.join(", ")
    );
    let session = after_turns(&format!("AGENT: Docks\nGOAL: Choose.\nFLOW:\n  ask:\n{step}\n"), 0);
    criterion.bench_function("turn that picks one of 10000 options", |bench| {
        let turn =
            |session: &mut Session| assert!(session.send(Input::text("dock x9876, please")).unwrap().status.is_final());
        bench.iter_batched_ref(|| session.clone(), turn, BatchSize::SmallInput);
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
    targets = compiling, turns, many_options, saving, replaying
}
criterion_main!(benches);
