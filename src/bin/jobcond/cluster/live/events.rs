//! Cuts the body of a watch into its lines.

use std::time::Duration;

use kube::client::Body;
use tokio::time::timeout;

use super::connection::Connection;
use super::fault::RequestFault;

/// A watch is dead if it is silent for this much longer than it was meant to last.
const LEEWAY: Duration = Duration::from_secs(10);

pub(super) struct EventLines<'a> {
    connection: &'a Connection,
    body: Body,
    pending: Vec<u8>,
    dead_after: Duration,
}

impl<'a> EventLines<'a> {
    /// `seconds` is how long the server was asked to keep the watch open.
    pub(super) fn new(connection: &'a Connection, body: Body, seconds: u32) -> Self {
        Self {
            connection,
            body,
            pending: Vec::new(),
            dead_after: Duration::from_secs(seconds.into()) + LEEWAY,
        }
    }

    /// One or more whole lines, or `None` once the watch has ended or dropped. Nothing is lost if
    /// it is cancelled.
    pub(super) async fn next(&mut self) -> Result<Option<Vec<u8>>, RequestFault> {
        loop {
            let searched = self.pending.len();
            let more = self.connection.read_more(&mut self.body, &mut self.pending);
            match timeout(self.dead_after, more).await {
                Ok(Ok(true)) => {}
                Ok(Err(fault @ RequestFault::Fatal(_))) => return Err(fault),
                // Watches drop in the ordinary course of things. The next request shows an outage.
                _ => return Ok(None),
            }
            if let Some(newline) = memchr::memrchr(b'\n', &self.pending[searched..]) {
                let rest = self.pending.split_off(searched + newline + 1);
                return Ok(Some(std::mem::replace(&mut self.pending, rest)));
            }
        }
    }
}
