//! The types that need no document, and the words for a wrong one.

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
            (function, _) => function.signature().result,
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

/// `user` is an operator or a function's name.
pub(crate) fn wrong_type(user: &str, wanted: Types, found: Types) -> Error {
    let error = Error::new(
        ErrorKind::Type,
        format!("`{user}` needs {wanted} here, not {found}"),
    );
    match (user, found) {
        ("in" | "not in", Types::STRING) => {
            error.with_help("to look inside text, use `contains(text, part)` or `indexes(text)`")
        }
        ("in" | "not in", Types::OBJECT) => {
            error.with_help("take the object's `.@keys` or `.@values`")
        }
        ("%" | "!%", _) => error.with_help(
            "`%` matches a wildcard pattern, as in `name % \"train-*\"`; it is not a remainder",
        ),
        ("condition", Types::BOOLEAN) => {
            error.with_help("a condition's status is text: \"True\", \"False\" or \"Unknown\"")
        }
        (_, Types::STRING) if wanted == Types::NUMBER => {
            error.with_help("convert text with `number`, `time` or `duration`")
        }
        _ => error,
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
