//! The model's operators, functions and modifiers.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

/// The model knows only that something is an error.
pub type Outcome<T> = Result<T, ()>;

#[derive(Clone, Debug)]
pub enum Found {
    Missing,
    Json(Value),
    /// A multipath that found nothing.
    Barren(Value),
    Set(BTreeSet<u32>),
}

impl From<bool> for Found {
    fn from(value: bool) -> Self {
        Self::Json(value.into())
    }
}

impl From<Option<Value>> for Found {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Missing, Self::Json)
    }
}

impl Found {
    pub fn json(&self) -> Option<Value> {
        match self {
            Self::Missing => None,
            Self::Json(value) | Self::Barren(value) => Some(value.clone()),
            Self::Set(set) => {
                let has =
                    |index: &u32, offset: i32| set.contains(&index.wrapping_add_signed(offset));
                let mut text = String::new();
                for index in set
                    .iter()
                    .filter(|index| !(has(index, -1) && has(index, 1)))
                {
                    text += &format!(
                        "{}{index}",
                        if has(index, -1) && has(index, -2) {
                            '-'
                        } else {
                            ','
                        }
                    );
                }
                Some(text.get(1..).unwrap_or_default().into())
            }
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self, Self::Missing | Self::Json(Value::Null))
    }

    /// `None` for null and missing, and an error for what `read` refuses.
    fn read<T>(&self, read: impl Fn(&Value) -> Option<T>) -> Outcome<Option<T>> {
        match self {
            Self::Json(value) | Self::Barren(value) if !value.is_null() => {
                read(value).map(Some).ok_or(())
            }
            Self::Set(_) => Err(()),
            _ => Ok(None),
        }
    }

    pub fn number(&self) -> Outcome<Option<f64>> {
        self.read(Value::as_f64)
    }

    fn text(&self) -> Outcome<Option<String>> {
        self.read(|value| value.as_str().map(String::from))
    }
}

pub fn children(value: &Value) -> Option<Vec<Value>> {
    value
        .as_array()
        .cloned()
        .or_else(|| Some(value.as_object()?.values().cloned().collect()))
}

pub fn child(container: &Value, key: &str) -> Option<Value> {
    container
        .get(key)
        .or_else(|| container.get(key.parse::<usize>().ok()?))
        .cloned()
}

pub fn dig(value: &Value, key: &str) -> Vec<Value> {
    child(value, key)
        .into_iter()
        .chain(
            children(value)
                .unwrap_or_default()
                .iter()
                .flat_map(|inner| dig(inner, key)),
        )
        .collect()
}

pub fn multipath(members: Vec<Found>, build: impl Fn(Vec<Option<Value>>) -> Value) -> Found {
    let built = build(members.iter().map(Found::json).collect());
    let is_nothing = |member: &Found| {
        matches!(member, Found::Missing | Found::Barren(_)) || member.json() == Some(json!([]))
    };
    if members.iter().all(is_nothing) {
        Found::Barren(built)
    } else {
        Found::Json(built)
    }
}

pub fn like(text: &str, pattern: &str) -> bool {
    let (mut rest, mut chars) = (pattern.chars(), text.chars());
    match rest.next() {
        None => text.is_empty(),
        Some('*') => {
            like(text, rest.as_str()) || (chars.next().is_some() && like(chars.as_str(), pattern))
        }
        Some('?') => chars.next().is_some() && like(chars.as_str(), rest.as_str()),
        Some('\\') => {
            rest.next().is_none_or(|c| chars.next() == Some(c))
                && like(chars.as_str(), rest.as_str())
        }
        c => chars.next() == c && like(chars.as_str(), rest.as_str()),
    }
}

fn accepts(operator: &str, order: Option<Ordering>) -> bool {
    match order {
        Some(Ordering::Less) => matches!(operator, "<" | "<=" | "!="),
        Some(Ordering::Equal) => matches!(operator, "==" | "<=" | ">="),
        Some(Ordering::Greater) => matches!(operator, ">" | ">=" | "!="),
        None => false,
    }
}

