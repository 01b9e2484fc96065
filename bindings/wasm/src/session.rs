//! All that one instance of the module holds between calls.

use jobcond::{Document, Error, ErrorKind, Value, Verdict};
use jobcond_bindings::document::parse;

use crate::handles::{Compiled, Handles, wrong_handle};
use crate::reply::Reply;
use crate::{playground, request};

/// A document of the default limit, with room for a request before it.
const MOST_INPUT_BYTES: usize = (1 << 30) + (1 << 20);

#[derive(Clone, Copy)]
pub(crate) enum Trust {
    Checked,
    Trusted,
}

#[derive(Default)]
pub(crate) struct Session {
    input: Vec<u8>,
    reply: Reply,
    handles: Handles,
}

impl Session {
    pub(crate) fn reserve(&mut self, length: usize) -> Option<&mut [u8]> {
        if length > MOST_INPUT_BYTES {
            return None;
        }
        if length > self.input.len() {
            // Its content is not needed, and freeing it first lets the new one take its place.
            self.input = Vec::new();
            self.input = vec![0; length];
        }
        Some(&mut self.input)
    }

    pub(crate) fn call(&mut self, length: usize) -> &[u8] {
        let answer = if cfg!(feature = "playground") {
            playground::answer
        } else {
            request::answer
        };
        match answer(&self.input, length, &mut self.handles) {
            Ok(json) => self.reply.json(Some(&json)),
            Err(error) => self.reply.error(&error),
        }
    }

    pub(crate) fn verdict(&mut self, handle: usize, length: usize, trust: Trust) -> &[u8] {
        let json = split(&self.input, length);
        match json.and_then(|(json, _)| verdict(&self.handles, handle, json, trust)) {
            Ok(verdict) => self.reply.verdict(&verdict),
            Err(error) => self.reply.error(&error),
        }
    }

    pub(crate) fn eval(&mut self, handle: usize, length: usize, trust: Trust) -> &[u8] {
        let json = split(&self.input, length);
        match json.and_then(|(json, _)| eval(&self.handles, handle, json, trust)) {
            Ok(value) => self.reply.json(value.as_json()),
            Err(error) => self.reply.error(&error),
        }
    }

    pub(crate) fn release(&mut self, handle: usize) {
        self.handles.remove(handle);
    }
}

/// The first `length` bytes of the input, and the rest.
#[inline]
pub(crate) fn split(input: &[u8], length: usize) -> Result<(&[u8], &[u8]), Error> {
    let error = || {
        Error::new(
            ErrorKind::Value,
            "a length goes past the end of the input buffer",
        )
    };
    input.split_at_checked(length).ok_or_else(error)
}

pub(crate) fn verdict<'d>(
    handles: &Handles,
    handle: usize,
    json: &'d [u8],
    trust: Trust,
) -> Result<Verdict<'d>, Error> {
    match (handles.get(handle), trust) {
        (Some(Compiled::Rule(it)), Trust::Checked) => {
            it.rule_or_set().verdict(&parse(json, &it.limits)?)
        }
        (Some(Compiled::Rule(it)), Trust::Trusted) => it
            .rule
            .verdict(&Document::trusted(json))
            .map(Verdict::without_secrets),
        (Some(Compiled::RuleSet(it)), Trust::Checked) => {
            it.rule_or_set().verdict(&parse(json, &it.limits)?)
        }
        (Some(Compiled::RuleSet(it)), Trust::Trusted) => it
            .rules
            .verdict(&Document::trusted(json))
            .map(Verdict::without_secrets),
        (Some(Compiled::Program(_) | Compiled::Evidence(_) | Compiled::Paste(_)) | None, _) => {
            Err(wrong_handle(handle, "a rule or a set"))
        }
    }
}

fn eval<'d>(
    handles: &Handles,
    handle: usize,
    json: &'d [u8],
    trust: Trust,
) -> Result<Value<'d>, Error> {
    let Some(Compiled::Program(compiled)) = handles.get(handle) else {
        return Err(wrong_handle(handle, "a program"));
    };
    let document = match trust {
        Trust::Checked => parse(json, &compiled.limits)?,
        Trust::Trusted => Document::trusted(json),
    };
    compiled.program.eval(&document)
}
