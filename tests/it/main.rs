//! End-to-end tests of the `gatherflow` binary, a module a feature.

#![cfg(test)]

mod check;
mod conform;
mod cores;
mod coverage;
mod editor;
mod examples;
mod explain;
mod graph;
mod help;
mod layout;
#[cfg(target_os = "linux")]
mod limits;
mod new;
#[cfg(feature = "server")]
mod outgoing;
mod record;
mod replay;
#[cfg(all(unix, feature = "server"))]
mod report;
mod run_json;
mod sandbox;
mod search;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "server")]
mod served;
#[cfg(feature = "server")]
mod sessions;
mod talk;
#[cfg(unix)]
mod tutorial;
mod update;

const CLOCK: &str = include_str!("flows/clock.agent.abl");
const FERRY: &str = include_str!("flows/ferry.agent.abl");
const METER: &str = include_str!("flows/meter.agent.abl");
const VAULT: &str = include_str!("flows/vault.agent.abl");
