//! Fetches what a [`Scope`] asks for.

use std::time::SystemTime;

use jobcond::causes::{Evidence, Listing, ObjectId, Scope};
use jobcond::objects::Object;
use jobcond::{Document, Error, RuleSet, Standing};

use super::unseen::Unseen;
use crate::cluster::{Fetcher, SOURCE, Target};
use crate::input::Place;
use crate::output::Console;

pub(super) struct Gathering<'a> {
    pub(super) fetcher: &'a mut Fetcher,
    pub(super) scope: Scope,
    pub(super) unseen: Unseen,
}

impl<'a> Gathering<'a> {
    pub(super) fn new(fetcher: &'a mut Fetcher) -> Self {
        Self {
            fetcher,
            scope: Scope::default(),
            unseen: Unseen::default(),
        }
    }

    /// Adds all that may explain these workloads to the evidence.
    pub(super) fn for_causes(
        &mut self,
        workloads: &[ObjectId],
        rules: &RuleSet,
        evidence: &mut Evidence,
        now: SystemTime,
    ) -> Result<(), Error> {
        loop {
            let objects: Vec<_> = workloads.iter().flat_map(|&id| evidence.get(id)).collect();
            let listings = self.scope.new_listings(rules, &objects, evidence, now);
            if listings.is_empty() {
                return Ok(());
            }
            add_all(self.fetch(listings), evidence)?;
        }
    }

    /// Adds the runs of the schedules in the evidence. If those can't be seen, there is no answer.
    pub(super) fn for_runs(
        mut self,
        rules: &RuleSet,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        let objects: Vec<_> = evidence.objects().map(|(_, it)| it).collect();
        let listings = self.scope.listings_of_runs(rules, &objects);
        add_all(self.fetch(listings), evidence)?;
        match self.unseen.first_error() {
            Some(error) => Err(error.clone().with_context("can't see its runs")),
            None => Ok(()),
        }
    }

    fn fetch(&mut self, mut listings: Vec<Listing>) -> Vec<Vec<u8>> {
        listings.retain(|it| !self.unseen.add_if_futile(it));
        let targets: Vec<_> = listings.iter().map(Target::from).collect();
        let mut objects = Vec::new();
        for (listing, fetched) in listings.iter().zip(self.fetcher.fetch_each(&targets)) {
            objects.extend(fetched.objects);
            for error in fetched.errors {
                self.unseen.add(listing.clone(), error);
            }
        }
        objects
    }
}

/// Gives their ids. An Event has none.
pub(super) fn add_all(
    objects: Vec<Vec<u8>>,
    evidence: &mut Evidence,
) -> Result<Vec<ObjectId>, Error> {
    let mut ids = Vec::new();
    for json in objects {
        let object = Object::new(Document::trusted(&json));
        ids.extend(evidence.add_from(&object, Place::named(SOURCE).provenance())?);
    }
    Ok(ids)
}

/// Adds the rest of the evidence for an index report, which has the Job's Pods. Says what it lacks.
pub(crate) fn for_report(
    job: &Object<'_>,
    rules: &RuleSet,
    evidence: &mut Evidence,
    fetcher: &mut Fetcher,
    now: SystemTime,
    console: &mut Console,
) -> Option<String> {
    let diagnose = |evidence: &Evidence| rules.diagnose_workload(job, evidence, now).ok();
    if diagnose(&Evidence::new())?.standing == Standing::Succeeded {
        return None;
    }
    let mut gathering = Gathering::new(fetcher);
    loop {
        let workloads = std::slice::from_ref(job);
        let mut listings = gathering
            .scope
            .new_listings(rules, workloads, evidence, now);
        listings.retain(|it| it.kind != "Pod");
        if listings.is_empty() {
            break;
        }
        for json in gathering.fetch(listings) {
            evidence.add_briefly(&Object::new(Document::trusted(&json)));
        }
    }
    let Gathering {
        scope, mut unseen, ..
    } = gathering;
    unseen.first_error()?;
    console.warn(&unseen.note_on(&mut [diagnose(evidence)?], &scope)?);
    Some(unseen.lack())
}
