//! Reads and merges kubeconfig files, and picks a context.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use jobcond::text::{abridged, listed};
use jobcond::{Error, Limits};
use kube::config::{AuthInfo, Cluster, Kubeconfig};

use super::{non_empty, unusable};
use crate::cluster::args::ClusterArgs;
use crate::cluster::error::cluster_error;
use crate::cluster::origin::is_file;
use crate::input::read_text;

/// What a context names.
pub(super) struct ChosenContext {
    pub(super) cluster: Cluster,
    pub(super) user: AuthInfo,
    pub(super) namespace: Option<String>,
}

/// The context of this name, or else the current one.
pub(super) fn choose(kubeconfig: &Kubeconfig, name: Option<&str>) -> Result<ChosenContext, Error> {
    let name = name
        .filter(|name| !name.is_empty())
        .or(kubeconfig.current_context.as_deref());
    let context = kubeconfig
        .contexts
        .iter()
        .find(|named| Some(named.name.as_str()) == name)
        .and_then(|named| named.context.as_ref())
        .ok_or_else(|| no_context(kubeconfig, name))?;
    let cluster = kubeconfig
        .clusters
        .iter()
        .find(|named| named.name == context.cluster)
        .and_then(|named| named.cluster.clone())
        .ok_or_else(|| unusable(format!("it has no cluster `{}`", context.cluster)))?;
    let user = kubeconfig
        .auth_infos
        .iter()
        .find(|named| Some(&named.name) == context.user.as_ref())
        .and_then(|named| named.auth_info.clone());
    Ok(ChosenContext {
        cluster,
        user: user.unwrap_or_default(),
        namespace: context.namespace.clone(),
    })
}

fn no_context(kubeconfig: &Kubeconfig, wanted: Option<&str>) -> Error {
    let error = match wanted {
        None => cluster_error("the kubeconfig has no current context"),
        Some(name) => cluster_error(format!("the kubeconfig has no context `{name}`")),
    };
    let known: Vec<_> = kubeconfig
        .contexts
        .iter()
        .map(|context| context.name.as_str())
        .collect();
    if known.is_empty() {
        return error;
    }
    let known = listed(&known, "or");
    error.with_help(format!("pass `--context` with {}", abridged(&known, 300)))
}

/// A file named by `--kubeconfig` must exist. Of the others, those that exist are merged.
pub(super) fn find(args: &ClusterArgs, limits: &Limits) -> Result<Option<Kubeconfig>, Error> {
    if let Some(path) = &args.kubeconfig {
        return read(path, limits).map(Some);
    }
    if let Some(paths) = env::var_os("KUBECONFIG")
        && !paths.is_empty()
    {
        return merged(&paths, limits).map(Some);
    }
    match env::home_dir().map(|home| home.join(".kube").join("config")) {
        Some(path) if path.exists() => {
            // An empty one, as tools leave behind, doesn't hide a Pod's own cluster.
            let kubeconfig = read(&path, limits)?;
            Ok((!kubeconfig.contexts.is_empty()).then_some(kubeconfig))
        }
        _ => Ok(None),
    }
}

/// `paths` is the value of KUBECONFIG.
fn merged(paths: &OsStr, limits: &Limits) -> Result<Kubeconfig, Error> {
    let mut existing = env::split_paths(paths).filter(|path| path.exists());
    let Some(first) = existing.next() else {
        // Falling back to a Pod's own cluster could wait on the wrong one.
        let message = format!("KUBECONFIG names no file that exists: {}", paths.display());
        return Err(cluster_error(message));
    };
    let mut merged = read(&first, limits)?;
    for path in existing {
        merged = merged.merge(read(&path, limits)?).map_err(|cause| {
            cluster_error(format!("can't merge the files in KUBECONFIG: {cause}"))
        })?;
    }
    Ok(merged)
}

fn read(path: &Path, limits: &Limits) -> Result<Kubeconfig, Error> {
    // Only a file has a folder for its relative paths, and only a pipe or a device can be endless.
    let is_stream = is_file(path) && !path.is_file();
    let read = if is_stream {
        Kubeconfig::from_yaml(&read_text(path, limits)?)
    } else {
        Kubeconfig::read_from(path)
    };
    let mut kubeconfig = read.map_err(|cause| {
        // Further lines would quote the file, which holds credentials.
        let cause = std::error::Error::source(&cause)
            .map_or_else(|| cause.to_string(), ToString::to_string);
        let cause = abridged(cause.lines().next().unwrap_or_default(), 200);
        cluster_error(format!(
            "can't read the kubeconfig {}: {cause}",
            path.display()
        ))
    })?;
    // kubectl writes `current-context: ""`, which must not hide that of a later file.
    kubeconfig.current_context = non_empty(kubeconfig.current_context);
    Ok(kubeconfig)
}
