//! Simulated callers talk to a flow, and [`Law`]s are checked after every turn.
//!
//! [`run`] is the `conform` command. For a suite of your own, draw a [`Caller`] from [`callers`], have it talk to a
//! [`Subject`], and assert what else must be true of the conversation:
//!
//! ```
//! use gatherflow_conformance::conform::{Subject, callers};
//! use gatherflow_engine::{Start, Status, compile};
//! use proptest::prelude::*;
//! # const FLOW: &str = r#"
//! # AGENT: Cafe
//! # GOAL: "Book a table."
//! # FLOW:
//! #   book:
//! #     REASONING: false
//! #     GATHER:
//! #       - guests: required
//! #         type: integer
//! #         prompt: "How many guests?"
//! #     THEN: COMPLETE
//! # "#;
//!
//! let cafe = Subject::new(&compile(FLOW)?);
//! let seeded = ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() };
//! proptest!(seeded, |(caller in callers())| {
//!     let conversation = cafe.talk(&caller, Start::default())?; // a broken law fails the test
//!     let last = conversation.latest_turn().unwrap();
//!     prop_assert!(last.status != Status::Escalated, "{conversation}");
//! });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowed;
mod audit;
mod bad_line;
mod caller;
mod laws;
mod meaning;
mod observation;
mod replies;
mod runner;
mod shrink;
mod subject;
#[cfg(test)]
mod tests;

pub use audit::Breach;
pub use caller::{Caller, Manner, callers};
pub use laws::Law;
pub use runner::{Plan, Summary, run};
pub use subject::Subject;
