//! Reads that concern only some items: `args.0`, `annotations.team*`, `env.#(name == "TEAM").value`.
//!
//! Whoever ignores them takes all the items, which is never too little.

use std::sync::{Arc, LazyLock};

use super::places::{MOST_PLACES, Places};
use super::{Demand, Needs};
use crate::compiler::plan::{Plan, PlanKind};
use crate::document::json::{JsonType, Key, Landmarks, Scanner};
use crate::syntax::ast::Comparison;
use crate::syntax::literals::{Check, Pattern};

/// Kubernetes tells the items of a list apart by this.
const NAME: &str = "name";

/// No budget pays for matching a key, so one that would take more work passes untried.
const MOST_PATTERN_COST: usize = 1 << 12;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Only {
    /// The element at this index.
    At(usize),
    /// The members whose keys match.
    KeyLike(KeyPattern),
    /// What has one of these for its `name`, or something that is no string.
    Named(Arc<[String]>),
}

#[derive(Clone, Debug)]
pub(super) struct KeyPattern(Arc<Pattern>);

impl KeyPattern {
    pub(super) fn new(pattern: &Pattern) -> Self {
        Self(Arc::new(Pattern::new(pattern.source())))
    }
}

impl PartialEq for KeyPattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.source() == other.0.source()
    }
}

/// An item of a container, as a walk over JSON text meets it.
pub(crate) struct Met<'a> {
    pub(crate) index: usize,
    /// Decoded, and empty for an element.
    pub(crate) key: &'a [u8],
    /// The text from its value on.
    pub(crate) json: &'a [u8],
}

impl Only {
    fn admits(&self, item: &Met<'_>) -> bool {
        match self {
            Self::At(index) => item.index == *index,
            Self::KeyLike(KeyPattern(pattern)) => {
                pattern.cost(item.key.len()) > MOST_PATTERN_COST || pattern.matches(item.key)
            }
            Self::Named(names) => {
                static KEYS: LazyLock<[Key; 1]> = LazyLock::new(|| [Key::new(NAME)]);
                let scanner = Scanner::new();
                let [name] = scanner.members(item.json, &KEYS, &mut Landmarks::default());
                if JsonType::at(name, 0) != JsonType::String {
                    return true;
                }
                let name = scanner.string(name, 0);
                names.iter().any(|it| *it.as_bytes() == *name)
            }
        }
    }
}

impl Demand {
    /// Takes out of `needs` what is read only of other items than this one.
    #[inline]
    pub(crate) fn narrow(&self, needs: &mut Needs, item: &Met<'_>) {
        let only = |at: u32| self.positions[at as usize].only.as_ref();
        if needs.0.iter().any(|&at| only(at).is_some()) {
            needs
                .0
                .retain(|at| only(*at).is_none_or(|it| it.admits(item)));
        }
    }

    /// Where the current value may be once it has passed `test`.
    pub(super) fn having_passed(&mut self, test: &Plan, current: &Places) -> Places {
        match &test.kind {
            PlanKind::And(all) => all.iter().fold(current.clone(), |so_far, it| {
                self.having_passed(it, &so_far)
            }),
            PlanKind::Or(all) => {
                let mut any = Places::default();
                for alternative in all {
                    let passed = self.having_passed(alternative, current);
                    if any.len() + passed.len() > MOST_PLACES {
                        return current.clone();
                    }
                    any = self.union(any, passed);
                }
                any
            }
            _ if passes_only_strings(test) => Places::default(),
            _ => match names_that_pass(test) {
                Some(names) => self.narrow_to(current, &Only::Named(names.into())),
                None => current.clone(),
            },
        }
    }
}

/// As `@ % "?*"` does.
fn passes_only_strings(test: &Plan) -> bool {
    let PlanKind::Test { subject, check, .. } = &test.kind else {
        return false;
    };
    let check = match &**check {
        Check::OnScalar(inner) => inner,
        check => check,
    };
    matches!(subject.kind, PlanKind::Current) && matches!(check, Check::Like { .. })
}

/// Those of `name == "a"` or `name in ["a", "b"]`.
fn names_that_pass(test: &Plan) -> Option<Vec<String>> {
    let is_name = |subject: &Plan| subject.as_key_of_current() == Some(NAME);
    match &test.kind {
        PlanKind::Test { subject, check, .. } if is_name(subject) => match &**check {
            Check::Table(Comparison::Equal, operand) => Some(vec![operand.text.to_string()]),
            _ => None,
        },
        PlanKind::Compare(comparison, sides) if is_name(&sides[0]) => {
            match (comparison, &sides[1].kind) {
                (Comparison::Equal, PlanKind::Json(json)) => Some(vec![text_of(json.as_bytes())?]),
                (Comparison::In, PlanKind::Json(json)) if json.starts_with('[') => {
                    let items = Scanner::new().items(json.as_bytes());
                    items.map(|item| text_of(item.value)).collect()
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn text_of(json: &[u8]) -> Option<String> {
    let is_string = JsonType::at(json, 0) == JsonType::String;
    String::from_utf8(is_string.then(|| Scanner::new().string(json, 0))?.into()).ok()
}
