//! The input of a command that takes files, or objects in a cluster.

use std::path::PathBuf;

use jobcond::{Error, Limits};

use super::source::{Source, sources};
use crate::cluster::{FetchError, Fetcher, Origin, SelectionArgs, Target};
use crate::output::Console;

/// A source for each file, or one with the objects of the cluster. A target that gives no object is
/// reported as an error, and hides no other.
pub(crate) fn files_or_cluster(
    arguments: &[PathBuf],
    args: &SelectionArgs,
    limits: &Limits,
    console: &mut Console,
) -> Result<Box<dyn Iterator<Item = Source>>, Error> {
    match Origin::of(arguments, args, console)? {
        Origin::Files(files) => Ok(Box::new(sources(files))),
        Origin::Cluster {
            targets,
            possible_file,
        } => {
            let (objects, errors) = fetch(&targets, possible_file.as_deref(), args, limits)?;
            for error in &errors {
                console.error(error);
            }
            let source = (!objects.is_empty()).then(|| Source::of_cluster(objects));
            Ok(Box::new(source.into_iter()))
        }
    }
}

/// The JSON of the objects, and an error for each target that gave none.
pub(crate) fn fetch(
    targets: &[Target],
    possible_file: Option<&str>,
    args: &SelectionArgs,
    limits: &Limits,
) -> Result<(Vec<Vec<u8>>, Vec<Error>), Error> {
    let in_doubt = |error| in_doubt(error, possible_file);
    let mut fetcher = Fetcher::open(&args.cluster, limits).map_err(in_doubt)?;
    let fetched = fetcher.fetch(targets);
    let errors = fetched.errors.into_iter().map(|error| match error {
        FetchError::NoSuchType(error) if fetched.objects.is_empty() => in_doubt(error),
        error => error.into_error(),
    });
    let errors = errors.collect();
    Ok((fetched.objects, errors))
}

/// Adds to an error of the cluster that the argument may have been meant as a file.
pub(crate) fn in_doubt(error: Error, possible_file: Option<&str>) -> Error {
    match possible_file {
        Some(file) => error.with_context(&format!(
            "`{file}`: no such file, so it was looked for in the cluster"
        )),
        None => error,
    }
}
