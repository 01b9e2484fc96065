//! CRDs and OpenAPI v3 documents. References are followed only as far as a path goes, so cycles cost nothing.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::functions::Types;

/// How many definitions are followed for one field. Past it, nothing is claimed.
const MOST_PARTS: usize = 64;

/// The fields of one or more kinds: from CustomResourceDefinitions, an OpenAPI document or a bare JSON Schema.
///
/// Of a CRD with several versions, a field of any served one is accepted.
#[derive(Clone)]
pub struct Schema(Arc<Definitions>);

struct Definitions {
    documents: Vec<Value>,
    roots: Vec<Root>,
}

struct Root {
    /// Group and kind; `None` for a bare schema, which is for any.
    kind: Option<(String, String)>,
    document: usize,
    pointer: String,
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
        let documents = crate::document::yaml::documents(text, &crate::Limits::default());
        let documents = documents
            .map(|tree| parse(&tree?.root().to_json()?))
            .collect::<Result<_>>();
        Self::new(documents.map_err(|error| error.in_source(text.as_bytes()))?)
    }

    fn new(documents: Vec<Value>) -> Result<Self> {
        let mut roots = Vec::new();
        for (index, document) in documents.iter().enumerate() {
            let found = roots_of(document).into_iter();
            roots.extend(found.map(|(kind, pointer)| Root {
                kind,
                document: index,
                pointer,
            }));
        }
        if roots.is_empty() {
            return Err(Error::new(ErrorKind::Document, "there is no schema in it").with_help(
                "give a CustomResourceDefinition, or what `kubectl get --raw /openapi/v3/apis/GROUP/VERSION` prints",
            ));
        }
        Ok(Self(Arc::new(Definitions { documents, roots })))
    }

    /// Each group and kind, once per version.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .roots
            .iter()
            .filter_map(|root| root.kind.as_ref())
            .map(|(group, kind)| (&**group, &**kind))
    }

    /// The whole object of that kind, if this schema describes it.
    pub(super) fn root(&self, kind: Option<(&str, &str)>) -> Option<View<'_>> {
        let fits = |root: &&Root| {
            root.kind
                .as_ref()
                .is_none_or(|(group, name)| kind == Some((group, name)))
        };
        let parts = self.0.roots.iter().filter(fits).filter_map(|root| {
            let document = &self.0.documents[root.document];
            Some(Part {
                document,
                node: document.pointer(&root.pointer)?,
            })
        });
        Some(View::of(parts.collect())).filter(|view| !view.0.is_empty())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema")
            .field(&self.kinds().collect::<Vec<_>>())
            .finish()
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

fn elements(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The kinds that a document describes, each with a JSON pointer to its schema.
fn roots_of(document: &Value) -> Vec<(Option<(String, String)>, String)> {
    let named =
        |group: &Value, kind: &Value| Some((group.as_str()?.to_owned(), kind.as_str()?.to_owned()));
    let mut roots = Vec::new();
    let items = elements(&document["items"])
        .enumerate()
        .map(|(index, item)| (format!("/items/{index}"), item));
    for (prefix, crd) in items.chain([(String::new(), document)]) {
        let spec = &crd["spec"];
        let Some(kind) = named(&spec["group"], &spec["names"]["kind"]) else {
            continue;
        };
        let served = elements(&spec["versions"])
            .enumerate()
            .filter(|(_, version)| version["served"] != false);
        let places = served
            .map(|(index, _)| format!("versions/{index}/schema"))
            .chain(["validation".to_owned()]);
        let pointers = places.map(|place| format!("{prefix}/spec/{place}/openAPIV3Schema"));
        roots.extend(
            pointers
                .filter(|at| document.pointer(at).is_some())
                .map(|at| (Some(kind.clone()), at)),
        );
    }
    for section in ["/components/schemas", "/definitions"] {
        for (name, schema) in document
            .pointer(section)
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            let pointer = format!("{section}/{}", name.replace('~', "~0").replace('/', "~1"));
            // Lists, options and events have no status, and are never what is judged.
            let kinds = elements(&schema["x-kubernetes-group-version-kind"]).filter(|_| {
                let properties = &schema["properties"];
                properties.is_null()
                    || properties["spec"].is_object()
                    || properties["status"]["type"] != "string" && properties["status"].is_object()
            });
            let kinds = kinds.filter_map(|kind| named(&kind["group"], &kind["kind"]));
            roots.extend(kinds.map(|kind| (Some(kind), pointer.clone())));
        }
    }
    if roots.is_empty() && (document["properties"].is_object() || document["$ref"].is_string()) {
        roots.push((None, String::new()));
    }
    roots
}

