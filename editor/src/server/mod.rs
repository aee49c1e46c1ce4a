//! The language server's loop. One thread reads messages, one runs `verify`, and this one does all the rest.

mod protocol;
mod requests;
mod transport;
mod workspace;

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

pub use crate::features::verify::VerifyOnSave;
use crate::features::verify::{Remark, remarks};
use crate::flow::Project;
use protocol::part;
use transport::Malformed;
use workspace::{OpenDocument, Workspace};

/// Diagnostics wait until no message has come for this long, so a burst of keys costs one compilation.
const PAUSE: Duration = Duration::from_millis(30);
/// As much as the main thread of `gatherflow verify` has.
const SEARCH_STACK_BYTES: usize = 8 << 20;

/// How a client left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientExit {
    /// It asked for a shutdown first.
    Orderly,
    /// It did not, for which the protocol wants exit status 1.
    Abrupt,
}

enum ServerEvent {
    Read(io::Result<Option<Result<Message, Malformed>>>),
    Verified(Box<Project>, Vec<Remark>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct LanguageServer<'o> {
    output: &'o mut dyn Write,
    events: Sender<ServerEvent>,
    phase: Phase,
    workspace: Workspace,
    /// What the client was last told of each file, and for which version of it.
    published: BTreeMap<PathBuf, (String, Json, Vec<Json>)>,
    /// Whether something has happened since then.
    is_behind: bool,
    verify: Option<VerifyOnSave>,
    is_searching: bool,
    /// The files that were saved and are still to be verified.
    saved: Vec<PathBuf>,
}

/// Speaks the Language Server Protocol until the client exits or the input ends.
pub fn serve(
    input: Box<dyn Read + Send>,
    output: &mut dyn Write,
    verify: Option<VerifyOnSave>,
) -> io::Result<ClientExit> {
    let (events, inbox) = mpsc::channel();
    let from_client = events.clone();
    thread::Builder::new().spawn(move || {
        let (mut input, mut is_open) = (BufReader::new(input), true);
        while is_open {
            let read = transport::read(&mut input);
            is_open = matches!(read, Ok(Some(_))) & from_client.send(ServerEvent::Read(read)).is_ok();
        }
    })?;
    let (workspace, published, saved) = Default::default();
    let phase = Phase::Starting;
    let mut server = LanguageServer {
        output,
        events,
        phase,
        workspace,
        published,
        is_behind: false,
        verify,
        is_searching: false,
        saved,
    };
    loop {
        match inbox.recv_timeout(if server.is_behind { PAUSE } else { Duration::MAX }) {
            Ok(ServerEvent::Read(read)) => match read? {
                None => break,
                Some(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
                Some(Ok(Message::Notification(notification))) => server.take_note(&notification),
                Some(Ok(Message::Request(request))) => server.answer(request)?,
                Some(Ok(Message::Response(_))) => {}
                Some(Err(malformed)) => server.refuse(malformed)?,
            },
            Ok(ServerEvent::Verified(project, remarks)) => {
                server.workspace.add_remarks(&project, remarks);
                (server.is_searching, server.is_behind) = (false, server.phase == Phase::Running);
            }
            Err(RecvTimeoutError::Timeout) => server.catch_up()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(if server.phase == Phase::ShutDown { ClientExit::Orderly } else { ClientExit::Abrupt })
}

impl LanguageServer<'_> {
    fn notify(&mut self, method: &str, params: Json) -> io::Result<()> {
        Message::Notification(Notification { method: method.to_owned(), params }).write(&mut self.output)
    }

    fn refuse(&mut self, Malformed(id): Malformed) -> io::Result<()> {
        let message = "a message is not JSON-RPC".to_owned();
        match id {
            Some(id) => Message::Response(Response::new_err(id, ErrorCode::InvalidRequest as i32, message))
                .write(&mut self.output),
            None => self.notify("window/logMessage", json!({"type": 1, "message": message})),
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let answer = match (self.phase, &*method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.workspace.files.roots = folders(part(&params, "/workspaceFolders"));
                self.workspace.files.roots.extend(part(&params, "/rootUri").as_str().map(protocol::path_of));
                Ok(protocol::capabilities())
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has shut down".to_owned())),
            (Phase::Running, "shutdown") => {
                (self.phase, self.is_behind) = (Phase::ShutDown, false);
                Ok(Json::Null)
            }
            (Phase::Running, _) => requests::answer(&mut self.workspace, &method, &params),
        };
        let response = match answer {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Message::Response(response).write(&mut self.output)
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) {
        if self.phase != Phase::Running {
            return;
        }
        let (workspace, uri) = (&mut self.workspace, part(params, "/textDocument/uri").as_str().unwrap_or_default());
        let path = protocol::path_of(uri);
        match &**method {
            "textDocument/didOpen" | "textDocument/didChange" => {
                let opened = std::slice::from_ref(part(params, "/textDocument"));
                let changes = part(params, "/contentChanges").as_array().map_or(opened, Vec::as_slice);
                let before = workspace.files.open_text(&path).to_owned();
                let Some(text) = changes.iter().try_fold(before, protocol::changed) else { return };
                workspace.files.set_text(&path, text);
                let version = part(params, "/textDocument/version").clone();
                workspace.open.insert(path, OpenDocument { uri: uri.to_owned(), version });
            }
            "textDocument/didClose" => {
                workspace.files.close(&path);
                workspace.open.remove(&path);
            }
            "textDocument/didSave" if !self.saved.contains(&path) => self.saved.push(path),
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(part(params, "/event/removed"));
                workspace.files.roots.retain(|root| !removed.contains(root));
                workspace.files.roots.extend(folders(part(params, "/event/added")));
            }
            "workspace/didChangeWatchedFiles" => {}
            _ => return,
        }
        self.is_behind = true;
    }

    /// Publishes the diagnostics that have changed, and starts the next search.
    fn catch_up(&mut self) -> io::Result<()> {
        self.is_behind = false;
        let mut earlier = std::mem::take(&mut self.published);
        for (path, diagnostics) in self.workspace.diagnostics() {
            let version = self.workspace.open.get(&path).map(|document| document.version.clone()).unwrap_or_default();
            let news = (self.workspace.uri_of(&path), version, diagnostics);
            if earlier.remove(&path).as_ref() != Some(&news) {
                self.publish(&news.0, &news.1, &news.2)?;
            }
            self.published.insert(path, news);
        }
        earlier.values().try_for_each(|(uri, ..)| self.publish(uri, &Json::Null, &[]))?;
        self.start_search()
    }

    fn publish(&mut self, uri: &str, version: &Json, diagnostics: &[Json]) -> io::Result<()> {
        let params = match version {
            Json::Null => json!({"uri": uri, "diagnostics": diagnostics}),
            _ => json!({"uri": uri, "version": version, "diagnostics": diagnostics}),
        };
        self.notify("textDocument/publishDiagnostics", params)
    }

    /// One search runs at a time, of the flow as it stands when the search begins.
    fn start_search(&mut self) -> io::Result<()> {
        while let Some(path) = self.saved.pop_if(|_| !self.is_searching) {
            let Some((options, (snapshot, file))) = self.verify.zip(self.workspace.snapshot(&path)) else { continue };
            let (project, events) = (Box::new(snapshot.project.clone()), self.events.clone());
            self.saved.retain(|other| project.number_of(other).is_none());
            thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(move || {
                let found = remarks(&project, file, options);
                let _ = events.send(ServerEvent::Verified(project, found));
            })?;
            self.is_searching = true;
        }
        Ok(())
    }
}

fn folders(list: &Json) -> Vec<PathBuf> {
    let uris = list.as_array().into_iter().flatten().filter_map(|folder| part(folder, "/uri").as_str());
    uris.map(protocol::path_of).collect()
}
