//! What is known about a value without a document: where it comes from, and its shape.

use std::rc::Rc;

use super::facts::Group;
use crate::syntax::ast::Step;
use crate::syntax::functions::Types;
use crate::tools::lint::analysis::Context;
use crate::tools::lint::knowledge;
use crate::tools::lint::schema::View;

/// Nothing is known deeper than this, which keeps each step's cost constant.
const DEEPEST: usize = 32;

/// A place in the document.
pub(in crate::tools::lint) struct Place<'a> {
    /// Keys, with `#` for an element and `*` for any member.
    pub(in crate::tools::lint) path: Vec<&'a str>,
    pub(in crate::tools::lint) schema: View<'a>,
    pub(in crate::tools::lint) is_map: bool,
    pub(in crate::tools::lint) is_in_map: bool,
}

/// What was done to a value since it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tools::lint) enum Making {
    Read,
    Reversed,
    Filtered,
    Multipath,
    Computed,
}

#[derive(Clone)]
pub(in crate::tools::lint) struct Value<'a> {
    pub(in crate::tools::lint) types: Types,
    pub(in crate::tools::lint) place: Option<Rc<Place<'a>>>,
    pub(in crate::tools::lint) making: Making,
    /// The elements of an array that the expression made.
    pub(in crate::tools::lint) element: Option<Rc<Value<'a>>>,
    /// The levels of arrays in it that are there even when nothing matched.
    pub(in crate::tools::lint) padding: u8,
    /// Whether it has a part that is there whatever the job's state.
    pub(in crate::tools::lint) is_filled: bool,
    /// Whether its path ends by collecting results, so that it is there even if there are none.
    pub(in crate::tools::lint) is_collected: bool,
    /// The tests that picked it.
    pub(in crate::tools::lint) group: Option<Group>,
    /// The tests that picked the object which it is a field of.
    pub(in crate::tools::lint) owner: Option<Group>,
    /// The key that read it.
    pub(in crate::tools::lint) step: Option<&'a Step>,
    /// The literal after its `??`.
    pub(in crate::tools::lint) fallback: Option<&'a str>,
    depth: usize,
}

impl<'a> Value<'a> {
    pub(super) fn of(types: Types) -> Self {
        Self {
            types,
            place: None,
            making: Making::Computed,
            element: None,
            padding: 0,
            is_filled: false,
            is_collected: false,
            group: None,
            owner: None,
            step: None,
            fallback: None,
            depth: 0,
        }
    }

    pub(super) fn unknown() -> Self {
        Self::of(Types::ANY)
    }

    pub(super) fn root(cx: &Context<'a>) -> Self {
        let schema = cx.setting.schema.clone();
        let types = schema.types().unwrap_or(if cx.is_kubernetes() {
            Types::OBJECT
        } else {
            Types::ANY
        });
        let place = Place {
            path: Vec::new(),
            schema,
            is_map: false,
            is_in_map: false,
        };
        Self {
            place: Some(Rc::new(place)),
            making: Making::Read,
            ..Self::of(types)
        }
    }

    pub(super) fn list(element: Self, making: Making) -> Self {
        let padding = if element.types == Types::ARRAY {
            element.padding.saturating_add(1)
        } else {
            0
        };
        let element = if element.depth < DEEPEST {
            element
        } else {
            Self::unknown()
        };
        Self {
            making,
            padding,
            depth: element.depth + 1,
            element: Some(Rc::new(element)),
            ..Self::of(Types::ARRAY)
        }
    }

    /// What stands under `key`, which may be `#` or `*`.
    pub(super) fn inside(&self, key: &'a str, cx: &Context<'a>) -> Self {
        let Some(outer) = self
            .place
            .as_deref()
            .filter(|outer| outer.path.len() < DEEPEST)
        else {
            return Self::unknown();
        };
        let (path, workload) = ([&outer.path[..], &[key]].concat(), cx.setting.workload);
        let schema = match key {
            // A CRD can't describe `metadata`.
            "metadata" if path.len() == 1 && cx.is_kubernetes() => View::default(),
            "#" => outer.schema.element(),
            "*" => outer.schema.any_member(),
            _ => outer.schema.member(key),
        };
        let types = schema
            .types()
            .or_else(|| knowledge::types_at(&path, workload))
            .unwrap_or(Types::ANY);
        let is_map = schema.is_map() || knowledge::is_map(&path, workload);
        let place = Place {
            path,
            schema,
            is_map,
            is_in_map: outer.is_map,
        };
        Self {
            place: Some(Rc::new(place)),
            making: Making::Read,
            owner: self.group,
            ..Self::of(types)
        }
    }

    pub(in crate::tools::lint) fn path(&self) -> Option<&[&'a str]> {
        self.place.as_deref().map(|place| &place.path[..])
    }

    pub(in crate::tools::lint) fn is_at(&self, pattern: &str) -> bool {
        self.path()
            .is_some_and(|path| knowledge::is_at(path, pattern))
    }

    pub(in crate::tools::lint) fn is_map(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.is_map)
    }

    pub(in crate::tools::lint) fn is_in_map(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.is_in_map)
    }

    /// Whether it is a field of `status` that by convention holds one word.
    pub(in crate::tools::lint) fn is_state(&self) -> bool {
        matches!(self.path(), Some(["status", .., "phase" | "state"]))
            || self.is_at(knowledge::CONDITION_TYPE)
            || self.is_at(knowledge::CONDITION_REASON)
    }

    /// Whether it is text that by convention holds a time.
    pub(super) fn is_timestamp(&self) -> bool {
        let key = self.path().and_then(<[_]>::last);
        self.types == Types::STRING
            && key.is_some_and(|key| key.ends_with("Time") || key.ends_with("Timestamp"))
    }

    pub(in crate::tools::lint) fn is_scalar(&self) -> bool {
        !self.types.fits(Types::CONTAINER)
    }

    /// Whether every object that is being worked on has it.
    pub(in crate::tools::lint) fn is_always_there(&self) -> bool {
        self.making == Making::Read
            && matches!(
                self.path(),
                Some([] | ["status" | "spec" | "metadata"] | ["status", "conditions"])
            )
    }

    /// How a message refers to it.
    pub(in crate::tools::lint) fn name(&self) -> String {
        match (self.path(), self.making) {
            (Some([]), _) => "the document".to_owned(),
            (_, Making::Filtered) if self.types == Types::ARRAY => {
                "the result of `#(...)#`".to_owned()
            }
            (Some([list @ .., "#"]), _) => {
                format!(
                    "an element of `{}`",
                    crate::tools::lint::rules::shown(&list.join("."))
                )
            }
            (Some(path), _) => format!("`{}`", crate::tools::lint::rules::shown(&path.join("."))),
            (None, _) => "the value here".to_owned(),
        }
    }
}
