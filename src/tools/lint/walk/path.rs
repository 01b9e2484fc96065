//! The walk along a path. After a step that can't work, nothing is known, so one mistake is reported once.

use super::facts::is_index;
use super::{Making, Scope, Value, Visit, Walker};
use crate::syntax::ast::{Expr, ExprKind, Head, Member, Path, Step, StepKind};
use crate::syntax::functions::Types;

impl<'a> Walker<'a> {
    pub(super) fn path(&mut self, path: &'a Path, scope: &Scope<'a>) -> Value<'a> {
        let mut value = match &path.head {
            Head::Implicit | Head::Current => scope.current.clone(),
            Head::Root => self.root.clone(),
            Head::Lines => Value::list(self.root.clone(), Making::Computed),
            Head::Expr(head) => self.value(head, scope),
        };
        // The `#` and `#(...)#` whose elements the steps now apply to.
        let mut mappings = 0;
        for (at, step) in path.steps.iter().enumerate() {
            if step.piped {
                value = gathered(value, std::mem::take(&mut mappings));
            }
            let (before, after) = (&path.steps[..at], &path.steps[at + 1..]);
            self.facts.steps.push(Visit {
                step,
                before,
                after,
                on: value.clone(),
                is_mapped: mappings > 0,
            });
            let maps = after.first().is_some_and(|next| !next.piped);
            let is_misapplied = !value.types.fits(Types::ARRAY);
            value = match &step.kind {
                StepKind::Key(key) => {
                    let mut read = self.key(&value, key);
                    read.step = Some(step);
                    read
                }
                StepKind::Wildcard(_) if value.is_map() => value.inside("*", &self.facts.cx),
                StepKind::Hash if is_misapplied => Value::unknown(),
                StepKind::Hash if !maps => Value::of(Types::NUMBER),
                StepKind::Hash => self.element(&value),
                StepKind::Query { test, all } => self.query(&value, test, *all && !maps, scope),
                StepKind::Modifier {
                    written: crate::syntax::ast::WrittenModifier { name, argument },
                    ..
                } => self.modifier(value, name, argument.is_some()),
                StepKind::Array(members) => self.multipath(&value, members, Types::ARRAY, scope),
                StepKind::Object(members) => self.multipath(&value, members, Types::OBJECT, scope),
                StepKind::Dig(_) => Value::of(Types::ARRAY),
                StepKind::Literal(json) => Value::of(match json.as_bytes().first() {
                    Some(b'{') => Types::OBJECT,
                    Some(b'[') => Types::ARRAY,
                    Some(b'"') => Types::STRING,
                    Some(b't' | b'f' | b'n') => Types::BOOLEAN,
                    _ => Types::NUMBER,
                }),
                StepKind::Wildcard(_) => Value::unknown(),
            };
            if is_misapplied && step.kind.maps() {
                mappings = 0;
            } else if maps
                && matches!(
                    step.kind,
                    StepKind::Hash | StepKind::Query { all: true, .. }
                )
            {
                mappings += 1;
            }
        }
        let mut value = gathered(value, mappings);
        value.is_collected = value.types != Types::ANY && (mappings > 0 || collects(&path.steps));
        value
    }

    pub(super) fn read(&mut self, object: &Value<'a>, key: &'a str) -> Value<'a> {
        if matches!(key, "status" | "reason") {
            self.facts.status_read.extend(object.group);
        }
        let value = object.inside(key, &self.facts.cx);
        if let Some(path) = value.path() {
            *self.facts.reads.entry(path.to_vec()).or_default() += 1;
        }
        value
    }

    fn key(&mut self, value: &Value<'a>, key: &'a str) -> Value<'a> {
        if value.types == Types::ARRAY && is_index(key) {
            self.element(value)
        } else if value.types.fits(Types::OBJECT) && !key.starts_with('@') {
            self.read(value, key)
        } else {
            // It may have been meant for each element.
            self.facts
                .status_read
                .extend(value.element.as_ref().and_then(|element| element.group));
            Value::unknown()
        }
    }

    /// An element of `list`, with a group for the tests that pick it.
    pub(super) fn element(&mut self, list: &Value<'a>) -> Value<'a> {
        let element = match &list.element {
            Some(element) => (**element).clone(),
            None if list.types.fits(Types::ARRAY) => list.inside("#", &self.facts.cx),
            None => Value::unknown(),
        };
        if element.group.is_some() {
            element
        } else {
            self.branch(&element)
        }
    }

    /// An element of an array, or a member of an object.
    pub(super) fn item(&mut self, items: &Value<'a>) -> Value<'a> {
        if items.types == Types::OBJECT || items.is_map() {
            self.branch(&items.inside("*", &self.facts.cx))
        } else {
            self.element(items)
        }
    }

    fn query(
        &mut self,
        list: &Value<'a>,
        test: &'a Expr,
        gives_list: bool,
        scope: &Scope<'a>,
    ) -> Value<'a> {
        let is_misapplied = !list.types.fits(Types::ARRAY);
        // A query on an object was meant for the object, or for the members of a map.
        let is_for_itself = is_misapplied && !list.is_map();
        let current = if is_for_itself {
            self.branch(list)
        } else {
            self.item(list)
        };
        let mut inner = Scope {
            current,
            wanted: scope.wanted,
        };
        self.truth(test, &inner);
        if is_misapplied {
            return Value::unknown();
        }
        if inner.current.types == Types::ANY && needs_object(test) {
            inner.current.types = Types::OBJECT;
        }
        inner.current.making = Making::Filtered;
        if gives_list {
            Value::list(inner.current, Making::Filtered)
        } else {
            inner.current
        }
    }

    fn modifier(&mut self, mut value: Value<'a>, name: &str, has_argument: bool) -> Value<'a> {
        if self
            .facts
            .cx
            .setting
            .options
            .modifiers
            .iter()
            .any(|(custom, _)| custom == name)
        {
            return Value::unknown();
        }
        match name {
            "this" | "ugly" | "pretty" | "valid" => value,
            "reverse" => {
                if value.making == Making::Read {
                    value.making = Making::Reversed;
                }
                value
            }
            "values" => Value::list(self.item(&value), Making::Computed),
            "keys" => Value::list(Value::of(Types::STRING), Making::Computed),
            "tostr" => Value::of(Types::STRING),
            "join" if value.types == Types::ARRAY => Value::of(Types::OBJECT),
            "flatten" if value.types == Types::ARRAY => self.flatten(value, has_argument),
            _ => Value::unknown(),
        }
    }

    fn flatten(&mut self, list: Value<'a>, is_deep: bool) -> Value<'a> {
        let mut element = self.element(&list);
        while element.types == Types::ARRAY {
            element = self.element(&element);
            if !is_deep {
                break;
            }
        }
        if element.types != Types::ARRAY && element.types.fits(Types::ARRAY) {
            let group = element.group;
            element = Value::unknown();
            element.group = group;
        }
        let mut flat = Value::list(element, Making::Computed);
        flat.padding = if is_deep {
            0
        } else {
            list.padding.saturating_sub(1)
        };
        flat.is_filled = list.is_filled;
        flat
    }

    fn multipath(
        &mut self,
        on: &Value<'a>,
        members: &'a [Member],
        types: Types,
        scope: &Scope<'a>,
    ) -> Value<'a> {
        let (mut values, mut padding, mut is_filled) = (Vec::new(), 0, false);
        for member in members {
            let scope = Scope {
                current: self.branch(on),
                wanted: scope.wanted,
            };
            let value = self.value(&member.value, &scope);
            if value.types == Types::ARRAY && value.making != Making::Read {
                padding = value.padding.saturating_add(1).max(padding);
            }
            is_filled |= value.is_filled
                || value.is_always_there()
                || (value.making == Making::Computed && value.types == Types::BOOLEAN);
            values.push(value);
        }
        let mut built = Value::of(types);
        if types == Types::ARRAY {
            built = Value::list(self.either(values), Making::Multipath);
        }
        (built.making, built.padding, built.is_filled) = (Making::Multipath, padding, is_filled);
        built
    }
}

/// The result of `mappings` nested mappings that each give `value`.
fn gathered(value: Value<'_>, mappings: usize) -> Value<'_> {
    (0..mappings).fold(value, |value, _| Value::list(value, Making::Computed))
}

/// Whether `steps` end in an all-matches query, or in a multipath that no first-match query guards.
fn collects(steps: &[Step]) -> bool {
    let keeps_list = |kind: &&StepKind| matches!(kind, StepKind::Modifier { written: crate::syntax::ast::WrittenModifier { name, .. }, .. } if name == "flatten" || name == "reverse");
    let mut kinds = steps
        .iter()
        .rev()
        .map(|step| &step.kind)
        .skip_while(keeps_list);
    match kinds.next() {
        Some(StepKind::Query { all, .. }) => *all,
        Some(StepKind::Array(_) | StepKind::Object(_)) => {
            !kinds.any(|kind| matches!(kind, StepKind::Query { all: false, .. }))
        }
        _ => false,
    }
}

/// Whether only an object can pass `test`.
fn needs_object(test: &Expr) -> bool {
    match &test.ungrouped().kind {
        ExprKind::And(all) => all.iter().any(needs_object),
        ExprKind::Test(test) => test.path.as_ref().and_then(Expr::as_path).is_some_and(|path| {
            matches!(path.head, Head::Implicit)
                && matches!(path.steps.first().map(|step| &step.kind), Some(StepKind::Key(key)) if !is_index(key))
        }),
        _ => false,
    }
}
