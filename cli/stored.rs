//! The options of the commands that read a server's store.

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gatherflow_server::{Caller, Config, Filter, Outcome, StoreAccess};

use crate::exit::Stop;
use crate::options::{duration, variable};

#[derive(Args)]
pub(crate) struct StoreOptions {
    /// The server's SQLite file or postgres:// URL [default: GATHERFLOW_STORE, or else gatherflow.db]
    #[arg(long, global = true, value_name = "FILE_OR_URL")]
    store: Option<String>,
}

impl StoreOptions {
    pub(crate) fn access(self) -> Result<StoreAccess, Stop> {
        let location = self.store.or(variable("GATHERFLOW_STORE")?).unwrap_or_else(|| Config::new("").store);
        Ok(StoreAccess { location, encryption_keys: variable("GATHERFLOW_ENCRYPTION_KEY")? })
    }
}

#[derive(Args)]
pub(crate) struct FilterOptions {
    /// Only those that began then or later: 7d or 90m ago, 2031-05-04, 2031-05-04T09:30, or RFC 3339
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<i64>,

    /// Only those that began before then
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<i64>,

    /// Only those of this flow
    #[arg(long, value_name = "NAME")]
    flow: Option<String>,

    /// Only those that ended so
    #[arg(long, value_parser = PossibleValuesParser::new(Outcome::ALL.map(Outcome::name))
        .try_map(|name| Outcome::named(&name).ok_or("no such outcome")))]
    outcome: Option<Outcome>,

    /// Only this caller's. The number may be written in any way
    #[arg(long, value_name = "NUMBER")]
    caller: Option<String>,
}

impl FilterOptions {
    pub(crate) fn filter(self) -> Result<Filter, Stop> {
        if self.since.zip(self.until).is_some_and(|(since, until)| since >= until) {
            return Err(Stop::Usage("--since must be earlier than --until".to_owned()));
        }
        let mut filter = Filter::default();
        (filter.since, filter.until, filter.flow, filter.outcome) = (self.since, self.until, self.flow, self.outcome);
        filter.caller = self.caller.as_deref().map(caller).transpose()?;
        Ok(filter)
    }
}

/// Not left to clap, whose errors quote the value.
pub(crate) fn caller(text: &str) -> Result<Caller, Stop> {
    let rule = "--caller takes a number, such as +14155550123, or an address. A withheld number names nobody";
    Caller::parse(text).ok_or_else(|| Stop::Usage(rule.to_owned()))
}

/// Unix milliseconds. A time with no offset is this machine's.
fn time(text: &str) -> Result<i64, &'static str> {
    // A number alone could be a year.
    let ago = duration(text).ok().filter(|_| text.ends_with(char::is_alphabetic));
    let ago = ago.and_then(|ago| Utc::now().checked_sub_signed(TimeDelta::from_std(ago).ok()?));
    let text = text.replacen(' ', "T", 1);
    let day = text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN));
    let local = day.or_else(|_| text.parse()).or_else(|_| NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M"));
    // Where summer time begins, an hour does not exist.
    let after_gap =
        |time: NaiveDateTime| time.checked_add_signed(TimeDelta::hours(1))?.and_local_timezone(Local).earliest();
    let local = local.ok().and_then(|time| time.and_local_timezone(Local).earliest().or_else(|| after_gap(time)));
    let time =
        ago.or(local.map(|time| time.to_utc())).or(DateTime::parse_from_rfc3339(&text).ok().map(|it| it.to_utc()));
    time.map(|time| time.timestamp_millis()).ok_or("expected a time such as 7d, 2031-05-04 or 2031-05-04T09:30")
}
