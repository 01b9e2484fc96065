//! What in the mirror is current, and making sure of it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use jobcond::causes::ObjectId;
use jobcond::{Diagnosis, Error};

use super::Mirror;
use crate::cluster::live::feed::{Currency, Feed, LossCause, Purpose};
use crate::cluster::target::ObjectType;
use crate::output::Console;

impl Mirror {
    /// Up to when the Pods are known, if anything is.
    pub(super) fn time_of_evidence(&self) -> Option<SystemTime> {
        let feeds = self.feeds();
        let mut workloads = feeds.iter().filter(|it| it.has_workloads());
        workloads.find(|it| it.is_working())?;
        let mut time = self.options.now();
        let is_of_pods = |feed: &Feed| feed.listing().is_some_and(|it| it.kind == "Pod");
        for feed in feeds.iter().filter(|it| is_of_pods(it)) {
            match *feed.currency.borrow() {
                Currency::Current => {}
                Currency::Polled(at) => {
                    time = time.min(self.options.now().checked_sub(at.elapsed())?);
                }
                _ if feed.listed_at.get().is_none() => {}
                _ => return None,
            }
        }
        Some(time)
    }

    /// Whether a List of evidence is under way.
    pub(crate) fn is_gathering(&self) -> bool {
        let is_of_evidence = |feed: &Rc<Feed>| feed.listing().is_some() && is_on_its_way(feed);
        self.feeds().iter().any(is_of_evidence)
    }

    /// Whether any List is.
    pub(crate) fn is_listing(&self) -> bool {
        self.feeds().iter().any(|it| is_on_its_way(it))
    }

    /// Whether the workloads that can be listed have been, and there are any such or none is lost.
    pub(crate) fn has_listed_workloads(&self) -> bool {
        let feeds = self.feeds();
        let workloads = || feeds.iter().filter(|it| it.has_workloads());
        !workloads().any(|it| is_on_its_way(it))
            && (workloads().any(|it| it.is_working()) || self.outage().is_none())
    }

    /// Warns of the feeds that have been lost, and says when they are back.
    pub(crate) fn tell_troubles(&mut self, is_last: bool, console: &mut Console) {
        let feeds = self.session.feeds.borrow();
        self.troubles.tell(&feeds, is_last, console);
    }

    /// Why a change to the workloads may be going unseen.
    pub(crate) fn outage(&self) -> Option<Error> {
        let feeds = self.feeds();
        let mut workloads = feeds.iter().filter(|it| it.has_workloads());
        workloads.find_map(|it| Some(it.loss()?.error))
    }

    /// The server's objection to the workloads that were asked for: to a type that was named, or to all.
    pub(crate) fn refusal(&self) -> Option<Error> {
        let feeds = self.feeds();
        let workloads = || feeds.iter().filter(|it| it.has_workloads());
        let sees_any = workloads().any(|it| it.is_working());
        workloads().find_map(|feed| {
            let loss = feed.loss().filter(|_| feed.listed_at.get().is_none())?;
            let is_refusal = matches!(loss.cause, LossCause::Forbidden | LossCause::Refused);
            (is_refusal && (is_named(feed) || !sees_any)).then_some(loss.error)
        })
    }

    /// Whether each group and kind is current. One that the cluster lacks is here only if it was named.
    pub(crate) fn types(&self) -> BTreeMap<(String, String), bool> {
        let mut types = BTreeMap::new();
        let mut never_listed = Vec::new();
        for feed in self.feeds().iter() {
            if feed.listed_at.get().is_some() {
                let is_current = feed.is_working() && feed.lack().is_none();
                *types.entry(feed.group_and_kind()).or_insert(true) &= is_current;
            } else if is_named(feed) || feed.loss().is_some() {
                never_listed.push(feed.group_and_kind());
            }
        }
        // A role that grants one namespace's Events is no worse for refusing those of the Nodes.
        for type_ in never_listed {
            types.entry(type_).or_insert(false);
        }
        types
    }

    /// Has the workloads listed again. A lone watch that runs straight on from its List has just shown
    /// that it is current. Of several, any may be behind the others, or have died unnoticed.
    pub(crate) fn confirm_workloads(&self) {
        let feeds = self.feeds();
        let workloads: Vec<_> = feeds.iter().filter(|it| it.has_workloads()).collect();
        match workloads[..] {
            [lone] if lone.is_working() && !lone.may_lag.get() => {
                self.session.on_news.notify_one();
            }
            _ => workloads.iter().for_each(|it| it.ask_to_list()),
        }
    }

    /// Has everything listed again whose last List began before this time.
    pub(crate) fn confirm_all(&self, since: Instant) {
        for feed in self.feeds().iter() {
            if feed.listed_at.get().is_some_and(|it| it < since) {
                feed.ask_to_list();
            }
        }
    }

    /// Whether the Lists that were asked for have come. One of evidence may have failed instead.
    pub(crate) fn is_confirmed(&self) -> bool {
        !self.feeds().iter().any(|it| it.owes_list.get())
    }

    /// Likewise, of the workloads alone.
    pub(crate) fn are_workloads_confirmed(&self) -> bool {
        let is_owed = |feed: &Rc<Feed>| feed.has_workloads() && feed.owes_list.get();
        !self.feeds().iter().any(is_owed)
    }

    /// The diagnoses of these workloads on just the types that have been listed since this time.
    pub(crate) fn on_evidence_since(
        &self,
        since: Instant,
        workloads: &[ObjectId],
    ) -> Vec<Diagnosis> {
        let feeds = self.feeds();
        let is_old = |feed: &&Rc<Feed>| feed.listed_at.get().is_some_and(|it| it < since);
        let old: Vec<_> = feeds
            .iter()
            .filter(is_old)
            .map(|it| it.group_and_kind())
            .collect();
        let is_trusted =
            |group: &str, kind: &str| !old.iter().any(|it| it.0 == group && it.1 == kind);
        let now = self.options.now();
        self.monitor().diagnose_among(workloads, is_trusted, now)
    }
}

pub(super) fn is_on_its_way(feed: &Feed) -> bool {
    feed.is(|it| matches!(it, Currency::Starting | Currency::CatchingUp))
}

/// Whether the user named its type.
fn is_named(feed: &Feed) -> bool {
    matches!(&feed.purpose, Purpose::Watch { target, .. } if matches!(target.type_, ObjectType::Typed(_)))
}
