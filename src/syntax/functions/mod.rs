//! The functions. Each is one [`Record`] in `table.rs`, with its name, help, types and code.
//!
//! The parser resolves a name to a [`Function`] once. A function that only turns values into a
//! value needs nothing but its record: the compiler, the VM and the tools go by that.

mod arguments;
mod literal_call;
pub(crate) mod numbers;
mod table;
pub(crate) mod template;
mod text;

use std::ops::RangeInclusive;

pub(crate) use arguments::{Arguments, Output, text_argument};
pub(crate) use table::Function;

use super::types::Types;
use crate::error::Result;

pub(crate) struct Record {
    /// A call with its parameters' names. One with `= default` may be left out, and a last one
    /// with `...` may come any number of times.
    pub(crate) usage: &'static str,
    /// In Markdown.
    pub(crate) help: &'static str,
    pub(crate) parameters: &'static [Types],
    pub(crate) result: Types,
    /// `None` if it needs more than its arguments' values, and so the compiler and the VM know it.
    ///
    /// The compiler also runs it, with the literal arguments and the others missing. An error
    /// about a value is then the expression's.
    pub(crate) code: Option<fn(&Arguments<'_>) -> Result<Output>>,
    pub(crate) reads_clock: bool,
    /// Whether it takes a text that starts with a digit, so that a key like `1h` has lost its quotes.
    pub(crate) reads_notation: bool,
}

impl Function {
    /// In alphabetical order.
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

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn record(self) -> &'static Record {
        &table::RECORDS[self as usize]
    }

    /// How many arguments it takes.
    pub(crate) fn arity(self) -> RangeInclusive<usize> {
        let (usage, count) = (self.record().usage, self.record().parameters.len());
        if usage.ends_with("...)") {
            return count - 1..=usize::MAX;
        }
        count - usage.matches(" = ").count()..=count
    }

    /// The types of the argument at `index`, which is within its arity.
    pub(crate) fn parameter(self, index: usize) -> Types {
        let parameters = self.record().parameters;
        parameters[index.min(parameters.len() - 1)]
    }

    pub(crate) fn reads_clock(self) -> bool {
        self.record().reads_clock
    }

    /// Whether its first argument is meant to be an array, as opposed to any value.
    pub(crate) fn takes_array(self) -> bool {
        let first = self.record().parameters.first();
        first.is_some_and(|&types| types != Types::ANY && types.fits(Types::ARRAY))
    }

    /// Whether its second argument runs with each item of the first as the current value.
    pub(crate) fn is_fold(self) -> bool {
        matches!(
            self,
            Self::Any | Self::All | Self::Count | Self::MaxBy | Self::MinBy
        )
    }
}

#[test]
fn each_usage_has_the_name_and_the_parameters_of_its_record() {
    assert!(Function::all().map(Function::name).is_sorted());
    for function in Function::all() {
        let record = function.record();
        let (name, rest) = record.usage.split_once('(').unwrap();
        assert_eq!(name, function.name());
        let names = rest.trim_end_matches(')').split_terminator(", ");
        assert_eq!(names.count(), record.parameters.len(), "{name}");
    }
}
