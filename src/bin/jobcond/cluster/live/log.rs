//! Reads the end of a container's log.

use jobcond::Error;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;
use kube::core::Request;

use super::connection::Connection;
use super::resource::ResourceType;
use crate::cluster::log_request::LogRequest;
use crate::cluster::target::check_name;

/// A line can be of any length.
const MOST_BYTES: i64 = 4 << 20;

pub(super) async fn read(connection: &Connection, request: &LogRequest) -> Result<String, Error> {
    check_name(&request.namespace, "namespace")?;
    check_name(&request.pod, "name")?;
    let params = LogParams {
        container: Some(request.container.clone()),
        previous: request.is_previous,
        tail_lines: Some(request.lines.into()),
        limit_bytes: Some(MOST_BYTES),
        ..LogParams::default()
    };
    let pods = ResourceType::built_in::<Pod>().collection_path(Some(&request.namespace));
    let body = connection.get(Request::new(pods).logs(&request.pod, &params));
    let body = body.await.map_err(|fault| connection.explain(fault))?;
    Ok(String::from_utf8_lossy(&body).into_owned())
}
