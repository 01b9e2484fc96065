//! Translates comparisons, of which gjson has only one kind: a path with a literal.

use super::gjson_path::GjsonPath;
use super::literal::{spell_check, spell_literal, two_fields};
use super::test::{GjsonLogic, not};
use super::translator::Translator;
use crate::document::json::string::quoted;
use crate::error::Result;
use crate::syntax::ast::{Comparison, Expr, Literal, Member, Span, Test};
use crate::syntax::functions::Function;
use crate::syntax::literals::Tilde;
use crate::text::backslashed;
use crate::tools::export::amounts::{no_amounts_in_gjson, orders_amounts};
use crate::tools::export::claim::PartAnchor;
use crate::tools::export::comparison::{ComparisonForm, LiteralCheck, compare_literals};
use crate::tools::export::logic::Logic;
use crate::tools::export::operand::OperandForm;
use crate::tools::export::refusal::refuse;

/// `len` of a string is spelled with a `?` for each character.
const LONGEST_LENGTH: i64 = 64;

impl Translator<'_> {
    pub(super) fn comparison(self, form: ComparisonForm<'_>, span: Span) -> Result<GjsonLogic> {
        let passes_as_null = match form {
            ComparisonForm::List(subject, false, members) if !members.is_empty() => Some(subject),
            ComparisonForm::WithLiteral(subject, check)
                if check.comparison == Comparison::NotEqual && *check.literal != Literal::Null =>
            {
                Some(subject)
            }
            _ => None,
        };
        let compared = self.compared(form, span)?;
        match passes_as_null {
            // A null differs from every other literal, but gjson's `!=` is false for it.
            Some(subject) if subject.as_path().is_some() => {
                Ok(Logic::any([compared, self.path(subject)?.equals_null()]))
            }
            _ => Ok(compared),
        }
    }

    fn compared(self, form: ComparisonForm<'_>, span: Span) -> Result<GjsonLogic> {
        match form {
            ComparisonForm::List(subject, true, members) => self
                .with_each_member(subject, Comparison::Equal, members, span)
                .map(Logic::any),
            ComparisonForm::List(subject, false, []) => Ok(self.path(subject)?.exists()),
            ComparisonForm::List(subject, false, members) => self
                .with_each_member(subject, Comparison::NotEqual, members, span)
                .map(Logic::all),
            ComparisonForm::Array(element, true, array) => self.has_element(array, element),
            ComparisonForm::Array(element, false, array) => {
                let is_array = self.path(array)?.then("#").exists();
                Ok(Logic::all([
                    is_array,
                    not(self.has_element(array, element)?),
                ]))
            }
            ComparisonForm::Literals(left, comparison, right) => {
                compare_literals(left, comparison, right, self.budget).map(Logic::constant)
            }
            ComparisonForm::WithLiteral(subject, check) => self.with_literal(subject, check),
            ComparisonForm::TwoValues(left, _, right) => {
                // What is wrong with one side by itself says more.
                self.path(left)?;
                self.path(right)?;
                Err(two_fields(span))
            }
        }
    }

    fn with_each_member(
        self,
        subject: &Expr,
        comparison: Comparison,
        members: &[Member],
        span: Span,
    ) -> Result<Vec<GjsonLogic>> {
        let with_member = |Member { value, .. }: &Member| match value.as_literal() {
            Some(Literal::Null) => Err(refuse(
                "gjson 1.14.1 can't look for null in a list",
                value.span,
            )),
            Some(_) => self.compared(ComparisonForm::of(subject, comparison, value), span),
            None => Err(two_fields(span)),
        };
        members.iter().map(with_member).collect()
    }

    fn with_literal(self, subject: &Expr, check: LiteralCheck<'_>) -> Result<GjsonLogic> {
        if check.comparison.is_order() && orders_amounts(subject, check.literal) {
            return Err(no_amounts_in_gjson(check.literal_span));
        }
        let is_equality = check.comparison.is_equality();
        let compared = match (OperandForm::of(subject), check.literal) {
            (OperandForm::Defaulted { value, default }, _) => {
                return self.with_default(value, default, check, subject.span);
            }
            (_, Literal::Null) if is_equality => {
                return Ok(null_test(self.path(subject)?, check.comparison));
            }
            (_, Literal::Null | Literal::Bool(_)) if !is_equality => {
                let reason = "gjson doesn't order booleans or null as jobcond does";
                return Err(refuse(reason, check.literal_span));
            }
            (OperandForm::Call(Function::Count, [items, test]), Literal::Number(_)) => {
                element_count(self.items_passing(items, self.inside().logic(test)?)?)
            }
            (OperandForm::Call(Function::Len, [value]), Literal::Number(_)) => {
                let path = self.path(value)?;
                if !path.is_array() {
                    return length_test(&path, check);
                }
                element_count(path)
            }
            _ => self.path(subject)?,
        };
        Ok(compared.test(spell_check(check)?))
    }

    /// `span` is that of `value ?? default`.
    fn with_default(
        self,
        value: &Expr,
        default: &Literal,
        check: LiteralCheck<'_>,
        span: Span,
    ) -> Result<GjsonLogic> {
        let value_passes = self.with_literal(value, check)?;
        let default_passes =
            compare_literals(default, check.comparison, check.literal, self.budget)?;
        if *check.literal == Literal::Null {
            return Err(refuse("gjson can't compare a default with null", span));
        }
        if default_passes {
            // A missing value fails every test, and so passes the negation of the opposite one.
            self.with_literal(value, check.opposite()).map(not)
        } else {
            Ok(value_passes)
        }
    }

    /// gjson's own tests stay as they are, but for what 1.14.1 lacks.
    pub(super) fn query_test(self, test: &Test, span: Span) -> Result<GjsonLogic> {
        let path = match &test.path {
            Some(path) => self.path(path)?,
            None if test.check.is_none() => return Err(refuse("this query tests nothing", span)),
            None => GjsonPath::default(),
        };
        let Some(check) = &test.check else {
            return Ok(path.exists());
        };
        let comparison = check.comparison;
        if check.value == Literal::Null {
            return Ok(null_test(path, comparison));
        }
        Ok(match (Tilde::named(check.value.text()), comparison) {
            (Some(Tilde::Null), Comparison::Equal | Comparison::NotEqual) => {
                null_test(path, comparison)
            }
            (Some(Tilde::Exists), Comparison::Equal) => path.exists(),
            (Some(Tilde::Exists), Comparison::NotEqual) => not(path.exists()),
            (Some(Tilde::True), _) => path.test(format!("{}~true", comparison.symbol())),
            _ => path.test(spell_check(LiteralCheck {
                comparison,
                literal: &check.value,
                literal_span: check.value_span,
            })?),
        })
    }

    fn has_element(self, array: &Expr, element: &Expr) -> Result<GjsonLogic> {
        let array = self.path(array)?;
        let element = spell_literal(element)?;
        Ok(array.then(&format!("#(=={element})")).exists())
    }

    pub(super) fn has_part(
        self,
        whole: &Expr,
        part: &Expr,
        anchor: PartAnchor,
    ) -> Result<GjsonLogic> {
        let Some(text) = part.as_string() else {
            return self.has_element(whole, part);
        };
        // A leading `~` would make it a tilde test.
        let text = backslashed(text, |_, c| matches!(c, '*' | '?' | '\\' | '~'));
        let pattern = match anchor {
            PartAnchor::Start => format!("{text}*"),
            PartAnchor::End => format!("*{text}"),
            PartAnchor::Anywhere => format!("*{text}*"),
        };
        let is_like = format!("%{}", quoted(&pattern));
        let whole = self.path(whole)?;
        match anchor {
            PartAnchor::Start | PartAnchor::End => Ok(whole.test(is_like)),
            PartAnchor::Anywhere => {
                // Without `@values`, Go could take a `[` in a text for the start of an array.
                let element = format!("@values.#(=={})", spell_literal(part)?);
                let in_array = whole.clone().then(&element).exists();
                Ok(Logic::any([whole.of_any_type().test(is_like), in_array]))
            }
        }
    }
}

