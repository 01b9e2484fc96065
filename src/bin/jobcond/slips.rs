//! Finds slips in an object that are valid JSON or YAML, and would quietly give the wrong verdict.

use super::Console;
use super::input::{self, Object, near_miss};
use crate::document::json::{Document, JsonType, Scanner, string};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::{Rule, State};
use crate::text::abridged;

/// Refuses YAML, which people write by hand, if a slip changes its verdict `state`. JSON may come from
/// a kind whose way it is, so it only gets a warning.
pub(super) fn check(
    object: &Object<'_>,
    rule: &Rule,
    state: State,
    console: &mut Console,
) -> Result<()> {
    if object.place.is_yaml && object.kind.is_some() {
        refuse_error_text(object)?;
    }
    if state == State::Failed {
        return Ok(());
    }
    let json = object.document.json;
    let slips = find(object);
    let Some(first) = slips.first() else {
        return Ok(());
    };

    let (mut mended, mut copied) = (Vec::with_capacity(json.len()), 0);
    for Slip { written, meant, .. } in &slips {
        let start = written.as_ptr().addr() - json.as_ptr().addr();
        mended.extend([&json[copied..start], meant.as_bytes()].concat());
        copied = start + written.len();
    }
    mended.extend(&json[copied..]);
    let meant = rule
        .verdict(&Document::known_valid(&mended))
        .map_or(state, |verdict| verdict.state());
    if meant == state {
        return Ok(());
    }
    let (shown, help) = match first.meant.starts_with('[') {
        true => ("a list".into(), "start each condition with `- `"),
        false => (
            abridged(&first.meant, 60),
            "write it in plain quotes, as in `status: \"True\"`",
        ),
    };
    let message = format!("{}; as {shown} it would mean {meant}", first.fault);
    if object.place.is_yaml {
        return Err(Error::new(ErrorKind::Document, message).with_help(help));
    }
    console.warn(&format!("{object}: {message}"));
    Ok(())
}

/// A value in the document, and the JSON that it was probably meant to be.
struct Slip<'a> {
    written: &'a [u8],
    meant: String,
    fault: &'static str,
}

/// The slips in an object's `status`, in order. None overlaps another.
fn find<'a>(object: &Object<'a>) -> Vec<Slip<'a>> {
    let conditions = input::member(object.status, "conditions").unwrap_or_default();
    if let Some(slip) = lone_condition(conditions) {
        return vec![slip];
    }
    let mut slips = misspelt_statuses(conditions);
    slips.extend(
        object
            .place
            .is_yaml
            .then(|| typographic_quotes(object.status))
            .into_iter()
            .flatten(),
    );
    slips.sort_by_key(|slip| slip.written.as_ptr());
    slips
}

fn lone_condition(conditions: &[u8]) -> Option<Slip<'_>> {
    (JsonType::at(conditions, 0) == JsonType::Object && input::member(conditions, "type").is_some())
        .then(|| {
            let written = &conditions[..Scanner::new().value_end(conditions, 0)];
            let meant = format!("[{}]", String::from_utf8_lossy(written));
            Slip {
                written,
                meant,
                fault: "`status.conditions` is one condition, not a list",
            }
        })
}

fn misspelt_statuses<'a>(conditions: &'a [u8]) -> Vec<Slip<'a>> {
    let slip = |entry: &'a [u8]| {
        let status = Scanner::new()
            .items(entry)
            .find(|member| member.key == b"\"status\"")?
            .value;
        let (meant, fault) = match status {
            b"true" => ("True", "a condition's `status` is a boolean, not a string"),
            b"false" => ("False", "a condition's `status` is a boolean, not a string"),
            b"\"true\"" | b"\"TRUE\"" => ("True", "a condition's `status` is in the wrong case"),
            b"\"false\"" | b"\"FALSE\"" => ("False", "a condition's `status` is in the wrong case"),
            _ => return None,
        };
        Some(Slip {
            written: status,
            meant: string::quoted(meant),
            fault,
        })
    };
    Scanner::new()
        .items(conditions)
        .filter_map(|entry| slip(entry.value))
        .collect()
}

/// The strings in the value that `json` starts with that begin and end in typographic quotes.
fn typographic_quotes(json: &[u8]) -> Vec<Slip<'_>> {
    let is_quote = |c| matches!(c, '\u{2018}'..='\u{201f}');
    let (scanner, mut slips, mut at) = (Scanner::new(), Vec::new(), 0);
    let json = &json[..scanner.value_end(json, 0)];
    while let Some(open) = memchr::memchr(b'"', &json[at..]).map(|found| at + found) {
        at = scanner.string_end(json, open).0;
        let text = string::into_str(scanner.string(json, open));
        if let Some(meant) = text
            .strip_prefix(is_quote)
            .and_then(|rest| rest.strip_suffix(is_quote))
        {
            let fault = "a value in `status` has typographic quotes, which are part of its text";
            slips.push(Slip {
                written: &json[open..at],
                meant: string::quoted(meant),
                fault,
            });
        }
    }
    slips
}

/// With `2>&1`, kubectl's error follows the YAML and reads as one more key.
fn refuse_error_text(object: &Object<'_>) -> Result<()> {
    let lines = Scanner::new()
        .items(object.document.json)
        .filter(|member| member.value.starts_with(b"\""));
    let mut lines = lines.map(|member| {
        [
            &member.name(),
            &b": "[..],
            &Scanner::new().string(member.value, 0),
        ]
        .concat()
    });
    lines
        .find_map(|line| near_miss::kubectl_error(&line))
        .map_or(Ok(()), Err)
}
