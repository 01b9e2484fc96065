//! Spells tests in CEL.

use super::calls::amount;
use super::lists::{is_in_order, unordered};
use super::operand::{Operand, and, call, choice, not, null, or, when};
use super::{Speller, regex, text};
use crate::error::Result;
use crate::syntax::ast::{Comparison, Literal};
use crate::syntax::literals::Pattern;
use crate::syntax::types::Types;
use crate::tools::export::claim::PartAnchor;
use crate::tools::export::code::Code;
use crate::tools::export::logic::Logic;
use crate::tools::export::term::{Condition, Test, TestKind, Value, ValueKind};

impl Speller<'_> {
    pub(super) fn condition(self, condition: &Condition) -> Result<Code> {
        let each = |parts: &[Condition]| -> Result<Vec<_>> {
            parts.iter().map(|part| self.condition(part)).collect()
        };
        let code = match condition {
            Logic::Test(test) => self.test(test)?,
            Logic::Not(inner) => self.negation(inner)?,
            Logic::All(parts) => and(each(parts)?),
            Logic::Any(parts) => or(each(parts)?),
        };
        self.budget.spend(code.text.len())?;
        Ok(code)
    }

    fn negation(self, condition: &Condition) -> Result<Code> {
        match condition {
            Logic::Test(Test {
                kind: TestKind::IsSet(value),
                ..
            }) => Ok(Code::comparison(
                &self.value(value)?.or_if_missing(&null()),
                "==",
                &null(),
            )),
            Logic::Test(Test {
                kind: TestKind::OneOf(value, literals),
                ..
            }) if let [only] = &literals[..]
                && *only != Literal::Null =>
            {
                let value = self.value(value)?.or_if_missing(&unlisted(literals));
                Ok(Code::comparison(&value, "!=", &text::literal(only)))
            }
            _ => Ok(not(&self.condition(condition)?)),
        }
    }

    fn test(self, test: &Test) -> Result<Code> {
        Ok(match &test.kind {
            TestKind::Exists(value) => self.exists(value)?,
            TestKind::IsSet(value) => and(self.value(value)?.is_set),
            TestKind::Holds(value) => self.holds(value)?,
            TestKind::OneOf(value, literals) => one_of(&self.value(value)?, literals),
            TestKind::NoneOf(value, literals) => none_of(&self.value(value)?, literals),
            TestKind::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right)?
            }
            TestKind::InArray { element, array } => {
                in_array(&self.value(element)?, &self.value(array)?)
            }
            TestKind::Like {
                text,
                pattern,
                matches,
            } => like(&self.value(text)?, pattern, *matches),
            TestKind::HasPart {
                whole,
                part,
                anchor,
            } => self.has_part(whole, part, *anchor)?,
            TestKind::Matches { text, regex } => {
                regex::require_same_meaning(regex, test.span)?;
                let text = self.value(text)?;
                when(
                    &[&text.is_set],
                    text.method(&format!("matches({})", text::string(regex))),
                )
            }
            TestKind::AnyItem(search) => self.any_item(search)?,
            TestKind::EveryItem(search) => self.every_item(search)?,
            TestKind::If(parts) => {
                let [test, then, otherwise] = &**parts;
                choice(
                    vec![self.condition(test)?],
                    &self.condition(then)?,
                    &self.condition(otherwise)?,
                )
            }
        })
    }

    fn comparison(self, left: &Value, comparison: Comparison, right: &Value) -> Result<Code> {
        if let Some(list) = [left, right].into_iter().find(|side| !is_in_order(side)) {
            return Err(unordered(list.span));
        }
        let (one, other) = (self.value(left)?, self.value(right)?);
        let as_written = compare(&one, comparison, &other);
        if comparison.is_equality() || left.is_amount().is_some() || right.is_amount().is_some() {
            return Ok(as_written);
        }
        // Nothing says what these are. Two numbers stay as they are, as an amount is only a double.
        let has_text = or([one.has_type("string"), other.has_type("string")]);
        let (one, other) = (amount(&one), amount(&other));
        let by_amount = Code::comparison(&one.plain, comparison.symbol(), &other.plain);
        let are_amounts = [vec![has_text], one.is_set, other.is_set].concat();
        Ok(choice(are_amounts, &by_amount, &as_written))
    }

    fn exists(self, value: &Value) -> Result<Code> {
        match &*value.kind {
            ValueKind::Find(search) => self.any_item(search),
            ValueKind::ConditionEntry(search) => self.has_condition(search),
            // Reading it is an error if it is absent, which is as near to `false` as CEL gets.
            ValueKind::Field(field)
                if matches!(*field.of.kind, ValueKind::Document) && field.keys.len() == 1 =>
            {
                let own_type = call("type", &self.value(value)?.plain);
                Ok(Code::comparison(&own_type, "!=", &Code::atom("type")))
            }
            _ => Ok(and(self.value(value)?.exists)),
        }
    }

    fn holds(self, value: &Value) -> Result<Code> {
        if let ValueKind::Filter(search) = &*value.kind {
            return self.any_item(search);
        }
        let operand = self.value(value)?;
        Ok(match value.types() {
            Types::BOOLEAN => operand.or_if_unset(&Code::atom("false")),
            Types::OBJECT => and(operand.is_set),
            _ => {
                let or_null = operand.or_if_missing(&null());
                let own_type = call("type", &or_null);
                let is_container = Code::comparison(&own_type, "in", &Code::atom("[map, list]"));
                let is_filled = Code::comparison(&operand.plain, "!=", &Code::atom("[]"));
                or([
                    Code::comparison(&or_null, "==", &Code::atom("true")),
                    and([is_container, is_filled]),
                ])
            }
        })
    }

    fn has_part(self, whole: &Value, part: &Value, anchor: PartAnchor) -> Result<Code> {
        let may_be_array = whole.types().fits(Types::ARRAY);
        let (whole, part) = (self.value(whole)?, self.value(part)?);
        let in_text = whole.method(&format!("{}({})", method_for(anchor), part.plain));
        if anchor == PartAnchor::Anywhere && may_be_array {
            let in_text = when(&[&part.is_set], in_text);
            return Ok(choice(
                vec![whole.has_type("string")],
                &in_text,
                &in_array(&part, &whole),
            ));
        }
        Ok(when(&[&whole.is_set, &part.is_set], in_text))
    }
}

