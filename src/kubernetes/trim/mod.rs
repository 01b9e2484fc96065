//! Cuts an object down to the parts that a diagnosis reads.
#![allow(dead_code)]

use super::causes::evidence::record::Record;
use super::diagnosis::Judge;
use super::objects::Object;

pub(crate) struct Trimmer;

impl Trimmer {
    pub(crate) fn new(_judge: &Judge) -> Self {
        Self
    }

    /// Compact JSON that states its `apiVersion` and `kind`.
    pub(crate) fn trim(&mut self, object: &Object<'_>) -> Vec<u8> {
        Record::read(object).json.into()
    }
}
