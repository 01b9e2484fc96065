//! The types that the cluster has, and their discovery.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeName {
    pub api_version: String,
    pub plural: String,
}

impl TypeName {
    pub fn of(object: &Value) -> Self {
        Self {
            api_version: object["apiVersion"].as_str().unwrap().to_owned(),
            plural: object["kind"].as_str().unwrap().to_lowercase() + "s",
        }
    }

    fn group_and_version(&self) -> (&str, &str) {
        let name = &self.api_version;
        name.split_once('/').unwrap_or(("", name))
    }

    pub fn is_core(&self) -> bool {
        self.api_version == "v1"
    }

    pub fn is_custom(&self) -> bool {
        let (group, _) = self.group_and_version();
        group.contains('.') && !group.ends_with(".k8s.io")
    }
}

struct Type {
    kind: String,
    is_namespaced: bool,
}

#[derive(Default)]
pub struct Types(BTreeMap<TypeName, Type>);

impl Types {
    pub fn add(&mut self, sample: &Value) {
        let type_ = Type {
            kind: sample["kind"].as_str().unwrap().to_owned(),
            is_namespaced: sample["metadata"]["namespace"].is_string(),
        };
        self.0.insert(TypeName::of(sample), type_);
    }

    pub fn remove(&mut self, name: &TypeName) {
        self.0.remove(name);
    }

    pub fn kind(&self, name: &TypeName) -> Option<&str> {
        self.0.get(name).map(|it| it.kind.as_str())
    }

    /// In the aggregated form.
    pub fn discovery(&self, path: &str) -> Option<Value> {
        let is_core = match path {
            "/api" => true,
            "/apis" => false,
            _ => return None,
        };
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for (name, type_) in self.0.iter().filter(|it| it.0.is_core() == is_core) {
            let resources = versions.entry(name.group_and_version()).or_default();
            resources.push(json!({
                "resource": name.plural,
                "responseKind": {"kind": type_.kind},
                "scope": if type_.is_namespaced { "Namespaced" } else { "Cluster" },
            }));
        }
        let items = versions.into_iter().map(|((group, version), resources)| {
            json!({"metadata": {"name": group}, "versions": [{"version": version, "resources": resources}]})
        });
        Some(json!({"items": Vec::from_iter(items)}))
    }
}
