//! How long `verify` takes to close a flow of 200 steps and 400 fields, and how much memory it needs.

use std::error::Error;

use criterion::Criterion;
use gatherflow_conformance::{Search, verify};

const STEPS: usize = 200;

/// Each step has a code with a retry limit, a number that a branch tests, and an attempt limit. Two digressions apply
/// throughout, and the last message prints every field.
fn flow() -> String {
    let steps: String = (1..=STEPS).map(step).collect();
    let summary: String = (1..=STEPS).map(|at| format!("{{{{code_{at}}}}}: {{{{count_{at}}}}}. ")).collect();
    let last = STEPS + 1;
    format!(
        r#"AGENT: Stock_Take
GOAL: "Count the stock."
ON_ERROR:
  validation_error:
    SUBTYPE: max_retries_exceeded
    THEN: ESCALATE with REASON: "No valid code"
FLOW:
  global_digressions:
    - INTENT: help
      RESPOND: "The code is on the shelf."
      RESUME: true
    - INTENT: stop
      GOTO: COMPLETE
{steps}  shelf_{last}:
    REASONING: false
    RESPOND: "{summary}"
    THEN: COMPLETE
"#
    )
}

fn step(at: usize) -> String {
    let next = at + 1;
    format!(
        r#"  shelf_{at}:
    REASONING: false
    MAX_ATTEMPTS: 4
    ON_EXHAUSTED: ESCALATE with REASON: "No usable count"
    GATHER:
      - code_{at}: required
        validate: "^S\d{{4}}$"
        max_retries: 3
      - count_{at}: required
        type: integer
    ON_RESULT:
      - IF: count_{at} > {at}
        RESPOND: "That is a lot."
        THEN: shelf_{next}
    THEN: shelf_{next}
"#
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let (program, search) = (gatherflow_engine::compile(&flow())?, Search::default());
    let verification = verify(&program, &search, &[])?;
    if !verification.complete || !verification.findings.is_empty() {
        return Err("the flow should verify complete and clean".into());
    }
    println!("{} states", verification.states);

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("verify 200 steps and 400 fields", |bench| bench.iter(|| verify(&program, &search, &[])));
    // Linux keeps the peak of resident memory here.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("peak memory: {}", peak.trim()));
    Ok(())
}
