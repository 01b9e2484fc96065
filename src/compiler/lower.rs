//! Lowers expressions to plans, and reports the type errors that need no data.

use super::bytecode::{Constant, Judge};
use super::plan::{Node, NodeKind};
use super::{Purpose, Unit};
use crate::document::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::syntax::ast::{
    Arithmetic, Comparison, Expr, ExprKind, Head, Literal, Span, StepKind, Test,
};
use crate::syntax::functions::{Function, Types};
use crate::syntax::literals::{Check, Regex};

pub(super) struct Lowerer<'a> {
    pub(super) options: &'a Options,
    pub(super) regex_memory: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    /// Whether the current value is known to be the document.
    pub(super) at_root: bool,
    /// The loops and multipaths around here. The lexer can't count those that no bracket opens.
    pub(super) depth: usize,
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self {
            options,
            regex_memory: Regex::MEMORY,
        }
    }

    pub(super) fn unit(&mut self, unit: &Unit, expr: &Expr) -> Result<Node> {
        let scope = Scope {
            at_root: unit.at_root,
            depth: 0,
        };
        match (unit.purpose, unit.dialect) {
            (Purpose::Value, _) => self.value(expr, scope),
            (Purpose::Condition, Dialect::Jobcond) => self.truth(expr, scope),
            (Purpose::Condition, Dialect::Gjson) => Ok(Node::new(
                NodeKind::Judge(Judge::Katib, Box::new(self.value(expr, scope)?)),
                expr.span,
            )),
        }
    }

    /// The scope in which the current value is something else.
    pub(super) fn inner(&self, scope: Scope, span: Span) -> Result<Scope> {
        let most = self.options.limits.expression_depth;
        if scope.depth >= most {
            return Err(crate::syntax::too_deep(most, span));
        }
        Ok(Scope {
            at_root: false,
            depth: scope.depth + 1,
        })
    }

    pub(super) fn value(&mut self, expr: &Expr, scope: Scope) -> Result<Node> {
        let expr = expr.ungrouped();
        let kind = match &expr.kind {
            ExprKind::Literal(literal) => constant(literal),
            ExprKind::Path(path) => return self.path(path, expr.span, scope),
            ExprKind::Call(call) if call.function == Function::Any => {
                NodeKind::Boolean(Box::new(self.truth(expr, scope)?))
            }
            ExprKind::Call(call) => self.call(call, expr.span, scope)?,
            ExprKind::UnknownCall(call) => return Err(super::lower_call::unknown(call)),
            ExprKind::Not(inner) => NodeKind::Not(Box::new(self.truth(inner, scope)?)),
            ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Group(_) => {
                NodeKind::Boolean(Box::new(self.truth(expr, scope)?))
            }
            ExprKind::Coalesce(all) => NodeKind::Coalesce(self.each(all, scope, Self::value)?),
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, scope)?,
            ExprKind::Compare(comparison, sides) => self.comparison(*comparison, sides, scope)?,
            ExprKind::Test(test) => self.test(test, expr.span, scope)?,
        };
        Ok(Node::new(kind, expr.span))
    }

    pub(super) fn truth(&mut self, expr: &Expr, scope: Scope) -> Result<Node> {
        let expr = expr.ungrouped();
        let kind = match &expr.kind {
            ExprKind::And(all) => NodeKind::And(self.each(all, scope, Self::truth)?),
            ExprKind::Or(all) => NodeKind::Or(self.each(all, scope, Self::truth)?),
            ExprKind::Call(call) if call.function == Function::If && call.arguments.len() == 3 => {
                let [test, then, otherwise] =
                    [0, 1, 2].map(|index| self.truth(&call.arguments[index], scope));
                NodeKind::If(Box::new([test?, then?, otherwise?]))
            }
            // Its truth is the item that passed.
            ExprKind::Call(call) if call.function == Function::Any => {
                self.call(call, expr.span, scope)?
            }
            _ => match (self.value(expr, scope)?, types_of(expr)) {
                (node, Types::BOOLEAN) if !matches!(expr.kind, ExprKind::Coalesce(_)) => {
                    return Ok(node);
                }
                (node, types) if types.fits(Types::CONDITION) => {
                    NodeKind::Judge(Judge::Jobcond, Box::new(node))
                }
                (_, types) => return Err(not_a_condition(types).at(expr.span)),
            },
        };
        Ok(Node::new(kind, expr.span))
    }

    pub(super) fn each(
        &mut self,
        all: &[Expr],
        scope: Scope,
        lower: fn(&mut Self, &Expr, Scope) -> Result<Node>,
    ) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(all.len());
        for expr in all {
            nodes.push(lower(self, expr, scope)?);
        }
        Ok(nodes)
    }

    fn arithmetic(
        &mut self,
        first: &Expr,
        rest: &[(Arithmetic, Expr)],
        scope: Scope,
    ) -> Result<NodeKind> {
        let mut operands = Vec::with_capacity(rest.len());
        let first_node = self.value(first, scope)?;
        for (operator, operand) in rest {
            operands.push((*operator, self.value(operand, scope)?));
            expect(operand, Types::NUMBER, operator.symbol())?;
        }
        expect(first, Types::NUMBER, rest[0].0.symbol())?;
        Ok(NodeKind::Arithmetic(Box::new(first_node), operands))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expr; 2],
        scope: Scope,
    ) -> Result<NodeKind> {
        let [left_node, right_node] = [self.value(left, scope)?, self.value(right, scope)?];
        let test = |subject, check| NodeKind::Test {
            subject: Box::new(subject),
            check: Box::new(check),
            on_container: false,
        };
        let null_check = Check::Null {
            is: comparison == Comparison::Equal,
        };
        if comparison.is_equality() && right.as_literal() == Some(&Literal::Null) {
            return Ok(test(left_node, null_check));
        } else if comparison.is_equality() && left.as_literal() == Some(&Literal::Null) {
            return Ok(test(right_node, null_check));
        } else if comparison.is_membership() {
            expect(right, Types::COLLECTION, comparison.symbol())?;
        } else if comparison.is_pattern() {
            expect(right, Types::STRING, comparison.symbol())?;
            if let Some(pattern) = right.as_string() {
                return Ok(test(left_node, Check::like(comparison, pattern)));
            }
        }
        Ok(NodeKind::Compare(
            comparison,
            Box::new([left_node, right_node]),
        ))
    }

    fn test(&mut self, test: &Test, span: Span, scope: Scope) -> Result<NodeKind> {
        let subject = match &test.path {
            Some(path) => self.value(path, scope)?,
            None => Node::new(NodeKind::Current, span),
        };
        let on_container = test
            .path
            .as_ref()
            .and_then(Expr::as_path)
            .is_some_and(|path| matches!(path.head, Head::Implicit));
        Ok(NodeKind::Test {
            subject: Box::new(subject),
            check: Box::new(Check::of(test)),
            on_container,
        })
    }
}

