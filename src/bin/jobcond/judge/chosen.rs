//! The rule that one kind is judged by, and the warnings that only its objects can bring out.

use jobcond::Overlay;
use jobcond::lint::Misreadings;
use jobcond::{Options, Part, Rule, State, Verdict};

use super::hold_ups::HoldUps;
use crate::input::PlacedObject;
use crate::lint::warn;
use crate::output::Console;

pub(super) struct ChosenRule {
    pub(super) rule: Rule,
    /// The built-in rule, if the user's conditions took the place of some of it.
    replaced: Option<Rule>,
    /// The outcomes that the rule has been seen to hide. Each is told once.
    hidden: Vec<State>,
    /// For each of the user's conditions.
    misreadings: Vec<(Part, Misreadings)>,
    hold_ups: Option<HoldUps>,
}

const HALVES: [Part; 2] = [Part::Success, Part::Failure];

impl ChosenRule {
    pub(super) fn new(rule: Rule, builtin: Option<&Rule>, options: &Options) -> Self {
        let mut misreadings = Vec::new();
        let mut keeps_builtin = true;
        for part in HALVES {
            let own: Vec<_> = builtin
                .into_iter()
                .flat_map(|builtin| builtin.sources(part))
                .collect();
            keeps_builtin &= own
                .iter()
                .all(|&source| rule.sources(part).any(|kept| kept == source));
            for source in rule.sources(part).filter(|source| !own.contains(source)) {
                let options = options.clone().dialect(source.dialect());
                misreadings.push((part, Misreadings::of(source.text(), &options)));
            }
        }
        Self {
            replaced: if keeps_builtin {
                None
            } else {
                builtin.cloned()
            },
            rule,
            hidden: Vec::new(),
            misreadings,
            hold_ups: None,
        }
    }

    /// Hold-ups stand in the way of the built-in success, and say nothing of a user's own.
    pub(super) fn with_hold_ups(mut self, hold_ups: Option<HoldUps>) -> Self {
        let keeps_success = self.replaced.as_ref().is_none_or(|builtin| {
            builtin.sources(Part::Success).next() == self.rule.sources(Part::Success).next()
        });
        if keeps_success {
            self.hold_ups = hold_ups;
        }
        self
    }

    /// Warns if `verdict`, which this rule gave, may not be what the user meant.
    pub(super) fn review(
        &mut self,
        object: &PlacedObject<'_>,
        verdict: &Verdict<'_>,
        overlay: &Overlay,
        console: &mut Console,
    ) {
        for (part, misreadings) in &mut self.misreadings {
            for finding in misreadings.shown_by(object.document()) {
                warn(finding.with_origin(part.name()), console);
            }
        }
        if !verdict.is_finished()
            && let Some(hold_ups) = &mut self.hold_ups
        {
            hold_ups.review(object, console);
        }
        // Failing a job that the built-in rule lets pass hides nothing.
        if verdict.state() != State::Failed
            && !self.hidden.contains(&State::Failed)
            && let Some(builtin) = &self.replaced
            && let Ok(real) = builtin.verdict(object.document())
            && real.is_finished()
            && real.state() != verdict.state()
            && !self.hidden.contains(&real.state())
        {
            self.hidden.push(real.state());
            console.warn(&hidden_outcome(object, verdict.state(), &real, overlay));
        }
    }
}

fn hidden_outcome(
    object: &PlacedObject<'_>,
    given: State,
    real: &Verdict<'_>,
    overlay: &Overlay,
) -> String {
    let (part, is_from_flag) = match real.state() {
        State::Failed => (Part::Failure, overlay.failure.is_some()),
        State::Succeeded | State::Running => (Part::Success, overlay.success.is_some()),
    };
    let reason = match real.reason() {
        Some(reason) => format!(" ({reason})"),
        None => String::new(),
    };
    let cause = if is_from_flag {
        format!("`--{part}` replaces the built-in {part}, and `--or-{part}` would add to it")
    } else if part == Part::Success && overlay.awaited.is_some() {
        "what `--for` asks for doesn't hold".to_owned()
    } else {
        format!("its rule in `--rules` replaces the built-in one, {part} and all")
    };
    format!(
        "{object} has {}{reason} by the built-in rule, but is {given} here: {cause}",
        real.state()
    )
}
