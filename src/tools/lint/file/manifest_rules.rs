//! Reads the conditions of Katib Experiments and Trials, and of Argo workflows, as rules.

use super::objects::{in_whole, malformed, objects, pieces};
use super::workflow_rules::workflow_rules;
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::options::{Dialect, Options};
use crate::tools::lint::halves::Half;
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::manifest::{ManifestField, ManifestNode};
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
    for_each_object(text, options, |object| match KatibTemplate::of(object) {
        Some(template) => {
            let stored_kind = stored.kind_for(&template);
            add(
                &template.with_stored_kind(stored_kind),
                rules.get_or_insert_default(),
                options,
            )
        }
        None if object.string_of("kind") == Some("Experiment") => Err(no_template()),
        None => Ok(()),
    })?;
    Ok(rules.map(|rules: ManifestRules| rules.all))
}

/// An error of `visit` is placed in `text`, at the object if it has no span of its own.
pub(super) fn for_each_object(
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

/// The rules found so far, one for each kind.
#[derive(Default)]
pub(super) struct ManifestRules {
    pub(super) all: RuleSet,
}

impl ManifestRules {
    /// `holder` is what has the conditions, and `help` says what to do if two of those disagree.
    pub(super) fn insert(
        &mut self,
        name: KindName<'_>,
        rule: Rule,
        holder: &str,
        help: &str,
    ) -> Result<()> {
        let is_same = |known: &Rule| {
            let mut parts = Half::BOTH.into_iter().map(Half::part);
            parts.all(|part| known.sources(part).eq(rule.sources(part)))
        };
        if self
            .all
            .get(name.group, name.kind)
            .is_some_and(|known| !is_same(known))
        {
            let message = format!("an earlier {holder} has other conditions for {name}");
            return Err(refusal(message, help));
        }
        self.all.insert(name.group, name.kind, rule)?;
        if self.all.iter().count() > MOST_KINDS {
            let message = format!("the {holder}s are for more than {MOST_KINDS} kinds");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }
}

fn add(
    template: &KatibTemplate<Node<'_>>,
    rules: &mut ManifestRules,
    options: &Options,
) -> Result<()> {
    if let Some((field, problem)) = template
        .misplaced_conditions(&LintConfig::default())
        .into_iter()
        .next()
    {
        return Err(refusal(problem.message, &problem.help).at(field.value.span()));
    }
    let name = template.job_kind().ok_or_else(|| unknown_kind(template))?;
    let rule = compile(template, options)?;
    rules.insert(
        name.borrowed(),
        rule,
        "Experiment",
        "pass one Experiment at a time",
    )
}

fn compile(template: &KatibTemplate<Node<'_>>, options: &Options) -> Result<Rule> {
    let mut builder = Rule::builder().options(options.clone().dialect(Dialect::Gjson));
    let (success, failure) = (
        template.source(Half::Success),
        template.source(Half::Failure),
    );
    if success.is_none() && failure.is_none() {
        return Err(refusal(
            "it has no conditions, and Katib has no defaults for its template",
            "set `successCondition` and `failureCondition`",
        ));
    }
    if let Some(success) = success {
        builder = builder.success(success);
    }
    if let Some(failure) = failure {
        builder = builder.failure(failure);
    }
    builder
        .build()
        .map_err(|error| in_file(error, |half| template.given(half)))
}

/// Moves the errors of a rule from their places in its conditions to those in the file.
pub(super) fn in_file<'y>(
    error: Error,
    field_of: impl Fn(Half) -> Option<ManifestField<Node<'y>>>,
) -> Error {
    error.map_each(|error| {
        let field = error.part().and_then(Half::of).and_then(&field_of);
        match (field, error.span()) {
            (Some(field), Some(span)) => error.at(field.value.source_span(span)),
            _ => error,
        }
    })
}

fn no_template() -> Error {
    refusal(
        "this Experiment has no `spec.trialTemplate` of Katib's",
        "its conditions and the kind of its job are taken from there",
    )
}

fn unknown_kind(template: &KatibTemplate<Node<'_>>) -> Error {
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

pub(super) fn refusal(message: impl Into<String>, help: &str) -> Error {
    Error::new(ErrorKind::Rules, message).with_help(help)
}
