//! Outgoing calls, against a scripted service on loopback.

mod model;
mod tools;

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use tokio::net::TcpListener;

/// As a status in a script: never answer.
const HANG: u16 = 0;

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
}

impl Remote {
    async fn answering(script: &[(u16, &str)]) -> Self {
        let script: VecDeque<_> = script.iter().map(|&(status, body)| (status, body.to_owned())).collect();
        let (script, received) = (Arc::new(Mutex::new(script)), Arc::<Mutex<Vec<_>>>::default());
        let log = Arc::clone(&received);
        let answer = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let body = String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().to_vec()).unwrap();
            let line = format!("{} {}", head.method, head.uri);
            log.lock().unwrap().push(Received { line, headers: head.headers, body });
            let (status, body) = script.lock().unwrap().pop_front().unwrap();
            if status == HANG {
                std::future::pending::<()>().await;
            }
            (StatusCode::from_u16(status).unwrap(), [("location", "/elsewhere")], body)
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
