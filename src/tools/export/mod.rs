//! Rewrites a condition as the plain gjson that Katib runs, which is version 1.14.1.
//!
//! gjson has no logic, so it is spelled with arrays: a *selector* is a path that gives a non-empty
//! array exactly when its condition holds. Filters in a row are "and", a flattened multipath is "or",
//! and a length of zero is "not".

mod comparison;
mod logic;
mod path;

use crate::compiler::{Purpose, Unit};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::syntax::ast::{Call, Expr, ExprKind, Literal, Span};
use crate::syntax::functions::Function;
use crate::vm::program::Program;
use logic::Logic;
use path::Gpath;

/// Turns a condition in the default dialect into gjson that holds under Katib exactly when the
/// condition does, given that each field has the type of the literal it is compared with.
///
/// Where an object such as a `condition(..)` makes it hold, that object is the first in the result,
/// so Katib finds its reason and message.
///
/// # Errors
/// [`ErrorKind::Untranslatable`] with the part that gjson can't say, or any error of compiling.
///
/// ```
/// let gjson = jobcond::translate(r#"status.phase == "Failed""#, &jobcond::Options::new())?;
/// assert_eq!(gjson, r#"status.[@this].#(phase=="Failed")#"#);
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn translate(condition: &str, options: &Options) -> Result<String> {
    let unit = Unit::new(condition, Dialect::Jobcond, Purpose::Condition);
    let expr = unit.parse(options)?;
    Program::from_ast(&expr, unit.clone(), options)?;
    let translator = Translator {
        options,
        at_root: true,
    };
    let gjson = match translator.as_it_stands(&expr) {
        Some(path) => path,
        None => translator
            .logic(&expr)
            .map_err(|error| unit.locate(error))?
            .root_selector(),
    };
    Program::compile_with(&gjson, &options.clone().dialect(Dialect::Gjson))
        .map(|_| gjson)
        .map_err(|error| {
            Error::new(
                ErrorKind::Untranslatable,
                format!("the translation is too large: {}", error.message()),
            )
        })
}

#[derive(Clone, Copy)]
struct Translator<'a> {
    options: &'a Options,
    /// Whether the current value is the document. gjson has no way back to it from anywhere else.
    at_root: bool,
}

fn refuse(reason: impl Into<String>, span: Span) -> Error {
    Error::new(ErrorKind::Untranslatable, reason).at(span)
}

impl Translator<'_> {
    fn inside(self) -> Self {
        Self {
            at_root: false,
            ..self
        }
    }

    /// A path that already holds by Katib's rule when it does by ours.
    fn as_it_stands(self, expr: &Expr) -> Option<String> {
        self.path(expr)
            .ok()
            .filter(|path| expr.as_path().is_some() && path.gives_matches())
            .map(Gpath::into_text)
    }

    fn logic(self, expr: &Expr) -> Result<Logic> {
        let all = |operands: &[Expr]| {
            operands
                .iter()
                .map(|operand| self.logic(operand))
                .collect::<Result<Vec<_>>>()
        };
        Ok(match &expr.ungrouped().kind {
            ExprKind::Literal(literal) => Logic::constant(*literal == Literal::Bool(true)),
            ExprKind::Not(inner) => self.logic(inner)?.negated(),
            ExprKind::And(operands) => Logic::all(all(operands)?),
            ExprKind::Or(operands) => Logic::any(all(operands)?),
            ExprKind::Compare(comparison, sides) => {
                self.comparison(&sides[0], *comparison, &sides[1], expr.span)?
            }
            ExprKind::Test(test) => self.test(test, expr.span)?,
            ExprKind::Call(call) => self.call(call, expr)?,
            ExprKind::Coalesce(operands) => match &operands[..] {
                [value, default] if let Some(&Literal::Bool(default)) = default.as_literal() => {
                    let absent = Logic::all([
                        Logic::constant(default),
                        self.path(value)?.present().negated(),
                    ]);
                    Logic::any([self.logic(value)?, absent])
                }
                _ => {
                    return Err(refuse(
                        "gjson has no `??`, but for a literal default",
                        expr.span,
                    ));
                }
            },
            _ => self.path(expr)?.holds(expr.span)?,
        })
    }

    fn call(self, call: &Call, expr: &Expr) -> Result<Logic> {
        Ok(match (Some(call.function), &call.arguments[..]) {
            (Some(Function::Condition), _) => {
                Logic::Found(self.conditions(call, expr.span)?.into_text())
            }
            (Some(Function::Exists), [value]) => self.path(value)?.exists(),
            (Some(Function::Any), [items, test]) => {
                let test = self.inside().logic(test)?;
                match (test.is_about_itself(), self.matching(items, test)?) {
                    (false, objects) => Logic::Found(objects.into_text()),
                    (true, scalars) => scalars.then("0").exists(),
                }
            }
            (Some(Function::All), [items, test]) => {
                let some = self
                    .matching(items, Logic::constant(true))?
                    .then("0")
                    .exists();
                Logic::all([
                    some,
                    self.matching(items, self.inside().logic(test)?.negated())?
                        .then("0")
                        .exists()
                        .negated(),
                ])
            }
            (Some(Function::If), [test, then, otherwise]) => {
                let test = self.logic(test)?.without_witness();
                // The test is written twice, which nesting would double again and again.
                if test.len() > self.options.limits.expression_bytes / 2 {
                    return Err(refuse(
                        "the translation of this `if` is too large",
                        expr.span,
                    ));
                }
                Logic::any([
                    Logic::all([test.clone(), self.logic(then)?]),
                    Logic::all([test.negated(), self.logic(otherwise)?]),
                ])
            }
            (
                Some(function @ (Function::Contains | Function::StartsWith | Function::EndsWith)),
                [whole, part],
            ) => self.has_part(function, whole, part, expr.span)?,
            _ => self.path(expr)?.holds(expr.span)?,
        })
    }
}
