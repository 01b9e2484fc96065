//! The functions. Their names, help and types are in `functions.txt`.
//!
//! The parser resolves a name to a [`Function`] once, and all later code matches on that.

use std::sync::LazyLock;

use super::catalogue::{Builtin, lines_of};
use super::types::Types;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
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
    pub(crate) builtin: Builtin,
    pub(crate) parameters: Vec<Types>,
    pub(crate) result: Types,
}

static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    let lines = lines_of(include_str!("functions.txt"));
    lines.as_chunks().0.iter().map(Signature::new).collect()
});

impl Signature {
    fn new(&[usage, help, types]: &[&'static str; 3]) -> Self {
        let (parameters, result) = types[1..].split_once(") -> ").expect("a line of types");
        Self {
            builtin: Builtin::new(usage, help),
            parameters: parameters
                .split_terminator(", ")
                .map(Types::named)
                .collect(),
            result: Types::named(result),
        }
    }

    pub(crate) fn required_parameters(&self) -> usize {
        self.parameters.len() - self.builtin.usage().matches(" = ").count()
    }
}

impl Function {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        <Self as strum::VariantArray>::VARIANTS.iter().copied()
    }

    /// The one that a token such as `len (` calls.
    pub(crate) fn opened_by(token_text: &str) -> Option<Self> {
        Self::named(token_text.trim_end_matches('(').trim_end())
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.name() == name)
    }

    pub(crate) fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        self.signature().builtin.name()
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

#[test]
fn the_variants_are_in_step_with_the_file() {
    assert_eq!(SIGNATURES.len(), Function::all().count());
    for function in Function::all() {
        let variant = format!("{function:?}").to_lowercase();
        assert_eq!(function.name().replace('_', ""), variant);
    }
}
