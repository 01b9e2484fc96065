//! A diagnosis as JSON. docs/why.md describes the keys.

use std::collections::BTreeMap;
use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::{Basis, Diagnosis, Standing, Warning};
use crate::kubernetes::causes::Cause;
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::Verdict;

#[derive(Serialize)]
struct DiagnosisJson<'a, T> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(flatten)]
    verdict: &'a Verdict<'a>,
    #[serde(flatten)]
    times: T,
    causes: &'a [Cause],
    group: Option<&'a str>,
    uid: Option<&'a str>,
    labels: &'a BTreeMap<String, String>,
    standing: Standing,
    basis: Basis,
    warnings: &'a [Warning],
}

impl Serialize for Diagnosis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = DiagnosisJson {
            kind: self.kind(),
            namespace: self.namespace(),
            name: self.name(),
            verdict: self.verdict(),
            times: self.times().json(self.now),
            causes: self.causes(),
            group: self.group(),
            uid: self.uid(),
            labels: self.labels(),
            standing: self.standing(),
            basis: self.basis(),
            warnings: self.warnings(),
        };
        json.serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TimesJson {
    created: Option<Rfc3339>,
    started: Option<Rfc3339>,
    finished: Option<Rfc3339>,
    duration_seconds: Option<u64>,
}

struct Rfc3339(Timestamp);

impl Serialize for Rfc3339 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Times {
    /// The keys `created`, `started`, `finished` and `durationSeconds`, as a [`Diagnosis`] has them.
    pub fn json(self, now: SystemTime) -> impl Serialize {
        TimesJson {
            created: self.created.map(Rfc3339),
            started: self.started.map(Rfc3339),
            finished: self.finished.map(Rfc3339),
            duration_seconds: self.duration(now).map(|duration| duration.as_secs()),
        }
    }
}
