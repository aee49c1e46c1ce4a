//! Outgoing calls, against a scripted service on loopback.

mod model;
mod routing;
mod tools;

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use tokio::net::TcpListener;

/// As a status in a script: never answer.
const HANG: u16 = 0;

/// A status, headers and a body.
type Scripted = (u16, HeaderMap, Vec<u8>);

fn scripted(status: u16, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Scripted {
    let headers = headers.iter().chain(&[("location", "/elsewhere")]);
    (status, headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect(), body.into())
}

/// Gives the answers of its script in order, and keeps what it was sent.
struct Remote {
    port: u16,
    received: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone)]
struct Received {
    /// The method and the target.
    line: String,
    headers: HeaderMap,
    body: String,
    at: Instant,
}

impl Remote {
    async fn answering(script: &[(u16, &str)]) -> Self {
        Self::answering_in_full(script.iter().map(|&(status, body)| scripted(status, &[], body)).collect()).await
    }

    async fn answering_in_full(script: Vec<Scripted>) -> Self {
        let script = VecDeque::from(script);
        let (script, received) = (Arc::new(Mutex::new(script)), Arc::<Mutex<Vec<_>>>::default());
        let log = Arc::clone(&received);
        let answer = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let body = String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().to_vec()).unwrap();
            let line = format!("{} {}", head.method, head.uri);
            log.lock().unwrap().push(Received { line, headers: head.headers, body, at: Instant::now() });
            let (status, headers, body) = script.lock().unwrap().pop_front().unwrap();
            if status == HANG {
                std::future::pending::<()>().await;
            }
            (StatusCode::from_u16(status).unwrap(), headers, Body::from(body))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let port = listener.local_addr().unwrap().port();
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        Self { port, received }
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    /// This header of each request; empty where there is none.
    fn headers(&self, name: &str) -> Vec<String> {
        let header = |it: &Received| it.headers.get(name).map_or("", |value| value.to_str().unwrap()).to_owned();
        self.received().iter().map(header).collect()
    }
}