pub fn gjson_test(field: Option<Value>, operator: &str, literal: &Value) -> bool {
    let text = literal
        .as_str()
        .map_or_else(|| literal.to_string(), String::from);
    let spelled = field.as_ref().map(|field| {
        field
            .as_str()
            .map_or_else(|| field.to_string(), str::to_lowercase)
    });
    let is_null = field.as_ref().is_none_or(Value::is_null);
    let ish = match &*text {
        _ if literal.is_null() => return is_null,
        "~*" => Some(field.is_some()),
        "~null" => Some(is_null),
        "~true" => Some(field.as_ref().and_then(Value::as_f64).map_or(
            matches!(spelled.as_deref(), Some("1" | "t" | "true")),
            |n| n != 0.0,
        )),
        "~false" => Some(
            is_null
                || field.as_ref().and_then(Value::as_f64).map_or(
                    matches!(spelled.as_deref(), Some("0" | "f" | "false")),
                    |n| n == 0.0,
                ),
        ),
        _ => None,
    };
    match (
        ish.map(Value::Bool).or(field),
        if ish.is_some() { "true" } else { &text },
    ) {
        (Some(Value::String(field)), text) if operator.ends_with('%') => {
            like(&field, text) == (operator == "%")
        }
        (Some(Value::String(field)), text) => accepts(operator, Some((*field).cmp(text))),
        (Some(Value::Number(field)), text) => accepts(
            operator,
            field
                .as_f64()
                .unwrap()
                .partial_cmp(&text.parse().unwrap_or(0.0)),
        ),
        (Some(Value::Bool(field)), text) => match operator {
            "==" | "!=" => (field.to_string() == text) == (operator == "=="),
            ">" => field && text == "false",
            "<" => !field && text == "true",
            _ => operator == if field { ">=" } else { "<=" },
        },
        _ => false,
    }
}

fn numeral(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// Of the generator's units only.
fn amount(value: &Value) -> Option<f64> {
    let with_unit = |unit, factor: f64| {
        let digits = value.as_str()?.strip_suffix(unit)?;
        Some(digits.parse::<f64>().ok()? * factor)
    };
    numeral(value).or_else(|| with_unit("Ki", 1024.0).or(with_unit("m", 0.001)))
}

/// As `format` and `join` write it.
fn spelt(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| super::canonical(value), String::from)
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        _ => numeral(left)?.partial_cmp(&numeral(right)?),
    }
}

fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(value), Value::String(text)) | (Value::String(text), Value::Bool(value)) => {
            value.to_string() == *text
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| equal(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .all(|(key, a)| right.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => order(left, right) == Some(Ordering::Equal),
    }
}

fn is_member(part: &Found, whole: &Found) -> Outcome<bool> {
    Ok(match (part, whole) {
        (Found::Set(part), Found::Set(whole)) => part.is_subset(whole),
        (_, Found::Set(whole)) => whole
            .iter()
            .any(|&index| part.json().as_ref().and_then(numeral) == Some(index.into())),
        _ => {
            let items = whole
                .read(|whole| whole.as_array().cloned())?
                .unwrap_or_default();
            !matches!(part, Found::Set(_))
                && items.iter().any(|item| equal(item, &part.json().unwrap()))
        }
    })
}

pub fn operate(left: &Found, operator: &str, right: &Found) -> Outcome<Found> {
    if matches!(operator, "+" | "-" | "*" | "/") {
        let Some((a, b)) = left.number()?.zip(right.number()?) else {
            return Ok(Found::Missing);
        };
        let result = [a + b, a - b, a * b, a / b]["+-*/".find(operator).unwrap()];
        return if result.is_finite() {
            Ok(Found::Json(json!(result)))
        } else {
            Err(())
        };
    }
    let Some((a, b)) = left.json().zip(right.json()) else {
        return Ok(false.into());
    };
    let sets = [left, right]
        .iter()
        .filter(|side| matches!(side, Found::Set(_)))
        .count();
    Ok(Found::from(match operator {
        "in" | "not in" => right.is_present() && is_member(left, right)? == (operator == "in"),
        "==" | "!=" => (sets != 1 && equal(&a, &b)) == (operator == "=="),
        _ if sets > 0 => false,
        "%" | "!%" => a
            .as_str()
            .zip(b.as_str())
            .is_some_and(|(text, pattern)| like(text, pattern) == (operator == "%")),
        _ => match amount(&a).zip(amount(&b)) {
            Some((a, b)) => accepts(operator, a.partial_cmp(&b)),
            None => accepts(operator, order(&a, &b)),
        },
    }))
}

pub fn apply(name: &str, arguments: &[Found], root: &Value) -> Outcome<Found> {
    let first = &arguments[0];
    Ok(match (name, first) {
        ("exists", _) => first.json().is_some().into(),
        ("len", Found::Set(set)) => Found::Json(json!(set.len())),
        ("len", _) => {
            let len = first.read(|value| {
                value
                    .as_str()
                    .map(|text| text.chars().count())
                    .or_else(|| Some(children(value)?.len()))
            })?;
            Found::Json(json!(len.unwrap_or(0)))
        }
        ("sum" | "min" | "max", _) => {
            let Some(items) = first.read(children)? else {
                return Ok(Found::Missing);
            };
            let numbers = items
                .into_iter()
                .filter_map(|item| Found::Json(item).number().transpose())
                .collect::<Outcome<Vec<_>>>()?;
            let best =
                numbers
                    .iter()
                    .copied()
                    .reduce(if name == "min" { f64::min } else { f64::max });
            (if name == "sum" {
                Some(numbers.iter().sum())
            } else {
                best
            })
            .map(Value::from)
            .into()
        }
        ("lower", _) => first.text()?.map(|text| text.to_lowercase().into()).into(),
        ("number", _) => first.read(numeral)?.map(Value::from).into(),
        ("quantity", _) => first.read(amount)?.map(Value::from).into(),
        ("format", _) => {
            let value = arguments[1].json().filter(|value| !value.is_null());
            let filled = first.text()?.zip(value);
            filled
                .map(|(text, value)| text.replace("{}", &spelt(&value)).into())
                .into()
        }
        ("join", _) => {
            let items = first.read(|array| array.as_array().cloned())?;
            let join = |(items, separator): (Vec<Value>, String)| {
                let texts = items.iter().filter(|it| !it.is_null()).map(spelt);
                Vec::from_iter(texts).join(&separator).into()
            };
            items.zip(arguments[1].text()?).map(join).into()
        }
        ("split", _) => {
            let split = |(text, separator): (String, String)| match &*separator {
                "" => text.chars().map(String::from).collect(),
                _ => text.split(&separator).collect(),
            };
            first.text()?.zip(arguments[1].text()?).map(split).into()
        }
        ("entries", _) => first
            .read(|object| {
                Some(
                    object
                        .as_object()?
                        .iter()
                        .map(|(key, value)| json!({"key": key, "value": value}))
                        .collect(),
                )
            })?
            .into(),
        ("indexes", _) => {
            let range = |part: &str| {
                let (low, high) = part.split_once('-').unwrap_or((part, part));
                Some(low.parse::<u32>().ok()?..=high.parse().ok()?)
            };
            let ranges: Option<Vec<_>> = first
                .text()?
                .unwrap_or_default()
                .split_terminator(',')
                .map(range)
                .collect();
            Found::Set(ranges.ok_or(())?.into_iter().flatten().collect())
        }
        ("condition_of", _) => {
            let object = first.json().unwrap_or_default();
            apply("condition", &arguments[1..], &object)?
        }
        ("condition", _) => {
            let wanted = [
                first.text()?,
                arguments
                    .get(1)
                    .map_or(Ok(Some("True".into())), Found::text)?,
            ];
            let is_wanted = |entry: &&Value| {
                ["type", "status"]
                    .iter()
                    .zip(&wanted)
                    .all(|(key, text)| text.as_ref().is_some_and(|text| entry[key] == *text))
            };
            root["status"]["conditions"]
                .as_array()
                .and_then(|entries| entries.iter().find(is_wanted))
                .cloned()
                .into()
        }
        (
            "contains",
            Found::Set(_) | Found::Json(Value::Array(_)) | Found::Barren(Value::Array(_)),
        ) => (arguments[1].json().is_some() && is_member(&arguments[1], first)?).into(),
        _ => {
            let Some(whole) = first.text()? else {
                return Ok(false.into());
            };
            Found::from(arguments[1].text()?.is_some_and(|part| match name {
                "contains" => whole.contains(&part),
                "starts_with" => whole.starts_with(&part),
                _ => whole.ends_with(&part),
            }))
        }
    })
}

fn flatten(items: Vec<Value>, deep: bool) -> Vec<Value> {
    let open = |item| match item {
        Value::Array(inner) if deep => flatten(inner, true),
        Value::Array(inner) => inner,
        other => vec![other],
    };
    items.into_iter().flat_map(open).collect()
}

pub fn modify(name: &str, value: Option<Value>) -> Option<Value> {
    Some(match (name, value) {
        ("keys" | "values", None) => json!([]),
        ("keys", Some(Value::Object(members))) => members.keys().cloned().collect(),
        ("keys", Some(other)) => vec![Value::Null; other.as_array().map_or(1, Vec::len)].into(),
        ("values", Some(value)) => children(&value).unwrap_or_else(|| vec![value]).into(),
        ("reverse", Some(Value::Array(items))) => items.into_iter().rev().collect(),
        ("reverse", Some(Value::Object(members))) => members.into_iter().rev().collect(),
        (_, Some(Value::Array(items))) if name.starts_with("flatten") => {
            flatten(items, name != "flatten").into()
        }
        ("join", Some(Value::Array(items))) => items
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Map::clone)
            .collect(),
        ("group", Some(Value::Object(columns))) => {
            let row = |at: usize| {
                columns
                    .iter()
                    .filter_map(|(key, cells)| Some((key.clone(), cells.get(at)?.clone())))
                    .collect::<Map<_, _>>()
            };
            (0..).map(row).take_while(|row| !row.is_empty()).collect()
        }
        ("group", _) => return None,
        (_, value) => value?,
    })
}
