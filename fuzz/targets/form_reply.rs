#![no_main]

use gatherflow_fuzz::{EVERY_TYPE, start, talk};

libfuzzer_sys::fuzz_target!(|rest: &str| {
    if let Some(mut session) = start(&EVERY_TYPE) {
        talk(&EVERY_TYPE, &mut session, &format!("name: {rest}"));
    }
});
