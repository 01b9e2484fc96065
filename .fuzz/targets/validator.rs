//! `Document::parse` accepts exactly what serde_json does.
#![no_main]

use jobcond::{Document, ErrorKind};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let is_valid = str::from_utf8(bytes)
        .is_ok_and(|text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok());
    match Document::parse(bytes) {
        Ok(_) => assert!(is_valid),
        Err(error) => {
            assert!(!is_valid || error.kind() == ErrorKind::Limit, "{error}");
            assert!(error.position().is_some() && !error.render().is_empty());
        }
    }
});
