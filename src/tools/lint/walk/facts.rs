//! What the walk hands to the rules.

use std::collections::{HashMap, HashSet};

use super::inferred::{Inferred, TestGroup};
use crate::compiler::types_of;
use crate::document::json::Number;
use crate::document::json::string::quoted;
use crate::document::quantity::Quantity;
use crate::options::Dialect;
use crate::syntax::ast::{
    Arithmetic, Call, Comparison, Expr, Literal, SelectorValue, Span, Step, StepKind,
};
use crate::syntax::functions::Function;
use crate::syntax::selector::value_fault;
use crate::syntax::types::Types;
use crate::tools::lint::knowledge::is_at;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::setting::LintContext;

/// More groups than brackets can nest.
const MOST_ENCLOSING: usize = 128;

pub(crate) struct Facts<'a> {
    pub(crate) cx: LintContext<'a>,
    pub(crate) expr: &'a Expr,
    pub(crate) steps: Vec<AppliedStep<'a>>,
    pub(crate) tests: Vec<LiteralTest<'a>>,
    pub(crate) usages: Vec<Usage<'a>>,
    pub(crate) root_conditions: Vec<RootCondition<'a>>,
    /// How often each place is read.
    pub(crate) reads: HashMap<Vec<&'a str>, usize>,
    /// The groups whose value has its `status` or `reason` read.
    pub(crate) status_read: HashSet<TestGroup>,
    /// For each group, the one that it is an alternative or a part of.
    pub(super) parents: Vec<Option<TestGroup>>,
}

impl<'a> Facts<'a> {
    /// The dialect to give advice in.
    pub(crate) fn dialect(&self) -> Dialect {
        self.cx.setting.dialect
    }

    /// How often the places that match `pattern` are read.
    pub(crate) fn reads_of(&self, pattern: &str) -> usize {
        let matching = self.reads.iter().filter(|(path, _)| is_at(path, pattern));
        matching.map(|(_, times)| times).sum()
    }

    /// `group` and those around it.
    pub(crate) fn enclosing(&self, group: TestGroup) -> impl Iterator<Item = TestGroup> {
        std::iter::successors(Some(group), |group| self.parents[group.index]).take(MOST_ENCLOSING)
    }

    /// Whether the expression is a condition, or is written like one.
    pub(crate) fn decides(&self) -> bool {
        self.cx.is_condition() || types_of(self.expr) == Types::BOOLEAN
    }

    /// Whether an entry of `status.conditions` is picked by its position.
    pub(crate) fn indexes_conditions(&self) -> bool {
        self.steps
            .iter()
            .any(|applied| applied.is_index() && applied.on.is_at("status.conditions"))
    }

    pub(crate) fn text(&self, span: Span) -> &'a str {
        span.text(self.cx.source)
    }
}

/// A call of `condition`, which reads the document whatever the current value is.
pub(crate) struct RootCondition<'a> {
    pub(crate) call: &'a Call,
    pub(crate) span: Span,
    pub(crate) current: Inferred<'a>,
}

/// One step of a path, and the value that it is applied to.
pub(crate) struct AppliedStep<'a> {
    pub(crate) step: &'a Step,
    pub(crate) before: &'a [Step],
    pub(crate) after: &'a [Step],
    pub(crate) on: Inferred<'a>,
    /// Whether it runs once for each element or match of an earlier step.
    pub(crate) is_mapped: bool,
}

impl<'a> AppliedStep<'a> {
    pub(crate) fn key(&self) -> Option<&'a str> {
        match &self.step.kind {
            StepKind::Key(key) => Some(key),
            _ => None,
        }
    }

    pub(crate) fn is_index(&self) -> bool {
        self.key().is_some_and(is_index)
    }

    /// The `.` before it.
    pub(crate) fn dot(&self, source: &str) -> Option<Span> {
        if self.step.piped {
            return None;
        }
        let start = self.before.last()?.span.end();
        let at = start + source[start..self.step.span.start()].find('.')?;
        Some(Span::new(at, at + 1))
    }
}

pub(super) fn is_index(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}

/// A comparison of a value with literals. A test that it exists is one for `!= null`.
pub(crate) struct LiteralTest<'a> {
    pub(crate) subject: Inferred<'a>,
    /// Within a group, the same text is the same value.
    pub(crate) subject_text: &'a str,
    pub(crate) comparison: Comparison,
    pub(crate) literals: Vec<WrittenLiteral<'a>>,
    pub(crate) span: Span,
    pub(crate) group: TestGroup,
    /// Whether the expression wants it to pass or to fail, where that is plain.
    pub(crate) wanted: Option<bool>,
}

