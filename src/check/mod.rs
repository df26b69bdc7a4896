//! Deciding whether an output is right, and saying how it is not.

mod compare;
mod cursor;
mod diff;
mod hint;
pub mod protocol;

use std::io::{self, Read};

use crate::files::{UnixLines, unicode};
use crate::model::DiffLine;
use crate::problem::Comparison;

/// What a comparer or a checker made of an output.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// It is right.
    Right,
    /// It earns this share of the case, for this reason.
    Partly(f64, String),
    /// It is wrong, for this reason and at these lines.
    Wrong(String, Vec<DiffLine>),
    /// There is no expected output. This is the start of what was printed.
    Unknown(String),
    /// The checker failed, in this way.
    Failed(String),
}

/// Compares two streams in one pass, in memory that does not grow with them.
pub fn compare(rule: Comparison, expected: impl Read, got: impl Read) -> io::Result<Finding> {
    let (mut expected, mut got) = (unicode(expected), got);
    let mismatch = match rule {
        Comparison::Exact => compare::first_mismatch(rule, &mut expected, &mut got),
        _ => compare::first_mismatch(rule, &mut UnixLines::new(expected), &mut UnixLines::new(got)),
    };
    Ok(match mismatch? {
        Some(mismatch) => {
            Finding::Wrong(hint::explain(rule, &mismatch), diff::lines(rule, &mismatch))
        }
        None => Finding::Right,
    })
}
