//! How long `verify` takes to close flows of real size, and how much memory it needs.
//!
//! Each flow is verified in a process of its own, so that its peak of memory is its own. Name one to run only that.

mod flows;

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use gatherflow_conformance::{Search, verify};

/// Writes a flow of the given size.
type Writer = fn(usize) -> String;

const FLOWS: [(&str, Writer, usize); 5] = [
    ("menu-of-30", flows::menu, 30),
    ("30-joined-by-or", flows::screening, 30),
    ("9-scores-summed", flows::scores, 9),
    ("200-steps", flows::stock_take, 200),
    ("2000-steps", flows::stock_take, 2_000),
];

fn main() -> Result<(), Box<dyn Error>> {
    let Some((name, write, size)) =
        FLOWS.into_iter().find(|(name, ..)| std::env::args().any(|argument| argument == *name))
    else {
        let run = |name| Ok::<_, Box<dyn Error>>(Command::new(std::env::current_exe()?).arg(name).status()?.success());
        return FLOWS
            .iter()
            .try_for_each(|(name, ..)| if run(name)? { Ok(()) } else { Err(format!("{name} failed").into()) });
    };
    let program = gatherflow_engine::compile(&write(size))?;
    let began = Instant::now();
    let verification = verify(&program, &Search::default(), &[])?;
    let seconds = began.elapsed().as_secs_f64();
    if !verification.complete || !verification.findings.is_empty() {
        return Err(format!("{name} should verify complete and clean: {verification:?}").into());
    }
    // Linux keeps the peak of resident memory here.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    println!("verify {name}: {} states, {seconds:.2} s, peak memory {peak}", verification.states);
    Ok(())
}
