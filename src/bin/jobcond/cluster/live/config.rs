//! Finds the cluster and the credentials where kubectl finds them.

use std::env;
use std::ffi::OsStr;
use std::net::IpAddr;
use std::path::Path;

use http::Uri;
use jobcond::unstable::text::{abridged, listed};
use jobcond::{Error, Limits};
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use crate::cluster::args::{ClusterArgs, is_file};
use crate::cluster::error::cluster_error;
use crate::input::read_text;

pub(super) async fn load(args: &ClusterArgs, limits: &Limits) -> Result<Config, Error> {
    let Some(kubeconfig) = kubeconfig(args, limits)? else {
        // A Pod's own cluster has no contexts, so `--context` must mean another.
        if args.context.is_none()
            && let Ok(config) = Config::incluster()
        {
            return Ok(config);
        }
        return Err(cluster_error("there is no kubeconfig")
            .with_help("pass `--kubeconfig FILE`, or set KUBECONFIG"));
    };
    let options = KubeConfigOptions {
        context: Some(context(args, &kubeconfig)?.to_owned()),
        ..KubeConfigOptions::default()
    };
    let proxied = servers_with_a_proxy(&kubeconfig);
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &options)
        .await
        .map_err(|cause| cluster_error(format!("can't use the kubeconfig: {cause}")))?;
    // kubectl doesn't apply HTTPS_PROXY to a local cluster.
    if is_loopback(&config.cluster_url) && !proxied.contains(&config.cluster_url) {
        config.proxy_url = None;
    }
    Ok(config)
}

/// The name of the context to use, which the kubeconfig must have.
fn context<'a>(args: &'a ClusterArgs, kubeconfig: &'a Kubeconfig) -> Result<&'a str, Error> {
    let known: Vec<_> = kubeconfig
        .contexts
        .iter()
        .map(|context| context.name.as_str())
        .collect();
    let wanted = args
        .context
        .as_deref()
        .or(kubeconfig.current_context.as_deref());
    let error = match wanted {
        None | Some("") => cluster_error("the kubeconfig has no current context"),
        Some(name) if known.contains(&name) => return Ok(name),
        Some(name) => cluster_error(format!("the kubeconfig has no context `{name}`")),
    };
    if known.is_empty() {
        return Err(error);
    }
    let known = listed(&known, "or");
    Err(error.with_help(format!("pass `--context` with {}", abridged(&known, 300))))
}

/// The servers for which the kubeconfig itself names a proxy.
fn servers_with_a_proxy(kubeconfig: &Kubeconfig) -> Vec<Uri> {
    kubeconfig
        .clusters
        .iter()
        .filter_map(|named| named.cluster.as_ref())
        .filter(|cluster| cluster.proxy_url.is_some())
        .filter_map(|cluster| cluster.server.as_ref()?.parse().ok())
        .collect()
}

fn is_loopback(server: &Uri) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

/// A file named by `--kubeconfig` must exist. Of the others, those that exist are merged.
fn kubeconfig(args: &ClusterArgs, limits: &Limits) -> Result<Option<Kubeconfig>, Error> {
    if let Some(path) = &args.kubeconfig {
        return read(path, limits).map(Some);
    }
    if let Some(paths) = env::var_os("KUBECONFIG")
        && !paths.is_empty()
    {
        return merged(&paths, limits).map(Some);
    }
    match env::home_dir().map(|home| home.join(".kube").join("config")) {
        Some(path) if path.exists() => read(&path, limits).map(Some),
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
    read.map_err(|cause| {
        // Further lines would quote the file, which holds credentials.
        let cause = std::error::Error::source(&cause)
            .map_or_else(|| cause.to_string(), ToString::to_string);
        let cause = abridged(cause.lines().next().unwrap_or_default(), 200);
        cluster_error(format!(
            "can't read the kubeconfig {}: {cause}",
            path.display()
        ))
    })
}
