//! What an expression is checked against: the user's choices, and what is known of its kind.

use std::rc::Rc;

use super::halves::Half;
use super::kind_choice::sole_kind;
use super::kind_name::{KindName, OwnedKindName};
use super::knowledge;
use super::life_cycle::Samples;
use super::memory::FindingMemory;
use super::schema::{FieldSchema, FoundSchemas, Schema};
use super::step::StepFacts;
#[cfg(feature = "yaml")]
use super::stored_templates::StoredTemplates;
use super::subject;
use super::target::Target;
use super::wording::shown;
use crate::compiler::{Purpose, Unit};
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::facts::{Facts as KindFacts, STAGES};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::{self, Kind};
use crate::kubernetes::verdict::{Basis, RuleSet, RuleSource};
use crate::options::{Dialect, Options};
use crate::tools::export::{self, Language};

/// What a [`Linter`](super::Linter) was built with.
#[derive(Clone, Debug)]
pub(crate) struct LintConfig {
    pub(crate) options: Options,
    pub(crate) rules: RuleSet,
    pub(crate) target: Target,
    pub(crate) kind: Option<OwnedKindName>,
    pub(crate) schemas: Vec<Schema>,
    /// Set if it checks the files of a project as they are typed. A lone schema then implies no kind.
    pub(crate) project: Option<Project>,
    /// Those of the other files that are checked in the same run.
    #[cfg(feature = "yaml")]
    pub(crate) stored_templates: StoredTemplates,
    /// The names of the rules that are off.
    pub(crate) allowed: Vec<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Project {
    pub(crate) schemas: FoundSchemas,
    pub(crate) memory: FindingMemory,
}

impl Default for LintConfig {
    fn default() -> Self {
        Self {
            options: Options::default(),
            rules: RuleSet::builtin(),
            target: Target::default(),
            kind: None,
            schemas: Vec::new(),
            project: None,
            #[cfg(feature = "yaml")]
            stored_templates: StoredTemplates::default(),
            allowed: Vec::new(),
        }
    }
}

impl LintConfig {
    /// Those of the most exact record of a kind, which at worst says what holds for any.
    fn samples(&self, kind: Option<KindName<'_>>) -> Rc<Samples> {
        let own = kind.and_then(|name| self.rules.kind(name.group, name.kind));
        let any = || kinds::closest(KindName::ANY.group, KindName::ANY.kind);
        Rc::new(Samples::of(own.unwrap_or_else(any).clone()))
    }

    /// The kinds that some schema describes.
    pub(crate) fn described_kinds(&self) -> impl Iterator<Item = KindName<'_>> {
        let found = self.project.iter().flat_map(|it| it.schemas.kinds());
        self.schemas.iter().flat_map(Schema::kinds).chain(found)
    }

    /// The setting of an expression that comes with no file around it.
    pub(crate) fn default_setting(&self) -> Setting<'_> {
        let dialect = self.target.dialect().unwrap_or(self.options.dialect);
        Setting::new(self, dialect, self.target, None)
    }

    /// The kind that was set, or else the only one that the schemas describe.
    fn default_kind(&self) -> Option<KindName<'_>> {
        if let Some(kind) = &self.kind {
            return Some(kind.borrowed());
        }
        if self.project.is_some() {
            return None;
        }
        let (group, kind) = sole_kind(&self.schemas).ok()??;
        Some(KindName::new(group, kind))
    }
}

/// Where an expression will run, and on what.
pub(crate) struct Setting<'a> {
    pub(crate) config: &'a LintConfig,
    /// The dialect that the expression should be in, and that advice is given in.
    pub(crate) dialect: Dialect,
    pub(crate) target: Target,
    pub(crate) kind: Option<KindName<'a>>,
    /// Whether the expression is of a user's rule that states the record's stages.
    pub(crate) has_own_stages: bool,
    /// With the record that they are from. The expressions of one rule share them.
    samples: Rc<Samples>,
    pub(crate) schema: FieldSchema<'a>,
    /// What it runs on, if it is in the rule of a cause. The kind of a container is that of its Pod.
    pub(crate) subject: Option<Each>,
    /// The resource template that it is in, if it is in a workflow.
    pub(crate) step: Option<StepFacts>,
}

