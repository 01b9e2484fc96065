//! What is remembered of one object.

use std::fmt;
use std::sync::Arc;

use crate::error::Error;
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::objects::fields::time;
use crate::kubernetes::objects::uid::is_placeholder;
use crate::kubernetes::objects::{Object, write_title};
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::{Basis, Rule, State, Verdict};

/// What tells one object from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    group: Option<String>,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    /// Objects without names are told apart by their place in their document.
    place_in_document: Option<usize>,
}

impl Identity {
    pub(super) fn of(object: &Object<'_>, place_in_document: usize) -> Self {
        Self {
            group: object.group().map(String::from),
            kind: object.kind().map(String::from),
            namespace: object.namespace().map(String::from),
            name: object.name().map(String::from),
            place_in_document: object.name().is_none().then_some(place_in_document),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_title(f, self.kind.as_deref(), None, self.name.as_deref())
    }
}

/// What the verdict on a tracked object rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Its rule.
    Rule,
    /// Only whether it exists.
    Existence,
    /// Nothing, for this reason. It counts as Running.
    Unjudged(Error),
    /// It went before it had ended, as this says. It stays Running, but is not waited for.
    Lost(Error),
}

/// An object and the latest verdict on it. `Display` gives its kind and name.
#[derive(Clone, Debug)]
pub struct Tracked {
    pub(super) identity: Identity,
    pub(super) uid: Option<String>,
    /// The number of the document that it was last seen in.
    pub(super) document: u64,
    pub(super) verdict: Verdict<'static>,
    pub(super) ground: Ground,
    pub(super) basis: Option<Basis>,
    /// Whether a success can be taken back.
    pub(super) is_ongoing: bool,
    pub(super) progress: Option<String>,
    pub(super) times: Times,
    /// Kept while a rule that uses the clock may change its verdict.
    pub(super) retest: Option<Retest>,
}

/// What it takes to judge an object again.
#[derive(Clone, Debug)]
pub(super) struct Retest {
    pub(super) json: Vec<u8>,
    pub(super) rule: Rule,
    pub(super) kind: Option<Arc<Kind>>,
    /// Names the object in an error.
    pub(super) context: String,
}

impl Tracked {
    /// As [`Object::group`].
    pub fn group(&self) -> Option<&str> {
        self.identity.group.as_deref()
    }

    /// As [`Object::kind`].
    pub fn kind(&self) -> Option<&str> {
        self.identity.kind.as_deref()
    }

    /// As [`Object::namespace`].
    pub fn namespace(&self) -> Option<&str> {
        self.identity.namespace.as_deref()
    }

    /// As [`Object::name`].
    pub fn name(&self) -> Option<&str> {
        self.identity.name.as_deref()
    }

    /// As [`Object::uid`].
    pub fn uid(&self) -> Option<&str> {
        self.uid.as_deref()
    }

    /// The final verdict, or else the latest.
    pub fn verdict(&self) -> &Verdict<'static> {
        &self.verdict
    }

    /// What that verdict rests on.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Whose rule gave the verdict, if the host has said so.
    pub fn basis(&self) -> Option<Basis> {
        self.basis
    }

    /// Whether it is no job, so that it can be Running again after it has succeeded.
    pub fn is_ongoing(&self) -> bool {
        self.is_ongoing
    }

    /// Whether it is Running, and may yet end.
    pub fn is_awaited(&self) -> bool {
        !self.verdict.is_finished() && !matches!(self.ground, Ground::Lost(_))
    }

    /// How far it had got when it was last seen, for people: `2 active, 1 failed`.
    pub fn progress(&self) -> Option<&str> {
        self.progress.as_deref()
    }

    /// The times that it stated when it was last seen.
    pub fn times(&self) -> Times {
        self.times
    }

    /// Whether its verdict would stand if it were deleted.
    pub(super) fn outlasts_deletion(&self) -> bool {
        match self.verdict.state() {
            State::Running => false,
            State::Succeeded => !self.is_ongoing,
            State::Failed => true,
        }
    }

    /// Whether an object of the same name is another one. If the uids were redacted, the times tell.
    pub(super) fn differs_from(&self, namesake: &Object<'_>) -> bool {
        let has_other_uid = match (self.uid(), namesake.uid()) {
            (Some(ours), Some(theirs)) => {
                ours != theirs && !is_placeholder(ours) && !is_placeholder(&theirs)
            }
            _ => false,
        };
        let created = self.times.created.zip(time(namesake.created));
        has_other_uid || created.is_some_and(|(ours, theirs)| ours != theirs)
    }
}

impl fmt::Display for Tracked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(f)
    }
}
