//! What `/proc` says about processes. A process may vanish at any moment, so all is optional.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, Signal};

use crate::model::Size;

pub(super) struct Stat {
    pub threads: u32,
    pub resident: Size,
    /// Its own time, in clock ticks' precision.
    pub cpu: Duration,
    /// The time of the children that it has waited for.
    pub children_cpu: Duration,
    pub is_zombie: bool,
}

fn read(pid: Pid, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{}/{file}", pid.as_raw_pid())).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub(super) fn stat(pid: Pid) -> Option<Stat> {
    let text = read(pid, "stat")?;
    // The name in brackets is the program's to choose, so fields count from its end.
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
    let time =
        |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Some(Stat {
        threads: number(20)? as u32,
        resident: Size(number(24)? * rustix::param::page_size() as u64),
        cpu: time(number(14)? + number(15)?),
        children_cpu: time(number(16)? + number(17)?),
        is_zombie: fields[0] == "Z",
    })
}

pub(super) fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    numbered(&format!("/proc/{}/task", pid.as_raw_pid()))
}

pub(super) fn children(pid: Pid) -> Vec<Pid> {
    let lists = threads(pid)
        .filter_map(|thread| read(pid, &format!("task/{}/children", thread.as_raw_pid())));
    let lists = lists.collect::<String>();
    lists.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// The CPU time of all its threads, exact to the last scheduler tick.
pub(super) fn exact_cpu(pid: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: both calls only write to the variables that they are given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Resident memory in which a page that several processes share counts once in all.
pub(super) fn proportional_memory(pid: Pid) -> Option<Size> {
    size_in(pid, "smaps_rollup", "Pss:")
}

/// The most resident memory that it has had.
pub(super) fn peak_memory(pid: Pid) -> Option<Size> {
    size_in(pid, "status", "VmHWM:")
}

fn size_in(pid: Pid, file: &str, label: &str) -> Option<Size> {
    figure_in(pid, file, label).map(Size::kib)
}

/// All that it has written, to wherever.
pub(super) fn bytes_written(pid: Pid) -> Option<u64> {
    figure_in(pid, "io", "wchar:")
}

fn figure_in(pid: Pid, file: &str, label: &str) -> Option<u64> {
    let text = read(pid, file)?;
    let figure = text.lines().find_map(|line| line.strip_prefix(label))?;
    figure.split_whitespace().next()?.parse().ok()
}

/// How long a thread has been ready to run with no core free for it.
pub(super) fn time_queued(thread: Pid) -> Option<Duration> {
    Some(Duration::from_nanos(read(thread, "schedstat")?.split(' ').nth(1)?.parse().ok()?))
}

/// The inode and size of each file that it holds open after deleting it.
pub(super) fn deleted_files(pid: Pid) -> impl Iterator<Item = (u64, u64)> {
    let open =
        fs::read_dir(format!("/proc/{}/fd", pid.as_raw_pid())).into_iter().flatten().flatten();
    open.filter_map(|entry| fs::metadata(entry.path()).ok())
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| (file.ino(), file.len()))
}

/// Kills what a dead helper left behind. `leader` must be the caller's child and not yet reaped:
/// then only its descendants can be in a session of that number.
pub(super) fn kill_session(leader: Pid) {
    let is_member = |pid: Pid| {
        // Kernel threads are in session 0, which `rustix` cannot express.
        // SAFETY: `getsid` takes a number and touches no memory.
        pid != leader && unsafe { libc::getsid(pid.as_raw_pid()) } == leader.as_raw_pid()
    };
    for _ in 0..1000 {
        let alive = numbered("/proc").filter(|&pid| is_member(pid));
        let alive: Vec<_> =
            alive.filter(|&pid| stat(pid).is_some_and(|stat| !stat.is_zombie)).collect();
        if alive.is_empty() {
            return;
        }
        for pid in alive {
            // The handle pins the process, so a reused number is never hit.
            if let Ok(handle) = rustix::process::pidfd_open(pid, PidfdFlags::empty())
                && is_member(pid)
            {
                _ = rustix::process::pidfd_send_signal(handle, Signal::KILL);
            }
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
