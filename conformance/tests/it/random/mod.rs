//! The engine on random documents and random conversations.

mod agreement;
mod document;
mod forms;
mod invariants;
mod model;
mod mutilation;
mod reply;
mod search;
mod strategy;
mod tree;

use std::env;
use std::fmt::Debug;

use gatherflow_engine::{Program, compile};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// Panics with a shrunk case if `test` fails. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give a longer or another run.
fn check<T: Debug>(cases: u32, strategy: impl Strategy<Value = T>, test: impl Fn(T) -> TestCaseResult) {
    let mut config = Config { failure_persistence: None, max_shrink_iters: 2000, ..Config::default() };
    if env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if let Err(failure) = TestRunner::new(config).run(&strategy, test) {
        panic!("{failure}");
    }
}

fn compiled(text: &str) -> Result<Program, TestCaseError> {
    compile(text).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))
}
