//! A table of text as spreadsheets save it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::{extension, read_text, shown};

#[derive(Clone)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

/// The rows that are not empty, split at whichever of `,`, `;`, tab and `|` splits the most rows
/// into the same number of cells.
pub(super) fn read(path: &Path) -> Result<Vec<Row>> {
    ensure!(
        !["xlsx", "xls", "ods", "numbers"].contains(&extension(path).as_str()),
        "{} is a workbook: save it as CSV first",
        shown(path)
    );
    let text = read_text(path)?.replace('\u{a0}', " ");
    let split = |delimiter: u8| -> csv::Result<Vec<Row>> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows = reader.records().map(|record| {
            record.map(|record| Row {
                line: record.position().map_or(0, csv::Position::line),
                cells: record.iter().map(str::to_owned).collect(),
            })
        });
        let mut rows = rows.collect::<csv::Result<Vec<_>>>()?;
        rows.retain(|row| row.filled() > 0 && !row.get(0).starts_with("sep="));
        Ok(rows)
    };
    let evenness = |rows: &Vec<Row>| {
        let mut widths: Vec<_> =
            rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).collect();
        widths.sort_unstable();
        widths.chunk_by(PartialEq::eq).map(|alike| (alike.len(), alike[0])).max()
    };
    let tables = b"|\t;,"
        .map(split)
        .into_iter()
        .collect::<csv::Result<Vec<_>>>()
        .with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(tables.into_iter().max_by_key(evenness).unwrap_or_default())
}
