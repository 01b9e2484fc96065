//! What takes a clock that the test sets, or a page larger than a socket's buffers.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use jobcond::causes::Evidence;
use jobcond::objects::Object;
use jobcond::{Document, RuleSet, Standing};
use serde_json::json;

use super::state::LONGEST_ROUND;
use super::tally::ENDINGS_LINGER;
use super::*;

const SECOND: Duration = Duration::from_secs(1);

struct Bench {
    metrics: Metrics,
    /// Seconds since 1970.
    clock: Arc<AtomicU64>,
    evidence: Evidence,
    rules: RuleSet,
}

fn time(second: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(second)
}

fn timestamp(second: u64) -> String {
    jiff::Timestamp::try_from(time(second)).unwrap().to_string()
}

impl Bench {
    /// Ready, at second 1000, with the label `team`.
    fn new(most_values: usize) -> Self {
        let clock = Arc::new(AtomicU64::new(1000));
        let second = clock.clone();
        let options = Options::new().clock(move || time(second.load(Ordering::Relaxed)));
        let labels = ChosenLabels::new(&["team".parse().unwrap()], most_values.try_into().unwrap());
        let mut metrics = Metrics(Arc::new(Shared::new(labels.unwrap(), options)));
        metrics.note_round(true);
        Self {
            metrics,
            clock,
            evidence: Evidence::new(),
            rules: RuleSet::builtin(),
        }
    }

    fn diagnose(&mut self, name: &str, team: &str, status: serde_json::Value) -> Diagnosis {
        let metadata = json!({"name": name, "namespace": "prod", "labels": {"team": team}});
        let pod =
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "status": status});
        let pod = pod.to_string();
        let object = Object::new(Document::parse(pod.as_bytes()).unwrap());
        let id = self.evidence.add(&object).unwrap().unwrap();
        let judge = jobcond::diagnosis::Judge::new(self.rules.clone());
        let mut found = judge.diagnose_each(&[id], &self.evidence, self.metrics.0.now());
        found.workloads.remove(0)
    }

    fn set(&mut self, name: &str, team: &str, status: serde_json::Value) -> Diagnosis {
        let diagnosis = self.diagnose(name, team, status);
        self.metrics.set(&diagnosis);
        diagnosis
    }

    /// Those of a metric, without the labels that all share.
    fn series(&self, metric: &str) -> Vec<String> {
        let page = self.metrics.0.snapshot(Instant::now()).into_page();
        let start = format!(r#"jobcond_{metric}{{group="",kind="Pod",namespace="prod""#);
        let rests = page.lines().filter_map(|it| it.strip_prefix(&start));
        let short = |rest: &str| rest.trim_start_matches(',').replace(['"', '}'], "");
        rests.map(short).collect()
    }
}

fn phase(phase: &str) -> serde_json::Value {
    json!({"phase": phase})
}

fn unschedulable(since: u64) -> serde_json::Value {
    let condition = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable",
        "message": "no room", "lastTransitionTime": timestamp(since)});
    json!({"phase": "Pending", "conditions": [condition]})
}

fn out_of_memory(at: u64) -> serde_json::Value {
    let exit = json!({"exitCode": 137, "reason": "OOMKilled", "finishedAt": timestamp(at)});
    json!({"phase": "Failed", "containerStatuses": [{"name": "main", "state": {"terminated": exit}}]})
}

#[test]
fn the_oldest_stuck_workload_ages_between_changes_and_gives_way_to_the_next() {
    let mut bench = Bench::new(9);
    let oldest = |bench: &Bench| bench.series("oldest_stuck_age_seconds").join(" ");
    bench.set("a", "ml", unschedulable(400));
    let b = bench.set("b", "ml", unschedulable(700));
    assert_eq!(oldest(&bench), "cause=Unschedulable,team=ml 600");
    bench.clock.store(1100, Ordering::Relaxed);
    bench.set("a", "ml", unschedulable(1050));
    assert_eq!(oldest(&bench), "cause=Unschedulable,team=ml 700");
    bench.set("a", "ml", phase("Running"));
    bench.set("a", "ml", unschedulable(1090));
    assert_eq!(oldest(&bench), "cause=Unschedulable,team=ml 400");
    bench.metrics.remove(b.id.unwrap());
    assert_eq!(oldest(&bench), "cause=Unschedulable,team=ml 10");
    bench.clock.store(900, Ordering::Relaxed);
    assert_eq!(oldest(&bench), "cause=Unschedulable,team=ml 0");
}

