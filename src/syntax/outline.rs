//! Prints the AST as an indented outline, a node and its span on each line.

use std::fmt::Write;

use super::ast::{Expr, ExprKind, Head, Span, StepKind};
use crate::text::printable;

pub(crate) fn outline(expr: &Expr) -> String {
    let mut out = String::new();
    write_expr(expr, 0, &mut out);
    out
}

fn write_line(label: &str, span: Span, depth: usize, out: &mut String) {
    let _ = writeln!(out, "{}{} ({span:?})", "  ".repeat(depth), printable(label));
}

fn write_expr(expr: &Expr, depth: usize, out: &mut String) {
    let label = match &expr.kind {
        ExprKind::Literal(literal) => format!("Literal {}", literal.to_json()),
        ExprKind::Path(path) => match &path.head {
            Head::Implicit | Head::Expr(_) => "Path".to_owned(),
            head => format!("Path from {head:?}"),
        },
        ExprKind::Call(call) => format!("Call {}", call.function.name()),
        ExprKind::UnknownCall(call) => format!("Call {}", call.name),
        ExprKind::Group(_) => "Group".to_owned(),
        ExprKind::Not(_) => "Not".to_owned(),
        ExprKind::And(_) => "And".to_owned(),
        ExprKind::Or(_) => "Or".to_owned(),
        ExprKind::Coalesce(_) => "Coalesce".to_owned(),
        ExprKind::Arithmetic(_, rest) => rest
            .iter()
            .fold("Arithmetic".to_owned(), |label, (operator, _)| {
                label + " " + operator.symbol()
            }),
        ExprKind::Compare(comparison, _) => format!("Compare {}", comparison.symbol()),
        ExprKind::Test(test) => match &test.check {
            Some(check) => format!(
                "Test {} {}",
                check.comparison.symbol(),
                check.value.to_json()
            ),
            None => "Test exists".to_owned(),
        },
        ExprKind::Requirement(requirement) => {
            let texts: Vec<_> = requirement.texts().collect();
            format!("Requirement {:?} {texts:?}", requirement.operator)
        }
    };
    write_line(&label, expr.span, depth, out);
    let ExprKind::Path(path) = &expr.kind else {
        return expr
            .children()
            .into_iter()
            .for_each(|child| write_expr(child, depth + 1, out));
    };
    if let Head::Expr(head) = &path.head {
        write_expr(head, depth + 1, out);
    }
    for step in &path.steps {
        let label = match &step.kind {
            StepKind::Query { all, .. } => format!("Query {}", if *all { "all" } else { "first" }),
            StepKind::Dig(_) => "Dig".to_owned(),
            StepKind::Array(_) => "Array".to_owned(),
            StepKind::Object(members) => {
                let keys: Vec<_> = members.iter().map(|member| member.key()).collect();
                format!("Object {keys:?}")
            }
            StepKind::Modifier { written, .. } => {
                let argument = written.argument.as_deref().unwrap_or_default();
                format!("Modifier {} {argument}", written.name)
            }
            simple => format!("{simple:?}"),
        };
        let label = format!("{}{}", if step.piped { "| " } else { "" }, label.trim_end());
        write_line(&label, step.span, depth + 1, out);
        for child in step.kind.children() {
            write_expr(child, depth + 2, out);
        }
    }
}
