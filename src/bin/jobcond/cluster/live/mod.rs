//! The part that needs the `kube` feature.

mod config;
mod connection;
mod discovery;
mod events;
mod evidence;
mod fault;
mod fetch;
mod fetcher;
mod follow;
mod list;
mod listing;
mod log;
mod login;
mod outage;
mod plan;
mod resource;
mod runtime;
mod schema;
mod scope;
mod session;
mod watch;

pub(crate) use fetcher::Fetcher;
pub(crate) use watch::watch;
