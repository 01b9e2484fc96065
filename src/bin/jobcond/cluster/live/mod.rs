//! The part that needs the `kube` feature.

mod awaited;
mod config;
mod connection;
mod discovery;
mod events;
mod fault;
mod feed;
mod fetch;
mod fetcher;
mod follow;
mod list;
mod listing;
mod log;
mod login;
mod lookup;
mod members;
mod mirror;
mod outage;
mod patient;
mod plan;
mod resource;
mod runtime;
mod schema;
mod scope;
mod session;
mod transport;

pub(crate) use fetcher::Fetcher;
pub(crate) use lookup::{Lookup, NamedObject};
pub(crate) use mirror::{Mirror, Round};