fn method_for(anchor: PartAnchor) -> &'static str {
    match anchor {
        PartAnchor::Start => "startsWith",
        PartAnchor::End => "endsWith",
        PartAnchor::Anywhere => "contains",
    }
}

/// What a missing value can stand in as, without being one of `literals`. They don't include null.
fn unlisted(literals: &[Literal]) -> Code {
    let is_filled_text =
        |literal: &Literal| matches!(literal, Literal::String(text) if !text.is_empty());
    if literals.iter().all(is_filled_text) {
        text::string("")
    } else {
        null()
    }
}

fn is_listed(value: &Code, literals: &[Literal]) -> Code {
    if let [only] = literals {
        return Code::comparison(value, "==", &text::literal(only));
    }
    let texts: Vec<_> = literals
        .iter()
        .map(|literal| text::literal(literal).text)
        .collect();
    Code::comparison(value, "in", &Code::atom(format!("[{}]", texts.join(", "))))
}

pub(super) fn one_of(value: &Operand, literals: &[Literal]) -> Code {
    if literals.contains(&Literal::Null) || value.optional.is_none() {
        return when(&[&value.exists], is_listed(&value.plain, literals));
    }
    is_listed(&value.or_if_missing(&unlisted(literals)), literals)
}

fn none_of(value: &Operand, literals: &[Literal]) -> Code {
    let differs = match literals {
        [only] => Code::comparison(&value.plain, "!=", &text::literal(only)),
        _ => not(&is_listed(&value.plain, literals)),
    };
    when(&[&value.exists], differs)
}

fn compare(left: &Operand, comparison: Comparison, right: &Operand) -> Code {
    let test = Code::comparison(&left.plain, comparison.symbol(), &right.plain);
    if comparison.is_equality() {
        when(&[&left.exists, &right.exists], test)
    } else {
        when(&[&left.is_set, &right.is_set], test)
    }
}

fn in_array(element: &Operand, array: &Operand) -> Code {
    when(
        &[&element.exists, &array.is_set],
        Code::comparison(&element.plain, "in", &array.plain),
    )
}

fn like(value: &Operand, pattern: &Pattern, matches: bool) -> Code {
    let (anchor, part) = match pattern.plain_segments().as_deref() {
        Some([whole]) if matches => return one_of(value, &[Literal::String((*whole).to_owned())]),
        Some([start, ""]) => (Some(PartAnchor::Start), (*start).to_owned()),
        Some(["", end]) => (Some(PartAnchor::End), (*end).to_owned()),
        Some(["", part, ""]) => (Some(PartAnchor::Anywhere), (*part).to_owned()),
        _ => (None, regex::of_pattern(pattern)),
    };
    let method = anchor.map_or("matches", method_for);
    let test = value.method(&format!("{method}({})", text::string(&part)));
    and([
        value.has_type("string"),
        if matches { test } else { not(&test) },
    ])
}
