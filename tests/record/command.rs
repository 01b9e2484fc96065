//! `jobcond why` on records.

use jobcond::{Options, Overlay};

use super::*;
use crate::common::{Run, folder_with, jobcond};

const NAME: &str = "job_one_etl_0123456789abcdef.failed.json";

fn why(arguments: &[&str], records: &[&Recording]) -> Run {
    let input = String::from_iter(records.iter().map(|it| text(it)));
    jobcond(&[&["why"], arguments].concat(), input)
}

fn why_in(files: &[(&str, &str)]) -> Run {
    let folder = folder_with(files);
    jobcond(&["why", folder.path().to_str().unwrap()], "")
}

/// The same Job, made again under its name.
fn recreated(items: &[Value]) -> Vec<Value> {
    let text = Value::from(items).to_string();
    serde_json::from_str(&text.replace("Job-etl", "Job-etl-2")).unwrap()
}

/// `watch` wrote it, of a Job that a real scheduler could not place. It must stay readable for good.
#[test]
fn a_stored_record_of_version_1_is_read_and_written_the_same() {
    let path = "tests/data/records/job_prod_train_2e928f368815bf26.failed.json";
    let stored = std::fs::read_to_string(path).unwrap();
    let json: Value = stored.parse().unwrap();
    assert_eq!(json["answer"]["causes"][0]["cause"], "Unschedulable");
    for clock in [&[][..], &["--now", json["time"].as_str().unwrap()]] {
        let run = jobcond(&[&["why", "-o", "json", path], clock].concat(), "");
        assert_eq!((run.status, &*run.stderr), (1, ""));
        assert_eq!(run.json_lines(), [json["answer"].clone()]);
    }
    assert_eq!(text(&read(&stored)), stored);
}

#[test]
fn a_record_is_told_as_of_its_time() {
    let mut stuck = recording(&stuck_job(), 601);
    stuck.note_later(Standing::Succeeded, time(900));
    let run = why(&[], &[&stuck]);
    let expected = "Job one/etl: Running for 10m, stuck for 10m
  as recorded at 2026-01-01T12:10:01Z; succeeded by 2026-01-01T12:15:00Z
  Unschedulable  1 Pod, for 10m  (p)
    | no room
";
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (3, expected, ""));
    let line = &why(&["-o", "json"], &[&stuck]).json_lines()[0];
    assert_eq!(
        line["later"],
        json!({"standing": "succeeded", "time": at(900)})
    );

    let run = why(&["--now", &at(1801)], &[&stuck]);
    assert!(run.stdout.contains("stuck for 30m") && run.stderr.is_empty());
}

#[test]
fn its_json_is_the_line_that_was_given_then() {
    let items = job_out_of_memory(2);
    let then = jobcond(&["why", "-o", "json"], Value::from(&items[..]).to_string());
    let now = why(&["-o", "json"], &[&recording(&items, 600)]);
    assert_eq!((now.status, now.stdout), (1, then.stdout));
}

#[test]
fn records_stand_apart_from_each_other_and_from_objects_beside_them() {
    let (failed, stuck) = (job_out_of_memory(1), recreated(&stuck_job()));
    let (failed, stuck) = (recording(&failed, 600), recording(&stuck, 700));
    let run = why_in(&[
        ("a/b/failed.json", &text(&failed)),
        ("c/stuck.json", &text(&stuck)),
        ("pod.json", &pod_with("p0", "Succeeded", &[]).to_string()),
    ]);
    let expected = "3 workloads: 1 failed, 1 stuck, 1 succeeded; 2 as recorded

Failed: OutOfMemory (1)
  Job one/etl  at 2026-01-01T12:10:00Z  1 Pod, container main, exit 137

Stuck: Unschedulable (1)
  Job one/etl  at 2026-01-01T12:11:40Z  1 Pod: no room
";
    assert_eq!((run.status, &*run.stdout), (1, expected));
    let run = why(&["--state", "stuck", "-o", "json"], &[&failed, &stuck]);
    assert_eq!((run.status, run.json_lines().len()), (3, 1));
}

#[test]
fn several_records_of_one_failure_give_the_best_answer_once() {
    let items = job_out_of_memory(1);
    let stuck = recording(&stuck_job(), 100);
    let (rich, poor) = (recording(&items, 600), recording(&items[..1], 900));
    for records in [[&stuck, &rich, &poor], [&poor, &rich, &stuck]] {
        let lines = why(&["-o", "json"], &records).json_lines();
        assert_eq!(lines.len(), 1);
        assert_eq!(lines[0]["causes"][0]["cause"], "OutOfMemory");
    }
}

