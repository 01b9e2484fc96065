//! What the walk hands to the rules.

use std::collections::{HashMap, HashSet};

use super::value::Value;
use crate::document::json::Number;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Head, Literal, Path, Span, Step, StepKind};
use crate::syntax::functions::Types;
use crate::tools::lint::analysis::Context;
use crate::tools::lint::knowledge::is_at;

/// Tests that must all pass for one value: those joined by `&&`, or in a chain of filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::tools::lint) struct Group(pub(super) usize);

pub(in crate::tools::lint) struct Facts<'a> {
    pub(in crate::tools::lint) cx: Context<'a>,
    pub(in crate::tools::lint) expr: &'a Expr,
    pub(in crate::tools::lint) steps: Vec<Visit<'a>>,
    pub(in crate::tools::lint) tests: Vec<Test<'a>>,
    pub(in crate::tools::lint) uses: Vec<Use<'a>>,
    /// How often each place is read.
    pub(in crate::tools::lint) reads: HashMap<Vec<&'a str>, usize>,
    /// The groups whose value has its `status` or `reason` read.
    pub(in crate::tools::lint) status_read: HashSet<Group>,
    /// For each group, the one that it is an alternative or a part of.
    pub(super) parents: Vec<Option<Group>>,
}

impl<'a> Facts<'a> {
    /// The facts of each part that is enough by itself: those of `a || b`, and of `[a,b].@flatten`.
    pub(in crate::tools::lint) fn alternatives(&self) -> impl Iterator<Item = Facts<'a>> {
        let (cx, mut pending) = (self.cx, vec![self.expr]);
        let flattens = |step: &Step| matches!(&step.kind, StepKind::Modifier { written: crate::syntax::ast::WrittenModifier { name, .. }, .. } if name == "flatten");
        std::iter::from_fn(move || {
            loop {
                let expr = pending.pop()?.ungrouped();
                match &expr.kind {
                    ExprKind::Or(all) => pending.extend(all.iter().rev()),
                    ExprKind::Path(Path {
                        head: Head::Implicit,
                        steps,
                    }) => match &steps[..] {
                        [
                            Step {
                                kind: StepKind::Array(members),
                                ..
                            },
                            rest @ ..,
                        ] if rest.iter().all(flattens) => {
                            pending.extend(members.iter().rev().map(|member| &member.value));
                        }
                        _ => return Some(super::walk(cx, expr)),
                    },
                    _ => return Some(super::walk(cx, expr)),
                }
            }
        })
    }

    /// How often the places that match `pattern` are read.
    pub(in crate::tools::lint) fn reads_of(&self, pattern: &str) -> usize {
        self.reads
            .iter()
            .filter(|(path, _)| is_at(path, pattern))
            .map(|(_, times)| times)
            .sum()
    }

    /// `group` and those around it, as far as brackets can nest.
    pub(in crate::tools::lint) fn enclosing(&self, group: Group) -> impl Iterator<Item = Group> {
        std::iter::successors(Some(group), |group| self.parents[group.0]).take(128)
    }

    /// Whether the expression is a condition, or is written like one.
    pub(in crate::tools::lint) fn decides(&self) -> bool {
        self.cx.role.is_some() || crate::compiler::types_of(self.expr) == Types::BOOLEAN
    }

    pub(in crate::tools::lint) fn text(&self, span: Span) -> &str {
        span.text(self.cx.source)
    }
}

/// One step of a path, and the value that it is applied to.
pub(in crate::tools::lint) struct Visit<'a> {
    pub(in crate::tools::lint) step: &'a Step,
    pub(in crate::tools::lint) before: &'a [Step],
    pub(in crate::tools::lint) after: &'a [Step],
    pub(in crate::tools::lint) on: Value<'a>,
    /// Whether it runs once for each element or match of an earlier step.
    pub(in crate::tools::lint) is_mapped: bool,
}

