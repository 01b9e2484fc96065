//! Reads the conditions of Katib Experiments and Trials, and of Argo workflows, as rules.

use super::objects::{in_whole, malformed, objects, pieces};
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::rule_file::{YamlField, whole_text};
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::options::{Dialect, Options};
use crate::tools::lint::argo::{ResourceTemplate, resource_templates};
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::setting::LintConfig;
use crate::tools::lint::stored_templates::StoredTemplates;

/// Finding a kind's rule takes a search of all of them.
const MOST_KINDS: usize = 1000;

/// The rules by which Katib would judge the trials of the Experiments and Trials in `text`. If it has
/// none, those of its workflows' resource templates, and `None` if it has no workflow either. A half
/// that is not given is what that tool makes of it.
///
/// # Errors
/// If the text or a condition is malformed, a condition is misplaced, a job's kind can't be found,
/// one kind has different conditions in two places, or there are no conditions at all.
///
/// ```
/// let experiment = "{kind: Experiment, spec: {trialTemplate: {trialSpec: {apiVersion: batch/v1, kind: Job}}}}";
/// let rules = jobcond::lint::manifest_rules(experiment, &jobcond::Options::new())?.unwrap();
/// assert!(rules.get("batch", "Job").is_some());
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn manifest_rules(text: &str, options: &Options) -> Result<Option<RuleSet>> {
    if (text.contains("Experiment") || text.contains("Trial"))
        && let Some(rules) = experiment_rules(text, options)?
    {
        return Ok(Some(rules));
    }
    if text.contains("Workflow") {
        return workflow_rules(text, options);
    }
    Ok(None)
}

fn experiment_rules(text: &str, options: &Options) -> Result<Option<RuleSet>> {
    let stored = StoredTemplates::used_in(text, &options.limits);
    let mut rules = None;
    for_each_object(text, options, |object| {
        match stored.katib_template(object, &StoredTemplates::default()) {
            Some(template) => add_experiment(&template, rules.get_or_insert_default(), options),
            None if object.string_of("kind") == Some("Experiment") => Err(refusal(
                "this Experiment has no `spec.trialTemplate` of Katib's",
                "its conditions and the kind of its job are taken from there",
            )),
            None => Ok(()),
        }
    })?;
    Ok(rules)
}

fn workflow_rules(text: &str, options: &Options) -> Result<Option<RuleSet>> {
    let mut rules: Option<RuleSet> = None;
    for_each_object(text, options, |object| {
        let Some(templates) = resource_templates(object)? else {
            return Ok(());
        };
        let rules = rules.get_or_insert_default();
        templates
            .iter()
            .try_for_each(|it| add_step(it, rules, options))
    })?;
    if rules.as_ref().is_some_and(|it| it.iter().next().is_none()) {
        return Err(refusal(
            "this workflow has no `resource` template with a `successCondition` or a `failureCondition`",
            "to judge the workflow itself, pass it as an object and not with `--rules`",
        ));
    }
    Ok(rules)
}

