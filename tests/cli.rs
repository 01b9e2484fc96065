//! `check`, `eval` and `rules` as a user runs them, on files as people really have them.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::{Run, jobcond};
use serde_json::{Value, json};

fn pod(name: &str, phase: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "status": {"phase": phase}})
}

fn check(input: impl AsRef<[u8]>) -> Run {
    jobcond(&["check", "-o", "json"], input)
}

fn states(run: &Run) -> String {
    let state = |line: &Value| {
        format!(
            "{}={}",
            line["name"].as_str().unwrap_or("?"),
            line["state"].as_str().unwrap()
        )
    };
    run.json_lines()
        .iter()
        .map(state)
        .collect::<Vec<_>>()
        .join(" ")
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

const YAML: &str = "\
# Two Pods.
---
---
apiVersion: &version v1
kind: Pod   # the first
metadata: {name: 😀, annotations: {base: &base {phase: Running, hostIP: 10.0.0.1}}}

status:
  <<: *base
  phase: Succeeded
...
%YAML 1.1
---
{apiVersion: v1, kind: Pod, metadata: {name: b}, status: {phase: 'Failed'}}
---
";

#[test]
fn every_way_to_save_two_objects_gives_the_same_verdicts() {
    let (a, b) = (pod("😀", "Succeeded"), pod("b", "Failed"));
    let bare = |pod: &Value| json!({"metadata": pod["metadata"], "status": pod["status"]});
    let texts = [
        format!("{a}\n{b}\n"),
        format!("{a}{b}"),
        format!("\n\n  {a:#}\n\n\u{feff}{b:#}\n\n"),
        format!("{:#}", json!([a, b])),
        json!({"apiVersion": "v1", "items": [a, b], "kind": "List"}).to_string(),
        json!({"kind": "PodList", "apiVersion": "v1", "items": [bare(&a), bare(&b)]}).to_string(),
        [("ADDED", &a), ("BOOKMARK", &json!({})), ("DELETED", &b)]
            .map(|(kind, object)| json!({"type": kind, "object": object}).to_string())
            .join("\n"),
        format!("---\n{a}\n---\n{b}\n"),
        format!("{a}\n---\n{b}\n"),
        format!("- {a}\n- {b}\n"),
        YAML.to_owned(),
    ];
    for text in texts
        .iter()
        .flat_map(|text| [text.clone(), text.replace('\n', "\r\n")])
    {
        let marked = format!("\u{feff}{text}");
        for bytes in [
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into_bytes(),
            text.clone().into_bytes(),
        ] {
            let run = check(bytes);
            assert_eq!(
                (&*states(&run), run.status, &*run.stderr),
                ("😀=Succeeded b=Failed", 1, ""),
                "{text}"
            );
        }
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            for command in ["check", "lint"] {
                let run = jobcond(&[command], utf16(&text, unit));
                assert!(
                    run.status == 2 && run.stderr.contains("UTF-16 with no byte order mark"),
                    "{run:?}\n{text}"
                );
            }
        }
    }
}

#[test]
fn malformed_utf8_is_never_judged() {
    let run = check(b"apiVersion: v1\nkind: Pod\nstatus:\n  phase: Fai\xffled\n");
    assert!(
        run.status == 2 && run.stdout.is_empty() && run.stderr.contains("<stdin>:4:13"),
        "{run:?}"
    );
}

#[test]
fn columns_line_up_after_wide_and_combining_characters() {
    let pods = json!([pod("訓練中", "Failed"), pod("cafe\u{301}", "Failed")]);
    assert_eq!(
        jobcond(&["check"], pods.to_string()).stdout,
        "KIND  NAMESPACE  NAME    STATE   REASON  MESSAGE\n\
         Pod   -          訓練中  Failed  -       -\n\
         Pod   -          cafe\u{301}    Failed  -       -\n"
    );
}

#[test]
fn yaml_scalars_have_the_types_that_kubernetes_gives_them() {
    let run = jobcond(
        &["eval", "@this"],
        "- [yes, Off, ~, 0644, 0x1F, 1_000, +1.5, 1e3, .5, '1', !!str no, 1.2.3, 12:30, 2026-01-01]\n- a:\n  y: 1\n",
    );
    assert_eq!(
        run.stdout,
        "[[true,false,null,420,31,1000,1.5,1e3,0.5,\"1\",\"no\",\"1.2.3\",\"12:30\",\"2026-01-01\"],{\"a\":null,\"true\":1}]\n"
    );
}

