//! Finds the cluster, the user and the namespace where kubectl finds them.
//!
//! kube reads the files, but the `Config` is put together here: kube's own loader fails on a
//! NO_PROXY that kubectl accepts, and lets that variable override the kubeconfig's `proxy-url`.

mod kubeconfig;
mod pod;
mod proxy;

use std::env;

use http::Uri;
use jobcond::{Error, Limits};
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster};

use crate::cluster::args::ClusterArgs;
use crate::cluster::error::cluster_error;
use kubeconfig::ChosenContext;
use pod::OwnPod;

pub(super) fn load(args: &ClusterArgs, limits: &Limits) -> Result<Config, Error> {
    let pod = OwnPod::find(pod::SERVICE_ACCOUNT.as_ref(), variable);
    let (mut config, namespace) = match (kubeconfig::find(args, limits)?, &pod) {
        (Some(kubeconfig), _) => {
            let mut context = kubeconfig::choose(&kubeconfig, args.context.as_deref())?;
            let namespace = context.namespace.take();
            (of_context(context)?, namespace)
        }
        // A Pod's own cluster has no contexts, so `--context` must mean another.
        (None, Some(pod)) if args.context.is_none() => (of_pod(pod)?, None),
        (None, _) => {
            return Err(cluster_error("there is no kubeconfig")
                .with_help("pass `--kubeconfig FILE`, or set KUBECONFIG"));
        }
    };
    let namespaces = [
        args.namespace.clone(),
        namespace,
        pod.and_then(|pod| pod.namespace),
    ];
    if let Some(namespace) = namespaces.into_iter().find_map(non_empty) {
        config.default_namespace = namespace;
    }
    Ok(config)
}

/// To kubectl, an empty setting is as good as none.
fn non_empty(setting: Option<String>) -> Option<String> {
    setting.filter(|text| !text.is_empty())
}

fn variable(name: &str) -> Option<String> {
    non_empty(env::var(name).ok())
}

fn of_context(context: ChosenContext) -> Result<Config, Error> {
    let ChosenContext {
        mut cluster,
        mut user,
        ..
    } = context;
    if let Some(server) = &cluster.server
        && !server.contains("://")
    {
        let has_certificate = cluster.certificate_authority.is_some()
            || cluster.certificate_authority_data.is_some()
            || user.client_certificate.is_some()
            || user.client_certificate_data.is_some();
        if has_certificate {
            cluster.server = Some(format!("https://{server}"));
        } else {
            // Nobody asked for the credentials to go out in the clear, and kubectl sends none.
            cluster.server = Some(format!("http://{server}"));
            user = AuthInfo::default();
        }
    }
    let mut config = direct(&cluster, user)?;
    config.proxy_url = proxy::choose(cluster.proxy_url, &config.cluster_url, variable)?;
    Ok(config)
}

fn of_pod(pod: &OwnPod) -> Result<Config, Error> {
    let cluster = Cluster {
        server: Some(pod.server.clone()),
        certificate_authority: Some(pod.authority_file.display().to_string()),
        ..Cluster::default()
    };
    let user = AuthInfo {
        token_file: Some(pod.token_file.display().to_string()),
        ..AuthInfo::default()
    };
    let mut config = direct(&cluster, user)?;
    // With this, kube follows a rotation of the authority.
    config.root_cert_file = Some(pod.authority_file.clone());
    Ok(config)
}

/// All but the proxy and the namespace.
fn direct(cluster: &Cluster, mut user: AuthInfo) -> Result<Config, Error> {
    let mut config = Config::new(server_url(cluster)?);
    // This form has the authority's certificates, whether from a file or from base64.
    let loaded = ExecAuthCluster::try_from(cluster).map_err(unusable)?;
    if let Some(authority) = &loaded.certificate_authority_data {
        let blocks = pem::parse_many(authority)
            .map_err(|cause| unusable(format!("its certificate authority is not PEM: {cause}")))?;
        let certificates = blocks.into_iter().filter(|it| it.tag() == "CERTIFICATE");
        config.root_cert = Some(certificates.map(pem::Pem::into_contents).collect());
    }
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.tls_server_name = non_empty(cluster.tls_server_name.clone());
    if let Some(plugin) = &mut user.exec
        && plugin.provide_cluster_info
    {
        plugin.cluster = Some(loaded);
    }
    config.auth_info = user;
    // Its long series of retries would hide the server's own words behind a timeout.
    config.default_retry = false;
    Ok(config)
}

/// The text is not quoted in an error, as it may hold a password.
fn server_url(cluster: &Cluster) -> Result<Uri, Error> {
    let server = cluster.server.as_deref().unwrap_or_default();
    match server.parse::<Uri>() {
        Ok(url) if matches!(url.scheme_str(), Some("http" | "https")) => Ok(url),
        _ => Err(unusable("its `server` is not an HTTP or HTTPS address")
            .with_help("write it as `https://HOST:PORT`")),
    }
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    cluster_error(format!("can't use the kubeconfig: {cause}"))
}
