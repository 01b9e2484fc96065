//! The state of a walk, and the moves that every kind of expression needs.

use std::collections::{HashMap, HashSet};

use super::facts::Facts;
use super::inferred::{Derivation, Inferred, TestGroup};
use crate::syntax::ast::Expr;
use crate::syntax::types::Types;
use crate::tools::lint::setting::LintContext;

pub(super) struct Walker<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) root: Inferred<'a>,
}

pub(super) struct WalkScope<'a> {
    /// Its group is that of the tests made here.
    pub(super) current: Inferred<'a>,
    /// Whether the expression wants a test here to pass or to fail, where that is plain.
    pub(super) wanted: Option<bool>,
}

impl<'a> WalkScope<'a> {
    pub(super) fn wanting(&self, wanted: Option<bool>) -> Self {
        Self {
            current: self.current.clone(),
            wanted,
        }
    }

    /// What is wanted of a test here whose result is negated.
    pub(super) fn opposite(&self) -> Option<bool> {
        self.wanted.map(|wanted| !wanted)
    }

    pub(super) fn on(&self, current: Inferred<'a>) -> Self {
        Self {
            current,
            wanted: self.wanted,
        }
    }
}

impl<'a> Walker<'a> {
    pub(super) fn new(cx: LintContext<'a>, expr: &'a Expr) -> Self {
        let facts = Facts {
            cx,
            expr,
            steps: Vec::new(),
            tests: Vec::new(),
            usages: Vec::new(),
            root_conditions: Vec::new(),
            reads: HashMap::new(),
            status_read: HashSet::new(),
            parents: Vec::new(),
        };
        Self {
            facts,
            root: Inferred::root(&cx),
        }
    }

    pub(super) fn root_scope(&mut self) -> WalkScope<'a> {
        WalkScope {
            current: self.in_new_group(self.root.clone()),
            wanted: Some(true),
        }
    }

    pub(super) fn new_group(&mut self, parent: Option<TestGroup>) -> TestGroup {
        let index = self.facts.parents.len();
        self.facts.parents.push(parent);
        TestGroup { index }
    }

    /// `value`, for tests that needn't pass together with its others.
    pub(super) fn in_new_group(&mut self, mut value: Inferred<'a>) -> Inferred<'a> {
        value.group = Some(self.new_group(value.group));
        value
    }

    /// A scope for tests that needn't pass together with the others of `scope`.
    pub(super) fn branch(&mut self, scope: &WalkScope<'a>, wanted: Option<bool>) -> WalkScope<'a> {
        WalkScope {
            current: self.in_new_group(scope.current.clone()),
            wanted,
        }
    }

    pub(super) fn read(&mut self, object: &Inferred<'a>, key: &'a str) -> Inferred<'a> {
        if matches!(key, "status" | "reason") {
            self.note_status_read(object);
        }
        let value = object.inside(key, &self.facts.cx);
        if let Some(path) = value.path() {
            *self.facts.reads.entry(path.to_vec()).or_default() += 1;
        }
        value
    }

    pub(super) fn note_status_read(&mut self, object: &Inferred<'a>) {
        if let Some(group) = object.group {
            self.facts.status_read.insert(group);
        }
    }

    /// An element of `list`, with a group for the tests that pick it.
    pub(super) fn element(&mut self, list: &Inferred<'a>) -> Inferred<'a> {
        let element = match &list.element {
            Some(element) => Inferred::clone(element),
            None if list.types.fits(Types::ARRAY) => list.inside("#", &self.facts.cx),
            None => Inferred::unknown(),
        };
        if element.group.is_some() {
            element
        } else {
            self.in_new_group(element)
        }
    }

    /// An element of an array, or a member of an object.
    pub(super) fn item(&mut self, items: &Inferred<'a>) -> Inferred<'a> {
        if items.types == Types::OBJECT || items.is_map() {
            self.in_new_group(items.inside("*", &self.facts.cx))
        } else {
            self.element(items)
        }
    }

    /// What is known of a value that is one of `values`.
    pub(super) fn either(&mut self, mut values: Vec<Inferred<'a>>) -> Inferred<'a> {
        if values.len() <= 1 {
            return values.pop().unwrap_or_else(Inferred::unknown);
        }
        let types = values
            .iter()
            .map(|value| value.types)
            .fold(Types::NULL, Types::or);
        let mut merged = if types == Types::ARRAY {
            let elements = values.iter().map(|list| self.element(list)).collect();
            Inferred::list(self.either(elements), Derivation::Computed)
        } else {
            Inferred::of(types)
        };
        if values.iter().all(|value| value.path() == values[0].path()) {
            merged.place = values[0].place.clone();
        }
        // What is later asked of the merged value is asked of each.
        let group = self.new_group(None);
        for source in values.iter().filter_map(|value| value.group) {
            self.facts.parents[source.index].get_or_insert(group);
        }
        merged.group = Some(group);
        merged
    }
}
