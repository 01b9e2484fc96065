//! `why`, and the causes of `wait`.

use serde_json::{Value, json};

use super::cluster::{Cluster, forbidding};
use super::server::{Reply, Request, refusal};
use super::store::run;
use crate::causes::objects::*;
use crate::process::{eventually, expect};

pub fn complete() -> Value {
    job().status(json!({"conditions": [condition("Complete", "True", "", "", 990)]}))
}

fn logging(text: &'static str) -> impl Fn(&Request) -> Option<Reply> {
    move |request| {
        request
            .path
            .contains("/log?")
            .then(|| Reply::Whole(200, text.to_owned()))
    }
}

#[test]
fn a_cause_is_told_once_when_it_appears_and_when_it_clears() {
    let cluster = Cluster::of(&[job()]);
    let wait = cluster.start_wait(&[]);
    cluster.change("ADDED", unschedulable_pod("a"));
    wait.await_stderr("is stuck");
    cluster.change("MODIFIED", pod("a"));
    wait.await_stderr("has cleared");
    cluster.change("MODIFIED", failed_pod("a", "Error", 3, 900));
    wait.await_stderr("lost an attempt");
    cluster.change("MODIFIED", complete());
    let run = wait.finish();
    expect(&run, 0, &["etl Succeeded"], "");
    assert_eq!(
        run.stderr,
        "Job one/etl is stuck: Unschedulable, 1 Pod: no room\n\
        Job one/etl: Unschedulable has cleared\n\
        Job one/etl lost an attempt: ContainerFailed, 1 Pod, container main, exit 3\n"
    );
}

#[test]
fn a_pod_that_the_deadline_deleted_still_explains_it() {
    let cluster = Cluster::of(&[job(), unschedulable_pod("a")]);
    let wait = cluster.start_wait(&[]);
    wait.await_stderr("is stuck");
    cluster.change("DELETED", unschedulable_pod("a"));
    cluster.change("MODIFIED", failed_job("DeadlineExceeded"));
    let said = "(DeadlineExceeded)\n  Unschedulable  1 Pod, first 16m ago  (a)\n    | no room\n";
    expect(&wait.finish(), 1, &["etl Failed"], said);
}

#[cfg(unix)]
#[test]
fn a_signal_repeats_the_causes() {
    let cluster = Cluster::of(&[job(), unschedulable_pod("a")]);
    let wait = cluster.start_wait(&[]);
    wait.await_stderr("is stuck");
    wait.signal("TERM");
    expect(
        &wait.finish(),
        -15,
        &["etl Running"],
        "    | no room\nterminated",
    );
}

#[test]
fn fail_if_stuck_goes_by_the_outlook_and_the_age_of_a_cause() {
    let pulling = |reason, since| {
        let pod = pod_with("a", "Pending", &[waiting(reason, "why")]);
        pod.status(json!({"startTime": at(since)}))
    };
    let gives_up = |objects: &[Value], option, said| {
        expect(
            &Cluster::of(objects).wait(&[option]),
            1,
            &["etl Running"],
            said,
        );
    };
    gives_up(
        &[job(), pulling("InvalidImageName", 1000)],
        "--fail-if-stuck",
        "stuck for good (InvalidImage)",
    );
    gives_up(
        &[job(), pulling("ErrImagePull", 600)],
        "--fail-if-stuck",
        "stuck for 6m39s (ImagePull)",
    );
    // The clock is stopped, so it is the wait's own count that passes the duration.
    gives_up(
        &[job(), pulling("ErrImagePull", 1000)],
        "--fail-if-stuck=1s",
        "gave up",
    );

    for (objects, option, said) in [
        (
            vec![job(), pulling("ErrImagePull", 800)],
            "--fail-if-stuck",
            "is stuck",
        ),
        (
            vec![job(), pulling("InvalidImageName", 800)],
            "--fail-if-stuck=1h",
            "is stuck",
        ),
        (
            vec![job().spec(json!({"suspend": true}))],
            "--fail-if-stuck=0s",
            "is waiting",
        ),
        (
            vec![job(), failed_pod("a", "Error", 1, 5)],
            "--fail-if-stuck=0s",
            "lost an attempt",
        ),
    ] {
        let cluster = Cluster::of(&objects);
        let wait = cluster.start_wait(&[option]);
        wait.await_stderr(said);
        cluster.change("MODIFIED", complete());
        expect(&wait.finish(), 0, &["etl Succeeded"], "");
    }
}

