//! Where the REPL's document comes from: a file, or objects in a cluster.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches};
use jobcond::{Document, DocumentBuf, Error, Limits};

use super::commands::usage_error;
use crate::cluster::{ClusterArgs, ObjectSelection, Origin, SelectionArgs, Target, is_file};
use crate::input::{self, Event, Source, is_standard_input};
use crate::output::{Console, Failure};
use crate::why::Subject;

#[derive(Debug, Args)]
#[group(skip)]
pub(super) struct InputArgs {
    /// A JSON or YAML file, or in a cluster `TYPE/NAME...`, `TYPE NAME...` or `TYPE`; a sample Job if left out
    #[arg(value_name = "FILE|OBJECT")]
    words: Vec<PathBuf>,

    #[command(flatten)]
    selection: SelectionArgs,
}

impl InputArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.selection.flag().is_none()
    }

    pub(super) fn cluster(&self) -> &ClusterArgs {
        &self.selection.cluster
    }

    /// Reads what follows `:load`, whose options override those of `cluster`.
    fn parse(text: &str, cluster: &ClusterArgs) -> Result<Self, clap::Error> {
        let command = clap::Command::new(":load")
            .no_binary_name(true)
            .disable_help_flag(true);
        let matches = Self::augment_args(command).try_get_matches_from(text.split_whitespace())?;
        let mut args = Self::from_arg_matches(&matches)?;
        args.selection.cluster = cluster.clone();
        args.selection.cluster.update_from_arg_matches(&matches)?;
        Ok(args)
    }
}

pub(super) struct Input {
    name: String,
    location: Location,
}

enum Location {
    File(PathBuf),
    Cluster {
        targets: Vec<Target>,
        possible_file: Option<String>,
        selection: Box<SelectionArgs>,
    },
}

impl Input {
    pub(super) fn of_arguments(args: &InputArgs, console: &mut Console) -> Result<Self, Error> {
        Self::find(args, console)?.ok_or_else(|| usage_error("the REPL takes one file"))
    }

    /// `None` if the arguments are files, but not just one.
    fn find(args: &InputArgs, console: &mut Console) -> Result<Option<Self>, Error> {
        Ok(match Origin::of(&args.words, &args.selection, console)? {
            Origin::Files(files) => match &files[..] {
                [file] => Some(Self::of_file(file)),
                _ => None,
            },
            Origin::Cluster {
                targets,
                possible_file,
            } => {
                let words: Vec<_> = args.words.iter().map(|it| it.to_string_lossy()).collect();
                Some(Self {
                    name: words.join(" "),
                    location: Location::Cluster {
                        targets,
                        possible_file,
                        selection: Box::new(args.selection.clone()),
                    },
                })
            }
        })
    }

    /// `text` follows `:load`. A file's name may have spaces, and needs no quotes.
    pub(super) fn of_entry(
        text: &str,
        cluster: &ClusterArgs,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let file = Path::new(text);
        if is_file(file) {
            return Ok(Self::of_file(file));
        }
        let args = InputArgs::parse(text, cluster).map_err(|error| {
            let rendered = error.to_string();
            let first_line = rendered.lines().next().unwrap_or_default();
            usage_error(first_line.trim_start_matches("error: "))
        })?;
        Ok(Self::find(&args, console)?.unwrap_or_else(|| Self::of_file(file)))
    }

    fn of_file(file: &Path) -> Self {
        Self {
            name: file.display().to_string(),
            location: Location::File(file.to_owned()),
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn read(
        &self,
        limits: &Limits,
        console: &mut Console,
    ) -> Result<DocumentBuf, Failure> {
        match &self.location {
            Location::File(file) => first_document(file, limits, console),
            Location::Cluster {
                targets,
                possible_file,
                selection,
            } => {
                let (objects, mut errors) =
                    input::fetch(targets, possible_file.as_deref(), selection, limits)?;
                if let Some(last) = errors.pop() {
                    errors.iter().for_each(|error| console.show_error(error));
                    return Err(last.into());
                }
                let json = one_document(targets, &objects);
                let document = Document::parse_with(&json, limits)
                    .map_err(|error| error.with_origin(&self.name))?;
                Ok(document.into())
            }
        }
    }

    /// As [`Self::read`], but a pipe is refused, as it would be empty or block.
    pub(super) fn read_again(
        &self,
        limits: &Limits,
        console: &mut Console,
    ) -> Result<DocumentBuf, Failure> {
        if self.is_pipe() {
            return Err(usage_error(format!("{} can be read only once", self.name)).into());
        }
        self.read(limits, console)
    }

    /// All of it as it is now, unless it can't be read again.
    pub(super) fn subject(&self) -> Option<Subject<'_>> {
        match &self.location {
            Location::File(_) if self.is_pipe() => None,
            Location::File(file) => Some(Subject::Source(Source::open(file))),
            Location::Cluster {
                targets, selection, ..
            } => Some(Subject::Cluster(targets, selection)),
        }
    }

    fn is_pipe(&self) -> bool {
        matches!(&self.location, Location::File(file) if is_file(file) && !file.is_file())
    }
}

fn first_document(
    file: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<DocumentBuf, Failure> {
    if is_standard_input(file) {
        let message =
            "the REPL reads its entries from standard input, so the document needs a file";
        return Err(usage_error(message).into());
    }
    let mut first = None;
    let mut source = Source::open(file).allow_partial_lists();
    source.documents(limits, console, &mut |event, console| {
        let Event::Item(item) = event else {
            return Ok(ControlFlow::Continue(()));
        };
        if first.is_some() {
            console.warn("the file has several documents; only the first is loaded");
            return Ok(ControlFlow::Break(()));
        }
        first = Some(item.document.into());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(first.expect("input with no document is an error"))
}

/// As from kubectl: the object for one name, and else a List, however few objects match.
fn one_document(targets: &[Target], objects: &[Vec<u8>]) -> Vec<u8> {
    let items = objects.join(&b',');
    match targets {
        [target] if matches!(target.selection, ObjectSelection::Name(_)) => items,
        _ => {
            let head = br#"{"apiVersion":"v1","kind":"List","items":["#;
            [&head[..], &items, b"]}"].concat()
        }
    }
}
