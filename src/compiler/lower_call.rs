//! Lowers function calls, and checks their names, their arity and their literal arguments.

use super::bytecode::Source;
use super::lower::{Lowerer, Scope, expect, number};
use super::plan::{Each, Node, NodeKind, Step, StepKind, Take};
use crate::document::index_set::IndexSet;
use crate::document::json::{Number, string::quoted};
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::ast::{Call, Expr, Span};
use crate::syntax::functions::{Function, SIGNATURES};
use crate::syntax::literals::{Check, Operand, Regex, time};
use crate::text::{abridged, closest};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span, scope: Scope) -> Result<NodeKind> {
        let function = resolve(call, span)?;
        let kind = match (function, &call.arguments[..]) {
            (Function::If, [test, then, otherwise]) => NodeKind::If(Box::new([
                self.truth(test, scope)?,
                self.value(then, scope)?,
                self.value(otherwise, scope)?,
            ])),
            (_, [items, each]) if function.is_fold() => {
                let lower = if matches!(function, Function::MaxBy | Function::MinBy) {
                    Self::value
                } else {
                    Self::truth
                };
                let inner = self.inner(scope, span)?;
                NodeKind::Fold(
                    function,
                    Box::new([self.value(items, scope)?, lower(self, each, inner)?]),
                )
            }
            (Function::Matches, [text, regex]) => {
                NodeKind::Matches(Box::new(self.value(text, scope)?), self.regex(regex)?)
            }
            (Function::Condition, arguments) => self.condition(arguments, span, scope)?,
            (_, arguments) => match fold_literal(function, arguments)?.and_then(number) {
                Some(constant) => NodeKind::Constant(constant),
                None => NodeKind::Call(function, self.each(arguments, scope, Self::value)?),
            },
        };
        for (argument, &wanted) in call.arguments.iter().zip(function.signature().parameters) {
            expect(argument, wanted, function.name())?;
        }
        Ok(kind)
    }

    fn regex(&mut self, regex: &Expr) -> Result<Box<Regex>> {
        let compiled = match regex.as_string() {
            Some(source) => Regex::new(source, &mut self.regex_memory),
            None => Err(Error::new(
                ErrorKind::Compile,
                "the regex of `matches` must be a string literal",
            )
            .with_help("for a pattern that comes from the document, use `text % $.pattern`")),
        };
        compiled.map(Box::new).map_err(|error| error.at(regex.span))
    }

    /// With literal arguments this is an ordinary query, which the passes then treat like any other.
    fn condition(&mut self, arguments: &[Expr], span: Span, scope: Scope) -> Result<NodeKind> {
        let node = |kind| Node::new(kind, span);
        let key = |name: &str| Step {
            kind: StepKind::Key(name.to_owned()),
            span,
        };
        let mut steps = vec![key("status"), key("conditions")];
        let status = arguments.get(1).map_or(Some("True"), Expr::as_string);
        let (Some(kind), Some(status)) = (arguments[0].as_string(), status) else {
            let mut arguments = self.each(arguments, scope, Self::value)?;
            arguments.resize_with(2, || node(NodeKind::Json(quoted("True"))));
            arguments.push(node(NodeKind::Chain(Box::new(node(NodeKind::Root)), steps)));
            return Ok(NodeKind::Call(Function::Condition, arguments));
        };
        let tests = [("type", kind), ("status", status)].map(|(field, text)| {
            let subject = Box::new(node(NodeKind::Chain(
                Box::new(node(NodeKind::Current)),
                vec![key(field)],
            )));
            node(NodeKind::Test {
                subject,
                check: Box::new(Check::Is(Operand::new(text))),
                on_container: true,
            })
        });
        let filter = Some(node(NodeKind::And(tests.into())));
        let query = Each {
            source: Source::Elements,
            filter,
            body: None,
            take: Take::First,
            ends_path_if_none: false,
        };
        steps.push(Step {
            kind: StepKind::Each(Box::new(query)),
            span,
        });
        Ok(NodeKind::Chain(Box::new(node(NodeKind::Root)), steps))
    }
}

pub(super) fn unknown(call: &crate::syntax::ast::UnknownCall) -> Error {
    let names: Vec<_> = SIGNATURES
        .iter()
        .map(|signature| signature.function.name())
        .collect();
    let known_elsewhere = match call.name.as_str() {
        "size" | "length" => Some("len"),
        "has" => Some("exists"),
        _ => None,
    };
    let help = match known_elsewhere.or_else(|| closest(&call.name, names.iter().copied())) {
        Some(name) => format!("did you mean `{name}`?"),
        None if call.name == "not" => "write `!(...)` to negate".to_owned(),
        None => format!("the functions are {}", names.join(", ")),
    };
    let message = format!("there is no function `{}`", abridged(&call.name, 40));
    Error::new(ErrorKind::Compile, message)
        .at(call.name_span)
        .with_help(help)
}

fn resolve(call: &Call, span: Span) -> Result<Function> {
    let function = call.function;
    let (most, given) = (function.signature().parameters.len(), call.arguments.len());
    let least = most - usize::from(function == Function::Condition);
    if (least..=most).contains(&given) {
        return Ok(function);
    }
    let wanted = match most {
        1 => "1 argument".to_owned(),
        _ if least < most => format!("{least} or {most} arguments"),
        _ => format!("{most} arguments"),
    };
    let help = match function {
        Function::Min | Function::Max | Function::Sum => {
            format!("give it a list: `{}([a, b])`", function.name())
        }
        _ => format!("write `{}`", function.signature().usage),
    };
    Err(Error::new(
        ErrorKind::Compile,
        format!("`{}` takes {wanted}, not {given}", function.name()),
    )
    .at(span)
    .with_help(help))
}

/// Converts a literal argument now, so that a bad one is found before any document is seen.
fn fold_literal(function: Function, arguments: &[Expr]) -> Result<Option<Number>> {
    let Some((text, span)) = arguments
        .first()
        .and_then(|first| Some((first.as_string()?, first.span)))
    else {
        return Ok(None);
    };
    let folded = match function {
        Function::Duration => time::duration(text).map(|duration| Some(time::seconds(duration))),
        Function::Time => time::timestamp(text).map(|time| Some(time::seconds(time))),
        Function::Age => time::timestamp(text).map(|_| None),
        Function::Indexes => text.parse::<IndexSet>().map(|_| None),
        Function::Number => Number::convert(text.as_bytes()).map(Some),
        _ => Ok(None),
    };
    folded.map_err(|error| error.with_kind(ErrorKind::Compile).at(span))
}
