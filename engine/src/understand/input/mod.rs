//! Input that is not plain words: keys, a form's reply, text from a terminal.

pub(super) mod form;
pub(super) mod keypad;
pub(super) mod terminal;
