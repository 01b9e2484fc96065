//! The walk along a path. After a step that can't work, nothing is known, so one mistake is reported once.

use super::facts::{AppliedStep, is_index};
use super::inferred::{Derivation, Inferred};
use super::walker::{WalkScope, Walker};
use crate::syntax::ast::{Expr, ExprKind, Head, Member, Path, Step, StepKind};
use crate::syntax::modifiers::Modifier;
use crate::syntax::types::Types;

impl<'a> Walker<'a> {
    pub(super) fn path(&mut self, path: &'a Path, scope: &WalkScope<'a>) -> Inferred<'a> {
        let mut value = match &path.head {
            Head::Implicit | Head::Current => scope.current.clone(),
            Head::Root => self.root.clone(),
            Head::Lines => Inferred::list(self.root.clone(), Derivation::Computed),
            Head::Expr(head) => self.value(head, scope),
        };
        // The `#` and `#(...)#` whose elements the steps now apply to.
        let mut mappings = 0;
        for (at, step) in path.steps.iter().enumerate() {
            if step.piped {
                value = gathered(value, mappings);
                mappings = 0;
            }
            let after = &path.steps[at + 1..];
            self.facts.steps.push(AppliedStep {
                step,
                before: &path.steps[..at],
                after,
                on: value.clone(),
                is_mapped: mappings > 0,
            });
            let is_dot_next = after.first().is_some_and(|next| !next.piped);
            let gives_all = matches!(
                step.kind,
                StepKind::Hash | StepKind::Query { all: true, .. }
            );
            if step.kind.maps() && !value.types.fits(Types::ARRAY) {
                mappings = 0;
            } else if gives_all && is_dot_next {
                mappings += 1;
            }
            value = self.step(value, step, is_dot_next, scope);
        }
        let mut value = gathered(value, mappings);
        value.is_collected = value.types != Types::ANY && (mappings > 0 || collects(&path.steps));
        value
    }

    /// Before a dot, `#` and `#(...)#` give the element that the next step applies to.
    fn step(
        &mut self,
        on: Inferred<'a>,
        step: &'a Step,
        is_dot_next: bool,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        match &step.kind {
            StepKind::Key(key) => {
                let mut value = self.key(&on, key);
                value.step = Some(step);
                value
            }
            StepKind::Wildcard(_) if on.is_map() => on.inside("*", &self.facts.cx),
            StepKind::Wildcard(_) => Inferred::unknown(),
            StepKind::Hash if !on.types.fits(Types::ARRAY) => Inferred::unknown(),
            StepKind::Hash if is_dot_next => self.element(&on),
            StepKind::Hash => Inferred::derived(Types::NUMBER, Derivation::Counted),
            StepKind::Query { test, all } => self.query(&on, test, *all && !is_dot_next, scope),
            StepKind::Modifier { modifier, .. } => self.modifier(on, modifier),
            StepKind::Array(members) => self.multipath(&on, members, Types::ARRAY, scope),
            StepKind::Object(members) => self.multipath(&on, members, Types::OBJECT, scope),
            StepKind::Dig(_) => Inferred::of(Types::ARRAY),
            StepKind::Literal(json) => Inferred::of(type_of_json(json)),
        }
    }

    fn key(&mut self, on: &Inferred<'a>, key: &'a str) -> Inferred<'a> {
        if on.types == Types::ARRAY && is_index(key) {
            return self.element(on);
        }
        if on.types.fits(Types::OBJECT) && !key.starts_with('@') {
            return self.read(on, key);
        }
        // It may have been meant for each element.
        if let Some(element) = &on.element {
            self.note_status_read(element);
        }
        Inferred::unknown()
    }

    fn query(
        &mut self,
        list: &Inferred<'a>,
        test: &'a Expr,
        gives_list: bool,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        let may_be_list = list.types.fits(Types::ARRAY);
        // A query on an object was meant for the members of a map, or else for the object itself.
        let candidate = if may_be_list || list.is_map() {
            self.item(list)
        } else {
            self.in_new_group(list.clone())
        };
        let inner = scope.on(candidate);
        self.truth(test, &inner);
        if !may_be_list {
            return Inferred::unknown();
        }
        let mut matched = inner.current;
        if matched.types == Types::ANY && expects_object(test) {
            matched.types = Types::OBJECT;
        }
        matched.derivation = Derivation::Filtered;
        if gives_list {
            Inferred::list(matched, Derivation::Filtered)
        } else {
            matched
        }
    }

    fn multipath(
        &mut self,
        on: &Inferred<'a>,
        members: &'a [Member],
        types: Types,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        let mut values = Vec::new();
        for member in members {
            let scope = scope.on(self.in_new_group(on.clone()));
            values.push(self.value(&member.value, &scope));
        }
        let made_lists = values
            .iter()
            .filter(|value| value.types == Types::ARRAY && value.derivation != Derivation::Read);
        let empty_levels = made_lists
            .map(|list| list.empty_levels.saturating_add(1))
            .max();
        let is_never_empty = values.iter().any(fills_multipath);

        let mut built = if types == Types::ARRAY {
            Inferred::list(self.either(values), Derivation::Multipath)
        } else {
            Inferred::of(types)
        };
        built.derivation = Derivation::Multipath;
        built.empty_levels = empty_levels.unwrap_or(0);
        built.is_never_empty = is_never_empty;
        built
    }
}

