//! `wait --fail-if-stuck` gives up only on what is so now, by the server's clock.

use std::io::Write;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::objects::*;
use crate::process::{Process, expect};
use crate::wait::mock::cluster::Cluster;
use crate::wait::mock::server::{Reply, Request, refusal};

/// Longer than it takes to give up on a cause that is already old.
const A_WHILE: Duration = Duration::from_secs(4);

fn start_wait(cluster: &Cluster, arguments: &str) -> Process {
    cluster.start(&format!("wait job/etl -o json {arguments}"))
}

fn is_list(request: &Request, part: &str) -> bool {
    request.path.contains(part) && !request.is_watch()
}

fn is_watch(request: &Request, part: &str) -> bool {
    request.path.contains(part) && request.is_watch()
}

/// A List at a version that the cluster has forgotten.
fn old_list(items: &[Value]) -> String {
    json!({"kind": "List", "metadata": {"resourceVersion": "5"}, "items": items}).to_string()
}

/// The Job's Pod is ready, but the first List of Pods is from when it had no node.
fn recovered(mut exception: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> Cluster {
    let cluster = Cluster::live(&[job(), ready_pod("a")]);
    let mut old = Some(Reply::Whole(200, old_list(&[unschedulable_pod("a")])));
    cluster.intercept(move |request| {
        let first = old.take_if(|_| is_list(request, "/pods?"));
        first.or_else(|| exception(request))
    });
    cluster
}

/// A watch that is granted, and then says nothing until the client leaves.
fn silent_watch() -> Reply {
    Reply::Raw(Box::new(|mut stream| {
        let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
        std::thread::spawn(move || std::io::copy(&mut stream, &mut std::io::sink()));
    }))
}

fn slowly(body: String) -> Reply {
    Reply::Raw(Box::new(move |mut stream| {
        std::thread::spawn(move || {
            std::thread::sleep(A_WHILE);
            let head = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";
            stream.write_all((head.to_owned() + &body).as_bytes())
        });
    }))
}

#[track_caller]
fn succeeds_in_the_end(cluster: &Cluster, wait: Process) {
    cluster.put(completed(job()));
    expect(&wait.finish(), 0, &["etl Succeeded"], "");
}

#[track_caller]
fn sees_the_recovery(cluster: &Cluster) {
    let wait = start_wait(cluster, "--fail-if-stuck=1m");
    // The first List may never be shown, if the next comes quickly.
    wait.until("a second List", || {
        let said = wait.stderr();
        let is_clear = said.contains("has cleared") || !said.contains("is stuck");
        (is_clear && cluster.lists_of("/pods?") > 1).then_some(())
    });
    succeeds_in_the_end(cluster, wait);
}

/// On a busy machine the time may run out before the Job is listed, so any other end will do.
#[track_caller]
fn holds_out(cluster: &Cluster) {
    let arguments = format!("--fail-if-stuck=1m --timeout {}s", A_WHILE.as_secs());
    let run = start_wait(cluster, &arguments).finish();
    assert!(
        run.status != 1 && run.stderr.contains("timed out"),
        "{run:#?}"
    );
}

#[test]
fn not_while_pods_are_listed_again() {
    let mut slow = Some(slowly(old_list(&[ready_pod("a")])));
    let cluster = recovered(move |it| slow.take_if(|_| is_list(it, "/pods?")));
    let wait = start_wait(&cluster, "--fail-if-stuck=1m");
    wait.until("the List after the slow one", || {
        (cluster.lists_of("/pods?") > 2).then_some(())
    });
    succeeds_in_the_end(&cluster, wait);
}

#[test]
fn not_between_two_polls() {
    sees_the_recovery(&recovered(|it| {
        is_watch(it, "/pods?").then(|| refusal(403, "no"))
    }));
}

#[test]
fn not_behind_a_watch_that_has_gone_silent() {
    sees_the_recovery(&recovered(|it| is_watch(it, "/pods?").then(silent_watch)));
}

#[test]
fn not_on_pods_that_can_no_longer_be_listed() {
    let replies: [fn() -> Reply; 4] = [
        || refusal(500, "no"),
        || refusal(403, "no"),
        || Reply::HungUp,
        || Reply::Silence,
    ];
    in_parallel(replies, |reply| {
        let cluster = recovered(move |it| match it.path.contains("/pods?") {
            true if it.is_watch() => Some(silent_watch()),
            true => Some(reply()),
            false => None,
        });
        holds_out(&cluster);
    });
}

#[test]
fn not_on_events_that_are_behind() {
    let refused = event(&job(), "FailedCreate", "exceeded quota: none", 900);
    let created = event(&job(), "SuccessfulCreate", "Created pod: a", 990);
    in_parallel([None, Some(500), Some(403)], |code| {
        let cluster = Cluster::live(&[job(), refused.clone(), created.clone()]);
        let mut old = Some(Reply::Whole(200, old_list(std::slice::from_ref(&refused))));
        cluster.intercept(move |it| match it.path.contains("/events?") {
            true if it.is_watch() => Some(silent_watch()),
            true => old.take().or(code.map(|code| refusal(code, "no"))),
            false => None,
        });
        holds_out(&cluster);
    });
}

#[test]
fn not_on_a_job_that_has_succeeded_unseen() {
    let cluster = Cluster::live(&[completed(job()), unschedulable_pod("a")]);
    let mut old = Some(Reply::Whole(200, old_list(&[job()])));
    cluster.intercept(move |it| match it.path.contains("/jobs?") {
        true if it.is_watch() => Some(silent_watch()),
        true => old.take(),
        false => None,
    });
    let run = start_wait(&cluster, "--fail-if-stuck=1m").finish();
    expect(&run, 0, &["etl Succeeded"], "");
}

#[test]
fn it_still_gives_up_on_what_is_stuck() {
    let faults: [fn(&Cluster); 4] = [
        |_| {},
        |cluster| cluster.refuse("/events?", 403),
        |cluster| cluster.intercept(|it| is_watch(it, "/pods?").then(|| refusal(403, "no"))),
        |cluster| cluster.intercept(|it| is_watch(it, "/pods?").then(silent_watch)),
    ];
    in_parallel(faults, |fault| {
        let cluster = Cluster::live(&[job(), pulling_pod("a")]);
        fault(&cluster);
        let run = start_wait(&cluster, "--fail-if-stuck").finish();
        expect(&run, 1, &["etl Running"], "(ImagePull)");
    });
}

#[test]
fn it_gives_up_once_the_pods_can_be_listed_again() {
    let cluster = recovered(|it| it.path.contains("/pods?").then(|| refusal(500, "no")));
    cluster.put(unschedulable_pod("a"));
    let wait = start_wait(&cluster, "--fail-if-stuck=1m");
    wait.await_stderr("warning");
    cluster.heal();
    expect(&wait.finish(), 1, &["etl Running"], "(Unschedulable)");
}

#[test]
fn the_patience_runs_by_the_servers_clock() {
    let hour = Duration::from_secs(3600);
    in_parallel(
        [SystemTime::now() - hour, SystemTime::now() + hour],
        |now| {
            let since = jiff::Timestamp::try_from(now - Duration::from_secs(600)).unwrap();
            let since = jiff::Timestamp::from_second(since.as_second()).unwrap();
            let began = SystemTime::UNIX_EPOCH + since.as_duration().unsigned_abs();
            let refusal = condition("PodScheduled", "False", "Unschedulable", "no room", 0);
            let refusal = refusal.with(json!({"lastTransitionTime": since}));
            let created = json!({"creationTimestamp": since});
            let pod = unschedulable_pod("a").status(json!({"conditions": [refusal]}));
            let cluster = Cluster::live(&[job().metadata(created.clone()), pod.metadata(created)]);
            cluster.set_time(now);

            let patience = Duration::from_secs(600) + A_WHILE;
            let run = start_wait(
                &cluster,
                &format!("--fail-if-stuck={}s", patience.as_secs()),
            )
            .finish();
            expect(&run, 1, &["etl Running"], "has been stuck for 1");
            assert!(!run.stderr.contains("for 1h"), "{run:?}");
            assert!(cluster.time() >= began + patience, "{run:?}");
        },
    );
}

/// Each has the Job's evidence, the cause, and the object that it says is missing.
fn missing_objects() -> [(Vec<Value>, &'static str, Value); 4] {
    let unconfigured = |message| {
        let container = waiting("CreateContainerConfigError", message);
        vec![job(), pod_with("a", "Pending", &[container])]
    };
    let unmounted = r#"MountVolume.SetUp failed for volume "keys" : secret "db" not found"#;
    let unmounted = event(&creating_pod("a"), "FailedMount", unmounted, 990);
    let rejected = r#"Error creating: pods "etl-" is forbidden: error looking up service account one/runner: serviceaccount "runner" not found"#;
    let rejected = event(&job(), "FailedCreate", rejected, 990);
    let long_ago = json!({"firstTimestamp": at(5), "count": 9});
    let secret = object("v1", "Secret", "db").with(json!({"data": {"key": "aHVzaA=="}}));
    [
        (
            unconfigured(r#"secret "db" not found"#),
            "(ContainerConfig)",
            secret.clone(),
        ),
        (
            unconfigured(r#"configmap "settings" not found"#),
            "(ContainerConfig)",
            object("v1", "ConfigMap", "settings"),
        ),
        (
            vec![job(), creating_pod("a"), unmounted.with(long_ago.clone())],
            "(VolumeMount)",
            secret,
        ),
        (
            vec![job(), rejected.with(long_ago)],
            "(PodRejected)",
            object("v1", "ServiceAccount", "runner"),
        ),
    ]
}

#[test]
fn not_on_a_missing_object_that_now_exists() {
    in_parallel(missing_objects(), |(objects, _, missing)| {
        let cluster = Cluster::live(&objects);
        cluster.put(missing);
        holds_out(&cluster);
        let log = cluster.server.log().into_iter();
        let mut for_secrets = log.filter(|it| it.path.contains("/secrets"));
        assert!(for_secrets.all(|it| it.accepts_metadata));
    });
}

#[test]
fn it_gives_up_on_an_object_that_is_still_missing() {
    in_parallel(missing_objects(), |(objects, cause, missing)| {
        let cluster = Cluster::live(&objects);
        cluster.put(in_namespace(missing.clone(), "two"));
        cluster.put(missing.metadata(json!({"name": "another"})));
        let run = start_wait(&cluster, "--fail-if-stuck=1m").finish();
        expect(&run, 1, &["etl Running"], cause);
    });
}

#[test]
fn a_role_that_may_not_read_secrets_can_still_give_up() {
    let [(objects, cause, secret), ..] = missing_objects();
    let cluster = Cluster::live(&objects);
    cluster.install(&secret);
    cluster.refuse("/secrets", 403);
    let run = start_wait(&cluster, "--fail-if-stuck=1m").finish();
    expect(&run, 1, &["etl Running"], cause);
}

#[test]
fn a_secret_that_exists_excuses_no_other_cause() {
    let [(objects, _, secret), ..] = missing_objects();
    let lacking = waiting(
        "CreateContainerConfigError",
        "couldn't find key password in Secret one/db",
    );
    let others = [pulling_pod("b"), pod_with("a", "Pending", &[lacking])];
    in_parallel(others, |other| {
        let cluster = Cluster::live(&objects);
        cluster.put(secret.clone());
        cluster.put(other);
        let run = start_wait(&cluster, "--fail-if-stuck=1m").finish();
        expect(&run, 1, &["etl Running"], "gave up");
    });
}
