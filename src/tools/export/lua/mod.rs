//! Spells a condition in Lua, as Argo CD runs it: on the global `obj`, with no `string` or `math`.
//!
//! A missing value is `nil`, and so is null, which Argo CD drops. No part can raise an error, as
//! small helpers do all the indexing and ordering. A script starts with those that it uses.

mod conditions;
mod helpers;
mod text;
mod values;

use std::cell::RefCell;

use super::budget::Budget;
use super::code::{Code, Rank};
use super::term::TermBuilder;
use crate::error::Result;
use crate::kubernetes::kinds::Kind;
use crate::syntax::ast::Expr;
pub(super) use text::string;

/// A whole chunk, which returns whether a plain condition holds.
pub(super) fn spell(condition: &Expr, budget: &Budget) -> Result<String> {
    let script = Script::new(None, budget);
    let holds = script.condition_of(condition)?;
    script.finish(&format!("return {}", holds.in_lines("  ")))
}

/// One script in the making, which notes the helpers that its parts use.
pub(super) struct Script<'a> {
    terms: TermBuilder<'a>,
    budget: &'a Budget,
    used: RefCell<Vec<&'static str>>,
}

impl<'a> Script<'a> {
    pub(super) fn new(record: Option<&'a Kind>, budget: &'a Budget) -> Self {
        Self {
            terms: TermBuilder::new("Argo CD's Lua", record, budget),
            budget,
            used: RefCell::default(),
        }
    }

    /// It gives `true` or `false`. `plain` is a plain condition.
    pub(super) fn condition_of(&self, plain: &Expr) -> Result<Code> {
        self.condition(&self.terms.condition(plain)?)
    }

    pub(super) fn value_of(&self, expr: &Expr) -> Result<Code> {
        self.value(&self.terms.value(expr)?)
    }

    /// The first item that `any(items, test)` finds.
    pub(super) fn first_passing(&self, items: &Expr, test: &Expr) -> Result<Code> {
        self.search("find", &self.terms.test_of_items(items, test)?)
    }

    /// `helper` is the name of a function in `helpers.lua`.
    pub(super) fn call(&self, helper: &'static str, arguments: &[Code]) -> Code {
        self.used.borrow_mut().push(helper);
        Code::atom(format!("{helper}({})", text::listed(arguments)))
    }

    /// `body`, after the helpers.
    pub(super) fn finish(self, body: &str) -> Result<String> {
        self.budget.spend(body.len())?;
        Ok(helpers::definitions(self.used.into_inner()) + body)
    }
}

fn and(parts: Vec<Code>) -> Code {
    Code::joined(parts, "and", Rank::And)
}

pub(super) fn or(parts: Vec<Code>) -> Code {
    Code::joined(parts, "or", Rank::Or)
}

fn not(condition: &Code) -> Code {
    // Lua's `not` binds tighter than a comparison, which readers don't expect.
    Code::new(
        Rank::Comparison,
        format!("not {}", condition.at_least(Rank::Atom)),
    )
}

fn nil() -> Code {
    Code::atom("nil")
}
