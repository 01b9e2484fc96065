//! Reads a Job and its Pods once.

use jobcond::Error;
use jobcond::objects::Object;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::api::GetParams;
use kube::core::Selector;
use serde::Deserialize;
use serde_json::Value;

use super::connection::Connection;
use super::fault::RequestFault;
use super::list::{ListStep, ObjectQuery};
use super::resource::ResourceType;
use crate::cluster::error::cluster_error;
use crate::cluster::target::{ObjectSelection, check_name};

/// Visits a Job, then each Pod that its selector matches.
pub(super) async fn job(
    connection: &Connection,
    name: &str,
    with_pods: bool,
    visit: &mut dyn FnMut(Object<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    check_name(name, "name")?;
    let explain = |fault| connection.explain(fault);
    let job = get_job(connection, name).await?;
    visit(Object::new(connection.parse(&job).map_err(explain)?))?;
    if with_pods {
        let job: Value = serde_json::from_slice(&job).unwrap_or_default();
        let pods = ResourceType::built_in::<Pod>();
        let namespace = Some(connection.namespace.clone());
        let selection = ObjectSelection::Labels(pod_selector(&job)?);
        let query = ObjectQuery::new(connection, &pods, namespace, &selection);
        // A Pod that comes again takes the place of its earlier version.
        let mut on_step = |step: ListStep<'_>| match step {
            ListStep::Object(pod) => visit(pod.clone()),
            ListStep::NextPage | ListStep::StartOver => Ok(()),
        };
        query.list(&mut on_step).await.map_err(explain)?;
    }
    Ok(())
}

async fn get_job(connection: &Connection, name: &str) -> Result<Vec<u8>, Error> {
    let jobs = ResourceType::built_in::<Job>();
    let namespace = Some(connection.namespace.clone());
    let selection = ObjectSelection::Name(name.to_owned());
    let query = ObjectQuery::new(connection, &jobs, namespace, &selection);
    let request = query.collection().get(name, &GetParams::default());
    connection.get(request).await.map_err(|fault| match fault {
        RequestFault::Status { code: 404, .. } => query.not_found(&query.keys[0]),
        fault => connection.explain(fault),
    })
}

fn pod_selector(job: &Value) -> Result<String, Error> {
    if let Ok(selector) = LabelSelector::deserialize(&job["spec"]["selector"])
        && let Ok(selector) = Selector::try_from(selector)
    {
        return Ok(selector.to_string());
    }
    Err(cluster_error("the Job has no valid `spec.selector`"))
}
