//! Finds the conditions of a Katib Experiment or Trial, and applies Katib's defaults.

use super::analysis::check_pair;
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::kind_name::OwnedKindName;
use super::problem::Problem;
use super::rule::Extent;
use super::rules::katib_defaults::{self, Omissions};
use super::rules::misplaced_condition;
use super::setting::{LintConfig, Setting};
use super::target::Target;
use crate::document::yaml::Node;
use crate::kubernetes::kinds::{self, Kind, facts::KatibDefaults};
use crate::kubernetes::objects::api_group;
use crate::kubernetes::rule_file::YamlField;

/// The `trialTemplate` of an Experiment, or the `spec` of a Trial.
pub(crate) struct KatibTemplate<'y> {
    object: Node<'y>,
    /// The keys that lead from the object to `mapping`.
    path: &'static [&'static str],
    mapping: Node<'y>,
    /// The job's manifest, unless it is in a ConfigMap.
    job: Option<Node<'y>>,
    /// The kind of the job in a ConfigMap, if that is at hand.
    pub(crate) stored_kind: Option<OwnedKindName>,
}

impl<'y> KatibTemplate<'y> {
    pub(crate) fn of(object: Node<'y>) -> Option<Self> {
        if let Some(version) = object.string_of("apiVersion")
            && api_group(version) != "kubeflow.org"
        {
            return None;
        }
        let (path, job_key): (&[_], _) = match object.string_of("kind")? {
            "Experiment" => (&["spec", "trialTemplate"], "trialSpec"),
            "Trial" => (&["spec"], "runSpec"),
            _ => return None,
        };
        let mapping = path.iter().try_fold(object, |node, key| node.get(key))?;
        Some(Self {
            object,
            path,
            mapping,
            job: mapping.get(job_key),
            stored_kind: None,
        })
    }

    /// The `configMap` that names where the job's manifest is.
    pub(crate) fn config_map(&self) -> Option<Node<'y>> {
        self.mapping.get("configMap")
    }

    pub(crate) fn condition_field(&self, half: Half) -> Option<YamlField<'y>> {
        YamlField::of(self.mapping, half.manifest_key(), Some(half.part()))
    }

    /// Katib takes an empty condition for one that is left out.
    pub(crate) fn given(&self, half: Half) -> Option<YamlField<'y>> {
        self.condition_field(half)
            .filter(|field| !field.text().is_empty())
    }

    /// The kind of object that the conditions are run on.
    pub(crate) fn job_kind(&self) -> Option<OwnedKindName> {
        match self.job {
            Some(job) => kind_of(job),
            None => self.stored_kind.clone(),
        }
    }

    /// Katib picks them by the kind's name alone, so a namesake in another group gets them too.
    fn defaults(&self) -> Option<&'static KatibDefaults> {
        let name = self.job?.string_of("kind")?;
        let defaults_of = |kind: &'static Kind| kind.facts().katib_defaults.as_ref();
        let namesakes = || kinds::all().filter(|kind| kind.name() == name);
        if namesakes().next().is_some() {
            return namesakes().find_map(defaults_of);
        }
        let mut all = kinds::all().filter_map(defaults_of);
        all.find(|it| it.formerly.iter().any(|kind| kind == name))
    }

    fn default_types(&self) -> Option<Halves<&'static str>> {
        let KatibDefaults {
            success, failure, ..
        } = self.defaults()?;
        Some(Halves { success, failure })
    }

    /// The condition that Katib will run: the one that is given, or else its default, if it has one.
    pub(crate) fn source(&self, half: Half) -> Option<String> {
        if let Some(field) = self.given(half) {
            return Some(field.text().to_owned());
        }
        let condition_type = *self.default_types()?.get(half);
        Some(katib_defaults::default_condition(condition_type))
    }

    /// Each finding, with the field whose text its span counts in.
    pub(crate) fn check(&self, config: &LintConfig) -> Vec<(YamlField<'y>, Finding)> {
        let job_kind = self.job_kind();
        let setting = Setting::of_manifest(config, Target::Katib, job_kind.as_ref());
        let sources = Halves::from_fn(|half| self.source(half));
        let sources = Halves::from_fn(|half| sources.get(half).as_deref());

        let mut found = Vec::new();
        for (half, mut finding) in check_pair(&setting, sources, Extent::WholeHalves).into_items() {
            if let Some(field) = self.given(half) {
                found.push((field, finding));
            } else if let Some(other) = self.given(half.other())
                && setting.has_condition_types()
            {
                // A finding in a default can only be about the pair, and the half that was written is to blame.
                finding.problem.span = 0..other.text().len();
                finding.problem.fix = None;
                finding.problem.suggestion = None;
                found.push((other, finding));
            }
        }
        found.extend(self.check_defaults(&setting));
        if !setting.is_allowed(misplaced_condition::RULE.name) {
            for (field, problem) in self.misplaced_conditions(config) {
                found.push((field, misplaced_condition::RULE.finding(problem)));
            }
        }
        found
    }

    /// The conditions that stand where Katib doesn't read them.
    pub(crate) fn misplaced_conditions(
        &self,
        config: &LintConfig,
    ) -> Vec<(YamlField<'y>, Problem)> {
        let given = Halves::from_fn(|half| self.given(half).map(YamlField::text));
        let job_kind = self.job_kind();
        let job = Setting::of_manifest(config, Target::Katib, job_kind.as_ref());
        misplaced_condition::find(self.object, self.path, given, &job)
    }

    fn check_defaults(&self, setting: &Setting<'_>) -> Option<(YamlField<'y>, Finding)> {
        if setting.is_allowed(katib_defaults::RULE.name) {
            return None;
        }
        let field = match self.job.and_then(|job| YamlField::of(job, "kind", None)) {
            Some(kind) => kind,
            None => YamlField::of(self.config_map()?, "configMapName", None)?,
        };
        let name = field.value.string()?;
        let omissions = Omissions {
            name,
            is_inline: self.job.is_some(),
            is_omitted: Halves::from_fn(|half| self.given(half).is_none()),
            default_types: self.default_types(),
            are_defaults_dropped: self
                .defaults()
                .is_some_and(|it| it.formerly.iter().any(|kind| kind == name)),
        };
        Some((field, katib_defaults::finding(setting, &omissions)?))
    }
}

pub(crate) fn kind_of(manifest: Node<'_>) -> Option<OwnedKindName> {
    Some(OwnedKindName::new(
        api_group(manifest.string_of("apiVersion")?),
        manifest.string_of("kind")?,
    ))
}
