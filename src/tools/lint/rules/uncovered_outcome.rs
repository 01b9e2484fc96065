//! An ending that neither condition covers.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::life_cycle::Alternative;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::{AllConditions, Blamed, Extent, Hook, LintRule, WalkedCondition};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::target::Target;

pub(crate) static RULE: LintRule = LintRule {
    name: "uncovered-outcome",
    severity: Severity::Warning,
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
    let first = own.first()?;
    let setting = first.facts.cx.setting;
    let samples = setting.samples();
    // Some kinds never fail.
    let has_such_ending = samples.stages().any(|(_, it)| it.state() == half.state());
    if !has_such_ending || own.iter().all(WalkedCondition::says_never) {
        return None;
    }
    // Where only a list of conditions tells the outcome, Argo has no way to cover it.
    if setting.target == Target::Argo && setting.selector_of_states(half).is_none() {
        return None;
    }
    let kind = setting.kind_name();
    let outcome = half.name();

    let message = if own.iter().all(is_deadline) && all.extent != Extent::Part {
        format!("this goes by the clock alone, so the {kind}'s own {outcome} is missed")
    } else if others.is_empty() && all.extent != Extent::WholeRule {
        return None;
    } else {
        let mut missed = samples.stages().filter(|&(index, stage)| {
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
    let mut help = match setting.model(half) {
        Some(model) => format!("cover it too: `{model}`"),
        None => format!("add it to the {outcome} condition"),
    };
    if setting.target == Target::Jobcond && extent != Extent::WholeRule {
        let one = if setting.has_builtin_rule() {
            "the built-in one"
        } else {
            "your rule"
        };
        help += &format!("; `check --or-{outcome}` adds a condition to {one}");
    }
    help
}
