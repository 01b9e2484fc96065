//! The per-index report, on recordings of the real controller and on changes to them.

mod agreement;
#[cfg(feature = "cli")]
pub mod by_cause;
#[cfg(feature = "cli")]
mod command;

use std::time::SystemTime;

use jobcond::indexes::{Action, IndexCause, IndexSet, IndexState as State, Report};
use jobcond::{Document, Error};
use serde_json::{Value, json};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/jobs");
const FAILURE_COUNT: &str = "batch.kubernetes.io/job-index-failure-count";

fn recorded(name: &str) -> (Value, Vec<Value>) {
    let read = |part| -> Value {
        serde_json::from_slice(&std::fs::read(format!("{DATA}/{name}.{part}.json")).unwrap())
            .unwrap()
    };
    (
        read("job"),
        read("pods")["items"].as_array().unwrap().clone(),
    )
}

fn try_report(job: &Value, pods: Option<&[Value]>) -> Result<Report, Error> {
    let (job, pods) = (
        job.to_string(),
        pods.map(|pods| json!({"kind": "List", "items": pods}).to_string()),
    );
    let pods = pods
        .as_ref()
        .map(|pods| Document::parse(pods.as_bytes()).unwrap());
    Report::new(&Document::parse(job.as_bytes())?, pods.as_ref())
}

fn report(job: &Value, pods: &[Value]) -> Report {
    try_report(job, Some(pods)).unwrap()
}

fn report_on(name: &str) -> Report {
    let (job, pods) = recorded(name);
    report(&job, &pods)
}

fn failures(report: &Report) -> Vec<(u32, u32)> {
    report
        .details
        .iter()
        .filter(|it| it.failures > 0)
        .map(|it| (it.index, it.failures))
        .collect()
}

fn states(report: &Report) -> Vec<State> {
    (0..report.completions)
        .map(|index| report.state_of(index).unwrap())
        .collect()
}

fn time(text: &str) -> SystemTime {
    text.parse::<jiff::Timestamp>().unwrap().try_into().unwrap()
}

/// An Indexed Job of four completions.
fn job(mut spec: Value, status: Value) -> Value {
    spec["completionMode"] = json!("Indexed");
    spec.as_object_mut()
        .unwrap()
        .entry("completions")
        .or_insert(json!(4));
    json!({"metadata": {"name": "j", "uid": "u"}, "spec": spec, "status": status})
}

/// A Pod of index 0 that ended at noon with this exit code, or is running.
fn pod(earlier_failures: u32, exit_code: Option<i32>) -> Value {
    let ended =
        exit_code.map(|code| json!({"exitCode": code, "finishedAt": "2026-01-01T12:00:00Z"}));
    json!({
        "metadata": {
            "name": format!("j-0-{earlier_failures}"),
            "ownerReferences": [{"kind": "Job", "name": "j", "uid": "u"}],
            "finalizers": ["batch.kubernetes.io/job-tracking"],
            "annotations": {"batch.kubernetes.io/job-completion-index": "0", FAILURE_COUNT: earlier_failures.to_string()},
        },
        "status": {
            "phase": exit_code.map_or("Running", |code| if code == 0 { "Succeeded" } else { "Failed" }),
            "containerStatuses": [{"name": "main", "state": {"terminated": ended}}],
        },
    })
}

/// The Pod after its deletion was asked for at 11:59:50.
fn deleted(mut pod: Value, is_tracked: bool) -> Value {
    pod["metadata"]["deletionTimestamp"] = json!("2026-01-01T12:00:20Z");
    pod["metadata"]["deletionGracePeriodSeconds"] = json!(30);
    if !is_tracked {
        pod["metadata"]["finalizers"] = Value::Null;
    }
    pod
}

