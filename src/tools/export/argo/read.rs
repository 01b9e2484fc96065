//! Reads a plain condition as tests of single fields, with no negation around them.

use super::field_set::FieldSet;
use super::field_term::{FieldTerm, FieldTest, merged};
use crate::document::json::Number;
use crate::error::{Error, Result};
use crate::syntax::ast::{Comparison, Expr, Head, Literal, Member, Path, Span};
use crate::syntax::literals::Pattern;
use crate::syntax::selector::{key_fault, value_fault};
use crate::tools::export::amounts::{no_amounts_in_argo, orders_amounts};
use crate::tools::export::budget::Budget;
use crate::tools::export::claim::Claim;
use crate::tools::export::comparison::{ComparisonForm, LiteralCheck, compare_literals};
use crate::tools::export::logic::Logic;
use crate::tools::export::operand::OperandForm;
use crate::tools::export::refusal::refuse;

const NO_SEARCH: &str =
    "Argo can't search a list or an object, as a key reaches an item only by its position or name";

/// The tests under which `expr` holds, or if not `wanted`, under which it doesn't.
pub(super) fn condition(expr: &Expr, wanted: bool, budget: &Budget) -> Result<Logic<FieldTerm>> {
    let builder = FieldTestBuilder {
        wanted,
        span: expr.span,
        budget,
    };
    builder.claim(expr)
}

#[derive(Clone, Copy)]
struct FieldTestBuilder<'a> {
    wanted: bool,
    span: Span,
    budget: &'a Budget,
}

/// A field, perhaps with `??` and a literal after it.
struct Subject<'e> {
    key: String,
    default: Option<&'e Literal>,
}

impl FieldTestBuilder<'_> {
    fn claim(self, expr: &Expr) -> Result<Logic<FieldTerm>> {
        match Claim::of(expr) {
            Claim::Constant(value) => Ok(Logic::constant(value == self.wanted)),
            Claim::Not(inner) => condition(inner, !self.wanted, self.budget),
            Claim::And(operands) => self.joined(operands, self.wanted),
            Claim::Or(operands) => self.joined(operands, !self.wanted),
            Claim::Compare(form) => self.comparison(form),
            Claim::Exists(value) => {
                Ok(self.among(key_of(value)?, FieldSet::missing().complement()))
            }
            Claim::HasCondition(_)
            | Claim::AnyItem { .. }
            | Claim::EveryItem { .. }
            | Claim::QueryTest(_) => Err(no_search(self.span)),
            Claim::HasPart { .. } => Err(whole_values_only(self.span)),
            Claim::If { .. } => Err(refuse("Argo has no `if`", self.span)),
            Claim::HoldsOrDefault { value, .. } => Err(bare_field(value)),
            Claim::Coalesce | Claim::ValueHolds => Err(bare_field(expr)),
        }
    }

    fn joined(self, operands: &[Expr], needs_all: bool) -> Result<Logic<FieldTerm>> {
        let parts = operands
            .iter()
            .map(|operand| condition(operand, self.wanted, self.budget));
        merged(parts.collect::<Result<_>>()?, needs_all, self.budget)
    }

    fn comparison(self, form: ComparisonForm<'_>) -> Result<Logic<FieldTerm>> {
        match form {
            ComparisonForm::Literals(left, comparison, right) => {
                let holds = compare_literals(left, comparison, right, self.budget)?;
                Ok(Logic::constant(holds == self.wanted))
            }
            ComparisonForm::List(subject, is_in, members) => self.listed(subject, members, is_in),
            ComparisonForm::WithLiteral(subject, check)
                if check.comparison.is_order() && orders_amounts(subject, check.literal) =>
            {
                Err(no_amounts_in_argo(self.span))
            }
            ComparisonForm::WithLiteral(subject, check) => {
                self.with_literal(subject_of(subject)?, check)
            }
            ComparisonForm::Array(..) => Err(no_search(self.span)),
            ComparisonForm::TwoValues(..) => Err(two_fields(self.span)),
        }
    }

    fn listed(self, subject: &Expr, members: &[Member], is_in: bool) -> Result<Logic<FieldTerm>> {
        let mut literals = Vec::new();
        for Member { value, .. } in members {
            literals.push((
                value.as_literal().ok_or_else(|| two_fields(value.span))?,
                value.span,
            ));
        }
        self.one_of(subject_of(subject)?, &literals, is_in)
    }

    fn with_literal(
        self,
        subject: Subject<'_>,
        check: LiteralCheck<'_>,
    ) -> Result<Logic<FieldTerm>> {
        let is_equal = check.comparison == Comparison::Equal;
        match (check.comparison, check.literal) {
            (Comparison::Equal | Comparison::NotEqual, Literal::Null)
                if subject.default.is_none() =>
            {
                let unset = FieldSet::unset();
                Ok(self.among(
                    subject.key,
                    if is_equal { unset } else { unset.complement() },
                ))
            }
            (Comparison::Equal | Comparison::NotEqual, literal) => {
                self.one_of(subject, &[(literal, check.literal_span)], is_equal)
            }
            (Comparison::Like, literal)
                if let Some(&[text]) = Pattern::new(literal.text()).plain_segments().as_deref() =>
            {
                let literal = Literal::String(text.to_owned());
                self.one_of(subject, &[(&literal, check.literal_span)], true)
            }
            (Comparison::Like | Comparison::NotLike, _) => Err(whole_values_only(self.span)),
            _ => self.ordered(subject, check),
        }
    }

    fn one_of(
        self,
        subject: Subject<'_>,
        literals: &[(&Literal, Span)],
        is_in: bool,
    ) -> Result<Logic<FieldTerm>> {
        let mut texts = Vec::new();
        let mut lists_default = false;
        for &(literal, span) in literals {
            if *literal != Literal::Null {
                texts.push(text_of(literal, span)?);
            }
            if let Some(default) = subject.default {
                lists_default |=
                    compare_literals(default, Comparison::Equal, literal, self.budget)?;
            }
        }
        let lists_null = texts.len() < literals.len();
        let mut set = FieldSet::of_texts(texts);
        set.has_others = !is_in;
        // Without a default, a missing field is neither in a list nor out of it.
        (set.has_missing, set.has_null) = match subject.default {
            Some(_) => (lists_default == is_in, lists_default == is_in),
            None => (false, lists_null == is_in),
        };
        let is_typed = |&(literal, _): &(&Literal, Span)| {
            matches!(literal, Literal::Number(_) | Literal::Bool(_))
        };
        set.is_never_text = !literals.is_empty() && literals.iter().all(is_typed);
        Ok(self.among(subject.key, set))
    }

    fn ordered(self, subject: Subject<'_>, check: LiteralCheck<'_>) -> Result<Logic<FieldTerm>> {
        let whole = match check.literal {
            Literal::Number(text) => Number::parse(text.as_bytes()).and_then(Number::as_i64),
            _ => None,
        };
        let comparison = if self.wanted {
            check.comparison
        } else {
            check.opposite().comparison
        };
        let test = whole.and_then(|bound| match comparison {
            Comparison::Greater => Some(FieldTest::Greater(bound)),
            Comparison::GreaterOrEqual => bound.checked_sub(1).map(FieldTest::Greater),
            Comparison::Less => Some(FieldTest::Less(bound)),
            _ => bound.checked_add(1).map(FieldTest::Less),
        });
        let test = test.ok_or_else(|| {
            refuse(
                "Argo orders only whole numbers that fit in 64 bits",
                check.literal_span,
            )
        })?;
        let holds_if_unset = match subject.default {
            Some(default) => {
                compare_literals(default, check.comparison, check.literal, self.budget)?
            }
            None => false,
        };
        let mut alternatives = Vec::new();
        if holds_if_unset == self.wanted {
            let unset = FieldSet {
                is_never_text: true,
                ..FieldSet::unset()
            };
            alternatives.push(self.term(subject.key.clone(), FieldTest::Among(unset)));
        }
        alternatives.push(self.term(subject.key, test));
        Ok(Logic::any(alternatives))
    }

    /// `set` has the values for which the condition holds.
    fn among(self, key: String, set: FieldSet) -> Logic<FieldTerm> {
        let set = if self.wanted { set } else { set.complement() };
        self.term(key, FieldTest::Among(set))
    }

    fn term(self, key: String, test: FieldTest) -> Logic<FieldTerm> {
        let span = self.span;
        Logic::Test(FieldTerm { key, test, span })
    }
}