#[test]
fn yaml_merges_as_in_kubernetes() {
    let yaml = "a: &a {p: 1}\nb: &b {p: 2}\nm: [{<<: *a, p: 3}, {p: 3, <<: *a}, {<<: [*b, *a]}]\n";
    assert_eq!(jobcond(&["eval", "m.#.p"], yaml).stdout, "[3,1,2]\n");
}

#[test]
fn near_misses_name_their_cause_and_never_pass_as_running() {
    let job = "apiVersion: batch/v1\nkind: Job\nstatus:\n  conditions:\n  - type: Failed\n    status: True\n";
    let status = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "message": "no access"});
    let cases = [
        ("", "the input is empty"),
        (" \n# nothing\n---\n", "the input is empty"),
        (
            "Error from server (NotFound): jobs.batch \"x\" not found\n",
            "an error message from kubectl",
        ),
        (
            "error: You must be logged in to the server (Unauthorized)\n",
            "an error message from kubectl",
        ),
        (
            "No resources found in default namespace.\n",
            "it found nothing",
        ),
        (
            "NAME    STATUS    COMPLETIONS   AGE\ntrain   Running   0/1           5s\n",
            "add `-o json`",
        ),
        (
            "Name:             train\nNamespace:        default\n",
            "kubectl describe",
        ),
        ("job.batch/train created\n", "plain text"),
        (&status.to_string(), "Forbidden: no access"),
        (
            &json!({"type": "ERROR", "object": status}).to_string(),
            "Forbidden: no access",
        ),
        (
            r#"{"apiVersion":"v1","kind":"List","items":[]}"#,
            "empty list",
        ),
        ("[]", "empty list"),
        ("null", "expected a Kubernetes object, found null"),
        (r#"{"status":{"phase":"Fai"#, "cut off"),
        (r#"{“status”: {}}"#, "typographic quote"),
        (
            "status: {}\nstatus: {phase: Failed}\n",
            "already in this mapping",
        ),
        (job, "`status: \"True\"`"),
        (&job.replace("True", "“True”"), "typographic quotes"),
        (&job.replace("True", "'true'"), "wrong case"),
        (
            "apiVersion: batch/v1\nkind: Job\nstatus: {}\nerror: unexpected EOF\n",
            "an error message from kubectl",
        ),
        (
            "kind: Job\nError from server (NotFound): jobs.batch \"b\" not found\n",
            "an error message from kubectl",
        ),
        (
            "kind: Job\nUnable to connect to the server: dial tcp: i/o timeout\n",
            "an error message from kubectl",
        ),
    ];
    for (input, cause) in cases {
        let run = jobcond(
            &[
                "check",
                "--success",
                "condition('Complete')",
                "--failure",
                "condition('Failed')",
            ],
            input,
        );
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{input}: {run:?}"
        );
    }
}

#[test]
fn a_boolean_status_in_json_warns_only_where_a_string_would_change_the_verdict() {
    let job = |kind| json!({"apiVersion": "batch/v1", "kind": "Job", "status": {"conditions": [{"type": kind, "status": true}]}});
    let [deciding, idle] = ["Failed", "Suspended"].map(|kind| check(job(kind).to_string()));
    assert!(
        deciding.status == 3 && deciding.stderr.contains("it would mean Failed"),
        "{deciding:?}"
    );
    assert_eq!((idle.status, &*idle.stderr), (3, ""));
}

#[test]
fn a_condition_without_its_dash_is_not_quietly_running() {
    let run = check(
        "apiVersion: batch/v1\nkind: Job\nstatus:\n  conditions:\n    type: Failed\n    status: 'True'\n",
    );
    assert!(
        run.status == 2 && run.stderr.contains("as a list it would mean Failed"),
        "{run:?}"
    );
}

#[test]
fn check_and_wait_give_the_times_that_an_object_states() {
    let jobs = r#"
        {"metadata": {"name": "a", "creationTimestamp": "2026-01-01T10:00:00Z"}, "status": {"startTime": "2026-01-01T11:30:00Z"}}
        {"metadata": {"name": "b", "creationTimestamp": "yesterday"}, "status": {"startTime": 5}}"#;
    for command in ["check", "wait"] {
        let run = |format| {
            let line =
                format!("{command} - --kind batch/Job --now 2026-01-01T12:00:00Z -o {format}");
            jobcond(&Vec::from_iter(line.split(' ')), jobs)
        };
        assert_eq!(
            run("wide").stdout,
            "KIND  NAMESPACE  NAME  STATE    AGE  DURATION  REASON  MESSAGE\n\
             Job   -          a     Running  2h   30m       -       -\n\
             Job   -          b     Running  -    -         -       -\n"
        );
        let json = run("json").stdout;
        let known = r#""started":"2026-01-01T11:30:00Z","finished":null,"durationSeconds":1800,"#;
        let unknown = r#""created":null,"started":null,"finished":null,"durationSeconds":null,"#;
        assert!(json.contains(known) && json.contains(unknown), "{json}");
    }
}

