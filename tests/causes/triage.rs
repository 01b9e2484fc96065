//! `why` on many workloads: what shares a line, and what an error leaves unknown.

use jobcond::diagnosis::Warning;
use jobcond::objects::{self, Object};
use jobcond::{Document, RuleSet};
use serde_json::{Value, json};

use crate::causes::objects::*;
use crate::common::{Run, jobcond};

const HINT: &str = "Workloads that are alike share a line. `jobcond why -o wide` shows each.";

fn lines_of(objects: &[Value]) -> String {
    objects.iter().map(|it| format!("{it}\n")).collect()
}

fn why(arguments: &[&str], input: String) -> Run {
    jobcond(&[&["why", "--now", NOW], arguments].concat(), input)
}

fn named(job: Value, name: &str) -> Value {
    job.metadata(json!({"name": name, "uid": name}))
}

/// A Job, and its Pod whose container can't be made.
fn stuck(name: &str, message: &str) -> [Value; 2] {
    let job = named(job(), name);
    let container = waiting("CreateContainerConfigError", message);
    let pod = pod_with(&format!("{name}-abcde"), "Pending", &[container]);
    [pod.owned_by(&job), job]
}

fn sweep(count: usize, message: impl Fn(usize) -> String) -> Vec<Value> {
    let jobs = (0..count).map(|it| stuck(&format!("sweep-{it}"), &message(it)));
    jobs.flatten().collect()
}

/// What each row says after its age.
fn explanations(objects: &[Value]) -> Vec<String> {
    let run = why(&[], lines_of(objects));
    let rows = run.stdout.lines().filter(|it| it.starts_with("  "));
    let said = rows.filter_map(|it| it.trim_start().splitn(3, "  ").nth(2));
    let said = said.map(|it| it.trim_start().rsplit("  ").next().unwrap());
    said.map(String::from).collect()
}

#[test]
fn a_sweep_with_one_cause_takes_two_lines() {
    let message = r#"secret "db-login" not found"#;
    let mut objects = sweep(499, |_| message.to_owned());
    objects.extend(stuck("migrate", message));
    let run = why(&[], lines_of(&objects));
    let expected = format!(
        "500 workloads: 500 stuck\n\nStuck: ContainerConfig (500)\n  \
        500 x Job in one  for 16m  500 Pods, container main: {message}\n    \
        sweep-0, migrate, sweep-1, sweep-2, sweep-3 and 495 more\n\n{HINT}\n"
    );
    assert_eq!((run.status, run.stdout), (3, expected));
    let wide = why(&["-o", "wide"], lines_of(&objects)).stdout;
    assert_eq!(wide.matches(message).count(), 500);
}

#[test]
fn a_few_keep_their_rows() {
    let run = why(&[], lines_of(&sweep(9, |_| "no".to_owned())));
    assert_eq!(run.stdout.matches("  Job one/sweep-").count(), 9);
    assert!(!run.stdout.contains(HINT));
}

#[test]
fn own_names_ids_and_numbers_may_differ_and_are_shown_to() {
    let folded = |message: fn(usize) -> String| {
        let rows = explanations(&sweep(20, message));
        assert_eq!(rows.len(), 1, "{rows:?}");
        rows[0].replace("20 Pods, container main: ", "")
    };
    assert_eq!(
        folded(|it| format!("in sweep-{it}-abcde_one(3f2a9c{it:02x}-11ee).")),
        "in {sweep-0-abcde|sweep-1-abcde|...}_one({3f2a9c00-11ee|3f2a9c01-11ee|...})."
    );
    assert_eq!(
        folded(|it| format!(
            "pods \"sweep-{it}-{}\" is forbidden",
            ["aeiou", "uoiea"][it % 2]
        )),
        "pods \"{sweep-0-aeiou|sweep-1-uoiea|...}\" is forbidden"
    );
    assert_eq!(
        folded(|it| format!("back-off {}", ["10s", "2m40s", "5m0s"][it % 3])),
        "back-off {10s|2m40s|5m0s}"
    );
    assert_eq!(
        folded(|it| format!("needs {}Gi", it as f32 / 2.0)),
        "needs {0Gi|0.5Gi|...}"
    );
}

