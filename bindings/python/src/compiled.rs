//! Rules, sets and programs, each compiled from the JSON of its definition.

use std::time::SystemTime;

use jobcond::{Error, Limits, Verdict};
use jobcond_bindings::{
    CompiledProgram, CompiledRule, CompiledRuleSet, Given, ProgramDefinition, RuleDefinition,
    RuleOrSet, RuleSetDefinition, clock, from_json, sources_of, to_json,
};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use serde::de::DeserializeOwned;

use crate::errors::raised;
use crate::evidence::Related;
use crate::input::{Input, no_object, read_text, whole_json};
use crate::stack::with_room;
use crate::subject::DictSubject;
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

fn kueue_json(verdict: Verdict<'_>) -> String {
    to_json(&verdict.kueue_condition())
}

fn compile<D: DeserializeOwned, T>(
    definition: &str,
    compile: impl FnOnce(D) -> Result<T, Error>,
) -> PyResult<T> {
    with_room(|| {
        let compiled = from_json(definition.as_bytes()).and_then(compile);
        compiled.map_err(raised)
    })
}

/// Gives the verdict on a document to `show`.
fn judged<T>(
    rules: RuleOrSet<'_>,
    limits: &Limits,
    document: &Bound<'_, PyAny>,
    now: Option<SystemTime>,
    show: impl FnOnce(Verdict<'_>) -> T,
) -> PyResult<T> {
    let verdict = || match Input::of(document)? {
        Input::Text(text) => {
            read_text(document.py(), &text, limits, |text| rules.verdict(text)).map(show)
        }
        Input::Dict(dict) => value::read(&dict, limits, |root| {
            rules.verdict(&DictSubject { dict: &dict, root })
        })
        .map(show),
        Input::List(_) => Err(no_object(document)),
    };
    with_room(|| clock::at(now, verdict))
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct Rule(CompiledRule);

#[pymethods]
impl Rule {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        compile(definition, RuleDefinition::compile).map(Self)
    }

    fn uses_clock(&self) -> bool {
        self.0.rule.uses_clock()
    }

    fn verdict(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<VerdictFields> {
        judged(self.0.rule_or_set(), &self.0.limits, document, now, fields)
    }

    fn kueue_condition(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        judged(
            self.0.rule_or_set(),
            &self.0.limits,
            document,
            now,
            kueue_json,
        )
    }
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct RuleSet(pub(crate) CompiledRuleSet);

#[pymethods]
impl RuleSet {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        compile(definition, RuleSetDefinition::compile).map(Self)
    }

    fn kinds(&self) -> Vec<(&str, &str)> {
        self.0.kinds().collect()
    }

    fn sources(&self, group: &str, kind: &str) -> PyResult<String> {
        with_room(|| {
            let rule = self.0.rules.rule_for(Some(group), Some(kind));
            Ok(to_json(&sources_of(rule.map_err(raised)?)))
        })
    }

    fn verdict(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<VerdictFields> {
        judged(self.0.rule_or_set(), &self.0.limits, document, now, fields)
    }

    fn kueue_condition(
        &self,
        document: &Bound<'_, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        judged(
            self.0.rule_or_set(),
            &self.0.limits,
            document,
            now,
            kueue_json,
        )
    }

    fn diagnose(
        &self,
        py: Python<'_>,
        objects: Related<'_>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        with_room(|| {
            objects.ask(py, &self.0.limits, |objects| {
                clock::at(now, || self.0.diagnose(objects))
            })
        })
    }

    fn diagnose_one(
        &self,
        workload: &Bound<'_, PyAny>,
        related: Related<'_>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        self.ask_about(workload, &related, now, CompiledRuleSet::diagnose_one)
    }

    fn indexes(
        &self,
        job: &Bound<'_, PyAny>,
        related: Related<'_>,
        now: Option<SystemTime>,
    ) -> PyResult<String> {
        self.ask_about(job, &related, now, CompiledRuleSet::indexes)
    }
}

impl RuleSet {
    fn ask_about(
        &self,
        workload: &Bound<'_, PyAny>,
        related: &Related<'_>,
        now: Option<SystemTime>,
        question: fn(&CompiledRuleSet, &[u8], Given<'_>) -> Result<String, Error>,
    ) -> PyResult<String> {
        with_room(|| {
            let json = whole_json(workload, &self.0.limits)?;
            related.ask(workload.py(), &self.0.limits, |related| {
                clock::at(now, || question(&self.0, &json, related))
            })
        })
    }
}

#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct Program(CompiledProgram);

#[pymethods]
impl Program {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        compile(definition, ProgramDefinition::compile).map(Self)
    }

    fn uses_clock(&self) -> bool {
        self.0.program.uses_clock()
    }

    fn eval<'py>(
        &self,
        document: &Bound<'py, PyAny>,
        default: Bound<'py, PyAny>,
        now: Option<SystemTime>,
    ) -> PyResult<Bound<'py, PyAny>> {
        static LOADED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        // `json.loads` recurses over the value, so it needs the room too.
        with_room(|| match clock::at(now, || self.json_of(document))? {
            Some(json) => LOADED
                .import(document.py(), "jobcond._program", "loaded")?
                .call1((json,)),
            None => Ok(default),
        })
    }
}

impl Program {
    fn json_of<'py>(&self, document: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
        let (py, CompiledProgram { program, limits }) = (document.py(), &self.0);
        let json = |value: jobcond::Value<'_>| value.as_json().map(|json| PyString::new(py, json));
        match Input::of(document)? {
            Input::Text(text) => read_text(py, &text, limits, |text| program.eval(text)).map(json),
            Input::Dict(dict) => {
                value::read(&dict, limits, |root| program.eval_object(root)).map(json)
            }
            Input::List(list) => {
                value::read(&list, limits, |root| program.eval_object(root)).map(json)
            }
        }
    }
}
