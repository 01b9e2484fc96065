//! Files and standard input as UTF-8.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::source::is_standard_input;

/// Decodes UTF-16 by its byte order mark, and drops the mark. Anything else passes through
/// unchecked, so that whoever parses it can say where it is malformed.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// The text of a file, or of standard input for `-`.
pub(crate) fn open_text(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard_input(path) {
        Box::new(decoded(Blocking(io::stdin())))
    } else {
        Box::new(decoded(Blocking(File::open(path)?)))
    })
}

/// Waits for input even if the parent process left the pipe non-blocking.
struct Blocking<R>(R);

impl<R: Read> Read for Blocking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    std::thread::sleep(Duration::from_millis(25));
                }
                result => return result,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, with a pause before each.
    struct Halting<'a> {
        bytes: &'a [u8],
        has_paused: bool,
    }

    impl Read for Halting<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.has_paused = !self.has_paused;
            if self.has_paused {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            self.bytes.read(&mut buffer[..1])
        }
    }

    #[test]
    fn a_pause_inside_the_mark_loses_nothing() {
        for bytes in [&b"\xff\xfe{\0}\0"[..], b"\xef\xbb\xbf{}", b"{}"] {
            let pipe = Halting {
                bytes,
                has_paused: false,
            };
            assert_eq!(io::read_to_string(decoded(Blocking(pipe))).unwrap(), "{}");
        }
    }
}