#[test]
fn what_differs_in_substance_keeps_its_row() {
    for (usual, odd) in [
        (
            "secret \"db-login\" not found",
            "secret \"db-token\" not found",
        ),
        ("secret \"db\" not found", "configmap \"db\" not found"),
        ("status 429", "status 404"),
        ("no secret db-x7k2p", "no secret tls-x7k2p"),
    ] {
        let objects = sweep(21, |it| if it == 7 { odd } else { usual }.to_owned());
        let expected = [
            format!("20 Pods, container main: {usual}"),
            format!("1 Pod, container main: {odd}"),
        ];
        assert_eq!(explanations(&objects), expected);
    }
    let failed = (0..30).flat_map(|it| {
        let job = named(failed_job("Why"), &format!("sweep-{it}"));
        let pod = failed_pod(&format!("p{it}"), "Error", 1 + it % 3, 70);
        [pod.owned_by(&job), job]
    });
    let expected = [1, 2, 3].map(|code| format!("10 Pods, container main, exit {code}"));
    assert_eq!(explanations(&failed.collect::<Vec<_>>()), expected);
}

#[test]
fn many_namespaces_are_counted_and_named() {
    let objects = sweep(12, |_| "no".to_owned()).into_iter().enumerate();
    let objects =
        objects.map(|(at, it)| it.metadata(json!({"namespace": format!("team-{}", at / 2)})));
    let run = why(&[], lines_of(&objects.collect::<Vec<_>>()));
    assert!(run.stdout.contains("\n  12 x Job in 12 namespaces  "));
    assert!(run.stdout.contains("\n    team-0/sweep-0, team-1/sweep-1,"));
}

#[test]
fn those_with_nothing_wrong_are_each_named_when_asked_for() {
    let jobs: Vec<_> = (0..20).map(|it| named(job(), &format!("j{it}"))).collect();
    let run = why(&["--state", "running"], lines_of(&jobs));
    assert_eq!(run.stdout.matches("  Job one/j").count(), 20);
}

#[test]
fn after_a_partly_read_input_nothing_is_said_to_be_absent() {
    let cut = |objects: &[Value]| lines_of(objects) + r#"{"kind": "Pod", "meta"#;
    let missed = "a cause may be missed: not all of the input could be read";
    let one = why(&[], cut(&[job()]));
    assert!(
        one.stdout
            .ends_with(&format!(", hold-up unknown\n  {missed}\n")),
        "{one:?}"
    );
    let failed = why(&[], cut(&[failed_job("Why")]));
    assert!(
        failed.stdout.ends_with(&format!("(Why)\n  {missed}\n")),
        "{failed:?}"
    );

    let complete = json!({"conditions": [condition("Complete", "True", "", "", 90)]});
    let done = named(job(), "done").status(complete);
    let all = [job(), named(failed_job("Why"), "b"), done];
    let many = why(&[], cut(&all));
    for part in [
        "1 succeeded; a cause may be missed for 2\n",
        "\nFailed, cause unknown (1)\n",
        "\nRunning, hold-up unknown (1)\n",
    ] {
        assert!(many.stdout.contains(part), "{many:?}");
    }
    assert!(many.status == 2 && !many.stderr.contains(missed));
    let json = why(&["-o", "json"], cut(&all)).json_lines();
    let warnings: Vec<_> = json.iter().map(|it| &it["warnings"]).collect();
    assert_eq!(json!(warnings), json!([[missed], [missed], []]));
}

#[test]
fn the_library_warns_of_a_list_whose_next_page_is_missing() {
    let page = br#"{"kind": "PodList", "metadata": {"continue": "next"}, "items": []}"#;
    let mut evidence = evidence(&[job()]);
    let diagnose = |it: &_| {
        RuleSet::builtin()
            .diagnose(it, time(1000))
            .workloads
            .remove(0)
    };
    assert!(!diagnose(&evidence).may_lack_causes());
    evidence.note_lists(
        &objects::open(&Document::parse(page).unwrap()),
        &"pods.json",
    );
    let warnings = diagnose(&evidence).warnings;
    assert!(matches!(&warnings[..], [Warning::MissingEvidence(it)] if it.starts_with("pods.json")));
}

#[test]
fn a_cause_that_fails_gives_a_warning_and_loses_no_other() {
    let rules = rule_set(
        "version: 1\ncauses:\n- {cause: Old, outlook: stuck, each: pod, when: 'age(metadata.labels.born) > 9'}",
    );
    let bad = pod("a").metadata(json!({"labels": {"born": "REDACTED"}}));
    let evidence = evidence(&[bad, unschedulable_pod("b")]);
    let json = job().to_string();
    let job = Object::new(Document::parse(json.as_bytes()).unwrap());
    let diagnosis = rules
        .diagnose_workload(&job, &evidence, time(1000))
        .unwrap();
    assert!(
        matches!(&diagnosis.warnings[..], [Warning::CauseFailed(it)] if it.starts_with("Pod a"))
    );
    assert!(outline(&diagnosis.causes).starts_with("Unschedulable x1"));
}
