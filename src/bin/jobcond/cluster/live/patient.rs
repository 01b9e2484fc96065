//! Runs a feed that no fault ends, and whose type may be installed later or removed.

use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond::Error;
use jobcond::diagnosis::Interest;
use tokio::time::sleep_until;

use super::discovery::Discovery;
use super::feed::{Currency, Feed, LossCause, Purpose};
use super::follow::Follower;
use super::members::Members;
use super::plan;
use super::resource::ResourceType;
use super::session::Session;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::{Namespace, ObjectSelection, ObjectType, Target};
use crate::cluster::workloads::WorkloadEvent;

/// How often the server is asked for its types while one is missing.
const BETWEEN_DISCOVERIES: Duration = Duration::from_secs(5);

/// Starts a feed of evidence, unless one of the workloads' has its objects.
pub(super) fn start_evidence(session: &Rc<Session>, listing: jobcond::causes::Listing) {
    let wanted = Target::from(&listing);
    let own_namespace = Namespace::Named(session.connection.namespace.clone());
    let covers = |feed: &Rc<Feed>| match &feed.purpose {
        Purpose::Watch { target, .. } => {
            let is_as_wide = match &target.namespace {
                Namespace::All => true,
                Namespace::Default => wanted.namespace == own_namespace,
                named => wanted.namespace == *named,
            };
            let has_all = target.selection == ObjectSelection::All;
            is_as_wide && has_all && *feed.type_.borrow() == wanted.type_ && feed.is_working()
        }
        Purpose::Wait(_) | Purpose::Evidence(_) => false,
    };
    if !session.feeds.borrow().iter().any(covers) {
        let feed = session.add_feed(Purpose::Evidence(listing), wanted.type_.clone());
        tokio::task::spawn_local(run(Rc::clone(session), feed, wanted));
    }
}

pub(super) async fn run(session: Rc<Session>, feed: Rc<Feed>, target: Target) {
    let mut is_first = true;
    loop {
        match resolve(&session, &feed, &target, std::mem::take(&mut is_first)).await {
            Ok(None) => session.set_currency(&feed, Currency::Absent),
            Ok(Some(resource)) if is_out_of_place(&feed, &resource) => {
                return session.remove_feed(&feed);
            }
            Ok(Some(resource)) => follow(&session, &feed, &target, resource).await,
            Err(error) => session.note_loss(&feed, error, LossCause::Other),
        }
        feed.listed_at.set(None);
        feed.owes_list.set(false);
        await_discovery(&session).await;
    }
}

/// `None` if the cluster lacks it. Of a type that the user named, that is told at the first try.
async fn resolve(
    session: &Session,
    feed: &Feed,
    target: &Target,
    is_first: bool,
) -> Result<Option<ResourceType>, Error> {
    if let Some(resource) = plan::known_without_discovery(&target.type_) {
        return Ok(Some(resource));
    }
    let connection = &session.connection;
    let mut discovery = session.discovery.lock().await;
    let is_named = matches!(target.type_, ObjectType::Typed(_));
    if !is_named && discovery.surely_lacks(connection, &target.type_).await {
        return Ok(None);
    }
    match discovery.resolve(connection, &target.type_).await {
        Ok(resource) => Ok(Some(resource)),
        Err(FetchError::NoSuchType(error)) => {
            if is_first && is_named && feed.has_workloads() {
                let help = error.help().map(|it| format!(" ({it})"));
                let (message, help) = (error.message(), help.unwrap_or_default());
                let warning = format!("{message}{help}; it will be watched once it is installed");
                session.send(WorkloadEvent::Warning(warning));
            }
            Ok(None)
        }
        Err(error) => Err(error.into_error()),
    }
}

/// What keeps running and is in no namespace is not among the troubles of one.
fn is_out_of_place(feed: &Feed, resource: &ResourceType) -> bool {
    matches!(&feed.purpose, Purpose::Watch { target, interest: Interest::InTrouble, .. }
        if !resource.is_namespaced && target.namespace != Namespace::All)
}

/// It returns if the type is gone.
async fn follow(session: &Rc<Session>, feed: &Rc<Feed>, target: &Target, resource: ResourceType) {
    feed.type_
        .replace(ObjectType::of_kind(resource.group(), &resource.kind));
    if feed.loss().is_none() {
        session.set_currency(feed, Currency::Starting);
    }
    let query = plan::query(&session.connection, target, &resource);
    if feed.has_workloads() && target.name().is_none() && resource.is_namespaced {
        let (group, kind) = (resource.group(), &resource.kind);
        let namespace = query.namespace.as_deref();
        let listings = (session.monitor.borrow_mut()).expect_kind(group, kind, namespace);
        for listing in listings {
            start_evidence(session, listing);
        }
    }
    let members = Members::new(query, session, Rc::clone(feed));
    if let Err(error) = Follower::new(members, None).run().await {
        session.note_loss(feed, error, LossCause::Other);
    }
}

/// Waits until the server has been asked for its types again. All the feeds that wait share that.
async fn await_discovery(session: &Session) {
    let last = session.discovered_at.get();
    sleep_until((last.unwrap_or_else(Instant::now) + BETWEEN_DISCOVERIES).into()).await;
    let mut discovery = session.discovery.lock().await;
    if session.discovered_at.get() == last {
        // If the server is away, the other feeds say so.
        if let Ok(fresh) = Discovery::start(&session.connection).await {
            *discovery = fresh;
        }
        session.discovered_at.set(Some(Instant::now()));
    }
}
