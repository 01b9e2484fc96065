//! `RuleSet::diagnose` and `Judge`.

#[cfg(feature = "cli")]
mod command;
mod dumps;
mod schedules;

use jobcond::causes::Evidence;
use jobcond::diagnosis::{Basis, Diagnoses, Gap, Judge, Provenance, Warning, withhold_secrets};
use jobcond::objects::Object;
use jobcond::{Document, ErrorKind, Options, Overlay, Rule, RuleSet, Standing, State};
use serde_json::{Value, json};

use crate::causes::objects::*;

const RATE_LIMIT: &str = "Failed to pull image: You have reached your pull rate limit as 'ada': \
    dckr_jti_TOPSECRET=. You may increase the limit";

fn diagnose(rules: &RuleSet, objects: &[Value]) -> Diagnoses {
    let evidence = evidence(objects);
    crate::record::check_round_trip(rules, &evidence, time(1000));
    rules.diagnose(&evidence, time(1000))
}

fn names(found: &Diagnoses) -> Vec<&str> {
    found
        .workloads
        .iter()
        .flat_map(|it| it.name.as_deref())
        .collect()
}

/// As in `etl failed, web stuck`.
fn standings(objects: &[Value]) -> String {
    let found = diagnose(&RuleSet::builtin(), objects);
    assert!(found.errors.is_empty(), "{found:?}");
    let workloads = found.workloads.iter();
    let each = workloads.map(|it| format!("{} {}", it.name.as_deref().unwrap(), it.standing));
    each.collect::<Vec<_>>().join(", ")
}

fn with_rule(group: &str, kind: &str, success: &str, failure: &str) -> RuleSet {
    let mut rules = RuleSet::builtin();
    let rule = Rule::new(success, failure).unwrap();
    rules.insert(group, kind, rule).unwrap();
    rules
}

fn judge(success: Option<&str>, failure: Option<&str>) -> Judge {
    let overlay = Overlay {
        success: success.map(String::from),
        failure: failure.map(String::from),
        ..Overlay::default()
    };
    let judge = Judge::new(RuleSet::builtin());
    judge.with_overlay(overlay, &Options::new()).unwrap()
}

fn rate_limited_job() -> Value {
    job().status(json!({"conditions": [condition("Failed", "True", "Pull", RATE_LIMIT, 500)]}))
}

fn rate_limited_pod() -> Value {
    pod_with("etl-1", "Pending", &[waiting("ErrImagePull", RATE_LIMIT)])
}

fn paused_deployment() -> Value {
    object("apps/v1", "Deployment", "web")
        .metadata(json!({"generation": 2}))
        .spec(json!({"replicas": 1, "paused": true}))
        .status(json!({"observedGeneration": 2, "replicas": 1}))
}

fn failing_snapshot() -> Value {
    let error = json!({"readyToUse": false, "error": {"message": "No such claim"}});
    object("snapshot.storage.k8s.io/v1", "VolumeSnapshot", "s").status(error)
}

#[test]
fn a_diagnosis_as_json() {
    let job =
        failed_job("BackoffLimitExceeded").metadata(json!({"labels": {"team": "a\"b", "odd": 7}}));
    let found = diagnose(&RuleSet::builtin(), &[job]);
    let expected = json!({
        "group": "batch", "kind": "Job", "namespace": "one", "name": "etl", "uid": "Job-etl",
        "labels": {"team": "a\"b"},
        "state": "Failed", "reason": "BackoffLimitExceeded", "message": null,
        "created": at(0), "started": null, "finished": at(500), "durationSeconds": 500,
        "standing": "failed", "basis": "built-in", "causes": [], "warnings": [],
    });
    assert_eq!(json!(found.workloads), json!([expected]));
    assert_eq!(
        found.gaps,
        [Gap::NoEvidence {
            pods: true,
            events: true
        }]
    );
}

#[test]
fn a_page_that_is_not_the_last_is_a_gap() {
    let mut evidence = Evidence::new();
    for (token, gaps) in [("next", 1), ("", 0)] {
        let page = json!({"kind": "JobList", "metadata": {"continue": token}, "items": []});
        let page = page.to_string();
        let page = jobcond::objects::open(&Document::parse(page.as_bytes()).unwrap());
        evidence.note_lists(&page, &"jobs");
        let found = RuleSet::builtin().diagnose(&evidence, time(1000));
        assert_eq!(found.gaps.len(), gaps);
        assert!(
            found
                .gaps
                .iter()
                .all(|it| matches!(it, Gap::PartialList(_)))
        );
    }
}

