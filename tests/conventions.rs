//! The verdict, the message and the causes that a kind with no rule gets by convention.

use std::time::SystemTime;

use jobcond::causes::Evidence;
use jobcond::objects::Object;
use jobcond::{Diagnosis, Document, ErrorKind, RuleSet, State, kinds};
use serde_json::{Value, json};

const CHANGED: &str = "2026-01-01T10:05:00Z";

/// A Widget of generation 2, from settings between semicolons.
///
/// `Type@GENERATION=STATUS/REASON/MESSAGE` adds a condition, and `a.path=VALUE` sets a field to JSON or a text.
fn widget(settings: &str) -> Value {
    let mut object = json!({
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": {"name": "w", "uid": "w", "generation": 2},
    });
    let mut conditions = Vec::new();
    for (key, value) in settings.split("; ").filter_map(|it| it.split_once('=')) {
        if key.starts_with(char::is_uppercase) {
            conditions.push(condition(key, value));
        } else {
            let field = key.split('.').fold(&mut object, |it, key| &mut it[key]);
            *field = serde_json::from_str(value).unwrap_or_else(|_| value.into());
        }
    }
    if !conditions.is_empty() {
        object["status"]["conditions"] = conditions.into();
    }
    object
}

fn condition(key: &str, value: &str) -> Value {
    let mut condition = json!({"type": key, "lastTransitionTime": CHANGED});
    if let Some((name, generation)) = key.split_once('@') {
        condition["type"] = name.into();
        condition["observedGeneration"] = serde_json::from_str(generation).unwrap();
    }
    for (key, text) in ["status", "reason", "message"].iter().zip(value.split('/')) {
        condition[key] = text.into();
    }
    condition
}

/// `None` if there is no answer.
fn diagnose_with(rules: &RuleSet, workload: &Value, others: &[Value]) -> Option<Diagnosis> {
    let mut evidence = Evidence::new();
    for other in others {
        let text = other.to_string();
        let object = Object::new(Document::parse(text.as_bytes()).unwrap());
        evidence.add(&object).unwrap();
    }
    let text = workload.to_string();
    let object = Object::new(Document::parse(text.as_bytes()).unwrap());
    match rules.diagnose_workload(&object, &evidence, SystemTime::now()) {
        Ok(diagnosis) => Some(diagnosis),
        Err(error) if error.kind() == ErrorKind::NoRule => None,
        Err(error) => panic!("{text}: {error}"),
    }
}

fn diagnose(workload: &Value) -> Option<Diagnosis> {
    diagnose_with(&RuleSet::builtin(), workload, &[])
}

