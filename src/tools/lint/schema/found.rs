//! The schemas that were found in a project, by kind.

use std::collections::BTreeMap;

use super::{FieldSchema, Schema};
use crate::tools::lint::kind_name::{KindName, OwnedKindName};

#[derive(Clone, Debug, Default)]
pub(crate) struct FoundSchemas(BTreeMap<OwnedKindName, Vec<Schema>>);

impl FoundSchemas {
    #[cfg(feature = "yaml")]
    pub(crate) fn new<'s>(schemas: impl Iterator<Item = &'s Schema>) -> Self {
        let mut found = Self::default();
        for schema in schemas {
            let mut kinds: Vec<_> = schema.kinds().collect();
            crate::sort::ascending(&mut kinds);
            kinds.dedup();
            for kind in kinds {
                let name = OwnedKindName::new(kind.group, kind.kind);
                found.0.entry(name).or_default().push(schema.clone());
            }
        }
        found
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = KindName<'_>> {
        self.0.keys().map(OwnedKindName::borrowed)
    }

    /// A project may hold several versions of one CRD, so what any of them allows is allowed.
    pub(crate) fn root(&self, kind: KindName<'_>) -> Option<FieldSchema<'_>> {
        let schemas = self.0.get(&OwnedKindName::new(kind.group, kind.kind))?;
        let definitions = schemas.iter().flat_map(|it| it.definitions(Some(kind)));
        FieldSchema::unless_empty(definitions.collect())
    }
}
