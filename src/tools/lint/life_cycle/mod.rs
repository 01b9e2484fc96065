//! Runs a condition on the samples of its kind's life cycle.
//!
//! A sample shows where a job stands, but not its labels, its messages, the time or the sizes of its
//! counters. So a condition is split at its logic into *tests*, and the VM runs each on the sample with
//! other values in those open fields. An answer counts if it is the same for all, and otherwise "it
//! depends". That goes by what a test does, so a translation fares as its source does.

mod as_written;
mod footing;
mod formula;
mod limit;
mod reading;
mod runner;
mod samples;
mod variation;
mod words;

#[cfg(feature = "yaml")]
pub(crate) use as_written::is_open_at;
pub(crate) use limit::{Limit, MOST_CONDITIONS};
pub(crate) use samples::{Samples, is_counter_name};

use std::ops::Range;

use super::halves::Half;
use super::setting::LintContext;
use super::walk::{AppliedStep, DEEPEST, Facts, walk};
use crate::kubernetes::kinds::Stage;
use crate::syntax::ast::Expr;
use footing::{Certainty, Footing, Reads};
use formula::{Formula, Splitter};
use runner::{FootedTest, Runner};

/// How far the samples are taken at their word.
#[derive(Clone, Copy)]
pub(crate) enum Trust<'t> {
    /// They stand for real jobs. A test with a key at one of `broken_keys` finds nothing in any job.
    AsExamples { broken_keys: &'t [Range<usize>] },
    /// They are the stages of the condition's own rule.
    AsWritten,
}

impl Trust<'_> {
    pub(crate) const AS_EXAMPLES: Self = Self::AsExamples { broken_keys: &[] };
}

/// How a condition fares at each stage.
pub(crate) struct LifeCycleRun<'a> {
    pub(crate) samples: &'a Samples,
    /// The parts that are enough by themselves.
    pub(crate) alternatives: Vec<Alternative<'a>>,
    /// The whole, if it is sure to hold at some stage where no one alternative is. It has answers only there.
    pub(crate) jointly: Option<Alternative<'a>>,
    /// Why some answers are missing, other than that the samples leave them open.
    pub(crate) limit: Option<Limit>,
}

pub(crate) struct Alternative<'a> {
    pub(crate) facts: Facts<'a>,
    /// For each stage.
    answers: Vec<Option<(bool, Certainty)>>,
    /// How certain its "no" must be at a stage where it is due. As a rule, a job of the sample's size is not enough.
    least_to_miss: Certainty,
}

impl<'a> LifeCycleRun<'a> {
    pub(crate) fn of(cx: LintContext<'a>, condition: &'a Expr, trust: Trust<'_>) -> Self {
        let samples = cx.setting.samples();
        let parts = formula::alternatives(condition, cx.read_as);
        let mut splitter = Splitter::default();
        let formulas: Vec<_> = match parts.iter().map(|it| splitter.split(it)).collect() {
            Ok(formulas) => formulas,
            Err(limit) => return Self::not_run(cx, condition, limit),
        };
        let tests: Vec<_> = splitter.tests.iter().map(|it| walk(cx, it)).collect();
        let footed = formulas.iter().flat_map(|it| footed(it, &tests, trust));
        let mut runner = Runner::new(footed.collect(), samples);

        let mut alternatives = Vec::new();
        for (part, formula) in parts.into_iter().zip(&formulas) {
            let facts = walk(cx, part);
            let stages = samples.stages();
            alternatives.push(Alternative {
                answers: stages.map(|(it, _)| runner.answer(formula, it)).collect(),
                least_to_miss: match trust {
                    Trust::AsExamples { .. } => Certainty::Sure,
                    Trust::AsWritten => as_written::least_to_miss(&facts),
                },
                facts,
            });
        }
        let whole = Formula::Any(formulas);
        let joint_answer = |(stage, _)| {
            let is_held = alternatives.iter().any(|it| it.holds_at(stage));
            runner
                .answer(&whole, stage)
                .filter(|&(holds, _)| holds && !is_held)
        };
        let answers: Vec<_> = samples.stages().map(joint_answer).collect();
        let jointly = answers.iter().any(Option::is_some).then(|| Alternative {
            facts: walk(cx, condition),
            answers,
            least_to_miss: Certainty::Sure,
        });
        let is_cut_short =
            |it: &AppliedStep<'_>| it.on.path().is_some_and(|it| it.len() >= DEEPEST);
        let has_long_path = tests.iter().flat_map(|it| &it.steps).any(is_cut_short);
        Self {
            samples,
            alternatives,
            jointly,
            limit: runner.limit.or(has_long_path.then_some(Limit::PathLength)),
        }
    }

