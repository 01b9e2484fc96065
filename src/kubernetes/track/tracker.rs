//! Keeps the latest verdict on each object, and tells when the wait for them is over.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::progress;
use super::tracked::{Ground, Identity, Retest, Tracked};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::uid::is_placeholder;
use crate::kubernetes::objects::{EventType, Object};
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::{Basis, Rule, RuleSet, State, Verdict};

/// Bounds the memory of an endless stream of new objects.
const MOST_OBJECTS: usize = 200_000;

/// The latest verdict on each of a set of objects.
///
/// A job's ending is never taken back. An [ongoing](Rule::is_ongoing) object that has succeeded
/// can be Running again, or fail.
///
/// Objects are told apart by group, kind, namespace and name. One that takes the name of a
/// finished job, with another uid or time of creation, is a new object.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    goal: Goal,
    objects: Vec<Tracked>,
    positions: HashMap<Identity, usize>,
    tally: Tally,
    /// The number of the document that is being taken in.
    document: u64,
    /// How many objects that document has shown, repeats included.
    sightings: usize,
    /// The built-in ones, unless others were given before the first object.
    kinds: Option<RuleSet>,
}

/// What a [`Tracker`] waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// That all objects have succeeded, or one has failed.
    #[default]
    Success,
    /// That all have ended, whatever fails. One that is deleted first is [lost](Ground::Lost), and no error.
    Ending,
    /// That all are gone, which is their success. One that another has replaced is gone.
    Deletion,
}

/// What a host makes of one version of an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Assessment<'d> {
    /// A rule, its verdict, and whose rule it is.
    Judged(Rule, Verdict<'d>, Option<Basis>),
    /// It has succeeded for as long as it exists and is not being deleted.
    NeedOnlyExist,
    /// It has no verdict, for this reason. A later version may have one.
    Unjudged(Error),
}

impl<'d> From<(Rule, Verdict<'d>)> for Assessment<'d> {
    fn from((rule, verdict): (Rule, Verdict<'d>)) -> Self {
        Self::Judged(rule, verdict, None)
    }
}

/// Kept as the objects change, as it is asked for after each.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// Of the objects in each [`State`].
    states: [usize; 3],
    awaited: usize,
    unjudged: usize,
}

impl Tally {
    /// `change` is 1 or -1.
    fn add(&mut self, tracked: &Tracked, change: isize) {
        let add = |count: &mut usize| *count = count.saturating_add_signed(change);
        add(&mut self.states[tracked.verdict.state() as usize]);
        if tracked.is_awaited() {
            add(&mut self.awaited);
        }
        if matches!(tracked.ground, Ground::Unjudged(_)) {
            add(&mut self.unjudged);
        }
    }
}