impl LiteralTest<'_> {
    /// `==` or `in`.
    pub(crate) fn selects(&self) -> bool {
        matches!(self.comparison, Comparison::Equal | Comparison::In)
    }

    pub(crate) fn must_pass(&self) -> bool {
        self.wanted == Some(true)
    }

    /// `Some(true)` if it passes for any value that is there, `Some(false)` if only for none.
    pub(crate) fn presence(&self) -> Option<bool> {
        let [literal] = &self.literals[..] else {
            return None;
        };
        if !self.comparison.is_equality() {
            return None;
        }
        let is_equal = self.comparison == Comparison::Equal;
        if literal.text == "~*" {
            Some(is_equal)
        } else if literal.types == Types::NULL || literal.text == "~null" {
            Some(!is_equal)
        } else {
            None
        }
    }

    /// Whether `literal` is a value that the field itself is expected to have at times.
    pub(crate) fn expects(&self, literal: &WrittenLiteral<'_>) -> bool {
        let is_exact = self.comparison.is_equality() || self.comparison.is_membership();
        is_exact && literal.is_value() && self.subject.fallback != Some(literal.text)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WrittenLiteral<'a> {
    pub(crate) text: &'a str,
    pub(crate) types: Types,
    pub(crate) span: Span,
    /// Such a value is compared as text, and takes no quotes.
    pub(crate) is_in_selector: bool,
    /// One of gjson's own tests orders any text by its letters, even a quantity.
    pub(crate) is_in_gjson_test: bool,
}

impl<'a> WrittenLiteral<'a> {
    pub(super) fn new(literal: &'a Literal, span: Span) -> Self {
        let types = match literal {
            Literal::Null => Types::NULL,
            Literal::Bool(_) => Types::BOOLEAN,
            Literal::Number(_) => Types::NUMBER,
            Literal::Bare(text) => type_of_word(text),
            Literal::String(_) => Types::STRING,
        };
        Self {
            text: literal.text(),
            types,
            span,
            is_in_selector: false,
            is_in_gjson_test: false,
        }
    }

    pub(super) fn in_selector(value: &'a SelectorValue) -> Self {
        Self {
            text: &value.text,
            types: type_of_word(&value.text),
            span: value.span,
            is_in_selector: true,
            is_in_gjson_test: false,
        }
    }

    /// `text`, as it would be written in this literal's place.
    pub(crate) fn spelling_of(&self, text: &str) -> String {
        if self.is_in_selector {
            text.to_owned()
        } else {
            quoted(text)
        }
    }

    pub(super) fn from_expr(expr: &'a Expr) -> Option<Self> {
        Some(Self::new(expr.as_literal()?, expr.ungrouped().span))
    }

    /// One of gjson's tilde words, or a text that it takes for one.
    pub(crate) fn is_tilde(&self) -> bool {
        self.text.starts_with('~')
    }

    /// Neither null nor a tilde word.
    pub(crate) fn is_value(&self) -> bool {
        self.types != Types::NULL && !self.is_tilde()
    }

    /// A number is one too.
    pub(crate) fn is_quantity(&self) -> bool {
        self.types == Types::NUMBER || Quantity::parse(self.text.as_bytes()).is_some()
    }

    pub(crate) fn number(&self) -> Option<f64> {
        let number: f64 = self.text.parse().ok()?;
        number.is_finite().then_some(number)
    }

    /// A problem with this literal, where `meant` is the likely correction. That is a fix only if just
    /// their case differs, as a guess at any other slip isn't safe.
    pub(crate) fn problem(&self, message: String, help: String, meant: Option<&str>) -> Problem {
        let problem = Problem::new(self.span, message, help);
        match meant {
            Some(meant) if meant.eq_ignore_ascii_case(self.text) => {
                problem.with_fix(self.span, self.spelling_of(meant))
            }
            Some(meant) if self.can_spell(meant) => {
                problem.with_suggestion(self.span, self.spelling_of(meant))
            }
            _ => problem,
        }
    }

    /// Quotes would make a string of a number, and a selector has none to put around a space.
    fn can_spell(&self, text: &str) -> bool {
        if self.is_in_selector {
            value_fault(text).is_none()
        } else {
            type_of_word(text) == Types::STRING
        }
    }
}

/// The type of what is written without quotes.
fn type_of_word(text: &str) -> Types {
    if text == "true" || text == "false" {
        Types::BOOLEAN
    } else if Number::parse(text.as_bytes()).is_some() {
        Types::NUMBER
    } else {
        Types::STRING
    }
}

/// A value in a place that wants certain types.
pub(crate) struct Usage<'a> {
    pub(crate) value: Inferred<'a>,
    pub(crate) span: Span,
    pub(crate) used_as: UsedAs,
    /// The types that it may have there.
    pub(crate) takes: Types,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UsedAs {
    /// It must hold.
    Condition,
    Argument(Function),
    Term(Arithmetic),
    /// A side of a comparison that has no literal.
    Side(Comparison),
}

impl UsedAs {
    /// The name of the function, or the operator.
    pub(crate) fn operation(self) -> Option<&'static str> {
        match self {
            Self::Condition => None,
            Self::Argument(function) => Some(function.name()),
            Self::Term(operator) => Some(operator.symbol()),
            Self::Side(comparison) => Some(comparison.symbol()),
        }
    }
}
