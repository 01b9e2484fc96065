//! A user's kind can say all that a built-in one can of its Pods and its history.

use jobcond::causes::{Evidence, Scope};
use jobcond::objects::Object;
use jobcond::{Document, ErrorKind, RuleSet};
use serde_json::{Value, json};

use crate::causes::objects::*;

fn with_keys(keys: &str) -> RuleSet {
    rule_set(&file_with(keys))
}

fn file_with(keys: &str) -> String {
    format!(
        "version: 1
let: {{frame: metadata.labels.frame}}
rules:
  - group: films.example
    kind: Render
    success: status.done == true
    failure: exists(status.message)
    {keys}"
    )
}

fn render() -> Value {
    object("films.example/v1", "Render", "r")
}

fn labelled(name: &str, labels: Value) -> Value {
    let pod = unschedulable_pod(name).owned_by(&render());
    pod.metadata(json!({"labels": labels}))
}

/// The outlines without the keys, and with them.
#[track_caller]
fn changes(keys: &str, workload: &Value, related: &[Value], expected: [&str; 2]) {
    let found = ["", keys].map(|keys| outline(&causes_by(&with_keys(keys), workload, related)));
    assert_eq!(found, expected);
}

#[test]
fn a_child_that_has_succeeded_by_a_users_rule_is_no_cause() {
    let pod = failed_pod("a", "OOMKilled", 137, 70).owned_by(&render());
    for (done, expected) in [(false, "OutOfMemory x1 main 137"), (true, "")] {
        let child = render().owned_by(&job()).status(json!({"done": done}));
        let found = causes_by(&with_keys(""), &job(), &[child, pod.clone()]);
        assert_eq!(outline(&found), expected);
    }
}

#[test]
fn a_set_without_the_built_in_kinds_still_knows_a_child_that_has_succeeded() {
    let mut rules = RuleSet::from_yaml(&file_with(""), &options()).unwrap();
    *rules.causes_mut() = crate::causes::objects::rules();
    let complete = json!({"conditions": [condition("Complete", "True", "", "", 90)]});
    for (status, expected) in [(json!({}), "ContainerFailed x1 main 1"), (complete, "")] {
        let related = [
            job().owned_by(&render()).status(status),
            failed_pod("a", "Error", 1, 70),
        ];
        assert_eq!(outline(&causes_by(&rules, &render(), &related)), expected);
    }
}

#[test]
fn pods_are_found_by_a_label_or_a_name() {
    let found = ["", "Unschedulable x1"];
    let absent = object("films.example/v1", "Scene", "r-5d4");
    let orphan = |value| [labelled("a", json!({"of": value})).owned_by(&absent)];
    changes("pods: {label: of}", &render(), &orphan("r"), found);
    changes("pods: {label: of}", &render(), &orphan("other"), ["", ""]);
    changes("pods: {ownerSuffix: of}", &render(), &orphan("5d4"), found);
    let on_farm = render().status(json!({"farm": "f"}));
    changes(
        "pods: {label: of, labelValue: status.farm}",
        &on_farm,
        &orphan("f"),
        found,
    );

    let late = render().status(json!({"message": "timed out", "pod": "gone"}));
    let told = [event(&pod("gone"), "FailedScheduling", "", 5)];
    changes("pods: {named: status.pod}", &late, &told, found);
}

#[test]
fn completed_indexes_and_earlier_revisions_are_of_the_past() {
    let pods = ["1", "2", "3"].map(|it| labelled(it, json!({"frame": it})));
    let leaves = |keys, status, count: u32| {
        let expected = ["Unschedulable x3", &format!("Unschedulable x{count}")];
        changes(keys, &render().status(status), &pods, expected);
    };
    let by_index = "children: {index: $frame, completedIndexes: status.frames}";
    leaves(by_index, json!({"frames": "0-2"}), 1);
    leaves(by_index, json!({"frames": {}}), 3);
    let by_number = "children: {revision: number($frame), latestRevision: status.take}";
    leaves(by_number, json!({"take": 2}), 2);
    leaves(by_number, json!({}), 3);
    let by_text = "children: {revision: $frame, latestRevision: status.take}";
    leaves(by_text, json!({"take": "2"}), 1);
}