impl<'a> Setting<'a> {
    pub(crate) fn new(
        config: &'a LintConfig,
        dialect: Dialect,
        target: Target,
        kind: Option<KindName<'a>>,
    ) -> Self {
        let kind = kind.or_else(|| config.default_kind());
        let schema = config.schemas.iter().find_map(|schema| schema.root(kind));
        let schema = schema.or_else(|| config.project.as_ref()?.schemas.root(kind?));
        Self {
            config,
            dialect,
            target,
            kind,
            has_own_stages: false,
            samples: config.samples(kind),
            schema: schema.unwrap_or_default(),
            subject: None,
            step: None,
        }
    }

    /// For a condition that Katib or Argo will run.
    pub(crate) fn of_manifest(
        config: &'a LintConfig,
        target: Target,
        kind: Option<&'a OwnedKindName>,
    ) -> Self {
        let dialect = target.dialect().unwrap_or_default();
        Self::new(config, dialect, target, kind.map(OwnedKindName::borrowed))
    }

    /// The kind and the schemas that the user gave are those of workloads, and have no part in it.
    #[cfg_attr(
        not(feature = "yaml"),
        allow(dead_code, reason = "rule files are YAML")
    )]
    pub(crate) fn of_cause(config: &'a LintConfig, each: Each) -> Self {
        let kind = match each {
            Each::Container | Each::Pod => Some(KindName::new("", "Pod")),
            Each::Object => None,
        };
        Self {
            config,
            dialect: Dialect::Jobcond,
            target: Target::Jobcond,
            kind,
            has_own_stages: false,
            samples: config.samples(kind),
            schema: subject::schema_of(each),
            subject: Some(each),
            step: None,
        }
    }

    /// For the same kind, with the text read as it would be before a translation.
    pub(crate) fn in_default_dialect(&self) -> Self {
        Self::new(self.config, Dialect::Jobcond, Target::Jobcond, self.kind)
            .with_samples(self.samples.clone(), self.has_own_stages)
    }

    /// With those of a rule that is not among the linter's, as it is being checked.
    pub(crate) fn with_samples(self, samples: Rc<Samples>, has_own_stages: bool) -> Self {
        Self {
            samples,
            has_own_stages,
            ..self
        }
    }

    /// Whether the expression is known to run on Kubernetes objects.
    pub(crate) fn is_for_objects(&self) -> bool {
        self.kind.is_some()
            || self.subject.is_some()
            || self.target != Target::Jobcond
            || !self.schema.is_empty()
    }

    pub(crate) fn is_allowed(&self, rule: &str) -> bool {
        self.config.allowed.contains(&rule)
    }

    /// How a message refers to the kind.
    pub(crate) fn kind_name(&self) -> String {
        match self.kind {
            Some(kind) => shown(&kind.to_string()),
            None => "this object".to_owned(),
        }
    }

    pub(crate) fn kind_facts(&self) -> &KindFacts {
        self.record().facts()
    }

    /// Whether the record says which fields and states the kind has. Stages alone show only some.
    pub(crate) fn lists_fields(&self) -> bool {
        let facts = self.kind_facts();
        let lists_keys = !facts.all_keys.is_empty() || !facts.lacks.is_empty();
        lists_keys || !facts.states.is_empty() || facts.fields().next().is_some()
    }

    /// Whether the record says that the object at `path` has no such key.
    pub(crate) fn kind_lacks(&self, path: &[&str], key: &str) -> bool {
        let facts = self.kind_facts();
        let mut lacked = facts.lacks.iter().filter_map(|it| it.rsplit_once('.'));
        // A user's stages or fields may be those of a newer version.
        let is_users = || {
            !self.record().given().is_empty()
                && (knowledge::own_keys_at(path, facts).contains(&key)
                    || self.samples.keys_at(path).contains(&key))
        };
        let is_unlisted = |all: &[String]| !all.iter().any(|it| it == key) && !is_users();
        lacked.any(|(object, name)| name == key && knowledge::is_at(path, object))
            || knowledge::all_keys_at(path, facts).is_some_and(is_unlisted)
    }

    pub(crate) fn states(&self) -> &[StateField] {
        &self.kind_facts().states
    }

    pub(crate) fn states_at(&self, path: &[&str]) -> Option<&StateField> {
        let mut states = self.states().iter();
        states.find(|states| knowledge::is_at(path, &states.path))
    }

    pub(crate) fn has_condition_types(&self) -> bool {
        self.states().iter().any(|it| it.path == CONDITION_TYPE)
    }

    /// Whether its life cycle has more than the new object that every kind's has.
    pub(crate) fn has_stages(&self) -> bool {
        self.record().life_cycle().len() > 1 || self.record().given().contains_key(STAGES)
    }

    pub(crate) fn samples(&self) -> &Samples {
        &self.samples
    }

    pub(crate) fn record(&self) -> &Kind {
        self.samples.record()
    }

    /// Whether conditions are run on the samples. With no kind the document may be anything, and an
    /// Argo step need not meet a new object, which `holds-when-missing` sees to.
    pub(crate) fn has_life_cycle(&self) -> bool {
        self.kind.is_some() && (self.target != Target::Argo || self.has_stages())
    }

    /// `expression`, which is in the default dialect, in this one, if this one can say it.
    pub(crate) fn translated(&self, expression: &str, half: Option<Half>) -> Option<String> {
        let language = match self.dialect {
            Dialect::Jobcond => return Some(expression.to_owned()),
            Dialect::Gjson => Language::Gjson,
            Dialect::Argo => Language::Argo,
        };
        let options = self.config.options.clone().dialect(Dialect::Jobcond);
        let translation = export::condition(expression, half.map(Half::part), language, &options);
        Some(translation.ok()?.text().to_owned())
    }

    /// The conditions of the kind's rule for this outcome.
    pub(crate) fn rule_sources(&self, half: Half) -> impl Iterator<Item = &RuleSource> {
        let rules = &self.config.rules;
        let rule = self.kind.and_then(|it| rules.get(it.group, it.kind));
        rule.into_iter().flat_map(move |it| it.sources(half.part()))
    }

    /// The condition of the kind's rule, if it has just one and this dialect can say it.
    pub(crate) fn model(&self, half: Half) -> Option<String> {
        match self.rule_sources(half).collect::<Vec<_>>()[..] {
            [only] if only.dialect() == self.dialect => Some(only.text().to_owned()),
            [only] if only.dialect() == Dialect::Jobcond => {
                self.translated(only.text(), Some(half))
            }
            _ => None,
        }
    }

    pub(crate) fn has_builtin_rule(&self) -> bool {
        let rules = &self.config.rules;
        self.kind.and_then(|it| rules.basis(it.group, it.kind)) == Some(Basis::BuiltIn)
    }

    /// How a message refers to the rule that [`Setting::model`] is from.
    pub(crate) fn rule_name(&self) -> &'static str {
        if self.has_builtin_rule() {
            "the built-in rule"
        } else {
            "your rule"
        }
    }

    /// Advice for a condition that doesn't tell its outcome.
    pub(crate) fn outcome_help(&self, half: Half) -> String {
        match self.model(half) {
            Some(model) => format!("{} has `{model}` for {}", self.rule_name(), half.name()),
            None if self.dialect == Dialect::Argo
                && let Some(selector) = self.selector_for(half) =>
            {
                format!("for {}, write `{selector}`", half.name())
            }
            None => format!("test for a state that means {}", half.name()),
        }
    }
}

