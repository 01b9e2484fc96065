//! Groups a flat run of operands and operators by precedence.
//!
//! Operators of one precedence share a node, so a long chain is wide rather than deep.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Expr, ExprKind, Span};
use super::token::Infix;

/// An operator with the operand on its right.
pub(super) struct Link {
    pub(super) operator: Infix,
    pub(super) operator_span: Span,
    pub(super) operand: Expr,
}

type Links = Peekable<IntoIter<Link>>;
type ErrorSink<'a> = &'a mut dyn FnMut(Span, &str);

const COMPARISON: u8 = 2;

fn precedence(infix: Infix) -> u8 {
    match infix {
        Infix::Or => 0,
        Infix::And => 1,
        Infix::Compare(_) => COMPARISON,
        Infix::Coalesce => 3,
        Infix::Arithmetic(operator) if operator.is_additive() => 4,
        Infix::Arithmetic(_) => 5,
    }
}

pub(super) fn build(first: Expr, rest: Vec<Link>, report: ErrorSink<'_>) -> Expr {
    climb(first, &mut rest.into_iter().peekable(), 0, report)
}

/// Extends `left` with all the operators ahead that bind at least as tightly as `least`.
fn climb(mut left: Expr, links: &mut Links, least: u8, report: ErrorSink<'_>) -> Expr {
    while let Some(next) = links.peek() {
        let level = precedence(next.operator);
        if level < least {
            break;
        }
        let mut chain = Vec::new();
        while let Some(link) = links.next_if(|link| precedence(link.operator) == level) {
            if level >= COMPARISON && link.operand.is_nothing() {
                let message = "expected a path or a value after this operator; \
                    the comparisons are == != < <= > >= % !%";
                report(link.operator_span, message);
            } else if level == COMPARISON && !chain.is_empty() {
                report(
                    link.operator_span,
                    "comparisons don't chain: join them with `&&`",
                );
            }
            chain.push((link.operator, climb(link.operand, links, level + 1, report)));
        }
        left = join(left, chain);
    }
    left
}

fn join(first: Expr, mut chain: Vec<(Infix, Expr)>) -> Expr {
    let Some((infix, last)) = chain.last() else {
        return first;
    };
    let infix = *infix;
    let span = first.span.to(last.span);
    let kind = match infix {
        Infix::Or => ExprKind::Or(operands(first, chain)),
        Infix::And => ExprKind::And(operands(first, chain)),
        Infix::Coalesce => ExprKind::Coalesce(operands(first, chain)),
        Infix::Compare(comparison) => {
            let (_, second) = chain.swap_remove(0);
            ExprKind::Compare(comparison, Box::new([first, second]))
        }
        Infix::Arithmetic(_) => {
            let rest = chain
                .into_iter()
                .filter_map(|(infix, operand)| match infix {
                    Infix::Arithmetic(operator) => Some((operator, operand)),
                    _ => None,
                });
            ExprKind::Arithmetic(Box::new(first), rest.collect())
        }
    };
    Expr { kind, span }
}

fn operands(first: Expr, chain: Vec<(Infix, Expr)>) -> Vec<Expr> {
    let rest = chain.into_iter().map(|(_, operand)| operand);
    std::iter::once(first).chain(rest).collect()
}
