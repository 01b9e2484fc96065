//! Slips of a dash or of the indentation, which put a part of `status` where no rule looks for it.

use std::collections::HashSet;

use super::correction::Correction;
use super::fields::{array_items, first_value, member};
use super::object::Object;
use crate::document::json::{JsonType, Scanner};

/// `conditions` without any dash.
pub(super) fn lone_condition(conditions: &[u8]) -> Option<Correction<'_>> {
    if JsonType::at(conditions, 0) != JsonType::Object || member(conditions, "type").is_empty() {
        return None;
    }
    let written = first_value(conditions);
    Some(Correction {
        kind: "lone-condition",
        written,
        meant: format!("[{}]", String::from_utf8_lossy(written)),
    })
}

/// A dash before the keys of `status`.
pub(super) fn status_as_list(status: &[u8]) -> Option<Correction<'_>> {
    if JsonType::at(status, 0) != JsonType::Array {
        return None;
    }
    let members = elements(status)
        .filter(|element| JsonType::at(element, 0) == JsonType::Object)
        .flat_map(members);
    Some(Correction {
        kind: "status-is-list",
        written: first_value(status),
        meant: format!("{{{}}}", members.collect::<Vec<_>>().join(",")),
    })
}

/// Two dashes before a condition.
pub(super) fn nested_conditions(conditions: &[u8]) -> Option<Correction<'_>> {
    let is_list = |element: &[u8]| JsonType::at(element, 0) == JsonType::Array;
    if !elements(conditions).any(is_list) {
        return None;
    }
    let mut flat = Vec::new();
    for element in elements(conditions) {
        if is_list(element) {
            flat.extend(elements(element).map(String::from_utf8_lossy));
        } else {
            flat.push(String::from_utf8_lossy(element));
        }
    }
    Some(Correction {
        kind: "nested-conditions",
        written: first_value(conditions),
        meant: format!("[{}]", flat.join(",")),
    })
}

/// A dash before a later key of a condition. Two real conditions have a key in common.
pub(super) fn split_conditions(conditions: &[u8]) -> Vec<Correction<'_>> {
    let mut corrections = Vec::new();
    // Nearly always each has a `status`, and then no keys need to be gathered.
    if elements(conditions).all(|element| !member(element, "status").is_empty()) {
        return corrections;
    }
    let offset = |piece: &[u8]| piece.as_ptr().addr() - conditions.as_ptr().addr();
    let mut keys = HashSet::new();
    let mut closing_brace = None;
    for element in elements(conditions) {
        let own: Vec<_> = Scanner::new()
            .items(element)
            .map(|member| member.key)
            .collect();
        if own.is_empty() || JsonType::at(element, 0) != JsonType::Object {
            closing_brace = None;
            continue;
        }
        match closing_brace {
            Some(brace) if !own.iter().any(|key| keys.contains(key)) => {
                corrections.push(Correction {
                    kind: "split-condition",
                    written: &conditions[brace..=offset(element)],
                    meant: ",".to_owned(),
                });
            }
            _ => keys = HashSet::new(),
        }
        keys.extend(own);
        closing_brace = Some(offset(element) + element.len() - 1);
    }
    corrections
}

/// Fields of `status` that lost their indentation, or a `status` that has too much of it.
pub(super) fn outside_status<'a>(object: &Object<'a>) -> Option<Correction<'a>> {
    let json = object.document().json.trim_ascii_start();
    let status = object.status();
    let (written, meant) = match status {
        [] => (
            json.get(..1)?,
            format!(r#"{{"status":{},"#, lost_status(json)?),
        ),
        [b'n', ..] => (first_value(status), format!("{{{}}}", after_status(json)?)),
        [b'{', b'"', ..] => (&status[..1], format!("{{{},", after_status(json)?)),
        _ => return None,
    };
    Some(Correction {
        kind: "outside-status",
        written,
        meant,
    })
}

/// The `status` of an object that has none in its place.
fn lost_status(json: &[u8]) -> Option<String> {
    let conditions = member(json, "conditions");
    if JsonType::at(conditions, 0) == JsonType::Array {
        let conditions = String::from_utf8_lossy(first_value(conditions));
        return Some(format!(r#"{{"conditions":{conditions}}}"#));
    }
    ["spec", "metadata"]
        .into_iter()
        .map(|parent| member(member(json, parent), "status"))
        .find(|status| JsonType::at(status, 0) == JsonType::Object)
        .map(|status| String::from_utf8_lossy(first_value(status)).into_owned())
}

/// The members that follow `status`, and that neither it nor every object has.
fn after_status(json: &[u8]) -> Option<String> {
    let status = member(json, "status");
    let mut known: HashSet<&[u8]> = Scanner::new()
        .items(status)
        .map(|member| member.key)
        .collect();
    known.extend([r#""apiVersion""#, r#""kind""#, r#""metadata""#, r#""spec""#].map(str::as_bytes));
    let strays: Vec<_> = Scanner::new()
        .items(json)
        .skip_while(|member| member.key != br#""status""#)
        .skip(1)
        .filter(|member| !known.contains(member.key))
        .map(|member| written_member(member.key, member.value))
        .collect();
    (!strays.is_empty()).then(|| strays.join(","))
}

/// None if `json` starts with anything but an array.
fn elements(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    array_items(json).map(|element| element.value)
}

fn members(object: &[u8]) -> impl Iterator<Item = String> {
    Scanner::new()
        .items(object)
        .map(|member| written_member(member.key, member.value))
}

fn written_member(key: &[u8], value: &[u8]) -> String {
    format!(
        "{}:{}",
        String::from_utf8_lossy(key),
        String::from_utf8_lossy(value)
    )
}
