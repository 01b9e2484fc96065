//! Lists the objects of one resource that have a name or match a selector.

use kube::api::{ListParams, WatchParams};
use kube::core::Request;

use super::connection::{Connection, Fault};
use super::discovery::{Resource, path_of};
use crate::cli::cluster::error;
use crate::cli::cluster::target::Choice;
use crate::cli::input::{member, text_member};
use crate::document::json::{JsonType, Scanner, string};
use crate::error::{Error, Result};

const PAGE_SIZE: u32 = 500;

pub(super) struct Query<'a> {
    pub(super) connection: &'a Connection,
    resource: &'a Resource,
    choice: &'a Choice,
}

impl<'a> Query<'a> {
    pub(super) fn new(
        connection: &'a Connection,
        resource: &'a Resource,
        choice: &'a Choice,
    ) -> Self {
        Self {
            connection,
            resource,
            choice,
        }
    }

    pub(super) fn has_selector(&self) -> bool {
        matches!(self.choice, Choice::Labels(_))
    }

    pub(super) fn collection(&self) -> Request {
        let Resource {
            api_version,
            plural,
            is_namespaced,
            ..
        } = self.resource;
        let scope = if *is_namespaced {
            format!("/namespaces/{}", self.connection.namespace)
        } else {
            "".into()
        };
        Request::new(format!("{}{scope}/{plural}", path_of(api_version)))
    }

    pub(super) fn watch_params(&self) -> WatchParams {
        match self.choice {
            Choice::Name(name) => WatchParams::default().fields(&format!("metadata.name={name}")),
            Choice::Labels(selector) => WatchParams::default().labels(selector),
        }
    }

    /// Visits each object, and returns the resourceVersion that a watch can go on from.
    pub(super) async fn list(
        &self,
        visit: &mut dyn FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<String, Fault> {
        let WatchParams {
            label_selector,
            field_selector,
            ..
        } = self.watch_params();
        let mut params = ListParams {
            label_selector,
            field_selector,
            ..ListParams::default()
        }
        .limit(PAGE_SIZE);
        loop {
            let page = self.connection.get(self.collection().list(&params)).await?;
            let items = member(&page, "items").filter(|items| matches!(items, [b'[' | b'n', ..]));
            let items = items.ok_or_else(|| Fault::Garbled("it is not a List".to_owned()))?;
            if JsonType::at(items, 0) == JsonType::Array {
                for item in Scanner::new().items(items) {
                    visit(self.typed(item.value)?).map_err(Fault::Fatal)?;
                }
            }
            match metadata(&page, "continue").filter(|token| !token.is_empty()) {
                None => return Ok(metadata(&page, "resourceVersion").unwrap_or_default()),
                same if same == params.continue_token => {
                    return Err(Fault::Garbled("its pages never end".to_owned()));
                }
                next => params.continue_token = next,
            }
        }
    }

    /// The object with `apiVersion` and `kind`, which the items of a built-in List lack.
    pub(super) fn typed(&self, object: &[u8]) -> Result<Vec<u8>, Fault> {
        if metadata(object, "name").is_none() {
            return Err(Fault::Garbled("an object in it has no name".to_owned()));
        }
        let mut json = b"{".to_vec();
        for (key, value) in [
            ("apiVersion", &self.resource.api_version),
            ("kind", &self.resource.kind),
        ] {
            if member(object, key).is_none() {
                json.extend_from_slice(format!("\"{key}\":{},", string::quoted(value)).as_bytes());
            }
        }
        json.extend_from_slice(&object[1..]);
        Ok(json)
    }

    pub(super) fn nothing_found(&self) -> Error {
        let kind = &self.resource.kind;
        let what = match self.choice {
            Choice::Name(name) => format!("there is no {kind} named {name}"),
            Choice::Labels(selector) => format!("no {kind} matches `{selector}`"),
        };
        if !self.resource.is_namespaced {
            return error(what);
        }
        error(format!(
            "{what} in the namespace {}",
            self.connection.namespace
        ))
        .with_help("`-n` picks another namespace, and `--context` another cluster")
    }
}

pub(super) fn metadata(object: &[u8], key: &str) -> Option<String> {
    text_member(member(object, "metadata")?, key).map(Into::into)
}
