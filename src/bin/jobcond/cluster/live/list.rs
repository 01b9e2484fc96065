//! Lists the objects of one resource that have given names or match a selector, or all of them.

use std::collections::{BTreeMap, HashSet};

use jobcond::Error;
use jobcond::objects::{self, Object};
use kube::api::{ListParams, WatchParams};
use kube::core::Request;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::connection::{BuiltRequest, Connection};
use super::fault::RequestFault;
use super::resource::ResourceType;
use crate::cluster::error::cluster_error;
use crate::cluster::target::ObjectSelection;

/// For each try at a List. The server forgets a version after some minutes, and with it the pages
/// that are still to come, so the last try asks for all at once, as client-go does.
const PAGE_SIZES: [Option<u32>; 3] = [Some(500), Some(500), None];

pub(super) enum ListStep<'o> {
    Object(&'o Object<'o>),
    NextPage,
    /// What has come so far is void.
    StartOver,
}

pub(super) type Visit<'v> = dyn FnMut(ListStep<'_>) -> Result<(), Error> + 'v;

enum PageEnd {
    Continue(String),
    /// That of the whole List.
    Version(String),
}

/// What tells the objects of one type apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ObjectKey {
    namespace: Option<String>,
    name: String,
}

/// What is kept of an object whose existence is all that counts. Not its annotations, where
/// `kubectl apply` keeps a copy of the whole object, even of a Secret.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct BareMetadata {
    name: Option<String>,
    namespace: Option<String>,
    uid: Option<String>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
    finalizers: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct BareObject {
    metadata: BareMetadata,
}

#[derive(Clone)]
pub(super) struct ObjectQuery<'a> {
    pub(super) connection: &'a Connection,
    pub(super) resource: &'a ResourceType,
    /// `None` for the whole cluster.
    pub(super) namespace: Option<String>,
    /// The objects that it asks for by name; none if it selects them in another way.
    pub(super) keys: Vec<ObjectKey>,
    labels: Option<String>,
    fields: Option<String>,
}

impl<'a> ObjectQuery<'a> {
    pub(super) fn new(
        connection: &'a Connection,
        resource: &'a ResourceType,
        namespace: Option<String>,
        selection: &ObjectSelection,
    ) -> Self {
        let (mut keys, mut labels, mut fields) = (Vec::new(), None, None);
        match selection.clone() {
            ObjectSelection::Name(name) => {
                let namespace = namespace.clone();
                keys.push(ObjectKey { namespace, name });
            }
            ObjectSelection::Labels(selector) => labels = Some(selector),
            ObjectSelection::Fields(selector) => fields = Some(selector),
            ObjectSelection::All => {}
        }
        Self {
            connection,
            resource,
            namespace,
            keys,
            labels,
            fields,
        }
    }

    /// The narrowest query for these objects of the same type.
    pub(super) fn with_keys(&self, keys: Vec<ObjectKey>) -> Self {
        let first = keys.first().and_then(|key| key.namespace.clone());
        let is_common = keys.iter().all(|key| key.namespace == first);
        Self {
            connection: self.connection,
            resource: self.resource,
            namespace: if is_common { first } else { None },
            keys,
            labels: None,
            fields: None,
        }
    }

    /// Whether it has several names. A field selector takes only one, so the server is then asked
    /// for every object of the type.
    pub(super) fn is_shared(&self) -> bool {
        self.keys.len() > 1
    }

    pub(super) fn for_each_namespace(&self) -> Vec<Self> {
        let mut by_namespace: BTreeMap<_, Vec<ObjectKey>> = BTreeMap::new();
        for key in &self.keys {
            let keys = by_namespace.entry(&key.namespace).or_default();
            keys.push(key.clone());
        }
        let groups = by_namespace.into_values();
        groups.map(|keys| self.with_keys(keys)).collect()
    }

    /// The parts of a shared query: one for each namespace if it has several, else for each name.
    pub(super) fn split(&self) -> Vec<Self> {
        let parts = self.for_each_namespace();
        if parts.len() > 1 {
            return parts;
        }
        let keys = self.keys.iter();
        keys.map(|key| self.with_keys(vec![key.clone()])).collect()
    }

    pub(super) fn key_of(&self, object: &Object<'_>) -> ObjectKey {
        let namespace = self.namespace.as_deref().or(object.namespace());
        ObjectKey {
            namespace: namespace.map(String::from),
            name: object.name().unwrap_or_default().to_owned(),
        }
    }

    /// As in `Job train`, or `Job research/train` outside the namespace that was chosen.
    pub(super) fn describe(&self, key: &ObjectKey) -> String {
        let (kind, name) = (&self.resource.kind, &key.name);
        match &key.namespace {
            Some(other) if *other != self.connection.namespace => format!("{kind} {other}/{name}"),
            _ => format!("{kind} {name}"),
        }
    }

