//! The types of values, and the words for a wrong one.

use std::fmt;

use crate::document::decoded::Decoded;
use crate::error::{Error, ErrorKind};
use crate::text::listed;

/// A set of the types that a value may have when it is there at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(u8);

const NOUNS: [(Types, &str); 6] = [
    (Types::BOOLEAN, "a boolean"),
    (Types::NUMBER, "a number"),
    (Types::STRING, "a string"),
    (Types::ARRAY, "an array"),
    (Types::OBJECT, "an object"),
    (Types::INDEXES, "an index set"),
];

impl Types {
    /// Null, which every function takes as it takes a missing value.
    pub(crate) const NULL: Self = Self(0);
    pub(crate) const BOOLEAN: Self = Self(1);
    pub(crate) const NUMBER: Self = Self(2);
    pub(crate) const STRING: Self = Self(4);
    pub(crate) const ARRAY: Self = Self(8);
    pub(crate) const OBJECT: Self = Self(16);
    pub(crate) const INDEXES: Self = Self(32);
    pub(crate) const ANY: Self = Self(63);
    pub(crate) const CONTAINER: Self = Self::ARRAY.or(Self::OBJECT);
    pub(crate) const CONDITION: Self = Self::CONTAINER.or(Self::BOOLEAN);
    pub(crate) const COLLECTION: Self = Self::ARRAY.or(Self::INDEXES);

    pub(crate) fn of(value: &Decoded<'_>) -> Self {
        match value {
            Decoded::Missing | Decoded::Null => Self::NULL,
            Decoded::Bool(_) => Self::BOOLEAN,
            Decoded::Number(_) => Self::NUMBER,
            Decoded::String(_) => Self::STRING,
            Decoded::Array(_) => Self::ARRAY,
            Decoded::Object(_) => Self::OBJECT,
            Decoded::Indexes(_) => Self::INDEXES,
        }
    }

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether a value of one of these types might be of a `wanted` one.
    pub(crate) fn fits(self, wanted: Self) -> bool {
        self == Self::NULL || self.0 & wanted.0 != 0
    }
}

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NULL {
            return f.write_str("null");
        }
        let present = NOUNS.into_iter().filter(|(single, _)| self.fits(*single));
        let nouns: Vec<_> = present.map(|(_, noun)| noun).collect();
        f.write_str(&listed(&nouns, "or"))
    }
}

/// `user` is an operator or a function's name.
pub(crate) fn wrong_type(user: &str, wanted: Types, found: Types) -> Error {
    let error = Error::new(
        ErrorKind::Type,
        format!("`{user}` needs {wanted} here, not {found}"),
    );
    match (user, found) {
        ("in" | "not in", Types::STRING) => {
            error.with_help("to look inside text, use `contains(text, part)` or `indexes(text)`")
        }
        ("in" | "not in", Types::OBJECT) => {
            error.with_help("take the object's `.@keys` or `.@values`")
        }
        ("%" | "!%", _) => error.with_help(
            "`%` matches a wildcard pattern, as in `name % \"train-*\"`; it is not a remainder",
        ),
        ("condition", Types::BOOLEAN) => {
            error.with_help("a condition's status is text: \"True\", \"False\" or \"Unknown\"")
        }
        (_, Types::STRING) if wanted == Types::NUMBER => {
            error.with_help("convert text with `number`, `quantity`, `time` or `duration`")
        }
        _ => error,
    }
}
