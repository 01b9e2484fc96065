//! A version of an object, as a host that words its own errors gives it.

use std::fmt::Display;

use crate::kubernetes::objects::Object;

/// A version of an object, and how errors speak of it, for [`Tracker::observe_with`](super::Tracker::observe_with).
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub(super) object: &'a Object<'a>,
    pub(super) context: &'a dyn Display,
    pub(super) fate: &'a str,
}

impl<'a> Sighting<'a> {
    /// The [fate](Sighting::with_fate) of an object whose name another one has.
    pub const REPLACED: &'static str = "was deleted, and replaced by another of that name,";

    /// `context` names the object if a later [refresh](super::Tracker::refresh) of it fails.
    pub fn new(object: &'a Object<'a>, context: &'a dyn Display) -> Self {
        Self {
            object,
            context,
            fate: "was deleted",
        }
    }

    /// Says what a `DELETED` event means, in place of "was deleted". A watch with a selector also
    /// sends one for an object that has only stopped matching.
    #[must_use]
    pub fn with_fate(mut self, fate: &'a str) -> Self {
        self.fate = fate;
        self
    }
}