fn constant(literal: &Literal) -> NodeKind {
    match literal {
        Literal::Null => NodeKind::Constant(Constant::Null),
        Literal::Bool(value) => NodeKind::Constant(Constant::Bool(*value)),
        Literal::Number(text) => Number::parse(text.as_bytes())
            .and_then(number)
            .map_or_else(|| NodeKind::Json(text.clone()), NodeKind::Constant),
        Literal::String(_) | Literal::Bare(_) => NodeKind::Json(literal.to_json()),
    }
}

pub(super) fn number(number: Number) -> Option<Constant> {
    match number {
        Number::Int(int) => int.try_into().ok().map(Constant::Int),
        Number::Float(float) => float.is_finite().then_some(Constant::Float(float)),
    }
}

/// The types that `expr` may have, whatever the document.
pub(crate) fn types_of(expr: &Expr) -> Types {
    let union = |all: &[Expr]| all.iter().map(types_of).fold(Types::NULL, Types::or);
    match &expr.ungrouped().kind {
        ExprKind::Literal(Literal::Null) => Types::NULL,
        ExprKind::Literal(Literal::Number(_)) | ExprKind::Arithmetic(..) => Types::NUMBER,
        ExprKind::Literal(Literal::String(_) | Literal::Bare(_)) => Types::STRING,
        ExprKind::Coalesce(all) => union(all),
        ExprKind::Call(call) if call.function == Function::If => {
            union(call.arguments.get(1..).unwrap_or_default())
        }
        ExprKind::Call(call) => call.function.signature().result,
        ExprKind::UnknownCall(_) => Types::ANY,
        ExprKind::Path(path) => {
            let Some((last, before)) = path.steps.split_last() else {
                return Types::ANY;
            };
            match last.kind {
                // What a mapping gives depends on the kind of query, and an empty one ends the path.
                _ if before
                    .iter()
                    .zip(&path.steps[1..])
                    .any(|(step, next)| step.kind.maps() && !next.piped) =>
                {
                    Types::ANY
                }
                StepKind::Hash => Types::NUMBER,
                StepKind::Array(_) | StepKind::Query { all: true, .. } => Types::ARRAY,
                StepKind::Object(_) => Types::OBJECT,
                _ => Types::ANY,
            }
        }
        _ => Types::BOOLEAN,
    }
}

pub(super) fn expect(expr: &Expr, wanted: Types, user: &str) -> Result<()> {
    let found = types_of(expr);
    if found.fits(wanted) {
        Ok(())
    } else {
        Err(wrong_type(user, wanted, found).at(expr.span))
    }
}

/// `user` is an operator or a function's name.
pub(crate) fn wrong_type(user: &str, wanted: Types, found: Types) -> Error {
    let error = Error::new(
        ErrorKind::Type,
        format!("`{user}` needs {wanted} here, not {found}"),
    );
    match (user, found) {
        ("in" | "not in", Types::STRING) => {
            error.with_help("to look inside text, use `contains(text, part)` or `indexes(text)`")
        }
        ("in" | "not in", Types::OBJECT) => {
            error.with_help("take the object's `.@keys` or `.@values`")
        }
        ("%" | "!%", _) => error.with_help(
            "`%` matches a wildcard pattern, as in `name % \"train-*\"`; it is not a remainder",
        ),
        ("condition", Types::BOOLEAN) => {
            error.with_help("a condition's status is text: \"True\", \"False\" or \"Unknown\"")
        }
        (_, Types::STRING) if wanted == Types::NUMBER => {
            error.with_help("convert text with `number`, `time` or `duration`")
        }
        _ => error,
    }
}

pub(crate) fn not_a_condition(found: Types) -> Error {
    let (noun, help) = match found {
        Types::STRING => (
            "a string",
            "compare it, as in `x == \"True\"`, or test `exists(x)`",
        ),
        Types::INDEXES => (
            "an index set",
            "test its size or a member: `len(x) > 0`, `3 in x`",
        ),
        Types::ARRAY => (
            "an array of booleans",
            "say how many must be true: `any(xs, @)` or `all(xs, @)`",
        ),
        Types::NUMBER => ("a number", "compare it, as in `x > 0`, or test `exists(x)`"),
        _ => (
            "a string or a number",
            "compare it, as in `x > 0`, or test `exists(x)`",
        ),
    };
    Error::new(ErrorKind::Type, format!("{noun} is not a condition")).with_help(help)
}
