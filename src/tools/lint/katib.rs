//! Finds the conditions of a Katib Experiment or Trial, in JSON or YAML, and applies Katib's defaults.

use super::analysis::check_pair;
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::kind_name::OwnedKindName;
use super::manifest::{ManifestField, ManifestNode};
use super::problem::Problem;
use super::rules::katib_defaults::{self, Omissions};
use super::rules::misplaced_condition;
use super::setting::{LintConfig, Setting};
use super::target::Target;
use crate::kubernetes::kinds::{self, Kind, facts::KatibDefaults};
use crate::kubernetes::objects::api_group;
use crate::options::Dialect;

/// The `trialTemplate` of an Experiment, or the `spec` of a Trial.
pub(crate) struct KatibTemplate<N> {
    object: N,
    /// The keys that lead from the object to `mapping`.
    path: &'static [&'static str],
    mapping: N,
    /// The job's manifest, unless it is in a ConfigMap.
    job: Option<N>,
    /// The kind of the job in a ConfigMap, if that is at hand.
    stored_kind: Option<OwnedKindName>,
}

impl<'t, N: ManifestNode<'t>> KatibTemplate<N> {
    pub(crate) fn of(object: N) -> Option<Self> {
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
        let mapping = path
            .iter()
            .try_fold(object, |node, key| node.value_of(key))?;
        Some(Self {
            object,
            path,
            mapping,
            job: mapping.value_of(job_key),
            stored_kind: None,
        })
    }

    /// The `configMap` that names where the job's manifest is.
    pub(crate) fn config_map(&self) -> Option<N> {
        self.mapping.value_of("configMap")
    }

    #[cfg(feature = "yaml")]
    pub(crate) fn with_stored_kind(self, stored_kind: Option<OwnedKindName>) -> Self {
        Self {
            stored_kind,
            ..self
        }
    }

    pub(crate) fn condition_field(&self, half: Half) -> Option<ManifestField<N>> {
        ManifestField::of(self.mapping, half.manifest_key(), Some(half.part()))
    }

    /// Katib takes an empty condition for one that is left out.
    pub(crate) fn given(&self, half: Half) -> Option<ManifestField<N>> {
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
    pub(crate) fn check(&self, config: &LintConfig) -> Vec<(ManifestField<N>, Finding)> {
        let job_kind = self.job_kind();
        let job_kind = job_kind.as_ref().map(OwnedKindName::borrowed);
        let setting = Setting::new(config, Dialect::Gjson, Target::Katib, job_kind);
        let sources = Halves::from_fn(|half| self.source(half));
        let mut by_half = check_pair(
            &setting,
            Halves::from_fn(|half| sources.get(half).as_deref()),
        );

        let mut found = Vec::new();
        for half in Half::BOTH {
            let findings = by_half.get_mut(half).drain(..);
            if let Some(field) = self.given(half) {
                found.extend(findings.map(|finding| (field, finding)));
            } else if let Some(other) = self.given(half.other())
                && setting.has_condition_types()
            {
                // A finding in a default can only be about the pair, and the half that was written is to blame.
                for mut finding in findings {
                    finding.problem.span = 0..other.text().len();
                    finding.problem.fix = None;
                    finding.problem.suggestion = None;
                    found.push((other, finding));
                }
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
    ) -> Vec<(ManifestField<N>, Problem)> {
        let given = Halves::from_fn(|half| self.given(half).map(ManifestField::text));
        let job_kind = self.job_kind();
        let job_kind = job_kind.as_ref().map(OwnedKindName::borrowed);
        let job = Setting::new(config, Dialect::Gjson, Target::Katib, job_kind);
        misplaced_condition::find(self.object, self.path, given, &job)
    }

    fn check_defaults(&self, setting: &Setting<'_>) -> Option<(ManifestField<N>, Finding)> {
        if setting.is_allowed(katib_defaults::RULE.name) {
            return None;
        }
        let field = match self
            .job
            .and_then(|job| ManifestField::of(job, "kind", None))
        {
            Some(kind) => kind,
            None => ManifestField::of(self.config_map()?, "configMapName", None)?,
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

pub(crate) fn kind_of<'t>(manifest: impl ManifestNode<'t>) -> Option<OwnedKindName> {
    Some(OwnedKindName::new(
        api_group(manifest.string_of("apiVersion")?),
        manifest.string_of("kind")?,
    ))
}
