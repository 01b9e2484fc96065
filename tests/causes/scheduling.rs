//! A Pod that has no node: the claims that it waits on, autoscalers, and when the scheduler is not to blame.

use serde_json::{Value, json};

use crate::causes::objects::*;

/// The scheduler has said nothing about it.
fn untried() -> Value {
    pod("a").spec(json!({"nodeName": null, "schedulerName": "default-scheduler"}))
}

fn with_claim(pod: Value) -> Value {
    pod.spec(json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]}))
}

fn claim() -> Value {
    object("v1", "PersistentVolumeClaim", "data")
        .spec(json!({"storageClassName": "fast"}))
        .status(json!({"phase": "Pending"}))
}

fn told(reason: &str, message: &str, seconds: u64) -> Value {
    event(&pod("a"), reason, message, seconds)
}

#[track_caller]
fn says(related: &[Value], expected: &str, words: &str) {
    let found = finds(&job(), related, expected);
    let said = found.last().and_then(|it| it.message()).unwrap();
    assert!(said.contains(words), "{said}");
}

#[test]
fn an_autoscalers_refusal_is_told_beside_the_schedulers() {
    let refused = told("NotTriggerScaleUp", "max size reached", 990);
    let tried = told("TriggeredScaleUp", "", 900);
    let related = [unschedulable_pod("a"), tried, refused.clone()];
    let words = "no room\ncluster-autoscaler: max size reached";
    says(&related, "Unschedulable x1", words);

    let gone = [
        event(&job(), "SuccessfulCreate", "Created pod: a", 1),
        told("FailedScheduling", "no room", 5),
        told("FailedScheduling", "Failed to schedule pod, no GPUs", 9),
    ];
    let found = finds(&failed_job("DeadlineExceeded"), &gone, "Unschedulable x1");
    let words = "no room\nKarpenter: Failed to schedule pod, no GPUs";
    assert_eq!(found[0].message(), Some(words));
}

#[test]
fn a_scale_up_is_waiting_for_a_fair_time() {
    for reason in ["TriggeredScaleUp", "Nominated"] {
        let with = |event| [unschedulable_pod("a"), event];
        let coming = |seconds| told(reason, "a node comes", seconds);
        says(&with(coming(400)), "AwaitingNode x1", "a node comes");
        says(&with(coming(10)), "Unschedulable x1", "a node comes");
        let for_ever = coming(990).with(json!({"firstTimestamp": "2026-01-01T11:30:00Z"}));
        finds(&job(), &with(for_ever), "Unschedulable x1");

        let mut for_hours = with(coming(990));
        for_hours[0]["status"]["conditions"][0]["lastTransitionTime"] =
            "2026-01-01T06:00:00Z".into();
        finds(&job(), &for_hours, "Unschedulable x1");
    }
}

#[test]
fn the_scheduler_is_not_blamed_while_it_binds_or_holds_a_pod() {
    let nominated = untried().status(json!({"nominatedNodeName": "big"}));
    says(std::slice::from_ref(&nominated), "AwaitingNode x1", "big");
    finds(&job(), &[nominated.created(990)], "");
    let of_gang = untried().spec(json!({"schedulingGroup": {"podGroupName": "all"}}));
    says(&[of_gang], "AwaitingNode x1", "its group all");

    // Some clients write a null for what is unset.
    let mut with_nulls = untried();
    with_nulls["spec"]["nodeName"] = Value::Null;
    with_nulls["status"]["nominatedNodeName"] = Value::Null;
    says(&[with_nulls], "Unschedulable x1", "no scheduler has tried");

    let binding = with_claim(untried());
    finds(&job(), &[binding.clone().created(600)], "AwaitingNode x1");
    says(&[binding], "Unschedulable x1", "no scheduler has tried");
}

#[test]
fn a_claim_is_waiting_while_its_provisioner_works() {
    let handed_over = |seconds| event(&claim(), "ExternalProvisioning", "ask ebs", seconds);
    let taken_up = event(&claim(), "Provisioning", "making it", 2);
    let (binding, refused) = (with_claim(untried()), with_claim(unschedulable_pod("a")));
    let words = "PersistentVolumeClaim data: ask ebs";
    for pod in [&binding, &refused] {
        let related = [pod.clone(), claim(), handed_over(900)];
        says(&related, "Provisioning x1", words);
        // A dump may have a claim's Events without the claim.
        let related = [pod.clone(), handed_over(1), taken_up.clone()];
        says(&related, "Provisioning x1", "making it");
    }

    let ignored = [binding.clone(), claim(), handed_over(1)];
    says(&ignored, "UnusableClaim x1", words);
    let clone = claim().spec(json!({"dataSource": {"name": "other"}}));
    finds(&job(), &[binding, clone, handed_over(1)], "Provisioning x1");

    let made = event(&claim(), "ProvisioningSucceeded", "", 3);
    let related = [refused, handed_over(1), taken_up, made];
    finds(&job(), &related, "Unschedulable x1");
}

#[test]
fn a_claim_that_cannot_be_used_is_stuck() {
    let pod = with_claim(unschedulable_pod("a"));
    for (claim, words) in [
        (claim().deleted(5), "being deleted"),
        (claim().status(json!({"phase": "Lost"})), "volume is gone"),
        (
            claim().spec(json!({"storageClassName": null})),
            "no storage class",
        ),
    ] {
        let related = [pod.clone(), claim];
        says(&related, "Unschedulable x1; UnusableClaim x1", words);
    }
    for reason in ["FailedBinding", "ProvisioningFailed"] {
        let related = [pod.clone(), claim(), event(&claim(), reason, "why", 5)];
        says(&related, "Unschedulable x1; Retrying x1", "data: why");
    }
    let late = event(&claim(), "WaitForFirstConsumer", "", 1);
    finds(&job(), &[pod, claim(), late], "Unschedulable x1");
}

#[test]
fn an_ephemeral_volumes_claim_is_named_after_its_pod() {
    let volumes = json!([{"name": "x", "ephemeral": {}}, {"name": "y", "ephemeral": {}}]);
    let claim = object("v1", "PersistentVolumeClaim", "a-y");
    let failure = event(&claim, "ProvisioningFailed", "no disks", 5);
    let related = [untried().spec(json!({"volumes": volumes})), failure];
    says(&related, "Retrying x1", "a-y: no disks");
}

#[test]
fn a_resource_claim_that_is_missing_holds_its_pod() {
    let needing =
        |key: &str| untried().spec(json!({"resourceClaims": [{"name": "gpu", key: "one-gpu"}]}));
    let (named, templated) = (
        needing("resourceClaimName"),
        needing("resourceClaimTemplateName"),
    );
    for pod in [&named, &templated] {
        says(std::slice::from_ref(pod), "ResourceClaim x1", "one-gpu");
        finds(&job(), &[pod.clone().created(990)], "");
        let given_up = [pod.clone().deleted(5)];
        finds(&failed_job("BackoffLimitExceeded"), &given_up, "");
    }

    let failure = told("FailedResourceClaimCreation", "no such template", 995);
    let related = [templated.clone().created(990), failure.clone()];
    says(&related, "ResourceClaim x1", "no such template");
    let made = json!({"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "a-gpu"}]});
    finds(&job(), &[templated.created(990).status(made), failure], "");

    let claim = object("resource.k8s.io/v1", "ResourceClaim", "one-gpu");
    let related = [named.clone().created(600), claim.clone()];
    finds(&job(), &related, "AwaitingNode x1");
    says(&[named, claim.deleted(5)], "UnusableClaim x1", "deleted");
}
