//! The other values that a real job may have where its sample has one.

use serde_json::{Value, json};

use crate::syntax::types::Types;
use crate::tools::lint::walk::{LiteralTest, WrittenLiteral};

/// How far a field of a real job may differ from the sample's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leeway {
    /// It may be missing or anything, as a label may.
    Any,
    /// A number other than zero may be any positive one.
    Count,
    /// A text may be any other, as a time may.
    Text,
}

/// A field that is open, with enough values to get every answer that the condition's tests can give.
pub(super) struct Variable<'a> {
    pub(super) path: Vec<&'a str>,
    leeway: Leeway,
    /// `None` is "missing".
    pub(super) values: Vec<Option<Value>>,
}

impl<'a> Variable<'a> {
    /// `tests` are all that compare it with literals.
    pub(super) fn new(path: &[&'a str], leeway: Leeway, tests: &[&LiteralTest<'_>]) -> Self {
        let all = tests.iter().flat_map(|test| &test.literals);
        let literals: Vec<_> = all.filter(|it| it.is_value()).collect();
        let texts = literals.iter().map(|literal| literal.text);
        // It is longer than any of them.
        let other_text = "x".repeat(1 + texts.clone().map(str::len).max().unwrap_or(0));
        let mut numbers = numbers_around(&literals);

        let values: Vec<Value> = match leeway {
            Leeway::Count => {
                numbers.retain(|number| *number > 0.0 && number.fract() == 0.0);
                [1.0, 2.0].into_iter().chain(numbers).map(number).collect()
            }
            Leeway::Text => {
                let texts = texts.filter(|text| !text.is_empty()).map(Value::from);
                let numerals = numbers.iter().map(|it| it.to_string().into());
                texts.chain(numerals).chain([other_text.into()]).collect()
            }
            Leeway::Any => {
                let types = tests.first().map_or(Types::ANY, |it| it.subject.types);
                let is_flag = |text: &&str| matches!(*text, "true" | "false");
                let is_word = |it: &&&WrittenLiteral<'_>| {
                    it.number().is_none() && !is_flag(&it.text) && !it.text.is_empty()
                };
                let mut values = vec![Value::Null];
                if literals.is_empty() {
                    values.extend([json!(true), json!(false), json!([{}])]);
                }
                if texts.clone().any(|text| is_flag(&text)) {
                    values.extend([json!(true), json!(false)]);
                }
                // A field has the type that it is taken for, and Argo asks for a null as `""`.
                let is_text = literals.iter().any(|it| is_word(&it)) || types == Types::STRING;
                if is_text || (!literals.is_empty() && texts.clone().all(str::is_empty)) {
                    values.extend(texts.chain([""]).map(Value::from));
                    values.push(other_text.into());
                }
                values.extend(numbers.into_iter().map(number));
                values
            }
        };
        let missing = (leeway == Leeway::Any).then_some(None);
        Self {
            path: path.to_vec(),
            leeway,
            values: missing
                .into_iter()
                .chain(values.into_iter().map(Some))
                .collect(),
        }
    }

    /// Whether an object has one such field at most, so that all tests of it see the same value.
    pub(super) fn is_single(&self) -> bool {
        !is_in_list(&self.path)
    }

    /// Gives each such field of `object` the value with this index.
    pub(super) fn set(&self, object: &mut Value, index: usize, keeps_ones: bool) {
        let value = self.values[index].as_ref();
        match (self.leeway, value) {
            (Leeway::Count | Leeway::Text, Some(value)) => {
                let is_kept = |old: &Value| old.is_null() || *old == 0 || (keeps_ones && *old == 1);
                replace(object, &self.path, &|old| {
                    (!is_kept(old)).then(|| value.clone())
                });
            }
            _ => put(object, &self.path, value),
        }
    }
}

pub(super) fn is_in_list(path: &[&str]) -> bool {
    path.iter().any(|key| matches!(*key, "#" | "*"))
}

/// The numbers among the literals and the whole ones next to them, and a fraction between two that are close.
fn numbers_around(literals: &[&WrittenLiteral<'_>]) -> Vec<f64> {
    let mut numbers: Vec<_> = literals.iter().filter_map(|it| it.number()).collect();
    numbers.sort_by(f64::total_cmp);
    let has_fraction = |pair: &&[f64]| pair.iter().any(|it| it.fract() != 0.0);
    let pairs = numbers.windows(2).filter(has_fraction);
    let mut around: Vec<_> = pairs.map(|pair| pair[0].midpoint(pair[1])).collect();
    for number in numbers {
        around.extend([number.ceil() - 1.0, number, number.floor() + 1.0]);
    }
    around.sort_by(f64::total_cmp);
    around.dedup();
    around
}

fn number(value: f64) -> Value {
    match value as i64 {
        whole if whole as f64 == value => whole.into(),
        _ => value.into(),
    }
}

/// Makes the job much larger. Its numbers keep their order and their differences, but for 0 and 1.
pub(super) fn enlarge(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(enlarge),
        Value::Object(members) => members.values_mut().for_each(enlarge),
        _ => {
            if let Some(size @ 2..) = value.as_i64() {
                *value = size.saturating_add(1000).into();
            }
        }
    }
}

fn replace(value: &mut Value, path: &[&str], new: &impl Fn(&Value) -> Option<Value>) {
    match (path, value) {
        ([], value) => {
            if let Some(new) = new(value) {
                *value = new;
            }
        }
        (["#" | "*", rest @ ..], Value::Array(elements)) => {
            elements.iter_mut().for_each(|it| replace(it, rest, new));
        }
        (["#" | "*", rest @ ..], Value::Object(members)) => {
            members.values_mut().for_each(|it| replace(it, rest, new));
        }
        ([key, rest @ ..], value) => {
            if let Some(member) = value.get_mut(key) {
                replace(member, rest, new);
            }
        }
    }
}

/// Sets or removes the field at a path of plain keys, and makes the objects on the way to it.
fn put(object: &mut Value, path: &[&str], value: Option<&Value>) {
    if !object.is_object() && value.is_some() {
        *object = json!({});
    }
    let (Value::Object(members), [key, rest @ ..]) = (object, path) else {
        return;
    };
    match (rest, value) {
        ([], Some(value)) => drop(members.insert((*key).to_owned(), value.clone())),
        ([], None) => drop(members.remove(*key)),
        (_, Some(_)) => put(members.entry(*key).or_insert(Value::Null), rest, value),
        (_, None) => {
            if let Some(member) = members.get_mut(*key) {
                put(member, rest, None);
            }
        }
    }
}
