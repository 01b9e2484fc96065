//! Objects as people paste them. In the cases, `␣` is a no-break space.

use crate::common::{Run, jobcond};

const JOB: &str = "\
apiVersion: batch/v1
kind: Job
metadata:
  name: demo
spec:
  backoffLimit: 1
status:
  failed: 2
  conditions:
  - type: Failed
    status: \"True\"
";

const JSON_JOB: &str = r#"{
  "apiVersion": "batch/v1",
  "kind": "Job",
  "status": {
    "failed": 2,
    "conditions": [{"type": "Failed", "status": "True"}]
  }
}
"#;

fn check(text: &str) -> Run {
    jobcond(&["check"], text.replace('␣', "\u{a0}"))
}

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

#[track_caller]
fn assert_named(text: &str, cause: &str, line: usize) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let Run { status, stderr, .. } = check(&text);
        let is_named = stderr.contains(cause) && stderr.contains(&format!("<stdin>:{line}:"));
        assert!(status == 2 && is_named, "{text}\n{stderr}");
    }
}

#[test]
fn an_ellipsis_anywhere_is_named_or_changes_nothing() {
    for (job, ellipses) in [(JOB, &["...", "…", "[...]"][..]), (JSON_JOB, &["...", "…"])] {
        let lines: Vec<_> = job.lines().collect();
        for at in 0..=lines.len() {
            for ellipsis in ellipses {
                for indentation in [0, 2, 4, 6] {
                    let mark = format!("{:indentation$}{ellipsis}", "");
                    let mut lines = lines.clone();
                    lines.insert(at, &mark);
                    let text = lines.join("\n") + "\n";
                    let run = check(&text);
                    let is_named = run.status == 2
                        && run.stderr.contains("left out")
                        && run.stderr.contains(&format!("<stdin>:{}:", at + 1));
                    assert!(is_named || run.status == 1, "{text}\n{}", run.stderr);
                }
            }
        }
    }
}

#[test]
fn a_no_break_space_anywhere_is_named_or_changes_nothing() {
    for job in [JOB, JSON_JOB] {
        let mut texts = vec![job.replace(' ', "␣"), job.replace("  ", "␣ ")];
        for (at, space) in job.match_indices([' ', '\n']) {
            let kept = if space == "\n" { space } else { "" };
            texts.push(format!("{}␣{kept}{}", &job[..at], &job[at + 1..]));
        }
        for text in texts {
            let run = check(&text);
            let is_named = run.status == 2 && run.stderr.contains("no-break space");
            assert!(is_named || run.status == 1, "{text}\n{}", run.stderr);
        }
    }
}

#[test]
fn what_stood_around_the_object_is_named() {
    for job in [JOB, JSON_JOB] {
        let after = job.lines().count() + 1;
        assert_named(&format!("```yaml\n{job}```\n"), "code fence", 1);
        assert_named(&format!("It says:\n\n```\n{job}```\n"), "code fence", 3);
        assert_named(&format!("{job}```\n"), "code fence", after);
        assert_named(&format!("{job}me@box:~$ \n"), "prompt", after);
        for prompt in [
            "$ ",
            "",
            "me@box:~$ ",
            "[root@box ~]# ",
            "❯ ",
            "PS C:\\> ",
            "% ",
        ] {
            assert_named(
                &format!("{prompt}kubectl get job x -o yaml\n{job}"),
                "prompt",
                1,
            );
        }
    }
    for prefix in ["> ", "+", "  12\t", "2026-01-01T10:00:00Z "] {
        let text: String = JOB
            .lines()
            .map(|line| format!("{prefix}{line}\n"))
            .collect();
        assert_named(&text, "prefix", 1);
    }
    assert_named(
        &format!("> {}", JSON_JOB.replace('\n', "\n> ")),
        "prefix",
        1,
    );
}

