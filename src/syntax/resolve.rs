//! Settles what depends on where a thing stands: whether a number is an index, whether a bare word
//! is a string, and which comparisons in a query are gjson's own tests.

use std::mem;

use super::ast::{
    Call, Comparison, Expr, ExprKind, Head, Literal, Member, Path, Step, StepKind, Test,
    TestComparison,
};
use super::errors::syntax_error;
use super::functions::Function;
use crate::document::json::string::quoted;
use crate::error::{Error, Errors};

pub(super) fn resolve(expr: &mut Expr, source: &str, errors: &mut Errors) {
    let mut resolver = Resolver {
        source,
        in_query: false,
        errors,
    };
    resolver.expr(expr, Standing::Alone);
}

/// Where an expression stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    /// Where gjson has a path, so a number is an index.
    Alone,
    /// In a multipath that is an operand.
    Listed,
    Operand,
}

struct Resolver<'a> {
    source: &'a str,
    in_query: bool,
    errors: &'a mut Errors,
}

impl Resolver<'_> {
    fn expr(&mut self, expr: &mut Expr, standing: Standing) {
        if standing == Standing::Operand
            && matches!(expr.as_lone_step(), Some(StepKind::Literal(_)))
        {
            self.errors.push(marked_operand(expr, self.source));
            return;
        }
        match &mut expr.kind {
            // It is an index, or a path of them.
            ExprKind::Literal(Literal::Number(text)) if standing == Standing::Alone => {
                *expr = Expr::dotted(text, expr.span);
            }
            ExprKind::Literal(Literal::Bare(text)) => {
                let message = format!("`{text}` belongs after `==` or `!=` and a path, in a query");
                let help = "use `exists(x)`, `x == null` or `matches(x, \"regex\")`";
                self.errors
                    .push(syntax_error(message, expr.span).with_help(help));
            }
            ExprKind::Literal(_) | ExprKind::Test(_) | ExprKind::Requirement(_) => {}
            ExprKind::Path(path) => self.path(path, standing),
            ExprKind::Call(call) => {
                self.refuse_unquoted_text(call);
                self.operands(&mut call.arguments);
            }
            ExprKind::UnknownCall(call) => self.operands(&mut call.arguments),
            ExprKind::Group(inner) | ExprKind::Not(inner) => self.expr(inner, Standing::Operand),
            ExprKind::And(all) | ExprKind::Or(all) | ExprKind::Coalesce(all) => self.operands(all),
            ExprKind::Arithmetic(first, rest) => {
                self.expr(first, Standing::Operand);
                self.operands(rest.iter_mut().map(|(_, operand)| operand));
            }
            ExprKind::Compare(..) => self.comparison(expr),
        }
    }

    fn operands<'e>(&mut self, operands: impl IntoIterator<Item = &'e mut Expr>) {
        for operand in operands {
            self.expr(operand, Standing::Operand);
        }
    }

    fn path(&mut self, path: &mut Path, standing: Standing) {
        let may_start_with_list =
            standing != Standing::Alone && matches!(path.head, Head::Implicit);
        if let Head::Expr(head) = &mut path.head {
            self.expr(head, Standing::Operand);
        }
        for (index, step) in path.steps.iter_mut().enumerate() {
            let of_members = if index == 0 && may_start_with_list {
                Standing::Listed
            } else {
                Standing::Alone
            };
            self.step(step, of_members);
        }
    }

    fn step(&mut self, step: &mut Step, of_members: Standing) {
        match &mut step.kind {
            StepKind::Query { test, .. } => {
                let was_in_query = mem::replace(&mut self.in_query, true);
                self.query(test);
                self.in_query = was_in_query;
            }
            StepKind::Dig(path) => self.expr(path, Standing::Alone),
            StepKind::Array(members)
                if of_members == Standing::Listed
                    && members.iter().any(|member| member.name.is_some()) =>
            {
                let error = syntax_error("the items of a list have no names", step.span);
                self.errors
                    .push(error.with_help("quote text that has a colon"));
            }
            StepKind::Array(members) | StepKind::Object(members) => {
                for member in members {
                    self.expr(&mut member.value, of_members);
                }
            }
            StepKind::Key(_)
            | StepKind::Wildcard(_)
            | StepKind::Hash
            | StepKind::Modifier { .. }
            | StepKind::Literal(_) => {}
        }
    }

    /// A path that is the whole of a query tests that it exists.
    fn query(&mut self, test: &mut Expr) {
        if let ExprKind::Group(inner) = &mut test.kind {
            self.query(inner);
        } else if is_path(test) && !matches!(test.as_lone_step(), Some(StepKind::Literal(_))) {
            let path = self.take_subject(test);
            test.kind = ExprKind::Test(Box::new(Test { path, check: None }));
        } else {
            self.expr(test, Standing::Operand);
        }
    }

    /// Takes the path of a test out of `left`.
    fn take_subject(&mut self, left: &mut Expr) -> Option<Expr> {
        self.expr(left, Standing::Alone);
        if left.is_nothing() {
            return None;
        }
        let kind = mem::replace(&mut left.kind, ExprKind::Literal(Literal::Null));
        Some(Expr::new(kind, left.span))
    }

    fn comparison(&mut self, expr: &mut Expr) {
        let ExprKind::Compare(comparison, sides) = &mut expr.kind else {
            return;
        };
        let comparison = *comparison;
        let [left, right] = &mut **sides;
        if left.is_nothing() && !self.in_query {
            let symbol = comparison.symbol();
            let error = syntax_error(
                format!("expected a path or a value before `{symbol}`"),
                expr.span,
            );
            self.errors
                .push(error.with_help(format!("for the current value, write `@ {symbol} ...`")));
        }
        if comparison.is_membership() {
            self.collection(right);
        } else {
            self.right_side(right);
        }

        if let Some(check) = self.as_gjson_check(left, comparison, right) {
            let path = self.take_subject(left);
            expr.kind = ExprKind::Test(Box::new(Test {
                path,
                check: Some(check),
            }));
            return;
        }
        if left.is_nothing() {
            *left = Expr::path(Head::Current, Vec::new(), left.span);
        }
        into_string(right);
        self.operands([left, right]);
    }

    /// The right half of `path op literal`, if gjson would run that test here.
    fn as_gjson_check(
        &self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Option<TestComparison> {
        let ExprKind::Literal(value) = &right.kind else {
            return None;
        };
        let orders_null = *value == Literal::Null && !comparison.is_equality();
        if !self.in_query || comparison.is_membership() || !is_path(left) || orders_null {
            return None;
        }
        Some(TestComparison {
            comparison,
            value: value.clone(),
            value_span: right.span,
        })
    }

    /// The right side of `in`.
    fn collection(&mut self, right: &mut Expr) {
        if is_capitalised_word(right) {
            let word = right.span.text(self.source);
            let help = format!(
                "write `[{}]` for the text, or `$.{word}` for the field",
                quoted(word)
            );
            self.errors
                .push(text_or_field(right, self.source).with_help(help));
        } else if let ExprKind::Path(Path {
            head: Head::Implicit,
            steps,
        }) = &mut right.kind
            && let [only] = &mut steps[..]
            && let StepKind::Array(members) = &mut only.kind
        {
            for Member { value, .. } in members {
                self.right_side(value);
                into_string(value);
            }
        }
    }

    /// Reads a bare word as a string in a query, and refuses what could be either a string or a path.
    fn right_side(&mut self, right: &mut Expr) {
        let is_word = right.as_lone_step().is_some_and(StepKind::is_key);
        if !self.in_query {
            if is_word || is_fraction_with_unit(right) {
                self.errors.push(text_or_field(right, self.source));
            }
            return;
        }
        let is_at_word = matches!(
            right.as_lone_step(),
            Some(StepKind::Modifier { written, .. }) if written.argument.is_none()
        );
        if is_word || is_at_word {
            right.kind = ExprKind::Literal(Literal::Bare(right.span.text(self.source).to_owned()));
        } else if let Some(path) = unanchored_path(right) {
            let text = path.span.text(self.source);
            let message = format!("in a query, gjson takes `{text}` on the right for text");
            let help = format!(
                "write {} for the text, `$.{text}` for the document's field, or `@.{text}` for the element's",
                quoted(text)
            );
            self.errors
                .push(syntax_error(message, path.span).with_help(help));
        }
    }

    /// `condition(Failed)` and `duration(1h)` are valid paths, but are nearly always text that lost its quotes.
    fn refuse_unquoted_text(&mut self, call: &Call) {
        let looks_like_text = match call.function {
            Function::Condition | Function::ConditionOf => is_capitalised_word,
            function if function.record().reads_notation => is_word_with_first_digit,
            _ => return,
        };
        for argument in &call.arguments {
            if looks_like_text(argument) {
                self.errors.push(text_or_field(argument, self.source));
            }
        }
    }
}

