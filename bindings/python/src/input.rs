//! What a caller passes for a document: JSON text, or a value that stands for it.

use std::borrow::Cow;
use std::sync::LazyLock;

use jobcond::{Document, Error, ErrorKind, Limits, Program};
use jobcond_bindings::document;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyMemoryView, PyString};

use crate::errors::{raised, snake_case};
use crate::value::{self, plain, type_name};

/// Other threads run while text of this length is read. For less, getting the interpreter back takes longer.
const LONG_TEXT: usize = 1 << 20;

pub(crate) enum Input<'a, 'py> {
    Text(Cow<'a, [u8]>),
    Dict(Bound<'py, PyDict>),
    List(Bound<'py, PyAny>),
}

impl<'a, 'py> Input<'a, 'py> {
    pub(crate) fn of(document: &'a Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(dict) = document.cast_exact::<PyDict>() {
            return Self::of_dict(dict.clone());
        }
        if let Some(text) = text_of(document)? {
            refuse_snake_case_text(&text)?;
            return Ok(Self::Text(text));
        }
        match plain(document)? {
            Some(dict) if dict.is_exact_instance_of::<PyDict>() => Self::of_dict(dict.cast_into()?),
            Some(list) if list.is_exact_instance_of::<PyList>() => Ok(Self::List(list)),
            _ => Err(no_object(document)),
        }
    }

    fn of_dict(dict: Bound<'py, PyDict>) -> PyResult<Self> {
        let py = dict.py();
        if dict.contains(intern!(py, "api_version"))? && !dict.contains("apiVersion")? {
            return Err(raised(snake_case()));
        }
        Ok(Self::Dict(dict))
    }
}

fn text_of<'a>(document: &'a Bound<'_, PyAny>) -> PyResult<Option<Cow<'a, [u8]>>> {
    if let Ok(bytes) = document.cast::<PyBytes>() {
        return Ok(Some(bytes.as_bytes().into()));
    }
    if let Ok(text) = document.cast::<PyString>() {
        return Ok(Some(match text.to_string_lossy() {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }));
    }
    if document.is_instance_of::<PyByteArray>() || document.is_instance_of::<PyMemoryView>() {
        // A copy, as either may change while it is read.
        return Ok(Some(PyByteArray::from(document)?.to_vec().into()));
    }
    Ok(None)
}

/// Checks JSON text and gives it to `reader`.
pub(crate) fn read_text<'t, T: Send>(
    py: Python<'_>,
    text: &'t [u8],
    limits: &Limits,
    reader: impl Send + FnOnce(&Document<'t>) -> Result<T, Error>,
) -> PyResult<T> {
    let read = || reader(&document::parse(text, limits)?);
    let result = if text.len() < LONG_TEXT {
        read()
    } else {
        py.detach(read)
    };
    result.map_err(raised)
}

/// All of a document, as JSON that is still to be checked.
pub(crate) fn whole_json<'a>(
    document: &'a Bound<'_, PyAny>,
    limits: &Limits,
) -> PyResult<Cow<'a, [u8]>> {
    let value = match Input::of(document)? {
        Input::Text(text) => return Ok(text),
        Input::Dict(dict) => dict.into_any(),
        Input::List(list) => list,
    };
    value::read(&value, limits, |root| {
        let json = serde_json::to_vec(root).map(Cow::Owned);
        json.map_err(|error| Error::new(ErrorKind::Document, error.to_string()))
    })
}

/// The same mistake as a `to_dict()`, after `json.dumps`.
fn refuse_snake_case_text(text: &[u8]) -> PyResult<()> {
    static KEY: LazyLock<memchr::memmem::Finder<'_>> =
        LazyLock::new(|| memchr::memmem::Finder::new(b"\"api_version\""));
    static IS_SNAKE_CASE: LazyLock<Program> = LazyLock::new(|| {
        Program::compile(r#""api_version" in @keys && !exists(apiVersion)"#).expect("this is valid")
    });
    if KEY.find(text).is_some()
        && let Ok(document) = Document::parse(text)
        && IS_SNAKE_CASE
            .eval(&document)
            .is_ok_and(|value| value.as_bool() == Some(true))
    {
        return Err(raised(snake_case()));
    }
    Ok(())
}

pub(crate) fn no_object(document: &Bound<'_, PyAny>) -> PyErr {
    let message = format!(
        "expected one Kubernetes object, found a `{}`",
        type_name(document)
    );
    let help =
        "pass its JSON as bytes or text, a Mapping, or a client's model of the whole resource";
    raised(Error::new(ErrorKind::Document, message).with_help(help))
}
