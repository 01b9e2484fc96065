//! Keeps Pods without their text, so that the report on a Job of any size can count them.

use super::Evidence;
use super::record::Record;
use crate::error::Result;
use crate::kubernetes::causes::pod::{Phase, Pod};
use crate::kubernetes::causes::subject::ObjectWriter;
use crate::kubernetes::objects::Object;

impl Evidence {
    /// As [`Evidence::add`], for an [index report](crate::indexes::Report::from_evidence) on a Job of any size.
    ///
    /// It refuses nothing. Of a Pod that has succeeded it keeps just what the report counts, which is
    /// outside the limit. Past the limit it does so with every Pod, and drops other objects: the report
    /// then notes that a cause may be missed.
    pub fn add_briefly(&mut self, object: &Object<'_>) {
        if let Err(error) = object.check_spelling() {
            self.misspelt
                .get_or_insert(error.with_context(&object.to_string()));
            return;
        }
        if object.kind() != Some("Pod") {
            let refusal = self.add(object).err();
            self.overflow = self.overflow.take().or(refusal);
            return;
        }
        self.index.take();
        let record = Record::read(object);
        // One that was deleted may have exited with 0 when it was evicted.
        if Phase::of(&record) != Some(Phase::Succeeded) || record.is_deleted {
            let Err(refusal) = self.add_record(record.clone()) else {
                return;
            };
            self.overflow.get_or_insert(refusal);
        }
        // It can't fail, as a brief record counts for nothing.
        let _ = self.add_record(brief(record));
    }

    /// Fails if an object that was added briefly had its keys in snake_case.
    pub(crate) fn check_spelling(&self) -> Result<()> {
        self.misspelt.clone().map_or(Ok(()), Err)
    }
}

fn brief(record: Record) -> Record {
    let mut metadata = ObjectWriter::new();
    metadata.text("name", &record.reference.name);
    let mut status = ObjectWriter::new();
    status.json("phase", record.at(&["status", "phase"]));
    let mut json = ObjectWriter::new();
    json.text("apiVersion", "v1").text("kind", "Pod");
    json.json("metadata", &metadata.finish());
    json.json("status", &status.finish());
    Record {
        latest: Some(Box::new(Pod::read(&record))),
        is_brief: true,
        json: json.finish().into(),
        ..record
    }
}
