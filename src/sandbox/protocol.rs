//! Everything that the judge and a helper say to each other.
//!
//! 1. The judge sends [`Setup`]. The helper answers `Result<Ready, String>`, with a handle on the
//!    working folder.
//! 2. The judge sends [`Order::Run`] with the three standard streams. The helper answers
//!    `Result<Usage, String>` once every process of the run is dead. [`Order::Stop`] hastens that.
//! 3. The judge closes its side, or dies. The helper cleans up and sends [`GOODBYE`].

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Limits, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mode {
    /// Namespaces and seccomp, and Landlock too where there is one.
    Namespaces,
    /// Landlock and seccomp alone.
    Base,
    /// Limits only.
    Open,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub mode: Mode,
    pub secrets: Secrets,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ready {
    pub isolation: Isolation,
    /// The working folder's path for the programs.
    pub folder: OsString,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Run { launch: Box<Launch>, limits: Limits, outlets: Outlets },
    Stop,
}

/// The ways out for a program's output that only the helper can measure.
#[derive(Serialize, Deserialize)]
pub(super) struct Outlets {
    /// A file in the working folder.
    pub file: Option<String>,
    /// Whether standard output goes to another program, past the judge.
    pub is_piped: bool,
}

pub(super) const GOODBYE: [u8; 8] = *b"goodbye.";

/// Paths that are cut out of every folder that a program is given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Secrets {
    pub(super) always: Vec<OsString>,
    pub(super) unless_named: Vec<OsString>,
}

impl Secrets {
    /// Hides `path`. Something inside it can still be given by its own name.
    pub fn hide(&mut self, path: &Path) {
        self.always.extend(real(path));
    }

    /// Hides `path`, except from a program that is given that very folder.
    pub fn hide_unless_named(&mut self, path: &Path) {
        self.unless_named.extend(real(path));
    }
}

/// The path without links. One that is yet to be made is resolved as far as it exists.
fn real(path: &Path) -> Option<OsString> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.iter().chain(rest).collect::<PathBuf>().into())
    })
}

/// A command line, and what it needs to see besides the system's programs and libraries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Launch {
    /// The executable's path, then its arguments.
    pub argv: Vec<OsString>,
    /// Environment variables, on top of `HOME`, `TMPDIR`, `LANG` and `PATH`.
    pub env: Vec<(String, String)>,
    /// Folders that go in front of the `PATH`.
    pub path: Vec<OsString>,
    /// Files and folders that it may read and execute.
    pub read: Vec<OsString>,
    /// Folders that it may read, and must be able to list even if a secret lies inside.
    pub searched: Vec<OsString>,
}

/// The protections that hold in a sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Isolation {
    /// Mount, PID, network, IPC and host-name namespaces.
    pub namespaces: bool,
    /// Landlock's ABI version, if it is in use.
    pub landlock: Option<u32>,
    /// The system-call filter.
    pub seccomp: bool,
    /// Programs run under a user id that nothing else has.
    pub own_user: bool,
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let layers = [
            (self.namespaces, "namespaces"),
            (self.landlock.is_some(), "landlock"),
            (self.seccomp, "seccomp"),
        ];
        let held: Vec<_> =
            layers.iter().filter(|(holds, _)| *holds).map(|(_, name)| *name).collect();
        f.write_str(&if held.is_empty() { "none".to_owned() } else { held.join("+") })
    }
}

/// How a program's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// With this exit status.
    Code(i32),
    /// By this signal.
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(signal) => f.write_str(match signal {
                libc::SIGSEGV => "segmentation fault (SIGSEGV): a bad pointer or index",
                libc::SIGABRT => "aborted (SIGABRT): a failed assertion or an uncaught exception",
                libc::SIGFPE => "arithmetic error (SIGFPE), such as division by zero",
                libc::SIGBUS => "bus error (SIGBUS): a bad memory access",
                libc::SIGILL => "illegal instruction (SIGILL)",
                libc::SIGTRAP => "trap (SIGTRAP)",
                libc::SIGPIPE => "broken pipe (SIGPIPE): it wrote where nobody reads",
                libc::SIGKILL => "killed (SIGKILL)",
                libc::SIGTERM => "terminated (SIGTERM)",
                libc::SIGSYS => "forbidden system call (SIGSYS), such as a 32-bit one",
                _ => return write!(f, "ended by signal {signal}"),
            }),
        }
    }
}

/// The limit that a run went over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    /// CPU time.
    Cpu,
    /// Time on the clock.
    Wall,
    /// Resident memory.
    Memory,
    /// Standard output or the output file.
    Output,
    /// Standard error.
    Stderr,
    /// The size or number of files in the working folder.
    Disk,
    /// Processes and threads.
    Processes,
}

/// What a run used, over its whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// How the first process ended.
    pub exit: Exit,
    /// The limit that it went over, if any.
    pub exceeded: Option<Exceeded>,
    /// Whether it was killed, rather than ending by itself.
    pub stopped: bool,
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: Size,
    /// When it ended, on a clock that all helpers share. Its streams close only after this, so
    /// of two programs joined by pipes, the one that reacts to the other ends later.
    pub ended_at: Duration,
}
