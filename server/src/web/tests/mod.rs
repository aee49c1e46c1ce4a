//! The page's routes. `.ci/web.sh` tests the page itself.

mod chat;
mod dev;

use std::io::Write;
use std::sync::Once;

use gatherflow_engine::Program;
use serde_json::json;

use crate::service::{OutcomeFuture, ToolCall, ToolRunner};

const SAFE: &str = r#"AGENT: Safe
GOAL: "Open a deposit box."

TOOLS:
  unlock(word: string) -> {shelf: string}
    description: "Unlock the box"

FLOW:
  ask:
    REASONING: false
    GATHER:
      - room: required
        type: integer
        prompt: "Which room?"
      - word: required
        prompt: "What is the password?"
        validate: "^[a-z]{6}$"
        sensitive: true
        max_retries: 3
    THEN: slip

  slip:
    REASONING: false
    SET: slip = UNIQUE_ID(12)
    RESPOND: "Your slip is {{slip}}."
    THEN: open

  open:
    REASONING: false
    CALL: unlock(word)
      AS: place
    THEN: done

  done:
    REASONING: false
    RESPOND: "It is on shelf {{place.shelf}}."
    THEN: COMPLETE

ON_ERROR:
  tool_error:
    RESPOND: "The lock is jammed."
    THEN: ESCALATE with REASON: "For staff only"
"#;

/// Answers every call, once it is let through.
struct Lock(std::sync::Arc<tokio::sync::Semaphore>);

impl ToolRunner for Lock {
    fn takes(&self, _: &Program, _: &ToolCall) -> bool {
        true
    }

    fn run<'a>(&'a self, _: &'a Program, _: &'a ToolCall, _: &'a str) -> OutcomeFuture<'a> {
        Box::pin(async {
            self.0.acquire().await.unwrap().forget();
            Ok(json!({"shelf": "C"}))
        })
    }
}

fn site(flow: &str) -> crate::testing::Site {
    static SAY_SO: Once = Once::new();
    // The test harness would hide `eprintln!`.
    let note = "skipped: the web page's browser tests, which need Node and Chromium; .ci/web.sh runs them\n";
    SAY_SO.call_once(|| std::io::stderr().write_all(note.as_bytes()).unwrap());
    crate::testing::Site::new(flow)
}
