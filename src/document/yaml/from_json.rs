//! Builds a tree from JSON, so that one reader serves a YAML file and its JSON form.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::tree::{MappingPair, NodeContent, NodeIndex, ScalarTag, StoredNode, Style, Tree};

impl Tree<'static> {
    /// Its nodes have no place.
    pub(crate) fn of_json(json: &str) -> serde_json::Result<Self> {
        Self::of(&mut serde_json::Deserializer::from_slice(json.as_bytes()))
    }

    /// As [`Tree::of_json`], for JSON in any form, such as a `Value`.
    pub(crate) fn of<'de, D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let mut nodes = Vec::new();
        let root = NodeSink(&mut nodes).deserialize(json)?;
        Ok(Self {
            source: "",
            nodes,
            root,
            has_anchors: false,
        })
    }
}

struct NodeSink<'n>(&'n mut Vec<StoredNode<'static>>);

impl NodeSink<'_> {
    fn store(self, content: NodeContent<'static>) -> NodeIndex {
        let span = 0..0;
        self.0.push(StoredNode { content, span });
        self.0.len() - 1
    }

    fn scalar(self, text: impl ToString, style: Style) -> NodeIndex {
        self.store(NodeContent::Scalar {
            text: text.to_string().into(),
            style,
            tag: ScalarTag::None,
        })
    }
}

impl<'de> DeserializeSeed<'de> for NodeSink<'_> {
    type Value = NodeIndex;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<NodeIndex, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NodeSink<'_> {
    type Value = NodeIndex;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<NodeIndex, E> {
        Ok(self.scalar("null", Style::Plain))
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<NodeIndex, E> {
        Ok(self.scalar(flag, Style::Plain))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<NodeIndex, E> {
        Ok(self.scalar(number, Style::Plain))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<NodeIndex, E> {
        Ok(self.scalar(number, Style::Plain))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<NodeIndex, E> {
        Ok(self.scalar(serde_json::Value::from(number), Style::Plain))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<NodeIndex, E> {
        Ok(self.scalar(text, Style::DoubleQuoted))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<NodeIndex, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(NodeSink(self.0))? {
            items.push(item);
        }
        Ok(self.store(NodeContent::Sequence(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<NodeIndex, A::Error> {
        let mut pairs = Vec::new();
        while let Some(key) = mapping.next_key_seed(NodeSink(self.0))? {
            let value = mapping.next_value_seed(NodeSink(self.0))?;
            pairs.push(MappingPair { key, value });
        }
        Ok(self.store(NodeContent::Mapping(pairs)))
    }
}
