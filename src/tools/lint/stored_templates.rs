//! The kinds of the trial templates that ConfigMaps hold.

use std::collections::HashMap;

use super::kind_name::OwnedKindName;

/// Where a template is. A manifest may leave its namespace to kubectl or kustomize.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TemplateAddress {
    pub(crate) namespace: Option<String>,
    pub(crate) config_map: String,
    pub(crate) key: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StoredTemplates {
    /// `None` where two ConfigMaps of one name disagree.
    pub(crate) kinds: HashMap<TemplateAddress, Option<OwnedKindName>>,
}

impl StoredTemplates {
    pub(crate) fn insert(&mut self, address: TemplateAddress, kind: Option<OwnedKindName>) {
        let known = self.kinds.entry(address).or_insert(kind.clone());
        if *known != kind {
            *known = None;
        }
    }
}
