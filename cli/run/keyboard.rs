//! Where a person's lines come from: a line editor, or a pipe.

use std::borrow::Cow;
use std::io::{self, IsTerminal};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, ColorMode, Config, Editor, Helper};

use super::lines::Lines;

type LineEditor = Editor<Mask, DefaultHistory>;

pub(super) enum Keyboard {
    Terminal(Box<LineEditor>),
    Pipe(Lines),
}

impl Keyboard {
    pub(super) fn open() -> io::Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe(Lines::new()));
        }
        Ok(Self::Terminal(Box::new(new_editor(None)?)))
    }

    /// Whether a line is on the screen once it is typed.
    pub(super) fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }

    /// `None` at the end of the input, or on Ctrl-C.
    pub(super) fn read(&mut self, prompt: &str, is_hidden: bool) -> io::Result<Option<String>> {
        match self {
            Self::Pipe(lines) => {
                lines.read()?.map(|line| line.map(str::to_owned).map_err(io::Error::other)).transpose()
            }
            // An editor of its own, so that no later key can paste or recall the secret.
            Self::Terminal(_) if is_hidden => edit_line(&mut new_editor(Some(Mask))?, prompt),
            Self::Terminal(editor) => edit_line(editor, prompt),
        }
    }

    /// Lets the up arrow bring `line` back.
    pub(super) fn remember(&mut self, line: &str) {
        if let Self::Terminal(editor) = self {
            // History is in memory, where adding to it cannot fail.
            let _ = editor.add_history_entry(line);
        }
    }
}

fn new_editor(mask: Option<Mask>) -> io::Result<LineEditor> {
    // The mask is a highlighter, so it must run whatever the output is.
    let config = Config::builder().behavior(Behavior::PreferTerm).color_mode(ColorMode::Forced).build();
    let mut editor = Editor::with_config(config).map_err(io::Error::other)?;
    editor.set_helper(mask);
    Ok(editor)
}

fn edit_line(editor: &mut LineEditor, prompt: &str) -> io::Result<Option<String>> {
    match editor.readline(prompt) {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// Draws a star for each character typed.
pub(super) struct Mask;

impl Highlighter for Mask {
    fn highlight<'l>(&self, line: &'l str, _cursor: usize) -> Cow<'l, str> {
        "*".repeat(line.chars().count()).into()
    }

    fn highlight_char(&self, _line: &str, _cursor: usize, _kind: CmdKind) -> bool {
        true
    }
}

impl Helper for Mask {}

impl Validator for Mask {}

impl Completer for Mask {
    type Candidate = String;
}

impl Hinter for Mask {
    type Hint = String;
}
