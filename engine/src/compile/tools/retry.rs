//! How often a request is tried again, and after what waits.

use super::binding::Defaults;
use super::{block, choice};
use crate::diagnostic::{Code, Report};
use crate::syntax::{Keys, Node};

const MAX_RETRIES: u32 = 100;
const DEFAULT_DELAY_MS: u32 = 1_000;
const DEFAULT_MULTIPLIER: f64 = 2.0;

struct Policy {
    retries: u32,
    first_delay_ms: u32,
    multiplier: f64,
    max_delay_ms: u32,
}

/// The wait before each retry. `retry` and `retry_delay` give what `retry_policy` leaves out.
pub(super) fn delays(keys: &mut Keys, defaults: &Defaults, report: &mut Report) -> Vec<u32> {
    let mut policy = Policy {
        retries: keys.take("retry").and_then(|retry| count(retry, report)).or(defaults.retry).unwrap_or(0),
        first_delay_ms: delay(keys.take("retry_delay"), report).or(defaults.retry_delay).unwrap_or(DEFAULT_DELAY_MS),
        multiplier: 1.0,
        max_delay_ms: u32::MAX,
    };
    if let Some(node) = keys.take("retry_policy") {
        policy.read(node, report);
    }
    let growing =
        std::iter::successors(Some(f64::from(policy.first_delay_ms)), |delay| Some(delay * policy.multiplier));
    // The cast saturates.
    growing.take(policy.retries as usize).map(|delay| (delay as u32).min(policy.max_delay_ms)).collect()
}

pub(super) fn count(node: &Node, report: &mut Report) -> Option<u32> {
    node.whole(0..=MAX_RETRIES, report)
}

pub(super) fn delay(node: Option<&Node>, report: &mut Report) -> Option<u32> {
    node?.whole(0..=u32::MAX, report)
}

impl Policy {
    fn read(&mut self, node: &Node, report: &mut Report) {
        const GROWS: [(&str, bool); 2] = [("fixed", false), ("exponential", true)];
        let block = block(node, report);
        let mut keys = Keys::of(&block);
        self.retries = keys.take("max_retries").and_then(|most| count(most, report)).unwrap_or(self.retries);
        self.first_delay_ms = delay(keys.take("initial_delay_ms"), report).unwrap_or(self.first_delay_ms);
        self.max_delay_ms = delay(keys.take("max_delay_ms"), report).unwrap_or(self.max_delay_ms);
        if keys.take("strategy").and_then(|strategy| choice(strategy, &GROWS, Code::InvalidValue, report)) == Some(true)
        {
            self.multiplier =
                keys.take("multiplier").and_then(|by| multiplier(by, report)).unwrap_or(DEFAULT_MULTIPLIER);
        }
        keys.ignore(&["multiplier", "jitter"], report);
        keys.finish(report);
    }
}

fn multiplier(node: &Node, report: &mut Report) -> Option<f64> {
    let multiplier = node.number(report)?;
    if multiplier < 1.0 {
        report.add(Code::InvalidValue, node.value_span(), "`multiplier` cannot be below 1").help("write `2`");
    }
    Some(multiplier)
}
