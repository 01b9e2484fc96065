//! A plain model of the language, for the property tests and the fuzzers to hold the VM to.
//!
//! It shares no code with the crate. Expressions are generated as trees and printed, so the lexer and
//! the parser are under test too.
#![allow(dead_code, reason = "each user needs its own part of this")]

pub mod evaluate;
pub mod generate;
mod values;

use std::fmt;

use jobcond::{Document, ErrorKind, Options, Program, Rule};
use serde_json::Value;

#[derive(Clone, Debug)]
pub enum Expr {
    Literal(Value),
    Path(Start, Vec<Step>),
    Not(Box<Expr>),
    /// Any operator between two operands.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Call(&'static str, Vec<Expr>),
    /// gjson's `path`, `path op literal` or `op literal`.
    Test(Vec<Step>, Option<(&'static str, Value)>),
}

#[derive(Clone, Debug)]
pub enum Start {
    Current,
    Root,
    Result(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub piped: bool,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Key(&'static str),
    Wildcard(&'static str),
    Hash,
    Query(Expr, bool),
    Modifier(&'static str),
    Dig(&'static str),
    Array(Vec<Expr>),
    /// Its keys are those of [`generate::KEYS`], in order.
    Object(Vec<Expr>),
}

fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(",")
}

fn dotted(steps: &[Step]) -> String {
    steps
        .iter()
        .map(|step| format!("{}{}", if step.piped { '|' } else { '.' }, step.action))
        .collect()
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "({value})"),
            Self::Path(Start::Current, steps) => write!(f, "@{}", dotted(steps)),
            Self::Path(Start::Root, steps) => write!(f, "${}", dotted(steps)),
            Self::Path(Start::Result(start), steps) => write!(f, "({start}){}", dotted(steps)),
            Self::Not(inner) => write!(f, "!({inner})"),
            Self::Binary(left, operator, right) => write!(f, "({left}) {operator} ({right})"),
            Self::Call(name, arguments) => write!(f, "{name}({})", joined(arguments)),
            Self::Test(steps, check) => {
                f.write_str(dotted(steps).get(1..).unwrap_or_default())?;
                check
                    .iter()
                    .try_for_each(|(operator, value)| write!(f, "{operator}{value}"))
            }
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(text) | Self::Wildcard(text) => f.write_str(text),
            Self::Hash => f.write_str("#"),
            Self::Query(test, all) => write!(f, "#({test}){}", if *all { "#" } else { "" }),
            Self::Modifier(name) => write!(f, "@{name}"),
            // The space ends the argument.
            Self::Dig(key) => write!(f, "@dig:{key} "),
            Self::Array(members) => write!(f, "[{}]", joined(members)),
            Self::Object(members) => {
                write!(
                    f,
                    "{{{}}}",
                    joined(
                        generate::KEYS
                            .iter()
                            .zip(members)
                            .map(|(key, value)| format!("\"{key}\":{value}"))
                    )
                )
            }
        }
    }
}

/// JSON with one spelling for each number. The order of keys counts.
pub fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) => (number.as_f64().unwrap() + 0.0).to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(canonical))),
        Value::Object(members) => format!(
            "{{{}}}",
            joined(
                members
                    .iter()
                    .map(|(key, value)| format!("{key:?}:{}", canonical(value)))
            )
        ),
        _ => value.to_string(),
    }
}

/// Makes a document and two expressions from `choices`, and panics unless every way of evaluating
/// them, under each of `options`, agrees with the model. Gives the model's verdict and value.
pub fn check(choices: &[u8], options: &[Options]) -> Option<(Option<String>, &'static str)> {
    let mut choices = generate::Choices::new(choices);
    let (value, success, failure) = (choices.document(), choices.expr(), choices.condition());
    let text = choices.spelling(&value);
    let [success_text, failure_text] = [&success, &failure].map(ToString::to_string);
    let context = format!("\n{text}\n{success_text}\n{failure_text}");
    let documents = [
        Document::parse(text.as_bytes()).expect(&context),
        Document::trusted(text.as_bytes()),
    ];
    let expected = evaluate::value(&success, &value).map(|value| value.as_ref().map(canonical));
    let expected_verdict = evaluate::verdict(&success, &failure, &value);

    // The compiler refuses some type errors that the model would never reach.
    let is_refused =
        |error: &jobcond::Error| matches!(error.kind(), ErrorKind::Type | ErrorKind::Compile);
    for options in options {
        let program = match Program::compile_with(&success_text, options) {
            Err(error) if is_refused(&error) => return None,
            program => program.expect(&context),
        };
        for result in documents
            .iter()
            .map(|document| program.eval(document))
            .chain([program.eval_object(&value)])
        {
            if result
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Limit)
            {
                return None;
            }
            let found = result.map(|found| {
                found
                    .as_json()
                    .map(|json| canonical(&serde_json::from_str(json).expect(json)))
            });
            assert_eq!(found.map_err(drop), expected, "{context}");
        }
        let rule = match Rule::builder()
            .success(&success_text)
            .failure(&failure_text)
            .options(options.clone())
            .build()
        {
            Err(error) if is_refused(&error) => continue,
            rule => rule.expect(&context),
        };
        let verdicts = documents.iter().map(|document| rule.verdict(document));
        for verdict in verdicts.chain([
            rule.verdict_of_value(&value),
            rule.verdict_of_object(&value),
        ]) {
            if verdict
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Limit)
            {
                return None;
            }
            let found = verdict.map(|found| {
                (
                    found.state().to_string(),
                    [found.reason(), found.message()].map(|text| text.map(String::from)),
                )
            });
            assert_eq!(
                found.map_err(drop),
                expected_verdict
                    .clone()
                    .map(|(state, texts)| (state.to_owned(), texts)),
                "{context}"
            );
        }
    }
    Some((
        expected.ok().flatten(),
        expected_verdict.map_or("an error", |verdict| verdict.0),
    ))
}
