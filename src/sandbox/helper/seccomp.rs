//! The system calls that programs may make. Any other fails as if the kernel did not have it.
//!
//! The helper filters itself once and programs inherit that, so the list also has the few calls
//! that the helper needs. Those take capabilities that no program has.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Left out on purpose: sockets, `chmod`, `chown`, `utimes`, xattrs and `truncate`;
/// memory and queues that outlive a process; `ptrace`, io_uring and key rings; and `clone3` and
/// `openat2`, whose arguments a filter cannot see.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_flock,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_linkat, SYS_symlinkat, SYS_mknodat,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_membarrier, SYS_get_mempolicy,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getcpu, SYS_getpriority, SYS_getrusage, SYS_times,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_uname, SYS_sysinfo,
    SYS_getrandom, SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_kill, SYS_tkill,
    SYS_tgkill,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockopt,
    SYS_getsockname, SYS_getpeername,
    SYS_capget, SYS_capset, SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_unlink, SYS_rmdir,
    SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_time,
    SYS_alarm, SYS_pause, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
];

/// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` leaves unnamed.
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_HERE: &[c_long] = &[38, 71, 163, 164, 223];

const FOR_MOUNTS: [c_long; 4] = [SYS_mount, SYS_umount2, SYS_mount_setattr, SYS_chroot];

/// An argument's index, a comparison and a value.
type Test = (u8, SeccompCmpOp, u64);

/// For each call, the alternatives that match; each is a list of tests that must all pass. No
/// alternatives at all match every call.
#[derive(Default)]
struct Calls(Vec<(c_long, Vec<Vec<Test>>)>);

impl Calls {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn when_all(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.0.push((call, vec![tests.into_iter().collect()]));
    }

    fn when_any(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.0.push((call, tests.into_iter().map(|test| vec![test]).collect()));
    }

    fn compile(self, matched: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
        // Every argument that is tested is an `int`, whose upper half the kernel ignores.
        let condition =
            |(index, op, value)| SeccompCondition::new(index, SeccompCmpArgLen::Dword, op, value);
        let rule = |tests: Vec<Test>| {
            SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let mut rules = BTreeMap::new();
        for (call, alternatives) in self.0 {
            rules.insert(call, alternatives.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        let arch = std::env::consts::ARCH.try_into()?;
        Ok(SeccompFilter::new(rules, otherwise, matched, arch)?.try_into()?)
    }
}

fn allowed(has_mounts: bool) -> Calls {
    let mut calls = Calls::default();
    calls.always(HARMLESS);
    calls.always(HARMLESS_HERE);
    calls.always(if has_mounts { &FOR_MOUNTS } else { &[] });
    calls.always(&[SYS_setsid, SYS_setpgid]);

    // Old Landlock lets a file be truncated by opening it for reading.
    let no_blind_truncation = |index| {
        let mask = (O_TRUNC | O_ACCMODE) as u64;
        let writing =
            [O_WRONLY, O_RDWR].map(|mode| (index, MaskedEq(mask), (O_TRUNC | mode) as u64));
        writing.into_iter().chain([(index, MaskedEq(O_TRUNC as u64), 0)])
    };
    calls.when_any(SYS_openat, no_blind_truncation(2));
    // Its other modes take space that a file's size does not show.
    calls.when_all(SYS_fallocate, [(1, Eq, 0)]);
    // Folders stay open to their owner, who has to measure and remove them.
    calls.when_all(SYS_mkdirat, [(2, MaskedEq(0o700), 0o700)]);
    calls.when_all(SYS_umask, [(0, MaskedEq(0o700), 0)]);
    #[cfg(target_arch = "x86_64")]
    {
        calls.when_any(SYS_open, no_blind_truncation(1));
        calls.when_all(SYS_mkdir, [(1, MaskedEq(0o700), 0o700)]);
    }

    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    calls.when_all(SYS_clone, [(0, MaskedEq(namespaces as u64), 0)]);
    for on_itself in [SYS_prlimit64, SYS_sched_setaffinity] {
        calls.when_all(on_itself, [(0, Eq, 0)]);
    }
    // A datagram socket could send to any address without connecting.
    calls.when_any(
        SYS_socketpair,
        [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (1, MaskedEq(0xf), kind as u64)),
    );
    // These would have the kernel signal, or hold up, another process.
    const F_SETOWN_EX: c_int = 15;
    calls.when_all(
        SYS_fcntl,
        [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|command| (1, Ne, command as u64)),
    );
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    calls.when_any(SYS_ioctl, requests.map(|request| (1, Eq, u64::from(request as u32))));
    let options = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_SET_VMA,
        PR_CAPBSET_READ,
        PR_SET_NO_NEW_PRIVS,
        PR_SET_PDEATHSIG,
    ];
    calls.when_any(SYS_prctl, options.map(|option| (0, Eq, option as u64)));
    calls
}

/// Filters the calling process and all that it starts.
///
/// A run stays in one process group, so that one signal ends it however fast it forks: `setsid`
/// and `setpgid` seem to work and do nothing, unless the unused third argument is `password`.
pub(super) fn confine(has_mounts: bool, password: u32) -> Result<()> {
    let mut leaving = Calls::default();
    leaving.always(&[SYS_setsid]);
    leaving.when_all(SYS_setpgid, [(2, Ne, password.into())]);
    let filters = [
        leaving.compile(SeccompAction::Errno(0), SeccompAction::Allow)?,
        allowed(has_mounts).compile(SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?,
    ];
    filters.iter().try_for_each(|filter| seccompiler::apply_filter(filter)).context("seccomp")
}

/// For kernels where nothing else keeps signals inside: a filter that lets a run signal only its
/// first process and its own group.
pub(super) struct OwnSignals {
    program: BpfProgram,
    /// The instructions that hold the process id, and the sign that it has there.
    blanks: Vec<(usize, i32)>,
}

impl OwnSignals {
    pub fn new() -> Result<Self> {
        const BLANK: i32 = 0x5eed_1234;
        let not = |pid: i32| (0, Ne, u64::from(pid as u32));
        let mut foreign = Calls::default();
        foreign.when_all(SYS_kill, [not(BLANK), not(-BLANK), not(0)]);
        foreign.when_all(SYS_tgkill, [not(BLANK)]);
        foreign.when_all(SYS_tkill, [not(BLANK)]);
        let program = foreign.compile(SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)?;
        let operands = program.iter().map(|instruction| instruction.k as i32).enumerate();
        let blanks = operands.filter(|(_, operand)| [BLANK, -BLANK].contains(operand));
        Ok(Self {
            blanks: blanks.map(|(index, operand)| (index, operand.signum())).collect(),
            program,
        })
    }

    /// Filters the calling process. It allocates nothing.
    pub fn apply(&mut self) -> Result<(), seccompiler::Error> {
        let pid = rustix::process::getpid().as_raw_pid();
        for &(index, sign) in &self.blanks {
            self.program[index].k = (pid * sign) as u32;
        }
        seccompiler::apply_filter(&self.program)
    }
}
