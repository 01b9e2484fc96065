//! A condition that a limit keeps from being run on its life cycle.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::life_cycle::{LifeCycleRun, Limit, MOST_CONDITIONS, Trust};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule, WalkedCondition};

pub(crate) static RULE: LintRule = LintRule {
    name: "not-run",
    severity: Severity::Warning,
    hooks: &[Hook::Together(check)],
};

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    let conditions = || all.halves.success.iter().chain(&all.halves.failure);
    let mut problems: Vec<_> = conditions()
        .filter_map(|condition| Some(blame(condition, &limit_of(condition)?)))
        .collect();
    // The last ones may be inherited, and then have no place in the file.
    if conditions().any(|it| it.index >= MOST_CONDITIONS)
        && let Some(first) = conditions().min_by_key(|it| it.index)
        && first.facts.cx.setting.has_life_cycle()
    {
        problems.push(blame(first, &Limit::Conditions));
    }
    problems
}

fn limit_of(condition: &WalkedCondition<'_>) -> Option<Limit> {
    let facts = &condition.facts;
    let limit = condition.life_cycle()?.limit.clone();
    // Held to its own stages, it runs tests that other samples leave open.
    if limit.is_none() && facts.cx.setting.has_own_stages {
        return LifeCycleRun::of(facts.cx, facts.expr, Trust::AsWritten).limit;
    }
    limit
}

fn blame(condition: &WalkedCondition<'_>, limit: &Limit) -> Blamed {
    let cx = condition.facts.cx;
    let what = match limit {
        Limit::Conditions => "not every condition was run on",
        Limit::Tests => "this was not run on",
        _ => "this was not run on all of",
    };
    let kind = cx.setting.kind_name();
    let message = format!("{what} the life cycle of {kind}, as {limit}");
    let help = match limit {
        Limit::Conditions => "it may hold too early or never; join some conditions with `||`",
        _ => "it may hold too early or never; simplify it, or lint its parts one by one",
    };
    condition.blame(Problem::new(trimmed_span(cx.source), message, help))
}
