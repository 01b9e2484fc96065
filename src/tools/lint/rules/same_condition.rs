//! The same test for success and failure.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::syntax::ast::{Expr, ExprKind, Span};
use crate::syntax::functions::Function;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::outside_strings;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule, WalkedCondition};
use crate::tools::lint::walk::{AppliedStep, Facts};

pub(crate) static RULE: LintRule = LintRule {
    name: "same-condition",
    severity: Severity::Error,
    hooks: &[Hook::Together(check)],
};

/// The message where it is the failure condition that was written.
#[cfg(feature = "yaml")]
pub(crate) const AS_FAILURE: &str = "the inherited success condition makes the same test, and this comes first, so that never means success";

/// How many fields of a condition, and how many failure conditions, are compared. It keeps the time linear.
const REACH: usize = 8;

/// For each field's path, the values that it must be among.
type RequiredValues<'a> = BTreeMap<Vec<&'a str>, BTreeSet<&'a str>>;

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    let mut failing_texts = HashSet::new();
    for WalkedCondition { facts, .. } in &all.halves.failure {
        for expr in or_operands(facts.expr) {
            failing_texts.insert(squeezed(facts.text(expr.span)));
        }
    }
    let failures = all.halves.failure.iter();
    let failing_values: Vec<_> = failures
        .filter_map(|failure| required_values(&failure.facts))
        .take(REACH)
        .collect();

    let mut problems = Vec::new();
    for success in &all.halves.success {
        let facts = &success.facts;
        let mut operands = or_operands(facts.expr).iter();
        if let Some(repeated) =
            operands.find(|expr| failing_texts.contains(&squeezed(facts.text(expr.span))))
        {
            problems.push(success.blame(problem(repeated.span, facts)));
        } else if let Some(values) = required_values(facts)
            && failing_values
                .iter()
                .any(|failing| implies(&values, failing))
        {
            problems.push(success.blame(problem(facts.expr.span, facts)));
        }
    }
    problems
}

fn problem(span: Span, facts: &Facts<'_>) -> Problem {
    let message =
        "the failure condition makes the same test, and comes first, so this never means success";
    let setting = facts.cx.setting;
    let help = match (setting.model(Half::Success), setting.model(Half::Failure)) {
        (Some(success), Some(failure)) => {
            let rule = setting.rule_name();
            format!("{rule} has `{success}` for success and `{failure}` for failure")
        }
        _ => "test for a different state in each".to_owned(),
    };
    Problem::new(span, message, help)
}

/// The operands of `a || b`, or else the expression itself.
fn or_operands(expr: &Expr) -> &[Expr] {
    match &expr.ungrouped().kind {
        ExprKind::Or(operands) => operands,
        _ => std::slice::from_ref(expr.ungrouped()),
    }
}

/// `text` without the white space between its tokens.
fn squeezed(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, c) in outside_strings(text) {
        if c.is_whitespace() {
            squeezed += &text[copied..at];
            copied = at + c.len_utf8();
        }
    }
    squeezed + &text[copied..]
}

/// Whether both ask about the same fields, and all that passes `narrow` passes `wide`.
fn implies(narrow: &RequiredValues<'_>, wide: &RequiredValues<'_>) -> bool {
    narrow.keys().eq(wide.keys())
        && narrow
            .values()
            .zip(wide.values())
            .all(|(few, many)| few.is_subset(many))
}

/// What the condition asks of each field, if it asks nothing else.
fn required_values<'a>(facts: &Facts<'a>) -> Option<RequiredValues<'a>> {
    let group = facts.tests.first()?.group;
    let mut fields = BTreeMap::new();
    for test in &facts.tests {
        let path = test.subject.path()?;
        if !test.selects() || !test.must_pass() || test.group != group || path.contains(&"*") {
            return None;
        }
        let values = test.literals.iter().map(|literal| literal.text).collect();
        fields.insert(path.to_vec(), values);
    }
    let leads_to_field = |read: &[&str]| {
        fields
            .keys()
            .take(REACH)
            .any(|field| field.starts_with(read))
    };
    let reads_more = facts
        .reads
        .iter()
        .any(|(read, &times)| times > 1 || !leads_to_field(read));
    let picks_by_position = facts.steps.iter().any(AppliedStep::is_index);
    let mut calls = facts.expr.descendants().filter_map(Expr::as_call);
    let computes = calls.any(|call| !matches!(call.function, Function::Condition | Function::Any));
    if reads_more || picks_by_position || computes {
        return None;
    }
    Some(fields)
}
