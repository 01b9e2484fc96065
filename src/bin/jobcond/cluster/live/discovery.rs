//! Finds the resource that a type such as `job`, `po` or `tfjobs.kubeflow.org` stands for.
//!
//! As in kubectl, a full name beats a short one, and then the server's order of groups decides.
//!
//! kube's `Discovery` can't do that, even in its aggregated form: it drops short and singular
//! names, and keeps the groups in a hash map. Its plain form also fails if any one group is down,
//! and its aggregated form drops the mark that tells a stale group from an empty one.

use futures::StreamExt;
use jobcond::Error;
use jobcond::unstable::text::{abridged, closest, listed};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroupList, APIResource, APIResourceList};
use serde::de::DeserializeOwned;

use super::connection::{CONCURRENCY, Connection};
use super::fault::RequestFault;
use super::resource::{ResourceType, api_version_path};
use crate::cluster::error::cluster_error;

const CORE_API_VERSION: &str = "v1";

pub(super) async fn resolve(connection: &Connection, type_: &str) -> Result<ResourceType, Error> {
    let lower_case = type_.to_ascii_lowercase();
    let (name, qualifier) = lower_case.split_once('.').unwrap_or((&lower_case, ""));
    let mut versions = api_versions(connection)
        .await
        .map_err(|fault| connection.explain(fault))?;
    versions.retain(|version| is_meant(version, qualifier));
    let lookups = versions
        .iter()
        .map(async |version| (version, resources(connection, version).await));
    let mut lookups = futures::stream::iter(lookups).buffered(CONCURRENCY);

    let mut by_short_name = None;
    let mut other_names = Vec::new();
    let mut unread_versions = Vec::new();
    while let Some((version, answer)) = lookups.next().await {
        let resources = match answer {
            Ok(resources) => resources,
            Err(fault) if version == CORE_API_VERSION => return Err(connection.explain(fault)),
            // An add-on that is down must not stand in the way of the other groups.
            Err(_) => {
                unread_versions.push(version.as_str());
                continue;
            }
        };
        for resource in resources {
            if has_full_name(&resource, name) {
                return Ok(ResourceType::discovered(version, &resource));
            }
            if by_short_name.is_none() && has_short_name(&resource, name) {
                by_short_name = Some(ResourceType::discovered(version, &resource));
            }
            other_names.extend([resource.name, resource.singular_name]);
        }
    }
    by_short_name.ok_or_else(|| {
        let similar = closest(name, other_names.iter().map(String::as_str));
        unknown(type_, similar, &unread_versions)
    })
}

fn has_full_name(resource: &APIResource, name: &str) -> bool {
    resource.name == name
        || resource.singular_name == name
        || resource.kind.eq_ignore_ascii_case(name)
}

fn has_short_name(resource: &APIResource, name: &str) -> bool {
    let short_names = resource.short_names.as_deref().unwrap_or_default();
    short_names.iter().any(|short| short == name)
}

/// Whether an API version fits what follows the first dot: nothing, `GROUP` or `VERSION.GROUP`.
fn is_meant(api_version: &str, qualifier: &str) -> bool {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    qualifier.is_empty()
        || qualifier == group
        || qualifier.split_once('.') == Some((version, group))
}

/// Every version, not just the preferred ones, as a group's kinds may each have their own.
async fn api_versions(connection: &Connection) -> Result<Vec<String>, RequestFault> {
    let mut all = vec![CORE_API_VERSION.to_owned()];
    for mut group in get::<APIGroupList>(connection, "/apis").await?.groups {
        // The preferred one goes first, as false sorts before true.
        group
            .versions
            .sort_by_key(|version| Some(version) != group.preferred_version.as_ref());
        all.extend(
            group
                .versions
                .into_iter()
                .map(|version| version.group_version),
        );
    }
    Ok(all)
}

/// The resources of one API version, without subresources such as `jobs/status`.
async fn resources(
    connection: &Connection,
    api_version: &str,
) -> Result<Vec<APIResource>, RequestFault> {
    let mut list: APIResourceList = get(connection, &api_version_path(api_version)).await?;
    list.resources
        .retain(|resource| !resource.name.contains('/'));
    Ok(list.resources)
}

async fn get<T: DeserializeOwned>(connection: &Connection, path: &str) -> Result<T, RequestFault> {
    let request = http::Request::get(path)
        .body(Vec::new())
        .map_err(kube::core::request::Error::BuildRequest);
    let body = connection.get(request).await?;
    serde_json::from_slice(connection.parse(&body)?.as_bytes())
        .map_err(|cause| RequestFault::Garbled(abridged(&cause.to_string(), 200).into()))
}

fn unknown(type_: &str, similar: Option<&str>, unread: &[&str]) -> Error {
    let help = match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None if unread.is_empty() => "`kubectl api-resources` lists the types".to_owned(),
        None => format!(
            "it may be in {}, which could not be read",
            abridged(&listed(unread, "or"), 300)
        ),
    };
    cluster_error(format!("the cluster has no resource type `{type_}`")).with_help(help)
}
