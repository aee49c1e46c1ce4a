use super::*;
use crate::value::Value;

impl Gather {
    fn verdict(&self, reply: &str) -> Verdict {
        self.findings(reply).remove(0).verdict
    }

    /// What each reply leaves missing, and the value that the last one gives.
    #[track_caller]
    fn in_parts(&self, replies: &[&str]) -> (Vec<Rest>, Json) {
        let (mut missing, mut verdict) = (Vec::new(), self.verdict(replies[0]));
        for reply in &replies[1..] {
            let Verdict::Part(part) = verdict else { panic!("{verdict:?} before {reply:?}") };
            missing.push(part.missing());
            let saved = serde_json::from_value(json!(part)).unwrap();
            let Some(next) = self.reader.complete(0, &saved, &utterance(reply), self.caller) else {
                return (missing, Json::Null);
            };
            verdict = next;
        }
        (missing, stored(&verdict))
    }
}

#[test]
fn an_hour_is_completed_by_a_part_of_the_day() {
    let time = ask(of_type(FieldType::Time));
    for (rest, whole) in [
        ("pm", json!("19:15")),
        ("in the morning", json!("07:15")),
        ("evening please", json!("19:15")),
        ("a.m.", json!("07:15")),
        ("not morning, at night", json!("19:15")),
        ("make it 8pm", json!("20:00")),
        ("I am lost", Json::Null),
        ("morning or evening", Json::Null),
    ] {
        assert_eq!(time.in_parts(&["quarter past seven", rest]), (vec![Rest::HalfOfDay], whole), "{rest}");
    }
    assert_eq!(time.in_parts(&["ten to one", "afternoon"]).1, "12:50");
}

#[test]
fn a_month_is_completed_by_its_day() {
    let date = ask(FieldSpec { temporal: Temporal::Future, ..of_type(FieldType::Date) });
    for rest in ["the 3rd", "3", "third", "three please", "March 3rd"] {
        assert_eq!(date.in_parts(&["in March", rest]), (vec![Rest::DayOfMonth], json!("2027-03-03")), "{rest}");
    }
    assert_eq!(date.in_parts(&["June 2028", "9th"]).1, "2028-06-09");
    assert_eq!(date.in_parts(&["February", "30"]).1, Json::Null);
    assert_eq!(date.in_parts(&["March", "Friday"]).1, Json::Null);
}

#[test]
fn a_day_and_its_time_may_come_apart() {
    let slot = ask(field("slot", FieldType::DateTime, "What day and time?"));
    let whole = json!("2026-09-18T15:00:00");
    assert_eq!(slot.in_parts(&["Friday", "three", "pm"]), (vec![Rest::Time, Rest::HalfOfDay], whole.clone()));
    assert_eq!(slot.in_parts(&["3pm", "on Friday"]), (vec![Rest::Day], whole.clone()));
    assert_eq!(slot.in_parts(&["Friday at 3", "in the afternoon"]), (vec![Rest::HalfOfDay], whole.clone()));
    assert_eq!(slot.in_parts(&["Friday after 2pm", "3pm"]), (vec![Rest::Time], whole.clone()));
    assert_eq!(slot.in_parts(&["Friday afternoon", "3pm"]), (vec![Rest::Time], whole));
}

#[test]
fn a_part_of_the_day_settles_an_hour_that_is_said_later() {
    let slot = ask(field("slot", FieldType::DateTime, "When?"));
    for (day, time, whole) in [
        ("Friday morning", "9:30", json!("2026-09-18T09:30:00")),
        ("Friday afternoon", "three", json!("2026-09-18T15:00:00")),
        ("Friday evening", "9:30", json!("2026-09-18T21:30:00")),
        ("Friday morning", "2pm", json!("2026-09-18T14:00:00")),
        ("Friday morning", "2", Json::Null),
        ("Friday night", "1", Json::Null),
        ("Friday after 10am", "5", Json::Null),
    ] {
        assert_eq!(slot.in_parts(&[day, time]), (vec![Rest::Time], whole), "{day}, {time}");
    }
}

#[test]
fn bounds_settle_an_hour_that_fits_only_once() {
    let time = ask(of_type(FieldType::Time));
    let within = |reply, min: &str, max: &str| {
        let Verdict::Part(part) = time.verdict(reply) else { panic!("{reply} is whole") };
        stored(&time.reader.within(0, part, Some(&min.into()), Some(&max.into()), caller()))
    };
    assert_eq!(within("ten", "12:00", "22:00"), "22:00");
    assert_eq!(within("9:30", "09:00", "17:00"), "09:30");
    assert_eq!(within("9", "08:00", "22:00"), Json::Null);
    assert_eq!(within("7", "09:00", "17:00"), Json::Null);
}

#[test]
fn two_values_are_a_choice() {
    let count = ask(of_type(FieldType::Integer));
    let (two, three) = (Value::from(2.0), Value::from(3.0));
    assert_eq!(count.verdict("two or three"), Verdict::Either(vec![two.clone(), three.clone()]));
    let choose = |reply| count.reader.choose(&[two.clone(), three.clone()], &utterance(reply));
    assert_eq!(["the first", "the latter", "2"].map(choose), [Some(two.clone()), Some(three.clone()), None]);
}
