//! Sets of rules and causes, from definitions that a host can keep and compile again.

use jobcond::{Error, Limits, RuleSet, RuleSource};
use serde::Deserialize;

use crate::compiled::rule_of;
use crate::{RuleOrSet, clock};

/// All that makes a set: the built-in rules or only their causes, and each layer over those before it.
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
#[expect(missing_docs)]
pub struct CompiledRuleSet {
    pub rules: RuleSet,
    pub limits: Limits,
}

impl RuleSetDefinition {
    /// # Errors
    /// The first thing that is wrong in a layer, with its place.
    pub fn compile(self) -> Result<CompiledRuleSet, Error> {
        let options = clock::options(self.limits);
        let mut rules = RuleSet::builtin_with(&options);
        if !self.builtin {
            // What is known of any kind, such as where its times are, stays.
            let builtin = rules.clone();
            rules.retain(|kind| builtin.basis(kind.group(), kind.name()).is_none());
        }
        for layer in self.layers {
            match layer {
                Layer::File { text, name } => {
                    let named = |error: Error| match name {
                        Some(name) => error.with_origin(name),
                        None => error,
                    };
                    rules.merge(RuleSet::from_yaml(&text, &options).map_err(named)?);
                }
                Layer::Rule {
                    group,
                    kind,
                    sources,
                } => rules.insert(&group, &kind, rule_of(sources, self.limits)?)?,
            }
        }
        Ok(CompiledRuleSet {
            rules,
            limits: self.limits,
        })
    }
}

impl CompiledRuleSet {
    #[expect(missing_docs)]
    pub fn rule_or_set(&self) -> RuleOrSet<'_> {
        RuleOrSet::Set(&self.rules)
    }

    /// Each group and kind that has a rule. None is compiled for this.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rules.kinds().map(|kind| (kind.group(), kind.name()))
    }
}
