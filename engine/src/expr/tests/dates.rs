//! The clock of the [`World`] shows Friday 4 July 2031, 22:15, four hours behind UTC.

use super::*;

#[test]
fn the_day_and_the_time_are_those_of_the_wall_clock() {
    World::default().gives(&[
        ("[TODAY(), LOCAL_TIME(), WEEKDAY()]", json!(["2031-07-04", "22:15", "friday"])),
        ("[TODAY('Asia/Kolkata'), LOCAL_TIME('asia/kolkata')]", json!(["2031-07-05", "07:45"])),
        (
            "[WEEKDAY(NOW()), WEEKDAY(TODAY('UTC')), WEEKDAY('2032-02-29T09:00')]",
            json!(["friday", "saturday", "sunday"]),
        ),
    ]);
    World::default().fails("IANA", &["TODAY('Moon/' + 'Base')", "LOCAL_TIME(7 + 1)"]);
}

#[test]
fn a_moment_and_a_whole_list_can_be_said() {
    World::default().says(&[
        ("{{SAY(NOW(), 'datetime')}}", "Friday the 4th of July at 10:15 pm"),
        ("{{SAY(['rye', 'oat', 'spelt'], 'all')}}", "rye, oat and spelt"),
    ]);
}

#[test]
fn days_and_years_are_counted_on_the_calendar() {
    World::default().gives(&[
        ("[ADD_DAYS('2032-02-28', 2), ADD_DAYS('2031-01-01', -1)]", json!(["2032-03-01", "2030-12-31"])),
        (
            "[ADD_DAYS('2031-03-08T09:30', 1), ADD_DAYS(NOW(), 0)]",
            json!(["2031-03-09T09:30:00", "2031-07-04T22:15:09"]),
        ),
        ("[DAYS_BETWEEN(NOW(), '2031-07-05T00:01'), DAYS_BETWEEN('2032-03-01', '2032-02-01')]", json!([1, -29])),
        ("[YEARS_BETWEEN('2013-07-04', TODAY()), YEARS_BETWEEN('2013-07-05', NOW())]", json!([18, 17])),
        ("[YEARS_BETWEEN('2012-02-29', '2030-02-28'), YEARS_BETWEEN('2012-02-29', '2030-03-01')]", json!([17, 18])),
        ("YEARS_BETWEEN('2031-01-01', '2028-06-01')", json!(-2)),
    ]);
    World::default().fails("ISO date", &["YEARS_BETWEEN(x, NOW())", "WEEKDAY(x)", "ADD_DAYS('09:00', 1)"]);
    World::default()
        .fails("whole", &["ADD_DAYS(NOW(), 0.5)", "ADD_DAYS(NOW(), 9999999999999999)", "ADD_DAYS(NOW(), 3000000)"]);
}

fn shop() -> World {
    World::with(json!({"h": {
        "zone": "America/Chicago", "mon_fri": "08:00-12:00, 13:00-17:00", "wed": "closed", "Saturday": ["20:00-02:30"],
        "12-24": "08:00-10:00", "holidays": ["12-25", "2031-07-04"],
    }}))
}

#[test]
fn the_narrowest_rule_gives_a_days_hours() {
    let at = |times: &[&str]| times.iter().map(|time| format!("IS_OPEN(h, '2031-{time}')")).collect::<Vec<_>>();
    let open = at(&["07-03T08:00", "07-03T16:59:59", "07-05T23:00", "07-06T02:29", "12-24T09:00", "07-05", "07-06"]);
    let closed =
        at(&["07-03T12:00", "07-03T17:00", "07-02T09:00", "07-04T09:00", "07-05T01:00", "07-06T02:30", "12-25"]);
    shop().decides(true, &open.iter().map(String::as_str).collect::<Vec<_>>());
    shop().decides(false, &closed.iter().map(String::as_str).collect::<Vec<_>>());
    shop().decides(
        true,
        &[
            "IS_OPEN({zone: 'America/New_York', fri: '22:00-23:00'})",
            "IS_OPEN({zone: 'America/New_York', daily: '00:00-24:00'})",
            "IS_OPEN({zone: 'America/New_York', fri_mon: '22:15-22:16'})",
        ],
    );
    shop().decides(false, &["IS_OPEN(h)", "IS_OPEN({zone: 'UTC', fri: '22:00-23:00'})", "IS_OPEN({zone: 'UTC'})"]);
}

#[test]
fn hours_follow_daylight_saving() {
    // The clocks go forward at 08:00 UTC on 9 March, and back at 07:00 UTC on 2 November.
    let open = ["03-07T14:00", "03-10T13:00", "03-09T07:59", "11-02T08:29"];
    let closed = ["03-07T13:59", "03-10T12:59", "03-09T08:00", "11-02T08:30"];
    for (expected, times) in [(true, open), (false, closed)] {
        times.iter().for_each(|time| shop().decides(expected, &[&format!("IS_OPEN(h, '2031-{time}Z')")]));
    }
}

#[test]
fn the_next_opening_is_on_the_clock_of_the_hours() {
    shop().gives(&[
        ("NEXT_OPEN(h)", json!("2031-07-05T20:00:00")),
        ("NEXT_OPEN(h, '2031-07-03T12:10')", json!("2031-07-03T13:00:00")),
        ("NEXT_OPEN(h, '2031-07-03T09:10')", json!("2031-07-03T09:10:00")),
        ("NEXT_OPEN({zone: 'America/New_York', sun: 'closed'})", json!(null)),
    ]);
}

#[test]
fn what_would_always_fail_does_not_compile() {
    let rows = [
        ("TODAY('Europe/Olso')", "'Europe/Olso'"),
        ("FORMAT_DATE(NOW(), 'yyyy-MM')", "'yyyy-MM'"),
        ("FORMAT_DATE(NOW(), '%d')", "'%d'"),
        ("FORMAT_DATE(NOW(), 'DDD')", "'DDD'"),
        ("IS_OPEN({zone: 'Oslo', holidays: tags})", "'Oslo'"),
        ("IS_OPEN({zone: 'America/New_York', weekdays: '09:00-17:00'})", "'09:00-17:00'"),
        ("NEXT_OPEN({zone: 'America/New_York', mon: '9-5'})", "'9-5'"),
        ("IS_OPEN({zone: 'America/New_York', holidays: ['02-30']})", "['02-30']"),
        ("IS_OPEN({mon: '09:00-17:00'})", "{mon: '09:00-17:00'}"),
        ("WEEKDAY() == 'Sunday'", "'Sunday'"),
        ("WEEKDAY() IN ['saturday', 7]", "7"),
    ];
    for (source, underlined) in rows {
        assert_eq!(problems(source, Expr::parse), [(Code::InvalidValue, underlined)], "{source}");
    }
    World::with(json!({"h": {"daily": "00:00-24:00"}})).fails("need a `zone`", &["IS_OPEN(h)", "NEXT_OPEN(h)"]);
    shop().fails("token", &["FORMAT_DATE(NOW(), 'EE' + 'EE')"]);
    shop().fails("opening hours", &["IS_OPEN(x)", "IS_OPEN(h, x)", "IS_OPEN(h, '09:00')"]);
}