fn subject_of(expr: &Expr) -> Result<Subject<'_>> {
    let (field, default) = match OperandForm::of(expr) {
        OperandForm::Defaulted { value, default } if *default != Literal::Null => {
            (value, Some(default))
        }
        _ => (expr, None),
    };
    let key = key_of(field)?;
    Ok(Subject { key, default })
}

fn key_of(expr: &Expr) -> Result<String> {
    let from_document = expr
        .as_path()
        .filter(|path| !matches!(path.head, Head::Expr(_) | Head::Lines));
    let Some(keys) = from_document.and_then(Path::keys) else {
        let mut paths = expr.descendants().filter_map(Expr::as_path);
        if paths.any(|path| path.steps.iter().any(|step| step.kind.maps())) {
            return Err(no_search(expr.span));
        }
        return Err(refuse(
            "Argo tests only a field, by its plain path, and computes nothing",
            expr.span,
        ));
    };
    if keys.iter().any(|key| key.contains('.')) {
        return Err(refuse(
            "Argo can't reach a name that has a dot in it",
            expr.span,
        ));
    }
    let key = keys.join(".");
    match key_fault(&key) {
        Some(fault) => Err(refuse(format!("in Argo, a key {fault}"), expr.span)),
        None => Ok(key),
    }
}

/// The text that Argo sees in a field that equals `literal`.
fn text_of(literal: &Literal, span: Span) -> Result<String> {
    let text = match (literal, Number::parse(literal.text().as_bytes())) {
        (Literal::Number(_), Some(number))
            if number < Number::Int(0) || !number.as_f64().is_finite() =>
        {
            return Err(refuse("Argo has no negative or infinite numbers", span));
        }
        (Literal::Number(_), Some(Number::Int(int))) => int.to_string(),
        (Literal::Number(_), Some(Number::Float(float))) => float.to_string(),
        _ => literal.text().to_owned(),
    };
    match value_fault(&text) {
        Some(fault) => Err(refuse(format!("in Argo, a value {fault}"), span)),
        None => Ok(text),
    }
}

fn no_search(span: Span) -> Error {
    refuse(NO_SEARCH, span).with_help("test a phase or a counter instead, if the kind has one")
}

fn whole_values_only(span: Span) -> Error {
    refuse("Argo compares only a field's whole text", span)
}

fn two_fields(span: Span) -> Error {
    refuse(
        "Argo compares a field only with a word or a number, never with another field or a list",
        span,
    )
}

fn bare_field(expr: &Expr) -> Error {
    match key_of(expr) {
        Ok(key) => refuse(
            "Argo can't ask whether a field of any type holds",
            expr.span,
        )
        .with_help(format!(
            "write `{key} == true` for a boolean, or `exists({key})`"
        )),
        Err(error) => error,
    }
}
