//! The REPL, from a pipe and in a real terminal.
#![cfg(feature = "cli")]

use std::process::Command;
use std::time::Duration;

use crate::common::jobcond;
use crate::process::{Process, expect};

#[test]
fn a_pipe_drives_every_command() {
    let entries = [
        ("status.failed", "3\n"),
        (
            "any(status.conditions,\n  type == 'Failed') &&\n true",
            "true\n",
        ),
        ("status.faild", "(missing)\n"),
        (":verdict", "Failed  FailedIndexes"),
        (":failure false\n:success status.failed > 1", "Succeeded"),
        (":failure false\n:failure", "Failed  FailedIndexes"),
        (":why", "per-index-exhausted: Failed"),
        (":failure false\n:success true\n:why", "Succeeded"),
        (":explain status.x", "status has no key `x`"),
        (":explain", "failure: condition(\"Failed\")"),
        ("a || b\n:ast", "Or (0..6)"),
        (":bytecode a.b", "Load               $.a.b"),
        (":lint condition('Succeeded')", "Complete"),
        (":dialect gjson\n'kind'", "gjson\n(missing)\n"),
        ("kind == 'Job'\n:translate", "#(kind==\"Job\")#"),
        (":translate now() > 1\nkind", "\"Job\"\n"),
        (":time kind", "to evaluate"),
        (
            ":load tests/data/rules-v1.yaml\nrules.0.kind",
            "\"Render\"\n",
        ),
        (":help", ":load FILE"),
        ("kind\n:quit\n1 +", "\"Job\"\n"),
    ];
    for (entry, printed) in entries {
        let run = jobcond(&["repl"], entry);
        assert!(
            run.status == 0 && run.stdout.contains(printed),
            "{entry}: {run:?}"
        );
    }
}

#[test]
fn hints_and_errors_go_to_standard_error_and_it_goes_on() {
    let run = jobcond(
        &["repl"],
        "status.faild\nstatus.failed == 0\n:lod x\n:load absent\nlen(\n\nkind\n",
    );
    assert_eq!(
        (&*run.stdout, run.status),
        ("(missing)\nfalse\n\"Job\"\n", 2)
    );
    for said in [
        "status has no key `faild`",
        "??",
        "did you mean `:load`?",
        "can't read absent",
        "never closed",
    ] {
        assert!(run.stderr.contains(said), "{said}: {}", run.stderr);
    }
}

#[test]
fn a_file_is_loaded_by_its_whole_name_and_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my job.yaml");
    std::fs::write(&file, "a: 1").unwrap();
    let mut repl = Process::start(crate::common::command().arg("repl"));
    repl.feed(format!(":load {}\n:reload\na\n", file.display()));
    repl.await_stderr("my job.yaml is unchanged");
    std::fs::write(&file, "a: 2").unwrap();
    repl.feed(":reload\na\n");
    repl.await_stderr("my job.yaml has changed");
    std::fs::remove_file(&file).unwrap();
    repl.feed(":reload\na\n:quit\n");
    let run = repl.finish();
    assert_eq!((&*run.stdout, run.status), ("1\n2\n2\n", 2));

    for (entry, said) in [
        (":reload", "needs a `:load`"),
        (":why job/a", "takes no argument"),
        (":load my job.yaml", "can't read my job.yaml"),
        (":load jobs -x", "unexpected argument '-x'"),
    ] {
        expect(&jobcond(&["repl"], entry), 2, &[], said);
    }
}

#[test]
fn why_reads_the_pods_in_the_files_other_documents() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let objects = "
apiVersion: batch/v1
kind: Job
metadata: {name: a, uid: j}
status: {active: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: a-1, uid: p, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: a, uid: j, controller: true}]}
status:
  phase: Pending
  containerStatuses: [{name: main, state: {waiting: {reason: InvalidImageName, message: No such image}}}]
";
    std::fs::write(&file, objects).unwrap();
    let run = jobcond(&["repl", file.path().to_str().unwrap()], ":why");
    assert!(
        run.status == 0 && run.stdout.contains("InvalidImage"),
        "{run:?}"
    );
}

#[test]
fn an_endless_line_is_refused_after_the_entries_before_it() {
    let run = jobcond(&["repl"], format!("kind\n{}", "a".repeat(1 << 20)));
    assert!(
        run.status == 2 && run.stdout == "\"Job\"\n" && run.stderr.contains("expression_bytes"),
        "{run:?}"
    );
}

/// A tmux server of the test's own.
struct Terminal(tempfile::TempDir);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.arg("-S")
            .arg(self.0.path().join("socket"))
            .args(["-u", "-f", "/dev/null"])
            .args(arguments);
        let output = tmux
            .env("XDG_STATE_HOME", self.0.path())
            .env_remove("NO_COLOR")
            .output()
            .expect("tmux is installed");
        String::from_utf8(output.stdout).unwrap()
    }

    fn open_repl(&self, session: &str) {
        self.tmux(&[
            "new-session",
            "-d",
            "-s",
            session,
            "-x",
            "150",
            "-y",
            "60",
            env!("CARGO_BIN_EXE_jobcond"),
            "repl",
        ]);
        self.expect(session, &[], "Tab or `:help`.\n>");
    }

    /// Types `keys`, and waits for `text` to be on the screen.
    fn expect(&self, session: &str, keys: &[&str], text: &str) {
        self.tmux(&[&["send-keys", "-t", session], keys].concat());
        let screen = || self.tmux(&["capture-pane", "-p", "-t", session]);
        let appears = (0..600).any(|_| {
            screen().contains(text) || (std::thread::sleep(Duration::from_millis(50)), false).1
        });
        assert!(appears, "no {text:?} in:\n{}", screen());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_gets_completion_colour_several_lines_and_history() {
    let terminal = Terminal(tempfile::tempdir().unwrap());
    terminal.open_repl("first");
    terminal.expect(
        "first",
        &["status.cond", "Tab", ".#(ty", "Tab"],
        "> status.conditions.#(type",
    );
    terminal.expect(
        "first",
        &[" ==", "Enter", "\"Failed\").rea", "Tab", "Enter"],
        "\"Failed\").reason\n\"FailedIndexes\"\n>",
    );
    assert!(
        terminal
            .tmux(&["capture-pane", "-p", "-e", "-t", "first"])
            .contains("\u{1b}[32m\"Failed\"")
    );
    terminal.expect("first", &["spec.@rev", "Tab"], "> spec.@reverse");
    terminal.expect("first", &["C-u", "len(spec) > 1", "Enter"], "> 1\ntrue\n>");
    terminal.open_repl("second");
    terminal.expect("second", &["Up", "Enter"], "> len(spec) > 1\ntrue\n>");
}
