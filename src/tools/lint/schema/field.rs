//! What a schema says about one field. References are followed only as far as a path goes, so cycles
//! cost nothing.

use serde_json::Value;

use crate::kubernetes::pack::items;
use crate::syntax::types::Types;

/// How many definitions are followed for one field. Past it, nothing is claimed.
const MOST_DEFINITIONS: usize = 64;

const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// One JSON Schema that applies to a field.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    /// What a `$ref` is relative to.
    pub(super) document: &'a Value,
    pub(super) node: &'a Value,
}

impl<'a> Definition<'a> {
    /// Whether members that it doesn't list may be anything.
    fn is_open(self) -> bool {
        let node = self.node;
        let describes_members = ["properties", "additionalProperties", "$ref"]
            .into_iter()
            .chain(COMBINATORS)
            .any(|key| !node[key].is_null());
        node["x-kubernetes-preserve-unknown-fields"] == true
            || node["additionalProperties"] == true
            || node["patternProperties"].is_object()
            || (node["type"] == "object" && !describes_members)
    }

    /// The schemas that it combines or refers to; `None` if a reference leads nowhere.
    fn included(self) -> Option<Vec<&'a Value>> {
        let combined = COMBINATORS
            .into_iter()
            .flat_map(|key| items(&self.node[key]));
        let mut included: Vec<_> = combined.take(MOST_DEFINITIONS).collect();
        if let Some(reference) = self.node["$ref"].as_str() {
            included.push(self.document.pointer(reference.strip_prefix('#')?)?);
        }
        Some(included)
    }
}

/// All the definitions of one field. What any of them allows is allowed; with none, anything is.
#[derive(Clone, Default)]
pub(crate) struct FieldSchema<'a> {
    definitions: Vec<Definition<'a>>,
}

impl<'a> FieldSchema<'a> {
    /// `definitions`, and those that they refer to or combine.
    pub(super) fn new(mut definitions: Vec<Definition<'a>>) -> Self {
        let mut next = 0;
        while let Some(&definition) = definitions.get(next) {
            if definitions.len() > MOST_DEFINITIONS {
                return Self::default();
            }
            let Some(included) = definition.included() else {
                return Self::default();
            };
            for node in included {
                if !definitions
                    .iter()
                    .any(|known| std::ptr::eq(known.node, node))
                {
                    definitions.push(Definition { node, ..definition });
                }
            }
            next += 1;
        }
        Self { definitions }
    }

    pub(super) fn unless_empty(definitions: Vec<Definition<'a>>) -> Option<Self> {
        Some(Self::new(definitions)).filter(|schema| !schema.is_empty())
    }

    /// What a bare JSON Schema describes.
    pub(crate) fn of_document(document: &'a Value) -> Self {
        let node = document;
        Self::new(vec![Definition { document, node }])
    }

    fn nodes(&self) -> impl Iterator<Item = &'a Value> {
        self.definitions.iter().map(|definition| definition.node)
    }

    /// The definitions that `pick` finds, unless one that is open has none.
    fn inside(&self, pick: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        let mut found = Vec::new();
        for outer in &self.definitions {
            match pick(outer.node) {
                Some(node) if node.is_object() => found.push(Definition { node, ..*outer }),
                _ if outer.is_open() => return Self::default(),
                _ => {}
            }
        }
        Self::new(found)
    }

    pub(crate) fn member(&self, key: &str) -> Self {
        self.inside(|node| {
            node["properties"]
                .get(key)
                .or(node.get("additionalProperties"))
        })
    }

    pub(crate) fn any_member(&self) -> Self {
        if self.lists_fields() {
            Self::default()
        } else {
            self.inside(|node| node.get("additionalProperties"))
        }
    }

    pub(crate) fn element(&self) -> Self {
        self.inside(|node| node.get("items"))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    pub(crate) fn is_map(&self) -> bool {
        self.nodes()
            .any(|node| node["additionalProperties"].is_object())
    }

    /// OpenAPI refers to the type, and a CRD has the pattern that is generated for it.
    pub(crate) fn is_quantity(&self) -> bool {
        let has = |text: &Value, part| text.as_str().is_some_and(|it| it.contains(part));
        self.nodes().any(|node| {
            has(&node["$ref"], "resource.Quantity") || has(&node["pattern"], "[KMGTPE]i")
        })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &'a str> {
        self.nodes()
            .filter_map(|node| node["properties"].as_object())
            .flat_map(|properties| properties.keys())
            .map(String::as_str)
    }

    pub(crate) fn description(&self) -> Option<&'a str> {
        self.nodes().find_map(|node| node["description"].as_str())
    }

    fn lists_fields(&self) -> bool {
        self.fields().next().is_some()
    }

    /// Whether an object of this schema can't have `key`.
    pub(crate) fn lacks(&self, key: &str) -> bool {
        let may_have = |definition: &Definition<'_>| {
            definition.is_open() || definition.node["properties"].get(key).is_some()
        };
        self.lists_fields() && !self.is_map() && !self.definitions.iter().any(may_have)
    }

    pub(crate) fn types(&self) -> Option<Types> {
        let mut types = Types::NULL;
        for node in self.nodes() {
            let stated = &node["type"];
            if node["x-kubernetes-int-or-string"] == true || node["format"] == "int-or-string" {
                types = types.or(Types::NUMBER).or(Types::STRING);
            } else if stated.is_null() && node["x-kubernetes-preserve-unknown-fields"] == true {
                return None;
            }
            // `type` is a name, or a list of names.
            types = types.or(type_named(stated));
            for name in items(stated) {
                types = types.or(type_named(name));
            }
        }
        (types != Types::NULL).then_some(types)
    }

    /// The only values that the field can have, if the schema lists them.
    pub(crate) fn allowed(&self) -> Option<impl Iterator<Item = &'a Value>> {
        let has_enum = |node: &Value| node["enum"].is_array();
        let is_closed = self.nodes().any(has_enum)
            && self
                .nodes()
                .all(|node| has_enum(node) || node["type"].is_null());
        is_closed.then(|| self.nodes().flat_map(|node| items(&node["enum"])))
    }
}

pub(crate) fn type_named(name: &Value) -> Types {
    match name.as_str() {
        Some("object") => Types::OBJECT,
        Some("array") => Types::ARRAY,
        Some("string") => Types::STRING,
        Some("integer" | "number") => Types::NUMBER,
        Some("boolean") => Types::BOOLEAN,
        _ => Types::NULL,
    }
}
