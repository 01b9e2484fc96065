//! Matches a type as it was typed against the server's resources.

use std::fmt;

use jobcond::kinds;

use super::catalogue::{ApiVersion, Reading, Resource};
use crate::cluster::live::resource::ResourceType;
use crate::cluster::origin::is_singular_or_plural;
use crate::cluster::target::ObjectType;

/// `NAME`, `NAME.GROUP` or `NAME.VERSION.GROUP`, in lower case.
pub(super) struct TypeName {
    resource: String,
    /// What follows the first dot.
    qualifier: String,
    /// Whether they are a kind and its whole group, which may be the core one.
    is_exact: bool,
}

/// The least is the best: a whole group beats the start of one, a full name beats a short one, and
/// then the server's order decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_by_prefix: bool,
    is_by_short_name: bool,
    position: usize,
}

/// A resource that has the name. `Display` gives a name that only it has.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    rank: Rank,
    version: &'a ApiVersion,
    resource: &'a Resource,
}

/// How far the answer rests on an API version that has not been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearing {
    None,
    /// It is worth asking, but nothing suggests that it has the type.
    Slight,
    /// Any answer without it would be a guess.
    Decisive,
}

impl TypeName {
    pub(super) fn of(type_: &ObjectType) -> Self {
        match type_ {
            ObjectType::Typed(typed) => Self::new(typed),
            ObjectType::Kind { group, kind } => Self::of_kind(group, kind),
        }
    }

    fn new(typed: &str) -> Self {
        let lower_case = typed.to_ascii_lowercase();
        let (resource, qualifier) = lower_case.split_once('.').unwrap_or((&lower_case, ""));
        Self {
            resource: resource.to_owned(),
            qualifier: qualifier.to_owned(),
            is_exact: false,
        }
    }

    fn of_kind(group: &str, kind: &str) -> Self {
        Self {
            resource: kind.to_ascii_lowercase(),
            qualifier: group.to_owned(),
            is_exact: true,
        }
    }

    pub(super) fn resource(&self) -> &str {
        &self.resource
    }

    pub(super) fn fits(&self, version: &ApiVersion) -> bool {
        self.fits_exactly(version) || (!self.is_exact && version.group.starts_with(&self.qualifier))
    }

    fn fits_exactly(&self, version: &ApiVersion) -> bool {
        if self.is_exact {
            return self.qualifier == version.group;
        }
        self.qualifier.is_empty()
            || self.qualifier == version.group
            || self.qualifier.split_once('.') == Some((&version.version, &version.group))
    }

    /// The best of the API versions that have been read.
    pub(super) fn best_match<'a>(&self, versions: &'a [ApiVersion]) -> Option<Match<'a>> {
        versions
            .iter()
            .enumerate()
            .filter(|(_, version)| matches!(version.reading, Reading::Done))
            .filter_map(|(position, version)| self.match_in(version, position))
            .min_by_key(|found| found.rank)
    }

    fn match_in<'a>(&self, version: &'a ApiVersion, position: usize) -> Option<Match<'a>> {
        if !self.fits(version) {
            return None;
        }
        let matches = version.resources.iter().filter_map(|resource| {
            let is_kind = resource.kind.eq_ignore_ascii_case(&self.resource);
            if self.is_exact && !is_kind {
                return None;
            }
            let is_full_name = is_kind
                || resource.name == self.resource
                || resource.singular_name == self.resource;
            let rank = self.rank(version, position, !is_full_name);
            (is_full_name || resource.short_names.contains(&self.resource)).then_some(Match {
                rank,
                version,
                resource,
            })
        });
        matches.min_by_key(|found| found.rank)
    }

    fn rank(&self, version: &ApiVersion, position: usize, is_by_short_name: bool) -> Rank {
        Rank {
            is_by_prefix: !self.fits_exactly(version),
            is_by_short_name,
            position,
        }
    }

    /// `best` is the best match so far.
    pub(super) fn bearing(
        &self,
        version: &ApiVersion,
        position: usize,
        best: Option<Match<'_>>,
    ) -> Bearing {
        let beats_best = |rank| best.is_none_or(|best| rank < best.rank);
        if matches!(version.reading, Reading::Done)
            || !self.fits(version)
            || !beats_best(self.rank(version, position, false))
        {
            return Bearing::None;
        }
        let is_named = !self.qualifier.is_empty() && self.fits_exactly(version);
        let last_known = self.match_in(version, position);
        if is_named
            || version.group.is_empty()
            || last_known.is_some_and(|found| beats_best(found.rank))
            || self.is_known_kind_of(&version.group)
        {
            return Bearing::Decisive;
        }
        // It last had other types, or it serves metrics, which is the add-on that is most often down.
        if !version.resources.is_empty() || is_metrics(&version.group) {
            return Bearing::None;
        }
        match best {
            None => Bearing::Slight,
            Some(best) if best.is_kubernetes_own() && !best.rank.is_by_short_name => Bearing::None,
            // Nobody who writes `deploy` or `po` means an add-on's type.
            Some(best) if best.is_kubernetes_own() => Bearing::Slight,
            // A version that is not preferred has no other meaning for its own group's short name.
            Some(best) if version.group == best.version.group && position > best.rank.position => {
                Bearing::None
            }
            Some(_) => Bearing::Decisive,
        }
    }

    /// Whether the name is the singular or the plural of a built-in kind of this group.
    fn is_known_kind_of(&self, group: &str) -> bool {
        kinds::all()
            .any(|kind| kind.group() == group && is_singular_or_plural(&self.resource, kind.name()))
    }
}

fn is_metrics(group: &str) -> bool {
    group == "metrics.k8s.io" || group.ends_with(".metrics.k8s.io")
}

impl Match<'_> {
    pub(super) fn resource_type(&self) -> ResourceType {
        ResourceType {
            api_version: self.version.name(),
            kind: self.resource.kind.clone(),
            plural: self.resource.name.clone(),
            is_namespaced: self.resource.is_namespaced,
            has_status_subresource: self.resource.has_status_subresource,
            is_metadata_only: false,
        }
    }

    /// A custom resource's group must have a dot.
    fn is_kubernetes_own(&self) -> bool {
        !self.version.group.contains('.')
    }
}

impl fmt::Display for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ApiVersion { group, version, .. } = self.version;
        write!(f, "{}.{version}.{group}", self.resource.name)
    }
}
