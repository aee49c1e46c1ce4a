#![no_main]

use gatherflow_fuzz::{EVERY_TYPE, asking_for, talk};

libfuzzer_sys::fuzz_target!(|rest: &str| talk(&EVERY_TYPE, &mut asking_for(0), &format!("name: {rest}")));
