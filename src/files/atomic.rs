//! Writing a file so that it is either whole or as it was before.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

const DRAFT: &str = ".judge-draft-";

/// Replaces `path` with what `fill` writes. A link is followed, and a device or pipe is written to.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(special) if !special.is_file() => {
            File::create(path).and_then(|file| buffered(&file, fill))
        }
        _ => {
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            draft(&real, fill).and_then(|draft| Ok(draft.persist(&real).map(drop)?))
        }
    };
    written.with_context(|| format!("cannot write {}", super::shown(path)))
}

/// Finds out before long work whether [`replace`] could write `path`.
pub fn check_writable(path: &Path) -> Result<()> {
    match fs::metadata(path) {
        Ok(folder) if folder.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(special) if !special.is_file() => Ok(()),
        _ => draft(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), |_| Ok(())).map(drop),
    }
    .with_context(|| format!("cannot write {}", super::shown(path)))
}

/// Writes a file that must not exist yet.
pub fn create_new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    draft(path, fill)
        .and_then(|draft| Ok(draft.persist_noclobber(path).map(drop)?))
        .with_context(|| format!("cannot create {}", super::shown(path)))
}

/// Removes what a judge that was killed while writing left in `folder`.
pub fn remove_drafts(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT))
        .for_each(|draft| _ = fs::remove_file(draft.path()));
}

fn draft(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    buffered(draft.as_file(), fill)?;
    Ok(draft)
}

fn buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    fill(&mut writer)?;
    writer.flush()
}
