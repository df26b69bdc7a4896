//! Starts a program: `vfork`, the last steps of confinement, `exec`.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::rules::SCOPED_SIGNALS;
use super::seccomp::OwnSignals;
use super::view::View;
use crate::model::{Limits, Size};
use crate::sandbox::protocol::{Isolation, Launch};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const OPEN_FILES: u64 = 256;
/// So that endless recursion meets the memory limit before the end of the stack.
const STACK_MARGIN: Size = Size::mib(16);
/// The kernel's process limit lies above the real one, so that a run can be seen to pass that.
const PROCESS_MARGIN: u64 = 16;
/// Where the kernel counts all of a user's processes together, one run must not use up the rest.
const SHARED_PROCESS_MARGIN: u64 = 1024;

/// A started program, which leads its own process group.
pub(super) struct Child {
    pub pid: Pid,
    /// Readable once it has ended.
    pub handle: OwnedFd,
    pub started: Instant,
}

pub(super) struct Spawner {
    isolation: Isolation,
    counts_alone: bool,
    folder: CString,
    environment: BTreeMap<OsString, OsString>,
    own_signals: Option<OwnSignals>,
    group_password: u32,
    stack: Box<[std::mem::MaybeUninit<u128>]>,
}

fn c_string(text: impl AsRef<OsStr>) -> Result<CString> {
    CString::new(text.as_ref().as_bytes()).context("the command holds a NUL character")
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

impl Spawner {
    /// `counts_alone` says that the kernel counts this helper's processes apart from all others.
    pub fn new(isolation: Isolation, counts_alone: bool, folder: &Path) -> Result<Self> {
        let mut environment = BTreeMap::new();
        if isolation.seccomp {
            environment
                .extend([("HOME".into(), folder.into()), ("PATH".into(), SYSTEM_PATH.into())]);
        } else {
            environment.extend(std::env::vars_os());
        }
        environment.extend(
            [
                ("TMPDIR", folder.as_os_str()),
                ("PWD", folder.as_os_str()),
                ("LANG", "C.UTF-8".as_ref()),
            ]
            .map(|(name, value)| (name.into(), value.into())),
        );
        let signals_leak =
            !isolation.namespaces && isolation.landlock.is_some_and(|abi| abi < SCOPED_SIGNALS);
        Ok(Self {
            isolation,
            counts_alone,
            folder: c_string(folder)?,
            environment,
            own_signals: signals_leak.then(OwnSignals::new).transpose()?,
            group_password: fastrand::u32(1..),
            stack: Box::new_uninit_slice(8 << 10),
        })
    }

    pub fn group_password(&self) -> u32 {
        self.group_password
    }

    pub fn spawn(
        &mut self,
        launch: &Launch,
        limits: Limits,
        streams: &[OwnedFd; 3],
        view: Option<&View>,
    ) -> Result<Child> {
        let arguments = launch.argv.iter().map(c_string).collect::<Result<Vec<_>>>()?;
        let executable = Path::new(launch.argv.first().context("the command is empty")?);
        let environment = self.environment_of(launch)?;
        let root = view
            .and_then(|view| view.root.as_ref())
            .map(|root| c_string(&root.path))
            .transpose()?;
        let mut plan = Plan {
            limits: self.kernel_limits(limits),
            arguments: pointers(&arguments),
            environment: pointers(&environment),
            streams,
            root: root.as_deref(),
            folder: &self.folder,
            ruleset: view.and_then(|view| view.ruleset.as_ref()).map(std::os::fd::AsFd::as_fd),
            drops_capabilities: self.isolation.seccomp && !self.isolation.own_user,
            own_signals: self.own_signals.as_mut(),
            group_password: self.group_password,
            failure: None,
        };
        let mut patience = 200;
        loop {
            let started = Instant::now();
            let top = self.stack.as_mut_ptr_range().end;
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
            let mut handle: c_int = -1;
            // SAFETY: the helper has one thread and sleeps until the child has called `exec` or
            // ended, so the child has the plan and this stack to itself.
            let pid = unsafe {
                libc::clone(begin, top.cast(), flags, (&raw mut plan).cast(), &raw mut handle)
            };
            let pid = Pid::from_raw(pid.max(0))
                .ok_or_else(io::Error::last_os_error)
                .context("cannot start a process")?;
            ensure!(handle >= 0, "the judge needs Linux 5.3 or later");
            // SAFETY: the kernel has just opened this descriptor for us.
            let handle = unsafe { OwnedFd::from_raw_fd(handle) };
            let Some((step, error)) = plan.failure.take() else {
                return Ok(Child { pid, handle, started });
            };
            process::waitpid(Some(pid), WaitOptions::empty())?;
            // A process that another thread forked may hold a fresh executable open for a moment.
            if error.raw_os_error() != Some(libc::ETXTBSY) || patience == 0 {
                bail!("cannot start {}: {step}: {error}", executable.display());
            }
            std::thread::sleep(Duration::from_millis(5));
            patience -= 1;
        }
    }

    fn environment_of(&self, launch: &Launch) -> Result<Vec<CString>> {
        let mut variables = self.environment.clone();
        if !launch.path.is_empty() {
            let mut folders = launch.path.clone();
            folders.extend(variables.remove(OsStr::new("PATH")));
            variables.insert("PATH".into(), folders.join(OsStr::new(":")));
        }
        variables.extend(launch.env.iter().map(|(name, value)| (name.into(), value.into())));
        variables
            .into_iter()
            .map(|(name, value)| c_string([name, value].join(OsStr::new("="))))
            .collect()
    }

    /// Backstops: the watcher enforces the real limits. No limit is put on address space, which
    /// Java reserves by the gigabyte and which would turn MLE into a crash.
    fn kernel_limits(&self, limits: Limits) -> [(Resource, Rlimit); 6] {
        let processes = u64::from(limits.processes)
            + match self.counts_alone {
                true => PROCESS_MARGIN,
                false => u64::from(rustix::system::sysinfo().procs) + SHARED_PROCESS_MARGIN,
            };
        [
            (Resource::Stack, limits.memory.0 + STACK_MARGIN.0),
            (Resource::Cpu, limits.cpu.as_secs() * 2 + 3),
            (Resource::Fsize, limits.disk.0.max(limits.output.0) + 1),
            (Resource::Nproc, processes),
            (Resource::Nofile, OPEN_FILES),
            // One byte, unlike none, also keeps crash reporters from being called.
            (Resource::Core, 1),
        ]
        .map(|(resource, wanted)| {
            let ceiling = process::getrlimit(resource).maximum;
            let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
            // Programs often raise their stack limit, and some fail if they may not.
            (
                resource,
                Rlimit {
                    current,
                    maximum: if resource == Resource::Stack { ceiling } else { current },
                },
            )
        })
    }
}

/// All that the child needs, made beforehand: it shares the helper's heap and must not touch it.
struct Plan<'a> {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: &'a [OwnedFd; 3],
    limits: [(Resource, Rlimit); 6],
    root: Option<&'a CStr>,
    folder: &'a CStr,
    ruleset: Option<BorrowedFd<'a>>,
    drops_capabilities: bool,
    own_signals: Option<&'a mut OwnSignals>,
    group_password: u32,
    failure: Option<Failure>,
}

