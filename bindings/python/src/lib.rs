//! The module `jobcond._native`. `python/jobcond/_native.pyi` has its signatures.

mod compiled;
mod errors;
mod evidence;
mod input;
mod stack;
mod subject;
mod value;

use jobcond::Limits;
use jobcond_bindings::{LintRequest, from_json};
use pyo3::prelude::*;

use compiled::RuleSet;
use errors::raised;
use stack::with_room;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::compiled::{Program, Rule, RuleSet};
    #[pymodule_export]
    use super::evidence::Evidence;
    #[pymodule_export]
    use super::{lint, to_json};
}

#[pyfunction]
fn lint(py: Python<'_>, request: &str, rules: Option<&Bound<'_, RuleSet>>) -> PyResult<String> {
    let set = rules.map(|rules| &rules.get().0);
    with_room(|| {
        py.detach(|| from_json::<LintRequest>(request.as_bytes())?.run(set))
            .map_err(raised)
    })
}

#[pyfunction]
fn to_json(document: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    with_room(|| Ok(input::whole_json(document, &Limits::default())?.into_owned()))
}
