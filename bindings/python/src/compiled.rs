//! Rules, sets and programs, each compiled from the JSON of its definition.

use std::time::SystemTime;

use jobcond::{Document, Error, Limits, Verdict};
use jobcond_bindings::{
    CompiledProgram, CompiledRule, CompiledRuleSet, ProgramDefinition, RuleDefinition,
    RuleSetDefinition, clock, from_json, sources_of, to_json,
};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::raised;
use crate::input::{Input, no_object, read_text, whole_json};
use crate::value::{self, Part};

/// The state, the reason and the message.
type VerdictFields = (String, Option<String>, Option<String>);

fn verdict<'py>(
    document: &Bound<'py, PyAny>,
    limits: &Limits,
    now: Option<SystemTime>,
    of_text: impl Send + for<'d> FnOnce(&Document<'d>) -> Result<Verdict<'d>, Error>,
    of_dict: impl FnOnce(&Part<'_, '_>) -> Result<Verdict<'static>, Error>,
) -> PyResult<VerdictFields> {
    let fields = |verdict: Verdict<'_>| {
        let (reason, message) = (verdict.reason(), verdict.message());
        (
            verdict.state().to_string(),
            reason.map(String::from),
            message.map(String::from),
        )
    };
    clock::at(now, || match Input::of(document)? {
        Input::Text(text) => read_text(document.py(), &text, limits, of_text).map(fields),
        Input::Dict(dict) => value::read(&dict, limits, of_dict).map(fields),
        Input::List(_) => Err(no_object(document)),
    })
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct Rule(CompiledRule);

#[pymethods]
impl Rule {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        let compiled = from_json(definition.as_bytes()).and_then(RuleDefinition::compile);
        compiled.map(Self).map_err(raised)
    }

    fn uses_clock(&self) -> bool {
        self.0.rule.uses_clock()
    }

    fn verdict(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<VerdictFields> {
        let CompiledRule { rule, limits } = &self.0;
        verdict(
            document,
            limits,
            now,
            |text| rule.verdict(text),
            |dict| rule.verdict_of_object(dict),
        )
    }
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct RuleSet(CompiledRuleSet);

#[pymethods]
impl RuleSet {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        let compiled = from_json(definition.as_bytes()).and_then(RuleSetDefinition::compile);
        compiled.map(Self).map_err(raised)
    }

    fn kinds(&self) -> Vec<(&str, &str)> {
        self.0
            .rules
            .iter()
            .map(|(group, kind, _)| (group, kind))
            .collect()
    }

    fn sources(&self, group: &str, kind: &str) -> PyResult<String> {
        let rule = self
            .0
            .rules
            .rule_for(Some(group), Some(kind))
            .map_err(raised)?;
        Ok(to_json(&sources_of(rule)))
    }

    fn verdict(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<VerdictFields> {
        let CompiledRuleSet { rules, limits, .. } = &self.0;
        verdict(
            document,
            limits,
            now,
            |text| rules.verdict(text),
            |dict| rules.verdict_of_object(dict),
        )
    }

    fn causes(
        &self,
        workload: &Bound<'_, PyAny>,
        related: Vec<Bound<'_, PyAny>>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        let (py, limits) = (workload.py(), &self.0.limits);
        let workload = whole_json(workload, limits)?;
        let related = related.iter().map(|document| whole_json(document, limits));
        let related = related.collect::<PyResult<Vec<_>>>()?;
        let related: Vec<&[u8]> = related.iter().map(AsRef::as_ref).collect();
        let causes = py.detach(|| clock::at(now, || self.0.causes(&workload, &related)));
        Ok(to_json(&causes.map_err(raised)?))
    }
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct Program(CompiledProgram);

#[pymethods]
impl Program {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        let compiled = from_json(definition.as_bytes()).and_then(ProgramDefinition::compile);
        compiled.map(Self).map_err(raised)
    }

    fn uses_clock(&self) -> bool {
        self.0.program.uses_clock()
    }

    fn eval<'py>(
        &self,
        document: &Bound<'py, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<Option<Bound<'py, PyString>>> {
        let (py, CompiledProgram { program, limits }) = (document.py(), &self.0);
        let json = |value: jobcond::Value<'_>| value.as_json().map(|json| PyString::new(py, json));
        clock::at(now, || match Input::of(document)? {
            Input::Text(text) => read_text(py, &text, limits, |text| program.eval(text)).map(json),
            Input::Dict(value) | Input::List(value) => {
                value::read(&value, limits, |root| program.eval_object(root)).map(json)
            }
        })
    }
}
