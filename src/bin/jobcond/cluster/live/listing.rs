//! The objects that a query found, and those that it lacks.

use std::collections::BTreeMap;

use futures::stream::{self, LocalBoxStream, StreamExt};
use jobcond::Error;

use super::fault::RequestFault;
use super::list::{ListStep, ObjectKey, ObjectQuery};

pub(super) const LISTS_AT_ONCE: usize = 8;

pub(super) struct Listing<'a> {
    pub(super) query: ObjectQuery<'a>,
    pub(super) objects: BTreeMap<ObjectKey, Vec<u8>>,
    /// The resourceVersion that a watch can go on from.
    pub(super) version: String,
}

impl<'a> Listing<'a> {
    pub(super) async fn take(query: ObjectQuery<'a>) -> Result<Self, RequestFault> {
        let mut objects = BTreeMap::new();
        let mut keep = |step: ListStep<'_>| {
            match step {
                ListStep::Object(it) => {
                    drop(objects.insert(query.key_of(it), query.typed_json(it)))
                }
                ListStep::NextPage => {}
                ListStep::StartOver => objects.clear(),
            }
            Ok(())
        };
        let version = query.list(&mut keep).await?;
        Ok(Self {
            query,
            objects,
            version,
        })
    }

    /// For a type that the server no longer has.
    pub(super) fn empty(query: ObjectQuery<'a>) -> Self {
        Self {
            query,
            objects: BTreeMap::new(),
            version: String::new(),
        }
    }

    /// In the order of the queries. A role may grant objects only by namespace or by name, and then
    /// each needs its own list.
    pub(super) fn take_all(
        queries: Vec<ObjectQuery<'a>>,
    ) -> LocalBoxStream<'a, Result<Self, (ObjectQuery<'a>, RequestFault)>> {
        let take = async |query: ObjectQuery<'a>| match Self::take(query.clone()).await {
            Err(fault) if fault.is_forbidden() && query.is_shared() => {
                Self::take_all(query.split()).collect().await
            }
            result => vec![result.map_err(|fault| (query, fault))],
        };
        let lists = stream::iter(queries).map(take).buffered(LISTS_AT_ONCE);
        lists.flat_map(stream::iter).boxed_local()
    }

    /// Named objects come in the order in which they were given.
    pub(super) fn json(&self) -> Vec<&[u8]> {
        let objects: Vec<_> = match &self.query.keys[..] {
            [] => self.objects.values().collect(),
            keys => keys.iter().filter_map(|it| self.objects.get(it)).collect(),
        };
        objects.into_iter().map(Vec::as_slice).collect()
    }

    pub(super) fn into_json(self) -> Vec<Vec<u8>> {
        self.json().into_iter().map(Vec::from).collect()
    }

    /// The objects that were asked for by name, and don't exist.
    pub(super) fn absent(&self) -> impl Iterator<Item = &ObjectKey> {
        let keys = self.query.keys.iter();
        keys.filter(|key| !self.objects.contains_key(key))
    }
}

/// An error for each name that doesn't exist.
pub(super) fn not_found(listings: &[Listing<'_>]) -> impl Iterator<Item = Error> {
    listings
        .iter()
        .flat_map(|listing| listing.absent().map(|key| listing.query.not_found(key)))
}

/// A selector over several types need not match objects of each.
pub(super) fn no_match(listings: &[Listing<'_>]) -> Option<Error> {
    if listings.iter().any(|listing| !listing.objects.is_empty()) {
        return None;
    }
    let selecting = listings.iter().find(|it| it.query.keys.is_empty())?;
    Some(selecting.query.no_match())
}

/// `skips` are the options that leave out the types which a role may not read.
pub(super) fn with_way_past_refusal(
    error: Error,
    skips: impl IntoIterator<Item = String>,
) -> Error {
    let skips = Vec::from_iter(skips).join(" ");
    error.with_help(format!(
        "each type in the manifests takes `list` and `watch`; to leave out what the role lacks, pass `{skips}`"
    ))
}
