//! Finds the files to lint, reads them in any encoding, and writes fixes back in the same one.

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use super::report::{File, Report};
use crate::cli::input::encoding::{Decoder, Encoding};
use crate::cli::input::{into_text, unreadable};
use crate::cli::{Console, Failure};
use crate::document::json;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;
use crate::text::printable;
use crate::tools::lint::Linter;
use crate::tools::lint::file::may_be_ours;

const STANDARD_INPUT: &str = "<stdin>";

pub(super) struct Files<'a> {
    pub(super) linter: &'a Linter,
    pub(super) limits: Limits,
    pub(super) fix: bool,
    pub(super) report: &'a mut Report,
}

impl Files<'_> {
    /// Lints a file, a folder or, for `-`, standard input.
    pub(super) fn lint(&mut self, path: &Path, console: &mut Console) -> Result<(), Failure> {
        let is_ours = if path.is_dir() {
            self.folder(path, console)?
        } else {
            self.file(path, true, console)?
        };
        if !is_ours {
            console.warn(&format!(
                "{} has no Katib Experiment, Trial or rule file to check",
                name_of(path)
            ));
        }
        Ok(())
    }

    /// Hidden entries are passed over, and links to folders too, so that no loop is entered.
    fn folder(&mut self, root: &Path, console: &mut Console) -> Result<bool, Failure> {
        let (mut pending, mut is_ours) = (vec![root.to_owned()], false);
        while let Some(path) = pending.pop() {
            let result = if path == root
                || path
                    .symlink_metadata()
                    .is_ok_and(|metadata| metadata.is_dir())
            {
                entries(&path)
                    .map(|entries| pending.extend(entries.into_iter().rev()))
                    .map_err(Failure::from)
            } else if has_our_extension(&path) {
                match path.metadata() {
                    Ok(target) if target.is_file() => self
                        .file(&path, false, console)
                        .map(|found| is_ours |= found),
                    Ok(target) if target.is_dir() => Ok(()),
                    // Opening a pipe would wait for its writer.
                    Ok(_) => {
                        console.warn(&format!(
                            "skipped {}: it is not a regular file",
                            name_of(&path)
                        ));
                        Ok(())
                    }
                    Err(error) => Err(unreadable(&name_of(&path), &error).into()),
                }
            } else {
                Ok(())
            };
            console.recover(result)?;
        }
        Ok(is_ours)
    }

    /// Tells whether the file had anything to check. One that wasn't named only gets a warning if it is
    /// malformed, unless it looks like ours.
    fn file(
        &mut self,
        path: &Path,
        is_named: bool,
        console: &mut Console,
    ) -> Result<bool, Failure> {
        let name = name_of(path);
        if name == STANDARD_INPUT && io::stdin().is_terminal() {
            console.aside("reading from the terminal: paste YAML and press Ctrl-D, or name a file");
        }
        let bytes = self.read(path, &name)?;
        let mut skip = |error: Error| {
            console.warn(&format!(
                "skipped {name}, which can't be read as YAML: {}",
                error.message()
            ));
            Ok(false)
        };
        let mut text = match decode(&bytes, &name) {
            Err(error) if !is_named && !may_be_ours(&String::from_utf8_lossy(&bytes)) => {
                return skip(error);
            }
            text => text?,
        };
        let mut checked = match self.linter.check_file(&text) {
            Err(error) if !is_named && !may_be_ours(&text) => return skip(error),
            checked => checked.map_err(|error| error.with_origin(&name))?,
        };
        if !is_named && !may_be_ours(&text) && !text.contains("rules") && !text.contains("Trial") {
            return Ok(false);
        }
        if is_named && !checked.is_ours {
            refuse_near_miss(&text, &self.limits).map_err(|error| error.with_origin(&name))?;
        }
        if self.fix {
            let fixed = self.linter.fix(&text)?;
            if name == STANDARD_INPUT {
                console.flush()?;
                let mut out = io::stdout();
                out.write_all(&encode(&fixed, &bytes))
                    .and_then(|()| out.flush())
                    .map_err(Failure::Output)?;
                self.report
                    .add_aside(&name, &self.linter.file(&fixed)?, console);
                return Ok(checked.is_ours);
            } else if fixed != text {
                match replace(path, &encode(&fixed, &bytes)) {
                    Ok(()) => {
                        console.aside(format_args!("fixed {}", printable(&name)));
                        (checked.findings, text) = (self.linter.file(&fixed)?, fixed);
                    }
                    Err(error) => console.error(&Error::new(
                        ErrorKind::Document,
                        format!("can't write {name}: {error}"),
                    )),
                }
            }
        }
        self.report.add(
            Some(File {
                name: &name,
                text: &text,
            }),
            &checked.findings,
            console,
        )?;
        Ok(checked.is_ours)
    }

    fn read(&self, path: &Path, name: &str) -> Result<Vec<u8>> {
        let (mut bytes, most) = (
            Vec::new(),
            (self.limits.document_bytes as u64).saturating_add(1),
        );
        let read = match name {
            STANDARD_INPUT => io::stdin().take(most).read_to_end(&mut bytes),
            _ => fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
        };
        read.map_err(|error| unreadable(name, &error))?;
        json::check_size(bytes.len(), &self.limits).map_err(|error| error.with_origin(name))?;
        Ok(bytes)
    }
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        STANDARD_INPUT.to_owned()
    } else {
        path.display().to_string()
    }
}

