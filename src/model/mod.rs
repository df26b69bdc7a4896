//! Units, limits, verdicts and results. Nothing here does I/O.

mod limits;
mod marks;
mod results;
pub mod text;
mod units;
mod verdict;

pub use limits::Limits;
pub use marks::shares;
pub use results::{
    CaseInfo, CaseResult, Detail, DiffLine, Excerpt, GroupInfo, Origin, Results, Scoring, Setup,
    Shard, SourceText, Student, Submission,
};
pub use units::{Millis, Points, Size, Time};
pub use verdict::Verdict;
