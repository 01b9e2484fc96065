//! Reads the conditions of a workflow's resource templates as rules.

use super::manifest_rules::{ManifestRules, for_each_object, in_file, refusal};
use crate::error::Result;
use crate::kubernetes::rule_file::whole_text;
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::options::{Dialect, Options};
use crate::tools::lint::argo::{ResourceTemplate, resource_templates};
use crate::tools::lint::halves::{Half, Halves};

/// `None` if `text` has no workflow.
pub(super) fn workflow_rules(text: &str, options: &Options) -> Result<Option<RuleSet>> {
    let mut rules = ManifestRules::default();
    let mut has_workflow = false;
    for_each_object(text, options, |object| {
        let templates = resource_templates(object)?;
        has_workflow |= templates.is_some();
        templates
            .iter()
            .flatten()
            .try_for_each(|template| add(template, &mut rules, options))
    })?;
    if has_workflow && rules.all.iter().next().is_none() {
        return Err(refusal(
            "this workflow has no `resource` template with a `successCondition` or a `failureCondition`",
            "to judge the workflow itself, pass it as an object and not with `--rules`",
        ));
    }
    Ok(has_workflow.then_some(rules.all))
}

/// A template with no conditions doesn't wait, and so says nothing of its kind.
fn add(
    template: &ResourceTemplate<'_>,
    rules: &mut ManifestRules,
    options: &Options,
) -> Result<()> {
    if let Some((field, problem)) = template.misplaced_conditions().into_iter().next() {
        return Err(refusal(problem.message, &problem.help).at(field.value.span()));
    }
    let fields = Halves::from_fn(|half| template.condition_field(half));
    for field in [fields.success, fields.failure].into_iter().flatten() {
        if !field.value.is_null() || field.value.swallowed_text().is_some() {
            whole_text(field.value, field.name)?;
        }
    }
    let text = |half| fields.get(half).map_or("", |field| field.text());
    if Half::BOTH
        .into_iter()
        .all(|half| text(half).trim().is_empty())
    {
        return Ok(());
    }
    let place = template.resource().span();
    let Some(kind) = template.kind(&options.limits) else {
        let help = "its `manifest` needs an `apiVersion` and a `kind`, without placeholders";
        return Err(refusal("the kind of this template's object is not known", help).at(place));
    };
    // An empty success condition holds at once, as a missing one does in Argo.
    let mut builder = Rule::builder()
        .options(options.clone().dialect(Dialect::Argo))
        .success(text(Half::Success));
    if !text(Half::Failure).is_empty() {
        builder = builder.failure(text(Half::Failure));
    }
    let rule = builder
        .build()
        .map_err(|error| in_file(error, |half| *fields.get(half)))?;
    let help = "a kind has one rule, so pass one template's conditions as `--dialect argo --success .. --failure ..`";
    rules
        .insert(kind.borrowed(), rule, "template", help)
        .map_err(|error| error.at(place))
}
