//! Splits a condition into tests, runs them, and puts their answers together.

use super::footing::Certainty;
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::syntax::ast::{Expr, ExprKind, Member, StepKind};
use crate::tools::lint::walk::{Facts, listed_alternatives};
use crate::vm::Vm;
use crate::vm::program::Program;

/// Each is compiled by itself and run at every stage. docs/lint.md states this limit.
const MOST_TESTS: usize = 64;

/// For each stage, a test's answer on its sample and how far that carries. None if it has no answers.
pub(super) type Answers = Vec<Option<(bool, Certainty)>>;

pub(super) enum Formula {
    Test(Answers),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// Each part of the condition that is enough by itself, unless there are too many tests.
pub(super) fn alternatives(condition: &Expr) -> Option<Vec<&Expr>> {
    if count_tests(condition) > MOST_TESTS {
        return None;
    }
    let mut alternatives = Vec::new();
    let mut pending = vec![condition];
    while let Some(expr) = pending.pop() {
        match shape(expr) {
            Shape::Any(operands) => pending.extend(operands.into_iter().rev()),
            _ => alternatives.push(expr.ungrouped()),
        }
    }
    Some(alternatives)
}

impl Formula {
    pub(super) fn of<'a>(expr: &'a Expr, answers: &impl Fn(&'a Expr) -> Option<Answers>) -> Self {
        let of = |operand| Self::of(operand, answers);
        match shape(expr) {
            Shape::Not(inner) => Self::Not(Box::new(of(inner))),
            Shape::All(operands) => Self::All(operands.into_iter().map(of).collect()),
            Shape::Any(operands) => Self::Any(operands.into_iter().map(of).collect()),
            Shape::Test => Self::Test(answers(expr).unwrap_or_default()),
        }
    }

    /// `None` if it depends on a test whose answer is less certain than `least`.
    pub(super) fn answer(&self, stage: usize, least: Certainty) -> Option<bool> {
        let settled_by = |operands: &[Self], deciding: bool| {
            let mut answer = Some(!deciding);
            for operand in operands {
                match operand.answer(stage, least) {
                    Some(holds) if holds == deciding => return Some(deciding),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Self::Test(answers) => {
                let (holds, certainty) = (*answers.get(stage)?)?;
                (certainty >= least).then_some(holds)
            }
            Self::Not(inner) => inner.answer(stage, least).map(|holds| !holds),
            Self::All(operands) => settled_by(operands, false),
            Self::Any(operands) => settled_by(operands, true),
        }
    }
}

enum Shape<'a> {
    Test,
    Not(&'a Expr),
    All(Vec<&'a Expr>),
    Any(Vec<&'a Expr>),
}

fn shape(expr: &Expr) -> Shape<'_> {
    match &expr.ungrouped().kind {
        ExprKind::Not(inner) => Shape::Not(inner),
        ExprKind::And(operands) => Shape::All(operands.iter().collect()),
        ExprKind::Or(operands) => Shape::Any(operands.iter().collect()),
        // A list holds if it has a scalar in it, although the scalar by itself wouldn't.
        _ => match listed_alternatives(expr) {
            Some(members) if members.iter().all(ends_in_query) => {
                Shape::Any(members.iter().map(|member| &member.value).collect())
            }
            _ => Shape::Test,
        },
    }
}

fn ends_in_query(member: &Member) -> bool {
    let last = member.value.as_path().and_then(|path| path.steps.last());
    last.is_some_and(|step| matches!(step.kind, StepKind::Query { .. }))
}

pub(super) fn count_tests(expr: &Expr) -> usize {
    match shape(expr) {
        Shape::Test => 1,
        Shape::Not(inner) => count_tests(inner),
        Shape::All(operands) | Shape::Any(operands) => operands.into_iter().map(count_tests).sum(),
    }
}

/// Runs a test at each stage that `certainty_at` has a certainty for. `None` if it gives an error at one.
pub(super) fn run(
    test: &Facts<'_>,
    certainty_at: impl Fn(usize) -> Option<Certainty>,
) -> Option<Answers> {
    let mut options = test.cx.setting.config.options.clone();
    // A sample is tiny, and this keeps a costly test from spending a full budget at every stage.
    options.limits.work_per_byte = 1;
    let unit = Unit::new(test.cx.source, test.cx.read_as, Purpose::Condition);
    let program = Program::from_ast(test.expr, unit, &options).ok()?;

    let mut answers = Vec::new();
    for (index, stage) in test.cx.setting.samples().stages() {
        let Some(certainty) = certainty_at(index) else {
            answers.push(None);
            continue;
        };
        let document = Document::known_valid(stage.json().as_bytes());
        let witness = Vm::with(&program.chunk, &document, |vm| vm.run(0)).ok()?;
        answers.push(Some((witness.holds(), certainty)));
    }
    Some(answers)
}
