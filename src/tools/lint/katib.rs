//! Finds the conditions of a Katib Experiment or Trial, in JSON or YAML, and applies Katib's defaults.

use super::Linter;
use super::analysis::Setting;
use super::finding::Finding;
use super::rules::katib_defaults;
use crate::kubernetes::kinds;
use crate::kubernetes::verdict::api_group;
use crate::options::Dialect;

pub(super) const CONDITION_KEYS: [&str; 2] = ["successCondition", "failureCondition"];

/// A node of a manifest.
pub(super) trait Tree<'t>: Copy {
    fn member(self, key: &str) -> Option<Self>;
    /// A scalar's text, unless it is null.
    fn string(self) -> Option<&'t str>;
}

impl<'t> Tree<'t> for &'t serde_json::Value {
    fn member(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn string(self) -> Option<&'t str> {
        self.as_str()
    }
}

/// A member of a mapping.
#[derive(Clone, Copy)]
pub(super) struct Field<T> {
    #[cfg_attr(
        not(feature = "yaml"),
        expect(dead_code, reason = "only YAML has comments beside its keys")
    )]
    pub(super) parent: T,
    pub(super) name: &'static str,
    pub(super) value: T,
}

impl<'t, T: Tree<'t>> Field<T> {
    pub(super) fn of(parent: T, name: &'static str) -> Option<Self> {
        Some(Self {
            parent,
            name,
            value: parent.member(name)?,
        })
    }
}

/// The mapping that holds the conditions, and the key of the job in it.
pub(super) fn template<'t, T: Tree<'t>>(object: T) -> Option<(T, &'static str)> {
    let group = object
        .member("apiVersion")
        .and_then(T::string)
        .map(api_group);
    let spec = object
        .member("spec")
        .filter(|_| group.is_none_or(|group| group == "kubeflow.org"))?;
    match object.member("kind")?.string()? {
        "Experiment" => Some((spec.member("trialTemplate")?, "trialSpec")),
        "Trial" => Some((spec, "runSpec")),
        _ => None,
    }
}

/// Each finding, with the field whose text its span counts in.
pub(super) fn lint<'t, T: Tree<'t>>(linter: &Linter, object: T) -> Vec<(Field<T>, Finding)> {
    let Some((template, job_key)) = template(object) else {
        return Vec::new();
    };
    let job = template.member(job_key);
    let text = |key| job?.member(key)?.string();
    let setting = Setting::new(
        linter,
        Dialect::Gjson,
        true,
        text("apiVersion").map(api_group).zip(text("kind")),
    );

    let given = CONDITION_KEYS.map(|key| {
        Field::of(template, key)
            .filter(|field| field.value.string().is_some_and(|text| !text.is_empty()))
    });
    let defaults = text("kind").and_then(default_types);
    let default_texts = defaults.map(|types| types.map(default_condition));
    let texts = [0, 1].map(|half| match given[half] {
        Some(field) => field.value.string(),
        None => default_texts.as_ref().map(|texts| texts[half].as_str()),
    });

    let mut found = Vec::new();
    for (half, findings) in setting.conditions(texts).into_iter().enumerate() {
        // A finding in a default can only be about the pair, and the half that was written is to blame.
        let blamed = given[half].or(given[1 - half].filter(|_| {
            setting
                .workload
                .is_some_and(|kind| kind.has_condition_types())
        }));
        let Some(field) = blamed else { continue };
        for mut finding in findings {
            if given[half].is_none() {
                finding.problem.span = 0..field.value.string().map_or(0, str::len);
                finding.problem.fix = None;
            }
            found.push((field, finding));
        }
    }

    let source = job.and_then(|job| Field::of(job, "kind"));
    let source = source.or_else(|| Field::of(template.member("configMap")?, "configMapName"));
    let omitted = given.map(|field| field.is_none());
    if let Some(field) = source
        && let Some(problem) = katib_defaults::problem(
            &setting,
            field.value.string(),
            omitted,
            defaults,
            job.is_some(),
        )
    {
        found.extend(
            setting
                .finding(&katib_defaults::RULE, problem)
                .map(|finding| (field, finding)),
        );
    }
    found
}

/// The condition types of Katib's defaults for success and failure.
fn default_types(kind: &str) -> Option<[&'static str; 2]> {
    kinds::katib_defaults(kind).map(|defaults| [defaults.success, defaults.failure])
}

fn default_condition(condition_type: &str) -> String {
    format!(r#"status.conditions.#(type=="{condition_type}")#|#(status=="True")#"#)
}
