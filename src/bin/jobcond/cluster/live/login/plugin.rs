//! Runs a kubeconfig's credential plugin, by the protocol of `client.authentication.k8s.io`.

use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};

use jiff::Timestamp;
use jobcond::text::abridged;
use jobcond::{Error, Limits, stream};
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};

use crate::cluster::error::cluster_error;

/// Far more than a token and a chain of certificates take.
const LONGEST_OUTPUT: u64 = 1 << 20;

/// A token, a certificate with its key in PEM, or both.
pub(super) struct Credentials {
    pub(super) token: Option<String>,
    pub(super) certificate: Option<String>,
    pub(super) key: Option<String>,
    pub(super) expires: Option<Timestamp>,
}

pub(super) async fn run(plugin: &ExecConfig, limits: &Limits) -> Result<Credentials, Error> {
    let (plugin, limits) = (plugin.clone(), *limits);
    // It may wait for a person, and meanwhile the watches that are open go on.
    tokio::task::spawn_blocking(move || run_blocking(&plugin, &limits))
        .await
        .map_err(|cause| cluster_error(format!("can't run the credential plugin: {cause}")))?
}

fn run_blocking(plugin: &ExecConfig, limits: &Limits) -> Result<Credentials, Error> {
    let program = plugin.command.as_deref().unwrap_or_default();
    let subject = format!("the kubeconfig's credential plugin `{program}`");
    let cant_run = |cause: io::Error| cluster_error(format!("can't run {subject}: {cause}"));
    let mut child = command(program, plugin).spawn().map_err(|cause| {
        let hint = plugin.install_hint.as_deref().filter(|it| !it.is_empty());
        let help = hint.unwrap_or("install it, or add its folder to PATH");
        let words: Vec<_> = help.split_whitespace().collect();
        cant_run(cause).with_help(abridged(&words.join(" "), 500))
    })?;
    let mut output = Vec::new();
    if let Some(pipe) = child.stdout.take() {
        pipe.take(LONGEST_OUTPUT)
            .read_to_end(&mut output)
            .map_err(cant_run)?;
    }
    let status = child.wait().map_err(cant_run)?;
    if !status.success() {
        return Err(cluster_error(format!("{subject} failed ({status})")));
    }
    // The output is not quoted, as it may hold credentials.
    credentials(&output, limits).map_err(|fault| cluster_error(format!("{subject} gave {fault}")))
}

fn command(program: &str, plugin: &ExecConfig) -> Command {
    let is_interactive =
        plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    let mut request = json!({
        "apiVersion": plugin.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": is_interactive},
    });
    if let Some(cluster) = &plugin.cluster {
        request["spec"]["cluster"] = json!(cluster);
    }
    let variables = plugin.env.iter().flatten();
    let mut command = Command::new(program);
    command
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|it| Some((it.get("name")?, it.get("value")?))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdout(Stdio::piped());
    if !is_interactive {
        command.stdin(Stdio::null());
    }
    command
}

/// kubectl takes YAML here as well as JSON.
fn credentials(output: &[u8], limits: &Limits) -> Result<Credentials, &'static str> {
    let mut answer = Value::Null;
    stream::read(output, limits, |frame| {
        answer = serde_json::from_slice(frame.document().as_bytes()).unwrap_or_default();
        Ok(ControlFlow::Break(()))
    })
    .map_err(|_| "neither JSON nor YAML")?;
    let field = |name: &str| {
        let text = answer["status"][name].as_str();
        text.filter(|text| !text.is_empty()).map(String::from)
    };
    let given = Credentials {
        token: field("token"),
        certificate: field("clientCertificateData"),
        key: field("clientKeyData"),
        expires: field("expirationTimestamp")
            .map(|time| time.parse())
            .transpose()
            .map_err(|_| "an `expirationTimestamp` that is not a time")?,
    };
    if given.certificate.is_some() != given.key.is_some() {
        return Err("only one of a certificate and its key");
    }
    if given.token.is_none() && given.certificate.is_none() {
        return Err("neither a token nor a certificate");
    }
    Ok(given)
}
