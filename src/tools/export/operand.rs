//! Reads where an operand's value comes from.

use crate::syntax::ast::{Call, Expr, ExprKind, Literal, Path};
use crate::syntax::functions::Function;

pub(super) enum OperandForm<'a> {
    Path(&'a Path),
    Condition(ConditionEntry<'a>),
    /// `value ?? literal`
    Defaulted {
        value: &'a Expr,
        default: &'a Literal,
    },
    /// Any other call, with its arguments.
    Call(Function, &'a [Expr]),
    Arithmetic,
    /// A literal, a condition, or any other use of `??`.
    Other,
}

/// The entry of `status.conditions` that `condition(..)` or `condition_of(..)` looks for.
#[derive(Clone, Copy)]
pub(super) struct ConditionEntry<'a> {
    /// `None` is the document.
    pub(super) object: Option<&'a Expr>,
    pub(super) type_: &'a Expr,
    /// `None` is `"True"`.
    pub(super) status: Option<&'a Expr>,
}

impl<'a> OperandForm<'a> {
    pub(super) fn of(expr: &'a Expr) -> Self {
        match &expr.ungrouped().kind {
            ExprKind::Path(path) => Self::Path(path),
            ExprKind::Call(call) => match call.function {
                Function::Condition | Function::ConditionOf => {
                    Self::Condition(ConditionEntry::of(call))
                }
                function => Self::Call(function, &call.arguments),
            },
            ExprKind::Coalesce(operands)
                if let [value, default] = &operands[..]
                    && let Some(default) = default.as_literal() =>
            {
                Self::Defaulted { value, default }
            }
            ExprKind::Arithmetic(..) => Self::Arithmetic,
            _ => Self::Other,
        }
    }
}

impl<'a> ConditionEntry<'a> {
    /// `call` is a `condition(..)` or a `condition_of(..)` that has compiled.
    pub(super) fn of(call: &'a Call) -> Self {
        let (object, rest) = if call.function == Function::ConditionOf {
            (Some(&call.arguments[0]), &call.arguments[1..])
        } else {
            (None, &call.arguments[..])
        };
        Self {
            object,
            type_: &rest[0],
            status: rest.get(1),
        }
    }
}

/// Whether `expr` reads a field that is text whatever it spells.
pub(super) fn is_label_or_annotation(expr: &Expr) -> bool {
    match OperandForm::of(expr) {
        OperandForm::Defaulted { value, .. } => is_label_or_annotation(value),
        OperandForm::Path(path) => matches!(
            path.keys().as_deref(),
            Some([.., "labels" | "annotations", _])
        ),
        _ => false,
    }
}
