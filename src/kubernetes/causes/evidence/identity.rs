//! What all the versions of one object have in common.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;

use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::text;

/// A hash in place of the texts, which would take ten times the memory. It has 128 bits and a random
/// key, so no two objects share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity([u64; 2]);

impl Identity {
    /// The uid alone won't do, as a redacted dump may have one for all. With neither a uid nor a name there is none.
    pub(super) fn of(
        object: &Object<'_>,
        uid: Option<&str>,
        group: &str,
        kind: &str,
        namespace: &str,
    ) -> Option<Self> {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

        let name = object.name().unwrap_or_default();
        if uid.is_none() && name.is_empty() {
            return None;
        }
        let created = text(object.created).unwrap_or_default();
        let mut hasher = KEY.build_hasher();
        (uid, group, kind, namespace, name, created).hash(&mut hasher);
        let first = hasher.finish();
        hasher.write_u8(0);
        Some(Self([first, hasher.finish()]))
    }
}
