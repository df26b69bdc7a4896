//! A class in the terminal: the student × case map and the distribution of marks.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::class::{Class, letter, remark};
use super::console::Console;
use super::style::{badge, cell, column_width, dotted, paint, verdict_counts};
use crate::model::Verdict;
use crate::model::text::{clip, count, visible};

const MOST_ROWS: usize = 200;
const MOST_REMARKS: usize = 30;
const MOST_WARNINGS: usize = 20;
const MOST_LABELS: usize = 120;
const WIDEST_NAME: usize = 40;
const WIDEST_BAR: usize = 30;

/// Prints the whole summary.
pub fn print(console: &mut Console, class: &Class) {
    map(console, class);
    remarks(console, class);
    distribution(console, class);
    let warnings = class.warnings();
    if !warnings.is_empty() {
        console.line("");
    }
    for warning in warnings.iter().take(MOST_WARNINGS) {
        wrapped(console, &format!("{} ", "!".yellow().bold()), visible(warning).split(' '), " ");
    }
    if warnings.len() > MOST_WARNINGS {
        console.line(format!(
            "  … and {} in index.html",
            count(warnings.len() - MOST_WARNINGS, "more warning")
        ));
    }
}

/// Fills lines with `words`, after a `lead` that is two columns wide.
fn wrapped<T: AsRef<str>>(
    console: &mut Console,
    lead: &str,
    words: impl Iterator<Item = T>,
    gap: &str,
) {
    let room = console.width().saturating_sub(4).max(10);
    let mut lines: Vec<String> = Vec::new();
    for word in words.map(|word| clip(word.as_ref(), room)) {
        match lines.last_mut().filter(|line| line.width() + gap.len() + word.width() <= room) {
            Some(line) => line.extend([gap, &word]),
            None => lines.push(word),
        }
    }
    for (number, line) in lines.iter().enumerate() {
        console.line(format!("  {}{line}", if number == 0 { lead } else { "  " }));
    }
}

fn map(console: &mut Console, class: &Class) {
    let results = class.results;
    let name_width =
        column_width("student", results.submissions.iter().map(|submission| &submission.name));
    let spare = console.width().saturating_sub(results.cases.len() + 21);
    let name_width = name_width.min(WIDEST_NAME).min(spare.max(console.width() / 4)).max(7);
    let lead = name_width + 21;
    // When the cases outnumber the columns, neighbours share one and the worst of them shows.
    let (cases, room) = (results.cases.len(), console.width().saturating_sub(lead).max(1));
    let shared = cases.div_ceil(room).max(1);
    let columns = cases.div_ceil(shared);
    let pitch = (room / columns.max(1)).clamp(1, 3).min(if columns < 10 { 2 } else { 3 });
    let mut ruler = String::new();
    for column in (0..columns)
        .filter(|column| pitch == 3 || columns < 10 || *column == 0 || (column + 1) % 5 == 0)
    {
        let label = (column * shared + 1).to_string();
        if column * pitch >= ruler.len() + usize::from(column > 0)
            && column * pitch + label.len() <= room
        {
            ruler = format!("{ruler:0$}{label}", column * pitch);
        }
    }
    console.line(
        format!("  {}  verdict  {:>6}  {ruler}", cell("student", name_width), "score")
            .dimmed()
            .to_string(),
    );

    let is_long = results.submissions.len() > MOST_ROWS;
    let rows = class
        .rows()
        .filter(|(submission, _)| !is_long || submission.verdict != Verdict::Ac)
        .take(MOST_ROWS);
    let mut shown = 0;
    for (submission, row) in rows {
        let signs = row.chunks(shared).map(|neighbours| {
            match neighbours.iter().flatten().map(|case| case.verdict).max() {
                Some(verdict) => paint(verdict, &format!("{:pitch$}", letter(verdict))).to_string(),
                None => " ".repeat(pitch),
            }
        });
        let signs = match submission.cases.is_empty() {
            true => clip(submission.verdict.words(), room).dimmed().to_string(),
            false => signs.collect(),
        };
        let score = submission.score.map(|score| score.to_string()).unwrap_or_default();
        console.line(format!(
            "  {}  {}  {score:>6}  {signs}",
            cell(&submission.name, name_width),
            badge(submission.verdict, 7)
        ));
        shown += 1;
    }
    if shown < results.submissions.len() {
        console.line(format!(
            "  … and {} in grades.csv",
            count(results.submissions.len() - shown, "more student")
        ));
    }

    console.line("");
    let mut seen: Vec<_> = results
        .submissions
        .iter()
        .flat_map(|submission| &submission.cases)
        .map(|case| case.verdict)
        .collect();
    seen.sort_unstable();
    seen.dedup();
    let key = seen.into_iter().map(|verdict| format!("{} {}", letter(verdict), verdict.words()));
    wrapped(
        console,
        "  ",
        key.chain((shared > 1).then(|| format!("(a column is the worst of {shared} cases)"))),
        "   ",
    );
    let counts = class.pass_counts();
    let labels = results.cases.iter().enumerate().filter(|&(at, case)| {
        case.name != (at + 1).to_string()
            && (cases <= MOST_LABELS / 2 || counts[at].0 < counts[at].1)
    });
    wrapped(
        console,
        "  ",
        labels.take(MOST_LABELS).map(|(at, case)| format!("{} {}", at + 1, visible(&case.name))),
        "  ",
    );
}

fn remarks(console: &mut Console, class: &Class) {
    let remarks = class.results.submissions.iter().filter_map(|submission| {
        let parts = [
            if submission.student.late { "late".to_owned() } else { String::new() },
            remark(submission),
        ];
        let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ");
        (!text.is_empty()).then(|| visible(format!("{}: {text}", submission.name)))
    });
    let remarks: Vec<_> = remarks.collect();
    if !remarks.is_empty() {
        console.line("");
    }
    remarks
        .iter()
        .take(MOST_REMARKS)
        .for_each(|remark| wrapped(console, "- ", clip(remark, 300).split(' '), " "));
    if remarks.len() > MOST_REMARKS {
        console.line(format!(
            "  … and {} in grades.csv",
            count(remarks.len() - MOST_REMARKS, "more note")
        ));
    }
}

fn distribution(console: &mut Console, class: &Class) {
    console.line("");
    let histogram = class.histogram();
    let tallest = histogram.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let widest = console.width().saturating_sub(20).min(WIDEST_BAR).min(tallest * 3);
    for (label, count) in histogram.iter().rev().filter(|(_, count)| *count > 0) {
        console.line(format!(
            "  {label:>6} {} {count}",
            "█".repeat((count * widest).div_ceil(tallest)).cyan()
        ));
    }
    let submissions = &class.results.submissions;
    let averages = class.averages().map(|(mean, median)| {
        format!("mean {mean}, median {median}, out of {}", class.max_score())
    });
    console.line(format!(
        "\n  {}",
        dotted([count(submissions.len(), "student"), averages.unwrap_or_default()])
    ));
    console.line(format!(
        "  {}",
        verdict_counts(submissions.iter().map(|submission| submission.verdict))
    ));
}
