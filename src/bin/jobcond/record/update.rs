//! Brings one workload's records up to date with a diagnosis.

use std::io;
use std::time::SystemTime;

use jobcond::causes::Evidence;
use jobcond::diagnosis::{Judge, Recording};
use jobcond::objects::Object;
use jobcond::{Diagnosis, Document, ErrorKind, Standing};

use super::folder::Locked;
use super::name;

pub(super) struct Update<'a> {
    folder: Locked<'a>,
    diagnosis: &'a Diagnosis,
    now: SystemTime,
    /// Those read and written so far.
    bytes: usize,
}

impl<'a> Update<'a> {
    pub(super) fn new(folder: Locked<'a>, diagnosis: &'a Diagnosis, now: SystemTime) -> Self {
        Self {
            folder,
            diagnosis,
            now,
            bytes: 0,
        }
    }

    /// Gives the bytes that it took.
    pub(super) fn apply(mut self, evidence: &Evidence, judge: &Judge) -> io::Result<usize> {
        let (failed, stuck) = (self.read(Standing::Failed)?, self.read(Standing::Stuck)?);
        let new = || Recording::new(self.diagnosis, evidence, judge.rules(), self.now);
        let after = |new: Recording, earlier: &Option<Recording>| match earlier {
            Some(earlier) => new.after(earlier, evidence, judge),
            None => Some(new),
        };
        match self.diagnosis.standing {
            Standing::Failed => {
                if let Some(news) = after(new(), &stuck).and_then(|it| after(it, &failed)) {
                    // What was stuck until now is not among the oldest, whatever its times say.
                    let finished = self.diagnosis.times.finished.filter(|_| stuck.is_none());
                    let finished = finished.and_then(|it| SystemTime::try_from(it).ok());
                    let time = finished.map_or(self.now, |it| it.min(self.now));
                    self.write(Standing::Failed, &news, time)?;
                }
                if stuck.is_some() {
                    self.folder.remove(&self.name(Standing::Stuck))?;
                }
            }
            Standing::Stuck => {
                if let Some(news) = after(new(), &stuck) {
                    self.write(Standing::Stuck, &news, self.now)?;
                }
                self.note_later(Standing::Failed, failed)?;
            }
            Standing::Waiting | Standing::Running | Standing::Succeeded => {
                self.note_later(Standing::Stuck, stuck)?;
                self.note_later(Standing::Failed, failed)?;
            }
        }
        Ok(self.bytes)
    }

    fn name(&self, standing: Standing) -> String {
        name::of_record(self.diagnosis, standing)
    }

    /// `None` also if it is damaged, so that a new one takes its place. One of a later version is left alone.
    fn read(&mut self, standing: Standing) -> io::Result<Option<Recording>> {
        let Some(json) = self.folder.read(&self.name(standing))? else {
            return Ok(None);
        };
        self.bytes += json.len();
        match Document::parse(&json).and_then(|it| Recording::read(&Object::new(it))) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                Err(io::Error::new(io::ErrorKind::InvalidData, error.message()))
            }
            read => Ok(read.ok()),
        }
    }

    fn note_later(&mut self, standing: Standing, recording: Option<Recording>) -> io::Result<()> {
        if let Some(mut recording) = recording
            && recording.note_later(self.diagnosis.standing, self.now)
        {
            self.write(standing, &recording, self.now)?;
        }
        Ok(())
    }

    fn write(
        &mut self,
        standing: Standing,
        record: &Recording,
        time: SystemTime,
    ) -> io::Result<()> {
        let json = record.to_json(self.folder.most_bytes_of_record());
        let json = json.map_err(|it| io::Error::new(io::ErrorKind::FileTooLarge, it.message()))?;
        self.bytes += json.len();
        self.folder.write(&self.name(standing), &json, time)
    }
}
