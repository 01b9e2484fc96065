//! Which of a workload's recordings to keep. Evidence only fades, so the later one is not always the better.

use std::time::SystemTime;

use super::{Later, Recording, timestamp};
use crate::error::Result;
use crate::kubernetes::causes::{Cause, Evidence};
use crate::kubernetes::diagnosis::{Diagnosis, Judge, Standing};
use crate::kubernetes::verdict::RuleSet;

/// How well a diagnosis explains. The greater is the better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    has_telling_cause: bool,
    has_cause: bool,
    pods: usize,
}

impl Worth {
    fn of(diagnosis: &Diagnosis) -> Self {
        let counts = diagnosis.causes.iter().map(Cause::count);
        Self {
            has_telling_cause: has_telling_cause(diagnosis),
            has_cause: !diagnosis.causes.is_empty(),
            pods: counts.fold(0, usize::saturating_add),
        }
    }

    fn of_causes(self) -> Self {
        Self { pods: 0, ..self }
    }
}

impl Recording {
    /// What to keep in place of `earlier`, which is of the same workload, or `None` if that has all that this has.
    ///
    /// A failure gets back the evidence that `earlier` has and that `present` has lost since. This recording
    /// was made from `present`, by `judge`.
    pub fn after(self, earlier: &Self, present: &Evidence, judge: &Judge) -> Option<Self> {
        let (new, old) = (&self.answer, &earlier.answer);
        let has_same_end = new.times.finished.is_some() && new.times.finished == old.times.finished;
        match (old.standing, new.standing) {
            // Another writer, which lagged behind, took it for over.
            _ if earlier.later.is_some() && has_same_end => {
                let later = None;
                let earlier = Self {
                    later,
                    ..earlier.clone()
                };
                self.after(&earlier, present, judge).or(Some(earlier))
            }
            _ if earlier.later.is_some() => Some(self),
            (Standing::Failed, Standing::Failed) if is_same_failure(new, old) => {
                self.adding_to(earlier, present, judge)
            }
            (Standing::Stuck, Standing::Failed) if !has_telling_cause(new) => {
                Some(self.with_hold_ups_of(earlier, present, judge))
            }
            (Standing::Stuck, Standing::Stuck) => is_news_of_hold_up(new, earlier).then_some(self),
            _ => Some(self),
        }
    }

    /// For the failure that `earlier` is of.
    fn adding_to(self, earlier: &Self, present: &Evidence, judge: &Judge) -> Option<Self> {
        let old = &earlier.answer;
        if !tells_more(&self.answer, old) {
            return None;
        }
        match self.with_lost(earlier, present, judge) {
            // Nothing is lost here, so fewer Pods are a correction.
            Ok(joined) if joined.answer.standing == Standing::Failed => {
                let new = &joined.answer;
                let is_as_good = Worth::of(new).of_causes() >= Worth::of(old).of_causes();
                (is_as_good && tells_more(new, old)).then_some(joined)
            }
            _ => (Worth::of(&self.answer) >= Worth::of(old)).then_some(self),
        }
    }

    /// For a failure that nothing explains any more, and that came while it was stuck.
    fn with_hold_ups_of(self, stuck: &Self, present: &Evidence, judge: &Judge) -> Self {
        let mut joined = self.with_lost(stuck, present, judge).unwrap_or_else(|_| {
            let mut answer_alone = self.clone();
            answer_alone.answer.causes.clone_from(&stuck.answer.causes);
            answer_alone.objects = None;
            answer_alone
        });
        if joined.answer.standing != Standing::Failed
            || Worth::of(&joined.answer) <= Worth::of(&self.answer)
        {
            return self;
        }
        let reason = format!("some of the evidence was last seen at {:.0}", stuck.time);
        joined.answer.note_missing_evidence(&reason);
        joined
    }

    fn with_lost(&self, earlier: &Self, present: &Evidence, judge: &Judge) -> Result<Self> {
        let mut evidence = Evidence::new();
        evidence.add_extract(&earlier.evidence()?.extract_lost(earlier.time, present))?;
        evidence.add_extract(self.objects()?)?;
        let answer = self.diagnose(judge, &evidence, self.time)?;
        Ok(Self {
            objects: answer.id.and_then(|id| evidence.extract(id, judge.rules())),
            answer,
            ..*self
        })
    }

