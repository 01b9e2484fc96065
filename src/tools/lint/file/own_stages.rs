//! Holds a whole rule to its own stages.

use std::ops::Range;

use super::collector::FindingCollector;
use super::laid_rule::LaidKind;
use crate::document::json::Document;
use crate::document::yaml::{Node, Style};
use crate::kubernetes::kinds::Stage;
use crate::kubernetes::kinds::facts::STAGES;
use crate::kubernetes::verdict::{Rule, RuleSource, State};
use crate::part::Part;
use crate::tools::lint::analysis::read_quietly;
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::life_cycle::{LifeCycleRun, MOST_CONDITIONS, Trust, is_open_at};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rules::condition_status;
use crate::tools::lint::setting::{LintConfig, LintContext};
use crate::tools::lint::walk::walk;
use crate::tools::lint::wording::shown;

/// A stage at which the rule gives something else than is stated.
pub(super) struct Mismatch<'a> {
    pub(super) stage: &'a Stage,
    /// The condition that holds there although it shouldn't.
    pub(super) culprit: Option<&'a RuleSource>,
    /// With no place yet. `None` if it rests on what the stage leaves open.
    pub(super) problem: Option<Problem>,
}

/// A condition's answer at each stage; `None` past a limit.
type SourceRun<'a> = (&'a RuleSource, Option<Vec<Option<bool>>>);

pub(super) fn mismatches<'a>(
    rule: &'a Rule,
    stages: &'a [Stage],
    kind: &LaidKind,
    config: &LintConfig,
) -> Vec<Mismatch<'a>> {
    let run = |half: Half, source: &'a RuleSource| {
        let setting = &kind.setting(config, source.dialect());
        let read = read_quietly(LintContext::condition(setting, half, source.text()));
        Some(LifeCycleRun::of(read.cx, read.expr.as_ref()?, Trust::AsWritten).answers())
    };
    let runs_of = |half: Half| {
        let sources = rule.sources(half.part()).enumerate();
        let limited = |index, source| {
            (index < MOST_CONDITIONS)
                .then(|| run(half, source))
                .flatten()
        };
        sources
            .map(|(index, source)| (source, limited(index, source)))
            .collect()
    };
    let is_open = |part: Part, stage: usize| {
        rule.sources(part).any(|source| {
            let setting = kind.setting(config, source.dialect());
            let read = read_quietly(LintContext::value(&setting, source.text()));
            read.expr
                .as_ref()
                .is_some_and(|expr| is_open_at(&walk(read.cx, expr), stage))
        })
    };

    // Most rules fit their stages, and need no more than a verdict for each.
    let mut runs = None;
    let mut mismatches = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        let mismatch = |problem| Mismatch {
            stage,
            culprit: None,
            problem,
        };
        match rule.verdict(&Document::known_valid(stage.json().as_bytes())) {
            Err(error) => {
                let gives = format!("an error: {}", error.message());
                mismatches.push(mismatch(Some(problem(stage, &gives, MEND_EITHER))));
            }
            Ok(verdict) if verdict.state() != stage.state() => {
                let runs = runs.get_or_insert_with(|| Halves::from_fn(runs_of));
                mismatches.push(wrong_state(stage, index, verdict.state(), runs));
            }
            Ok(verdict) => {
                let texts = [
                    (Part::Reason, stage.reason(), verdict.reason()),
                    (Part::Message, stage.message(), verdict.message()),
                ];
                let wrong = texts.into_iter().find_map(|(part, stated, given)| {
                    let stated = stated.filter(|&it| it != given.unwrap_or_default())?;
                    (!is_open(part, index)).then(|| wrong_text(stage, part, stated, given))
                });
                mismatches.extend(wrong.map(Some).map(mismatch));
            }
        }
    }
    mismatches
}

const MEND_EITHER: &str = "mend the rule, or the stage";

fn problem(stage: &Stage, gives: &str, help: impl Into<String>) -> Problem {
    let name = shown(stage.name());
    Problem::new(
        0..0,
        format!("at the stage `{name}` the rule gives {gives}"),
        help,
    )
}

fn wrong_text(stage: &Stage, part: Part, stated: &str, given: Option<&str>) -> Problem {
    let given = match given {
        Some(given) => format!("the {part} `{}`", shown(given)),
        None => format!("no {part}"),
    };
    problem(
        stage,
        &format!("{given}, not `{}`", shown(stated)),
        MEND_EITHER,
    )
}

fn wrong_state<'a>(
    stage: &'a Stage,
    index: usize,
    given: State,
    runs: &Halves<Vec<SourceRun<'a>>>,
) -> Mismatch<'a> {
    let due = Half::for_state(stage.state());
    let answer = |(_, answers): &SourceRun<'_>| answers.as_ref()?[index];
    // Failure is tested first, so only it can get in the way of another ending.
    let in_the_way: &[Half] = match stage.state() {
        State::Running => &[Half::Failure, Half::Success],
        State::Succeeded => &[Half::Failure],
        State::Failed => &[],
    };
    for &half in in_the_way {
        if let Some((source, _)) = runs.get(half).iter().find(|run| answer(run) == Some(true)) {
            let gives = format!("{}, not {}", half.state(), stage.state());
            let help = format!(
                "`{}` holds there; {MEND_EITHER}",
                shown(source.text().trim())
            );
            return Mismatch {
                stage,
                culprit: Some(source),
                problem: Some(problem(stage, &gives, help)),
            };
        }
    }
    let is_missed = |&half: &Half| runs.get(half).iter().all(|run| answer(run) == Some(false));
    let problem = due.filter(is_missed).map(|half| {
        let help = match runs.get(half)[..] {
            [] => format!("give the rule a `{}`", half.name()),
            _ => format!(
                "its {} condition doesn't hold there; {MEND_EITHER}",
                half.name()
            ),
        };
        problem(stage, &format!("{given}, not {}", half.state()), help)
    });
    Mismatch {
        stage,
        culprit: None,
        problem,
    }
}

/// For the stage of a new object, which the file doesn't have. It goes at the condition.
pub(super) fn on_new_object(stage: &Stage, half: Half, span: impl Into<Range<usize>>) -> Problem {
    Problem::new(
        span,
        format!(
            "this holds at the stage `{}`, with no `status` yet, so a new object has {} at once",
            stage.name(),
            half.state()
        ),
        format!(
            "test for a state that means {}; if the kind has no `status`, say so with a stage that has none",
            half.name()
        ),
    )
}

/// Reports each `status: True` of a condition, which YAML takes for a boolean. Tells whether there were any.
pub(super) fn report_boolean_statuses(
    rule: Node<'_>,
    collector: &mut FindingCollector<'_>,
) -> bool {
    let lists = rule
        .items_of(STAGES)
        .filter_map(|it| it.get("object")?.get("status")?.get("conditions"));
    let mut has_reported = false;
    for status in lists
        .flat_map(Node::items)
        .filter_map(|it| it.get("status"))
    {
        let meant = match (status.style(), status.string()) {
            (Some(Style::Plain), Some("True" | "true")) => "'True'",
            (Some(Style::Plain), Some("False" | "false")) => "'False'",
            _ => continue,
        };
        let message = "YAML takes this for a boolean, but a condition's status is text";
        let problem = Problem::new(status.span(), message, format!("write `{meant}`"));
        let finding = condition_status::RULE.finding(problem.with_fix(status.span(), meant));
        has_reported |= !collector.is_allowed(None, &finding);
        collector.add(None, finding);
    }
    has_reported
}
