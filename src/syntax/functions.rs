//! The functions: one table of their names, signatures and help.
//!
//! The parser resolves a name to a [`Function`] once, and all later code matches on that.

use super::types::Types;

/// In the order of [`SIGNATURES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Age,
    All,
    Any,
    Condition,
    ConditionOf,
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
    /// A call with its parameters' names. One with `= default` may be left out.
    pub(crate) usage: &'static str,
    pub(crate) help: &'static str,
    pub(crate) parameters: &'static [Types],
    pub(crate) result: Types,
}

const HAYSTACK: Types = Types::COLLECTION.or(Types::STRING);
const SIZED: Types = HAYSTACK.or(Types::OBJECT);
const NUMERAL: Types = Types::NUMBER.or(Types::STRING);

pub(crate) const SIGNATURES: &[Signature] = &[
    Signature {
        function: Function::Age,
        usage: "age(timestamp)",
        help: "Seconds since an RFC 3339 time.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::All,
        usage: "all(items, test)",
        help: "Whether the test holds for every element or value, and there is at least one.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Any,
        usage: "any(items, test)",
        help: "Whether the test holds for some element or value.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Condition,
        usage: "condition(type, status = \"True\")",
        help: "That entry of `$.status.conditions`, else missing.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::OBJECT,
    },
    Signature {
        function: Function::ConditionOf,
        usage: "condition_of(object, type, status = \"True\")",
        help: "As `condition`, for another object than the document, such as an item of a List.",
        parameters: &[Types::OBJECT, Types::STRING, Types::STRING],
        result: Types::OBJECT,
    },
    Signature {
        function: Function::Contains,
        usage: "contains(whole, part)",
        help: "Whether the part is in a text, an array or an index set.",
        parameters: &[HAYSTACK, Types::ANY],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Count,
        usage: "count(items, test)",
        help: "How many elements or values the test holds for.",
        parameters: &[Types::CONTAINER, Types::ANY],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::Duration,
        usage: "duration(text)",
        help: "The seconds in a duration written as in Go, such as `1h30m`.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::EndsWith,
        usage: "ends_with(text, suffix)",
        help: "Whether the text ends with the suffix.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Entries,
        usage: "entries(object)",
        help: "The object's members, as an array of objects with `key` and `value`.",
        parameters: &[Types::OBJECT],
        result: Types::ARRAY,
    },
    Signature {
        function: Function::Exists,
        usage: "exists(value)",
        help: "Whether the value is there. A null is.",
        parameters: &[Types::ANY],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::If,
        usage: "if(test, then, else)",
        help: "One of two values. Only the one that it gives is evaluated.",
        parameters: &[Types::ANY, Types::ANY, Types::ANY],
        result: Types::ANY,
    },
    Signature {
        function: Function::Indexes,
        usage: "indexes(text)",
        help: "The index set written as in `0-3,5`. It is empty if the text is empty or missing.",
        parameters: &[Types::STRING],
        result: Types::INDEXES,
    },
    Signature {
        function: Function::Len,
        usage: "len(value)",
        help: "The number of elements, members, characters or indexes; 0 for a missing value.",
        parameters: &[SIZED],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::Lower,
        usage: "lower(text)",
        help: "The text in lower case.",
        parameters: &[Types::STRING],
        result: Types::STRING,
    },
    Signature {
        function: Function::Matches,
        usage: "matches(text, regex)",
        help: "Whether a literal regex matches anywhere in the text.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Max,
        usage: "max(numbers)",
        help: "The greatest number, skipping nulls; missing if there is none.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::MaxBy,
        usage: "max_by(items, number)",
        help: "The first item for which the number is greatest.",
        parameters: &[Types::CONTAINER, Types::NUMBER],
        result: Types::ANY,
    },
    Signature {
        function: Function::Min,
        usage: "min(numbers)",
        help: "The least number, skipping nulls; missing if there is none.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::MinBy,
        usage: "min_by(items, number)",
        help: "The first item for which the number is least.",
        parameters: &[Types::CONTAINER, Types::NUMBER],
        result: Types::ANY,
    },
    Signature {
        function: Function::Now,
        usage: "now()",
        help: "Seconds since 1970.",
        parameters: &[],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::Number,
        usage: "number(value)",
        help: "A number as it is, or the number that a text spells.",
        parameters: &[NUMERAL],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::StartsWith,
        usage: "starts_with(text, prefix)",
        help: "Whether the text starts with the prefix.",
        parameters: &[Types::STRING, Types::STRING],
        result: Types::BOOLEAN,
    },
    Signature {
        function: Function::Sum,
        usage: "sum(numbers)",
        help: "The sum, skipping nulls; 0 for an empty container.",
        parameters: &[Types::CONTAINER],
        result: Types::NUMBER,
    },
    Signature {
        function: Function::Time,
        usage: "time(timestamp)",
        help: "An RFC 3339 time, as seconds since 1970.",
        parameters: &[Types::STRING],
        result: Types::NUMBER,
    },
];

const _: () = {
    let mut index = 0;
    while index < SIGNATURES.len() {
        assert!(SIGNATURES[index].function as usize == index);
        index += 1;
    }
};

impl Signature {
    pub(crate) fn required_parameters(&self) -> usize {
        self.parameters.len() - self.usage.matches(" = ").count()
    }
}

impl Function {
    /// The one that a token such as `len (` calls.
    pub(crate) fn opened_by(token_text: &str) -> Option<Self> {
        Self::named(token_text.trim_end_matches('(').trim_end())
    }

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

    pub(crate) fn reads_clock(self) -> bool {
        matches!(self, Self::Age | Self::Now)
    }
}
