//! Sets up the library's judge from the command line, and prints what casts doubt on its answers.

mod args;
mod files;
mod met;

use std::fmt::Display;
use std::sync::Arc;

use jobcond::causes::Evidence;
use jobcond::diagnosis::{Basis, Diagnoses, Gap, Judge, Provenance, Warning};
use jobcond::lint::resolve_kind;
use jobcond::objects::Object;
use jobcond::{Diagnosis, Error, ErrorKind, Options, Overlay, Rule, State, Verdict};

use crate::input::PlacedObject;
use crate::lint::Warnings;
use crate::output::Console;
pub(crate) use args::JudgeArgs;
pub(crate) use files::RuleFilesArgs;
use met::MetKind;

const RULE_HELP: &str = "pass `--success EXPR` and `--failure EXPR`, or `--rules FILE`";
const NO_KIND_HELP: &str = "name it with `--kind`, as in `--kind batch/Job`, \
    or pass `--success EXPR` and `--failure EXPR`";

/// A [`Judge`], and what has been said so far, so that no warning is repeated.
pub(crate) struct Reviewer {
    judge: Judge,
    overlay: Overlay,
    options: Options,
    findings: Warnings,
    /// One for each of the set's records that has been met, so there are few.
    met: Vec<MetKind>,
    /// A wait in a cluster tells of all causes in another way.
    pub(crate) tells_hold_ups: bool,
}

impl Reviewer {
    pub(crate) fn new(
        args: &JudgeArgs,
        options: &Options,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let overlay = args.overlay();
        let rules = args.rules.load(options, Some(console))?;
        let mut judge = Judge::new(rules.clone())
            .with_overlay(overlay.clone(), options)
            .map_err(|error| overlay.with_better_help(error, options))?;
        if let Some(name) = &args.kind {
            let (group, kind) = resolve_kind(name, &rules, &[])?;
            judge = judge.with_default_kind(group, kind);
        }
        Ok(Self {
            findings: Warnings::new(&overlay, &rules, options, console),
            judge,
            overlay,
            options: options.clone(),
            met: Vec::new(),
            tells_hold_ups: true,
        })
    }

    pub(crate) fn judge(&self) -> &Judge {
        &self.judge
    }

    /// `object`, with the kind of `--kind` unless it states another.
    pub(crate) fn with_default_kind<'d>(&self, object: PlacedObject<'d>) -> PlacedObject<'d> {
        PlacedObject::new(self.judge.typed((*object).clone()), object.place)
    }

    /// The verdict on an object, with the rule that gave it. An error says which object it is about.
    pub(crate) fn rule_and_verdict<'d>(
        &mut self,
        object: &PlacedObject<'d>,
        console: &mut Console,
    ) -> Result<(Rule, Verdict<'d>), Error> {
        // A stream tells its doubts when it knows that no more of the document is coming.
        let provenance = Provenance {
            doubts: Vec::new(),
            ..object.place.provenance()
        };
        let met = self.meet(object, console);
        let judgement = self.judge.judge(object, &provenance).map_err(with_help)?;
        self.review(met, object, object, &judgement.warnings, console);
        if self.tells_hold_ups {
            if judgement.basis == Basis::Convention {
                self.met[met].tell_of_convention(object, console);
            }
            self.met[met].tell_hold_ups(object, &judgement.causes, console);
        }
        Ok((judgement.rule, judgement.verdict))
    }

    /// Prints all that was found but the workloads, and gives those.
    pub(crate) fn workloads_of(
        &mut self,
        found: Diagnoses,
        evidence: &Evidence,
        console: &mut Console,
    ) -> Vec<Diagnosis> {
        for error in found.errors {
            console.error(&with_help(error));
        }
        for diagnosis in &found.workloads {
            let Some(object) = diagnosis.id.and_then(|id| evidence.get(id)) else {
                continue;
            };
            let subject = format!(
                "{}: {diagnosis}",
                diagnosis.place.as_deref().unwrap_or_default()
            );
            let met = self.meet(&object, console);
            self.review(met, &object, &subject, &diagnosis.warnings, console);
        }
        for gap in found.gaps {
            let help = match gap {
                Gap::NoRule(_) => RULE_HELP,
                _ => "`kubectl get jobs,pods,events -o json` gives all three",
            };
            console.warn(&format!("{gap}; {help}"));
        }
        found.workloads
    }

    /// The place of the object's kind in `met`. The conditions are linted for each new kind.
    fn meet(&mut self, object: &Object<'_>, console: &mut Console) -> usize {
        let rules = self.judge.rules();
        let record = rules.kind_of(object);
        let is_met =
            |met: &MetKind| met.record.as_ref().map(Arc::as_ptr) == record.map(Arc::as_ptr);
        if let Some(index) = self.met.iter().position(is_met) {
            return index;
        }
        let exact = record.filter(|record| !record.is_wildcard());
        if let Some(record) = exact.filter(|_| !self.overlay.is_empty()) {
            let (group, kind) = (record.group(), record.name());
            if let Some(base) = rules.get(group, kind) {
                self.findings
                    .meet(&self.overlay, group, kind, base, console);
            }
        }
        let mut met = MetKind::new(record.cloned());
        if let Ok(rule) = self.judge.rule_for(object.group(), object.kind()) {
            met.look_for_misreadings(&rule, self.judge.basis(object), &self.options);
        }
        self.met.push(met);
        self.met.len() - 1
    }

    /// Warns if the verdict on `object` may not be what the user meant.
    fn review(
        &mut self,
        met: usize,
        object: &Object<'_>,
        subject: &dyn Display,
        warnings: &[Warning],
        console: &mut Console,
    ) {
        let met = &mut self.met[met];
        met.tell_misreadings(object.document(), console);
        for warning in warnings {
            match warning {
                Warning::HiddenOutcome { hidden, .. } => {
                    if met.is_news(hidden.state()) {
                        let why = why_hidden(hidden.state(), &self.overlay);
                        console.warn(&format!("{subject}: {warning}: {why}"));
                    }
                }
                // What hid the evidence has been reported once, for all workloads.
                _ if warning.is_about_causes() => {}
                _ => console.warn(&format!("{subject}: {warning}")),
            }
        }
    }
}

/// Names the option that hides an outcome.
fn why_hidden(hidden: State, overlay: &Overlay) -> String {
    let (half, flag) = match hidden {
        State::Failed => ("failure", &overlay.failure),
        State::Succeeded | State::Running => ("success", &overlay.success),
    };
    if flag.is_some() {
        format!("`--{half}` replaces the built-in {half}, and `--or-{half}` would add to it")
    } else if hidden == State::Succeeded && overlay.awaited.is_some() {
        "what `--for` asks for doesn't hold".to_owned()
    } else {
        format!("its rule file replaces the built-in {half}")
    }
}

/// Names the options that give an object a rule.
fn with_help(error: Error) -> Error {
    match error.kind() {
        ErrorKind::NoRule if error.message().ends_with("no rule can be picked for it") => {
            error.with_help(NO_KIND_HELP)
        }
        ErrorKind::NoRule => error.with_help(format!(
            "{RULE_HELP}; `jobcond rules` shows the built-in ones"
        )),
        _ => error,
    }
}
