//! Writes a document in the line form or in YAML.

use super::document::{
    Assignment, Body, Branch, COPY, Condition, Confirmation, Document, ESCALATION_REASON, Field, Handler, LAPS, Limit,
    MAX_ITERATIONS, Need, RECORD, RETRY_DELAY, RETRY_MAX_DELAY, Recovery, Slot, Step, Target, Writes, message, record,
    step_name,
};
use super::tree::{Form, Map, Node, bare, text};

/// The built-in messages that every document replaces, and what each prints.
const MESSAGES: &[(&str, &str)] = &[
    ("gather_prompt", " {{fields}}"),
    ("gather_correction_applied", " {{fields}}"),
    ("gather_correction_dependents_cleared", " {{cleared_fields}}"),
    ("gather_invalid_value", ""),
    ("gather_invalid_number", ""),
    ("gather_invalid_option", ""),
    ("gather_invalid_email", ""),
    ("gather_invalid_date", ""),
    ("gather_invalid_boolean", ""),
    ("gather_date_not_in_future", ""),
    ("gather_too_low", ""),
    ("gather_too_high", ""),
    ("gather_mismatch", ""),
    ("gather_unsure", ""),
    ("gather_refused", ""),
    ("repair_wait", ""),
    ("repair_help", ""),
    ("repair_cannot_go_back", ""),
    ("repair_person_offer", ""),
    ("repair_stop_check", ""),
    ("repair_stopped", ""),
    ("error_default", ""),
    ("escalation_format", " {{reason}}"),
    ("conversation_complete", ""),
];

pub(super) fn write(document: &Document, form: Form) -> String {
    Writer { document, form }.agent().lines(form).join("\n") + "\n"
}

struct Writer<'a> {
    document: &'a Document,
    form: Form,
}