    /// What it means when an object is no longer among the results.
    pub(super) fn deletion(&self) -> &'static str {
        match self.labels {
            None => "was deleted",
            Some(_) => "was deleted, or lost the labels,",
        }
    }

    pub(super) fn collection(&self) -> Request {
        Request::new(self.resource.collection_path(self.namespace.as_deref()))
    }

    /// Asks for the changes after `version`, for so many seconds.
    pub(super) fn watch_request(&self, version: &str, seconds: u32) -> BuiltRequest {
        let params = self.watch_params().timeout(seconds);
        if self.resource.is_metadata_only {
            self.collection().watch_metadata(&params, version)
        } else {
            self.collection().watch(&params, version)
        }
    }

    fn list_request(&self, params: &ListParams) -> BuiltRequest {
        if self.resource.is_metadata_only {
            self.collection().list_metadata(params)
        } else {
            self.collection().list(params)
        }
    }

    fn watch_params(&self) -> WatchParams {
        let params = WatchParams::default();
        match (&self.labels, &self.fields, &self.keys[..]) {
            (Some(selector), _, _) => params.labels(selector),
            (_, Some(selector), _) => params.fields(selector),
            (_, _, [key]) => params.fields(&format!("metadata.name={}", escaped(&key.name))),
            _ => params,
        }
    }

    fn list_params(&self, limit: Option<u32>) -> ListParams {
        let watch = self.watch_params();
        ListParams {
            label_selector: watch.label_selector,
            field_selector: watch.field_selector,
            limit,
            ..ListParams::default()
        }
    }

    /// Visits each object, and returns the resourceVersion that a watch can go on from.
    pub(super) async fn list(&self, visit: &mut Visit<'_>) -> Result<String, RequestFault> {
        let mut page_sizes = PAGE_SIZES.into_iter();
        let mut params = self.list_params(page_sizes.next().flatten());
        loop {
            let token = match self.read_page(&params, visit).await {
                Ok(PageEnd::Version(version)) => return Ok(version),
                Ok(PageEnd::Continue(token)) => token,
                Err(fault @ RequestFault::Status { code: 410, .. })
                    if params.continue_token.is_some() =>
                {
                    params = self.list_params(page_sizes.next().ok_or(fault)?);
                    visit(ListStep::StartOver).map_err(RequestFault::Fatal)?;
                    continue;
                }
                Err(fault) => return Err(fault),
            };
            if params.continue_token.as_ref() == Some(&token) {
                return Err(RequestFault::Garbled("its pages never end".to_owned()));
            }
            params.continue_token = Some(token);
            visit(ListStep::NextPage).map_err(RequestFault::Fatal)?;
        }
    }

    async fn read_page(
        &self,
        params: &ListParams,
        visit: &mut Visit<'_>,
    ) -> Result<PageEnd, RequestFault> {
        let ResourceType {
            api_version, kind, ..
        } = self.resource;
        let body = self.connection.get(self.list_request(params)).await?;
        let items = objects::open(&self.connection.parse(&body)?);
        let page = items
            .lists()
            .next()
            .ok_or_else(|| RequestFault::Garbled("it is not a List".to_owned()))?;
        let wanted: HashSet<&ObjectKey> = self.keys.iter().collect();
        for item in items {
            let item = item.map_err(|error| RequestFault::Garbled(error.message().to_owned()))?;
            check_has_name(&item)?;
            if wanted.is_empty() || wanted.contains(&self.key_of(&item)) {
                let item = item.with_default_type(api_version, kind);
                visit(ListStep::Object(&item)).map_err(RequestFault::Fatal)?;
            }
        }
        Ok(match page.continue_token() {
            Some(token) => PageEnd::Continue(token.into_owned()),
            None => PageEnd::Version(page.resource_version().unwrap_or_default().into_owned()),
        })
    }

    /// The JSON of an object that has a name, with `apiVersion` and `kind`. The items of a built-in
    /// List lack those, and a condition may read them.
    pub(super) fn typed_json(&self, object: &Object<'_>) -> Vec<u8> {
        let document = *object.document();
        if self.resource.is_metadata_only {
            return match serde_json::from_slice::<BareObject>(document.as_bytes()) {
                Ok(bare) => self.json_with(&bare.metadata),
                Err(_) => self.json_naming(&self.key_of(object)),
            };
        }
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

    /// An object that has nothing but its type and its name.
    pub(super) fn json_naming(&self, key: &ObjectKey) -> Vec<u8> {
        self.json_with(&BareMetadata {
            name: Some(key.name.clone()),
            namespace: key.namespace.clone(),
            ..BareMetadata::default()
        })
    }

    fn json_with(&self, metadata: &BareMetadata) -> Vec<u8> {
        let (version, kind) = (&self.resource.api_version, &self.resource.kind);
        let object = json!({"apiVersion": version, "kind": kind, "metadata": metadata});
        object.to_string().into_bytes()
    }

    pub(super) fn not_found(&self, key: &ObjectKey) -> Error {
        let what = format!("there is no {} named {}", self.resource.kind, key.name);
        self.absence(what, key.namespace.as_deref())
    }

    pub(super) fn no_match(&self) -> Error {
        let kind = &self.resource.kind;
        let what = match &self.labels {
            Some(selector) => format!("no {kind} matches `{selector}`"),
            None => format!("there is no {kind}"),
        };
        self.absence(what, self.namespace.as_deref())
    }

    fn absence(&self, what: String, namespace: Option<&str>) -> Error {
        match namespace {
            Some(namespace) if namespace == self.connection.namespace => {
                cluster_error(format!("{what} in the namespace {namespace}"))
                    .with_help("`-n` picks another namespace, and `--context` another cluster")
            }
            Some(namespace) => cluster_error(format!("{what} in the namespace {namespace}")),
            None if self.resource.is_namespaced => {
                cluster_error(format!("{what} in any namespace"))
            }
            None => cluster_error(what),
        }
    }
}

/// As a value in a field selector.
fn escaped(name: &str) -> String {
    name.replace('\\', r"\\")
        .replace(',', r"\,")
        .replace('=', r"\=")
}

/// An API server gives no object without a name.
pub(super) fn check_has_name(object: &Object<'_>) -> Result<(), RequestFault> {
    match object.name() {
        Some(_) => Ok(()),
        None => Err(RequestFault::Garbled(
            "an object in it has no name".to_owned(),
        )),
    }
}
