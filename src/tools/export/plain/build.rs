//! Makes nodes of the tree that have no text of their own.

use crate::syntax::ast::{
    Call, Comparison, Expr, ExprKind, Head, Literal, Member, Path, Span, Step, StepKind,
    WrittenModifier,
};
use crate::syntax::functions::Function;
use crate::syntax::modifiers::Modifier;

/// Gives each node the span of what it stands for, where a refusal will point.
#[derive(Clone, Copy)]
pub(super) struct Builder {
    span: Span,
}

impl Builder {
    pub(super) fn at(span: Span) -> Self {
        Self { span }
    }

    pub(super) fn expr(self, kind: ExprKind) -> Expr {
        Expr::new(kind, self.span)
    }

    pub(super) fn literal(self, literal: Literal) -> Expr {
        self.expr(ExprKind::Literal(literal))
    }

    pub(super) fn string(self, text: &str) -> Expr {
        self.literal(Literal::String(text.to_owned()))
    }

    pub(super) fn path(self, head: Head, steps: Vec<Step>) -> Expr {
        Expr::path(head, steps, self.span)
    }

    pub(super) fn current(self) -> Expr {
        self.path(Head::Current, Vec::new())
    }

    pub(super) fn call(self, function: Function, arguments: Vec<Expr>) -> Expr {
        self.expr(ExprKind::Call(Call {
            function,
            arguments,
        }))
    }

    pub(super) fn exists(self, value: Expr) -> Expr {
        self.call(Function::Exists, vec![value])
    }

    /// `value != null`
    pub(super) fn is_set(self, value: Expr) -> Expr {
        self.compare(value, Comparison::NotEqual, Literal::Null)
    }

    pub(super) fn compare(self, left: Expr, comparison: Comparison, right: Literal) -> Expr {
        let sides = Box::new([left, self.literal(right)]);
        self.expr(ExprKind::Compare(comparison, sides))
    }

    /// `subject == a`, or `subject in [a, b]`.
    pub(super) fn one_of(self, subject: Expr, mut literals: Vec<Literal>) -> Expr {
        if literals.len() == 1 {
            return self.compare(subject, Comparison::Equal, literals.remove(0));
        }
        let members = literals.into_iter().map(|literal| Member {
            name: None,
            value: self.literal(literal),
        });
        let list = self.step(StepKind::Array(members.collect()), false);
        let sides = Box::new([subject, self.path(Head::Implicit, vec![list])]);
        self.expr(ExprKind::Compare(Comparison::In, sides))
    }

    pub(super) fn not(self, inner: Expr) -> Expr {
        match inner.kind {
            ExprKind::Not(original) => *original,
            _ => self.expr(ExprKind::Not(Box::new(inner))),
        }
    }

    pub(super) fn and(self, operands: Vec<Expr>) -> Expr {
        let flat = operands.into_iter().flat_map(|operand| match operand.kind {
            ExprKind::And(inner) => inner,
            _ => vec![operand],
        });
        self.chain(flat.collect(), ExprKind::And, true)
    }

    pub(super) fn or(self, operands: Vec<Expr>) -> Expr {
        let flat = operands.into_iter().flat_map(|operand| match operand.kind {
            ExprKind::Or(inner) => inner,
            _ => vec![operand],
        });
        self.chain(flat.collect(), ExprKind::Or, false)
    }

    fn chain(
        self,
        mut operands: Vec<Expr>,
        join: fn(Vec<Expr>) -> ExprKind,
        if_empty: bool,
    ) -> Expr {
        match operands.len() {
            0 => self.literal(Literal::Bool(if_empty)),
            1 => operands.remove(0),
            _ => self.expr(join(operands)),
        }
    }

    pub(super) fn modifier(self, name: &str, modifier: Modifier) -> StepKind {
        let written = Box::new(WrittenModifier {
            name: name.to_owned(),
            argument: None,
        });
        StepKind::Modifier { modifier, written }
    }

    /// `path|step`
    pub(super) fn piped(self, path: &Expr, step: StepKind) -> Expr {
        let Path { head, steps } = path.as_path().expect("all gjson is a path");
        // A query with no match may end the path, but not what follows its parentheses.
        let (head, mut steps) = if steps.iter().any(|step| step.kind.maps()) {
            (Head::Expr(Box::new(path.clone())), Vec::new())
        } else {
            (head.clone(), steps.clone())
        };
        steps.push(self.step(step, true));
        self.path(head, steps)
    }

    fn step(self, kind: StepKind, piped: bool) -> Step {
        Step {
            kind,
            piped,
            span: self.span,
        }
    }
}
