//! Starts the feeds of the objects that a wait is for.

use std::collections::BTreeSet;
use std::time::Instant;

use futures::StreamExt;
use jobcond::Error;
use jobcond::text::{abridged, listed};

use super::feed::{Currency, Purpose};
use super::follow::Follower;
use super::list::ObjectQuery;
use super::listing::{self, Listing};
use super::members::Members;
use super::session::Session;
use super::{plan, scope};
use crate::cluster::target::ObjectType;
use crate::cluster::workloads::{Absence, WatchOptions, WatchRequest, WorkloadEvent};

const MOST_ABSENT_NAMED: usize = 10;

/// It returns only to give up, or if there is nothing to follow.
pub(super) async fn follow(session: &Session, request: &WatchRequest) -> Result<(), Error> {
    let (connection, options) = (&session.connection, request.options);
    session.discover().await?;
    let mut discovery = session.discovery.lock().await;
    let targets = scope::targets(&mut discovery, request, session).await;
    let resources = scope::resources(&mut discovery, &targets, request, session).await?;
    drop(discovery);

    let queries = plan::queries(connection, &targets, &resources);
    let (listings, all_members) = list_all(queries, session, options).await?;
    if options.absence == Absence::Mistake {
        check_found(&listings, options)?;
    }
    let mut followers = Vec::new();
    for (listing, mut members) in listings.into_iter().zip(all_members) {
        members.tell_of_absent(options.absence);
        followers.push(Follower::new(members, Some(listing.version)).run());
    }
    session.send(WorkloadEvent::Listed);
    futures::future::try_join_all(followers).await.map(drop)
}

/// Passes the objects on. A fault at this point is not sat out, as it is likely a mistake.
async fn list_all<'a>(
    queries: Vec<ObjectQuery<'a>>,
    session: &'a Session,
    options: WatchOptions,
) -> Result<(Vec<Listing<'a>>, Vec<Members<'a>>), Error> {
    let started = Instant::now();
    let mut lists = Listing::take_all(queries);
    let (mut listings, mut all_members) = (Vec::new(), Vec::new());
    let mut refusal = None;
    let mut refused = BTreeSet::new();
    while let Some(result) = lists.next().await {
        let listing = match result {
            Ok(listing) => listing,
            Err((query, fault)) if fault.is_not_found() && options.absence == Absence::Gone => {
                Listing::empty(query)
            }
            // One error names every type that the role lacks.
            Err((query, fault)) if fault.is_forbidden() && options.is_release => {
                refused.insert(query.resource.skip_option());
                refusal.get_or_insert_with(|| query.connection.explain(fault));
                continue;
            }
            Err((query, fault)) => return Err(query.connection.explain(fault)),
        };
        let resource = listing.query.resource;
        let type_ = ObjectType::of_kind(resource.group(), &resource.kind);
        let feed = session.add_feed(Purpose::Wait(options), type_);
        feed.currency.replace(Currency::Current);
        feed.listed_at.set(Some(started));
        let mut members = Members::new(listing.query.clone(), session, feed);
        for json in listing.json() {
            members.adopt(json);
        }
        listings.push(listing);
        all_members.push(members);
    }
    match refusal {
        Some(error) => Err(listing::with_way_past_refusal(error, refused)),
        None => Ok((listings, all_members)),
    }
}

fn check_found(listings: &[Listing<'_>], options: WatchOptions) -> Result<(), Error> {
    let not_found = listing::not_found(listings).next();
    let Some(error) = not_found.or_else(|| listing::no_match(listings)) else {
        return Ok(());
    };
    let absent = listings
        .iter()
        .flat_map(|it| it.absent().map(|key| it.query.describe(key)));
    let mut others: Vec<_> = absent.skip(1).collect();
    if let Some(more @ 1..) = others.len().checked_sub(MOST_ABSENT_NAMED) {
        others.truncate(MOST_ABSENT_NAMED);
        others.push(format!("{more} more"));
    }
    let mut message = error.message().to_owned();
    if !others.is_empty() {
        message += &format!(
            "; also missing: {}",
            abridged(&listed(&others, "and"), 2000)
        );
    }
    let mut help = Vec::from_iter(error.help());
    help.push("`--create` waits for objects that don't exist yet");
    if options.is_release {
        help.push("`--skip TYPE/NAME` leaves one out");
    }
    Err(Error::new(error.kind(), message).with_help(help.join("; ")))
}
