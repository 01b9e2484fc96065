//! Runs the rules on a Pod and its containers, and keeps the one ending that came first.

use std::borrow::Cow;

use jiff::Timestamp;

use super::evidence::record::Record;
use super::evidence::stale::CurrentEvent;
use super::finding::{Finding, FoundIn, WhichRun};
use super::rules::CauseRules;
use super::rules::rule::Each;
use super::subject::{self, ContainerParts};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::fields::{
    elements, member, number_member, text, text_member, time_member,
};
use crate::kubernetes::times::last_exit;

/// The document of each container has the whole Pod in it.
const MOST_CONTAINERS: usize = 256;

/// What a process exits with when it is sent SIGTERM, and SIGKILL.
pub(super) const TERMINATED: i64 = 143;
const KILLED: i64 = 137;

struct Container<'p> {
    name: Cow<'p, str>,
    parts: ContainerParts<'p>,
    exit: Option<WhichRun>,
}

/// All that holds the Pod up, and at most one ending.
pub(super) fn findings<'r>(
    pod: &Record,
    events: &[CurrentEvent<'_>],
    rules: &'r CauseRules,
) -> Result<Vec<Finding<'r>>> {
    let mut found = rules.first_findings(Each::Pod, &subject::of_object(pod, events))?;
    for container in containers(pod, events)? {
        let subject = subject::of_container(&container.name, container.parts, pod, events);
        for mut finding in rules.first_findings(Each::Container, &subject)? {
            finding.container = Some(FoundIn {
                name: container.name.to_string(),
                exit: container.exit,
                was_stopped: looks_stopped(container.parts.exit),
                restarts: number_member(container.parts.status, "restartCount").unwrap_or(0),
            });
            found.push(finding);
        }
    }

    let (endings, mut kept): (Vec<_>, Vec<_>) = found.into_iter().partition(Finding::is_ending);
    kept.extend(first_ending(pod, endings));
    Ok(kept)
}

/// When one container fails, the others often follow; and what ends a Pod kills all its containers.
fn first_ending<'r>(pod: &Record, endings: Vec<Finding<'r>>) -> Option<Finding<'r>> {
    let (mut of_pod, of_containers): (Vec<_>, Vec<_>) = endings
        .into_iter()
        .partition(|finding| finding.container.is_none());
    let of_container = of_containers
        .into_iter()
        .min_by_key(|finding| (finding.since.is_none(), finding.since, finding.rank));
    match (of_pod.pop(), of_container) {
        (Some(disruption), Some(exit)) if had_finished_before(pod, disruption.since) => Some(exit),
        (of_pod, of_container) => of_pod.or(of_container),
    }
}

/// Whether the Pod had failed by itself before something deleted it, such as a drain.
fn had_finished_before(pod: &Record, disruption: Option<Timestamp>) -> bool {
    let status = pod.at(&["status"]);
    let exit = last_exit(status);
    // A kubelet that ends a Pod gives a reason, and dates the disruption after the exits.
    has_failed(pod)
        && member(status, "reason").is_empty()
        && exit.is_some()
        && exit < pod.deletion
        && exit < disruption
}

pub(super) fn has_failed(pod: &Record) -> bool {
    is_in_phase(pod, "Failed")
}

pub(super) fn is_in_phase(pod: &Record, phase: &str) -> bool {
    pod.is_pod() && text(pod.at(&["status", "phase"])).is_some_and(|own| own == phase)
}

/// In the order of the spec. Those of a Pod that is gone are known from its Events alone.
fn containers<'p>(pod: &'p Record, events: &[CurrentEvent<'p>]) -> Result<Vec<Container<'p>>> {
    let mut containers = Vec::new();
    let (spec, status) = (pod.at(&["spec"]), pod.at(&["status"]));
    for (is_init, specs, statuses) in [
        (true, "initContainers", "initContainerStatuses"),
        (false, "containers", "containerStatuses"),
    ] {
        for json in elements(spec, specs) {
            let name = text_member(json, "name").unwrap_or_default();
            entry(&mut containers, name, is_init)?.parts.spec = json;
        }
        for json in elements(status, statuses) {
            let name = text_member(json, "name").unwrap_or_default();
            entry(&mut containers, name, is_init)?.parts.status = json;
        }
    }
    if spec.is_empty() {
        for name in events.iter().filter_map(|it| it.event.container.as_deref()) {
            entry(&mut containers, name.into(), false)?;
        }
    }
    for container in &mut containers {
        if let Some((run, exit)) = telling_exit(pod, container.parts) {
            container.exit = Some(run);
            container.parts.exit = exit;
        }
    }
    Ok(containers)
}

/// The container of that name, which is added if it is new.
fn entry<'c, 'p>(
    containers: &'c mut Vec<Container<'p>>,
    name: Cow<'p, str>,
    is_init: bool,
) -> Result<&'c mut Container<'p>> {
    let known = containers.iter().position(|known| known.name == name);
    let position = known.unwrap_or(containers.len());
    if position == MOST_CONTAINERS {
        let message = format!("it has more than {MOST_CONTAINERS} containers");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    if known.is_none() {
        containers.push(Container {
            name,
            parts: ContainerParts {
                is_init,
                spec: &[],
                status: &[],
                exit: &[],
            },
            exit: None,
        });
    }
    Ok(&mut containers[position])
}

/// The container's latest exit, unless the Pod's deletion caused it or a server has got over it.
fn telling_exit<'p>(pod: &Record, parts: ContainerParts<'p>) -> Option<(WhichRun, &'p [u8])> {
    let exit_in = |state| {
        let exit = member(member(parts.status, state), "terminated");
        let is_telling = exit.starts_with(b"{") && !is_due_to_deletion(pod, exit);
        is_telling.then_some(exit)
    };
    if let Some(exit) = exit_in("state") {
        return Some((WhichRun::Current, exit));
    }
    let restart_policy = text_member(parts.spec, "restartPolicy")
        .or_else(|| text(pod.at(&["spec", "restartPolicy"])));
    let is_ready = member(parts.status, "ready").starts_with(b"true");
    if is_ready && restart_policy.is_some_and(|policy| policy == "Always") {
        return None;
    }
    exit_in("lastState").map(|exit| (WhichRun::Previous, exit))
}

fn is_due_to_deletion(pod: &Record, exit: &[u8]) -> bool {
    let Some(deletion) = pod.deletion else {
        return false;
    };
    let was_terminated = number_member(exit, "exitCode") == Some(TERMINATED);
    match time_member(exit, "finishedAt") {
        Some(finished) => finished > deletion || (finished == deletion && was_terminated),
        None => true,
    }
}

fn looks_stopped(exit: &[u8]) -> bool {
    matches!(number_member(exit, "exitCode"), Some(TERMINATED | KILLED))
        && text_member(exit, "reason").is_none_or(|reason| reason != "OOMKilled")
}
