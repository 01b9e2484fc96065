//! A reader that tells when its input pauses, where an ordinary one would block.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use crate::input::{name_of, open_text};

/// Long enough that a busy writer isn't cut off in mid-document, and short enough to go unnoticed.
const PAUSE: Duration = Duration::from_millis(250);
const CHUNK: usize = 64 << 10;
const QUEUED_CHUNKS: usize = 4;

/// Fails with `WouldBlock` after each [`PAUSE`] without input.
pub(super) struct Pausing {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    is_paused: Rc<Cell<bool>>,
}

/// A file, or standard input for `-`, with its name for messages.
pub(super) fn open(path: &Path) -> (String, Pausing) {
    let file = path.to_owned();
    let reader = Pausing::new(move || open_text(&file));
    (name_of(path), reader)
}

impl Pausing {
    /// `open` runs on the reading thread, as opening a named pipe blocks too.
    fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
        std::thread::spawn(move || {
            if let Err(error) = open().and_then(|reader| forward(reader, &sender)) {
                // Nobody listens once the wait is over.
                let _ = sender.send(Err(error));
            }
        });
        Self {
            chunks,
            current: Cursor::default(),
            is_paused: Rc::default(),
        }
    }

    /// Whether the last read met a pause, for one who has given the reader away.
    pub(super) fn is_paused(&self) -> Rc<Cell<bool>> {
        Rc::clone(&self.is_paused)
    }
}

/// Sends what is read, until it ends or nobody listens.
fn forward(mut reader: impl Read, sender: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(len) => {
                if sender.send(Ok(buffer[..len].to_vec())).is_err() {
                    return Ok(());
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

impl Read for Pausing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let next = self.chunks.recv_timeout(PAUSE);
            self.is_paused
                .set(matches!(next, Err(RecvTimeoutError::Timeout)));
            self.current = match next {
                Ok(chunk) => Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.current.read(buffer)
    }
}
