//! A folder of records that stays within its size, with any number of writers.
//!
//! A writer locks the ledger for each change. The ledger's count of bytes is raised before a file is written,
//! so it is never too low, and the folder is listed only when that count reaches the bound.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use jobcond::diagnosis::Recording;

use super::name::{DRAFT, LEDGER, LEDGER_KIND, WorkloadKey};
use super::private;

/// Where the records go in a folder that others may enter, such as a volume.
const INNER_FOLDER: &str = "jobcond-records";

/// A file takes whole blocks of the disk.
const BLOCK: u64 = 4096;

/// One record may take this fraction of the folder.
const RECORDS_AT_LEAST: u64 = 8;

/// A full folder is relieved of this fraction at once, so that it is seldom listed.
const SLACK: u64 = 16;

/// A writer that holds the lock for longer has been stopped.
const LONGEST_LOCK: Duration = Duration::from_secs(5);

/// How long a listing counts for telling that a record is older than all others.
const LISTING_LASTS: Duration = Duration::from_secs(10);

pub(super) struct Folder {
    path: PathBuf,
    most_bytes: u64,
    /// `false` from when another writer has kept the lock too long, until it is had again.
    waits_for_lock: bool,
    /// The time of the oldest record, and when that was found.
    oldest: Option<(SystemTime, Instant)>,
}

/// The folder, while no other writer changes it.
pub(super) struct Locked<'f> {
    folder: &'f mut Folder,
    ledger: File,
}

struct Listed {
    /// That of the failure or the hold-up, which the file has for the time of its last change.
    time: SystemTime,
    /// It decides among failures of one second.
    written: Option<SystemTime>,
    path: PathBuf,
    bytes: u64,
}

impl Folder {
    /// Makes it ready, and gives the workloads that it has records of.
    pub(super) fn open(given: &Path, most_bytes: u64) -> io::Result<(Self, Vec<WorkloadKey>)> {
        let mut folder = Self {
            path: private_folder(given)?,
            most_bytes,
            waits_for_lock: true,
            oldest: None,
        };
        let mut locked = folder.lock()?;
        let mut records = locked.list()?;
        // Kubernetes opens a volume's files to its `fsGroup` each time that it is mounted.
        for record in &records {
            private::restrict(&record.path, private::FILE)?;
        }
        locked.evict(&mut records, most_bytes, None)?;
        // The ledger may be writable in a folder that isn't.
        locked.draft()?;
        let keys = records.iter().map(|it| WorkloadKey::in_name(&it.path));
        let keys = keys.flatten().collect();
        Ok((folder, keys))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn lock(&mut self) -> io::Result<Locked<'_>> {
        // Someone may have cleared it away.
        private::make_folder(&self.path)?;
        let ledger = private::open_file(&self.path.join(LEDGER))?;
        let start = Instant::now();
        // A file system that has no locks is used without.
        while let Err(TryLockError::WouldBlock) = ledger.try_lock() {
            if !self.waits_for_lock || start.elapsed() > LONGEST_LOCK {
                self.waits_for_lock = false;
                let message = "another writer keeps the folder locked";
                return Err(io::Error::new(io::ErrorKind::WouldBlock, message));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.waits_for_lock = true;
        Ok(Locked {
            folder: self,
            ledger,
        })
    }
}

/// The folder to write in. The access to one that is not just for records is left as it is.
fn private_folder(given: &Path) -> io::Result<PathBuf> {
    private::make_folder(given)?;
    let inner = given.join(INNER_FOLDER);
    let is_in_use = |folder: &Path| folder.join(LEDGER).is_file();
    let path = if is_in_use(given) || !(is_in_use(&inner) || private::is_shared(given)?) {
        given.to_owned()
    } else if inner.is_symlink() {
        return Err(io::Error::other(format!("{INNER_FOLDER} in it is a link")));
    } else {
        inner
    };
    private::make_folder(&path)?;
    if private::is_shared(&path)? {
        private::restrict(&path, private::FOLDER)?;
    }
    Ok(path)
}

impl Locked<'_> {
    pub(super) fn most_bytes_of_record(&self) -> usize {
        let blocks = self.folder.most_bytes / RECORDS_AT_LEAST / BLOCK;
        usize::try_from(blocks * BLOCK).unwrap_or(usize::MAX)
    }

    /// `None` if there is no such file. It is an error if the file is something else than a record.
    pub(super) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.folder.path.join(name);
        match is_record(&path) {
            Ok(true) => fs::read(path).map(Some),
            Ok(false) => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("{name} is in the way, and is no record"),
            )),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Puts a record in place in one step. A new one that is older than all others in a full folder is refused.
    pub(super) fn write(&mut self, name: &str, json: &str, time: SystemTime) -> io::Result<()> {
        let path = self.folder.path.join(name);
        let bytes = in_blocks(json.len() as u64);
        let used = match self.count() {
            Some(used) if used.saturating_add(bytes) <= self.folder.most_bytes => used,
            _ => self.make_room(bytes, (!path.exists()).then_some(time))?,
        };
        self.set_count(used + bytes)?;

        let mut draft = self.draft()?;
        draft.as_file_mut().write_all(json.as_bytes())?;
        // On a file system that refuses, records go in the order that they were written.
        let _ = draft.as_file().set_modified(time);
        let replaced = path.metadata().map_or(0, |it| in_blocks(it.len()));
        draft.persist(path)?;
        self.set_count((used + bytes).saturating_sub(replaced))
    }

