//! Evidence that is kept, and the objects that are passed in its place.

use std::sync::{PoisonError, RwLock};

use jobcond::{Error, Limits};
use jobcond_bindings::{EvidenceDefinition, Given, KeptEvidence, from_json};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::input::whole_json;
use crate::stack::with_room;

type Objects<'py> = Vec<Bound<'py, PyAny>>;

/// Its lock is only ever waited for while other threads may run.
#[pyclass(frozen, module = "jobcond._native")]
pub(crate) struct Evidence {
    kept: RwLock<KeptEvidence>,
    limits: Limits,
}

#[pymethods]
impl Evidence {
    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        let definition: EvidenceDefinition = from_json(definition.as_bytes()).map_err(raised)?;
        Ok(Self {
            limits: definition.limits,
            kept: RwLock::new(definition.start()),
        })
    }

    fn add(&self, py: Python<'_>, objects: Objects<'_>) -> PyResult<()> {
        self.change(py, &objects, KeptEvidence::add)
    }

    fn remove(&self, py: Python<'_>, objects: Objects<'_>) -> PyResult<()> {
        self.change(py, &objects, KeptEvidence::remove)
    }
}

impl Evidence {
    fn change(
        &self,
        py: Python<'_>,
        objects: &Objects<'_>,
        change: fn(&mut KeptEvidence, &[&[u8]]) -> Result<(), Error>,
    ) -> PyResult<()> {
        with_room(|| {
            with_documents(py, objects, &self.limits, |documents| {
                let mut kept = self.kept.write().unwrap_or_else(PoisonError::into_inner);
                change(&mut kept, documents)
            })
        })
    }
}

#[derive(FromPyObject)]
pub(crate) enum Related<'py> {
    Kept(Bound<'py, Evidence>),
    Objects(Objects<'py>),
}

impl Related<'_> {
    /// Gives it to `question`, while other threads run.
    pub(crate) fn ask(
        &self,
        py: Python<'_>,
        limits: &Limits,
        question: impl Send + FnOnce(Given<'_>) -> Result<String, Error>,
    ) -> PyResult<String> {
        match self {
            Self::Kept(evidence) => {
                let lock = &evidence.get().kept;
                let answer = py.detach(|| {
                    let kept = lock.read().unwrap_or_else(PoisonError::into_inner);
                    question(Given::Kept(&kept))
                });
                answer.map_err(raised)
            }
            Self::Objects(objects) => with_documents(py, objects, limits, |documents| {
                question(Given::Documents(documents))
            }),
        }
    }
}

/// Gives the objects' texts to `work`, while other threads run.
fn with_documents<T: Send>(
    py: Python<'_>,
    objects: &Objects<'_>,
    limits: &Limits,
    work: impl Send + FnOnce(&[&[u8]]) -> Result<T, Error>,
) -> PyResult<T> {
    let texts = objects.iter().map(|object| whole_json(object, limits));
    let texts = texts.collect::<PyResult<Vec<_>>>()?;
    let documents: Vec<&[u8]> = texts.iter().map(AsRef::as_ref).collect();
    py.detach(|| work(&documents)).map_err(raised)
}
