//! Turns ASTs into bytecode: checks and lowers them to a plan, rewrites the plan, and emits it.
//!
//! Several expressions compile into one [`Chunk`], so that they can share what they look up.

pub(crate) mod bytecode;
mod demand;
#[cfg(feature = "cli")]
mod disassemble;
mod emit;
mod lower;
mod lower_call;
mod lower_path;
mod passes;
mod plan;

use std::sync::Arc;

pub(crate) use bytecode::Chunk;
pub(crate) use demand::{Demand, Needs};
pub(crate) use lower::{not_a_condition, types_of, wrong_type};
pub(crate) use lower_path::mapped_rest;

use crate::error::{Error, Result};
use crate::options::{Dialect, Options};
use crate::syntax::{self, ast::Expr};

/// What an expression's result is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Value,
    /// Gives `false`, `true`, or the object that made it hold.
    Condition,
}

/// One expression to compile.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) text: Arc<str>,
    pub(crate) dialect: Dialect,
    pub(crate) purpose: Purpose,
    /// What errors call it.
    pub(crate) origin: Option<&'static str>,
    /// Whether the current value starts as the document, rather than as one that the VM is given.
    pub(crate) at_root: bool,
}

impl Unit {
    pub(crate) fn new(text: &str, dialect: Dialect, purpose: Purpose) -> Self {
        Self {
            text: text.into(),
            dialect,
            purpose,
            origin: None,
            at_root: true,
        }
    }

    pub(crate) fn parse(&self, options: &Options) -> Result<Expr> {
        syntax::parse(&self.text, &options.clone().dialect(self.dialect))
            .map_err(|error| self.locate(error))
    }

    /// Ties an error that has a span to this text.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let error = error.in_source(self.text.as_bytes());
        match self.origin {
            Some(origin) => error.with_origin(origin),
            None => error,
        }
    }
}

/// Compiles parsed units. Each becomes the chunk's entry of the same index.
pub(crate) fn compile(units: Vec<(Unit, &Expr)>, options: &Options) -> Result<Chunk> {
    let mut lowerer = lower::Lowerer::new(options);
    let plans = units
        .iter()
        .map(|(unit, expr)| lowerer.unit(unit, expr).map_err(|error| unit.locate(error)));
    let mut plans = plans.collect::<Result<Vec<_>>>()?;

    let mut chunk = Chunk::new(options.clone());
    passes::simplify(&mut plans, options.passes);
    chunk.demand = Demand::of(&plans);
    passes::share_work(&mut plans, options.passes, &mut chunk);
    for (plan, (unit, _)) in plans.into_iter().zip(units) {
        emit::entry(&mut chunk, plan, unit);
    }
    Ok(chunk)
}
