//! One entry of Flux's `healthCheckExprs`. Flux tests `failed` before `current`, as a rule does.

use super::KindRule;
use crate::document::yaml;
use crate::error::Result;
use crate::part::Part;
use crate::syntax::ast::Expr;
use crate::tools::export::code::Code;
use crate::tools::export::{cel, notes};

pub(super) fn entry(rule: &KindRule<'_>) -> Result<String> {
    // Flux reads only the group of it.
    let api_version = match (rule.record, rule.group) {
        (Some(record), _) => record.api_version(),
        (None, "") => "v1".to_owned(),
        (None, group) => format!("{group}/v1"),
    };
    let mut entry = format!(
        "- apiVersion: {}\n  kind: {}\n",
        yaml::scalar(&api_version),
        yaml::scalar(rule.kind)
    );
    if rule.rule.sources(Part::Failure).next().is_some() {
        entry += &member("failed", &half(rule, Part::Failure)?);
    }
    entry += &member("current", &half(rule, Part::Success)?);
    Ok(entry)
}

fn half(rule: &KindRule<'_>, part: Part) -> Result<Code> {
    let mut alternatives = Vec::new();
    for unit in rule.rule.units(part) {
        let source = rule.parse(unit)?;
        rule.note(notes::on_cel(unit, &source, &rule.rule.chunk().options));
        let in_cel = |plain: &Expr| cel::spell(plain, rule.record, &rule.budget);
        alternatives.push(rule.spell(unit, &source, in_cel)?);
    }
    let code = cel::or(alternatives);
    rule.budget.spend(code.text.len())?;
    Ok(code)
}

fn member(key: &str, code: &Code) -> String {
    format!(
        "  {key}: {}\n",
        yaml::scalar_of_lines(&code.in_lines(""), "    ")
    )
}
