//! Serves gatherflow conversations over HTTP, and keeps their sessions in SQLite or PostgreSQL.
//!
//! A turn is committed before it is answered, and a server needs nothing in memory between requests. So it can be killed
//! at any moment, and any number can share one PostgreSQL.
//!
//! ```no_run
//! let mut config = gatherflow_server::Config::new("flows");
//! config.store = "sessions.db".to_owned();
//! gatherflow_server::serve(&config)?;
//! # Ok::<(), gatherflow_server::Error>(())
//! ```

#![forbid(unsafe_code)]

mod access;
mod api;
mod completions;
mod config;
mod error;
mod flows;
mod hearing;
mod http;
mod metrics;
mod mocks;
mod outgoing;
mod process;
mod reload;
mod report;
mod server;
mod service;
mod sessions;
mod store;
mod telephony;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tls;
mod transfer;
mod web;
mod webhook;

pub use access::StoreAccess;
pub use config::{Config, MockSource};
pub use error::Error;
pub use outgoing::{ModelConfig, OutgoingConfig, ToolCaller};
pub use process::serve;
pub use report::{NewFlows, Rehearsal, Report, rehearse, report, session_fixture};
pub use service::Transcript;
pub use sessions::{Erased, Sessions};
pub use store::{Caller, Cursor, Filter, Outcome, Page, Summary};
pub use telephony::PhoneConfig;
pub use webhook::WebhookConfig;
