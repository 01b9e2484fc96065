//! `jobcond why` on files, and `jobcond rules --causes`.

use serde_json::{Value, json};

use crate::causes::objects::*;
use crate::common::{Run, jobcond};

fn why(arguments: &[&str], objects: &[Value]) -> Run {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    jobcond(
        &[&["why", "--now", NOW], arguments].concat(),
        list.to_string(),
    )
}

fn names(run: &Run) -> Vec<Value> {
    let lines = run.json_lines().into_iter();
    lines.map(|line| line["name"].clone()).collect()
}

fn named(job: Value, name: &str) -> Value {
    job.metadata(json!({"name": name, "uid": name}))
}

fn namespace() -> Vec<Value> {
    let complete = json!({"conditions": [condition("Complete", "True", "", "", 90)]});
    let (failed, stuck) = (named(failed_job("Why"), "failed"), named(job(), "stuck"));
    vec![
        failed_pod("a", "OOMKilled", 137, 70).owned_by(&failed),
        unschedulable_pod("b").owned_by(&stuck),
        event(&pod("b"), "FailedScheduling", "no room", 1),
        named(job(), "done").status(complete),
        failed,
        stuck,
        named(job(), "paused").spec(json!({"suspend": true})),
        named(job(), "fine"),
        object("v1", "ConfigMap", "settings"),
    ]
}

#[test]
fn the_filter_by_state_picks_the_lines_and_the_exit_status() {
    for (states, expected, status) in [
        (
            "failed,succeeded,running",
            &["done", "failed", "stuck", "paused", "fine"][..],
            1,
        ),
        ("running", &["stuck", "paused", "fine"], 3),
        ("Stuck", &["stuck"], 3),
        ("waiting", &["paused"], 3),
        ("succeeded", &["done"], 0),
    ] {
        let run = why(&["-o", "json", "--state", states], &namespace());
        assert_eq!(names(&run), expected);
        assert_eq!((run.status, run.stderr.as_str()), (status, ""));
    }
}

#[test]
fn a_triage_folds_what_is_fine_until_it_is_asked_for() {
    let run = why(&[], &namespace());
    let tally = "5 workloads: 1 failed, 1 stuck, 1 waiting, 1 running, 1 succeeded\n";
    assert!(run.stdout.starts_with(tally), "{run:?}");
    assert!(!run.stdout.contains("one/done") && !run.stdout.contains("one/fine"));
    let asked = why(&["--state", "succeeded"], &namespace()).stdout;
    assert_eq!(
        asked,
        format!("{tally}\nSucceeded (1)\n  Job one/done  15m ago\n")
    );
}

#[test]
fn only_top_level_workloads_get_a_line() {
    let set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "set");
    let stray = pod("stray").owned_by(&named(job(), "absent"));
    let run = why(
        &["-o", "json"],
        &[pod("a"), job().owned_by(&set), set.clone(), stray],
    );
    assert_eq!(names(&run), ["set", "stray"]);

    let ring = [job().owned_by(&set), set.owned_by(&job())];
    assert_eq!(names(&why(&["-o", "json"], &ring)), ["etl"]);
}

#[test]
fn a_custom_kind_needs_only_a_verdict() {
    let render = object("films.example/v1", "Render", "intro");
    let objects = [unschedulable_pod("a").owned_by(&render), render];
    let run = why(
        &["-o", "json", "--success", "status.done == true"],
        &objects,
    );
    assert_eq!(names(&run), ["intro"]);
    assert_eq!(run.json_lines()[0]["causes"][0]["cause"], "Unschedulable");

    let run = why(&["-o", "json"], &objects);
    assert_eq!(names(&run), ["a"]);
    assert!(run.stderr.contains("no rule for films.example/Render"));
    assert_eq!(why(&[], &objects[1..]).status, 2);
}

#[test]
fn a_workload_with_a_slip_in_its_type_is_not_passed_over() {
    for slip in [
        json!({"kind": "job"}),
        json!({"kind": "Ｊob"}),
        json!({"apiVersion": null}),
    ] {
        let run = why(&["-o", "json"], &[named(job(), "fine"), job().with(slip)]);
        assert_eq!((run.status, names(&run)), (2, vec![json!("fine")]));
    }
}

