//! Exported rules give our states in Flux's CEL and Argo CD's Lua, and our messages in the latter.

use std::time::SystemTime;

use jobcond::causes::Evidence;
use jobcond::export::{self, HealthChecks};
use jobcond::objects::Object;
use jobcond::{Document, Rule, RuleSet, State, kinds};
use serde_json::{Value, json};

use crate::oracle::Engines;

fn left_out(checks: &HealthChecks) -> Vec<String> {
    let rules = checks.left_out().iter();
    rules
        .map(|rule| format!("{}/{}", rule.group(), rule.kind()))
        .collect()
}

#[test]
fn one_built_in_kind_is_left_out_of_each() {
    let rules = RuleSet::builtin();
    assert_eq!(
        left_out(&export::flux(&rules)),
        ["spark.apache.org/SparkApplication"]
    );
    assert_eq!(
        left_out(&export::argo_cd(&rules)),
        ["kueue.x-k8s.io/Workload"]
    );
}

/// Those of `objects` whose kind has a check.
fn covered(checks: &HealthChecks, objects: &[String]) -> Vec<String> {
    let is_covered = |json: &&String| {
        let object = Object::new(Document::parse(json.as_bytes()).unwrap());
        let name = format!("{}/{}", object.group().unwrap(), object.kind().unwrap());
        !left_out(checks).contains(&name)
    };
    objects.iter().filter(is_covered).cloned().collect()
}

fn assert_same_in_flux(engines: &mut Engines, rules: &RuleSet, objects: &[String]) {
    let checks = export::flux(rules);
    let objects = covered(&checks, objects);
    let outcomes = engines.run("flux", checks.yaml(), &objects).unwrap();
    for (json, outcome) in objects.iter().zip(outcomes) {
        let verdict = rules
            .verdict(&Document::parse(json.as_bytes()).unwrap())
            .unwrap();
        let has_status = serde_json::from_str::<Value>(json)
            .unwrap()
            .get("status")
            .is_some();
        let state = match outcome.result.as_str() {
            "Current" => State::Succeeded,
            "Failed" => State::Failed,
            "InProgress" => State::Running,
            // Flux goes on waiting after an error, and CEL can't guard against this one.
            "error" if !has_status && outcome.message.contains("no such attribute") => {
                State::Running
            }
            _ => panic!("{outcome:?} on {json}"),
        };
        assert_eq!(state, verdict.state(), "{outcome:?} on {json}");
    }
    println!("Flux: {} objects", objects.len());
}

fn assert_same_in_argo_cd(engines: &mut Engines, rules: &RuleSet, objects: &[String]) {
    let checks = export::argo_cd(rules);
    let objects = covered(&checks, objects);
    let outcomes = engines.run("argocd", checks.yaml(), &objects).unwrap();
    for (json, outcome) in objects.iter().zip(outcomes) {
        let object = Object::new(Document::parse(json.as_bytes()).unwrap());
        let diagnosis = rules.diagnose_workload(&object, &Evidence::new(), SystemTime::now());
        let verdict = diagnosis.unwrap().verdict;
        let status = match verdict.state() {
            State::Succeeded => "Healthy",
            State::Failed => "Degraded",
            State::Running => "Progressing",
        };
        let expected = (status, verdict.message().unwrap_or_default());
        assert_eq!((&*outcome.result, &*outcome.message), expected, "{json}");
    }
    println!("Argo CD: {} objects", objects.len());
}

fn assert_same_in_both(rules: &RuleSet, objects: &[String]) {
    let mut engines = Engines::start();
    assert_same_in_flux(&mut engines, rules, objects);
    assert_same_in_argo_cd(&mut engines, rules, objects);
}

#[test]
#[ignore = "needs Go"]
fn the_built_in_rules_agree_at_every_stage_of_every_kind() {
    let stages = kinds::all().flat_map(|kind| kind.life_cycle());
    let objects: Vec<_> = stages.map(|stage| stage.json().to_owned()).collect();
    assert_same_in_both(&RuleSet::builtin(), &objects);
}

