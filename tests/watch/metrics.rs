//! `watch --metrics`, as a scraper and a kubelet see it.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::objects::*;
use super::watching::Watching;
use crate::scrape::Endpoint;
use crate::wait::mock::cluster::Cluster;

struct Served {
    watch: Watching,
    endpoint: Endpoint,
}

impl Served {
    fn start(cluster: &Cluster, arguments: &str) -> Self {
        let watch = Watching::start(cluster, &format!("{arguments} --metrics 0"));
        let endpoint = Endpoint::of_jobcond(&watch.process);
        Self { watch, endpoint }
    }

    fn ready(cluster: &Cluster, arguments: &str) -> Self {
        let served = Self::start(cluster, arguments);
        served.expect("ready", &[" 1"]);
        served
    }

    /// Those of a metric, without its name and the labels that all these Jobs have.
    fn series(&self, metric: &str) -> Vec<String> {
        let name = format!("jobcond_{metric}");
        let usual = r#"group="batch",kind="Job",namespace="one""#;
        let short = |line: &String| {
            line[name.len()..]
                .replace(&format!("{usual},"), "")
                .replace(usual, "")
        };
        self.endpoint.series(&name).iter().map(short).collect()
    }

    /// Waits until a metric has just these series.
    #[track_caller]
    fn expect(&self, metric: &str, series: &[&str]) {
        let mut last = Vec::new();
        self.watch
            .process
            .until(&format!("{metric} {series:?}"), || {
                let found = self.series(metric);
                if found != last {
                    eprintln!("{metric} {found:?}");
                    last = found;
                }
                (last == series).then_some(())
            });
    }

    /// Waits until the one series of a metric has at least this value, and gives that.
    #[track_caller]
    fn at_least(&self, metric: &str, least: u64) -> u64 {
        self.watch.process.until(metric, || {
            let series = self.series(metric);
            let value = series.first()?.rsplit(' ').next()?.parse().ok();
            value.filter(|&it| it >= least)
        })
    }

    fn probes(&self) -> [u16; 2] {
        ["/healthz", "/readyz"].map(|path| self.endpoint.get(path).status)
    }
}

#[test]
fn a_job_is_counted_under_its_first_cause_and_its_ending_outlasts_it() {
    let pods = [
        unschedulable_pod("a"),
        failed_pod("b", "OOMKilled", 137, 990),
    ];
    let cluster = Cluster::live(&[&[job(), completed(new_job("old"))], &pods[..]].concat());
    let served = Served::ready(&cluster, "jobs");
    let old = r#"{standing="succeeded",cause=""} 1"#;
    assert_eq!(
        served.series("workloads"),
        [r#"{standing="stuck",cause="Unschedulable"} 1"#, old]
    );

    cluster.delete(pods[0].clone());
    served.expect(
        "workloads",
        &[r#"{standing="running",cause="OutOfMemory"} 1"#, old],
    );
    assert!(served.series("oldest_stuck_age_seconds").is_empty());
    cluster.put(failed(job()));
    let failure = r#"{standing="failed",cause="OutOfMemory"} 1"#;
    served.expect("workloads", &[failure, old]);

    cluster.restart(|| cluster.put(new_job("new")));
    let new = r#"{standing="running",cause=""} 1"#;
    served.expect("workloads", &[failure, new, old]);
    cluster.delete(failed(job()));
    served.expect("workloads", &[new, old]);
    let mut endings = served.series("endings_total");
    endings.retain(|it| !it.ends_with(" 0"));
    assert_eq!(endings, [failure]);
    assert_eq!(served.series("last_failure_age_seconds").len(), 1);
}

#[test]
fn what_the_output_leaves_out_is_still_counted() {
    let cluster = Cluster::live(&[new_job("a"), failed(new_job("b"))]);
    let served = Served::ready(&cluster, "jobs --state failed");
    assert_eq!(
        served.series("workloads"),
        [
            r#"{standing="failed",cause=""} 1"#,
            r#"{standing="running",cause=""} 1"#
        ]
    );
}

#[test]
fn an_age_goes_by_the_servers_clock_or_by_now() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("a")]);
    let age = "oldest_stuck_age_seconds";
    let stopped = Served::ready(&cluster, &format!("jobs --now {NOW}"));
    let at_first = stopped.at_least(age, 0);
    assert!((900..=1000).contains(&at_first), "{at_first}");

    let served = Served::ready(&cluster, "jobs");
    cluster.set_time(time(1000 + 86_400));
    cluster.drop_watches("");
    assert!(served.at_least(age, 86_400) < 90_000);
    assert_eq!(stopped.at_least(age, 0), at_first);
}

