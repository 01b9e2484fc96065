//! Counts workloads as they change, so that a scrape costs no more for many than for few.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use jobcond::causes::{ObjectId, Outlook};
use jobcond::{Diagnosis, Standing};

use super::labels::{ChosenLabels, text};

/// How long the endings of a cohort outlast its last workload, so that they are scraped and alerted on.
pub(super) const ENDINGS_LINGER: Duration = Duration::from_secs(3600);

/// What the workloads of a cohort share, however they stand.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CohortKey {
    pub(super) group: String,
    pub(super) kind: String,
    pub(super) namespace: String,
    /// The value of each chosen label.
    pub(super) chosen: Vec<String>,
}

/// How a workload stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    /// `None` if its rule fails on it.
    pub(super) standing: Option<Standing>,
    /// Its first cause, or empty.
    pub(super) cause: Arc<str>,
}

/// A copy of all that is known of one class in one cohort.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) cohort: Arc<CohortKey>,
    pub(super) class: Class,
    pub(super) workloads: u64,
    pub(super) stuck_since: Option<SystemTime>,
    pub(super) endings: Option<u64>,
    pub(super) last_failure: Option<SystemTime>,
}

pub(super) struct Tally {
    labels: ChosenLabels,
    cohorts: HashMap<Arc<CohortKey>, Cohort>,
    places: HashMap<ObjectId, Place>,
}

struct Cohort {
    classes: BTreeMap<Class, Counts>,
    last_change: Instant,
}

#[derive(Default)]
struct Counts {
    workloads: u64,
    /// The oldest first.
    stuck: BTreeSet<(SystemTime, ObjectId)>,
    endings: Option<u64>,
    last_failure: Option<SystemTime>,
}

/// Where a workload is counted. Its texts are shared with the others there.
#[derive(PartialEq)]
struct Place {
    cohort: Arc<CohortKey>,
    class: Class,
    stuck_since: Option<SystemTime>,
}

impl Tally {
    pub(super) fn new(labels: ChosenLabels) -> Self {
        Self {
            labels,
            cohorts: HashMap::new(),
            places: HashMap::new(),
        }
    }

    pub(super) fn set(&mut self, diagnosis: &Diagnosis, now: SystemTime) {
        let Some(id) = diagnosis.id else { return };
        let earlier = self.places.get(&id);
        let is_new = earlier.is_none();
        let was_stuck_since = earlier.and_then(|it| it.stuck_since);
        let place = Place {
            cohort: Arc::new(self.cohort_of(diagnosis)),
            class: Class::of(diagnosis),
            stuck_since: stuck_since(diagnosis, was_stuck_since.unwrap_or(now)),
        };
        if earlier == Some(&place) {
            return;
        }
        let (cohort, class) = (place.cohort.clone(), place.class.clone());
        self.put(id, place);
        match diagnosis.standing {
            // It may have failed while this program was being restarted.
            Standing::Failed if is_new => {
                let finished = diagnosis.times.finished.and_then(|it| it.try_into().ok());
                let counts = self.counts(&cohort, &class);
                counts.last_failure = counts.last_failure.max(finished);
            }
            Standing::Failed | Standing::Succeeded => {}
            // `increase()` misses a counter's first sample, so the likely endings start at 0.
            Standing::Stuck | Standing::Waiting | Standing::Running => {
                for ending in class.likely_endings() {
                    self.counts(&cohort, &ending).endings.get_or_insert(0);
                }
            }
        }
    }

    pub(super) fn set_unjudged(&mut self, id: ObjectId, group: &str, kind: &str, namespace: &str) {
        let cohort = self.cohort_key(group, kind, namespace, &BTreeMap::new());
        let place = Place {
            cohort: Arc::new(cohort),
            class: Class::without_cause(None),
            stuck_since: None,
        };
        self.put(id, place);
    }

    pub(super) fn remove(&mut self, id: ObjectId) {
        if let Some(place) = self.places.remove(&id) {
            self.leave(id, &place);
        }
    }

    pub(super) fn count_ending(&mut self, diagnosis: &Diagnosis, now: SystemTime) {
        let cohort = Arc::new(self.cohort_of(diagnosis));
        let counts = self.counts(&cohort, &Class::of(diagnosis));
        *counts.endings.get_or_insert(0) += 1;
        if diagnosis.standing == Standing::Failed {
            counts.last_failure = Some(now);
        }
    }

