//! Reads a kubeconfig's settings as Go does, to which an empty one is as good as none.

use std::path::Path;

use kube::config::{AuthInfo, Cluster, Kubeconfig};
use secrecy::ExposeSecret;

/// `folder` is the one that kube has put before each relative path, even an empty one.
pub(super) fn tidy(kubeconfig: &mut Kubeconfig, folder: &Path) {
    // An empty one must neither hide that of a later file, nor clash with it.
    unset_if_empty([
        &mut kubeconfig.current_context,
        &mut kubeconfig.kind,
        &mut kubeconfig.api_version,
    ]);
    for named in &mut kubeconfig.clusters {
        tidy_cluster(named.cluster.get_or_insert_default(), folder);
    }
    for named in &mut kubeconfig.auth_infos {
        tidy_user(named.auth_info.get_or_insert_default(), folder);
    }
}

fn tidy_cluster(cluster: &mut Cluster, folder: &Path) {
    if let Some(data) = &mut cluster.certificate_authority_data {
        *data = on_one_line(data);
    }
    unset_if_empty([
        &mut cluster.server,
        &mut cluster.certificate_authority_data,
        &mut cluster.tls_server_name,
        &mut cluster.proxy_url,
    ]);
    unset_if_no_path([&mut cluster.certificate_authority], folder);
}

fn tidy_user(user: &mut AuthInfo, folder: &Path) {
    if let Some(data) = &mut user.client_certificate_data {
        *data = on_one_line(data);
    }
    if let Some(data) = &mut user.client_key_data {
        *data = on_one_line(data.expose_secret()).into();
    }
    unset_if_empty([
        &mut user.username,
        &mut user.client_certificate_data,
        &mut user.impersonate,
        &mut user.impersonate_uid,
    ]);
    for secret in [
        &mut user.token,
        &mut user.password,
        &mut user.client_key_data,
    ] {
        secret.take_if(|it| it.expose_secret().is_empty());
    }
    let paths = [
        &mut user.token_file,
        &mut user.client_certificate,
        &mut user.client_key,
    ];
    unset_if_no_path(paths, folder);
    user.impersonate_groups.take_if(|it| it.is_empty());
    user.impersonate_user_extra.take_if(|it| it.is_empty());
    if user.username.is_some() {
        // kube sends a name only with a password.
        user.password.get_or_insert_default();
    }
}

fn unset_if_empty<const N: usize>(settings: [&mut Option<String>; N]) {
    for setting in settings {
        setting.take_if(|text| text.is_empty());
    }
}

fn unset_if_no_path<const N: usize>(settings: [&mut Option<String>; N], folder: &Path) {
    for setting in settings {
        setting.take_if(|path| Path::new(path) == folder);
    }
}

/// `base64` wraps its output, and Go reads past the line breaks.
fn on_one_line(base64: &str) -> String {
    base64.split_ascii_whitespace().collect()
}
