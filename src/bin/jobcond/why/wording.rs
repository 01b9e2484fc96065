//! The phrases that describe a cause.

use std::time::{Duration, SystemTime};

use jobcond::causes::{Cause, Outlook};
use jobcond::text::{abridged, short_duration};
use jobcond::{Diagnosis, Standing, State};

use crate::output::{LONGEST_MESSAGE, LONGEST_NAME};

pub(crate) struct Wording {
    pub(super) now: SystemTime,
}

impl Wording {
    pub(crate) fn new(now: SystemTime) -> Self {
        Self { now }
    }

    /// For one workload. A record has its own time.
    pub(super) fn about(&self, diagnosis: &Diagnosis) -> Self {
        let recorded = diagnosis
            .recorded
            .and_then(|it| it.judged_at.try_into().ok());
        Self::new(recorded.unwrap_or(self.now))
    }

    /// How long it has been stuck or waiting.
    pub(super) fn held_up_for(&self, diagnosis: &Diagnosis) -> Option<Duration> {
        let outlook = diagnosis.causes.first()?.outlook();
        let alike = diagnosis.causes.iter().filter(|it| it.outlook() == outlook);
        Some(elapsed(alike.filter_map(Cause::since).min()?, self.now))
    }

    /// How long ago it finished.
    pub(super) fn finished_for(&self, diagnosis: &Diagnosis) -> Option<Duration> {
        Some(elapsed(
            diagnosis.times.finished?.try_into().ok()?,
            self.now,
        ))
    }

    /// As in `for 40m`, or `12m ago` for what is over.
    pub(super) fn when(&self, cause: &Cause, state: State) -> Option<String> {
        let elapsed = short_duration(elapsed(cause.since()?, self.now));
        let is_over = cause.outlook() == Outlook::Ended || state != State::Running;
        Some(match (is_over, cause.count()) {
            (false, _) => format!("for {elapsed}"),
            (true, 0 | 1) if cause.outlook() == Outlook::Ended => format!("{elapsed} ago"),
            (true, _) => format!("first {elapsed} ago"),
        })
    }
}

/// Zero if the cluster's clock is ahead of this one.
pub(crate) fn elapsed(since: SystemTime, now: SystemTime) -> Duration {
    now.duration_since(since).unwrap_or_default()
}

/// Whether it has failed with no cause, or runs with no hold-up, while an error may have hidden one.
pub(super) fn is_unexplained(diagnosis: &Diagnosis) -> bool {
    diagnosis.may_lack_causes()
        && (diagnosis.causes.is_empty() || diagnosis.standing == Standing::Running)
}

/// As in `a cause may be missed: can't see Pods`.
pub(super) fn what_hid_causes(diagnosis: &Diagnosis) -> Option<String> {
    let warning = diagnosis.warnings.iter().find(|it| it.is_about_causes())?;
    Some(one_line(&warning.to_string()))
}

/// As in `3 Pods`, `container main`, `exit 137` and `limit 256Mi`.
pub(super) fn facts(cause: &Cause) -> Vec<String> {
    facts_of_pods(cause, cause.count())
}

fn facts_of_pods(cause: &Cause, pods: usize) -> Vec<String> {
    let mut facts = Vec::new();
    if pods > 0 {
        facts.push(counted(pods, "Pod"));
    }
    facts.extend(
        cause
            .container()
            .map(|it| format!("container {}", name(it))),
    );
    facts.extend(cause.exit_code().map(|code| format!("exit {code}")));
    facts.extend(cause.limit().map(|it| format!("limit {}", name(it))));
    facts
}

/// As in `migrate-7xk2p and 2 more`.
pub(super) fn pods(cause: &Cause) -> Option<String> {
    let first = name(cause.pods().first()?);
    Some(match cause.count() {
        0 | 1 => first,
        count => format!("{first} and {} more", count - 1),
    })
}

/// As in `succeeded by 2026-01-01T12:00:00Z`, of a recorded workload that got past its trouble.
pub(super) fn later(diagnosis: &Diagnosis) -> Option<String> {
    let later = diagnosis.recorded?.later?;
    Some(match later.standing {
        Standing::Succeeded => format!("succeeded by {:.0}", later.time),
        _ => format!("no longer {} at {:.0}", diagnosis.standing, later.time),
    })
}

/// The facts and the message on one line, as in `8 Pods: 0/12 nodes are available`.
#[cfg(feature = "kube")]
pub(crate) fn summary(cause: &Cause) -> String {
    summary_of_pods(cause, cause.count())
}

/// The same, as if that many Pods had the cause.
pub(super) fn summary_of_pods(cause: &Cause, pods: usize) -> String {
    let facts = facts_of_pods(cause, pods).join(", ");
    match cause.message().map(one_line) {
        Some(message) if facts.is_empty() => message,
        Some(message) => format!("{facts}: {message}"),
        None => facts,
    }
}

pub(crate) fn one_line(message: &str) -> String {
    let message = abridged(message, LONGEST_MESSAGE);
    let words: Vec<_> = message.split_whitespace().collect();
    words.join(" ")
}

pub(crate) fn name(name: &str) -> String {
    abridged(name, LONGEST_NAME).into_owned()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
