//! What `/metrics` shows. A label is a name from the flow or the router, never anything that a caller sent.

use std::time::Duration;

use gatherflow_engine::{Status, Turn};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type MetricLabels = [(&'static str, String); 2];
type Counters = Family<MetricLabels, Counter>;

const TOOL_SECONDS: [f64; 11] = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0];

pub(crate) struct Metrics {
    registry: Registry,
    requests: Counters,
    turns: Counters,
    turn_seconds: Histogram,
    retries: Counters,
    escalations: Counters,
    tool_errors: Counters,
    tool_seconds: Family<MetricLabels, Histogram>,
    reloads: Family<[(&'static str, &'static str); 1], Counter>,
    /// Also what `--max-sessions` is held against.
    pub(crate) sessions: Gauge,
    /// Also what `--max-chats` is held against.
    pub(crate) chats: Gauge,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("gatherflow");
        let mut counters = |name, help| {
            let counters = Counters::default();
            registry.register(name, help, counters.clone());
            counters
        };
        let requests = counters("http_requests", "Requests answered, by route and status code");
        let turns = counters("turns", "Turns committed, by flow and status");
        let retries = counters("retries", "Questions asked again, by flow and field");
        let escalations = counters("escalations", "Escalations, by flow and the field that was being asked");
        let tool_errors = counters("tool_errors", "Tool calls that failed, by flow and tool");
        let tool_seconds: Family<_, _> = Family::new_with_constructor(|| Histogram::new(TOOL_SECONDS));
        registry.register("tool_duration_seconds", "From asking for a tool call to its outcome", tool_seconds.clone());
        let reloads = Family::default();
        registry.register("reloads", "Reloads of the flows, by outcome", reloads.clone());
        let turn_seconds = Histogram::new(exponential_buckets(0.000_25, 2.0, 15));
        registry.register(
            "turn_duration_seconds",
            "From loading a session to committing its turn",
            turn_seconds.clone(),
        );
        let (sessions, chats) = (Gauge::default(), Gauge::default());
        registry.register("sessions", "Sessions in the store, other than chats", sessions.clone());
        registry.register("chats", "Chats in the store", chats.clone());
        Self {
            registry,
            requests,
            turns,
            turn_seconds,
            retries,
            escalations,
            tool_errors,
            tool_seconds,
            reloads,
            sessions,
            chats,
        }
    }

    /// In the OpenMetrics text format.
    pub(crate) fn render(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }

    pub(crate) fn count_request(&self, route: &str, status: &str) {
        count(&self.requests, [("route", route), ("code", status)]);
    }

    pub(crate) fn count_turn(&self, flow: &str, turn: &Turn, took: Duration) {
        count(&self.turns, [("flow", flow), ("status", turn.status.name())]);
        self.turn_seconds.observe(took.as_secs_f64());
    }

    pub(crate) fn count_call(&self, flow: &str, tool: &str, failed: bool, took: Duration) {
        let labels = [("flow", flow.to_owned()), ("tool", tool.to_owned())];
        // A tool that has not failed shows 0, so that its first failure is a rise.
        self.tool_errors.get_or_create(&labels).inc_by(failed.into());
        self.tool_seconds.get_or_create(&labels).observe(took.as_secs_f64());
    }

    pub(crate) fn count_reload(&self, succeeded: bool) {
        self.reloads.get_or_create(&[("outcome", if succeeded { "ok" } else { "refused" })]).inc();
    }

    /// Counts `turn` as a retry or an escalation, if it is one. `asked` is the field whose question it follows.
    pub(crate) fn count_trouble(&self, flow: &str, asked: Option<&str>, turn: &Turn) {
        let labels = [("flow", flow), ("field", asked.unwrap_or_default())];
        // A confirmation is also `asking` the field, but is no retry.
        let prompts = || {
            let is_secure = turn.listen.as_ref().is_some_and(|listen| listen.secure);
            is_secure || turn.trace.iter().any(|event| matches!(event.name(), "dsl_prompt" | "no_input"))
        };
        if turn.status == Status::Escalated {
            count(&self.escalations, labels);
        } else if asked.is_some() && asked == turn.asking.as_deref() && prompts() {
            count(&self.retries, labels);
        }
    }
}

fn count(counters: &Counters, labels: [(&'static str, &str); 2]) {
    counters.get_or_create(&labels.map(|(name, value)| (name, value.to_owned()))).inc();
}
