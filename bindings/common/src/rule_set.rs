//! Rules by kind, together with the rules for causes.

use std::sync::OnceLock;

use jobcond::causes::{Cause, CauseRules, Evidence};
use jobcond::objects::{self, Object};
use jobcond::{Error, ErrorKind, Limits, RuleSet, RuleSource};
use serde::Deserialize;

use crate::compiled::rule_of;
use crate::{RuleOrSet, clock, document};

/// All that makes a set: the built-in rules or none, and each layer over those before it.
#[derive(Deserialize)]
pub struct RuleSetDefinition {
    builtin: bool,
    #[serde(default)]
    layers: Vec<Layer>,
    #[serde(default)]
    limits: Limits,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Layer {
    File {
        text: String,
        name: Option<String>,
    },
    Rule {
        group: String,
        kind: String,
        sources: Vec<RuleSource>,
    },
}

/// A set, with the limits for its documents.
pub struct CompiledRuleSet {
    #[expect(missing_docs)]
    pub rules: RuleSet,
    #[expect(missing_docs)]
    pub limits: Limits,
    causes_of_files: CauseRules,
    /// Compiled on first use, as most hosts want only verdicts.
    cause_rules: OnceLock<Result<CauseRules, Error>>,
}

impl RuleSetDefinition {
    /// # Errors
    /// The first thing that is wrong in a layer, with its place.
    pub fn compile(self) -> Result<CompiledRuleSet, Error> {
        let options = clock::options(self.limits);
        let mut rules = if self.builtin {
            RuleSet::builtin_with(&options)
        } else {
            RuleSet::new()
        };
        let mut causes_of_files = CauseRules::new();
        for layer in self.layers {
            match layer {
                Layer::File { text, name } => {
                    let named = |error: Error| match &name {
                        Some(name) => error.with_origin(name),
                        None => error,
                    };
                    rules.merge(RuleSet::from_yaml(&text, &options).map_err(named)?);
                    causes_of_files.merge(CauseRules::from_yaml(&text, &options).map_err(named)?);
                }
                Layer::Rule {
                    group,
                    kind,
                    sources,
                } => {
                    check_group(&group)?;
                    check_case(&group, &kind, &rules)?;
                    rules.insert(&group, &kind, rule_of(sources, self.limits)?)?;
                }
            }
        }
        Ok(CompiledRuleSet {
            rules,
            limits: self.limits,
            causes_of_files,
            cause_rules: OnceLock::new(),
        })
    }
}

/// A rule for an `apiVersion` would never be picked.
fn check_group(group: &str) -> Result<(), Error> {
    if group != "v1" && !group.contains('/') {
        return Ok(());
    }
    let help = format!("pass {:?}", objects::api_group(group));
    Err(Error::new(ErrorKind::Rules, "a group has no version").with_help(help))
}

/// A rule for `job` would never be picked, and Jobs would keep the rule that it was meant to replace.
fn check_case(group: &str, kind: &str, rules: &RuleSet) -> Result<(), Error> {
    if rules.get(group, kind).is_some() {
        return Ok(());
    }
    let meant = rules.iter().find(|(known_group, known_kind, _)| {
        known_group.eq_ignore_ascii_case(group) && known_kind.eq_ignore_ascii_case(kind)
    });
    let Some((group, kind, _)) = meant else {
        return Ok(());
    };
    let error = Error::new(ErrorKind::Rules, "a group and a kind are case-sensitive");
    Err(error.with_help(format!("pass {group:?} and {kind:?}")))
}

impl CompiledRuleSet {
    #[expect(missing_docs)]
    pub fn rule_or_set(&self) -> RuleOrSet<'_> {
        RuleOrSet::Set(&self.rules)
    }

    /// Why a workload is held up or has failed. Each of `related` is an object, a List or a watch event.
    ///
    /// # Errors
    /// If a document is malformed, an object has no kind, or the workload's kind has no rule.
    pub fn causes(&self, workload: &[u8], related: &[&[u8]]) -> Result<Vec<Cause>, Error> {
        let workload = Object::new(document::parse(workload, &self.limits)?);
        let verdict = self.rule_or_set().verdict(workload.document())?;
        let mut evidence = Evidence::with_limits(&self.limits);
        for (position, json) in related.iter().enumerate() {
            self.add_evidence(json, &mut evidence)
                .map_err(|error| error.with_origin(format!("related[{position}]")))?;
        }
        self.cause_rules()?.causes(&workload, &verdict, &evidence)
    }

    fn add_evidence(&self, json: &[u8], evidence: &mut Evidence) -> Result<(), Error> {
        for object in objects::open(&document::parse(json, &self.limits)?) {
            let object = object?;
            // It would count for nothing, and a cause would be missed in silence.
            if object.kind().is_none() {
                let message = "an object has no `kind`, so it can't be told for a Pod or an Event";
                return Err(Error::new(ErrorKind::Document, message).with_help(
                    "pass the List that it came in, or set its `apiVersion` and `kind`",
                ));
            }
            evidence.add(&object)?;
        }
        Ok(())
    }

    fn cause_rules(&self) -> Result<&CauseRules, Error> {
        let rules = self.cause_rules.get_or_init(|| {
            let mut rules = CauseRules::builtin_with(&clock::options(self.limits))?;
            rules.merge(self.causes_of_files.clone());
            Ok(rules)
        });
        rules.as_ref().map_err(Error::clone)
    }
}
