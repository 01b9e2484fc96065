//! `--record` on `watch` and `wait`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::watching::{Watching, outline};
use crate::causes::objects::{
    Patch, at, condition, event, failed_job, failed_pod, job, object, pod_with, running,
    unschedulable_pod,
};
use crate::common::{Run, jobcond};
use crate::process::Process;
use crate::wait::mock::cluster::Cluster;

fn watch(cluster: &Cluster, options: &str) -> Watching {
    Watching::start(cluster, &format!("jobs -n one --record records {options}"))
}

fn stop(watching: Watching) -> Run {
    watching.process.signal("TERM");
    let run = watching.process.finish();
    assert_eq!(run.status, 0, "{run:#?}");
    run
}

fn folder(cluster: &Cluster) -> PathBuf {
    cluster.server.file("records")
}

fn why(cluster: &Cluster) -> Run {
    jobcond(
        &["why", "-o", "json", folder(cluster).to_str().unwrap()],
        "",
    )
}

/// The outlines of what `why` says, sorted.
#[track_caller]
fn recorded(cluster: &Cluster) -> Vec<String> {
    let run = why(cluster);
    assert_ne!(run.status, 2, "{run:#?}");
    let mut outlines = Vec::from_iter(run.json_lines().iter().map(outline));
    outlines.sort();
    outlines
}

#[track_caller]
fn await_record(watching: &Watching, cluster: &Cluster, test: impl Fn(&Value) -> bool) -> Value {
    let found = || why(cluster).json_lines().into_iter().find(&test);
    watching.process.until("a record", found)
}

/// At any depth, with the hidden ones.
fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let within = |it: PathBuf| if it.is_dir() { files(&it) } else { vec![it] };
    paths.flat_map(within).collect()
}

fn the_record(cluster: &Cluster) -> PathBuf {
    let mut records = files(&folder(cluster));
    records.retain(|it| it.extension().is_some_and(|it| it == "json"));
    assert_eq!(records.len(), 1, "{records:?}");
    records.remove(0)
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

fn out_of_memory() -> [Value; 2] {
    let pod = failed_pod("p", "OOMKilled", 137, 400);
    [failed_job("BackoffLimitExceeded"), pod]
}

/// It has no Pods.
fn failed_at(name: &str, seconds: u64) -> Value {
    let failed = condition("Failed", "True", "BackoffLimitExceeded", "", seconds);
    object("batch/v1", "Job", name).status(json!({"conditions": [failed]}))
}

/// Runs `watch` from a shell, after `setup`.
fn watch_after(setup: &str, cluster: &Cluster) -> Process {
    let jobcond = cluster.server.jobcond();
    let script = format!("{setup}; exec \"$0\" watch jobs -n one --record records");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(jobcond.get_program());
    for (name, value) in jobcond.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    Process::start(shell.current_dir(cluster.server.file("")))
}

#[test]
fn what_was_stuck_and_then_failed_is_one_answer_with_the_schedulers_words() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("p")]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl stuck Unschedulable"]);
    await_record(&watching, &cluster, |it| it["standing"] == "stuck");

    cluster.put(failed_job("DeadlineExceeded"));
    cluster.delete(unschedulable_pod("p").deleted(500));
    let printed = watching.skip_to("etl failed Unschedulable");
    cluster.delete(failed_job("DeadlineExceeded"));
    stop(watching);

    let run = why(&cluster);
    assert_eq!(printed["causes"][0]["message"], "no room");
    assert_eq!((run.status, run.json_lines()), (1, vec![printed]));
    the_record(&cluster);
}

#[test]
fn so_it_is_when_it_failed_while_nobody_watched() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("p")]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl stuck Unschedulable"]);
    stop(watching);
    cluster.delete(unschedulable_pod("p"));
    cluster.put(failed_job("DeadlineExceeded"));

    let mut watching = watch(&cluster, "");
    watching.expect(&["etl failed"]);
    stop(watching);
    assert_eq!(recorded(&cluster), ["etl failed Unschedulable"]);
    assert_eq!(
        why(&cluster).json_lines()[0]["causes"][0]["message"],
        "no room"
    );
}

/// A later release must find the records of an earlier one.
#[test]
fn a_workload_keeps_the_name_of_its_file() {
    let name = "job_prod_train_2e928f368815bf26.failed.json";
    let stored = fs::read_to_string(format!("tests/data/records/{name}")).unwrap();
    let cluster = Cluster::live(&[stored.parse::<Value>().unwrap()["objects"][0].clone()]);
    let run = cluster
        .start("wait job/train -n prod --record records")
        .finish();
    assert_eq!(run.status, 1, "{run:#?}");
    assert_eq!(the_record(&cluster), folder(&cluster).join(name));
}

