//! Questions about the calls in an expression.

use crate::syntax::ast::Expr;
use crate::syntax::functions::Function;

/// Whether a text has a part.
type TextSearch = fn(&str, &str) -> bool;

/// How the function looks for its second argument in its first, if it does.
pub(crate) fn text_search(function: Function) -> Option<TextSearch> {
    match function {
        Function::Contains => Some(|whole, part| whole.contains(part)),
        Function::StartsWith => Some(|whole, part| whole.starts_with(part)),
        Function::EndsWith => Some(|whole, part| whole.ends_with(part)),
        _ => None,
    }
}

pub(crate) fn searches_text(function: Function) -> bool {
    text_search(function).is_some()
}

pub(crate) fn is_call_of(expr: &Expr, function: Function) -> bool {
    expr.as_call().is_some_and(|call| call.function == function)
}

/// The first argument, if `expr` is a call of `function`.
pub(crate) fn argument_of(expr: &Expr, function: Function) -> Option<&Expr> {
    match expr.as_call() {
        Some(call) if call.function == function => call.arguments.first(),
        _ => None,
    }
}
