//! The report for programs.

use serde_json::{Map, Value as Json, json};

use super::Report;
use super::tables::LISTED;
use super::tally::{Commonest, FlowTally, HIDDEN, Outcomes, local_time};

pub(super) fn report(report: &Report) -> Json {
    let flows: Vec<_> = report.flows.iter().map(|(name, tally)| flow(name, tally, report)).collect();
    json!({"flows": flows, "unreadable": report.unreadable, "open_chats": report.open_chats})
}

fn flow(name: &str, flow: &FlowTally, report: &Report) -> Json {
    let time = |unix_ms| local_time(unix_ms).to_rfc3339_opts(chrono::SecondsFormat::Secs, true);
    let versions = flow.versions().into_iter().map(|(id, version)| {
        json!({
            "version": id,
            "first": time(version.first),
            "last": time(version.last),
            "conversations": version.outcomes.total(),
            "outcomes": outcomes(&version.outcomes),
            "tried": version.first_try.of,
            "first_try": version.first_try.count,
        })
    });
    let steps = flow.graph().map(|graph| flow.funnel.steps(graph)).unwrap_or_default().into_iter().map(|step| {
        json!({"agent": step.agent, "step": step.name, "reached": step.tally.reached, "ended": outcomes(&step.tally.endings)})
    });
    let tools = flow.tools.iter().map(|(name, tool)| {
        json!({
            "tool": name,
            "calls": tool.calls,
            "errors": tool.errors,
            "hang_ups": tool.hang_ups,
            "error_kinds": texts(&tool.error_kinds),
            "p50_ms": tool.percentile(50),
            "p95_ms": tool.percentile(95),
            "max_ms": tool.percentile(100),
        })
    });
    json!({
        "flow": name,
        "conversations": flow.outcomes.total(),
        "outcomes": outcomes(&flow.outcomes),
        "unplayable": flow.unplayable,
        "versions": versions.collect::<Json>(),
        "steps": steps.collect::<Json>(),
        "edges": flow.funnel.edges(),
        "fields": fields(flow, report),
        "tools": tools.collect::<Json>(),
        "escalations": texts(&flow.escalations),
    })
}

fn fields(flow: &FlowTally, report: &Report) -> Json {
    let fields = flow.questions().into_iter().map(|(question, tally)| {
        let replies = tally.replies.top(LISTED).into_iter().map(|reply| {
            json!({
                "text": Some(&reply.text).filter(|text| *text != HIDDEN),
                "count": reply.count,
                "reason": reply.example.reason,
                "session": reply.example.session,
                "turn": reply.example.turn,
                "command": report.fixture_command(&reply.example.session, reply.example.turn),
            })
        });
        json!({
            "agent": question.agent,
            (if question.is_field { "field" } else { "step" }): question.name,
            "asked": tally.asked,
            "tried": tally.first_try.of,
            "first_try": tally.first_try.count,
            "not_understood": tally.not_understood,
            "read_backs": tally.refused.of,
            "read_backs_refused": tally.refused.count,
            "silences": tally.silences,
            "hang_ups": tally.hang_ups,
            "escalations": tally.escalations,
            "replies": replies.collect::<Json>(),
            "replies_are_exact": tally.replies.is_exact,
        })
    });
    fields.collect()
}

fn outcomes(outcomes: &Outcomes) -> Map<String, Json> {
    Outcomes::ALL.into_iter().map(|outcome| (outcome.name().to_owned(), outcomes.share(outcome).count.into())).collect()
}

fn texts(texts: &Commonest<()>) -> Json {
    texts.top(LISTED).into_iter().map(|text| json!({"text": text.text, "count": text.count})).collect()
}
