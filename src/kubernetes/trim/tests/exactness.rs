//! All that is said of trimmed objects is what is said of whole ones.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::causes::{Evidence, Scope};
use crate::diagnosis::Diagnoses;
use crate::testing::seeded;
use crate::track::Tracker;
use crate::vm::differential::model::generate::Choices;
use crate::{Limits, stream};

/// Seconds after the last time in the objects. Each is past some more of the causes' limits.
const DELAYS: [u64; 4] = [0, 130, 700, 20_000];

/// One line for each thing that the library says of these objects.
fn all_said(judge: &Judge, objects: &[Vec<u8>], now: SystemTime) -> Vec<String> {
    let mut evidence = Evidence::new();
    let objects: Vec<_> = objects.iter().map(|json| object(json)).collect();
    let added = objects.iter().map(|it| evidence.add(it).unwrap());
    let ids: Vec<_> = added.flatten().collect();

    let mut said = Vec::new();
    for found in [
        judge.diagnose(&evidence, now),
        judge.diagnose_each(&ids, &evidence, now),
    ] {
        let Diagnoses {
            workloads,
            errors,
            gaps,
        } = found;
        said.extend(workloads.iter().map(|it| format!("{it:?}")));
        said.push(format!("{errors:?} {gaps:?}"));
    }
    said.push(format!("{:?}", judge.workloads_among(&ids, &evidence, now)));
    said.push(format!(
        "{:?}",
        judge.rules().unready_among(&ids, &evidence, now)
    ));
    for workload in ids.iter().flat_map(|&id| evidence.get(id)) {
        let listings = Scope::default().new_listings(
            judge.rules(),
            std::slice::from_ref(&workload),
            &evidence,
            now,
        );
        said.push(format!("{listings:?}"));
        if let Ok(rule) = judge.rule_for(workload.group(), workload.kind()) {
            let mut tracker = Tracker::new();
            crate::options::at_time(now, || drop(tracker.observe(&workload, &rule)));
            said.extend(tracker.objects().map(|it| format!("{:?}", it.progress())));
        }
    }
    said
}

fn last_time_in(value: &Value) -> Option<Timestamp> {
    match value {
        Value::String(text) => text.parse().ok(),
        Value::Array(elements) => elements.iter().flat_map(last_time_in).max(),
        Value::Object(members) => members.values().flat_map(last_time_in).max(),
        _ => None,
    }
}

#[track_caller]
fn check(trimmer: &mut Trimmer, objects: &[Value], delays: &[u64]) {
    let (mut whole, mut parts) = (Vec::new(), Vec::new());
    for value in objects {
        let json = value.to_string().into_bytes();
        if value["kind"] == "Event" {
            parts.push(json.clone());
        } else {
            let part = trimmer.trim(&object(&json));
            assert_eq!(trimmer.trim(&object(&part)), part, "{value}");
            parts.push(part);
        }
        whole.push(json);
    }
    let last = objects
        .iter()
        .flat_map(last_time_in)
        .max()
        .unwrap_or_default();
    for &delay in delays {
        let now = SystemTime::try_from(last).unwrap() + Duration::from_secs(delay);
        let [found, expected] = [&parts, &whole].map(|it| all_said(&trimmer.judge, it, now));
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "{delay} s after {}", Value::from(objects));
        }
        assert_eq!(found.len(), expected.len());
    }
}

/// With the type that their List gives them, and none if the text has a mistake.
fn objects_in(text: &[u8]) -> Vec<Value> {
    let mut objects = Vec::new();
    let read = stream::read(text, &Limits::default(), |frame| {
        for object in frame.objects() {
            let object = object?;
            object.check_spelling()?;
            let mut value: Value = serde_json::from_slice(object.document().as_bytes()).unwrap();
            if let Some((version, kind)) = object.api_version().zip(object.kind()) {
                (value["apiVersion"], value["kind"]) = (version.into(), kind.into());
                objects.push(value);
            }
        }
        Ok(ControlFlow::Continue(()))
    });
    read.map_or(Vec::new(), |()| objects)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        match entry.unwrap().path() {
            inner if inner.is_dir() => files.extend(files_in(&inner)),
            file => files.push(file),
        }
    }
    files.sort();
    files
}

/// The objects of each file. A Job's Pods, in the file after its own, are with it.
fn examples() -> Vec<Vec<Value>> {
    let mut examples: Vec<Vec<Value>> = Vec::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in ["examples", "tests/data/jobs", "benches/data"] {
        for file in files_in(&root.join(folder)) {
            let objects = objects_in(&std::fs::read(&file).unwrap());
            match examples.last_mut() {
                Some(job) if file.to_string_lossy().ends_with(".pods.json") => job.extend(objects),
                _ => examples.push(objects),
            }
        }
    }
    examples.retain(|objects| !objects.is_empty());
    assert!(examples.len() > 20);
    examples
}

/// Each of its expressions reads something that nothing else does.
const OWN_RULES: &str = r#"
version: 1
rules:
  - {group: '', kind: Pod, failure: 'spec.priority > 0', message: status.qosClass}
  - group: batch
    kind: Job
    success: status.ready > 0
    progress: spec.completionMode
    reports: spec.manualSelector != true
    times: {started: [metadata.annotations.began]}
    children: {revision: spec.dnsPolicy, latestRevision: spec.template.spec.schedulerName}
    waitsOn: [{group: '', kind: Secret, names: spec.template.spec.dnsPolicy}]
  - {group: '*.example', kind: '*', evidenceFor: 'exists(spec.template.spec.securityContext)'}
