//! The library's errors as Python's exceptions.

use jobcond::Error;
use jobcond_bindings::error_json;
use pyo3::prelude::*;

/// A `jobcond.Error`.
pub(crate) fn raised(error: Error) -> PyErr {
    Python::attach(|py| {
        let exception = py
            .import("jobcond._errors")
            .and_then(|module| module.call_method1("from_json", (error_json(&error),)));
        exception.map_or_else(|failure| failure, PyErr::from_value)
    })
}
