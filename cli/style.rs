//! Colours, and the streams that drop them when there is no terminal or `NO_COLOR` is set.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use gatherflow_conformance::printable;

pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const SPOKEN: Style = AnsiColor::Cyan.on_default();
pub(crate) const MACHINE: Style = AnsiColor::Yellow.on_default();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const PLAIN: Style = Style::new();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut output = anstream::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

/// To standard error. If that fails there is nobody left to tell.
pub(crate) fn print_aside(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub(crate) fn remark(message: &str) {
    print_aside(&(paint(FAINT, printable(message)) + "\n"));
}

pub(crate) fn complain(message: &str) {
    print_aside(&format!("{}: {}\n", paint(BAD.bold(), "error"), printable(message)));
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