impl Writer<'_> {
    fn agent(&self) -> Map {
        let document = self.document;
        let execution = Map::default()
            .with("conversation_history_window", bare(document.window))
            .with("max_flow_iterations", bare(MAX_ITERATIONS));
        let messages = MESSAGES.iter().map(|&(key, printed)| (key.to_owned(), text(message(key) + printed)));
        let rule =
            |(index, when)| Map::default().with("WHEN", condition(when)).with("RESPOND", said(&format!("rule{index}")));
        let repair = Map::default().with("person", document.on_person.map(target));
        let on_start =
            Map::default().with("SET", document.has_record.then(|| bare(format!("{RECORD} = {}", record()))));
        let body = match &document.body {
            Body::Flow(steps) => Map::default().with("FLOW", self.flow(steps)),
            Body::TopLevel(fields) => Map::default().with("GATHER", self.named_fields(fields)),
        };
        Map::default()
            .with("AGENT", bare("Random"))
            .with("GOAL", text("Be tested."))
            .with("EXECUTION", Node::Map(execution))
            .with("MESSAGES", Node::Map(messages.collect()))
            .with("CONVERSATION", Node::Map(Map::default().with("repair", Node::Map(repair))))
            .with("ON_START", Node::Map(on_start))
            .and(body)
            .with("ON_ERROR", handlers(&document.handlers, "agent"))
            .with("COMPLETE", Node::List(document.complete_rules.iter().enumerate().map(rule).collect()))
    }

    fn flow(&self, steps: &[Step]) -> Node {
        let named = |(index, step)| (step_name(index), Node::Map(self.step(step, &step_name(index))));
        let steps = Node::Map(steps.iter().enumerate().map(named).collect());
        if self.form == Form::Yaml { Node::Map(Map::default().with("steps", steps)) } else { steps }
    }

    fn step(&self, step: &Step, name: &str) -> Map {
        let respond = |printed: Option<Slot>| match printed {
            Some(slot) => said(&format!("{name} [{{{{{}}}}}]", slot.name())),
            None => said(name),
        };
        let mut map = Map::default().with("REASONING", bare(false));
        if let Some((limit, exhausted)) = step.attempts {
            map = map.with("MAX_ATTEMPTS", bare(limit)).with("ON_EXHAUSTED", target(exhausted));
        }
        if let Some((holds, on_fail)) = &step.check {
            map = map.with("CHECK", condition(holds)).with("ON_FAIL", on_fail.map(target));
        }
        if let Some(call) = &step.call {
            map = map.with("CALL", bare("book")).with("ON_FAILURE", call.on_failure.map(target));
        }
        map.and(writes(&step.writes))
            .with("PRESENT", step.presents.then(|| said(&format!("{name} present"))))
            .with("GATHER", self.step_fields(&step.fields))
            .with("CORRECTIONS", step.corrections.then(|| bare(true)))
            .with("COMPLETE_WHEN", step.complete_when.as_ref().map(condition))
            .with("ON_RESULT", branches(&step.on_result, &format!("{name} result")))
            .with("RESPOND", step.respond.map(respond))
            .with("ON_INPUT", branches(&step.on_input, &format!("{name} input")))
            .with("ON_ERROR", handlers(&step.handlers, name))
            .with("THEN", step.then.map(target))
    }

    fn named_fields(&self, fields: &[Field]) -> Node {
        let named = |field: &Field| {
            let required = (field.need == Need::Optional).then(|| bare(false));
            (field.slot.name().to_owned(), Node::Map(self.properties(field).with("required", required)))
        };
        Node::Map(fields.iter().map(named).collect())
    }

    fn step_fields(&self, fields: &[Field]) -> Node {
        let item = |field: &Field| {
            let shorthand = if field.need == Need::Optional { "optional" } else { "required" };
            Map::default().with(field.slot.name(), bare(shorthand)).and(self.properties(field))
        };
        if self.form == Form::Yaml { self.named_fields(fields) } else { Node::List(fields.iter().map(item).collect()) }
    }

    fn properties(&self, field: &Field) -> Map {
        let name = field.slot.name();
        let confirmation = format!("{:?}", field.confirmation).to_lowercase();
        let limited = |limit, value: Option<Node>| value.filter(|_| field.limit == Some(limit));
        let map = kind(field.slot)
            .with("prompt", field.has_prompt.then(|| said(&format!("ask {name}"))))
            .with("retry_prompt", field.has_retry_prompt.then(|| said(&format!("retry {name}"))))
            .with("help", field.has_help.then(|| said(&format!("help {name}"))))
            .with("confirmation", (field.confirmation != Confirmation::Auto).then(|| bare(confirmation)))
            .with("min", limited(Limit::Min, field.slot.midpoint().map(bare)))
            .with("max", limited(Limit::Max, field.slot.midpoint().map(bare)))
            .with("must_match", limited(Limit::MustMatch, Some(bare(RECORD))))
            .with("max_retries", field.max_retries.map(bare))
            .with("sensitive", self.document.sensitive.contains(&field.slot).then(|| bare(true)))
            .with("infer", field.infer.map(|_| bare(true)))
            .with("infer_confidence", field.infer.map(|infer| bare(infer.confidence)))
            .with("infer_confirm", field.infer.map(|infer| bare(infer.confirm)));
        match &field.need {
            Need::Required | Need::Optional => map,
            Need::Defaulted => map.with("default", bare(field.slot.value(false))),
            Need::ExtractOnly => map.with("prompt_mode", bare("extract_only")),
            Need::After(slot) => map.with("activation", bare("progressive")).with("depends_on", names(&[*slot])),
            Need::When(holds) => map.with("activation", Node::Map(Map::default().with("when", condition(holds)))),
        }
    }
}

fn kind(slot: Slot) -> Map {
    let typed = |name: &str| Map::default().with("type", bare(name));
    match slot {
        Slot::Nights => typed("integer"),
        Slot::Permit => typed("string").with("validate", text(r"^P\d{4}$")),
        Slot::Room => typed("enum").with("options", bare("[attic, garden, cellar]")),
        Slot::Email => typed("email").with("validate", text(r"\.org$")),
        Slot::Arrival => typed("date").with("semantics", Node::Map(Map::default().with("temporal", bare("future")))),
        Slot::Ticket => typed("string").with("extraction_pattern", text(r"TK\d{3}")).with("validate", text("^TK[1-8]")),
        Slot::Insured => typed("boolean"),
        Slot::Town => typed("string"),
    }
}

