//! Runs the rules on a Pod and its containers, and keeps the one ending that came first.

use std::borrow::Cow;

use jiff::Timestamp;

use super::container::{BlameOrder, Exit};
use super::{Phase, Pod};
use crate::document::json::{Key, Outline};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::fallback;
use crate::kubernetes::causes::finding::{Finding, FoundIn, WhichRun};
use crate::kubernetes::causes::rules::applicable::Applicable;
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::causes::subject::{ContainerParts, Context};
use crate::kubernetes::objects::fields::{array_items, member, number_member, text, text_member};
use crate::kubernetes::typed;

/// The document of each container has the whole Pod in it.
const MOST_CONTAINERS: usize = 256;

/// All that holds the Pod up, and at most one ending.
pub(crate) fn findings<'r>(
    pod: &Record,
    context: &Context<'_>,
    rules: &Applicable<'r>,
    first_error: &mut Option<Error>,
) -> Result<Vec<Finding<'r>>> {
    let subject = context.subject(pod);
    let outline = Outline::new(&subject);
    let mut found = rules.first_findings(Each::Pod, &outline, first_error);
    for mut parts in containers(&outline, context)? {
        let exit = telling_exit(pod, &parts);
        parts.exit = exit.as_ref().map_or(&[], |it| it.json);
        let subject = context.subject_of_container(&parts, pod, &subject);
        let outline = Outline::around(&subject, &outline);
        for mut finding in rules.first_findings(Each::Container, &outline, first_error) {
            // Without an `exit`, a rule can have an exit code only from the last state.
            let last_exit = member(member(parts.status, "lastState"), "terminated");
            let last_run = (!last_exit.is_empty()).then_some(WhichRun::Previous);
            finding.container = Some(FoundIn {
                name: parts.name.to_string(),
                exit: exit.as_ref().map(|it| it.run).or(last_run),
                was_stopped: exit.as_ref().is_some_and(|it| it.exit.looks_stopped()),
                restarts: number_member(parts.status, "restartCount").unwrap_or(0),
            });
            found.push(finding);
        }
    }

    fallback::keep_best(&mut found);
    let (endings, mut kept): (Vec<_>, Vec<_>) = found.into_iter().partition(Finding::is_ending);
    kept.extend(first_ending(pod, endings));
    Ok(kept)
}

/// When one container fails, the others often follow; and what ends a Pod kills all its containers.
fn first_ending<'r>(pod: &Record, endings: Vec<Finding<'r>>) -> Option<Finding<'r>> {
    let (mut of_pod, of_containers): (Vec<_>, Vec<_>) = endings
        .into_iter()
        .partition(|finding| finding.container.is_none());
    let of_container = of_containers.into_iter().min_by_key(|finding| BlameOrder {
        time: finding.since.unwrap_or(Timestamp::MAX),
        was_stopped: finding.container.as_ref().is_some_and(|it| it.was_stopped),
        generality: finding.rank,
    });
    match (of_pod.pop(), of_container) {
        (Some(disruption), Some(exit)) if had_finished_before(pod, disruption.since) => Some(exit),
        (of_pod, of_container) => of_pod.or(of_container),
    }
}

/// Whether the Pod had failed by itself before something deleted it, such as a drain.
fn had_finished_before(record: &Record, disruption: Option<Timestamp>) -> bool {
    let pod = Pod::read(record);
    let exit = pod.last_exit();
    // A kubelet that ends a Pod gives a reason, and dates the disruption after the exits.
    pod.status.phase == Phase::Failed
        && pod.status.reason.is_none()
        && exit.is_some()
        && exit < pod.deletion
        && exit < disruption
}

/// In the order of the spec. Those of a Pod that is gone are known from its Events alone.
fn containers<'p>(pod: &Outline<'p>, context: &Context<'p>) -> Result<Vec<ContainerParts<'p>>> {
    let mut containers = Vec::new();
    let member = |object, name| pod.member_of(object, &Key::new(name));
    let elements = |object, name| array_items(member(object, name)).map(|item| item.value);
    let whole = pod.document().as_bytes();
    let (spec, status) = (member(whole, "spec"), member(whole, "status"));
    for (is_init, specs, statuses) in [
        (true, "initContainers", "initContainerStatuses"),
        (false, "containers", "containerStatuses"),
    ] {
        for json in elements(spec, specs) {
            let name = text_member(json, "name").unwrap_or_default();
            entry(&mut containers, name, is_init)?.spec = json;
        }
        for json in elements(status, statuses) {
            let name = text_member(json, "name").unwrap_or_default();
            entry(&mut containers, name, is_init)?.status = json;
        }
    }
    if spec.is_empty() {
        for name in context.containers() {
            entry(&mut containers, name.into(), false)?;
        }
    }
    Ok(containers)
}

/// The container of that name, which is added if it is new.
fn entry<'c, 'p>(
    containers: &'c mut Vec<ContainerParts<'p>>,
    name: Cow<'p, str>,
    is_init: bool,
) -> Result<&'c mut ContainerParts<'p>> {
    let known = containers.iter().position(|known| known.name == name);
    let position = known.unwrap_or(containers.len());
    if position == MOST_CONTAINERS {
        let message = format!("it has more than {MOST_CONTAINERS} containers");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    if known.is_none() {
        containers.push(ContainerParts {
            name,
            is_init,
            ..ContainerParts::default()
        });
    }
    Ok(&mut containers[position])
}

struct TellingExit<'p> {
    run: WhichRun,
    exit: Exit,
    json: &'p [u8],
}

/// The container's latest exit, unless the Pod's deletion caused it or a server has got over it.
fn telling_exit<'p>(pod: &Record, parts: &ContainerParts<'p>) -> Option<TellingExit<'p>> {
    let exit_in = |state, run| {
        let json = member(member(parts.status, state), "terminated");
        if !json.starts_with(b"{") {
            return None;
        }
        // The rules say what is wrong with a malformed one, if it matters.
        let exit: Exit = typed::read(json, "Pod").unwrap_or_default();
        let is_due_to_deletion = pod.deletion.is_some_and(|at| exit.is_due_to(at));
        (!is_due_to_deletion).then_some(TellingExit { run, exit, json })
    };
    if let Some(exit) = exit_in("state", WhichRun::Current) {
        return Some(exit);
    }
    let previous = exit_in("lastState", WhichRun::Previous)?;
    let restart_policy = text_member(parts.spec, "restartPolicy")
        .or_else(|| text(pod.at(&["spec", "restartPolicy"])));
    let is_ready = member(parts.status, "ready").starts_with(b"true");
    let is_over_it = is_ready && restart_policy.is_some_and(|policy| policy == "Always");
    (!is_over_it).then_some(previous)
}
