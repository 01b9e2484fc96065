//! The types that need no document, and the words for one that is no condition.

use crate::error::{Error, ErrorKind};
use crate::syntax::ast::{Expr, ExprKind, Literal, Path, StepKind};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;

/// The types that `expr` may have, whatever the document.
pub(crate) fn types_of(expr: &Expr) -> Types {
    match &expr.kind {
        ExprKind::Group(inner) => types_of(inner),
        ExprKind::Literal(Literal::Null) => Types::NULL,
        ExprKind::Literal(Literal::Number(_)) | ExprKind::Arithmetic(..) => Types::NUMBER,
        ExprKind::Literal(Literal::String(_) | Literal::Bare(_)) => Types::STRING,
        ExprKind::Literal(Literal::Bool(_))
        | ExprKind::Not(_)
        | ExprKind::And(_)
        | ExprKind::Or(_)
        | ExprKind::Compare(..)
        | ExprKind::Test(_)
        | ExprKind::Requirement(_) => Types::BOOLEAN,
        ExprKind::Coalesce(all) => union(all),
        ExprKind::Call(call) => match (call.function, &call.arguments[..]) {
            (Function::If, [_, branches @ ..]) => union(branches),
            (function, _) => function.record().result,
        },
        ExprKind::UnknownCall(_) => Types::ANY,
        ExprKind::Path(path) => types_of_path(path),
    }
}

fn union(all: &[Expr]) -> Types {
    all.iter().map(types_of).fold(Types::NULL, Types::or)
}

fn types_of_path(path: &Path) -> Types {
    // What a mapping gives depends on the kind of query, and an empty one ends the path.
    let has_mapping = path
        .steps
        .array_windows()
        .any(|[step, next]| step.kind.maps() && !next.piped);
    if has_mapping {
        return Types::ANY;
    }
    match path.steps.last().map(|step| &step.kind) {
        Some(StepKind::Hash) => Types::NUMBER,
        Some(StepKind::Array(_) | StepKind::Query { all: true, .. }) => Types::ARRAY,
        Some(StepKind::Object(_)) => Types::OBJECT,
        _ => Types::ANY,
    }
}

pub(crate) fn not_a_condition(found: Types) -> Error {
    let (noun, help) = match found {
        Types::STRING => (
            "a string",
            "compare it, as in `x == \"True\"`, or test `exists(x)`",
        ),
        Types::INDEXES => (
            "an index set",
            "test its size or a member: `len(x) > 0`, `3 in x`",
        ),
        Types::ARRAY => (
            "an array of booleans",
            "say how many must be true: `any(xs, @)` or `all(xs, @)`",
        ),
        Types::NUMBER => ("a number", "compare it, as in `x > 0`, or test `exists(x)`"),
        _ => (
            "a string or a number",
            "compare it, as in `x > 0`, or test `exists(x)`",
        ),
    };
    Error::new(ErrorKind::Type, format!("{noun} is not a condition")).with_help(help)
}
