//! `--record`: keeps what failed or was stuck in files that `why` reads.
//!
//! A workload has at most two: its last failure, and its last hold-up since. The library decides what they
//! hold. This decides when to look, as most diagnoses bring no news.
#![cfg_attr(
    not(feature = "kube"),
    allow(dead_code, reason = "only a cluster is recorded")
)]

mod args;
mod folder;
pub(crate) mod name;
mod private;
mod update;

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::time::{Duration, Instant, SystemTime};

use jobcond::causes::{Evidence, ObjectId};
use jobcond::diagnosis::{Judge, Recording};
use jobcond::{Diagnosis, Error, ErrorKind, Standing};

use crate::output::Console;
pub(crate) use args::RecordArgs;
use folder::Folder;
use name::WorkloadKey;
use update::Update;

/// Small news of a record waits a second for each this many bytes that the last change took.
const BYTES_PER_SECOND: usize = 64 << 10;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// In one round, as much may be due once a full disk has room again.
const LONGEST_CATCHING_UP: Duration = Duration::from_millis(100);

pub(crate) struct Recorder {
    folder: Folder,
    /// The workloads that had a record at the start, until they are met.
    unmet: HashSet<WorkloadKey>,
    /// Those that may have a record.
    kept: HashMap<ObjectId, Kept>,
    /// Each with the time that it is due.
    postponed: HashMap<ObjectId, (Instant, News)>,
    /// Until when the disk is left alone, after an error.
    paused_until: Option<Instant>,
    /// The errors that have been warned of.
    told: HashSet<io::ErrorKind>,
}

struct Kept {
    /// Of the diagnosis that the folder is up to date with.
    gist: Option<Gist>,
    /// When small news may next be written.
    quiet_until: Instant,
}

/// A diagnosis that is yet to be written, with its judge and its time.
struct News {
    diagnosis: Diagnosis,
    judge: Judge,
    time: SystemTime,
}

/// Hashes of what a diagnosis says, without what changes with the clock.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Gist {
    /// Its standing and the names of its causes.
    outline: u64,
    whole: u64,
}

impl Gist {
    fn of(diagnosis: &Diagnosis) -> Self {
        let mut hasher = DefaultHasher::new();
        diagnosis.standing.hash(&mut hasher);
        let causes = diagnosis.causes.iter().filter(|_| is_trouble(diagnosis));
        let mut names = Vec::from_iter(causes.clone().map(|it| it.name()));
        names.sort_unstable();
        names.dedup();
        names.hash(&mut hasher);
        let outline = hasher.finish();
        for it in causes {
            (it.container(), it.exit_code(), it.count(), it.message()).hash(&mut hasher);
        }
        (diagnosis.verdict.reason(), diagnosis.times.finished).hash(&mut hasher);
        diagnosis.may_lack_causes().hash(&mut hasher);
        let whole = hasher.finish();
        Self { outline, whole }
    }
}

fn is_trouble(diagnosis: &Diagnosis) -> bool {
    matches!(diagnosis.standing, Standing::Failed | Standing::Stuck)
}

impl Recorder {
    /// `None` without `--record`.
    pub(crate) fn open(args: &RecordArgs) -> Result<Option<Self>, Error> {
        let Some(path) = &args.record else {
            return Ok(None);
        };
        let (folder, recorded) = Folder::open(path, args.most_bytes()).map_err(|error| {
            let message = format!("can't keep records in {}: {error}", path.display());
            Error::new(ErrorKind::Io, message)
        })?;
        Ok(Some(Self {
            folder,
            unmet: recorded.into_iter().collect(),
            kept: HashMap::new(),
            postponed: HashMap::new(),
            paused_until: None,
            told: HashSet::new(),
        }))
    }

    /// Takes each new diagnosis of a workload in the evidence. A new standing or cause is written at once.
    pub(crate) fn keep(
        &mut self,
        diagnosis: &Diagnosis,
        evidence: &Evidence,
        judge: &Judge,
        now: SystemTime,
        console: &mut Console,
    ) {
        let Some(id) = diagnosis.id else { return };
        if !self.kept.contains_key(&id) {
            let had_record =
                !self.unmet.is_empty() && self.unmet.remove(&WorkloadKey::of(diagnosis));
            if !had_record && !is_trouble(diagnosis) {
                return;
            }
        }
        let kept = self.kept.entry(id).or_insert_with(|| Kept {
            gist: None,
            quiet_until: Instant::now(),
        });
        self.postponed.remove(&id);
        let gist = Gist::of(diagnosis);
        if kept.gist == Some(gist) {
            return;
        }
        if !is_trouble(diagnosis) && !Recording::shows_progress(diagnosis, evidence, judge.rules())
        {
            return;
        }
        let is_small_news = kept.gist.is_some_and(|it| it.outline == gist.outline);
        let due = is_small_news.then_some(kept.quiet_until);
        let news = News {
            diagnosis: diagnosis.clone(),
            judge: judge.clone(),
            time: now,
        };
        match due.max(self.paused_until) {
            Some(due) if due > Instant::now() => drop(self.postponed.insert(id, (due, news))),
            _ => self.write(id, news, evidence, console),
        }
    }

    /// Writes the postponed news that is due. The evidence has not changed since the last diagnoses.
    pub(crate) fn catch_up(&mut self, evidence: &Evidence, console: &mut Console) {
        let now = Instant::now();
        let due = self.postponed.iter().filter(|(_, (due, _))| *due <= now);
        for id in Vec::from_iter(due.map(|(&id, _)| id)) {
            let is_paused = self.paused_until.is_some_and(|it| it > now);
            if is_paused || now.elapsed() > LONGEST_CATCHING_UP {
                return;
            }
            if let Some((_, news)) = self.postponed.remove(&id) {
                self.write(id, news, evidence, console);
            }
        }
    }

    /// Writes all postponed news, as the command is about to end.
    pub(crate) fn finish(&mut self, evidence: &Evidence, console: &mut Console) {
        for (id, (_, news)) in std::mem::take(&mut self.postponed) {
            self.write(id, news, evidence, console);
        }
    }

    /// The workload is no longer followed. Its records stay.
    pub(crate) fn forget(&mut self, id: ObjectId) {
        self.kept.remove(&id);
        self.postponed.remove(&id);
    }

    fn write(&mut self, id: ObjectId, news: News, evidence: &Evidence, console: &mut Console) {
        let diagnosis = &news.diagnosis;
        let update =
            |folder| Update::new(folder, diagnosis, news.time).apply(evidence, &news.judge);
        let bytes = match self.folder.lock().and_then(update) {
            Ok(bytes) => bytes,
            Err(error) => {
                if self.told.insert(error.kind()) {
                    let folder = self.folder.path().display();
                    console.warn(&format!(
                        "can't record {diagnosis} in {folder}, and others may be missed too: {error}"
                    ));
                }
                if !is_about_one_record(&error) {
                    let due = Instant::now() + PAUSE_AFTER_FAILURE;
                    self.paused_until = Some(due);
                    self.postponed.insert(id, (due, news));
                    return;
                }
                0
            }
        };
        let pause = Duration::from_secs((bytes / BYTES_PER_SECOND) as u64);
        let kept = Kept {
            gist: Some(Gist::of(diagnosis)),
            quiet_until: Instant::now() + pause,
        };
        self.kept.insert(id, kept);
    }
}

/// Whether the record itself was refused, so that the disk is fine and another try would be in vain.
fn is_about_one_record(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, InvalidData, InvalidInput};
    matches!(error.kind(), FileTooLarge | InvalidData | InvalidInput)
}