/// An error of `visit` is placed in `text`, at the object if it has no span of its own.
fn for_each_object(
    text: &str,
    options: &Options,
    mut visit: impl FnMut(Node<'_>) -> Result<()>,
) -> Result<()> {
    for piece in pieces(text) {
        for tree in yaml::documents(&text[piece.clone()], &options.limits) {
            let tree = tree.map_err(|error| malformed(error, &piece, text))?;
            for object in objects(tree.root()) {
                visit(object).map_err(|error| {
                    let span = error.span().unwrap_or(object.span());
                    in_whole(error.at(span), &piece, text).without_origin()
                })?;
            }
        }
    }
    Ok(())
}

fn add_experiment(
    template: &KatibTemplate<'_>,
    rules: &mut RuleSet,
    options: &Options,
) -> Result<()> {
    refuse_misplaced(&template.misplaced_conditions(&LintConfig::default()))?;
    let name = template.job_kind().ok_or_else(|| unknown_kind(template))?;
    let sources = Halves::from_fn(|half| template.source(half));
    if sources.success.is_none() && sources.failure.is_none() {
        return Err(refusal(
            "it has no conditions, and Katib has no defaults for its template",
            "set `successCondition` and `failureCondition`",
        ));
    }
    let fields = Halves::from_fn(|half| template.given(half));
    let rule = compile(sources, fields, options.clone().dialect(Dialect::Gjson))?;
    let help = "pass one Experiment at a time";
    insert(rules, name.borrowed(), rule, "Experiment", help)
}

/// A template with no conditions doesn't wait, and so says nothing of its kind.
fn add_step(template: &ResourceTemplate<'_>, rules: &mut RuleSet, options: &Options) -> Result<()> {
    refuse_misplaced(&template.misplaced_conditions())?;
    let fields = Halves::from_fn(|half| template.condition_field(half));
    for field in [fields.success, fields.failure].into_iter().flatten() {
        if !field.value.is_null() || field.value.swallowed_text().is_some() {
            whole_text(field.value, field.name)?;
        }
    }
    let Halves { success, failure } =
        Halves::from_fn(|half| fields.get(half).map_or("", YamlField::text));
    if success.trim().is_empty() && failure.trim().is_empty() {
        return Ok(());
    }
    let place = template.resource.span();
    let Some(kind) = template.kind(&options.limits) else {
        let help = "its `manifest` needs an `apiVersion` and a `kind`, without placeholders";
        return Err(refusal("the kind of this template's object is not known", help).at(place));
    };
    // An empty success condition holds at once, as a missing one does in Argo.
    let sources = Halves {
        success: Some(success.to_owned()),
        failure: (!failure.is_empty()).then(|| failure.to_owned()),
    };
    let rule = compile(sources, fields, options.clone().dialect(Dialect::Argo))?;
    let help = "a kind has one rule, so pass one template's conditions as `--dialect argo --success .. --failure ..`";
    insert(rules, kind.borrowed(), rule, "template", help).map_err(|error| error.at(place))
}

fn refuse_misplaced(misplaced: &[(YamlField<'_>, Problem)]) -> Result<()> {
    match misplaced.first() {
        Some((field, it)) => Err(refusal(&it.message, &it.help).at(field.value.span())),
        None => Ok(()),
    }
}

/// An error is moved from its place in a condition to that in the file, if `fields` has the condition.
fn compile(
    sources: Halves<Option<String>>,
    fields: Halves<Option<YamlField<'_>>>,
    options: Options,
) -> Result<Rule> {
    let mut builder = Rule::builder().options(options);
    if let Some(success) = sources.success {
        builder = builder.success(success);
    }
    if let Some(failure) = sources.failure {
        builder = builder.failure(failure);
    }
    let in_file = |error: Error| {
        let half = error.part().and_then(Half::of);
        match (half.and_then(|half| *fields.get(half)), error.span()) {
            (Some(field), Some(span)) => error.at(field.value.source_span(span)),
            _ => error,
        }
    };
    builder.build().map_err(|error| error.map_each(in_file))
}

/// `holder` is what has the conditions, and `help` says what to do if two of those disagree.
fn insert(
    rules: &mut RuleSet,
    name: KindName<'_>,
    rule: Rule,
    holder: &str,
    help: &str,
) -> Result<()> {
    let differs = |known: &Rule| {
        let mut parts = Half::BOTH.into_iter().map(Half::part);
        parts.any(|part| known.sources(part).ne(rule.sources(part)))
    };
    if rules.get(name.group, name.kind).is_some_and(differs) {
        let message = format!("an earlier {holder} has other conditions for {name}");
        return Err(refusal(message, help));
    }
    rules.insert(name.group, name.kind, rule)?;
    if rules.iter().count() > MOST_KINDS {
        let message = format!("the {holder}s are for more than {MOST_KINDS} kinds");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

fn unknown_kind(template: &KatibTemplate<'_>) -> Error {
    match template.config_map() {
        Some(reference) => refusal(
            "the kind of the trial's job is not known: its template is in a ConfigMap, \
            and no such template with an `apiVersion` and a `kind` is in this file",
            "add the ConfigMap to the file, after a line `---`",
        )
        .at(reference.span()),
        None => refusal(
            "the kind of the trial's job is not known",
            "its manifest needs an `apiVersion` and a `kind`",
        ),
    }
}

fn refusal(message: impl Into<String>, help: &str) -> Error {
    Error::new(ErrorKind::Rules, message).with_help(help)
}
