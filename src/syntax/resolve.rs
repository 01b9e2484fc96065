//! Settles what depends on where a thing stands: whether a number is an index, whether a bare word
//! is a string, and which comparisons in a query are gjson's own tests.

use std::mem;

use super::ast::{
    Call, Check, Expr, ExprKind, Head, Literal, Member, Path, Span, Step, StepKind, Test,
};
use super::functions::Function;
use super::syntax_error;
use crate::document::json::string::quoted;
use crate::error::{Error, Result};

pub(super) fn resolve(expr: &mut Expr, source: &str) -> Result<()> {
    Resolver {
        source,
        in_query: false,
    }
    .expr(expr, Place::Alone)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// Where gjson has a path, so a number is an index.
    Alone,
    /// In a multipath that is an operand.
    Listed,
    Operand,
}

#[derive(Clone, Copy)]
struct Resolver<'a> {
    source: &'a str,
    in_query: bool,
}

impl Resolver<'_> {
    fn expr(self, expr: &mut Expr, place: Place) -> Result<()> {
        if place == Place::Operand && matches!(expr.as_lone_step(), Some(StepKind::Literal(_))) {
            return Err(self.marked_operand(expr));
        }
        match &mut expr.kind {
            ExprKind::Literal(Literal::Number(_)) if place == Place::Alone => into_index(expr),
            ExprKind::Literal(Literal::Bare(text)) => {
                let error = syntax_error(
                    format!("`{text}` belongs after `==` or `!=` and a path, in a query"),
                    expr.span,
                );
                return Err(
                    error.with_help("use `exists(x)`, `x == null` or `matches(x, \"regex\")`")
                );
            }
            ExprKind::Literal(_) | ExprKind::Test(_) => {}
            ExprKind::Path(path) => self.path(path, place)?,
            ExprKind::Call(call) => {
                self.refuse_unquoted_text(call)?;
                self.operands(&mut call.arguments)?;
            }
            ExprKind::UnknownCall(call) => self.operands(&mut call.arguments)?,
            ExprKind::Group(inner) | ExprKind::Not(inner) => self.expr(inner, Place::Operand)?,
            ExprKind::And(all) | ExprKind::Or(all) | ExprKind::Coalesce(all) => {
                self.operands(all)?
            }
            ExprKind::Arithmetic(first, rest) => {
                self.operands(
                    [&mut **first]
                        .into_iter()
                        .chain(rest.iter_mut().map(|(_, operand)| operand)),
                )?;
            }
            ExprKind::Compare(..) => self.comparison(expr)?,
        }
        Ok(())
    }

    fn operands<'e>(self, operands: impl IntoIterator<Item = &'e mut Expr>) -> Result<()> {
        operands
            .into_iter()
            .try_for_each(|operand| self.expr(operand, Place::Operand))
    }

    fn path(self, path: &mut Path, place: Place) -> Result<()> {
        let mut is_list = place != Place::Alone && matches!(path.head, Head::Implicit);
        if let Head::Expr(head) = &mut path.head {
            self.expr(head, Place::Operand)?;
        }
        for step in &mut path.steps {
            let place = if mem::take(&mut is_list) {
                Place::Listed
            } else {
                Place::Alone
            };
            match &mut step.kind {
                StepKind::Query { test, .. } => Self {
                    in_query: true,
                    ..self
                }
                .query(test)?,
                StepKind::Dig(path) => self.expr(path, Place::Alone)?,
                StepKind::Array(members)
                    if place == Place::Listed && members.iter().any(|m| m.name.is_some()) =>
                {
                    let error = syntax_error("the items of a list have no names", step.span);
                    return Err(error.with_help("quote text that has a colon"));
                }
                StepKind::Array(members) | StepKind::Object(members) => {
                    members
                        .iter_mut()
                        .try_for_each(|member| self.expr(&mut member.value, place))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A path that is the whole of a query tests that it exists.
    fn query(self, test: &mut Expr) -> Result<()> {
        if let ExprKind::Group(inner) = &mut test.kind {
            return self.query(inner);
        }
        if !is_path(test) || matches!(test.as_lone_step(), Some(StepKind::Literal(_))) {
            return self.expr(test, Place::Operand);
        }
        let path = self.subject(test)?;
        test.kind = ExprKind::Test(Box::new(Test { path, check: None }));
        Ok(())
    }

    /// Takes the path of a test out of `left`.
    fn subject(self, left: &mut Expr) -> Result<Option<Expr>> {
        self.expr(left, Place::Alone)?;
        let path = Expr {
            kind: mem::replace(&mut left.kind, ExprKind::Literal(Literal::Null)),
            span: left.span,
        };
        Ok((!path.is_nothing()).then_some(path))
    }

    fn comparison(self, expr: &mut Expr) -> Result<()> {
        let ExprKind::Compare(comparison, sides) = &mut expr.kind else {
            return Ok(());
        };
        let (comparison, [left, right]) = (*comparison, &mut **sides);
        if left.is_nothing() && !self.in_query {
            let symbol = comparison.symbol();
            let error = syntax_error(
                format!("expected a path or a value before `{symbol}`"),
                expr.span,
            );
            return Err(error.with_help(format!("for the current value, write `@ {symbol} ...`")));
        }
        if !comparison.is_membership() {
            self.right_side(right)?;
        } else if is_capitalised_word(right) {
            let word = right.span.text(self.source);
            return Err(self.text_or_field(right).with_help(format!(
                "write `[{}]` for the text, or `$.{word}` for the field",
                quoted(word)
            )));
        } else if let ExprKind::Path(Path {
            head: Head::Implicit,
            steps,
        }) = &mut right.kind
            && let [
                Step {
                    kind: StepKind::Array(members),
                    ..
                },
            ] = &mut steps[..]
        {
            for Member { value, .. } in members {
                self.right_side(value)?;
                into_string(value);
            }
        }

        if self.in_query
            && !comparison.is_membership()
            && is_path(left)
            && let ExprKind::Literal(value) = &right.kind
            && (*value != Literal::Null || comparison.is_equality())
        {
            let check = Some(Check {
                comparison,
                value: value.clone(),
                value_span: right.span,
            });
            expr.kind = ExprKind::Test(Box::new(Test {
                path: self.subject(left)?,
                check,
            }));
            return Ok(());
        }
        if left.is_nothing() {
            left.kind = ExprKind::Path(Path {
                head: Head::Current,
                steps: Vec::new(),
            });
        }
        into_string(right);
        self.operands([left, right])
    }

    /// Reads a bare word as a string in a query, and refuses what could be either a string or a path.
    fn right_side(self, right: &mut Expr) -> Result<()> {
        let text = right.span.text(self.source);
        let is_word = right.as_lone_step().is_some_and(StepKind::is_key);
        if !self.in_query {
            return if is_word {
                Err(self.text_or_field(right))
            } else {
                Ok(())
            };
        }
        if is_word
            || matches!(
                right.as_lone_step(),
                Some(StepKind::Modifier { written, .. }) if written.argument.is_none()
            )
        {
            right.kind = ExprKind::Literal(Literal::Bare(text.to_owned()));
            return Ok(());
        }
        let Some(path) = unanchored_path(right) else {
            return Ok(());
        };
        let text = path.span.text(self.source);
        let error = syntax_error(
            format!("in a query, gjson takes `{text}` on the right for text"),
            path.span,
        );
        Err(error.with_help(format!(
            "write {} for the text, `$.{text}` for the document's field, or `@.{text}` for the element's",
            quoted(text)
        )))
    }

    /// `condition(Failed)` and `duration(1h)` are valid paths, but are nearly always text that lost its quotes.
    fn refuse_unquoted_text(self, call: &Call) -> Result<()> {
        let is_text = |argument: &&Expr| match (call.function, argument.as_lone_step()) {
            (Function::Condition, _) => is_capitalised_word(argument),
            (
                Function::Duration | Function::Time | Function::Age | Function::Indexes,
                Some(StepKind::Key(word)),
            ) => word.starts_with(|c: char| c.is_ascii_digit()),
            _ => false,
        };
        call.arguments
            .iter()
            .find(is_text)
            .map_or(Ok(()), |word| Err(self.text_or_field(word)))
    }

    fn text_or_field(self, word: &Expr) -> Error {
        let text = word.span.text(self.source);
        syntax_error(format!("`{text}` could be text or a field"), word.span).with_help(format!(
            "write {} for the text, or `$.{text}` for the document's field (`@.{text}` for the current value's); \
             if a shell ate the quotes, put the whole expression in single quotes",
            quoted(text)
        ))
    }

    fn marked_operand(self, expr: &Expr) -> Error {
        let json = &expr.span.text(self.source)[1..];
        syntax_error(
            format!("`!{json}` is gjson's way to write the literal {json}, not a negation"),
            expr.span,
        )
        .with_help(format!(
            "write `{json}` for the value, or `!({json})` to negate it"
        ))
    }
}

/// Kubernetes capitalises its states and condition types, but not its fields.
fn is_capitalised_word(expr: &Expr) -> bool {
    matches!(expr.as_lone_step(), Some(StepKind::Key(word)) if word.starts_with(char::is_uppercase))
}

fn is_path(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Path(_) | ExprKind::Literal(Literal::Number(_))
    )
}

/// A path without `$` or `@` that `expr` is, or computes from.
fn unanchored_path(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Path(Path {
            head: Head::Implicit,
            steps,
        }) => match steps.first()?.kind {
            StepKind::Array(_) | StepKind::Object(_) | StepKind::Literal(_) => None,
            _ => Some(expr),
        },
        ExprKind::Arithmetic(..) | ExprKind::Coalesce(_) => {
            expr.children().into_iter().find_map(unanchored_path)
        }
        _ => None,
    }
}

/// A bare word is a plain string everywhere but in a test. A tilde word is left to be refused.
fn into_string(expr: &mut Expr) {
    if let ExprKind::Literal(Literal::Bare(text)) = &mut expr.kind
        && !text.starts_with('~')
    {
        expr.kind = ExprKind::Literal(Literal::String(mem::take(text)));
    }
}

fn into_index(number: &mut Expr) {
    let ExprKind::Literal(Literal::Number(text)) = &number.kind else {
        return;
    };
    let mut start = number.span.start();
    let steps = text.split('.').map(|key| {
        let span = Span::new(start, start + key.len());
        start = span.end() + 1;
        Step {
            kind: StepKind::Key(key.to_owned()),
            piped: false,
            span,
        }
    });
    number.kind = ExprKind::Path(Path {
        head: Head::Implicit,
        steps: steps.collect(),
    });
}
