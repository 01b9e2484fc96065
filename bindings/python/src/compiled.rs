//! Rules, sets and programs, each compiled from the JSON of its definition.

use std::time::SystemTime;

use jobcond::Verdict;
use jobcond::objects::api_group;
use jobcond_bindings::{
    CompiledProgram, CompiledRule, CompiledRuleSet, ProgramDefinition, RuleDefinition,
    RuleSetDefinition, clock, from_json, mistaken, sources_of, to_json,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};

use crate::errors::raised;
use crate::input::{Input, no_object, read_text, whole_json};
use crate::value;

/// The state, the reason and the message.
type VerdictFields = (String, Option<String>, Option<String>);

fn fields(verdict: Verdict<'_>) -> VerdictFields {
    (
        verdict.state().to_string(),
        verdict.reason().map(String::from),
        verdict.message().map(String::from),
    )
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
        let (py, limits) = (document.py(), &self.0.limits);
        clock::at(now, || match Input::of(document)? {
            Input::Text(text) => {
                read_text(py, &text, limits, |text| self.0.verdict(text)).map(fields)
            }
            Input::Dict(dict) => self.verdict_of_dict(&dict).map(fields),
            Input::List(_) => Err(no_object(document)),
        })
    }
}

impl Rule {
    fn verdict_of_dict(&self, dict: &Bound<'_, PyDict>) -> PyResult<Verdict<'static>> {
        let CompiledRule { rule, limits } = &self.0;
        // A job has a `status`, nearly always, and so is spared a second walk.
        let status = dict.get_item(intern!(dict.py(), "status"))?;
        let may_be_no_job = status.is_none_or(|status| status.is_instance_of::<PyString>());
        value::read(dict, limits, |root| {
            let verdict = rule.verdict_of_object(root)?;
            if may_be_no_job && !verdict.is_finished() {
                mistaken::check(|test| test.eval_object(root), Some(rule))?;
            }
            Ok(verdict)
        })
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
        let (py, CompiledRuleSet { rules, limits, .. }) = (document.py(), &self.0);
        clock::at(now, || match Input::of(document)? {
            Input::Text(text) => {
                read_text(py, &text, limits, |text| self.0.verdict(text)).map(fields)
            }
            Input::Dict(dict) => {
                let api_version = text_member(&dict, intern!(py, "apiVersion"))?;
                let kind = text_member(&dict, intern!(py, "kind"))?;
                let rule = rules.rule_for(api_version.as_deref().map(api_group), kind.as_deref());
                let verdict = value::read(&dict, limits, |root| {
                    if rule.is_err() {
                        mistaken::check(|test| test.eval_object(root), None)?;
                    }
                    rule?.verdict_of_object(root)
                });
                verdict.map(fields)
            }
            Input::List(_) => Err(no_object(document)),
        })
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

fn text_member(
    dict: &Bound<'_, PyDict>,
    name: &Bound<'_, PyString>,
) -> PyResult<Option<PyBackedStr>> {
    Ok(dict
        .get_item(name)?
        .and_then(|member| member.extract().ok()))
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
            Input::Dict(dict) => {
                value::read(&dict, limits, |root| program.eval_object(root)).map(json)
            }
            Input::List(list) => {
                value::read(&list, limits, |root| program.eval_object(root)).map(json)
            }
        })
    }
}
