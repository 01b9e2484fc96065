//! SIGINT and SIGTERM, of which a wait must die in the end, or a shell would go on with its script.

use serde_json::json;

use crate::common;
use crate::process::{Process, expect};
use crate::wait::job;

const SIGNALS: [(&str, i32, &str); 2] = [
    ("INT", -2, "interrupted; still running: Job b (2 active)"),
    ("TERM", -15, "terminated; still running: Job b (2 active)"),
];

#[test]
fn a_wait_on_a_pipe_says_how_far_it_got() {
    for (signal, status, said) in SIGNALS {
        let mut wait = Process::start(common::command().args(["wait", "-", "-o", "json"]));
        wait.feed(json!([job("a", "Complete"), job("b", "")]).to_string());
        // More than the pipe and the reader hold, so that the objects have been taken in.
        wait.feed("\n".repeat(1 << 20));
        wait.signal(signal);
        expect(&wait.finish(), status, &["a Succeeded", "b Running"], said);
    }
}

#[cfg(feature = "kube")]
#[test]
fn a_wait_in_a_cluster_says_how_far_it_got() {
    use crate::wait::mock::server::{Reply, Server, list};

    for (signal, status, said) in SIGNALS {
        let server = Server::start([list(&[job("a", "Complete"), job("b", "")]), Reply::HungUp]);
        let wait = Process::start(&mut server.command(&["jobs", "-l", "x=y"]));
        wait.await_stderr("trying again");
        wait.signal(signal);
        expect(&wait.finish(), status, &["a Succeeded", "b Running"], said);
    }
}
