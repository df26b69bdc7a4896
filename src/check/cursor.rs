//! A place in a stream, with a little of what came before it.

use std::io::{self, Read};

/// How much is kept before the cursor, for a diff's context.
const BEHIND: usize = 2 << 10;
/// How much is read past a difference. A hint that says "only" needs to see the end.
const AHEAD: usize = 2 << 20;
const FIRST_BUFFER: usize = 4 << 10;
const FULL_BUFFER: usize = 256 << 10;

pub(super) struct Cursor<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    has_ended: bool,
    lines_dropped: u64,
    bytes_dropped: u64,
}

/// The text around a difference.
pub(super) struct Window {
    pub bytes: Vec<u8>,
    /// Where in `bytes` the difference is.
    pub at: usize,
    /// The number of that line, from 1.
    pub line: u64,
    pub has_start: bool,
    pub has_end: bool,
}

impl Window {
    pub fn before(&self) -> &[u8] {
        &self.bytes[..self.at]
    }

    pub fn after(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    /// Where the line of the difference starts, if that is in sight.
    pub fn line_start(&self) -> Option<usize> {
        memchr::memrchr(b'\n', self.before()).map(|end| end + 1).or(self.has_start.then_some(0))
    }
}

pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

impl<'a> Cursor<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self {
            reader,
            buffer: vec![0; FIRST_BUFFER],
            at: 0,
            end: 0,
            has_ended: false,
            lines_dropped: 0,
            bytes_dropped: 0,
        }
    }

    /// What is ahead: at least `wanted` bytes, unless the stream ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.at < wanted && !self.has_ended {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.at..self.end])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        let dropped = self.at.saturating_sub(BEHIND);
        self.lines_dropped += count_lines(&self.buffer[..dropped]);
        self.bytes_dropped += dropped as u64;
        self.buffer.copy_within(dropped..self.end, 0);
        (self.at, self.end) = (self.at - dropped, self.end - dropped);
        while self.end - self.at < wanted && !self.has_ended {
            // Small cases are the common ones, so the buffer starts small.
            if self.end == self.buffer.len() || (dropped > 0 && self.buffer.len() < FULL_BUFFER) {
                self.buffer.resize(self.buffer.len() * 4, 0);
            }
            let count = self.reader.read(&mut self.buffer[self.end..])?;
            self.end += count;
            self.has_ended = count == 0;
        }
        Ok(())
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    /// Moves past the bytes that `is_skipped` takes, and returns the next one.
    #[inline]
    pub fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.ahead(1)?.first() {
                Some(&byte) if is_skipped(byte) => self.at += 1,
                next => return Ok(next.copied()),
            }
        }
    }

    pub fn into_window(mut self) -> io::Result<Window> {
        self.ahead(AHEAD)?;
        self.buffer.truncate(self.end);
        Ok(Window {
            line: self.lines_dropped + count_lines(&self.buffer[..self.at]) + 1,
            at: self.at,
            has_start: self.bytes_dropped == 0,
            has_end: self.has_ended,
            bytes: self.buffer,
        })
    }
}