#[test]
fn nothing_is_counted_until_the_first_lists_are_in() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("a")]);
    let (release, released) = std::sync::mpsc::channel::<()>();
    let mut released = Some(released);
    cluster.intercept(move |request| {
        let released = released.take_if(|_| request.path.contains("/pods?"))?;
        // It hangs up when it is released.
        let hold = move |_stream| released.recv().unwrap_or_default();
        Some(crate::wait::mock::server::Reply::Raw(Box::new(hold)))
    });
    let served = Served::start(&cluster, "jobs");
    let has_asked = || (cluster.lists_of("/pods?") > 0).then_some(());
    served.watch.process.until("a List of Pods", has_asked);
    assert_eq!(served.probes(), [200, 503]);
    assert_eq!(served.series("ready"), [" 0"]);
    assert!(served.series("workloads").is_empty());

    drop(release);
    served.expect(
        "workloads",
        &[r#"{standing="stuck",cause="Unschedulable"} 1"#],
    );
    assert_eq!(served.probes(), [200, 200]);
}

#[test]
fn an_outage_shows_by_type_and_fails_no_probe() {
    let cluster = Cluster::live(&[job(), pulling_pod("a")]);
    let served = Served::ready(&cluster, "jobs");
    let expect = |events: u8, others: u8| {
        for (kind, value) in [("Event", events), ("Pod", others)] {
            let metric = format!(r#"type_current{{group="",kind="{kind}"}}"#);
            served.expect(&metric, &[&format!(" {value}")]);
        }
        served.expect(
            r#"type_current{group="batch",kind="Job"}"#,
            &[&format!(" {others}")],
        );
        assert_eq!(served.probes(), [200, 200]);
        assert_eq!(
            served.series("workloads"),
            [r#"{standing="stuck",cause="ImagePull"} 1"#]
        );
    };
    expect(1, 1);
    cluster.refuse("/events?", 500);
    expect(0, 1);
    cluster.heal();
    cluster.restart(|| expect(0, 0));
    expect(1, 1);
}

#[test]
fn an_object_that_its_rule_fails_on_is_counted_apart() {
    let odd = new_job("a").status(json!({"startTime": "soon"}));
    let cluster = Cluster::live(&[odd]);
    let served = Served::ready(&cluster, "jobs --failure age(status.startTime)>1e9");
    assert_eq!(served.series("unjudged_objects"), ["{} 1"]);
    assert!(served.series("workloads").is_empty());
    cluster.put(new_job("a"));
    served.expect("unjudged_objects", &[]);
    served.expect("workloads", &[r#"{standing="running",cause=""} 1"#]);
}

#[test]
fn the_series_follow_neither_the_jobs_nor_the_namespaces_that_are_gone() {
    let jobs =
        Vec::from_iter((0..300).map(|n| labelled(new_job(&format!("j{n}")), &format!("t{n}"))));
    let cluster = Cluster::live(&jobs[..1]);
    let plain = Served::ready(&cluster, "jobs -A");
    let by_team = Served::ready(&cluster, "jobs -A --metrics-label team");
    let count = || plain.series("workloads").len() + plain.series("endings_total").len();
    let for_one = count();

    let elsewhere = in_namespace(jobs[0].clone(), "preview");
    cluster.put(elsewhere.clone());
    plain
        .watch
        .process
        .until("more series", || (count() > for_one).then_some(()));
    cluster.delete(elsewhere);
    jobs.iter().for_each(|it| cluster.put(it.clone()));
    plain.expect("workloads", &[r#"{standing="running",cause=""} 300"#]);
    assert_eq!(count(), for_one);

    let others = r#"{standing="running",cause="",team="(other)"} 100"#.to_owned();
    by_team.watch.process.until("200 teams and the others", || {
        let series = by_team.series("workloads");
        (series.len() == 201 && series.contains(&others)).then_some(())
    });
}

#[test]
fn a_labels_value_stays_text() {
    let labels = json!({"example.com/team": "a\"} 1\n\\b\u{1b}[2J\ré", "tier": "x".repeat(5000)});
    let cluster = Cluster::live(&[new_job("a").metadata(json!({"labels": labels}))]);
    let arguments = "jobs --metrics-label example.com/team --metrics-label level=tier,absent";
    let served = Served::ready(&cluster, arguments);
    let (team, level) = (r#"a\"} 1\n\\b\\u{1b}[2J\\ré"#, "x".repeat(253));
    assert_eq!(
        served.series("workloads"),
        [format!(
            r#"{{standing="running",cause="",example_com_team="{team}",level="{level}...",absent=""}} 1"#
        )]
    );
}

#[test]
fn idle_clients_shut_no_one_out_and_the_oldest_is_closed() {
    let cluster = Cluster::live(&[new_job("a")]);
    let mut served = Served::ready(&cluster, "jobs");
    let mut idle = Vec::from_iter((0..100).map(|_| served.endpoint.connect()));
    idle[99].write_all(b"GET /metrics HTTP/1.1\r\n").unwrap();
    assert_eq!(served.probes(), [200, 200]);
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);

    cluster.put(completed(new_job("a")));
    served.watch.skip_to("a succeeded");
    served.expect("workloads", &[r#"{standing="succeeded",cause=""} 1"#]);
    #[cfg(unix)]
    {
        served.watch.process.signal("TERM");
        assert_eq!(served.watch.process.finish().status, 0);
    }
}

#[test]
fn it_speaks_http_on_loopback() {
    let cluster = Cluster::live(&[]);
    let served = Served::ready(&cluster, "jobs");
    let endpoint = served.endpoint;
    assert!(endpoint.0.ip().is_loopback());
    let page = endpoint.get("/metrics?x=1");
    assert!(page.head.contains("text/plain; version=0.0.4"), "{page:?}");
    let head = endpoint.send("HEAD /metrics HTTP/1.1\r\n\r\n");
    assert_eq!((head.status, &*head.body), (200, ""));
    assert_eq!(endpoint.get("/").status, 404);
    assert_eq!(endpoint.send("POST /metrics HTTP/1.1\r\n\r\n").status, 405);
    assert_eq!(endpoint.send("nonsense\r\n\r\n").status, 400);
}

#[test]
fn a_port_in_use_is_an_error_before_the_cluster_is_asked() {
    let cluster = Cluster::live(&[]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for host in ["", "localhost:"] {
        let run = cluster
            .start(&format!("watch jobs --metrics {host}{port}"))
            .finish();
        let is_told = run.stderr.contains("can't serve metrics on")
            && run.stderr.contains(&format!(":{port}"));
        assert!(run.status == 2 && is_told, "{run:#?}");
    }
    assert!(cluster.requests_with("/").is_empty());
}

#[test]
fn a_slip_in_the_options_is_named() {
    let cluster = Cluster::live(&[]);
    for (arguments, said) in [
        ("--metrics localhost", "HOST:PORT"),
        ("--metrics-label team", "--metrics <ADDRESS>"),
        ("--metrics 0 --metrics-label kind", "`workload_kind=kind`"),
        (
            "--metrics 0 --metrics-label a.b,a/b",
            "both `a.b` and `a/b` the name `a_b`",
        ),
    ] {
        let run = cluster.start(&format!("watch {arguments}")).finish();
        assert!(run.status == 2 && run.stderr.contains(said), "{run:#?}");
    }
}
