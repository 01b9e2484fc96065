//! What the `jobcond` command needs and the API doesn't promise. Any release may change it.

pub mod cluster;
pub mod input;
pub mod lint;
pub mod tools;

/// The wording of messages, which the command shares with the library.
pub mod text {
    pub use crate::text::{abridged, closest, is_unprintable, line_and_column, listed, printable};
}
