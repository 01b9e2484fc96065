//! What a record remembers of the work that was done on it, so that a Pod that hasn't changed costs little.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use super::pod::Phase;
use crate::options::{note_horizon, watched_time, with_horizon};
use crate::syntax::literals::time::since_epoch;

/// It holds only while the record's text stays the same, so a copy starts empty.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    pub(super) phase: OnceLock<Option<Phase>>,
    pub(super) no_findings: Absence,
    pub(super) no_needs: Absence,
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// That a search found nothing: with what inputs, and for how long that stays so.
#[derive(Debug, Default)]
pub(super) struct Absence(Mutex<Span>);

/// In nanoseconds since 1970. It starts empty.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    inputs: u64,
    from: u64,
    until: u64,
}

const NEVER: u64 = u64::MAX;

impl Absence {
    /// What `search` finds, which is `None` for nothing. `inputs` is all that it reads, but for the record's text and
    /// the clock. Only a caller that wants a horizon will be back, so for any other nothing is remembered.
    pub(super) fn or_search<T>(
        &self,
        inputs: impl Hash,
        search: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let Some((now, from)) = watched_time().and_then(|it| Some((it, nanoseconds(it)?))) else {
            return search();
        };
        let inputs = fingerprint(inputs);
        let span = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = *span();
        if known.inputs == inputs && (known.from..known.until).contains(&from) {
            if known.until != NEVER {
                note_horizon(SystemTime::UNIX_EPOCH + Duration::from_nanos(known.until));
            }
            return None;
        }
        let (found, horizon) = with_horizon(now, search);
        if found.is_none() {
            let until = horizon.and_then(nanoseconds).unwrap_or(NEVER);
            *span() = Span {
                inputs,
                from,
                until,
            };
        }
        found
    }
}

fn nanoseconds(time: SystemTime) -> Option<u64> {
    since_epoch(time).try_into().ok()
}

/// Its key is secret, so two inputs have the same one once in 2^64 times, whoever chooses them.
pub(super) fn fingerprint(inputs: impl Hash) -> u64 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    HASHER.hash_one(inputs)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::causes::Evidence;
    use crate::objects::Object;
    use crate::options::at_time;
    use crate::{Document, RuleSet};

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    #[test]
    fn an_absence_holds_for_its_inputs_from_its_time_until_its_horizon() {
        let (absence, searches) = (Absence::default(), Cell::new(0));
        let search = |inputs: u8| {
            absence.or_search(inputs, || {
                searches.set(searches.get() + 1);
                note_horizon(at(90));
                None::<()>
            })
        };
        let look = |inputs, now| (with_horizon(at(now), || search(inputs)).1, searches.take());
        at_time(at(10), || search(1));
        assert_eq!(searches.take(), 1);
        for (inputs, now, searches) in [(1, 10, 1), (1, 89, 0), (1, 9, 1), (2, 9, 1), (2, 90, 1)] {
            assert_eq!(
                look(inputs, now),
                (Some(at(90)), searches),
                "{inputs} at {now}"
            );
        }
    }

    #[test]
    #[cfg(feature = "yaml")]
    fn what_one_set_of_rules_did_not_find_another_may() {
        let job = br#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl"}}"#;
        let pod = br#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Running"},
            "metadata": {"name": "a", "ownerReferences": [{"apiVersion": "batch/v1", "kind": "Job", "name": "etl"}]}}"#;
        let [job, pod] = [&job[..], pod].map(|it| Object::new(Document::parse(it).unwrap()));
        let mut evidence = Evidence::new();
        evidence.add(&pod).unwrap();
        let look = |when: &str| {
            let cause = format!("{{cause: Mine, outlook: stuck, each: pod, when: '{when}'}}");
            let file = format!("{{version: 1, causes: [{cause}]}}");
            let mut rules = RuleSet::builtin();
            rules.merge(RuleSet::from_yaml(&file, &crate::Options::new()).unwrap());
            let verdict = rules.verdict(job.document()).unwrap();
            with_horizon(at(10), || rules.causes_of(&job, &verdict, &evidence)).0
        };
        assert_eq!(look("deleted").unwrap(), []);
        assert_eq!(look("!deleted").unwrap()[0].name(), "Mine");
        assert!(look("status.phase + 1 > 0").is_err());
    }
}
