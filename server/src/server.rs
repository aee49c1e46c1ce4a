//! Puts the parts together, and takes them down in order.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::access::StoreAccess;
use crate::config::Config;
use crate::error::Error;
use crate::http::{Listener, TrustedProxies};
use crate::mocks::{MockFiles, MockTools};
use crate::reload::load_flows;
use crate::service::{Service, Settings, Zone, keep_up, unix_ms};
use crate::store::Store;
use crate::webhook::{Courier, Events};
use crate::{api, completions, http, telephony, web};

/// How long requests and tool calls have to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(20);
const LEASE: Duration = Duration::from_secs(9);
const USUAL_MAX_CHATS: u64 = 100_000;

pub(crate) struct Server {
    pub(crate) listener: Listener,
    pub(crate) service: Arc<Service>,
    routes: Router,
    courier: Option<Courier>,
}

/// The service's part of `config`.
pub(crate) fn settings(config: &Config) -> Result<Settings, Error> {
    let zone = config.time_zone.as_deref().map_or(Some(Zone::Machine), Zone::named);
    let zone = zone.ok_or_else(|| setup("--time-zone, or else TZ, must be an IANA name, such as Europe/Lisbon"))?;
    let (runners, has_model) = (crate::outgoing::runners(&config.outgoing)?, config.outgoing.model.is_some());
    let mocks = MockFiles::of(config).map(|files| Box::new(MockTools::new(files)) as _);
    let runners = mocks.into_iter().chain(runners).collect();
    let max_chats = config.max_chats.unwrap_or(config.max_sessions.min(USUAL_MAX_CHATS));
    Ok(Settings {
        ttl: config.ttl,
        keep: config.keep,
        max_sessions: config.max_sessions,
        max_chats,
        zone,
        lease: LEASE,
        runners,
        has_model,
        has_embedding_model: config.outgoing.embedding_model.is_some(),
        notifier: config.webhook.url.as_ref().map(|_| Box::new(Events) as _),
        turn_threads: Handle::current(),
    })
}

fn routes(service: &Arc<Service>, config: &Config) -> Result<Router, Error> {
    let routes = api::routes(service, config).merge(web::routes(service, config)?);
    let routes = routes.merge(telephony::routes(service, &config.phone)?);
    Ok(http::finish(routes, service))
}

impl Server {
    /// The store is opened last, so that a server which cannot start leaves no file behind.
    pub(crate) async fn open(config: &Config, settings: Settings) -> Result<Self, Error> {
        check_access(config)?;
        completions::check(config)?;
        telephony::check(&config.phone)?;
        let courier = Courier::new(&config.webhook, &config.outgoing)?;
        let access = StoreAccess { location: config.store.clone(), encryption_keys: config.encryption_keys.clone() };
        let keys = access.keys()?;
        let catalog = load_flows(config)?;
        let proxies = TrustedProxies::parse(&config.trusted_proxies)?;
        let max_connections =
            http::connection_limit().map_err(|error| setup(format!("cannot set the limit on open files: {error}")))?;
        let socket = TcpListener::bind(config.listen).await.map_err(|error| {
            setup(format!("cannot listen on {}: {error}; choose another address with --listen", config.listen))
        })?;
        let unusable = |error| access.unusable(&error);
        let store = Store::open(&config.store, keys, unix_ms()).await.map_err(unusable)?;
        let service = Service::open(store, catalog, settings).await.map_err(unusable)?;
        Ok(Self {
            listener: Listener { socket, proxies, max_connections },
            routes: routes(&service, config)?,
            service,
            courier,
        })
    }

    /// Serves until `stop`. Requests and tool calls that have begun are then given time to finish.
    pub(crate) async fn run(self, stop: impl Future<Output = ()>) {
        let upkeep = tokio::spawn(keep_up(Arc::clone(&self.service)));
        let last_round = CancellationToken::new();
        let courier = self.courier.map(|it| tokio::spawn(it.run(Arc::clone(&self.service), last_round.clone())));
        let connections = self.listener.serve_until(self.routes, stop).await;
        tracing::info!("stopping");
        upkeep.abort();
        let drained = async {
            connections.shutdown().await;
            self.service.finish_work().await;
            let _ = upkeep.await;
            last_round.cancel();
            if let Some(courier) = courier {
                let _ = courier.await;
            }
        };
        if tokio::time::timeout(GRACE, drained).await.is_err() {
            tracing::warn!("stopped with work unfinished; the next server takes over its tool calls");
        }
    }
}

fn check_access(config: &Config) -> Result<(), Error> {
    if config.dev && !config.listen.ip().to_canonical().is_loopback() {
        return Err(setup(
            "--dev shows a flow's insides and writes files, so it listens only on loopback, such as 127.0.0.1",
        ));
    }
    match &config.token {
        Some(token) if token.trim().is_empty() => Err(setup("GATHERFLOW_TOKEN is empty: give it a value, or unset it")),
        None if !config.listen.ip().to_canonical().is_loopback() => Err(setup(format!(
            "other machines can reach {}, so the API needs a token: set GATHERFLOW_TOKEN, or listen on 127.0.0.1",
            config.listen
        ))),
        _ => Ok(()),
    }
}

fn setup(message: impl Into<String>) -> Error {
    Error::Setup(message.into())
}
