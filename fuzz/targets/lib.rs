//! What the fuzz targets share. Each looks for a panic, a hang, or a session that does not survive being saved.

use std::sync::LazyLock;

use gatherflow_engine::{Channel, Input, Press, Program, Session, Start, Status, ToolError, compile};

/// One step with a field of every type and shape.
pub static EVERY_TYPE: LazyLock<Program> =
    LazyLock::new(|| compile(include_str!("every_type.agent.abl")).expect("the flow compiles"));

/// The fields of [`EVERY_TYPE`], in order.
const FIELDS: &str = "name count weight price agreed day slot hour email phone colours code town pin note";

fn start(program: &Program, channel: Channel, known: impl Iterator<Item = &'static str>) -> Option<Session> {
    let mut start = Start::default();
    start.now = "2026-06-02T10:00:00-04:00".parse().ok();
    start.channel = channel;
    start.vars = known.map(|field| (field.to_owned(), 1.into())).collect();
    program.start(start).ok().map(|(session, _)| session)
}

/// A conversation on [`EVERY_TYPE`] that asks for one of its fields, the earlier ones being filled.
pub fn asking_for(field: usize) -> Session {
    let fields = FIELDS.split(' ');
    start(&EVERY_TYPE, Channel::Chat, fields.clone().take(field % fields.count())).expect("the flow starts")
}

/// An empty line is a silence, or a tool's failure. A line may also be JSON for a result, keys and `#`, or `!button`.
fn input(line: &str, status: Status) -> Input {
    match (status, line) {
        (Status::Tool, "") => Input::ToolError(ToolError::default()),
        (Status::Tool, _) => Input::ToolResult(serde_json::from_str(line).unwrap_or_else(|_| line.into())),
        (_, "") => Input::NoInput,
        _ if line.ends_with('#') => Input::Dtmf(line.to_owned()),
        _ => line.strip_prefix('!').map_or_else(|| Input::text(line), |id| Input::Action(Press::new(id, None))),
    }
}

/// Sends each line.
pub fn talk(program: &Program, session: &mut Session, lines: &str) {
    for line in lines.lines().take(8) {
        let _ = session.send_into(input(line, session.status()), None, &mut Vec::new());
    }
    let saved = session.save();
    assert_eq!(program.restore(&saved).expect("a saved session opens").save(), saved);
}

/// Compiles a document and, if it is sound, holds a short conversation with it.
pub fn run_document(text: &str) {
    let channel = if text.len().is_multiple_of(2) { Channel::Chat } else { Channel::Voice };
    if let Ok(program) = compile(text)
        && let Some(mut session) = start(&program, channel, std::iter::empty())
    {
        talk(&program, &mut session, "yes\n12345#\n\ntomorrow at 3pm\n{\"a\": [1]}\n!a\nno");
    }
}

/// Runs one step that has these keys, and a few variables to read.
pub fn run_step(keys: &str) {
    run_document(&format!(
        "AGENT: A\nGOAL: g\nFLOW:\n  a:\n    REASONING: false\n    SET: x = [1, \"é\", {{k: 2.5}}]\n    {keys}\n    THEN: COMPLETE\n"
    ));
}
