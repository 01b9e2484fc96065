//! The commands that reach a cluster, on a stand-in for an API server.

mod busy;
mod causes;
mod certificates;
pub mod cluster;
mod config;
#[cfg(unix)]
mod credentials;
mod discovery;
mod evidence;
mod flags;
mod gate;
mod indexes;
mod many;
mod one_look;
mod release;
mod scripted;
mod selection;
pub mod server;
mod store;
mod survey;
mod tls;
mod transport;
mod wire;
