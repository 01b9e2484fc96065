//! Lists in documents that are already parsed, for tools that need to keep each node's place.

use super::names::ITEMS;
#[cfg(feature = "yaml")]
use crate::document::yaml::Node;

/// A node of a parsed manifest.
pub(crate) trait ObjectTree: Copy {
    /// The value of a key, if this is a mapping.
    fn value_of(self, key: &str) -> Option<Self>;

    /// The elements, if this is a sequence.
    fn elements(self) -> Vec<Self>;

    /// A List's items or an array's elements; none for one object.
    fn listed_objects(self) -> Vec<Self> {
        self.value_of(ITEMS).unwrap_or(self).elements()
    }
}

impl ObjectTree for &serde_json::Value {
    fn value_of(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn elements(self) -> Vec<Self> {
        match self.as_array() {
            Some(elements) => elements.iter().collect(),
            None => Vec::new(),
        }
    }
}

#[cfg(feature = "yaml")]
impl ObjectTree for Node<'_> {
    fn value_of(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn elements(self) -> Vec<Self> {
        self.items().collect()
    }
}
