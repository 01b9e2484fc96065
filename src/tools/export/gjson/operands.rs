//! Translates an operand, which in gjson can only be a path.

use super::gjson_path::{GjsonPath, ResultShape};
use super::literal::spell_literal;
use super::test::GjsonLogic;
use super::translator::Translator;
use crate::error::Result;
use crate::syntax::ast::{Expr, Head, Path, Span, StepKind};
use crate::syntax::functions::Function;
use crate::tools::export::operand::{ConditionEntry, OperandForm};
use crate::tools::export::refusal::refuse;

impl Translator<'_> {
    pub(super) fn path(self, expr: &Expr) -> Result<GjsonPath> {
        let path = self.operand(expr)?;
        self.budget.spend(path.text.len())?;
        Ok(path)
    }

    fn operand(self, expr: &Expr) -> Result<GjsonPath> {
        let reason = match OperandForm::of(expr) {
            OperandForm::Path(path) => return self.head_and_steps(path, expr.span),
            OperandForm::Condition(entry) => {
                return Ok(GjsonPath {
                    result: ResultShape::Match,
                    ..self.conditions(entry, expr.span)?.then("0")
                });
            }
            OperandForm::Call(function, _) => why_no_path(function),
            OperandForm::Arithmetic => "gjson has no arithmetic".to_owned(),
            OperandForm::Defaulted { .. } | OperandForm::Other => {
                "gjson can only have a path here".to_owned()
            }
        };
        Err(refuse(reason, expr.span))
    }

    fn head_and_steps(self, path: &Path, span: Span) -> Result<GjsonPath> {
        let mut start = self.head(&path.head, span)?;
        let Some(first_step) = path.steps.first() else {
            return Ok(start);
        };
        let rest = if start.text.is_empty() {
            self.steps(&path.steps)?
        } else {
            self.inside().steps(&path.steps)?
        };
        // Steps after parentheses run even where the path inside them stopped.
        if matches!(path.head, Head::Expr(_)) && !matches!(first_step.kind, StepKind::Key(_)) {
            start.may_end_early = true;
        }
        Ok(GjsonPath {
            text: start.then(&rest.text).text,
            ..rest
        })
    }

    /// `span` is that of the whole path.
    fn head(self, head: &Head, span: Span) -> Result<GjsonPath> {
        match head {
            Head::Implicit | Head::Current => Ok(GjsonPath::default()),
            Head::Root => {
                self.require_root(span)?;
                Ok(GjsonPath::default())
            }
            Head::Lines => Err(refuse(
                "Katib gives a condition one document, not `..`",
                span,
            )),
            Head::Expr(head) => self.path(head),
        }
    }

    /// The array of the entries that the `condition(..)` at `span` looks for.
    pub(super) fn conditions(self, entry: ConditionEntry<'_>, span: Span) -> Result<GjsonPath> {
        let object = match entry.object {
            Some(object) => self.path(object)?,
            None => self.head(&Head::Root, span)?,
        };
        let type_ = spell_literal(entry.type_)?;
        let status = match entry.status {
            Some(status) => spell_literal(status)?,
            None => r#""True""#.to_owned(),
        };
        let steps = format!("status.conditions.#(type=={type_})#|#(status=={status})#");
        Ok(object.then(&steps))
    }

    /// The array of the elements or values of `items` that pass `test`.
    pub(super) fn items_passing(self, items: &Expr, test: GjsonLogic) -> Result<GjsonPath> {
        let items = self.path(items)?;
        let values = if items.is_array() {
            items
        } else if test.is_only_tests() && !test.holds_on_nothing() {
            items.then("@values")
        } else {
            // `@values` would make `[null]` of a null, which such a test could pass.
            items.in_list_then("#(@this)|@values")
        };
        if test.is_true() {
            Ok(values)
        } else {
            Ok(values.then(&test.filter().steps))
        }
    }
}

fn why_no_path(function: Function) -> String {
    match function {
        Function::Age | Function::Duration | Function::Now | Function::Time => {
            "gjson knows nothing of time".to_owned()
        }
        Function::Matches => "gjson has no regexes, only the wildcards of `%`".to_owned(),
        _ => format!("gjson has nothing like `{}` here", function.name()),
    }
}
