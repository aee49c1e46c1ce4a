//! Turns a second, latency and memory of `gatherflow serve`, beside `/healthz`: `cargo bench --bench serve`.
//!
//! PostgreSQL is measured too if `GATHERFLOW_TEST_POSTGRES` names one. Memory is read from `/proc`.

#![cfg(test)]

#[path = "../it/served.rs"]
mod served;

use std::path::Path;
use std::time::{Duration, Instant};

use served::{Connection, Served};
use tokio::task::JoinSet;

const FLOW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/repair.agent.abl");
const INPUTS: [&str; 5] = [
    r#"{"text": "I have lost it"}"#,
    r#"{"text": "B20417"}"#,
    r#"{"text": "the gears keep slipping"}"#,
    r#"{"text": "next Tuesday"}"#,
    r#"{"text": "yes please"}"#,
];
const CALLERS: usize = 64;
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(2);
const OPEN_SESSIONS: [usize; 3] = [1_000, 10_000, 100_000];

#[derive(Clone, Copy, Debug)]
enum Load {
    Healthz,
    Turns,
    /// Each input has an `Idempotency-Key`, so its answer is stored too.
    KeyedTurns,
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    // Not in the temporary folder, which may be in memory.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let sqlite = ("SQLite", folder.path().join("sessions.db").to_str().unwrap().to_owned());
    let postgres = std::env::var("GATHERFLOW_TEST_POSTGRES").ok().map(|url| ("PostgreSQL", url));
    for (name, store) in [sqlite].into_iter().chain(postgres) {
        println!("{name}");
        measure_memory(&Served::start(Path::new(FLOW), &store)).await;
        measure_speed(&Served::start(Path::new(FLOW), &store)).await;
    }
}

async fn measure_memory(server: &Served) {
    let mut opened = 0;
    for sessions in OPEN_SESSIONS {
        let each = (sessions - opened).div_ceil(CALLERS);
        let callers: JoinSet<_> = (0..CALLERS).map(|_| open_sessions(server.address.clone(), each)).collect();
        opened += callers.join_all().await.len() * each;
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown");
        println!("  {opened:>7} open sessions: {} resident", resident.trim());
    }
}

async fn open_sessions(address: String, count: usize) {
    let mut connection = Connection::open(&address).await.unwrap();
    for _ in 0..count {
        let (session, _) = connection.start("{}").await;
        connection.ask(&format!("POST {session}/inputs"), None, INPUTS[1]).await.unwrap();
    }
}

/// The loads take turns, so that a busy moment of the machine falls on all of them. Each shows its median round.
async fn measure_speed(server: &Served) {
    let mut loads = [Load::Healthz, Load::Turns, Load::KeyedTurns].map(|load| (load, Vec::new()));
    for _ in 0..ROUNDS {
        for (load, rounds) in &mut loads {
            let since = Instant::now();
            let callers: JoinSet<_> =
                (0..CALLERS).map(|_| call(server.address.clone(), *load, since + ROUND)).collect();
            let latencies = callers.join_all().await.concat();
            rounds.push((latencies.len() as f64 / since.elapsed().as_secs_f64(), latencies));
        }
    }
    let mut baseline = None;
    for (load, mut rounds) in loads {
        rounds.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (rate, mut latencies) = rounds.swap_remove(ROUNDS / 2);
        latencies.sort_unstable();
        let [p50, p99] = [50, 99].map(|percent| latencies[latencies.len() * percent / 100]);
        let share = 100.0 * rate / *baseline.get_or_insert(rate);
        println!("  {:<10} {rate:>7.0} a second ({share:>3.0}%)  p50 {p50:.2?}  p99 {p99:.2?}", format!("{load:?}"));
    }
}

/// Asks without pause until `end`, and returns how long each answer took.
async fn call(address: String, load: Load, end: Instant) -> Vec<Duration> {
    let mut connection = Connection::open(&address).await.unwrap();
    let mut answered_at = vec![Instant::now()];
    while Instant::now() < end {
        if let Load::Healthz = load {
            connection.ask("GET /healthz", None, "").await.unwrap();
            answered_at.push(Instant::now());
            continue;
        }
        let (session, mut answer) = connection.start("{}").await;
        answered_at.push(Instant::now());
        for (index, input) in INPUTS.iter().enumerate() {
            let key = matches!(load, Load::KeyedTurns).then_some(index);
            answer = connection.ask(&format!("POST {session}/inputs"), key, input).await.unwrap();
            answered_at.push(Instant::now());
        }
        assert!(answer.contains("We will look at the gears"), "{answer}");
    }
    answered_at.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
