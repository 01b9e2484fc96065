//! The parts of a manifest, whether it came as JSON or as YAML.

#[cfg(feature = "yaml")]
use crate::document::yaml::Node;
use crate::kubernetes::objects::ObjectTree;
use crate::part::Part;

pub(crate) trait ManifestNode<'t>: ObjectTree {
    /// A scalar's text, unless it is null.
    fn string(self) -> Option<&'t str>;

    /// The keys and values, if this is a mapping.
    fn entries(self) -> Vec<(&'t str, Self)>;

    fn string_of(self, key: &str) -> Option<&'t str> {
        self.value_of(key)?.string()
    }
}

impl<'t> ManifestNode<'t> for &'t serde_json::Value {
    fn string(self) -> Option<&'t str> {
        self.as_str()
    }

    fn entries(self) -> Vec<(&'t str, Self)> {
        let members = self.as_object().into_iter().flatten();
        members.map(|(key, value)| (key.as_str(), value)).collect()
    }
}

#[cfg(feature = "yaml")]
impl<'t> ManifestNode<'t> for Node<'t> {
    fn string(self) -> Option<&'t str> {
        if self.is_null() { None } else { self.text() }
    }

    fn entries(self) -> Vec<(&'t str, Self)> {
        self.members()
            .filter_map(|(key, value)| Some((key.text()?, value)))
            .collect()
    }
}

/// A member of a mapping.
#[derive(Clone, Copy)]
pub(crate) struct ManifestField<N> {
    /// It has the key, and so the place of the comments beside that.
    #[cfg(feature = "yaml")]
    pub(crate) mapping: N,
    pub(crate) name: &'static str,
    pub(crate) part: Option<Part>,
    pub(crate) value: N,
}

impl<'t, N: ManifestNode<'t>> ManifestField<N> {
    pub(crate) fn of(mapping: N, name: &'static str, part: Option<Part>) -> Option<Self> {
        Self::written_as(mapping, name, name, part)
    }

    /// The member under `key`, which stands for the field `name`.
    pub(crate) fn written_as(
        mapping: N,
        key: &str,
        name: &'static str,
        part: Option<Part>,
    ) -> Option<Self> {
        Some(Self {
            #[cfg(feature = "yaml")]
            mapping,
            name,
            part,
            value: mapping.value_of(key)?,
        })
    }

    /// Empty if the value is not text.
    pub(crate) fn text(self) -> &'t str {
        self.value.string().unwrap_or_default()
    }
}
