//! Watches a process tree until it ends or passes a limit, then kills all of it.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use walkdir::WalkDir;

use super::spawn::Child;
use crate::model::{Limits, Size};
use crate::sandbox::proc;
use crate::sandbox::protocol::{Exceeded, Exit, Outlets, Usage};

const INTERVAL: Duration = Duration::from_millis(10);
/// The kernel counts pages in batches, so two readings of one peak can differ by this.
const PEAK_SLACK: Size = Size::kib(512);
const MOST_FILES: usize = 10_000;
/// Waiting for a core is not the program's fault, but even that must end: after this many limits.
const MOST_WALL_LIMITS: u32 = 10;

/// A message or the end of the stream on `orders` stops the run.
pub(super) fn watch(
    child: Child,
    limits: Limits,
    folder: &Path,
    outlets: &Outlets,
    orders: BorrowedFd,
) -> Result<Usage> {
    let mut tree = Tree::new(&child, limits);
    let disk = Disk { folder, output_file: outlets.file.as_deref(), limits };
    let (mut exceeded, mut stopped) = (None, true);
    while exceeded.is_none() {
        let pause = Timespec::try_from(tree.pause())?;
        let mut sources =
            [child.handle.as_fd(), orders].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        _ = rustix::event::poll(&mut sources, Some(&pause));
        let [has_ended, is_ordered] = sources.map(|source| !source.revents().is_empty());
        if has_ended || is_ordered {
            stopped = !has_ended;
            break;
        }
        exceeded = tree
            .sample()
            .or_else(|| disk.exceeded(&tree.members))
            .or_else(|| (outlets.is_piped && tree.floods()).then_some(Exceeded::Output));
    }
    let wall = child.started.elapsed();
    let ended_at = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic).try_into()?;
    let exit = tree.kill().context("the program's exit status was lost")?;

    let (cpu, memory) = (tree.cpu.max(tree.reaped_cpu), tree.memory);
    // The final figures are exact, and catch what happened between two samples.
    let exceeded = exceeded
        .or((memory > limits.memory).then_some(Exceeded::Memory))
        .or_else(|| disk.could_fill_in(cpu).then(|| disk.exceeded(&[])).flatten())
        .or((cpu > limits.cpu).then_some(Exceeded::Cpu));
    Ok(Usage { exit, exceeded, stopped, cpu, wall, memory, ended_at })
}

struct Tree<'a> {
    child: &'a Child,
    limits: Limits,
    members: Vec<Pid>,
    /// The last reading of each process ever seen. A parent that ignores its children's deaths
    /// makes the kernel forget their time.
    own_cpu: HashMap<Pid, Duration>,
    reaped_cpu: Duration,
    cpu: Duration,
    time_measuring: Duration,
    last_memory: Size,
    memory: Size,
}

impl<'a> Tree<'a> {
    fn new(child: &'a Child, limits: Limits) -> Self {
        Self {
            child,
            limits,
            members: Vec::new(),
            own_cpu: HashMap::new(),
            reaped_cpu: Duration::ZERO,
            cpu: Duration::ZERO,
            time_measuring: Duration::ZERO,
            last_memory: Size(0),
            memory: Size(0),
        }
    }

    /// Samples come faster as the CPU limit nears, and slower where memory would take long to fill.
    fn pause(&self) -> Duration {
        let longest = INTERVAL * (self.limits.memory.0 / Size::mib(512).0).clamp(1, 4) as u32;
        self.limits.cpu.saturating_sub(self.cpu).clamp(Duration::from_millis(1), longest)
    }

    fn sample(&mut self) -> Option<Exceeded> {
        let mut pending = proc::children(process::getpid());
        pending.retain(|&orphan| {
            orphan != self.child.pid
                && !matches!(self.reap(orphan.as_raw_pid(), libc::WNOHANG), Reaped::One(..))
        });
        pending.push(self.child.pid);
        self.members.clear();
        let (mut tasks, mut cpu, mut resident) = (0, self.reaped_cpu, Size(0));
        while let Some(pid) = pending.pop() {
            let Some(stat) = proc::stat(pid) else { continue };
            tasks += stat.threads;
            if tasks > self.limits.processes {
                return Some(Exceeded::Processes);
            }
            let own = proc::exact_cpu(pid).unwrap_or(stat.cpu);
            self.own_cpu.insert(pid, own);
            cpu += own + stat.children_cpu;
            // A first thread that has ended shows no memory, though the others use it.
            let living = if stat.is_zombie { proc::threads(pid).last() } else { None };
            resident.0 += living.and_then(proc::stat).map_or(stat.resident, |stat| stat.resident).0;
            self.members.push(living.unwrap_or(pid));
            pending.extend(proc::children(pid));
        }
        self.cpu = self.cpu.max(cpu).max(self.own_cpu.values().sum());
        self.note_memory(resident);

        if self.memory > self.limits.memory {
            Some(Exceeded::Memory)
        } else if self.cpu > self.limits.cpu {
            Some(Exceeded::Cpu)
        } else {
            self.is_past_wall_limit().then_some(Exceeded::Wall)
        }
    }

