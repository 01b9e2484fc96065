//! What an expression is checked against: the user's choices, and what is known of its kind.

use super::halves::Half;
use super::kind_choice::sole_kind;
use super::kind_name::{KindName, OwnedKindName};
use super::knowledge;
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
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::{self, Kind};
use crate::options::{Dialect, Options};
use crate::tools::export::{self, Language};

/// What a [`Linter`](super::Linter) was built with.
#[derive(Clone, Debug, Default)]
pub(crate) struct LintConfig {
    pub(crate) options: Options,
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

impl LintConfig {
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
    /// The kind's record, if it is built in.
    pub(crate) record: Option<&'static Kind>,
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
            record: kind.and_then(|name| kinds::get(name.group, name.kind)),
            schema: schema.unwrap_or_default(),
            subject: None,
            step: None,
        }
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
            record: kind.and_then(|name| kinds::get(name.group, name.kind)),
            schema: subject::schema_of(each),
            subject: Some(each),
            step: None,
        }
    }

    /// For the same kind, with the text read as it would be before a translation.
    pub(crate) fn in_default_dialect(&self) -> Self {
        Self::new(self.config, Dialect::Jobcond, Target::Jobcond, self.kind)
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

    /// The kind's state fields; none if it is not built in.
    pub(crate) fn states(&self) -> &'static [StateField] {
        self.record.map_or(&[], |record| &record.facts().states)
    }

    pub(crate) fn states_at(&self, path: &[&str]) -> Option<&'static StateField> {
        knowledge::states_at(self.record?, path)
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

    /// The kind's built-in condition, if it has one and this dialect can say it.
    pub(crate) fn builtin(&self, half: Half) -> Option<String> {
        let (rules, record) = (crate::RuleSet::builtin(), self.record?);
        let rule = rules.get(record.group(), record.name())?;
        let condition = rule.sources(half.part()).next()?.text();
        self.translated(condition, Some(half))
    }

    /// Advice for a condition that doesn't tell its outcome.
    pub(crate) fn outcome_help(&self, half: Half) -> String {
        match self.builtin(half) {
            Some(builtin) => format!("the built-in rule has `{builtin}` for {}", half.name()),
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

impl LintContext<'_> {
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

    /// The built-in condition to show as a model for this expression.
    pub(crate) fn builtin(&self) -> Option<String> {
        self.setting.builtin(self.half.unwrap_or(Half::Success))
    }
}
