//! The verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What became of a case, or of a whole submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Exit 0 within the limits, and the output matches.
    Ac,
    /// A checker gave part of the marks.
    Pc,
    /// The output differs.
    Wa,
    /// Over the CPU or the wall limit.
    Tle,
    /// Over the memory limit.
    Mle,
    /// Over the limit on output, standard error or disk.
    Ole,
    /// A signal, a non-zero exit, or too many processes.
    Re,
    /// It did not build.
    Ce,
    /// Nothing that can be built was handed in.
    Missing,
    /// The case has no expected output.
    New,
    /// The judge's side failed.
    Je,
}

impl Verdict {
    /// The short name in tables and in JSON.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// The name in words.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Ac => ("AC", "accepted"),
            Self::Pc => ("PC", "partly correct"),
            Self::Wa => ("WA", "wrong answer"),
            Self::Tle => ("TLE", "time limit exceeded"),
            Self::Mle => ("MLE", "memory limit exceeded"),
            Self::Ole => ("OLE", "output limit exceeded"),
            Self::Re => ("RE", "runtime error"),
            Self::Ce => ("CE", "compile error"),
            Self::Missing => ("MISSING", "nothing to build"),
            Self::New => ("NEW", "no expected output"),
            Self::Je => ("JE", "judge error"),
        }
    }

    /// Whether the set-up is at fault rather than the solver, so that no mark can be given.
    pub fn blames_setup(self) -> bool {
        matches!(self, Self::New | Self::Je)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.code())
    }
}
