//! Rewrites a condition in another tool's language.
//!
//! Each target has a folder, which only spells. What they share is here: [`claim`], [`comparison`]
//! and [`operand`] read what a part of the tree says, [`logic`] keeps a target's tests in a normal
//! form, [`budget`] bounds its work, and [`refusal`] says what a target can't.

mod budget;
mod claim;
mod comparison;
mod gjson;
mod logic;
mod operand;
mod refusal;

use crate::compiler::{Purpose, Unit};
use crate::error::Result;
use crate::options::{Dialect, Options};
use crate::syntax::ast::Expr;
use crate::vm::program::Program;
use budget::Budget;

/// Turns a condition in the default dialect into gjson that holds under Katib exactly when the
/// condition does, given that each field has the type of the literal it is compared with.
///
/// Katib finds the reason and the message in the result's first object. That is the object that
/// makes the condition hold, such as a `condition(..)`, or else `status`.
///
/// # Errors
/// [`ErrorKind::Untranslatable`](crate::ErrorKind::Untranslatable) with the part that gjson can't
/// say, or if the result would be too large; or any error of compiling.
///
/// ```
/// let gjson = jobcond::translate(r#"status.phase == "Failed""#, &jobcond::Options::new())?;
/// assert_eq!(gjson, r#"status.[@this].#(phase=="Failed")#"#);
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn translate(condition: &str, options: &Options) -> Result<String> {
    let unit = Unit::new(condition, Dialect::Jobcond, Purpose::Condition);
    export(&unit, options, gjson::spell)
}

/// Gives a target the tree of a condition that compiles, and ties its refusal to the text.
fn export(
    unit: &Unit,
    options: &Options,
    spell: impl FnOnce(&Expr, &Options, &Budget) -> Result<String>,
) -> Result<String> {
    let expr = unit.parse(options)?;
    Program::from_ast(&expr, unit.clone(), options)?;
    spell(&expr, options, &Budget::new(&options.limits)).map_err(|error| unit.locate(error))
}
