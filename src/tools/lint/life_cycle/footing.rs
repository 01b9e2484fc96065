//! Works out, from what a test reads, how far its answer on a sample carries over to real jobs.

use std::collections::HashMap;

use serde_json::Value;

use super::reads_clock;
use super::samples::Samples;
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, StateField};
use crate::syntax::ast::{Comparison, Expr, ExprKind, Head, StepKind};
use crate::syntax::modifiers::Modifier;
use crate::tools::lint::halves::Half;
use crate::tools::lint::knowledge::is_at;
use crate::tools::lint::walk::{AppliedStep, Derivation, Facts, LiteralTest, UsedAs};

/// From the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// It is the answer for a job with the sample's `spec`.
    Example,
    /// It is the answer whatever the job's size.
    Sure,
    /// And the samples show every value that the test asks for.
    Exhaustive,
}

/// What a test's answer rests on.
pub(super) struct Footing<'a> {
    /// Fields whose values in the samples are only examples. The samples do tell when they are unset.
    examples: Vec<Vec<&'a str>>,
    /// Numbers that are compared with each other. Those of a sample fit together.
    compared: Vec<Vec<&'a str>>,
    /// Numbers and flags in `spec`. Where a sample lacks one, a real job may have a default.
    settings: Vec<Vec<&'a str>>,
    /// Whether it reads a part of `status` that the samples leave out. Only a new object surely lacks it.
    needs_new_object: bool,
    is_exhaustive: bool,
}

/// How a test uses numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NumberUse {
    /// At most it tells none from some.
    Presence,
    /// It compares one with another, or with exactly 1.
    Comparison,
    Size,
}

/// The keys of texts that are one of a few words, in any kind.
const WORD_KEYS: [&str; 5] = ["type", "status", "reason", "phase", "state"];

impl<'a> Footing<'a> {
    /// `None` if no sample can answer it. `may_meet_unseen` tells that only outcomes are exhaustive.
    pub(super) fn of(test: &Facts<'a>, may_meet_unseen: bool, samples: &Samples) -> Option<Self> {
        if reads_clock(test.expr) || !is_traceable(test) {
            return None;
        }
        let number_use = number_use(test);
        let mut footing = Self {
            examples: Vec::new(),
            compared: Vec::new(),
            settings: Vec::new(),
            needs_new_object: false,
            is_exhaustive: true,
        };
        let mut reads_counter = false;
        let reads = fields_read(test);
        let reads_status = reads.keys().any(|path| path[0] == "status");
        for (path, &times) in &reads {
            let values = samples.anywhere(path);
            let Some(value) = values.iter().find(|value| !value.is_null()) else {
                if path[0] != "status" {
                    return None;
                }
                footing.needs_new_object = true;
                continue;
            };
            match (path[0], value) {
                ("status" | "spec", Value::Object(_) | Value::Array(_)) => {}
                ("kind", _) if samples.state_their_kind() => {}
                ("spec", Value::Bool(_)) => footing.settings.push(path.clone()),
                ("spec", Value::Number(_))
                    if number_use == NumberUse::Comparison && reads_status =>
                {
                    footing.settings.push(path.clone());
                }
                ("status", Value::String(_)) => {
                    footing.add_text(path, times, test, may_meet_unseen, samples);
                }
                ("status", _) => {
                    reads_counter = true;
                    // The samples have few items, and a failure may leave the counters at anything.
                    footing.is_exhaustive &=
                        test.cx.half == Some(Half::Success) && !path.contains(&"#");
                    match number_use {
                        NumberUse::Presence => {}
                        NumberUse::Comparison => footing.compared.push(path.clone()),
                        NumberUse::Size => footing.examples.push(path.clone()),
                    }
                }
                _ => return None,
            }
        }
        let reads_spec = reads.keys().any(|path| path[0] == "spec");
        if reads_spec && footing.settings.is_empty() {
            return None;
        }
        // The number is a count of items, and the samples have few.
        if number_use != NumberUse::Presence && !reads_counter && reads_status {
            footing.needs_new_object = true;
        }
        Some(footing)
    }

    /// Notes a field of `status` that holds text, and is read `times` times.
    fn add_text(
        &mut self,
        path: &[&'a str],
        times: usize,
        test: &Facts<'_>,
        may_meet_unseen: bool,
        samples: &Samples,
    ) {
        let tests: Vec<_> = test
            .tests
            .iter()
            .filter(|test| test.subject.path() == Some(path))
            .collect();
        let states = test.cx.setting.states_at(path);
        let key = path[path.len() - 1];
        if matches!(key, "message" | "name") {
            self.needs_new_object = true;
        } else if states.is_some()
            || WORD_KEYS.contains(&key)
            || !samples.unlisted_words(path).is_empty()
        {
            let words = Words {
                path,
                states,
                shown: &samples.anywhere(path),
            };
            let is_always_tested = tests.len() >= times;
            self.is_exhaustive &= if may_meet_unseen {
                is_always_tested && words.are_outcomes(&tests, samples) && words.are_shown(&tests)
            } else {
                words.are_all_shown() || (is_always_tested && words.are_shown(&tests))
            };
        } else if tests.into_iter().filter(|test| asks_presence(test)).count() < times {
            self.examples.push(path.to_vec());
        }
    }

    /// `None` if the answer on this stage's sample says nothing.
    pub(super) fn certainty_at(&self, stage: usize, samples: &Samples) -> Option<Certainty> {
        let is_unset = |path: &Vec<&str>| {
            let mut values = samples.at(stage, path).into_iter();
            values.all(|value| value.is_null() || *value == 0)
        };
        if (self.needs_new_object && !samples.is_new(stage))
            || !self.examples.iter().all(is_unset)
            || self.settings.iter().any(is_unset)
        {
            None
        } else if !self.compared.iter().all(is_unset) {
            Some(Certainty::Example)
        } else if self.is_exhaustive {
            Some(Certainty::Exhaustive)
        } else {
            Some(Certainty::Sure)
        }
    }
}

/// A field that holds one of a few words.
struct Words<'w> {
    path: &'w [&'w str],
    states: Option<&'w StateField>,
    /// In the samples.
    shown: &'w [&'w Value],
}

