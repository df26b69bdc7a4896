//! The working folder, seen from outside. What a program left in it is never trusted.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{
    AtFlags, FileType, Mode, OFlags, RawDir, SeekFrom, openat, seek, statat, unlinkat,
};

use crate::model::Size;

/// With less room than this, a program's failure may be the disk's.
const NEARLY_FULL: Size = Size::mib(1);

/// A private working folder.
pub struct Folder {
    handle: OwnedFd,
    path: PathBuf,
    staged: Size,
    buffer: Vec<u8>,
}

impl Folder {
    /// In a namespace the folder has no other name outside than that of its `handle`.
    pub(super) fn new(handle: OwnedFd) -> Self {
        let path = format!("/proc/self/fd/{}", handle.as_raw_fd()).into();
        Self { handle, path, staged: Size(0), buffer: vec![0; 256 << 10] }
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
        let name = name.as_ref();
        if let Some(parent) = name.parent().filter(|parent| !parent.as_os_str().is_empty()) {
            fs::create_dir_all(self.path.join(parent))?;
        }
        let mut file = self.open_at(name, OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL)?;
        let mut filled = 0;
        loop {
            let count = content.read(&mut self.buffer[filled..])?;
            filled += count;
            if count == 0 || filled == self.buffer.len() {
                self.staged.0 += filled as u64;
                file.write_all(&self.buffer[..std::mem::take(&mut filled)])?;
            }
            if count == 0 {
                return Ok(());
            }
        }
    }

    /// Opens a regular file. A link, a pipe or a folder of that name counts as no file.
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Option<File>> {
        let name = name.as_ref();
        let is = |path: &Path, kind| {
            statat(&self.handle, path, AtFlags::SYMLINK_NOFOLLOW)
                .is_ok_and(|found| FileType::from_raw_mode(found.st_mode) == kind)
        };
        let mut folders = name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        if !is(name, FileType::RegularFile)
            || !folders.all(|folder| is(folder, FileType::Directory))
        {
            return Ok(None);
        }
        let opened = self.open_at(name, OFlags::RDONLY).or_else(|_| {
            // A program may create a file that not even its owner can read.
            fs::set_permissions(self.path.join(name), Permissions::from_mode(0o600))?;
            self.open_at(name, OFlags::RDONLY)
        });
        opened.map(Some).context("cannot read from the working folder")
    }

    fn open_at(&self, name: &Path, flags: OFlags) -> io::Result<File> {
        Ok(openat(
            &self.handle,
            name,
            flags | OFlags::CLOEXEC | OFlags::NOFOLLOW,
            Mode::from_raw_mode(0o777),
        )?
        .into())
    }

    /// Whether the disk under it has run out of room.
    pub fn is_full(&self) -> bool {
        rustix::fs::statvfs(&self.path).is_ok_and(|disk| {
            disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < NEARLY_FULL.0
        })
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.staged = Size(0);
        // Nearly always there are just a few files, and this is the cheap way to remove those.
        seek(&self.handle, SeekFrom::Start(0))?;
        let mut names = [MaybeUninit::uninit(); 2048];
        let mut entries = RawDir::new(&self.handle, &mut names);
        while let Some(entry) = entries.next().transpose()? {
            let is_own = [c".", c".."].contains(&entry.file_name());
            if !is_own && unlinkat(&self.handle, entry.file_name(), AtFlags::empty()).is_err() {
                return empty(&self.path);
            }
        }
        Ok(())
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