#[test]
fn a_missing_file_is_not_looked_for_in_a_cluster() {
    let is_file = |name| jobcond(&["check", name], "").stderr.contains("can't read");
    assert_eq!(
        ["job/train", "examples/absent", "absent/job.json"].map(is_file),
        [false, true, true]
    );
}

#[test]
fn a_condition_that_lost_its_quotes_says_so() {
    for (condition, cause) in [
        ("status.phase == Failed", "shell ate the quotes"),
        ("condition(Failed)", "shell ate the quotes"),
    ] {
        let run = jobcond(
            &["check", "--failure", condition],
            pod("a", "Failed").to_string(),
        );
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn yaml_that_ends_in_mid_line_is_not_quietly_running() {
    let run = check("apiVersion: v1\nkind: Pod\nstatus:\n  phase: Fai");
    assert!(run.status == 3 && run.stderr.contains("cut off"), "{run:?}");
    let run = check(
        "apiVersion: batch/v1\nkind: Job\nstatus:\n  conditions:\n  - status: \"True\"\n    type:",
    );
    assert!(run.stderr.contains("cut off"), "{run:?}");
}

#[test]
fn bad_input_is_placed_and_comes_after_the_results_before_it() {
    let good = pod("a", "Running");
    for (input, place) in [
        (
            format!("{good}\n{good} {{\"a\": 1,}}\n{good}\n"),
            format!("<stdin>:2:{}", good.to_string().len() + 10),
        ),
        (
            format!("{good}\n{good}\n{{\"a\": [1,\n{good}\n{good}\n"),
            "<stdin>:5:1".to_owned(),
        ),
        (
            format!("---\n{good}\n---\n{good}\n---\na: 1\n b: 2\n"),
            "<stdin>:7:3".to_owned(),
        ),
    ] {
        let run = check(&input);
        assert_eq!((&*states(&run), run.status), ("a=Running a=Running", 2));
        assert!(run.stderr.contains(&place), "{place}: {}", run.stderr);
    }
}

#[test]
fn one_bad_file_or_object_hides_no_other() {
    let widget =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "web"}});
    let run = jobcond(
        &[
            "check",
            "-o",
            "json",
            "absent.json",
            "-",
            "examples/failed-job.json",
        ],
        json!([widget, 7, pod("a", "Failed")]).to_string(),
    );
    assert_eq!(
        (&*states(&run), run.status),
        ("a=Failed per-index-exhausted=Failed", 2)
    );
    for said in [
        "can't read absent.json",
        "Widget web: there is no rule for example.com/Widget",
        "--rules FILE",
        "found a number",
    ] {
        assert!(run.stderr.contains(said), "{}", run.stderr);
    }
}

#[test]
fn the_wrong_level_or_kind_of_object_is_pointed_out() {
    let run = jobcond(
        &["eval", "status"],
        json!({"kind": "List", "items": [pod("a", "Failed")]}).to_string(),
    );
    assert!(
        run.status == 1 && run.stderr.contains("under `items`"),
        "{run:?}"
    );
    let run = jobcond(
        &[
            "indexes",
            "examples/failed-job.json",
            "--pods",
            "examples/failed-job.json",
        ],
        "",
    );
    assert!(
        run.status == 2 && run.stderr.contains("but no Pod"),
        "{run:?}"
    );
}

#[test]
fn the_exit_status_sums_up_the_verdicts() {
    let status = |phases: &[&str]| {
        check(
            phases
                .iter()
                .map(|phase| pod("a", phase).to_string())
                .collect::<String>(),
        )
        .status
    };
    assert_eq!(
        [
            status(&["Succeeded"]),
            status(&["Running", "Succeeded"]),
            status(&["Failed", "Running"])
        ],
        [0, 3, 1]
    );
}

#[test]
fn a_lone_condition_replaces_its_half_and_a_rule_file_the_whole_rule() {
    let pods = [
        pod("a", "Running"),
        pod("b", "Failed"),
        pod("c", "Succeeded"),
    ]
    .map(|pod| pod.to_string())
    .concat();
    let run = jobcond(
        &[
            "check",
            "-o",
            "json",
            "--success",
            "status.phase == 'Running'",
        ],
        &pods,
    );
    assert_eq!(states(&run), "a=Succeeded b=Failed c=Running");

    let mut file = tempfile::NamedTempFile::new().unwrap();
    let edited = jobcond(&["rules", "pod"], "")
        .stdout
        .replace("Failed", "Running")
        .replace('\n', "\r\n");
    file.write_all(&utf16(&format!("\u{feff}{edited}"), u16::to_le_bytes))
        .unwrap();
    let run = jobcond(
        &[
            "check",
            "-o",
            "json",
            "--rules",
            file.path().to_str().unwrap(),
        ],
        &pods,
    );
    assert_eq!(states(&run), "a=Failed b=Running c=Succeeded");
}