#[test]
fn recordings_give_the_injected_failures_in_any_order_of_pods() {
    for line in std::fs::read_to_string(format!("{DATA}/expected.jsonl"))
        .unwrap()
        .lines()
    {
        let expected: Value = serde_json::from_str(line).unwrap();
        let (job, mut pods) = recorded(expected["name"].as_str().unwrap());
        let found = report(&job, &pods);
        let list = |set: &IndexSet| set.ranges().flatten().collect::<Vec<_>>();
        let counts: std::collections::BTreeMap<_, _> = failures(&found).into_iter().collect();
        let summary = json!({"name": expected["name"], "completed": list(&found.completed), "failed": list(&found.failed), "failures": counts});
        assert_eq!(summary, expected);
        pods.reverse();
        assert_eq!(
            report(&job, &[&pods[..], &pods[..]].concat()).details,
            found.details,
            "{line}"
        );
    }
}

#[test]
fn the_first_matching_rule_decides() {
    let decisions = |name| -> Vec<_> {
        let failures = report_on(name)
            .details
            .into_iter()
            .filter_map(|index| index.last_failure);
        failures
            .map(|it| {
                (
                    it.exit_code.unwrap(),
                    it.rule.map(|rule| (rule.position, rule.action)),
                )
            })
            .collect()
    };
    let fail_index = Some((0, Action::FailIndex));
    let in_order = [
        (42, fail_index),
        (137, Some((1, Action::Ignore))),
        (137, Some((2, Action::Count))),
    ];
    assert_eq!(decisions("rule-order"), in_order);
    assert_eq!(
        decisions("fail-index-not-in"),
        [(137, None), (2, fail_index)]
    );
    assert_eq!(
        decisions("fail-index-init-container"),
        [(3, fail_index), (3, None)]
    );
    assert_eq!(
        decisions("fail-index-container-name"),
        [(42, None), (42, fail_index)]
    );
    assert_eq!(decisions("fail-job"), [(42, Some((0, Action::FailJob)))]);
}

#[test]
fn states_follow_the_pods_when_the_status_lags() {
    let found = report_on("status-lags-pods");
    assert_eq!(
        states(&found),
        [State::Succeeded, State::WaitingToRetry, State::Running]
    );
    assert!(found.completed.is_empty() && found.notes[0].ends_with("for index 0"));

    let found = report(
        &job(json!({"backoffLimitPerIndex": 1}), json!({})),
        &[pod(1, Some(1))],
    );
    assert_eq!(
        states(&found),
        [
            State::Failed,
            State::NotStarted,
            State::NotStarted,
            State::NotStarted
        ]
    );
    assert_eq!(
        (found.bound_to_fail.as_deref(), found.state_of(4)),
        (Some("FailedIndexes"), None)
    );
}

#[test]
fn the_retry_delay_doubles_up_to_its_cap() {
    let job = job(json!({"backoffLimitPerIndex": u32::MAX}), json!({}));
    for (earlier, at) in [
        (0, "00:10"),
        (1, "00:20"),
        (5, "05:20"),
        (6, "10:00"),
        (u32::MAX - 1, "10:00"),
    ] {
        let index = report(&job, &[pod(earlier, Some(1))]).details.remove(0);
        assert_eq!(index.retry_at, Some(time(&format!("2026-01-01T12:{at}Z"))));
        assert_eq!(index.retries_left, Some(u32::MAX - earlier));
    }
}

#[test]
fn an_ignored_failure_is_retried_on_the_last_attempt_and_lengthens_the_delay() {
    let policy =
        json!({"rules": [{"action": "Ignore", "onExitCodes": {"operator": "In", "values": [7]}}]});
    let mut last = pod(1, Some(7));
    last["metadata"]["annotations"]["batch.kubernetes.io/job-index-ignored-failure-count"] =
        json!("1");
    let job = job(
        json!({"backoffLimitPerIndex": 1, "podFailurePolicy": policy}),
        json!({}),
    );
    let index = report(&job, &[last]).details.remove(0);
    assert_eq!(
        (index.state, index.failures, index.ignored_failures),
        (State::WaitingToRetry, 1, 2)
    );
    assert_eq!(index.retry_at, Some(time("2026-01-01T12:00:40Z")));
}

