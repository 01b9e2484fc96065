//! Splits a condition into tests, runs them, and puts their answers together.

use super::footing::{Certainty, Footing};
use super::samples::Samples;
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::syntax::ast::{Expr, ExprKind, Member, StepKind};
use crate::tools::lint::halves::Half;
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::walk::{Facts, listed_alternatives, walk};
use crate::vm::Vm;
use crate::vm::program::Program;

/// Each is compiled by itself and run at every stage. docs/lint.md states this limit.
const MOST_TESTS: usize = 64;

pub(super) enum Formula {
    /// For each stage, the answer on its sample and how far that carries.
    Test(Vec<Option<(bool, Certainty)>>),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    /// Each part of the condition that is enough by itself, unless there are too many tests.
    pub(super) fn of_alternatives<'a>(
        facts: &Facts<'a>,
        samples: &Samples,
    ) -> Option<Vec<(&'a Expr, Self)>> {
        if count_tests(facts.expr) > MOST_TESTS {
            return None;
        }
        let mut alternatives = Vec::new();
        let mut pending = vec![facts.expr];
        while let Some(expr) = pending.pop() {
            match shape(expr) {
                Shape::Any(operands) => pending.extend(operands.into_iter().rev()),
                _ => {
                    let is_alone = count_tests(expr) == 1;
                    alternatives.push((
                        expr.ungrouped(),
                        Self::of(expr, facts.cx, is_alone, samples),
                    ));
                }
            }
        }
        Some(alternatives)
    }

    fn of<'a>(expr: &'a Expr, cx: LintContext<'a>, is_alone: bool, samples: &Samples) -> Self {
        let of = |operand| Self::of(operand, cx, is_alone, samples);
        match shape(expr) {
            Shape::Not(inner) => Self::Not(Box::new(of(inner))),
            Shape::All(operands) => Self::All(operands.into_iter().map(of).collect()),
            Shape::Any(operands) => Self::Any(operands.into_iter().map(of).collect()),
            Shape::Test => {
                // A job fails in more circumstances than there are samples, so two of those may well meet.
                let may_meet_unseen = !is_alone && cx.half == Some(Half::Failure);
                Self::Test(answers(&walk(cx, expr), may_meet_unseen, samples).unwrap_or_default())
            }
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

fn count_tests(expr: &Expr) -> usize {
    match shape(expr) {
        Shape::Test => 1,
        Shape::Not(inner) => count_tests(inner),
        Shape::All(operands) | Shape::Any(operands) => operands.into_iter().map(count_tests).sum(),
    }
}

/// `None` if no sample can answer the test, or it gives an error on one.
fn answers(
    test: &Facts<'_>,
    may_meet_unseen: bool,
    samples: &Samples,
) -> Option<Vec<Option<(bool, Certainty)>>> {
    let footing = Footing::of(test, may_meet_unseen, samples)?;
    let mut options = test.cx.setting.config.options.clone();
    // A sample is tiny, and this keeps a costly test from spending a full budget at every stage.
    options.limits.work_per_byte = 1;
    let unit = Unit::new(test.cx.source, test.cx.read_as, Purpose::Condition);
    let program = Program::from_ast(test.expr, unit, &options).ok()?;

    let mut answers = Vec::new();
    for (index, stage) in samples.stages().enumerate() {
        let Some(certainty) = footing.certainty_at(index, samples) else {
            answers.push(None);
            continue;
        };
        let document = Document::known_valid(stage.json().as_bytes());
        let witness = Vm::with(&program.chunk, &document, |vm| vm.run(0)).ok()?;
        answers.push(Some((witness.holds(), certainty)));
    }
    Some(answers)
}
