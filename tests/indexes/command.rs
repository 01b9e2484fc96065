//! `jobcond indexes`

use super::*;
use crate::common::jobcond;

#[test]
fn the_largest_job_fits_one_screen() {
    let status = json!({"completedIndexes": "0-999999999", "failedIndexes": "2147483646"});
    let job = job(
        json!({"completions": i32::MAX, "backoffLimitPerIndex": 0}),
        status,
    )
    .to_string();
    let run = jobcond(&["indexes", "-"], &job);
    assert!(
        run.stdout.lines().count() < 24 && run.stdout.contains("?X\n"),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("1147483646 unfinished") && run.stdout.contains("A cell is 5000000")
    );
    let report = jobcond(&["indexes", "-", "-o", "json"], &job)
        .json_lines()
        .remove(0);
    assert_eq!(
        (&report["states"]["unknown"], &report["failures"]),
        (&json!("1000000000-2147483645"), &json!(null))
    );
}

#[test]
fn one_input_may_hold_the_job_and_its_pods_and_now_sets_the_delay() {
    let input = json!([
        job(json!({"backoffLimitPerIndex": 9}), json!({})),
        pod(4, Some(1))
    ])
    .to_string();
    let run = jobcond(&["indexes", "-", "--now", "2026-01-01T12:00:05Z"], input);
    assert!(run.stdout.contains("0      retry in 2m 35s  5"), "{run:?}");
}

#[test]
fn an_empty_list_of_pods_is_accepted_but_empty_input_is_not() {
    let arguments = [
        "indexes",
        &format!("{DATA}/fail-job.job.json"),
        "--pods",
        "-",
        "-o",
        "json",
    ];
    assert_eq!(
        jobcond(&arguments, "kind: List\nitems: []\n").json_lines()[0]["failures"],
        json!({})
    );
    assert_eq!(jobcond(&arguments, "").status, 2);
}

#[test]
fn the_library_serialises_what_the_command_prints() {
    let now = "2026-12-25T08:54:00Z";
    let (job, pods) = recorded("rule-order");
    let input = json!([job, {"kind": "PodList", "items": pods}]).to_string();
    let run = jobcond(&["indexes", "-", "-o", "json", "--now", now], input);
    let found = report(&job, &pods).as_of(time(now));
    assert_eq!(
        run.stdout.trim_end(),
        serde_json::to_string(&found).unwrap()
    );
}

#[test]
fn wide_characters_keep_the_columns_in_line() {
    let mut pod = pod(0, Some(1));
    pod["status"]["reason"] = json!("メモリ不足");
    let input = json!([job(json!({}), json!({})), pod]).to_string();
    let run = jobcond(&["indexes", "-"], input);
    assert!(
        run.stdout.contains("LAST EXIT     RULE") && run.stdout.contains("1 メモリ不足  -"),
        "{run:?}"
    );
}

#[test]
fn a_common_cause_hides_no_rare_one() {
    let mut objects = vec![job(
        json!({"completions": 200, "backoffLimitPerIndex": 0}),
        json!({}),
    )];
    objects.extend((0..60).map(|index| pod_at(index, exited(137, "OOMKilled"))));
    objects.extend((60..90).map(|index| pod_at(index, exited(index as i32, "Error"))));
    objects.push(pod_at(199, json!({"phase": "Failed", "reason": "Evicted"})));
    let run = jobcond(&["indexes", "-"], json!(objects).to_string());
    for expected in [
        "60 failed: OutOfMemory (exit 137) at 0-59\n",
        "1 failed: Evicted at 199\nand 12 more",
        "\n199    failed",
    ] {
        assert!(run.stdout.contains(expected), "{expected}\n{}", run.stdout);
    }
}

#[test]
fn events_name_what_holds_indexes_up_until_it_clears() {
    let event = |kind, name, reason, message| {
        json!({"kind": "Event", "involvedObject": {"kind": kind, "name": name}, "type": "Warning",
            "reason": reason, "message": message, "lastTimestamp": "2026-01-01T12:00:00Z"})
    };
    let output = |last_creation| {
        let mut done = pod_at(0, json!({"phase": "Succeeded"}));
        done["metadata"]["creationTimestamp"] = json!(last_creation);
        let input = json!([
            event("Pod", "j-1", "FailedMount", "no \u{1b}[2J\nsecret"),
            job(
                json!({"parallelism": 4}),
                json!({"active": 1, "completedIndexes": "0"})
            ),
            done,
            pod_at(1, json!({"phase": "Pending"})),
            event("Job", "j", "FailedCreate", "exceeded quota: gpus"),
        ]);
        jobcond(&["indexes", "-"], input.to_string()).stdout
    };
    let quota = "2 held up: QuotaExceeded at 2,3: exceeded quota: gpus\n";
    let mount = "1 held up: VolumeMount at 1: no \\u{1b}[2J secret\n";
    let (before, after) = (
        output("2026-01-01T11:00:00Z"),
        output("2026-01-01T13:00:00Z"),
    );
    assert!(before.contains(quota) && before.contains(mount), "{before}");
    assert!(!after.contains("Quota") && after.contains(mount), "{after}");
}

