//! Finds conditions that can never hold, or that hold too early, before they are deployed.
//!
//! ```
//! use jobcond::lint::{Linter, Severity};
//!
//! let linter = Linter::new().kind("", "Pod");
//! let findings = linter.conditions(Some(r#"status.phase == "Succeeded""#), Some(r#"status.phase == "FAILED""#));
//! assert_eq!((findings[0].rule(), findings[0].severity()), ("unknown-state", Severity::Error));
//! assert!(findings[0].help().contains("`Failed`"));
//! ```

mod analysis;
#[cfg(feature = "yaml")]
pub(crate) mod file;
mod finding;
mod katib;
pub(crate) mod knowledge;
pub(crate) mod rules;
mod schema;
mod walk;

pub use finding::{Finding, Severity};
pub use schema::Schema;

use crate::error::Result;
use crate::kubernetes::verdict::Part;
use crate::options::{Dialect, Options};
use analysis::Setting;

/// What will run the conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// This crate, in the dialect of the options.
    #[default]
    Jobcond,
    /// Katib, which runs Go gjson 1.14.1.
    Katib,
}

/// Checks expressions, conditions and manifests. Build it once; it is cheap to clone and to share.
///
/// A malformed expression is a finding like any other. A rule reports at most 50 places in one expression.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Linter {
    options: Options,
    target: Target,
    kind: Option<(String, String)>,
    schemas: Vec<Schema>,
    allowed: Vec<&'static str>,
}

impl Linter {
    /// A linter for the default dialect and any kind of object, with every rule on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the dialect, limits and custom modifiers.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Sets what will run the conditions. [`Target::Katib`] implies the gjson dialect.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Sets the kind of object that is judged, where a manifest doesn't say. The core group is `""`.
    pub fn kind(self, group: &str, kind: &str) -> Self {
        Self {
            kind: Some((group.to_owned(), kind.to_owned())),
            ..self
        }
    }

    /// Adds a schema, used for the kinds that it describes. A lone kind among them is the default kind.
    pub fn schema(mut self, schema: Schema) -> Self {
        self.schemas.push(schema);
        self
    }

    /// Turns a rule off.
    ///
    /// # Errors
    /// If no rule has that name.
    pub fn allow(mut self, rule: &str) -> Result<Self> {
        self.allowed.push(rules::named(rule)?.name);
        Ok(self)
    }

    /// Checks an expression, which need not be a condition.
    pub fn expression(&self, expression: &str) -> Vec<Finding> {
        self.setting().expression(expression)
    }

    /// Checks a success and a failure condition, each by itself and, if both are given, as a pair.
    pub fn conditions(&self, success: Option<&str>, failure: Option<&str>) -> Vec<Finding> {
        let texts = [success, failure];
        let findings = Part::ALL
            .into_iter()
            .zip(texts)
            .zip(self.setting().conditions(texts));
        let place = |((part, text), findings): ((Part, Option<&str>), Vec<Finding>)| {
            let text = text.unwrap_or_default();
            findings
                .into_iter()
                .map(|finding| finding.in_field(part.name(), text))
                .collect::<Vec<_>>()
        };
        findings.flat_map(place).collect()
    }

    /// Checks a Katib Experiment or Trial, as an admission webhook receives it. Any other object is clean.
    ///
    /// Spans count within the text of [`Finding::field`].
    ///
    /// ```
    /// let experiment = serde_json::json!({
    ///     "apiVersion": "kubeflow.org/v1beta1",
    ///     "kind": "Experiment",
    ///     "spec": {"trialTemplate": {"trialSpec": {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job"}}},
    /// });
    /// let findings = jobcond::lint::Linter::new().experiment(&experiment);
    /// assert_eq!(findings[0].rule(), "katib-defaults");
    /// ```
    pub fn experiment(&self, object: &serde_json::Value) -> Vec<Finding> {
        let findings = katib::lint(self, object).into_iter();
        findings
            .map(|(field, finding)| {
                finding.in_field(field.name, field.value.as_str().unwrap_or_default())
            })
            .collect()
    }

    fn setting(&self) -> Setting<'_> {
        let is_katib = self.target == Target::Katib;
        let dialect = if is_katib {
            Dialect::Gjson
        } else {
            self.options.dialect
        };
        Setting::new(self, dialect, is_katib, None)
    }

    /// The kind that was set, or else the only one that the schemas describe.
    fn default_kind(&self) -> Option<(&str, &str)> {
        if let Some((group, kind)) = &self.kind {
            return Some((group, kind));
        }
        let mut kinds = self.schemas.iter().flat_map(Schema::kinds);
        kinds
            .next()
            .filter(|first| kinds.all(|other| other == *first))
    }
}
