//! Finds the resource for a group and kind, or for a type such as `job`, `po` or `tfjobs.kubeflow`.
//!
//! kube's `Discovery` can't do that as kubectl does, even in its aggregated form: it drops short and
//! singular names, and keeps the groups in a hash map. Its plain form also fails if any one group is
//! down, and its aggregated form drops the mark that tells a stale group from an empty one.

mod catalogue;
mod type_name;

use std::time::Duration;

use futures::StreamExt;
use jobcond::Error;
use jobcond::text::{abridged, closest, listed};
use tokio::time::{Instant, timeout_at};

use super::connection::Connection;
use super::resource::ResourceType;
use crate::cluster::error::cluster_error;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::ObjectType;
use catalogue::{ApiVersion, Reading};
use type_name::{Bearing, Match, TypeName};

/// Enough that a few groups that hang don't hold up the others.
const LOOKUPS_AT_ONCE: usize = 64;

/// How long a match waits for groups that are unlikely to have a better one.
const GRACE: Duration = Duration::from_millis(500);

/// The default one starts when it is first asked.
#[derive(Default)]
pub(super) struct Discovery {
    /// In the server's order of preference. Once it has started, there is at least the core group.
    versions: Vec<ApiVersion>,
}

pub(super) struct Resolved {
    pub(super) resource: ResourceType,
    /// Set if a group that the server prefers could not be read.
    pub(super) warning: Option<String>,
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
    ) -> Result<Resolved, FetchError> {
        if self.versions.is_empty() {
            *self = Self::start(connection).await.map_err(FetchError::Failed)?;
        }
        let (name, typed) = (TypeName::of(type_), type_.to_string());
        self.read_what_bears_on(connection, &name).await;
        let best = name.best_match(&self.versions);
        let mut passed_over = Vec::new();
        for (position, version) in self.versions.iter().enumerate() {
            match (name.bearing(version, position, best), &version.reading) {
                (Bearing::Decisive, Reading::Failed(cause)) => {
                    return Err(FetchError::Failed(undecidable(
                        &typed, version, cause, best,
                    )));
                }
                (Bearing::Slight, _) if best.is_none_or(|best| position < best.position()) => {
                    passed_over.push(version.name());
                }
                _ => {}
            }
        }
        let passed_over = (!passed_over.is_empty())
            .then(|| abridged(&listed(&passed_over, "and"), 300).into_owned());
        let Some(best) = best else {
            return Err(FetchError::NoSuchType(self.unknown(
                &typed,
                &name,
                passed_over,
            )));
        };
        let warning = passed_over.map(|unread| {
            format!("`{typed}` is taken as `{best}`, though {unread} could not be read")
        });
        Ok(Resolved {
            resource: best.resource_type(),
            warning,
        })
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
            .map(|(position, _)| (position, self.versions[position].name()))
            .collect();
        let mut lookups = futures::stream::iter(unread)
            .map(async |(position, version)| {
                (position, catalogue::resources(connection, &version).await)
            })
            .buffer_unordered(LOOKUPS_AT_ONCE);
        let mut end_of_grace = None;
        loop {
            let best = name.best_match(&self.versions);
            let strongest = self.awaited(name, best).map(|(_, bearing)| bearing).max();
            let next = match strongest {
                None => None,
                Some(Bearing::Slight) if best.is_some() => {
                    let end = *end_of_grace.get_or_insert(Instant::now() + GRACE);
                    timeout_at(end, lookups.next()).await.unwrap_or(None)
                }
                Some(_) => lookups.next().await,
            };
            let Some((position, answer)) = next else {
                return;
            };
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
    fn awaited(
        &self,
        name: &TypeName,
        best: Option<Match<'_>>,
    ) -> impl Iterator<Item = (usize, Bearing)> {
        self.versions
            .iter()
            .enumerate()
            .filter(|(_, version)| matches!(version.reading, Reading::Due))
            .map(move |(position, version)| (position, name.bearing(version, position, best)))
            .filter(|&(_, bearing)| bearing != Bearing::None)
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

    fn unknown(&self, typed: &str, name: &TypeName, unread: Option<String>) -> Error {
        let help = match (self.similar(name), unread) {
            (Some(similar), _) => format!("did you mean `{similar}`?"),
            (None, Some(unread)) => format!("it may be in {unread}, which could not be read"),
            (None, None) => "`kubectl api-resources` lists the types".to_owned(),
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
