//! Builds the client that carries requests: proxy, TLS, headers and gzip.
//!
//! kube's own builder has no place for another TLS setup, so its layers are stacked here.

mod gzip;
pub(super) mod redirect;
mod tls;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderValue, Uri};
use hyper::rt::{Read, Write};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_rustls::builderstates::WantsProtocols2;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use jobcond::Error;
use kube::client::{AuthError, Body, ConfigExt};
use kube::{Client, Config};
use percent_encoding::percent_decode_str;
use tower::{BoxError, Service, ServiceBuilder};

use crate::cluster::error::cluster_error;

pub(super) use gzip::BadGzip;
pub(super) use tls::authorities_in;

/// A client that takes whole URLs, and gives the credentials in `config` to any of them.
pub(super) async fn client(config: Config) -> Result<Client, Error> {
    // It reads files, and an `auth-provider` may run a program.
    tokio::task::spawn_blocking(move || through_proxy(&config))
        .await
        .map_err(cant_set_up)?
}

/// `None` unless it is an HTTP or HTTPS address.
pub(super) fn http_url(text: &str) -> Option<Uri> {
    let url: Uri = text.parse().ok()?;
    // `Uri` reads a port that is out of range as none, which would mean the usual one.
    let address = url.authority()?.as_str().rsplit('@').next()?;
    let port = address.strip_prefix(url.host()?)?;
    let has_bad_port = port.len() > 1 && url.port().is_none();
    (matches!(url.scheme_str(), Some("http" | "https")) && !has_bad_port).then_some(url)
}

pub(super) fn is_https(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

/// kube's own text for a program that failed has all of its output, which may hold a token.
pub(super) fn describe(fault: &AuthError) -> String {
    match fault {
        AuthError::AuthExecRun { cmd, out } => format!("`{cmd}` failed ({})", out.status),
        other => other.to_string(),
    }
}

fn through_proxy(config: &Config) -> Result<Client, Error> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let Some(proxy) = config.proxy_url.clone() else {
        return over(tcp, config);
    };
    match proxy.scheme_str() {
        Some("http") => over(tunnel(proxy, tcp), config),
        Some("https") => over(tunnel(proxy, tls(config)?.wrap_connector(tcp)), config),
        _ => over(SocksV5::new(proxy, tcp), config),
    }
}

fn tunnel<C>(proxy: Uri, connector: C) -> Tunnel<C> {
    let authorization = proxy.authority().and_then(|authority| {
        let (user_and_password, _) = authority.as_str().rsplit_once('@')?;
        let decoded: Vec<_> = percent_decode_str(user_and_password).collect();
        HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(decoded))).ok()
    });
    let tunnel = Tunnel::new(proxy, connector);
    match authorization {
        Some(value) => tunnel.with_auth(value),
        None => tunnel,
    }
}

fn tls(config: &Config) -> Result<HttpsConnectorBuilder<WantsProtocols2>, Error> {
    let mut builder = HttpsConnectorBuilder::new()
        .with_tls_config(tls::settings(config)?)
        .https_or_http();
    if let Some(name) = config.tls_server_name.clone() {
        let name = name
            .try_into()
            .map_err(|_| cant_set_up("`tls-server-name` is not a host's name"))?;
        builder =
            builder.with_server_name_resolver(hyper_rustls::FixedServerNameResolver::new(name));
    }
    Ok(builder.enable_http1())
}

fn over<C>(connector: C, config: &Config) -> Result<Client, Error>
where
    C: Service<Uri> + Clone + Send + Sync + 'static,
    C::Response: Connection + Read + Write + Send + Unpin + 'static,
    C::Future: Send + 'static,
    C::Error: Into<BoxError>,
{
    let http = hyper_util::client::legacy::Builder::new(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .build::<_, Body>(tls(config)?.wrap_connector(connector));
    let authorization = config.auth_layer().map_err(|cause| match cause {
        kube::Error::Auth(fault) => cant_set_up(describe(&fault)),
        other => cant_set_up(other),
    })?;
    let headers = config.extra_headers_layer().map_err(|_| {
        cant_set_up("the user, group, uid or extra to act as has a control character in it")
    })?;
    let service = ServiceBuilder::new()
        .map_response(gzip::decoded)
        .option_layer(authorization)
        .layer(headers)
        .map_err(BoxError::from)
        .service(http);
    Ok(Client::new(service, &config.default_namespace))
}

fn cant_set_up(cause: impl std::fmt::Display) -> Error {
    cluster_error(format!("can't set up a client for the API server: {cause}"))
}
