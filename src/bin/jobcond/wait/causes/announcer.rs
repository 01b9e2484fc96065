//! Says which causes have appeared or cleared, and knows how long each has been seen.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use jobcond::Diagnosis;
use jobcond::causes::{Cause, Outlook};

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
    /// When each Pod that has it now was first seen to. The key is empty for a cause in no Pod.
    first_seen: HashMap<String, Instant>,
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
        format!("{}: {} has cleared", self.workload, self.name)
    }
}

impl Told {
    /// Pods that are held up in turn, each for a moment, don't add up to a long hold-up.
    fn see(&mut self, cause: &Cause, now: Instant) {
        self.absent_since = None;
        let no_pod = [String::new()];
        let pods = if cause.count() == 0 {
            &no_pod
        } else {
            cause.pods()
        };
        let earlier = std::mem::take(&mut self.first_seen);
        let first_seen = |pod: &String| (pod.clone(), earlier.get(pod).copied().unwrap_or(now));
        self.first_seen = pods.iter().map(first_seen).collect();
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
                        first_seen: HashMap::new(),
                        absent_since: None,
                    }
                });
                told.see(cause, now);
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

    /// For how long this wait has seen the cause in one and the same Pod.
    pub(super) fn seen_for(&self, diagnosis: &Diagnosis, cause: &Cause) -> Duration {
        let told = self.told.get(&CauseKey::of(diagnosis, cause));
        let first_seen = told.and_then(|told| told.first_seen.values().min());
        first_seen.map_or(Duration::ZERO, Instant::elapsed)
    }
}

/// As in `Job prod/train is stuck: Unschedulable, 8 Pods: 0/12 nodes are available`.
fn appearance(diagnosis: &Diagnosis, cause: &Cause) -> String {
    let news = match cause.outlook() {
        Outlook::Stuck => "is stuck",
        Outlook::Waiting => "is waiting",
        _ => "lost an attempt",
    };
    let line = format!("{diagnosis} {news}: {}", cause.name());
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

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use jobcond::causes::Evidence;
    use jobcond::objects::Object;
    use jobcond::{Document, RuleSet};

    use super::*;

    fn gated(pod: &str) -> Cause {
        let json = format!(
            r#"{{"apiVersion": "v1", "kind": "Pod", "metadata": {{"name": "{pod}"}}, "spec": {{"schedulingGates": [1]}}}}"#
        );
        let pod = Object::new(Document::parse(json.as_bytes()).unwrap());
        let diagnosis =
            RuleSet::builtin().diagnose_workload(&pod, &Evidence::new(), SystemTime::now());
        diagnosis.unwrap().causes[0].clone()
    }

    #[test]
    fn a_hold_up_dates_from_the_pods_that_still_have_it() {
        let mut told = Told {
            outlook: Outlook::Stuck,
            first_seen: HashMap::new(),
            absent_since: None,
        };
        let start = Instant::now();
        for (pod, now, since) in [("a", 0, 0), ("a", 5, 0), ("b", 9, 9)] {
            told.see(&gated(pod), start + Duration::from_secs(now));
            let expected = start + Duration::from_secs(since);
            assert_eq!(told.first_seen.values().min(), Some(&expected));
        }
    }
}
