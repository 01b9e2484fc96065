//! Waits on objects in a cluster.

mod announcer;
mod causes;
mod logs;
mod stuck;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use jobcond::objects::{EventType, Object};
use jobcond::track::{Goal, Tracked};
use jobcond::{Document, Error, ErrorKind, Options};

use super::WaitArgs;
use super::progress::{self, Bulletins, Spinner};
use super::waiting::{TICK, WaitEnd, Waiting};
use crate::cluster::{
    self, Absence, Mirror, ObjectType, Target, WatchOptions, WatchRequest, WorkloadEvent,
};
use crate::input::{Place, PlacedObject};
use crate::output::Console;
use causes::CauseReporter;

/// If a confirmation takes longer, a watch that has been lost since it answered may have missed much.
const PROMPT_CONFIRMATION: Duration = Duration::from_secs(2);

fn request(args: &WaitArgs, targets: Vec<Target>, waiting: &Waiting) -> WatchRequest {
    let mut needs = HashMap::new();
    for Target { type_, .. } in &targets {
        if let (Some(release), ObjectType::Kind { group, kind }) = (&waiting.release, type_)
            && waiting.tracker.goal() != Goal::Deletion
            && !needs.contains_key(type_)
        {
            needs.insert(type_.clone(), release.need(group, kind));
        }
    }
    let absence = match waiting.tracker.goal() {
        Goal::Deletion => Absence::Gone,
        _ if args.create => Absence::NotYetCreated,
        _ => Absence::Mistake,
    };
    WatchRequest {
        targets,
        skips: waiting.skips.clone(),
        needs,
        options: WatchOptions {
            is_patient: args.timeout.is_some(),
            absence,
            is_release: waiting.release.is_some(),
        },
    }
}

pub(super) struct ClusterWait {
    mirror: Mirror,
    reporter: CauseReporter,
    /// Whether objects may join it.
    is_open: bool,
    absence: Absence,
    /// From when every object has been seen once.
    bulletins: Option<Bulletins>,
    /// When the confirmation that is under way was asked for.
    confirming_since: Option<Instant>,
}

impl ClusterWait {
    pub(super) fn start(
        args: &WaitArgs,
        targets: Vec<Target>,
        waiting: &Waiting,
        options: &Options,
    ) -> Result<ControlFlow<WaitEnd, Self>, Error> {
        let request = request(args, targets, waiting);
        let reporter = CauseReporter::new(args, options)?;
        let (cluster, judge) = (&args.selection.cluster, waiting.reviewer.judge());
        let timed_out = || waiting.deadline.passed(false).map(WaitEnd::Undecided);
        let interruption = || waiting.signalled().or_else(timed_out);
        let mirror = match Mirror::open(cluster, judge, options, interruption)? {
            ControlFlow::Continue(mirror) => mirror,
            ControlFlow::Break(end) => return Ok(ControlFlow::Break(end)),
        };
        let wait = Self {
            reporter,
            mirror,
            is_open: request.targets.iter().any(|it| it.name().is_none()),
            absence: request.options.absence,
            bulletins: None,
            confirming_since: None,
        };
        wait.mirror.wait_for(request);
        Ok(ControlFlow::Continue(wait))
    }

    pub(super) fn follow(
        &mut self,
        waiting: &mut Waiting,
        console: &mut Console,
    ) -> Result<WaitEnd, Error> {
        let mut spinner = Spinner::default();
        loop {
            if let Some(end) = waiting.signalled() {
                return Ok(end);
            }
            let is_current = self.take_news(waiting, console)?;
            let timed_out = waiting.deadline.passed(self.bulletins.is_some());
            if self.bulletins.is_some() {
                waiting.tick()?;
                if self.is_decided(is_current, waiting) {
                    return Ok(WaitEnd::Decided);
                }
            }
            if let Some(why) = timed_out {
                return Ok(WaitEnd::Undecided(why + &self.circumstances(waiting)));
            }
            if self.mirror.has_events() {
                continue;
            }
            let Some(bulletins) = &mut self.bulletins else {
                continue;
            };
            self.mirror.tell_troubles(false, console);
            // Out of contact, a workload may have finished unseen.
            if self.mirror.outage().is_some() {
                waiting.note_out_of_contact();
            } else if let Some(end) = self.reporter.tick(&mut self.mirror, waiting, console) {
                return Ok(end);
            }
            spinner.show(waiting, console);
            console.asides(bulletins.news(waiting, Instant::now()));
        }
    }

