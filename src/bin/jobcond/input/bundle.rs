//! Tells the objects in a folder from all else that a dump or a support bundle holds.
//!
//! What is plainly something else is passed over in silence. What may have been a workload is not.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jobcond::objects::Object;
use jobcond::{Document, Error, ErrorKind, Program};

use super::encoding::open_text;
use super::folder::{self, Depth, Exclusions, has_extension, is_yaml_or_json};
use super::source::unreadable;
use crate::cluster::is_known_type;
use crate::record::name::{LEDGER, WorkloadKey};

const JSON_LINES: [&str; 2] = ["jsonl", "ndjson"];
const ARCHIVES: [&str; 3] = ["tar", "tgz", "zip"];
const COMPRESSED: [&str; 4] = ["gz", "bz2", "xz", "zst"];

/// Where a support bundle of Troubleshoot has a file or a folder for each type. Older ones state no kinds.
const RESOURCES_FOLDER: &str = "cluster-resources";
const RESOURCES: [(&str, ObjectType); 10] = [
    ("cronjobs", ("batch/v1", "CronJob")),
    ("daemonsets", ("apps/v1", "DaemonSet")),
    ("deployments", ("apps/v1", "Deployment")),
    ("events", EVENT),
    ("jobs", ("batch/v1", "Job")),
    ("nodes", ("v1", "Node")),
    ("pods", POD),
    ("pvcs", ("v1", "PersistentVolumeClaim")),
    ("replicasets", ("apps/v1", "ReplicaSet")),
    ("statefulsets", ("apps/v1", "StatefulSet")),
];
const EVENT: ObjectType = ("v1", "Event");
const POD: ObjectType = ("v1", "Pod");

/// An `apiVersion` and a `kind`.
type ObjectType = (&'static str, &'static str);

/// Every object has one of these near its start.
const KEYS_OF_OBJECTS: [&str; 4] = ["apiVersion", "api_version", "kind", "metadata"];
const START_OF_FILE: u64 = 64 << 10;

pub(super) enum Entry {
    File(PathBuf),
    /// A folder that `--record` has written to, or would have.
    Records,
    /// Says what is not read, although it may hold objects.
    LeftOut(String),
    Unreadable(Error),
}

/// What is worth reading or telling of, at any depth.
pub(super) fn entries(root: &Path) -> Vec<Entry> {
    let exclusions = Exclusions::none();
    let paths = folder::walk(root, Depth::Any, &exclusions);
    let entries = paths.filter_map(|path| match path {
        Ok(path) => entry(path, root),
        Err(error) => Some(Entry::Unreadable(error)),
    });
    entries.collect()
}

fn entry(path: PathBuf, root: &Path) -> Option<Entry> {
    let left_out = |why: &str| Some(Entry::LeftOut(format!("{} {why}", path.display())));
    if path.is_dir() {
        let is_inside = || {
            Some(
                path.canonicalize()
                    .ok()?
                    .starts_with(root.canonicalize().ok()?),
            )
        };
        if path.is_symlink() && is_inside() != Some(true) {
            return left_out("is a link to a folder elsewhere, so it is not read");
        }
        return path.join(LEDGER).is_file().then_some(Entry::Records);
    }
    if is_packed(&path) {
        return left_out("is not read; unpack it if it holds objects");
    }
    if !has_documents(&path) {
        return None;
    }
    let failed_type = resource_name(&path).and_then(|name| name.strip_suffix("-errors"));
    if let Some((_, kind)) = failed_type.and_then(type_of_resource) {
        return left_out(&format!("says that not every {kind} could be collected"));
    }
    match path.metadata() {
        Ok(target) if target.is_file() => Some(Entry::File(path)),
        // Opening a pipe would wait for its writer.
        Ok(_) => left_out("is no regular file, so it is not read"),
        // A writer has just replaced or removed it, which is dealt with when it is opened.
        Err(_) if is_named_as_record(&path) && !path.is_symlink() => Some(Entry::File(path)),
        Err(error) => {
            let name = path.display().to_string();
            Some(Entry::Unreadable(unreadable(&name, &error)))
        }
    }
}

pub(super) fn is_named_as_record(path: &Path) -> bool {
    WorkloadKey::in_name(path).is_some()
}

fn has_documents(path: &Path) -> bool {
    is_yaml_or_json(path) || has_extension(path, &JSON_LINES)
}

