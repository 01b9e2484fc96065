//! Finds the kinds that a document describes.

use serde_json::Value;

use crate::kubernetes::pack::items;
use crate::tools::lint::kind_name::{KindName, OwnedKindName};

/// The schema of a whole object.
pub(super) struct SchemaRoot {
    /// `None` for a bare schema, which is for any kind.
    pub(super) kind: Option<OwnedKindName>,
    /// A JSON pointer into the document.
    pub(super) pointer: String,
}

impl SchemaRoot {
    pub(super) fn describes(&self, kind: Option<KindName<'_>>) -> bool {
        match &self.kind {
            Some(own) => kind == Some(own.borrowed()),
            None => true,
        }
    }
}

/// `document` is one object, not a List.
pub(super) fn roots_of(document: &Value) -> Vec<SchemaRoot> {
    let mut roots = crd_roots(document);
    for section in ["/components/schemas", "/definitions"] {
        roots.extend(openapi_roots(document, section));
    }
    let is_bare_schema = document["properties"].is_object() || document["$ref"].is_string();
    if roots.is_empty() && is_bare_schema {
        roots.push(SchemaRoot {
            kind: None,
            pointer: String::new(),
        });
    }
    roots
}

pub(super) fn crd_roots(crd: &Value) -> Vec<SchemaRoot> {
    let spec = &crd["spec"];
    let Some(kind) = kind_name(&spec["group"], &spec["names"]["kind"]) else {
        return Vec::new();
    };
    let mut pointers = Vec::new();
    for (index, version) in items(&spec["versions"]).iter().enumerate() {
        if version["served"] != false {
            pointers.push(format!("/spec/versions/{index}/schema/openAPIV3Schema"));
        }
    }
    pointers.push("/spec/validation/openAPIV3Schema".to_owned());
    pointers.retain(|pointer| crd.pointer(pointer).is_some());
    let root = |pointer| SchemaRoot {
        kind: Some(kind.clone()),
        pointer,
    };
    pointers.into_iter().map(root).collect()
}

fn openapi_roots(document: &Value, section: &str) -> Vec<SchemaRoot> {
    let Some(Value::Object(schemas)) = document.pointer(section) else {
        return Vec::new();
    };
    let mut roots = Vec::new();
    for (name, schema) in schemas {
        if !may_be_judged(schema) {
            continue;
        }
        for listed in items(&schema["x-kubernetes-group-version-kind"]) {
            if let Some(kind) = kind_name(&listed["group"], &listed["kind"]) {
                roots.push(SchemaRoot {
                    kind: Some(kind),
                    pointer: format!("{section}/{}", name.replace('~', "~0").replace('/', "~1")),
                });
            }
        }
    }
    roots
}

/// Lists, options and events have no status, and are never what is judged.
fn may_be_judged(schema: &Value) -> bool {
    let properties = &schema["properties"];
    let has_status = properties["status"].is_object() && properties["status"]["type"] != "string";
    properties.is_null() || properties["spec"].is_object() || has_status
}

fn kind_name(group: &Value, kind: &Value) -> Option<OwnedKindName> {
    Some(OwnedKindName::new(group.as_str()?, kind.as_str()?))
}
