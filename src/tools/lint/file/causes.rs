//! Lints the `causes` of a rule file, each for its own subject.

use std::collections::HashSet;

use super::collector::FindingCollector;
use super::field::YamlField;
use crate::document::yaml::Node;
use crate::kubernetes::causes::rules::rule::Field;
use crate::kubernetes::causes::rules::rule_file::{CauseEntry, Identity, entry};
use crate::kubernetes::rule_file::{Names, list};
use crate::tools::lint::analysis::check_for;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::manifest::ManifestField;
use crate::tools::lint::rules::{misspelt_cause, unquoted_message};
use crate::tools::lint::setting::Setting;

/// `names` has the causes of the file's earlier documents.
pub(super) fn check(
    root: Node<'_>,
    names: &mut HashSet<Identity>,
    collector: &mut FindingCollector<'_>,
) {
    if root.get("causes").is_none() {
        return;
    }
    let causes = match list(root, "causes") {
        Ok(causes) => causes,
        Err(error) => return collector.report_invalid(&error),
    };
    for cause in causes {
        let fields = Field::ALL
            .into_iter()
            .filter_map(|field| yaml_field(cause, field.name()));
        if collector.is_full() || collector.report_swallowed(fields) {
            continue;
        }
        let entry = &match Names::new(0).within(root).and_then(|it| entry(cause, &it)) {
            Ok(entry) => entry,
            Err(error) => {
                collector.report_invalid(&error);
                continue;
            }
        };
        if !names.insert(entry.identity()) {
            collector.report_invalid(&entry.second_of_its_name());
        }
        check_name(entry, collector);
        check_expressions(entry, collector);
    }
}

fn yaml_field<'y>(cause: Node<'y>, key: &'static str) -> Option<YamlField<'y>> {
    ManifestField::of(cause, key, None).map(YamlField::member)
}

fn check_name(entry: &CauseEntry<'_>, collector: &mut FindingCollector<'_>) {
    if let Some(field) = yaml_field(entry.node, "cause")
        && let Some(problem) = misspelt_cause::problem(entry.name, field.value.span())
    {
        collector.add(Some(field), misspelt_cause::RULE.finding(problem));
    }
}

fn check_expressions(entry: &CauseEntry<'_>, collector: &mut FindingCollector<'_>) {
    let setting = Setting::of_cause(collector.config, entry.each);
    for &(field, scalar) in &entry.expressions {
        let Some(place) = yaml_field(entry.node, field.name()) else {
            continue;
        };
        for finding in findings(field, scalar.text().unwrap_or_default(), &setting) {
            collector.add_unless_templated(place, finding);
        }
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
    check_for(unit.purpose, setting, source)
}
