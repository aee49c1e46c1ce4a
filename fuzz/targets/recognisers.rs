#![no_main]

use gatherflow_fuzz::{EVERY_TYPE, asking_for, talk};

libfuzzer_sys::fuzz_target!(|replies: &str| talk(&EVERY_TYPE, &mut asking_for(replies.len()), replies));
