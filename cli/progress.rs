//! Shows that a long run is getting on.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal. It is wiped when it is dropped.
pub(crate) fn bar(total: u64, units: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}");
    let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_message(units).with_finish(ProgressFinish::AndClear)
}

/// As [`bar`], when the total is not known.
#[cfg(feature = "server")]
pub(crate) fn counter(units: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{pos} {msg}, {elapsed}");
    bar(u64::MAX, units).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
