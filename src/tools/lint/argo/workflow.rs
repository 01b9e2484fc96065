//! Finds the resource templates of a Workflow, or of any other kind that holds a workflow's `spec`.

use super::check_step;
use super::embedded::EmbeddedManifest;
use crate::document::yaml::Node;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::api_group;
use crate::kubernetes::rule_file::YamlField;
use crate::options::Limits;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::kind_name::OwnedKindName;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rules::misplaced_condition;
use crate::tools::lint::setting::{LintConfig, Setting};
use crate::tools::lint::step::StepFacts;
use crate::tools::lint::target::Target;
use crate::tools::lint::wording::{is_near_miss, shown};

/// Each template is checked with the defaults, so their size counts once for each. docs/argo.md states this limit.
const MOST_BYTES_OF_DEFAULTS: usize = 1 << 20;

/// A template with a `resource` whose conditions Argo would wait for.
pub(crate) struct ResourceTemplate<'y> {
    template: Node<'y>,
    pub(crate) resource: Node<'y>,
    /// The `resource` of the workflow's `templateDefaults`.
    defaults: Option<Node<'y>>,
    has_deadline: bool,
}

/// In the order that they are written. `None` if `object` holds no workflow.
pub(crate) fn resource_templates(object: Node<'_>) -> Result<Option<Vec<ResourceTemplate<'_>>>> {
    let Some(spec) = workflow_spec(object) else {
        return Ok(None);
    };
    let template_defaults = spec.get("templateDefaults");
    let defaults = template_defaults.and_then(|it| it.get("resource"));
    let all_have_deadline = sets_deadline(spec) || template_defaults.is_some_and(sets_deadline);
    let mut found = Vec::new();
    let mut pending: Vec<_> = spec.items_of("templates").rev().collect();
    while let Some(template) = pending.pop() {
        if let Some(resource) = template.get("resource") {
            let has_deadline = all_have_deadline || sets_deadline(template);
            found.push(ResourceTemplate {
                template,
                resource,
                defaults,
                has_deadline,
            });
        }
        let steps = template.items_of("steps").flat_map(Node::items);
        let tasks = template
            .get("dag")
            .into_iter()
            .flat_map(|dag| dag.items_of("tasks"));
        pending.extend(
            steps
                .chain(tasks)
                .filter_map(|step| step.get("inline"))
                .rev(),
        );
    }
    if let Some(defaults) = defaults {
        require_small(defaults, found.len())?;
    }
    found.retain(|template| template.action() != Some("delete"));
    Ok(Some(found))
}

fn workflow_spec(object: Node<'_>) -> Option<Node<'_>> {
    if object
        .string_of("apiVersion")
        .is_some_and(|version| api_group(version) != "argoproj.io")
    {
        return None;
    }
    match object.string_of("kind")? {
        "Workflow" | "WorkflowTemplate" | "ClusterWorkflowTemplate" => object.get("spec"),
        "CronWorkflow" => object.get("spec")?.get("workflowSpec"),
        _ => None,
    }
}

fn require_small(defaults: Node<'_>, templates: usize) -> Result<()> {
    let nodes = defaults.members().flat_map(|(key, value)| [key, value]);
    let bytes: usize = nodes.filter_map(Node::text).map(str::len).sum();
    if bytes.saturating_mul(templates) <= MOST_BYTES_OF_DEFAULTS {
        return Ok(());
    }
    let message = format!(
        "for its {templates} resource templates, these defaults come to more than {MOST_BYTES_OF_DEFAULTS} bytes"
    );
    Err(Error::new(ErrorKind::Limit, message).at(defaults.span()))
}

fn sets_deadline(mapping: Node<'_>) -> bool {
    mapping.get("activeDeadlineSeconds").is_some() || mapping.get("timeout").is_some()
}

impl<'y> ResourceTemplate<'y> {
    /// A member of `resource`, or else of that in the workflow's `templateDefaults`.
    fn field(&self, name: &'static str, half: Option<Half>) -> Option<YamlField<'y>> {
        let mut mappings = std::iter::once(self.resource).chain(self.defaults);
        mappings.find_map(|mapping| YamlField::of(mapping, name, half.map(Half::part)))
    }

    fn action(&self) -> Option<&'y str> {
        Some(self.field("action", None)?.text())
    }

    pub(crate) fn condition_field(&self, half: Half) -> Option<YamlField<'y>> {
        self.field(half.manifest_key(), Some(half))
    }

    fn manifest(&self, limits: &Limits) -> EmbeddedManifest {
        let manifest = self.field("manifest", None);
        manifest.map_or_else(EmbeddedManifest::default, |it| {
            EmbeddedManifest::read(it.text(), limits)
        })
    }

    /// The kind of object that the conditions are run on, if the manifest is at hand and says.
    pub(crate) fn kind(&self, limits: &Limits) -> Option<OwnedKindName> {
        self.manifest(limits).kind
    }

    /// Each finding, with the field whose text its span counts in.
    pub(crate) fn check(&self, config: &LintConfig) -> Vec<(YamlField<'y>, Finding)> {
        let misplaced = self.misplaced_conditions();
        if !misplaced.is_empty() && !config.allowed.contains(&misplaced_condition::RULE.name) {
            let finding = |(field, problem)| (field, misplaced_condition::RULE.finding(problem));
            return misplaced.into_iter().map(finding).collect();
        }
        let fields = Halves::from_fn(|half| self.condition_field(half));
        if fields.success.is_none() && fields.failure.is_none() {
            return Vec::new();
        }
        let manifest = self.manifest(&config.options.limits);
        let mut setting = Setting::of_manifest(config, Target::Argo, manifest.kind.as_ref());
        setting.step = Some(StepFacts {
            only_reads: self.action() == Some("get"),
            has_deadline: self.has_deadline,
            job: manifest.job,
        });
        let sources = Halves::from_fn(|half| fields.get(half).map(YamlField::text));
        let findings = check_step(&setting, sources).into_items();
        findings
            .filter_map(|(half, finding)| Some(((*fields.get(half))?, finding)))
            .collect()
    }

    /// The conditions that stand where Argo doesn't read them, or under a misspelt key.
    pub(crate) fn misplaced_conditions(&self) -> Vec<(YamlField<'y>, Problem)> {
        let mut found = Vec::new();
        for half in Half::BOTH
            .into_iter()
            .filter(|&half| self.condition_field(half).is_none())
        {
            let name = half.manifest_key();
            for (mapping, help) in [
                (self.resource, format!("the key is `{name}`")),
                (
                    self.template,
                    format!("move it into `resource`, as `{name}`"),
                ),
            ] {
                let mut keys = mapping.members().filter_map(|(key, _)| key.text());
                let is_meant = |key: &&str| {
                    is_near_miss(key, name) || is_near_miss(&key.replace("fail", "failure"), name)
                };
                if let Some(key) = keys.find(is_meant)
                    && let Some(member) = mapping.member(key)
                {
                    let field = YamlField::member(member, name, Some(half.part()));
                    let message = format!(
                        "Argo doesn't read `{}` here, so this condition is ignored",
                        shown(key)
                    );
                    found.push((field, Problem::new(0..field.text().len(), message, help)));
                }
            }
        }
        found
    }
}
