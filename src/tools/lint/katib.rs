//! Finds the conditions of a Katib Experiment or Trial, in JSON or YAML, and applies Katib's defaults.

use super::analysis::check_pair;
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::kind_name::KindName;
use super::knowledge;
use super::manifest::{ManifestField, ManifestNode};
use super::rules::katib_defaults::{self, Omissions};
use super::setting::{LintConfig, Setting};
use super::target::Target;
use crate::kubernetes::kinds::{self, kind::KatibDefaults};
use crate::kubernetes::objects::api_group;
use crate::options::Dialect;

/// The `trialTemplate` of an Experiment, or the `spec` of a Trial.
pub(crate) struct KatibTemplate<N> {
    mapping: N,
    /// The job's manifest, unless it is in a ConfigMap.
    job: Option<N>,
}

impl<'t, N: ManifestNode<'t>> KatibTemplate<N> {
    pub(crate) fn of(object: N) -> Option<Self> {
        if let Some(version) = object.string_of("apiVersion")
            && api_group(version) != "kubeflow.org"
        {
            return None;
        }
        let spec = object.value_of("spec")?;
        let (mapping, job_key) = match object.string_of("kind")? {
            "Experiment" => (spec.value_of("trialTemplate")?, "trialSpec"),
            "Trial" => (spec, "runSpec"),
            _ => return None,
        };
        Some(Self {
            mapping,
            job: mapping.value_of(job_key),
        })
    }

    pub(crate) fn condition_field(&self, half: Half) -> Option<ManifestField<N>> {
        ManifestField::of(self.mapping, half.katib_key(), Some(half.part()))
    }

    /// Katib takes an empty condition for one that is left out.
    fn given(&self, half: Half) -> Option<ManifestField<N>> {
        self.condition_field(half)
            .filter(|field| !field.text().is_empty())
    }

    fn job_kind(&self) -> Option<KindName<'t>> {
        let job = self.job?;
        Some(KindName::new(
            api_group(job.string_of("apiVersion")?),
            job.string_of("kind")?,
        ))
    }

    fn default_types(&self) -> Option<Halves<&'static str>> {
        let KatibDefaults {
            success, failure, ..
        } = kinds::katib_defaults(self.job?.string_of("kind")?)?;
        Some(Halves { success, failure })
    }

    /// The condition that Katib will run.
    fn source(&self, half: Half) -> Option<String> {
        if let Some(field) = self.given(half) {
            return Some(field.text().to_owned());
        }
        let condition_type = *self.default_types()?.get(half);
        Some(format!(
            r#"status.conditions.#(type=="{condition_type}")#|#(status=="True")#"#
        ))
    }

    /// Each finding, with the field whose text its span counts in.
    pub(crate) fn check(&self, config: &LintConfig) -> Vec<(ManifestField<N>, Finding)> {
        let setting = Setting::new(config, Dialect::Gjson, Target::Katib, self.job_kind());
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
                && setting.record.is_some_and(knowledge::has_condition_types)
            {
                // A finding in a default can only be about the pair, and the half that was written is to blame.
                for mut finding in findings {
                    finding.problem.span = 0..other.text().len();
                    finding.problem.fix = None;
                    found.push((other, finding));
                }
            }
        }
        found.extend(self.check_defaults(&setting));
        found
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
            None => ManifestField::of(self.mapping.value_of("configMap")?, "configMapName", None)?,
        };
        let omissions = Omissions {
            name: field.value.string()?,
            is_inline: self.job.is_some(),
            is_omitted: Halves::from_fn(|half| self.given(half).is_none()),
            default_types: self.default_types(),
        };
        let problem = katib_defaults::problem(setting, &omissions)?;
        Some((field, katib_defaults::RULE.finding(problem)))
    }
}
