//! Lints the `causes` of a rule file, each for its own subject.

use std::collections::HashSet;

use super::collector::FindingCollector;
use super::names;
use crate::document::yaml::Node;
use crate::kubernetes::causes::rules::rule::Field;
use crate::kubernetes::causes::rules::rule_file::{CauseEntry, Identity, entry};
use crate::kubernetes::rule_file::{Names, YamlField};
use crate::options::Dialect;
use crate::tools::lint::analysis::check_alone;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::rules::{misspelt_cause, unquoted_message};
use crate::tools::lint::setting::{LintContext, Setting};

/// `earlier` has the file's earlier causes. `None` if it gave up before the end.
pub(super) fn check<'y>(
    cause: Node<'y>,
    names: &Names<'y>,
    earlier: &mut HashSet<Identity>,
    collector: &mut FindingCollector<'_>,
) -> Option<()> {
    if collector.report_swallowed(expression_fields(cause).chain(names::definitions(cause))) {
        return None;
    }
    let entry = &collector.unless_invalid(entry(cause, names))?;
    if !earlier.insert(entry.identity()) {
        collector.report_invalid(&entry.second_of_its_name());
    }
    check_name(entry, collector);

    let setting = Setting::of_cause(collector.config, entry.each);
    let mut is_complete = true;
    for field in Field::ALL {
        let Some(place) = YamlField::of(cause, field.name(), None) else {
            continue;
        };
        let Some(expansion) = names::expand(&entry.names, place, Dialect::Jobcond, collector)
        else {
            is_complete = false;
            continue;
        };
        for finding in findings(field, expansion.text(), &setting) {
            collector.add_unless_templated(place, &expansion, finding);
        }
    }
    is_complete.then_some(())
}

pub(super) fn expression_fields(cause: Node<'_>) -> impl Iterator<Item = YamlField<'_>> {
    let fields = Field::ALL.into_iter();
    fields.filter_map(move |field| YamlField::of(cause, field.name(), None))
}

fn check_name(entry: &CauseEntry<'_>, collector: &mut FindingCollector<'_>) {
    if let Some(field) = YamlField::of(entry.node, "cause", None)
        && let Some(problem) = misspelt_cause::problem(entry.name, field.value.span())
    {
        collector.add(Some(field), misspelt_cause::RULE.finding(problem));
    }
}

fn findings(field: Field, source: &str, setting: &Setting<'_>) -> Vec<Finding> {
    let unit = field.unit(source);
    if field == Field::Message && !setting.is_allowed(unquoted_message::RULE.name) {
        let compiles = unit.check(&setting.config.options).is_ok();
        if let Some(problem) = unquoted_message::problem(source, compiles, setting) {
            return vec![unquoted_message::RULE.finding(problem)];
        }
    }
    check_alone(LintContext {
        purpose: unit.purpose,
        ..LintContext::value(setting, source)
    })
}
