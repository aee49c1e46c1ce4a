//! How often each tool was called, how often it failed, and how long it took.

use std::collections::BTreeMap;

use gatherflow_engine::{Input, Request};

use super::commonest::Commonest;
use crate::report::played::Played;

#[derive(Default)]
pub(crate) struct ToolTally {
    /// Each try that a flow's `RETRY` makes is one.
    pub(crate) calls: u64,
    pub(crate) errors: u64,
    /// Calls during which the user left.
    pub(crate) hang_ups: u64,
    pub(crate) error_kinds: Commonest<()>,
    /// How many calls took each time, in milliseconds to three figures.
    times: BTreeMap<u64, u64>,
}

pub(super) fn add(tools: &mut BTreeMap<String, ToolTally>, played: &Played) {
    let answers = played.replay.conversation.exchanges().iter().zip(&played.replay.entries).skip(1);
    for (asking, (exchange, entry)) in played.turns().zip(answers) {
        let (Some(call), Request::Input(input, _)) = (&asking.tool, &exchange.request) else { continue };
        let tool = tools.entry(call.name.clone()).or_default();
        tool.calls += 1;
        tool.hang_ups += u64::from(*input == Input::Hangup || entry.follows_hangup);
        if let Input::ToolError(error) = input {
            let kind = error.subtype.as_deref().or(error.kind.as_deref());
            tool.errors += 1;
            tool.error_kinds.add(&kind.map_or("tool_error".to_owned(), |kind| played.masker().text(kind)), || ());
        }
        if let Some(took_ms) = entry.took_ms {
            let unit = 10_u64.pow(took_ms.checked_ilog10().unwrap_or_default().saturating_sub(2));
            *tool.times.entry(took_ms / unit * unit).or_default() += 1;
        }
    }
}

impl ToolTally {
    /// The milliseconds within which this share of the timed calls ended. None if none was timed.
    pub(crate) fn percentile(&self, percent: u64) -> Option<u64> {
        let rank = (self.times.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        self.times.iter().find_map(|(&time, count)| {
            seen += count;
            (seen >= rank).then_some(time)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_time_of_the_call_at_that_rank() {
        let tool = ToolTally { times: [(10, 10), (40, 9), (900, 1)].into(), ..ToolTally::default() };
        assert_eq!([50, 95, 100].map(|percent| tool.percentile(percent)), [Some(10), Some(40), Some(900)]);
        assert_eq!(ToolTally::default().percentile(50), None);
    }
}
