//! The recorded answers, which `cases.rs` holds both dialects to, are those that Go gjson gives.

use crate::oracle::{GjsonVersion, Oracle};
use serde_json::Value;

fn check_recorded_answers(version: GjsonVersion) {
    let documents: Value =
        serde_json::from_str(include_str!("data/cases/gjson-documents.json")).unwrap();
    let mut oracle = Oracle::start(version);
    for line in include_str!("data/cases/gjson.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let recorded = match version {
            GjsonVersion::Reference => &case["raw"],
            // A case has this key only where the two versions differ.
            GjsonVersion::Katib => case.get("v1.14").unwrap_or(&case["raw"]),
        };
        let json = documents[case["doc"].as_str().unwrap()].as_str().unwrap();
        let answer = oracle.get(json, case["path"].as_str().unwrap());
        assert_eq!(answer.raw.as_deref(), recorded.as_str(), "{line}");
    }
}

#[test]
#[ignore = "needs Go"]
fn the_recorded_answers_are_those_of_gjson_1_19() {
    check_recorded_answers(GjsonVersion::Reference);
}

#[test]
#[ignore = "needs Go"]
fn the_recorded_answers_are_those_of_katibs_gjson() {
    check_recorded_answers(GjsonVersion::Katib);
}
