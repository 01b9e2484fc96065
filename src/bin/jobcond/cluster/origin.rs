//! Tells whether a command's arguments name files or objects in a cluster.
//!
//! It goes by their spelling and by what is on disk, so that a slip in a file's name seldom costs a
//! login to a cluster.

use std::path::{Path, PathBuf};

use jobcond::kinds::Kind;
use jobcond::{Error, RuleSet};

use super::args::SelectionArgs;
use super::target::{Target, check_name};
use crate::input::is_standard_input;
use crate::output::Console;

const FILE_EXTENSIONS: [&str; 11] = [
    "json", "jsonl", "ndjson", "yaml", "yml", "txt", "log", "gz", "tar", "tgz", "zip",
];

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Standard input if there are none.
    Files(Vec<PathBuf>),
    Cluster {
        targets: Vec<Target>,
        /// The first argument, if it could as well be a file's name with a slip in it.
        possible_file: Option<String>,
    },
}

impl Origin {
    /// Files get a warning about the cluster options, or an error.
    pub(crate) fn of(
        arguments: &[PathBuf],
        args: &SelectionArgs,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let has_options = args.is_given();
        let words = cluster_words(arguments, has_options);
        if let Some(first) = arguments.first().filter(|first| first.is_dir()) {
            tell_of_folder(&first.to_string_lossy(), words.is_some(), console);
        }
        let Some(words) = words else {
            args.check_for_files(console)?;
            return Ok(Self::Files(arguments.to_vec()));
        };
        let is_certain = has_options || is_known_type(type_in(&words[0]));
        Ok(Self::Cluster {
            targets: Target::parse_all(&words, args)?,
            possible_file: (!is_certain).then(|| words[0].clone()),
        })
    }
}

/// Says how a folder's name was taken, if it may well have been meant the other way.
fn tell_of_folder(name: &str, is_in_cluster: bool, console: &mut Console) {
    let is_type = is_spelt_as_object(name) && is_known_type(type_in(name));
    if is_type && !is_in_cluster {
        console.aside(format_args!(
            "note: reading the folder `{name}`; for objects in the cluster, add `-n NAMESPACE`"
        ));
    } else if !is_type && is_in_cluster {
        console.aside(format_args!(
            "note: with a cluster option, `{name}` is looked for in the cluster; the folder is `./{name}`"
        ));
    }
}

/// Whether an argument names something to read, such as a file or a pipe.
pub(crate) fn is_file(argument: &Path) -> bool {
    argument.metadata().is_ok_and(|metadata| !metadata.is_dir())
}

/// Whether it could name objects in a cluster, were there a cluster option and no file beside it.
pub(crate) fn may_name_objects(argument: &str) -> bool {
    let type_ = type_in(argument);
    let may_be_type = is_known_type(type_) || !Path::new(type_).exists();
    is_spelt_as_object(argument)
        && may_be_type
        && !has_file_extension(argument)
        && !is_file(Path::new(argument))
}

/// The arguments as text, if there are some and they name objects in a cluster.
fn cluster_words(arguments: &[PathBuf], has_options: bool) -> Option<Vec<String>> {
    let mut words = Vec::new();
    for argument in arguments {
        let word = argument.to_str()?;
        if is_standard_input(argument) || is_file(argument) || !is_spelt_as_object(word) {
            return None;
        }
        words.push(word.to_owned());
    }
    let type_ = type_in(words.first()?);
    let is_in_cluster = if has_file_extension(type_) {
        false
    } else if has_options {
        true
    } else if words.iter().any(|word| has_file_extension(word)) || arguments[0].is_dir() {
        false
    } else if is_known_type(type_) {
        true
    } else {
        let has_name = words.len() > 1 || words[0].contains('/');
        has_name && !Path::new(type_).is_dir()
    };
    is_in_cluster.then_some(words)
}

/// What stands before any slash.
fn type_in(word: &str) -> &str {
    word.split_once('/').map_or(word, |(type_, _)| type_)
}

fn is_spelt_as_object(word: &str) -> bool {
    let is_name = |part| check_name(part, "name").is_ok();
    match word.split_once('/') {
        Some((type_, name)) => is_name(type_) && is_name(name),
        None => word.split(',').all(is_name),
    }
}

fn has_file_extension(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, extension)| {
        FILE_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
    })
}

/// Whether it names a built-in kind, with or without its group. Of `TYPE,TYPE` one is enough.
pub(crate) fn is_known_type(types: &str) -> bool {
    let rules = RuleSet::builtin();
    let known = || {
        rules
            .silent_kinds()
            .chain(rules.kinds().map(|kind| &**kind))
    };
    types.to_ascii_lowercase().split(',').any(|type_| {
        let (name, qualifier) = type_.split_once('.').unwrap_or((type_, ""));
        let is_named = |kind: &Kind| {
            let has_group = kind.group().starts_with(qualifier)
                || qualifier.ends_with(&format!(".{}", kind.group()));
            is_singular_or_plural(name, kind.name()) && has_group
        };
        // Short names come second, as each kind's record has to be read for them.
        let is_short = |kind: &Kind| kind.short_names().iter().any(|short| short == type_);
        known().any(is_named) || known().any(is_short)
    })
}

/// `name` is in lower case.
pub(super) fn is_singular_or_plural(name: &str, kind: &str) -> bool {
    let kind = kind.to_lowercase();
    let stem = kind.strip_suffix('y');
    matches!(name.strip_prefix(&kind), Some("" | "s" | "es"))
        || stem.is_some_and(|stem| name.strip_prefix(stem) == Some("ies"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tests run in the package's folder.
    fn is_in_cluster(line: &str, has_options: bool) -> bool {
        let arguments: Vec<_> = line.split_whitespace().map(PathBuf::from).collect();
        cluster_words(&arguments, has_options).is_some()
    }

    #[test]
    fn files_whatever_the_options() {
        for line in [
            "",
            "-",
            "LICENSE",
            "job/a LICENSE",
            "absent.json",
            "job.YAML other",
            "./job",
            "/job",
            "../job",
            "jobs/",
            "job/a/b",
        ] {
            assert!(!is_in_cluster(line, false), "{line}");
            assert!(!is_in_cluster(line, true), "{line}");
        }
    }

    #[test]
    fn objects_whatever_the_options() {
        for line in [
            "jobs",
            "TFJob",
            "jobs.v1.batch",
            "tfjobs.kubeflow",
            "renders,po",
            "job/a job/b.1",
            "job a",
            "render/intro",
            "render intro",
        ] {
            assert!(is_in_cluster(line, false), "{line}");
            assert!(is_in_cluster(line, true), "{line}");
        }
    }

    #[test]
    fn objects_only_with_a_cluster_option() {
        for line in ["absent", "job.out", "job/a.yaml", "src", "src/absent"] {
            assert!(!is_in_cluster(line, false), "{line}");
            assert!(is_in_cluster(line, true), "{line}");
        }
    }
}
