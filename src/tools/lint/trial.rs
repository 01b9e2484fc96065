//! Shows how a rule, or one condition, fares at each stage of a kind's life cycle.

use serde::Serialize;

use super::analysis::read;
use super::halves::{Half, Halves};
use super::life_cycle::{LifeCycleRun, Samples};
use super::linter::Linter;
use super::setting::{LintConfig, Setting};
use super::target::Target;
use super::walk::walk;
use crate::compiler::Purpose;
use crate::document::json::Document;
use crate::kubernetes::kinds::Stage;
use crate::kubernetes::verdict::{Rule, State};
use crate::part::Part;

/// What a rule does at one stage. [`Linter::life_cycle`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StageTrial {
    stage: &'static Stage,
    state: Option<State>,
    success: Option<bool>,
    failure: Option<bool>,
    fit: Fit,
}

/// How a rule's verdict at a stage compares with the kind's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fit {
    /// It is the same.
    Right,
    /// It differs, but is a fair choice: the job is in trouble, or bound to end that way.
    Fair,
    /// It differs on the sample, but rests on what that leaves open, such as a label or the clock.
    Open,
    /// It differs, or the rule gives an error.
    Wrong,
}

impl StageTrial {
    /// The sample, with the state that it should have.
    pub fn stage(&self) -> &Stage {
        self.stage
    }

    /// The state that the rule gives the sample; `None` for an error.
    pub fn state(&self) -> Option<State> {
        self.state
    }

    /// Whether that half of the rule holds on the sample, by itself. `None` for an error, and for a
    /// part that is no condition.
    pub fn holds(&self, half: Part) -> Option<bool> {
        match Half::of(half)? {
            Half::Success => self.success,
            Half::Failure => self.failure,
        }
    }

    /// Whether the rule is right here.
    pub fn fit(&self) -> Fit {
        self.fit
    }
}

impl Linter {
    /// Tries a rule on each stage of the life cycle of the linter's kind. A kind that isn't built in has none.
    ///
    /// ```
    /// use jobcond::lint::{Fit, Linter};
    /// use jobcond::{Part, Rule};
    ///
    /// let rule = Rule::new(r#"condition("Complete")"#, "status.failed > 0")?;
    /// let trials = Linter::new().kind("batch", "Job").life_cycle(&rule);
    /// let first_wrong = trials.iter().find(|trial| trial.fit() == Fit::Wrong).unwrap();
    /// assert_eq!(first_wrong.stage().name(), "retrying");
    /// assert_eq!(first_wrong.holds(Part::Failure), Some(true));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn life_cycle(&self, rule: &Rule) -> Vec<StageTrial> {
        let Some(record) = self.config.default_setting().record else {
            return Vec::new();
        };
        let config = LintConfig {
            options: rule.chunk().options.clone(),
            ..self.config.clone()
        };
        let halves = Halves::from_fn(|half| HalfTrial::of(rule, half, &config));
        let stages = Samples::of(record).stages().enumerate();
        stages
            .map(|(index, stage)| trial(rule, &halves, index, stage))
            .collect()
    }
}

fn trial(
    rule: &Rule,
    halves: &Halves<HalfTrial>,
    index: usize,
    stage: &'static Stage,
) -> StageTrial {
    let sample = Document::known_valid(stage.json().as_bytes());
    let state = rule.verdict(&sample).ok().map(|verdict| verdict.state());
    let is_sure = |half: Half| halves.get(half).is_sure_at(index);
    let fit = match state {
        None => Fit::Wrong,
        Some(state) if state == stage.state() => Fit::Right,
        Some(state) if stage.may_count_as(state) => Fit::Fair,
        // Failure is tested first.
        Some(State::Failed) if is_sure(Half::Failure) => Fit::Wrong,
        Some(State::Succeeded) if Half::BOTH.into_iter().all(is_sure) => Fit::Wrong,
        // The ending is missed, whatever the other half does.
        Some(State::Running) if Half::for_state(stage.state()).is_some_and(is_sure) => Fit::Wrong,
        Some(_) => Fit::Open,
    };
    StageTrial {
        stage,
        state,
        success: halves.success.holds_on(&sample),
        failure: halves.failure.holds_on(&sample),
        fit,
    }
}

/// One half of a rule by itself.
struct HalfTrial {
    /// `None` if the rule lacks this half.
    alone: Option<Rule>,
    /// Of each of its conditions.
    answers: Vec<Option<StageAnswers>>,
}

impl HalfTrial {
    fn of(rule: &Rule, half: Half, config: &LintConfig) -> Self {
        let mut builder = Rule::builder().options(config.options.clone());
        let mut answers = Vec::new();
        for source in rule.sources(half.part()) {
            let setting = Setting::new(config, source.dialect(), Target::Jobcond, None);
            answers.push(StageAnswers::of(&setting, half, source.text()));
            builder = builder.source(source.clone());
        }
        Self {
            alone: builder.build().ok(),
            answers,
        }
    }

    fn holds_on(&self, sample: &Document<'_>) -> Option<bool> {
        match &self.alone {
            Some(rule) => Some(rule.verdict(sample).ok()?.is_finished()),
            None => Some(false),
        }
    }

    /// Whether a real job at this stage gets the sample's answer.
    fn is_sure_at(&self, stage: usize) -> bool {
        let answers = self.answers.iter().map(|answers| match answers {
            // What gjson misreads, it finds in no job.
            Some(answers) if answers.is_misread => Some(false),
            Some(answers) => answers.holds[stage].1,
            None => None,
        });
        let answers: Vec<_> = answers.collect();
        answers.contains(&Some(true)) || !answers.contains(&None)
    }
}

/// Whether one condition holds on a real job at each stage.
pub(crate) struct StageAnswers {
    /// The text is not in the dialect that will run it, and the answers are for what it means.
    pub(crate) is_misread: bool,
    /// `None` where that rests on something which the samples leave open.
    pub(crate) holds: Vec<(&'static Stage, Option<bool>)>,
}

impl StageAnswers {
    /// `None` if the kind has no life cycle, or the condition doesn't compile or has too many tests.
    pub(crate) fn of(setting: &Setting<'_>, half: Half, source: &str) -> Option<Self> {
        let read = read(
            setting,
            source,
            Purpose::Condition,
            Some(half),
            &mut Vec::new(),
        );
        let run = LifeCycleRun::of(&walk(read.cx, read.expr.as_ref()?))?;
        let stages = run.stages();
        Some(Self {
            is_misread: read.cx.read_as != setting.dialect,
            holds: stages
                .map(|(index, stage)| (stage, run.answer(index)))
                .collect(),
        })
    }
}
