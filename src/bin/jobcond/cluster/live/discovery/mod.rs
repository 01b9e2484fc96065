//! Finds the resource for a group and kind, or for a type such as `job`, `po` or `tfjobs.kubeflow`.
//!
//! kube's `Discovery` can't do that as kubectl does, even in its aggregated form: it drops short and
//! singular names, and keeps the groups in a hash map. Its plain form also fails if any one group is
//! down, and its aggregated form drops the mark that tells a stale group from an empty one.

mod catalogue;
mod type_name;

use futures::StreamExt;
use jobcond::Error;
use jobcond::text::{abridged, closest, listed};

use super::connection::Connection;
use super::resource::ResourceType;
use crate::cluster::error::cluster_error;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::ObjectType;
use catalogue::{ApiVersion, Reading};
use type_name::{Bearing, Match, TypeName};

/// Enough that a few groups that hang don't hold up the others.
const LOOKUPS_AT_ONCE: usize = 64;

/// The default one starts when it is first asked.
#[derive(Default)]
pub(super) struct Discovery {
    /// In the server's order of preference. Once it has started, there is at least the core group.
    versions: Vec<ApiVersion>,
}

impl Discovery {
    pub(super) async fn start(connection: &Connection) -> Result<Self, Error> {
        let versions = catalogue::api_versions(connection)
            .await
            .map_err(|fault| connection.explain(fault))?;
        Ok(Self { versions })
    }

    pub(super) async fn resolve(
        &mut self,
        connection: &Connection,
        type_: &ObjectType,
    ) -> Result<ResourceType, FetchError> {
        if self.versions.is_empty() {
            *self = Self::start(connection).await.map_err(FetchError::Failed)?;
        }
        let (name, typed) = (TypeName::of(type_), type_.to_string());
        self.read_what_bears_on(connection, &name).await;
        let best = name.best_match(&self.versions);
        let mut unread = Vec::new();
        for (position, version) in self.versions.iter().enumerate() {
            match (name.bearing(version, position, best), &version.reading) {
                (Bearing::Decisive, Reading::Failed(cause)) => {
                    return Err(FetchError::Failed(undecidable(
                        &typed, version, cause, best,
                    )));
                }
                (Bearing::Slight, _) => unread.push(version.name()),
                _ => {}
            }
        }
        match best {
            Some(best) => Ok(best.resource_type()),
            None => Err(FetchError::NoSuchType(self.unknown(&typed, &name, &unread))),
        }
    }

    /// Whether no group has the type or could have it. A slip in typing must not pass for that.
    pub(super) async fn surely_lacks(
        &mut self,
        connection: &Connection,
        type_: &ObjectType,
    ) -> bool {
        let name = TypeName::of(type_);
        self.read_what_bears_on(connection, &name).await;
        let mut versions = self.versions.iter().enumerate();
        name.best_match(&self.versions).is_none()
            && versions.all(|(position, it)| name.bearing(it, position, None) == Bearing::None)
            && (matches!(type_, ObjectType::Kind { .. }) || self.similar(&name).is_none())
    }

    /// Asks the unread API versions for their resources, until none could change the answer.
    async fn read_what_bears_on(&mut self, connection: &Connection, name: &TypeName) {
        let unread: Vec<_> = self
            .awaited(name, None)
            .map(|position| (position, self.versions[position].name()))
            .collect();
        let mut lookups = futures::stream::iter(unread)
            .map(async |(position, version)| {
                (position, catalogue::resources(connection, &version).await)
            })
            .buffer_unordered(LOOKUPS_AT_ONCE);
        while self
            .awaited(name, name.best_match(&self.versions))
            .next()
            .is_some()
            && let Some((position, answer)) = lookups.next().await
        {
            let version = &mut self.versions[position];
            match answer {
                Ok(resources) => {
                    version.resources = resources;
                    version.reading = Reading::Done;
                }
                Err(fault) => version.reading = Reading::Failed(connection.explain(fault)),
            }
        }
    }

    /// The positions of the API versions that may still answer, and could change the outcome.
    fn awaited(&self, name: &TypeName, best: Option<Match<'_>>) -> impl Iterator<Item = usize> {
        self.versions
            .iter()
            .enumerate()
            .filter(|(_, version)| matches!(version.reading, Reading::Due))
            .filter(move |&(position, it)| name.bearing(it, position, best) != Bearing::None)
            .map(|(position, _)| position)
    }

    fn similar(&self, name: &TypeName) -> Option<&str> {
        let names = self
            .versions
            .iter()
            .filter(|version| name.fits(version))
            .flat_map(|version| &version.resources)
            .flat_map(|resource| [resource.name.as_str(), resource.singular_name.as_str()]);
        closest(name.resource(), names)
    }

    fn unknown(&self, typed: &str, name: &TypeName, unread: &[String]) -> Error {
        let help = match self.similar(name) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None if unread.is_empty() => "`kubectl api-resources` lists the types".to_owned(),
            None => {
                let unread = listed(unread, "and");
                format!(
                    "it may be in {}, which could not be read",
                    abridged(&unread, 300)
                )
            }
        };
        cluster_error(format!("the cluster has no resource type `{typed}`")).with_help(help)
    }
}

fn undecidable(typed: &str, unread: &ApiVersion, cause: &Error, best: Option<Match<'_>>) -> Error {
    let error = cause.clone().with_context(&format!(
        "can't tell what `{typed}` is without the types of {}",
        abridged(&unread.name(), 300)
    ));
    match best {
        Some(best) => error.with_help(format!("if you mean `{best}`, write that")),
        None => error,
    }
}
