#![no_main]

use gatherflow_fuzz::talk;

static FLOW: std::sync::LazyLock<gatherflow_engine::Program> = std::sync::LazyLock::new(|| {
    gatherflow_engine::compile(include_str!("../../engine/tests/it/format-1/garage.agent.abl"))
        .expect("the flow compiles")
});

libfuzzer_sys::fuzz_target!(|saved: &str| {
    if let Ok(mut session) = FLOW.restore(saved) {
        talk(&FLOW, &mut session, "yes\nAB123\ntomorrow");
    }
});