    /// Whether a diagnosis shows that its workload has got past any earlier trouble.
    /// A hold-up also vanishes when its Pods are deleted, or can't be seen.
    pub fn shows_progress(diagnosis: &Diagnosis, evidence: &Evidence, rules: &RuleSet) -> bool {
        match diagnosis.standing {
            Standing::Succeeded | Standing::Stuck => true,
            Standing::Failed => false,
            _ if diagnosis.may_lack_causes() => false,
            Standing::Waiting if has_telling_cause(diagnosis) => true,
            Standing::Waiting | Standing::Running => diagnosis
                .id
                .is_some_and(|id| evidence.has_live_pod(id, rules)),
        }
    }

    /// Notes how the workload stands now that it [has got past](Self::shows_progress) what was recorded.
    /// Says whether that is news, as the first such standing is, and a success.
    pub fn note_later(&mut self, standing: Standing, now: SystemTime) -> bool {
        let is_news = match self.later {
            None => standing != self.answer.standing,
            Some(known) => standing == Standing::Succeeded && known.standing != standing,
        };
        if is_news {
            let time = timestamp(now);
            self.later = Some(Later { standing, time });
        }
        is_news
    }
}

impl Diagnosis {
    /// Whether a recorded diagnosis leaves nothing for `other` to say, which is of the same workload.
    /// There may be several when folders are read together, or a writer was stopped.
    pub fn supersedes(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (self.recorded, other.recorded) else {
            return false;
        };
        match (self.standing, other.standing) {
            (Standing::Failed, Standing::Failed) => {
                is_same_failure(self, other)
                    && (Worth::of(self), own.time) >= (Worth::of(other), others.time)
            }
            (Standing::Failed | Standing::Stuck, Standing::Stuck) => own.time >= others.time,
            _ => false,
        }
    }
}

fn has_telling_cause(diagnosis: &Diagnosis) -> bool {
    diagnosis.causes.iter().any(|it| !it.is_fallback())
}

/// A workflow can be retried, and a rollout can fail again, while nobody watches.
fn is_same_failure(one: &Diagnosis, other: &Diagnosis) -> bool {
    match (one.times.finished, other.times.finished) {
        (Some(one), Some(other)) => one == other,
        (None, None) if has_telling_cause(one) && has_telling_cause(other) => {
            one.verdict.message() == other.verdict.message()
        }
        _ => true,
    }
}

/// The cause of `diagnosis` that is `cause` at another time.
fn counterpart<'d>(cause: &Cause, diagnosis: &'d Diagnosis) -> Option<&'d Cause> {
    diagnosis.causes.iter().find(|it| {
        it.name() == cause.name()
            && it.container() == cause.container()
            && it.exit_code() == cause.exit_code()
    })
}

/// Whether `new` has anything that fading evidence can't account for.
fn tells_more(new: &Diagnosis, old: &Diagnosis) -> bool {
    let words = |cause: &Cause| cause.message().map(str::len);
    let is_new = |cause: &Cause| {
        counterpart(cause, old)
            .is_none_or(|it| cause.count() > it.count() || words(cause) > words(it))
    };
    // A fallback shows when a better cause has faded.
    let is_explained = has_telling_cause(old);
    let mut causes = (new.causes.iter()).filter(|it| !(it.is_fallback() && is_explained));
    causes.any(is_new)
        || new.verdict.reason() != old.verdict.reason()
        || new.times.finished > old.times.finished
        || (old.may_lack_causes() && !new.may_lack_causes() && Worth::of(new) >= Worth::of(old))
}

/// A hold-up is recorded as it last was, but not while it loses its Pods or its Events.
fn is_news_of_hold_up(new: &Diagnosis, recorded: &Recording) -> bool {
    let old = &recorded.answer;
    let (Some(first), Some(earlier_first)) = (new.causes.first(), old.causes.first()) else {
        return true;
    };
    if first.is_fallback() && !earlier_first.is_fallback() {
        return false;
    }
    if counterpart(first, old).is_none() {
        return true;
    }
    let is_reworded = |cause: &Cause| {
        let earlier = counterpart(cause, old).and_then(Cause::message);
        let has_new_words = |said| earlier.is_none_or(|earlier| !earlier.contains(said));
        cause.message().is_some_and(has_new_words)
    };
    let sees_less = new.may_lack_causes() && !old.may_lack_causes();
    let has_given_way = counterpart(earlier_first, new).is_none() && !sees_less;
    let has_changed = tells_more(new, old) || (!sees_less && new.causes.iter().any(is_reworded));
    // The recorded one may have cleared unseen.
    let is_another = is_reworded(first) && first.since().map(timestamp) > Some(recorded.time);
    has_given_way || is_another || (has_changed && Worth::of(new) >= Worth::of(old))
}
