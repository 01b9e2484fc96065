//! Finds the YAML and JSON files in a folder.

use std::error::Error as _;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use jobcond::{Error, ErrorKind};

use super::source::{is_standard_input, unreadable};

/// The patterns of `--exclude`.
#[derive(Clone)]
pub(crate) struct Exclusions(Gitignore);

impl Exclusions {
    pub(crate) fn none() -> Self {
        Self(Gitignore::empty())
    }

    pub(crate) fn new(patterns: &[String]) -> Result<Self, Error> {
        let invalid =
            |error: ignore::Error| Error::new(ErrorKind::Rules, format!("`--exclude`: {error}"));
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder
                .add_line(None, pattern.trim_start_matches("./"))
                .map_err(invalid)?;
        }
        builder.build().map(Self).map_err(invalid)
    }

    /// Whether a pattern matches `path` or a folder on the way to it.
    pub(crate) fn exclude(&self, path: &Path) -> bool {
        !self.0.is_empty()
            && path
                .ancestors()
                .filter(|outer| outer.file_name().is_some())
                .map(|outer| self.0.matched(outer, outer.is_dir()))
                .find(|matched| !matched.is_none())
                .is_some_and(|matched| matched.is_ignore())
    }
}

pub(crate) enum Found {
    File(PathBuf),
    /// A pipe or a device with the name of a manifest. Opening a pipe would wait for its writer.
    Irregular(PathBuf),
}

#[derive(Clone, Copy)]
pub(crate) enum Depth {
    /// Not in the folders inside.
    Top,
    Any,
}

/// The YAML and JSON files among what [`walk`] finds.
pub(crate) fn manifests(
    root: &Path,
    depth: Depth,
    exclusions: &Exclusions,
) -> impl Iterator<Item = Result<Found, Error>> {
    walk(root, depth, exclusions).filter_map(|path| path.and_then(found).transpose())
}

/// What is under `root`, in order, but for hidden entries.
pub(super) fn walk(
    root: &Path,
    depth: Depth,
    exclusions: &Exclusions,
) -> impl Iterator<Item = Result<PathBuf, Error>> {
    // The walker would take a folder called `-` for standard input.
    let root = if is_standard_input(root) {
        Path::new("./-")
    } else {
        root
    };
    let exclusions = exclusions.clone();
    let top = root.to_owned();
    let max_depth = match depth {
        Depth::Top => Some(1),
        Depth::Any => None,
    };
    // What git ignores may still be deployed. Links to folders aren't followed, so no loop is entered.
    let entries = WalkBuilder::new(root)
        .standard_filters(false)
        .max_depth(max_depth)
        .filter_entry(move |entry| {
            let path = entry.path();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A pattern may be written from here, or from the folder that was named.
            let in_folder = path.strip_prefix(&top).unwrap_or(path);
            let is_excluded = exclusions.exclude(path)
                || exclusions.0.matched(in_folder, path.is_dir()).is_ignore();
            !is_hidden && !is_excluded
        })
        .sort_by_file_name(Ord::cmp)
        .build();
    entries.map(move |entry| match entry {
        Ok(entry) => Ok(entry.into_path()),
        Err(error) => Err(unreadable_folder(root, &error)),
    })
}

fn found(path: PathBuf) -> Result<Option<Found>, Error> {
    if !is_yaml_or_json(&path) {
        return Ok(None);
    }
    let target = path
        .metadata()
        .map_err(|error| unreadable(&path.display().to_string(), &error))?;
    Ok(if target.is_file() {
        Some(Found::File(path))
    } else if target.is_dir() {
        None
    } else {
        Some(Found::Irregular(path))
    })
}

/// The walker's own message would name the path three times.
fn unreadable_folder(root: &Path, error: &ignore::Error) -> Error {
    let path = match error {
        ignore::Error::WithPath { path, .. } => path,
        _ => root,
    };
    match error.io_error().and_then(io::Error::source) {
        Some(cause) => unreadable(&path.display().to_string(), &cause),
        None => unreadable(&path.display().to_string(), error),
    }
}

pub(crate) fn is_yaml_or_json(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(extension) = path.extension() else {
        return false;
    };
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
