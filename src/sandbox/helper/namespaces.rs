//! Moves the helper into namespaces of its own.

use std::fs;

use anyhow::{Context, Result, bail};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::UnshareFlags;

/// Returns in a new process that is PID 1 of the new namespaces, so that the kernel kills all in
/// them when it dies. The result says whether a user namespace was needed.
pub(super) fn enter() -> Result<bool> {
    let (user, group) = (process::geteuid(), process::getegid());
    let mut flags = UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    flags.set(UnshareFlags::NEWUSER, !user.is_root());
    // SAFETY: only unsharing the file table can invalidate descriptors, and that flag is not set.
    unsafe { rustix::thread::unshare_unsafe(flags) }.context("unshare")?;
    if !user.is_root() {
        fs::write("/proc/self/setgroups", "deny").context("setgroups")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw())).context("uid_map")?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw())).context("gid_map")?;
    }

    // SAFETY: the helper has one thread, so the child inherits no lock that another holds.
    match unsafe { libc::fork() } {
        ..0 => bail!("fork: {}", std::io::Error::last_os_error()),
        0 => {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            Ok(!user.is_root())
        }
        child => {
            _ = rustix::io::retry_on_intr(|| {
                process::waitpid(Pid::from_raw(child), WaitOptions::empty())
            });
            std::process::exit(0)
        }
    }
}

/// Since Linux 5.14 the process limit counts each user namespace by itself.
pub(super) fn counts_processes_apart() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version = release.split(['.', '-']).map_while(|number| number.parse::<u32>().ok());
    version.ge([5, 14])
}
