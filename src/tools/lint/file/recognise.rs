//! Tells the files that are for the linter from all the other YAML in a project.

use crate::document::stream::near_miss;
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::kinds::facts::STAGES;
use crate::kubernetes::rule_file::LET;
use crate::kubernetes::verdict::rule_file::ADDED_KEYS;
use crate::options::Limits;
use crate::text::abridged;
use crate::tools::lint::halves::Half;

/// Whether text that can't be read as YAML was likely meant for the linter.
///
/// ```
/// use jobcond::lint::mentions_conditions;
///
/// assert!(mentions_conditions("spec: {trialTemplate: {"));
/// assert!(!mentions_conditions("{{- if .Values.enabled }}"));
/// ```
pub fn mentions_conditions(text: &str) -> bool {
    let is_manifest_like = text.contains("trialTemplate")
        || Half::BOTH
            .iter()
            .any(|half| text.contains(half.manifest_key()));
    is_manifest_like || mentions_rules(text) || mentions_causes(text)
}

/// Whether the text is meant as a rule file, however sound, and is no other YAML.
///
/// ```
/// use jobcond::{Limits, lint::looks_like_rule_file};
///
/// assert!(looks_like_rule_file("rules: [{kind: Render, success: done}]", &Limits::default()));
/// assert!(!looks_like_rule_file("rules: [{alert: Down}]", &Limits::default()));
/// ```
pub fn looks_like_rule_file(text: &str, limits: &Limits) -> bool {
    let has_version = text.lines().any(|line| line.starts_with("version:"));
    has_head_of_rule_file(text)
        || (has_version && has_condition_key(text))
        || yaml::documents(text, limits).any(|tree| match tree {
            Ok(tree) => is_rule_file(tree.root()),
            Err(_) => mentions_rules(text) || mentions_causes(text),
        })
}

fn mentions_rules(text: &str) -> bool {
    text.contains("rules:") && has_condition_key(text)
}

fn has_condition_key(text: &str) -> bool {
    let has_key = |key| text.contains(&format!(" {key}:")) || text.contains(&format!("\t{key}:"));
    rule_condition_keys().any(has_key)
}

/// `when` and `message` alone are keys of many a tool.
pub(super) fn mentions_causes(text: &str) -> bool {
    text.contains("causes:") && text.contains("outlook:")
}

/// Whether its lines start as a rule file's do, whatever is wrong below them.
pub(super) fn has_head_of_rule_file(text: &str) -> bool {
    let has_line = |start| text.lines().any(|line| line.starts_with(start));
    has_line("version:") && (has_line("rules:") || has_line("causes:"))
}

/// Whether the text has a word that every Experiment, Trial, workflow or rule file has.
pub(crate) fn may_have_conditions(text: &str) -> bool {
    mentions_conditions(text)
        || ["rules", "causes", "Trial", "Workflow"]
            .iter()
            .any(|word| text.contains(word))
}

/// The keys under which a rule has conditions.
fn rule_condition_keys() -> impl Iterator<Item = &'static str> {
    let added = ADDED_KEYS.into_iter().map(|(_, key)| key);
    Half::BOTH.into_iter().map(Half::name).chain(added)
}

/// RBAC roles, alerts and many a tool's settings have `rules` too.
pub(super) fn is_rule_file(root: Node<'_>) -> bool {
    if root.get("apiVersion").is_some() {
        return false;
    }
    let names_kind = |rule: Node<'_>| rule.get("group").is_some() || rule.get("kind").is_some();
    let has_condition = |rule: Node<'_>| rule_condition_keys().any(|key| rule.get(key).is_some());
    let is_ours = |rule: Node<'_>| has_condition(rule) || rule.get(STAGES).is_some();
    if root
        .items_of("rules")
        .any(|rule| names_kind(rule) && is_ours(rule))
        || root
            .items_of("causes")
            .any(|cause| required_keys_in(cause) >= 3)
    {
        return true;
    }

    let lists: Vec<_> = root
        .get("rules")
        .into_iter()
        .chain(root.get("causes"))
        .collect();
    let has_only_our_keys = !lists.is_empty()
        && root.get("version").is_some()
        && root.members().count() == 1 + lists.len() + usize::from(root.get(LET).is_some());
    has_only_our_keys
        && lists.into_iter().all(Node::is_sequence)
        && root.items_of("rules").all(names_kind)
        && root
            .items_of("causes")
            .all(|cause| required_keys_in(cause) >= 2)
}

/// How many it has of the keys that every cause needs.
fn required_keys_in(cause: Node<'_>) -> usize {
    let keys = ["cause", "outlook", "each", "when"].into_iter();
    keys.filter(|key| cause.get(key).is_some()).count()
}

/// Refuses text with no object in it, such as kubectl's table or error, so that it doesn't pass for clean.
pub(crate) fn require_manifest(text: &str, limits: &Limits) -> Result<()> {
    let refuse =
        |message: &str, help| Err(Error::new(ErrorKind::Document, message).with_help(help));
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    if let Some(error) = near_miss::in_first_line(first_line.as_bytes()) {
        return Err(error);
    }
    let Some(tree) = yaml::documents(text, limits).next().transpose()? else {
        return refuse(
            "it is empty",
            "if it is piped in, check the command before the pipe",
        );
    };
    let root = tree.root();
    let text_of = |key| root.get(key).and_then(Node::text).unwrap_or_default();
    if root.text().is_some() {
        let message = format!("this is not a manifest: {}", abridged(first_line, 200));
        return refuse(&message, "for an expression, pass `-e EXPR`");
    }
    if text_of("kind") == "Status" {
        let message = format!(
            "this is an API error: {}",
            abridged(text_of("message"), 200)
        );
        return refuse(&message, "fix that request first");
    }
    Ok(())
}