/// A compressed log is only a log.
fn is_packed(path: &Path) -> bool {
    let inner = path.with_extension("");
    has_extension(path, &ARCHIVES)
        || (has_extension(path, &COMPRESSED)
            && (has_documents(&inner) || has_extension(&inner, &ARCHIVES)))
}

/// `jobs`, for `cluster-resources/jobs.json` or `cluster-resources/jobs/prod.json`.
fn resource_name(path: &Path) -> Option<&str> {
    let is_resource = |it: &&Path| it.parent().is_some_and(|it| it.ends_with(RESOURCES_FOLDER));
    let resource = path.ancestors().take(2).find(is_resource)?;
    resource.file_stem()?.to_str()
}

fn type_of_resource(name: &str) -> Option<ObjectType> {
    let found = RESOURCES.iter().find(|(known, _)| *known == name);
    found.map(|(_, type_)| *type_)
}

/// A file that nobody named, so that it may hold anything.
#[derive(Debug)]
pub(super) struct FoundFile {
    pub(super) path: PathBuf,
}

impl FoundFile {
    /// `None` if it is other data. One that states no kind gets that of its place or its shape, if
    /// those tell. Otherwise it is kept if it may be a workload, and so gets an error or `--kind`.
    pub(super) fn object<'a>(&self, object: Object<'a>) -> Option<Object<'a>> {
        static TESTS: LazyLock<[Program; 4]> = LazyLock::new(|| {
            [
                "exists(metadata) || exists(status) || exists(involvedObject ?? regarding)",
                "exists(involvedObject.kind ?? involved_object.kind)",
                "exists(spec.containers.0.image)",
                r#"status.@keys.0 % "*" || exists(spec.template)"#,
            ]
            .map(|test| Program::compile(test).expect("these are valid"))
        });
        let [is_more_than_settings, is_event, is_pod, may_be_workload] = &*TESTS;
        let document = *object.document();
        let holds = |test: &Program| {
            test.eval(&document)
                .is_ok_and(|it| it.as_bool() == Some(true))
        };

        match (object.api_version(), object.kind(), object.name()) {
            (Some(_), Some(_), Some(_)) => return Some(object),
            (Some(_), Some(_), None) => return holds(is_more_than_settings).then_some(object),
            (_, Some(_), None) => return holds(may_be_workload).then_some(object),
            (_, None, None) => return None,
            (_, _, Some(_)) => {}
        }
        let (api_version, kind) = match resource_name(&self.path) {
            // The bundle's other types are no workloads.
            Some(name) if object.kind().is_none() => type_of_resource(name)?,
            _ if holds(is_event) => EVENT,
            _ if holds(is_pod) && object.kind().is_none_or(|kind| kind == POD.1) => POD,
            _ => return holds(may_be_workload).then_some(object),
        };
        Some(object.with_default_type(api_version, kind))
    }

    /// Whether a file that can't be read to its end may have held objects, by its name or its start.
    pub(super) fn may_have_held_objects(&self, fault: &Error) -> bool {
        let is_type =
            |name: Option<&OsStr>| name.and_then(OsStr::to_str).is_some_and(is_known_type);
        if fault.kind() == ErrorKind::Io
            || is_named_as_record(&self.path)
            || is_type(self.path.file_stem())
            || is_type(self.path.parent().and_then(Path::file_name))
        {
            return true;
        }
        let mut start = Vec::new();
        let read =
            open_text(&self.path).and_then(|it| it.take(START_OF_FILE).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let has_key =
            |key| start.contains(&format!("{key}:")) || start.contains(&format!("\"{key}\""));
        read.is_err() || KEYS_OF_OBJECTS.iter().any(has_key)
    }
}

/// Whether what is no object in this document is a fault, as in a List, and not just other data.
pub(super) fn is_of_objects(document: &Document<'_>) -> bool {
    String::from_utf8_lossy(document.as_bytes()).contains("\"apiVersion\"")
}

pub(super) fn no_objects(root: &Path) -> Error {
    Error::new(
        ErrorKind::Document,
        "there is no Kubernetes object in this folder",
    )
    .with_origin(root.display().to_string())
    .with_help(
        "its `.json`, `.jsonl` and `.yaml` files are read, at any depth, but for hidden ones",
    )
}
