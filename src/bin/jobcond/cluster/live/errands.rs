//! Runs the errands of a watch.

use std::slice;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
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
use crate::cluster::errand::{Errand, Outcome};
use crate::cluster::fetched::Gap;
use crate::cluster::target::Target;
use crate::cluster::update::{Update, WatchOptions};

const PAUSE_BEFORE_NEXT_LIST: Duration = Duration::from_secs(5);

pub(super) struct Runner<'a> {
    pub(super) connection: &'a Connection,
    pub(super) discovery: Mutex<Discovery>,
    pub(super) report: &'a dyn Fn(Outcome),
}

impl Runner<'_> {
    pub(super) async fn run(&self, errands: UnboundedReceiver<Errand>) {
        let run_one = async |errand| match errand {
            Errand::Watch(target) => self.watch(target).await,
            Errand::Log(request) => {
                let log = log::read(self.connection, &request).await;
                (self.report)(Outcome::Log(request, log));
            }
        };
        errands.for_each_concurrent(None, run_one).await;
    }

    async fn watch(&self, target: Target) {
        let targets = slice::from_ref(&target);
        let types = {
            let mut discovery = self.discovery.lock().await;
            plan::resolve(self.connection, &mut discovery, targets).await
        };
        let Some(query) = plan::queries(self.connection, targets, &types.resources).pop() else {
            if let Some(Gap::Failed(error)) = types.gaps.into_iter().next() {
                (self.report)(Outcome::Unseen(target.clone(), error));
            }
            return (self.report)(Outcome::Listed);
        };
        let Some(listing) = self.list(&target, query).await else {
            return;
        };

        let pass_on = |update| match update {
            Update::Seen(json) => (self.report)(Outcome::Seen(json)),
            Update::Gone { json, .. } => (self.report)(Outcome::Gone(json)),
            Update::Lost(_) => (self.report)(Outcome::Lost),
            Update::Restored => (self.report)(Outcome::Restored),
            _ => {}
        };
        let options = WatchOptions {
            is_patient: true,
            awaits_creation: true,
        };
        let session = Session::new(&pass_on, options).polling_if_refused();
        let follower = Follower::start(listing, &session);
        if let Err(error) = Follower::run_all(vec![follower], &session).await {
            (self.report)(Outcome::Ended(target.clone(), error));
        }
    }

    /// Reports the objects. After a fault that may pass it tries again, but nobody need wait for that.
    async fn list<'q>(&self, target: &Target, query: ObjectQuery<'q>) -> Option<Listing<'q>> {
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
                let error = self.connection.explain(fault);
                (self.report)(Outcome::Unseen(target.clone(), error));
                (self.report)(Outcome::Listed);
            }
            if !may_pass {
                return None;
            }
            sleep(PAUSE_BEFORE_NEXT_LIST).await;
        };
        for json in listing.json() {
            (self.report)(Outcome::Seen(json.to_vec()));
        }
        if !has_failed {
            (self.report)(Outcome::Listed);
        }
        Some(listing)
    }
}
