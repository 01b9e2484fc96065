//! Finds the causes of a cluster's workloads at two sizes, and prints a table of docs/performance.md.
//!
//! With `OBJECTS_FILE` set, it also writes the smaller cluster there, as JSON Lines.

mod cluster;
mod heap;
mod objects;

use std::time::Instant;

use jobcond::causes::{CauseRules, Evidence};
use jobcond::objects::Object;
use jobcond::{Document, RuleSet};

use cluster::Cluster;

const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Figures {
    adding_seconds: f64,
    finding_seconds: f64,
    peak_megabytes: f64,
}

impl Figures {
    fn best(self, other: Self) -> Self {
        Self {
            adding_seconds: self.adding_seconds.min(other.adding_seconds),
            finding_seconds: self.finding_seconds.min(other.finding_seconds),
            peak_megabytes: self.peak_megabytes.min(other.peak_megabytes),
        }
    }
}

fn main() {
    let (small, large) = (Cluster::new(1_000), Cluster::new(10_000));
    if let Some(path) = std::env::var_os("OBJECTS_FILE") {
        let lines: Vec<_> = small.objects().collect();
        std::fs::write(path, lines.join("\n")).unwrap();
    }
    let (mut of_small, mut of_large) = (measure(&small), measure(&large));
    for _ in 1..ROUNDS {
        of_small = of_small.best(measure(&small));
        of_large = of_large.best(measure(&large));
    }

    println!(
        "\n| Workloads | Pods | Events | JSON | Adding the evidence | Finding all causes | Peak heap |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    print_row(&small, of_small);
    print_row(&large, of_large);
    println!(
        "| Larger ÷ smaller | | | | {:.1} | {:.1} | {:.1} |",
        of_large.adding_seconds / of_small.adding_seconds,
        of_large.finding_seconds / of_small.finding_seconds,
        of_large.peak_megabytes / of_small.peak_megabytes,
    );
}

fn measure(cluster: &Cluster) -> Figures {
    let (verdicts, rules) = (RuleSet::builtin(), CauseRules::builtin());
    let ((adding, finding), peak) = heap::with_peak(|| {
        let start = Instant::now();
        let mut evidence = Evidence::new();
        for json in cluster.objects() {
            evidence.add(&object(json)).unwrap();
        }
        let adding = start.elapsed();
        for workload in &cluster.workloads {
            let object = object(&workload.json);
            let verdict = verdicts.verdict(object.document()).unwrap();
            let causes = rules.causes(&object, &verdict, &evidence).unwrap();
            let found: Vec<_> = causes.iter().map(|it| (it.name(), it.count())).collect();
            assert_eq!(found, workload.expected, "{}", workload.json);
        }
        (adding, start.elapsed() - adding)
    });
    Figures {
        adding_seconds: adding.as_secs_f64(),
        finding_seconds: finding.as_secs_f64(),
        peak_megabytes: peak as f64 / 1e6,
    }
}

fn object(json: &str) -> Object<'_> {
    Object::new(Document::parse(json.as_bytes()).unwrap())
}

fn print_row(cluster: &Cluster, figures: Figures) {
    println!(
        "| {} | {} | {} | {} MB | {:.2} s | {:.2} s | {:.0} MB |",
        cluster.workloads.len(),
        cluster.pods.len(),
        cluster.events.len(),
        cluster.objects().map(str::len).sum::<usize>() / 1_000_000,
        figures.adding_seconds,
        figures.finding_seconds,
        figures.peak_megabytes,
    );
}