#[test]
fn what_an_editor_or_a_web_page_changed_is_named() {
    for (job, old, new, cause, line) in [
        (JOB, "- type", "– type", "bullet", 10),
        (JOB, "- type", "* type", "bullet", 10),
        (JOB, "conditions", "“conditions”", "typographic quotes", 9),
        (JOB, "\"True\"", "&quot;True&quot;", "HTML entities", 11),
        (JOB, "Failed", "Failed\u{200b}", "invisible character", 10),
        (
            JOB,
            "\"True\"\n",
            "\"True\"\n----\nkind: Job\n",
            "dashes",
            12,
        ),
        (JOB, "- type", "-- type", "dash too many", 10),
        (JOB, "Failed", "Failed ...", "has a mark", 1),
        (
            JOB,
            "Failed",
            "Failed\n      ... (omitted)",
            "has a mark",
            1,
        ),
        (JOB, "Failed", "Failed   <-- here", "has a mark", 1),
        (JOB, "\"True\"", "\\\"True\\\"", "has a mark", 1),
        (
            JOB,
            "conditions:\n  - type: Failed\n    status",
            "Conditions:\n    Type: Failed\n    Status",
            "kubectl describe",
            9,
        ),
        (JSON_JOB, "}]", "},]", "no comma after the last", 6),
        (JSON_JOB, "{", "// the job\n{", "no comments", 1),
        (JSON_JOB, "2,", "2, // both", "no comments", 5),
        (JSON_JOB, "\"kind\"", "\\\"kind\\\"", "escaped", 3),
        (JSON_JOB, "\"kind\"", "&quot;kind&quot;", "HTML entities", 3),
    ] {
        assert_named(&edited(job, old, new), cause, line);
    }
}

#[test]
fn a_dash_or_an_indentation_that_changes_the_verdict_is_named() {
    let status = &JOB[JOB.find("status:").unwrap()..];
    let indented: String = status.lines().map(|line| format!("  {line}\n")).collect();
    let condition = "- type: Failed\n  status: \"True\"\n";
    for (written, cause) in [
        (
            edited(status, "    status", "  - status"),
            "split over several items",
        ),
        (
            edited(status, "    status: \"True\"", "  - status: True"),
            "split over several items",
        ),
        (
            "status:\n  conditions:\n  - - {type: Failed, status: 'True'}\n".to_owned(),
            "within a list",
        ),
        (edited(status, "  failed", "- failed"), "`status` is a list"),
        (format!("status:\nconditions:\n{condition}"), "own `status`"),
        (
            format!("status:\n  failed: 2\nconditions:\n{condition}"),
            "own `status`",
        ),
        (format!("conditions:\n{condition}"), "own `status`"),
        (indented, "own `status`"),
    ] {
        let text = edited(JOB, status, &written);
        assert_named(&text, cause, 1);
        assert_named(&text, "would mean Failed", 1);
    }
}

#[test]
fn a_status_that_was_left_out_makes_running_doubtful() {
    for status in [
        "...",
        "{...}",
        "\n  …",
        "{conditions: [...]}",
        "\n  conditions:\n...",
    ] {
        let run = check(&format!(
            "apiVersion: batch/v1\nkind: Job\nstatus: {status}\n"
        ));
        assert!(
            run.status == 3 && run.stderr.contains("left out"),
            "{run:?}"
        );
    }
    assert_named(
        &format!("kind: List\nitems:\n- ...\n- {JSON_JOB}").replace("\n}", " }"),
        "left out",
        1,
    );
}

#[test]
fn clean_input_raises_no_alarm() {
    let running = edited(JOB, "\"True\"", "\"False\"");
    let with_message = |message| format!("{running}    message: {message}\n");
    for text in [
        format!("{running}...\n"),
        format!("{running}... # the end\n---\n{running}...\n"),
        format!("{running}...\n{running}"),
        format!("# kubectl get job x -o yaml\n{running}"),
        edited(&running, "  backoffLimit: 1", "  ..."),
        with_message("|\n      ...\n      ```\n      $ kubectl get pods\n      ␣"),
        with_message("Pulling\n      ..."),
        with_message("Erreur␣:␣délai␣"),
        format!("{running}  note: Error:␣it took 5␣s ...\n  other: '...'\n"),
    ] {
        let run = check(&text);
        assert_eq!((run.status, run.stderr.as_str()), (3, ""), "{text}");
    }
    let run = jobcond(&["eval", "@this"], "a: 1\n...\nb: 2\n...\n- 3\n");
    assert_eq!(run.stdout, "{\"a\":1}\n{\"b\":2}\n[3]\n");
}
