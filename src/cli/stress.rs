//! `judge stress`.

use std::io::Read;
use std::time::Instant;

use anyhow::Result;
use colored::Colorize;

use super::Status;
use super::options::{Colour, Judging, SolverChoice};
use super::session::Session;
use crate::build::{Built, Spec};
use crate::files::{self, Digest, shown};
use crate::judge::Solver;
use crate::model::text::{count, visible};
use crate::model::{Points, Results, Submission, Time, Verdict};
use crate::problem::Problem;
use crate::report::console::Console;
use crate::report::failure;
use crate::report::style::dotted;
use crate::verify::Source;
use crate::verify::stress::{Budget, Failure, Stress};

/// Find an input on which a solver and the reference differ, and shrink it
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  judge stress hw.cpp
  judge stress hw.cpp --seed 7 --duration 1m --save
  judge stress builtin")]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverChoice,
    /// The same seed gives the same inputs [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search
    #[arg(long, value_name = "TIME", default_value = "10s")]
    duration: Time,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// Add the input that was found to the cases, with the reference's answer
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    judging: Judging,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let session =
        Session::new(&args.judging, Problem::load_even_if_empty(&args.judging.overrides())?)?;
    let (name, spec) = session.solver(&args.solver)?;
    let mut console = session.console(colour, false);
    let mut pool = session.pool(usize::MAX)?;
    let judge = session.timed_judge(&mut pool, &mut console)?;
    let source = Source::new(&judge, &mut pool, matches!(spec, Spec::Builtin))?;
    source.flaw(pool.first())?.iter().for_each(|flaw| console.warn(flaw));
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    console.line(dotted([
        format!("{} against {}", visible(&name).bold(), visible(&source.reference)),
        format!("seed {seed}"),
    ]));
    console.flush();

    let mut submission = Submission::unjudged(&name, Verdict::Ac, String::new(), Points(0.0));
    let mut cases = Vec::new();
    match judge.build(&spec, &mut pool.first().main)? {
        Built::Failed(log) => {
            failure::log(&mut console, &format!("CE: it does not build\n{log}"));
            (submission.verdict, submission.message) = (Verdict::Ce, log);
        }
        Built::Ready(program) => {
            let io = judge.io_for(&spec);
            let stress = Stress {
                source: &source,
                solver: Solver { program: &program, io: &io },
                seed,
                avoids: &|_| false,
            };
            let (budget, started) = (
                Budget { time: args.duration.0, runs: args.runs.unwrap_or(usize::MAX) },
                Instant::now(),
            );
            let seconds = budget.time.as_secs() as usize;
            let (found, tried) = stress.search(&mut pool, budget, &mut |_| {
                console.progress(started.elapsed().as_secs() as usize, seconds, "seconds")
            })?;
            console.end_progress();
            let effort =
                format!("{} in {:.1} s", count(tried, "input"), started.elapsed().as_secs_f64());
            submission.notes.push(format!("seed {seed}, {effort}"));
            match found {
                None => console.line(format!("{} No difference on {effort}.", "AC".green().bold())),
                Some(found) => {
                    console.line(format!(
                        "It fails on input {tried}. Shrinking that, from {} bytes.",
                        found.input.len()
                    ));
                    console.flush();
                    let found = stress.shrink(&mut pool, found)?;
                    cases.push(session.describe_in_full(&found.case));
                    failure::block(&mut console, &cases[0], &found.result, None);
                    conclude(args, &session.problem, &found, seed, &mut console)?;
                    (submission.verdict, submission.cases) =
                        (found.result.verdict, vec![found.result]);
                }
            }
        }
    }
    let status = super::run::status_of(&submission);
    let setup = session.setup(&judge, &pool);
    args.judging.data.write(&Results {
        version: Results::VERSION,
        setup,
        shard: None,
        groups: Vec::new(),
        cases,
        submissions: vec![submission],
    })?;
    Ok(status)
}

fn conclude(
    args: &Args,
    problem: &Problem,
    found: &Failure,
    seed: u64,
    console: &mut Console,
) -> Result<()> {
    let mut answer = Vec::new();
    if let Some(data) = &found.case.answer {
        data.open()?.0.read_to_end(&mut answer)?;
    }
    if found.result.detail.as_ref().is_none_or(|detail| detail.diff.is_empty()) {
        failure::section(
            console,
            "the reference's answer",
            &crate::model::text::excerpt(&answer[..answer.len().min(4096)], true, 12, 100).text,
        );
    }
    if !args.save {
        console.line(format!(
            "\nAdd it to the cases by running this again with --seed {seed} --save."
        ));
        return Ok(());
    }
    let (folder, ending) = if problem.package.is_some() {
        (problem.cases_folder.join("secret"), "ans")
    } else {
        (problem.cases_folder.clone(), "out")
    };
    let input = folder.join(format!("stress-{:.8}.in", Digest::of(&found.input).to_string()));
    if input.exists() {
        console.line(format!("\nIt is among the cases already, as {}.", visible(shown(&input))));
        return Ok(());
    }
    // The answer comes first, so that an interruption leaves no input without one.
    files::replace(&input.with_extension(ending), |out| out.write_all(&answer))?;
    files::create_new(&input, |out| out.write_all(&found.input))?;
    console.line(format!("\nSaved as {} with its answer.", visible(shown(&input))));
    Ok(())
}
