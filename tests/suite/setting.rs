//! The kinds of machine that the sandbox must hold on, imitated on this one.

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::thread::CapabilitySet;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{JUDGE, Lab, Run};

const NOBODY: u32 = 65534;

/// Makes the C library report an older Landlock.
const OLD_LANDLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>
long syscall(long call, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    long result = real(call, a, b, c, d, e, f);
    return call == SYS_landlock_create_ruleset && (int)c == 1 && result > ABI ? ABI : result;
}
"#;

#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    pub as_nobody: bool,
    pub refuses_namespaces: bool,
    /// The newest Landlock that the kernel seems to have; 0 is none.
    pub landlock: Option<u32>,
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

impl Setting {
    /// As root and as an ordinary user, each with and without namespaces; then on old kernels.
    /// Tests that are not run as root get the ordinary user's half.
    pub fn all() -> Vec<Self> {
        let kernels =
            [(false, None), (true, None), (true, Some(4)), (true, Some(1)), (false, Some(0))];
        let users = if is_root() { &[false, true][..] } else { &[false] };
        let all = users.iter().flat_map(|&as_nobody| {
            kernels.map(|(refuses_namespaces, landlock)| Self {
                as_nobody,
                refuses_namespaces,
                landlock,
            })
        });
        let has_namespaces = Lab::sums(1).judge("run true --json -").stdout.contains("namespaces");
        all.filter(|setting| has_namespaces || setting.landlock != Some(0)).collect()
    }

    /// Those on this machine's own kernel.
    pub fn main_ones() -> Vec<Self> {
        Self::all().into_iter().filter(|setting| setting.landlock.is_none()).collect()
    }

    pub fn command(self, lab: &Lab, arguments: &str) -> Command {
        let mut command = lab.command(arguments);
        if self.as_nobody {
            // The build folder and the toolchains may be under a private home.
            let copy = lab.path(".judge-copy");
            if !copy.exists() && std::fs::hard_link(JUDGE, &copy).is_err() {
                Run::of(Command::new("cp").arg(JUDGE).arg(&copy)).exits(0);
            }
            command = lab.command_of(&copy, arguments);
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/local/bin:/usr/bin:/bin");
            command.env("HOME", lab.path(".home")).env("XDG_CACHE_HOME", lab.path(".cache"));
        }
        if let Some(abi @ 1..) = self.landlock {
            let library = format!(".landlock-{abi}.so");
            if !lab.path(&library).exists() {
                lab.write(".landlock.c", OLD_LANDLOCK);
                Run::of(&mut lab.command_of(
                    "gcc".as_ref(),
                    &format!("-shared -fPIC -DABI={abi} .landlock.c -o {library}"),
                ))
                .exits(0);
            }
            command.env("LD_PRELOAD", lab.path(&library));
        }
        let refused = [
            (self.refuses_namespaces, libc::SYS_unshare),
            (self.landlock == Some(0), libc::SYS_landlock_create_ruleset),
        ];
        let rules = refused
            .into_iter()
            .filter(|&(is_refused, _)| is_refused)
            .map(|(_, call)| (call, Vec::new()));
        let filter = SeccompFilter::new(
            rules.collect(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EPERM as u32),
            std::env::consts::ARCH.try_into().unwrap(),
        );
        let filter: BpfProgram = filter.unwrap().try_into().unwrap();
        let confine = move || {
            // Root in a default Docker container has none of these.
            for capability in [
                CapabilitySet::SYS_ADMIN,
                CapabilitySet::SYS_PTRACE,
                CapabilitySet::SYS_RESOURCE,
                CapabilitySet::DAC_READ_SEARCH,
            ] {
                if self.refuses_namespaces {
                    _ = rustix::thread::remove_capability_from_bounding_set(capability);
                }
            }
            seccompiler::apply_filter(&filter).map_err(|_| std::io::ErrorKind::Other.into())
        };
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(confine) };
        command
    }

    pub fn judge(self, lab: &Lab, arguments: &str) -> Run {
        Run::of(&mut self.command(lab, arguments))
    }
}
