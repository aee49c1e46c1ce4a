//! Whole conversations through the public API, a file a subject.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod agents;
mod call;
mod checks;
mod constraints;
mod digressions;
mod explanations;
mod fixes;
mod forms;
mod gather;
mod guards;
mod inference;
mod inputs;
mod languages;
mod large_documents;
mod lifecycle;
mod manual;
mod menus;
mod misreads;
mod model;
mod numbers;
mod portability;
mod presses;
mod problems;
mod read_back;
mod requests;
mod retries;
mod routing;
mod saving;
mod sensitive;
mod side_effects;
mod spanish;
mod speaking;
mod steps;
mod stray_secrets;
mod time_zones;
mod tools;
mod transfers;
mod voice;