impl Words<'_> {
    fn has_sample(&self, word: &str) -> bool {
        self.shown.iter().any(|value| **value == word)
    }

    /// That a condition is never "False" or "Unknown" is just what the samples tell.
    fn is_condition_status(&self) -> bool {
        is_at(self.path, CONDITION_STATUS) && self.has_sample("True")
    }

    fn are_all_shown(&self) -> bool {
        let is_complete = |states: &StateField| {
            states.is_complete && states.all().all(|word| self.has_sample(word))
        };
        self.is_condition_status() || self.states.is_some_and(is_complete)
    }

    /// Whether the samples have each word that `tests` name.
    fn are_shown(&self, tests: &[&LiteralTest<'_>]) -> bool {
        let names_shown = |test: &&LiteralTest<'_>| {
            test.selects()
                && test
                    .literals
                    .iter()
                    .all(|literal| self.has_sample(literal.text))
        };
        self.are_all_shown() || tests.iter().all(names_shown)
    }

    /// Whether `tests` ask how the job ended, and not in what circumstances.
    fn are_outcomes(&self, tests: &[&LiteralTest<'_>], samples: &Samples) -> bool {
        let Some(states) = self.states else {
            return self.is_condition_status();
        };
        // A field that stands once has one value at a time.
        if !states.path.contains('#') || self.is_condition_status() {
            return true;
        }
        let is_outcome = |word: &str| {
            states
                .succeeded
                .iter()
                .chain(&states.failed)
                .any(|it| it == word)
                || (states.path == CONDITION_TYPE && samples.is_turned_off_by_failure(word))
        };
        let mut literals = tests.iter().flat_map(|test| &test.literals);
        literals.all(|literal| is_outcome(literal.text))
    }
}

/// How often each field is read. An element that is tested counts as read.
pub(super) fn fields_read<'a>(test: &Facts<'a>) -> HashMap<Vec<&'a str>, usize> {
    let mut reads = test.reads.clone();
    for path in test.tests.iter().filter_map(|test| test.subject.path()) {
        if !path.is_empty() {
            reads.entry(path.to_vec()).or_insert(1);
        }
    }
    reads
}

/// Whether the walk has seen all that the test reads.
fn is_traceable(test: &Facts<'_>) -> bool {
    let mut paths = test.expr.descendants().filter_map(Expr::as_path);
    paths.all(|path| !matches!(path.head, Head::Lines)) && test.steps.iter().all(is_traceable_step)
}

fn is_traceable_step(applied: &AppliedStep<'_>) -> bool {
    match &applied.step.kind {
        // The order of conditions is open, and the other lists in the samples have one item.
        StepKind::Key(key) if applied.is_index() => {
            let is_as_read = matches!(
                applied.on.derivation,
                Derivation::Read | Derivation::Reversed
            );
            !is_as_read || (key == "0" && !applied.on.is_at("status.conditions"))
        }
        StepKind::Key(_) => applied.on.path().is_some(),
        StepKind::Modifier { modifier, .. } => matches!(
            modifier,
            Modifier::This | Modifier::Flatten { .. } | Modifier::Values | Modifier::Reverse
        ),
        StepKind::Hash
        | StepKind::Query { .. }
        | StepKind::Array(_)
        | StepKind::Object(_)
        | StepKind::Literal(_) => true,
        StepKind::Wildcard(_) | StepKind::Dig(_) => false,
    }
}

fn number_use(test: &Facts<'_>) -> NumberUse {
    let mut all = test.expr.descendants();
    let computes = all.any(|expr| matches!(expr.kind, ExprKind::Arithmetic(..)));
    let mut usages = test.usages.iter();
    if computes || test.tests.iter().any(asks_size) {
        NumberUse::Size
    } else if usages.any(|usage| matches!(usage.used_as, UsedAs::Side(_)))
        || test.tests.iter().any(asks_for_one)
    {
        NumberUse::Comparison
    } else {
        NumberUse::Presence
    }
}

/// Whether it does more than tell none from the first.
fn asks_size(test: &LiteralTest<'_>) -> bool {
    let stops_at_one = matches!(
        test.comparison,
        Comparison::Equal | Comparison::GreaterOrEqual | Comparison::Less
    );
    let mut numbers = test.literals.iter().filter_map(|literal| literal.number());
    numbers.any(|number| number != 0.0 && !(number == 1.0 && stops_at_one))
}

fn asks_for_one(test: &LiteralTest<'_>) -> bool {
    let mut literals = test.literals.iter();
    test.comparison == Comparison::Equal && literals.any(|literal| literal.number() == Some(1.0))
}

/// gjson has no `exists`, so its users compare with nothing or match anything.
fn asks_presence(test: &LiteralTest<'_>) -> bool {
    let mut literals = test.literals.iter();
    literals.all(|literal| !literal.is_value() || matches!(literal.text, "" | "*"))
}
