//! The walk over comparisons. Those with a literal become tests, and the others usages.

use super::facts::{LiteralTest, Usage, UsedAs, WrittenLiteral};
use super::inferred::Inferred;
use super::walker::{WalkScope, Walker};
use crate::syntax::ast::{self, Comparison, Expr, Literal, Requirement, SelectorOperator, Span};
use crate::syntax::types::Types;

/// A test without its subject.
pub(super) struct Criterion<'a> {
    pub(super) comparison: Comparison,
    pub(super) literals: Vec<WrittenLiteral<'a>>,
    /// Of the whole test.
    pub(super) span: Span,
}

impl<'a> Criterion<'a> {
    pub(super) fn new(comparison: Comparison, literal: WrittenLiteral<'a>, span: Span) -> Self {
        Self {
            comparison,
            literals: vec![literal],
            span,
        }
    }

    pub(super) fn exists(span: Span) -> Self {
        Self::new(
            Comparison::NotEqual,
            WrittenLiteral::new(&Literal::Null, span),
            span,
        )
    }

    /// Whether it needs a query in its subject to find something. A count or a null may well be asked
    /// for to say that the query finds nothing.
    fn needs_match(&self) -> bool {
        let is_text =
            |literal: &WrittenLiteral<'_>| literal.types == Types::STRING && literal.is_value();
        let is_null = |literal: &WrittenLiteral<'_>| literal.types == Types::NULL;
        self.literals.iter().all(is_text)
            || (self.comparison == Comparison::NotEqual && self.literals.iter().all(is_null))
    }
}

impl<'a> Walker<'a> {
    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        [left, right]: &'a [Expr; 2],
        span: Span,
        scope: &WalkScope<'a>,
    ) {
        if let Some(literals) = literals_of(right, comparison) {
            self.test(
                Some(left),
                Criterion {
                    comparison,
                    literals,
                    span,
                },
                scope,
            );
        } else if comparison.is_membership() {
            let list = self.operand(right, UsedAs::Side(comparison), Types::COLLECTION, scope);
            let wanted = if comparison == Comparison::In {
                scope.wanted
            } else {
                scope.opposite()
            };
            let scope = self.branch(scope, wanted);
            self.membership(left, &list, span, &scope);
        } else if let Some(literal) = WrittenLiteral::from_expr(left)
            && !comparison.is_pattern()
        {
            self.test(
                Some(right),
                Criterion::new(comparison.mirrored(), literal, span),
                scope,
            );
        } else {
            self.two_values(comparison, left, right, &scope.wanting(None));
        }
    }

    pub(super) fn gjson_test(&mut self, test: &'a ast::Test, span: Span, scope: &WalkScope<'a>) {
        let criterion = match &test.check {
            Some(check) => {
                let literal = WrittenLiteral {
                    is_in_gjson_test: true,
                    ..WrittenLiteral::new(&check.value, check.value_span)
                };
                Criterion::new(check.comparison, literal, span)
            }
            None => Criterion::exists(span),
        };
        self.test(test.path.as_ref(), criterion, scope);
    }

    pub(super) fn requirement(
        &mut self,
        requirement: &'a Requirement,
        span: Span,
        scope: &WalkScope<'a>,
    ) {
        let key = Some(&requirement.key);
        let comparison = match requirement.operator {
            SelectorOperator::Exists => return self.test(key, Criterion::exists(span), scope),
            SelectorOperator::DoesNotExist => {
                let scope = self.branch(scope, scope.opposite());
                return self.test(key, Criterion::exists(span), &scope);
            }
            SelectorOperator::Equal => Comparison::Equal,
            SelectorOperator::NotEqual => Comparison::NotEqual,
            SelectorOperator::In => Comparison::In,
            SelectorOperator::NotIn => Comparison::NotIn,
            SelectorOperator::Greater => Comparison::Greater,
            SelectorOperator::Less => Comparison::Less,
        };
        let literals = requirement
            .values
            .iter()
            .map(WrittenLiteral::in_selector)
            .collect();
        self.test(
            key,
            Criterion {
                comparison,
                literals,
                span,
            },
            scope,
        );
    }

    /// Without a subject, it is the current value that is tested.
    pub(super) fn test(
        &mut self,
        subject: Option<&'a Expr>,
        criterion: Criterion<'a>,
        scope: &WalkScope<'a>,
    ) {
        let Some(subject) = subject else {
            return self.record(scope.current.clone(), Span::default(), criterion, scope);
        };
        let wanted = if criterion.needs_match() {
            scope.wanted
        } else {
            None
        };
        let value = self.value(subject, &scope.wanting(wanted));
        self.record(value, subject.ungrouped().span, criterion, scope);
    }

    pub(super) fn record(
        &mut self,
        subject: Inferred<'a>,
        subject_span: Span,
        criterion: Criterion<'a>,
        scope: &WalkScope<'a>,
    ) {
        let group = scope.current.group.unwrap_or_else(|| self.new_group(None));
        self.facts.tests.push(LiteralTest {
            subject,
            subject_text: self.facts.text(subject_span),
            comparison: criterion.comparison,
            literals: criterion.literals,
            span: criterion.span,
            group,
            wanted: scope.wanted,
        });
    }

    /// `item in list`, which for a literal is a test of each element.
    pub(super) fn membership(
        &mut self,
        item: &'a Expr,
        list: &Inferred<'a>,
        span: Span,
        scope: &WalkScope<'a>,
    ) {
        if let Some(literal) = WrittenLiteral::from_expr(item)
            && list.types == Types::ARRAY
        {
            let element = self.element(list);
            self.record(
                element,
                span,
                Criterion::new(Comparison::Equal, literal, span),
                scope,
            );
        } else {
            self.value(item, scope);
        }
    }

    fn two_values(
        &mut self,
        comparison: Comparison,
        left: &'a Expr,
        right: &'a Expr,
        scope: &WalkScope<'a>,
    ) {
        let left_value = self.value(left, scope);
        let right_value = self.value(right, scope);
        let usage = |value: &Inferred<'a>, span, other: &Inferred<'a>| Usage {
            value: value.clone(),
            span,
            used_as: UsedAs::Side(comparison),
            takes: comparable_types(value, other),
        };
        let right_usage = usage(&right_value, right.span, &left_value);
        // A mismatch goes both ways, and is blamed on the right side alone.
        if right_value.types.fits(right_usage.takes) {
            self.facts
                .usages
                .push(usage(&left_value, left.span, &right_value));
        }
        self.facts.usages.push(right_usage);
    }
}

/// The right side of a comparison, if it is a literal, or after `in` a list of them.
fn literals_of(right: &Expr, comparison: Comparison) -> Option<Vec<WrittenLiteral<'_>>> {
    match right.as_list() {
        Some(members) if comparison.is_membership() => members
            .iter()
            .map(|member| WrittenLiteral::from_expr(&member.value))
            .collect(),
        _ => Some(vec![WrittenLiteral::from_expr(right)?]),
    }
}

/// The types that `value` needs for a comparison with `other` to make sense.
fn comparable_types(value: &Inferred<'_>, other: &Inferred<'_>) -> Types {
    match other.types {
        Types::ARRAY | Types::OBJECT => other.types,
        Types::NUMBER if value.is_timestamp() => Types::NUMBER,
        Types::NUMBER => Types::NUMBER.or(Types::STRING),
        Types::BOOLEAN => Types::BOOLEAN.or(Types::STRING),
        Types::STRING => Types::STRING.or(Types::NUMBER).or(Types::BOOLEAN),
        _ => Types::ANY,
    }
}
