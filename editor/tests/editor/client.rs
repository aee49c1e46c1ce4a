//! An editor in a temporary folder, which talks to the server through pipes.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, PipeWriter, Write, pipe};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gatherflow_editor::{VerifyOnSave, serve};
use gatherflow_engine::Channel;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use url::Url;

/// It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(60);
pub(crate) const CURSOR: char = '‸';

pub(crate) struct Client {
    pub(crate) folder: TempDir,
    to_server: PipeWriter,
    from_server: Receiver<Message>,
    /// Each file as the editor has it, or else as it is on disk.
    pub(crate) texts: BTreeMap<String, String>,
    published: BTreeMap<String, Json>,
    /// Of the files that are open.
    versions: BTreeMap<String, i32>,
}

impl Client {
    pub(crate) fn with(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let ((input, to_server), (replies, mut output)) = (pipe().unwrap(), pipe().unwrap());
        let verify = VerifyOnSave { channel: Channel::Chat, time: PATIENCE };
        std::thread::spawn(move || serve(Box::new(input), &mut output, Some(verify)));
        let (sender, from_server) = channel();
        std::thread::spawn(move || {
            let mut replies = BufReader::new(replies);
            while Message::read(&mut replies).ok().flatten().is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let folder = tempfile::Builder::new().prefix("my flöws ").tempdir().unwrap();
        let (texts, published, versions) = Default::default();
        let mut client = Self { folder, to_server, from_server, texts, published, versions };
        files.iter().for_each(|(name, text)| client.write(name.as_ref(), text.as_ref()));
        client.request("initialize", json!({"rootUri": client.uri(""), "capabilities": {}})).unwrap();
        client
    }

    pub(crate) fn empty() -> Self {
        Self::with(&[("notes.txt", "")])
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self.texts.insert(name.to_owned(), text.trim_start_matches('\u{feff}').to_owned());
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.to_owned()
        } else {
            Url::from_file_path(self.folder.path().join(name)).unwrap().into()
        }
    }

    fn name(&self, uri: &str) -> String {
        uri.trim_start_matches(&self.uri("")).trim_start_matches('/').to_owned()
    }

    pub(crate) fn notify(&mut self, method: &str, params: Json) {
        Message::Notification(Notification::new(method.to_owned(), params)).write(&mut self.to_server).unwrap();
    }

    pub(crate) fn tell_of(&mut self, method: &str, name: &str) {
        self.notify(&format!("textDocument/{method}"), json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.versions.remove(name);
        self.tell_of("didClose", name);
    }

    /// Makes this the file's unsaved text, and gives the position of the cursor in it.
    pub(crate) fn edit(&mut self, name: &str, marked: &str) -> Json {
        let text = marked.replace(CURSOR, "");
        *self.versions.entry(name.to_owned()).or_default() += 1;
        let document = json!({"uri": self.uri(name), "version": self.versions[name]});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
        self.texts.insert(name.to_owned(), text);
        position(marked, marked.find(CURSOR).unwrap_or_default())
    }

    fn receive(&mut self) -> Option<Result<Json, String>> {
        match self.from_server.recv_timeout(PATIENCE).unwrap() {
            Message::Response(response) => return Some(response.response_result.map_err(|error| error.message)),
            Message::Notification(news) => {
                _ = self.published.insert(self.name(news.params["uri"].as_str()?), news.params)
            }
            Message::Request(request) => panic!("{request:?}"),
        }
        None
    }

    pub(crate) fn request(&mut self, method: &str, params: Json) -> Result<Json, String> {
        Message::Request(Request::new(1.into(), method.to_owned(), params)).write(&mut self.to_server).unwrap();
        self.response()
    }

    pub(crate) fn send(&mut self, body: &str) {
        write!(self.to_server, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub(crate) fn response(&mut self) -> Result<Json, String> {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    pub(crate) fn ask_at(&mut self, method: &str, name: &str, position: Json, mut more: Json) -> Result<Json, String> {
        more["textDocument"] = json!({"uri": self.uri(name)});
        more["range"] = json!({"start": position, "end": position});
        more["position"] = position;
        self.request(&format!("textDocument/{method}"), more)
    }

    /// `place` is a part of the file, with the cursor in it.
    pub(crate) fn ask(&mut self, method: &str, name: &str, place: &str, more: Json) -> Result<Json, String> {
        let text = &self.texts[name];
        let start = text.find(&place.replace(CURSOR, "")).unwrap_or_else(|| panic!("no {place} in {text}"));
        self.ask_at(method, name, position(text, start + place.find(CURSOR).unwrap_or_default()), more)
    }

    /// Waits until the file's diagnostics are these, each as its code and what it underlines. Gives their messages.
    #[track_caller]
    pub(crate) fn sees(&mut self, name: &str, expected: &[&str]) -> Vec<String> {
        loop {
            let is_current = |news: &&Json| news["version"] == json!(self.versions.get(name));
            if let Some(found) =
                self.published.get(name).filter(is_current).and_then(|news| news["diagnostics"].as_array())
            {
                let shown =
                    |it: &Json| format!("{} {}", it["code"].as_str().unwrap(), self.text_at(name, &it["range"]));
                let shown: Vec<_> = found.iter().map(shown).collect();
                if shown == expected {
                    return found.iter().map(|it| it["message"].as_str().unwrap().to_owned()).collect();
                }
                eprintln!("{name} has {shown:?}, not yet {expected:?}");
            }
            self.receive();
        }
    }

    pub(crate) fn text_at(&self, name: &str, range: &Json) -> &str {
        let text = &self.texts[name];
        text.get(offset(text, &range["start"])..offset(text, &range["end"])).unwrap()
    }

    /// Each as `file:line text`.
    pub(crate) fn places(&self, locations: &Json) -> Vec<String> {
        let place = |location: &Json| {
            let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
            format!("{name}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, self.text_at(&name, range))
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }

    /// Every file as a workspace edit would leave it.
    pub(crate) fn after(&self, edit: &Json) -> BTreeMap<String, String> {
        let mut texts = self.texts.clone();
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let text = texts.get_mut(&self.name(uri)).unwrap();
            *text = applied(text, edits);
        }
        texts
    }
}

pub(crate) fn applied(text: &str, edits: &Json) -> String {
    let located = |edit: &Json| {
        let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side]));
        (start, end, edit["newText"].as_str().unwrap().to_owned())
    };
    let (mut edits, mut text): (Vec<_>, _) = (edits.as_array().unwrap().iter().map(located).collect(), text.to_owned());
    edits.sort();
    edits.iter().rev().for_each(|(start, end, new)| text.replace_range(start..end, new));
    text
}

pub(crate) fn position(text: &str, offset: usize) -> Json {
    let before = text.get(..offset).unwrap();
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()})
}

fn offset(text: &str, position: &Json) -> usize {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + String::from_utf16(&Vec::from_iter(text.get(start..).unwrap().encode_utf16().take(column))).unwrap().len()
}
