//! `cargo bench --bench commands`: what only a whole process shows. The memory of a compile, and the use of every core.

#![expect(clippy::unwrap_used, reason = "a broken benchmark should stop")]

mod ring;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 3;

fn gatherflow(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gatherflow"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// The peak of resident memory once the first turn is out, as Linux reports it.
fn compile_memory(folder: &Path, steps: usize) -> String {
    fs::write(folder.join("ring.abl"), ring::ring(steps)).unwrap();
    let mut run =
        gatherflow(folder, "run ring.abl --json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(run.stdin.as_mut().unwrap(), r#"{{"start": {{}}}}"#).unwrap();
    BufReader::new(run.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap_or_default();
    assert!(run.wait().unwrap().success());
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

/// Yes-or-no questions that one condition tests together, so that a search must try every mix of answers.
fn questionnaire(questions: usize) -> String {
    let step = |n: usize| {
        let gather = format!("    GATHER:\n      - a{n}: required\n        type: boolean");
        format!("  q{n}:\n    REASONING: false\n{gather}\n    THEN: q{}\n", n + 1)
    };
    let steps: String = (0..questions).map(step).collect();
    let all = (0..questions).map(|n| format!("a{n} == true")).collect::<Vec<_>>().join(" AND ");
    let verdict = format!("    ON_RESULT:\n      - IF: {all}\n        THEN: ESCALATE\n    THEN: COMPLETE");
    format!("AGENT: Survey\nGOAL: Ask.\nFLOW:\n{steps}  q{questions}:\n    REASONING: false\n{verdict}\n")
}

fn write_fixtures(folder: &Path, count: usize) {
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("ring.abl"), ring::ring(10)).unwrap();
    let turns: String = (0..100).map(|n| format!(r#"(text: "{n}", asking: "count"),"#)).collect();
    for n in 0..count {
        fs::write(folder.join(format!("ring.{n}.ron")), format!("(version: 1, turns: [(start: ()), {turns}])"))
            .unwrap();
    }
}

fn quickest(folder: &Path, arguments: &str, threads: usize) -> Duration {
    let time = |_| {
        let began = Instant::now();
        let output = gatherflow(folder, arguments).env("RAYON_NUM_THREADS", threads.to_string()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        began.elapsed()
    };
    (0..RUNS).map(time).min().unwrap()
}

fn main() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    for steps in [10, 1_000, 10_000] {
        println!("peak memory with {steps} steps: {}", compile_memory(folder, steps));
    }

    fs::write(folder.join("survey.abl"), questionnaire(15)).unwrap();
    write_fixtures(&folder.join("fixtures"), 2_000);
    let cores = std::thread::available_parallelism().unwrap().get();
    for arguments in
        ["replay fixtures", "conform survey.abl --cases 2000", "generate survey.abl --out out --max-states 200000"]
    {
        let [one, all] = [1, cores].map(|threads| quickest(folder, arguments, threads));
        println!("{arguments}: {one:.2?} on 1 core, {all:.2?} on {cores}: {:.2} times", one.div_duration_f64(all));
    }
}
