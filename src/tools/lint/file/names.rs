//! Lints the names of a rule file: its `let`, and each `$name`.

use super::collector::FindingCollector;
use crate::document::yaml::Node;
use crate::kubernetes::rule_file::names::names_used;
use crate::kubernetes::rule_file::{Expansion, LET, Names, YamlField};
use crate::options::Dialect;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rules::{name_as_field, unused_name};
use crate::tools::lint::wording::shown;

/// Each member of the `let` of a document, a rule or a cause.
pub(super) fn definitions(holder: Node<'_>) -> impl Iterator<Item = YamlField<'_>> {
    let members = holder.get(LET).into_iter().flat_map(Node::members);
    members.map(|member| YamlField::member(member, LET, None))
}

/// The text of `field` with its names written out. `None` if one is at fault, which is then reported.
pub(super) fn expand<'y>(
    names: &Names<'y>,
    field: YamlField<'y>,
    dialect: Dialect,
    collector: &mut FindingCollector<'_>,
) -> Option<Expansion<'y>> {
    let expansion = collector.unless_invalid(names.expand(field.value, dialect))?;
    collector.count_uses(&expansion);
    let Some(problem) = read_as_field(names, &expansion, dialect) else {
        return Some(expansion);
    };
    // Any fix for it would take the name for a field too.
    let finding = name_as_field::RULE.finding(problem);
    let is_meant = collector.is_allowed(Some(field), &finding);
    collector.add_unless_templated(field, &expansion, finding);
    is_meant.then_some(expansion)
}

fn read_as_field(
    names: &Names<'_>,
    expansion: &Expansion<'_>,
    dialect: Dialect,
) -> Option<Problem> {
    let text = expansion.text();
    if !expansion.uses.is_empty() || !text.contains('$') {
        return None;
    }
    let is_defined = |name: &str| names.definitions().any(|(key, _)| key.text() == Some(name));
    names_used(text).into_iter().find_map(|span| {
        let name = &text[span.start + 1..span.end];
        let written = shown(&text[span.clone()]);
        let (message, help) = if dialect == Dialect::Jobcond {
            (
                format!("there is no `let` here, so `{written}` is a field"),
                format!("define the name under `let`, or write `@.{written}` for the field"),
            )
        } else if is_defined(name) {
            (
                format!("only the default dialect has names, so `{written}` is a field"),
                "write its definition out, or leave out `dialect`".to_owned(),
            )
        } else {
            return None;
        };
        Some(Problem::new(span, message, help))
    })
}

/// To be called once all the expressions of the document are expanded.
pub(super) fn report_unused(root: Node<'_>, collector: &mut FindingCollector<'_>) {
    let holders = root
        .items_of("rules")
        .chain(root.items_of("causes"))
        .chain([root]);
    for definition in holders.flat_map(definitions) {
        if let Some(key) = definition.key
            && !collector.is_used(definition.value)
        {
            let name = shown(key.text().unwrap_or_default());
            let problem = Problem::new(
                key.span(),
                format!("nothing uses the name `{name}`"),
                format!("use it as `${name}`, or remove it"),
            );
            collector.add(Some(definition), unused_name::RULE.finding(problem));
        }
    }
}
