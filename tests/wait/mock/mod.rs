//! `jobcond wait TYPE/NAME`, on a stand-in for an API server.

mod busy;
mod config;
#[cfg(unix)]
mod credentials;
mod discovery;
mod many;
mod scripted;
pub mod server;
