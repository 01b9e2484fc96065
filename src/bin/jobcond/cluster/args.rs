//! The options that pick a cluster, a namespace and the objects in it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use jobcond::Error;
use jobcond::text::parse_duration;

use super::error::cluster_error;
use super::target::{Namespace, ObjectSelection};
use crate::output::Console;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct ClusterArgs {
    /// The namespace, in place of the context's
    #[arg(short, long)]
    pub(super) namespace: Option<String>,

    /// The kubeconfig context, in place of the current one
    #[arg(long, value_name = "NAME")]
    pub(super) context: Option<String>,

    /// The kubeconfig, in place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    pub(super) kubeconfig: Option<PathBuf>,

    /// The kubeconfig's cluster, in place of the context's
    #[arg(long, value_name = "NAME")]
    pub(super) cluster: Option<String>,

    /// The kubeconfig's user, in place of the context's
    #[arg(long, value_name = "NAME")]
    pub(super) user: Option<String>,

    /// The API server, in place of the cluster's. With it, no kubeconfig is needed
    #[arg(short, long, value_name = "URL")]
    pub(super) server: Option<String>,

    /// The bearer token, in place of the user's. It is sent only over HTTPS
    // clap would quote one that starts with a hyphen, as an unknown option.
    #[arg(long, allow_hyphen_values = true)]
    pub(super) token: Option<Token>,

    /// Act as this user or service account
    #[arg(long = "as", value_name = "USER")]
    pub(super) as_user: Option<String>,

    /// With `--as`, act as a member of this group. It may be repeated
    #[arg(long, value_name = "GROUP")]
    pub(super) as_group: Vec<String>,

    /// With `--as`, act with this uid
    #[arg(long, value_name = "UID")]
    pub(super) as_uid: Option<String>,

    /// The certificates to check the server against, in place of the cluster's
    #[arg(long, value_name = "FILE")]
    pub(super) certificate_authority: Option<String>,

    /// Don't check the server's certificate, so that anyone on the way can read the credentials
    #[arg(
        long,
        value_name = "BOOL",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true",
        value_parser = BoolishValueParser::new(),
        hide_possible_values = true
    )]
    pub(super) insecure_skip_tls_verify: Option<bool>,

    /// How long a request other than a watch may take, as in 30s. 0 is no limit
    #[arg(long, value_name = "DURATION", value_parser = request_timeout)]
    pub(super) request_timeout: Option<Duration>,
}

impl ClusterArgs {
    pub(super) fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// For input from a file or a pipe, which someone might expect `-n` to filter.
    pub(crate) fn warn_if_given(&self, console: &mut Console) {
        if self.is_given() {
            console.warn("`-n` and the other cluster options have no effect on a file or a pipe");
        }
    }
}

/// `Debug` doesn't show it.
#[derive(Clone, PartialEq)]
pub(super) struct Token(String);

impl Token {
    pub(super) fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Token {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[withheld]")
    }
}

/// As in kubectl, a bare number is of seconds.
fn request_timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().map(Duration::from_secs);
    seconds
        .or_else(|| parse_duration(text))
        .ok_or("expected a number of seconds, or a duration like 500ms, 30s or 2m")
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct SelectionArgs {
    /// The objects of the type that have these labels, as in `sweep=lr,tier!=test`
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// All objects of the type
    #[arg(long, conflicts_with = "selector")]
    all: bool,

    /// The objects of the type in all namespaces
    #[arg(short = 'A', long)]
    all_namespaces: bool,

    #[command(flatten)]
    pub(crate) cluster: ClusterArgs,
}

impl SelectionArgs {
    /// The first of `-l`, `--all` and `-A` that is given, each of which needs a type.
    pub(crate) fn flag(&self) -> Option<&'static str> {
        if self.selector.is_some() {
            Some("-l")
        } else if self.all {
            Some("--all")
        } else if self.all_namespaces {
            Some("-A")
        } else {
            None
        }
    }

    /// Whether any option says that a cluster is meant.
    pub(crate) fn is_given(&self) -> bool {
        self.flag().is_some() || self.cluster.is_given()
    }

    pub(crate) fn namespace(&self) -> Namespace {
        if self.all_namespaces {
            Namespace::All
        } else {
            Namespace::Default
        }
    }

    /// Which objects a type without names stands for.
    pub(crate) fn selection(&self) -> ObjectSelection {
        match &self.selector {
            Some(selector) => ObjectSelection::Labels(selector.clone()),
            None => ObjectSelection::All,
        }
    }

    /// For input from a file or a pipe. To ignore a selector would give verdicts on other objects.
    pub(crate) fn check_for_files(&self, console: &mut Console) -> Result<(), Error> {
        if let Some(flag) = self.flag() {
            let message = format!("`{flag}` picks objects in a cluster, not in a file or a pipe");
            return Err(cluster_error(message).with_help("name a type, such as `jobs`"));
        }
        self.cluster.warn_if_given(console);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_hides_the_token() {
        let args = ClusterArgs {
            token: Some("secret".to_owned().into()),
            ..ClusterArgs::default()
        };
        assert!(format!("{args:?}").contains("token: Some([withheld])"));
    }
}
