use super::*;

fn day(temporal: Temporal) -> Gather {
    ask(FieldSpec { temporal, ..of_type(FieldType::Date) })
}

#[test]
fn dates_are_read_in_every_order() {
    day(Temporal::Any).reads(&[
        ("Nov. 2nd, 2027", "2027-11-02"),
        ("the twenty-first of October", "2026-10-21"),
        ("6 June nineteen forty four", "1944-06-06"),
        ("2027/1/9", "2027-01-09"),
        ("3-Feb-27", "2027-02-03"),
        ("the last Monday of May 2027", "2027-05-31"),
        ("on Christmas Eve", "2026-12-24"),
    ]);
}

#[test]
fn two_digits_that_put_a_day_years_ahead_are_doubted() {
    for temporal in [Temporal::Any, Temporal::Future] {
        day(temporal).doubts("March 9, 50", "2050-03-09");
        day(temporal).doubts("the ninth of March forty", "2040-03-09");
        day(temporal).doubts("3/19/60", "2060-03-19");
        day(temporal).reads(&[("3/19/34", "2034-03-19"), ("March 9 2050", "2050-03-09")]);
    }
    day(Temporal::Past).reads(&[("March 9, 50", "1950-03-09")]);
}

#[test]
fn the_locale_orders_day_and_month_unless_only_one_order_exists() {
    day(Temporal::Any).reads(&[("10/11/2026", "2026-10-11"), ("25/11/2026", "2026-11-25")]);
    day(Temporal::Any).in_locale("en-AU").reads(&[("10/11/2026", "2026-11-10"), ("10112026", "2026-11-10")]);
    ask(FieldSpec { locale: Some("en_IE".into()), ..of_type(FieldType::Date) }).reads(&[("10.11.26", "2026-11-10")]);
}

#[test]
fn weekdays_count_from_today_in_weeks_that_start_on_monday() {
    day(Temporal::Any).reads(&[
        ("Wednesday", "2026-09-23"),
        ("this Wednesday", "2026-09-16"),
        ("last Wednesday", "2026-09-09"),
        ("next Friday", "2026-09-25"),
        ("Monday next week", "2026-09-21"),
        ("a week on Friday", "2026-09-25"),
    ]);
    day(Temporal::Past).reads(&[("Friday", "2026-09-11")]);
}

#[test]
fn month_steps_stop_at_the_last_day() {
    day(Temporal::Any)
        .at("2027-01-31T12:00:00Z")
        .reads(&[("in a month", "2027-02-28"), ("2 months ago", "2026-11-30")]);
}

#[test]
fn temporal_picks_the_missing_month_year_and_century() {
    day(Temporal::Future).reads(&[("August 1", "2027-08-01"), ("the 31st", "2026-10-31"), ("Feb 29", "2028-02-29")]);
    day(Temporal::Past).reads(&[("October 1", "2025-10-01"), ("the 31st", "2026-08-31"), ("1/2/30", "1930-01-02")]);
    day(Temporal::Any).reads(&[("August 1", "2026-08-01"), ("1/2/30", "2030-01-02")]);
}

#[test]
fn a_day_on_the_wrong_side_of_today_says_so() {
    assert_eq!(day(Temporal::Future).reason("yesterday"), Some(Reason::DateNotInFuture));
    assert_eq!(day(Temporal::Past).reason("tomorrow"), Some(Reason::DateNotInPast));
    day(Temporal::Past).reads(&[("today", "2026-09-16")]);
}

#[test]
fn what_is_not_one_day_is_refused() {
    day(Temporal::Any).refuses(&[
        "in November",
        "next month",
        "Tuesday October 1",
        "after Friday",
        "October 3-5",
        "the second one",
        "Friday doesn't work",
        "any day but Monday",
    ]);
}

#[test]
fn times_are_read_with_any_sign_of_morning_or_evening() {
    ask(of_type(FieldType::Time)).reads(&[
        ("4.20 P.M.", "16:20"),
        ("nine oh five am", "09:05"),
        ("12 am", "00:00"),
        ("ten to noon", "11:50"),
        ("quarter to one in the afternoon", "12:45"),
        ("evening 8:10", "20:10"),
        ("tomorrow morning, say 6", "06:00"),
        ("08:00", "08:00"),
        ("seventeen hundred", "17:00"),
    ]);
}

#[test]
fn an_hour_that_could_be_am_or_pm_is_refused() {
    let time = ask(of_type(FieldType::Time));
    time.refuses(&["9", "half past eight", "10:30", "6 or 7 pm", "good morning, at 9", "13:75", "15 am"]);
    assert_eq!(time.reason("13:75"), Some(Reason::InvalidTime));
}

#[test]
fn a_datetime_needs_a_day_and_keeps_a_time() {
    let moment = ask(of_type(FieldType::DateTime));
    moment.reads(&[
        ("noon on the 20th", "2026-09-20T12:00:00"),
        ("tonight at 8", "2026-09-16T20:00:00"),
        ("in an hour and a half", "2026-09-16T11:30:00"),
        ("2026-10-01T08:15:00Z", "2026-10-01T08:15:00Z"),
        ("Saturday", "2026-09-19"),
        ("tonight at 12", "2026-09-17T00:00:00"),
    ]);
    moment.refuses(&["2 pm", "Saturday at 2", "Saturday or Sunday at 2 pm"]);
}

#[test]
fn a_date_ignores_a_time() {
    day(Temporal::Any).reads(&[("October 2 at 4", "2026-10-02"), ("2026-10-01T08:15:00Z", "2026-10-01")]);
}
