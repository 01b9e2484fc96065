//! A path that belongs to another `each`.

use crate::kubernetes::causes::rules::rule::Each;
use crate::syntax::ast::{Span, StepKind};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::schema::FieldSchema;
use crate::tools::lint::subject::{self, POD_OF_CONTAINER, schema_of};
use crate::tools::lint::walk::{AppliedStep, Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "wrong-subject",
    severity: Severity::Error,
    hooks: &[
        Hook::Step(check),
        Hook::Whole(conditions_of_container),
        Hook::Literal(pod_as_object),
    ],
};

const NO_PODS: &str = "`each: object` leaves out Pods: write `each: pod`";

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let each = facts.cx.setting.subject?;
    if !applied.on.is_subject() {
        return None;
    }
    let key = applied.key()?;
    let next = match applied.after.first().map(|step| &step.kind) {
        Some(StepKind::Key(next)) => Some(next.as_str()),
        _ => None,
    };
    match each {
        Each::Container => on_container(applied, key, next, facts),
        Each::Pod | Each::Object => on_object(applied, key, next, each),
    }
}

fn on_container(
    applied: &AppliedStep<'_>,
    key: &str,
    next: Option<&str>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let container = schema_of(Each::Container);
    let pod = container.member(POD_OF_CONTAINER);
    if has_path(&container, key, next) {
        return None;
    }
    let span = applied.step.span;
    let path = written(key, next);
    let message = format!("a container has no `{path}`");
    if has_path(&pod, key, next) {
        let help = format!("for its Pod's, write `{POD_OF_CONTAINER}.{path}`");
        let prefixed = format!("{POD_OF_CONTAINER}.{}", facts.text(span));
        return Some(Problem::new(wrong_key(applied), message, help).with_fix(span, prefixed));
    }
    let own = next.filter(|next| key == "status" && !container.lacks(next));
    let help = match own {
        Some(own) => format!("a path starts at its status: write `{own}`"),
        None if container.lacks(key) && !pod.lacks(key) => {
            format!("its Pod's `{key}` is `{POD_OF_CONTAINER}.{key}`")
        }
        None => return None,
    };
    Some(Problem::new(span, message, help))
}

fn on_object(
    applied: &AppliedStep<'_>,
    key: &str,
    next: Option<&str>,
    each: Each,
) -> Option<Problem> {
    let pod = schema_of(Each::Pod);
    let is_about_containers =
        key == "status" && matches!(next, Some("containerStatuses" | "initContainerStatuses"));
    // Any `spec` may be that of some kind.
    let is_own = match each {
        Each::Object => !pod.lacks(key),
        Each::Pod | Each::Container => has_path(&pod, key, next),
    };
    let help = if each == Each::Object && (is_about_containers || key == POD_OF_CONTAINER) {
        NO_PODS
    } else if is_own || !has_path(&schema_of(Each::Container), key, next) {
        return None;
    } else if key == POD_OF_CONTAINER {
        "a path starts at the Pod itself: leave out `pod.`"
    } else if key == "name" {
        "write `metadata.name`, or for a container's, `each: container`"
    } else {
        "that is a container's: write `each: container`"
    };
    let message = format!("{} has no `{}`", subject::noun(each), written(key, next));
    Some(Problem::new(wrong_key(applied), message, help))
}

/// Every subject has a `spec`, so there it is the next key that is wrong.
fn wrong_key(applied: &AppliedStep<'_>) -> Span {
    match applied.after.first() {
        Some(next) if applied.key() == Some("spec") => next.span,
        _ => applied.step.span,
    }
}

/// Only `spec` and `status` have the next key checked, as several subjects have those.
fn has_path(schema: &FieldSchema<'_>, key: &str, next: Option<&str>) -> bool {
    let lacks_next =
        matches!(key, "spec" | "status") && next.is_some_and(|next| schema.member(key).lacks(next));
    !schema.lacks(key) && !lacks_next
}

fn written(key: &str, next: Option<&str>) -> String {
    match next {
        Some(next) => shown(&format!("{key}.{next}")),
        None => shown(key),
    }
}

fn conditions_of_container(facts: &Facts<'_>) -> Vec<Problem> {
    if facts.cx.setting.subject != Some(Each::Container) {
        return Vec::new();
    }
    let mut problems = Vec::new();
    for found in &facts.root_conditions {
        let Some(first) = found.call.arguments.first() else {
            continue;
        };
        let opening = format!("condition_of({POD_OF_CONTAINER}, ");
        let help = format!("for its Pod's, write `{opening}...)`");
        let problem = Problem::new(found.span, "a container has no conditions", help);
        problems.push(problem.with_fix(found.span.start()..first.span.start(), opening));
    }
    problems
}

fn pod_as_object(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let is_for_pod = test.subject.is_at("kind") && literal.text == "Pod";
    let is_wanted = test.selects() && test.must_pass();
    (facts.cx.setting.subject == Some(Each::Object) && is_for_pod && is_wanted)
        .then(|| Problem::new(literal.span, "`kind` is never `Pod` here", NO_PODS))
}