#[test]
fn a_restart_does_not_replace_a_record_by_a_poorer_one() {
    let [job, pod] = out_of_memory();
    let cluster = Cluster::live(&[job, pod.clone()]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl failed OutOfMemory"]);
    stop(watching);
    let before = fs::read(the_record(&cluster)).unwrap();

    cluster.delete(pod);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl failed"]);
    stop(watching);
    assert_eq!(fs::read(the_record(&cluster)).unwrap(), before);
}

#[test]
fn a_job_that_is_made_again_gets_another_record() {
    let [failed, pod] = out_of_memory();
    let cluster = Cluster::live(&[failed.clone(), pod.clone()]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl failed OutOfMemory"]);
    cluster.delete(failed.clone());
    cluster.delete(pod);
    cluster.put(failed.metadata(json!({"uid": "second"})).created(450));
    watching.skip_to("etl failed");
    stop(watching);
    assert_eq!(recorded(&cluster), ["etl failed", "etl failed OutOfMemory"]);
}

#[test]
fn the_record_of_a_hold_up_tells_how_it_ended() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("p")]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl stuck Unschedulable"]);
    cluster.put(pod_with("p", "Running", &[running("main", 990)]));
    await_record(&watching, &cluster, |it| {
        it["later"]["standing"] == "running"
    });
    stop(watching);

    let complete = [condition("Complete", "True", "", "", 1000)];
    cluster.put(job().status(json!({"conditions": complete})));
    let watching = watch(&cluster, "");
    await_record(&watching, &cluster, |it| {
        it["later"]["standing"] == "succeeded"
    });
    assert_eq!(recorded(&cluster), ["etl stuck Unschedulable"]);
}

