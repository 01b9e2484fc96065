//! Asks whether one object exists, without reading more than its metadata.

use std::cell::OnceCell;
use std::rc::Rc;

use k8s_openapi::api::core::v1::{ConfigMap, Secret, ServiceAccount};
use kube::api::GetParams;

use super::list::ListStep;
use super::plan;
use super::resource::ResourceType;
use super::session::Session;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::{Namespace, ObjectSelection, ObjectType, Target, check_name};

/// The answer to a request, once it has come.
pub(crate) type Lookup<T> = Rc<OnceCell<T>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NamedObject {
    /// As Kubernetes' messages have it: `secret`, `serviceaccounts`, `priorityclasses.scheduling.k8s.io`.
    pub(crate) type_: String,
    pub(crate) namespace: Option<String>,
    pub(crate) name: String,
}

/// `None` if there is no telling.
pub(super) async fn exists(session: &Session, object: &NamedObject) -> Option<bool> {
    check_name(&object.name, "name").ok()?;
    let connection = &session.connection;
    let target = Target {
        type_: ObjectType::Typed(object.type_.clone()),
        namespace: (object.namespace.clone()).map_or(Namespace::Default, Namespace::Named),
        selection: ObjectSelection::Name(object.name.clone()),
    };
    let mut resource = match object.type_.to_ascii_lowercase().trim_end_matches('s') {
        "secret" => ResourceType::built_in::<Secret>(),
        "configmap" => ResourceType::built_in::<ConfigMap>(),
        "serviceaccount" => ResourceType::built_in::<ServiceAccount>(),
        _ => {
            let mut discovery = session.discovery.lock().await;
            let resolved = discovery.resolve(connection, &target.type_).await;
            // The word may name no type at all, as in `image "x" not found`.
            match resolved {
                Ok(resource) => resource,
                Err(FetchError::NoSuchType(_)) => return Some(false),
                Err(_) => return None,
            }
        }
    };
    resource.is_metadata_only = true;
    let query = plan::query(connection, &target, &resource);
    let request = (query.collection()).get_metadata(&object.name, &GetParams::default());
    match connection.get(request).await {
        Ok(_) => Some(true),
        Err(fault) if fault.is_not_found() => Some(false),
        // A role may grant either verb alone.
        Err(_) => {
            let mut is_listed = false;
            let mut on_step = |step: ListStep<'_>| {
                is_listed |= matches!(step, ListStep::Object(_));
                Ok(())
            };
            query.list(&mut on_step).await.ok()?;
            Some(is_listed)
        }
    }
}
