//! Accepts connections.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, header};
use futures_util::FutureExt;
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use super::client::TrustedProxies;
use super::connections::Connections;

const MAX_CONNECTIONS: usize = 10_000;
/// For the store, the log and the runtime.
const RESERVED_FILES: usize = 64;
/// For a request's head to arrive, and so also for an idle connection. Longer than a load balancer's usual minute.
const HEAD_TIMEOUT: Duration = Duration::from_secs(75);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Accepting fails when the process is out of file descriptors, which takes a while to pass.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

/// Raises the process's limit on open files as far as it may, and returns how many connections fit under it.
/// Each is allowed a second file, for its tool call.
pub(crate) fn connection_limit() -> std::io::Result<usize> {
    let files = rlimit::increase_nofile_limit(u64::MAX)?.try_into().unwrap_or(usize::MAX);
    Ok((files.saturating_sub(RESERVED_FILES) / 2).clamp(1, MAX_CONNECTIONS))
}

pub(crate) struct Listener {
    pub(crate) socket: TcpListener,
    pub(crate) proxies: TrustedProxies,
    pub(crate) max_connections: usize,
}

impl Listener {
    /// Answers requests until `stop`, then returns the connections that are still open.
    pub(crate) async fn serve_until(self, routes: Router, stop: impl Future<Output = ()>) -> Arc<Connections> {
        let connections = Connections::new(self.max_connections);
        let proxies = Arc::new(self.proxies);
        // This builds each handler's service once, rather than for each request.
        let routes = TowerToHyperService::new(routes.with_state(()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
        // A request that has arrived whole is carried out, though its client has closed the connection.
        http.half_close(true);
        let mut stop = pin!(stop);
        loop {
            let next = async { std::io::Result::Ok((self.socket.accept().await?, connections.admit().await)) };
            let ((stream, address), place) = tokio::select! {
                () = &mut stop => return Arc::clone(&connections),
                accepted = next => match accepted {
                    Ok(accepted) => accepted,
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                        continue;
                    }
                },
            };
            let _ = stream.set_nodelay(true);
            let (routes, proxies, own_place) = (routes.clone(), Arc::clone(&proxies), Arc::clone(&place));
            let answer = service_fn(move |mut request: Request<Incoming>| {
                let (peer, place) = (proxies.client(address.ip(), request.headers()), Arc::clone(&own_place));
                request.extensions_mut().insert(peer);
                let is_whole = request.body().is_end_stream();
                if is_whole {
                    place.mark_busy();
                }
                // Whoever reads the body marks the connection as busy once it has all arrived. A WebSocket keeps its place.
                if !is_whole || request.headers().contains_key(header::UPGRADE) {
                    request.extensions_mut().insert(Arc::clone(&place));
                }
                routes.call(request).inspect(move |_| place.mark_idle())
            });
            let connection = http.serve_connection(TokioIo::new(stream), answer).with_upgrades();
            tokio::spawn(async move {
                let mut connection = pin!(connection);
                tokio::select! {
                    // A connection that breaks needs no report.
                    _ = &mut connection => {}
                    () = place.evicted() => {}
                    () = place.stopping() => {
                        connection.as_mut().graceful_shutdown();
                        let _ = connection.await;
                    }
                }
            });
        }
    }
}
