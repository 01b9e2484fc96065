//! Starts a watch for each target, and passes their news on through one queue.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, SyncSender};

use futures::{StreamExt, TryStreamExt};
use jobcond::{Error, Limits};

use super::connection::{CONCURRENCY, Connection};
use super::discovery;
use super::follow::Follower;
use super::list::ObjectQuery;
use super::runtime::block_on;
use crate::cluster::args::ClusterArgs;
use crate::cluster::target::WatchTarget;
use crate::cluster::update::Update;

/// A full queue holds the watches back, so that memory stays flat.
const QUEUED_UPDATES: usize = 16;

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
        if let Err(error) = block_on(watch_all(&args, &targets, is_patient, limits, &sender)) {
            let _ = sender.send(Update::Failed(error));
        }
    });
    Ok(receiver)
}

async fn watch_all(
    args: &ClusterArgs,
    targets: &[WatchTarget],
    is_patient: bool,
    limits: Limits,
    sender: &SyncSender<Update>,
) -> Result<(), Error> {
    let connection = Connection::open(args, limits).await?;
    let mut resources = HashMap::new();
    for WatchTarget { type_, .. } in targets {
        if !resources.contains_key(type_) {
            resources.insert(type_, discovery::resolve(&connection, type_).await?);
        }
    }
    let starts = targets.iter().map(|target| {
        let query = ObjectQuery::new(&connection, &resources[&target.type_], &target.selection);
        Follower::start(query, sender)
    });
    let mut followers: Vec<_> = futures::stream::iter(starts)
        .buffered(CONCURRENCY)
        .try_collect()
        .await?;

    check_found(&followers)?;
    let _ = sender.send(Update::Listed);
    followers.retain(|follower| !follower.is_empty());
    let watches = followers
        .into_iter()
        .map(|follower| follower.run(is_patient));
    futures::future::try_join_all(watches).await?;
    Ok(())
}

/// Each name must exist, but a selector over several types need not match objects of each.
fn check_found(followers: &[Follower<'_>]) -> Result<(), Error> {
    let has_any = followers.iter().any(|follower| !follower.is_empty());
    for follower in followers {
        let may_be_empty = has_any && follower.query.has_selector();
        if follower.is_empty() && !may_be_empty {
            return Err(follower.query.nothing_found());
        }
    }
    Ok(())
}