/// Where a sighting goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    New,
    Existing(usize),
    /// It has the name of this object, which is therefore gone.
    Replacing(usize),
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

    /// The same, reading each object's times where its kind in `rules` says they are.
    pub fn with_kinds(rules: RuleSet) -> Self {
        Self {
            kinds: Some(rules),
            ..Self::default()
        }
    }

    /// Sets what it waits for, before the first object.
    #[must_use]
    pub fn until(mut self, goal: Goal) -> Self {
        self.goal = goal;
        self
    }

    /// What it waits for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Takes in a new object, or the next version of a known one. One on which the rule has no
    /// verdict is [unjudged](Ground::Unjudged).
    ///
    /// # Errors
    /// [`ErrorKind::Deleted`] if it was deleted, or replaced by one with another uid, and is no
    /// finished job; [`ErrorKind::Limit`] for more than 200,000 objects; or as [`Rule::verdict`]. The
    /// other verdicts stay as they are.
    pub fn observe(&mut self, object: &Object<'_>, rule: &Rule) -> Result<()> {
        let identity = Identity::of(object, 0);
        self.start_document();
        self.observe_with(object, &identity, "was deleted", || {
            let verdict = rule.verdict(object.document());
            match verdict.map_err(|error| error.with_context(&identity.to_string())) {
                Ok(verdict) => Ok(Assessment::Judged(rule.clone(), verdict, None)),
                Err(error) if error.kind() == ErrorKind::NoRule => Ok(Assessment::Unjudged(error)),
                Err(error) => Err(error),
            }
        })
    }

    /// Judges again the objects whose rules use the clock, as their verdicts can change with no new
    /// version. Call it as often as that should be noticed.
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
            if verdict.state() == tracked.verdict.state() {
                continue;
            }
            self.tally.add(tracked, -1);
            let kind = retest.kind.as_deref();
            tracked.times = Times::of(&Object::new(document), kind, verdict.state());
            tracked.verdict = verdict.into_owned();
            self.tally.add(tracked, 1);
            if self.goal.is_final(tracked) {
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
        self.tally.states[state as usize]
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

    /// Whether a failure ends the wait, whatever else may come.
    pub fn is_cut_short(&self) -> bool {
        self.goal == Goal::Success && self.count(State::Failed) > 0
    }

    /// Whether there are objects, and none of them is [awaited](Tracked::is_awaited).
    pub fn have_all_ended(&self) -> bool {
        !self.is_empty() && self.tally.awaited == 0
    }

    /// Whether objects are awaited, but only such as have no verdict. They may never get one.
    pub fn awaits_only_unjudged(&self) -> bool {
        self.tally.unjudged > 0 && self.tally.awaited == self.tally.unjudged
    }

    /// The objects that follow stand in one document, such as a List. There, namesakes with
    /// different uids are two objects, and those with no name are told apart by their order.
    pub fn start_document(&mut self) {
        self.document += 1;
        self.sightings = 0;
    }

    /// As [`Tracker::observe`], within the [document](Tracker::start_document), for a host that
    /// judges the object itself. `assess` gives an [`Assessment`], or a rule and its verdict. It isn't
    /// asked once there is a final one, nor for [`Goal::Deletion`]. `context` names the object if a
    /// later refresh fails, and `fate` words a `DELETED` event, which a watch with a selector also sends
    /// for an object that has only stopped matching.
    ///
    /// # Errors
    /// As [`Tracker::observe`], or that of `assess`.
    pub fn observe_with<'d, A: Into<Assessment<'d>>>(
        &mut self,
        object: &Object<'_>,
        context: &dyn Display,
        fate: &str,
        assess: impl FnOnce() -> Result<A>,
    ) -> Result<()> {
        self.sightings += 1;
        let identity = Identity::of(object, self.sightings);
        let destination = self.destination(&identity, object);
        let position = match destination {
            Destination::New | Destination::NewUnlessSucceeded => None,
            Destination::Existing(position) => Some(position),
            Destination::Replacing(position) => {
                self.note_gone(position, Self::REPLACED)?;
                if self.goal == Goal::Deletion {
                    return Ok(());
                }
                None
            }
            Destination::Nowhere => return Ok(()),
        };

        let assessment = match self.goal {
            Goal::Deletion => None,
            Goal::Success | Goal::Ending => Some(assess()?.into()),
        };
        let tracked = self.tracked(object, identity, assessment, context);
        if destination == Destination::NewUnlessSucceeded
            && tracked.verdict.state() == State::Succeeded
        {
            return Ok(());
        }
        let position = self.store(position, tracked)?;
        if object.event_type() == Some(EventType::Deleted) {
            self.note_gone(position, fate)?;
        }
        Ok(())
    }

    fn destination(&self, identity: &Identity, object: &Object<'_>) -> Destination {
        let Some(&position) = self.positions.get(identity) else {
            return Destination::New;
        };
        let known = &self.objects[position];
        let is_same_document = known.document == self.document;
        if known.differs_from(object) {
            // Namesakes in one List are two objects.
            return match is_same_document {
                true => Destination::New,
                false => Destination::Replacing(position),
            };
        }
        let may_be_another =
            known.name().is_none() && object.uid().is_none_or(|uid| is_placeholder(&uid));
        match known.verdict.state() {
            // A List that shows an object twice must not hide its failure.
            State::Succeeded if is_same_document => Destination::Existing(position),
            State::Failed if is_same_document || may_be_another => Destination::Nowhere,
            _ if !self.goal.is_final(known) => Destination::Existing(position),
            State::Succeeded if may_be_another => Destination::NewUnlessSucceeded,
            _ => Destination::Nowhere,
        }
    }

    /// With no assessment, it is waited for to go.
    fn tracked(
        &mut self,
        object: &Object<'_>,
        identity: Identity,
        assessment: Option<Assessment<'_>>,
        context: &dyn Display,
    ) -> Tracked {
        let kinds = self.kinds.get_or_insert_with(RuleSet::builtin);
        let kind = kinds.kind_of(object);
        let (mut rule, mut basis) = (None, None);
        let (verdict, ground) = match assessment {
            Some(Assessment::Judged(its_rule, verdict, its_basis)) => {
                (rule, basis) = (Some(its_rule), its_basis);
                (verdict.into_owned(), Ground::Rule)
            }
            Some(Assessment::NeedOnlyExist) => match progress::deletion(object) {
                Some(deletion) => (running(deletion), Ground::Existence),
                None => (succeeded("Exists"), Ground::Existence),
            },
            Some(Assessment::Unjudged(error)) => {
                (running(progress::silence(object)), Ground::Unjudged(error))
            }
            None => {
                let deletion = progress::deletion(object);
                let message = deletion.unwrap_or_else(|| "not being deleted".to_owned());
                (running(message), Ground::Existence)
            }
        };
        let mut tracked = Tracked {
            identity,
            uid: object.uid().map(String::from),
            document: self.document,
            times: Times::of(object, kind.map(Arc::as_ref), verdict.state()),
            progress: progress::describe(object, &verdict),
            is_ongoing: self.goal != Goal::Deletion && rule.as_ref().is_none_or(Rule::is_ongoing),
            verdict,
            ground,
            basis,
            retest: None,
        };
        let rule = rule.filter(|rule| rule.uses_clock() && !self.goal.is_final(&tracked));
        tracked.retest = rule.map(|rule| Retest {
            json: object.document().json.to_vec(),
            rule,
            kind: kind.cloned(),
            context: context.to_string(),
        });
        tracked
    }

    /// Gives the object's position.
    fn store(&mut self, position: Option<usize>, tracked: Tracked) -> Result<usize> {
        if position.is_none() && self.objects.len() >= MOST_OBJECTS {
            let message = format!("there are more than {MOST_OBJECTS} objects to wait for");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.tally.add(&tracked, 1);
        if let Some(position) = position {
            let old = std::mem::replace(&mut self.objects[position], tracked);
            self.tally.add(&old, -1);
            return Ok(position);
        }
        let position = self.objects.len();
        self.positions.insert(tracked.identity.clone(), position);
        self.objects.push(tracked);
        Ok(position)
    }

    fn note_gone(&mut self, position: usize, fate: &str) -> Result<()> {
        let tracked = &mut self.objects[position];
        tracked.retest = None;
        if tracked.outlasts_deletion() {
            return Ok(());
        }
        let when = match tracked.is_ongoing {
            true => "before the wait ended",
            false => "before it finished",
        };
        let error = Error::new(ErrorKind::Deleted, format!("{tracked} {fate} {when}"));
        self.tally.add(tracked, -1);
        tracked.progress = None;
        if self.goal == Goal::Deletion {
            tracked.verdict = succeeded("Gone");
        } else {
            tracked.verdict = running(fate.trim_end_matches(',').to_owned());
            tracked.ground = Ground::Lost(error.clone());
        }
        self.tally.add(tracked, 1);
        match self.goal {
            Goal::Success => Err(error),
            Goal::Ending | Goal::Deletion => Ok(()),
        }
    }
}

impl Goal {
    /// Whether no later version can change the verdict.
    fn is_final(self, tracked: &Tracked) -> bool {
        match tracked.verdict.state() {
            State::Running => false,
            // The wait ends at it, so a host that looks a little later must still see it.
            State::Failed if self == Self::Success => true,
            State::Succeeded | State::Failed => !tracked.is_ongoing,
        }
    }
}

fn running(message: String) -> Verdict<'static> {
    let mut verdict = Verdict::new(State::Running);
    verdict.set_message(message);
    verdict
}

fn succeeded(reason: &str) -> Verdict<'static> {
    let mut verdict = Verdict::new(State::Succeeded);
    verdict.set_reason(reason.to_owned());
    verdict
}