/// Whether a multipath with this member has something in it whatever the job's state.
fn fills_multipath(member: &Inferred<'_>) -> bool {
    let is_test_result =
        member.derivation == Derivation::Computed && member.types == Types::BOOLEAN;
    member.is_never_empty || member.is_always_there() || is_test_result
}

/// `!null` passes for a boolean, since `Types::NULL` fits every use and would hide a mistake.
fn type_of_json(json: &str) -> Types {
    match json.as_bytes().first() {
        Some(b'{') => Types::OBJECT,
        Some(b'[') => Types::ARRAY,
        Some(b'"') => Types::STRING,
        Some(b't' | b'f' | b'n') => Types::BOOLEAN,
        _ => Types::NUMBER,
    }
}

/// The result of `mappings` nested mappings that each give `value`.
fn gathered(mut value: Inferred<'_>, mappings: usize) -> Inferred<'_> {
    for _ in 0..mappings {
        value = Inferred::list(value, Derivation::Computed);
    }
    value
}

/// Whether `steps` end in an all-matches query, or in a multipath that no first-match query guards.
fn collects(steps: &[Step]) -> bool {
    let keeps_list = |kind: &&StepKind| {
        matches!(
            kind,
            StepKind::Modifier {
                modifier: Modifier::Flatten { .. } | Modifier::Reverse,
                ..
            }
        )
    };
    let mut backwards = steps
        .iter()
        .rev()
        .map(|step| &step.kind)
        .skip_while(keeps_list);
    match backwards.next() {
        Some(StepKind::Query { all, .. }) => *all,
        Some(StepKind::Array(_) | StepKind::Object(_)) => {
            !backwards.any(|kind| matches!(kind, StepKind::Query { all: false, .. }))
        }
        _ => false,
    }
}

/// Whether `test` is written for objects, as it starts by reading a field.
fn expects_object(test: &Expr) -> bool {
    match &test.ungrouped().kind {
        ExprKind::And(operands) => operands.iter().any(expects_object),
        ExprKind::Test(test) => test.path.as_ref().is_some_and(starts_with_field),
        _ => false,
    }
}

fn starts_with_field(expr: &Expr) -> bool {
    let Some(Path {
        head: Head::Implicit,
        steps,
    }) = expr.as_path()
    else {
        return false;
    };
    matches!(steps.first(), Some(Step { kind: StepKind::Key(key), .. }) if !is_index(key))
}
