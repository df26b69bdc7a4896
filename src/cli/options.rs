//! The options that all judging commands share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::files;
use crate::judge::read_start;
use crate::model::{Results, Size, Time};
use crate::problem::Overrides;
use crate::problem::config::{CheckMode, Tolerance};
use crate::report::{json, junit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Colour {
    Auto,
    Always,
    Never,
}

impl Colour {
    pub fn forced(self) -> Option<bool> {
        (self != Self::Auto).then_some(self == Self::Always)
    }
}

/// How judging is done. Each option beats judge.toml.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Judging", about = None, long_about = None)]
pub(super) struct Judging {
    /// The folder of cases [default: cases, test, tests or data]
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// The configuration [default: the nearest judge.toml here or above]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// CPU time for one case, such as 2s or 500ms [default: 1s]
    #[arg(long, short = 't', value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Memory for one case, such as 512M [default: 256M]
    #[arg(long, short = 'm', value_name = "SIZE")]
    pub memory_limit: Option<Size>,
    /// Output for one case [default: 64M, or twice the expected output]
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Size>,
    /// How outputs are compared [default: lines]
    #[arg(long, value_name = "MODE", value_parser = one_of(&CHECK_MODES))]
    pub check: Option<CheckMode>,
    /// The error that numbers may have, such as 1e-6; implies --check float
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub tolerance: Option<Tolerance>,
    /// How many programs run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub jobs: Option<u16>,
    /// Only the cases that match, such as 'maze/*'; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub filter: Vec<String>,
    #[command(flatten)]
    pub data: DataFiles,
    /// Run programs without isolation; only for ones that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

const CHECK_MODES: [(&str, CheckMode); 4] = [
    ("lines", CheckMode::Lines),
    ("tokens", CheckMode::Tokens),
    ("exact", CheckMode::Exact),
    ("float", CheckMode::Float),
];

/// Takes one of the names, and gives its value.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    named: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(named.iter().map(|&(name, _)| name)).try_map(|name| {
        named
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, value)| value)
            .ok_or("unknown name")
    })
}

fn tolerance(text: &str) -> Result<Tolerance, String> {
    text.parse::<f64>().map_err(|_| "expected a number such as 1e-6".to_owned())?.try_into()
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

impl Judging {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            config: self.config.clone(),
            cases: self.cases.clone(),
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
            mode: self.check,
            tolerance: self.tolerance,
            filters: self.filter.clone(),
        }
    }
}

/// Results for other programs.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct DataFiles {
    /// Write the results as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML; - is stdout
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl DataFiles {
    /// The files that are to be written.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.junit)
    }

    /// Whether standard output is taken by data.
    pub fn takes_stdout(&self) -> bool {
        self.paths().any(|path| is_stdout(path))
    }

    /// Fails before the long work if the files could not be written after it.
    pub fn check(&self) -> Result<()> {
        let (streams, paths): (Vec<_>, Vec<_>) = self.paths().partition(|path| is_stdout(path));
        ensure!(streams.len() < 2, "--json and --junit cannot both go to stdout");
        // `judge run --json hw.py` is an easy slip.
        for path in paths.iter().filter(|path| {
            path.is_file() && !["json", "xml"].contains(&files::extension(path).as_str())
        }) {
            let first = std::fs::File::open(path)
                .ok()
                .and_then(|mut file| read_start(&mut file, Size(1)).ok());
            ensure!(
                first.is_none_or(|(first, _)| first.iter().all(|byte| b"{<".contains(byte))),
                "{} holds something other than results, and will not be overwritten: --json and \
                 --junit take the file to write, or - for stdout",
                files::shown(path)
            );
        }
        paths.into_iter().try_for_each(|path| files::check_writable(path))
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        write_to(self.json.as_ref(), |out| json::write(results, out))?;
        write_to(self.junit.as_ref(), |out| junit::write(results, out))
    }
}

/// Writes to the file, to standard output for `-`, or nowhere. A reader who has left is no error.
pub(super) fn write_to(
    path: Option<&PathBuf>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match path {
        Some(path) if is_stdout(path) => {
            let mut stdout = io::BufWriter::with_capacity(64 << 10, io::stdout().lock());
            match fill(&mut stdout).and_then(|()| stdout.flush()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written.context("cannot write to stdout"),
            }
        }
        Some(path) => files::replace(path, fill),
        None => Ok(()),
    }
}

/// The reports on a class.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Reports {
    /// The folder for the reports [default: results]
    #[arg(long, short = 'o', value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Show students the data of every case, not only of the samples
    #[arg(long)]
    pub reveal: bool,
    /// Moodle's grading worksheet, to be filled in as moodle.csv
    #[arg(long, value_name = "FILE")]
    pub worksheet: Option<PathBuf>,
}

impl Reports {
    pub const USUAL_FOLDER: &str = "results";
}

/// Which program is meant.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SolverChoice {
    /// An executable, a source file, a folder of sources, a name from [solvers], or builtin
    /// [default: the reference]
    #[arg(value_name = "SOLVER")]
    #[allow(rustdoc::broken_intra_doc_links)]
    pub solver: Option<PathBuf>,
    /// A command line to run instead, such as 'python3 sol.py'
    #[arg(long, value_name = "LINE", conflicts_with = "solver")]
    pub cmd: Option<String>,
}
