//! The part that needs the `kube` feature.

mod config;
mod connection;
mod discovery;
mod errands;
mod events;
mod fault;
mod fetch;
mod follow;
mod list;
mod listing;
mod log;
mod login;
mod outage;
mod plan;
mod reader;
mod resource;
mod runtime;
mod session;
mod watch;

pub(crate) use fetch::fetch_job;
pub(crate) use reader::Reader;
pub(crate) use watch::watch;
