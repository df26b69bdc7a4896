//! Moodle's grading worksheet. Its headings are in the site's language, so its columns are told
//! by what they hold.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::sheet::{self, Row};
use crate::files::shown;
use crate::model::{Points, Results};

/// A worksheet as the teacher exported it.
pub struct Worksheet {
    header: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// The column of the maximum grade, which follows that of the grade.
    maximum: usize,
}

/// The number in `Participant 123`.
pub(super) fn participant(row: &Row) -> Option<String> {
    let word = row.get(0).trim_end_matches(|sign: char| sign.is_ascii_digit());
    let number = &row.get(0)[word.len()..];
    (word.chars().filter(|sign| sign.is_alphabetic()).map(char::len_utf8).sum::<usize>() >= 6
        && !number.is_empty())
    .then(|| number.to_owned())
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Worksheet {
    /// Reads the CSV file that "Download grading worksheet" gives.
    pub fn read(path: &Path) -> Result<Self> {
        Self::of_rows(sheet::read(path)?, path)
    }

    pub(super) fn of_rows(mut rows: Vec<Row>, path: &Path) -> Result<Self> {
        let not_one = |why| format!("{} is not a Moodle grading worksheet: {why}", shown(path));
        let is_participant = |row: &Row| participant(row).is_some() && row.filled() >= 4;
        let first = rows.iter().position(is_participant).filter(|&first| first > 0);
        let first = first.with_context(|| {
            not_one("it needs headings, then rows that start like `Participant 123`")
        })?;
        let header = std::mem::take(&mut rows[first - 1].cells);
        if let Some(row) = rows[first..]
            .iter()
            .find(|row| row.filled() >= 4 && !is_participant(row) && row.cells != header)
        {
            anyhow::bail!(
                "{}, line {}: every row of a Moodle grading worksheet starts like `Participant \
                 123`",
                shown(path),
                row.line
            );
        }
        rows.retain(is_participant);
        let is_maximum = |&column: &usize| {
            let most = number(rows[0].get(column)).filter(|&most| most > 0.0);
            let is_grade = |cell: &str| cell.is_empty() || number(cell).is_some();
            let is_yes_or_no =
                |cell: &str| (1..=5).contains(&cell.chars().count()) && number(cell).is_none();
            most.is_some()
                && rows.iter().all(|row| {
                    number(row.get(column)) == most
                        && is_grade(row.get(column - 1))
                        && is_yes_or_no(row.get(column + 1))
                })
        };
        let maximum = (2..header.len().saturating_sub(2)).find(is_maximum).with_context(|| {
            not_one(
                "it needs a column of grades, then one with the same maximum in every row; \
                 grading by a scale is not supported",
            )
        })?;
        Ok(Self { header, rows, maximum })
    }

    /// Its rows with the marks filled in, scaled to its maximum. Also returns the students with a
    /// mark who are not on it.
    pub fn fill(&self, results: &Results) -> (Vec<Vec<String>>, Vec<String>) {
        let mut left: HashMap<_, _> = results.submissions.iter().enumerate().collect();
        let by_id: HashMap<_, _> =
            left.iter().map(|(&at, submission)| (submission.student.id.as_str(), at)).collect();
        let by_name: HashMap<_, _> =
            left.iter().map(|(&at, submission)| (submission.name.as_str(), at)).collect();
        let mut table = vec![self.header.clone()];
        for row in &self.rows {
            let mut cells = row.cells.clone();
            // Ids from another source may happen to equal a participant's number.
            let has_ids = results.setup.platform == "Moodle";
            let is_unique =
                || self.rows.iter().filter(|other| other.get(1) == row.get(1)).count() == 1;
            let at = participant(row)
                .and_then(|id| by_id.get(id.as_str()))
                .filter(|&at| has_ids || by_name.get(row.get(1)) == Some(at));
            let at = at.or_else(|| by_name.get(row.get(1)).filter(|_| is_unique()));
            if let Some(submission) = at.and_then(|at| left.remove(at))
                && let Some(score) = submission.score
            {
                let most = row.get(self.maximum);
                let grade = Points(
                    score.0 * number(most).unwrap_or_default()
                        / submission.max_score.0.max(f64::MIN_POSITIVE),
                );
                cells[self.maximum - 1] = format!("{:.2}", grade.rounded())
                    .replace('.', if most.contains(',') { "," } else { "." });
            }
            table.push(cells);
        }
        let mut absent: Vec<_> =
            left.into_values().map(|submission| submission.name.clone()).collect();
        absent.sort();
        (table, absent)
    }
}
