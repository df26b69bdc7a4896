//! The command line: one file a command, and the exit status.

mod answers;
mod completions;
mod counterexamples;
mod doctor;
mod generate;
mod grade;
mod init;
mod options;
mod play;
mod report;
mod run;
mod session;
mod solve;
mod stress;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use colored::Colorize;

use crate::model::text::visible_lines;
use crate::report::console;
use crate::sandbox::{self, Interrupted};
use options::Colour;

/// A local online judge: drop cases in a folder, judge a solver or a class, read the verdicts.
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: Colour,
}

const EXAMPLES: &str = "Examples:
  judge                         judge the reference on ./cases (the same as `judge run`)
  judge run hw.cpp              build and judge one program
  judge grade submissions.zip   grade a class
  judge verify                  check the cases and the reference

Exit status: 0 all is well; 1 the solver failed, or something was found; 2 the set-up is at fault.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Grade(grade::Args),
    Verify(verify::Args),
    Answers(answers::Args),
    Stress(stress::Args),
    Report(report::Args),
    Solve(solve::Args),
    Gen(generate::Args),
    Play(play::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    /// The solver failed, or a check found something.
    Found = 1,
    /// The set-up is at fault.
    Broken = 2,
    Interrupted = 130,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    // These two start once for each worker or case, so they skip the parser.
    let result = match &arguments[..] {
        [_, only] if only == sandbox::HELPER_ARGUMENT => {
            sandbox::helper::serve().map(|()| Status::Fine)
        }
        [_, only] if only == "solve" && !std::io::stdin().is_terminal() => {
            solve::run(&solve::Args::default(), Colour::Auto)
        }
        _ => dispatch(parse(arguments)),
    };
    ExitCode::from(result.unwrap_or_else(|error| explain(&error)) as u8)
}

/// Without a command, the arguments are those of `run`.
fn parse(mut arguments: Vec<OsString>) -> Cli {
    Cli::try_parse_from(&arguments).unwrap_or_else(|error| {
        let first = arguments.get(1).map(|first| first.to_string_lossy().into_owned());
        let is_for_run = first.is_none_or(|first| {
            let is_command = Cli::command().find_subcommand(&first).is_some() || first == "help";
            !is_command
                && (first.starts_with('-') && error.use_stderr()
                    || std::path::Path::new(&first).exists())
        });
        if !is_for_run {
            error.exit();
        }
        arguments.insert(arguments.len().min(1), "run".into());
        Cli::parse_from(arguments)
    })
}

fn dispatch(Cli { command, color }: Cli) -> Result<Status> {
    let status = match command {
        Command::Run(args) => run::run(&args, color),
        Command::Grade(args) => grade::run(&args, color),
        Command::Verify(args) => verify::run(&args, color),
        Command::Answers(args) => answers::run(&args, color),
        Command::Stress(args) => stress::run(&args, color),
        Command::Report(args) => report::run(&args, color),
        Command::Init(args) => init::run(&args, color),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Solve(args) => solve::run(&args, color),
        Command::Play(args) => play::run(&args, color),
        Command::Gen(args) => generate::run(&args),
        Command::Doctor(args) => doctor::run(&args, color),
    }?;
    console::check_written()?;
    Ok(status)
}

fn explain(error: &anyhow::Error) -> Status {
    let io_kind = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    if io_kind == Some(std::io::ErrorKind::BrokenPipe) {
        return Status::Fine;
    }
    let mut stderr = std::io::stderr();
    if error.is::<Interrupted>() || session::check_interrupt().is_err() {
        _ = writeln!(stderr, "interrupted");
        return Status::Interrupted;
    }
    let label = if stderr.is_terminal() { "error:".red().bold() } else { "error:".normal() };
    _ = writeln!(stderr, "{label} {}", visible_lines(format!("{error:#}")));
    Status::Broken
}
