//! The functions' names and signatures.

use std::fmt;

/// A set of the types that a value may have when it is there at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(u8);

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
        let nouns = [
            "a boolean",
            "a number",
            "a string",
            "an array",
            "an object",
            "an index set",
        ];
        let nouns: Vec<_> = (0..)
            .zip(nouns)
            .filter(|(bit, _)| self.0 >> bit & 1 == 1)
            .map(|(_, noun)| noun)
            .collect();
        f.write_str(&if nouns.is_empty() {
            "null".to_owned()
        } else {
            crate::text::listed(&nouns, "or")
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Age,
    All,
    Any,
    Condition,
    Contains,
    Count,
    Duration,
    EndsWith,
    Entries,
    Exists,
    If,
    Indexes,
    Len,
    Lower,
    Matches,
    Max,
    MaxBy,
    Min,
    MinBy,
    Now,
    Number,
    StartsWith,
    Sum,
    Time,
}

pub(crate) struct Signature {
    pub(crate) function: Function,
    /// A call with its parameters' names.
    pub(crate) usage: &'static str,
    pub(crate) parameters: &'static [Types],
    pub(crate) result: Types,
}

/// In the order of [`Function`].
pub(crate) const SIGNATURES: [Signature; 24] = {
    use Function as F;
    use Types as T;
    const fn of(
        function: F,
        usage: &'static str,
        parameters: &'static [T],
        result: T,
    ) -> Signature {
        Signature {
            function,
            usage,
            parameters,
            result,
        }
    }
    const HAYSTACK: T = T::COLLECTION.or(T::STRING);
    const SIZED: T = HAYSTACK.or(T::OBJECT);
    const NUMERAL: T = T::NUMBER.or(T::STRING);
    [
        of(F::Age, "age(timestamp)", &[T::STRING], T::NUMBER),
        of(
            F::All,
            "all(items, test)",
            &[T::CONTAINER, T::ANY],
            T::BOOLEAN,
        ),
        of(
            F::Any,
            "any(items, test)",
            &[T::CONTAINER, T::ANY],
            T::BOOLEAN,
        ),
        of(
            F::Condition,
            "condition(type, status = \"True\")",
            &[T::STRING, T::STRING],
            T::OBJECT,
        ),
        of(
            F::Contains,
            "contains(whole, part)",
            &[HAYSTACK, T::ANY],
            T::BOOLEAN,
        ),
        of(
            F::Count,
            "count(items, test)",
            &[T::CONTAINER, T::ANY],
            T::NUMBER,
        ),
        of(F::Duration, "duration(text)", &[T::STRING], T::NUMBER),
        of(
            F::EndsWith,
            "ends_with(text, suffix)",
            &[T::STRING, T::STRING],
            T::BOOLEAN,
        ),
        of(F::Entries, "entries(object)", &[T::OBJECT], T::ARRAY),
        of(F::Exists, "exists(value)", &[T::ANY], T::BOOLEAN),
        of(
            F::If,
            "if(test, then, else)",
            &[T::ANY, T::ANY, T::ANY],
            T::ANY,
        ),
        of(F::Indexes, "indexes(text)", &[T::STRING], T::INDEXES),
        of(F::Len, "len(value)", &[SIZED], T::NUMBER),
        of(F::Lower, "lower(text)", &[T::STRING], T::STRING),
        of(
            F::Matches,
            "matches(text, regex)",
            &[T::STRING, T::STRING],
            T::BOOLEAN,
        ),
        of(F::Max, "max(numbers)", &[T::CONTAINER], T::NUMBER),
        of(
            F::MaxBy,
            "max_by(items, number)",
            &[T::CONTAINER, T::NUMBER],
            T::ANY,
        ),
        of(F::Min, "min(numbers)", &[T::CONTAINER], T::NUMBER),
        of(
            F::MinBy,
            "min_by(items, number)",
            &[T::CONTAINER, T::NUMBER],
            T::ANY,
        ),
        of(F::Now, "now()", &[], T::NUMBER),
        of(F::Number, "number(value)", &[NUMERAL], T::NUMBER),
        of(
            F::StartsWith,
            "starts_with(text, prefix)",
            &[T::STRING, T::STRING],
            T::BOOLEAN,
        ),
        of(F::Sum, "sum(numbers)", &[T::CONTAINER], T::NUMBER),
        of(F::Time, "time(timestamp)", &[T::STRING], T::NUMBER),
    ]
};

const _: () = {
    let mut index = 0;
    while index < SIGNATURES.len() {
        assert!(SIGNATURES[index].function as usize == index);
        index += 1;
    }
};

impl Function {
    pub(crate) fn named(name: &str) -> Option<Self> {
        SIGNATURES
            .iter()
            .map(|signature| signature.function)
            .find(|function| function.name() == name)
    }

    pub(crate) fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        let usage = self.signature().usage;
        usage.split_once('(').map_or(usage, |(name, _)| name)
    }

    /// Whether its second argument runs with each item of the first as the current value.
    pub(crate) fn is_fold(self) -> bool {
        matches!(
            self,
            Self::Any | Self::All | Self::Count | Self::MaxBy | Self::MinBy
        )
    }
}
