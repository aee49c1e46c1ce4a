//! What a line typed in a conversation means. No error here quotes the line, which may be a secret.

use gatherflow_engine::{Input, Press, Refusal, Status, ToolError, Turn};

pub(super) const HELP: &str = "\
/say TEXT               send TEXT as words, even if it is digits or begins with a slash
/heard A | B @ 0.4      be heard as A, or else as B, with that confidence; either part is optional
/keys 123#              press keys; with --voice, a line of only keys does too
/silence                stay silent; with --voice, an empty line does too
/press ID [VALUE]       press a button; typing its label does too
/fail [TYPE] [MESSAGE]  make the tool call fail; JSON is its result
/hangup                 leave the conversation, as a user would
/vars                   show the variables
/quit                   stop here; so do Ctrl-D and Ctrl-C";

pub(super) enum Typed {
    Input(Input),
    Vars,
    Help,
    Quit,
    Nothing,
}

/// Reads `line` as the answer to `turn`.
pub(super) fn read(line: &str, turn: &Turn) -> Result<Typed, String> {
    let trimmed = line.trim();
    if let Some(command) = trimmed.strip_prefix('/') {
        return read_command(command);
    }
    let is_keys = trimmed.chars().all(|key| key.is_ascii_digit() || key == '*' || key == '#');
    Ok(Typed::Input(match &turn.listen {
        None if trimmed.is_empty() => return Ok(Typed::Nothing),
        _ if turn.awaits_transfer => Input::Transfer(trimmed.parse().map_err(|refusal: Refusal| refusal.to_string())?),
        _ if turn.status == Status::Tool => {
            Input::ToolResult(gatherflow_engine::parse_json(line.as_bytes()).map_err(not_a_result)?)
        }
        Some(_) if trimmed.is_empty() => Input::NoInput,
        Some(listen) if listen.secure => Input::Secure(trimmed.to_owned()),
        Some(_) if is_keys => Input::Dtmf(trimmed.to_owned()),
        _ => Input::text(line),
    }))
}

fn not_a_result(error: serde_json::Error) -> String {
    format!(r#"a tool's result is JSON, such as {{"ok": true}}, or /fail: {error}"#)
}

fn read_command(command: &str) -> Result<Typed, String> {
    let (name, rest) = first_word(command);
    let (word, more) = first_word(rest);
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Ok(Typed::Input(match (name.to_lowercase().as_str(), rest) {
        ("help", _) => return Ok(Typed::Help),
        ("vars", "") => return Ok(Typed::Vars),
        ("quit", "") => return Ok(Typed::Quit),
        ("say", _) => Input::text(rest),
        ("heard", "") => return Err("/heard needs the words, as in /heard fifteen | fifty @ 0.4".to_owned()),
        ("heard", _) => speech(rest),
        ("silence", "") => Input::NoInput,
        ("hangup", "") => Input::Hangup,
        ("keys", "") => return Err("/keys needs the keys, as in /keys 123#".to_owned()),
        ("keys", _) => Input::Dtmf(rest.replace(' ', "")),
        ("press", "") => return Err("/press needs the id that is shown in brackets".to_owned()),
        ("press", _) => Input::Action(Press::new(word, given(more))),
        ("fail", _) => {
            let mut error = ToolError::default();
            error.kind = given(word);
            error.message = given(more);
            Input::ToolError(error)
        }
        _ => return Err("no such command: /help lists them, and /say sends a text that begins with a slash".to_owned()),
    }))
}

/// Transcripts between bars, best first, and perhaps a confidence after an `@`.
fn speech(typed: &str) -> Input {
    let rated = typed.rsplit_once('@').and_then(|(words, number)| Some((words, Some(number.trim().parse().ok()?))));
    let (words, confidence) = rated.unwrap_or((typed, None));
    let mut transcripts = words.split('|').map(|text| text.trim().to_owned());
    Input::speech(transcripts.next().unwrap_or_default(), transcripts.collect(), confidence)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
