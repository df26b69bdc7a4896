//! Builds, in the helper's mount namespace, the root folders that programs are locked into.

use std::ffi::CString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::view::Piece;

/// The working folder's path for a program.
pub(super) const WORKING_FOLDER: &str = "/sandbox";

/// The helper's own space goes over a folder that every system has and no program needs.
const SCRATCH: &str = "/sys";

/// Mounts what all views share, and returns the working folder.
pub(super) fn prepare() -> Result<PathBuf> {
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).context("making mounts private")?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    // Only processes are shown, and of those only a program's own.
    mount::mount(
        "proc",
        "/proc",
        "proc",
        plain | MountFlags::RDONLY,
        c"hidepid=ptraceable,subset=pid",
    )
    .context("mounting /proc")?;
    mount::mount("tmpfs", SCRATCH, "tmpfs", plain, c"mode=755").context("mounting a tmpfs")?;
    let folder = Path::new(SCRATCH).join("work");
    fs::create_dir(&folder)?;
    // Huge pages make large inputs much cheaper to copy, where the kernel has them.
    mount::mount("tmpfs", &folder, "tmpfs", plain, c"mode=700,huge=within_size")
        .or_else(|_| mount::mount("tmpfs", &folder, "tmpfs", plain, c"mode=700"))
        .context("mounting the working folder")?;
    Ok(folder)
}

/// A root folder for programs.
pub(super) struct Root {
    pub path: PathBuf,
}

impl Root {
    /// Read-only `pieces`, `/proc`, and the working folder.
    pub fn build(number: u64, pieces: &[Piece], working_folder: &Path) -> Result<Self> {
        let root = Self { path: Path::new(SCRATCH).join(number.to_string()) };
        fs::create_dir(&root.path)?;
        mount::mount("tmpfs", &root.path, "tmpfs", MountFlags::NOSUID, c"mode=755")?;
        let links = [
            ("/dev/fd", "/proc/self/fd"),
            ("/dev/stdin", "/proc/self/fd/0"),
            ("/dev/stdout", "/proc/self/fd/1"),
            ("/dev/stderr", "/proc/self/fd/2"),
            ("/dev/shm", WORKING_FOLDER),
            ("/tmp", WORKING_FOLDER),
        ];
        for piece in pieces {
            match piece {
                Piece::Tree(path) | Piece::Device(path) => root.bind(path)?,
                Piece::Link(path, target) => symlink(target, root.place_for(path)?)?,
                Piece::Listing(path) => fs::create_dir_all(root.place_for(path)?)?,
            }
        }
        for (path, target) in links {
            // The name is taken if the program itself lies under it.
            _ = symlink(target, root.place_for(path.as_ref())?);
        }
        root.bind("/proc".as_ref())?;
        let inside = root.place_for(WORKING_FOLDER.as_ref())?;
        fs::create_dir_all(&inside)?;
        make_read_only(&root.path)?;
        mount::mount_bind(working_folder, inside).context("mounting the working folder")?;
        Ok(root)
    }

    fn place_for(&self, path: &Path) -> Result<PathBuf> {
        let place = self.path.join(path.strip_prefix("/")?);
        fs::create_dir_all(place.parent().unwrap_or(&self.path))?;
        Ok(place)
    }

    fn bind(&self, source: &Path) -> Result<()> {
        let place = self.place_for(source)?;
        if source.is_dir() { fs::create_dir_all(&place) } else { fs::write(&place, "") }?;
        mount::mount_bind_recursive(source, place)
            .with_context(|| format!("mounting {}", source.display()))
    }

    /// Only needed to make room: all mounts go at once when the helper ends.
    pub fn take_down(self) {
        _ = mount::unmount(&self.path, UnmountFlags::DETACH);
        _ = fs::remove_dir(&self.path);
    }
}

fn make_read_only(path: &Path) -> Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the path and the attributes are valid for the call, and the size is theirs.
    let status = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const attributes,
            size_of_val(&attributes),
        )
    };
    ensure!(status == 0, "making mounts read-only: {}", std::io::Error::last_os_error());
    Ok(())
}
