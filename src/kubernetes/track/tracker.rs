//! Keeps the latest verdict on each object.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::progress;
use super::tracked::{Identity, Retest, Tracked};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::{EventType, Object};
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::{Rule, RuleSet, State, Verdict};

/// Bounds the memory of an endless stream of new objects.
const MOST_OBJECTS: usize = 200_000;

/// The latest verdict on each of a set of objects. A final verdict is never taken back.
///
/// Objects are told apart by group, kind, namespace and name. One that takes the name of a
/// finished one, with another uid, is a new object.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    objects: Vec<Tracked>,
    positions: HashMap<Identity, usize>,
    /// Of the objects in each [`State`].
    counts: [usize; 3],
    /// The number of the document that is being taken in.
    document: u64,
    /// How many objects that document has shown, repeats included.
    sightings: usize,
    /// The built-in ones, unless others were given before the first object.
    kinds: Option<RuleSet>,
}

/// Where a sighting goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    New,
    Existing(usize),
    /// It has no name, and follows a success: it is that object again, or else a new one.
    NewUnlessSucceeded,
    /// The object has its final verdict.
    Nowhere,
}

impl Tracker {
    /// The [fate](Tracker::observe_with) of an object whose name another one has.
    pub const REPLACED: &str = "was deleted, and replaced by another of that name,";

    /// A tracker with no objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, reading each object's times and progress where its kind in `rules` says they are.
    pub fn with_kinds(rules: RuleSet) -> Self {
        Self {
            kinds: Some(rules),
            ..Self::default()
        }
    }

    /// Takes in a new object, or the next version of a known one.
    ///
    /// # Errors
    /// [`ErrorKind::Deleted`] if it was deleted, or replaced by one with another uid, before it
    /// finished; [`ErrorKind::Limit`] for more than 200,000 objects; or as [`Rule::verdict`]. The
    /// verdicts so far stay as they are.
    pub fn observe(&mut self, object: &Object<'_>, rule: &Rule) -> Result<()> {
        let identity = Identity::of(object, 0);
        self.start_document();
        self.observe_with(object, &identity, "was deleted", || {
            let verdict = rule
                .verdict(object.document())
                .map_err(|error| error.with_context(&identity.to_string()))?;
            Ok((rule.clone(), verdict))
        })
    }

    /// Judges again the running objects whose rules use the clock, as they can finish with no new
    /// version. Call it as often as such a verdict should be noticed.
    ///
    /// # Errors
    /// As [`Rule::verdict`].
    pub fn refresh(&mut self) -> Result<()> {
        for tracked in &mut self.objects {
            let Some(retest) = &tracked.retest else {
                continue;
            };
            let document = Document::known_valid(&retest.json);
            let verdict = retest
                .rule
                .verdict(&document)
                .map_err(|error| error.with_context(&retest.context))?;
            if verdict.is_finished() {
                self.counts[State::Running as usize] -= 1;
                self.counts[verdict.state() as usize] += 1;
                tracked.times = Times::of(
                    &Object::new(document),
                    retest.kind.as_deref(),
                    verdict.state(),
                );
                tracked.verdict = verdict.into_owned();
                tracked.retest = None;
            }
        }
        Ok(())
    }

