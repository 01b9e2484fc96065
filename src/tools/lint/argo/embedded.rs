//! Reads the manifest that a resource template holds as text, placeholders and all.

use super::placeholders::placeholders;
use crate::document::yaml::{self, Node};
use crate::options::Limits;
use crate::tools::lint::katib::kind_of;
use crate::tools::lint::kind_name::{KindName, OwnedKindName};
use crate::tools::lint::step::JobCounts;

/// Takes the place of each placeholder, as `{{` starts a mapping in YAML.
const UNKNOWN: &str = "PLACEHOLDER";

const DEFAULT_BACKOFF_LIMIT: i64 = 6;

#[derive(Default)]
pub(super) struct EmbeddedManifest {
    pub(super) kind: Option<OwnedKindName>,
    pub(super) job: Option<JobCounts>,
}

impl EmbeddedManifest {
    pub(super) fn read(manifest: &str, limits: &Limits) -> Self {
        let text = with_stand_ins(manifest);
        if let Some(whole) = Self::parse(&text, true, limits) {
            return whole;
        }
        // A placeholder that stands for whole lines breaks the YAML, and leaves only the kind to be known.
        let indent = text
            .lines()
            .find(|line| !line.trim().is_empty())
            .map_or(0, indent_of);
        let names_kind = |line: &&str| {
            indent_of(line) == indent
                && ["apiVersion:", "kind:"]
                    .iter()
                    .any(|key| line.trim_start().starts_with(key))
        };
        let header: Vec<_> = text.lines().filter(names_kind).collect();
        Self::parse(&header.join("\n"), false, limits).unwrap_or_default()
    }

    fn parse(text: &str, is_whole: bool, limits: &Limits) -> Option<Self> {
        let tree = yaml::documents(text, limits).next()?.ok()?;
        let kind =
            kind_of(tree.root()).filter(|kind| !kind.borrowed().to_string().contains(UNKNOWN))?;
        let is_job = kind.borrowed() == KindName::JOB;
        let spec = tree
            .root()
            .get("spec")
            .filter(|spec| is_whole && spec.is_mapping());
        Some(Self {
            job: is_job.then(|| spec.map(job_counts).unwrap_or_default()),
            kind: Some(kind),
        })
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn with_stand_ins(manifest: &str) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for placeholder in placeholders(manifest) {
        text += &manifest[copied..placeholder.start];
        text += UNKNOWN;
        copied = placeholder.end;
    }
    text + &manifest[copied..]
}

fn job_counts(spec: Node<'_>) -> JobCounts {
    let has = |key| spec.get(key).is_some_and(|value| !value.is_null());
    let number = |key, default| match spec.string_of(key) {
        Some(text) => text.parse::<u32>().ok().map(i64::from),
        None => default,
    };
    // With only `parallelism`, the Pods share a queue, and any number of them may succeed.
    let is_queue = number("parallelism", Some(1)) != Some(1);
    let pod_spec = spec
        .get("template")
        .and_then(|template| template.get("spec"));
    let restart_policy = pod_spec.and_then(|pod| pod.string_of("restartPolicy"));
    let counts_other_failures =
        has("backoffLimitPerIndex") || restart_policy.is_some_and(|it| it.contains(UNKNOWN));
    JobCounts {
        completions: number("completions", (!is_queue).then_some(1))
            .filter(|_| !has("successPolicy")),
        backoff_limit: number("backoffLimit", Some(DEFAULT_BACKOFF_LIMIT))
            .filter(|_| !counts_other_failures),
        states_backoff_limit: has("backoffLimit"),
        restarts_in_place: restart_policy == Some("OnFailure"),
    }
}
