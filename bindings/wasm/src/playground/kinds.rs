//! A kind of a rule set, with its samples and its conditions.

use jobcond::diagnosis::Basis;
use jobcond::export::{self, Language};
use jobcond::kinds::Kind;
use jobcond::objects::qualified_kind;
use jobcond::{Dialect, Options, Part, Rule, RuleSet, State};
use jobcond_bindings::to_json;
use serde::{Deserialize, Serialize};

use super::layout::laid_out;

/// Any kind, with a rule or not.
#[derive(Deserialize, Serialize, PartialEq)]
pub(crate) struct KindName {
    pub(crate) group: String,
    pub(crate) name: String,
}

/// As much as a menu needs. Its group and its name may be wildcards.
#[derive(Serialize, PartialEq)]
pub(super) struct ListedKind {
    #[serde(flatten)]
    name: KindName,
    title: String,
}

#[derive(Serialize)]
struct Description<'k> {
    #[serde(flatten)]
    listed: ListedKind,
    /// `None` if it has stages, but no rule.
    basis: Option<Basis>,
    stages: Vec<Sample<'k>>,
    conditions: InEachDialect,
}

#[derive(Serialize)]
struct Sample<'k> {
    name: &'k str,
    state: State,
    json: &'k str,
}

/// `None` where the dialect can't say the rule.
#[derive(Serialize)]
struct InEachDialect {
    jobcond: Option<Conditions>,
    gjson: Option<Conditions>,
    argo: Option<Conditions>,
}

/// A half that the rule lacks is empty.
#[derive(Serialize)]
struct Conditions {
    success: String,
    failure: String,
}

impl ListedKind {
    pub(super) fn of(kind: &Kind) -> Self {
        Self {
            name: KindName {
                group: kind.group().to_owned(),
                name: kind.name().to_owned(),
            },
            title: qualified_kind(kind.group(), kind.name()).into_owned(),
        }
    }
}

impl KindName {
    /// The record that `rules` have for it, which may be a wildcard's. It is null with no rule and no stages.
    pub(crate) fn describe(&self, rules: &RuleSet) -> String {
        let rule = rules.get(&self.group, &self.name);
        let record = rules.kind(&self.group, &self.name);
        // Any kind has the stage of a new object.
        let record = record.filter(|kind| rule.is_some() || kind.life_cycle().len() > 1);
        let said_in = |dialect, language| Conditions::of(rule?, dialect, language);
        to_json(&record.map(|kind| Description {
            listed: ListedKind::of(kind),
            basis: rules.basis(&self.group, &self.name),
            stages: samples(kind),
            conditions: InEachDialect {
                jobcond: said_in(Dialect::Jobcond, Language::Jobcond).map(Conditions::laid_out),
                gjson: said_in(Dialect::Gjson, Language::Gjson),
                argo: said_in(Dialect::Argo, Language::Argo),
            },
        }))
    }
}

fn samples(kind: &Kind) -> Vec<Sample<'_>> {
    let samples = kind.life_cycle().iter().map(|stage| Sample {
        name: stage.name(),
        state: stage.state(),
        json: stage.json(),
    });
    samples.collect()
}

impl Conditions {
    fn of(rule: &Rule, dialect: Dialect, language: Language) -> Option<Self> {
        Some(Self {
            success: one_condition(rule, Part::Success, dialect, language)?,
            failure: one_condition(rule, Part::Failure, dialect, language)?,
        })
    }

    fn laid_out(self) -> Self {
        Self {
            success: laid_out(self.success),
            failure: laid_out(self.failure),
        }
    }
}

/// A half may have added conditions, each in a dialect of its own, and the page has one editor for it.
fn one_condition(rule: &Rule, half: Part, dialect: Dialect, language: Language) -> Option<String> {
    let translated = |text: &str, from, to| {
        let translation = export::condition(text, Some(half), to, &Options::new().dialect(from));
        Some(translation.ok()?.text().to_owned())
    };
    match rule.sources(half).collect::<Vec<_>>()[..] {
        [] => Some(String::new()),
        [only] if only.dialect() == dialect => Some(only.text().to_owned()),
        [only] => translated(only.text(), only.dialect(), language),
        ref several => {
            let mut ways = Vec::new();
            for source in several {
                let plain = translated(source.text(), source.dialect(), Language::Jobcond)?;
                ways.push(format!("({plain})"));
            }
            translated(&ways.join(" || "), Dialect::Jobcond, language)
        }
    }
}