impl<'a> Visit<'a> {
    pub(in crate::tools::lint) fn key(&self) -> Option<&'a str> {
        match &self.step.kind {
            StepKind::Key(key) => Some(key),
            _ => None,
        }
    }

    pub(in crate::tools::lint) fn is_index(&self) -> bool {
        self.key().is_some_and(is_index)
    }

    /// The `.` before it.
    pub(in crate::tools::lint) fn dot(&self, source: &str) -> Option<Span> {
        let start = self.before.last().filter(|_| !self.step.piped)?.span.end();
        let at = start + source[start..self.step.span.start()].find('.')?;
        Some(Span::new(at, at + 1))
    }
}

pub(super) fn is_index(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}

/// A comparison of a value with literals. A test that it exists is one for `!= null`.
pub(in crate::tools::lint) struct Test<'a> {
    pub(in crate::tools::lint) subject: Value<'a>,
    /// Within a group, the same text is the same value.
    pub(in crate::tools::lint) subject_text: &'a str,
    pub(in crate::tools::lint) comparison: Comparison,
    pub(in crate::tools::lint) literals: Vec<Written<'a>>,
    pub(in crate::tools::lint) span: Span,
    pub(in crate::tools::lint) group: Group,
    /// Whether the expression wants it to pass or to fail, where that is plain.
    pub(in crate::tools::lint) wanted: Option<bool>,
}

impl Test<'_> {
    /// `==` or `in`.
    pub(in crate::tools::lint) fn selects(&self) -> bool {
        matches!(self.comparison, Comparison::Equal | Comparison::In)
    }

    /// `Some(true)` if it passes for any value that is there, `Some(false)` if only for none.
    pub(in crate::tools::lint) fn presence(&self) -> Option<bool> {
        let [literal] = &self.literals[..] else {
            return None;
        };
        let is_equal = self
            .comparison
            .is_equality()
            .then_some(self.comparison == Comparison::Equal)?;
        match literal.text {
            "~*" => Some(is_equal),
            text => (literal.types == Types::NULL || text == "~null").then_some(!is_equal),
        }
    }

    /// `literal` as a value that the field itself is expected to have at times.
    pub(in crate::tools::lint) fn expects<'l>(&self, literal: &Written<'l>) -> Option<&'l str> {
        let is_exact = self.comparison.is_equality() || self.comparison.is_membership();
        (is_exact && literal.is_value() && self.subject.fallback != Some(literal.text))
            .then_some(literal.text)
    }
}

/// A literal.
#[derive(Clone, Copy)]
pub(in crate::tools::lint) struct Written<'a> {
    pub(in crate::tools::lint) text: &'a str,
    pub(in crate::tools::lint) types: Types,
    pub(in crate::tools::lint) span: Span,
}

impl<'a> Written<'a> {
    pub(super) fn new(literal: &'a Literal, span: Span) -> Self {
        let types = match literal {
            Literal::Null => Types::NULL,
            Literal::Bool(_) => Types::BOOLEAN,
            Literal::Number(_) => Types::NUMBER,
            Literal::Bare(text) if text == "true" || text == "false" => Types::BOOLEAN,
            Literal::Bare(text) if Number::parse(text.as_bytes()).is_some() => Types::NUMBER,
            Literal::Bare(_) | Literal::String(_) => Types::STRING,
        };
        Self {
            text: literal.text(),
            types,
            span,
        }
    }

    /// Neither null nor one of gjson's tilde words.
    pub(in crate::tools::lint) fn is_value(&self) -> bool {
        self.types != Types::NULL && !self.text.starts_with('~')
    }

    pub(in crate::tools::lint) fn number(&self) -> Option<f64> {
        self.text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    }
}

/// A value in a place that wants certain types.
pub(in crate::tools::lint) struct Use<'a> {
    pub(in crate::tools::lint) value: Value<'a>,
    pub(in crate::tools::lint) span: Span,
    pub(in crate::tools::lint) by: User<'a>,
}

#[derive(Clone, Copy)]
pub(in crate::tools::lint) enum User<'a> {
    /// It must hold.
    Condition,
    /// A function or an operator, and the types that it takes there.
    Operation(&'a str, Types),
}
