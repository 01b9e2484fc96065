//! What an expression is checked against: the user's choices, and what is known of its kind.

use super::halves::Half;
use super::kind_choice::sole_kind;
use super::kind_name::{KindName, OwnedKindName};
use super::knowledge;
use super::schema::{FieldSchema, Schema};
#[cfg(feature = "yaml")]
use super::stored_templates::StoredTemplates;
use super::subject;
use super::target::Target;
use super::wording::shown;
use crate::compiler::Purpose;
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::{self, Kind};
use crate::options::{Dialect, Options};
use crate::tools::export::translate;

/// What a [`Linter`](super::Linter) was built with.
#[derive(Clone, Debug, Default)]
pub(crate) struct LintConfig {
    pub(crate) options: Options,
    pub(crate) target: Target,
    pub(crate) kind: Option<OwnedKindName>,
    pub(crate) schemas: Vec<Schema>,
    /// Those of the other files that are checked in the same run.
    #[cfg(feature = "yaml")]
    pub(crate) stored_templates: StoredTemplates,
    /// The names of the rules that are off.
    pub(crate) allowed: Vec<&'static str>,
}

impl LintConfig {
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
        Self {
            config,
            dialect,
            target,
            kind,
            record: kind.and_then(|name| kinds::get(name.group, name.kind)),
            schema: schema.unwrap_or_default(),
            subject: None,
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
        }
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
        self.record.map_or(&[], |record| record.states)
    }

    pub(crate) fn states_at(&self, path: &[&str]) -> Option<&'static StateField> {
        knowledge::states_at(self.record?, path)
    }

    /// `expression`, which is in the default dialect, in this one, if this one can say it.
    pub(crate) fn translated(&self, expression: &str) -> Option<String> {
        match self.dialect {
            Dialect::Jobcond => Some(expression.to_owned()),
            Dialect::Gjson => {
                let options = self.config.options.clone().dialect(Dialect::Jobcond);
                translate(expression, &options).ok()
            }
        }
    }

    /// The kind's built-in condition, if it has one and this dialect can say it.
    pub(crate) fn builtin(&self, half: Half) -> Option<String> {
        let rule = &self.record?.rule;
        self.translated(match half {
            Half::Success => rule.success,
            Half::Failure => rule.failure?,
        })
    }

    /// Advice for a condition that doesn't tell its outcome.
    pub(crate) fn outcome_help(&self, half: Half) -> String {
        match self.builtin(half) {
            Some(builtin) => format!("the built-in rule has `{builtin}` for {}", half.name()),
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

    /// Whether the document is known to be a Kubernetes object.
    pub(crate) fn is_kubernetes(&self) -> bool {
        self.is_condition() || self.setting.kind.is_some() || self.setting.subject.is_some()
    }

    /// The built-in condition to show as a model for this expression.
    pub(crate) fn builtin(&self) -> Option<String> {
        self.setting.builtin(self.half.unwrap_or(Half::Success))
    }
}
