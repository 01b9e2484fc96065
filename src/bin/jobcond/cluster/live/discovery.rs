//! Finds the resource that a type such as `job`, `po` or `tfjobs.kubeflow.org` stands for.
//!
//! As in kubectl, a full name beats a short one, and then the server's order of groups decides.

use futures::StreamExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroupList, APIResource, APIResourceList};
use serde::de::DeserializeOwned;

use super::CONCURRENCY;
use super::connection::{Connection, Fault};
use crate::cli::cluster::error;
use crate::error::{Error, Result};
use crate::text::{abridged, closest, listed};

#[derive(Debug)]
pub(super) struct Resource {
    pub(super) api_version: String,
    pub(super) kind: String,
    pub(super) plural: String,
    pub(super) is_namespaced: bool,
}

impl Resource {
    pub(super) fn built_in(api_version: &str, kind: &str, plural: &str) -> Self {
        Self {
            api_version: api_version.into(),
            kind: kind.into(),
            plural: plural.into(),
            is_namespaced: true,
        }
    }

    fn discovered(api_version: &str, found: &APIResource) -> Self {
        Self {
            is_namespaced: found.namespaced,
            ..Self::built_in(api_version, &found.kind, &found.name)
        }
    }
}

pub(super) fn path_of(api_version: &str) -> String {
    format!(
        "/{}/{api_version}",
        if api_version.contains('/') {
            "apis"
        } else {
            "api"
        }
    )
}

pub(super) async fn resolve(connection: &Connection, type_: &str) -> Result<Resource> {
    let lower_case = type_.to_ascii_lowercase();
    let (name, qualifier) = lower_case.split_once('.').unwrap_or((&lower_case, ""));
    let versions = api_versions(connection)
        .await
        .map_err(|fault| connection.explain(fault))?;
    let lookups = versions
        .iter()
        .filter(|version| is_meant(version, qualifier))
        .map(async |version| {
            (
                version,
                get::<APIResourceList>(connection, &path_of(version)).await,
            )
        });
    let mut lookups = futures::stream::iter(lookups).buffered(CONCURRENCY);

    let (mut by_short_name, mut names, mut unread) = (None, Vec::new(), Vec::new());
    while let Some((version, list)) = lookups.next().await {
        let list = match list {
            Ok(list) => list,
            Err(fault) if version == "v1" => return Err(connection.explain(fault)),
            // An add-on that is down must not stand in the way of the other groups.
            Err(_) => {
                unread.push(version.as_str());
                continue;
            }
        };
        for found in list
            .resources
            .into_iter()
            .filter(|found| !found.name.contains('/'))
        {
            if found.name == name
                || found.singular_name == name
                || found.kind.eq_ignore_ascii_case(name)
            {
                return Ok(Resource::discovered(version, &found));
            }
            if by_short_name.is_none()
                && found
                    .short_names
                    .iter()
                    .flatten()
                    .any(|short| short == name)
            {
                by_short_name = Some(Resource::discovered(version, &found));
            }
            names.extend([found.name, found.singular_name]);
        }
    }
    by_short_name.ok_or_else(|| {
        unknown(
            type_,
            closest(name, names.iter().map(String::as_str)),
            &unread,
        )
    })
}

/// Whether an API version fits what follows the first dot: nothing, `GROUP` or `VERSION.GROUP`.
fn is_meant(api_version: &str, qualifier: &str) -> bool {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    qualifier.is_empty()
        || qualifier == group
        || qualifier.split_once('.') == Some((version, group))
}

/// Every version, not just the preferred ones, as a group's kinds may each have their own.
async fn api_versions(connection: &Connection) -> Result<Vec<String>, Fault> {
    let mut all = vec!["v1".to_owned()];
    for mut group in get::<APIGroupList>(connection, "/apis").await?.groups {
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

async fn get<T: DeserializeOwned>(connection: &Connection, path: &str) -> Result<T, Fault> {
    let request = http::Request::get(path)
        .body(Vec::new())
        .map_err(kube::core::request::Error::BuildRequest);
    let json = connection.get(request).await?;
    serde_json::from_slice(&json)
        .map_err(|cause| Fault::Garbled(abridged(&cause.to_string(), 200).into()))
}

fn unknown(type_: &str, similar: Option<&str>, unread: &[&str]) -> Error {
    error(format!("the cluster has no resource type `{type_}`")).with_help(match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None if unread.is_empty() => "`kubectl api-resources` lists the types".to_owned(),
        None => format!(
            "it may be in {}, which could not be read",
            abridged(&listed(unread, "or"), 300)
        ),
    })
}
