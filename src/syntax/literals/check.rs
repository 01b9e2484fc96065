//! Tests of one value against a literal, with the literal read in advance in each way it may be.

use std::cmp::Ordering;

use super::Pattern;
use crate::document::json::{Number, Written};
use crate::sort;
use crate::syntax::ast::{self, Comparison, Literal, Requirement, SelectorOperator};

#[derive(Debug)]
pub(crate) enum Check {
    Exists,
    /// `== null`, which missing also passes, or `!= null`.
    Null {
        is: bool,
    },
    /// Is a string, and this one.
    Is(Operand),
    /// `%` or `!%`. Only a string passes either.
    Like {
        pattern: Pattern,
        matches: bool,
    },
    /// By gjson's table, where the field's type says how the text is read.
    Table(Comparison, Operand),
    /// `None` is a tilde word that gjson doesn't know, which nothing passes.
    Tilde(Comparison, Option<Tilde>),
    /// gjson's test without a path, which sees an array or object as missing.
    OnScalar(Box<Check>),
    /// As in Argo: the text of a scalar is one of these, which are sorted.
    TextIn(Vec<Box<[u8]>>),
    /// As in Argo: the text of a scalar is a 64-bit integer, which has this order to the bound.
    Integer(Ordering, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tilde {
    True,
    False,
    Null,
    Exists,
}

impl Tilde {
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "~true" => Some(Self::True),
            "~false" => Some(Self::False),
            "~null" => Some(Self::Null),
            "~*" => Some(Self::Exists),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Operand {
    pub(crate) text: Box<str>,
    /// 0 if the text isn't a number.
    pub(crate) number: Number,
    pub(crate) written: Option<Written>,
}

impl Operand {
    pub(crate) fn new(text: &str) -> Self {
        let number =
            Number::parse(text.as_bytes()).or_else(|| text.parse().ok().map(Number::Float));
        Self {
            text: text.into(),
            number: number.unwrap_or(Number::Int(0)),
            written: Written::new(text),
        }
    }
}

impl Check {
    pub(crate) fn of(test: &ast::Test) -> Self {
        let check = match &test.check {
            None => Self::Exists,
            Some(check) if check.value == Literal::Null => {
                return Self::Null {
                    is: check.comparison == Comparison::Equal,
                };
            }
            Some(check) => match check.value.text() {
                text if text.starts_with('~') => Self::Tilde(check.comparison, Tilde::named(text)),
                text if check.comparison.is_pattern() => Self::like(check.comparison, text),
                text => Self::Table(check.comparison, Operand::new(text)),
            },
        };
        if test.path.is_some() {
            check
        } else {
            Self::OnScalar(Box::new(check))
        }
    }

    /// The check that decides a requirement. A negation holds where this fails.
    pub(crate) fn of_requirement(requirement: &Requirement) -> Self {
        match requirement.operator {
            SelectorOperator::Exists | SelectorOperator::DoesNotExist => Self::Exists,
            SelectorOperator::Equal
            | SelectorOperator::NotEqual
            | SelectorOperator::In
            | SelectorOperator::NotIn => {
                let texts = requirement.texts().map(|text| text.as_bytes().into());
                let mut texts: Vec<_> = texts.collect();
                sort::ascending(&mut texts);
                Self::TextIn(texts)
            }
            SelectorOperator::Greater => Self::Integer(Ordering::Greater, requirement.bound()),
            SelectorOperator::Less => Self::Integer(Ordering::Less, requirement.bound()),
        }
    }

    pub(crate) fn like(comparison: Comparison, pattern: &str) -> Self {
        Self::Like {
            pattern: Pattern::new(pattern),
            matches: comparison == Comparison::Like,
        }
    }
}
