//! Spells values in CEL.

use super::calls::{no_aggregates, numeral};
use super::lists::{is_in_order, unordered};
use super::operand::{Operand, and, call, choice, null, or};
use super::{Speller, text};
use crate::error::Result;
use crate::syntax::ast::{Arithmetic, Literal, Span};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;
use crate::tools::export::code::{Code, Rank, item};
use crate::tools::export::refusal::refuse;
use crate::tools::export::term::{Condition, Field, Key, Value, ValueKind};

impl Speller<'_> {
    pub(super) fn value(self, value: &Value) -> Result<Operand> {
        let operand = match &*value.kind {
            ValueKind::Literal(Literal::Null) => Operand::nullable(null()),
            ValueKind::Literal(literal) => Operand::certain(text::literal(literal)),
            ValueKind::Document => {
                return Err(refuse(
                    "Flux's CEL has no name for the whole object",
                    value.span,
                ));
            }
            ValueKind::Item(depth) => Operand::nullable(Code::atom(item(*depth))),
            ValueKind::Field(field) => self.field(field, value.span)?,
            ValueKind::ConditionEntry(search) => self.condition_entry(search)?,
            ValueKind::FirstSet(all) => self.first_set(all)?,
            ValueKind::Calculation(first, rest) => self.calculation(first, rest)?,
            ValueKind::If(test, then, otherwise) => self.branch(test, then, otherwise)?,
            ValueKind::Boolean(condition) => Operand::certain(self.condition(condition)?),
            ValueKind::List(members) => self.list(members)?,
            ValueKind::Items(container) => self.items(container)?,
            ValueKind::Filter(search) => self.filter(search)?,
            ValueKind::Find(search) => self.find(search, value.span)?,
            ValueKind::Map(mapping) => self.map(mapping)?,
            ValueKind::Best(..) => return Err(no_aggregates(value.span)),
            ValueKind::Length(array) => {
                let array = self.value(array)?;
                Operand::guarded(call("size", &array.plain), array.is_set)
            }
            ValueKind::Numeral(text) => numeral(&self.value(text)?),
            ValueKind::Concatenation(parts) => self.concatenation(parts)?,
            ValueKind::Call(function, arguments) => self.call(*function, arguments, value.span)?,
        };
        self.budget.spend(operand.len())?;
        Ok(operand)
    }

    fn field(self, field: &Field, span: Span) -> Result<Operand> {
        let (start, keys) = match (&*field.of.kind, &field.keys[..]) {
            (ValueKind::Document, [Key::Name(name), keys @ ..])
                if text::is_identifier(name) && !text::is_item(name) =>
            {
                (Operand::nullable(Code::atom(name)), keys)
            }
            (ValueKind::Document, _) => {
                return Err(refuse(
                    "in Flux's CEL a top-level key is a variable, and this one can't be",
                    span,
                ));
            }
            (_, [Key::Index(_), ..]) if !is_in_order(&field.of) => return Err(unordered(span)),
            (_, keys) => (self.value(&field.of)?, keys),
        };
        if keys.is_empty() {
            return Ok(start);
        }
        let mut plain = start.plain.at_least(Rank::Atom);
        let mut optional = match &start.optional {
            Some(optional) => optional.clone(),
            None => start.or_if_missing(&Code::atom("{}")).at_least(Rank::Atom),
        };
        for key in keys {
            let (step, optional_step) = steps_to(key);
            plain += &step;
            optional += &optional_step;
        }
        let mut operand = Operand::optional(plain, optional);
        if start.exists.is_empty() && matches!(keys, [Key::Name(name)] if text::is_identifier(name))
        {
            operand.exists = vec![call("has", &operand.plain)];
        }
        if field.fixed_type.is_some() {
            operand.is_set = operand.exists.clone();
        }
        Ok(operand)
    }

    fn first_set(self, all: &[Value]) -> Result<Operand> {
        let (first, rest) = all.split_first().expect("`??` has operands");
        let first = self.value(first)?;
        if rest.is_empty() || first.is_set.is_empty() {
            return Ok(first);
        }
        let fallback = self.first_set(rest)?;
        let either = |guards: &[Code]| match guards {
            [] => Vec::new(),
            _ => vec![or([and(first.is_set.clone()), and(guards.to_vec())])],
        };
        // `orValue` evaluates its argument only if it needs it.
        let operand = Operand {
            plain: first.or_if_unset(&fallback.plain),
            exists: either(&fallback.exists),
            is_set: either(&fallback.is_set),
            optional: None,
        };
        self.budget.spend(operand.len())?;
        Ok(operand)
    }

    fn branch(self, test: &Condition, then: &Value, otherwise: &Value) -> Result<Operand> {
        let test = vec![self.condition(test)?];
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        let either = |of_then: Vec<Code>, of_otherwise: Vec<Code>| {
            if of_then.is_empty() && of_otherwise.is_empty() {
                return Vec::new();
            }
            vec![choice(test.clone(), &and(of_then), &and(of_otherwise))]
        };
        Ok(Operand {
            plain: choice(test.clone(), &then.plain, &otherwise.plain),
            exists: either(then.exists, otherwise.exists),
            is_set: either(then.is_set, otherwise.is_set),
            optional: None,
        })
    }

    /// CEL mixes no integers with fractions, and its `/` on integers rounds.
    fn calculation(self, first: &Value, rest: &[(Arithmetic, Value)]) -> Result<Operand> {
        let stays_whole = is_whole_calculation(first, rest);
        let mut guards = Vec::new();
        let mut term = |value: &Value| -> Result<Code> {
            let operand = self.value(value)?;
            guards.extend(operand.is_set);
            Ok(match (value.as_literal(), &*value.kind) {
                _ if stays_whole => operand.plain,
                (Some(Literal::Number(text)), _) if is_whole(value) => {
                    Code::atom(format!("{text}.0"))
                }
                (Some(_), _) | (_, ValueKind::Call(Function::Number | Function::Quantity, _)) => {
                    operand.plain
                }
                (_, ValueKind::Calculation(..)) if !is_whole(value) => operand.plain,
                _ => call("double", &operand.plain),
            })
        };
        let mut result = term(first)?;
        for (operator, operand) in rest {
            result = Code::arithmetic(&result, *operator, &term(operand)?);
        }
        Ok(Operand::guarded(result, guards))
    }
}

