//! The helper process: it isolates itself once, then starts and watches one program at a time.

mod identity;
mod mounts;
mod namespaces;
mod rules;
mod seccomp;
mod spawn;
mod view;
mod watch;

use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::channel::Channel;
use super::folder;
use super::protocol::{GOODBYE, Isolation, Launch, Mode, Order, Outlets, Ready, Setup, Usage};
use crate::model::{Limits, Size};
use spawn::Spawner;
use view::Views;

/// Serves the judge on the socket that is standard input, until the judge closes it or dies.
pub fn serve() -> Result<()> {
    spawn::reset_inherited_state()?;
    let socket = std::io::stdin().as_fd().try_clone_to_owned()?;
    let mut channel = Channel::new(socket.into());
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    match Helper::set_up(setup) {
        Ok(mut helper) => _ = helper.obey(&mut channel),
        Err(why) => channel.send(&Err::<Ready, _>(format!("{why:#}")), &[])?,
    }
    Ok(channel.send(&GOODBYE, &[])?)
}

struct Helper {
    isolation: Isolation,
    folder: WorkingFolder,
    /// `None` when programs see everything.
    views: Option<Views>,
    spawner: Spawner,
}

struct WorkingFolder {
    path: PathBuf,
    /// Its path for the programs.
    inside: PathBuf,
}

impl Drop for WorkingFolder {
    fn drop(&mut self) {
        // In a namespace the folder goes with the helper.
        if self.path == self.inside {
            folder::remove(&self.path);
        }
    }
}

impl WorkingFolder {
    fn temporary() -> Result<Self> {
        let parent = temporary_space();
        let made = tempfile::Builder::new()
            .prefix("boxjudge-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(&parent)
            .with_context(|| {
                format!("cannot make a working folder in {} (set TMPDIR)", parent.display())
            })?;
        let path = made.keep().canonicalize()?;
        Ok(Self { inside: path.clone(), path })
    }
}

/// Memory is faster than a disk, but containers have little of it under `/dev/shm`.
fn temporary_space() -> PathBuf {
    let memory = Path::new("/dev/shm");
    let unfit = rustix::fs::StatVfsMountFlags::NOEXEC | rustix::fs::StatVfsMountFlags::RDONLY;
    let is_roomy = rustix::fs::statvfs(memory).is_ok_and(|disk| {
        disk.f_bavail.saturating_mul(disk.f_frsize) > Size::mib(4096).0
            && !disk.f_flag.intersects(unfit)
    });
    let is_writable = rustix::fs::access(memory, rustix::fs::Access::WRITE_OK).is_ok();
    if is_roomy && is_writable && std::env::var_os("TMPDIR").is_none() {
        return memory.to_owned();
    }
    std::env::temp_dir()
}

impl Helper {
    /// The order matters: each step needs a right that a later one gives up.
    fn set_up(Setup { mode, mut secrets }: Setup) -> Result<Self> {
        let isolates = mode != Mode::Open;
        let landlock = rules::abi().filter(|_| isolates);
        ensure!(mode != Mode::Base || landlock.is_some(), "the kernel has no Landlock");
        let namespaces = mode == Mode::Namespaces;
        let own_user_namespace = namespaces && namespaces::enter()?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let own_user = isolates && identity::become_stranger()?;
        let folder = if namespaces {
            WorkingFolder { path: mounts::prepare()?, inside: mounts::WORKING_FOLDER.into() }
        } else {
            WorkingFolder::temporary()?
        };
        let isolation = Isolation { namespaces, landlock, seccomp: isolates, own_user };
        let counts_alone = own_user || (own_user_namespace && namespaces::counts_processes_apart());
        let spawner = Spawner::new(isolation, counts_alone, &folder.inside)?;
        secrets.hide_unless_named(&temporary_space());
        let views = isolates.then(|| Views::new(isolation, secrets, folder.path.clone()));
        let mut helper = Self { isolation, folder, views, spawner };
        if let Some(views) = &mut helper.views {
            seccomp::confine(namespaces, helper.spawner.group_password())?;
            // Finds out now, while there is another mode to try, whether views can be built.
            views.prove()?;
        }
        Ok(helper)
    }

    fn obey(&mut self, channel: &mut Channel) -> Result<()> {
        let handle = std::fs::File::open(&self.folder.path)?;
        let ready = Ready { isolation: self.isolation, folder: self.folder.inside.clone().into() };
        channel.send(&Ok::<_, String>(ready), &[handle.as_fd()])?;
        while let Some((order, streams)) = channel.receive()? {
            // An order to stop may come after the run has ended by itself.
            let Order::Run { launch, limits, outlets } = order else { continue };
            let usage = self.run(&launch, limits, &outlets, &streams, channel);
            drop(streams);
            channel.send(&usage.map_err(|why| format!("{why:#}")), &[])?;
            channel.wait();
        }
        Ok(())
    }

    fn run(
        &mut self,
        launch: &Launch,
        limits: Limits,
        outlets: &Outlets,
        streams: &[OwnedFd],
        channel: &Channel,
    ) -> Result<Usage> {
        let streams = streams.try_into().map_err(|_| anyhow!("too many open files"))?;
        let view = self.views.as_mut().map(|views| views.of(launch)).transpose()?;
        let child = self.spawner.spawn(launch, limits, streams, view)?;
        watch::watch(child, limits, &self.folder.path, outlets, channel.as_fd())
    }
}