#[test]
fn fail_if_stuck_is_refused_where_it_could_never_fire() {
    let run = crate::common::jobcond(&["wait", "-", "--fail-if-stuck"], job().to_string());
    expect(&run, 2, &[], "needs the Pods and Events of a cluster");
}

#[test]
fn without_permission_it_says_once_what_it_cannot_see() {
    let cluster = Cluster::but(&[job()], forbidding(&["/pods?", "/events?"]));
    let wait = cluster.start_wait(&["--fail-if-stuck=0s"]);
    wait.await_stderr("can't see");
    cluster.change("MODIFIED", failed_job("Why"));
    let run = wait.finish();
    expect(
        &run,
        1,
        &["etl Failed"],
        "can't see Events or Pods, so a cause may be missed",
    );
    assert_eq!(run.stderr.lines().count(), 1, "{run:?}");
}

#[test]
fn pods_that_may_be_listed_but_not_watched_are_polled() {
    let refuses_watch = |request: &Request| {
        (request.is_watch() && request.path.contains("/pods?")).then(|| refusal(403, "no"))
    };
    let cluster = Cluster::but(&[job(), unschedulable_pod("a")], refuses_watch);
    let wait = cluster.start_wait(&[]);
    eventually("a second List", || {
        let lists = cluster.requests_with("/pods?&limit");
        (lists.len() >= 2).then_some(())
    });
    cluster.change("MODIFIED", failed_job("DeadlineExceeded"));
    let run = wait.finish();
    expect(&run, 1, &["etl Failed"], "    | no room");
    assert!(!run.stderr.contains("warning"), "{run:?}");
}

#[test]
fn evidence_that_never_comes_does_not_hold_the_verdict_back() {
    let hangs = |request: &Request| request.path.contains("/events?").then_some(Reply::Silence);
    let objects = [failed_job("Why"), failed_pod("a", "OOMKilled", 137, 70)];
    let run = Cluster::but(&objects, hangs).wait(&[]);
    expect(
        &run,
        1,
        &["etl Failed"],
        "not all the evidence came in time",
    );

    let cluster = Cluster::of(&[complete()]);
    expect(&cluster.wait(&[]), 0, &["etl Succeeded"], "");
    assert_eq!(cluster.requests_with("/api/v1/"), [""; 0]);
}

#[test]
fn logs_are_fetched_only_when_asked_for_and_stay_text() {
    let objects = [failed_job("Why"), failed_pod("a", "Error", 1, 70)];
    let cluster = Cluster::but(
        &objects,
        logging("one\n::error::two\n\u{1b}[2J##[group]three\n"),
    );
    assert_eq!(run(&cluster.server, "why job/etl", "").status, 1);
    assert_eq!(cluster.requests_with("/log?"), [""; 0]);

    let shown = run(&cluster.server, "why job/etl --logs 2", "").stdout;
    let expected =
        "  log of container main in a:\n    | ::error::two\n    | \\u{1b}[2J#\\#[group]three\n";
    assert!(shown.ends_with(expected), "{shown}");
    let request = cluster.requests_with("/log?").remove(0);
    assert!(request.starts_with("/api/v1/namespaces/one/pods/a/log?"));
    assert!(request.contains("container=main") && request.contains("tailLines=2"));
    assert!(!request.contains("previous"));

    let json = run(&cluster.server, "why job/etl --logs 1 -o json", "").json_lines();
    assert_eq!(json[0]["log"]["lines"], json!(["\u{1b}[2J##[group]three"]));

    let cluster = Cluster::but(&objects, forbidding(&["/log?"]));
    let refused = run(&cluster.server, "why job/etl --logs 2", "");
    assert!(refused.status == 1 && refused.stdout.contains("no log of container main in a"));
}

#[test]
fn a_wait_keeps_the_log_of_a_pod_that_is_deleted() {
    let crashing = waiting("CrashLoopBackOff", "").with(json!({"lastState": exit("Error", 1, 70)}));
    let pod = pod_with("a", "Running", &[crashing]);
    let cluster = Cluster::but(&[job(), pod.clone()], logging("no such table\n"));
    let wait = cluster.start_wait(&["--logs", "5"]);
    let request = eventually("the log", || cluster.requests_with("/log?").pop());
    assert!(request.contains("previous=true"));
    cluster.change("DELETED", pod);
    wait.await_stderr("CrashLoop has cleared");
    cluster.change("MODIFIED", failed_job("BackoffLimitExceeded"));
    expect(&wait.finish(), 1, &["etl Failed"], "    | no such table\n");
    assert_eq!(cluster.requests_with("/log?").len(), 1);
}

