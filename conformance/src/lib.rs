//! Checks that a gatherflow flow does what its author meant.
//!
//! [`load`] reads a flow from disk. A [`Conversation`] is what some requests make it say, and prints as a dialogue. A
//! [`Fixture`] keeps one in a file, and [`replay`] holds flows to their fixtures. [`conform`] has simulated
//! callers talk to a flow, and checks laws after every turn. [`verify`], [`generate`] and [`diff`] search every
//! conversation that a flow can hold.

#![forbid(unsafe_code)]

mod analysis;
pub mod conform;
mod conversation;
mod coverage;
mod dialogue;
mod diff;
mod edit;
mod files;
mod fixture;
mod flow;
mod formula;
mod generate;
mod joined;
mod made_up;
mod mocks;
mod picture;
mod printable;
mod reach;
mod record;
mod replay;
mod rules;
mod samples;
mod search;
mod split;
mod svg;
mod verify;

pub use conversation::{Conversation, Exchange};
pub use coverage::Coverage;
pub use diff::{Change, Comparison, Difference, DifferenceKind, diff};
pub use files::FileError;
pub use fixture::{Fixture, ParseError};
pub use flow::{Flow, load};
pub use generate::{Generated, generate};
pub use mocks::{Mocks, UsedMocks};
pub use picture::{dot, mermaid};
pub use replay::{OnMismatch, Outcome, Verdict, junit, replay};
pub use rules::{BrokenRule, RuleError, Rules};
pub use search::{Gap, Search, SearchError, load_rules};
pub use svg::svg;
pub use verify::{Finding, FindingKind, Verification, verify};

// For the other crates of this workspace. Any release may change these.
#[doc(hidden)]
pub use {
    conversation::Player,
    dialogue::{Line, Speaker},
    edit::{Edit, apply as apply_edits},
    files::{is_skipped, write_atomically},
    joined::join_turns,
    printable::printable,
    record::{Masker, secure_stand_ins},
    svg::Traffic,
};
