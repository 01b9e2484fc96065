//! Settles what a wait is to watch: which objects, and how much of each.

use std::collections::{BTreeSet, HashMap, HashSet};

use jobcond::Error;
use jobcond::text::abridged;
use jobcond::track::Need;

use super::connection::Connection;
use super::discovery::Discovery;
use super::resource::ResourceType;
use super::session::Session;
use super::{plan, schema};
use crate::cluster::fetched::FetchError;
use crate::cluster::skip::Skip;
use crate::cluster::target::{Namespace, ObjectSelection, ObjectType, Target};
use crate::cluster::workloads::{Absence, WatchRequest, WorkloadEvent};

/// The request's targets, but for those that are skipped, and those whose type is gone.
pub(super) async fn targets(
    discovery: &mut Discovery,
    request: &WatchRequest,
    session: &Session,
) -> Vec<Target> {
    let connection = &session.connection;
    let mut targets = request.targets.clone();
    if !request.skips.is_empty() {
        let kinds = kinds_of(connection, discovery, &request.targets).await;
        let mut skips = request.skips.clone();
        for skip in &mut skips {
            look_up(connection, discovery, skip, &kinds).await;
        }
        let left_out = leave_out(&mut targets, &skips, &kinds, session);
        session.send(WorkloadEvent::Skipping { skips, left_out });
    }
    if request.options.absence == Absence::Gone {
        let (mut asked, mut gone) = (HashSet::new(), HashSet::new());
        for Target { type_, .. } in &targets {
            if asked.insert(type_) && discovery.surely_lacks(connection, type_).await {
                gone.insert(type_.clone());
                session.send(WorkloadEvent::Warning(format!(
                    "the cluster has no resource type `{type_}`, so its objects count as gone"
                )));
            }
        }
        targets.retain(|it| !gone.contains(&it.type_));
    }
    targets
}

/// The group and kind of each type.
type Kinds<'t> = HashMap<&'t ObjectType, (String, String)>;

/// A manifest's type may be one that the cluster lacks, and be skipped for that very reason.
async fn kinds_of<'t>(
    connection: &Connection,
    discovery: &mut Discovery,
    targets: &'t [Target],
) -> Kinds<'t> {
    let mut kinds = Kinds::new();
    for Target { type_, .. } in targets {
        if !kinds.contains_key(type_)
            && let Some(kind) = kind_of(connection, discovery, type_).await
        {
            kinds.insert(type_, kind);
        }
    }
    kinds
}

async fn kind_of(
    connection: &Connection,
    discovery: &mut Discovery,
    type_: &ObjectType,
) -> Option<(String, String)> {
    if let ObjectType::Kind { group, kind } = type_ {
        return Some((group.clone(), kind.clone()));
    }
    let resource = discovery.resolve(connection, type_).await.ok()?;
    Some((resource.group().to_owned(), resource.kind))
}

/// The server's reading of the type counts if that is among the types to wait for.
async fn look_up(
    connection: &Connection,
    discovery: &mut Discovery,
    skip: &mut Skip,
    kinds: &Kinds<'_>,
) {
    let typed = ObjectType::Typed(skip.type_.clone());
    let meant = kind_of(connection, discovery, &typed).await;
    skip.meant = meant.filter(|meant| kinds.values().any(|it| it == meant));
}

/// Names what it has taken out of `targets`, and warns of each skip that can't leave anything out.
fn leave_out(
    targets: &mut Vec<Target>,
    skips: &[Skip],
    kinds: &Kinds<'_>,
    session: &Session,
) -> Vec<String> {
    let covers = |skip: &Skip, target: &Target| {
        let kind = kinds.get(&target.type_);
        kind.is_some_and(|(group, kind)| skip.covers(group, kind, target.name()))
    };
    for skip in skips {
        let may_select = |target: &Target| {
            let kind = kinds.get(&target.type_).filter(|_| target.name().is_none());
            kind.is_some_and(|(group, kind)| skip.is_of_kind(group, kind))
        };
        if !skip.is_used && !targets.iter().any(|it| covers(skip, it) || may_select(it)) {
            let warning = format!("`--skip {skip}` matches nothing that is waited for");
            session.send(WorkloadEvent::Warning(warning));
        }
    }
    let skipped = targets.extract_if(.., |target| skips.iter().any(|skip| covers(skip, target)));
    let titles = skipped.map(|target| {
        let kind = abridged(&kinds[&target.type_].1, 60);
        match (&target.namespace, &target.selection) {
            (Namespace::Named(namespace), ObjectSelection::Name(name)) => {
                format!("{kind} {namespace}/{name}")
            }
            (_, ObjectSelection::Name(name)) => format!("{kind} {name}"),
            _ => format!("every {kind}"),
        }
    });
    Vec::from_iter(titles.collect::<BTreeSet<_>>())
}

/// The resource of each target's type, marked if its metadata is all that is needed.
pub(super) async fn resources<'t>(
    discovery: &mut Discovery,
    targets: &'t [Target],
    request: &WatchRequest,
    session: &Session,
) -> Result<HashMap<&'t ObjectType, ResourceType>, Error> {
    let (connection, needs) = (&session.connection, &request.needs);
    let mut types = plan::resolve(connection, discovery, targets).await;
    match types.errors.into_iter().next() {
        Some(FetchError::NoSuchType(error)) if request.options.is_release => {
            let help = format!(
                "{}; `--skip TYPE` leaves one out",
                error.help().unwrap_or_default()
            );
            return Err(error.with_help(help));
        }
        Some(error) => return Err(error.into_error()),
        None => {}
    }

    let in_doubt = types.resources.iter();
    let in_doubt = in_doubt.filter(|(type_, _)| needs.get(type_) == Some(&Need::VerdictIfStatus));
    let statusless = schema::statusless(connection, in_doubt.map(|it| it.1)).await;
    let statusless: Vec<_> = statusless.into_iter().cloned().collect();
    for (type_, resource) in &mut types.resources {
        let is_statusless = statusless.contains(resource);
        if is_statusless && let ObjectType::Kind { group, kind } = (*type_).clone() {
            session.send(WorkloadEvent::Statusless { group, kind });
        }
        resource.is_metadata_only = match request.options.absence {
            // What holds a Namespace is in its spec and its status.
            Absence::Gone => (resource.group(), &*resource.kind) != ("", "Namespace"),
            _ => is_statusless || needs.get(type_) == Some(&Need::Existence),
        };
    }
    Ok(types.resources)
}
