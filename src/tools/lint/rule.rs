//! What a lint rule is: its page in `rules/pages.yaml`, and the functions that look for its mistake.

use std::cell::OnceCell;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::finding::{Finding, Severity};
use super::halves::{Half, Halves};
use super::life_cycle::{LifeCycleRun, MOST_CONDITIONS, Trust};
use super::problem::Problem;
use super::setting::LintContext;
use super::walk::{AppliedStep, Facts, LiteralTest, Usage, WrittenLiteral};
use crate::kubernetes::pack::{LINT_PAGES, text};
use crate::syntax::ast::Literal;

/// For each rule in one expression, so that many findings of one rule hide none of another.
pub(crate) const MOST_FINDINGS_OF_RULE: usize = 50;

/// One of the linter's [`rules`](super::rules()), as `jobcond lint --explain` describes it.
///
/// It serializes with the keys `name`, `severity`, `summary`, `details`, `flaggedExample` and `fixedExample`.
pub struct LintRule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    /// Empty for a rule about what surrounds an expression, which is called from there.
    pub(crate) hooks: &'static [Hook],
}

impl LintRule {
    /// Its name, as in [`Finding::rule`].
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The severity of its findings.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What it finds, in one line without a full stop.
    pub fn summary(&self) -> &'static str {
        self.page("summary")
    }

    /// Why that is a mistake: a paragraph, broken into lines, with code in backticks.
    pub fn details(&self) -> &'static str {
        self.page("details")
    }

    /// Arguments of `jobcond lint` that it flags, as typed in a shell.
    pub fn flagged_example(&self) -> &'static str {
        self.page("flagged")
    }

    /// The same arguments, corrected.
    pub fn fixed_example(&self) -> &'static str {
        self.page("fixed")
    }

    fn page(&self, part: &str) -> &'static str {
        text(&LINT_PAGES.read()[self.name][part])
    }

    pub(crate) fn finding(&self, problem: Problem) -> Finding {
        Finding::new(self.name, self.severity, problem)
    }
}

impl Serialize for LintRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rule = serializer.serialize_struct("LintRule", 6)?;
        rule.serialize_field("name", self.name)?;
        rule.serialize_field("severity", &self.severity)?;
        rule.serialize_field("summary", self.summary())?;
        rule.serialize_field("details", self.details())?;
        rule.serialize_field("flaggedExample", self.flagged_example())?;
        rule.serialize_field("fixedExample", self.fixed_example())?;
        rule.end()
    }
}

impl fmt::Debug for LintRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LintRule")
            .field("name", &self.name)
            .field("severity", &self.severity)
            .finish_non_exhaustive()
    }
}

/// What a rule looks at. `Step`, `Test`, `Literal` and `Usage` run once for each such fact, so they
/// must not search the other facts.
pub(crate) enum Hook {
    /// The text, and whether it compiles. A problem means that it is in some other language.
    Text(fn(&LintContext<'_>, bool) -> Option<Problem>),
    Step(fn(&AppliedStep<'_>, &Facts<'_>) -> Option<Problem>),
    Test(fn(&LiteralTest<'_>, &Facts<'_>) -> Option<Problem>),
    /// Each literal of each test.
    Literal(fn(&LiteralTest<'_>, &WrittenLiteral<'_>, &Facts<'_>) -> Option<Problem>),
    Usage(fn(&Usage<'_>, &Facts<'_>) -> Option<Problem>),
    Whole(fn(&Facts<'_>) -> Vec<Problem>),
    /// The conditions of a rule or a template, together.
    Together(fn(&AllConditions<'_>) -> Vec<Blamed>),
}

/// The conditions that judge one kind. A half holds if any of its conditions does.
pub(crate) struct AllConditions<'a> {
    pub(crate) halves: Halves<Vec<WalkedCondition<'a>>>,
    pub(crate) extent: Extent,
}

impl AllConditions<'_> {
    /// Whether a condition of this half holds at a stage of the life cycle.
    pub(crate) fn holds_at(&self, half: Half, stage: usize) -> bool {
        let mut runs = self
            .halves
            .get(half)
            .iter()
            .filter_map(WalkedCondition::life_cycle);
        runs.any(|run| run.holds_at(stage))
    }

    /// Whether no condition of this half need hold there.
    pub(crate) fn misses(&self, half: Half, stage: usize) -> bool {
        let mut runs = self
            .halves
            .get(half)
            .iter()
            .map(WalkedCondition::life_cycle);
        self.extent != Extent::Part && runs.all(|run| run.is_some_and(|run| run.misses(stage)))
    }
}

/// How much of a rule some conditions are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    /// All of it: a half that has no condition never holds.
    WholeRule,
    /// A half that has no condition is just not shown.
    WholeHalves,
    /// A half has more than these: one that doesn't compile, or one from another rule.
    Part,
}

pub(crate) struct WalkedCondition<'a> {
    /// Its place among the conditions that were given.
    pub(crate) index: usize,
    pub(crate) facts: Facts<'a>,
    life_cycle: OnceCell<LifeCycleRun<'a>>,
}

impl<'a> WalkedCondition<'a> {
    pub(crate) fn new(index: usize, facts: Facts<'a>) -> Self {
        Self {
            index,
            facts,
            life_cycle: OnceCell::new(),
        }
    }

    /// How it fares at each stage, if that can be told.
    pub(crate) fn life_cycle(&self) -> Option<&LifeCycleRun<'a>> {
        let Facts { cx, expr, .. } = self.facts;
        let run = || LifeCycleRun::of(cx, expr, Trust::AS_EXAMPLES);
        (self.index < MOST_CONDITIONS && cx.setting.has_life_cycle())
            .then(|| self.life_cycle.get_or_init(run))
    }

    /// Whether it is `false`, which is how to turn a half off.
    pub(crate) fn says_never(&self) -> bool {
        self.facts.expr.ungrouped().as_literal() == Some(&Literal::Bool(false))
    }

    pub(crate) fn blame(&self, problem: Problem) -> Blamed {
        Blamed {
            index: self.index,
            problem,
            has_counters: false,
        }
    }
}

/// A problem, and the index of the condition that it is in.
pub(crate) struct Blamed {
    pub(crate) index: usize,
    pub(crate) problem: Problem,
    /// Whether it is about a stage that leaves none of the counters out.
    pub(crate) has_counters: bool,
}