#[track_caller]
fn assert_all(expected: Option<State>, cases: &[&str]) {
    let states = cases
        .iter()
        .map(|case| (case, diagnose(&widget(case)).map(|it| it.verdict.state())));
    let wrong: Vec<_> = states.filter(|(_, state)| *state != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

/// As `Name: message`.
fn causes(diagnosis: Option<Diagnosis>) -> Vec<String> {
    let causes = diagnosis.unwrap().causes;
    let told = causes
        .iter()
        .map(|it| format!("{}: {}", it.name(), it.message().unwrap_or_default()));
    told.collect()
}

#[cfg(feature = "yaml")]
#[test]
fn the_rule_gives_its_stages() {
    let file = include_str!("../src/kubernetes/builtin/conventions.yaml");
    let rules = RuleSet::from_yaml(file, &jobcond::Options::new()).unwrap();
    let stages = rules.kind("example.com", "Widget").unwrap().life_cycle();
    assert!(stages.len() > 1);
    // The first has no status, and so no verdict.
    for stage in &stages[1..] {
        let mut object: Value = serde_json::from_str(stage.json()).unwrap();
        object["apiVersion"] = "example.com/v1".into();
        object["kind"] = "Widget".into();
        let state = diagnose(&object).unwrap().verdict.state();
        assert_eq!(state, stage.state(), "{}", stage.name());
    }
}

#[test]
fn a_word_that_says_so_is_a_success() {
    assert_all(
        Some(State::Succeeded),
        &[
            "Ready=True",
            "Ready@2=True; status.observedGeneration=\"2\"",
            "Ready=True; status.observedGeneration=5d5468745b",
            "Ready@2=True; Launched@1=True",
            "Ready=True; status.phase=Idle",
            "Ready=True; status.phase=Running",
            "Ready=True; status.error=of long ago",
            "Ready=True; Degraded=False/NoErrors; Stalled=False; Paused=False; spec.paused=false",
            "Ready=True; NoErrors=True; FailureDomainsReady=True",
            "Ready=True; UpdateAvailable=False; Upgradeable=False/UnsupportedOverride",
            "Ready=True; BackupReady=False/BackupDisabled",
            "Ready=True; RegistrationHealthy=Unknown",
            "Ready=True; TestSuccess=False/TestFailed",
            "Ready=True; ScalingActive=True; ProvisioningStarted=True; RollingUpdate=False",
            "Ready=True; status.phase=Serving",
            "Ready=True; status.status=Everything is fine",
            "Ready=True; status.ceph.health=HEALTH_WARN",
            "Rescaling=True; Successful=True; status.phase=Successful",
            "Done=True; Started=False",
            "Bound=True",
            "Serving=True; Progressing=True/Succeeded",
            "status.phase=Running; kind=GraphDB",
            "Available=True; Progressing=True/NewReplicaSetAvailable",
            "Succeeded=True",
            "Complete=True/CompletedWithoutErrors; Running=True; kind=RenderJob",
            "WidgetReady=True",
            "ClusterAvailable=True; kind=CacheCluster",
            "Synced=True",
            "Reconciled=True; PodsReady=True",
            "ACK.ResourceSynced=True",
            r#"status.ancestors=[{"conditions": [{"type": "Accepted", "status": "True", "reason": "Accepted"}]}]"#,
            "status.phase=Completed",
            "status.state=READY",
            "status.status=Installed",
            "status.health=green",
            "status.health.status=Healthy",
            "status.ready=true",
            "status.phase=Running; kind=CacheCluster",
            "status.phase=Running; status.version=v8",
            r#"status.state=ready; status.conditions=[{"type": "initializing", "status": "True"}]"#,
            "status.phase=RUNNING; spec.replicas=3; status.readyReplicas=3",
            "spec.replicas=2; status.observedGeneration=2; status.availableReplicas=2; status.updatedReplicas=2",
        ],
    );
}

#[test]
fn anything_that_says_otherwise_holds_it_up() {
    assert_all(
        Some(State::Running),
        &[
            "Ready=False",
            "Ready=Unknown; Available=True",
            "Ready=False/InstallFailed",
            "Ready=True; Synced=False",
            "Ready=True; Synced=Unknown",
            "Ready=True; DatabaseReady=False",
            "Ready=True; Succeeded=Unknown",
            "Ready=True; LastOperation=False/ApplyFailure",
            "Ready=True; Degraded=True",
            "Ready=True; Issuing=True",
            "Ready=True; UpgradeInProgress=True",
            "Ready=True; RollingUpdate=True",
            "Ready=True; ScalingDown=True",
            "Ready=True; Upgrading=True; status.phase=Completed",
            "Completed=True; Reconciling=True; status.phase=Completed",
            "Ready=True; Valid=False",
            "Deployed=True; Irreconcilable=True",
            "Done=False",
            "Validated=False",
            "Installed=True; Serving=False",
            "Ready=True; status.phase=Rebalancing",
            "Ready=True; status.status=runningHooks",
            "Ready=True; status.phase=Abnormal",
            "Ready=True; status.ceph.health=HEALTH_ERR",
            "status.state=attached; status.robustness=faulted",
            "Ready=True; Paused=True",
            "Ready=True; spec.suspend=true",
            "Ready=True; status.phase=Upgrading",
            "Ready=True; status.ready=false",
            "Ready=True; spec.replicas=3; status.readyReplicas=2",
            "Ready=True; spec.replicas=3; status.readyReplicas=3; status.updatedReplicas=1",
            "Ready=True; spec.replicas=1; status.replicas=2; status.updatedReplicas=1",
            "Ready=True; metadata.deletionTimestamp=2026-01-01T11:00:00Z",
            "Available=True; Progressing=True/ReplicaSetUpdated",
            "Available=True; Progressing=False/ProgressDeadlineExceeded",
            "NotReady=True",
            "status.phase=Baking",
            "status.phase=Ready; status.health=yellow",
            "status.phase=Ready; status.errorMessage=no disk",
            "status.phase=Bound; status.lastOperationStatus=Failed",
            "status.phase=NotRunning; Ready=False; kind=CacheCluster",
        ],
    );
}

#[test]
fn what_may_be_a_job_has_not_succeeded_while_it_runs() {
    assert_all(
        Some(State::Running),
        &[
            "status.phase=Running",
            "Running=True",
            "status.phase=Active; kind=RenderJob",
            "status.phase=Running; Ready=True; kind=RenderRun",
            "status.phase=Running; Ready=True; status.startTime=2026-01-01T10:00:00Z",
            "Running=True; spec.backoffLimit=1; spec.replicas=1; status.readyReplicas=1",
        ],
    );
}

#[test]
fn an_earlier_generation_neither_succeeds_nor_fails() {
    assert_all(
        Some(State::Running),
        &[
            "Ready=True; status.observedGeneration=1",
            "Ready=True; status.observedGeneration=\"1\"",
            "Ready@1=True; status.observedGeneration=2",
            "Ready@\"1\"=True",
            "Ready@2=True; status.observedGeneration=1",
            "Available@1=True; Degraded@2=False",
            "Launched@1=True; status.phase=Ready",
            "Stalled=True; status.observedGeneration=1",
            "Stalled@1=True; Ready@2=Unknown",
            "Succeeded@1=False",
            "status.phase=Failed; status.observedGeneration=1",
        ],
    );
}

#[test]
fn only_a_final_word_is_a_failure() {
    assert_all(
        Some(State::Failed),
        &[
            "Stalled=True; Ready=False",
            "Stalled@2=True; status.observedGeneration=1",
            "Failed=True",
            "Invalid=True",
            "ACK.Terminal=True",
            "Succeeded=False/BuildBroke",
            "Complete=True/JobFailed",
            "status.phase=Failed",
            "status.state=CANCELLED",
            "status.phase=Error",
        ],
    );
    assert_all(
        Some(State::Running),
        &[
            "Failed=True; Ready=True",
            "Failed=True; Reconciling=True",
            "FetchFailed=True",
            "Succeeded=False/Pending",
            "Succeeded=False; Failed=False",
            "status.phase=Failed; Ready=True",
            "status.phase=Degraded",
            "status.state=error; status.ready=1",
            "status.phase=Error; Ready=False",
        ],
    );
}

#[test]
fn nothing_succeeds_because_nothing_looks_wrong() {
    assert_all(
        None,
        &[
            "",
            "status={}",
            "status.colour=green",
            "status.observedGeneration=2",
            "status.phase=Created",
            "status.phase=Odd; status.health=green",
            "status.lastOperation.state=Succeeded",
            "Degraded=False",
            "Launched=True",
            "Valid=True",
            "status.robustness=healthy",
            "DatabaseReady=True",
            "Synced=True/ReconcileSuccess",
            "Applied=True; kind=RenderJob",
            "spec.replicas=2; status.observedGeneration=2; status.readyReplicas=2",
        ],
    );
}

#[test]
fn a_field_of_any_type_is_no_error() {
    let values =
        r#"[null, true, 7, "", "text", [], [null, 1, "a", [], {}], {}, {"Ready": "True"}]"#;
    let values: Vec<Value> = serde_json::from_str(values).unwrap();
    let paths = "spec spec.replicas spec.suspend status status.conditions status.ancestors status.ingress \
        status.phase status.health status.error status.message status.reason status.replicas status.readyReplicas \
        status.updatedReplicas status.observedGeneration status.lastOperation metadata.generation";
    let keys = "type status reason message severity observedGeneration lastTransitionTime";
    let assert_undecided = |object: &Value| {
        let state = diagnose(object).map(|it| it.verdict.state());
        assert!(matches!(state, None | Some(State::Running)), "{object}");
    };
    for value in &values {
        for path in paths.split_whitespace() {
            for start in ["", "status.ready=false", "status.state=Degraded"] {
                assert_undecided(&widget(&format!("{start}; {path}={value}")));
            }
        }
        for key in keys.split(' ') {
            for start in ["Ready=False/Failed/no", "Degraded=True", "Paused=True"] {
                let mut object = widget(start);
                object["status"]["conditions"][0][key] = value.clone();
                assert_undecided(&object);
            }
        }
    }
    assert_undecided(&widget(
        r#"status.conditions=[{"type": "Ready", "status": true}]"#,
    ));
}

#[test]
fn the_message_is_the_objects_own() {
    #[rustfmt::skip]
    let cases = [
        ("Ready=False/Reconciling/pulling the chart", "Reconciling: pulling the chart"),
        ("Issuing=True/Renewing/soon; Ready=False//no key yet", "no key yet"),
        ("Ready=False/NoKey", "Ready is False: NoKey"),
        ("Ready=True; Synced=False", "Synced is False"),
        ("Ready@1=False/Failed/old news", "its status is not yet of generation 2"),
        ("Ready=True; spec.suspend=true", "it is suspended"),
        ("Ready=True; metadata.deletionTimestamp=2026-01-01T11:00:00Z", "it is being deleted"),
        ("spec.replicas=3; status.readyReplicas=1", "1 of 3 are ready"),
        ("status.phase=Pending; status.message=no room", "Pending: no room"),
        ("Stalled=True/BadSpec/no such size; status.phase=Failed", "no such size"),
        ("status.phase=Failed; status.failureMessage=no disk", "no disk"),
        ("status.phase=Failed; Ready=False/Gone/no host", "no host"),
        ("Ready=True/Done/all is well", "all is well"),
    ];
    for (case, expected) in cases {
        let verdict = diagnose(&widget(case)).unwrap().verdict;
        assert_eq!(verdict.message(), Some(expected), "{case}");
    }
}

#[test]
fn an_error_is_a_stuck_cause_in_its_own_words() {
    #[rustfmt::skip]
    let cases = [
        ("Ready=False/IssuerNotFound/no issuer prod", "no issuer prod"),
        ("Ready=False/ErrRegisterAccount", "ErrRegisterAccount"),
        ("Ready=False/Pending/issuer prod not found", "issuer prod not found"),
        ("Ready=False//Failed to sync", "Failed to sync"),
        ("FetchFailed=True/Failed/part; Ready=False/Failed/whole", "whole"),
        ("Ready=False/RollbackSucceeded/back; Released=False/UpgradeFailed/timed out", "timed out"),
        ("Ready@2=False/BuildFailed/bad patch; status.observedGeneration=-1", "bad patch"),
        ("Ready=True; Synced=False/ReconcileError/no rights", "no rights"),
        ("Synced=False//no key fits", "no key fits"),
        ("Degraded=True/OneDown/a disk is gone", "a disk is gone"),
        ("NotReady=True/TimeoutException/too slow", "too slow"),
        ("status.phase=Degraded; status.message=a disk is gone", "a disk is gone"),
        ("status.health=red", "red"),
        ("status.error.message=no disk", "no disk"),
        ("Stalled=True/RetriesExceeded/gave up; Ready=False/InstallFailed/no chart", "no chart"),
    ];
    for (case, message) in cases {
        let expected = [format!("ReportedError: {message}")];
        assert_eq!(causes(diagnose(&widget(case))), expected, "{case}");
    }
    let diagnosis = diagnose(&widget("Ready=False/Failed")).unwrap();
    assert_eq!(json!(diagnosis.causes[0])["since"], CHANGED);
}

#[test]
fn starting_up_is_not_stuck() {
    for case in [
        "Ready=False",
        "Ready=False/Reconciling",
        "Ready=False/Progressing/secret not found yet",
        "Ready=False/DoesNotExist/Issuing certificate as Secret does not exist; Issuing=True/DoesNotExist",
        "Ready=False/DependencyNotReady/dependency 'error-pages' is not ready",
        "Ready=False/MinimumReplicasUnavailable",
        "Ready=Unknown/RevisionMissing",
        "Available=False/StatefulSetNotFound/shard 0 not found",
        "NotReady=True/Creating",
        "Degraded=True/Initializing",
        "Ready=False; Failed=False/NoError",
        "Accepted=False/Pending/waiting for a controller",
        "status.health.status=Missing",
        "Ready=False/Failed/Operation cannot be fulfilled on widgets",
        "Ready@1=False/InstallFailed",
        "status.phase=Error; status.observedGeneration=1",
        "status.phase=ApplyingChanges; status.health=red",
        // The verdict has said it.
        "Stalled=True/BadSpec/no such size",
    ] {
        let mut found = causes(diagnose(&widget(case)));
        // That is only waiting, and quotes a status that is long unchanged.
        found.retain(|it| !it.starts_with("NoProgress: "));
        assert_eq!(found, [""; 0], "{case}");
    }
}

#[test]
fn a_pause_is_waiting_whatever_went_wrong_before() {
    let general = "Suspended: it is suspended, so nothing happens until it is resumed";
    for (case, expected) in [
        ("spec.suspend=true; Ready=False/InstallFailed/no", general),
        ("spec.suspend=true; status.observedGeneration=1", general),
        ("status.phase=Paused", general),
        ("Paused=True/ByUser/until Monday", "Suspended: until Monday"),
        (
            "Synced=False/ReconcilePaused/by a label",
            "Suspended: by a label",
        ),
        ("Ready=False/Stopped/it is off", "Suspended: it is off"),
    ] {
        assert_eq!(causes(diagnose(&widget(case))), [expected], "{case}");
    }
}

fn owned_by_widget(settings: &str) -> Value {
    let mut object = widget(settings);
    object["metadata"]["uid"] = object["metadata"]["name"].clone();
    object["metadata"]["ownerReferences"] =
        json!([{"apiVersion": "example.com/v1", "kind": "Widget", "name": "w", "uid": "w"}]);
    object
}

#[test]
fn a_pods_cause_comes_before_what_its_owners_say() {
    let waiting = r#"[{"name": "main", "state": {"waiting": {"reason": "ErrImagePull", "message": "no image"}}}]"#;
    let others = [
        owned_by_widget("kind=Part; metadata.name=part; Ready=False/Failed/down"),
        owned_by_widget(&format!(
            "apiVersion=v1; kind=Pod; metadata.name=pod; status.phase=Pending; status.containerStatuses={waiting}"
        )),
    ];
    let workload = widget("Ready=False/Failed/down");
    assert_eq!(
        causes(diagnose_with(&RuleSet::builtin(), &workload, &others)),
        ["ImagePull: no image", "ReportedError: down"]
    );
}

#[test]
fn built_in_jobs_and_rollouts_keep_their_own_causes() {
    let keeps_its_own = |kind: &&kinds::Kind| !kind.is_ongoing() || kind.group() == "apps";
    let others = [owned_by_widget("metadata.name=part; Failed=True/No/room")];
    for kind in kinds::all().filter(keeps_its_own) {
        let api_version = format!("{}/v1", kind.group());
        let mut object = widget("Odd=False/AttemptFailed/once more");
        object["apiVersion"] = api_version.trim_start_matches('/').into();
        object["kind"] = kind.name().into();
        let others = if kind.is_ongoing() { &[][..] } else { &others };
        if let Some(diagnosis) = diagnose_with(&RuleSet::builtin(), &object, others) {
            let mut names = diagnosis.causes.iter().map(|it| it.name());
            assert!(!names.any(|it| it == "ReportedError"), "{object}");
        }
    }
}

#[cfg(feature = "yaml")]
#[test]
fn a_kind_with_a_users_rule_has_the_causes_too() {
    let file = "{version: 1, rules: [{group: example.com, kind: Widget, success: status.done}]}";
    let mut rules = RuleSet::builtin();
    rules.merge(RuleSet::from_yaml(file, &jobcond::Options::new()).unwrap());
    let workload = widget("Ready=False/Forbidden/no rights");
    assert_eq!(
        causes(diagnose_with(&rules, &workload, &[])),
        ["ReportedError: no rights"]
    );
}

#[test]
fn only_fluxs_static_objects_report_nothing() {
    let repository = "apiVersion=source.toolkit.fluxcd.io/v1; kind=HelmRepository; Ready=True";
    let alert = |version| {
        format!("apiVersion=notification.toolkit.fluxcd.io/{version}; kind=Alert; Ready=True")
    };
    assert_all(Some(State::Succeeded), &[repository, &alert("v1beta2")]);
    assert_all(
        None,
        &[&format!("{repository}; spec.type=oci"), &alert("v1beta3")],
    );
}
