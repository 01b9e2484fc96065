//! The part that needs the `kube` feature.

mod config;
mod connection;
mod discovery;
mod follow;
mod list;

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, SyncSender};

use futures::{StreamExt, TryStreamExt};
use kube::api::GetParams;
use kube::core::Selector;

use super::target::{Choice, check_name};
use super::{Args, Target, Update, error};
use crate::cli::input::member;
use crate::error::Result;
use crate::options::Limits;
use connection::{Connection, Fault};
use discovery::Resource;
use follow::Follower;
use list::Query;

/// A full queue holds the watches back, so that memory stays flat.
const QUEUED_UPDATES: usize = 16;

/// How many requests go out at once.
const CONCURRENCY: usize = 8;

/// Watches on a thread of its own, so that nothing it waits for can delay a timeout.
///
/// With `is_patient` an outage of any length is sat out.
pub(in crate::cli) fn watch(
    args: &Args,
    targets: Vec<Target>,
    is_patient: bool,
    limits: &Limits,
) -> Result<Receiver<Update>> {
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
    args: &Args,
    targets: &[Target],
    is_patient: bool,
    limits: Limits,
    sender: &SyncSender<Update>,
) -> Result<()> {
    let connection = Connection::open(args, limits).await?;
    let mut resources = HashMap::new();
    for Target { type_, .. } in targets {
        if !resources.contains_key(type_) {
            resources.insert(type_, discovery::resolve(&connection, type_).await?);
        }
    }
    let starts = targets.iter().map(|target| {
        Follower::start(
            Query::new(&connection, &resources[&target.type_], &target.choice),
            sender,
        )
    });
    let followers: Vec<_> = futures::stream::iter(starts)
        .buffered(CONCURRENCY)
        .try_collect()
        .await?;

    // A selector over several types need not match objects of each.
    let has_any = followers.iter().any(|follower| !follower.is_empty());
    let is_missing = |follower: &&Follower<'_>| {
        follower.is_empty() && !(has_any && follower.query.has_selector())
    };
    if let Some(missing) = followers.iter().find(is_missing) {
        return Err(missing.query.nothing_found());
    }
    let _ = sender.send(Update::Listed);
    let followers = followers
        .into_iter()
        .filter(|follower| !follower.is_empty());
    futures::future::try_join_all(followers.map(|follower| follower.run(is_patient)))
        .await
        .map(drop)
}

/// Visits the JSON of a Job, and then of each Pod that its selector matches.
pub(in crate::cli) fn fetch_job(
    args: &Args,
    name: &str,
    with_pods: bool,
    limits: &Limits,
    visit: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    check_name(name, "name")?;
    block_on(async {
        let connection = Connection::open(args, *limits).await?;
        let (jobs, choice) = (
            Resource::built_in("batch/v1", "Job", "jobs"),
            Choice::Name(name.to_owned()),
        );
        let query = Query::new(&connection, &jobs, &choice);
        let job = match connection
            .get(query.collection().get(name, &GetParams::default()))
            .await
        {
            Err(Fault::Status { code: 404, .. }) => return Err(query.nothing_found()),
            other => other.map_err(|fault| connection.explain(fault))?,
        };
        visit(&job)?;
        if with_pods {
            let (pods, choice) = (
                Resource::built_in("v1", "Pod", "pods"),
                Choice::Labels(pod_selector(&job)?),
            );
            let listed = Query::new(&connection, &pods, &choice)
                .list(&mut |pod| visit(&pod))
                .await;
            listed.map_err(|fault| connection.explain(fault))?;
        }
        Ok(())
    })
}

fn pod_selector(job: &[u8]) -> Result<String> {
    use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

    let json = member(job, "spec")
        .and_then(|spec| member(spec, "selector"))
        .unwrap_or_default();
    let selector = serde_json::Deserializer::from_slice(json)
        .into_iter::<LabelSelector>()
        .next();
    let selector = selector.and_then(|selector| Selector::try_from(selector.ok()?).ok());
    selector
        .map(|selector| selector.to_string())
        .ok_or_else(|| error("the Job has no valid `spec.selector`"))
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime =
        runtime.map_err(|cause| error(format!("can't start the network runtime: {cause}")))?;
    let result = runtime.block_on(work);
    // Dropping it would wait for a name lookup that is stuck.
    runtime.shutdown_background();
    result
}
