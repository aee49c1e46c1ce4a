//! `gatherflow serve`

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gatherflow_server::{Config, Error, MockSource, serve};

use crate::exit::{Exit, Stop};
use crate::options::{duration, variable};
use crate::outgoing::Outgoing;
use crate::phone::Phone;
use crate::target::Target;
use crate::webhook::WebhookOptions;
use crate::{diagnostics, style};

const AFTER_HELP: &str = "\
Examples:
  gatherflow serve flows/ --mocks
  gatherflow serve flows/ --public-chat table-booking
  gatherflow serve booking.agent.abl --listen 0.0.0.0:8080 --store postgres://ivr@db.internal/ivr

Environment:
  GATHERFLOW_TOKEN              The bearer token for /v1. Any address but a loopback one needs it
  GATHERFLOW_COMPLETIONS_TOKEN  A second token, for a voice platform. It opens only chat completions
  GATHERFLOW_ENCRYPTION_KEY     64 hexadecimal digits, to encrypt the store [default for SQLite: a key in FILE.key]
  GATHERFLOW_STORE              In place of --store, for a URL that holds a password
  GATHERFLOW_WEBHOOK_SECRET     For --webhook-url: whsec_ and 24 to 64 bytes in base64

Each of these turns on a carrier's phone routes:
  GATHERFLOW_TWILIO_AUTH_TOKEN  The Twilio account's auth token
  GATHERFLOW_TWILIO_SHARED_KEY  The secret of a Twilio shared key, if webhooks are signed with one
  GATHERFLOW_JAMBONZ_SECRET     The jambonz account's webhook secret";

/// Serve flows over HTTP, with sessions that outlast a restart
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Serve {
    #[command(flatten)]
    target: Target,

    /// The address and port [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,

    /// A SQLite file, or a postgres:// URL [default: gatherflow.db]
    #[arg(long, value_name = "FILE_OR_URL")]
    store: Option<String>,

    /// How long a session lasts after its last input, such as 90s, 30m or 12h [default: 7d]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    ttl: Option<Duration>,

    /// Keep every conversation this long for `sessions` and `report`, with ended chats and those that timed out
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    keep: Option<Duration>,

    /// How many API sessions and phone calls the store may hold [default: 1000000]
    #[arg(long, value_name = "N")]
    max_sessions: Option<u64>,

    /// How many chats it may hold beside them [default: as many, up to 100000]
    #[arg(long, value_name = "N")]
    max_chats: Option<u64>,

    /// A proxy whose X-Forwarded-For names the client, such as 10.0.0.0/8. Repeatable. Loopback is always one
    #[arg(long, value_name = "NETWORK", value_delimiter = ',')]
    trusted_proxy: Vec<String>,

    /// Requests a second to /v1 from one address [default: 1000, and no limit on loopback]
    #[arg(long, value_name = "N")]
    rate_limit: Option<NonZeroU32>,

    /// The callers' time zone, such as Europe/Lisbon [default: this machine's]
    #[arg(long, value_name = "NAME")]
    time_zone: Option<String>,

    /// Show the graph, variables and trace beside the chat, and reload when a file changes. Loopback only
    #[arg(long)]
    dev: bool,

    /// Let anyone chat with this flow, with no token. Repeatable
    #[arg(long, value_name = "FLOW", value_delimiter = ',', conflicts_with_all = ["dev", "no_chat"])]
    public_chat: Vec<String>,

    /// What the chat tells a user who needs a person, such as "Call us on 020 7946 0100."
    #[arg(long, value_name = "TEXT", conflicts_with = "no_chat")]
    chat_contact: Option<String>,

    /// A site that may embed the chat, such as https://shop.example. Repeatable
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', conflicts_with = "no_chat")]
    embed_origin: Vec<String>,

    /// Answer tool calls from this mocks file, or with no file from each flow's *.mocks.json, as --dev does
    #[arg(long, value_name = "FILE")]
    mocks: Option<Option<PathBuf>>,

    /// Serve no web page
    #[arg(long, conflicts_with = "dev")]
    no_chat: bool,

    #[command(flatten)]
    phone: Phone,

    #[command(flatten)]
    webhook: WebhookOptions,

    /// Log every request's route, status and duration
    #[arg(long)]
    log_requests: bool,

    #[command(flatten)]
    outgoing: Outgoing,
}

impl Serve {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        serve(&self.config()?)?;
        Ok(Exit::Success)
    }

    fn config(self) -> Result<Config, Stop> {
        let mut config = Config::new(self.target.path);
        config.agent = self.target.agent;
        config.listen = self.listen.unwrap_or(config.listen);
        config.store = self.store.or(variable("GATHERFLOW_STORE")?).unwrap_or(config.store);
        config.ttl = self.ttl.unwrap_or(config.ttl);
        config.keep = self.keep;
        config.max_sessions = self.max_sessions.unwrap_or(config.max_sessions);
        config.max_chats = self.max_chats;
        config.trusted_proxies = self.trusted_proxy;
        config.rate_limit = self.rate_limit;
        config.time_zone = self.time_zone.or(variable("TZ")?.filter(|zone| is_zone_name(zone)));
        config.dev = self.dev;
        config.chat = !self.no_chat;
        config.public_chats = self.public_chat;
        config.chat_contact = self.chat_contact;
        config.embed_origins = self.embed_origin;
        config.mocks = self.mocks.map(|file| file.map_or(MockSource::BesideFlows, MockSource::File));
        config.log_requests = self.log_requests;
        config.outgoing = self.outgoing.config()?;
        config.token = variable("GATHERFLOW_TOKEN")?;
        config.completions_token = variable("GATHERFLOW_COMPLETIONS_TOKEN")?;
        config.encryption_keys = variable("GATHERFLOW_ENCRYPTION_KEY")?;
        config.phone = self.phone.config()?;
        config.webhook = self.webhook.config()?;
        Ok(config)
    }
}

/// Shows a flow's errors, as [`Stop::Errors`] needs.
impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let Error::Flow { path, flow, error, .. } = error else { return Self::Usage(error.to_string()) };
        style::print_aside(&diagnostics::report(&path, &flow, error.diagnostics()));
        Self::Errors
    }
}

/// `TZ` may also hold a path or a POSIX rule. A name is checked, since the system takes one that it lacks for UTC.
fn is_zone_name(zone: &str) -> bool {
    zone.starts_with(char::is_alphabetic) && zone.contains('/') && !zone.contains(',')
}
