//! Builds a tree from JSON, so that one reader serves a YAML file and its JSON form.

use serde_json::Value;

use super::tree::{MappingPair, NodeContent, NodeIndex, ScalarTag, StoredNode, Style, Tree};

impl Tree<'static> {
    /// Its nodes have no place.
    pub(crate) fn of_json(json: &Value) -> Self {
        let mut tree = Self {
            source: "",
            nodes: Vec::new(),
            root: 0,
            has_anchors: false,
        };
        tree.root = tree.add_json(json);
        tree
    }

    fn add_json(&mut self, json: &Value) -> NodeIndex {
        let scalar = |text: String, style| NodeContent::Scalar {
            text: text.into(),
            style,
            tag: ScalarTag::None,
        };
        let content = match json {
            Value::String(text) => scalar(text.clone(), Style::DoubleQuoted),
            Value::Null | Value::Bool(_) | Value::Number(_) => {
                scalar(json.to_string(), Style::Plain)
            }
            Value::Array(items) => {
                NodeContent::Sequence(items.iter().map(|item| self.add_json(item)).collect())
            }
            Value::Object(members) => {
                let pairs = members.iter().map(|(key, value)| MappingPair {
                    key: self.add_json(&key.as_str().into()),
                    value: self.add_json(value),
                });
                NodeContent::Mapping(pairs.collect())
            }
        };
        let span = 0..0;
        self.nodes.push(StoredNode { content, span });
        self.nodes.len() - 1
    }
}
