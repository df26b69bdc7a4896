//! What a student may be told. Every report for students is made from this and nothing else.
//!
//! A program can print its input, or put it in its exit status, its time or its memory. So of a
//! secret case only the verdict is told, with a hint that is the same for everyone.

use super::class::Class;
use crate::model::{CaseInfo, CaseResult, Points, Scoring, Submission, Verdict};

/// One case, as a student may see it.
pub(super) struct Item<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub earned: Points,
    pub worth: Points,
    /// Why marks were lost; empty if none were.
    pub reason: String,
    /// Its data and what the program printed, if those may be shown.
    pub evidence: Option<(&'a CaseInfo, &'a CaseResult)>,
}

pub(super) struct Feedback<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    pub summary: &'static str,
    /// The compiler's message, or what was wrong with the files.
    pub message: &'a str,
    pub notes: &'a [String],
    pub items: Vec<Item<'a>>,
    pub counterexample: Option<(&'a CaseInfo, &'a CaseResult)>,
}

fn hint(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "",
        Verdict::Pc => "The output was only partly right.",
        Verdict::Wa => {
            "The output was not the expected one. Check the edge cases, and print nothing but the \
             answer."
        }
        Verdict::Tle => {
            "The program ran out of time. Look for an endless loop, or for work that grows too \
             fast with the input."
        }
        Verdict::Mle => {
            "The program used too much memory. Look for large arrays, or recursion that does not \
             end."
        }
        Verdict::Ole => "The program wrote too much. Look for printing inside an endless loop.",
        Verdict::Re => {
            "The program crashed or did not exit with 0. Check array bounds, division by zero and \
             the value that main returns."
        }
        Verdict::Ce => "The program did not build, so no case could be run.",
        Verdict::Missing => "There was no program to build.",
        Verdict::New | Verdict::Je => {
            "The judge could not finish, which is no fault of yours. No mark has been given yet."
        }
    }
}

impl<'a> Feedback<'a> {
    /// `reveal` treats every case as a sample.
    pub fn new(
        class: &Class<'a>,
        submission: &'a Submission,
        row: &[Option<&'a CaseResult>],
        reveal: bool,
    ) -> Self {
        let results = class.results;
        let cases = results.cases.iter().zip(row).zip(class.points(row));
        let items = cases.filter_map(|((info, result), (earned, worth))| {
            let (result, verdict) = result.map(|result| (result, result.verdict))?;
            let is_open =
                (reveal || info.sample) && verdict != Verdict::Ac && !verdict.blames_setup();
            let mut reason =
                if is_open { result.message.clone() } else { hint(verdict).to_owned() };
            let group = info.group.and_then(|group| results.groups.get(group));
            if let Some(group) = group.filter(|group| {
                group.scoring == Scoring::All && verdict == Verdict::Ac && earned < worth
            }) {
                reason = format!(
                    "Passed, but the worst case of the group {} decides for all of it.",
                    group.name
                );
            }
            Some(Item {
                name: &info.name,
                verdict,
                earned,
                worth,
                reason,
                evidence: is_open.then_some((info, result)),
            })
        });
        let has_reason = matches!(submission.verdict, Verdict::Ce | Verdict::Missing);
        Self {
            name: &submission.name,
            verdict: submission.verdict,
            score: submission.score,
            max_score: submission.max_score,
            summary: if submission.score.is_none() {
                hint(Verdict::Je)
            } else if has_reason {
                hint(submission.verdict)
            } else {
                ""
            },
            message: if has_reason { &submission.message } else { "" },
            notes: &submission.notes,
            items: items.collect(),
            counterexample: submission.counterexample.as_ref().map(|(info, result)| (info, result)),
        }
    }
}
