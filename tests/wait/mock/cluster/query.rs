//! What a request asks for.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::types::TypeName;
use crate::wait::mock::server::Request;

pub struct Query {
    pub type_name: TypeName,
    namespace: Option<String>,
    /// For a GET of one object.
    pub name: Option<String>,
    labels: Option<String>,
    fields: Option<String>,
    pub is_for_metadata: bool,
}

impl Query {
    /// `None` if it is not for objects.
    pub fn of(request: &Request) -> Option<Self> {
        let path = request.path.split('?').next()?;
        let segments: Vec<_> = path.split('/').skip(1).collect();
        let (api_version, rest) = match &segments[..] {
            ["api", version, rest @ ..] => (version.to_string(), rest),
            ["apis", group, version, rest @ ..] => (format!("{group}/{version}"), rest),
            _ => return None,
        };
        let (namespace, rest) = match rest {
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (Some(namespace), rest),
            _ => (None, rest),
        };
        let (plural, name) = match rest {
            [plural] => (plural.to_string(), None),
            [plural, name] => (plural.to_string(), Some(decoded(name))),
            _ => return None,
        };
        Some(Self {
            type_name: TypeName {
                api_version,
                plural,
            },
            namespace: namespace.map(|it| decoded(it)),
            name,
            labels: parameter(&request.path, "labelSelector"),
            fields: field_selector(&request.path),
            is_for_metadata: request.accepts_metadata,
        })
    }

    pub fn selects(&self, object: &Value) -> bool {
        let metadata = &object["metadata"];
        let has = |key: &str, wanted: &Option<String>| {
            wanted.as_deref().is_none_or(|it| metadata[key] == it)
        };
        TypeName::of(object) == self.type_name
            && has("namespace", &self.namespace)
            && has("name", &self.name)
            && terms(self.labels.as_deref()).all(|term| has_label(&metadata["labels"], term))
            && terms(self.fields.as_deref()).all(|term| has_field(object, term))
    }

    /// The object as the request wants it.
    pub fn shown(&self, object: &Value) -> Value {
        if self.is_for_metadata {
            json!({"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": object["metadata"]})
        } else {
            object.clone()
        }
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub fn parameter(path: &str, name: &str) -> Option<String> {
    let pairs = path.split_once('?')?.1.split('&');
    let mut pairs = pairs.filter_map(|pair| pair.split_once('='));
    let (_, value) = pairs.find(|(key, _)| *key == name)?;
    Some(decoded(&value.replace('+', " ")))
}

pub fn field_selector(path: &str) -> Option<String> {
    parameter(path, "fieldSelector")
}

/// Splits at the commas that are outside brackets.
fn terms(selector: Option<&str>) -> impl Iterator<Item = &str> {
    let mut is_in_set = false;
    let terms = selector.unwrap_or_default().split(move |letter| {
        is_in_set = letter == '(' || (is_in_set && letter != ')');
        letter == ',' && !is_in_set
    });
    terms.map(str::trim).filter(|term| !term.is_empty())
}

fn has_label(labels: &Value, term: &str) -> bool {
    if let Some((start, set)) = term.split_once('(') {
        let (key, operator) = start.trim().split_once(' ').unwrap();
        let mut values = set.trim_end_matches(')').split(',');
        return values.any(|it| labels[key] == it.trim()) == (operator == "in");
    }
    if term.contains('=') {
        return compares(term, |key| labels[key].as_str());
    }
    labels[term.trim_start_matches('!')].is_null() == term.starts_with('!')
}

fn has_field(object: &Value, term: &str) -> bool {
    compares(term, |path| {
        let field = path.split('.').fold(object, |it, key| &it[key]);
        Some(field.as_str().unwrap_or_default())
    })
}

/// For `=`, `==` and `!=`.
fn compares<'a>(term: &str, look_up: impl Fn(&str) -> Option<&'a str>) -> bool {
    let (key, value) = term.split_once('=').unwrap();
    let is_equal = look_up(key.trim_end_matches('!')) == Some(value.trim_start_matches('='));
    is_equal != key.ends_with('!')
}