    fn not_run(cx: LintContext<'a>, condition: &'a Expr, limit: Limit) -> Self {
        let samples = cx.setting.samples();
        let stages = samples.stages().count();
        Self {
            samples,
            alternatives: vec![Alternative {
                facts: walk(cx, condition),
                answers: vec![None; stages],
                least_to_miss: Certainty::Sure,
            }],
            jointly: None,
            limit: Some(limit),
        }
    }

    /// Each stage, with the index that the other methods take.
    pub(crate) fn stages(&self) -> impl Iterator<Item = (usize, &'a Stage)> + use<'a> {
        self.samples.stages()
    }

    pub(crate) fn holds_at(&self, stage: usize) -> bool {
        let mut parts = self.alternatives.iter().chain(&self.jointly);
        parts.any(|part| part.holds_at(stage))
    }

    /// Whether a job may get to this stage and stay there without it holding, short of a deadline.
    pub(crate) fn misses(&self, stage: usize) -> bool {
        let mut parts = self.alternatives.iter();
        parts.all(|part| part.is_deadline() || part.is_false(stage, Certainty::Sure))
    }

    /// Whether it is false here, and the samples show all that it asks about.
    pub(crate) fn is_ruled_out_at(&self, stage: usize) -> bool {
        let mut parts = self.alternatives.iter();
        parts.all(|part| part.is_false(stage, Certainty::Exhaustive))
    }

    /// Whether it holds on a real job at each stage; `None` where that depends on what the samples leave open.
    pub(crate) fn answers(&self) -> Vec<Option<bool>> {
        let answer = |(index, stage): (usize, &Stage)| {
            if self.holds_at(index) {
                return Some(true);
            }
            let is_false = |part: &Alternative<'_>| match Half::for_state(stage.state())
                == part.facts.cx.half
            {
                true => part.is_false(index, part.least_to_miss),
                false => part.fails_at(index),
            };
            self.alternatives.iter().all(is_false).then_some(false)
        };
        self.stages().map(answer).collect()
    }
}

/// The tests of one alternative, in their order.
fn footed<'t>(formula: &Formula, tests: &'t [Facts<'t>], trust: Trust<'_>) -> Vec<FootedTest<'t>> {
    let own: Vec<_> = formula.tests().into_iter().map(|it| &tests[it]).collect();
    // That `status` is there goes without saying.
    let reads_field = |test: &&&Facts<'_>| test.reads.keys().any(|path| path.len() > 1);
    let has_several = own.iter().filter(reads_field).count() > 1;
    let footings = |test: &'t Facts<'t>| {
        let samples = test.cx.setting.samples();
        let stages = samples.stages().map(|(stage, _)| stage);
        let Trust::AsExamples { broken_keys } = trust else {
            return as_written::footings(test);
        };
        if reads_key_in(test, broken_keys) {
            let as_given = |_| Some(Footing::as_given(Certainty::Sure));
            return stages.map(as_given).collect();
        }
        // A job fails in more circumstances than there are samples, so two tests may well meet.
        let reads = Reads::of(test, has_several && test.cx.half == Some(Half::Failure));
        let footing_at = |stage| reads.as_ref()?.footing_at(stage, samples);
        stages.map(footing_at).collect()
    };
    own.into_iter().map(|it| (it, footings(it))).collect()
}

fn reads_key_in(test: &Facts<'_>, spans: &[Range<usize>]) -> bool {
    let keys = test.steps.iter().filter(|it| it.step.kind.is_key());
    let mut starts = keys.map(|applied| applied.step.span.start());
    starts.any(|start| spans.iter().any(|span| span.contains(&start)))
}

impl Alternative<'_> {
    /// Whether it holds on a real job at this stage.
    pub(crate) fn holds_at(&self, stage: usize) -> bool {
        matches!(self.answers[stage], Some((true, _)))
    }

    /// Whether it doesn't hold on a real job at this stage.
    pub(crate) fn fails_at(&self, stage: usize) -> bool {
        self.is_false(stage, Certainty::Example)
    }

    fn is_false(&self, stage: usize, least: Certainty) -> bool {
        matches!(self.answers[stage], Some((false, certainty)) if certainty >= least)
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
