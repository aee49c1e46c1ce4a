//! A document's sections: which there are, and the few that only describe or set the agent.

use indexmap::IndexMap;

use super::context::Context;
use super::words::is_name;
use crate::diagnostic::{Code, Report, nearest};
use crate::program::Settings;
use crate::source::{Snippet, Span};
use crate::syntax::{Document, DocumentForm, Keys, Node, pasting_help};

#[rustfmt::skip]
const RUN: &[&str] = &[
    "AGENT", "SUPERVISOR", "FLOW", "ACTION_HANDLERS", "GATHER", "ENTITIES", "LOOKUP_TABLES", "NLU", "INTENTS", "TOOLS",
    "ON_START", "HOOKS", "ON_ERROR", "COMPLETE", "ESCALATE", "MEMORY", "CONSTRAINTS", "HANDOFF", "DELEGATE",
    "RETURN_HANDLERS", "ROUTING", "CONVERSATION", "EXECUTION", "MESSAGES", "TEMPLATES", "LANGUAGE",
];
const DESCRIPTIVE: &[&str] =
    &["GOAL", "VERSION", "DESCRIPTION", "PERSONA", "LIMITATIONS", "INSTRUCTIONS", "IDENTITY", "SYSTEM_PROMPT"];
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "TESTS", "STATE", "AGENTS", "POLICIES", "COMMUNICATION", "MULTI_INTENT", "ATTACHMENTS", "DESTINATIONS",
    "TRANSFER_FLOW_POLICIES", "RICH_CONTENT", "ACTIONS", "BEHAVIOR", "BEHAVIOR_PROFILES", USE_PROFILE,
];
const USE_PROFILE: &str = "USE BEHAVIOR_PROFILE";
const GUARDRAILS: &str = "GUARDRAILS";
#[rustfmt::skip]
const MODEL_SETTINGS: &[&str] = &[
    "model", "models", "fallback_model", "temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty",
    "seed", "stop_sequences", "reasoning_effort", "verbosity", "max_tokens", "token_budget", "llm_timeout", "timeouts",
    "max_iterations", "max_reasoning_iterations", "enable_thinking", "thinking_budget", "compaction",
    "compaction_threshold", "pipeline", "concurrency", "max_queue_depth", "max_concurrent_messages",
    "voice_latency_target",
];
pub(super) const MAX_HISTORY_WINDOW: u32 = 10;
const MAX_FLOW_ITERATIONS: u32 = 100_000;

pub(super) struct Sections<'n> {
    known: IndexMap<&'static str, &'n Node>,
    form: DocumentForm,
}

impl<'n> Sections<'n> {
    pub(super) fn read(document: &'n Document, report: &mut Report) -> Self {
        let mut known = IndexMap::new();
        for node in &document.sections {
            let Some(name) = section_name(node, report) else { continue };
            if name != USE_PROFILE && known.insert(name, node).is_some() {
                report
                    .add(Code::DuplicateSection, node.span(), format!("this document already has `{name}`"))
                    .help("merge the two");
            } else if IGNORED.contains(&name) {
                report
                    .add(Code::Ignored, node.span(), format!("`{name}` has no effect here"))
                    .help("remove it, unless the flow also runs upstream");
            } else if DESCRIPTIVE.contains(&name) {
                node.skip_prose(report);
            } else if name == GUARDRAILS {
                let message = "guardrails check a model's words, and are not enforced here";
                report
                    .add(Code::GuardrailsNotEnforced, node.span(), message)
                    .help("write the rule under `CONSTRAINTS`");
            }
        }
        let missing = RUN.iter().chain(DESCRIPTIVE).copied().filter(|name| !known.contains_key(name));
        document.sections.iter().for_each(|node| report.offer(node.span(), missing.clone()));
        Self { known, form: document.form }
    }