    fn note_memory(&mut self, resident: Size) {
        if self.members.len() <= 1 || resident <= self.memory {
            (self.memory, self.last_memory) = (self.memory.max(resident), Size(0));
            return;
        }
        // The exact figure is dear, so below the limit it gets only a small share of the time.
        let started = Instant::now();
        if resident <= self.limits.memory
            && self.time_measuring > self.child.started.elapsed() / 100
        {
            return;
        }
        // Pages shared after `fork` count once. A child between `vfork` and `exec` still doubles
        // its parent for an instant, so a figure must be seen twice.
        let shares = self.members.iter().filter_map(|&pid| proc::proportional_memory(pid));
        let now = Size(shares.map(|share| share.0).sum());
        self.memory = self.memory.max(now.min(self.last_memory));
        self.last_memory = now;
        self.time_measuring += started.elapsed();
    }

    /// The kernel counts all writing together, so both streams' limits are allowed for.
    fn floods(&self) -> bool {
        let written: u64 = self.members.iter().filter_map(|&pid| proc::bytes_written(pid)).sum();
        written > self.limits.output.0.saturating_add(self.limits.stderr.0)
    }

    fn is_past_wall_limit(&self) -> bool {
        let elapsed = self.child.started.elapsed();
        elapsed > self.limits.wall && {
            let threads = self.members.iter().flat_map(|&pid| proc::threads(pid));
            let queued = threads.filter_map(proc::time_queued).max().unwrap_or_default();
            elapsed > (self.limits.wall + queued).min(self.limits.wall * MOST_WALL_LIMITS)
        }
    }

    /// Kills and reaps every process, and returns how the first one ended.
    fn kill(&mut self) -> Option<Exit> {
        // The leader is not reaped yet, so this number is still our group's.
        _ = process::kill_process_group(self.child.pid, Signal::KILL);
        _ = process::kill_process(self.child.pid, Signal::KILL);
        let Reaped::One(exit) = self.reap(self.child.pid.as_raw_pid(), 0) else { return None };
        // Orphans come to the helper. Without a filter they may have left the group.
        let mut patience = 10_000;
        while patience > 0 {
            match self.reap(-1, libc::WNOHANG) {
                Reaped::NoChildren => break,
                Reaped::One(_) => {}
                Reaped::NotYet => {
                    proc::children(process::getpid()).into_iter().for_each(kill_own_child);
                    std::thread::sleep(Duration::from_micros(500));
                    patience -= 1;
                }
            }
        }
        Some(exit)
    }

    fn reap(&mut self, pid: i32, flags: i32) -> Reaped {
        let (mut status, mut usage) = (0, libc::rusage::default());
        // SAFETY: the call only writes to the two variables that it is given.
        match unsafe { libc::wait4(pid, &mut status, flags | libc::__WALL, &mut usage) } {
            0 => return Reaped::NotYet,
            ..0 => return Reaped::NoChildren,
            _ => {}
        }
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        // The kernel starts a program's peak at the helper's own, which must not count against it.
        let peak = Size::kib(usage.ru_maxrss as u64);
        let is_helpers = peak > self.limits.memory
            && proc::peak_memory(process::getpid())
                .is_some_and(|own| peak.0 <= own.0 + PEAK_SLACK.0);
        self.memory = self.memory.max(if is_helpers { self.limits.memory } else { peak });
        Reaped::One(match libc::WIFSIGNALED(status) {
            true => Exit::Signal(libc::WTERMSIG(status)),
            false => Exit::Code(libc::WEXITSTATUS(status)),
        })
    }
}

enum Reaped {
    One(Exit),
    NotYet,
    NoChildren,
}

/// Only a parent can wait for a process, which proves whose it is.
fn kill_own_child(pid: Pid) {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if process::waitid(WaitId::Pid(pid), peek).is_ok() {
        _ = process::kill_process(pid, Signal::KILL);
    }
}

struct Disk<'a> {
    folder: &'a Path,
    output_file: Option<&'a str>,
    limits: Limits,
}

impl Disk<'_> {
    /// No program writes more than this much in each microsecond that it runs.
    const FASTEST: Size = Size::kib(32);

    fn could_fill_in(&self, cpu: Duration) -> bool {
        cpu.as_micros() * u128::from(Self::FASTEST.0)
            > u128::from(self.limits.disk.min(self.limits.output).0)
    }

    fn exceeded(&self, processes: &[Pid]) -> Option<Exceeded> {
        let deleted: HashMap<_, _> =
            processes.iter().flat_map(|&pid| proc::deleted_files(pid)).collect();
        let mut used = deleted.into_values().fold(0, u64::saturating_add);
        for (count, entry) in
            WalkDir::new(self.folder).min_depth(1).into_iter().flatten().enumerate()
        {
            let size =
                entry.metadata().ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
            if size > self.limits.output.0
                && self.output_file.is_some_and(|name| entry.relative_path() == name)
            {
                return Some(Exceeded::Output);
            }
            used = used.saturating_add(size);
            if count >= MOST_FILES {
                return Some(Exceeded::Disk);
            }
        }
        (used > self.limits.disk.0).then_some(Exceeded::Disk)
    }
}
