//! The one shape of results, for a solver or a class. Every report renders from it.
//!
//! Users keep these files, so a field is only ever added, and always with a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Millis, Points, Size, Verdict};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What `--json` and `results.json` hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The format's version, [`Results::VERSION`].
    pub version: u32,
    /// The conditions of the run.
    #[serde(default)]
    pub setup: Setup,
    /// Which part of a class this is, if it is only a part.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shard: Option<Shard>,
    /// The groups of cases that carry the points.
    #[serde(default)]
    pub groups: Vec<GroupInfo>,
    /// The cases, in natural order.
    #[serde(default)]
    pub cases: Vec<CaseInfo>,
    /// One for each solver or student.
    pub submissions: Vec<Submission>,
}

impl Results {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;
}

/// The conditions that all submissions of a run shared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The problem's name.
    pub problem: String,
    /// The CPU limit.
    pub time_limit_ms: Millis,
    /// The memory limit.
    pub memory_limit_kib: u64,
    /// How outputs were checked.
    pub check: String,
    /// The protections that held: `none`, or their names joined by `+`.
    pub isolation: String,
    /// The course platform whose export was graded, if one was recognised.
    #[serde(skip_serializing_if = "is_default")]
    pub platform: String,
    /// A hash of the cases, the limits, the check and the points.
    #[serde(skip_serializing_if = "is_default")]
    pub fingerprint: String,
}

/// One part of a class that was split over several runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
    /// A hash of the whole class, which all parts must share.
    pub class: String,
}

/// How the cases of a group earn its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Each case earns an equal share.
    #[default]
    Sum,
    /// The worst case decides for all.
    All,
}

/// A group of cases and its points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupInfo {
    /// Its name, or else its pattern.
    pub name: String,
    /// What the whole group is worth.
    pub points: Points,
    /// How its cases earn that.
    pub scoring: Scoring,
}

/// What is the same about a case for every submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseInfo {
    /// Its path in the cases folder, without the parts that tell input from output.
    pub name: String,
    /// Whether students may see its data.
    pub sample: bool,
    /// Its group, as an index. A case in no group carries no points.
    pub group: Option<usize>,
    /// The start of its input; kept only if someone failed it.
    #[serde(skip_serializing_if = "is_default")]
    pub input: Option<Excerpt>,
    /// A drawing of the case and a right answer, where the problem can make one.
    #[serde(skip_serializing_if = "is_default")]
    pub figure: Option<String>,
}

/// The start of a text, with its invisible characters made visible.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// What is shown.
    pub text: String,
    /// Whether that is all of it.
    pub whole: bool,
}

/// Who handed a submission in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    /// Their id on the course platform or in the roster.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// Their section in the roster.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// Whether the platform marked the submission late.
    #[serde(skip_serializing_if = "is_default")]
    pub late: bool,
}

/// One source file of a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceText {
    /// Its path within the submission.
    pub name: String,
    /// Its text, cut if it is very long.
    pub text: String,
}

/// One solver or student, judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// The student's or the solver's name.
    pub name: String,
    /// Their id and flags.
    #[serde(flatten)]
    pub student: Student,
    /// That of the first failing case; JE if any case is JE.
    pub verdict: Verdict,
    /// Empty if the set-up was at fault.
    pub score: Option<Points>,
    /// The score of a flawless submission.
    pub max_score: Points,
    /// Why no case ran: the compiler's message, or the reason for MISSING or JE.
    #[serde(default)]
    pub message: String,
    /// The language's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: String,
    /// Whether it only built leniently.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lenient: bool,
    /// What the judge chose or forgave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// The files that were judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    /// A hash that identical submissions share.
    #[serde(default, skip_serializing_if = "is_default")]
    pub digest: String,
    /// A small input, not among the cases, that it fails on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counterexample: Option<(CaseInfo, CaseResult)>,
    /// The cases that ran, in natural order.
    pub cases: Vec<CaseResult>,
}

impl Submission {
    /// A submission for which no case has run.
    pub fn unjudged(name: &str, verdict: Verdict, message: String, max_score: Points) -> Self {
        Self {
            name: name.to_owned(),
            student: Student::default(),
            verdict,
            score: (!verdict.blames_setup()).then_some(Points(0.0)),
            max_score,
            message,
            language: String::new(),
            lenient: false,
            notes: Vec::new(),
            sources: Vec::new(),
            digest: String::new(),
            counterexample: None,
            cases: Vec::new(),
        }
    }

    /// The cases that did not pass.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        self.cases.iter().filter(|case| case.verdict != Verdict::Ac)
    }

    /// The case that took the most CPU time.
    pub fn slowest(&self) -> Option<&CaseResult> {
        self.cases.iter().max_by(|one, other| one.cpu_ms.0.total_cmp(&other.cpu_ms.0))
    }
}

/// One submission on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// The case's name.
    pub name: Arc<str>,
    /// What became of it.
    pub verdict: Verdict,
    /// User and system time of the process tree.
    pub cpu_ms: Millis,
    /// Time on the clock.
    pub wall_ms: Millis,
    /// Peak resident memory of the process tree.
    pub memory_kib: u64,
    /// The reason for the verdict, in one line. It may quote the case's data.
    #[serde(default)]
    pub message: String,
    /// For PC, the share of the case that was earned, between 0 and 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partial: Option<f64>,
    /// Whether it went over its time beside other cases, and this is its run alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rerun: bool,
    /// The evidence for a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Option<Arc<Detail>>,
}

impl CaseResult {
    /// A result with no measurements.
    pub fn bare(name: Arc<str>, verdict: Verdict, message: String) -> Self {
        Self {
            name,
            verdict,
            cpu_ms: Millis::default(),
            wall_ms: Millis::default(),
            memory_kib: 0,
            message,
            partial: None,
            rerun: false,
            detail: None,
        }
    }

    /// The share of the case that was earned.
    pub fn credit(&self) -> f64 {
        match self.verdict {
            Verdict::Ac => 1.0,
            Verdict::Pc => self.partial.unwrap_or(0.0),
            _ => 0.0,
        }
    }

    /// Peak resident memory.
    pub fn memory(&self) -> Size {
        Size::kib(self.memory_kib)
    }
}

/// What a failing run printed. Each part is bounded, whatever the program did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The lines around the first difference.
    #[serde(skip_serializing_if = "is_default")]
    pub diff: Vec<DiffLine>,
    /// The start of the output, where there is no diff.
    #[serde(skip_serializing_if = "is_default")]
    pub output: String,
    /// The end of standard error.
    #[serde(skip_serializing_if = "is_default")]
    pub stderr: String,
}

/// Which text a line of a diff is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// It is in both; its number is the expected output's.
    Both,
    /// It is only in the expected output.
    Expected,
    /// It is only in the solver's output.
    Got,
    /// It stands for lines that are left out.
    Gap,
}

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DiffLine {
    /// Which text it is from.
    pub from: Origin,
    /// Its number there, counted from 1.
    pub line: u64,
    /// Its text in pieces. Every second piece is one that differs.
    pub parts: Vec<String>,
}
