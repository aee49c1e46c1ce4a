//! The number or SIP URI of each queue and remote agent. Only the operator gives one, never a flow or a caller.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::NodeKind;

use super::Transfer;
use crate::error::Error;
use crate::flows::{Catalog, Version};

#[derive(Clone)]
pub(crate) enum Destination {
    /// In E.164.
    Number(String),
    Sip(String),
}

#[derive(Clone)]
pub(crate) struct Destinations {
    /// By the name of a queue or a remote agent, in lower case.
    named: BTreeMap<String, Destination>,
    /// For all others.
    default: Option<Destination>,
}

impl Destinations {
    /// `named` holds names, each with its number or URI.
    pub(crate) fn parse(default: Option<&str>, named: &[(String, String)]) -> Result<Self, Error> {
        let mut destinations = Self { named: BTreeMap::new(), default: default.map(Destination::parse).transpose()? };
        for (name, address) in named {
            if key(name).is_empty() {
                return Err(Error::Setup("--transfer-to needs a queue or a remote agent before its `=`".to_owned()));
            }
            if destinations.named.insert(key(name), Destination::parse(address)?).is_some() {
                return Err(Error::Setup(format!("--transfer-to names `{name}` twice")));
            }
        }
        Ok(destinations)
    }

    pub(crate) fn of(&self, transfer: &Transfer) -> Option<&Destination> {
        transfer.target().and_then(|name| self.named.get(&key(&name))).or(self.default.as_ref())
    }

    /// Refuses flows that have a queue or a remote agent with nowhere to go.
    ///
    /// With no destination at all, the operator wants no transfers. That is only logged, if the server `takes_calls`.
    pub(crate) fn check(&self, catalog: &Catalog, takes_calls: bool) -> Result<(), Error> {
        let targets: BTreeSet<_> = catalog.versions().flat_map(|flow| targets(flow)).collect();
        let is_missing = |name: &Option<String>| name.as_ref().is_none_or(|name| !self.named.contains_key(&key(name)));
        let missing = targets.iter().filter(|(_, name)| self.default.is_none() && is_missing(name));
        let missing: Vec<_> = missing.map(|(flow, name)| describe(flow, name.as_deref())).collect();
        if !missing.is_empty() {
            let problem = format!(
                "no destination for {}: add --transfer-to NAME=NUMBER_OR_URI for each, \
                 or one --transfer-to with no name for all the rest",
                missing.join(", ")
            );
            if !self.named.is_empty() {
                return Err(Error::Setup(problem));
            } else if takes_calls {
                tracing::warn!("{problem}");
            }
        }
        if self.default.is_none() && !self.named.is_empty() {
            tracing::warn!("every --transfer-to has a name, so an escalation with no queue is not put through");
        }
        // A template can come to any name.
        let used: Option<BTreeSet<_>> = targets.iter().map(|(_, name)| name.as_deref().map(key)).collect();
        for name in self.named.keys().filter(|name| used.as_ref().is_some_and(|used| !used.contains(*name))) {
            tracing::warn!(name, "--transfer-to names a queue or a remote agent that no flow has");
        }
        Ok(())
    }
}

/// The flow's name, with that of each of its queues and remote agents. A queue that is a template has none.
fn targets(flow: &Version) -> impl Iterator<Item = (&str, Option<String>)> {
    let agents = flow.program.graph().nodes.into_iter().filter(|node| node.kind == NodeKind::Outside);
    let queues = flow.program.queues().filter(|queue| *queue != Some("")).map(|queue| queue.map(str::to_owned));
    queues.chain(agents.map(|node| Some(node.name))).map(|name| (flow.name.as_str(), name))
}

fn describe(flow: &str, name: Option<&str>) -> String {
    name.map_or_else(|| format!("the queue that is a template in {flow}"), |name| format!("`{name}` in {flow}"))
}

fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Destination {
    fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Some((scheme, address)) = text.split_once(':')
            && let scheme @ ("sip" | "sips") = scheme.to_ascii_lowercase().as_str()
            && !address.is_empty()
            && address.bytes().all(|byte| byte.is_ascii_graphic())
        {
            return Ok(Self::Sip(format!("{scheme}:{address}")));
        }
        if let Some(number) = phone_number(text) {
            return Ok(Self::Number(number));
        }
        let expected = "a number with its country code, such as +12025550143, or a URI such as sip:desk@example.com";
        Err(Error::Setup(format!("--transfer-to must be {expected}")))
    }
}

/// A number as people write it, in E.164.
pub(crate) fn phone_number(text: &str) -> Option<String> {
    // In `+44 (0)20`, the 0 is not dialled.
    Some(text.trim().replace("(0)", "").replace([' ', '-', '.', '(', ')'], "")).filter(|number| is_e164(number))
}

/// Whether `number` is a `+` and up to 15 digits.
pub(crate) fn is_e164(number: &str) -> bool {
    let digits = number.strip_prefix('+').unwrap_or_default();
    (1..=15).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}
