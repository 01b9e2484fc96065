//! Finds the files to lint, reads them in any encoding, and fixes them.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use jobcond::lint::{Finding, Linter, mentions_conditions};
use jobcond::stream;
use jobcond::{Error, ErrorKind, Limits};

use super::printer::FindingPrinter;
use super::rewrite::{encode, replace};
use super::source_file::SourceFile;
use crate::input::folder::{self, Depth, Exclusions, Found};
use crate::input::{decoded, in_file, is_standard_input, name_of, unreadable};
use crate::output::{Console, Failure};

pub(super) struct FileLinter<'a> {
    pub(super) linter: &'a Linter,
    pub(super) limits: Limits,
    pub(super) fix: bool,
    pub(super) exclusions: &'a Exclusions,
    pub(super) printer: &'a mut FindingPrinter,
}

/// A file as it was read.
struct RawFile<'p> {
    path: &'p Path,
    name: String,
    bytes: Vec<u8>,
}

impl FileLinter<'_> {
    /// Lints a file, a folder or, for `-`, standard input.
    pub(super) fn lint(&mut self, path: &Path, console: &mut Console) -> Result<(), Failure> {
        // A hook or a shell pattern names files one by one.
        if !is_standard_input(path) && self.exclusions.exclude(path) {
            return Ok(());
        }
        let has_checked = if path.is_dir() {
            self.folder(path, console)?
        } else {
            self.named_file(path, console)?
        };
        if !has_checked {
            let name = name_of(path);
            console.warn(&format!(
                "{name} has no Katib Experiment, Trial, Argo workflow or rule file to check"
            ));
        }
        Ok(())
    }

    /// This and the next two tell whether there was anything to check.
    fn folder(&mut self, root: &Path, console: &mut Console) -> Result<bool, Failure> {
        let mut has_checked = false;
        for found in folder::manifests(root, Depth::Any, self.exclusions) {
            let result = match found {
                Ok(Found::File(path)) => self.found_file(&path, console),
                Ok(Found::Irregular(path)) => {
                    let name = name_of(&path);
                    console.warn(&format!("skipped {name}: it is not a regular file"));
                    Ok(false)
                }
                Err(error) => Err(error.into()),
            };
            match result {
                Ok(has_checked_entry) => has_checked |= has_checked_entry,
                Err(failure) => console.recover(Err(failure))?,
            }
        }
        Ok(has_checked)
    }

    /// A file that wasn't named gets only a warning if it is malformed, unless it mentions conditions.
    fn found_file(&mut self, path: &Path, console: &mut Console) -> Result<bool, Failure> {
        let file = RawFile::read(path, &self.limits)?;
        let text = match file.decode(&self.limits) {
            Ok(text) => text,
            Err(error) => {
                let legible = String::from_utf8_lossy(&file.bytes).replace('\0', "");
                return skip_or_fail(&file, &legible, error, console);
            }
        };
        match self.linter.found_file(&text) {
            Ok(Some(findings)) => {
                self.fix_and_print(&file, &text, findings, console)?;
                Ok(true)
            }
            Ok(None) => Ok(false),
            Err(error) => skip_or_fail(&file, &text, error.with_origin(&file.name), console),
        }
    }

    fn named_file(&mut self, path: &Path, console: &mut Console) -> Result<bool, Failure> {
        if is_standard_input(path) && io::stdin().is_terminal() {
            console.aside("reading from the terminal: paste YAML and press Ctrl-D, or name a file");
        }
        let file = RawFile::read(path, &self.limits)?;
        let text = file.decode(&self.limits)?;
        let in_file = |error: Error| error.with_origin(&file.name);
        let findings = self.linter.named_file(&text).map_err(in_file)?;
        let has_checked = findings.is_some();
        self.fix_and_print(&file, &text, findings.unwrap_or_default(), console)?;
        Ok(has_checked)
    }

    fn fix_and_print(
        &mut self,
        file: &RawFile<'_>,
        text: &str,
        findings: Vec<Finding>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let name = &file.name;
        if self.fix {
            let fixed = self.linter.fix(text)?;
            if is_standard_input(file.path) {
                console.raw_file(&fixed, &encode(&fixed, &file.bytes))?;
                self.printer
                    .print_aside(name, self.linter.file(&fixed)?, console);
                return Ok(());
            }
            if fixed != text && file.save(text, &fixed, console) {
                let source = SourceFile { name, text: &fixed };
                return self
                    .printer
                    .print(Some(source), self.linter.file(&fixed)?, console);
            }
        }
        self.printer
            .print(Some(SourceFile { name, text }), findings, console)
    }
}

impl<'p> RawFile<'p> {
    fn read(path: &'p Path, limits: &Limits) -> Result<Self, Error> {
        let name = name_of(path);
        let most = (limits.document_bytes as u64).saturating_add(1);
        let mut bytes = Vec::new();
        let read = if is_standard_input(path) {
            io::stdin().take(most).read_to_end(&mut bytes)
        } else {
            File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
        };
        read.map_err(|error| unreadable(&name, &error))?;
        limits
            .check_document_size(bytes.len())
            .map_err(|error| error.with_origin(&name))?;
        Ok(Self { path, name, bytes })
    }

    fn decode(&self, limits: &Limits) -> Result<String, Error> {
        stream::read_text(decoded(self.bytes.as_slice()), limits)
            .map_err(|error| in_file(error, &self.name))
    }

    /// Replaces the file's text, and reports and tells whether that worked.
    fn save(&self, old: &str, new: &str, console: &mut Console) -> bool {
        // What could not be decoded would be written back as U+FFFD.
        let saved = if encode(old, &self.bytes) == self.bytes {
            replace(self.path, &self.bytes, &encode(new, &self.bytes))
        } else {
            Err(io::Error::other("its UTF-16 is malformed or cut off"))
        };
        if let Err(error) = saved {
            console.error(&Error::new(
                ErrorKind::Io,
                format!("can't write {}: {error}", self.name),
            ));
            return false;
        }
        console.aside(format_args!("fixed {}", self.name));
        true
    }
}

fn skip_or_fail(
    file: &RawFile<'_>,
    text: &str,
    error: Error,
    console: &mut Console,
) -> Result<bool, Failure> {
    if mentions_conditions(text) {
        return Err(error.into());
    }
    console.warn(&format!(
        "skipped {}, which can't be read as YAML: {}",
        file.name,
        error.message()
    ));
    Ok(false)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_alone() {
        for (meanwhile, left) in [
            (Some("a: 1"), Some("fixed")),
            (Some("a: 2"), Some("a: 2")),
            (Some("a: 12"), Some("a: 12")),
            (Some(""), Some("")),
            (None, None),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("rules.yaml");
            fs::write(&path, "a: 1").unwrap();
            let file = RawFile::read(&path, &Limits::default()).unwrap();
            match meanwhile {
                Some(text) => fs::write(&path, text).unwrap(),
                None => fs::remove_file(&path).unwrap(),
            }
            let mut console = Console::new();
            let is_saved = file.save("a: 1", "fixed", &mut console);
            assert_eq!(fs::read_to_string(&path).ok().as_deref(), left);
            assert_eq!(is_saved, left == Some("fixed"));
            assert_eq!(console.had_errors(), !is_saved);
            assert_eq!(folder.path().read_dir().unwrap().count(), left.iter().len());
        }
    }
}
