//! Turns targets into few queries.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::core::v1::{Event, Pod};

use super::connection::Connection;
use super::discovery::Discovery;
use super::list::{ObjectKey, ObjectQuery};
use super::resource::ResourceType;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::{Namespace, ObjectType, Target};

/// More names of one type share a query for each namespace, and more namespaces share one for the
/// cluster. That reads the other objects there too, which a few aren't worth.
const MOST_SEPARATE_QUERIES: usize = 8;

#[derive(Default)]
pub(super) struct ResolvedTypes<'t> {
    pub(super) resources: HashMap<&'t ObjectType, ResourceType>,
    /// One for each type that has no resource.
    pub(super) errors: Vec<FetchError>,
}

pub(super) async fn resolve<'t>(
    connection: &Connection,
    discovery: &mut Discovery,
    targets: &'t [Target],
) -> ResolvedTypes<'t> {
    let mut types = ResolvedTypes::default();
    let mut asked = HashSet::new();
    for Target { type_, .. } in targets {
        if !asked.insert(type_) {
            continue;
        }
        if let Some(resource) = known_without_discovery(type_) {
            types.resources.insert(type_, resource);
            continue;
        }
        match discovery.resolve(connection, type_).await {
            Ok(resource) => {
                types.resources.insert(type_, resource);
            }
            Err(error) => types.errors.push(error),
        }
    }
    types
}

pub(super) fn known_without_discovery(type_: &ObjectType) -> Option<ResourceType> {
    let ObjectType::Kind { group, kind } = type_ else {
        return None;
    };
    match (group.as_str(), kind.as_str()) {
        ("", "Pod") => Some(ResourceType::built_in::<Pod>()),
        ("", "Event") => Some(ResourceType::built_in::<Event>()),
        _ => None,
    }
}

/// The queries for the targets whose types have a resource, in the order of the targets.
pub(super) fn queries<'a>(
    connection: &'a Connection,
    targets: &[Target],
    resources: &'a HashMap<&ObjectType, ResourceType>,
) -> Vec<ObjectQuery<'a>> {
    let mut seen = HashSet::new();
    let mut queries = Vec::new();
    for target in targets {
        let Some(resource) = resources.get(&target.type_) else {
            continue;
        };
        let query = query(connection, target, resource);
        if seen.insert((resource, query.namespace.clone(), &target.selection)) {
            queries.push(query);
        }
    }
    shared(queries)
}

pub(super) fn query<'a>(
    connection: &'a Connection,
    target: &Target,
    resource: &'a ResourceType,
) -> ObjectQuery<'a> {
    let namespace = match &target.namespace {
        _ if !resource.is_namespaced => None,
        Namespace::Default => Some(connection.namespace.clone()),
        Namespace::Named(namespace) => Some(namespace.clone()),
        Namespace::All => None,
    };
    ObjectQuery::new(connection, resource, namespace, &target.selection)
}

/// Joins the queries for many names of one type. Each that results stands where its first name did.
fn shared(queries: Vec<ObjectQuery<'_>>) -> Vec<ObjectQuery<'_>> {
    let mut keys_by_type: HashMap<&ResourceType, Vec<ObjectKey>> = HashMap::new();
    for query in &queries {
        let keys = keys_by_type.entry(query.resource).or_default();
        keys.extend_from_slice(&query.keys);
    }
    keys_by_type.retain(|_, keys| keys.len() > MOST_SEPARATE_QUERIES);
    let mut joined = Vec::new();
    for query in queries {
        match keys_by_type.get_mut(query.resource) {
            Some(keys) if !query.keys.is_empty() => {
                // An earlier query may have taken them.
                if !keys.is_empty() {
                    joined.extend(for_many(query.with_keys(std::mem::take(keys))));
                }
            }
            _ => joined.push(query),
        }
    }
    joined
}

fn for_many(whole: ObjectQuery<'_>) -> Vec<ObjectQuery<'_>> {
    let parts = whole.for_each_namespace();
    if parts.len() > MOST_SEPARATE_QUERIES {
        vec![whole]
    } else {
        parts
    }
}
