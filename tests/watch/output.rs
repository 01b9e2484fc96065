//! What `watch` prints, and how it ends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::objects::*;
use super::watching::Watching;
use crate::process::{eventually, expect};
use crate::wait::mock::cluster::Cluster;

#[cfg(unix)]
#[test]
fn a_signal_ends_it_cleanly_whatever_it_is_doing() {
    for signal in ["INT", "TERM"] {
        let cluster = Cluster::live(&[new_job("etl")]);
        let mut watch = Watching::start(&cluster, "jobs");
        watch.expect(&["etl running"]);
        watch.process.signal(signal);
        let run = watch.process.finish();
        expect(&run, 0, &["etl Running"], "");
        assert!(!run.stderr.contains("error"), "{run:?}");

        for part in ["/apis", "/jobs?"] {
            let cluster = Cluster::live(&[]);
            cluster.hang(part);
            let watch = cluster.start("watch jobs");
            watch.until("the request", || {
                cluster
                    .server
                    .log()
                    .into_iter()
                    .find(|it| it.path.contains(part))
            });
            watch.signal(signal);
            expect(&watch.finish(), 0, &[], "");
        }
    }
}

#[test]
fn it_ends_when_nobody_reads_its_lines() {
    let cluster = Cluster::live(&[new_job("etl")]);
    let mut command = cluster.server.jobcond();
    command.args(["watch", "jobs"]).stdin(Stdio::null());
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().contains("etl"));
    // A child that another test is starting may hold the pipe open for a moment.
    let mut numbers = 0..;
    eventually("the end of the command", || {
        cluster.put(new_job(&format!("job-{}", numbers.next()?)));
        child.try_wait().unwrap()
    });
    let said = child.wait_with_output().unwrap().stderr;
    let said = String::from_utf8_lossy(&said);
    assert!(!said.contains("error") && !said.contains("panic"), "{said}");
}

#[test]
fn a_change_is_one_line_of_text_whatever_the_cluster_says() {
    let hostile = "one\n::error::two\r\u{1b}[2J##[group]three \u{202e} dckr_jti_Zm9v";
    let pod = pod_with("a", "Pending", &[waiting("ErrImagePull", hostile)]);
    let failure = condition("Failed", "True", hostile, hostile, 1000);
    let objects = [
        new_job("etl"),
        pod,
        new_job("other").status(json!({"conditions": [failure]})),
    ];
    for format in ["text", "wide", "json"] {
        let cluster = Cluster::live(&objects);
        let watch = cluster.start(&format!("watch jobs -o {format}"));
        watch.await_stdout("ImagePull");
        watch.await_stdout("other");
        cluster.put(new_job("sentinel"));
        watch.await_stdout("sentinel");
        let shown = watch.stdout();
        assert!(
            shown.contains("three") && !shown.contains("Zm9v"),
            "{shown}"
        );
        assert!(
            !shown.contains(['\r', '\u{1b}']) && !shown.contains("##["),
            "{shown}"
        );
        assert!(!shown.lines().any(|it| it.trim_start().starts_with("::")));
        assert!(format == "json" || !shown.contains('\u{202e}'), "{shown}");
        assert!(format == "wide" || shown.lines().count() == 3, "{shown}");
    }
}

#[test]
fn what_can_never_work_is_an_error_at_the_start() {
    let cluster = Cluster::live(&[new_job("etl")]);
    for (arguments, said) in [
        ("jobs --success status.(", "status.("),
        ("jobs --rules absent.yaml", "absent.yaml"),
        ("jobs --state lost", "lost"),
        ("jobs --context third", "third"),
    ] {
        let run = cluster.start(&format!("watch {arguments}")).finish();
        expect(&run, 2, &[], said);
    }
    for arguments in ["jobs", ""] {
        cluster.refuse("/jobs?", 403);
        let run = cluster.start(&format!("watch {arguments}")).finish();
        expect(&run, 2, &[], "not now");
    }
}
