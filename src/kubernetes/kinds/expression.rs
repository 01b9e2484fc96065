//! An expression among a kind's facts.

use std::sync::OnceLock;

use serde::Deserialize;

use crate::document::json::Document;
use crate::kubernetes::objects::fields::{array_items, text};
use crate::vm::program::{Program, Value};

/// It is compiled on first use. List its key in [`EXPRESSIONS`](super::facts::EXPRESSIONS), so that a
/// file's mistake in it is found when the file is read.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Expression {
    text: String,
    /// Boxed, as most are never used.
    program: OnceLock<Box<Program>>,
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        let program = OnceLock::new();
        Self { text, program }
    }
}

impl Expression {
    pub(crate) fn source(&self) -> &str {
        &self.text
    }

    fn program(&self) -> &Program {
        let compile = || Program::compile(&self.text).expect("its file was checked");
        self.program.get_or_init(|| Box::new(compile()))
    }

    /// A field of the wrong type gives nothing, as it must not cost the object its verdict.
    pub(crate) fn eval<'d>(&self, document: &Document<'d>) -> Option<Value<'d>> {
        self.program().eval(document).ok()
    }

    /// A text that isn't empty, or a whole number as one.
    pub(crate) fn text(&self, document: &Document<'_>) -> Option<String> {
        let value = self.eval(document)?;
        match value.as_str() {
            Some(text) => (!text.is_empty()).then(|| text.into_owned()),
            None => value.as_i64().map(|number| number.to_string()),
        }
    }

    /// A text, or those of an array.
    pub(crate) fn texts(&self, document: &Document<'_>) -> Vec<String> {
        let value = self.eval(document);
        let json = value.as_ref().and_then(Value::as_json).unwrap_or_default();
        let texts: Vec<_> = match json.as_bytes() {
            array @ [b'[', ..] => array_items(array).flat_map(|it| text(it.value)).collect(),
            single => text(single).into_iter().collect(),
        };
        let texts = texts.into_iter().filter(|it| !it.is_empty());
        texts.map(String::from).collect()
    }

    /// Whether it gives `true`, an object or an array with something in it, as a condition that holds does.
    pub(crate) fn holds(&self, document: &Document<'_>) -> bool {
        self.test(document).unwrap_or(false)
    }

    /// As [`Self::holds`], but `None` for a field of the wrong type.
    pub(crate) fn test(&self, document: &Document<'_>) -> Option<bool> {
        let json = self.eval(document)?.to_string();
        Some(json == "true" || (json.starts_with(['{', '[']) && json != "[]"))
    }
}
