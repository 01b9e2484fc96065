//! A controller that records Kueue's `Finished` condition on each finished object of one kind.
//!
//!     cargo run --example controller -- batch/v1 Job [LABEL_SELECTOR]
//!
//! The condition goes into an annotation, as `status` belongs to the kind's own controller.
//! Nothing is kept between objects, so replicas with disjoint selectors share the work.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use jobcond::{Rule, RuleSet};
use kube::api::{Api, ApiResource, DynamicObject, Patch, PatchParams, ResourceExt};
use kube::core::GroupVersion;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Client, discovery};
use serde_json::json;

const ANNOTATION: &str = "jobcond.example/finished";

struct Context {
    client: Client,
    resource: ApiResource,
    rule: Rule,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (api_version, kind, selector) = match &arguments[..] {
        [api_version, kind] => (api_version, kind, ""),
        [api_version, kind, selector] => (api_version, kind, selector.as_str()),
        _ => return Err("usage: controller API_VERSION KIND [LABEL_SELECTOR]".into()),
    };
    let kind = api_version.parse::<GroupVersion>()?.with_kind(kind);
    let rule = RuleSet::builtin()
        .get(&kind.group, &kind.kind)
        .ok_or("no rule for that kind")?
        .clone();

    let client = Client::try_default().await?;
    let (resource, _) = discovery::pinned_kind(&client, &kind).await?;
    let objects = Api::all_with(client.clone(), &resource);
    let config = watcher::Config::default().labels(selector);
    let controller = Controller::new_with(objects, config, resource.clone());
    let context = Arc::new(Context {
        client,
        resource,
        rule,
    });
    controller
        .run(reconcile, retry, context)
        .for_each(async |result| {
            if let Err(error) = result {
                eprintln!("{error}");
            }
        })
        .await;
    Ok(())
}

async fn reconcile(
    object: Arc<DynamicObject>,
    context: Arc<Context>,
) -> Result<Action, kube::Error> {
    if object.annotations().contains_key(ANNOTATION) {
        return Ok(Action::await_change());
    }
    let name = object.name_any();
    let verdict = match context.rule.verdict_of_object(&*object) {
        Ok(verdict) => verdict,
        Err(error) => {
            // The same object would give the same error, so a retry is of no use.
            eprintln!("{name}: {error}");
            return Ok(Action::await_change());
        }
    };
    let Some(condition) = verdict.kueue_condition() else {
        return Ok(Action::await_change());
    };

    let client = context.client.clone();
    let api: Api<DynamicObject> = match object.namespace() {
        Some(namespace) => Api::namespaced_with(client, &namespace, &context.resource),
        None => Api::all_with(client, &context.resource),
    };
    // With the uid, the patch can't land on a new object of the same name.
    let annotations = json!({ ANNOTATION: json!(condition).to_string() });
    let patch = json!({"metadata": {"uid": object.uid(), "annotations": annotations}});
    api.patch(&name, &PatchParams::default(), &Patch::Merge(patch))
        .await?;
    println!("{name}: {}", condition.reason);
    Ok(Action::await_change())
}

fn retry(_: Arc<DynamicObject>, _: &kube::Error, _: Arc<Context>) -> Action {
    Action::requeue(Duration::from_secs(5))
}