#[test]
fn it_says_what_the_input_lacks() {
    let run = why(&[], &[failed_job("Why")]);
    assert!(run.stdout.contains("no cause found"), "{run:?}");
    assert!(run.stderr.contains("the input has no Pods or Events"));

    let run = why(&[], &[]);
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "there are no workloads in the input\n")
    );
    let run = jobcond(&["why"], "");
    assert!(
        run.status == 2 && run.stderr.contains("`-n NAMESPACE`"),
        "{run:?}"
    );
}

#[test]
fn a_bad_pod_or_a_broken_file_costs_no_other_result() {
    let mut objects = namespace();
    objects[0]["status"]["containerStatuses"][0]["state"]["terminated"]["finishedAt"] =
        json!("soon");
    let lines: String = objects.iter().map(|it| format!("{it}\n")).collect();
    let run = jobcond(&["why", "-o", "json"], lines + "{\"cut");
    assert_eq!((run.status, names(&run).len()), (2, 5));
    assert_eq!(run.json_lines()[2]["causes"][0]["cause"], "Unschedulable");
    assert!(
        run.stderr.contains("<stdin>:5: Job failed: Pod a:"),
        "{run:?}"
    );
}

#[test]
fn workloads_that_all_share_their_pods_are_refused() {
    let hub = object("films.example/v1", "Hub", "hub");
    let jobs: Vec<_> = (0..300).map(|it| named(job(), &it.to_string())).collect();
    let owners = jobs.iter().map(|it| json!({"uid": it["metadata"]["uid"]}));
    let hub = hub.metadata(json!({"ownerReferences": Vec::from_iter(owners)}));
    let pods: Vec<_> = (0..300)
        .map(|it| pod(&it.to_string()).owned_by(&hub))
        .collect();
    let run = why(&[], &[jobs, pods, vec![hub]].concat());
    assert!(run.status == 2 && run.stderr.contains("share each object"));
}

#[test]
fn text_from_a_cluster_stays_text() {
    let said =
        "\u{1b}[2J\n::error::a\r::add-mask::b ##[group]c ##vso[task.complete]d \u{9b}\u{202e}";
    let container =
        exited(said, "Error", 1, 70).with(json!({"state": {"terminated": {"message": said}}}));
    let failed = named(job(), said)
        .status(json!({"conditions": [condition("Failed", "True", said, said, 90)]}));
    let objects = [
        pod_with(said, "Failed", &[container]).owned_by(&failed),
        failed,
        job(),
    ];
    for format in ["text", "wide", "json"] {
        let run = why(&["-o", format], &objects);
        let shown = run.stdout + &run.stderr;
        assert!(shown.contains("add-mask"), "{shown}");
        for acted_on in ["\u{1b}", "\r", "##[", "##vso[", "\u{9b}", "\u{202e}"] {
            assert!(!shown.contains(acted_on), "{shown}");
        }
        assert!(!shown.lines().any(|it| it.trim_start().starts_with("::")));
    }
    assert_eq!(why(&["-o", "json"], &objects).json_lines()[0]["name"], said);

    let forged = json!({"kind": " ::error::a"}).to_string();
    let table = jobcond(&["check", "--success", "true"], forged).stdout;
    assert!(table.contains("\n \\::error::a"), "{table}");
}

#[test]
fn printed_rules_can_be_changed_and_passed_back() {
    let printed = jobcond(&["rules", "--causes", "outofmemory"], "").stdout;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        printed.replace("cause: OutOfMemory", "cause: Greedy"),
    )
    .unwrap();
    let run = why(&["--rules", file.path().to_str().unwrap()], &namespace());
    assert!(run.stdout.contains("Failed: Greedy (1)"), "{run:?}");

    let run = jobcond(&["rules", "--causes", "OutOfMemry"], "");
    assert!(run.status == 2 && run.stderr.contains("did you mean `OutOfMemory`?"));
}