    pub(super) fn remove(&mut self, name: &str) -> io::Result<()> {
        let path = self.folder.path.join(name);
        let bytes = in_blocks(path.metadata()?.len());
        fs::remove_file(path)?;
        match self.count() {
            Some(used) => self.set_count(used.saturating_sub(bytes)),
            None => Ok(()),
        }
    }

    /// It is removed when dropped.
    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        let draft = builder.prefix(DRAFT).tempfile_in(&self.folder.path)?;
        private::restrict(draft.path(), private::FILE)?;
        Ok(draft)
    }

    /// Removes no record that is newer than `time`. Gives the bytes that are then in use.
    fn make_room(&mut self, bytes: u64, time: Option<SystemTime>) -> io::Result<u64> {
        let too_old = || {
            let message = "it is full of newer records; `--record-size` would make room for more";
            io::Error::new(io::ErrorKind::InvalidInput, message)
        };
        if let Some(((oldest, listed), time)) = self.folder.oldest.zip(time)
            && time < oldest
            && listed.elapsed() < LISTING_LASTS
            && self.count().is_some()
        {
            return Err(too_old());
        }
        let most = self.folder.most_bytes - bytes;
        let mut records = self.list()?;
        let goal = match bytes_of(&records) > most {
            true => most - self.folder.most_bytes / SLACK,
            false => most,
        };
        let used = self.evict(&mut records, goal, time)?;
        self.folder.oldest = records.last().map(|it| (it.time, Instant::now()));
        if used > most {
            return Err(too_old());
        }
        Ok(used)
    }

    /// Removes the oldest until the rest fit `goal`, but none that is newer than `time`. Gives the bytes of the rest.
    fn evict(
        &mut self,
        records: &mut Vec<Listed>,
        goal: u64,
        time: Option<SystemTime>,
    ) -> io::Result<u64> {
        let mut used = bytes_of(records);
        let may_go = |it: &mut Listed| time.is_none_or(|time| it.time <= time);
        while used > goal
            && let Some(oldest) = records.pop_if(may_go)
        {
            used -= oldest.bytes;
            if is_record(&oldest.path).unwrap_or(false) {
                fs::remove_file(&oldest.path)?;
            }
        }
        self.set_count(used)?;
        Ok(used)
    }

    /// The records, the newest first. It removes the drafts, as no writer is at work on one.
    fn list(&self) -> io::Result<Vec<Listed>> {
        let mut records = Vec::new();
        for entry in fs::read_dir(&self.folder.path)? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name());
            let Some(file) = entry.metadata().ok().filter(|it| it.is_file()) else {
                continue;
            };
            if name.as_encoded_bytes().starts_with(DRAFT.as_bytes()) {
                fs::remove_file(path)?;
            } else if WorkloadKey::in_name(&path).is_some() {
                records.push(Listed {
                    time: file.modified()?,
                    written: file.created().ok(),
                    path,
                    bytes: in_blocks(file.len()),
                });
            }
        }
        records.sort_by_key(|it| std::cmp::Reverse((it.time, it.written)));
        Ok(records)
    }

    /// `None` if the ledger is new or damaged.
    fn count(&mut self) -> Option<u64> {
        self.ledger.rewind().ok()?;
        let text = io::read_to_string((&self.ledger).take(BLOCK)).ok()?;
        serde_json::from_str::<serde_json::Value>(&text).ok()?["bytes"].as_u64()
    }

    /// The text always has the same length, so one write replaces it.
    fn set_count(&mut self, bytes: u64) -> io::Result<()> {
        let json = format!("{{\"kind\":\"{LEDGER_KIND}\",\"version\":1,\"bytes\":{bytes:20}}}\n");
        self.ledger.rewind()?;
        self.ledger.write_all(json.as_bytes())
    }
}

/// With the ledger's.
fn bytes_of(records: &[Listed]) -> u64 {
    BLOCK + records.iter().map(|it| it.bytes).sum::<u64>()
}

fn in_blocks(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(BLOCK)
}

/// Whether it is a regular file that starts as a record does. A loss of power may have left one empty.
fn is_record(path: &Path) -> io::Result<bool> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut start)?;
    Ok(start.is_empty() || String::from_utf8_lossy(&start).contains(Recording::KIND))
}
