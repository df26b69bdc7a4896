//! Marks as tables: `grades.csv`, `grades.xlsx`, and what Canvas and Moodle import.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::class::{Class, remark};
use crate::model::text::{clip, visible};
use crate::model::{Results, Submission, Verdict};

/// The headings that every gradebook starts with. One column for each case follows.
pub const HEADINGS: [&str; 10] = [
    "name",
    "id",
    "section",
    "score",
    "max_score",
    "verdict",
    "passed",
    "late",
    "language",
    "notes",
];
/// The most columns that Excel has.
const MOST_COLUMNS: usize = 16_384;

enum Cell {
    Text(String),
    Number(f64),
}

fn text(text: &str) -> Cell {
    Cell::Text(clip(&visible(text), 2000))
}

fn score(submission: &Submission) -> Cell {
    submission.score.map_or(text(""), |score| Cell::Number(score.rounded()))
}

fn table<'a>(class: &'a Class) -> impl Iterator<Item = Vec<Cell>> + 'a {
    let names = class.results.cases.iter().map(|case| case.name.as_str());
    let header = HEADINGS.into_iter().chain(names).take(MOST_COLUMNS).map(text).collect();
    [header].into_iter().chain(class.rows().map(|(submission, row)| {
        let facts = [
            text(&submission.name),
            text(&submission.student.id),
            text(&submission.student.section),
            score(submission),
            Cell::Number(submission.max_score.rounded()),
            text(submission.verdict.code()),
            Cell::Number(
                submission.cases.iter().filter(|case| case.verdict == Verdict::Ac).count() as f64,
            ),
            text(if submission.student.late { "late" } else { "" }),
            text(&submission.language),
            text(&remark(submission)),
        ];
        let verdicts = row
            .iter()
            .map(|case| Cell::Text(case.map_or("", |case| case.verdict.code()).to_owned()));
        facts.into_iter().chain(verdicts).take(MOST_COLUMNS).collect()
    }))
}

/// A spreadsheet takes a cell that starts with one of these for a formula; `'` keeps it text.
fn defused(cell: &Cell) -> String {
    match cell {
        Cell::Text(text)
            if text.trim_start().starts_with(['=', '+', '-', '@']) && text.trim() != "-" =>
        {
            format!("'{text}")
        }
        Cell::Text(text) => text.clone(),
        Cell::Number(number) => number.to_string(),
    }
}

/// Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
fn write_csv(rows: impl Iterator<Item = Vec<Cell>>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer =
        csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(defused))?;
    }
    writer.flush()
}

/// `grades.csv`.
pub fn csv(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    write_csv(table(class), out)
}

/// `grades.xlsx`. Its cells are typed, so text stays text as it is.
pub fn xlsx(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let build = || -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        // A fixed date makes the same marks give the same file.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        let sheet = workbook.add_worksheet().set_name("Grades")?;
        sheet
            .set_row_format(0, &Format::new().set_bold())?
            .set_freeze_panes(1, 1)?
            .set_column_width(0, 24)?
            .set_column_width(9, 40)?;
        for (row, cells) in (0..).zip(table(class)) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    Cell::Text(text) => sheet.write_string(row, column, text)?,
                    Cell::Number(number) => sheet.write_number(row, column, number)?,
                };
            }
        }
        workbook.save_to_buffer()
    };
    out.write_all(&build().map_err(io::Error::other)?)
}

/// For Canvas's gradebook, which finds the assignment by the problem's name.
pub fn canvas(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let header = ["Student", "ID", "Section", &results.setup.problem].map(text).into();
    let rows = results.submissions.iter().map(|submission| {
        vec![
            text(&submission.name),
            text(&submission.student.id),
            text(&submission.student.section),
            score(submission),
        ]
    });
    write_csv([header].into_iter().chain(rows), out)
}

/// A worksheet for a Moodle that speaks English, for when the teacher gave none to fill.
pub fn moodle(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let header = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
        .map(text)
        .into();
    let rows =
        results.submissions.iter().filter(|submission| !submission.student.id.is_empty()).map(
            |submission| {
                let identifier = text(&format!("Participant {}", submission.student.id));
                vec![
                    identifier,
                    text(&submission.name),
                    score(submission),
                    Cell::Number(submission.max_score.rounded()),
                    text("-"),
                ]
            },
        );
    write_csv([header].into_iter().chain(rows), out)
}

/// Any other table of text.
pub fn rows(rows: Vec<Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    write_csv(rows.into_iter().map(|row| row.into_iter().map(Cell::Text).collect()), out)
}