fn null_test(path: GjsonPath, comparison: Comparison) -> GjsonLogic {
    if comparison == Comparison::Equal {
        not(path.present())
    } else {
        path.present()
    }
}

/// It is 0 for a missing array.
fn element_count(array: GjsonPath) -> GjsonPath {
    array.in_list_then("@flatten.#")
}

/// Tests the length of something that may be an array, an object or a string.
fn length_test(path: &GjsonPath, check: LiteralCheck<'_>) -> Result<GjsonLogic> {
    let Ok(bound @ 0..=LONGEST_LENGTH) = check.literal.text().parse::<i64>() else {
        let reason =
            format!("gjson can compare `len` only with a whole number up to {LONGEST_LENGTH}");
        return Err(refuse(reason, check.literal_span).with_help("for an array, compare `path.#`"));
    };
    let at_least = |least| length_at_least(path, least as usize);
    let exactly = || Logic::all([at_least(bound), not(at_least(bound + 1))]);
    Ok(match check.comparison {
        Comparison::GreaterOrEqual => at_least(bound),
        Comparison::Greater => at_least(bound + 1),
        Comparison::Less => not(at_least(bound)),
        Comparison::LessOrEqual => not(at_least(bound + 1)),
        Comparison::Equal => exactly(),
        _ => not(exactly()),
    })
}

fn length_at_least(path: &GjsonPath, least: usize) -> GjsonLogic {
    if least == 0 {
        return Logic::constant(true);
    }
    let value = path.clone().of_any_type();
    let elements = value.clone().then("#");
    let members = path.clone().then(r#"@keys.#(%"*")#|#"#);
    Logic::any([
        elements.test(format!(">={least}")),
        members.test(format!(">={least}")),
        value.test(format!(r#"%"{}*""#, "?".repeat(least))),
    ])
}
