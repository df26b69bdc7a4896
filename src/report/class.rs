//! What every report on a class works out from the results.

use std::collections::{BTreeMap, HashMap};

use crate::model::text::some_of;
use crate::model::{CaseResult, Points, Results, Submission, Verdict};

/// A case is suspect if at most this share of those who ran it passed.
const SUSPECT_PASS_RATE: f64 = 0.15;
const FEWEST_FOR_SUSPICION: usize = 3;

/// Results with their cases lined up.
pub struct Class<'a> {
    /// The results.
    pub results: &'a Results,
    /// For each submission and each case, the result if it ran.
    pub grid: Vec<Vec<Option<&'a CaseResult>>>,
}

impl<'a> Class<'a> {
    /// Lines `results` up.
    pub fn new(results: &'a Results) -> Self {
        let places: HashMap<_, _> =
            results.cases.iter().enumerate().map(|(at, case)| (case.name.as_str(), at)).collect();
        let row = |submission: &'a Submission| {
            let mut row = vec![None; results.cases.len()];
            submission
                .cases
                .iter()
                .filter_map(|case| Some((*places.get(&*case.name)?, case)))
                .for_each(|(at, case)| row[at] = Some(case));
            row
        };
        Self { results, grid: results.submissions.iter().map(row).collect() }
    }

    /// Each submission with its row.
    pub fn rows(&self) -> impl Iterator<Item = (&'a Submission, &[Option<&'a CaseResult>])> {
        self.results.submissions.iter().zip(self.grid.iter().map(Vec::as_slice))
    }

    /// What each case of `row` earned, and what it is worth.
    pub fn points(&self, row: &[Option<&CaseResult>]) -> Vec<(Points, Points)> {
        let cases = self
            .results
            .cases
            .iter()
            .zip(row)
            .map(|(case, result)| (case.group, result.map_or(0.0, CaseResult::credit)));
        crate::model::shares(&self.results.groups, &cases.collect::<Vec<_>>())
    }

    /// For each case: how many passed it, and how many ran it.
    pub fn pass_counts(&self) -> Vec<(usize, usize)> {
        let count = |case: usize| {
            let ran = self.grid.iter().filter_map(|row| row[case]);
            (ran.clone().filter(|result| result.verdict == Verdict::Ac).count(), ran.count())
        };
        (0..self.results.cases.len()).map(count).collect()
    }

    /// The marks that were given, in order.
    pub fn scores(&self) -> Vec<f64> {
        let mut scores: Vec<_> = self
            .results
            .submissions
            .iter()
            .filter_map(|submission| Some(submission.score?.0))
            .collect();
        scores.sort_by(f64::total_cmp);
        scores
    }

    /// The mean and the median, if anyone has a mark.
    pub fn averages(&self) -> Option<(Points, Points)> {
        let scores = self.scores();
        let middle = scores.get(scores.len() / 2)? + scores[(scores.len() - 1) / 2];
        Some((Points(scores.iter().sum::<f64>() / scores.len() as f64), Points(middle / 2.0)))
    }

    /// The full mark.
    pub fn max_score(&self) -> Points {
        self.results.submissions.first().map(|submission| submission.max_score).unwrap_or_default()
    }

    /// How many marks fall in each tenth of the full mark, and last how many are full.
    pub fn histogram(&self) -> [(String, usize); 11] {
        let mut bins = std::array::from_fn(|tenth| {
            (
                if tenth == 10 {
                    "100%".to_owned()
                } else {
                    format!("{}–{}%", tenth * 10, tenth * 10 + 9)
                },
                0,
            )
        });
        let most = self.max_score().0;
        self.scores()
            .iter()
            .for_each(|score| bins[((score / most * 10.0 + 1e-9) as usize).min(10)].1 += 1);
        bins
    }

    /// What the teacher should look at before handing marks out.
    pub fn warnings(&self) -> Vec<String> {
        let submissions = &self.results.submissions;
        let mut warnings = Vec::new();
        let mut unmarked = BTreeMap::<&str, Vec<&str>>::new();
        for submission in submissions.iter().filter(|submission| submission.score.is_none()) {
            let why = submission
                .cases
                .iter()
                .find(|case| case.verdict.blames_setup())
                .map_or(&submission.message, |case| &case.message);
            unmarked.entry(why).or_default().push(&submission.name);
        }
        warnings.extend(unmarked.iter().take(5).map(|(why, names)| {
            format!("no mark for {}, because the judge's side failed: {why}", some_of(names, 6))
        }));

        let counts = self.results.cases.iter().zip(self.pass_counts());
        let suspects = counts.filter(|&(_, (passed, ran))| {
            ran >= FEWEST_FOR_SUSPICION
                && (passed as f64 <= ran as f64 * SUSPECT_PASS_RATE || (passed == 1 && ran >= 5))
        });
        let suspects: Vec<_> = suspects
            .map(|(case, (passed, ran))| format!("{} ({passed} of {ran} pass)", case.name))
            .collect();
        if !suspects.is_empty() {
            warnings.push(format!(
                "nearly everyone fails {}: check the expected output and the limits",
                some_of(&suspects, 8)
            ));
        }

        let mut alike = BTreeMap::<&str, Vec<&str>>::new();
        for submission in submissions.iter().filter(|submission| !submission.digest.is_empty()) {
            alike.entry(&submission.digest).or_default().push(&submission.name);
        }
        let mut alike: Vec<_> = alike.into_values().filter(|names| names.len() > 1).collect();
        alike.sort();
        warnings.extend(alike.iter().map(|names| {
            format!(
                "identical submissions: {}",
                some_of(
                    names.iter().map(|name| if name.contains(',') {
                        format!("\"{name}\"")
                    } else {
                        (*name).to_owned()
                    }),
                    12
                )
            )
        }));
        warnings
    }
}

/// The one line that explains a submission's row.
pub fn remark(submission: &Submission) -> String {
    let lines = submission.message.lines();
    let reason =
        lines.clone().find(|line| line.to_lowercase().contains("error")).or(lines.clone().next());
    reason
        .into_iter()
        .chain(submission.notes.iter().map(String::as_str))
        .collect::<Vec<_>>()
        .join("; ")
}

/// One sign for a verdict in a map.
pub fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ac => '·',
        Verdict::Missing => '-',
        other => other.code().chars().next().unwrap_or('?'),
    }
}
