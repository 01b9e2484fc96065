//! Through a random history, `watch`'s last line for each workload is what `why` says then.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::objects::*;
use super::watching::Watching;
use crate::wait::mock::cluster::Cluster;

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

fn claim() -> Value {
    object("v1", "PersistentVolumeClaim", "data")
}

fn node(status: &str) -> Value {
    let node = object("v1", "Node", "n").metadata(json!({"namespace": null}));
    node.status(json!({"conditions": [condition("Ready", status, "", "", 5)]}))
}

fn worker() -> Value {
    new_job("worker").owned_by(&job_set("set"))
}

/// Each is the states that one object may be in. The first few are always there.
fn lives() -> Vec<Vec<Value>> {
    let suspended = |it: Value| it.spec(json!({"suspend": true}));
    let of_job = |it: Value| {
        vec![
            it.clone(),
            it.clone(),
            suspended(it.clone()),
            failed(it.clone()),
            completed(it),
        ]
    };
    let set = job_set("set");
    let web = deployment("web", 0);
    let mut lives = vec![
        vec![
            set.clone(),
            set.clone(),
            suspended(set.clone()),
            failed(set),
        ],
        vec![web.clone(), deployment("web", 1)],
        vec![replica_set(&web)],
        of_job(worker()),
        of_job(new_job("etl")),
        of_job(new_job("sweep")),
        vec![tf_job("train"), failed(tf_job("train"))],
        vec![node("True"), node("Unknown")],
        Vec::from(["Pending", "Bound", "Lost"].map(|it| claim().status(json!({"phase": it})))),
    ];
    for owner in [
        new_job("etl"),
        new_job("sweep"),
        worker(),
        tf_job("train"),
        replica_set(&web),
    ] {
        let prefix = owner["metadata"]["name"].as_str().unwrap();
        for name in ["a", "b"].map(|it| format!("{prefix}-{it}")) {
            let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}});
            let pods = [
                ready_pod(&name),
                creating_pod(&name),
                pulling_pod(&name),
                unschedulable_pod(&name),
                unschedulable_pod(&name).spec(json!({"volumes": [volume]})),
                failed_pod(&name, "OOMKilled", 137, 400),
                failed_pod(&name, "Error", 1, 400),
            ];
            lives.push(Vec::from(pods.map(|it| it.owned_by(&owner))));
            lives.push(vec![event(&pod(&name), "FailedMount", "no volume", 990)]);
        }
        lives.push(vec![event(
            &owner,
            "FailedCreate",
            "exceeded quota: x",
            995,
        )]);
    }
    lives
}

const LASTING: usize = 7;

fn uid(object: &Value) -> &str {
    object["metadata"]["uid"].as_str().unwrap()
}

/// The standing and the causes of each workload, by name. A later line replaces an earlier one.
fn summary(lines: &[Value], counts: fn(&Value, &Value) -> bool) -> BTreeMap<String, String> {
    let entries = lines.iter().map(|line| {
        let causes = line["causes"].as_array().unwrap().iter();
        let causes = causes.filter(|cause| counts(line, cause));
        let names = BTreeSet::from_iter(causes.map(|it| it["cause"].as_str().unwrap()));
        (
            line["name"].to_string(),
            format!("{} {names:?}", line["standing"]),
        )
    });
    entries.collect()
}

fn follow_history(seed: u64, deletes: bool, counts: fn(&Value, &Value) -> bool) {
    let (mut dice, lives) = (Dice(seed), lives());
    let cluster = Cluster::live(&Vec::from_iter(
        lives[..LASTING].iter().map(|it| it[0].clone()),
    ));
    cluster.install(&claim());
    cluster.install(&node("True"));
    let arguments = format!("jobs,jobsets,tfjobs,deployments -l !none --now {NOW}");
    let watch = Watching::start(&cluster, &arguments);
    watch.process.await_stdout("train");
    for round in 0..6 {
        let restarts = dice.below(6) == 0;
        let mut change = || {
            for _ in 0..6 {
                let index = dice.below(lives.len());
                let next = dice.pick(&lives[index]);
                let mut present = cluster.objects().into_iter();
                match present.find(|it| uid(it) == uid(&next)) {
                    Some(last) if deletes && index >= LASTING && dice.below(2) == 0 => {
                        cluster.delete(last)
                    }
                    _ => cluster.put(next),
                }
            }
        };
        if restarts {
            cluster.restart(change)
        } else {
            change()
        }

        let why = cluster.start(&format!("why -o json {arguments}")).finish();
        let expected = summary(&why.json_lines(), counts);
        let what = format!("seed {seed}, round {round}: {expected:#?}");
        watch.process.until(&what, || {
            (summary(&watch.lines(), counts) == expected).then_some(())
        });
    }
}

#[test]
fn all_causes_agree_while_nothing_is_deleted() {
    in_parallel(0..2, |seed| follow_history(seed, false, |_, _| true));
}

/// `watch` remembers the endings that `why` can no longer see.
#[test]
fn hold_ups_agree_when_evidence_is_deleted() {
    in_parallel(2..4, |seed| {
        follow_history(seed, true, |line, cause| {
            line["state"] == "Running" && cause["outlook"] != "ended"
        });
    });
}
