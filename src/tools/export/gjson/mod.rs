//! Spells a condition as the plain gjson that Katib runs, which is version 1.14.1.
//!
//! gjson has no logic, so it is spelled with arrays: a *selector* is a path that gives a non-empty
//! array exactly when its condition holds. Filters in a row are "and", a flattened multipath is "or",
//! and a length of zero is "not".

mod claims;
mod comparisons;
mod gjson_path;
mod literal;
mod operands;
mod selector;
mod steps;
mod test;
mod translator;

use super::budget::Budget;
use super::refusal::too_large;
use crate::error::Result;
use crate::options::{Dialect, Options};
use crate::syntax::ast::Expr;
use crate::syntax::printable_source;
use crate::vm::program::Program;
use translator::Translator;

pub(super) fn spell(condition: &Expr, options: &Options, budget: &Budget) -> Result<String> {
    let translator = Translator::new(budget);
    let gjson = match translator.path(condition) {
        // Such a path already holds by Katib's rule when it does by ours.
        Ok(path) if condition.as_path().is_some() && path.gives_matches() => path.into_text(),
        _ => translator.logic(condition)?.result_selector(None, budget)?,
    };
    let options = options.clone().dialect(Dialect::Gjson);
    let gjson = printable_source(gjson, condition, &options)?;
    match Program::compile_with(&gjson, &options) {
        Ok(_) => Ok(gjson),
        Err(error) => Err(too_large(error.message())),
    }
}