/// The step that reads `key`, and the one that gives an optional.
fn steps_to(key: &Key) -> (String, String) {
    match key {
        Key::Name(name) if text::is_identifier(name) => (format!(".{name}"), format!(".?{name}")),
        Key::Name(name) => {
            let name = text::string(name);
            (format!("[{name}]"), format!("[?{name}]"))
        }
        Key::Index(index) => (format!("[{index}]"), format!("[?{index}]")),
    }
}

/// Whether CEL is sure to hold it as an integer.
fn is_whole(value: &Value) -> bool {
    match &*value.kind {
        ValueKind::Literal(Literal::Number(text)) => text.parse::<i64>().is_ok(),
        // Kubernetes' own APIs have no fractions.
        ValueKind::Field(field) => field.fixed_type == Some(Types::NUMBER),
        ValueKind::FirstSet(all) => all.iter().all(is_whole),
        ValueKind::Calculation(first, rest) => is_whole_calculation(first, rest),
        ValueKind::Length(_) | ValueKind::Call(Function::Len | Function::Time, _) => true,
        _ => false,
    }
}

fn is_whole_calculation(first: &Value, rest: &[(Arithmetic, Value)]) -> bool {
    let keeps_whole = |(operator, operand): &(Arithmetic, Value)| {
        *operator != Arithmetic::Divide && is_whole(operand)
    };
    is_whole(first) && rest.iter().all(keeps_whole)
}
