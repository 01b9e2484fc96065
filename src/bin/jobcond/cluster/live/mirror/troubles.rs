//! Tells of the feeds that are lost, once for each outage.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond::Error;

use crate::cluster::live::feed::{Feed, LossCause, Purpose};
use crate::output::Console;
use crate::why::unseen::{Unseen, cant_see, plurals};

/// A feed that comes and goes is warned of at most this often.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// By then the other feeds have shown whether the whole server is away.
const TIME_TO_SINGLE_OUT: Duration = Duration::from_secs(1);

/// Once the server is back, each feed takes up to this long to show that it works too.
const TIME_TO_FOLLOW: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Server,
    Workloads(String),
    Evidence(String),
}

#[derive(Default)]
pub(super) struct Troubles {
    /// Those whose present outage has been told.
    told: BTreeSet<Subject>,
    last_warnings: BTreeMap<Subject, Instant>,
    /// When the server was last seen to be away.
    last_away: Option<Instant>,
}

impl Troubles {
    /// With `is_last`, there will be no later chance.
    pub(super) fn tell(&mut self, feeds: &[Rc<Feed>], is_last: bool, console: &mut Console) {
        let lost = lost_subjects(feeds);
        if lost.contains_key(&Subject::Server) {
            self.last_away = Some(Instant::now());
        }
        let is_just_back = !lost.contains_key(&Subject::Server)
            && (self.last_away).is_some_and(|it| it.elapsed() < TIME_TO_FOLLOW);
        for subject in self.told.extract_if(.., |it| !lost.contains_key(it)) {
            match subject {
                Subject::Server => console.aside("the watch is working again"),
                _ if lost.contains_key(&Subject::Server) => {}
                Subject::Workloads(kind) | Subject::Evidence(kind) => {
                    let kinds = plurals(&BTreeSet::from([kind]));
                    console.aside(format_args!("the watch of {kinds} is no longer failing"));
                }
            }
        }

        // Those that fail alike share a line.
        let mut news = BTreeMap::<&str, (BTreeSet<String>, &Error)>::new();
        for (subject, (error, since)) in &lost {
            let last = self.last_warnings.get(subject);
            let is_due = *subject == Subject::Server
                || is_last
                || since.is_none_or(|it| it.elapsed() >= TIME_TO_SINGLE_OUT && !is_just_back);
            if !is_due
                || last.is_some_and(|at| at.elapsed() < WARNING_INTERVAL)
                || !self.told.insert(subject.clone())
            {
                continue;
            }
            self.last_warnings.insert(subject.clone(), Instant::now());
            let (consequence, kind) = match subject {
                Subject::Server => {
                    console.warn(&format!("{}; trying again", error.message()));
                    continue;
                }
                Subject::Workloads(kind) => ("so their changes are missed", kind),
                Subject::Evidence(kind) => (Unseen::CAUSES_MISSED, kind),
            };
            let (kinds, _) = news.entry(consequence).or_insert((BTreeSet::new(), error));
            kinds.insert(kind.clone());
        }
        for (consequence, (kinds, error)) in news {
            console.warn(&cant_see(&plurals(&kinds), consequence, error));
        }
    }
}

/// Each with its error, and since when it is lost. One that has no room is not lost.
fn lost_subjects(feeds: &[Rc<Feed>]) -> BTreeMap<Subject, (Error, Option<Instant>)> {
    let is_of_server = |feed: &Feed| match (&feed.purpose, feed.loss()) {
        (Purpose::Wait(_), Some(_)) => true,
        (Purpose::Watch { .. }, Some(loss)) => loss.cause == LossCause::Unreachable,
        _ => false,
    };
    let is_server_away = feeds.iter().any(|it| is_of_server(it));
    let mut lost = BTreeMap::new();
    for feed in feeds {
        let Some((error, cause)) = feed.lack() else {
            continue;
        };
        let kind = feed.group_and_kind().1;
        let subject = match feed.purpose {
            _ if is_of_server(feed) => Subject::Server,
            _ if is_server_away && cause == LossCause::Unreachable => continue,
            // What could never be listed is told of when a workload needs it.
            Purpose::Evidence(_) if feed.listed_at.get().is_none() => continue,
            Purpose::Evidence(_) | Purpose::Wait(_) => Subject::Evidence(kind),
            Purpose::Watch { .. } => Subject::Workloads(kind),
        };
        lost.insert(subject, (error, feed.loss().map(|it| it.since)));
    }
    lost
}
