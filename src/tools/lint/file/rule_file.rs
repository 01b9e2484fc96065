//! Lints each rule of a rule file, for its own kind and dialects.

use std::collections::HashSet;

use super::collector::FindingCollector;
use super::field::YamlField;
use crate::document::yaml::Node;
use crate::error::{Error, ErrorKind};
use crate::kubernetes::rule_file::{Names, list};
use crate::kubernetes::verdict::rule_file::{ADDED_KEYS, RuleEntry, entry};
use crate::options::Dialect;
use crate::part::Part;
use crate::tools::lint::analysis::{ConditionText, check_conditions, check_expression};
use crate::tools::lint::halves::Half;
use crate::tools::lint::kind_name::{KindName, OwnedKindName};
use crate::tools::lint::manifest::ManifestField;
use crate::tools::lint::rule::Extent;
use crate::tools::lint::rules::misspelt_kind;
use crate::tools::lint::setting::{LintConfig, Setting};
use crate::tools::lint::target::Target;
use crate::tools::lint::wording::shown;

/// `ruled_kinds` has the kinds of the rules in the file's earlier documents.
pub(super) fn check(
    root: Node<'_>,
    ruled_kinds: &mut HashSet<OwnedKindName>,
    collector: &mut FindingCollector<'_>,
) {
    let rules = match list(root, "rules") {
        Ok(rules) => rules,
        Err(error) => return collector.report_invalid(&error),
    };
    // One rule that is still being written hides no other's findings.
    for rule in rules {
        if collector.is_full() || collector.report_swallowed(expression_fields(rule).into_iter()) {
            continue;
        }
        let entry = &match entry(rule, &Names::new(0)) {
            Ok(entry) => entry,
            Err(error) => {
                collector.report_invalid(&error);
                continue;
            }
        };
        let invalid = |message: &str| Error::new(ErrorKind::Rules, message).at(entry.node.span());
        let has_condition = entry
            .expressions
            .iter()
            .any(|expression| Half::of(expression.part).is_some());
        if !ruled_kinds.insert(OwnedKindName::new(entry.group, entry.kind)) {
            let kind = shown(&KindName::new(entry.group, entry.kind).to_string());
            collector.report_invalid(&invalid(&format!("this is a second rule for {kind}")));
        } else if !has_condition {
            collector.report_invalid(&invalid("a rule needs a success or a failure condition"));
        }
        check_kind(entry, collector);
        check_expressions(entry, collector);
    }
}

fn check_kind(entry: &RuleEntry<'_>, collector: &mut FindingCollector<'_>) {
    let span_of = |key| entry.node.get(key).unwrap_or(entry.node).span();
    let named = KindName::new(entry.group, entry.kind);
    if let Some(problem) =
        misspelt_kind::problem(named, span_of("group"), span_of("kind"), collector.config)
    {
        collector.add(None, misspelt_kind::RULE.finding(problem));
    }
}

/// Where the expressions of a rule are written, in the order of [`RuleEntry::expressions`]. It takes a
/// malformed rule too.
fn expression_fields(rule: Node<'_>) -> Vec<YamlField<'_>> {
    written_fields(rule)
        .into_iter()
        .filter_map(text_field)
        .collect()
}

/// As [`expression_fields`], but one with its own `dialect` is the whole mapping.
pub(super) fn written_fields(rule: Node<'_>) -> Vec<YamlField<'_>> {
    let mut fields = Vec::new();
    for part in Part::ALL {
        if let Some(field) = ManifestField::of(rule, part.name(), Some(part)) {
            fields.push(YamlField::member(field));
        }
    }
    for (part, key) in ADDED_KEYS {
        if let Some(list) = ManifestField::of(rule, key, Some(part)) {
            fields.extend(list.value.items().map(|item| YamlField::item(list, item)));
        }
    }
    fields.sort_by_key(|field| field.part);
    fields
}

/// An expression is text, or a mapping of `dialect` and `text`.
pub(super) fn text_field(field: YamlField<'_>) -> Option<YamlField<'_>> {
    if field.value.get("dialect").is_some() {
        field.inner("text")
    } else {
        Some(field)
    }
}

fn check_expressions(entry: &RuleEntry<'_>, collector: &mut FindingCollector<'_>) {
    let config = collector.config;
    let kind = KindName::new(entry.group, entry.kind);
    let expressions = &entry.expressions;
    let settings: Vec<_> = expressions
        .iter()
        .map(|expression| {
            let target = target_for(config, expression.dialect);
            Setting::new(config, expression.dialect, target, Some(kind))
        })
        .collect();

    let mut conditions = Vec::new();
    let mut condition_fields = Vec::new();
    for ((expression, setting), field) in expressions
        .iter()
        .zip(&settings)
        .zip(expression_fields(entry.node))
    {
        let source = expression.scalar.text().unwrap_or_default();
        if let Some(half) = Half::of(expression.part) {
            conditions.push(ConditionText {
                setting,
                half,
                source,
            });
            condition_fields.push(field);
        } else {
            for finding in check_expression(setting, source) {
                collector.add_unless_templated(field, finding);
            }
        }
    }
    let by_condition = check_conditions(&conditions, Extent::WholeRule);
    for (field, findings) in condition_fields.into_iter().zip(by_condition) {
        for finding in findings {
            collector.add_unless_templated(field, finding);
        }
    }
}

/// The linter's target counts only for the expressions that it could run.
pub(super) fn target_for(config: &LintConfig, dialect: Dialect) -> Target {
    if config.target.dialect() == Some(dialect) {
        config.target
    } else {
        Target::Jobcond
    }
}
