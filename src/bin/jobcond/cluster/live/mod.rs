//! The part that needs the `kube` feature.

mod config;
mod connection;
mod discovery;
mod fault;
mod fetch;
mod follow;
mod list;
mod resource;
mod runtime;
mod watch;

pub(crate) use fetch::fetch_job;
pub(crate) use watch::watch;
