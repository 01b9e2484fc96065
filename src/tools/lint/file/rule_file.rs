//! Lints each rule of a rule file, for its own kind and dialect.

use super::File;
use crate::document::yaml::Node;
use crate::error::{Error, ErrorKind};
use crate::kubernetes::verdict::rule_file::{Entry, entries};
use crate::kubernetes::verdict::{Part, qualified_kind};
use crate::options::Dialect;
use crate::tools::lint::Target;
use crate::tools::lint::analysis::Setting;
use crate::tools::lint::katib::Field;
use crate::tools::lint::rules::{invalid_rule_file, shown};

/// RBAC roles, alerts and many a tool's settings have `rules` too.
pub(super) fn is_one(root: Node<'_>) -> bool {
    let Some(rules) = root
        .get("rules")
        .filter(|_| root.get("apiVersion").is_none())
    else {
        return false;
    };
    let has =
        |rule: Node<'_>, keys: [&str; 2]| keys.iter().filter(|key| rule.get(key).is_some()).count();
    let is_bare =
        root.members().count() == 2 && root.get("version").is_some() && rules.is_sequence();
    rules.items().any(|rule| {
        matches!(
            (
                has(rule, ["group", "kind"]),
                has(rule, ["success", "failure"])
            ),
            (1.., 1..)
        )
    }) || (is_bare && rules.items().all(|rule| has(rule, ["group", "kind"]) > 0))
}

fn fields(rule: Node<'_>) -> [Option<Field<Node<'_>>>; 4] {
    Part::ALL.map(|part| Field::of(rule, part.name()))
}

impl File<'_> {
    pub(super) fn rule_file(&mut self, root: Node<'_>) {
        if !self.are_whole(
            root.get("rules")
                .into_iter()
                .flat_map(Node::items)
                .flat_map(fields)
                .flatten(),
        ) {
            return;
        }
        match entries(root) {
            Ok(entries) => entries.iter().for_each(|entry| self.rule(entry)),
            Err(error) => self.add_error(&invalid_rule_file::RULE, &error),
        }
    }

    fn rule(&mut self, entry: &Entry<'_>) {
        let [success, failure, reason, message] = fields(entry.node);
        let fault = if !self
            .ruled
            .insert((entry.group.to_owned(), entry.kind.to_owned()))
        {
            Some(format!(
                "this is a second rule for {}",
                shown(&qualified_kind(entry.group, entry.kind))
            ))
        } else {
            success
                .or(failure)
                .is_none()
                .then(|| "a rule needs a success or a failure condition".to_owned())
        };
        if let Some(fault) = fault {
            self.add_error(
                &invalid_rule_file::RULE,
                &Error::new(ErrorKind::Rules, fault).at(entry.node.span()),
            );
        }

        let is_katib = self.linter.target == Target::Katib && entry.dialect == Dialect::Gjson;
        let setting = Setting::new(
            self.linter,
            entry.dialect,
            is_katib,
            Some((entry.group, entry.kind)),
        );
        let conditions = setting.conditions([success, failure].map(|field| field?.value.text()));
        let values = [reason, message].map(|field| {
            field
                .and_then(|field| field.value.text())
                .map(|text| setting.expression(text))
                .unwrap_or_default()
        });
        for (field, findings) in [success, failure, reason, message]
            .into_iter()
            .zip(conditions.into_iter().chain(values))
        {
            let Some(field) = field else { continue };
            findings
                .into_iter()
                .for_each(|finding| self.add_within(field, finding));
        }
    }
}
