//! Results as JSON, and back.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::files::{shown, unicode};
use crate::model::Results;

/// Beyond this many case results, indentation would triple a file that nobody reads by eye.
const MOST_INDENTED: usize = 5000;

/// Writes `results`.
pub fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    if results.submissions.iter().map(|submission| submission.cases.len()).sum::<usize>()
        > MOST_INDENTED
    {
        serde_json::to_writer(&mut *out, results)?;
    } else {
        serde_json::to_writer_pretty(&mut *out, results)?;
    }
    writeln!(out)
}

/// Reads a file that this release or an earlier one wrote.
pub fn read(path: &Path) -> Result<Results> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let open = || -> Result<_> {
        let file =
            std::fs::File::open(path).with_context(|| format!("cannot read {}", shown(path)))?;
        Ok(io::BufReader::with_capacity(64 << 10, unicode(file)))
    };
    let results = serde_json::from_reader::<_, Results>(open()?);
    // A later format may not fit at all, and then its version is the thing to name.
    let version = match &results {
        Ok(results) => Some(results.version),
        Err(_) => serde_json::from_reader(open()?).ok().map(|file: Versioned| file.version),
    };
    ensure!(
        version.is_none_or(|version| version == Results::VERSION),
        "{} has format version {}, and this judge reads version {}: use the judge that wrote it, \
         or a later one",
        shown(path),
        version.unwrap_or_default(),
        Results::VERSION
    );
    results.with_context(|| format!("{} is not a results file", shown(path)))
}
