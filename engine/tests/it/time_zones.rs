//! A conversation's named time zone.

use gatherflow_engine::{Input, Start};

use crate::call::program;

const FLOW: &str = r#"
FLOW:
  ask:
    REASONING: false
    GATHER:
      - day: required
        type: date
        prompt: "{{WEEKDAY()}} {{LOCAL_TIME()}} in {{session.interaction.current.timezone}}"
    RESPOND: "{{day}} at {{LOCAL_TIME()}}, or {{SAY('2031-12-01T15:00:00Z', 'time')}}"
    THEN: COMPLETE
"#;

fn start_in(zone: &str) -> Start {
    let mut start = Start::default();
    (start.now, start.time_zone) = ("2031-03-09T03:00:00Z".parse().ok(), Some(zone.to_owned()));
    start
}

#[test]
fn the_zone_outlasts_a_save_and_a_change_of_the_clocks() {
    let program = program(FLOW);
    let (session, turn) = program.start(start_in("america/chicago")).unwrap();
    assert_eq!(turn.say, ["saturday 21:00 in America/Chicago"]);
    let mut session = program.restore(&session.save()).unwrap();
    let turn = session.send_at(Input::text("today"), "2031-03-10T04:00:00Z".parse().ok()).unwrap();
    assert_eq!(turn.say[0], "2031-03-09 at 23:00, or 9 am");
}

#[test]
fn an_unknown_zone_is_refused() {
    assert_eq!(program(FLOW).start(start_in("Chicago")).unwrap_err().code(), "invalid_input");
}
