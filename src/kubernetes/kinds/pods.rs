//! A kind's key `pods`: how the Pods of a workload are found, beside their owner references.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Unexpected, Visitor};

use super::expression::Expression;
use crate::document::json::Document;

const LONGEST_LABEL_VALUE: usize = 63;

/// docs/why.md describes each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Pods {
    /// Written as `pods: none`.
    #[serde(skip)]
    pub(crate) is_none: bool,
    label: Option<String>,
    label_value: Option<Expression>,
    owner_suffix: Option<String>,
    selector: Option<Expression>,
    pub(crate) direct: bool,
    named: Option<Expression>,
}

/// A label that tells which workload an object belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    /// Its value stands for the workload.
    Name(String),
    /// The object's owner has the workload's name, then a dash and this label's value.
    OwnerSuffix(String),
}

impl Pods {
    /// Each label that ties an object to the workload of this name, and what it then gives.
    pub(crate) fn ties(&self, name: &str, workload: &Document<'_>) -> Vec<(Label, String)> {
        let label = self.label(name, workload);
        let by_name = label.map(|(key, value)| (Label::Name(key.into()), value.into_owned()));
        let suffix = self.owner_suffix.clone();
        let by_owner = suffix.map(|key| (Label::OwnerSuffix(key), name.to_owned()));
        by_name.into_iter().chain(by_owner).collect()
    }

    /// A label selector that all the Pods of the workload match, if one is known.
    pub(crate) fn selector(&self, name: &str, workload: &Document<'_>) -> Option<String> {
        let Some(selector) = &self.selector else {
            let (key, value) = self.label(name, workload)?;
            let fits = (1..=LONGEST_LABEL_VALUE).contains(&value.len());
            return fits.then(|| format!("{key}={value}"));
        };
        let labels: BTreeMap<String, String> =
            serde_json::from_slice(selector.eval(workload)?.as_json()?.as_bytes()).ok()?;
        let pairs = labels.iter().map(|(key, value)| format!("{key}={value}"));
        (!labels.is_empty()).then(|| pairs.collect::<Vec<_>>().join(","))
    }

    /// The name of the one Pod that the workload names itself.
    pub(crate) fn named(&self, workload: &Document<'_>) -> Option<String> {
        self.named.as_ref()?.text(workload)
    }

    fn label<'n>(&self, name: &'n str, workload: &Document<'_>) -> Option<(&str, Cow<'n, str>)> {
        let key = self.label.as_deref()?;
        match &self.label_value {
            Some(value) => Some((key, value.text(workload)?.into())),
            None => Some((key, name.into())),
        }
    }
}

/// Reads `none`, or a mapping.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pods, D::Error> {
    deserializer.deserialize_any(PodsVisitor)
}

struct PodsVisitor;

impl<'de> Visitor<'de> for PodsVisitor {
    type Value = Pods;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`none`, or a mapping such as `{label: example.com/render}`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Pods, E> {
        if text != "none" {
            return Err(E::invalid_value(Unexpected::Str(text), &self));
        }
        Ok(Pods {
            is_none: true,
            ..Pods::default()
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Pods, A::Error> {
        Pods::deserialize(MapAccessDeserializer::new(map))
    }
}
