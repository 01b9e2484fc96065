//! Recognises the form of an expression, and walks what is inside it.

use super::{Call, Expr, ExprKind, Head, Literal, Member, Path, Requirement, StepKind};

impl Expr {
    /// The expression inside any parentheses.
    pub(crate) fn ungrouped(&self) -> &Self {
        let mut expr = self;
        while let ExprKind::Group(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    pub(crate) fn as_path(&self) -> Option<&Path> {
        match &self.ungrouped().kind {
            ExprKind::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The keys of a path that starts at the current value and has no other steps.
    pub(crate) fn as_keys(&self) -> Option<Vec<&str>> {
        let path = self.as_path()?;
        if !matches!(path.head, Head::Implicit | Head::Current) {
            return None;
        }
        path.keys()
    }

    pub(crate) fn as_literal(&self) -> Option<&Literal> {
        match &self.ungrouped().kind {
            ExprKind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    pub(crate) fn as_string(&self) -> Option<&str> {
        match self.as_literal()? {
            Literal::String(text) | Literal::Bare(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_call(&self) -> Option<&Call> {
        match &self.ungrouped().kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The only step of a path that has no head.
    pub(crate) fn as_lone_step(&self) -> Option<&StepKind> {
        match &self.kind {
            ExprKind::Path(Path {
                head: Head::Implicit,
                steps,
            }) if steps.len() == 1 => Some(&steps[0].kind),
            _ => None,
        }
    }

    /// Whether this is the path that a query's `op literal` leaves out.
    pub(in crate::syntax) fn is_nothing(&self) -> bool {
        matches!(&self.kind, ExprKind::Path(Path { head: Head::Implicit, steps }) if steps.is_empty())
    }

    /// The members of `[a, b]`.
    pub(crate) fn as_list(&self) -> Option<&[Member]> {
        match self.ungrouped().as_lone_step()? {
            StepKind::Array(members) => Some(members),
            _ => None,
        }
    }

    /// The expressions directly inside this one, in the order they are written.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Literal(_) => Vec::new(),
            ExprKind::Call(Call { arguments: all, .. })
            | ExprKind::And(all)
            | ExprKind::Or(all)
            | ExprKind::Coalesce(all) => all.iter().collect(),
            ExprKind::UnknownCall(call) => call.arguments.iter().collect(),
            ExprKind::Group(inner) | ExprKind::Not(inner) => vec![inner],
            ExprKind::Arithmetic(first, rest) => {
                let rest = rest.iter().map(|(_, operand)| operand);
                std::iter::once(&**first).chain(rest).collect()
            }
            ExprKind::Compare(_, sides) => sides.iter().collect(),
            ExprKind::Test(test) => test.path.iter().collect(),
            ExprKind::Requirement(requirement) => vec![&requirement.key],
            ExprKind::Path(path) => {
                let mut children = Vec::new();
                if let Head::Expr(head) = &path.head {
                    children.push(&**head);
                }
                children.extend(path.steps.iter().flat_map(|step| step.kind.children()));
                children
            }
        }
    }

    /// The requirements of a selector, each with its own expression.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = (&Self, &Requirement)> {
        self.descendants().filter_map(|expr| match &expr.kind {
            ExprKind::Requirement(requirement) => Some((expr, &**requirement)),
            _ => None,
        })
    }

    /// This expression and all those inside it, outermost first.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }
}
