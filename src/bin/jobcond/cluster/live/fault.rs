//! The ways in which a request fails, and their messages.

use std::time::Duration;

use jobcond::Error;
use jobcond::unstable::text::abridged;

use crate::cluster::error::cluster_error;

/// Why a request gave nothing of use.
#[derive(Debug)]
pub(super) enum RequestFault {
    Unreachable(String),
    /// The server answered with an error.
    Status {
        code: u16,
        message: String,
    },
    /// The answer was not what an API server sends.
    Garbled(String),
    /// Asking again would not help.
    Fatal(Error),
}

impl RequestFault {
    pub(super) fn silence(time: Duration) -> Self {
        Self::Unreachable(format!("no answer in {} s", time.as_secs()))
    }

    pub(super) fn of_transport(error: &kube::Error) -> Self {
        if let kube::Error::Auth(cause) = error {
            return Self::Status {
                code: 401,
                message: cause.to_string(),
            };
        }
        // The innermost error says what happened, and the others only where.
        let mut cause: &dyn std::error::Error = error;
        while let Some(source) = cause.source() {
            cause = source;
        }
        Self::Unreachable(cause.to_string())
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
            Self::Fatal(error) => error,
            Self::Unreachable(cause) => cluster_error(format!("can't reach {server}: {cause}"))
                .with_help("check the network, and the server in the kubeconfig's context"),
            Self::Garbled(cause) => {
                cluster_error(format!("can't understand the answer of {server}: {cause}"))
            }
            Self::Status { code, message } => {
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
