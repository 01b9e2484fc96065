//! The library's errors as Python's exceptions.

use jobcond::{Error, ErrorKind};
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

pub(crate) fn snake_case() -> Error {
    let message = "this object has snake_case keys such as `api_version`, as a model's `to_dict()` \
        gives them, so conditions would miss its fields and never hold";
    Error::new(ErrorKind::Document, message).with_help("pass the model itself")
}