#[test]
fn kueue_and_katib_conditions_are_printed_with_their_times() {
    let pods = [pod("a", "Running"), pod("b", "Failed")]
        .map(|pod| pod.to_string())
        .concat();
    let now = "2026-01-01T12:00:00Z";
    let lines = |format| jobcond(&["check", "-o", format, "--now", now], &pods).json_lines();
    assert_eq!(
        lines("kueue"),
        [
            json!({"type": "Finished", "status": "True", "reason": "Failed", "message": "", "lastTransitionTime": now})
        ]
    );
    assert_eq!(
        lines("katib")
            .iter()
            .map(|line| &line["reason"])
            .collect::<Vec<_>>(),
        ["TrialRunning", "TrialFailed"]
    );
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let has_colour = |variables: &[&str]| {
        let mut command = crate::common::command();
        let output = command
            .args(["check", "examples/failed-job.json"])
            .envs(variables.iter().map(|name| (name, "1")))
            .output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&["CLICOLOR_FORCE"]),
            has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        ],
        [false, true, false]
    );
}

#[test]
fn results_come_as_the_input_does_and_a_closed_pipe_ends_quietly() {
    let mut command = crate::common::command();
    let mut child = command
        .args(["eval", "a"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"{\"a\": 1}").unwrap();
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap(),
        "1"
    );
    // Another test's child may hold the pipe for a moment, so this writes until the command is gone.
    while input.write_all(b"{\"a\": 2}").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(141), &b""[..])
    );
}

#[test]
fn eval_prints_a_line_for_each_value() {
    let eval = |expression, input| {
        Some(jobcond(&["eval", expression], input))
            .map(|run| (run.stdout, run.status))
            .unwrap()
    };
    assert_eq!(
        eval("a", "{\"a\": [1,\n 2]} {} {\"a\": null}"),
        ("[1,2]\nnull\n".into(), 0)
    );
    assert_eq!(eval("a", "{} 1 \"x\""), (String::new(), 1));
    assert_eq!(
        eval("@pretty", "{\"a\":1}"),
        ("{\n  \"a\": 1\n}\n".into(), 0)
    );
    assert_eq!(eval("..#.a", "a: 1\n---\na: 2\n"), ("[1,2]\n".into(), 0));
    assert_eq!(eval("..#", "{} {} {"), (String::new(), 2));
    assert_eq!(
        eval("1 / a", "{\"a\":1} {\"a\":0} {\"a\":2}"),
        ("1\n0.5\n".into(), 2)
    );
}

#[test]
fn a_limit_names_itself_and_can_be_changed() {
    let negated = "!".repeat(2000) + "a";
    assert_eq!(
        jobcond(
            &["eval", &negated, "--limit", "expression_depth=2000"],
            "{}"
        )
        .stdout,
        "false\n"
    );
    let deep = ["[".repeat(1001), "]".repeat(1001)].concat();
    assert!(
        jobcond(&["eval", "#"], &deep)
            .stderr
            .contains("limit `document_depth`")
    );
    assert_eq!(
        jobcond(&["eval", "#", "--limit", "document_depth=1001"], &deep).stdout,
        "1\n"
    );
    let run = jobcond(
        &["eval", "a", "--limit", "document_bytes=100"],
        format!("{}[{}", "{\"a\":1}".repeat(50), "1,".repeat(99)),
    );
    assert!(
        run.stdout.lines().count() == 50 && run.stderr.contains("limit `document_bytes`"),
        "{run:?}"
    );
}

#[test]
fn every_command_has_an_example_in_its_help_and_completes() {
    let (help, script) = (
        jobcond(&["--help"], "").stdout,
        jobcond(&["completions", "bash"], "").stdout,
    );
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert_eq!(commands.len(), 13 + usize::from(cfg!(feature = "kube")));
    for command in commands {
        let help = jobcond(&[command, "--help"], "").stdout;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, example)| example.contains(&format!("jobcond {command}"))),
            "{help}"
        );
        assert!(script.contains(&format!("jobcond,{command})")), "{command}");
    }
}
