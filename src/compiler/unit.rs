//! One expression to compile, with what it is for.

use std::sync::Arc;

use crate::error::{Error, Errors, Result};
use crate::options::{Dialect, Options};
use crate::part::Part;
use crate::syntax::{self, ast::Expr, dialect::ReasonSource};

/// What an expression's result is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Value,
    /// Gives `false`, `true`, or the object that made it hold.
    Condition,
}

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) text: Arc<str>,
    pub(crate) dialect: Dialect,
    pub(crate) purpose: Purpose,
    /// Its part of a rule, if it is in one.
    pub(crate) part: Option<Part>,
    /// How many expressions of that part come before it.
    pub(crate) index_in_part: usize,
    /// Whether the current value starts as the document, rather than as one that the VM is given.
    pub(crate) at_root: bool,
    /// Whether the library wrote it, so that no limit on users' expressions applies.
    pub(crate) is_internal: bool,
    /// Whether its rule goes on to the `observedGeneration` of the object that makes it hold.
    pub(crate) reads_witness_generation: bool,
    /// Whether its value decides nothing, so that it may follow the clock without setting a horizon.
    pub(crate) is_only_shown: bool,
}

impl Unit {
    pub(crate) fn new(text: &str, dialect: Dialect, purpose: Purpose) -> Self {
        Self {
            text: text.into(),
            dialect,
            purpose,
            part: None,
            index_in_part: 0,
            at_root: true,
            is_internal: false,
            reads_witness_generation: false,
            is_only_shown: false,
        }
    }

    /// A value that a rule reads beside its own expressions.
    pub(crate) fn internal(text: &str) -> Self {
        Self {
            is_internal: true,
            ..Self::new(text, Dialect::Jobcond, Purpose::Value)
        }
    }

    pub(crate) fn of_part(part: Part, text: &str, dialect: Dialect) -> Self {
        let purpose = match part {
            Part::Success | Part::Failure | Part::Running => Purpose::Condition,
            Part::Reason | Part::Message => Purpose::Value,
        };
        Self {
            part: Some(part),
            is_only_shown: part == Part::Message,
            ..Self::new(text, dialect, purpose)
        }
    }

    /// Where a verdict finds its texts, if this is a rule's condition.
    pub(super) fn reason_source(&self) -> Option<ReasonSource> {
        matches!(self.part?, Part::Success | Part::Failure).then(|| self.dialect.reason_source())
    }

    /// Whether it is a rule's success or failure in the default dialect.
    pub(crate) fn may_be_guarded(&self) -> bool {
        self.dialect == Dialect::Jobcond && self.reason_source().is_some()
    }

    pub(crate) fn parse(&self, options: &Options) -> Result<Expr> {
        syntax::parse_part(&self.text, self.part, &self.own_options(options))
            .map_err(|error| self.locate(error))
    }

    /// Adds to `errors` what is wrong, and gives the tree unless the text is too malformed to have one.
    pub(super) fn parse_leniently(&self, options: &Options, errors: &mut Errors) -> Option<Expr> {
        let mut own = Errors::default();
        let expr =
            syntax::parse_leniently(&self.text, self.part, &self.own_options(options), &mut own);
        errors.extend(own.into_iter().map(|error| self.locate(error)));
        expr
    }

    fn own_options(&self, options: &Options) -> Options {
        match self.is_internal {
            true => Options::new(),
            false => options.clone().dialect(self.dialect),
        }
    }

    /// Ties an error that has a span to this text.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let error = error.in_source(self.text.as_bytes());
        match self.part {
            Some(part) => error.in_part(part, self.index_in_part),
            None => error,
        }
    }
}