    /// Says why the wait ends as it does, and leaves the diagnoses with `waiting`. The last look may
    /// find a timed-out wait to be stuck. After a failure it is at the running objects only if `wants_all`.
    pub(super) fn conclude(
        &mut self,
        end: WaitEnd,
        wants_all: bool,
        waiting: &mut Waiting,
        console: &mut Console,
    ) -> WaitEnd {
        if self.bulletins.is_none() {
            return end;
        }
        (self.reporter).conclude(end, wants_all, &mut self.mirror, waiting, console)
    }

    pub(super) fn finish_records(self, console: &mut Console) {
        self.reporter.finish_records(&self.mirror, console);
    }

    /// Takes in one event, waiting a tick for it. Tells whether what is known of the objects is now sure to be up to date.
    fn take_news(&mut self, waiting: &mut Waiting, console: &mut Console) -> Result<bool, Error> {
        if !self.mirror.has_events() {
            self.mirror.run_for(TICK);
        }
        let Some(event) = self.mirror.next_event() else {
            let has_come = |_: &mut Instant| self.mirror.are_workloads_confirmed();
            let since = self.confirming_since.take_if(has_come);
            return Ok(since.is_some_and(|since| {
                since.elapsed() < PROMPT_CONFIRMATION || self.mirror.outage().is_none()
            }));
        };
        waiting.start_document();
        match event {
            WorkloadEvent::Skipping { skips, left_out } => {
                waiting.skips = skips;
                waiting.left_out.extend(left_out);
            }
            WorkloadEvent::Statusless { group, kind } => {
                if let Some(release) = &mut waiting.release {
                    release.set_statusless(&group, &kind);
                }
            }
            WorkloadEvent::Seen { json, handle } => {
                let object = object(&json, EventType::Modified);
                if let Some((handle, judge)) = handle.zip(waiting.judge_of(&object)) {
                    self.reporter.follow(&object, handle, judge, &self.mirror);
                }
                waiting.observe(object, "", console)?;
            }
            WorkloadEvent::Gone { json, fate } => {
                waiting.observe(object(&json, EventType::Deleted), fate, console)?;
            }
            WorkloadEvent::Expected(object) => waiting.expected.push(object),
            WorkloadEvent::Arrived(object) => waiting.stop_expecting(&object),
            WorkloadEvent::Listed => {
                self.on_listed(waiting, console)?;
                return Ok(true);
            }
            WorkloadEvent::Warning(warning) => console.warn(&warning),
            WorkloadEvent::Failed(error) => return Err(error),
        }
        Ok(false)
    }

    fn on_listed(&mut self, waiting: &Waiting, console: &mut Console) -> Result<(), Error> {
        self.bulletins = Some(Bulletins::start(Instant::now()));
        let may_come = self.is_open && self.absence != Absence::Mistake;
        if waiting.tracker.is_empty()
            && waiting.expected.is_empty()
            && !may_come
            && !waiting.left_out.is_empty()
        {
            let message = "`--skip` leaves nothing to wait for";
            return Err(Error::new(ErrorKind::Cluster, message));
        }
        // A slip in a name would otherwise show only at the timeout.
        if self.absence == Absence::NotYetCreated
            && !waiting.is_decided()
            && !waiting.deadline.is_one_look()
        {
            progress::tell_of_absent(waiting, console);
        }
        Ok(())
    }

    /// An ending that could be undone, by a relapse or a newcomer, counts only on a view that is
    /// current. If this one may not be, it asks for one.
    fn is_decided(&mut self, is_current: bool, waiting: &Waiting) -> bool {
        if waiting.is_cut_short() || (self.absence == Absence::Gone && waiting.tracker.is_empty()) {
            return true;
        }
        if !waiting.have_all_ended() || self.confirming_since.is_some() {
            return false;
        }
        if is_current || !(self.is_open || waiting.tracker.objects().any(Tracked::is_ongoing)) {
            return true;
        }
        self.confirming_since = Some(Instant::now());
        self.mirror.confirm_workloads();
        false
    }

    /// What to add to "timed out".
    fn circumstances(&self, waiting: &Waiting) -> String {
        if self.bulletins.is_none() {
            return ", before the API server had answered".to_owned();
        }
        let mut said = String::new();
        if let Some(error) = self.mirror.outage() {
            said += &format!(", out of contact ({})", error.message());
        }
        if waiting.have_all_ended() {
            said += ", before the verdicts could be confirmed";
        } else if waiting.tracker.is_empty() && waiting.expected.is_empty() {
            said += ", before any object matched";
        }
        said
    }
}

fn object(json: &[u8], event_type: EventType) -> PlacedObject<'_> {
    let object = Object::new(Document::trusted(json)).with_event_type(event_type);
    PlacedObject::new(object, Place::named(cluster::SOURCE))
}
