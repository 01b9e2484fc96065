//! The evidence of a monitor: what the watches hold, and what is gone but still of use.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::kubernetes::causes::evidence::live::{Handle, Item};
use crate::kubernetes::causes::footprint::Topic;
use crate::kubernetes::causes::{Evidence, ObjectId};
use crate::kubernetes::diagnosis::Judge;
use crate::kubernetes::objects::Object;
use crate::kubernetes::trim::Trimmer;
use crate::options::Limits;

pub(super) struct Holdings {
    pub(super) evidence: Evidence,
    trimmer: Trimmer,
    /// What has changed, for the monitor to take.
    pub(super) touched: Vec<Topic>,
    /// How many watches hold it beside the first, if any does.
    further_watches: BTreeMap<Handle, usize>,
    /// What no watch holds, and how many workloads keep it.
    gone: BTreeMap<Handle, usize>,
    /// Those of them that may be of no use.
    in_doubt: BTreeSet<Handle>,
    /// Those that were in doubt when the round began, so that by its end every workload has had its say.
    to_sweep: BTreeSet<Handle>,
}

impl Holdings {
    pub(super) fn new(judge: &Judge, limits: &Limits) -> Self {
        Self {
            evidence: Evidence::with_limits(limits),
            trimmer: Trimmer::new(judge),
            touched: Vec::new(),
            further_watches: BTreeMap::new(),
            gone: BTreeMap::new(),
            in_doubt: BTreeSet::new(),
            to_sweep: BTreeSet::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        object: &Object<'_>,
        held: Option<Handle>,
        is_followed: impl Fn(ObjectId) -> bool,
    ) -> Result<Handle> {
        let item = Item::read(object, &mut self.trimmer);
        let Some(known) = self.evidence.handle_of(&item) else {
            self.make_room(is_followed)?;
            return Ok(self.evidence.put(None, item, &mut self.touched));
        };
        if held != Some(known) && self.gone.remove(&known).is_none() {
            *self.further_watches.entry(known).or_default() += 1;
        }
        // A lone watch is believed, as a restored server's versions start again from lower ones.
        if self.further_watches.contains_key(&known) && self.evidence.has_later(known, &item) {
            return Ok(known);
        }
        Ok(self.evidence.put(Some(known), item, &mut self.touched))
    }

    /// What exists counts for more than what is gone.
    fn make_room(&mut self, is_followed: impl Fn(ObjectId) -> bool) -> Result<()> {
        while let Err(error) = self.evidence.check_room() {
            let mut gone = self.gone.keys().copied();
            let oldest = gone.find(|it| !it.object().is_some_and(&is_followed));
            self.discard(oldest.ok_or(error)?);
        }
        Ok(())
    }

    /// Tells whether that was the last watch to hold it.
    pub(super) fn release(&mut self, handle: Handle) -> bool {
        if let Entry::Occupied(mut watches) = self.further_watches.entry(handle) {
            *watches.get_mut() -= 1;
            if *watches.get() == 0 {
                watches.remove();
            }
            return false;
        }
        self.gone.entry(handle).or_default();
        self.in_doubt.insert(handle);
        self.evidence.mark_gone(handle, &mut self.touched);
        true
    }

    pub(super) fn is_gone(&self, id: ObjectId) -> bool {
        self.gone.contains_key(&Handle::of_object(id))
    }

    /// One more workload keeps it. Tells whether it is gone, as one that is not needs no keeping.
    pub(super) fn keep(&mut self, handle: Handle) -> bool {
        let keepers = self.gone.get_mut(&handle);
        keepers.map(|keepers| *keepers += 1).is_some()
    }

    pub(super) fn stop_keeping(&mut self, handle: Handle) {
        if let Some(keepers) = self.gone.get_mut(&handle) {
            *keepers = keepers.saturating_sub(1);
        }
        self.doubt(handle);
    }

    /// Has the next sweep look at it.
    pub(super) fn doubt(&mut self, handle: Handle) {
        if self.gone.get(&handle) == Some(&0) {
            self.in_doubt.insert(handle);
        }
    }

    pub(super) fn discard(&mut self, handle: Handle) {
        self.gone.remove(&handle);
        self.in_doubt.remove(&handle);
        self.evidence.discard(handle, &mut self.touched);
    }

    pub(super) fn start_round(&mut self) {
        self.to_sweep.append(&mut self.in_doubt);
    }

    /// Discards what is gone and not kept, at the end of a round.
    pub(super) fn sweep(&mut self, is_followed: impl Fn(ObjectId) -> bool) {
        while let Some(handle) = self.to_sweep.pop_first() {
            if self.gone.get(&handle) == Some(&0) && !handle.object().is_some_and(&is_followed) {
                self.discard(handle);
            }
        }
    }
}
