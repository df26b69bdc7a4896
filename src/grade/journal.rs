//! Results saved as they come, under keys that stand for all that they depend on.
//!
//! A line is a checksum, a key and a JSON value. A torn or damaged line is passed over, and what
//! it held is simply run again.

use std::collections::{HashMap, HashSet};
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Digest, shown};

/// The saved results in one output folder.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// Where each value from earlier runs is. Values stay on disk until they are asked for.
    places: HashMap<Digest, (u64, usize)>,
    lines: usize,
    used: HashSet<Digest>,
    unsaved: Vec<u8>,
}

/// The key of an intact line, and where its value starts.
fn parse(line: &[u8]) -> Option<(Digest, usize)> {
    let (checksum, rest) = std::str::from_utf8(line).ok()?.split_once(' ')?;
    let (key, value) = rest.split_once(' ')?;
    let key = Digest::try_from(key.to_owned())
        .ok()
        .filter(|_| Digest::of(rest).to_string() == checksum)?;
    Some((key, line.len() - value.len()))
}

impl Journal {
    /// Opens the journal at `path`; if `fresh`, it is emptied.
    pub fn open(path: &Path, fresh: bool) -> Result<Self> {
        let read = || -> io::Result<Self> {
            let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
            if fresh {
                file.set_len(0)?;
            }
            let (mut places, mut offset, mut lines) = (HashMap::new(), 0, 0);
            for line in BufReader::with_capacity(256 << 10, &file).split(b'\n') {
                let line = line?;
                places.extend(
                    parse(&line)
                        .map(|(key, start)| (key, (offset + start as u64, line.len() - start))),
                );
                (offset, lines) = (offset + line.len() as u64 + 1, lines + 1);
            }
            // A line that was cut off must not swallow the next one.
            let unsaved = if offset > file.metadata()?.len() { vec![b'\n'] } else { Vec::new() };
            Ok(Self { path: path.to_owned(), file, places, lines, used: HashSet::new(), unsaved })
        };
        read().with_context(|| format!("cannot open {}", shown(path)))
    }

    /// What an earlier run saved under `key`.
    pub fn get<T: DeserializeOwned>(&mut self, key: Digest) -> Option<T> {
        let &(offset, length) = self.places.get(&key)?;
        let mut value = vec![0; length];
        self.file.read_exact_at(&mut value, offset).ok()?;
        self.used.insert(key);
        serde_json::from_slice(&value).ok()
    }

    /// Notes a value. It is on disk after the next [`Journal::save`].
    pub fn add(&mut self, key: Digest, value: &impl Serialize) {
        let rest = format!("{key} {}", serde_json::to_string(value).unwrap_or_default());
        self.unsaved.extend(format!("{} {rest}\n", Digest::of(rest.as_str())).bytes());
        self.used.insert(key);
        self.lines += 1;
    }

    /// Writes what was added.
    pub fn save(&mut self) -> Result<()> {
        let saved = self.file.write_all(&std::mem::take(&mut self.unsaved));
        saved.with_context(|| {
            format!(
                "cannot save results to {}; once that is mended, the same command carries on",
                shown(&self.path)
            )
        })
    }

    /// Drops the lines that this run did not use, once they are the great majority.
    pub fn tidy(self) -> Result<()> {
        if self.lines <= self.used.len() * 4 + 10_000 {
            return Ok(());
        }
        files::replace(&self.path, |out| {
            for line in BufReader::new(File::open(&self.path)?).split(b'\n') {
                let line = line?;
                if parse(&line).is_some_and(|(key, _)| self.used.contains(&key)) {
                    out.write_all(&[&line[..], b"\n"].concat())?;
                }
            }
            Ok(())
        })
    }
}
