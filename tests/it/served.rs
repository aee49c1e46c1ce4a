//! `gatherflow serve` as a child process, and a client that costs less than the server does. The benchmark uses it too.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value as Json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// A server on a free loopback port. Dropping it sends SIGKILL.
pub(crate) struct Served {
    pub(crate) process: Child,
    pub(crate) address: String,
}

impl Served {
    pub(crate) fn start(flow: &Path, store: &str) -> Self {
        Self::start_by(Command::new(env!("CARGO_BIN_EXE_gatherflow")), flow, store).0
    }

    /// `command` runs the binary. Also returns the first line of the log, and leaves the rest unread.
    pub(crate) fn start_by(mut command: Command, flow: &Path, store: &str) -> (Self, Json) {
        command.arg("serve").arg(flow).args(["--listen", "127.0.0.1:0", "--store", store]);
        command
            .env_remove("GATHERFLOW_TOKEN")
            .env_remove("GATHERFLOW_COMPLETIONS_TOKEN")
            .env_remove("GATHERFLOW_ENCRYPTION_KEY");
        if store.contains("://") {
            command.env("GATHERFLOW_ENCRYPTION_KEY", "7".repeat(64));
        }
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::with_capacity(1, process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let listening: Json = serde_json::from_str(&line).unwrap_or_else(|_| panic!("it did not start: {line}"));
        (Self { process, address: listening["url"].as_str().unwrap().replace("http://", "") }, listening)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// One HTTP/1.1 connection.
pub(crate) struct Connection(tokio::io::BufReader<TcpStream>);

impl Connection {
    pub(crate) async fn open(address: &str) -> io::Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self(tokio::io::BufReader::new(stream)))
    }

    /// The body of the answer, which must be a success. `route` is a method and a path.
    pub(crate) async fn ask(&mut self, route: &str, key: Option<usize>, body: &str) -> io::Result<String> {
        let key = key.map(|key| format!("idempotency-key: {key}\r\n")).unwrap_or_default();
        let request =
            format!("{route} HTTP/1.1\r\nhost: localhost\r\n{key}content-length: {}\r\n\r\n{body}", body.len());
        self.0.write_all(request.as_bytes()).await?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.0.read_line(&mut head).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).await?;
        let body = String::from_utf8(body).unwrap();
        assert!(head.starts_with("HTTP/1.1 2"), "{head}{body}");
        Ok(body)
    }

    /// Begins a session, and returns its path and the first answer.
    pub(crate) async fn start(&mut self, settings: &str) -> (String, String) {
        let answer = self.ask("POST /v1/sessions", None, settings).await.unwrap();
        (format!("/v1/sessions/{}", answer.split('"').nth(3).unwrap()), answer)
    }
}
