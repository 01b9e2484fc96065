//! What a recording holds. The tests of causes and of diagnoses also check the round trip of their objects.

use std::fs;
use std::path::PathBuf;

use jobcond::{Limits, stream};

use super::*;

/// Checks the round trip and the causes, and gives the names of the objects that were kept, but for Events.
#[track_caller]
fn kept(items: &[Value], causes: &str) -> Vec<String> {
    assert!(check_round_trip(&RuleSet::builtin(), &watched(items), time(1000)) > 0);
    let recording = recording(items, 1000);
    assert_eq!(outline(&recording.answer().causes), causes);
    let json: Value = serde_json::from_str(&text(&recording)).unwrap();
    let items = json["objects"].as_array().unwrap().iter();
    let objects = items.map(|it| it.get("object").unwrap_or(it));
    let objects = objects.filter(|it| it["kind"] != "Event");
    Vec::from_iter(objects.map(|it| it["metadata"]["name"].as_str().unwrap().to_owned()))
}

fn succeeded_pod(name: &str, created: u64) -> Value {
    pod_with(name, "Succeeded", &[]).created(created)
}

#[test]
fn nothing_of_other_workloads_is_kept() {
    let other = object("batch/v1", "Job", "other");
    let theirs = unschedulable_pod("theirs").owned_by(&other);
    let said = event(&theirs, "FailedScheduling", "their words", 1);
    let items = [stuck_job(), vec![other, theirs, said]].concat();
    assert_eq!(kept(&items, "Unschedulable x1"), ["etl", "p"]);
    assert!(!text(&recording(&items, 1000)).contains("their"));
}

#[test]
fn of_the_pods_that_succeeded_just_the_newest_is_kept() {
    let refusal = event(&job(), "FailedCreate", "exceeded quota: cpu", 990);
    let mut items = vec![job(), refusal, succeeded_pod("old", 10)];
    assert_eq!(kept(&items, "QuotaExceeded x0"), ["etl", "old"]);
    items.extend([succeeded_pod("new", 995), succeeded_pod("newer", 996)]);
    assert_eq!(kept(&items, ""), ["etl", "newer"]);
}

#[test]
fn a_pod_that_succeeded_is_not_taken_for_gone() {
    let (done, stuck) = (succeeded_pod("done", 10), unschedulable_pod("p"));
    let items = [
        failed_job("DeadlineExceeded"),
        event(&job(), "SuccessfulCreate", "Created pod: done", 10),
        event(&done, "FailedScheduling", "no room", 11),
        done,
        gone(stuck.created(20).deleted(500)),
    ];
    assert_eq!(kept(&items, "Unschedulable x1"), ["etl", "done", "p"]);
}

#[test]
fn a_pod_stays_as_it_was_when_its_deletion_began() {
    let deleted = pod_with("p", "Running", &[running("main", 2)]).deleted(100);
    let mut items = vec![
        job().spec(json!({"podReplacementPolicy": "Failed"})),
        deleted,
    ];
    kept(&items, "Terminating x1");
    items.push(failed_pod("p", "Error", 143, 101).deleted(100));
    check_round_trip(&RuleSet::builtin(), &watched(&items), time(1000));
    items.push(gone(failed_pod("p", "Error", 143, 101).deleted(100)));
    assert_eq!(kept(&items, ""), ["etl", "p", "p"]);
}

#[test]
fn a_run_keeps_its_schedule_and_the_newest_runs() {
    let schedule = object("batch/v1", "CronJob", "nightly");
    let run = |created: u64| {
        let name = format!("at-{created}");
        let run = failed_job("BackoffLimitExceeded").metadata(json!({"name": name, "uid": name}));
        run.created(created).owned_by(&schedule)
    };
    let items = [run(300), run(100), run(200), schedule.clone()];
    assert_eq!(kept(&items, ""), ["at-300", "at-200", "nightly"]);
}

#[test]
fn known_secrets_are_withheld() {
    let said = "You have reached your pull rate limit as 'ada': dckr_jti_TOPSECRET=. Sorry";
    let pod = pod_with("p", "Pending", &[waiting("ErrImagePull", said)]);
    let items = [job(), container_event(&pod, "Failed", said, 5), pod];
    kept(&items, "ImagePull x1 main");
    let json = text(&recording(&items, 1000));
    assert!(json.contains("[withheld]") && !json.contains("TOPSECRET"));
}

#[test]
fn what_does_not_fit_loses_its_evidence_and_then_the_names_of_its_pods() {
    let recording = recording(&job_out_of_memory(1000), 1000);
    for (most_bytes, names) in [(20_000, 1000), (2000, 5)] {
        let json = recording.to_json(most_bytes).unwrap();
        assert!(json.len() <= most_bytes);
        let answer = read(&json).judge_again(&judge(), None);
        assert_eq!(outline(&answer.causes), "OutOfMemory x1000 main 137");
        assert_eq!(answer.causes[0].pods().len(), names);
        assert!(answer.warnings[0].to_string().contains("no room"));
    }
    assert!(recording.to_json(100).is_err());
}

#[test]
#[ignore = "needs ../shared"]
fn records_read_back_the_same_on_the_shared_workloads() {
    let shared = PathBuf::from(std::env::var_os("JOBCOND_SHARED").expect("JOBCOND_SHARED"));
    let cases = |name| {
        let text = fs::read_to_string(shared.join(name)).unwrap();
        Vec::from_iter(text.lines().map(|it| it.parse::<Value>().unwrap()))
    };
    let check = |text: &str, now: &Value| {
        let mut evidence = Evidence::new();
        let read = stream::read(text.as_bytes(), &Limits::default(), |frame| {
            for object in frame.objects() {
                evidence.add(&object.unwrap()).unwrap();
            }
            Ok(std::ops::ControlFlow::Continue(()))
        });
        read.unwrap();
        let now: jiff::Timestamp = now.as_str().unwrap().parse().unwrap();
        check_round_trip(&RuleSet::builtin(), &evidence, now.try_into().unwrap())
    };
    let mut workloads = 0;
    for case in cases("causes/expected.jsonl") {
        let file = shared.join("causes").join(case["file"].as_str().unwrap());
        workloads += check(&fs::read_to_string(file).unwrap(), &case["now"]);
    }
    for case in cases("cases/hold_ups.jsonl") {
        if let Some(input) = case["stdin"].as_str().filter(|_| case["args"][0] == "why") {
            workloads += check(input, case["args"].as_array().unwrap().last().unwrap());
        }
    }
    assert!(workloads >= 90, "only {workloads}");
}
