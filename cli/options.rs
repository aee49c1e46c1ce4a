//! The values of options that several commands take.

use std::time::Duration;

use gatherflow_engine::Channel;
use serde_json::{Map, Value as Json};

use crate::exit::Stop;

/// Not left to clap, whose errors quote the value.
pub(crate) fn read_vars(text: &str) -> Result<Map<String, Json>, Stop> {
    match gatherflow_engine::parse_json(text.as_bytes()) {
        Ok(Json::Object(vars)) => Ok(vars),
        Ok(_) => Err(Stop::Usage(r#"--vars takes a JSON object, such as {"tier": "gold"}"#.to_owned())),
        Err(error) => Err(Stop::Usage(format!("--vars is not JSON: {error}"))),
    }
}

pub(crate) fn channel(text: &str) -> Result<Channel, &'static str> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|_| "a channel is chat or voice")
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("give a number of seconds, such as 30")
}

/// A setting from the environment. Its value may be a secret, so no error quotes it.
#[cfg(feature = "server")]
pub(crate) fn variable(name: &str) -> Result<Option<String>, Stop> {
    let value = std::env::var_os(name).map(std::ffi::OsString::into_string).transpose();
    value.map_err(|_| Stop::Usage(format!("{name} is not UTF-8")))
}

/// A whole number and a unit. A number alone is seconds.
#[cfg(feature = "server")]
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a whole number above 0 and one of s, m, h and d, such as 30m";
    let (number, unit) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    let seconds = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "s" => 1,
        "m" => 60,
        "h" => 60 * 60,
        "d" => 24 * 60 * 60,
        _ => return Err(EXPECTED),
    };
    let count: std::num::NonZeroU32 = number.parse().map_err(|_| EXPECTED)?;
    Ok(Duration::from_secs(seconds) * count.get())
}
