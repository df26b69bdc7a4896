//! The verdict table of one solver.

use colored::Colorize;

use super::console::Console;
use super::style::{badge, cell, column_width, dotted, verdict_counts};
use crate::model::text::{clip, count, visible};
use crate::model::{CaseResult, Millis, Setup, Size, Submission, Time, Verdict};

/// With more cases than this, a run of passes shares a row and only some failures get one.
const MOST_ROWS: usize = 200;
const MOST_FAILURE_ROWS: usize = 40;
/// The columns between the name and the note, with their gaps.
const FIGURES_WIDTH: usize = 34;

/// The line above a table: what is judged, and under which rules.
pub fn heading(subject: &str, setup: &Setup, cases: usize) -> String {
    let time = Time(
        std::time::Duration::try_from_secs_f64(setup.time_limit_ms.0 / 1000.0).unwrap_or_default(),
    );
    let limits = format!("{time}, {}", Size::kib(setup.memory_limit_kib));
    dotted([
        visible(subject).bold().to_string(),
        count(cases, "case"),
        if setup.memory_limit_kib == 0 { String::new() } else { limits },
        visible(&setup.check),
        if setup.isolation == "none" { "no sandbox".yellow().to_string() } else { String::new() },
    ])
}

/// Prints rows as they come.
pub struct Table {
    name_width: usize,
    width: usize,
    is_condensed: bool,
    has_started: bool,
    failure_rows: usize,
    /// The passes since the last row: their number, and the most time and memory of any.
    passes: (usize, Millis, Size),
    left_out: usize,
}

impl Table {
    /// A table for cases with these `names`. `every_row` keeps a long one from being condensed.
    pub fn new<T: AsRef<str>>(
        names: impl ExactSizeIterator<Item = T>,
        width: usize,
        every_row: bool,
    ) -> Self {
        let is_condensed = names.len() > MOST_ROWS && !every_row;
        let name_width = column_width(if is_condensed { "100000 cases" } else { "case" }, names);
        let name_width = name_width.min(width.saturating_sub(FIGURES_WIDTH + 2).max(12));
        Self {
            name_width,
            width,
            is_condensed,
            has_started: false,
            failure_rows: 0,
            passes: Default::default(),
            left_out: 0,
        }
    }

    /// Adds the next case.
    pub fn row(&mut self, console: &mut Console, case: &CaseResult) {
        if !self.is_condensed {
            let note = if case.rerun && case.message.is_empty() {
                "run again alone"
            } else {
                &case.message
            };
            self.print(console, &case.name, case.verdict, (case.cpu_ms, case.memory()), note);
        } else if case.verdict == Verdict::Ac {
            let (number, time, memory) = self.passes;
            self.passes =
                (number + 1, Millis(time.0.max(case.cpu_ms.0)), memory.max(case.memory()));
        } else if self.failure_rows < MOST_FAILURE_ROWS {
            self.print_passes(console);
            self.print(
                console,
                &case.name,
                case.verdict,
                (case.cpu_ms, case.memory()),
                &case.message,
            );
            self.failure_rows += 1;
        } else {
            self.left_out += 1;
        }
    }

    fn print_passes(&mut self, console: &mut Console) {
        let (number, time, memory) = std::mem::take(&mut self.passes);
        if number > 0 {
            self.print(
                console,
                &count(number, "case"),
                Verdict::Ac,
                (time, memory),
                if number > 1 { "at most" } else { "" },
            );
        }
    }

    fn print(
        &mut self,
        console: &mut Console,
        name: &str,
        verdict: Verdict,
        (time, memory): (Millis, Size),
        note: &str,
    ) {
        if !std::mem::replace(&mut self.has_started, true) {
            let titles = format!(
                "  {}  verdict  {:>8}  {:>10}  note",
                cell("case", self.name_width),
                "time",
                "memory"
            );
            console.line(clip(&titles, self.width).dimmed().to_string());
        }
        let memory = format!("{:.1} MiB", memory.0 as f64 / Size::mib(1).0 as f64);
        let room = self.width.saturating_sub(self.name_width + FIGURES_WIDTH + 1);
        let note = if room < 8 { String::new() } else { clip(&visible(note), room) };
        let row = format!(
            "  {}  {}  {time:>8}  {memory:>10}  {note}",
            cell(name, self.name_width),
            badge(verdict, 7)
        );
        console.line(row);
    }

    /// Prints the totals. `cases` is how many the problem has.
    pub fn finish(mut self, console: &mut Console, submission: &Submission, cases: usize) {
        self.print_passes(console);
        if self.left_out > 0 {
            console.line(
                format!("  … and {}; --all shows every row", count(self.left_out, "more failure"))
                    .dimmed()
                    .to_string(),
            );
        }
        if self.has_started {
            console.line(format!("  {}", "─".repeat(self.name_width + FIGURES_WIDTH - 3).dimmed()));
        }
        let skipped = cases - submission.cases.len();
        let mut totals = vec![verdict_counts(submission.cases.iter().map(|case| case.verdict))];
        match submission.cases.is_empty() {
            true => totals.push(submission.verdict.words().to_owned()),
            false if skipped > 0 => totals.push(format!("{skipped} not run")),
            false => totals.extend(
                submission.score.map(|score| format!("score {score}/{}", submission.max_score)),
            ),
        }
        totals.extend(
            submission
                .slowest()
                .map(|case| format!("slowest {} ({})", visible(&*case.name), case.cpu_ms)),
        );
        console.line(format!("  {}  {}", badge(submission.verdict, 0), dotted(totals)));
        for note in &submission.notes {
            console.line(format!("  {} {}", "note:".cyan(), visible(note)));
        }
    }
}
