//! A run in progress, from the judge's side: its output as a stream, then its outcome.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec};

use super::protocol::{Exceeded, Exit, Order, Usage};
use super::{Interrupted, Sandbox};
use crate::model::{Limits, Size};

pub(super) const HELPER_DIED: &str = "the sandbox's helper was killed";

const STDERR_KEPT: usize = 4 << 10;
const INTERRUPT_CHECK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
const BRIEF: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
/// A pipe's usual capacity. Output beyond it is worth a larger pipe.
const PIPE_SIZE: u64 = 64 << 10;

/// How a run ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What it used.
    pub usage: Usage,
    /// The end of what it wrote to standard error.
    pub stderr: Vec<u8>,
}

impl Outcome {
    /// Whether it exited with 0 within its limits.
    pub fn is_clean(&self) -> bool {
        self.usage.exceeded.is_none() && self.usage.exit == Exit::Code(0)
    }
}

/// Reading this gives the program's standard output, up to the output limit.
pub struct Running<'a> {
    sandbox: &'a mut Sandbox,
    stdout: Stream,
    stderr: Stream,
    stderr_end: Vec<u8>,
    overflow: Option<Exceeded>,
    end: Option<Result<Usage>>,
}

struct Stream {
    pipe: Option<OwnedFd>,
    count: u64,
    limit: Size,
}

impl Stream {
    /// Reads what is ready, and closes the stream at its end.
    fn read(&mut self, buffer: &mut [u8]) -> usize {
        let Some(pipe) = &self.pipe else { return 0 };
        let count = rustix::io::retry_on_intr(|| rustix::io::read(pipe, &mut *buffer)).unwrap_or(0);
        if self.count < PIPE_SIZE && self.count + count as u64 >= PIPE_SIZE {
            _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
        }
        self.count += count as u64;
        if count == 0 {
            self.pipe = None;
        }
        count
    }
}

impl<'a> Running<'a> {
    pub(super) fn new(
        sandbox: &'a mut Sandbox,
        limits: Limits,
        stdout: Option<OwnedFd>,
        stderr: OwnedFd,
    ) -> Self {
        Self {
            sandbox,
            stdout: Stream { pipe: stdout, count: 0, limit: limits.output },
            stderr: Stream { pipe: Some(stderr), count: 0, limit: limits.stderr },
            stderr_end: Vec::new(),
            overflow: None,
            end: None,
        }
    }

    /// Waits for the end, dropping the output that nobody read. An error is the judge's own.
    pub fn finish(mut self) -> Result<Outcome> {
        if self.stdout.pipe.is_some() || self.stderr.pipe.is_some() || self.end.is_none() {
            let mut unread = vec![0; if self.stdout.pipe.is_some() { 256 << 10 } else { 1 }];
            while self.next_output(&mut unread) > 0 {}
        }
        let mut usage = self.end.take().unwrap_or_else(|| Err(anyhow!(HELPER_DIED)))?;
        self.sandbox.was_brief = self.stdout.count.max(self.stderr.count) < PIPE_SIZE / 2;
        usage.exceeded = self.overflow.or(usage.exceeded);
        Ok(Outcome { usage, stderr: self.stderr_end })
    }

    /// Attends to standard error and the helper until there is output. Returns 0 when all is over.
    fn next_output(&mut self, buffer: &mut [u8]) -> usize {
        loop {
            let [stdout, stderr, helper] = self.wait();
            if helper {
                self.end =
                    Some(match self.sandbox.helper.channel.receive::<Result<Usage, String>>() {
                        Ok(Some((usage, _))) => usage.map_err(|why| anyhow!(why)),
                        _ => Err(anyhow!(HELPER_DIED)),
                    });
            }
            if self.sandbox.interrupt.load(Ordering::Relaxed) {
                self.sandbox.helper.channel.close();
                self.end = Some(Err(Interrupted.into()));
            }
            if matches!(self.end, Some(Err(_)))
                || (self.end.is_some() && !stdout && !stderr && !helper)
            {
                (self.stdout.pipe, self.stderr.pipe) = (None, None);
                return 0;
            }
            if stderr {
                self.read_stderr();
            }
            let count = if stdout { self.stdout.read(buffer) } else { 0 };
            if self.stdout.count > self.stdout.limit.0 {
                self.stop(Exceeded::Output);
            } else if count > 0 {
                return count;
            }
        }
    }

    /// Which of standard output, standard error and the helper have something to read.
    fn wait(&mut self) -> [bool; 3] {
        if std::mem::take(&mut self.sandbox.was_brief) {
            // This run is likely brief too, and waking once at its end costs half as much.
            _ = rustix::event::poll(
                &mut [PollFd::new(&self.sandbox.helper.channel, PollFlags::IN)],
                Some(&BRIEF),
            );
        }
        let helper = self.end.is_none().then(|| self.sandbox.helper.channel.as_fd());
        let sources =
            [&self.stdout.pipe, &self.stderr.pipe].map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        let sources = [sources[0], sources[1], helper];
        let mut polled: Vec<_> =
            sources.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        // After the end every writer is dead, so what is not there now never will be.
        let timeout = if self.end.is_some() { Timespec::default() } else { INTERRUPT_CHECK };
        if !polled.is_empty() {
            _ = rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, Some(&timeout)));
        }
        let mut events = polled.iter().map(PollFd::revents);
        sources
            .map(|source| source.and_then(|_| events.next()).is_some_and(|event| !event.is_empty()))
    }

    fn read_stderr(&mut self) {
        let mut chunk = [0; 16 << 10];
        let count = self.stderr.read(&mut chunk);
        self.stderr_end.extend_from_slice(&chunk[count.saturating_sub(STDERR_KEPT)..count]);
        self.stderr_end.drain(..self.stderr_end.len().saturating_sub(STDERR_KEPT));
        if self.stderr.count > self.stderr.limit.0 {
            self.stop(Exceeded::Stderr);
        }
    }

    fn stop(&mut self, why: Exceeded) {
        if self.overflow.is_none() {
            self.overflow = Some(why);
            // If the helper is gone, its channel says so next.
            _ = self.sandbox.helper.channel.send(&Order::Stop, &[]);
        }
    }
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(if buffer.is_empty() { 0 } else { self.next_output(buffer) })
    }
}