causes:
  - {cause: A, outlook: stuck, each: container, when: 'spec.imagePullPolicy % "*"', message: pod.spec.schedulerName}
  - {cause: B, outlook: waiting, each: container, when: exit, message: 'format("{} {}", image, spec.command)'}
  - {cause: C, outlook: ended, each: pod, group: batch, kind: Job, when: spec.tolerations, message: metadata.generateName}
  - {cause: D, outlook: stuck, each: object, when: 'spec.selector', message: spec.template.spec.restartPolicy}
"#;

fn judges() -> Vec<Judge> {
    let mut without_kinds = RuleSet::builtin();
    without_kinds.retain(|kind| kind.name() == "Job");
    vec![
        builtin(),
        judge_with(OWN_RULES),
        Judge::new(without_kinds),
        with_overlay(Overlay {
            success: Some("spec.never".into()),
            failure: Some("spec.template.spec.terminationGracePeriodSeconds > 60".into()),
            ..Overlay::default()
        }),
        with_overlay(Overlay {
            or_failure: vec![r#"spec.dnsPolicy == "ClusterFirst""#.into()],
            ..Overlay::default()
        }),
    ]
}

#[test]
fn each_built_in_stage_is_diagnosed_the_same() {
    let hiding = Overlay {
        success: Some("spec.never".into()),
        ..Overlay::default()
    };
    for (judge, step) in [(builtin(), 1), (with_overlay(hiding), 25)] {
        let mut trimmer = Trimmer::new(&judge);
        for mut stage in stages().step_by(step) {
            stage["metadata"]["creationTimestamp"] = "2026-01-01T10:00:00Z".into();
            check(&mut trimmer, &[stage], &[20_000]);
        }
    }
}

#[test]
fn the_examples_are_diagnosed_the_same_by_any_rules() {
    let examples = examples();
    for judge in judges() {
        let mut trimmer = Trimmer::new(&judge);
        for objects in &examples {
            check(&mut trimmer, objects, &[700]);
        }
    }
}

#[test]
fn slips_are_found_the_same() {
    let (complete, on) = (json!({"type": "Complete"}), json!({"status": "True"}));
    let condition = json!({"type": "Complete", "status": "True"});
    let mut trimmer = Trimmer::new(&builtin());
    for (status, is_slip) in [
        (json!([{"conditions": [condition]}]), true),
        (json!({"conditions": condition}), true),
        (json!({"conditions": [[condition]]}), true),
        (
            json!({"conditions": [{"type": "Complete", "status": true}]}),
            true,
        ),
        (json!({"conditions": [complete, on]}), true),
        (
            json!({"conditions": [{"type": "Complete", "unread": 1}, {"status": "True", "unread": 2}]}),
            false,
        ),
    ] {
        let job = json!({"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "status": status});
        let job = job.to_string().replace("Complete", "Succeeded");
        let part = trimmer.trim(&object(job.as_bytes()));
        let judged = builtin()
            .judge(&object(&part), &Default::default())
            .unwrap();
        assert_eq!(!judged.warnings.is_empty(), is_slip, "{job}");
        check(&mut trimmer, &[serde_json::from_str(&job).unwrap()], &[0]);
    }
}

/// Changes the type of one value, or takes it out.
fn damage(value: &mut Value, choices: &mut Choices<'_>) {
    let mut inner: Vec<_> = match value {
        Value::Array(elements) => elements.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && choices.below(5) > 0 {
        let picked = choices.below(inner.len());
        return damage(inner[picked], choices);
    }
    let old = value.take();
    *value = choices.pick(&[
        Value::Null,
        json!([old]),
        json!({"a": old}),
        json!("text"),
        json!(1),
        json!(true),
    ]);
}

#[test]
fn objects_with_fields_of_the_wrong_type_are_diagnosed_the_same() {
    let mut examples = examples();
    examples.retain(|objects| objects.len() > 1);
    examples.extend(stages().step_by(40).map(|stage| vec![stage]));
    let trimmer = RefCell::new(Trimmer::new(&builtin()));
    proptest!(seeded(150), |(choices in prop::collection::vec(any::<u8>(), 200))| {
        let mut choices = Choices::new(&choices);
        let mut objects = choices.pick(&examples);
        objects.truncate(4);
        for object in &mut objects {
            damage(&mut object[choices.pick(&["status", "status", "spec"])], &mut choices);
        }
        check(&mut trimmer.borrow_mut(), &objects, &[700]);
    });
}

/// The cases that can't be committed, from the folder that `JOBCOND_SHARED` names.
#[test]
#[ignore = "needs JOBCOND_SHARED"]
fn the_shared_objects_are_diagnosed_the_same() {
    let shared = PathBuf::from(std::env::var_os("JOBCOND_SHARED").unwrap());
    let mut texts = Vec::new();
    for folder in ["causes/objects", "workloads/objects"] {
        let files = files_in(&shared.join(folder)).into_iter();
        texts.extend(files.map(|file| std::fs::read_to_string(file).unwrap()));
    }
    let mut lists = files_in(&shared.join("cases"));
    lists.extend(["peers/cases.jsonl", "rollouts/expected.jsonl"].map(|it| shared.join(it)));
    for file in lists {
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap_or_default();
            texts.extend(case["stdin"].as_str().map(String::from));
            texts.extend(case.get("object").map(Value::to_string));
        }
    }
    let mut cases: Vec<_> = texts.iter().map(|it| objects_in(it.as_bytes())).collect();
    cases.retain(|objects| !objects.is_empty());
    assert!(cases.len() > 800, "{}", cases.len());
    for (judge, delays) in judges().iter().zip([&DELAYS[..], &[700]]) {
        let mut trimmer = Trimmer::new(judge);
        for objects in &cases {
            // Most limits are in the causes of Pods and Events, and most cases have none.
            let delays = if objects.len() > 1 { delays } else { &[700] };
            check(&mut trimmer, objects, delays);
        }
    }
}