#[test]
fn a_deleted_pod_counts_unless_the_controller_stopped_it() {
    let ended = |at| json!({"conditions": [{"type": "FailureTarget", "status": "True", "lastTransitionTime": at}]});
    let (limit, awaiting) = (
        json!({"backoffLimitPerIndex": 1}),
        json!({"backoffLimitPerIndex": 1, "podReplacementPolicy": "Failed"}),
    );
    let (running, killed) = (|| pod(0, None), || pod(0, Some(143)));
    for (spec, status, pod, expected) in [
        (
            &limit,
            json!({}),
            deleted(running(), true),
            (State::WaitingToRetry, 1),
        ),
        (
            &awaiting,
            json!({}),
            deleted(running(), true),
            (State::Running, 0),
        ),
        (
            &awaiting,
            json!({}),
            deleted(killed(), true),
            (State::WaitingToRetry, 1),
        ),
        (
            &limit,
            json!({}),
            deleted(killed(), false),
            (State::NotStarted, 0),
        ),
        (
            &limit,
            ended("2026-01-01T11:59:50Z"),
            deleted(killed(), false),
            (State::Stopped, 0),
        ),
        (
            &limit,
            ended("2026-01-01T11:59:55Z"),
            deleted(killed(), false),
            (State::Stopped, 1),
        ),
        (
            &json!({}),
            json!({"failed": 1}),
            deleted(running(), false),
            (State::WaitingToRetry, 1),
        ),
        (
            &json!({"suspend": true}),
            json!({"failed": 1}),
            deleted(running(), false),
            (State::NotStarted, 0),
        ),
    ] {
        let index = report(&job(spec.clone(), status.clone()), &[pod])
            .details
            .remove(0);
        assert_eq!((index.state, index.failures), expected, "{spec} {status}");
    }
}

/// A `successPolicy` rule. Sets of indexes are bit masks.
type SuccessRule = (Option<u32>, Option<u32>);

/// Whether some order of successes ends a Job of four indexes well, by the controller's own steps.
fn some_order_succeeds(rules: &[SuccessRule], succeeded: u32, failed: u32) -> bool {
    let unfinished = 0b1111 & !(succeeded | failed);
    if unfinished == 0 {
        return failed == 0;
    }
    let is_met = |&(listed, count): &SuccessRule| {
        let found = succeeded & listed.unwrap_or(u32::MAX);
        listed == Some(found) || count.is_some_and(|count| found.count_ones() >= count)
    };
    if succeeded != 0 && rules.iter().any(is_met) {
        return true;
    }
    (0..4)
        .map(|index| 1 << index)
        .any(|next| unfinished & next != 0 && some_order_succeeds(rules, succeeded | next, failed))
}

