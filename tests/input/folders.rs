//! Folders and support bundles, with all that they hold beside objects.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::causes::objects::*;
use crate::common::{Run, command, folder_with, run};

fn run_in(folder: &TempDir, arguments: &[&str]) -> Run {
    let mut command = command();
    command.current_dir(folder.path()).args(arguments);
    run(command.args(["--now", NOW, "-o", "json"]), "")
}

fn complete_job() -> Value {
    job().status(json!({"conditions": [condition("Complete", "True", "", "", 90)]}))
}

fn untyped(object: Value) -> Value {
    object.with(json!({"apiVersion": null, "kind": null}))
}

const OTHER_FILES: [(&str, &str); 9] = [
    ("logs/main.log", "{\"kind\": \"Job\""),
    ("logs/main.log.gz", "\u{1f}"),
    ("core.bin", "\0\0"),
    (
        "version.yaml",
        "apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\nspec: {}\n",
    ),
    ("chart/Chart.yaml", "apiVersion: v2\nname: web\n"),
    ("analysis.json", r#"[{"name": "disk", "status": "ok"}]"#),
    ("helm/errors.json", r#"["release: not found"]"#),
    (
        "health.json",
        r#"{"metadata": {"name": "db"}, "status": "ok"}"#,
    ),
    (
        "settings.json",
        r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}"#,
    ),
];

#[test]
fn other_files_are_passed_over() {
    let job = complete_job().to_string();
    let folder = folder_with(&[&OTHER_FILES[..], &[("a/b/etl.JSONL", &job)]].concat());
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("a/loop")).unwrap();
    for command in ["why", "check"] {
        let run = run_in(&folder, &[command, "."]);
        assert_eq!(
            (run.status, run.json_lines().len(), run.stderr.as_str()),
            (0, 1, "")
        );
    }
}

#[test]
fn an_older_bundle_states_no_kinds() {
    let jobs = json!([untyped(failed_job("BackoffLimitExceeded"))]).to_string();
    let pod = untyped(failed_pod("a", "OOMKilled", 137, 70));
    let pods = json!({"metadata": {"resourceVersion": "1"}, "items": [pod]}).to_string();
    let volumes = json!([{"metadata": {"name": "a"}, "status": {"phase": "Bound"}}]).to_string();
    let folder = folder_with(&[
        ("cluster-resources/jobs/one.json", &jobs),
        ("cluster-resources/pods/one.json", &pods),
        ("cluster-resources/pvs.json", &volumes),
    ]);
    let run = run_in(&folder, &["why", "."]);
    assert_eq!(run.status, 1, "{run:?}");
    assert_eq!(run.json_lines()[0]["causes"][0]["cause"], "OutOfMemory");
}

#[test]
fn what_may_have_held_a_workload_is_never_passed_over_in_silence() {
    let (done, failed) = (complete_job().to_string(), failed_job("Why").to_string());
    let kindless = untyped(failed_job("Why")).to_string();
    let refusal = r#"{"apiVersion": "v1", "kind": "Status", "reason": "Forbidden"}"#;
    for (name, text, status) in [
        ("more.json", &failed[..100], 2),
        ("more.json", &kindless, 2),
        ("more.json", refusal, 2),
        ("jobs.json", "", 2),
        ("pods/one.yaml", "Error from server (Forbidden): no\n", 2),
        ("notes.json", "{oops", 0),
        ("more.json.gz", "", 0),
        ("inner.tar.gz", "", 0),
        ("cluster-resources/jobs-errors.json", "{}", 0),
    ] {
        let run = run_in(
            &folder_with(&[("z.json", &done), (name, text)]),
            &["why", "."],
        );
        assert_eq!((run.status, run.json_lines().len()), (status, 1), "{run:?}");
        assert!(
            run.stderr.contains(name.rsplit('/').next().unwrap()),
            "{run:?}"
        );
    }
}

#[test]
fn a_folder_with_nothing_to_judge_is_an_error() {
    for command in ["why", "check"] {
        for files in [&[][..], &OTHER_FILES[..8], &OTHER_FILES] {
            assert_eq!(run_in(&folder_with(files), &[command, "."]).status, 2);
        }
    }
}

#[test]
fn of_two_copies_the_newer_counts() {
    let version = |job: Value, it| job.metadata(json!({"resourceVersion": it})).to_string();
    let (older, newer) = (version(job(), "9"), version(failed_job("Why"), "10"));
    for (first, second) in [(&older, &newer), (&newer, &older)] {
        let run = run_in(
            &folder_with(&[("a.json", first), ("b.yaml", second)]),
            &["why", "."],
        );
        assert_eq!((run.status, run.json_lines().len()), (1, 1));
    }
}

#[test]
fn a_folder_with_the_name_of_a_type_is_read_and_that_is_said() {
    let folder = folder_with(&[("jobs/a.json", &complete_job().to_string())]);
    let run = run_in(&folder, &["why", "jobs"]);
    assert!(run.status == 0 && run.stderr.contains("reading the folder `jobs`"));
    assert_eq!(run_in(&folder, &["why", "./jobs"]).stderr, "");
}

#[test]
fn an_archive_is_to_be_unpacked() {
    let tar = format!("bundle/{}ustar\0", "\0".repeat(250));
    for text in [&tar, "PK\u{3}\u{4}"] {
        let run = run_in(&folder_with(&[("bundle", text)]), &["why", "bundle"]);
        assert!(
            run.status == 2 && run.stderr.contains("unpack it"),
            "{run:?}"
        );
    }
}
