//! A stream's quick ways give what the plain ones do: Lists in portions, and block YAML without a tree.
#![no_main]

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../tests/input/portion_twins.rs"]
mod portion_twins;

use std::ops::ControlFlow;

use jobcond::{Limits, stream};

/// Each document's line and JSON, unless there is a fault.
fn documents(text: &[u8]) -> Option<Vec<(usize, Vec<u8>)>> {
    let mut documents = Vec::new();
    let end = stream::read(text, &Limits::default(), |frame| {
        documents.push((frame.line(), frame.document().as_bytes().to_vec()));
        Ok(ControlFlow::Continue(()))
    });
    end.is_ok().then_some(documents)
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    portion_twins::compare(text, 1 + text.len() % 97, &Limits::default());

    // Only the parser reads comments. The first line makes sure that this is YAML.
    if text.ends_with(b"\n") {
        let plain = [b"---\n", text].concat();
        let commented = [b"--- #\n", text].concat();
        assert_eq!(documents(&plain), documents(&commented));
    }
});