#[test]
fn with_no_trouble_the_folder_is_an_empty_answer() {
    let cluster = Cluster::live(&[job(), pod_with("p", "Running", &[running("main", 2)])]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl running"]);
    stop(watching);
    let run = why(&cluster);
    assert_eq!((run.status, &*run.stdout), (0, ""), "{run:#?}");
}

#[test]
fn no_environment_value_argument_or_unread_annotation_is_kept() {
    let container = json!({
        "name": "main", "image": "etl:1", "command": ["PRIVATE-1"], "args": ["PRIVATE-2"],
        "env": [{"name": "PASSWORD", "value": "PRIVATE-3"}],
        "livenessProbe": {"exec": {"command": ["PRIVATE-4"]}},
        "lifecycle": {"postStart": {"exec": {"command": ["PRIVATE-5"]}}},
    });
    let spec = json!({"containers": [container], "initContainers": [container]});
    let notes = json!({"annotations": {
        "kubectl.kubernetes.io/last-applied-configuration": "PRIVATE-6", "example.com/note": "PRIVATE-7",
    }});
    let template = json!({"template": {"metadata": notes, "spec": spec}});
    let schedule = object("batch/v1", "CronJob", "nightly");
    let schedule = schedule.spec(json!({"jobTemplate": {"spec": template}}));
    let [job, pod] = out_of_memory();
    let said = "You have reached your pull rate limit as 'ada': dckr_jti_PRIVATE8";
    let objects = [
        event(&pod, "Failed", said, 3),
        job.spec(template).owned_by(&schedule),
        pod.spec(spec),
        schedule,
    ];
    let cluster = Cluster::live(&objects.map(|it| it.metadata(notes.clone())));
    for command in ["watch cronjobs,jobs", "wait job/etl"] {
        let process = cluster.start(&format!("{command} -n one --record records"));
        let is_recorded = || why(&cluster).stdout.contains("OutOfMemory").then_some(());
        process.until("a record", is_recorded);
        let text = fs::read_to_string(the_record(&cluster)).unwrap();
        assert!(
            text.contains("OOMKilled") && !text.contains("PRIVATE"),
            "{text}"
        );
        drop(process);
        fs::remove_dir_all(folder(&cluster)).unwrap();
    }
}

#[test]
fn records_are_private_whatever_the_umask() {
    for umask in ["000", "277"] {
        let cluster = Cluster::live(&out_of_memory());
        let process = watch_after(&format!("umask {umask}"), &cluster);
        process.until("a record", || (why(&cluster).status == 1).then_some(()));
        assert_eq!(mode(&folder(&cluster)), 0o700);
        let modes = Vec::from_iter(files(&folder(&cluster)).iter().map(|it| mode(it)));
        assert_eq!(modes, [0o600; 2]);
    }
}

#[test]
fn a_shared_folder_is_left_as_it_is_and_gets_a_private_one() {
    let cluster = Cluster::live(&out_of_memory());
    let (shared, notes) = (folder(&cluster), folder(&cluster).join("notes.txt"));
    fs::create_dir(&shared).unwrap();
    fs::write(&notes, "mine").unwrap();
    set_mode(&shared, 0o777);
    set_mode(&notes, 0o644);
    for _ in 0..2 {
        let mut watching = watch(&cluster, "");
        watching.expect(&["etl failed OutOfMemory"]);
        stop(watching);
        let record = the_record(&cluster);
        let inner = record.parent().unwrap();
        let modes = [&shared, &notes, inner, &record].map(mode);
        assert_eq!(modes, [0o777, 0o644, 0o700, 0o600]);
        assert_eq!(recorded(&cluster), ["etl failed OutOfMemory"]);
        // As Kubernetes does when it mounts a volume with an `fsGroup`.
        set_mode(inner, 0o770);
        set_mode(&record, 0o660);
    }
}

#[test]
fn a_name_from_the_cluster_forms_no_path() {
    let names = ["../../escaped", ".hidden", &"long".repeat(200), "A", "a"];
    let cluster = Cluster::live(&names.map(|it| failed_at(it, 500)));
    let mut watching = watch(&cluster, "");
    let mut outlines = names.map(|it| format!("{it} failed"));
    watching.expect(&outlines.each_ref().map(String::as_str));
    stop(watching);
    outlines.sort();
    assert_eq!(recorded(&cluster), outlines);
}

#[test]
fn the_oldest_go_first_across_restarts_and_writers() {
    let cluster = Cluster::live(&[]);
    let foreign = folder(&cluster).join("job_one_mine_0123456789abcdef.failed.json.bak");
    let start = |team| watch(&cluster, &format!("--record-size 64Ki -l team={team}"));
    let mut writers = [start(0), start(1)];
    for number in 10..50 {
        let labels = json!({"labels": {"team": (number % 2).to_string()}});
        cluster.put(failed_at(&format!("j{number}"), number).metadata(labels));
        writers[number as usize % 2].expect(&[&format!("j{number} failed")]);
        fs::write(&foreign, "mine").unwrap();
    }
    for writer in writers {
        stop(writer);
    }
    let kept = recorded(&cluster);
    // Each takes a block of 4 KiB, as does the ledger.
    assert!((12..=15).contains(&kept.len()), "{kept:?}");
    let newest = (50 - kept.len()..50).map(|it| format!("j{it} failed"));
    assert_eq!(kept, Vec::from_iter(newest));

    // It sees the old failures again.
    let mut watching = watch(&cluster, "--record-size 64Ki");
    watching.skip_to("j49 failed");
    stop(watching);
    let after = recorded(&cluster);
    assert!(
        after.len() <= 15 && after.ends_with(&kept[2..]),
        "{after:?}"
    );
    assert_eq!(fs::read_to_string(foreign).unwrap(), "mine");
}

#[test]
fn a_huge_workload_keeps_its_answer_and_flushes_no_other() {
    let cluster = Cluster::live(&[failed_at("small", 100)]);
    let mut watching = watch(&cluster, "--record-size 64Ki");
    watching.expect(&["small failed"]);
    stop(watching);
    cluster.put(failed_job("BackoffLimitExceeded"));
    for number in 0..300 {
        cluster.put(failed_pod(&format!("p{number}"), "OOMKilled", 137, 400));
    }
    let mut watching = watch(&cluster, "--record-size 64Ki");
    watching.skip_to("etl failed OutOfMemory");
    stop(watching);
    assert_eq!(
        recorded(&cluster),
        ["etl failed OutOfMemory", "small failed"]
    );
    assert!(why(&cluster).stdout.contains(r#""count":300"#));
    let sizes = files(&folder(&cluster)).into_iter();
    assert!(sizes.map(|it| it.metadata().unwrap().len()).sum::<u64>() < 16 << 10);
}

#[test]
fn a_repeated_event_rewrites_nothing() {
    let pod = unschedulable_pod("p");
    let refusal = event(&pod, "FailedScheduling", "no room", 1);
    let cluster = Cluster::live(&[job(), pod, refusal.clone()]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl stuck Unschedulable"]);
    await_record(&watching, &cluster, |_| true);
    let before = fs::read(the_record(&cluster)).unwrap();
    for count in 2..20 {
        cluster.put((refusal.clone()).with(json!({"count": count, "lastTimestamp": at(count)})));
    }
    // Its line shows that the Events before this one have been taken in.
    let other = object("batch/v1", "Job", "other");
    cluster.put(other.clone());
    cluster.put(event(&other, "FailedCreate", "exceeded quota: cpu", 999));
    watching.skip_to("other stuck QuotaExceeded");
    stop(watching);
    let mut files = files(&folder(&cluster)).into_iter();
    assert!(files.any(|it| fs::read(it).unwrap() == before));
}

#[test]
fn small_news_of_a_large_record_is_written_by_the_end() {
    let padding = json!({"labels": {"padding": "x".repeat(2 << 20)}});
    let cluster = Cluster::live(&[job().metadata(padding), unschedulable_pod("p")]);
    let mut watching = watch(&cluster, "");
    watching.expect(&["etl stuck Unschedulable"]);
    let other = object("batch/v1", "Job", "other");
    cluster.put(unschedulable_pod("q"));
    cluster.put(other.clone());
    cluster.put(unschedulable_pod("r").owned_by(&other));
    watching.skip_to("other stuck Unschedulable");
    stop(watching);
    let lines = why(&cluster).json_lines();
    let large = lines.iter().find(|it| it["name"] == "etl").unwrap();
    assert_eq!(large["causes"][0]["pods"], json!(["p", "q"]));
}

#[test]
fn a_kill_in_mid_write_leaves_nothing_in_the_way() {
    let cluster = Cluster::live(&out_of_memory());
    // The kernel ends it once a file reaches 512 bytes.
    let killed = watch_after("ulimit -c 0; ulimit -f 1", &cluster).finish();
    assert!(killed.status < 0, "{killed:#?}");
    assert_eq!(files(&folder(&cluster)).len(), 2);
    assert!(recorded(&cluster).is_empty());

    let mut watching = watch(&cluster, "");
    watching.expect(&["etl failed OutOfMemory"]);
    stop(watching);
    assert_eq!(recorded(&cluster), ["etl failed OutOfMemory"]);
    assert_eq!(files(&folder(&cluster)).len(), 2);
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error_at_the_start() {
    let cluster = Cluster::live(&out_of_memory());
    fs::write(folder(&cluster), "a file").unwrap();
    for (line, said) in [
        ("watch jobs --record records", "can't keep records in"),
        ("wait job/etl --record records/in", "can't keep records in"),
        ("watch jobs --record new --record-size 1Ki", "at least 64Ki"),
        ("watch jobs --record new --record-size 5MB", "such as 500Mi"),
    ] {
        let run = cluster.start(&format!("{line} -n one")).finish();
        assert!(run.status == 2 && run.stderr.contains(said), "{run:#?}");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_failure_to_write_is_one_warning_and_is_made_up_for() {
    let cluster = Cluster::live(&[job()]);
    let mut watching = watch(&cluster, "");
    watching.process.await_stdout("etl");
    fs::remove_dir_all(folder(&cluster)).unwrap();
    fs::write(folder(&cluster), "in the way").unwrap();
    for name in ["a", "b"] {
        cluster.put(failed_at(name, 500));
        watching.skip_to(&format!("{name} failed"));
    }
    watching.process.await_stderr("can't record Job one/a");
    fs::remove_file(folder(&cluster)).unwrap();
    for name in ["a", "b"] {
        await_record(&watching, &cluster, |it| it["name"] == name);
    }
    assert_eq!(stop(watching).stderr.matches("can't record").count(), 1);
}

#[test]
fn a_record_of_a_later_version_is_left_alone() {
    let cluster = Cluster::live(&out_of_memory());
    let wait = || {
        cluster
            .start("wait job/etl -n one --record records")
            .finish()
    };
    assert_eq!(wait().status, 1);
    let later = r#"{"kind":"JobcondRecord","version":2}"#;
    fs::write(the_record(&cluster), later).unwrap();
    let run = wait();
    assert!(
        run.status == 1 && run.stderr.contains("version 2"),
        "{run:#?}"
    );
    assert_eq!(fs::read_to_string(the_record(&cluster)).unwrap(), later);
}

#[test]
fn wait_records_what_it_ends_on() {
    let retrying = job().status(json!({"failed": 1}));
    let [failed, pod] = out_of_memory();
    let stuck = [job(), unschedulable_pod("p")];
    for (objects, option, expected) in [
        ([failed, pod.clone()], "", "etl failed OutOfMemory"),
        (
            [retrying, pod],
            "--or-failure status.failed>0",
            "etl failed OutOfMemory",
        ),
        (stuck, "--fail-if-stuck=1s", "etl stuck Unschedulable"),
    ] {
        let cluster = Cluster::live(&objects);
        let line = format!("wait job/etl -n one --record records {option}");
        let run = cluster.start(&line).finish();
        assert_eq!(run.status, 1, "{run:#?}");
        assert_eq!(recorded(&cluster), [expected]);
    }
}
