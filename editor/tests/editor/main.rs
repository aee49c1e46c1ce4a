//! Tests of the formatter, and of the language server through the protocol.

#![cfg(test)]

mod client;
mod completion;
mod diagnostics;
mod examples;
mod format;
mod navigation;
mod protocol;
mod rename;

const FERRY: &str = r#"AGENT: Ferry
GOAL: "Sell a crossing."

TOOLS:
  fare(riders: integer) -> {price: number, pier: {name: string}}

TEMPLATES:
  farewell: "Safe trip, all {{riders}} of you."

FLOW:
  ask:
    REASONING: false
    GATHER:
      # Children count too.
      - riders: required
        type: integer
        prompt: "How many riders?"
    THEN: price

  price:
    REASONING: false
    CALL: fare
      WITH:
        riders: riders
      AS: quote
    RESPOND: "⛴️😀 The price for {{riders}} riders is {{quote.price}}."
    THEN: leave

  leave:
    REASONING: false
    RESPOND: TEMPLATE(farewell)
    THEN: COMPLETE
"#;

const FERRY_YAML: &str = r#"agent: Ferry
goal: Sell a crossing.

flow:
  steps:
    ask:
      reasoning: false
      gather:
        - name: riders # children too
          type: integer
          prompt: How many riders?
      then: price

    price:
      reasoning: false
      set: {total: riders * 4}
      respond: |
        Café riders: {{riders}}.
          That is {{total}} for {{ riders }}.
      then: COMPLETE
"#;

const DESK: &str = r#"SUPERVISOR: Desk
GOAL: "Pass callers on."

GATHER:
  ticket:
    prompt: "Which ticket?"

HANDOFF:
  - TO: Lockers
    WHEN: ticket IS SET
    PASS: [ticket]
"#;

const LOCKERS: &str = r#"AGENT: Lockers
GOAL: "Open a locker."

TOOLS:
  file: "../lockers.tools.abl" [unlock]

FLOW:
  open:
    REASONING: false
    CALL: unlock(code: ticket)
    RESPOND: "Locker {{ticket}} is open."
    THEN: COMPLETE
"#;

/// A flow in three folders, with a library, a catalogue and rules.
const STATION: [(&str, &str); 5] = [
    ("desk.agent.abl", DESK),
    ("agents/lockers.agent.abl", LOCKERS),
    ("lockers.tools.abl", "TOOLS:\n  unlock(code: string) -> {opened: boolean}\n"),
    (
        "locales/es/_shared.json",
        r#"{"Which ticket?": "¿Qué ticket?", "Locker {{ticket}} is open.": "\"Est\u00e1\" abierta la {{ticket}}.",
"gather_field_label_ticket": "billete"}"#,
    ),
    (
        "desk.rules",
        "# The ticket comes first.\nalways: (step == \"open\" OR CALLS(\"unlock\") > 0) IMPLIES ticket IS SET\n",
    ),
];
