//! What the expressions of rule files read of an object.

use crate::compiler::Demand;
use crate::kubernetes::causes::evidence::reference::record_in;
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::diagnosis::{Basis, Judge};
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::kinds::facts::{EXPRESSIONS, EXPRESSIONS_ON_OTHERS, expressions_at};
use crate::kubernetes::objects::Object;
use crate::kubernetes::pack;
use crate::kubernetes::verdict::RuleSet;
use crate::vm::program::Program;

/// Any object may turn out to be the child of another, or a workload that others are evidence for.
pub(super) fn of_any_kind(rules: &RuleSet) -> Demand {
    let mut texts = Vec::new();
    for kind in rules.records() {
        texts.extend(expressions_at(kind.given(), EXPRESSIONS_ON_OTHERS));
    }
    // They count in any set, as the built-in files describe the kinds that it doesn't.
    for rule in pack::RULES {
        texts.extend(rule.evidence_for.map(String::from));
        for &(key, text) in rule.children {
            if EXPRESSIONS_ON_OTHERS.contains(&&*format!("children.{key}")) {
                texts.push(text.to_owned());
            }
        }
    }
    let mut demand = Demand::default();
    add_expressions(&mut demand, texts);
    demand
}

pub(super) fn add_verdicts(demand: &mut Demand, judge: &Judge, object: &Object<'_>) {
    let (group, kind) = (object.group(), object.kind());
    if let Ok(rule) = judge.rule_for(group, kind) {
        demand.add(&rule.chunk().demand);
    }
    // What a workload owns is judged without the overlay.
    if let Ok(rule) = judge.rules().rule_for(group, kind) {
        demand.add(&rule.chunk().demand);
    }
    // It tells which outcome another rule hides, and stands in for one that the set lacks.
    if judge.basis(object) != Basis::BuiltIn
        && let Some((group, kind)) = group.zip(kind)
        && let Some(rule) = RuleSet::builtin().get(group, kind)
    {
        demand.add(&rule.chunk().demand);
    }
}

/// Those of its own kind, such as `times` and `waitsOn`.
pub(super) fn add_keys(demand: &mut Demand, judge: &Judge, object: &Object<'_>) {
    let (rules, (group, name)) = (judge.rules(), type_of(object));
    let mut records: Vec<&Kind> = vec![record_in(rules, group, name)];
    for other in [rules.kind_of(object), judge.kind_of(object)] {
        let other = other.map(|kind| &**kind);
        records.extend(other.filter(|&it| !records.iter().any(|&known| std::ptr::eq(known, it))));
    }

    let mut texts = Vec::new();
    for record in records {
        texts.extend(expressions_at(&record.facts_json(), EXPRESSIONS));
        texts.extend(record.progress_expression().map(|it| it.source().into()));
    }
    // A less exact record may have this one.
    let reports = rules.reports_condition(group, name);
    texts.extend(reports.map(|it| it.source().into()));
    add_expressions(demand, texts);
}

/// Maps the documents of `causes::subject` back to the object. What they add to it is taken for its own,
/// which costs nothing as it has no such members.
pub(super) fn add_causes(demand: &mut Demand, rules: &RuleSet, object: &Object<'_>) {
    let (causes, (group, kind)) = (rules.causes(), type_of(object));
    if (group, kind) != ("", "Pod") {
        demand.add(&causes.demand(Each::Object, group, kind));
        return;
    }
    demand.add(&causes.demand(Each::Pod, group, kind));

    let container = &causes.demand(Each::Container, group, kind);
    demand.graft(&[], container, &["pod"]);
    for (specs, statuses) in super::by_code::CONTAINERS {
        demand.graft(&["spec", specs, "#"], container, &["spec"]);
        demand.graft(&["status", statuses, "#"], container, &[]);
        for state in ["state", "lastState"] {
            let exit = ["status", statuses, "#", state, "terminated"];
            demand.graft(&exit, container, &["exit"]);
        }
    }
}

fn add_expressions(demand: &mut Demand, mut texts: Vec<String>) {
    crate::sort::ascending(&mut texts);
    texts.dedup();
    for text in texts {
        let program = Program::compile(&text).expect("its file was checked");
        demand.add(&program.chunk.demand);
    }
}

fn type_of<'o>(object: &'o Object<'_>) -> (&'o str, &'o str) {
    let (group, kind) = (object.group(), object.kind());
    (group.unwrap_or_default(), kind.unwrap_or_default())
}
