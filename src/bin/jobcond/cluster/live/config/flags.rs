//! Lays the command line's options over what the kubeconfig or the Pod says.

use kube::config::{AuthInfo, Cluster};

use super::non_empty;
use crate::cluster::args::ClusterArgs;

pub(super) fn lay_over_cluster(args: &ClusterArgs, cluster: &mut Cluster) {
    if let Some(server) = non_empty(args.server.clone()) {
        cluster.server = Some(server);
        // It was meant for the other server.
        cluster.tls_server_name = None;
    }
    let authority = non_empty(args.certificate_authority.clone());
    // Either one replaces all that the kubeconfig says on whom to trust.
    if authority.is_some() || args.insecure_skip_tls_verify == Some(true) {
        cluster.certificate_authority = authority;
        cluster.certificate_authority_data = None;
        cluster.insecure_skip_tls_verify = None;
    }
    cluster.insecure_skip_tls_verify = args
        .insecure_skip_tls_verify
        .or(cluster.insecure_skip_tls_verify);
}

pub(super) fn lay_over_user(args: &ClusterArgs, user: &mut AuthInfo) {
    if let Some(token) = non_empty(args.token.as_ref().map(|it| it.expose().to_owned())) {
        user.token = Some(token.into());
        // Each of these would come before it.
        user.token_file = None;
        user.username = None;
    }
    if let Some(name) = non_empty(args.as_user.clone()) {
        user.impersonate = Some(name);
    }
    if let Some(uid) = non_empty(args.as_uid.clone()) {
        user.impersonate_uid = Some(uid);
    }
    let mut groups = args.as_group.clone();
    groups.retain(|group| !group.is_empty());
    if !groups.is_empty() {
        user.impersonate_groups = Some(groups);
    }
}
