//! Command lines with `{placeholders}`. A file's name always stays one word, and never reaches a
//! shell as code.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use crate::model::Size;

const PLACEHOLDERS: [&str; 12] = [
    "tool", "bin", "flags", "fixes", "hints", "sources", "siblings", "main", "class", "exe", "dir",
    "root",
];

/// What placeholders stand for. One that is a whole word may stand for any number of words.
#[derive(Clone, Default)]
pub(super) struct Values(Vec<(&'static str, Vec<OsString>)>);

impl Values {
    pub fn one(self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.many(name, [value])
    }

    pub fn many<T: Into<OsString>>(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = T>,
    ) -> Self {
        self.0.push((name, values.into_iter().map(Into::into).collect()));
        self
    }

    /// The memory limit, and the shares of it that runtimes are tuned with.
    pub fn memory(self, limit: Size) -> Self {
        let mib = (limit.0 >> 20).max(16);
        let figures = [
            ("memory_kb", (mib << 10).min(1 << 20)),
            ("memory_mb", mib),
            ("stack_mb", mib.min(1000)),
            ("eighth_memory_mb", mib / 8),
            ("half_memory_mb", mib / 2),
            ("most_memory_mb", mib * 3 / 4),
            ("ample_memory_mb", (mib * 2).max(24 << 10)),
        ];
        figures
            .into_iter()
            .fold(self, |values, (name, figure)| values.one(name, figure.to_string()))
    }

    /// The same values, safe to put into a line for the shell.
    pub fn quoted(mut self) -> Result<Self> {
        for word in self.0.iter_mut().flat_map(|(_, words)| words) {
            *word = shlex::try_quote(&word.to_string_lossy())?.into_owned().into();
        }
        Ok(self)
    }

    fn get(&self, name: &str) -> Option<&[OsString]> {
        self.0.iter().rev().find(|(known, _)| *known == name).map(|(_, words)| words.as_slice())
    }

    pub fn fill(&self, line: &str) -> Result<Vec<OsString>> {
        let mut words = Vec::new();
        for word in shlex::split(line)
            .with_context(|| format!("`{line}` has a quote that is not closed"))?
        {
            match word.strip_prefix('{').and_then(|rest| self.get(rest.strip_suffix('}')?)) {
                Some(values) => words.extend_from_slice(values),
                None => words.push(self.fill_word(&word)),
            }
        }
        Ok(words)
    }

    pub fn fill_word(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.get(name)?, rest))) {
                Some((values, rest)) => filled.extend([values.join(" ".as_ref()), rest.into()]),
                None => filled.extend(["{", piece].map(OsString::from)),
            }
        }
        filled
    }
}

/// Refuses a line that cannot be split or that misspells a placeholder.
pub(super) fn check(line: &str) -> Result<()> {
    let known = PLACEHOLDERS
        .into_iter()
        .fold(Values::default().memory(Size(0)), |values, name| values.one(name, ""));
    known.fill(line)?;
    let names = line.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0));
    let mut words = names.filter(|name| {
        !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_')
    });
    if let Some(unknown) = words.find(|name| known.get(name).is_none()) {
        bail!(
            "unknown placeholder {{{unknown}}}: the usual ones are {{tool}}, {{flags}}, \
             {{sources}}, {{main}}, {{exe}} and {{dir}}"
        );
    }
    Ok(())
}
