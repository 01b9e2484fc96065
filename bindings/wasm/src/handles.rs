//! What a host has compiled, kept or pasted, by number.

use jobcond::{Error, ErrorKind};
use jobcond_bindings::{CompiledProgram, CompiledRule, CompiledRuleSet, KeptEvidence};

use crate::playground::Paste;

pub(crate) enum Compiled {
    Rule(CompiledRule),
    RuleSet(CompiledRuleSet),
    Program(Box<CompiledProgram>),
    Evidence(Box<KeptEvidence>),
    Paste(Paste),
}

#[derive(Default)]
pub(crate) struct Handles {
    slots: Vec<Option<Compiled>>,
    free: Vec<usize>,
}

impl Handles {
    pub(crate) fn insert(&mut self, compiled: Compiled) -> usize {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[handle] = Some(compiled);
        handle
    }

    pub(crate) fn remove(&mut self, handle: usize) {
        if self.slots.get_mut(handle).and_then(Option::take).is_some() {
            self.free.push(handle);
        }
    }

    #[inline]
    pub(crate) fn get(&self, handle: usize) -> Option<&Compiled> {
        self.slots.get(handle)?.as_ref()
    }

    pub(crate) fn paste(&self, handle: usize) -> Result<&Paste, Error> {
        match self.get(handle) {
            Some(Compiled::Paste(paste)) => Ok(paste),
            _ => Err(wrong_handle(handle, "a paste")),
        }
    }

    pub(crate) fn evidence(&self, handle: usize) -> Result<&KeptEvidence, Error> {
        match self.get(handle) {
            Some(Compiled::Evidence(evidence)) => Ok(evidence),
            _ => Err(wrong_handle(handle, "evidence")),
        }
    }

    pub(crate) fn evidence_mut(&mut self, handle: usize) -> Result<&mut KeptEvidence, Error> {
        match self.slots.get_mut(handle) {
            Some(Some(Compiled::Evidence(evidence))) => Ok(evidence),
            _ => Err(wrong_handle(handle, "evidence")),
        }
    }

    pub(crate) fn rule_set(&self, handle: usize) -> Result<&CompiledRuleSet, Error> {
        match self.get(handle) {
            Some(Compiled::RuleSet(set)) => Ok(set),
            _ => Err(wrong_handle(handle, "a set")),
        }
    }
}

#[cold]
pub(crate) fn wrong_handle(handle: usize, wanted: &str) -> Error {
    let message = format!("the handle {handle} is not that of {wanted}");
    Error::new(ErrorKind::Value, message)
}
