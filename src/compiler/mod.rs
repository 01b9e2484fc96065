//! Turns ASTs into bytecode: checks and lowers them to a plan, rewrites the plan, and emits it.
//!
//! Several expressions compile into one [`Chunk`], so that they can share what they look up.

pub(crate) mod bytecode;
mod demand;
mod disassemble;
mod emit;
mod lower;
mod lower_call;
mod lower_path;
mod passes;
mod plan;
mod read_path;
mod typing;
mod unit;

pub(crate) use bytecode::Chunk;
pub(crate) use demand::{Demand, Met, Needs};
pub(crate) use lower_path::mapped_rest;
pub use read_path::{PathStep, ReadPath};
pub(crate) use typing::{not_a_condition, types_of};
pub(crate) use unit::{Purpose, Unit};

use crate::error::{Errors, Result};
use crate::options::Options;
use crate::syntax::ast::Expr;

/// Parses and compiles units. Each becomes the chunk's entry of the same index.
///
/// # Errors
/// All those of all the units, as one.
pub(crate) fn compile(units: Vec<Unit>, options: &Options) -> Result<Chunk> {
    let mut errors = Errors::default();
    let trees: Vec<_> = units
        .iter()
        .map(|unit| unit.parse_leniently(options, &mut errors))
        .collect();
    let parsed = units
        .into_iter()
        .zip(&trees)
        .filter_map(|(unit, tree)| Some((unit, tree.as_ref()?)));
    build(parsed.collect(), options, errors)
}

/// As [`compile`], for texts that are built in or have compiled before. The limits on expressions are
/// lifted, and those on evaluations stay.
pub(crate) fn compile_trusted(units: Vec<Unit>, options: &Options) -> Result<Chunk> {
    let mut lifted = options.clone();
    lifted.limits.expression_bytes = usize::MAX;
    lifted.limits.expression_depth = usize::MAX;
    lifted.trusts_regexes = true;
    let mut chunk = compile(units, &lifted)?;
    chunk.options = options.clone();
    Ok(chunk)
}

/// As [`compile`], for units that are parsed already.
pub(crate) fn compile_parsed(units: Vec<(Unit, &Expr)>, options: &Options) -> Result<Chunk> {
    build(units, options, Errors::default())
}

impl Unit {
    /// The tree of an expression that compiles.
    ///
    /// # Errors
    /// All of its errors, as one.
    pub(crate) fn check(&self, options: &Options) -> Result<Expr> {
        let mut errors = Errors::default();
        let tree = self.parse_leniently(options, &mut errors);
        if let Some(tree) = &tree {
            lower::Lowerer::new(options).unit(self, tree, &mut errors);
        }
        errors.into_result()?;
        Ok(tree.expect("text without a tree has an error"))
    }
}

/// `errors` are those that parsing found.
fn build(units: Vec<(Unit, &Expr)>, options: &Options, mut errors: Errors) -> Result<Chunk> {
    let mut lowerer = lower::Lowerer::new(options);
    let mut plans: Vec<_> = units
        .iter()
        .map(|(unit, expr)| lowerer.unit(unit, expr, &mut errors))
        .collect();
    errors.into_result()?;

    let mut chunk = Chunk::new(options.clone());
    passes::simplify(&mut plans, options.passes);
    let mut own_demands = Vec::new();
    for (plan, (unit, _)) in plans.iter().zip(&units) {
        chunk.demand.add_unit(unit, plan);
        own_demands.push(unit.may_be_guarded().then(|| {
            let mut own = Demand::default();
            own.add_unit(unit, plan);
            own
        }));
    }
    let reason_source = units.iter().find_map(|(unit, _)| unit.reason_source());
    passes::share_work(&mut plans, options.passes, reason_source, &mut chunk);
    for ((plan, (unit, _)), demand) in plans.into_iter().zip(units).zip(own_demands) {
        emit::entry(&mut chunk, plan, unit, demand);
    }
    Ok(chunk)
}
