//! Runs a kubeconfig's credential plugin, by the protocol of `client.authentication.k8s.io`.

use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use jiff::Timestamp;
use jobcond::text::abridged;
use jobcond::{Error, Limits, stream};
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};

use crate::cluster::error::cluster_error;

/// Far more than a token and a chain of certificates take.
const LONGEST_OUTPUT: u64 = 1 << 20;

/// How often a plugin that has closed its output is checked for having ended.
const EXIT_POLL: Duration = Duration::from_millis(5);

/// A token, a certificate with its key in PEM, or both.
pub(super) struct Credentials {
    pub(super) token: Option<String>,
    pub(super) certificate: Option<String>,
    pub(super) key: Option<String>,
    pub(super) expires: Option<Timestamp>,
}

/// It may wait for a person or hang, and meanwhile all else on this thread goes on.
pub(super) async fn run(plugin: &ExecConfig, limits: &Limits) -> Result<Credentials, Error> {
    let program = plugin.command.as_deref().unwrap_or_default();
    let subject = format!("the kubeconfig's credential plugin `{program}`");
    let cant_run = |cause: io::Error| cluster_error(format!("can't run {subject}: {cause}"));
    let is_interactive =
        plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    if plugin.interactive_mode == Some(ExecInteractiveMode::Always) && !is_interactive {
        let message = format!(
            "{subject} has `interactiveMode: Always`, but standard input is not a terminal"
        );
        return Err(cluster_error(message));
    }
    let child = command(program, plugin, is_interactive)
        .spawn()
        .map_err(|cause| {
            let hint = plugin.install_hint.as_deref().filter(|it| !it.is_empty());
            let help = hint.unwrap_or("install it, or add its folder to PATH");
            let words: Vec<_> = help.split_whitespace().collect();
            cant_run(cause).with_help(abridged(&words.join(" "), 500))
        })?;
    let (output, status) = RunningPlugin(child).finish().await.map_err(cant_run)?;
    if !status.success() {
        return Err(cluster_error(format!("{subject} failed ({status})")));
    }
    // The output is not quoted, as it may hold credentials.
    credentials(&output, limits).map_err(|fault| cluster_error(format!("{subject} gave {fault}")))
}

/// It is killed when dropped: it would keep the terminal, or a pipe that someone reads to its end.
struct RunningPlugin(Child);

impl RunningPlugin {
    async fn finish(mut self) -> io::Result<(Vec<u8>, ExitStatus)> {
        let pipe = self.0.stdout.take().expect("its output is piped");
        let reading = tokio::task::spawn_blocking(move || {
            let mut output = Vec::new();
            pipe.take(LONGEST_OUTPUT).read_to_end(&mut output)?;
            io::Result::Ok(output)
        });
        let output = reading.await??;
        loop {
            match self.0.try_wait()? {
                Some(status) => return Ok((output, status)),
                None => tokio::time::sleep(EXIT_POLL).await,
            }
        }
    }
}

impl Drop for RunningPlugin {
    fn drop(&mut self) {
        // One that runs as another user can't be killed, and is left.
        let _ = self.0.kill();
    }
}

fn command(program: &str, plugin: &ExecConfig, is_interactive: bool) -> Command {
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
