//! `check`, `eval`, `explain` and `repl` on objects in a cluster.

use super::server::{Server, list};
use super::store::{job_at, run, store};
use crate::process::expect;

fn jobs() -> Server {
    let jobs = [
        job_at("one/a", "Complete"),
        job_at("one/b", ""),
        job_at("two/c", "Failed"),
    ];
    store(&jobs, &[])
}

#[test]
fn check_takes_objects_as_wait_does_and_watches_nothing() {
    let server = jobs();
    for (arguments, status, verdicts, said) in [
        ("job/a", 0, &["a Succeeded"][..], ""),
        ("job b a", 3, &["b Running", "a Succeeded"], ""),
        ("jobs,pods", 3, &["a Succeeded", "b Running"], ""),
        ("jobs -n two", 1, &["c Failed"], ""),
        ("jobs -A -l name=c", 1, &["c Failed"], ""),
        (
            "job/absent job/a",
            2,
            &["a Succeeded"],
            "no Job named absent",
        ),
        ("job/a jbos/b", 2, &["a Succeeded"], "did you mean `jobs`?"),
        ("jobs -l name=x", 2, &[], "no Job matches"),
        ("jobs -n secret", 2, &[], "refused: not for you"),
        (
            "results/today",
            2,
            &[],
            "no such file, so it was looked for in the cluster",
        ),
    ] {
        let run = run(&server, &format!("check -o json {arguments}"), "");
        expect(&run, status, verdicts, said);
    }
    assert!(server.log().iter().all(|request| !request.is_watch()));
}

#[test]
fn an_existing_file_is_that_file() {
    let server = jobs();
    std::fs::create_dir(server.file("job")).unwrap();
    std::fs::write(server.file("job/a"), job_at("one/a", "Failed").to_string()).unwrap();
    for (arguments, status, verdicts, said) in [
        ("job/a", 1, &["a Failed"][..], ""),
        ("job/a -n one", 1, &["a Failed"], "no effect on a file"),
        ("job/a job/b", 2, &["a Failed"], "name no file beside them"),
        ("job/a -l name=b", 2, &[], "not in a file"),
        ("job", 2, &[], "add `-n NAMESPACE`"),
        ("absent.yaml", 2, &[], "can't read absent.yaml"),
    ] {
        let run = run(&server, &format!("check -o json {arguments}"), "");
        expect(&run, status, verdicts, said);
    }
    assert!(server.log().is_empty());
}

#[test]
fn eval_and_explain_see_each_object_with_its_kind() {
    let server = jobs();
    for (line, status, printed) in [
        ("eval -r metadata.name jobs -A", 0, "a\nb\nc\n"),
        (
            "eval [apiVersion,kind] job/a",
            0,
            "[\"batch/v1\",\"Job\"]\n",
        ),
        ("eval ..# jobs", 0, "2\n"),
        // A count of some of them would be a wrong answer.
        ("eval ..# job a absent", 2, ""),
    ] {
        let run = run(&server, line, "");
        assert_eq!((run.status, &*run.stdout), (status, printed), "{line}");
    }
    expect(
        &run(&server, "eval items.# jobs", ""),
        1,
        &[],
        "not in a List",
    );
    let explained = run(&server, "explain status.active jobs", "").stdout;
    assert!(
        explained.starts_with("Job one/a\n") && explained.contains("\n\nJob one/b\n"),
        "{explained}"
    );
}

#[test]
fn the_repl_loads_an_object_or_a_list_and_keeps_its_options() {
    let entries =
        "kind\n:load jobs\n[kind,items.#]\n:load job/a -n one\n:load job/a\nmetadata.name\n";
    let run = run(&jobs(), "repl job/c -n two", entries);
    assert_eq!(
        (run.status, &*run.stdout),
        (2, "\"Job\"\n[\"List\",1]\n\"a\"\n")
    );
    assert!(
        run.stderr.contains("no Job named a in the namespace two"),
        "{run:?}"
    );
}

#[test]
fn the_repl_reloads_from_the_cluster() {
    let server = Server::start(["", "Failed"].map(|state| list(&[job_at("one/a", state)])));
    let entries = "exists(status.conditions)\n:reload\nexists(status.conditions)\n";
    let run = run(&server, "repl job/a", entries);
    assert_eq!(
        (&*run.stdout, &*run.stderr),
        ("false\ntrue\n", "job/a has changed\n")
    );
}