    /// Drops the cohorts that have had no workload for long.
    pub(super) fn expire(&mut self, now: Instant) {
        let has_expired = |_: &_, cohort: &mut Cohort| {
            now.duration_since(cohort.last_change) > ENDINGS_LINGER && cohort.is_vacant()
        };
        for (key, _) in self.cohorts.extract_if(has_expired) {
            self.labels.release(&key.chosen);
        }
    }

    pub(super) fn label_names(&self) -> Vec<String> {
        self.labels.names()
    }

    /// In no order.
    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (key, cohort) in &self.cohorts {
            rows.extend(cohort.classes.iter().map(|(class, counts)| Row {
                cohort: key.clone(),
                class: class.clone(),
                workloads: counts.workloads,
                stuck_since: counts.stuck.first().map(|(since, _)| *since),
                endings: counts.endings,
                last_failure: counts.last_failure,
            }));
        }
        rows
    }

    fn cohort_of(&self, diagnosis: &Diagnosis) -> CohortKey {
        self.cohort_key(
            diagnosis.group.as_deref().unwrap_or_default(),
            diagnosis.kind.as_deref().unwrap_or_default(),
            diagnosis.namespace.as_deref().unwrap_or_default(),
            &diagnosis.labels,
        )
    }

    fn cohort_key(
        &self,
        group: &str,
        kind: &str,
        namespace: &str,
        labels: &BTreeMap<String, String>,
    ) -> CohortKey {
        CohortKey {
            group: text(group),
            kind: text(kind),
            namespace: text(namespace),
            chosen: self.labels.values(labels),
        }
    }

    /// It leaves its earlier place last, so that a cohort that it stays in is never vacant.
    fn put(&mut self, id: ObjectId, mut place: Place) {
        if let Some((key, cohort)) = self.cohorts.get_key_value(&place.cohort) {
            place.cohort = key.clone();
            if let Some((class, _)) = cohort.classes.get_key_value(&place.class) {
                place.class = class.clone();
            }
        }
        self.counts(&place.cohort, &place.class).workloads += 1;
        if let Some(earlier) = self.places.remove(&id) {
            self.leave(id, &earlier);
        }
        if let Some(since) = place.stuck_since {
            let counts = self.counts(&place.cohort, &place.class);
            counts.stuck.insert((since, id));
        }
        self.places.insert(id, place);
    }

    fn leave(&mut self, id: ObjectId, place: &Place) {
        let counts = self.counts(&place.cohort, &place.class);
        counts.workloads -= 1;
        if let Some(since) = place.stuck_since {
            counts.stuck.remove(&(since, id));
        }
        let cohort = &self.cohorts[&place.cohort];
        if cohort.is_vacant() && !cohort.has_endings() {
            self.cohorts.remove(&place.cohort);
            self.labels.release(&place.cohort.chosen);
        }
    }

    /// To change them. They are added if they are new.
    fn counts(&mut self, key: &Arc<CohortKey>, class: &Class) -> &mut Counts {
        let last_change = Instant::now();
        let cohort = self.cohorts.entry(key.clone()).or_insert_with(|| {
            self.labels.hold(&key.chosen);
            Cohort {
                classes: BTreeMap::new(),
                last_change,
            }
        });
        cohort.last_change = last_change;
        cohort.classes.entry(class.clone()).or_default()
    }
}

impl Cohort {
    fn is_vacant(&self) -> bool {
        self.classes.values().all(|it| it.workloads == 0)
    }

    fn has_endings(&self) -> bool {
        let mut classes = self.classes.values();
        classes.any(|it| it.endings > Some(0) || it.last_failure.is_some())
    }
}

impl Class {
    fn of(diagnosis: &Diagnosis) -> Self {
        Self {
            standing: Some(diagnosis.standing),
            cause: text(diagnosis.causes.first().map_or("", |it| it.name())).into(),
        }
    }

    fn without_cause(standing: Option<Standing>) -> Self {
        let cause = Arc::default();
        Self { standing, cause }
    }

    fn likely_endings(self) -> [Self; 2] {
        let failure = Self {
            standing: Some(Standing::Failed),
            cause: self.cause,
        };
        [Self::without_cause(Some(Standing::Succeeded)), failure]
    }
}

/// When its earliest stuck cause began, and no later than `latest`: a Pod that is replaced, or one
/// cause that gives way to another, doesn't make a workload any less stuck.
fn stuck_since(diagnosis: &Diagnosis, latest: SystemTime) -> Option<SystemTime> {
    let causes = diagnosis.causes.iter();
    let stuck = causes.filter(|it| it.outlook() == Outlook::Stuck);
    let earliest = stuck.filter_map(|it| it.since()).fold(latest, Ord::min);
    (diagnosis.standing == Standing::Stuck).then_some(earliest)
}
