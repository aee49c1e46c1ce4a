#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gatherflow_fuzz::run_step(&format!("SET: y = {text}")));
