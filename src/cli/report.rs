//! `judge report`.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::options::{Colour, DataFiles, Reports};
use crate::files::shown;
use crate::grade::{Worksheet, merge};
use crate::report::console::Console;
use crate::report::outputs::Outputs;
use crate::report::{json, table};

/// Merge result files, and write the gradebook, the report and the feedback from them
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  judge report parts/*/results.json --out results
  judge report results/results.json --reveal --out revealed")]
pub(super) struct Args {
    /// Files from `judge grade` or --json, or folders that hold a results.json
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    data: DataFiles,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let paths = args
        .files
        .iter()
        .map(|path| if path.is_dir() { path.join("results.json") } else { path.clone() });
    let results =
        merge(paths.map(|path| Ok((shown(&path), json::read(&path)?))).collect::<Result<_>>()?)?;
    let worksheet = args.reports.worksheet.as_deref().map(Worksheet::read).transpose()?;
    let outputs =
        Outputs::open(args.reports.out.as_deref().unwrap_or(Reports::USUAL_FOLDER.as_ref()))?;
    let mut console = Console::new(args.data.takes_stdout(), colour.forced());
    console.line(table::heading(&results.setup.problem, &results.setup, results.cases.len()));
    console.line("");
    let status = super::grade::publish(&results, outputs, &args.reports, worksheet, &mut console)?;
    args.data.write(&results)?;
    Ok(status)
}
