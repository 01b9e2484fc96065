//! `mistakes.json` and the code that names its entries agree.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

const FOLDERS: [&str; 4] = [
    "src/document/stream",
    "src/document/stream/paste",
    "src/document/stream/splitter",
    "src/kubernetes/objects",
];

/// The string literals that are words joined by dashes.
fn names_in(code: &str) -> impl Iterator<Item = String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase());
    code.split('"')
        .filter(move |text| text.contains('-') && text.split('-').all(is_word))
        .map(str::to_owned)
}

#[test]
fn each_mistake_that_is_named_has_its_wording_and_no_other_has() {
    let file: Value =
        serde_json::from_str(include_str!("../../src/document/stream/mistakes.json")).unwrap();
    let mut named: BTreeSet<_> = names_in(&file["starts"].to_string()).collect();
    for entry in FOLDERS.iter().flat_map(|it| fs::read_dir(it).unwrap()) {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "rs") {
            named.extend(names_in(&fs::read_to_string(path).unwrap()));
        }
    }
    let wording = file["wording"].as_object().unwrap();
    assert_eq!(named, wording.keys().cloned().collect());
    for (name, texts) in wording {
        assert!(
            texts["message"].is_string() && texts["help"].is_string(),
            "{name}"
        );
    }
}
