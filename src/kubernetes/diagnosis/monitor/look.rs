//! One look at a workload that is due.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use super::{Followed, Interest, Monitor, Update};
use crate::error::Result;
use crate::kubernetes::causes::ObjectId;
use crate::kubernetes::causes::footprint::{Footprint, Remnant, Topic};
use crate::kubernetes::diagnosis::candidates::speaks_for_children;
use crate::kubernetes::diagnosis::runs::Runs;
use crate::kubernetes::diagnosis::{Diagnosis, Handle, Standing};
use crate::kubernetes::verdict::State;
use crate::{options, sort};

/// A controller may delete the Pods before it says that their workload has failed.
const TIME_TO_FAIL: Duration = Duration::from_secs(120);

/// Far more than any controller stacks, and a bound on each look.
const MOST_OWNERS: usize = 64;

#[derive(Default)]
struct Sight {
    is_spoken_for: bool,
    /// `None` if something else is reported in its place.
    diagnosis: Option<Result<Diagnosis>>,
    runs: Vec<ObjectId>,
    footprint: Footprint,
}

impl Monitor {
    pub(super) fn look_at(&mut self, id: ObjectId, now: SystemTime) -> Option<Update> {
        let followed = self.followed.get(&id)?;
        let (sight, horizon) = options::with_horizon(now, || self.sight(id, followed, now));
        let mut followed = self.followed.remove(&id)?;
        let diagnosis = sight.diagnosis.as_ref().and_then(|it| it.as_ref().ok());

        followed.is_spoken_for = sight.is_spoken_for;
        followed.most_pods = followed.most_pods.max(sight.footprint.live_pods);
        let has_failed = diagnosis.is_some_and(|it| it.verdict.state() == State::Failed);
        let causes = diagnosis.map_or(&[][..], |it| &it.causes);
        followed.is_troubled = has_failed || !causes.is_empty();
        let remnants = match followed.is_leaving() {
            true => Vec::new(),
            false => (sight.footprint).remnants(causes, has_failed, followed.most_pods),
        };
        let expiry = self.keep_remnants(&mut followed, remnants, now);
        self.follow_runs(&mut followed, sight.runs);

        let was_reported = followed.is_reported;
        let update = report(id, &mut followed, sight.diagnosis);
        if !followed.is_reported && (was_reported || update.is_some()) {
            self.dropped = Some(id);
        }
        let own = &self.holdings.evidence.records[id].reference;
        if followed.is_leaving() || followed.is_reported != was_reported {
            self.agenda.touch(Topic::owner(&own.namespace, &own.name));
        }
        if followed.is_leaving() {
            self.agenda.forget(id);
            self.scope.forget(own);
            self.holdings.doubt(Handle::of_object(id));
        } else {
            let times = [horizon, expiry, self.scope.next_look(own)];
            let time = times.into_iter().flatten().min();
            self.agenda.plan(id, sight.footprint.topics, time);
            self.followed.insert(id, followed);
        }
        update
    }

    fn sight(&self, id: ObjectId, followed: &Followed, now: SystemTime) -> Sight {
        let (evidence, judge) = (self.evidence(), &followed.judge);
        let record = &evidence.records[id];
        let own = &record.reference;
        let mut sight = Sight::default();
        let topics = &mut sight.footprint.topics;
        topics.push(Topic::family(&own.namespace, &own.name));
        if followed.interest != Interest::Always {
            sight.is_spoken_for = self.is_spoken_for(id, followed, topics);
            if sight.is_spoken_for {
                return sight;
            }
            if let Some(runs) = Runs::of(record, judge, evidence) {
                let is_wanted = |&run: &_| !followed.is_leaving() && !self.holdings.is_gone(run);
                sight.runs = runs.current().filter(is_wanted).collect();
                if runs.last().is_some() || followed.is_leaving() {
                    return sight;
                }
            }
        }
        // The Pods go with a workload that is deleted, which must not look like a recovery.
        let is_running = || matches!(judge.state_of(&record.object()), Ok(State::Running));
        if followed.is_leaving() && is_running() {
            return sight;
        }
        let footprint = Some(&mut sight.footprint);
        let examined = judge.examine_record(id, evidence, now, &mut HashMap::new(), footprint);
        sight.diagnosis = Some(examined.map(|(diagnosis, _)| diagnosis));
        sight
    }

