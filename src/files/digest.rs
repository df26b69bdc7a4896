//! Hashes that stand for content, in caches and in saved results.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

/// The first 128 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

struct Blake(blake3::Hasher);

impl Hasher for Blake {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        Digest::from(&self.0).0 as u64
    }
}

impl From<&blake3::Hasher> for Digest {
    fn from(hasher: &blake3::Hasher) -> Self {
        let mut bytes = [0; 16];
        hasher.finalize_xof().fill(&mut bytes);
        Self(u128::from_be_bytes(bytes))
    }
}

impl Digest {
    /// Of any value.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut hasher = Blake(blake3::Hasher::new());
        value.hash(&mut hasher);
        Self::from(&hasher.0)
    }

    /// Of all that `reader` yields.
    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        Ok(Self::from(&*blake3::Hasher::new().update_reader(reader)?))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self)
    }
}

/// Hashes what passes through it, as [`Digest::of_reader`] would.
pub struct DigestWriter<W>(W, blake3::Hasher);

impl<W: Write> DigestWriter<W> {
    /// Passes all on to `inner`.
    pub fn new(inner: W) -> Self {
        Self(inner, blake3::Hasher::new())
    }

    /// Of all that was written.
    pub fn digest(&self) -> Digest {
        Digest::from(&self.1)
    }
}

impl<W: Write> Write for DigestWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| _ = self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
