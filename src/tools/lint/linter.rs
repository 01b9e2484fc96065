//! The linter's entry points.

use super::analysis::{check_alone, check_conditions, check_pair};
#[cfg(feature = "yaml")]
use super::file;
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::kind_name::OwnedKindName;
use super::rule::Extent;
use super::rules::is_about_outcome;
use super::schema::Schema;
use super::setting::{LintConfig, LintContext};
use super::target::Target;
use super::{argo, catalogue, katib};
use crate::document::yaml::Tree;
use crate::error::Result;
use crate::kubernetes::verdict::RuleSet;
use crate::options::Options;

/// Checks expressions, conditions and manifests. Build it once; it is cheap to clone and to share.
///
/// A malformed expression is a finding like any other. A rule reports at most 50 places in one expression.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Linter {
    pub(crate) config: LintConfig,
}

impl Linter {
    /// A linter for the default dialect and any kind of object, with every rule on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the dialect, limits and custom modifiers.
    pub fn options(mut self, options: Options) -> Self {
        self.config.options = options;
        self
    }

    /// Sets the rules whose kinds it knows, with their stages, states and fields. By default they are
    /// the built-in ones. A rule file is checked as if it were laid over these.
    ///
    /// ```
    /// # #[cfg(feature = "yaml")] {
    /// use jobcond::{Options, RuleSet, lint::Linter};
    ///
    /// let file = "version: 1
    /// rules:
    ///   - group: example.com
    ///     kind: Render
    ///     stages: [{name: queued, state: Running, object: {status: {phase: Queued}}}]";
    /// let mut rules = RuleSet::builtin();
    /// rules.merge(RuleSet::from_yaml(file, &Options::new())?);
    /// let linter = Linter::new().rules(rules).kind("example.com", "Render");
    /// assert!(linter.conditions(Some("exists(status.phase)"), None)[0].message().contains("`queued`"));
    /// # }
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn rules(mut self, rules: RuleSet) -> Self {
        self.config.rules = rules;
        self
    }

    /// Sets what will run the conditions. [`Target::Katib`] implies the gjson dialect, and [`Target::Argo`] its own.
    pub fn target(mut self, target: Target) -> Self {
        self.config.target = target;
        self
    }

    /// Sets the kind of object that is judged, where a manifest doesn't say. The core group is `""`.
    pub fn kind(mut self, group: &str, kind: &str) -> Self {
        self.config.kind = Some(OwnedKindName::new(group, kind));
        self
    }

    /// Adds a schema, used for the kinds that it describes. A lone kind among them is the default kind.
    pub fn schema(mut self, schema: Schema) -> Self {
        self.config.schemas.push(schema);
        self
    }

    /// Turns a rule off.
    ///
    /// # Errors
    /// If no rule has that name.
    pub fn allow(mut self, rule: &str) -> Result<Self> {
        self.config.allowed.push(catalogue::rule(rule)?.name);
        Ok(self)
    }

    /// Checks an expression, which need not be a condition.
    pub fn expression(&self, expression: &str) -> Vec<Finding> {
        let findings = check_alone(LintContext::value(
            &self.config.default_setting(),
            expression,
        ));
        findings
            .into_iter()
            .map(|finding| finding.in_source(expression))
            .collect()
    }

    /// Checks a condition that may be meant for either outcome.
    ///
    /// ```
    /// let linter = jobcond::lint::Linter::new().kind("batch", "Job");
    /// assert!(linter.condition(r#"condition("Failed")"#).is_empty());
    /// assert_eq!(linter.condition("status.conditions")[0].rule(), "always-holds");
    /// ```
    pub fn condition(&self, condition: &str) -> Vec<Finding> {
        let setting = self.config.default_setting();
        let check_as = |half| {
            let alone = [LintContext::condition(&setting, half, condition)];
            check_conditions(&alone, Extent::WholeHalves).remove(0)
        };
        let mut findings = check_as(Half::Success);
        // A condition that is right for failure has no mistake.
        if findings.iter().any(is_about_outcome)
            && !check_as(Half::Failure).iter().any(is_about_outcome)
        {
            findings.retain(|finding| !is_about_outcome(finding));
        }
        findings
            .into_iter()
            .map(|finding| finding.in_source(condition))
            .collect()
    }

