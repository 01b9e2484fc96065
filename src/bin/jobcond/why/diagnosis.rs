//! All that is known of one workload: its verdict, its times and its causes.

use std::fmt;
use std::time::{Duration, SystemTime};

use jobcond::causes::{Cause, Outlook};
use jobcond::objects::Object;
use jobcond::text::abridged;
use jobcond::unstable::Times;
use jobcond::{State, Verdict};

use super::logs::Log;
use crate::output::LONGEST_NAME;
use crate::report::{ShownTimes, VerdictLine};

#[derive(Clone)]
pub(crate) struct Diagnosis {
    pub(crate) kind: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) verdict: Verdict<'static>,
    pub(crate) times: Times,
    pub(crate) causes: Vec<Cause>,
    pub(crate) log: Option<Log>,
}

/// A state, with Running told apart by what holds it up. They are in the order of a triage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Standing {
    Failed,
    /// Running, and held up by something that needs a person
    Stuck,
    /// Running, and held up by design
    Waiting,
    /// Running, whether held up or not
    Running,
    Succeeded,
}

impl Standing {
    /// Whether `--state` with this value shows a workload.
    pub(super) fn includes(self, other: Self) -> bool {
        self == other || (self == Self::Running && matches!(other, Self::Stuck | Self::Waiting))
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Stuck => "stuck",
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Succeeded => "succeeded",
        }
    }
}

impl Diagnosis {
    pub(crate) fn new(object: &Object<'_>, verdict: Verdict<'_>) -> Self {
        Self {
            kind: object.kind().map(String::from),
            namespace: object.namespace().map(String::from),
            name: object.name().map(String::from),
            times: Times::of(object, None, verdict.state()),
            verdict: verdict.into_owned(),
            causes: Vec::new(),
            log: None,
        }
    }

    pub(crate) fn standing(&self) -> Standing {
        let outlook = self.causes.first().map(Cause::outlook);
        match (self.verdict.state(), outlook) {
            (State::Failed, _) => Standing::Failed,
            (State::Succeeded, _) => Standing::Succeeded,
            (State::Running, Some(Outlook::Stuck)) => Standing::Stuck,
            (State::Running, Some(Outlook::Waiting)) => Standing::Waiting,
            (State::Running, _) => Standing::Running,
        }
    }

    /// How long it has been stuck or waiting.
    pub(super) fn held_up_for(&self, now: SystemTime) -> Option<Duration> {
        let outlook = self.causes.first()?.outlook();
        let alike = self.causes.iter().filter(|it| it.outlook() == outlook);
        Some(elapsed(alike.filter_map(Cause::since).min()?, now))
    }

    /// How long ago it finished.
    pub(super) fn finished_for(&self, now: SystemTime) -> Option<Duration> {
        Some(elapsed(self.times.finished?.try_into().ok()?, now))
    }

    pub(super) fn json(&self, now: SystemTime) -> String {
        let checked = VerdictLine {
            kind: self.kind.as_deref(),
            namespace: self.namespace.as_deref(),
            name: self.name.as_deref(),
            verdict: &self.verdict,
            times: Some(ShownTimes::new(self.times, now)),
        };
        let mut json = checked.json();
        json.value("causes", &self.causes);
        if let Some(log) = &self.log {
            json.value("log", log);
        }
        json.finish()
    }
}

/// As in `Job prod/migrate`. It is not yet `printable`.
impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&abridged(self.kind.as_deref().unwrap_or("object"), 60))?;
        let Some(name) = &self.name else {
            return Ok(());
        };
        let name = abridged(name, LONGEST_NAME);
        match &self.namespace {
            Some(namespace) => write!(f, " {}/{name}", abridged(namespace, 63)),
            None => write!(f, " {name}"),
        }
    }
}

/// Zero if the cluster's clock is ahead of this one.
pub(crate) fn elapsed(since: SystemTime, now: SystemTime) -> Duration {
    now.duration_since(since).unwrap_or_default()
}
