//! All that there is to say of two conditions, on a kind and on a pasted object.

use jobcond::explain::{self, Explanation};
use jobcond::lint::{Finding, Fit, Linter, StageTrial, Target};
use jobcond::objects::{Object, Slip};
use jobcond::{Dialect, Error, ErrorKind, Limits, Options, Part, Rule, State, Verdict, unstable};
use jobcond_bindings::{clock, mistaken, to_json};
use serde::{Deserialize, Serialize};

use super::paste::{Paste, PastedObject};
use super::translations::Translations;
use super::{KindName, RULES};

#[derive(Deserialize)]
pub(crate) struct Trial {
    dialect: Dialect,
    /// A blank one is left out.
    success: String,
    failure: String,
    kind: Option<KindName>,
    /// Its place in the paste.
    object: usize,
}

#[derive(Serialize)]
struct Outcome {
    findings: Vec<Finding>,
    /// `None` if the conditions don't compile, or there are none.
    rule: Option<RuleOutcome>,
    /// Why they don't.
    error: Option<Error>,
}

#[derive(Serialize)]
struct RuleOutcome {
    /// `None` if the paste has no such object.
    judgement: Option<Judgement>,
    stages: Vec<StageOutcome>,
    translations: Translations,
    ast: String,
    bytecode: String,
}

#[derive(Serialize)]
struct StageOutcome {
    state: Option<State>,
    success: Option<bool>,
    failure: Option<bool>,
    fit: Fit,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Judgement {
    verdict: Option<Verdict<'static>>,
    error: Option<Error>,
    builtin_state: Option<State>,
    /// Why the verdict may not be to trust.
    doubts: Vec<Error>,
    explanations: Vec<Explanation>,
}

impl Trial {
    pub(crate) fn run(&self, paste: &Paste) -> String {
        let options = clock::options(Limits::default()).dialect(self.dialect);
        let linter = self.linter(&options);
        let object = paste.get(self.object);
        let compiled = self.rule(&options);
        to_json(&Outcome {
            findings: self.findings(&linter, object),
            error: compiled.as_ref().err().cloned(),
            rule: compiled.ok().map(|rule| RuleOutcome {
                judgement: object.map(|object| self.judge(&rule, object)),
                stages: linter
                    .try_on_life_cycle(&rule)
                    .unwrap_or_default()
                    .iter()
                    .map(StageOutcome::of)
                    .collect(),
                translations: Translations::of(&rule, self.kind.as_ref(), &options),
                ast: self.ast(&options),
                bytecode: unstable::rule_bytecode(&rule),
            }),
        })
    }

    fn condition(&self, half: Part) -> Option<&str> {
        let text = if half == Part::Success {
            &self.success
        } else {
            &self.failure
        };
        (!text.trim().is_empty()).then_some(text)
    }

    fn conditions(&self) -> impl Iterator<Item = (Part, &str)> {
        let halves = [Part::Success, Part::Failure].into_iter();
        halves.filter_map(|half| Some((half, self.condition(half)?)))
    }

    fn builtin_rule(&self) -> Option<&'static Rule> {
        let kind = self.kind.as_ref()?;
        RULES.get(&kind.group, &kind.name)
    }

    fn linter(&self, options: &Options) -> Linter {
        let target = match self.dialect {
            Dialect::Gjson => Target::Katib,
            Dialect::Argo => Target::Argo,
            _ => Target::Jobcond,
        };
        let linter = Linter::new().options(options.clone()).target(target);
        match &self.kind {
            Some(kind) => linter.kind(&kind.group, &kind.name),
            None => linter,
        }
    }

    fn findings(&self, linter: &Linter, object: Option<&PastedObject>) -> Vec<Finding> {
        let (success, failure) = (self.condition(Part::Success), self.condition(Part::Failure));
        match object {
            Some(object) => linter.conditions_on(success, failure, &object.document()),
            None => linter.conditions(success, failure),
        }
    }

    /// In the default dialect, the reason and the message are found as the kind's own rule finds them.
    fn rule(&self, options: &Options) -> Result<Rule, Error> {
        self.refuse_blank()?;
        let mut builder = Rule::builder().options(options.clone());
        if let Some(builtin) = self
            .builtin_rule()
            .filter(|_| self.dialect == Dialect::Jobcond)
        {
            for source in builtin
                .sources(Part::Reason)
                .chain(builtin.sources(Part::Message))
            {
                builder = builder.source(source.clone());
            }
        }
        if let Some(success) = self.condition(Part::Success) {
            builder = builder.success(success);
        }
        if let Some(failure) = self.condition(Part::Failure) {
            builder = builder.failure(failure);
        }
        builder.build()
    }

    /// Katib and Argo give a blank condition a meaning of their own, so no verdict here would be theirs.
    fn refuse_blank(&self) -> Result<(), Error> {
        let is_blank = |half| self.condition(half).is_none();
        let message = match self.dialect {
            Dialect::Gjson if is_blank(Part::Success) || is_blank(Part::Failure) => {
                "Type both conditions: for a blank one, Katib would take its default or refuse the Experiment."
            }
            Dialect::Argo if is_blank(Part::Success) => {
                "Type a success condition: without one, Argo's step succeeds at once."
            }
            _ if self.conditions().count() == 0 => "Type a success or a failure condition.",
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Rules, message))
    }

    fn judge(&self, rule: &Rule, pasted: &PastedObject) -> Judgement {
        let document = pasted.document();
        let verdict = rule.verdict(&document);
        let builtin = self
            .builtin_rule()
            .and_then(|rule| rule.verdict(&document).ok());
        let state = verdict.as_ref().ok().map(Verdict::state);
        Judgement {
            doubts: state.map_or_else(Vec::new, |state| doubts(rule, state, pasted)),
            error: verdict.as_ref().err().cloned(),
            verdict: verdict.ok().map(Verdict::into_owned),
            builtin_state: builtin.map(|verdict| verdict.state()),
            explanations: explain::rule(rule, &document),
        }
    }

    fn ast(&self, options: &Options) -> String {
        let outline = |(half, text)| {
            let outline = unstable::ast_outline(text, options).unwrap_or_default();
            format!("{half}:\n{outline}")
        };
        self.conditions()
            .map(outline)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

fn doubts(rule: &Rule, state: State, pasted: &PastedObject) -> Vec<Error> {
    let object = Object::new(pasted.document());
    let mut doubts = Vec::new();
    doubts.extend(Slip::misleading(&object, pasted.format, rule, state));
    if state == State::Running {
        doubts.extend(mistaken::check(object.document(), Some(rule)).err());
    }
    if let Some(warning) = pasted.warning {
        doubts.push(Error::new(ErrorKind::Document, warning.to_string()));
    }
    doubts
}

impl StageOutcome {
    fn of(trial: &StageTrial) -> Self {
        Self {
            state: trial.state(),
            success: trial.success_holds(),
            failure: trial.failure_holds(),
            fit: trial.fit(),
        }
    }
}
