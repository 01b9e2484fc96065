//! The types of values.

use std::fmt;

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

    /// Reads `any`, or nouns as in `array|object`.
    pub(super) fn named(names: &str) -> Self {
        let single = |name| match NOUNS.iter().find(|(_, noun)| noun.ends_with(name)) {
            Some(&(single, _)) => single,
            None if name == "any" => Self::ANY,
            None => panic!("a built-in table has the unknown type `{name}`"),
        };
        names.split('|').map(single).fold(Self::NULL, Self::or)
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
