//! What a server takes of its process: threads, signals and standard error.

use std::io::{self, IsTerminal};

use gatherflow_engine::{Location, Severity};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::config::Config;
use crate::error::Error;
use crate::server::{self, Server};

/// Serves until SIGINT or SIGTERM, then lets what has begun finish.
///
/// It logs to standard error: as text to a terminal, else as one JSON object a line. It starts a Tokio runtime, so it
/// panics if it is called from asynchronous code.
pub fn serve(config: &Config) -> Result<(), Error> {
    let failed = |error: io::Error| Error::Setup(format!("cannot start the server: {error}"));
    start_log(if config.log_requests { Level::DEBUG } else { Level::INFO });
    tokio::runtime::Runtime::new().map_err(failed)?.block_on(async {
        let server = Server::open(config, server::settings(config)?).await?;
        let stop = stop_signal().map_err(failed)?;
        log_start(&server).map_err(failed)?;
        if config.mocks.is_some() {
            tracing::warn!("--mocks: the tools that the mocks name are not really called");
        }
        server.run(stop).await;
        Ok(())
    })
}

fn log_start(server: &Server) -> io::Result<()> {
    let url = format!("http://{}", server.listener.socket.local_addr()?);
    let (catalog, (encrypted, key_file)) = (server.service.catalog(), server.service.encryption());
    let key_file = key_file.map(std::path::absolute).transpose()?.map(|path| path.display().to_string());
    tracing::info!(url, flows = catalog.names().join(", "), encrypted, key_file, "listening");
    for version in catalog.versions() {
        for warning in version.program.diagnostics().iter().filter(|it| it.severity == Severity::Warning) {
            let Location { file, line, column, .. } = &warning.location;
            let (at, help) = (format!("{file}:{line}:{column}"), warning.help.as_deref());
            tracing::warn!(flow = version.name, code = warning.code, at, help, "{}", warning.message);
        }
    }
    Ok(())
}

fn start_log(level: Level) {
    let lines = fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = if io::stderr().is_terminal() { lines.boxed() } else { lines.json().flatten_event(true).boxed() };
    // Other crates' events may quote a query or a URL.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    // A program that has its own subscriber keeps it.
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