#[test]
fn a_success_policy_must_be_met_before_the_last_index_ends() {
    let text = |mask: u32| {
        let indexes = (0..4).filter(|index| mask & (1 << index) != 0);
        indexes
            .map(|index| index.to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    for listed in [None, Some(0b0001), Some(0b0110), Some(0b1110)] {
        for count in [None, Some(0), Some(1), Some(2), Some(3)] {
            for rules in [
                &[(listed, count)][..],
                &[(Some(0b1001), None), (listed, count)],
            ] {
                let written: Vec<_> = rules
                    .iter()
                    .map(|(listed, count)| json!({"succeededIndexes": listed.map(text), "succeededCount": count}))
                    .collect();
                for succeeded in 0..16 {
                    for failed in (0..16).filter(|failed| failed & succeeded == 0) {
                        let job = job(
                            json!({"successPolicy": {"rules": written}}),
                            json!({"completedIndexes": text(succeeded), "failedIndexes": text(failed)}),
                        );
                        assert_eq!(
                            try_report(&job, None).unwrap().bound_to_fail.is_none(),
                            some_order_succeeds(rules, succeeded, failed),
                            "{job}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_job_is_bound_to_fail_once_no_success_is_left() {
    let policy = |rule| json!({"successPolicy": {"rules": [rule]}});
    for (spec, expected) in [
        (json!({}), Some("FailedIndexes")),
        (json!({"maxFailedIndexes": 2}), Some("FailedIndexes")),
        (
            json!({"maxFailedIndexes": 1}),
            Some("MaxFailedIndexesExceeded"),
        ),
        (json!({"backoffLimit": 1}), Some("BackoffLimitExceeded")),
        (policy(json!({"succeededCount": 1})), None),
        (policy(json!({"succeededCount": 2})), Some("FailedIndexes")),
        (policy(json!({"succeededCount": 3})), Some("FailedIndexes")),
        (policy(json!({"succeededIndexes": "3"})), None),
        (
            policy(json!({"succeededIndexes": "2,3"})),
            Some("FailedIndexes"),
        ),
        (
            policy(json!({"succeededIndexes": "1,2"})),
            Some("FailedIndexes"),
        ),
        (
            policy(json!({"succeededIndexes": "1,2", "succeededCount": 1})),
            None,
        ),
    ] {
        let job = job(spec, json!({"failedIndexes": "0,1", "failed": 2}));
        assert_eq!(
            try_report(&job, None).unwrap().bound_to_fail.as_deref(),
            expected,
            "{job}"
        );
    }
    let (mut job, pods) = recorded("fail-job");
    job["status"] = json!({});
    assert_eq!(
        report(&job, &pods).bound_to_fail.as_deref(),
        Some("PodFailurePolicy")
    );
}

#[test]
fn pods_of_other_jobs_are_left_out() {
    let (mut job, pods) = recorded("per-index-exhausted");
    let mixed = report(&job, &[pods.clone(), recorded("rule-order").1].concat());
    assert_eq!(
        (failures(&mixed), &*mixed.notes[0]),
        (vec![(1, 2)], "Pods left out as another Job's: 3")
    );

    job["metadata"]["uid"] = json!("a later Job of the same name");
    let later = report(&job, &pods);
    assert!(later.details.is_empty() && later.notes[0].starts_with("none of the Pods"));
    assert_eq!(later.state_of(2), Some(State::Unknown));
}

#[test]
fn a_failed_index_without_pods_is_noted() {
    let found = report(
        &job(
            json!({"backoffLimitPerIndex": 1}),
            json!({"failedIndexes": "1-3"}),
        ),
        &[],
    );
    assert_eq!(
        found.notes,
        ["no failed Pod is left to explain indexes 1-3"]
    );
}

#[test]
fn bad_input_names_the_field() {
    let mut bad_pod = pod(0, None);
    bad_pod["metadata"]["annotations"][FAILURE_COUNT] = json!("many");
    let plain = || job(json!({}), json!({}));
    for (job, pods, expected) in [
        (json!({"kind": "Job", "spec": {}}), vec![], "not Indexed"),
        (
            json!({"kind": "CronJob"}),
            vec![],
            "expected a Job, found the kind `CronJob`",
        ),
        (json!([]), vec![], "expected a Job, found an array"),
        (
            job(json!({"completions": -1}), json!({})),
            vec![],
            "`spec.completions`",
        ),
        (
            job(json!({}), json!({"failedIndexes": "3-1"})),
            vec![],
            "`status.failedIndexes`",
        ),
        (
            job(
                json!({}),
                json!({"failedIndexes": "1", "completedIndexes": "0-2"}),
            ),
            vec![],
            "overlap",
        ),
        (
            plain(),
            vec![bad_pod],
            "job-index-failure-count` of the Pod: `many`",
        ),
        (plain(), vec![json!({"kind": "Service"})], "expected a Pod"),
    ] {
        let error = try_report(&job, Some(&pods)).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn the_pods_may_be_a_list_an_array_or_one() {
    let job = job(json!({}), json!({})).to_string();
    let details = |pods: Value| {
        let pods = format!(" {pods}");
        let pods = Document::parse(pods.as_bytes())?;
        Report::new(&Document::parse(job.as_bytes())?, Some(&pods)).map(|it| it.details.len())
    };
    let pod = pod(0, None);
    assert_eq!(details(json!({"kind": "PodList", "items": [pod]})), Ok(1));
    assert_eq!(details(json!({"metadata": {}, "items": null})), Ok(0));
    assert_eq!(details(json!([pod])), Ok(1));
    assert_eq!(details(pod), Ok(1));
    let error = details(json!({"items": 3})).unwrap_err();
    assert!(error.message().contains("not an array"), "{error}");
}

#[test]
fn the_seconds_to_a_retry_count_from_the_time_that_is_given() {
    let job = job(json!({"backoffLimitPerIndex": 1}), json!({}));
    let found = report(&job, &[pod(0, Some(1))]);
    let index = &json!(found)["indexes"][0];
    assert_eq!(index["retryAt"], "2026-01-01T12:00:10Z");
    assert_eq!(index.get("retryInSeconds"), Some(&Value::Null));
    for (now, seconds) in [("03", 7), ("09.5", 1), ("10", 0), ("59", 0)] {
        let found = found
            .clone()
            .as_of(time(&format!("2026-01-01T12:00:{now}Z")));
        assert_eq!(found.details[0].retry_in_seconds, Some(seconds));
    }
}

/// A Pod of that index, with this status.
fn pod_at(index: u32, status: Value) -> Value {
    let mut pod = pod(0, None);
    pod["kind"] = json!("Pod");
    pod["metadata"]["name"] = json!(format!("j-{index}"));
    pod["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] =
        json!(index.to_string());
    pod["status"] = status;
    pod
}

fn exited(code: i32, reason: &str) -> Value {
    let state = json!({"terminated": {"exitCode": code, "reason": reason}});
    json!({"phase": "Failed", "containerStatuses": [{"name": "main", "state": state}]})
}

fn causes(report: &Report) -> Vec<String> {
    let describe = |it: &IndexCause| {
        let cause = it.cause.as_deref().unwrap_or("?");
        format!("{:?} {cause} {}", it.effect, it.indexes)
    };
    report.causes().iter().map(describe).collect()
}

#[test]
fn indexes_are_grouped_by_cause_and_exit_code() {
    let no_node = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable"});
    let crashing = json!({
        "name": "main", "restartCount": 3, "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}},
    });
    let unschedulable = json!({"phase": "Pending", "conditions": [no_node]});
    let pods = [
        pod_at(0, exited(1, "Error")),
        pod_at(1, exited(42, "Error")),
        pod_at(2, exited(42, "Error")),
        pod_at(3, exited(128, "StartError")),
        pod_at(4, unschedulable.clone()),
        pod_at(
            5,
            json!({"phase": "Running", "containerStatuses": [crashing]}),
        ),
        pod_at(6, json!({"phase": "Running"})),
        deleted(pod_at(7, unschedulable), true),
    ];
    let spec = json!({"completions": 10, "backoffLimitPerIndex": 0});
    let found = report(&job(spec, json!({"failedIndexes": "9"})), &pods);
    let expected = [
        "Failed ? 7,9",
        "Failed ContainerFailed 1,2",
        "Failed ContainerFailed 0",
        "Failed ContainerStart 3",
        "Retrying OutOfMemory 5",
        "HeldUp CrashLoop 5",
        "HeldUp Unschedulable 4",
    ];
    assert_eq!(causes(&found), expected);
}

#[test]
fn a_suspended_job_holds_up_its_unfinished_indexes() {
    let suspended = job(json!({"suspend": true}), json!({"completedIndexes": "1"}));
    for pods in [None, Some(&[][..])] {
        let found = try_report(&suspended, pods).unwrap();
        assert_eq!(causes(&found), ["HeldUp Suspended 0,2,3"]);
    }
}

#[test]
fn a_pod_that_the_rules_refuse_costs_only_its_cause() {
    let mut crowded = pod_at(0, exited(1, "Error"));
    let containers = (0..300).map(|number| json!({"name": number.to_string()}));
    crowded["spec"] = json!({"containers": containers.collect::<Vec<_>>()});
    let pods = [crowded, pod_at(1, exited(137, "OOMKilled"))];
    let found = report(&job(json!({}), json!({})), &pods);
    assert_eq!(causes(&found), ["Retrying ? 0", "Retrying OutOfMemory 1"]);
    assert!(
        found.notes[0].starts_with("a cause may be missed"),
        "{found:?}"
    );
}
