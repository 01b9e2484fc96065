//! Writes a fixed file back as it was found: in the same encoding, with the same owner and permissions.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// `text` in the encoding of `original`, with its byte order mark.
pub(super) fn encode(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

/// Replaces the file that `path` leads to in one step, so that a crash leaves the old text or the new.
///
/// # Errors
/// If it can't be written, or no longer holds `old`. It is then left as it is.
pub(super) fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    draft.write_all(new)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away. For anyone else it becomes theirs, but may keep its group.
        let _ = fchown(draft.as_file(), None, Some(metadata.gid()));
        let _ = fchown(draft.as_file(), Some(metadata.uid()), None);
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    // Last of all, as nothing stops an editor from saving between this and the renaming.
    if !holds(&target, old)? {
        let message = "it has changed since it was read, so it is left alone; run `--fix` again";
        return Err(io::Error::other(message));
    }
    draft.persist(&target)?;
    Ok(())
}

fn holds(path: &Path, expected: &[u8]) -> io::Result<bool> {
    let mut found = Vec::new();
    let most = expected.len() as u64 + 1;
    fs::File::open(path)?.take(most).read_to_end(&mut found)?;
    Ok(found == expected)
}