#[test]
fn the_keys_say_which_ending_comes_first() {
    let failed = render().status(json!({"message": "frame f7 broke"}));
    let own = |pod: Value| pod.owned_by(&render());
    let first = own(failed_pod("a", "OOMKilled", 137, 60));
    let others = ["b", "c"].map(|name| own(failed_pod(name, "Error", 1, 70)));
    let named = others[0]
        .clone()
        .metadata(json!({"labels": {"frame": "f7"}}));
    let (oom, error) = ("OutOfMemory x1 main 137", "ContainerFailed x2 main 1");
    let swapped = [&*format!("{oom}; {error}"), &format!("{error}; {oom}")];
    let related = [first, named, others[1].clone()];
    changes("attempts: {retried: 'true'}", &failed, &related, swapped);
    changes("children: {alias: $frame}", &failed, &related, swapped);

    let evicted = condition("DisruptionTarget", "True", "EvictionByEvictionAPI", "", 50);
    let evicted = own(pod("a")).status(json!({"phase": "Failed", "conditions": [evicted]}));
    let related = [evicted, others[0].clone(), others[1].clone()];
    let swapped = [
        &*format!("Evicted x1; {error}"),
        &format!("{error}; Evicted x1"),
    ];
    changes(
        "attempts: {ignoresDisruptions: 'true'}",
        &failed,
        &related,
        swapped,
    );
}

#[test]
fn a_hold_up_lasts_while_a_failing_workload_deletes_its_pods() {
    let stopping = condition("Stopping", "True", "Timeout", "", 990);
    changes(
        r#"attempts: {failing: condition("Stopping")}"#,
        &render().status(json!({"conditions": [stopping]})),
        &[labelled("a", json!({})).deleted(990)],
        ["", "Unschedulable x1"],
    );
}

#[test]
fn a_kind_says_which_events_clear_its_warnings() {
    let refused = event(&render(), "FailedCreate", "no", 10);
    let keys = "staleEvents: [{reasons: [FailedCreate], after: [Launched]}]";
    for (seconds, expected) in [(20, ""), (5, "PodRejected x0")] {
        let related = [refused.clone(), event(&render(), "Launched", "", seconds)];
        changes(keys, &render(), &related, ["PodRejected x0", expected]);
    }
}