#[test]
fn what_hid_evidence_is_still_told() {
    let evidence = watched(&[failed_job("BackoffLimitExceeded")]);
    let mut diagnosis = diagnose_first(&judge(), &evidence, 600);
    diagnosis.note_missing_evidence("can't see Pods");
    let recording = Recording::new(&diagnosis, &evidence, judge().rules(), time(600));
    for arguments in [&[][..], &["--now", NOW]] {
        let told = why(arguments, &[&recording]).stdout;
        assert!(told.contains("may be missed: can't see Pods"), "{told}");
    }
}

#[test]
fn an_answer_of_absent_conditions_stands() {
    let overlay = Overlay {
        or_failure: vec!["status.failed > 0".into()],
        ..Overlay::default()
    };
    let strict = judge().with_overlay(overlay, &Options::new()).unwrap();
    let complete = [condition("Complete", "True", "", "", 500)];
    let job = job().status(json!({"failed": 1, "conditions": complete}));
    let recording = recording_by(&strict, &[job], 600);
    for (arguments, is_doubted) in [
        (&[][..], false),
        (&["--or-failure", "status.failed > 0"], false),
        (&["--now", NOW], true),
        (&["--or-failure", "status.failed > 9"], true),
    ] {
        let run = why(arguments, &[&recording]);
        assert!(run.status == 1 && run.stdout.contains("Failed"), "{run:#?}");
        let doubt = "other rules or conditions: by these it was succeeded";
        assert_eq!(run.stderr.contains(doubt), is_doubted, "{run:#?}");
    }
}

#[test]
fn new_rules_find_new_causes_in_a_record() {
    let items = [
        failed_job("BackoffLimitExceeded"),
        failed_pod("p", "Error", 1, 400),
    ];
    let run = why(
        &["--rules", "examples/causes.yaml"],
        &[&recording(&items, 600)],
    );
    assert!(run.stdout.contains("BadInput"), "{run:#?}");
    assert!(run.stderr.contains("failed (ContainerFailed)"), "{run:#?}");
}

#[test]
fn a_record_that_cannot_be_read_is_an_error_and_hides_no_other() {
    let good = text(&recording(&job_out_of_memory(1), 600));
    for (bad, said) in [
        (
            r#"{"kind": "JobcondRecord", "version": 2, "other": 1}"#,
            "is of version 2, and this jobcond reads version 1",
        ),
        (&good.replace(r#""version":1,"#, ""), "no valid `version`"),
        (&good.replace(r#""ended""#, "7"), "answer.causes[0].outlook"),
        (&good.replace(r#""objects""#, r#""x""#), "`objects`"),
        (&good[..good.len() / 2], "error"),
        ("", "error"),
        ("{}", "holds none"),
    ] {
        let run = why_in(&[(NAME, bad), ("good.json", &good)]);
        assert!(run.stdout.contains("OutOfMemory"), "{run:#?}");
        let is_told = run.stderr.contains(said) && run.stderr.contains(NAME);
        assert!(run.status == 2 && is_told, "{run:#?}");
    }
}

#[test]
fn an_empty_folder_of_records_is_an_answer_and_drafts_are_ignored() {
    let ledger = r#"{"kind":"JobcondRecordFolder","version":1,"bytes":4096}"#;
    let run = why_in(&[
        ("inner/.jobcond-records", ledger),
        ("inner/.jobcond-draft-a1", r#"{"kind":"JobcondRecord","#),
    ]);
    let expected = (0, "there are no workloads in the input\n", "");
    assert_eq!((run.status, &*run.stdout, &*run.stderr), expected);
    assert_eq!(jobcond(&["why"], ledger).status, 0);
    assert_eq!(why_in(&[]).status, 2);
}

#[test]
fn other_commands_say_who_reads_a_record() {
    let record = text(&recording(&job_out_of_memory(1), 600));
    let run = jobcond(&["check"], &record);
    assert!(run.status == 2 && run.stderr.contains("`jobcond why` reads it"));
    let objects = jobcond(&["eval", "objects"], &record).stdout;
    assert_eq!(jobcond(&["check"], objects).status, 1);
}
