//! CRDs and OpenAPI v3 documents.

mod field;
mod found;
mod roots;

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::kind_name::{KindName, OwnedKindName};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::ITEMS;
use field::Definition;
pub(crate) use field::{FieldSchema, type_named};
pub(crate) use found::FoundSchemas;
use roots::{SchemaRoot, crd_roots, roots_of};

/// The fields of one or more kinds: from CustomResourceDefinitions, an OpenAPI document or a bare JSON Schema.
///
/// Of a CRD with several versions, a field of any served one is accepted.
#[derive(Clone)]
pub struct Schema(Arc<[SchemaDocument]>);

struct SchemaDocument {
    json: Value,
    roots: Vec<SchemaRoot>,
}

impl Schema {
    /// Reads a schema written as JSON.
    ///
    /// # Errors
    /// If the text is malformed, or describes no kind.
    pub fn from_json(json: &str) -> Result<Self> {
        let json = json.trim_start_matches('\u{feff}');
        Document::parse(json.as_bytes())?;
        Self::new(vec![parse(json.as_bytes())?])
    }

    /// Reads a schema written as YAML, which may have several documents, or as JSON.
    ///
    /// # Errors
    /// As [`Schema::from_json`].
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        if Document::parse(text.as_bytes()).is_ok() {
            return Self::new(vec![parse(text.as_bytes())?]);
        }
        let documents = crate::document::yaml::documents(text, &crate::options::Limits::default())
            .map(|tree| parse(&tree?.root().to_json()?))
            .collect::<Result<_>>();
        Self::new(documents.map_err(|error| error.in_source(text.as_bytes()))?)
    }

    fn new(values: Vec<Value>) -> Result<Self> {
        let mut documents = Vec::new();
        for json in values {
            let listed = json.get(ITEMS).unwrap_or(&json).as_array();
            for item in listed.into_iter().flatten() {
                documents.push(SchemaDocument {
                    roots: crd_roots(item),
                    json: item.clone(),
                });
            }
            documents.push(SchemaDocument {
                roots: roots_of(&json),
                json,
            });
        }
        documents.retain(|document| !document.roots.is_empty());
        if documents.is_empty() {
            return Err(Error::new(ErrorKind::Document, "there is no schema in it").with_help(
                "give a CustomResourceDefinition, or what `kubectl get --raw /openapi/v3/apis/GROUP/VERSION` prints",
            ));
        }
        Ok(Self(documents.into()))
    }

    /// Each kind, once per version.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = KindName<'_>> {
        let roots = self.0.iter().flat_map(|document| &document.roots);
        roots.filter_map(|root| root.kind.as_ref().map(OwnedKindName::borrowed))
    }

    /// The whole object of that kind, if this schema describes it.
    pub(crate) fn root(&self, kind: Option<KindName<'_>>) -> Option<FieldSchema<'_>> {
        FieldSchema::unless_empty(self.definitions(kind))
    }

    fn definitions(&self, kind: Option<KindName<'_>>) -> Vec<Definition<'_>> {
        let mut definitions = Vec::new();
        for SchemaDocument { json, roots } in self.0.iter() {
            for root in roots {
                if root.describes(kind)
                    && let Some(node) = json.pointer(&root.pointer)
                {
                    definitions.push(Definition {
                        document: json,
                        node,
                    });
                }
            }
        }
        definitions
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self.kinds().map(|name| (name.group, name.kind)).collect();
        f.debug_tuple("Schema").field(&kinds).finish()
    }
}

fn parse(json: &[u8]) -> Result<Value> {
    serde_json::from_slice(json).map_err(|error| {
        Error::new(
            ErrorKind::Document,
            format!("can't read the schema: {error}"),
        )
    })
}
