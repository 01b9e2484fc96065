//! Groups a flat run of operands and operators by precedence.
//!
//! Operators of one precedence share a node, so a long chain is wide rather than deep.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Expr, ExprKind, Span};
use super::token::Infix;

type Run = Peekable<IntoIter<((Infix, Span), Expr)>>;
type Report<'a> = &'a mut dyn FnMut(Span, String);

const COMPARISON: u8 = 2;

fn precedence(infix: Infix) -> u8 {
    match infix {
        Infix::Or => 0,
        Infix::And => 1,
        Infix::Compare(_) => COMPARISON,
        Infix::Coalesce => 3,
        Infix::Arithmetic(operator) => 5 - u8::from(operator.is_additive()),
    }
}

pub(super) fn build(first: Expr, rest: Vec<((Infix, Span), Expr)>, report: Report<'_>) -> Expr {
    climb(first, &mut rest.into_iter().peekable(), 0, report)
}

/// Extends `left` with all the operators ahead that bind at least as tightly as `least`.
fn climb(mut left: Expr, run: &mut Run, least: u8, report: Report<'_>) -> Expr {
    while let Some(level) = run
        .peek()
        .map(|((infix, _), _)| precedence(*infix))
        .filter(|&level| level >= least)
    {
        let mut chain = Vec::new();
        while let Some(((infix, span), right)) =
            run.next_if(|((infix, _), _)| precedence(*infix) == level)
        {
            if level >= COMPARISON && right.is_nothing() {
                report(span, "expected a path or a value after this operator; the comparisons are == != < <= > >= % !%".to_owned());
            } else if level == COMPARISON && !chain.is_empty() {
                report(
                    span,
                    "comparisons don't chain: join them with `&&`".to_owned(),
                );
            }
            chain.push((infix, climb(right, run, level + 1, report)));
        }
        left = join(left, chain);
    }
    left
}

fn join(first: Expr, mut chain: Vec<(Infix, Expr)>) -> Expr {
    let Some((infix, span)) = chain
        .last()
        .map(|(infix, last)| (*infix, first.span.to(last.span)))
    else {
        return first;
    };
    let operands = |first, chain: Vec<(Infix, Expr)>| {
        [first]
            .into_iter()
            .chain(chain.into_iter().map(|link| link.1))
    };
    let kind = match infix {
        Infix::Or => ExprKind::Or(operands(first, chain).collect()),
        Infix::And => ExprKind::And(operands(first, chain).collect()),
        Infix::Coalesce => ExprKind::Coalesce(operands(first, chain).collect()),
        Infix::Compare(comparison) => {
            ExprKind::Compare(comparison, Box::new([first, chain.swap_remove(0).1]))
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
