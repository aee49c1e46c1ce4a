//! What the fuzz targets share. Each looks for a panic, a hang, or a session that does not survive being saved.

use std::sync::LazyLock;

use gatherflow_engine::{Input, Program, Session, Start, Status, compile};

/// One step with a field of every type and shape.
pub static EVERY_TYPE: LazyLock<Program> =
    LazyLock::new(|| compile(include_str!("every_type.agent.abl")).expect("the flow compiles"));

pub fn start(program: &Program) -> Option<Session> {
    let mut start = Start::default();
    start.now = "2026-06-02T10:00:00-04:00".parse().ok();
    program.start(start).ok().map(|(session, _)| session)
}

/// Sends each line as a reply, or as the result of a call if one is pending.
pub fn talk(program: &Program, session: &mut Session, lines: &str) {
    for line in lines.lines().take(8) {
        let input = if session.status() == Status::Tool { Input::ToolResult(line.into()) } else { Input::text(line) };
        let _ = session.send(input);
    }
    let saved = session.save();
    assert_eq!(program.restore(&saved).expect("a saved session opens").save(), saved);
}

/// Compiles a document and, if it is sound, holds a short conversation with it.
pub fn run_document(text: &str) {
    if let Ok(program) = compile(text)
        && let Some(mut session) = start(&program)
    {
        talk(&program, &mut session, "yes\n12345\ntomorrow at 3pm\nno");
    }
}

/// Runs one step that has these keys, and a few variables to read.
pub fn run_step(keys: &str) {
    run_document(&format!(
        "AGENT: A\nGOAL: g\nFLOW:\n  a:\n    REASONING: false\n    SET: x = [1, \"é\", {{k: 2.5}}]\n    {keys}\n    THEN: COMPLETE\n"
    ));
}
