//! Looks up the well-known reasons of `reasons.yaml`.

use serde_json::Value;

use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::pack::{IS_TESTED, LINT_REASONS, items, text, texts};

/// Where Kubernetes gives `reason`, and how a rule reads it there.
pub(crate) fn home_of(reason: &str) -> Option<(&'static str, &'static str)> {
    let gives_it = |place: &&Value| texts(&place["words"]).any(|word| word == reason);
    let home = items(LINT_REASONS.read()).iter().find(gives_it)?;
    Some((text(&home["place"]), text(&home["readAs"])))
}

/// Those that the field at `path` may have, if it is a reason.
pub(crate) fn at(path: &[&str], each: Each) -> Option<Vec<&'static str>> {
    let names: &[&str] = match (each, path) {
        (Each::Object, ["events", "#", "reason"] | ["status", "conditions", "#", "reason"]) => {
            &["controller"]
        }
        (Each::Object, _) => return None,
        (_, [.., "waiting", "reason"]) => &["waiting"],
        (_, [.., "terminated" | "exit", "reason"]) => &["exit"],
        (_, ["status", "reason"]) => &["pod"],
        (_, ["status", "conditions", "#", "reason"]) => &["podCondition"],
        (Each::Container, ["events", "#", "reason"]) => &["containerEvent"],
        // A kubelet that ends or refuses a Pod says so in an Event too.
        (Each::Pod, ["events", "#", "reason"]) => &["podEvent", "containerEvent", "pod"],
        _ => return None,
    };
    let mut reasons = Vec::new();
    for &name in names {
        let mut places = items(LINT_REASONS.read()).iter();
        let place = places.find(|place| place["name"] == name).expect(IS_TESTED);
        reasons.extend(texts(&place["words"]));
    }
    Some(reasons)
}
