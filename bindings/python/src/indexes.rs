//! The report on an Indexed Job.

use jobcond::indexes::Report;
use jobcond::objects;
use jobcond::{Document, Error, ErrorKind, Limits};
use jobcond_bindings::document::parse;
use jobcond_bindings::to_json;
use pyo3::prelude::*;

use crate::errors::raised;
use crate::input::whole_json;

#[pyfunction]
pub(crate) fn index_report(
    job: &Bound<'_, PyAny>,
    pods: Option<Vec<Bound<'_, PyAny>>>,
) -> PyResult<String> {
    crate::stack::with_room(|| {
        let (py, limits) = (job.py(), Limits::default());
        let job = whole_json(job, &limits)?;
        let texts = pods
            .iter()
            .flatten()
            .map(|document| whole_json(document, &limits));
        let texts = texts.collect::<PyResult<Vec<_>>>()?;
        let has_pods = pods.is_some();
        let report = py.detach(|| {
            let array = one_array(texts.iter().map(AsRef::as_ref))
                .map_err(|error| error.with_origin("pods"))?;
            let pods = has_pods.then_some(Document::parse(&array)?);
            Report::new(&parse(&job, &limits)?, pods.as_ref())
        });
        Ok(to_json(&report.map_err(raised)?))
    })
}

/// The objects in some Pods and Lists of them.
fn one_array<'t>(texts: impl Iterator<Item = &'t [u8]>) -> Result<Vec<u8>, Error> {
    let mut pods = Vec::new();
    for text in texts {
        let document = parse(text, &Limits::default())?;
        pods.extend(objects::open(&document).collect::<Result<Vec<_>, _>>()?);
    }
    // It would pass for a Pod of some other Job.
    if pods.iter().any(|pod| pod.name().is_none()) {
        let message = "an object has no `metadata.name`, so it is no Pod";
        return Err(Error::new(ErrorKind::Document, message));
    }
    let pods: Vec<_> = pods.iter().map(|pod| pod.document().as_bytes()).collect();
    Ok([b"[", &pods.join(&b',')[..], b"]"].concat())
}
