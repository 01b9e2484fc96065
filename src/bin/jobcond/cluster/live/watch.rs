//! Starts the watches for the targets, and passes their news on through one queue.

use std::sync::mpsc::{self, Receiver};

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use jobcond::{Error, Limits};

use super::connection::Connection;
use super::discovery::Discovery;
use super::evidence::Runner;
use super::follow::Follower;
use super::listing::{self, Listing};
use super::plan;
use super::runtime::Runtime;
use super::session::Session;
use crate::cluster::args::ClusterArgs;
use crate::cluster::evidence::{EvidenceEvent, EvidenceRequest, EvidenceRequester};
use crate::cluster::target::Target;
use crate::cluster::workloads::{WatchOptions, WorkloadEvent};

/// A full queue holds the watches back, so that memory stays flat.
const QUEUED_EVENTS: usize = 16;

/// Watches on a thread of its own, so that nothing it waits for can delay a timeout.
/// `report` is told what comes of the requests.
pub(crate) fn watch(
    args: &ClusterArgs,
    targets: Vec<Target>,
    options: WatchOptions,
    limits: &Limits,
    report: impl Fn(EvidenceEvent) + Send + 'static,
) -> Result<(Receiver<WorkloadEvent>, EvidenceRequester), Error> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_EVENTS);
    let (args, limits) = (args.clone(), *limits);
    let (request_sender, requests) = unbounded();
    std::thread::spawn(move || {
        // Nobody listens once the wait is over, and then the process is about to end.
        let send = |event| drop(sender.send(event));
        let session = Session::new(&send, options);
        let work = watch_all(&args, &targets, limits, &session, requests, &report);
        if let Err(error) = Runtime::start().and_then(|runtime| runtime.block_on(work)) {
            session.send(WorkloadEvent::Failed(error));
        }
    });
    let send_request = move |request| drop(request_sender.unbounded_send(request));
    Ok((receiver, Box::new(send_request)))
}

async fn watch_all(
    args: &ClusterArgs,
    targets: &[Target],
    limits: Limits,
    session: &Session<'_>,
    requests: UnboundedReceiver<EvidenceRequest>,
    report: &dyn Fn(EvidenceEvent),
) -> Result<(), Error> {
    let connection = Connection::open(args, limits)?;
    let mut discovery = Discovery::start(&connection).await?;
    let types = plan::resolve(&connection, &mut discovery, targets).await;
    for warning in types.warnings {
        session.send(WorkloadEvent::Warning(warning));
    }
    if let Some(error) = types.errors.into_iter().next() {
        return Err(error.into_error());
    }
    let mut lists = Listing::take_all(plan::queries(&connection, targets, &types.resources));
    let mut listings = Vec::new();
    while let Some(result) = lists.next().await {
        // A fault at this point is not sat out, as it is likely a mistake.
        let listing = result.map_err(|fault| connection.explain(fault))?;
        for json in listing.json() {
            session.send(WorkloadEvent::Seen(json.to_vec()));
        }
        listings.push(listing);
    }
    if !session.options.awaits_creation {
        check_found(&listings)?;
    }
    let followers = listings.into_iter().map(|it| Follower::start(it, session));
    let followers = followers.collect();
    session.send(WorkloadEvent::Listed);
    let runner = Runner {
        connection: &connection,
        discovery: discovery.into(),
        report,
    };
    tokio::select! {
        biased;
        result = Follower::run_all(followers, session) => result,
        () = runner.run(requests) => Ok(()),
    }
}

fn check_found(listings: &[Listing<'_>]) -> Result<(), Error> {
    let not_found = listing::not_found(listings).next();
    let Some(error) = not_found.or_else(|| listing::no_match(listings)) else {
        return Ok(());
    };
    let mut help = "`--create` waits for objects that don't exist yet".to_owned();
    if let Some(other_help) = error.help() {
        help = format!("{other_help}; {help}");
    }
    Err(error.with_help(help))
}
