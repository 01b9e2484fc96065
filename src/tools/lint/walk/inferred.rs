//! What is known about a value without a document: where it comes from, and its shape.

use std::rc::Rc;

use crate::kubernetes::amounts::is_amount;
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE};
use crate::syntax::ast::Step;
use crate::syntax::types::Types;
use crate::tools::lint::knowledge;
use crate::tools::lint::schema::FieldSchema;
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::subject::{self, POD_OF_CONTAINER};
use crate::tools::lint::wording::shown;

/// Nothing is known deeper than this, which keeps each step's cost constant.
pub(crate) const DEEPEST: usize = 32;

/// Tests that must all pass for one value: those joined by `&&`, or in a chain of filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TestGroup {
    pub(super) index: usize,
}

/// A place in the document.
pub(crate) struct DocumentPlace<'a> {
    /// Keys, with `#` for an element and `*` for any member.
    pub(crate) path: Vec<&'a str>,
    pub(crate) schema: FieldSchema<'a>,
    pub(crate) is_map: bool,
    pub(crate) is_in_map: bool,
    /// What the document is, in the rule of a cause.
    subject: Option<Each>,
    /// Whether `path` starts at a container's Pod, so that all that is known of Pods applies.
    is_in_pod: bool,
}

impl<'a> DocumentPlace<'a> {
    fn written_path(&self) -> Vec<&'a str> {
        let pod = self.is_in_pod.then_some(POD_OF_CONTAINER);
        pod.into_iter().chain(self.path.iter().copied()).collect()
    }
}

/// What was done to a value since it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derivation {
    Read,
    Reversed,
    Filtered,
    Multipath,
    /// It is the number of some items.
    Counted,
    /// It is the amount of a quantity.
    Measured,
    /// It is the JSON of a value, as text.
    Serialized,
    Computed,
}

#[derive(Clone)]
pub(crate) struct Inferred<'a> {
    pub(crate) types: Types,
    pub(crate) place: Option<Rc<DocumentPlace<'a>>>,
    pub(crate) derivation: Derivation,
    /// The elements of an array that the expression made.
    pub(crate) element: Option<Rc<Inferred<'a>>>,
    /// The levels of arrays in it that are there even when nothing matched: one for `[[],[]]`.
    pub(crate) empty_levels: u8,
    /// Whether it has a part that is there whatever the job's state.
    pub(crate) is_never_empty: bool,
    /// Whether its path ends by collecting results, so that it is there even if there are none.
    pub(crate) is_collected: bool,
    /// The tests that picked it.
    pub(crate) group: Option<TestGroup>,
    /// The tests that picked the object which it is a field of.
    pub(crate) owner: Option<TestGroup>,
    /// The key that read it. The fields that `condition` reads have none.
    pub(crate) step: Option<&'a Step>,
    /// The literal after its `??`.
    pub(crate) fallback: Option<&'a str>,
    /// How many levels `element` has.
    depth: usize,
}

impl<'a> Inferred<'a> {
    pub(super) fn of(types: Types) -> Self {
        Self {
            types,
            place: None,
            derivation: Derivation::Computed,
            element: None,
            empty_levels: 0,
            is_never_empty: false,
            is_collected: false,
            group: None,
            owner: None,
            step: None,
            fallback: None,
            depth: 0,
        }
    }

    pub(super) fn derived(types: Types, derivation: Derivation) -> Self {
        Self {
            derivation,
            ..Self::of(types)
        }
    }

    pub(super) fn unknown() -> Self {
        Self::of(Types::ANY)
    }

    fn read_at(place: DocumentPlace<'a>, types: Types) -> Self {
        Self {
            place: Some(Rc::new(place)),
            derivation: Derivation::Read,
            ..Self::of(types)
        }
    }

    pub(super) fn root(cx: &LintContext<'a>) -> Self {
        let schema = cx.setting.schema.clone();
        let types = match schema.types() {
            Some(types) => types,
            None if cx.is_kubernetes() => Types::OBJECT,
            None => Types::ANY,
        };
        let place = DocumentPlace {
            path: Vec::new(),
            schema,
            is_map: false,
            is_in_map: false,
            subject: cx.setting.subject,
            is_in_pod: false,
        };
        Self::read_at(place, types)
    }

    pub(super) fn list(mut element: Self, derivation: Derivation) -> Self {
        let empty_levels = if element.types == Types::ARRAY {
            element.empty_levels.saturating_add(1)
        } else {
            0
        };
        if element.depth >= DEEPEST {
            element = Self::unknown();
        }
        Self {
            derivation,
            empty_levels,
            depth: element.depth + 1,
            element: Some(Rc::new(element)),
            ..Self::of(Types::ARRAY)
        }
    }

