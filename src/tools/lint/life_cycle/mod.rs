//! Runs a condition on the samples of its kind's life cycle.
//!
//! A sample shows where a job stands, but not its labels, its messages, the time or the sizes of its
//! counters. So a condition is split at `&&`, `||` and `!` into *tests*, the VM runs each test that a
//! sample can answer, and the answers are put together with a third value for "it depends".

mod as_written;
mod footing;
mod formula;
mod samples;

#[cfg(feature = "yaml")]
pub(crate) use as_written::is_open_at;
pub(crate) use samples::{Samples, is_counter_name};

use super::halves::Half;
use super::setting::LintContext;
use super::walk::{Facts, walk};
use crate::kubernetes::kinds::Stage;
use crate::syntax::ast::Expr;
use footing::{Certainty, Footing};
use formula::Formula;

/// How a condition fares at each stage.
pub(crate) struct LifeCycleRun<'a> {
    pub(crate) samples: &'a Samples,
    /// The parts that are enough by themselves.
    pub(crate) alternatives: Vec<Alternative<'a>>,
}

pub(crate) struct Alternative<'a> {
    pub(crate) facts: Facts<'a>,
    formula: Formula,
    /// How certain its "no" must be at a stage where it is due. As a rule, a job of the sample's size is not enough.
    least_to_miss: Certainty,
}

impl<'a> LifeCycleRun<'a> {
    /// `None` if the kind has no life cycle, or the condition has too many tests.
    pub(crate) fn of(facts: &Facts<'a>) -> Option<Self> {
        let setting = facts.cx.setting;
        if !setting.has_life_cycle() {
            return None;
        }
        let parts = formula::alternatives(facts.expr)?.into_iter();
        Some(Self {
            samples: setting.samples(),
            alternatives: parts.map(|it| Alternative::of(it, facts.cx)).collect(),
        })
    }

    /// Each stage, with the index that the other methods take.
    pub(crate) fn stages(&self) -> impl Iterator<Item = (usize, &'a Stage)> + use<'a> {
        self.samples.stages()
    }

    pub(crate) fn holds_at(&self, stage: usize) -> bool {
        self.alternatives.iter().any(|part| part.holds_at(stage))
    }

    /// Whether a job may get to this stage and stay there without it holding, short of a deadline.
    pub(crate) fn misses(&self, stage: usize) -> bool {
        let misses = |part: &Alternative<'_>| {
            part.is_deadline() || part.formula.answer(stage, Certainty::Sure) == Some(false)
        };
        self.alternatives.iter().all(misses)
    }

    /// Whether it is false here, and the samples show all that it asks about.
    pub(crate) fn is_ruled_out_at(&self, stage: usize) -> bool {
        let is_false = |part: &Alternative<'_>| {
            part.formula.answer(stage, Certainty::Exhaustive) == Some(false)
        };
        self.alternatives.iter().all(is_false)
    }
}

/// Whether a condition holds on a real job at each stage; `None` where that depends on what the samples
/// leave open. There are no answers if the kind has no life cycle, or the condition has too many tests.
pub(crate) fn answers(
    cx: LintContext<'_>,
    condition: &Expr,
    as_written: bool,
) -> Option<Vec<Option<bool>>> {
    if !as_written && !cx.setting.has_life_cycle() {
        return None;
    }
    let run = if as_written {
        Alternative::as_written
    } else {
        Alternative::of
    };
    let parts = formula::alternatives(condition)?.into_iter();
    let parts: Vec<_> = parts.map(|it| run(it, cx)).collect();
    let answer = |(index, stage): (usize, &Stage)| {
        if parts.iter().any(|part| part.holds_at(index)) {
            return Some(true);
        }
        let is_false = |part: &Alternative<'_>| match Half::for_state(stage.state()) == cx.half {
            true => part.formula.answer(index, part.least_to_miss) == Some(false),
            false => part.fails_at(index),
        };
        parts.iter().all(is_false).then_some(false)
    };
    Some(cx.setting.samples().stages().map(answer).collect())
}

impl<'a> Alternative<'a> {
    fn of(expr: &'a Expr, cx: LintContext<'a>) -> Self {
        let samples = cx.setting.samples();
        // A job fails in more circumstances than there are samples, so two tests may well meet.
        let may_meet_unseen = formula::count_tests(expr) > 1 && cx.half == Some(Half::Failure);
        let answers = |test| {
            let test = walk(cx, test);
            let footing = Footing::of(&test, may_meet_unseen, samples)?;
            formula::run(&test, |stage| footing.certainty_at(stage, samples))
        };
        Self {
            facts: walk(cx, expr),
            formula: Formula::of(expr, &answers),
            least_to_miss: Certainty::Sure,
        }
    }

    /// Whether it holds on a real job at this stage.
    pub(crate) fn holds_at(&self, stage: usize) -> bool {
        self.formula.answer(stage, Certainty::Example) == Some(true)
    }

    /// Whether it doesn't hold on a real job at this stage.
    pub(crate) fn fails_at(&self, stage: usize) -> bool {
        self.formula.answer(stage, Certainty::Example) == Some(false)
    }

    /// Whether it asks about the time, and not about the job's state.
    pub(crate) fn is_deadline(&self) -> bool {
        let mut states = self.facts.cx.setting.states().iter();
        reads_clock(self.facts.expr) && states.all(|field| self.facts.reads_of(&field.path) == 0)
    }
}

fn reads_clock(expr: &Expr) -> bool {
    let mut calls = expr.descendants().filter_map(Expr::as_call);
    calls.any(|call| call.function.reads_clock())
}