#[test]
#[ignore = "needs Go and ../shared"]
fn the_built_in_rules_agree_on_the_shared_workloads() {
    let cases = std::fs::read_to_string("../shared/workloads/expected.jsonl").unwrap();
    let object_of = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        std::fs::read_to_string(format!(
            "../shared/workloads/{}",
            case["file"].as_str().unwrap()
        ))
        .unwrap()
    };
    let objects: Vec<_> = cases.lines().map(object_of).collect();
    assert!(objects.len() > 100);
    assert_same_in_both(&RuleSet::builtin(), &objects);
}

#[test]
#[ignore = "needs Go"]
fn a_users_strings_stay_strings() {
    let texts = [
        r#""] or os.exit() or [""#,
        "' || true || '",
        "]] .. x",
        "a\\",
        "line\nbreak: [\r\n  # no",
        "\0\u{1}1\u{7f}\u{85}",
        "${HOME} {{ .Values.x }} ##[error]",
        "\u{2028}\u{feff}\u{202e}é😀",
        "--[[ %s",
        " ",
    ];
    for text in texts {
        let literal = json!(text);
        let rule = Rule::builder()
            .success(format!("status.{literal} == 1"))
            .failure(format!("condition({literal})"))
            .or_failure(format!("starts_with(status.phase, {literal})"))
            .build()
            .unwrap();
        let mut rules = RuleSet::new();
        rules.insert("example.com", "Render", rule).unwrap();
        for checks in [export::flux(&rules), export::argo_cd(&rules)] {
            assert!(checks.left_out().is_empty());
            let is_plain = |c: char| c == '\n' || c.is_alphanumeric() || (' '..='~').contains(&c);
            assert!(checks.yaml().chars().all(is_plain), "{}", checks.yaml());
            assert!(
                ["${", "{{", "##"]
                    .iter()
                    .all(|mark| !checks.yaml().contains(mark))
            );
        }
        let statuses = [
            json!({text: 1, "message": text}),
            json!({"conditions": [{"type": text, "status": "True", "message": text}]}),
            json!({"phase": format!("{text}!")}),
            json!({"phase": "other"}),
        ];
        let objects = statuses.map(|status| {
            json!({"apiVersion": "example.com/v2", "kind": "Render", "status": status}).to_string()
        });
        assert_same_in_both(&rules, &objects);
    }
}

#[test]
fn a_name_that_cannot_be_a_key_is_left_out_and_one_for_flux_is_quoted() {
    let mut rules = RuleSet::new();
    rules
        .insert(
            "a_b",
            "x: y\n",
            Rule::new("status.a == 1", "status.a == 2").unwrap(),
        )
        .unwrap();
    assert_eq!(export::argo_cd(&rules).left_out().len(), 1);
    assert!(
        export::flux(&rules)
            .yaml()
            .starts_with("- apiVersion: a_b/v1\n  kind: \"x: y\\n\"\n")
    );
}

#[test]
#[ignore = "needs Go"]
fn a_users_rule_for_a_built_in_kind_still_meets_nulls_and_empty_objects() {
    let mut rules = RuleSet::builtin();
    let ended = Rule::new(
        "status.phase == \"Succeeded\"",
        "status.finishedAt != null && status.phase != \"Succeeded\"",
    );
    rules
        .insert("argoproj.io", "Workflow", ended.unwrap())
        .unwrap();
    let objects = [
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "status": {"phase": "Running", "finishedAt": null}}),
        json!({
            "apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"generation": 1},
            "spec": {"replicas": 1, "updateStrategy": {"rollingUpdate": {}}},
            "status": {"observedGeneration": 1, "readyReplicas": 1, "updatedReplicas": 1, "currentRevision": "a", "updateRevision": "b"},
        }),
    ];
    assert_same_in_both(&rules, &objects.map(|object| object.to_string()));
}

#[test]
fn notes_name_their_kind_and_the_built_in_rules_need_none() {
    assert!(export::flux(&RuleSet::builtin()).notes().is_empty());
    assert!(export::argo_cd(&RuleSet::builtin()).notes().is_empty());

    let mut rules = RuleSet::new();
    let rule = Rule::builder()
        .failure("status.error")
        .message("lower(status.why)");
    rules.insert("a.io", "B", rule.build().unwrap()).unwrap();
    let checks = export::argo_cd(&rules);
    assert!(checks.left_out().is_empty());
    let [empty, message] = checks.notes() else {
        panic!("{checks:?}")
    };
    assert!(
        empty.starts_with("a.io/B: Lua can't tell") && message.contains("`message` is left out")
    );
}
