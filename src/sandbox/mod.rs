//! Runs one program at a time under limits: a request in, an outcome out. It knows no verdicts.
//!
//! A [`Sandbox`] owns a helper, which is this executable started again. The helper isolates itself
//! once and then starts each program with little more than `vfork` and `exec`. Programs must come
//! from a small process anyway, since Linux charges a child with its parent's peak memory.
#![allow(unsafe_code)]

mod channel;
mod folder;
pub mod helper;
mod proc;
mod protocol;
mod running;
mod slot;

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, bail};

use crate::model::{Limits, Size};
use channel::Channel;
pub use folder::Folder;
pub use protocol::{Exceeded, Exit, Isolation, Launch, Secrets, Usage};
use protocol::{Mode, Order, Outlets, Ready, Setup};
pub use running::{Outcome, Running};
pub use slot::Slot;

/// The argument that makes the executable a helper.
pub const HELPER_ARGUMENT: &str = "__sandbox-helper";

/// The user asked the judge to stop.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// What all the sandboxes of one command share.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Whether to isolate programs. Limits hold either way.
    pub isolate: bool,
    /// What no program may see, even inside a folder that it needs.
    pub secrets: Secrets,
    /// Once set, every run ends with [`Interrupted`].
    pub interrupt: Arc<AtomicBool>,
}

impl Policy {
    /// Fails with [`Interrupted`] once the user has asked to stop.
    pub fn check_interrupt(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
    }
}

/// Where a program's standard output goes.
pub enum Output {
    /// To the caller, who reads it from [`Running`].
    Read,
    /// The same, with standard error mixed in.
    Merged,
    /// Into this pipe.
    Pipe(OwnedFd),
}

/// One run to make.
pub struct Request<'a> {
    /// The program.
    pub launch: &'a Launch,
    /// What it may use.
    pub limits: Limits,
    /// Its standard input; `None` is an empty one.
    pub stdin: Option<OwnedFd>,
    /// Its standard output.
    pub stdout: Output,
    /// A file in the working folder that falls under the output limit.
    pub output_file: Option<&'a str>,
}

/// A helper and its private working folder.
pub struct Sandbox {
    helper: Helper,
    folder: Folder,
    isolation: Isolation,
    interrupt: Arc<AtomicBool>,
    /// Whether the last run printed so little that it never had to wait for a reader.
    was_brief: bool,
}

impl Sandbox {
    /// Starts a helper with the strongest isolation that this machine allows.
    pub fn start(policy: &Policy) -> Result<Self> {
        if !policy.isolate {
            return Self::start_in(Mode::Open, policy)?.map_err(|why| anyhow!(why));
        }
        let no_namespaces = match Self::start_in(Mode::Namespaces, policy)? {
            Ok(sandbox) => return Ok(sandbox),
            Err(why) => why,
        };
        Self::start_in(Mode::Base, policy)?.map_err(|no_base| {
            anyhow!(
                "this machine cannot isolate programs\n  with namespaces: {no_namespaces}\n  \
                 without them: {no_base}\nIf you trust the programs, run them with --no-sandbox."
            )
        })
    }

    /// The inner error is the helper's word that this mode is not to be had.
    fn start_in(mode: Mode, policy: &Policy) -> Result<Result<Self, String>> {
        let mut helper = Helper::spawn().context("cannot start the sandbox's helper")?;
        helper.channel.send(&Setup { mode, secrets: policy.secrets.clone() }, &[])?;
        let Some((ready, handles)) = helper.channel.receive::<Result<Ready, String>>()? else {
            return Ok(Err("the helper was killed while it isolated itself".to_owned()));
        };
        let Ready { isolation, folder } = match ready {
            Ok(ready) => ready,
            Err(why) => return Ok(Err(why)),
        };
        let handle = handles.into_iter().next().context("the helper sent no working folder")?;
        helper.litter = (!isolation.namespaces).then(|| PathBuf::from(&folder));
        Ok(Ok(Self {
            folder: Folder::new(handle),
            helper,
            isolation,
            interrupt: policy.interrupt.clone(),
            was_brief: false,
        }))
    }

    /// Which protections hold.
    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// The working folder, as the last run left it.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The working folder, to add to.
    pub fn folder_mut(&mut self) -> &mut Folder {
        &mut self.folder
    }

    /// The working folder, emptied for the next run.
    pub fn fresh_folder(&mut self) -> Result<&mut Folder> {
        self.folder.clear().context("cannot empty the working folder")?;
        Ok(&mut self.folder)
    }

    /// Starts a program in the working folder.
    pub fn spawn(&mut self, request: Request) -> Result<Running<'_>> {
        let Request { launch, limits, stdin, stdout, output_file } = request;
        let stdin = match stdin {
            Some(stdin) => stdin,
            None => std::fs::File::open("/dev/null").context("cannot open /dev/null")?.into(),
        };
        let is_merged = matches!(stdout, Output::Merged);
        let (stdout, stdout_end) = match stdout {
            Output::Pipe(end) => (None, end),
            Output::Read | Output::Merged => pipe().map(|(ours, theirs)| (Some(ours), theirs))?,
        };
        let (stderr, stderr_end) = pipe()?;
        let stderr_end: BorrowedFd =
            if is_merged { stdout_end.as_fd() } else { stderr_end.as_fd() };
        let order = Order::Run {
            launch: Box::new(launch.clone()),
            limits: Limits { disk: Size(limits.disk.0 + self.folder.staged().0), ..limits },
            outlets: Outlets { file: output_file.map(str::to_owned), is_piped: stdout.is_none() },
        };
        if self
            .helper
            .channel
            .send(&order, &[stdin.as_fd(), stdout_end.as_fd(), stderr_end])
            .is_err()
        {
            bail!(running::HELPER_DIED);
        }
        Ok(Running::new(self, limits, stdout, stderr))
    }
}

/// The reading and the writing end of a new pipe.
pub fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC).context("cannot make a pipe")
}

struct Helper {
    process: Child,
    channel: Channel,
    /// The working folder, if it would outlive a helper that is killed.
    litter: Option<PathBuf>,
}

impl Helper {
    fn spawn() -> std::io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        // This name still works after the executable has been replaced on disk.
        let mut command = Command::new("/proc/self/exe");
        std::os::unix::process::CommandExt::arg0(&mut command, "judge");
        command.arg(HELPER_ARGUMENT).stdin(OwnedFd::from(theirs));
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { process, channel: Channel::new(ours), litter: None })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // At the end of its orders the helper kills what runs, cleans up and says goodbye.
        if !self.channel.close_and_wait() {
            // It is not reaped yet, so its number still names its session and no other.
            proc::kill_session(rustix::process::Pid::from_child(&self.process));
            self.litter.iter().for_each(|folder| folder::remove(folder));
        }
        _ = self.process.wait();
    }
}
