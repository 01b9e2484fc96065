//! Evidence that no cluster would give.

use jobcond::ErrorKind;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::causes::objects::*;

#[test]
fn owners_in_a_ring_or_a_long_chain_come_to_an_end() {
    let link = |number: usize| object("films.example/v1", "Link", &number.to_string());
    let mut related: Vec<_> = (1..5000)
        .map(|it| link(it).owned_by(&link(it - 1)))
        .collect();
    related.push(link(0).owned_by(&job()));
    related.push(job().owned_by(&link(4999)));
    related.push(unschedulable_pod("a").owned_by(&link(4999)));
    assert_eq!(outline(&causes(&job(), &related)), "Unschedulable x1");
}

#[test]
fn many_namesakes_with_many_events_that_have_no_uid_are_refused() {
    let by_name = job().metadata(json!({"uid": null}));
    let mut related = Vec::new();
    for number in 0..1100 {
        related.push(job().metadata(json!({"uid": format!("job-{number}")})));
        related.push(event(&by_name, "Why", "", number));
    }
    let error = try_causes(&rules(), &job(), &evidence(&related)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_pod_may_have_256_containers() {
    let with = |count: usize| {
        let containers: Vec<_> = (0..count)
            .map(|it| json!({"name": it.to_string()}))
            .collect();
        let pod = pod("a").spec(json!({"containers": containers}));
        try_causes(&rules(), &job(), &evidence(&[pod]))
    };
    assert_eq!(with(256).unwrap(), []);
    let error = with(257).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_eq!(error.message(), "Pod a: it has more than 256 containers");
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => members
            .iter()
            .for_each(|(key, it)| pointers(it, format!("{path}/{key}"), found)),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(index, it): (usize, _)| pointers(it, format!("{path}/{index}"), found)),
        _ => {}
    }
    found.push(path);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The untouched Pod must keep its cause, unless the answer is an error.
    #[test]
    fn a_field_of_any_type_in_one_pod_hides_no_other(
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize), 1..4),
    ) {
        let crashing = waiting("CrashLoopBackOff", "").with(json!({"lastState": exit("OOMKilled", 137, 70)}));
        let pod = pod_with("a", "Running", &[crashing, running("istio-proxy", 2)]).deleted(600);
        let mut changed = json!([container_event(&pod, "BackOff", "Back-off restarting", 80), pod]);
        let odd = json!([null, true, -1, 1e300, "", "9999-12-31T23:59:59Z", [], {}, [[{}]]]);
        for (place, value) in changes {
            let mut places = Vec::new();
            pointers(&changed, String::new(), &mut places);
            places.pop();
            *changed.pointer_mut(&places[place.index(places.len())]).unwrap() = odd[value].clone();
        }
        let mut related = changed.as_array().unwrap().clone();
        related.push(unschedulable_pod("b"));
        for workload in [job(), failed_job("DeadlineExceeded")] {
            if let Ok(found) = try_causes(&rules(), &workload, &evidence(&related)) {
                prop_assert!(outline(&found).contains("Unschedulable"));
            }
        }
    }
}
