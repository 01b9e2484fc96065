//! The record of each function, in alphabetical order.

use memchr::memmem;

use super::numbers::calculate;
use super::{Output, Record, text};
use crate::document::budget::INSTRUCTION;
use crate::document::decoded::Decoded;
use crate::document::index_set::IndexSet;
use crate::document::json::{Number, string};
use crate::document::quantity::Quantity;
use crate::syntax::ast::Arithmetic;
use crate::syntax::literals::time;
use crate::syntax::types::Types;

/// Makes a variant and a record of each entry, so that the two can't get out of step.
macro_rules! functions {
    ($($variant:ident = $record:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "snake_case")]
        pub(crate) enum Function {
            $($variant,)*
        }

        pub(super) static RECORDS: &[Record] = &[$($record,)*];
    };
}

/// For the fields that a record leaves out.
const USUAL: Record = Record {
    usage: "",
    help: "",
    parameters: &[],
    result: Types::ANY,
    code: None,
    reads_clock: false,
    reads_notation: false,
};

functions![
    Age = Record {
        usage: "age(timestamp)",
        help: "Seconds since an RFC 3339 time.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
        code: Some(|arguments| {
            arguments.convert(|text| Ok(time::seconds(arguments.now - time::timestamp(text)?)))
        }),
        reads_clock: true,
        reads_notation: true,
    },
    All = Record {
        usage: "all(items, test)",
        help: "Whether the test holds for every element or value, and there is at least one.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::BOOLEAN,
        ..USUAL
    },
    Any = Record {
        usage: "any(items, test)",
        help: "Whether the test holds for some element or value.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::BOOLEAN,
        ..USUAL
    },
    Condition = Record {
        usage: r#"condition(type, status = "True")"#,
        help: "That entry of `$.status.conditions`, else missing.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::OBJECT,
        ..USUAL
    },
    ConditionOf = Record {
        usage: r#"condition_of(object, type, status = "True")"#,
        help: "As `condition`, for another object than the document, such as an item of a List.",
        parameters: &[Types::OBJECT, Types::STRING, Types::STRING],
        result: Types::OBJECT,
        ..USUAL
    },
    Contains = Record {
        usage: "contains(whole, part)",
        help: "Whether the part is in a text, an array or an index set.",
        parameters: &[Types::STRING.or(Types::COLLECTION), Types::ANY],
        result: Types::BOOLEAN,
        code: Some(|arguments| {
            text::has_part(arguments, |whole, part| memmem::find(whole, part).is_some())
        }),
        ..USUAL
    },
    Count = Record {
        usage: "count(items, test)",
        help: "How many elements or values the test holds for.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::NUMBER,
        ..USUAL
    },
    Duration = Record {
        usage: "duration(text)",
        help: "The seconds in a duration written as in Go, such as `1h30m`.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
        code: Some(|arguments| arguments.convert(|text| time::duration(text).map(time::seconds))),
        reads_notation: true,
        ..USUAL
    },
    EndsWith = Record {
        usage: "ends_with(text, suffix)",
        help: "Whether the text ends with the suffix.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
        code: Some(|arguments| text::has_part(arguments, <[u8]>::ends_with)),
        ..USUAL
    },
    Entries = Record {
        usage: "entries(object)",
        help: "The object's members, as an array of objects with `key` and `value`.",
        parameters: &[Types::OBJECT],
        result: Types::ARRAY,
        code: Some(|arguments| {
            let Some(object) = arguments.container()? else {
                return Ok(Output::Missing);
            };
            let mut json = b"[".to_vec();
            for item in arguments.decoder.items(object) {
                let item = item?;
                if json.len() > 1 {
                    json.push(b',');
                }
                json.extend(br#"{"key":"#);
                json.extend(item.key);
                json.extend(br#","value":"#);
                json.extend(item.value);
                json.push(b'}');
            }
            json.push(b']');
            Ok(Output::Json(json))
        }),
        ..USUAL
    },
    Exists = Record {
        usage: "exists(value)",
        help: "Whether the value is there. A null is.",
        parameters: &[Types::ANY],
        result: Types::BOOLEAN,
        ..USUAL
    },
    Format = Record {
        usage: "format(template, values...)",
        help: "The template, with each `{}` replaced by the next value.",
        parameters: &[Types::STRING, Types::ANY],
        result: Types::STRING,
        code: Some(text::format),
        ..USUAL
    },
    If = Record {
        usage: "if(test, then, else)",
        help: "One of two values. Only the one that it gives is evaluated.",
        parameters: &[Types::ANY, Types::ANY, Types::ANY],
        result: Types::ANY,
        ..USUAL
    },
    Indexes = Record {
        usage: "indexes(text)",
        help: "The index set written as in `0-3,5`. It is empty if the text is empty or missing.",
        parameters: &[Types::STRING],
        result: Types::INDEXES,
        code: Some(|arguments| {
            let text = string::into_str(arguments.bytes(0)?.unwrap_or_default());
            let budget = arguments.decoder.budget;
            budget.build(size_of::<IndexSet>() + 4 * text.len())?;
            budget.work(INSTRUCTION * text.len())?;
            text.parse().map(Output::Indexes)
        }),
        reads_notation: true,
        ..USUAL
    },
    Join = Record {
        usage: "join(items, separator)",
        help: "An array's elements as one text, with the separator between them, skipping nulls.",
        parameters: &[Types::ARRAY, Types::STRING],
        result: Types::STRING,
        code: Some(text::join),
        ..USUAL
    },
    Len = Record {
        usage: "len(value)",
        help: "The number of elements, members, characters or indexes; 0 for a missing value.",
        parameters: &[Types::STRING.or(Types::CONTAINER).or(Types::INDEXES)],
        result: Types::NUMBER,
        code: Some(|arguments| {
            let len = match arguments.get(0)? {
                Decoded::Missing | Decoded::Null => 0,
                Decoded::Array(json) | Decoded::Object(json) => {
                    arguments.decoder.count_items(json)?
                }
                Decoded::String(text) => string::into_str(text).chars().count() as i64,
                Decoded::Indexes(set) => set.len() as i64,
                other => return Err(arguments.mismatch(&other)),
            };
            Ok(Output::Number(Number::Int(len.into())))
        }),
        ..USUAL
    },
    Lower = Record {
        usage: "lower(text)",
        help: "The text in lower case.",
        parameters: &[Types::STRING],
        result: Types::STRING,
        code: Some(|arguments| Ok(match arguments.text(0)? {
            Some(text) => Output::text(text.to_lowercase().as_bytes()),
            None => Output::Missing,
        })),
        ..USUAL
    },
    Matches = Record {
        usage: "matches(text, regex)",
        help: "Whether a literal regex matches anywhere in the text.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
        ..USUAL
    },
    Max = Record {
        usage: "max(numbers)",
        help: "The greatest number, skipping nulls; missing if there is none.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
        code: Some(|arguments| {
            arguments.reduce(None, |best, next| Ok(if next > best { next } else { best }))
        }),
        ..USUAL
    },
    MaxBy = Record {
        usage: "max_by(items, number)",
        help: "The first item for which the number is greatest.",
        parameters: &[Types::CONTAINER, Types::NUMBER],
        result: Types::ANY,
        ..USUAL
    },
    Min = Record {
        usage: "min(numbers)",
        help: "The least number, skipping nulls; missing if there is none.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
        code: Some(|arguments| {
            arguments.reduce(None, |best, next| Ok(if next < best { next } else { best }))
        }),
        ..USUAL
    },
    MinBy = Record {
        usage: "min_by(items, number)",
        help: "The first item for which the number is least.",
        parameters: &[Types::CONTAINER, Types::NUMBER],
        result: Types::ANY,
        ..USUAL
    },
    Now = Record {
        usage: "now()",
        help: "Seconds since 1970.",
        parameters: &[],
        result: Types::NUMBER,
        code: Some(|arguments| Ok(Output::Number(time::seconds(arguments.now)))),
        reads_clock: true,
        ..USUAL
    },
    Number = Record {
        usage: "number(value)",
        help: "A number as it is, or the number that a text spells.",
        parameters: &[Types::NUMBER.or(Types::STRING)],
        result: Types::NUMBER,
        code: Some(|arguments| arguments.convert(|text| Number::convert(text.as_bytes()))),
        ..USUAL
    },
    Quantity = Record {
        usage: "quantity(value)",
        help: "A number as it is, or the amount of a Kubernetes quantity, such as `512Mi` or `100m`.",
        parameters: &[Types::NUMBER.or(Types::STRING)],
        result: Types::NUMBER,
        code: Some(|arguments| arguments.convert(Quantity::convert)),
        reads_notation: true,
        ..USUAL
    },
    Split = Record {
        usage: "split(text, separator)",
        help: "The texts between the separators, as an array. An empty separator gives the characters.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::ARRAY,
        code: Some(text::split),
        ..USUAL
    },
    StartsWith = Record {
        usage: "starts_with(text, prefix)",
        help: "Whether the text starts with the prefix.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
        code: Some(|arguments| text::has_part(arguments, <[u8]>::starts_with)),
        ..USUAL
    },
    Sum = Record {
        usage: "sum(numbers)",
        help: "The sum, skipping nulls; 0 for an empty container.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
        code: Some(|arguments| {
            let add = |sum, next| calculate(sum, Arithmetic::Add, next);
            arguments.reduce(Some(Number::Int(0)), add)
        }),
        ..USUAL
    },
    Time = Record {
        usage: "time(timestamp)",
        help: "An RFC 3339 time, as seconds since 1970.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
        code: Some(|arguments| arguments.convert(|text| time::timestamp(text).map(time::seconds))),
        reads_notation: true,
        ..USUAL
    },
];
