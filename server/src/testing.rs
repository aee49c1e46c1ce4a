//! A real server on a loopback port, with its own folder and store, for the tests of every part.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::config::Config;
use crate::server::{self, Server};
use crate::service::{Service, Settings};
use crate::store::{Keys, Store};

/// What outlasts a server: its flow, its store and its settings.
pub(crate) struct Site {
    folder: TempDir,
    pub(crate) config: Config,
}

impl Site {
    /// Serves the one document `flow`, from SQLite.
    pub(crate) fn new(flow: &str) -> Self {
        let mut site = Self::of_folder(&[("main.agent.abl", flow)]);
        site.config.path.push("main.agent.abl");
        site
    }

    /// Serves a folder of files, each a name and a text.
    pub(crate) fn of_folder(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::new(folder.path().join("flows"));
        config.listen = (Ipv4Addr::LOCALHOST, 0).into();
        config.store = folder.path().join("sessions.db").to_str().unwrap().to_owned();
        let site = Self { folder, config };
        files.iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    /// Writes a file of the flow.
    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.path("flows").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// All that the store holds, for someone who has its key.
    pub(crate) async fn stored_text(&self) -> String {
        let keys = self.config.encryption_keys.as_deref().and_then(Keys::parse).unwrap_or_default();
        Store::open(&self.config.store, keys, 0).await.unwrap().plaintext().await
    }

    pub(crate) async fn has_stored(&self, text: &str) -> bool {
        self.stored_text().await.contains(text)
    }

    /// Why the server does not start.
    pub(crate) async fn refusal(&self) -> String {
        let opened = async { Server::open(&self.config, server::settings(&self.config)?).await };
        opened.await.err().unwrap().to_string()
    }

    pub(crate) async fn serve(&self) -> TestServer {
        self.serve_with(|_| {}).await
    }

    pub(crate) async fn serve_with(&self, adjust: impl FnOnce(&mut Settings)) -> TestServer {
        let mut settings = server::settings(&self.config).unwrap();
        adjust(&mut settings);
        let server = Server::open(&self.config, settings).await.unwrap();
        let (address, service) = (server.listener.socket.local_addr().unwrap(), Arc::clone(&server.service));
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(server.run(async { stopped.await.unwrap_or_default() }));
        let tls = crate::tls::client_config().unwrap();
        let client =
            reqwest::Client::builder().no_proxy().tls_backend_preconfigured(tls).timeout(Duration::from_secs(60));
        TestServer { address, service, client: client.build().unwrap(), stop, task }
    }
}

pub(crate) struct TestServer {
    pub(crate) address: SocketAddr,
    pub(crate) service: Arc<Service>,
    client: reqwest::Client,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl TestServer {
    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("http://{}{path}", self.address))
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Json) -> Reply {
        Reply::to(self.request(Method::POST, path).body(body.to_string())).await
    }

    /// Begins a session, and returns its path.
    pub(crate) async fn start(&self, settings: Json) -> String {
        let reply = self.post("/v1/sessions", settings).await;
        assert_eq!(reply.status, 201, "{}", reply.text);
        reply.header("location").to_owned()
    }

    pub(crate) async fn send(&self, session: &str, input: Json) -> Reply {
        self.post(&format!("{session}/inputs"), input).await
    }

    /// The turn that answers `text`.
    pub(crate) async fn say(&self, session: &str, text: &str) -> Json {
        let reply = self.send(session, json!({"text": text})).await;
        assert_eq!(reply.status, 200, "{}", reply.text);
        reply.json()["turn"].take()
    }

    /// Stops as SIGTERM would.
    pub(crate) async fn stop(self) {
        self.stop.send(()).unwrap();
        self.task.await.unwrap();
    }
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) text: String,
    headers: HeaderMap,
}

impl Reply {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: response.text().await.unwrap() }
    }

    pub(crate) fn json(&self) -> Json {
        serde_json::from_str(&self.text).unwrap()
    }

    /// Empty if there is none.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub(crate) fn is_problem(&self, status: u16, code: &str) {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.text);
        assert_eq!(self.json()["code"], code);
    }
}