/// One expression, as the rules see it.
#[derive(Clone, Copy)]
pub(crate) struct LintContext<'a> {
    pub(crate) setting: &'a Setting<'a>,
    pub(crate) source: &'a str,
    pub(crate) purpose: Purpose,
    /// The outcome that it tests for, if it is a condition of a verdict.
    pub(crate) half: Option<Half>,
    /// The setting's dialect, or the default one once the text has proved not to be in the setting's.
    pub(crate) read_as: Dialect,
}

impl<'a> LintContext<'a> {
    /// An expression that need not be a condition.
    pub(crate) fn value(setting: &'a Setting<'a>, source: &'a str) -> Self {
        Self {
            setting,
            source,
            purpose: Purpose::Value,
            half: None,
            read_as: setting.dialect,
        }
    }

    pub(crate) fn condition(setting: &'a Setting<'a>, half: Half, source: &'a str) -> Self {
        Self {
            purpose: Purpose::Condition,
            half: Some(half),
            ..Self::value(setting, source)
        }
    }

    /// Whether the text has proved not to be in the setting's dialect.
    pub(crate) fn is_misread(&self) -> bool {
        self.read_as != self.setting.dialect
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.purpose == Purpose::Condition
    }

    /// The expression, to compile as it is being read.
    pub(crate) fn unit(&self) -> Unit {
        Unit {
            part: self.half.map(Half::part),
            ..Unit::new(self.source, self.read_as, self.purpose)
        }
    }

    /// Whether the document is known to be a Kubernetes object.
    pub(crate) fn is_kubernetes(&self) -> bool {
        self.is_condition() || self.setting.kind.is_some() || self.setting.subject.is_some()
    }

    /// The condition to show as a model for this expression.
    pub(crate) fn model(&self) -> Option<String> {
        self.setting.model(self.half.unwrap_or(Half::Success))
    }
}
