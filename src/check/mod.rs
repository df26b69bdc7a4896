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
    Ok(match mismatch?.filter(|mismatch| !is_same_chinese(rule, mismatch)) {
        Some(mismatch) => {
            Finding::Wrong(hint::explain(rule, &mismatch), diff::lines(rule, &mismatch))
        }
        None => Finding::Right,
    })
}

/// Programs print UTF-8, whatever their source was saved in, so an expected output that was saved
/// in GBK would fail them all.
fn is_same_chinese(
    rule: Comparison,
    compare::Mismatch { expected, got }: &compare::Mismatch,
) -> bool {
    let Some((want, have)) = expected.line_start().zip(got.line_start()) else { return false };
    let (want, have) = (&expected.bytes[want..], &got.bytes[have..]);
    let is_chinese = |text: &str| text.contains(|sign| ('\u{4e00}'..='\u{9fff}').contains(&sign));
    rule != Comparison::Exact
        && expected.has_end
        && got.has_end
        && std::str::from_utf8(have).is_ok_and(is_chinese)
        && compare::is_same(rule, encoding_rs::GBK.decode(want).0.as_bytes(), have)
}
