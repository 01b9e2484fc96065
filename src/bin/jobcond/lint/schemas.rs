//! Loads the files and folders of `--schema`.

use std::path::Path;

use jobcond::lint::Schema;
use jobcond::{Error, ErrorKind, Limits};

use crate::input;
use crate::input::folder::{self, Depth, Exclusions, Found};
use crate::output::Console;

/// One of these words is in every schema, and in few other files.
const MARKS: [&str; 2] = ["openAPIV3Schema", "x-kubernetes-group-version-kind"];

/// The schema in a file, or those under a folder. Other files there are passed over.
pub(super) fn load(
    path: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<Vec<Schema>, Error> {
    if !path.is_dir() {
        return Ok(vec![parse(&input::read_text(path, limits)?, path)?]);
    }
    let mut schemas = Vec::new();
    for found in folder::manifests(path, Depth::Any, &Exclusions::none()) {
        let Found::File(file) = found? else { continue };
        let text = input::read_text(&file, limits)?;
        if !MARKS.iter().any(|mark| text.contains(mark)) {
            continue;
        }
        match parse(&text, &file) {
            Ok(schema) => schemas.push(schema),
            // It may be a template of a CRD, or a patch to one.
            Err(error) => console.warn(&format!(
                "skipped the schema {}: {}",
                file.display(),
                error.message()
            )),
        }
    }
    if schemas.is_empty() {
        let message = format!("{} has no CRD or OpenAPI document", path.display());
        return Err(Error::new(ErrorKind::Document, message));
    }
    Ok(schemas)
}

fn parse(text: &str, file: &Path) -> Result<Schema, Error> {
    Schema::from_yaml(text).map_err(|error| error.with_origin(file.display().to_string()))
}