#[test]
fn why_makes_a_list_for_each_type_however_many_workloads_there_are() {
    let mut objects = Vec::new();
    for number in 0..30 {
        let job = object("batch/v1", "Job", &format!("job-{number}"));
        objects.extend([
            unschedulable_pod(&format!("pod-{number}")).owned_by(&job),
            job,
        ]);
    }
    let cluster = Cluster::of(&objects);
    let shown = run(&cluster.server, "why -n one", "");
    assert!(
        shown.stdout.starts_with("30 workloads: 30 stuck\n"),
        "{shown:?}"
    );
    assert_eq!((shown.status, shown.stderr.as_str()), (3, ""));
    // Two kinds of Job, Pods and Events.
    assert_eq!(cluster.server.requests().len(), 4);
}

#[test]
fn why_lists_no_type_for_a_wildcard_and_says_so() {
    let cluster = Cluster::of(&[job(), unschedulable_pod("a")]);
    let rules = cluster.server.file("rules.yaml");
    let text = "version: 1\nrules: [{group: example.com, kind: '*', success: status.done, failure: status.broken}]\n";
    std::fs::write(&rules, text).unwrap();
    let shown = run(
        &cluster.server,
        &format!("why -n one --rules {}", rules.display()),
        "",
    );
    assert!(
        shown
            .stderr
            .contains("a wildcard such as example.com/* matches are left out"),
        "{shown:?}"
    );
    assert_eq!(
        (shown.status, cluster.server.requests().len()),
        (3, 5),
        "{shown:?}"
    );
}

#[test]
fn a_wait_tells_once_of_what_the_workload_itself_shows() {
    let cluster = Cluster::of(&[job().status(json!({"stalled": true}))]);
    let rules = cluster.server.file("rules.yaml");
    let text = "version: 1\ncauses: [{cause: Stalled, group: batch, kind: Job, outlook: stuck, each: object, when: status.stalled}]\n";
    std::fs::write(&rules, text).unwrap();
    let wait = cluster.start_wait(&["--rules", rules.to_str().unwrap()]);
    wait.await_stderr("is stuck: Stalled");
    cluster.change(
        "MODIFIED",
        job().status(json!({"conditions": [condition("Complete", "True", "", "", 9)]})),
    );
    let run = wait.finish();
    assert!(
        run.status == 0 && !run.stderr.contains("still Running"),
        "{run:?}"
    );
}

#[test]
fn why_narrows_the_pods_of_one_workload_by_its_selector() {
    let selecting = job().spec(json!({"selector": {"matchLabels": {"run": "7"}}}));
    let cluster = Cluster::of(&[selecting]);
    assert_eq!(run(&cluster.server, "why job/etl", "").status, 3);
    assert!(cluster.requests_with("/pods?")[0].contains("labelSelector=run%3D7"));
}

#[test]
fn an_empty_namespace_is_an_answer_but_a_forbidden_one_is_not() {
    let empty = Cluster::of(&[]);
    for (line, status, said) in [
        ("why -n one", 0, "there are no jobs in the namespace one"),
        ("why jobs", 0, "there is no Job in the namespace one"),
        ("why -l a=b", 2, "no job matches `a=b`"),
        ("why job/etl", 2, "there is no Job named etl"),
    ] {
        let shown = run(&empty.server, line, "");
        assert!(
            shown.status == status && format!("{shown:?}").contains(said),
            "{shown:?}"
        );
    }

    let shown = run(
        &Cluster::but(&[], forbidding(&["/jobs?"])).server,
        "why -n one",
        "",
    );
    assert_eq!((shown.status, shown.stdout.as_str()), (2, ""));
    let shown = run(
        &Cluster::but(&[job()], forbidding(&["volcano.sh/v1/names"])).server,
        "why -n one",
        "",
    );
    assert!(
        shown.status == 3 && shown.stderr.contains("so they are left out"),
        "{shown:?}"
    );
}
