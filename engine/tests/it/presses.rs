//! A conversation accepts only the buttons and values that it has offered.

use gatherflow_engine::{Input, Press};

use crate::call::Call;

const KIOSK: &str = r#"
ACTION_HANDLERS:
  refund:
    RESPOND: "Refunded."
  hours:
    RESPOND: "Until six. You sent {{_action.value}}."
  map:
    RESPOND: "North gate."
FLOW:
  top_up:
    RESPOND: "How much?"
    ACTIONS:
      - id: hours
        label: "Hours"
      - id: who
        type: input
        label: "Name"
      - id: sum
        type: select
        label: "Sum"
        options:
          - id: "5"
            label: "Five"
          - id: "10"
            label: "Ten"
    ON_ACTION:
      - ACTION: who
        RESPOND: "Hello, {{_action.value}}."
      - ACTION: sum
        RESPOND: "Added {{_action.value}}."
        THEN: more
  more:
    RESPOND: "Anything else?"
    RICH_CONTENT:
      SLACK: '{"elements": [{"type": "button", "action_id": "map"}]}'
    ACTIONS:
      - id: done
        label: "Done"
    ON_ACTION:
      - ACTION: done
        THEN: COMPLETE
"#;

fn press(id: &str, value: &str) -> Input {
    Input::Action(Press::new(id, Some(value.to_owned())))
}

#[test]
fn a_button_that_was_never_shown_is_refused() {
    let unseen = |id| Input::Action(Press::new(id, None));
    Call::chat(KIOSK).refuses(unseen("refund"), "unknown_action").refuses(unseen("map"), "unknown_action");
}

#[test]
fn only_an_input_takes_a_value_of_the_users_own() {
    Call::chat(KIOSK)
        .refuses(press("sum", "9999"), "unknown_action")
        .refuses(Input::Action(Press::new("sum", None)), "unknown_action")
        .send(press("hours", "9999"))
        .mentions("You sent hours.")
        .send(press("who", "Ida"))
        .mentions("Hello, Ida.")
        .send(press("sum", "10"))
        .mentions("Added 10.");
}

#[test]
fn a_button_of_an_earlier_message_or_of_a_clients_own_format_can_be_pressed() {
    Call::chat(KIOSK)
        .send(press("sum", "5"))
        .press("hours")
        .mentions("Until six.")
        .press("map")
        .mentions("North gate.");
}

const SHELF: &str = r#"
FLOW:
  choose:
    RESPOND: "Which jar?"
    RICH_CONTENT:
      CAROUSEL:
        cards:
          - title: "Plum"
            buttons:
              - id: buy
                label: "Buy"
                value: "plum"
          - title: "Fig"
            id: buy
            value: "fig"
    ON_ACTION:
      - ACTION: buy
        RESPOND: "One jar of {{_action.value}}."
        THEN: COMPLETE
"#;

#[test]
fn an_id_that_several_cards_share_needs_a_value() {
    Call::chat(SHELF)
        .refuses(Input::Action(Press::new("buy", None)), "unknown_action")
        .send(press("buy", "fig"))
        .mentions("One jar of fig.");
}
