//! Sorts the objects of manifests into those to wait for and those to pass over.

use std::collections::{BTreeMap, BTreeSet};

use jobcond::objects::qualified_kind;
use jobcond::text::{abridged, listed};
use jobcond::{Error, ErrorKind};
use serde::Deserialize;
use serde_json::Value;

use crate::cluster::Target;
use crate::input::PlacedObject;
use crate::judge::Reviewer;
use crate::output::Console;

/// Bounds the memory of manifests that never end.
const MOST_OBJECTS: usize = 200_000;

const RULE_HELP: &str = "`--rules FILE` gives a kind a rule";

pub(super) struct Release<'a> {
    reviewer: &'a Reviewer,
    targets: Vec<Target>,
    /// The objects of Kubernetes' own kinds that have no rule.
    inert: Vec<Result<Target, Error>>,
    inert_kinds: BTreeSet<String>,
    /// The other kinds that have no rule, by name, each with its warning.
    unjudged_kinds: BTreeMap<String, String>,
    object_count: usize,
}

impl<'a> Release<'a> {
    pub(super) fn new(reviewer: &'a Reviewer) -> Self {
        Self {
            reviewer,
            targets: Vec::new(),
            inert: Vec::new(),
            inert_kinds: BTreeSet::new(),
            unjudged_kinds: BTreeMap::new(),
            object_count: 0,
        }
    }

    pub(super) fn add(&mut self, object: PlacedObject<'_>) -> Result<(), Error> {
        let object = self.reviewer.with_default_kind(object);
        let in_context = |error: Error| error.with_context(&object.to_string());
        self.object_count += 1;
        if self.object_count > MOST_OBJECTS {
            let message = format!("the manifests have more than {MOST_OBJECTS} objects");
            return Err(in_context(Error::new(ErrorKind::Limit, message)));
        }
        let (Some(group), Some(kind)) = (object.group(), object.kind()) else {
            let message = "an object in a manifest needs an `apiVersion` and a `kind`";
            return Err(in_context(Error::new(ErrorKind::Document, message)));
        };
        let target = target_of(&object, group, kind).map_err(in_context);
        let rules = self.reviewer.judge().rules();
        if rules.get(group, kind).is_some() {
            self.targets.push(target?);
            return Ok(());
        }
        if rules.is_inert(group, kind) {
            self.inert_kinds.insert(abridged(kind, 60).into_owned());
            self.inert.push(target);
        } else if self.reviewer.judge().has_rule_for_any_kind() {
            self.targets.push(target?);
        } else {
            let name = abridged(&qualified_kind(group, kind), 300).into_owned();
            self.unjudged_kinds.entry(name).or_insert_with(|| {
                let no_rule = rules
                    .rule_for(Some(group), Some(kind))
                    .expect_err("the kind has no rule");
                format!(
                    "{}: {}, so its objects are not waited for; {RULE_HELP}",
                    object.place,
                    no_rule.message()
                )
            });
        }
        Ok(())
    }

    /// At least one. Says what is left out that the user may have meant.
    pub(super) fn into_targets(self, console: &mut Console) -> Result<Vec<Target>, Error> {
        for warning in self.unjudged_kinds.values() {
            console.warn(warning);
        }
        let inert_kinds = listed(&Vec::from_iter(self.inert_kinds), "and");
        let inert_kinds = abridged(&inert_kinds, 500);
        if self.reviewer.judge().has_rule_for_any_kind() && !self.inert.is_empty() {
            // The conditions can only be meant for these, as with `--for` on a folder of CRDs.
            if self.targets.is_empty() {
                return self.inert.into_iter().collect();
            }
            console.warn(&format!(
                "the conditions are not tested on {inert_kinds}; {RULE_HELP}"
            ));
        }
        if !self.targets.is_empty() {
            return Ok(self.targets);
        }
        let mut message = "the manifests have nothing to wait for".to_owned();
        if !self.inert.is_empty() && self.unjudged_kinds.is_empty() {
            message += &format!(", only {inert_kinds}");
        }
        Err(Error::new(ErrorKind::NoRule, message)
            .with_help("`jobcond rules` shows the kinds that are waited for"))
    }
}

fn target_of(object: &PlacedObject<'_>, group: &str, kind: &str) -> Result<Target, Error> {
    check_names_are_strings(object)?;
    match object.name() {
        None | Some("") => {
            let kind = abridged(kind, 60);
            let message = format!("this {kind} has no `metadata.name`, so it can't be found");
            Err(Error::new(ErrorKind::Document, message).with_help(
                "with `generateName`, pass on the name that the server gives: \
                `kubectl create -f FILE -o json | jobcond wait -f -`",
            ))
        }
        Some(name) => Target::of_object(group, kind, object.namespace(), name),
    }
}

/// `namespace: 2024` would count as none, and lead to a namesake in the default namespace.
fn check_names_are_strings(object: &PlacedObject<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Named {
        metadata: Names,
    }

    #[derive(Deserialize)]
    struct Names {
        name: Option<Value>,
        namespace: Option<Value>,
    }

    let Ok(Named { metadata }) = serde_json::from_slice(object.document().as_bytes()) else {
        return Ok(());
    };
    for (field, value) in [("name", metadata.name), ("namespace", metadata.namespace)] {
        if value.is_some_and(|value| !value.is_string()) {
            let message = format!("`metadata.{field}` is not a string");
            return Err(Error::new(ErrorKind::Document, message).with_help("put it in quotes"));
        }
    }
    Ok(())
}