/// As in `Pod(of=r) Scene`, when the evidence has a Pod of an absent Scene.
fn listings(rules: &RuleSet, workload: &Value) -> String {
    let json = workload.to_string();
    let workloads = [Object::new(Document::parse(json.as_bytes()).unwrap())];
    let evidence = evidence(&[pod("a").owned_by(&object("films.example/v1", "Scene", "s"))]);
    let listings = Scope::default().new_listings(rules, &workloads, &evidence, time(1000));
    let words = listings.into_iter().filter(|it| it.kind != "Event");
    let words = words.map(|it| match it.selector {
        Some(selector) => format!("{}({selector})", it.kind),
        None => it.kind,
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_keys_say_what_is_listed() {
    let render = render().spec(json!({"labels": {"a": "1", "b": "2"}}));
    for (keys, expected) in [
        ("", "Pod Scene"),
        ("pods: none", ""),
        ("pods: {label: of}", "Pod(of=r) Scene"),
        ("pods: {label: of, selector: 'null'}", "Pod Scene"),
        (
            "pods: {selector: spec.labels, direct: true}",
            "Pod(a=1,b=2)",
        ),
        (
            "pods: none\n  - {group: films.example, kind: Ticket, evidenceFor: spec.labels}",
            "Ticket",
        ),
    ] {
        assert_eq!(listings(&with_keys(keys), &render), expected, "{keys}");
    }

    let queued = job().metadata(json!({"labels": {"kueue.x-k8s.io/queue-name": "q"}}));
    let ray = object("ray.io/v1", "RayJob", "r").status(json!({"rayClusterName": "c"}));
    let web = object("apps/v1", "Deployment", "web")
        .spec(json!({"selector": {"matchLabels": {"a": "1"}}}));
    for (workload, expected) in [
        (job(), "Pod"),
        (pod("a").spec(json!({"nodeName": null})), ""),
        (queued, "Pod Workload"),
        (ray, "Pod Scene"),
        (web, "Pod(a=1) Scene"),
    ] {
        assert_eq!(listings(&RuleSet::builtin(), &workload), expected);
    }
}

#[test]
fn a_slip_in_a_key_is_reported_at_its_place() {
    for (keys, column, words) in [
        ("pods: owned", 11, "expected `none`, or a mapping"),
        ("pods: {lable: of}", 12, "unknown field `lable`"),
        ("pods: {named: lenn(a)}", 19, "there is no function `lenn`"),
        ("children: {index: $fram}", 23, "there is no name `$fram`"),
        ("staleEvents: [{reasons: [A]}]", 19, "missing field `after`"),
    ] {
        let error = RuleSet::from_yaml(&file_with(keys), &options()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
        assert_eq!(error.position(), Some((8, column)), "{error}");
    }
}

#[test]
fn many_namesakes_whose_label_is_on_many_pods_are_refused() {
    let mut related = Vec::new();
    for number in 0..1100 {
        related.push(render().metadata(json!({"uid": format!("render-{number}")})));
        let pod = object("v1", "Pod", &number.to_string());
        related.push(pod.metadata(json!({"labels": {"of": "r"}})));
    }
    let evidence: Evidence = evidence(&related);
    let ids: Vec<_> = evidence.objects().map(|(id, _)| id).collect();
    assert_eq!(evidence.top_level(&with_keys(""), &ids).unwrap(), ids);
    let refusal = evidence.top_level(&with_keys("pods: {label: of}"), &ids);
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_child_is_no_cause_once_its_owner_lists_it_as_succeeded() {
    let keys = "children: {id: $frame, succeeded: status.frames}";
    let workload = render().status(json!({"frames": ["7"]}));
    let pods = [
        labelled("a", json!({"frame": "7"})),
        labelled("b", json!({"frame": "8"})),
    ];
    changes(
        keys,
        &workload,
        &pods,
        ["Unschedulable x2", "Unschedulable x1"],
    );
}

#[test]
fn what_an_object_waits_on_is_judged_by_the_causes_of_its_own_kind() {
    let keys = "waitsOn: [{group: films.example, kind: Scene, names: spec.scenes}]
causes:
  - {cause: NoScene, outlook: stuck, each: object, group: films.example, kind: Scene, when: awaited && status.isBroken,
     message: '\"it is broken\"'}";
    let workload = render().spec(json!({"scenes": ["dawn", "dusk"]}));
    let scene = |name| object("films.example/v1", "Scene", name).status(json!({"isBroken": true}));
    let refusal = event(&scene("dawn"), "FailedCreate", "no room", 900);
    let found = causes_by(&with_keys(keys), &workload, &[scene("dusk"), scene("noon")]);
    assert_eq!(outline(&found), "NoScene x0");
    assert_eq!(found[0].message(), Some("Scene dusk: it is broken"));

    let elsewhere = scene("dusk").metadata(json!({"namespace": "two"}));
    let sound = scene("dawn").status(json!({"isBroken": false}));
    changes(keys, &workload, &[elsewhere, sound, refusal], ["", ""]);
}

#[test]
fn a_deleted_pod_holds_up_only_an_owner_that_waits_for_it() {
    let rule = "causes:
  - {cause: Lingering, outlook: stuck, whileDeleted: true, each: pod, when: deleted}";
    let pod = [pod("a").owned_by(&render()).deleted(990)];
    for (keys, expected) in [
        ("", "Lingering x1"),
        ("children: {replacesDeleted: 'true'}", ""),
    ] {
        let rules = with_keys(&format!("{keys}\n{rule}"));
        assert_eq!(outline(&causes_by(&rules, &render(), &pod)), expected);
    }
}
