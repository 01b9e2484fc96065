//! Reads the project's files in the background, for their CRDs and trial templates.
//!
//! ```text
//! server ── FileEvent ──→ indexer's thread
//!        ←─ IndexUpdate ─┘
//! ```

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::{Duration, Instant};

use jobcond::editor::Workspace;
use jobcond::{Error, ErrorKind, Limits};
use percent_encoding::percent_decode_str;

use super::transport::Event;
use crate::input::{self, folder::is_yaml_or_json};

/// An editor may be started in a home folder. docs/editor.md states these limits.
const MOST_ENTRIES: usize = 100_000;
const MOST_FILE_BYTES: usize = 16 << 20;

/// How long an answer waits for files that are being read. In most projects it is then complete.
const PATIENCE: Duration = Duration::from_millis(500);

/// Each names its place by a URI.
pub(super) enum FileEvent {
    FolderAdded(String),
    FolderRemoved(String),
    /// A file or a folder that is gone is forgotten.
    ChangedOnDisk(String),
    OpenedOrSaved {
        uri: String,
        text: String,
    },
}

/// What came of an event.
pub(super) struct IndexUpdate {
    /// `None` if nothing changed.
    pub(super) workspace: Option<Workspace>,
    pub(super) skipped: Vec<Error>,
}

pub(super) struct Project {
    file_events: Sender<FileEvent>,
    updates: Receiver<IndexUpdate>,
    unfinished: usize,
    patient_until: Instant,
}

impl Project {
    pub(super) fn start(
        workspace: Workspace,
        mut limits: Limits,
        events: SyncSender<Event>,
    ) -> Self {
        limits.document_bytes = limits.document_bytes.min(MOST_FILE_BYTES);
        let (file_events, inbox) = mpsc::channel();
        let (outbox, updates) = mpsc::channel();
        std::thread::spawn(move || {
            let mut indexer = Indexer {
                workspace,
                limits,
                has_changed: false,
                skipped: Vec::new(),
            };
            for file_event in inbox {
                if outbox.send(indexer.apply(file_event)).is_err() {
                    return;
                }
                // If an event is waiting already, that wakes the server.
                let _ = events.try_send(Event::ProjectRead);
            }
        });
        Self {
            file_events,
            updates,
            unfinished: 0,
            patient_until: Instant::now(),
        }
    }

    pub(super) fn tell(&mut self, file_event: FileEvent) {
        if self.unfinished == 0 {
            self.patient_until = Instant::now() + PATIENCE;
        }
        if self.file_events.send(file_event).is_ok() {
            self.unfinished += 1;
        }
    }

    /// The next update, if it comes soon enough.
    pub(super) fn next_update(&mut self) -> Option<IndexUpdate> {
        if self.unfinished == 0 {
            return None;
        }
        let patience = self.patient_until.saturating_duration_since(Instant::now());
        let update = self.updates.recv_timeout(patience).ok()?;
        self.unfinished -= 1;
        Some(update)
    }
}

struct Indexer {
    workspace: Workspace,
    limits: Limits,
    has_changed: bool,
    skipped: Vec<Error>,
}

impl Indexer {
    fn apply(&mut self, file_event: FileEvent) -> IndexUpdate {
        match file_event {
            FileEvent::FolderAdded(uri) => self.read_folder(&path_of(&uri)),
            FileEvent::FolderRemoved(uri) => self.forget(&path_of(&uri)),
            FileEvent::ChangedOnDisk(uri) => self.read_file(&path_of(&uri)),
            FileEvent::OpenedOrSaved { uri, text } => self.take(&path_of(&uri), &text),
        }
        IndexUpdate {
            workspace: std::mem::take(&mut self.has_changed).then(|| self.workspace.clone()),
            skipped: std::mem::take(&mut self.skipped),
        }
    }

    /// What is hidden, or ignored by git, is left out.
    fn read_folder(&mut self, root: &Path) {
        for (count, entry) in ignore::Walk::new(root).flatten().enumerate() {
            if count == MOST_ENTRIES {
                let message = format!("{} has more than {MOST_ENTRIES} entries", root.display());
                let error = Error::new(ErrorKind::Limit, message);
                self.skipped
                    .push(error.with_help("name the CRDs with `--schema`"));
                return;
            }
            if is_yaml_or_json(entry.path()) {
                self.read_file(entry.path());
            }
        }
    }

    fn read_file(&mut self, path: &Path) {
        if !path.exists() {
            return self.forget(path);
        }
        // Opening a pipe would wait for its writer.
        if !path.is_file() {
            return;
        }
        match input::read_text(path, &self.limits) {
            Ok(text) => self.take(path, &text),
            Err(error) => self.skipped.push(error),
        }
    }

    fn forget(&mut self, path: &Path) {
        self.has_changed |= self
            .workspace
            .retain(|name| !Path::new(name).starts_with(path));
    }

    fn take(&mut self, path: &Path, text: &str) {
        match self.workspace.update(&path.display().to_string(), text) {
            Ok(has_changed) => self.has_changed |= has_changed,
            Err(error) => self.skipped.push(error),
        }
    }
}

/// A URI of another scheme than `file` is kept as it is, which names no file.
fn path_of(uri: &str) -> PathBuf {
    let Some(encoded) = uri.strip_prefix("file://") else {
        return uri.into();
    };
    let path = percent_decode_str(encoded).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.into(),
        _ => path.as_ref().into(),
    }
}
