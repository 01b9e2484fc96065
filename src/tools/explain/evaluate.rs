//! Evaluates a part of an expression by itself.

use crate::compiler::Unit;
use crate::document::json::Document;
use crate::error::Result;
use crate::options::Options;
use crate::syntax::ast::Expr;
use crate::vm::Vm;
use crate::vm::program::{self, Program, Value};

/// What `@` stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CurrentValue<'a> {
    Document,
    /// The JSON of an item, or of a multipath's input.
    Inner(&'a [u8]),
}

/// Evaluates `expr`, which is part of the text of `unit`.
pub(crate) fn evaluate<'d>(
    expr: &Expr,
    unit: &Unit,
    current: CurrentValue<'_>,
    document: &Document<'d>,
    options: &Options,
) -> Result<Value<'d>> {
    let unit = Unit {
        at_root: matches!(current, CurrentValue::Document),
        ..unit.clone()
    };
    let program = Program::from_ast(expr, unit, options)?;
    Vm::with(&program.chunk, document, |vm| {
        if let CurrentValue::Inner(json) = current {
            vm.set_current(json)?;
        }
        program::result(vm)
    })
}
