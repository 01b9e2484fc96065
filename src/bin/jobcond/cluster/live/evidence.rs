//! Serves the requests for evidence that come during a watch.

use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
use jobcond::causes;
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::connection::Connection;
use super::discovery::Discovery;
use super::fault::RequestFault;
use super::follow::Follower;
use super::list::ObjectQuery;
use super::listing::Listing;
use super::session::Session;
use super::{log, plan};
use crate::cluster::evidence::{EvidenceEvent, EvidenceRequest};
use crate::cluster::target::Target;
use crate::cluster::workloads::{WatchOptions, WorkloadEvent};

const PAUSE_BEFORE_NEXT_LIST: Duration = Duration::from_secs(5);

pub(super) struct Runner<'a> {
    pub(super) connection: &'a Connection,
    pub(super) discovery: Mutex<Discovery>,
    pub(super) report: &'a dyn Fn(EvidenceEvent),
}

impl Runner<'_> {
    pub(super) async fn run(&self, requests: UnboundedReceiver<EvidenceRequest>) {
        let run_one = async |request| match request {
            EvidenceRequest::Watch(wanted) => self.watch(wanted).await,
            EvidenceRequest::Log(wanted) => {
                let log = log::read(self.connection, &wanted).await;
                (self.report)(EvidenceEvent::Log(wanted, log));
            }
        };
        requests.for_each_concurrent(None, run_one).await;
    }

    async fn watch(&self, wanted: causes::Listing) {
        let targets = &[Target::from(&wanted)];
        let types = {
            let mut discovery = self.discovery.lock().await;
            plan::resolve(self.connection, &mut discovery, targets).await
        };
        let Some(query) = plan::queries(self.connection, targets, &types.resources).pop() else {
            if let Some(error) = types.errors.into_iter().next() {
                (self.report)(EvidenceEvent::Unseen(wanted, error));
            }
            return (self.report)(EvidenceEvent::Listed);
        };
        let Some(listing) = self.list(&wanted, query).await else {
            return;
        };

        let pass_on = |event| (self.report)(EvidenceEvent::Watched(event));
        let options = WatchOptions {
            is_patient: true,
            ..WatchOptions::default()
        };
        let mut session = Session::new(&pass_on, options);
        session.polls_if_refused = true;
        let follower = Follower::start(listing, &session);
        if let Err(error) = Follower::run_all(vec![follower], &session).await {
            (self.report)(EvidenceEvent::Ended(wanted, error));
        }
    }

    /// Reports the objects. After a fault that may pass it tries again, but nobody need wait for that.
    async fn list<'q>(
        &self,
        wanted: &causes::Listing,
        query: ObjectQuery<'q>,
    ) -> Option<Listing<'q>> {
        let mut has_failed = false;
        let listing = loop {
            let fault = match Listing::take(query.clone()).await {
                Ok(listing) => break listing,
                Err(fault) => fault,
            };
            let may_pass = fault.is_busy()
                || matches!(
                    fault,
                    RequestFault::Unreachable(_) | RequestFault::Dropped(_)
                );
            if !std::mem::replace(&mut has_failed, true) {
                let error = self.connection.fetch_error(fault);
                (self.report)(EvidenceEvent::Unseen(wanted.clone(), error));
                (self.report)(EvidenceEvent::Listed);
            }
            if !may_pass {
                return None;
            }
            sleep(PAUSE_BEFORE_NEXT_LIST).await;
        };
        for json in listing.json() {
            (self.report)(EvidenceEvent::Watched(WorkloadEvent::Seen(json.to_vec())));
        }
        (self.report)(match has_failed {
            true => EvidenceEvent::Recovered(wanted.clone()),
            false => EvidenceEvent::Listed,
        });
        Some(listing)
    }
}
