//! Reads the conditions of Katib Experiments and Trials as rules.

use super::objects::{in_whole, malformed, objects, pieces};
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::options::{Dialect, Options};
use crate::tools::lint::halves::Half;
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::manifest::ManifestNode;
use crate::tools::lint::stored_templates::StoredTemplates;

/// Finding a kind's rule takes a search of all of them.
const MOST_KINDS: usize = 1000;

/// The rules by which Katib would judge the trials of the Experiments and Trials in `text`, or `None`
/// if it has neither. A half that is not given is Katib's default, or else never holds.
///
/// # Errors
/// If the text or a condition is malformed, a condition is misplaced, the trial's kind can't be
/// found, or two Experiments have different conditions for one kind.
pub fn experiment_rules(text: &str, options: &Options) -> Result<Option<RuleSet>> {
    if !text.contains("Experiment") && !text.contains("Trial") {
        return Ok(None);
    }
    let options = options.clone().dialect(Dialect::Gjson);
    let stored = StoredTemplates::used_in(text, &options.limits);
    let mut rules = None;
    for piece in pieces(text) {
        for tree in yaml::documents(&text[piece.clone()], &options.limits) {
            let tree = tree.map_err(|error| malformed(error, &piece, text))?;
            for object in objects(tree.root()) {
                let Some(template) = KatibTemplate::of(object) else {
                    if object.string_of("kind") == Some("Experiment") {
                        return Err(in_whole(no_template().at(object.span()), &piece, text));
                    }
                    continue;
                };
                let stored_kind = stored.kind_for(&template);
                let template = template.with_stored_kind(stored_kind);
                add(&template, rules.get_or_insert_default(), &options).map_err(|error| {
                    let span = error.span().unwrap_or(object.span());
                    in_whole(error.at(span), &piece, text).without_origin()
                })?;
            }
        }
    }
    Ok(rules)
}

fn add(template: &KatibTemplate<Node<'_>>, rules: &mut RuleSet, options: &Options) -> Result<()> {
    if let Some((field, problem)) = template.misplaced_conditions().into_iter().next() {
        return Err(refusal(problem.message, &problem.help).at(field.value.span()));
    }
    let name = template.job_kind().ok_or_else(|| unknown_kind(template))?;
    let name @ KindName { group, kind } = name.borrowed();
    let rule = compile(template, options)?;
    let is_same = |known: &Rule| {
        let mut parts = Half::BOTH.into_iter().map(Half::part);
        parts.all(|part| known.sources(part).eq(rule.sources(part)))
    };
    if rules.get(group, kind).is_some_and(|known| !is_same(known)) {
        let message = format!("an earlier Experiment has other conditions for {name}");
        return Err(refusal(message, "pass one Experiment at a time"));
    }
    rules.insert(group, kind, rule);
    if rules.iter().count() > MOST_KINDS {
        let message = format!("the Experiments are for more than {MOST_KINDS} kinds");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

fn compile(template: &KatibTemplate<Node<'_>>, options: &Options) -> Result<Rule> {
    let mut builder = Rule::builder().options(options.clone());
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
    builder.build().map_err(|error| {
        error.map_each(|error| {
            let field = error
                .part()
                .and_then(Half::of)
                .and_then(|half| template.given(half));
            match (field, error.span()) {
                (Some(field), Some(span)) => error.at(field.value.source_span(span)),
                _ => error,
            }
        })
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

fn refusal(message: impl Into<String>, help: &str) -> Error {
    Error::new(ErrorKind::Rules, message).with_help(help)
}
