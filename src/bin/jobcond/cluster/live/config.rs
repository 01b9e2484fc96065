//! Finds the cluster and the credentials where kubectl finds them.

use std::env;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use http::Uri;
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use crate::cli::cluster::{Args, error, is_file};
use crate::cli::input::read_text;
use crate::error::Result;
use crate::options::Limits;
use crate::text::{abridged, listed};

pub(super) async fn load(args: &Args, limits: &Limits) -> Result<Config> {
    let Some(kubeconfig) = kubeconfig(args, limits)? else {
        return Config::incluster()
            .ok()
            .filter(|_| args.context.is_none())
            .ok_or_else(|| {
                error("there is no kubeconfig")
                    .with_help("pass `--kubeconfig FILE`, or set KUBECONFIG")
            });
    };
    let known: Vec<_> = kubeconfig
        .contexts
        .iter()
        .map(|context| context.name.as_str())
        .collect();
    let context = args
        .context
        .as_ref()
        .or(kubeconfig.current_context.as_ref())
        .filter(|name| !name.is_empty());
    if !context.is_some_and(|name| known.contains(&name.as_str())) {
        let error = error(match context {
            Some(name) => format!("the kubeconfig has no context `{name}`"),
            None => "the kubeconfig has no current context".to_owned(),
        });
        let help = format!(
            "pass `--context` with {}",
            abridged(&listed(&known, "or"), 300)
        );
        return Err(if known.is_empty() {
            error
        } else {
            error.with_help(help)
        });
    }
    let options = KubeConfigOptions {
        context: context.cloned(),
        ..KubeConfigOptions::default()
    };
    let clusters = kubeconfig
        .clusters
        .iter()
        .filter_map(|named| named.cluster.as_ref());
    let proxied: Vec<Uri> = clusters
        .filter(|it| it.proxy_url.is_some())
        .filter_map(|it| it.server.as_ref()?.parse().ok())
        .collect();
    let config = Config::from_custom_kubeconfig(kubeconfig, &options).await;
    let mut config = config.map_err(|cause| error(format!("can't use the kubeconfig: {cause}")))?;
    // kubectl doesn't apply HTTPS_PROXY to a local cluster.
    if is_loopback(&config.cluster_url) && !proxied.contains(&config.cluster_url) {
        config.proxy_url = None;
    }
    Ok(config)
}

fn is_loopback(server: &Uri) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

/// A file named by `--kubeconfig` must exist. Of the others, those that exist are merged.
fn kubeconfig(args: &Args, limits: &Limits) -> Result<Option<Kubeconfig>> {
    if let Some(path) = &args.kubeconfig {
        return read(path, limits).map(Some);
    }
    let from_env = env::var_os("KUBECONFIG").filter(|paths| !paths.is_empty());
    let paths: Vec<PathBuf> = match &from_env {
        Some(paths) => env::split_paths(paths).collect(),
        None => env::home_dir()
            .map(|home| home.join(".kube").join("config"))
            .into_iter()
            .collect(),
    };
    let mut files = paths
        .iter()
        .filter(|path| path.exists())
        .map(|path| read(path, limits));
    let Some(first) = files.next() else {
        // Falling back to a Pod's own cluster could wait on the wrong one.
        return from_env.map_or(Ok(None), |paths| {
            Err(error(format!(
                "KUBECONFIG names no file that exists: {}",
                paths.display()
            )))
        });
    };
    let merge = |merged: Kubeconfig, next: Result<Kubeconfig>| {
        merged
            .merge(next?)
            .map_err(|cause| error(format!("can't merge the files in KUBECONFIG: {cause}")))
    };
    files.try_fold(first?, merge).map(Some)
}

fn read(path: &Path, limits: &Limits) -> Result<Kubeconfig> {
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
        error(format!(
            "can't read the kubeconfig {}: {cause}",
            path.display()
        ))
    })
}
