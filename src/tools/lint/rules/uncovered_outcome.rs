//! An ending that neither condition covers.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::life_cycle::{Alternative, Samples};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::{AllConditions, Blamed, Extent, Hook, LintRule, WalkedCondition};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::target::Target;

pub(super) static RULE: LintRule = LintRule {
    name: "uncovered-outcome",
    severity: Severity::Warning,
    summary: "An ending that neither condition covers",
    details: "A job that ends in a way that neither condition matches counts as running for ever. An\n\
        Argo Workflow, for one, can end in `Error` as well as `Failed`. A rule or a `--failure`\n\
        takes the place of the built-in one, so a deadline by itself hides every real failure;\n\
        `--or-failure` adds to it instead. This needs a built-in kind.",
    flagged: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase == "Failed"'"#,
    fixed: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase in ["Failed", "Error"]'"#,
    hooks: &[Hook::Together(check)],
};

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    Half::BOTH
        .into_iter()
        .filter_map(|half| check_half(all, half))
        .collect()
}

fn check_half(all: &AllConditions<'_>, half: Half) -> Option<Blamed> {
    let own = all.halves.get(half);
    let others = all.halves.get(half.other());
    let first = own.first().or(others.first())?;
    let setting = first.facts.cx.setting;
    let samples = Samples::of(setting.record?);
    // Some kinds never fail.
    if !samples.stages().any(|stage| stage.state() == half.state()) {
        return None;
    }
    // Where only a list of conditions tells the outcome, Argo has no way to cover it.
    if setting.target == Target::Argo && setting.selector_of_states(half).is_none() {
        return None;
    }
    let kind = setting.kind_name();
    let outcome = half.name();

    let message = if own.is_empty() {
        if all.extent != Extent::WholeRule {
            return None;
        }
        let state = half.state();
        format!(
            "this rule replaces the built-in one and has no {outcome} condition, so no {kind} is ever {state}"
        )
    } else if own.iter().all(is_deadline) && all.extent != Extent::Part {
        format!("this goes by the clock alone, so the {kind}'s own {outcome} is missed")
    } else if others.is_empty() && all.extent != Extent::WholeRule {
        return None;
    } else {
        let mut missed = samples.stages().enumerate().filter(|&(index, stage)| {
            stage.state() == half.state()
                && Half::BOTH.iter().all(|&either| all.misses(either, index))
        });
        let stage = samples.describe(missed.next()?.0);
        let more = match missed.count() {
            0 => String::new(),
            1 => ", nor at one other ending".to_owned(),
            count => format!(", nor at {count} other endings"),
        };
        format!(
            "neither condition holds at the stage {stage}{more}, so the {kind} would seem to run for ever"
        )
    };
    let span = trimmed_span(first.facts.cx.source);
    Some(first.blame(Problem::new(span, message, help(setting, half, all.extent))))
}

fn is_deadline(condition: &WalkedCondition<'_>) -> bool {
    let run = condition.life_cycle();
    run.is_some_and(|run| run.alternatives.iter().all(Alternative::is_deadline))
}

fn help(setting: &Setting<'_>, half: Half, extent: Extent) -> String {
    let outcome = half.name();
    let mut help = match setting.builtin(half) {
        Some(builtin) => format!("cover it too: `{builtin}`"),
        None => format!("add it to the {outcome} condition"),
    };
    if setting.target == Target::Jobcond && extent != Extent::WholeRule {
        help += &format!("; `check --or-{outcome}` adds a condition to the built-in one");
    }
    help
}
