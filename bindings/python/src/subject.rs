//! A dict as the subject of a verdict.

use jobcond::objects::api_group;
use jobcond::{Error, Program, Rule, RuleSet, Value, Verdict};
use jobcond_bindings::Subject;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};

use crate::value::Part;

pub(crate) struct DictSubject<'a, 'py> {
    pub(crate) dict: &'a Bound<'py, PyDict>,
    /// The same dict, as the library reads it.
    pub(crate) root: &'a Part<'a, 'py>,
}

impl DictSubject<'_, '_> {
    fn text_member(&self, name: &Bound<'_, PyString>) -> Option<PyBackedStr> {
        self.dict.get_item(name).ok()??.extract().ok()
    }
}

impl Subject<'static> for DictSubject<'_, '_> {
    fn bare_verdict(&self, rule: &Rule) -> Result<Verdict<'static>, Error> {
        rule.verdict_of_object(self.root)
    }

    fn eval(&self, program: &Program) -> Result<Value<'static>, Error> {
        program.eval_object(self.root)
    }

    fn rule_in<'r>(&self, rules: &'r RuleSet) -> Result<&'r Rule, Error> {
        let py = self.dict.py();
        let api_version = self.text_member(intern!(py, "apiVersion"));
        let kind = self.text_member(intern!(py, "kind"));
        rules.rule_for(api_version.as_deref().map(api_group), kind.as_deref())
    }

    fn first_byte(&self) -> Option<u8> {
        Some(b'{')
    }
}
