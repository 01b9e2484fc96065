//! Lists the objects of one resource that have given names or match a selector.

use std::collections::HashSet;

use jobcond::Error;
use jobcond::objects::{List, Object};
use kube::api::{ListParams, WatchParams};
use kube::core::Request;
use serde_json::json;

use super::connection::Connection;
use super::fault::RequestFault;
use super::resource::ResourceType;
use crate::cluster::error::cluster_error;
use crate::cluster::target::ObjectSelection;

const PAGE_SIZE: u32 = 500;

#[derive(Clone)]
pub(super) struct ObjectQuery<'a> {
    pub(super) connection: &'a Connection,
    resource: &'a ResourceType,
    pub(super) selection: ObjectSelection,
}

impl<'a> ObjectQuery<'a> {
    pub(super) fn new(
        connection: &'a Connection,
        resource: &'a ResourceType,
        selection: ObjectSelection,
    ) -> Self {
        Self {
            connection,
            resource,
            selection,
        }
    }

    pub(super) fn narrowed_to(&self, name: String) -> Self {
        let selection = ObjectSelection::Names(vec![name]);
        Self::new(self.connection, self.resource, selection)
    }

    /// Whether it has several names. A field selector takes only one, so the server is then asked
    /// for every object of the type.
    pub(super) fn is_shared(&self) -> bool {
        matches!(&self.selection, ObjectSelection::Names(names) if names.len() > 1)
    }

    /// What it means when an object is no longer among the results.
    pub(super) fn deletion(&self) -> &'static str {
        match self.selection {
            ObjectSelection::Names(_) => "was deleted",
            ObjectSelection::Labels(_) => "was deleted, or lost the labels,",
        }
    }

    pub(super) fn collection(&self) -> Request {
        Request::new(self.resource.collection_path(&self.connection.namespace))
    }

    pub(super) fn watch_params(&self) -> WatchParams {
        match &self.selection {
            ObjectSelection::Names(names) => match &names[..] {
                [name] => WatchParams::default().fields(&format!("metadata.name={name}")),
                _ => WatchParams::default(),
            },
            ObjectSelection::Labels(selector) => WatchParams::default().labels(selector),
        }
    }

    fn list_params(&self) -> ListParams {
        let watch = self.watch_params();
        ListParams {
            label_selector: watch.label_selector,
            field_selector: watch.field_selector,
            limit: Some(PAGE_SIZE),
            ..ListParams::default()
        }
    }

    /// Visits each object, and returns the resourceVersion that a watch can go on from.
    pub(super) async fn list(
        &self,
        visit: &mut dyn FnMut(Object<'_>) -> Result<(), Error>,
    ) -> Result<String, RequestFault> {
        let ResourceType {
            api_version, kind, ..
        } = self.resource;
        let wanted: Option<HashSet<&str>> = match &self.selection {
            ObjectSelection::Names(names) => Some(names.iter().map(String::as_str).collect()),
            ObjectSelection::Labels(_) => None,
        };
        let mut params = self.list_params();
        loop {
            let body = self.connection.get(self.collection().list(&params)).await?;
            let page = List::new(self.connection.parse(&body)?)
                .ok_or_else(|| RequestFault::Garbled("it is not a List".to_owned()))?;
            for item in page.items() {
                let name = name_of(&item)?;
                if wanted.as_ref().is_some_and(|wanted| !wanted.contains(name)) {
                    continue;
                }
                visit(item.with_default_type(api_version, kind)).map_err(RequestFault::Fatal)?;
            }
            let Some(token) = page.continue_token() else {
                return Ok(page.resource_version().unwrap_or_default().into_owned());
            };
            if params.continue_token.as_deref() == Some(&token) {
                return Err(RequestFault::Garbled("its pages never end".to_owned()));
            }
            params.continue_token = Some(token.into_owned());
        }
    }

    /// The JSON of an object that has a name, with `apiVersion` and `kind`. The items of a built-in
    /// List lack those, and a condition may read them.
    pub(super) fn typed_json(&self, object: &Object<'_>) -> Vec<u8> {
        let document = *object.document();
        // Without what it took from its List.
        let own = Object::new(document);
        let mut head = "{".to_owned();
        if own.api_version().is_none() {
            head += &format!("\"apiVersion\":{},", json!(self.resource.api_version));
        }
        if own.kind().is_none() {
            head += &format!("\"kind\":{},", json!(self.resource.kind));
        }
        let after_brace = &document.as_bytes()[1..];
        [head.as_bytes(), after_brace].concat()
    }

    pub(super) fn not_found(&self, name: &str) -> Error {
        self.absence(format!("there is no {} named {name}", self.resource.kind))
    }

    pub(super) fn no_match(&self, selector: &str) -> Error {
        self.absence(format!("no {} matches `{selector}`", self.resource.kind))
    }

    fn absence(&self, what: String) -> Error {
        if !self.resource.is_namespaced {
            return cluster_error(what);
        }
        cluster_error(format!(
            "{what} in the namespace {}",
            self.connection.namespace
        ))
        .with_help("`-n` picks another namespace, and `--context` another cluster")
    }
}

/// An API server gives no object without a name.
pub(super) fn name_of<'o>(object: &'o Object<'_>) -> Result<&'o str, RequestFault> {
    object
        .name()
        .ok_or_else(|| RequestFault::Garbled("an object in it has no name".to_owned()))
}