#[test]
fn the_time_of_the_call_is_the_time_of_every_rule() {
    let rules = with_rule(
        "batch",
        "Job",
        "false",
        "age(metadata.creationTimestamp) > 60",
    );
    let evidence = evidence(&[job()]);
    for (now, standing) in [(60, Standing::Running), (61, Standing::Failed)] {
        let found = rules.diagnose(&evidence, time(now));
        assert_eq!(
            (found.workloads[0].standing, found.workloads[0].basis),
            (standing, Basis::Yours)
        );
    }
    let options = Options::new().clock(|| time(5));
    assert_eq!(options.now(), time(5), "the call leaves no trace");
}

#[test]
fn kept_evidence_serves_a_workload_that_is_not_in_it() {
    let evidence = evidence(&[unschedulable_pod("etl-1")]);
    let json = job().to_string();
    let job = Object::new(Document::parse(json.as_bytes()).unwrap());
    let diagnosis = RuleSet::builtin()
        .diagnose_workload(&job, &evidence, time(1000))
        .unwrap();
    assert_eq!((diagnosis.standing, diagnosis.id), (Standing::Stuck, None));
    assert_eq!(outline(&diagnosis.causes), "Unschedulable x1");
}

#[test]
fn an_error_names_its_object_and_loses_no_other_answer() {
    let mut evidence = evidence(&[job()]);
    let kindless = Object::new(Document::parse(br#"{"metadata": {"name": "lost"}}"#).unwrap());
    let place = Some("a.json:3".to_owned());
    evidence
        .add_from(
            &kindless,
            Provenance {
                place,
                ..Provenance::default()
            },
        )
        .unwrap();
    let found = RuleSet::builtin().diagnose(&evidence, time(1000));
    assert_eq!((names(&found), found.errors.len()), (vec!["etl"], 1));
    assert!(
        found.errors[0]
            .message()
            .starts_with("a.json:3: object lost: the object has no `kind`")
    );

    let judge = Judge::new(RuleSet::builtin()).with_default_kind("", "Pod");
    let found = judge.diagnose(&evidence, time(1000));
    assert_eq!(
        (names(&found), found.errors.len()),
        (vec!["etl", "lost"], 0)
    );
}

#[test]
fn a_wildcard_makes_no_workload_of_an_event() {
    let rules = with_rule("*", "*", "status.done", "false");
    let new_style = object("events.k8s.io/v1", "Event", "e");
    let render = object("example.com/v1", "Render", "intro");
    let found = diagnose(
        &rules,
        &[event(&render, "Started", "", 1), new_style, render],
    );
    assert_eq!((names(&found), found.errors.len()), (vec!["intro"], 0));
}

#[test]
fn a_namesake_is_passed_over_but_a_slip_never() {
    let rules = with_rule("serving.knative.dev", "Service", "status.done", "false");
    for (api_version, kind, is_slip) in [
        ("scheduling.k8s.io/v1alpha1", "Workload", false),
        ("v1", "Service", false),
        ("batch/v1", "CronJob", false),
        ("batch/v1", "Jobs", true),
        ("batch/v1", "job", true),
        ("apps/v1", "Job", true),
        ("apps/v1", "Jobs", true),
        ("v1", "Deployment", true),
        ("batch/v1", "TFJob", true),
        ("scheduling.k8s.io/v1", "Job", true),
    ] {
        let found = diagnose(&rules, &[job(), object(api_version, kind, "other")]);
        let errors: Vec<_> = found.errors.iter().map(|it| it.kind()).collect();
        let expected = Vec::from_iter(is_slip.then_some(ErrorKind::NoRule));
        assert_eq!(
            (names(&found), errors),
            (vec!["etl"], expected),
            "{api_version} {kind}"
        );
    }
}

#[test]
fn conditions_are_for_the_workload_and_rules_for_its_children_too() {
    let pipeline = object("example.com/v1", "Pipeline", "p").status(json!({"phase": "Broken"}));
    let step = job().owned_by(&pipeline).status(json!({"phase": "Done"}));
    let objects = [pipeline, step, failed_pod("etl-1", "OOMKilled", 137, 60)];
    let (success, failure) = (r#"status.phase == "Done""#, r#"status.phase == "Broken""#);

    let found = judge(Some(success), Some(failure)).diagnose(&evidence(&objects), time(1000));
    assert_eq!(
        outline(&found.workloads[0].causes),
        "OutOfMemory x1 main 137"
    );

    let mut rules = with_rule("example.com", "Pipeline", success, failure);
    rules
        .insert("batch", "Job", Rule::new(success, failure).unwrap())
        .unwrap();
    let found = diagnose(&rules, &objects);
    assert_eq!(
        (names(&found), &found.workloads[0].causes[..]),
        (vec!["p"], &[][..])
    );
}

#[test]
fn two_conditions_keep_the_message_of_the_kind() {
    let state = json!({"applicationState": {"state": "FAILED", "errorMessage": "no driver"}});
    let spark = object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "s").status(state);
    let judge = judge(
        Some("false"),
        Some(r#"status.applicationState.state == "FAILED""#),
    );
    let found = judge.diagnose(&evidence(&[spark]), time(1000));
    assert_eq!(found.workloads[0].verdict.message(), Some("no driver"));
}

#[test]
fn a_hidden_outcome_is_a_warning() {
    let found = judge(None, Some("false")).diagnose(&evidence(&[failed_job("Why")]), time(1000));
    let diagnosis = &found.workloads[0];
    assert!(matches!(
        diagnosis.warnings[..],
        [Warning::HiddenOutcome {
            given: State::Running,
            ..
        }]
    ));
    let said = "it has Failed (Why) by the built-in rule, but is Running here";
    assert_eq!(json!(diagnosis)["warnings"], json!([said]));
}

#[test]
fn a_slip_that_decides_is_an_error_in_yaml_and_a_warning_in_json() {
    let json = job()
        .status(json!({"conditions": [{"type": "Failed", "status": true}]}))
        .to_string();
    let job = Object::new(Document::parse(json.as_bytes()).unwrap());
    let diagnose = |is_yaml| {
        let mut evidence = Evidence::new();
        evidence
            .add_from(
                &job,
                Provenance {
                    is_yaml,
                    ..Provenance::default()
                },
            )
            .unwrap();
        RuleSet::builtin().diagnose(&evidence, time(1000))
    };
    assert!(matches!(
        diagnose(false).workloads[0].warnings[..],
        [Warning::Slip(_)]
    ));
    let of_yaml = diagnose(true);
    assert!(
        of_yaml.workloads.is_empty()
            && of_yaml.errors[0].message().contains("it would mean Failed")
    );
}

#[test]
fn a_hold_up_is_a_cause_unless_another_success_is_awaited() {
    let causes = |judge: Judge, workload: Value| {
        let evidence = evidence(&[workload]);
        let (_, object) = evidence.objects().next().unwrap();
        let own = judge.judge(&object, &Provenance::default()).unwrap().causes;
        assert_eq!(
            own,
            judge.diagnose(&evidence, time(1000)).workloads[0].causes
        );
        own
    };
    let paused = causes(judge(None, None), paused_deployment());
    assert!(paused[0].message().unwrap().contains("paused"));
    let failing = causes(judge(None, Some("false")), failing_snapshot());
    assert_eq!(failing[0].message(), Some("No such claim"));
    assert_eq!(
        causes(judge(Some("status.size > 1"), None), failing_snapshot()),
        []
    );
}

#[test]
fn no_text_of_a_diagnosis_has_the_token() {
    let running = diagnose(&RuleSet::builtin(), &[job(), rate_limited_pod()]);
    let failed = diagnose(&RuleSet::builtin(), &[rate_limited_job()]);
    let unreadable = with_rule("batch", "Job", "false", "age(status.token) > 0");
    let error = diagnose(
        &unreadable,
        &[job().status(json!({"token": "dckr_pat_TOPSECRET"}))],
    );
    for found in [running, failed, error] {
        let all = format!("{found:?}");
        assert!(
            all.contains("[withheld]") && !all.contains("TOPSECRET"),
            "{all}"
        );
    }
}

#[test]
fn only_the_token_is_withheld() {
    for (text, shown) in [
        (
            "pull rate limit as 'a b': 0f-Zz+/=. Upgrade",
            "pull rate limit as 'a b': [withheld]. Upgrade",
        ),
        ("dckr_pat_a, é dckr_oat_b", "[withheld], é [withheld]"),
        (
            r#"{"a":"pull rate limit as 'a': x\"y"}"#,
            r#"{"a":"pull rate limit as 'a': [withheld]\"y"}"#,
        ),
    ] {
        assert_eq!(withhold_secrets(text), shown);
        assert_eq!(withhold_secrets(shown), shown);
    }
    for harmless in [
        "your pull rate limit. See: docs",
        r#"{"a":"pull rate limit as x","pull rate limit as y": 1}"#,
    ] {
        assert_eq!(withhold_secrets(harmless), harmless);
    }
}
