//! Holds the cases of `wait --for` to kubectl itself.

use serde_json::{Value, json};

use crate::plane::Plane;

#[test]
fn kubectl_agrees_with_the_cases() {
    let cases: Value = serde_json::from_str(include_str!("../wait/kubectl-for.json")).unwrap();
    let plane = Plane::shared();
    plane.define_renders(json!({}));
    plane.create(&cases["object"]);
    for (key, holds) in [("holds", true), ("fails", false)] {
        for test in cases[key].as_array().unwrap() {
            let arguments = [
                "wait",
                "render/intro",
                "--timeout=0",
                "--for",
                test.as_str().unwrap(),
            ];
            assert_eq!(
                plane.try_kubectl(&arguments).status.success(),
                holds,
                "{test}"
            );
        }
    }
}
