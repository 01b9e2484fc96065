//! Says which causes have appeared or cleared, and knows how long each has been seen.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use jobcond::Diagnosis;
use jobcond::causes::{Cause, Outlook};

use crate::why::identity::CauseIdentity;
use crate::why::wording::summary;

/// A cause is often absent for a moment, as between two tries to pull an image.
const TIME_TO_CLEAR: Duration = Duration::from_secs(1);

/// A thousand jobs often have the same news.
const MOST_LINES_AT_ONCE: usize = 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct CauseKey {
    workload: String,
    cause: CauseIdentity,
}

struct Told {
    is_fallback: bool,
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
        Self {
            workload: diagnosis.to_string(),
            cause: CauseIdentity::of(cause),
        }
    }

    fn cleared(&self) -> String {
        format!("{}: {} has cleared", self.workload, self.cause.name)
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
    pub(super) fn news(&mut self, diagnoses: &[&Diagnosis], now: Instant) -> Vec<String> {
        for told in self.told.values_mut() {
            told.absent_since.get_or_insert(now);
        }
        let mut appeared = Vec::new();
        let mut hold_ups = HashMap::<String, Vec<&str>>::new();
        for diagnosis in diagnoses {
            for cause in &diagnosis.causes {
                if cause.outlook() != Outlook::Ended {
                    let names = hold_ups.entry(diagnosis.to_string()).or_default();
                    names.push(cause.name());
                }
                let told = self.told.entry(CauseKey::of(diagnosis, cause));
                let told = told.or_insert_with(|| {
                    appeared.push(appearance(diagnosis, cause));
                    Told {
                        is_fallback: cause.is_fallback(),
                        first_seen: HashMap::new(),
                        absent_since: None,
                    }
                });
                told.see(cause, now);
            }
        }
        let is_over = |key: &CauseKey, told: &mut Told| {
            let absence = told.absent_since.map(|since| now - since);
            key.cause.outlook != Outlook::Ended && absence >= Some(TIME_TO_CLEAR)
        };
        // A fallback gives way to a cause that says more, and a cause may come to need a person.
        let has_given_way = |(key, told): &(CauseKey, Told)| {
            let names = hold_ups.get(&key.workload);
            names.is_some_and(|names| told.is_fallback || names.contains(&&*key.cause.name))
        };
        let over = self.told.extract_if(.., is_over);
        let cleared = over.filter(|it| !has_given_way(it));
        abridged(cleared.map(|(key, _)| key.cleared()).chain(appeared))
    }

    /// The lines for when all has succeeded.
    pub(super) fn all_cleared(&self) -> Vec<String> {
        let hold_ups = self
            .told
            .keys()
            .filter(|it| it.cause.outlook != Outlook::Ended);
        abridged(hold_ups.map(CauseKey::cleared))
    }

    /// For how long this wait has seen the cause in one and the same Pod.
    pub(super) fn seen_for(&self, diagnosis: &Diagnosis, cause: &Cause) -> Duration {
        let told = self.told.get(&CauseKey::of(diagnosis, cause));
        let pods = cause.pods().iter().map(String::as_str);
        let pods = pods.chain((cause.count() == 0).then_some(""));
        let first_seen = pods.filter_map(|pod| told?.first_seen.get(pod)).min();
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

    fn diagnosis_of_pod(name: &str, members: &str) -> Diagnosis {
        let json = format!(
            r#"{{"apiVersion": "v1", "kind": "Pod", "metadata": {{"name": "{name}", "creationTimestamp": "2020-01-01T00:00:00Z"}}, {members}}}"#
        );
        let pod = Object::new(Document::parse(json.as_bytes()).unwrap());
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_577_836_800 + 600);
        let diagnosis = RuleSet::builtin().diagnose_workload(&pod, &Evidence::new(), now);
        diagnosis.unwrap()
    }

    fn gated(pod: &str) -> Cause {
        diagnosis_of_pod(pod, r#""spec": {"schedulingGates": [1]}"#).causes[0].clone()
    }

    #[test]
    fn a_fallback_that_gives_way_to_another_cause_has_not_cleared() {
        let waiting = |reason: &str| {
            let state =
                format!(r#"{{"name": "main", "state": {{"waiting": {{"reason": "{reason}"}}}}}}"#);
            let spec = r#"{"nodeName": "n", "containers": [{"name": "main"}]}"#;
            let status = format!(r#"{{"phase": "Pending", "containerStatuses": [{state}]}}"#);
            diagnosis_of_pod("a", &format!(r#""spec": {spec}, "status": {status}"#))
        };
        let (mut announcer, start) = (Announcer::default(), Instant::now());
        for (seconds, reason, expected) in [
            (0, "ContainerCreating", "is waiting: ContainerCreating"),
            (1, "ErrImagePull", "is stuck: ImagePull"),
            (5, "ErrImagePull", ""),
            (6, "ContainerCreating", "is waiting: ContainerCreating"),
            (9, "ContainerCreating", "ImagePull has cleared"),
        ] {
            let news = announcer.news(&[&waiting(reason)], start + Duration::from_secs(seconds));
            assert_eq!(news.len(), usize::from(!expected.is_empty()), "{news:?}");
            assert!(news.iter().all(|it| it.contains(expected)), "{news:?}");
        }
    }

    #[test]
    fn a_hold_up_dates_from_the_pods_that_still_have_it() {
        let mut told = Told {
            is_fallback: false,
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