    /// What stands under `key`, which may be `#` or `*`.
    pub(super) fn inside(&self, key: &'a str, cx: &LintContext<'a>) -> Self {
        let outer = match self.place.as_deref() {
            Some(outer) if outer.path.len() < DEEPEST => outer,
            _ => return Self::unknown(),
        };
        // Nothing is known past a subject's wrong field, so that one mistake is reported once.
        if cx.setting.subject.is_some() && key != "*" && outer.schema.lacks(key) {
            return Self::unknown();
        }
        let enters_pod =
            self.is_subject() && outer.subject == Some(Each::Container) && key == POD_OF_CONTAINER;
        let mut path = outer.path.clone();
        if !enters_pod {
            path.push(key);
        }
        let schema = match key {
            // A CRD can't describe `metadata`.
            "metadata" if outer.path.is_empty() && cx.is_kubernetes() => FieldSchema::default(),
            "#" => outer.schema.element(),
            "*" => outer.schema.any_member(),
            _ => outer.schema.member(key),
        };
        let kind = cx.setting.kind_facts();
        let types = schema.types().or_else(|| knowledge::types_at(&path, kind));
        let place = DocumentPlace {
            is_map: schema.is_map() || knowledge::is_map(&path, kind),
            is_in_map: outer.is_map,
            subject: outer.subject,
            is_in_pod: outer.is_in_pod || enters_pod,
            path,
            schema,
        };
        Self {
            owner: self.group,
            ..Self::read_at(place, types.unwrap_or(Types::ANY))
        }
    }

    pub(crate) fn path(&self) -> Option<&[&'a str]> {
        Some(&self.place.as_ref()?.path)
    }

    /// Whether it is the whole subject of a cause.
    pub(crate) fn is_subject(&self) -> bool {
        self.place.as_ref().is_some_and(|place| {
            place.subject.is_some() && place.path.is_empty() && !place.is_in_pod
        })
    }

    /// The last key of its path.
    pub(crate) fn key(&self) -> Option<&'a str> {
        self.path()?.last().copied()
    }

    pub(crate) fn is_at(&self, pattern: &str) -> bool {
        self.path()
            .is_some_and(|path| knowledge::is_at(path, pattern))
    }

    pub(crate) fn is_map(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.is_map)
    }

    pub(crate) fn is_in_map(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.is_in_map)
    }

    /// Whether it is a field of `status` that by convention holds one word.
    pub(crate) fn is_state(&self) -> bool {
        matches!(self.path(), Some(["status", .., "phase" | "state"]))
            || self.is_at(CONDITION_TYPE)
            || self.is_at(CONDITION_REASON)
    }

    /// Whether it is text that by convention holds a time.
    pub(super) fn is_timestamp(&self) -> bool {
        let names_time = |key: &str| key.ends_with("Time") || key.ends_with("Timestamp");
        self.types == Types::STRING && self.key().is_some_and(names_time)
    }

    /// Whether it may be a quantity with a unit, as its schema or its name shows.
    pub(crate) fn is_quantity(&self) -> bool {
        let place = self.place.as_deref();
        self.types.fits(Types::STRING)
            && place.is_some_and(|it| it.schema.is_quantity() || is_amount(&it.path))
    }

    pub(crate) fn is_scalar(&self) -> bool {
        !self.types.fits(Types::CONTAINER)
    }

    /// Whether every object that is being worked on has it.
    pub(crate) fn is_always_there(&self) -> bool {
        self.derivation == Derivation::Read
            && matches!(
                self.path(),
                Some([] | ["status" | "spec" | "metadata"] | ["status", "conditions"])
            )
    }

    /// How a message refers to it.
    pub(crate) fn name(&self) -> String {
        let is_matches = self.derivation == Derivation::Filtered && self.types == Types::ARRAY;
        let place = self.place.as_deref();
        let written = place.map(DocumentPlace::written_path);
        match written.as_deref() {
            Some([]) => {
                let each = place.and_then(|place| place.subject);
                each.map_or("the document", subject::noun).to_owned()
            }
            _ if is_matches => "the result of `#(...)#`".to_owned(),
            Some([list @ .., "#"]) => format!("an element of `{}`", shown(&list.join("."))),
            Some(path) => format!("`{}`", shown(&path.join("."))),
            None => "the value here".to_owned(),
        }
    }
}
