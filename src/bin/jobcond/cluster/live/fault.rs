//! The ways in which a request fails, and their messages.

use std::io;
use std::time::Duration;

use jobcond::text::abridged;
use jobcond::{Document, Error};
use serde::Deserialize;
use serde_json::Value;

use super::outage::LONGEST_OUTAGE;
use super::transport::{self, BadGzip};
use crate::cluster::error::cluster_error;

/// Why a request gave nothing of use.
#[derive(Debug)]
pub(super) enum RequestFault {
    Unreachable(String),
    /// The connection was made, and then closed before its time.
    Dropped(String),
    /// The token file or the credential plugin failed.
    NoCredentials(Error),
    /// The server answered with an error.
    Status {
        code: u16,
        message: String,
        /// How long it asked to be left alone.
        retry_seconds: Option<u64>,
        /// Why the request had no credentials, if they were held back.
        withheld: Option<String>,
    },
    /// The answer was not what an API server sends.
    Garbled(String),
    /// Asking again would not help.
    Fatal(Error),
}

impl RequestFault {
    pub(super) fn silence(time: Duration) -> Self {
        Self::Unreachable(format!("no answer in {} s", time.as_secs_f64()))
    }

    pub(super) fn of_transport(error: &kube::Error) -> Self {
        if let kube::Error::Auth(cause) = error {
            return Self::Status {
                code: 401,
                message: transport::describe(cause),
                retry_seconds: None,
                withheld: None,
            };
        }
        // The innermost error says what happened, and the others only where.
        let mut cause: &(dyn std::error::Error + 'static) = error;
        while let Some(source) = cause.source() {
            cause = source;
        }
        if cause.is::<BadGzip>() {
            Self::Garbled(cause.to_string())
        } else if is_hang_up(cause) {
            Self::Dropped(cause.to_string())
        } else {
            Self::Unreachable(cause.to_string())
        }
    }

    /// `status` is the object of a watch's `ERROR` event.
    pub(super) fn of_error_event(status: &Document<'_>) -> Self {
        let fields: Value = serde_json::from_slice(status.as_bytes()).unwrap_or_default();
        Self::Status {
            code: u16::deserialize(&fields["code"]).unwrap_or_default(),
            message: fields["message"].as_str().unwrap_or_default().to_owned(),
            retry_seconds: fields["details"]["retryAfterSeconds"].as_u64(),
            withheld: None,
        }
    }

    /// How long a busy server asked to be left alone, up to the length of an outage.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status {
                retry_seconds: Some(seconds),
                ..
            } if self.is_busy() => Some(Duration::from_secs(*seconds).min(LONGEST_OUTAGE)),
            _ => None,
        }
    }

    pub(super) fn is_forbidden(&self) -> bool {
        matches!(self, Self::Status { code: 403, .. })
    }

    pub(super) fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { code: 404, .. })
    }

    /// Whether the server is overloaded or broken, which may pass.
    pub(super) fn is_busy(&self) -> bool {
        matches!(
            self,
            Self::Status {
                code: 429 | 500..,
                ..
            }
        )
    }

    /// `address` is the server's host and port.
    pub(super) fn into_error(self, address: &str) -> Error {
        let server = format!("the API server at {address}");
        match self {
            Self::Fatal(error) | Self::NoCredentials(error) => error,
            Self::Unreachable(cause) | Self::Dropped(cause) => {
                cluster_error(format!("can't reach {server}: {cause}"))
                    .with_help("check the network, and the server in the kubeconfig's context")
            }
            Self::Garbled(cause) => {
                cluster_error(format!("can't understand the answer of {server}: {cause}"))
            }
            // The reason is not in the help, which callers replace or leave out.
            Self::Status {
                code: 401 | 403,
                message,
                withheld: Some(reason),
                ..
            } => cluster_error(format!(
                "{server} refused: {} (no credentials were sent, as {reason})",
                abridged(&message, 500)
            )),
            Self::Status { code, message, .. } => {
                let message = abridged(&message, 500);
                match code {
                    401 => cluster_error(format!(
                        "{server} did not accept the credentials: {message}"
                    ))
                    .with_help("log in again, or check the user in the kubeconfig's context"),
                    403 => cluster_error(format!("{server} refused: {message}")),
                    _ => cluster_error(format!("{server} answered with error {code}: {message}")),
                }
            }
        }
    }
}

fn is_hang_up(cause: &(dyn std::error::Error + 'static)) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    if let Some(cause) = cause.downcast_ref::<io::Error>() {
        return matches!(cause.kind(), BrokenPipe | ConnectionReset | UnexpectedEof);
    }
    cause
        .downcast_ref::<hyper::Error>()
        .is_some_and(|cause| cause.is_incomplete_message() || cause.is_canceled())
}