    /// The objects, in the order they were first seen.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Tracked> {
        self.objects.iter()
    }

    /// Whether no object has been seen.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// How many objects are in this state.
    pub fn count(&self, state: State) -> usize {
        self.counts[state as usize]
    }

    /// Failed if any object has failed, Succeeded if there are some and all have succeeded, and
    /// else Running.
    pub fn state(&self) -> State {
        if self.count(State::Failed) > 0 {
            State::Failed
        } else if self.count(State::Succeeded) > 0 && self.count(State::Running) == 0 {
            State::Succeeded
        } else {
            State::Running
        }
    }

    /// The objects that follow stand in one document, such as a List. There, namesakes with
    /// different uids are two objects, and those with no name are told apart by their order.
    pub fn start_document(&mut self) {
        self.document += 1;
        self.sightings = 0;
    }

    /// As [`Tracker::observe`], within the [document](Tracker::start_document), for a host that
    /// judges the object itself. `judge` gives its rule and verdict, and isn't asked once there is a
    /// final one. `context` names the object if a later refresh fails, and `fate` words a `DELETED` event,
    /// which a watch with a selector also sends for an object that has only stopped matching.
    ///
    /// # Errors
    /// As [`Tracker::observe`], or that of `judge`.
    pub fn observe_with<'d>(
        &mut self,
        object: &Object<'_>,
        context: &dyn Display,
        fate: &str,
        judge: impl FnOnce() -> Result<(Rule, Verdict<'d>)>,
    ) -> Result<()> {
        self.sightings += 1;
        let identity = Identity::of(object, self.sightings);
        let uid = object.uid();
        let destination = self.destination(&identity, uid.as_deref())?;
        let position = match destination {
            Destination::New | Destination::NewUnlessSucceeded => None,
            Destination::Existing(position) => Some(position),
            Destination::Nowhere => return Ok(()),
        };

        let (rule, verdict) = judge()?;
        if destination == Destination::NewUnlessSucceeded && verdict.state() == State::Succeeded {
            return Ok(());
        }
        if !verdict.is_finished() && object.event_type() == Some(EventType::Deleted) {
            return Err(ended_unfinished(&identity, fate));
        }
        let kinds = self.kinds.get_or_insert_with(RuleSet::builtin);
        let kind = kinds.kind_of(object);
        let retest = (!verdict.is_finished() && rule.uses_clock()).then(|| Retest {
            json: object.document().json.to_vec(),
            rule,
            kind: kind.cloned(),
            context: context.to_string(),
        });
        let tracked = Tracked {
            identity,
            uid: uid.map(String::from),
            document: self.document,
            times: Times::of(object, kind.map(Arc::as_ref), verdict.state()),
            verdict: verdict.into_owned(),
            progress: progress::describe(object, kind.map(Arc::as_ref)),
            retest,
        };
        self.store(position, tracked)
    }

    fn destination(&self, identity: &Identity, uid: Option<&str>) -> Result<Destination> {
        let Some(&position) = self.positions.get(identity) else {
            return Ok(Destination::New);
        };
        let known = &self.objects[position];
        let is_same_document = known.document == self.document;
        if known.differs_from(uid) {
            // Namesakes in one List are two objects.
            if is_same_document || known.verdict.is_finished() {
                return Ok(Destination::New);
            }
            return Err(ended_unfinished(identity, Self::REPLACED));
        }
        let may_be_another = known.name().is_none() && uid.is_none();
        Ok(match known.verdict.state() {
            State::Running => Destination::Existing(position),
            // A List that shows an object twice must not hide its failure.
            State::Succeeded if is_same_document => Destination::Existing(position),
            State::Succeeded if may_be_another => Destination::NewUnlessSucceeded,
            State::Succeeded | State::Failed => Destination::Nowhere,
        })
    }

    fn store(&mut self, position: Option<usize>, tracked: Tracked) -> Result<()> {
        let state = tracked.verdict.state();
        match position {
            Some(position) => {
                let old = std::mem::replace(&mut self.objects[position], tracked);
                self.counts[old.verdict.state() as usize] -= 1;
            }
            None if self.objects.len() >= MOST_OBJECTS => {
                let message = format!("there are more than {MOST_OBJECTS} objects to wait for");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            None => {
                self.positions
                    .insert(tracked.identity.clone(), self.objects.len());
                self.objects.push(tracked);
            }
        }
        self.counts[state as usize] += 1;
        Ok(())
    }
}

fn ended_unfinished(identity: &Identity, fate: &str) -> Error {
    let message = format!("{identity} {fate} before it finished");
    Error::new(ErrorKind::Deleted, message)
}
