//! The verdict written by hand for one rule, as a controller's author would on sonic-rs or serde.

use std::borrow::Cow;

use jobcond::State;
use serde::Deserialize;
use sonic_rs::{JsonValueTrait, LazyValue, PointerTree};

use crate::Outcome;
use crate::contestants::Sink;

fn state_of_phase(phase: Option<&str>) -> State {
    match phase {
        Some("Failed") => State::Failed,
        Some("Succeeded") => State::Succeeded,
        _ => State::Running,
    }
}

fn text<'v>(value: &'v Option<LazyValue<'_>>) -> Option<&'v str> {
    value.as_ref()?.as_str()
}

/// Visits an object's members once.
fn fields<'a, const N: usize>(
    object: Option<LazyValue<'a>>,
    keys: [&str; N],
) -> [Option<LazyValue<'a>>; N] {
    let mut found = [const { None }; N];
    for (key, value) in object
        .and_then(LazyValue::into_object_iter)
        .into_iter()
        .flatten()
        .flatten()
    {
        if let Some(index) = keys.iter().position(|wanted| *wanted == key) {
            found[index] = Some(value);
        }
    }
    found
}

pub(crate) fn sonic_conditions(json: &str, success: &str, sink: Sink<'_>) {
    // SAFETY: sonic-rs asks for valid JSON, and every case is also given to serde_json.
    let Ok(conditions) =
        (unsafe { sonic_rs::get_from_str_unchecked(json, ["status", "conditions"]) })
    else {
        return sink(State::Running, None, None);
    };
    let mut verdict = (State::Running, None, None);
    for condition in conditions.into_array_iter().into_iter().flatten().flatten() {
        let [kind, status, reason, message] =
            fields(Some(condition), ["type", "status", "reason", "message"]);
        match (text(&kind), text(&status)) {
            (Some("Failed"), Some("True")) => {
                return sink(State::Failed, text(&reason), text(&message));
            }
            (Some(kind), Some("True")) if kind == success => {
                verdict = (State::Succeeded, reason, message)
            }
            _ => {}
        }
    }
    sink(verdict.0, text(&verdict.1), text(&verdict.2));
}

pub(crate) fn phase_paths() -> PointerTree {
    let mut paths = PointerTree::new();
    ["phase", "reason", "message"]
        .into_iter()
        .for_each(|key| paths.add_path(["status", key]));
    paths
}

pub(crate) fn sonic_phase(json: &str, sink: Sink<'_>) {
    // SAFETY: as above.
    let status = unsafe { sonic_rs::get_from_str_unchecked(json, ["status"]) }.ok();
    let [phase, reason, message] = fields(status, ["phase", "reason", "message"]);
    sink(state_of_phase(text(&phase)), text(&reason), text(&message));
}

/// Finds the three fields in one pass, which is sonic-rs at its best on a large `status`.
pub(crate) fn sonic_phase_in_one_pass(json: &str, paths: &PointerTree, sink: Sink<'_>) {
    // SAFETY: as above.
    let found = unsafe { sonic_rs::get_many_unchecked(json, paths) }.unwrap();
    sink(
        state_of_phase(text(&found[0])),
        text(&found[1]),
        text(&found[2]),
    );
}

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow, default)]
    status: Status<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status<'a> {
    #[serde(borrow)]
    conditions: Vec<Condition<'a>>,
    phase: Option<&'a str>,
    reason: Option<&'a str>,
    #[serde(borrow)]
    message: Cow<'a, str>,
}

#[derive(Deserialize)]
struct Condition<'a> {
    r#type: &'a str,
    status: &'a str,
    reason: Option<&'a str>,
    #[serde(borrow, default)]
    message: Cow<'a, str>,
}

pub(crate) fn serde_struct(json: &[u8], outcome: Outcome, sink: Sink<'_>) {
    let Object { status } = serde_json::from_slice(json).unwrap();
    let Outcome::Condition(success) = outcome else {
        return sink(
            state_of_phase(status.phase),
            status.reason,
            Some(&status.message),
        );
    };
    for (kind, state) in [("Failed", State::Failed), (success, State::Succeeded)] {
        if let Some(found) = status
            .conditions
            .iter()
            .find(|condition| condition.r#type == kind && condition.status == "True")
        {
            return sink(state, found.reason, Some(&found.message));
        }
    }
    sink(State::Running, None, None);
}