#[test]
fn a_rule_file_names_its_own_causes() {
    let rules = tempfile::NamedTempFile::new().unwrap();
    let cause = "{cause: BadInput, outlook: ended, each: container, when: exit.exitCode == 65}";
    std::fs::write(&rules, format!("version: 1\ncauses: [{cause}]")).unwrap();
    let input = json!([job(json!({}), json!({})), pod_at(2, exited(65, "Error"))]);
    let arguments = [
        "indexes",
        "-",
        "-o",
        "json",
        "--rules",
        rules.path().to_str().unwrap(),
    ];
    assert_eq!(
        jobcond(&arguments, input.to_string()).json_lines()[0]["causes"],
        json!([{"cause": "BadInput", "effect": "retrying", "exitCode": null, "indexes": "2", "message": null}])
    );
}

#[test]
fn a_list_of_failed_indexes_warns_of_the_stopped_ones() {
    let failed = json!({"type": "Failed", "status": "True"});
    let status = json!({"completedIndexes": "2", "failedIndexes": "1,3", "conditions": [failed]});
    let input = job(json!({"backoffLimitPerIndex": 0}), status).to_string();
    let list = |outcomes| jobcond(&["indexes", "-", "--list", outcomes], &input);
    let (some, all) = (list("failed"), list("failed,stopped"));
    assert_eq!((some.status, &*some.stdout), (0, "1\n3\n"));
    assert!(some.stderr.contains("stopped 1 more"), "{some:?}");
    assert_eq!((&*all.stdout, &*all.stderr), ("0\n1\n3\n", ""));
}

#[test]
fn near_misses_are_refused() {
    let (one, two) = (recorded("fail-job"), recorded("rule-order"));
    for (input, expected) in [
        (json!([one.0, two.0]), "a second Job"),
        (json!({"kind": "PodList", "items": one.1}), "but no Job"),
        (json!({"kind": "List", "items": []}), "no object"),
    ] {
        let run = jobcond(&["indexes", "-"], input.to_string());
        assert!(run.status == 2 && run.stderr.contains(expected), "{run:?}");
    }
}

#[test]
fn text_from_the_objects_is_escaped() {
    let (mut job, mut pod) = (job(json!({}), json!({})), pod(0, Some(1)));
    (job["metadata"]["name"], pod["status"]["reason"]) = (json!("a\u{1b}[2J"), json!("b\u{1b}[2J"));
    let run = jobcond(&["indexes", "-"], json!([job, pod]).to_string());
    assert_eq!(
        (
            run.stdout.matches("\\u{1b}").count(),
            run.stdout.contains('\u{1b}')
        ),
        (2, false)
    );
}

#[test]
fn a_job_past_the_limit_loses_only_causes() {
    let mut objects = vec![job(
        json!({"completions": 100, "backoffLimitPerIndex": 0}),
        json!({}),
    )];
    objects.extend((0..50).map(|index| pod_at(index, json!({"phase": "Succeeded"}))));
    let report = |objects: &[Value]| {
        let lines: String = objects.iter().map(|it| format!("{it}\n")).collect();
        let arguments = [
            "indexes",
            "-",
            "-o",
            "json",
            "--limit",
            "document_bytes=5000",
        ];
        jobcond(&arguments, lines).json_lines().remove(0)
    };
    let has_missed = |report: &Value| report["notes"].to_string().contains("may be missed");
    objects.push(pod_at(50, exited(137, "OOMKilled")));
    assert!(!has_missed(&report(&objects)));

    objects.extend((51..100).map(|index| pod_at(index, exited(137, "OOMKilled"))));
    let report = report(&objects);
    assert!(has_missed(&report));
    assert_eq!(report["states"]["succeeded"], "0-49");
    assert_eq!(report["states"]["failed"], "50-99");
    assert_eq!(report["indexes"][99]["lastFailure"]["exitCode"], 137);
    assert_eq!(report["causes"][0]["cause"], Value::Null);
    assert_eq!(report["causes"][1]["cause"], "OutOfMemory");
}
