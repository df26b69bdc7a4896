//! `judge answers`.

use anyhow::{Result, ensure};

use super::Status;
use super::options::{Colour, Judging};
use super::session::Session;
use crate::build::Spec;
use crate::files::shown;
use crate::model::text::{count, some_of, visible, visible_lines};
use crate::verify::answers::{self, Answers};

const MOST_LISTED: usize = 20;

/// Write each missing expected output from the reference
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Example:\n  echo 1 2 > cases/new.in && judge answers")]
pub(super) struct Args {
    /// Also replace the expected outputs that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judging: Judging,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let session = Session::open(&args.judging)?;
    ensure!(
        !session.problem.is_interactive(),
        "an interactive problem has no expected outputs to write"
    );
    let mut console = session.console(colour, false);
    let wanted: Vec<_> =
        session.problem.cases.iter().filter(|case| args.force || case.answer.is_none()).collect();
    if wanted.is_empty() {
        console.line("Every case has its expected output; --force writes them again.");
        drop(console);
        return report(args, colour);
    }
    let (name, reference) = session.reference()?;
    let mut pool = session.pool(wanted.len())?;
    let judge = session.timed_judge(&mut pool, &mut console)?;
    let (status, lines, summary) = match answers::write(&judge, &mut pool, &reference, &wanted)? {
        Answers::Written(paths) => {
            let empty: Vec<_> = paths
                .iter()
                .filter(|path| path.metadata().is_ok_and(|file| file.len() == 0))
                .map(|path| shown(path))
                .collect();
            if !empty.is_empty() {
                console.warn(format!(
                    "the reference wrote nothing to stdout or to its output file for {}",
                    some_of(empty, 6)
                ));
            }
            let summary =
                format!("{} written by {}.", count(paths.len(), "expected output"), visible(name));
            (
                Status::Fine,
                paths.iter().map(|path| format!("wrote {}", shown(path))).collect(),
                summary,
            )
        }
        Answers::Refused(reasons) => {
            let advice = if matches!(reference, Spec::Builtin) {
                " For a problem other than box pushing, set reference = \"...\" in judge.toml."
            } else {
                ""
            };
            (Status::Found, reasons, format!("Nothing was written.{advice}"))
        }
    };
    lines.iter().take(MOST_LISTED).for_each(|line| console.line(visible_lines(line)));
    if lines.len() > MOST_LISTED {
        console.line(format!("… and {} more", lines.len() - MOST_LISTED));
    }
    console.line(summary);
    drop((console, pool));
    if status == Status::Fine { report(args, colour) } else { Ok(status) }
}

/// `--json` and `--junit` get the reference's results on the cases as they now are.
fn report(args: &Args, colour: Colour) -> Result<Status> {
    if args.judging.data.paths().next().is_some() {
        super::run::judge_reference(&args.judging, colour)?;
    }
    Ok(Status::Fine)
}
