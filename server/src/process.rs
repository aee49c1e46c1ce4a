//! What a server takes of its process: threads, signals and standard error.

use std::convert::Infallible;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread;

use tokio::runtime::{Builder, Runtime};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::config::Config;
use crate::error::Error;
use crate::reload::{log_warnings, reload};
use crate::server::{self, Server};
use crate::service::{Service, Settings};

/// Serves until SIGINT or SIGTERM, then lets what has begun finish. SIGHUP reloads the flows.
///
/// It logs to standard error: as text to a terminal, else as one JSON object a line. It starts Tokio runtimes, so it
/// panics if it is called from asynchronous code.
pub fn serve(config: &Config) -> Result<(), Error> {
    let failed = |error: io::Error| Error::Setup(format!("cannot start the server: {error}"));
    start_log(if config.log_requests { Level::DEBUG } else { Level::INFO });
    // Each kind of work stays in its own cores' caches, and a busy engine never keeps a socket waiting.
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let turns = runtime("turns", cores - 1).map_err(failed)?;
    runtime("sockets", cores / 2).map_err(failed)?.block_on(async {
        // Caught from the first, since it would end a server that is still starting.
        let hangups = Hangups::catch().map_err(failed)?;
        let settings = Settings { turn_threads: turns.handle().clone(), ..server::settings(config)? };
        let server = Server::open(config, settings).await?;
        let stop = stop_signal().map_err(failed)?;
        log_start(&server).map_err(failed)?;
        if config.mocks.is_some() {
            tracing::warn!("--mocks: the tools that the mocks name are not really called");
        }
        let service = Arc::clone(&server.service);
        tokio::select! {
            () = server.run(stop) => Ok(()),
            never = reload_at(hangups, &service, config) => match never {},
        }
    })
}

fn runtime(name: &str, threads: usize) -> io::Result<Runtime> {
    Builder::new_multi_thread().thread_name(name).worker_threads(threads.max(1)).enable_all().build()
}

/// Signals that come during a reload lead to one more.
async fn reload_at(mut hangups: Hangups, service: &Service, config: &Config) -> Infallible {
    while hangups.next().await.is_some() {
        reload(service, config).await;
    }
    std::future::pending().await
}

fn log_start(server: &Server) -> io::Result<()> {
    let url = format!("http://{}", server.listener.socket.local_addr()?);
    let (catalog, (encrypted, key_file)) = (server.service.catalog(), server.service.encryption());
    let key_file = key_file.map(std::path::absolute).transpose()?.map(|path| path.display().to_string());
    tracing::info!(url, flows = catalog.names().join(", "), encrypted, key_file, "listening");
    catalog.versions().for_each(|version| log_warnings(version));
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

#[cfg(unix)]
struct Hangups(tokio::signal::unix::Signal);

#[cfg(unix)]
impl Hangups {
    fn catch() -> io::Result<Self> {
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup()).map(Self)
    }

    async fn next(&mut self) -> Option<()> {
        self.0.recv().await
    }
}

#[cfg(not(unix))]
struct Hangups;

#[cfg(not(unix))]
impl Hangups {
    fn catch() -> io::Result<Self> {
        Ok(Self)
    }

    async fn next(&mut self) -> Option<()> {
        None
    }
}
