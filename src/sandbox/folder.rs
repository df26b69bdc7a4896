//! The working folder, seen from outside. What a program left in it is never trusted.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::Size;

/// With less room than this, a program's failure may be the disk's.
const NEARLY_FULL: Size = Size::mib(1);

/// A private working folder.
pub struct Folder {
    path: PathBuf,
    staged: Size,
    buffer: Vec<u8>,
}

impl Folder {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, staged: Size(0), buffer: vec![0; 256 << 10] }
    }

    /// Its path for the judge, which is not its path for the program.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the judge put in, which does not count against the disk limit.
    pub(super) fn staged(&self) -> Size {
        self.staged
    }

    /// Adds a file for the next run.
    pub fn put(&mut self, name: impl AsRef<Path>, mut content: impl Read) -> io::Result<()> {
        let (name, path) = (name.as_ref(), self.path.join(&name));
        if let Some(parent) = name.parent().filter(|parent| !parent.as_os_str().is_empty()) {
            fs::create_dir_all(self.path.join(parent))?;
        }
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o777).open(path)?;
        loop {
            let count = content.read(&mut self.buffer)?;
            if count == 0 {
                return Ok(());
            }
            file.write_all(&self.buffer[..count])?;
            self.staged.0 += count as u64;
        }
    }

    /// Opens a regular file. A link, a pipe or a folder of that name counts as no file.
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Option<File>> {
        let mut path = self.path.clone();
        let mut found = None;
        for part in name.as_ref() {
            path.push(part);
            found = fs::symlink_metadata(&path).ok().filter(|found| !found.is_symlink());
            if found.is_none() {
                return Ok(None);
            }
        }
        let Some(found) = found.filter(fs::Metadata::is_file) else { return Ok(None) };
        if found.permissions().mode() & 0o400 == 0 {
            _ = fs::set_permissions(&path, Permissions::from_mode(0o600));
        }
        File::open(&path).map(Some).context("cannot read from the working folder")
    }

    /// Whether the disk under it has run out of room.
    pub fn is_full(&self) -> bool {
        rustix::fs::statvfs(&self.path).is_ok_and(|disk| {
            disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < NEARLY_FULL.0
        })
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.staged = Size(0);
        empty(&self.path)
    }
}

/// Removes a folder and all in it, as far as that is possible.
pub(super) fn remove(folder: &Path) {
    _ = empty(folder).and_then(|()| fs::remove_dir(folder));
}

/// Deep folders are moved up to the top one level at a time, so no depth is too great.
fn empty(top: &Path) -> io::Result<()> {
    let unlock = |folder: &Path| _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    let mut folders = remove_files(top)?;
    while let Some(folder) = folders.pop() {
        unlock(&folder);
        for inner in remove_files(&folder)? {
            unlock(&inner);
            let moved = top.join(format!("{:032x}", fastrand::u128(..)));
            fs::rename(inner, &moved)?;
            folders.push(moved);
        }
        fs::remove_dir(folder)?;
    }
    Ok(())
}

/// Removes all in `folder` but its folders, and returns those.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            folders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(folders)
}
