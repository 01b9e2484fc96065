//! Starts the watches for the targets, and passes their news on through one queue.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};

use futures::{StreamExt, TryStreamExt};
use jobcond::{Error, Limits};

use super::connection::Connection;
use super::discovery::Discovery;
use super::fault::RequestFault;
use super::follow::Follower;
use super::list::ObjectQuery;
use super::resource::ResourceType;
use super::runtime::block_on;
use super::session::Session;
use crate::cluster::args::ClusterArgs;
use crate::cluster::target::{ObjectSelection, WatchTarget};
use crate::cluster::update::Update;

/// A full queue holds the watches back, so that memory stays flat.
const QUEUED_UPDATES: usize = 16;

const LISTS_AT_ONCE: usize = 8;

/// More names of one type share a watch. That reads the whole namespace, which a few aren't worth.
const MOST_SEPARATE_NAMES: usize = 8;

/// Watches on a thread of its own, so that nothing it waits for can delay a timeout.
///
/// With `is_patient` an outage of any length is sat out.
pub(crate) fn watch(
    args: &ClusterArgs,
    targets: Vec<WatchTarget>,
    is_patient: bool,
    limits: &Limits,
) -> Result<Receiver<Update>, Error> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_UPDATES);
    let (args, limits) = (args.clone(), *limits);
    std::thread::spawn(move || {
        let session = Session::new(sender, is_patient);
        if let Err(error) = block_on(watch_all(&args, &targets, limits, &session)) {
            session.send(Update::Failed(error));
        }
    });
    Ok(receiver)
}

async fn watch_all(
    args: &ClusterArgs,
    targets: &[WatchTarget],
    limits: Limits,
    session: &Session,
) -> Result<(), Error> {
    let connection = Connection::open(args, limits)?;
    let resources = resolve(&connection, targets, session).await?;
    let starts = queries(&connection, targets, &resources)
        .into_iter()
        .map(|query| start(query, session));
    let mut starts = futures::stream::iter(starts).buffered(LISTS_AT_ONCE);
    let mut followers = Vec::new();
    while let Some(started) = starts.next().await {
        for follower in started.map_err(|fault| connection.explain(fault))? {
            follower.announce();
            followers.push(follower);
        }
    }
    check_found(&followers)?;
    session.send(Update::Listed);
    followers.retain(|follower| !follower.is_empty());
    Follower::run_all(followers, session).await
}

/// The resource for each type, as it was typed.
async fn resolve<'t>(
    connection: &Connection,
    targets: &'t [WatchTarget],
    session: &Session,
) -> Result<HashMap<&'t str, ResourceType>, Error> {
    let mut discovery = Discovery::start(connection).await?;
    let mut resources = HashMap::new();
    for WatchTarget { type_, .. } in targets {
        if !resources.contains_key(type_.as_str()) {
            let resolved = discovery.resolve(type_).await?;
            if let Some(warning) = resolved.warning {
                session.send(Update::Warning(warning));
            }
            resources.insert(type_.as_str(), resolved.resource);
        }
    }
    Ok(resources)
}

/// A query for each target, except that many names of one type share one.
fn queries<'a>(
    connection: &'a Connection,
    targets: &[WatchTarget],
    resources: &'a HashMap<&str, ResourceType>,
) -> Vec<ObjectQuery<'a>> {
    let resource_of = |target: &WatchTarget| &resources[target.type_.as_str()];
    let mut shared: HashMap<&ResourceType, Vec<String>> = HashMap::new();
    for target in targets {
        if let ObjectSelection::Names(names) = &target.selection {
            let all = shared.entry(resource_of(target)).or_default();
            all.extend_from_slice(names);
        }
    }
    shared.retain(|_, names| names.len() > MOST_SEPARATE_NAMES);
    let queries = targets.iter().filter_map(|target| {
        let resource = resource_of(target);
        let selection = match shared.get_mut(resource) {
            None => target.selection.clone(),
            // An earlier target has taken them.
            Some(names) if names.is_empty() => return None,
            Some(names) => ObjectSelection::Names(std::mem::take(names)),
        };
        Some(ObjectQuery::new(connection, resource, selection))
    });
    queries.collect()
}

/// A role may grant objects by name only, and then each needs a follower of its own.
async fn start<'a>(
    query: ObjectQuery<'a>,
    session: &'a Session,
) -> Result<Vec<Follower<'a>>, RequestFault> {
    let started = Follower::start(query.clone(), session).await;
    match (started, &query.selection) {
        (Err(fault), ObjectSelection::Names(names))
            if fault.is_forbidden() && query.is_shared() =>
        {
            let starts = names
                .iter()
                .map(|name| Follower::start(query.narrowed_to(name.clone()), session));
            let starts = futures::stream::iter(starts).buffered(LISTS_AT_ONCE);
            starts.try_collect().await
        }
        (started, _) => Ok(vec![started?]),
    }
}

/// Each name must exist, but a selector over several types need not match objects of each.
fn check_found(followers: &[Follower<'_>]) -> Result<(), Error> {
    let has_any = followers.iter().any(|follower| !follower.is_empty());
    for follower in followers {
        match &follower.query.selection {
            ObjectSelection::Names(names) => {
                if let Some(name) = names.iter().find(|name| !follower.has(name)) {
                    return Err(follower.query.not_found(name));
                }
            }
            ObjectSelection::Labels(_) if has_any => {}
            ObjectSelection::Labels(selector) => return Err(follower.query.no_match(selector)),
        }
    }
    Ok(())
}