#[test]
fn a_workload_is_counted_once_through_all_its_changes() {
    let mut bench = Bench::new(9);
    for _ in 0..2 {
        bench.set("a", "ml", unschedulable(400));
        bench.set("b", "ml", unschedulable(400));
    }
    let stuck = "standing=stuck,cause=Unschedulable,team=ml";
    assert_eq!(bench.series("workloads"), [format!("{stuck} 2")]);
    let b = bench.set("b", "web", phase("Running")).id.unwrap();
    assert_eq!(
        bench.series("workloads"),
        [&format!("{stuck} 1"), "standing=running,cause=,team=web 1"]
    );
    bench.metrics.set_unjudged(b, "", "Pod", "prod");
    assert_eq!(bench.series("workloads"), [format!("{stuck} 1")]);
    assert_eq!(bench.series("unjudged_objects"), [" 1"]);
    bench.set("b", "ml", unschedulable(400));
    assert_eq!(bench.series("workloads"), [format!("{stuck} 2")]);
    assert!(bench.series("unjudged_objects").is_empty());
}

#[test]
fn endings_start_at_zero_and_outlast_their_workloads_for_a_while() {
    let mut bench = Bench::new(9);
    bench.set("a", "ml", unschedulable(400));
    let likely = [
        "standing=failed,cause=Unschedulable,team=ml 0",
        "standing=succeeded,cause=,team=ml 0",
    ];
    assert_eq!(bench.series("endings_total"), likely);

    let failed = bench.set("a", "ml", out_of_memory(990));
    bench.metrics.count_ending(&failed);
    let much_later = Instant::now() + 2 * ENDINGS_LINGER;
    bench.metrics.0.lock().note_round(true, much_later);
    bench.metrics.remove(failed.id.unwrap());
    bench.metrics.0.lock().tally.expire(Instant::now());
    bench.clock.store(1030, Ordering::Relaxed);
    assert_eq!(
        bench.series("endings_total"),
        [
            "standing=failed,cause=OutOfMemory,team=ml 1",
            likely[0],
            likely[1]
        ]
    );
    assert_eq!(
        bench.series("last_failure_age_seconds"),
        ["cause=OutOfMemory,team=ml 30"]
    );

    let mut state = bench.metrics.0.lock();
    state.note_round(true, much_later + ENDINGS_LINGER);
    assert!(state.tally.rows().is_empty());
}

#[test]
fn a_failure_from_before_the_start_has_its_own_age_and_is_no_ending() {
    let mut bench = Bench::new(9);
    bench.set("a", "ml", out_of_memory(900));
    bench.set("b", "ml", out_of_memory(100));
    assert_eq!(
        bench.series("last_failure_age_seconds"),
        ["cause=OutOfMemory,team=ml 100"]
    );
    assert!(bench.series("endings_total").is_empty());
}

#[test]
fn values_beyond_the_cap_are_lumped_together_until_there_is_room() {
    let mut bench = Bench::new(2);
    let teams = |bench: &Bench| {
        let series = bench.series("workloads").join(", ");
        series.replace("standing=running,cause=,team=", "")
    };
    let mut ids = Vec::new();
    for (name, team) in ["a", "", "b", "c", "d", "a"].into_iter().enumerate() {
        ids.extend(bench.set(&name.to_string(), team, phase("Running")).id);
    }
    assert_eq!(teams(&bench), " 1, (other) 2, a 2, b 1");
    bench.metrics.remove(ids[0]);
    bench.metrics.remove(ids[2]);
    bench.set("6", "e", phase("Running"));
    bench.set("7", "f", phase("Running"));
    assert_eq!(teams(&bench), " 1, (other) 3, a 1, e 1");
}

#[test]
fn a_stalled_main_loop_is_neither_alive_nor_ready_nor_current() {
    let mut metrics = Bench::new(9).metrics;
    let lists = [("", "Event", false), ("", "Event", true), ("", "Pod", true)];
    metrics.set_types(lists.into_iter());
    let round = Instant::now();
    metrics.0.lock().note_round(true, round);
    for (now, is_well) in [
        (round + LONGEST_ROUND, true),
        (round + LONGEST_ROUND + SECOND, false),
    ] {
        let snapshot = metrics.0.snapshot(now);
        assert_eq!(
            Vec::from_iter(snapshot.types.into_values()),
            [false, is_well]
        );
        assert_eq!(snapshot.is_ready, is_well);
        assert_eq!(metrics.0.lock().is_alive(now), is_well);
    }
}

fn ask(address: SocketAddr, path: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(120 * SECOND)).unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nHost: test\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn read_all(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_scraper_that_stops_reading_holds_nothing_up() {
    let mut bench = Bench::new(usize::MAX);
    let mut ending = bench.diagnose("a", "", phase("Succeeded"));
    ending.namespace = Some("n".repeat(250));
    for team in 0..20_000 {
        ending.labels.insert("team".into(), format!("{team:250}"));
        bench.metrics.count_ending(&ending);
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server::start(listener, bench.metrics.0.clone()).unwrap();
    let mut slow = ask(address, "/metrics");
    slow.read_exact(&mut [0]).unwrap();

    assert_eq!(
        bench.set("b", "ml", phase("Running")).standing,
        Standing::Running
    );
    assert!(read_all(ask(address, "/healthz")).starts_with("HTTP/1.1 200"));
    let page = read_all(ask(address, "/metrics"));
    assert!(page.len() > 10 << 20 && page.contains(r#"standing="running",cause="",team="ml"} 1"#));
}
