//! Zones, formats, opening hours and weekdays that are written out, and would fail each time they were used.

use super::lint::literal_text;
use crate::diagnostic::{Code, Report};
use crate::expr::function::Function;
use crate::expr::function::date::WEEKDAYS;
use crate::expr::function::date_format::unknown_token;
use crate::expr::function::hours::{Hours, NO_ZONE};
use crate::expr::tree::{Comparison, Expr, Kind};
use crate::time::Zone;
use crate::value::{Object, Value};

pub(super) fn arguments(function: &Function, arguments: &[Expr], report: &mut Report) {
    match (function.name, arguments) {
        ("FORMAT_DATE", [_, format, zone @ ..]) => {
            check_format(format, report);
            zone.iter().for_each(|zone| check_zone(zone, report));
        }
        ("TODAY" | "LOCAL_TIME", [zone]) => check_zone(zone, report),
        ("IS_OPEN" | "NEXT_OPEN", [hours, ..]) => check_hours(hours, report),
        _ => {}
    }
}

fn check_format(format: &Expr, report: &mut Report) {
    if let Some(letters) = literal_text(format).and_then(unknown_token) {
        let help = "use YYYY, YY, MMMM, MMM, MM, M, DD, D, Do, dddd, ddd, HH, H, hh, h, mm, ss, a or A";
        report.add(Code::InvalidValue, format.span, format!("`{letters}` is no token of a date format")).help(help);
    }
}

fn check_zone(zone: &Expr, report: &mut Report) {
    if let Some(name) = literal_text(zone).filter(|name| !name.is_empty() && Zone::named(name).is_none()) {
        let near = report.did_you_mean(name, Zone::names());
        let help = near.unwrap_or_else(|| "write an IANA name, such as `Europe/Oslo`".to_owned());
        report.add(Code::InvalidValue, zone.span, "there is no such time zone").help(help);
    }
}

/// Each entry is checked alone, since another may be computed.
fn check_hours(hours: &Expr, report: &mut Report) {
    let check = |written: Option<Value>, at: &Expr, report: &mut Report| {
        if let Some(Err(help)) = written.map(|written| Hours::parse(&written)) {
            report.add(Code::InvalidValue, at.span, "these opening hours cannot be read").help(help);
        }
    };
    let Kind::Object(entries) = &hours.kind else { return check(hours.as_constant(), hours, report) };
    if entries.iter().all(|(key, _)| &**key != "zone") {
        report.add(Code::InvalidValue, hours.span, NO_ZONE).help("add an IANA name, as in `zone: \"Europe/Oslo\"`");
    }
    for (key, value) in entries {
        match &**key {
            "zone" => check_zone(value, report),
            _ => check(value.as_constant().map(|it| Object::from([(key.clone(), it)]).into()), value, report),
        }
    }
}

/// `WEEKDAY() == "Sun"` would never hold, and nothing would say why.
pub(in crate::expr) fn compared_weekday(expr: &Expr, report: &mut Report) {
    use Comparison::{Equal, In, NotEqual, NotIn};
    let Kind::Compare(Equal | NotEqual | In | NotIn, left, right) = &expr.kind else { return };
    let is_weekday = |side: &Expr| matches!(&side.kind, Kind::Call(Some(function), _) if function.name == "WEEKDAY");
    let Some((_, other)) = [(left, right), (right, left)].into_iter().find(|(side, _)| is_weekday(side)) else {
        return;
    };
    let days = if let Kind::List(items) = &other.kind { items } else { std::slice::from_ref(&**other) };
    let is_wrong = |day: &Value| !day.is_null() && !day.as_text().is_some_and(|name| WEEKDAYS.contains(&name));
    for day in days.iter().filter(|day| day.as_literal().is_some_and(is_wrong)) {
        let help = format!("write one of \"{}\"", WEEKDAYS.join("\", \""));
        report.add(Code::InvalidValue, day.span, "`WEEKDAY` never gives this").help(help);
    }
}
