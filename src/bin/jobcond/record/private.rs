//! Folders and files that only their user can read, whatever the umask. Outside Unix they inherit their folder's access.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;

pub(super) const FOLDER: u32 = 0o700;
pub(super) const FILE: u32 = 0o600;

/// With those above it that are missing.
pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    let missing = path.ancestors();
    let missing = missing.take_while(|it| !it.as_os_str().is_empty() && !it.is_dir());
    for folder in Vec::from_iter(missing).into_iter().rev() {
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, FOLDER);
        match builder.create(folder) {
            Ok(()) => restrict(folder, FOLDER)?,
            // Another writer was quicker.
            Err(_) if folder.is_dir() => {}
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Opens it to read and write, and makes it if it is missing. It follows no link.
pub(super) fn open_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, FILE);
    let file = match options.clone().create_new(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            if !path.symlink_metadata()?.is_file() {
                let message = format!("{} is no regular file", path.display());
                return Err(io::Error::other(message));
            }
            options.open(path)?
        }
        created => created?,
    };
    restrict(path, FILE)?;
    Ok(file)
}

#[cfg(unix)]
fn mode(path: &Path) -> io::Result<u32> {
    use std::os::unix::fs::PermissionsExt;
    Ok(path.metadata()?.permissions().mode() & 0o777)
}

#[cfg(unix)]
pub(super) fn restrict(path: &Path, to: u32) -> io::Result<()> {
    if mode(path)? == to {
        return Ok(());
    }
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(to))
}

/// Whether other users have any access to it.
#[cfg(unix)]
pub(super) fn is_shared(path: &Path) -> io::Result<bool> {
    Ok(mode(path)? & 0o077 != 0)
}

#[cfg(not(unix))]
pub(super) fn restrict(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn is_shared(_: &Path) -> io::Result<bool> {
    Ok(false)
}
