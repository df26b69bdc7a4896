//! `judge doctor`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use colored::Colorize;

use super::Status;
use super::options::{Colour, Judging};
use super::session::Session;
use crate::build::{Language, Spec, cache_folder};
use crate::judge::{Judge, Worker, read_start, trouble};
use crate::model::Size;
use crate::model::text::{visible, visible_lines};
use crate::problem::{Data, Problem};
use crate::report::console::Console;
use crate::report::style::{cell, column_width};
use crate::sandbox::Isolation;

/// Show each toolchain with a self-test, and which protections hold on this machine
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Example:\n  judge doctor")]
pub(super) struct Args {
    /// The configuration [default: the nearest judge.toml here or above]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Test the toolchains without isolation
    #[arg(long)]
    no_sandbox: bool,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let options =
        Judging { config: args.config.clone(), no_sandbox: args.no_sandbox, ..Judging::default() };
    let session = Session::new(&options, Problem::without_cases(args.config.as_deref())?)?;
    let mut console = Console::new(false, colour.forced());
    let mut pool = session.pool(usize::MAX)?;
    let judge = session.judge(&mut pool)?;

    console.line(format!("{} {}", "Isolation:".bold(), pool.isolation()));
    show_layers(&mut console, pool.isolation());
    let holds = try_walls(&mut console, &judge, pool.first())?;
    console.line(format!("\n{}", "Toolchains".bold()));
    console.flush();
    let languages: Vec<_> = session.languages.iter().collect();
    let width = column_width("", languages.iter().map(|language| &language.name));
    let findings =
        pool.map(&languages, |worker, language| Ok(self_test(&judge, worker, language)))?;
    for (language, finding) in languages.iter().zip(findings) {
        let (mark, text) = match (judge.builder.tool(language), finding) {
            (Ok(tool), Ok(())) => ("ok     ".green(), tool.display().to_string()),
            (Ok(_), Err(why)) => ("failed ".red(), format!("{why:#}")),
            (Err(why), _) => ("missing".yellow(), format!("{why:#}")),
        };
        console.line(format!(
            "  {}  {mark}  {}",
            cell(&language.name, width),
            visible_lines(text).replace('\n', "\n      ")
        ));
    }
    let cache = cache_folder().map(|folder| visible(folder.as_os_str().as_encoded_bytes()));
    console.line(format!(
        "\n{} {}",
        "Build cache:".bold(),
        cache.as_deref().unwrap_or("none; set XDG_CACHE_HOME")
    ));
    Ok(if holds || args.no_sandbox { Status::Fine } else { Status::Broken })
}

fn row(console: &mut Console, holds: bool, text: &str) {
    console.line(format!("  {}  {text}", if holds { "yes".green() } else { "no ".yellow() }));
}

fn show_layers(console: &mut Console, held: Isolation) {
    let abi = held.landlock.map_or_else(String::new, |abi| format!(" (ABI {abi})"));
    row(
        console,
        held.landlock.is_some(),
        &format!("Landlock{abi}: programs can open only their own files"),
    );
    row(
        console,
        held.seccomp,
        "seccomp: no sockets, no tracing, no changes to other files or processes",
    );
    row(
        console,
        held.namespaces,
        "namespaces: other files and processes do not even seem to exist",
    );
    if held.own_user {
        row(console, true, "programs run as a user of their own, not as root");
    }
}

/// Runs a program on nothing, and returns what it printed.
fn output_of(
    judge: &Judge,
    worker: &mut Worker,
    spec: &Spec,
    arguments: &[String],
) -> Result<String> {
    let program = judge.build_solver(spec, "the self-test", &mut worker.main)?;
    let (program, limits) = (program.with_arguments(arguments), judge.tool_limits());
    let input = Data::Bytes(Arc::default());
    let run = judge.capture(
        worker.main.get()?,
        &program,
        &judge.problem.io,
        &input,
        limits,
        &mut |output| Ok(read_start(output, Size::kib(1))?.0),
    )?;
    if let Some((_, why)) = trouble(&run.outcome.usage, &limits) {
        bail!("the self-test failed: {why}\n{}", String::from_utf8_lossy(&run.outcome.stderr));
    }
    Ok(String::from_utf8_lossy(&run.output).into_owned())
}

/// Has a shell try the walls, with a file and a process of the judge's own as decoys.
fn try_walls(console: &mut Console, judge: &Judge, worker: &mut Worker) -> Result<bool> {
    let decoy = tempfile::NamedTempFile::with_prefix("boxjudge-decoy-")?;
    let script = r#"true <"$1" && echo read; echo write >>"$1"; kill -0 "$2" && echo signal; true"#;
    let arguments = [decoy.path().display().to_string(), std::process::id().to_string()];
    let got_through =
        output_of(judge, worker, &Spec::Command(script.to_owned(), "/".into()), &arguments)?;
    let got_through = got_through + &std::fs::read_to_string(decoy.path())?;
    for (attempt, text) in [
        ("read", "reading a file outside"),
        ("write", "writing a file outside"),
        ("signal", "signalling another process"),
    ] {
        row(
            console,
            !got_through.contains(attempt),
            &format!("tried just now, and refused: {text}"),
        );
    }
    Ok(got_through.is_empty())
}

/// A language that `judge.toml` adds has no program to test with; finding its tool must do.
fn self_test(judge: &Judge, worker: &mut Worker, language: &Arc<Language>) -> Result<()> {
    let Some(hello) = language.hello() else { return Ok(()) };
    match output_of(judge, worker, &Spec::Sources(hello), &[])?.trim() {
        "42" => Ok(()),
        other => bail!("the self-test printed \"{other}\", not 42"),
    }
}
