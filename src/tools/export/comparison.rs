//! Comparisons, of which gjson has only one kind: a path with a literal.

use super::logic::Logic;
use super::path::Gpath;
use super::{Translator, refuse};
use crate::document::json::{Document, Number, string::quoted};
use crate::error::Result;
use crate::syntax::ast::{Check, Comparison, Expr, ExprKind, Literal, Span, Test};
use crate::syntax::functions::Function;
use crate::syntax::literals::Tilde;
use crate::vm::program::Program;

/// `len` of a string is spelled with a `?` for each character.
const LONGEST_LENGTH: i64 = 64;

impl Translator<'_> {
    pub(super) fn comparison(
        self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        span: Span,
    ) -> Result<Logic> {
        match (left.as_literal(), right.as_literal(), right.as_list()) {
            (_, _, Some(members)) if comparison.is_membership() => {
                let each = if comparison == Comparison::In {
                    Comparison::Equal
                } else {
                    Comparison::NotEqual
                };
                let tests = members
                    .iter()
                    .map(|member| match member.value.as_literal() {
                        Some(Literal::Null) => Err(refuse(
                            "gjson 1.14.1 can't look for null in a list",
                            member.value.span,
                        )),
                        Some(_) => self.comparison(left, each, &member.value, span),
                        None => Err(two_fields(span)),
                    });
                let tests = tests.collect::<Result<Vec<_>>>()?;
                Ok(match comparison {
                    Comparison::In => Logic::any(tests),
                    _ if tests.is_empty() => self.path(left)?.exists(),
                    _ => Logic::all(tests),
                })
            }
            (Some(_), None, _) if comparison.is_membership() => {
                let (array, found) = (self.path(right)?, self.has_element(right, left)?);
                Ok(if comparison == Comparison::In {
                    found
                } else {
                    Logic::all([array.then("#").exists(), found.negated()])
                })
            }
            (Some(left), Some(right), _) => {
                self.constant(left, comparison, right).map(Logic::constant)
            }
            (_, Some(value), _) if !comparison.is_membership() => {
                self.with_literal(left, comparison, value, right)
            }
            (Some(value), None, _) if !comparison.is_pattern() => {
                self.with_literal(right, comparison.mirrored(), value, left)
            }
            _ => self
                .path(left)
                .and(self.path(right))
                .and(Err(two_fields(span))),
        }
    }

    fn constant(self, left: &Literal, comparison: Comparison, right: &Literal) -> Result<bool> {
        let program = Program::compile(&format!(
            "{} {} {}",
            left.to_json(),
            comparison.symbol(),
            right.to_json()
        ))?;
        Ok(program.eval(&Document::known_valid(b"{}"))?.as_bool() == Some(true))
    }

    /// `written` is the expression that `value` is.
    fn with_literal(
        self,
        subject: &Expr,
        comparison: Comparison,
        value: &Literal,
        written: &Expr,
    ) -> Result<Logic> {
        let counted = subject
            .as_call()
            .map(|call| (Some(call.function), &call.arguments[..]));
        match (&subject.ungrouped().kind, value, counted) {
            (ExprKind::Coalesce(operands), ..)
                if let [field, default] = &operands[..]
                    && let Some(default) = default.as_literal() =>
            {
                let test = self.with_literal(field, comparison, value, written)?;
                Ok(
                    match (
                        self.constant(default, comparison, value)?,
                        opposite(comparison),
                    ) {
                        (false, _) if *value != Literal::Null => test,
                        (true, opposite) if *value != Literal::Null => self
                            .with_literal(field, opposite, value, written)?
                            .negated(),
                        _ => {
                            return Err(refuse(
                                "gjson can't compare a default with null",
                                subject.span,
                            ));
                        }
                    },
                )
            }
            (_, Literal::Null, _) if comparison.is_equality() => {
                Ok(null_test(self.path(subject)?, comparison))
            }
            (_, Literal::Null | Literal::Bool(_), _) if !comparison.is_equality() => Err(refuse(
                "gjson doesn't order booleans or null as jobcond does",
                written.span,
            )),
            (_, Literal::Number(_), Some((Some(Function::Count), [items, test]))) => {
                let matches = self.matching(items, self.inside().logic(test)?)?;
                Ok(matches
                    .listed("@flatten.#")
                    .test(check(comparison, written)?))
            }
            (_, Literal::Number(number), Some((Some(Function::Len), [value]))) => {
                match self.path(value)? {
                    array if array.is_array() => {
                        Ok(array.listed("@flatten.#").test(check(comparison, written)?))
                    }
                    path => length(&path, comparison, number, written.span),
                }
            }
            _ => Ok(self.path(subject)?.test(check(comparison, written)?)),
        }
    }

    /// gjson's own tests stay as they are, but for what 1.14.1 lacks.
    pub(super) fn test(self, test: &Test, span: Span) -> Result<Logic> {
        let path = test
            .path
            .as_ref()
            .map_or(Ok(Gpath::default()), |path| self.path(path))?;
        let Some(Check {
            comparison,
            value,
            value_span,
        }) = &test.check
        else {
            return test
                .path
                .as_ref()
                .map(|_| path.exists())
                .ok_or_else(|| refuse("this query tests nothing", span));
        };
        Ok(match (value, Tilde::named(value.text()), comparison) {
            (Literal::Null, ..) => null_test(path, *comparison),
            (_, Some(Tilde::Null), Comparison::Equal | Comparison::NotEqual) => {
                null_test(path, *comparison)
            }
            (_, Some(Tilde::Exists), Comparison::Equal) => path.exists(),
            (_, Some(Tilde::Exists), Comparison::NotEqual) => path.exists().negated(),
            (_, Some(Tilde::True), _) => path.test(format!("{}~true", comparison.symbol())),
            _ => path.test(format!(
                "{}{}",
                comparison.symbol(),
                spelled(value, *value_span)?
            )),
        })
    }

    fn has_element(self, array: &Expr, element: &Expr) -> Result<Logic> {
        Ok(self
            .path(array)?
            .then(&format!("#(=={})", literal(element)?))
            .exists())
    }

    pub(super) fn has_part(
        self,
        function: Function,
        whole: &Expr,
        part: &Expr,
        span: Span,
    ) -> Result<Logic> {
        if function == Function::Contains && whole.as_list().is_some() {
            return self.comparison(part, Comparison::In, whole, span);
        }
        let in_text = part.as_string().map(|text| {
            // A leading `~` would make it a tilde test.
            let text = crate::text::backslashed(text, |_, c| "*?\\~".contains(c));
            let [before, after] = [Function::StartsWith, Function::EndsWith]
                .map(|anchored| if function == anchored { "" } else { "*" });
            self.path(whole)
                .map(|whole| whole.test(format!("%{}", quoted(&format!("{before}{text}{after}")))))
        });
        let in_array = (function == Function::Contains || in_text.is_none())
            .then(|| self.has_element(whole, part));
        Ok(Logic::any(
            in_text
                .into_iter()
                .chain(in_array)
                .collect::<Result<Vec<_>>>()?,
        ))
    }
}

