//! Says which causes have appeared or cleared, and knows how long each has been seen.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jobcond::causes::{Cause, Outlook};
use jobcond::unstable::text::printable;

use crate::why::Diagnosis;
use crate::why::wording::summary;

/// A cause is often absent for a moment, as between two tries to pull an image.
const TIME_TO_CLEAR: Duration = Duration::from_secs(1);

/// A thousand jobs often have the same news.
const MOST_LINES_AT_ONCE: usize = 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct CauseKey {
    workload: String,
    name: String,
    container: Option<String>,
    /// Only for an ending: a crash loop is the same one whatever it exits with.
    exit_code: Option<i64>,
}

struct Told {
    outlook: Outlook,
    first_seen: Instant,
    absent_since: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Announcer {
    told: BTreeMap<CauseKey, Told>,
}

impl CauseKey {
    fn of(diagnosis: &Diagnosis, cause: &Cause) -> Self {
        let is_ending = cause.outlook() == Outlook::Ended;
        Self {
            workload: diagnosis.to_string(),
            name: cause.name().to_owned(),
            container: cause.container().map(String::from),
            exit_code: cause.exit_code().filter(|_| is_ending),
        }
    }

    fn cleared(&self) -> String {
        printable(&format!("{}: {} has cleared", self.workload, self.name)).into_owned()
    }
}

impl Announcer {
    /// The lines about what has changed, given the causes of all the running workloads.
    pub(super) fn news(&mut self, diagnoses: &[Diagnosis], now: Instant) -> Vec<String> {
        for told in self.told.values_mut() {
            told.absent_since.get_or_insert(now);
        }
        let mut appeared = Vec::new();
        for diagnosis in diagnoses {
            for cause in &diagnosis.causes {
                let told = self.told.entry(CauseKey::of(diagnosis, cause));
                let told = told.or_insert_with(|| {
                    appeared.push(appearance(diagnosis, cause));
                    Told {
                        outlook: cause.outlook(),
                        first_seen: now,
                        absent_since: None,
                    }
                });
                told.absent_since = None;
            }
        }
        let has_cleared = |_: &CauseKey, told: &mut Told| {
            let absence = told.absent_since.map(|since| now - since);
            told.outlook != Outlook::Ended && absence >= Some(TIME_TO_CLEAR)
        };
        let cleared = self.told.extract_if(.., has_cleared);
        abridged(cleared.map(|(key, _)| key.cleared()).chain(appeared))
    }

    /// The lines for when all has succeeded.
    pub(super) fn all_cleared(&self) -> Vec<String> {
        let hold_ups = self.told.iter().filter(|it| it.1.outlook != Outlook::Ended);
        abridged(hold_ups.map(|(key, _)| key.cleared()))
    }

    /// For how long this wait has seen the cause.
    pub(super) fn seen_for(&self, diagnosis: &Diagnosis, cause: &Cause) -> Duration {
        let told = self.told.get(&CauseKey::of(diagnosis, cause));
        told.map_or(Duration::ZERO, |told| told.first_seen.elapsed())
    }
}

/// As in `Job prod/train is stuck: Unschedulable, 8 Pods: 0/12 nodes are available`.
fn appearance(diagnosis: &Diagnosis, cause: &Cause) -> String {
    let news = match cause.outlook() {
        Outlook::Stuck => "is stuck",
        Outlook::Waiting => "is waiting",
        _ => "lost an attempt",
    };
    let line = format!(
        "{} {news}: {}",
        printable(&diagnosis.to_string()),
        cause.name()
    );
    match summary(cause) {
        summary if summary.is_empty() => line,
        summary => format!("{line}, {summary}"),
    }
}

fn abridged(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<_> = lines.by_ref().take(MOST_LINES_AT_ONCE).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("and {more} more; `jobcond why` groups them")),
    }
    shown
}
