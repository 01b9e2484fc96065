//! What an item of `rules` comes to once it is laid over the linter's rules.

use std::rc::Rc;
use std::sync::Arc;

use crate::kubernetes::kinds::facts::{FactsJson, STAGES};
use crate::kubernetes::kinds::{self, Kind};
use crate::kubernetes::verdict::Rule;
use crate::options::Dialect;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::life_cycle::Samples;
use crate::tools::lint::setting::{LintConfig, Setting};
use crate::tools::lint::target::Target;

/// The kind of a rule, with all that is then known of it.
pub(super) struct LaidKind {
    samples: Rc<Samples>,
    has_own_stages: bool,
}

impl LaidKind {
    /// `facts` must have been checked.
    pub(super) fn new(config: &LintConfig, written: KindName<'_>, facts: FactsJson) -> Self {
        let has_own_stages = facts.contains_key(STAGES);
        let builtin = kinds::in_any_case(written.group, written.kind);
        let KindName { group, kind } = builtin.map_or(written, KindName::of);
        let beneath = config.rules.kind(group, kind);
        let record = match beneath.filter(|it| KindName::of(it) == KindName::new(group, kind)) {
            Some(beneath) if facts.is_empty() => beneath.clone(),
            beneath => {
                let mut all = beneath.map(|it| it.given().clone()).unwrap_or_default();
                all.extend(facts);
                Arc::new(Kind::with_facts(group, kind, all))
            }
        };
        Self {
            samples: Rc::new(Samples::of(record)),
            has_own_stages,
        }
    }

    pub(super) fn name(&self) -> KindName<'_> {
        KindName::of(self.samples.record())
    }

    pub(super) fn setting<'a>(&'a self, config: &'a LintConfig, dialect: Dialect) -> Setting<'a> {
        // The linter's target counts only for the expressions that it could run.
        let target = if config.target.dialect() == Some(dialect) {
            config.target
        } else {
            Target::Jobcond
        };
        Setting::new(config, dialect, target, Some(self.name()))
            .with_samples(self.samples.clone(), self.has_own_stages)
    }

    /// `own`, with the parts that it inherits.
    pub(super) fn whole_rule(&self, config: &LintConfig, own: Option<Rule>) -> Option<Rule> {
        let KindName { group, kind } = self.name();
        let mut rules = config.rules.clone();
        if let Some(own) = own {
            rules.retain(|known| known.matches(group, kind));
            rules.insert(group, kind, own).ok()?;
        }
        rules.get(group, kind).cloned()
    }
}
