//! The VM agrees with the reference evaluator.
#![no_main]

#[path = "../../tests/model/mod.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    model::check(choices, &[jobcond::Options::new()]);
});
