//! `wait -f`: reads manifests for the names of the objects to wait for.

mod inventory;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use jobcond::{Error, ErrorKind, Limits};

use super::pausing;
use super::waiting::{WaitEnd, Waiting};
use crate::cluster::Target;
use crate::input::folder::{self, Depth, Exclusions, Found};
use crate::input::{Event, Source, is_standard_input, unreadable};
use crate::output::{Console, Failure};
use inventory::Inventory;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct ManifestArgs {
    /// Wait in the cluster for the objects of this manifest, folder or `-`; may be repeated
    #[arg(
        short = 'f',
        long = "filename",
        value_name = "FILE",
        conflicts_with_all = ["objects", "selector", "all", "all_namespaces"],
    )]
    files: Vec<PathBuf>,

    /// With `-f`, read the folders inside a folder too
    #[arg(short = 'R', long, requires = "files", conflicts_with = "objects")]
    recursive: bool,
}

/// What to wait for, unless the wait ends before the manifests do. Any error ends it, as success
/// on a part of a release would be a wrong answer.
pub(super) fn targets(
    args: &ManifestArgs,
    waiting: &mut Waiting,
    limits: &Limits,
    console: &mut Console,
) -> Result<ControlFlow<WaitEnd, Vec<Target>>, Failure> {
    let mut inventory = Inventory::default();
    for path in &args.files {
        let is_folder = !is_standard_input(path) && path.is_dir();
        let files = if is_folder {
            files_in(path, args.recursive)?
        } else {
            vec![path.clone()]
        };
        for file in files {
            let (name, reader) = pausing::open(&file);
            let mut source = Source::from_reader(&name, reader);
            // A template that is switched off leaves a file of comments in the folder.
            if is_folder {
                source.allow_empty();
            }
            let mut end = None;
            let read = source.documents(limits, console, &mut |event, _| match event {
                // It will come again when it is whole.
                Event::Item(it) if it.place.is_provisional() => Ok(ControlFlow::Continue(())),
                Event::Item(document) => document.objects(&mut |object| {
                    inventory.add(object?, waiting)?;
                    Ok(ControlFlow::Continue(()))
                }),
                Event::Idle => {
                    end = early_end(waiting, &name);
                    match end {
                        Some(_) => Ok(ControlFlow::Break(())),
                        None => Ok(ControlFlow::Continue(())),
                    }
                }
            });
            read.map_err(without_quoted_line)?;
            if let Some(end) = end {
                return Ok(ControlFlow::Break(end));
            }
        }
    }
    if console.had_errors() {
        let message = "a part of the manifests is missing, so nothing is waited for";
        return Err(Error::new(ErrorKind::Document, message).into());
    }
    Ok(ControlFlow::Continue(
        inventory.into_targets(waiting, console)?,
    ))
}

/// The line with a syntax error may be a Secret's, so only its place is told.
fn without_quoted_line(failure: Failure) -> Failure {
    let Failure::Error(error) = &failure else {
        return failure;
    };
    let Some((line, column)) = error.position() else {
        return failure;
    };
    let place = format!("{}:{line}:{column}", error.origin().unwrap_or_default());
    let bare = Error::new(error.kind(), error.message()).with_context(&place);
    Failure::Error(match error.help() {
        Some(help) => bare.with_help(help),
        None => bare,
    })
}

fn early_end(waiting: &Waiting, source: &str) -> Option<WaitEnd> {
    waiting.signalled().or_else(|| {
        let timed_out = waiting.deadline.passed(false)?;
        let why = format!("{timed_out}, before the end of {source}");
        Some(WaitEnd::Undecided(why))
    })
}

fn files_in(folder: &Path, is_recursive: bool) -> Result<Vec<PathBuf>, Error> {
    let depth = if is_recursive { Depth::Any } else { Depth::Top };
    let mut files = Vec::new();
    for found in folder::manifests(folder, depth, &Exclusions::none()) {
        match found? {
            Found::File(file) => files.push(file),
            Found::Irregular(path) => {
                let name = path.display().to_string();
                return Err(unreadable(&name, &"it is not a regular file"));
            }
        }
    }
    if !files.is_empty() {
        return Ok(files);
    }
    let message = format!("there is no YAML or JSON file in {}", folder.display());
    let error = Error::new(ErrorKind::Io, message);
    Err(match depth {
        Depth::Top => error.with_help("`-R` reads the folders inside it too"),
        Depth::Any => error,
    })
}
