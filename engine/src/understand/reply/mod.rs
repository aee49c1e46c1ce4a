//! Reads one reply for the fields of a GATHER.
//!
//! `passes` runs the steps in order: `scan` finds candidates, `cued` and `assign` give each to at most one field, and
//! `settle` turns a field's candidates into its stored value.

mod alone;
mod assign;
mod contact;
mod context;
mod cued;
mod formatted;
mod list;
mod menu;
mod passes;
mod scan;
mod self_repair;
mod settle;

pub(super) use alone::on_24_hour_clock;
pub(super) use context::ReplyContext;
pub(super) use formatted::{has_value, without_words_of_others};
pub(super) use menu::pick;
pub(super) use settle::without_repeats;
