//! The code of the functions that search, build or cut text.

use super::template::{self, Piece};
use super::{Arguments, Function, Output};
use crate::document::budget::INSTRUCTION;
use crate::document::decoded::Decoded;
use crate::document::json::{self, string};
use crate::error::Result;

/// Tests the two arguments, by `test` if they are texts.
pub(super) fn has_part(
    arguments: &Arguments<'_>,
    test: fn(&[u8], &[u8]) -> bool,
) -> Result<Output> {
    let has_it = match arguments.get(0)? {
        Decoded::Missing | Decoded::Null => false,
        Decoded::String(whole) => arguments.bytes(1)?.is_some_and(|part| test(&whole, &part)),
        whole if arguments.function == Function::Contains => {
            let is_member = arguments.decoder.is_member(&arguments.get(1)?, &whole)?;
            is_member.ok_or_else(|| arguments.mismatch(&whole))?
        }
        other => return Err(arguments.mismatch(&other)),
    };
    Ok(Output::Bool(has_it))
}

pub(super) fn format(arguments: &Arguments<'_>) -> Result<Output> {
    let Some(template) = arguments.text(0)? else {
        return Ok(Output::Missing);
    };
    template::check(&template, arguments.count - 1)?;
    let (mut text, mut next) = (Vec::with_capacity(template.len()), 1);
    for piece in template::pieces(&template) {
        match piece? {
            Piece::Text(own) => append(arguments, own.as_bytes(), &mut text)?,
            Piece::Place => {
                match arguments.get(next)? {
                    Decoded::Missing | Decoded::Null => return Ok(Output::Missing),
                    value => append_value(arguments, &value, &mut text)?,
                }
                next += 1;
            }
        }
    }
    Ok(Output::text(&text))
}

pub(super) fn join(arguments: &Arguments<'_>) -> Result<Output> {
    let (Some(array), Some(separator)) = (arguments.container()?, arguments.bytes(1)?) else {
        return Ok(Output::Missing);
    };
    let (mut text, mut before): (_, &[u8]) = (Vec::new(), b"");
    for item in arguments.decoder.items(array) {
        let value = arguments.decoder.decode(item?.value)?;
        if !matches!(value, Decoded::Null) {
            append(arguments, before, &mut text)?;
            append_value(arguments, &value, &mut text)?;
            before = &separator;
        }
    }
    Ok(Output::text(&text))
}

pub(super) fn split(arguments: &Arguments<'_>) -> Result<Output> {
    let (Some(text), Some(separator)) = (arguments.text(0)?, arguments.text(1)?) else {
        return Ok(Output::Missing);
    };
    let budget = arguments.decoder.budget;
    let mut json = b"[".to_vec();
    for part in text.split(&*separator) {
        // Rust also finds the empty text at both ends.
        if separator.is_empty() && part.is_empty() {
            continue;
        }
        budget.work(INSTRUCTION)?;
        budget.room_for(json.len() + part.len())?;
        if json.len() > 1 {
            json.push(b',');
        }
        string::write_quoted(part.as_bytes(), &mut json);
    }
    json.push(b']');
    Ok(Output::Json(json))
}

/// A text that is dropped unfinished has still been paid for.
fn append(arguments: &Arguments<'_>, part: &[u8], text: &mut Vec<u8>) -> Result<()> {
    let budget = arguments.decoder.budget;
    budget.work(INSTRUCTION + part.len())?;
    budget.room_for(text.len() + part.len())?;
    text.extend_from_slice(part);
    Ok(())
}

/// A text as it is, and any other value as its JSON.
fn append_value(arguments: &Arguments<'_>, value: &Decoded<'_>, text: &mut Vec<u8>) -> Result<()> {
    let spelt = match value {
        Decoded::Missing | Decoded::Null => return Ok(()),
        Decoded::String(own) => return append(arguments, own, text),
        Decoded::Bool(value) => value.to_string().into_bytes(),
        Decoded::Number(number) => number.to_string().into_bytes(),
        Decoded::Indexes(set) => set.to_string().into_bytes(),
        Decoded::Array(json) | Decoded::Object(json) => {
            let end = arguments.decoder.scanner.value_end(json, 0);
            arguments.decoder.budget.work(4 * end)?;
            let mut compact = Vec::new();
            json::compact(&json[..end], &mut compact);
            compact
        }
    };
    append(arguments, &spelt, text)
}
