//! A List that is read item by item gives what it does whole.
#![no_main]

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../tests/input/portion_twins.rs"]
mod portion_twins;

use jobcond::Limits;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    portion_twins::compare(text, 1 + text.len() % 97, &Limits::default());
});