    /// Whether one of its owners is reported in its place. Their topics are added to `topics`.
    fn is_spoken_for(&self, id: ObjectId, followed: &Followed, topics: &mut Vec<Topic>) -> bool {
        let evidence = self.evidence();
        let mut is_spoken_for = false;
        let mut line = vec![id];
        let mut next = 0;
        while next < line.len().min(MOST_OWNERS) {
            for owner in evidence.records[line[next]].owners.iter().take(MOST_OWNERS) {
                topics.extend([&owner.namespace, ""].map(|it| Topic::owner(it, &owner.name)));
                let found = evidence.ids_of(owner).next();
                let found = found.or_else(|| evidence.ids_of(&owner.without_namespace()).next());
                match found {
                    // They own each other in a ring, and must not all go unreported.
                    Some(found) if found == id => return false,
                    Some(found) if line.contains(&found) => {}
                    Some(found) if !self.holdings.is_gone(found) => {
                        is_spoken_for |= self.speaks_for(found, followed.interest);
                        line.push(found);
                    }
                    // The garbage collector is about to delete it too.
                    _ => is_spoken_for |= followed.is_spoken_for,
                }
            }
            next += 1;
        }
        is_spoken_for
    }

    fn speaks_for(&self, id: ObjectId, interest: Interest) -> bool {
        self.followed.get(&id).is_some_and(|it| match it.interest {
            Interest::InTrouble => interest == Interest::InTrouble && it.is_reported,
            _ => speaks_for_children(&self.evidence().records[id], &it.judge),
        })
    }

    /// Keeps these in place of the earlier ones. Gives the time when the first of them is to go.
    fn keep_remnants(
        &mut self,
        followed: &mut Followed,
        remnants: Vec<Remnant>,
        now: SystemTime,
    ) -> Option<SystemTime> {
        let earlier = std::mem::take(&mut followed.remnants);
        let mut expiries = Vec::new();
        for Remnant { handle, explains } in remnants {
            let known = earlier.binary_search_by_key(&handle, |it| it.0);
            let since = known.map_or(now, |position| earlier[position].1);
            let expiry = since.checked_add(TIME_TO_FAIL).filter(|_| !explains);
            if expiry.is_none_or(|it| now < it) && self.holdings.keep(handle) {
                followed.remnants.push((handle, since));
                expiries.extend(expiry);
            }
        }
        sort::by_key(&mut followed.remnants, |it| it.0);
        for (handle, _) in earlier {
            self.holdings.stop_keeping(handle);
        }
        expiries.into_iter().min()
    }

    fn follow_runs(&mut self, schedule: &mut Followed, mut runs: Vec<ObjectId>) {
        sort::ascending(&mut runs);
        for &id in &schedule.runs {
            if runs.binary_search(&id).is_err()
                && let Some(past) = self.followed.get_mut(&id)
            {
                past.is_run = false;
                self.agenda.add(id);
            }
        }
        for &id in &runs {
            if let Some(run) = self.enrol(id, Interest::Topmost, &schedule.judge) {
                run.is_run = true;
            }
        }
        schedule.runs = runs;
    }
}

/// What to tell of a diagnosis. It notes whether the workload is reported from now on.
fn report(
    id: ObjectId,
    followed: &mut Followed,
    diagnosis: Option<Result<Diagnosis>>,
) -> Option<Update> {
    let was_reported = std::mem::take(&mut followed.is_reported);
    let is_always_wanted = followed.interest != Interest::InTrouble;
    let diagnosis = match diagnosis? {
        Ok(diagnosis) => diagnosis,
        Err(error) => {
            followed.is_reported = is_always_wanted && !followed.is_leaving();
            return followed.is_reported.then_some(Update::Unjudged(id, error));
        }
    };
    let is_wanted =
        is_always_wanted || matches!(diagnosis.standing, Standing::Failed | Standing::Stuck);
    followed.is_reported = is_wanted && !followed.is_leaving();
    (is_wanted || was_reported).then_some(Update::Diagnosed(id, diagnosis))
}