/// The step that failed, and why.
type Failure = (&'static str, io::Error);

fn step<T>(name: &'static str, result: rustix::io::Result<T>) -> Result<T, Failure> {
    result.map_err(|error| (name, error.into()))
}

fn raw_step(name: &'static str, status: libc::c_long) -> Result<(), Failure> {
    if status < 0 { Err((name, io::Error::last_os_error())) } else { Ok(()) }
}

extern "C" fn begin(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its plan and does not run until this process is done with it.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    plan.failure = plan.carry_out().err();
    127
}

impl Plan<'_> {
    fn carry_out(&mut self) -> Result<(), Failure> {
        // SAFETY: the call takes only numbers.
        raw_step("setpgid", unsafe {
            libc::syscall(libc::SYS_setpgid, 0, 0, self.group_password)
        })?;
        step("prctl", process::set_parent_process_death_signal(Some(Signal::KILL)))?;
        step("stdin", rustix::stdio::dup2_stdin(&self.streams[0]))?;
        step("stdout", rustix::stdio::dup2_stdout(&self.streams[1]))?;
        step("stderr", rustix::stdio::dup2_stderr(&self.streams[2]))?;
        if let Some(root) = self.root {
            step("chroot", process::chroot(root))?;
        }
        step("chdir", process::chdir(self.folder))?;
        if let Some(ruleset) = self.ruleset {
            if self.root.is_none() {
                allow_own_proc(ruleset)?;
            }
            // SAFETY: the call takes only numbers.
            raw_step("landlock", unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        for (resource, limit) in self.limits {
            step("setrlimit", process::setrlimit(resource, limit))?;
        }
        if self.drops_capabilities {
            let none = CapabilitySet::empty();
            let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
            step("capset", rustix::thread::set_capabilities(None, sets))?;
        }
        if let Some(filter) = &mut self.own_signals {
            filter.apply().map_err(|_| ("seccomp", io::Error::last_os_error()))?;
        }
        block_signals(&[]);
        // SAFETY: both lists end in a null pointer, and their strings outlive the call.
        let status = unsafe {
            libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr())
        };
        raw_step("exec", status.into())
    }
}

/// Sanitizers and some runtimes read `/proc/self`, and the rest of `/proc` must stay closed.
fn allow_own_proc(ruleset: BorrowedFd) -> Result<(), Failure> {
    #[repr(C, packed)]
    struct PathBeneath {
        access: u64,
        folder: c_int,
    }
    const PATH_BENEATH: c_int = 1;
    let folder = step(
        "/proc/self",
        rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()),
    )?;
    let access = (landlock::AccessFs::ReadFile | landlock::AccessFs::ReadDir).bits();
    let rule = PathBeneath { access, folder: folder.as_raw_fd() };
    // SAFETY: the rule has the kernel's layout and lives through the call.
    let status = unsafe {
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset.as_raw_fd(),
            PATH_BENEATH,
            &raw const rule,
            0,
        )
    };
    raw_step("landlock rule", status)
}

fn block_signals(signals: &[c_int]) {
    // SAFETY: all zeros are an empty set, and the calls only use the set that they are given.
    unsafe {
        let mut set = std::mem::zeroed();
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

/// Sheds what the helper inherited and programs must not: the terminal, open files and ignored
/// signals. The helper ends when the judge does, so it does not heed requests to end before it
/// has cleaned up.
pub(super) fn reset_inherited_state() -> Result<()> {
    process::setsid()?;
    process::umask(Mode::from_raw_mode(0o022));
    block_signals(&[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGPIPE]);
    for signal in 1..32 {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    let open = std::fs::read_dir("/proc/self/fd").context("/proc is not mounted")?;
    let open: Vec<c_int> =
        open.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    ensure!(open.contains(&0), "the helper has no channel");
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}
