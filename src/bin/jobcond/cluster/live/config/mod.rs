//! Finds the cluster, the user and the namespace where kubectl finds them.
//!
//! kube reads the files, but the `Config` is put together here: kube's own loader fails on a
//! NO_PROXY that kubectl accepts, and lets that variable override the kubeconfig's `proxy-url`.

mod flags;
mod kubeconfig;
mod pod;
mod proxy;
mod tidy;

use std::env;
use std::env::consts::{ARCH, OS};

use http::header::{ACCEPT_ENCODING, USER_AGENT};
use http::{HeaderName, HeaderValue, Uri};
use jobcond::{Error, Limits};
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig};

use super::transport::{authorities_in, http_url, is_https};
use crate::cluster::args::ClusterArgs;
use crate::cluster::error::cluster_error;
use kubeconfig::ChosenContext;
use pod::OwnPod;

pub(super) fn load(args: &ClusterArgs, limits: &Limits) -> Result<Config, Error> {
    let pod = OwnPod::find(pod::SERVICE_ACCOUNT.as_ref(), variable);
    let (mut config, namespace) = match (kubeconfig::find(args, limits)?, &pod) {
        (Some(kubeconfig), _) => of_kubeconfig(&kubeconfig, args)?,
        // A Pod's own token is not for a server that the command line names.
        (None, _) if given(&args.server).is_some() => of_kubeconfig(&Kubeconfig::default(), args)?,
        (None, Some(pod)) if !kubeconfig::is_needed(args) => (of_pod(pod, args)?, None),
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

fn given(option: &Option<String>) -> Option<&str> {
    option.as_deref().filter(|text| !text.is_empty())
}

fn variable(name: &str) -> Option<String> {
    non_empty(env::var(name).ok())
}

/// Also gives the context's namespace.
fn of_kubeconfig(
    kubeconfig: &Kubeconfig,
    args: &ClusterArgs,
) -> Result<(Config, Option<String>), Error> {
    let ChosenContext {
        cluster,
        user,
        namespace,
    } = kubeconfig::choose(kubeconfig, args)?;
    let proxy_url = cluster.proxy_url.clone();
    let mut config = direct(cluster, user, args)?;
    config.proxy_url = proxy::choose(proxy_url, &config.cluster_url, variable)?;
    Ok((config, namespace))
}

fn of_pod(pod: &OwnPod, args: &ClusterArgs) -> Result<Config, Error> {
    let cluster = Cluster {
        server: Some(pod.server.clone()),
        certificate_authority: Some(pod.authority_file.display().to_string()),
        ..Cluster::default()
    };
    let user = AuthInfo {
        token_file: Some(pod.token_file.display().to_string()),
        ..AuthInfo::default()
    };
    let mut config = direct(cluster, user, args)?;
    if config.root_cert.is_some() && given(&args.certificate_authority).is_none() {
        config.root_cert_file = Some(pod.authority_file.clone());
    }
    Ok(config)
}

/// All but the proxy and the namespace.
fn direct(mut cluster: Cluster, mut user: AuthInfo, args: &ClusterArgs) -> Result<Config, Error> {
    let has_certificate = has_authority(&cluster)
        || given(&args.certificate_authority).is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some();
    flags::lay_over_cluster(args, &mut cluster);
    flags::lay_over_user(args, &mut user);
    check_impersonation(&user)?;
    if let Some(server) = cluster.server.as_mut().filter(|it| !it.contains("://")) {
        server.insert_str(
            0,
            if has_certificate {
                "https://"
            } else {
                "http://"
            },
        );
    }
    let mut config = Config::new(server_url(&cluster, args)?);
    config.headers = headers(&cluster);
    config.auth_info = user;
    if is_https(&config.cluster_url) {
        set_up_tls(&mut config, &cluster)?;
    }
    Ok(config)
}

fn has_authority(cluster: &Cluster) -> bool {
    cluster.certificate_authority.is_some() || cluster.certificate_authority_data.is_some()
}

fn set_up_tls(config: &mut Config, cluster: &Cluster) -> Result<(), Error> {
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    if config.accept_invalid_certs && has_authority(cluster) {
        let message = "a certificate authority doesn't go with `insecure-skip-tls-verify`";
        return Err(cluster_error(message)
            .with_help("remove `insecure-skip-tls-verify`, so that the server is checked"));
    }
    // This form has the authority's certificates, whether from a file or from base64.
    let loaded =
        ExecAuthCluster::try_from(cluster).map_err(|cause| cluster_error(cause.to_string()))?;
    if let Some(pem) = &loaded.certificate_authority_data {
        let not_pem = || cluster_error("the certificate authority is not a certificate in PEM");
        config.root_cert = Some(authorities_in(pem).ok_or_else(not_pem)?);
    }
    config.tls_server_name = cluster.tls_server_name.clone();
    if let Some(plugin) = &mut config.auth_info.exec
        && plugin.provide_cluster_info
    {
        plugin.cluster = Some(loaded);
    }
    Ok(())
}

fn check_impersonation(user: &AuthInfo) -> Result<(), Error> {
    let has_details = user.impersonate_uid.is_some()
        || user.impersonate_groups.is_some()
        || user.impersonate_user_extra.is_some();
    if has_details && user.impersonate.is_none() {
        let message = "there is a group, a uid or an extra to act as, but no user";
        return Err(cluster_error(message).with_help("add `--as USER`"));
    }
    Ok(())
}

fn headers(cluster: &Cluster) -> Vec<(HeaderName, HeaderValue)> {
    let agent = format!("jobcond/{} ({OS}/{ARCH})", env!("CARGO_PKG_VERSION"));
    let mut headers = vec![(USER_AGENT, agent.try_into().expect("it is ASCII"))];
    if cluster.disable_compression != Some(true) {
        headers.push((ACCEPT_ENCODING, HeaderValue::from_static("gzip")));
    }
    headers
}

/// The text is not quoted in an error, as it may hold a password.
fn server_url(cluster: &Cluster, args: &ClusterArgs) -> Result<Uri, Error> {
    let server = cluster.server.as_deref().unwrap_or_default();
    if let Some(url) = http_url(server) {
        return Ok(url);
    }
    let setting = match given(&args.server) {
        Some(_) => "`--server`",
        None => "the kubeconfig's `server`",
    };
    Err(
        cluster_error(format!("{setting} is not an HTTP or HTTPS address"))
            .with_help("write it as `https://HOST:PORT`"),
    )
}
