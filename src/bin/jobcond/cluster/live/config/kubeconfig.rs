//! Reads and merges kubeconfig files, and picks a context.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use jobcond::text::{abridged, listed};
use jobcond::{Error, Limits};
use kube::config::{AuthInfo, Cluster, Context, Kubeconfig};

use super::given;
use super::tidy::tidy;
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

/// Whether the options name something that only a kubeconfig has.
pub(super) fn is_needed(args: &ClusterArgs) -> bool {
    let names = [&args.context, &args.cluster, &args.user];
    names.into_iter().any(|name| given(name).is_some())
}

/// That of `--context` or else the current one, with `--cluster` and `--user` in place of its own.
pub(super) fn choose(kubeconfig: &Kubeconfig, args: &ClusterArgs) -> Result<ChosenContext, Error> {
    let context = context(kubeconfig, args)?;
    let clusters = kubeconfig
        .clusters
        .iter()
        .map(|it| (&*it.name, &it.cluster));
    let cluster = match (given(&args.cluster), given(&args.server)) {
        (Some(name), _) => named("cluster", name, clusters)?,
        (None, Some(_)) => named("cluster", &context.cluster, clusters).unwrap_or_default(),
        (None, None) => named("cluster", &context.cluster, clusters)?,
    };
    let users = kubeconfig
        .auth_infos
        .iter()
        .map(|it| (&*it.name, &it.auth_info));
    let user = match (given(&args.user), given(&context.user)) {
        (Some(name), _) => named("user", name, users)?,
        (None, Some(name)) => named("user", name, users).unwrap_or_default(),
        (None, None) => AuthInfo::default(),
    };
    Ok(ChosenContext {
        cluster,
        user,
        namespace: context.namespace,
    })
}

fn context(kubeconfig: &Kubeconfig, args: &ClusterArgs) -> Result<Context, Error> {
    let contexts = kubeconfig
        .contexts
        .iter()
        .map(|it| (&*it.name, &it.context));
    match given(&args.context).or(given(&kubeconfig.current_context)) {
        Some(name) => named("context", name, contexts),
        None if given(&args.cluster).or(given(&args.server)).is_some() => Ok(Context::default()),
        None => {
            let error = cluster_error("the kubeconfig has no current context");
            Err(with_choices(error, "context", contexts.map(|it| it.0)))
        }
    }
}

/// `what` is also the name of the option that picks one of the `entries`.
fn named<'a, T: Clone + Default + 'a>(
    what: &str,
    name: &str,
    entries: impl Iterator<Item = (&'a str, &'a Option<T>)> + Clone,
) -> Result<T, Error> {
    match entries.clone().find(|(known, _)| *known == name) {
        Some((_, entry)) => Ok(entry.clone().unwrap_or_default()),
        None => {
            let error = cluster_error(format!("the kubeconfig has no {what} `{name}`"));
            Err(with_choices(error, what, entries.map(|it| it.0)))
        }
    }
}

fn with_choices<'a>(error: Error, option: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let names: Vec<_> = names.collect();
    if names.is_empty() {
        return error;
    }
    let names = listed(&names, "or");
    error.with_help(format!("pass `--{option}` with {}", abridged(&names, 300)))
}

/// A file named by `--kubeconfig` must exist. Of the others, those that exist are merged.
pub(super) fn find(args: &ClusterArgs, limits: &Limits) -> Result<Option<Kubeconfig>, Error> {
    if let Some(path) = &args.kubeconfig {
        return read(path, limits).map(Some);
    }
    if let Some(paths) = env::var_os("KUBECONFIG")
        && !paths.is_empty()
    {
        let merged = merged(&paths, limits)?;
        if merged.is_none() && given(&args.server).is_none() {
            // Falling back to a Pod's own cluster could wait on the wrong one.
            let message = format!("KUBECONFIG names no file that exists: {}", paths.display());
            return Err(cluster_error(message));
        }
        return Ok(merged);
    }
    match env::home_dir().map(|home| home.join(".kube").join("config")) {
        Some(path) if path.exists() => {
            // An empty one, as tools leave behind, doesn't hide a Pod's own cluster.
            let kubeconfig = read(&path, limits)?;
            Ok((!kubeconfig.contexts.is_empty() || is_needed(args)).then_some(kubeconfig))
        }
        _ => Ok(None),
    }
}

/// `paths` is the value of KUBECONFIG.
fn merged(paths: &OsStr, limits: &Limits) -> Result<Option<Kubeconfig>, Error> {
    let mut existing = env::split_paths(paths).filter(|path| path.exists());
    let Some(first) = existing.next() else {
        return Ok(None);
    };
    let mut merged = read(&first, limits)?;
    for path in existing {
        merged = merged.merge(read(&path, limits)?).map_err(|cause| {
            cluster_error(format!("can't merge the files in KUBECONFIG: {cause}"))
        })?;
    }
    Ok(Some(merged))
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
    let folder = path.parent().filter(|_| !is_stream);
    tidy(&mut kubeconfig, folder.unwrap_or(Path::new("")));
    Ok(kubeconfig)
}
