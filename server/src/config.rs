//! How a server is set up.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use crate::outgoing::OutgoingConfig;
use crate::telephony::PhoneConfig;
use crate::webhook::WebhookConfig;

/// What [`serve`](crate::serve) needs. Begin from [`Config::new`]. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// A document, a folder that is one flow, or a folder of flows.
    pub path: PathBuf,
    /// The agent that conversations start in. With it, a folder is one flow.
    pub agent: Option<String>,
    /// Any address but a loopback one needs [`Config::token`].
    pub listen: SocketAddr,
    /// A SQLite file, or a `postgres://` URL.
    pub store: String,
    /// How long a session lasts after its last input.
    pub ttl: Duration,
    /// How long a conversation can be listed and read after its last input, even if its session has expired or it is a
    /// chat that has ended. Without it, a conversation is erased then.
    pub keep: Option<Duration>,
    /// How many sessions of the API and of phone calls the store may hold.
    pub max_sessions: u64,
    /// How many chats it may hold beside them. Without it, as many as those, up to 100,000.
    pub max_chats: Option<u64>,
    /// The addresses or networks, such as `10.0.0.0/8`, of proxies whose `X-Forwarded-For` is believed. Loopback always is.
    pub trusted_proxies: Vec<String>,
    /// Requests a second to `/v1` from one address. Without it, 1,000 from any but a loopback address.
    pub rate_limit: Option<NonZeroU32>,
    /// The IANA name of the callers' time zone. Without it, the machine's.
    pub time_zone: Option<String>,
    /// The bearer token for `/v1`.
    pub token: Option<String>,
    /// A second bearer token, which opens only chat completions and the list of models. It needs [`Config::token`].
    pub completions_token: Option<String>,
    /// Keys of 64 hexadecimal digits, with commas between them. The first encrypts what is stored.
    /// Without them, SQLite keeps a key in a file beside the database.
    pub encryption_keys: Option<String>,
    /// Whether to serve the web page. With no [`Config::token`] it serves this machine, and with one only
    /// [`Config::public_chats`].
    pub chat: bool,
    /// The flows that anyone may chat with. They need [`Config::token`].
    pub public_chats: Vec<String>,
    /// What the page tells a user who needs a person, such as a number to call.
    pub chat_contact: Option<String>,
    /// The origins, such as `https://shop.example`, whose pages may embed the chat.
    pub embed_origins: Vec<String>,
    /// Made-up answers to tool calls. With [`Config::dev`], those beside each flow unless this names a file.
    pub mocks: Option<MockSource>,
    /// Whether the page is the author's, with the graph, variables and trace. It needs a loopback address.
    pub dev: bool,
    /// Phone calls.
    pub phone: PhoneConfig,
    /// Where conversations' endings are posted.
    pub webhook: WebhookConfig,
    /// Whether to log every request.
    pub log_requests: bool,
    /// Tool calls and the model.
    pub outgoing: OutgoingConfig,
}

/// Where the mocks of [`Config::mocks`] are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MockSource {
    /// Each flow has its own: `NAME.mocks.json` beside a document, or every `*.mocks.json` in a flow's folder.
    BesideFlows,
    /// One file serves every flow.
    File(PathBuf),
}

impl Config {
    /// Serves `path` on `127.0.0.1:8080`, keeping up to a million sessions for a week in `gatherflow.db`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            agent: None,
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            store: "gatherflow.db".to_owned(),
            ttl: Duration::from_secs(7 * 24 * 60 * 60),
            keep: None,
            max_sessions: 1_000_000,
            max_chats: None,
            trusted_proxies: Vec::new(),
            rate_limit: None,
            time_zone: None,
            token: None,
            completions_token: None,
            encryption_keys: None,
            chat: true,
            public_chats: Vec::new(),
            chat_contact: None,
            embed_origins: Vec::new(),
            mocks: None,
            dev: false,
            phone: PhoneConfig::default(),
            webhook: WebhookConfig::default(),
            log_requests: false,
            outgoing: OutgoingConfig::default(),
        }
    }
}
