//! Holds a List that is read in portions to the same List read whole. The fuzzer uses this too.

use std::io::{self, Read};
use std::ops::ControlFlow;

use jobcond::stream::{self, Event, ReadOptions};
use jobcond::{Error, Limits};

/// Gives at most `size` bytes a read.
pub struct Chunked<'a> {
    pub bytes: &'a [u8],
    pub size: usize,
}

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.size.min(buffer.len());
        self.bytes.read(&mut buffer[..len])
    }
}

pub struct Reading {
    /// Each object's line, type and JSON, or the error in its place.
    pub objects: Vec<String>,
    /// How many came before their List's end.
    pub early: usize,
    pub end: Result<(), Error>,
}

pub fn read(bytes: &[u8], size: usize, options: &ReadOptions) -> Reading {
    let (mut objects, mut early) = (Vec::new(), 0);
    let end = stream::read_with(Chunked { bytes, size }, options, |event| {
        let Event::Frame(frame) = event else {
            return ControlFlow::Continue(());
        };
        early += usize::from(frame.is_item());
        for object in frame.objects() {
            let shown = object.map(|object| {
                let json = String::from_utf8_lossy(object.document().as_bytes());
                format!("{:?} {:?} {json}", object.api_version(), object.kind())
            });
            let shown = shown.unwrap_or_else(|error| error.message().to_owned());
            objects.push(format!("{}: {shown}", frame.line()));
        }
        ControlFlow::Continue(())
    });
    Reading {
        objects,
        early,
        end,
    }
}

/// Panics unless both give the same objects and the same fault. In portions, more objects may come
/// before a fault. Gives the reading in portions.
pub fn compare(bytes: &[u8], size: usize, limits: &Limits) -> Reading {
    let options = ReadOptions::new(limits);
    let whole = read(bytes, size, &options);
    let portions = read(bytes, size, &options.split_lists());
    let text = String::from_utf8_lossy(bytes);
    assert_eq!(portions.end.is_ok(), whole.end.is_ok(), "\n{text}");
    // The cause of a fault is sought in the text that has arrived, so here all of it has.
    let fault = |options| {
        let error = read(bytes, usize::MAX, &options).end.err()?;
        Some((error.message().to_owned(), error.position()))
    };
    assert_eq!(fault(options.split_lists()), fault(options), "\n{text}");
    let was_no_list = |object: &String| object.contains("this started as a List");
    if portions.objects.iter().any(was_no_list) {
        return portions;
    }
    if whole.end.is_ok() {
        assert_eq!(portions.objects, whole.objects, "\n{text}");
    } else {
        assert!(portions.objects.starts_with(&whole.objects), "\n{text}");
    }
    portions
}