    pub(super) fn get(&self, name: &str) -> Option<&'n Node> {
        self.known.get(name).copied()
    }

    /// The agent's name. Reports what a document cannot do without, at `start`.
    pub(super) fn identity(&self, start: Span, report: &mut Report) -> Option<Snippet> {
        let (agent, goal) = if self.form == DocumentForm::Yaml { ("agent", "goal") } else { ("AGENT", "GOAL") };
        let Some(header) = self.get("AGENT").or(self.get("SUPERVISOR")) else {
            report
                .add(Code::MissingAgent, start, "this document names no agent")
                .help(format!("begin it with `{agent}: Name`"));
            return None;
        };
        if self.get("GOAL").or_else(|| self.get("IDENTITY")?.child("role")).is_none() {
            report
                .add(Code::MissingGoal, start, "this agent has no goal")
                .help(format!("add `{goal}: \"What it is for.\"`"));
        }
        let name = header.word(report);
        if !is_name(name.text()) || !name.text().starts_with(|first: char| first.is_ascii_alphabetic()) {
            report
                .add(Code::InvalidValue, name.span(), "this is not a name for an agent")
                .help("use a letter from A to Z, then such letters, digits and `_`");
        }
        Some(name)
    }

    /// The settings, and `EXECUTION.voice`.
    pub(super) fn settings(&self, cx: &mut Context) -> (Settings, Option<&'n Node>) {
        let language = self.get("LANGUAGE").map(|tag| tag.word(cx.report).text().into());
        let mut settings = Settings { language, ..Settings::default() };
        let Some(section) = self.get("EXECUTION") else { return (settings, None) };
        let mut keys = cx.keys_below(section);
        let mut whole = |key, range| keys.take(key).and_then(|node| node.whole(range, cx.report));
        if let Some(window) = whole("conversation_history_window", 0..=u32::MAX) {
            settings.history_window = window.min(MAX_HISTORY_WINDOW) as usize;
        }
        settings.max_flow_iterations =
            whole("max_flow_iterations", 1..=MAX_FLOW_ITERATIONS).unwrap_or(settings.max_flow_iterations);
        settings.tool_timeout_ms = whole("tool_timeout", 1..=u32::MAX);
        settings.idle_timeout_ms = whole("session_idle_timeout", 1..=u32::MAX);
        settings.inline_gather = cx.flag(keys.take("inline_gather"));
        settings.guardrail_builtins = cx.flag(keys.take("guardrail_builtins"));
        settings.recheck_triggers_after_tools = cx.flag(keys.take("escalation_recheck_after_tools"));
        let voice = keys.take("voice");
        note_model_settings(&mut keys, cx.report);
        keys.finish(cx.report);
        (settings, voice)
    }
}

fn note_model_settings(keys: &mut Keys, report: &mut Report) {
    let mut found: Vec<_> = MODEL_SETTINGS.iter().flat_map(|key| keys.take_all(key)).collect();
    keys.withhold(MODEL_SETTINGS);
    found.sort_by_key(|node| node.span());
    if let Some(first) = found.first() {
        let names: Vec<_> = found.iter().map(|node| format!("`{}`", node.key())).collect();
        let message = format!("no model runs here, so these have no effect: {}", names.join(", "));
        report.add(Code::Ignored, first.span(), message).help("remove them, unless the flow also runs upstream");
    }
}

/// The section's name as the line form spells it, or None with the fault reported.
fn section_name(node: &Node, report: &mut Report) -> Option<&'static str> {
    let all = || RUN.iter().chain(DESCRIPTIVE).chain(IGNORED).chain([&GUARDRAILS]).copied();
    let in_form = |name: &str| if node.form() == DocumentForm::Yaml { name.to_lowercase() } else { name.to_owned() };
    let written = node.key();
    if written.is_empty() {
        if node.raw().starts_with(USE_PROFILE) {
            return Some(USE_PROFILE);
        }
        let help = if node.raw().starts_with("FROM ") {
            "import tools with `file: \"./name.tools.abl\"` under `TOOLS`"
        } else {
            "a line at the margin begins a section, such as `FLOW:`; indent anything else"
        };
        report
            .add(Code::SyntaxError, node.span(), "this line is no section")
            .help(pasting_help(node.raw()).unwrap_or(help));
        return None;
    }
    let name = all().find(|name| {
        in_form(name) == written || (node.form() == DocumentForm::Yaml && in_form(name).replace(' ', "_") == written)
    });
    if name.is_none() {
        let problem = report.add(Code::UnknownSection, node.span(), format!("there is no section `{written}`"));
        match (written.to_uppercase().as_str(), nearest(written, all())) {
            ("MODE", _) => problem.help("remove it, and give each step `REASONING: false`"),
            ("MODEL", _) => problem.help("write `model:` under `EXECUTION`"),
            (upper, Some(near)) if upper == near => {
                problem.help(format!("write `{}`", in_form(near))).fix(node.span(), in_form(near))
            }
            (_, Some(near)) => problem.help(format!("did you mean `{}`?", in_form(near))),
            (_, None) => problem.help("if it belongs to the section above, indent it"),
        };
    }
    name
}