fn handlers(handlers: &[Handler], owner: &str) -> Node {
    let item = |(index, handler): (usize, &Handler)| {
        let retry = Map::default()
            .with("RETRY", bare(handler.retries))
            .with("RETRY_DELAY", bare(RETRY_DELAY))
            .with("RETRY_BACKOFF", bare(handler.backoff))
            .with("RETRY_MAX_DELAY", bare(RETRY_MAX_DELAY));
        Map::default()
            .with("TYPE", bare(handler.kind))
            .with("SUBTYPE", handler.subtype.map(bare))
            .with("SET", handler.set.map(assignment))
            .with("RESPOND", handler.responds.then(|| said(&format!("{owner} handler{index}"))))
            .and(if handler.retries > 0 { retry } else { Map::default() })
            .and(handler.then.map(recovery).unwrap_or_default())
    };
    Node::List(handlers.iter().enumerate().map(item).collect())
}

fn recovery(recovery: Recovery) -> Map {
    let then = |action: &str| Map::default().with("THEN", bare(action));
    match recovery {
        Recovery::Continue => then("CONTINUE"),
        Recovery::RetryStep => then("RETRY_STEP"),
        Recovery::Backtrack(step) => then("BACKTRACK").with("BACKTRACK_TO", bare(step_name(step))),
        Recovery::Complete => then("COMPLETE"),
        Recovery::Escalate { has_reason: false } => then("ESCALATE"),
        Recovery::Escalate { has_reason: true } => then(&format!("ESCALATE with REASON: \"{ESCALATION_REASON}\"")),
        Recovery::Handoff => then("HANDOFF Desk"),
    }
}

fn branches(branches: &[Branch], place: &str) -> Node {
    let item = |(index, branch): (usize, &Branch)| {
        let head = match &branch.condition {
            Some(holds) => Map::default().with("IF", condition(holds)),
            None => Map::default().with("ELSE", bare("")),
        };
        head.and(writes(&branch.writes))
            .with("RESPOND", branch.responds.then(|| said(&format!("{place}{index}"))))
            .with("THEN", branch.target.map(target))
    };
    Node::List(branches.iter().enumerate().map(item).collect())
}

fn writes(writes: &Writes) -> Map {
    let clear = (!writes.clear.is_empty()).then(|| names(&writes.clear));
    Map::default().with("SET", writes.set.map(assignment)).with("CLEAR", clear)
}

fn assignment(assignment: Assignment) -> Node {
    bare(match assignment {
        Assignment::Fill(slot) => format!("{} = {}", slot.name(), slot.value(false)),
        Assignment::CountLap => format!("{LAPS} = {LAPS} + 1"),
        Assignment::Copy(slot) => format!("{COPY} = {}", slot.name()),
    })
}

fn condition(condition: &Condition) -> Node {
    bare(match condition {
        Condition::IsSet(slot) => format!("{} IS SET", slot.name()),
        Condition::IsNotSet(slot) => format!("{} IS NOT SET", slot.name()),
        Condition::Equals(slot) => format!("{} == {}", slot.name(), slot.value(false)),
        Condition::LapsBelow(limit) => format!("{LAPS} < {limit}"),
        Condition::InputIs(word) => format!("input == \"{word}\""),
    })
}

fn target(target: Target) -> Node {
    match target {
        Target::Step(index) => bare(step_name(index)),
        Target::Complete => bare("COMPLETE"),
        Target::Escalate => bare("ESCALATE"),
    }
}

fn names(slots: &[Slot]) -> Node {
    bare(format!("[{}]", slots.iter().map(|slot| slot.name()).collect::<Vec<_>>().join(", ")))
}

fn said(place: &str) -> Node {
    text(message(place))
}