fn has_our_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["yaml", "yml", "json"]
            .iter()
            .any(|ours| extension.eq_ignore_ascii_case(ours))
    })
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| unreadable(&name_of(folder), &error))?;
    paths.retain(|path| {
        path.file_name()
            .is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    Ok(paths)
}

/// Refuses what has no object in it, such as kubectl's table or error text, so that it doesn't pass for clean.
fn refuse_near_miss(text: &str, limits: &Limits) -> Result<()> {
    let refusal =
        |what: &str, help: &str| Err(Error::new(ErrorKind::Document, what).with_help(help));
    let line = text.trim_start().lines().next().unwrap_or_default();
    if let Some(error) = crate::cli::input::near_miss::recognise(line.as_bytes()) {
        return Err(error);
    }
    let Some(tree) = crate::document::yaml::documents(text, limits)
        .next()
        .transpose()?
    else {
        return refusal(
            "it is empty",
            "if it is piped in, check the command before the pipe",
        );
    };
    let root = tree.root();
    if root.text().is_some() {
        refusal(
            &format!(
                "this is not a manifest: {}",
                crate::text::abridged(line, 200)
            ),
            "for an expression, pass `-e EXPR`",
        )
    } else if root.get("kind").and_then(|kind| kind.text()) == Some("Status") {
        let message = root
            .get("message")
            .and_then(|message| message.text())
            .unwrap_or_default();
        refusal(
            &format!(
                "this is an API error: {}",
                crate::text::abridged(message, 200)
            ),
            "fix that request first",
        )
    } else {
        Ok(())
    }
}

fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let mut decoded = Vec::with_capacity(bytes.len());
    Decoder::new(bytes)
        .read_to_end(&mut decoded)
        .map_err(|error| unreadable(name, &error))?;
    into_text(decoded, name)
}

/// `text` in the encoding of `original`, with its byte order mark.
fn encode(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) = Encoding::detect(original);
    let mut bytes = original[..mark].to_vec();
    match encoding {
        Encoding::Utf8 => bytes.extend(text.bytes()),
        Encoding::Utf16Little => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Encoding::Utf16Big => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    bytes
}

/// Replaces the file that `path` leads to in one step, so that a crash leaves the old text or the new.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    new.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, and for anyone else it is right that it becomes theirs.
        let _ = fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&target).map(drop).map_err(|error| error.error)
}