fn two_fields(span: Span) -> crate::Error {
    refuse(
        "gjson compares a field only with a literal, never with another field",
        span,
    )
}

fn null_test(path: Gpath, comparison: Comparison) -> Logic {
    if comparison == Comparison::Equal {
        path.present().negated()
    } else {
        path.present()
    }
}

/// The length of something that may be an array, an object or a string.
fn length(path: &Gpath, comparison: Comparison, number: &str, span: Span) -> Result<Logic> {
    let bound = number
        .parse()
        .ok()
        .filter(|bound| (0..=LONGEST_LENGTH).contains(bound))
        .ok_or_else(|| {
            refuse(
                format!("gjson can compare `len` only with a whole number up to {LONGEST_LENGTH}"),
                span,
            )
            .with_help("for an array, compare `path.#`")
        })?;
    let at_least = |least: i64| match least {
        0 => Logic::constant(true),
        _ => Logic::any([
            path.clone().then("#").test(format!(">={least}")),
            path.clone()
                .then("@keys.#(%\"*\")#|#")
                .test(format!(">={least}")),
            path.clone()
                .test(format!("%\"{}*\"", "?".repeat(least as usize))),
        ]),
    };
    let exactly = || Logic::all([at_least(bound), at_least(bound + 1).negated()]);
    Ok(match comparison {
        Comparison::GreaterOrEqual => at_least(bound),
        Comparison::Greater => at_least(bound + 1),
        Comparison::Less => at_least(bound).negated(),
        Comparison::LessOrEqual => at_least(bound + 1).negated(),
        Comparison::Equal => exactly(),
        _ => exactly().negated(),
    })
}

fn check(comparison: Comparison, value: &Expr) -> Result<String> {
    Ok(format!("{}{}", comparison.symbol(), literal(value)?))
}

/// A literal as the value of a gjson test.
pub(super) fn literal(expr: &Expr) -> Result<String> {
    spelled(
        expr.as_literal().ok_or_else(|| two_fields(expr.span))?,
        expr.span,
    )
}

fn spelled(literal: &Literal, span: Span) -> Result<String> {
    match (literal, Number::parse(literal.text().as_bytes())) {
        (Literal::Null, _) => Err(refuse("gjson 1.14.1 can't look for null here", span)),
        (Literal::Number(_), Some(Number::Int(int))) if int.unsigned_abs() >= 1 << 53 => {
            Err(refuse(
                "gjson compares integers this large only roughly, as floats",
                span,
            ))
        }
        _ if literal.text().starts_with('~') => Err(refuse(
            "gjson 1.14.1 has its own meaning for this value with `~`",
            span,
        )),
        _ => Ok(literal.to_json()),
    }
}

/// The comparison that a value of the right type passes exactly when it fails this one.
fn opposite(comparison: Comparison) -> Comparison {
    use Comparison::*;
    let pairs = [
        (Equal, NotEqual),
        (Less, GreaterOrEqual),
        (Greater, LessOrEqual),
        (Like, NotLike),
        (In, NotIn),
    ];
    pairs
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|pair| pair.0 == comparison)
        .map_or(comparison, |pair| pair.1)
}