    /// Checks a success and a failure condition, each by itself and, if both are given, as a pair.
    ///
    /// For [`Target::Argo`] they are all that one step has, so one that is left out is a finding.
    pub fn conditions(&self, success: Option<&str>, failure: Option<&str>) -> Vec<Finding> {
        let sources = Halves { success, failure };
        let setting = self.config.default_setting();
        let by_half = match setting.target {
            Target::Jobcond | Target::Katib => check_pair(&setting, sources, Extent::WholeHalves),
            Target::Argo => argo::check_step(&setting, sources),
        };
        let placed = by_half.into_items().map(|(half, finding)| {
            let finding = finding.in_field(half.name(), Some(half.part()));
            finding.in_source(sources.get(half).unwrap_or_default())
        });
        placed.collect()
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
        let tree = Tree::of_json(object);
        let Some(template) = katib::KatibTemplate::of(tree.root()) else {
            return Vec::new();
        };
        let placed = template
            .check(&self.config)
            .into_iter()
            .map(|(field, finding)| {
                let finding = finding.in_field(field.name, field.part);
                finding.in_source(field.text())
            });
        placed.collect()
    }
}

#[cfg(feature = "yaml")]
impl Linter {
    /// Checks the Katib Experiments and Trials, Argo workflows and rule files in YAML or JSON text, which
    /// may have several documents and Lists. Other objects are passed over. Spans count within `text`.
    ///
    /// A comment `# jobcond: allow(NAME, ...)` on or above a condition's line turns rules off for it,
    /// and `# jobcond: allow-file(NAME, ...)` for the whole text. At most 1,000 findings are given,
    /// and the last says so if there are more.
    ///
    /// # Errors
    /// If the text is not YAML, or passes a limit.
    ///
    /// ```
    /// let mut text = "version: 1\nrules:\n- {group: '', kind: Pod, failure: \"status.phase == 'FAILED'\"}".to_owned();
    /// let findings = jobcond::lint::Linter::new().file(&text)?;
    /// let edit = &findings[0].fix()[0];
    /// text.replace_range(edit.span(), edit.replacement());
    /// assert!(text.ends_with(r#"failure: "status.phase == \"Failed\""}"#));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn file(&self, text: &str) -> Result<Vec<Finding>> {
        Ok(file::check(&self.config, text)?.unwrap_or_default())
    }

    /// Takes in the ConfigMaps of `text`, for Experiments that have their template in another file.
    pub fn add_config_maps(&mut self, text: &str) {
        self.config
            .stored_templates
            .add(text, &self.config.options.limits);
    }

    /// As [`Linter::file`], for a file that a user has named. It gives `None` for manifests with no conditions.
    ///
    /// # Errors
    /// Also if the text has no object, as kubectl's table or error has none, so that it doesn't pass for clean.
    ///
    /// ```
    /// let linter = jobcond::lint::Linter::new();
    /// assert_eq!(linter.named_file("kind: ConfigMap")?, None);
    /// assert!(linter.named_file("").is_err());
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn named_file(&self, text: &str) -> Result<Option<Vec<Finding>>> {
        let findings = file::check(&self.config, text)?;
        if findings.is_none() {
            file::require_manifest(text, &self.config.options.limits)?;
        }
        Ok(findings)
    }

    /// As [`Linter::file`], for a file that may be anything: one found in a folder, or open in an editor.
    /// It gives `None` for a file that has no Experiment, Trial, workflow or rules.
    ///
    /// # Errors
    /// As [`Linter::file`]. Templates aren't YAML either, so an error matters only if the text
    /// [mentions conditions](super::mentions_conditions).
    ///
    /// ```
    /// let linter = jobcond::lint::Linter::new();
    /// assert_eq!(linter.found_file("kind: ConfigMap")?, None);
    /// assert_eq!(linter.found_file("version: 1\nrules: []")?, Some(vec![]));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn found_file(&self, text: &str) -> Result<Option<Vec<Finding>>> {
        let findings = file::check(&self.config, text)?;
        // In any other file, a YAML error at a key such as `failure` is none of our business.
        if file::may_have_conditions(text) {
            Ok(findings)
        } else {
            Ok(None)
        }
    }

    /// `text` with the safe fixes for the findings of [`Linter::file`] applied, and nothing else changed.
    ///
    /// The result is valid YAML if `text` is, and fixing it again changes nothing.
    ///
    /// # Errors
    /// As [`Linter::file`].
    ///
    /// ```
    /// let rules = "version: 1\nrules:\n- {group: '', kind: Pod, failure: status.phase == \"FAILED\"} # ours\n";
    /// assert_eq!(jobcond::lint::Linter::new().fix(rules)?, rules.replace("FAILED", "Failed"));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn fix(&self, text: &str) -> Result<String> {
        file::fix(&self.config, text)
    }
}