#[derive(Clone, Copy)]
struct Part<'a> {
    /// What a `$ref` is relative to.
    document: &'a Value,
    node: &'a Value,
}

impl Part<'_> {
    /// Whether members that it doesn't list may be anything.
    fn is_open(self) -> bool {
        let node = self.node;
        let says_more = [
            "properties",
            "additionalProperties",
            "$ref",
            "allOf",
            "anyOf",
            "oneOf",
        ];
        node["x-kubernetes-preserve-unknown-fields"] == true
            || node["additionalProperties"] == true
            || node["patternProperties"].is_object()
            || (node["type"] == "object" && says_more.iter().all(|key| node[key].is_null()))
    }
}

/// All the definitions of one field. What any of them allows is allowed; with none, anything is.
#[derive(Clone, Default)]
pub(super) struct View<'a>(Vec<Part<'a>>);

impl<'a> View<'a> {
    /// `parts`, and those that they refer to or combine.
    fn of(mut parts: Vec<Part<'a>>) -> Self {
        let mut next = 0;
        while let Some(&Part { document, node }) = parts.get(next) {
            let target = node["$ref"]
                .as_str()
                .map(|to| document.pointer(to.strip_prefix('#')?));
            if matches!(target, Some(None)) || parts.len() > MOST_PARTS {
                return Self::default();
            }
            let combined = ["allOf", "anyOf", "oneOf"]
                .into_iter()
                .flat_map(|key| elements(&node[key]));
            for node in combined.chain(target.flatten()).take(MOST_PARTS) {
                if !parts.iter().any(|part| std::ptr::eq(part.node, node)) {
                    parts.push(Part { document, node });
                }
            }
            next += 1;
        }
        Self(parts)
    }

    /// The parts that `pick` finds, unless one that is open has none.
    fn inside(&self, pick: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        let mut parts = Vec::new();
        for part in &self.0 {
            match pick(part.node).filter(|node| node.is_object()) {
                Some(node) => parts.push(Part { node, ..*part }),
                None if part.is_open() => return Self::default(),
                None => {}
            }
        }
        Self::of(parts)
    }

    pub(super) fn member(&self, key: &str) -> Self {
        self.inside(|node| {
            node["properties"]
                .get(key)
                .or(node.get("additionalProperties"))
        })
    }

    pub(super) fn any_member(&self) -> Self {
        if self.fields().next().is_some() {
            Self::default()
        } else {
            self.inside(|node| node.get("additionalProperties"))
        }
    }

    pub(super) fn element(&self) -> Self {
        self.inside(|node| node.get("items"))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_map(&self) -> bool {
        self.0
            .iter()
            .any(|part| part.node["additionalProperties"].is_object())
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter_map(|part| part.node["properties"].as_object())
            .flat_map(|all| all.keys())
            .map(String::as_str)
    }

    /// Whether an object of this schema can't have `key`.
    pub(super) fn lacks(&self, key: &str) -> bool {
        self.fields().next().is_some()
            && !self.is_map()
            && !self
                .0
                .iter()
                .any(|part| part.is_open() || part.node["properties"].get(key).is_some())
    }

    pub(super) fn types(&self) -> Option<Types> {
        let mut types = Types::NULL;
        for Part { node, .. } in &self.0 {
            if node["x-kubernetes-int-or-string"] == true || node["format"] == "int-or-string" {
                types = types.or(Types::NUMBER).or(Types::STRING);
            } else if node["type"].is_null() && node["x-kubernetes-preserve-unknown-fields"] == true
            {
                return None;
            }
            for name in elements(&node["type"])
                .chain([&node["type"]])
                .filter_map(Value::as_str)
            {
                types = types.or(match name {
                    "object" => Types::OBJECT,
                    "array" => Types::ARRAY,
                    "string" => Types::STRING,
                    "integer" | "number" => Types::NUMBER,
                    "boolean" => Types::BOOLEAN,
                    _ => Types::NULL,
                });
            }
        }
        (types != Types::NULL).then_some(types)
    }

    /// The only values that the field can have, if the schema lists them.
    pub(super) fn allowed(&self) -> Option<impl Iterator<Item = &'a Value>> {
        let lists = |part: &Part<'_>| part.node["enum"].is_array();
        let is_closed = self.0.iter().any(lists)
            && self
                .0
                .iter()
                .all(|part| lists(part) || part.node["type"].is_null());
        is_closed.then(|| self.0.iter().flat_map(|part| elements(&part.node["enum"])))
    }
}
