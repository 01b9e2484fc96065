//! Reads operands: literals, operators and calls.

use super::{EntrySearch, TermBuilder, Value, ValueKind};
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::{Call, Expr, ExprKind, Literal, Member, Span};
use crate::syntax::functions::Function;
use crate::syntax::functions::template::{self, Piece};
use crate::syntax::types::Types;
use crate::tools::export::operand::ConditionEntry;
use crate::tools::export::refusal::refuse;

impl TermBuilder<'_> {
    pub(in crate::tools::export) fn value(self, expr: &Expr) -> Result<Value> {
        self.deeper(1)?.operand(expr.ungrouped())
    }

    fn operand(self, expr: &Expr) -> Result<Value> {
        let kind = match &expr.kind {
            ExprKind::Literal(literal) => return self.literal(literal, expr.span),
            ExprKind::Path(path) => return self.path(path, expr.span),
            ExprKind::Call(call) => return self.call(call, expr),
            ExprKind::Coalesce(operands) => {
                let inside = self.deeper(operands.len())?;
                ValueKind::FirstSet(
                    operands
                        .iter()
                        .map(|it| inside.value(it))
                        .collect::<Result<_>>()?,
                )
            }
            ExprKind::Arithmetic(first, rest) => {
                let inside = self.deeper(rest.len())?;
                let mut operands = Vec::new();
                for (operator, operand) in rest {
                    operands.push((*operator, inside.value(operand)?));
                }
                ValueKind::Calculation(inside.value(first)?, operands)
            }
            ExprKind::Group(_)
            | ExprKind::Not(_)
            | ExprKind::And(_)
            | ExprKind::Or(_)
            | ExprKind::Compare(..)
            | ExprKind::Test(_) => ValueKind::Boolean(self.condition(expr)?),
            ExprKind::UnknownCall(_) | ExprKind::Requirement(_) => {
                unreachable!("a plain condition compiles, and is in the default dialect")
            }
        };
        Ok(Value::new(kind, expr.span))
    }

    pub(super) fn literal(self, literal: &Literal, span: Span) -> Result<Value> {
        Ok(Value::new(ValueKind::Literal(exact(literal, span)?), span))
    }

    pub(super) fn list(self, members: &[Member], span: Span) -> Result<Value> {
        let values = members.iter().map(|member| self.value(&member.value));
        Ok(Value::new(
            ValueKind::List(values.collect::<Result<_>>()?),
            span,
        ))
    }

    fn call(self, call: &Call, expr: &Expr) -> Result<Value> {
        let (span, arguments) = (expr.span, &call.arguments[..]);
        if let Some(number) = call.fixed_number()? {
            return self.number(number, span);
        }
        let kind = match call.function {
            Function::Condition | Function::ConditionOf => {
                return self.condition_entry(ConditionEntry::of(call), span);
            }
            Function::If => ValueKind::If(
                self.condition(&arguments[0])?,
                self.value(&arguments[1])?,
                self.value(&arguments[2])?,
            ),
            Function::Count => {
                let passing = ValueKind::Filter(self.test_of_items(&arguments[0], &arguments[1])?);
                ValueKind::Call(Function::Len, vec![Value::new(passing, span)])
            }
            Function::MaxBy | Function::MinBy => {
                let items = self.value(&arguments[0])?.into_items();
                ValueKind::Best(
                    call.function,
                    self.each(items, |inside| inside.value(&arguments[1]))?,
                )
            }
            Function::Format => self.concatenation(&arguments[0], &arguments[1..])?,
            Function::All
            | Function::Any
            | Function::Contains
            | Function::EndsWith
            | Function::Exists
            | Function::Matches
            | Function::StartsWith => ValueKind::Boolean(self.condition(expr)?),
            function if function.reads_clock() => {
                return Err(refuse("a health check can't go by the clock: Flux's CEL has none, and Argo CD's Lua can't read a timestamp", span)
                    .with_help("give the job a deadline of its own, such as `activeDeadlineSeconds`"));
            }
            function => {
                let values = arguments.iter().map(|argument| self.value(argument));
                ValueKind::Call(function, values.collect::<Result<_>>()?)
            }
        };
        Ok(Value::new(kind, span))
    }

    /// The call has compiled, so a literal template has a place for each value.
    fn concatenation(self, template: &Expr, values: &[Expr]) -> Result<ValueKind> {
        let Some(text) = template.as_string() else {
            let reason = format!(
                "for {}, the template of `format` must be a literal",
                self.language
            );
            return Err(refuse(reason, template.span));
        };
        let mut values = values.iter();
        let parts = template::pieces(text).map(|piece| match piece? {
            Piece::Text(own) => self.literal(&Literal::String(own.to_owned()), template.span),
            Piece::Place => self.scalar(values.next().expect("the places were counted")),
        });
        parts.collect::<Result<_>>().map(ValueKind::Concatenation)
    }

    fn scalar(self, expr: &Expr) -> Result<Value> {
        let value = self.value(expr)?;
        if matches!(value.types(), Types::ARRAY | Types::OBJECT) {
            let reason = format!("{} can't write a value as JSON", self.language);
            return Err(refuse(reason, expr.span).with_help("for an array, use `join`"));
        }
        Ok(value)
    }

    pub(super) fn number(self, number: Number, span: Span) -> Result<Value> {
        self.literal(&Literal::Number(number.to_string()), span)
    }

    pub(super) fn condition_entry(self, entry: ConditionEntry<'_>, span: Span) -> Result<Value> {
        let object = match entry.object {
            Some(object) => self.value(object)?,
            None => Value::new(ValueKind::Document, span),
        };
        let status = match entry.status {
            Some(status) => self.value(status)?,
            None => self.literal(&Literal::String("True".to_owned()), span)?,
        };
        let search = EntrySearch {
            conditions: self.field(object, &["status", "conditions"], span)?,
            condition_type: self.value(entry.type_)?,
            status,
        };
        Ok(Value::new(ValueKind::ConditionEntry(search), span))
    }
}

impl Value {
    /// Its elements or its values, as an array.
    pub(super) fn into_items(self) -> Self {
        let is_conditions = matches!(&*self.kind, ValueKind::Field(field) if field.is_conditions());
        if is_conditions || self.types() == Types::ARRAY {
            return self;
        }
        let span = self.span;
        Self::new(ValueKind::Items(self), span)
    }
}

/// The literal in a spelling that both targets read, and as a number that both hold exactly.
pub(super) fn exact(literal: &Literal, span: Span) -> Result<Literal> {
    const FIRST_INEXACT: f64 = (1u64 << 53) as f64;
    match literal {
        Literal::Number(text) => match Number::parse(text.as_bytes()) {
            Some(number) if number.as_f64().abs() < FIRST_INEXACT => {
                Ok(Literal::Number(number.to_string()))
            }
            _ => Err(refuse("numbers from 2^53 on are not exact there", span)),
        },
        Literal::Bare(text) => Ok(Literal::String(text.clone())),
        Literal::Null | Literal::Bool(_) | Literal::String(_) => Ok(literal.clone()),
    }
}

/// The number that `text` spells, if it spells one that [`exact`] takes.
pub(super) fn spelt_number(text: &str) -> Option<Literal> {
    exact(&Literal::Number(text.to_owned()), Span::default()).ok()
}
