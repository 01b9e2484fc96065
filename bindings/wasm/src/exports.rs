//! The functions that a host calls. Each but `input` reads the start of the input buffer, and returns
//! the address and length of its reply.
//!
//! `now` counts microseconds since 1970. Nothing here follows a pointer of the host's.

// An exported name is unsafe only if another symbol has it, and this module is linked alone.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::{Duration, SystemTime};

use jobcond_bindings::clock;

use crate::session::{Session, Trust};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Makes the input buffer at least `length` long and gives its address, or 0 if that is too much.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> usize {
    SESSION.with_borrow_mut(|session| match session.reserve(length) {
        Some(buffer) => buffer.as_mut_ptr().expose_provenance(),
        None => 0,
    })
}

/// Answers a JSON request of `length` bytes. The documents that it lists follow it.
#[unsafe(no_mangle)]
extern "C" fn call(length: usize, now: u64) -> u64 {
    answer(now, |session| session.call(length))
}

/// The verdict of a rule or a set on a document of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn verdict(handle: usize, length: usize, trusted: u32, now: u64) -> u64 {
    answer(now, |session| {
        session.verdict(handle, length, trust(trusted))
    })
}

/// The value of a program on a document of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn eval(handle: usize, length: usize, trusted: u32, now: u64) -> u64 {
    answer(now, |session| session.eval(handle, length, trust(trusted)))
}

/// Frees a rule, a set, a program or evidence. Its handle may then be given to another.
#[unsafe(no_mangle)]
extern "C" fn release(handle: usize) {
    SESSION.with_borrow_mut(|session| session.release(handle));
}

fn trust(trusted: u32) -> Trust {
    match trusted {
        0 => Trust::Checked,
        _ => Trust::Trusted,
    }
}

#[inline(always)]
fn answer(now: u64, work: impl FnOnce(&mut Session) -> &[u8]) -> u64 {
    let now = SystemTime::UNIX_EPOCH + Duration::from_micros(now);
    SESSION.with_borrow_mut(|session| {
        let reply = clock::at(Some(now), || work(session));
        (reply.as_ptr().expose_provenance() as u64) << 32 | reply.len() as u64
    })
}
