//! Lets the library read a Python value as JSON. It asks only for the parts that it needs.

use std::cell::{Cell, RefCell};

use jobcond::{Error, ErrorKind, Limits};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};
use smallvec::SmallVec;

use crate::errors::{raised, snake_case};

/// What a value counts for, beside its text. One list may stand in many places, as after YAML's
/// aliases, so a small value can be a huge document.
const VALUE_BYTES: usize = 16;
const MOST_STEPS_SHOWN: usize = 12;

/// One level of any value as a built-in type, or `None` if it has no JSON.
pub(crate) fn plain<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    static PLAIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = value.py();
    let plain = PLAIN
        .import(py, "jobcond._objects", "plain")?
        .call1((value,))?;
    Ok((!plain.is(py.NotImplemented())).then_some(plain))
}

pub(crate) fn type_name(value: &Bound<'_, PyAny>) -> String {
    let name = value.get_type().name();
    name.map_or_else(|_| "object".to_owned(), |name| name.to_string())
}

/// Gives `value` to `reader` as something to serialise.
pub(crate) fn read<'py, T>(
    value: &Bound<'py, PyAny>,
    limits: &Limits,
    reader: impl FnOnce(&Part<'_, 'py>) -> Result<T, Error>,
) -> PyResult<T> {
    let walk = Walk {
        limits,
        bytes: Cell::new(0),
        failure: RefCell::new(None),
        steps_back: RefCell::default(),
    };
    let root = Part {
        value,
        depth: 0,
        walk: &walk,
    };
    reader(&root).map_err(|error| match walk.failure.take() {
        Some(Failure::Raised(exception)) => exception,
        Some(Failure::Refused(error)) => raised(error.with_origin(walk.place())),
        None => raised(error),
    })
}

struct Walk<'l> {
    limits: &'l Limits,
    bytes: Cell<usize>,
    /// serde's errors can hold only a text.
    failure: RefCell<Option<Failure>>,
    /// The keys and indexes from the failure up to the root.
    steps_back: RefCell<Vec<String>>,
}

enum Failure {
    Raised(PyErr),
    Refused(Error),
}

impl Walk<'_> {
    fn fail<E: ser::Error>(&self, failure: Failure) -> E {
        self.failure.replace(Some(failure));
        E::custom("see the walk's failure")
    }

    fn refuse<E: ser::Error>(&self, kind: ErrorKind, message: String) -> E {
        self.fail(Failure::Refused(Error::new(kind, message)))
    }

    fn check<T, E: ser::Error>(&self, result: PyResult<T>) -> Result<T, E> {
        result.map_err(|exception| self.fail(Failure::Raised(exception)))
    }

    fn charge<E: ser::Error>(&self, bytes: usize) -> Result<(), E> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        let most = self.limits.document_bytes;
        if self.bytes.get() > most {
            let message =
                format!("the object is larger than {most} bytes (limit `document_bytes`)");
            return Err(self.refuse(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn place(&self) -> String {
        let steps_back = self.steps_back.take();
        let steps = steps_back.iter().rev().take(MOST_STEPS_SHOWN);
        let path: String = steps.map(|step| format!("[{step}]")).collect();
        format!("object{path}")
    }
}

pub(crate) struct Part<'w, 'py> {
    value: &'w Bound<'py, PyAny>,
    depth: usize,
    walk: &'w Walk<'w>,
}

impl Serialize for Part<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (value, walk) = (self.value, self.walk);
        walk.charge(VALUE_BYTES)?;
        if let Ok(text) = value.cast::<PyString>() {
            let text = text.to_string_lossy();
            walk.charge(text.len())?;
            serializer.serialize_str(&text)
        } else if let Ok(members) = value.cast_exact::<PyDict>() {
            self.serialize_members(members, serializer)
        } else if let Ok(elements) = value.cast_exact::<PyList>() {
            self.serialize_elements(elements, serializer)
        } else if value.is_none() {
            serializer.serialize_unit()
        } else if let Ok(truth) = value.cast::<PyBool>() {
            serializer.serialize_bool(truth.is_true())
        } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
            self.serialize_number(serializer)
        } else if let Some(plain) = walk.check(plain(value))? {
            Part {
                value: &plain,
                ..*self
            }
            .serialize(serializer)
        } else {
            let message = format!("a value of type `{}` has no JSON", type_name(value));
            Err(walk.refuse(ErrorKind::Document, message))
        }
    }
}

impl<'py> Part<'_, 'py> {
    fn serialize_number<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Ok(integer) = self.value.cast::<PyInt>()
            && let Ok(integer) = integer.extract::<i128>()
        {
            return serializer.serialize_i128(integer);
        }
        match self.value.extract::<f64>() {
            Ok(float) if float.is_finite() => serializer.serialize_f64(float),
            _ => {
                let message = "a number is infinite or NaN, and so has no JSON".to_owned();
                Err(self.walk.refuse(ErrorKind::Document, message))
            }
        }
    }

    fn serialize_members<S: Serializer>(
        &self,
        dict: &Bound<'py, PyDict>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        // A model inside runs Python code, and another thread may then change the dict.
        let members: SmallVec<[_; 12]> = dict.iter().collect();
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in &members {
            let name = self.name_of(key)?;
            let name = name.to_string_lossy();
            self.walk.charge(name.len())?;
            if name == "api_version" && self.walk.check(is_resource(dict))? {
                return Err(self.walk.fail(Failure::Refused(snake_case())));
            }
            map.serialize_entry(&*name, &self.child(value))
                .inspect_err(|_| self.walk.steps_back.borrow_mut().push(format!("{name:?}")))?;
        }
        map.end()
    }

    fn serialize_elements<S: Serializer>(
        &self,
        elements: &Bound<'py, PyList>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        let mut sequence = serializer.serialize_seq(None)?;
        for (index, element) in elements.iter().enumerate() {
            sequence
                .serialize_element(&self.child(&element))
                .inspect_err(|_| self.walk.steps_back.borrow_mut().push(index.to_string()))?;
        }
        sequence.end()
    }

    /// YAML gives keys that are numbers, booleans or dates.
    fn name_of<E: ser::Error>(&self, key: &Bound<'py, PyAny>) -> Result<Bound<'py, PyString>, E> {
        if let Ok(name) = key.cast::<PyString>() {
            return Ok(name.clone());
        }
        match key.cast::<PyBool>() {
            Ok(truth) => Ok(PyString::new(key.py(), &truth.is_true().to_string())),
            Err(_) => self.walk.check(key.str()),
        }
    }

    fn child<'c>(&'c self, value: &'c Bound<'py, PyAny>) -> Part<'c, 'py> {
        Part {
            value,
            depth: self.depth + 1,
            walk: self.walk,
        }
    }

    fn check_depth<E: ser::Error>(&self) -> Result<(), E> {
        // This walk recurses, in the room that `with_room` makes, so the limit can't be raised for it.
        let most = self
            .walk
            .limits
            .document_depth
            .min(Limits::default().document_depth);
        if self.depth < most {
            return Ok(());
        }
        let message = format!(
            "the object contains itself, or is nested more than {most} deep (limit `document_depth`)"
        );
        Err(self.walk.refuse(ErrorKind::Limit, message))
    }
}

/// Whether a dict with an `api_version` is a whole object, such as a List's item, and not a custom field.
fn is_resource(dict: &Bound<'_, PyDict>) -> PyResult<bool> {
    Ok(dict.contains("kind")? && dict.contains("metadata")? && !dict.contains("apiVersion")?)
}