fn text_or_field(word: &Expr, source: &str) -> Error {
    let text = word.span.text(source);
    let help = format!(
        "write {} for the text, or `$.{text}` for the document's field (`@.{text}` for the current value's); \
         if a shell ate the quotes, put the whole expression in single quotes",
        quoted(text)
    );
    syntax_error(format!("`{text}` could be text or a field"), word.span).with_help(help)
}

fn marked_operand(expr: &Expr, source: &str) -> Error {
    let json = &expr.span.text(source)[1..];
    let message = format!("`!{json}` is gjson's way to write the literal {json}, not a negation");
    let help = format!("write `{json}` for the value, or `!({json})` to negate it");
    syntax_error(message, expr.span).with_help(help)
}

/// Kubernetes capitalises its states and condition types, but not its fields.
fn is_capitalised_word(expr: &Expr) -> bool {
    matches!(expr.as_lone_step(), Some(StepKind::Key(word)) if word.starts_with(char::is_uppercase))
}

fn is_word_with_first_digit(expr: &Expr) -> bool {
    matches!(expr.as_lone_step(), Some(StepKind::Key(word)) if word.starts_with(|c: char| c.is_ascii_digit()))
        || is_fraction_with_unit(expr)
}

/// `1.5Gi` is also the key `5Gi` of the element 1.
fn is_fraction_with_unit(expr: &Expr) -> bool {
    let path = expr
        .as_path()
        .filter(|it| matches!(it.head, Head::Implicit));
    let Some(&[whole, rest]) = path.and_then(Path::keys).as_deref() else {
        return false;
    };
    let is_digit = |c: char| c.is_ascii_digit();
    whole.chars().all(is_digit) && rest.starts_with(is_digit) && !rest.chars().all(is_digit)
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
