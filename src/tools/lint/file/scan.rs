//! Goes through the documents of a file, and checks those that have conditions.

use std::collections::HashSet;

use super::collector::FindingCollector;
use super::objects::{malformed, objects, pieces};
use super::recognise::is_rule_file;
use super::{causes, names, rule_file, swallowed};
use crate::document::yaml::{self, Node};
use crate::error::{Error, Result};
use crate::kubernetes::causes::rules::rule_file::Identity;
use crate::kubernetes::rule_file::{Expansion, Names, list};
use crate::sort;
use crate::tools::lint::argo::resource_templates;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::halves::Half;
use crate::tools::lint::kind_name::OwnedKindName;
use crate::tools::lint::rules::unquoted_yaml;
use crate::tools::lint::setting::LintConfig;
use crate::tools::lint::stored_templates::StoredTemplates;

/// Each finding costs a scan for its line, so a huge file must not have very many.
const MOST_FINDINGS: usize = 1000;

/// The linter expands an expression this often, where reading the file does so once.
const TIMES_EXPANDED: usize = 2;

/// The findings with their positions; `None` if the text has no Experiment, Trial, workflow or rules.
pub(crate) fn check(config: &LintConfig, text: &str) -> Result<Option<Vec<Finding>>> {
    let (mark, body) = split_byte_order_mark(text);
    let Some(mut findings) = scan(config, body, MOST_FINDINGS + 1)? else {
        return Ok(None);
    };
    if findings.len() > MOST_FINDINGS {
        findings.truncate(MOST_FINDINGS);
        findings[MOST_FINDINGS - 1].problem.help +=
            " (the file has more findings, which are left out)";
    }
    // A byte order mark takes up bytes, but no column.
    let placed = findings
        .into_iter()
        .map(|finding| finding.in_source(body).moved(mark.len()));
    Ok(Some(placed.collect()))
}

pub(super) fn split_byte_order_mark(text: &str) -> (&str, &str) {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.split_at(text.len() - body.len())
}

/// As [`check`], with about `most` findings at most, and with spans but no positions.
pub(super) fn scan(config: &LintConfig, text: &str, most: usize) -> Result<Option<Vec<Finding>>> {
    let mut findings = Vec::new();
    let mut is_recognised = false;
    let stored = StoredTemplates::used_in(text, &config.options.limits);
    for piece in pieces(text) {
        let room = most.saturating_sub(findings.len());
        let mut collector = FindingCollector::new(config, &text[piece.clone()], room);
        is_recognised |= check_documents(&stored, &mut collector)
            .map_err(|error| malformed(error, &piece, text))?;
        findings.extend(
            collector
                .finish()
                .into_iter()
                .map(|finding| finding.moved(piece.start)),
        );
    }
    sort::by_key(&mut findings, |finding| finding.span().start);
    Ok(is_recognised.then_some(findings))
}

/// Tells whether any document had something to check.
fn check_documents(stored: &StoredTemplates, collector: &mut FindingCollector<'_>) -> Result<bool> {
    let mut is_recognised = false;
    let mut defined = Defined::default();
    let budget = Names::new(collector.text.len() * TIMES_EXPANDED);
    for tree in yaml::documents(collector.text, &collector.config.options.limits) {
        match tree {
            Ok(tree) if is_rule_file(tree.root()) => {
                let no_names = budget.for_next_document();
                check_rule_document(tree.root(), &no_names, &mut defined, collector);
                is_recognised = true;
            }
            Ok(tree) => is_recognised |= check_objects(tree.root(), stored, collector)?,
            Err(error) => {
                report_syntax_error(error, collector)?;
                is_recognised = true;
            }
        }
    }
    Ok(is_recognised)
}

/// What a rule file has had so far, and may not have again.
#[derive(Default)]
struct Defined {
    kinds: HashSet<OwnedKindName>,
    causes: HashSet<Identity>,
}

fn check_rule_document<'y>(
    root: Node<'y>,
    no_names: &Names<'y>,
    defined: &mut Defined,
    collector: &mut FindingCollector<'_>,
) {
    let Some(rules) = collector.unless_invalid(list(root, "rules")) else {
        return;
    };
    let causes = collector.unless_invalid(list(root, "causes"));
    if collector.report_swallowed(names::definitions(root)) {
        return;
    }
    let Some(names) = collector.unless_invalid(no_names.within(root)) else {
        return;
    };
    // One item that is still being written hides no other's findings, but may use any name.
    let mut is_all_read = causes.is_some();
    for rule in rules {
        is_all_read &= !collector.is_full()
            && rule_file::check(rule, &names, &mut defined.kinds, collector).is_some();
    }
    for cause in causes.into_iter().flatten() {
        is_all_read &= !collector.is_full()
            && causes::check(cause, &names, &mut defined.causes, collector).is_some();
    }
    if is_all_read {
        names::report_unused(root, collector);
    }
}

/// Makes a finding of a YAML error that an unquoted expression explains, and returns any other.
fn report_syntax_error(error: Error, collector: &mut FindingCollector<'_>) -> Result<()> {
    let Some(span) = error.span() else {
        return Err(error);
    };
    let problem = swallowed::at_syntax_error(collector.text, span.start, &collector.config.options)
        .ok_or(error)?;
    // It can't be turned off, as nothing after it is read.
    collector
        .findings
        .push(unquoted_yaml::RULE.finding(problem));
    Ok(())
}

/// Checks `root` and the objects that it lists. Tells whether any had something to check.
fn check_objects(
    root: Node<'_>,
    stored: &StoredTemplates,
    collector: &mut FindingCollector<'_>,
) -> Result<bool> {
    let config = collector.config;
    let mut is_recognised = false;
    for object in objects(root) {
        if collector.is_full() {
            break;
        }
        if let Some(template) = stored.katib_template(object, &config.stored_templates) {
            is_recognised = true;
            let conditions = Half::BOTH.map(|half| template.condition_field(half));
            if !collector.report_swallowed(conditions.into_iter().flatten()) {
                for (field, finding) in template.check(config) {
                    collector.add_unless_templated(field, &Expansion::plain(field.value), finding);
                }
            }
        } else if let Some(templates) = resource_templates(object)? {
            is_recognised = true;
            for template in templates {
                let conditions = Half::BOTH.map(|half| template.condition_field(half));
                if collector.is_full()
                    || collector.report_swallowed(conditions.into_iter().flatten())
                {
                    continue;
                }
                for (field, finding) in template.check(config) {
                    collector.add_within(field, &Expansion::plain(field.value), finding);
                }
            }
        }
    }
    Ok(is_recognised)
}
