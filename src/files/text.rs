//! From bytes to text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. All other bytes pass as they are.
pub fn unicode(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// [`unicode`] with LF for every line end.
pub fn unix_text(reader: impl Read) -> impl Read {
    UnixLines::new(unicode(reader))
}

/// Text in whatever encoding it was saved in. Short GBK is ambiguous, so the detector is told
/// where such files mostly come from.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes).0
}

/// [`decode`] for a file's name, which is nearly always ASCII and so need not be examined.
pub fn name_text(bytes: &[u8]) -> String {
    if bytes.is_ascii() { String::from_utf8_lossy(bytes) } else { decode(bytes) }.into_owned()
}

/// The text of a file that a person wrote, with LF for every line end.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes =
        std::fs::read(path).with_context(|| format!("cannot read {}", super::shown(path)))?;
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

const BLOCK: usize = 128 << 10;

/// Turns CRLF into LF as it streams. A lone CR ends a line only in text that has no LF at all in
/// its first block, as old Macs save it; elsewhere it is data.
pub struct UnixLines<R> {
    inner: R,
    /// Converted bytes that did not go out with the read that found them.
    ready: io::Cursor<Vec<u8>>,
    /// A CR at the end of the last block, whose meaning depends on the next byte.
    held_cr: bool,
    lone_cr: Option<u8>,
}

impl<R: Read> UnixLines<R> {
    /// Converts what `inner` yields.
    pub fn new(inner: R) -> Self {
        Self { inner, ready: io::Cursor::default(), held_cr: false, lone_cr: None }
    }

    /// Reads a whole block more, so that the result never depends on how reads were split.
    fn convert(&mut self, start: &[u8]) -> io::Result<()> {
        let mut raw = Vec::with_capacity(start.len() + 1);
        raw.extend(self.held_cr.then_some(b'\r'));
        raw.extend_from_slice(start);
        let more = self.inner.by_ref().take(BLOCK as u64).read_to_end(&mut raw)?;
        let lone_cr = *self.lone_cr.get_or_insert_with(|| {
            let first = memchr::memchr(b'\r', &raw).unwrap_or(0);
            if raw.iter().take(first + BLOCK).any(|&byte| byte == b'\n') { b'\r' } else { b'\n' }
        });
        self.held_cr = more == BLOCK && raw.pop_if(|last| *last == b'\r').is_some();
        let mut kept = 0;
        for index in 0..raw.len() {
            let byte = raw[index];
            let is_crlf = byte == b'\r' && raw.get(index + 1) == Some(&b'\n');
            raw[kept] = if byte == b'\r' { lone_cr } else { byte };
            kept += usize::from(!is_crlf);
        }
        raw.truncate(kept);
        self.ready = io::Cursor::new(raw);
        Ok(())
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ready = self.ready.read(buffer)?;
        if ready > 0 {
            return Ok(ready);
        }
        let count = self.inner.read(buffer)?;
        let fresh = &buffer[..count];
        let first_cr = memchr::memchr(b'\r', fresh);
        if self.lone_cr.is_none() && fresh[..first_cr.unwrap_or(count)].contains(&b'\n') {
            self.lone_cr = Some(b'\r');
        }
        if first_cr.is_none() && !self.held_cr {
            return Ok(count);
        }
        self.convert(fresh)?;
        self.ready.read(buffer)
    }
}
