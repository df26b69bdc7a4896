//! `judge run`.

use std::path::PathBuf;

use anyhow::Result;
use colored::Colorize;

use super::Status;
use super::options::{Colour, Judging, SolverChoice};
use super::session::{Session, check_interrupt};
use super::watch::Watch;
use crate::build::Spec;
use crate::judge::{Patience, Tally};
use crate::model::text::count;
use crate::model::{Results, Submission, Verdict};
use crate::problem::config::FILE_NAME;
use crate::problem::{Patterns, Problem};
use crate::report::console::Console;
use crate::report::failure;
use crate::report::table::{self, Table};

const FAILURES_SHOWN: usize = 3;

/// Judge one solver and print the verdict table
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  judge run hw.cpp
  judge run ./a.out --cases tests --time-limit 2s
  judge run --cmd 'python3 sol.py' --filter 'maze/*' --json -")]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverChoice,
    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever the cases, the solver or judge.toml change
    #[arg(long)]
    watch: bool,
    /// Show every row of a long table, and every failure in full
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    judging: Judging,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    if !args.watch {
        return run_once(args, &Session::open(&args.judging)?, colour);
    }
    let ignored: Vec<_> =
        args.judging.data.paths().map(std::path::absolute).collect::<Result<_, _>>()?;
    let mut watched = Vec::new();
    loop {
        // A file that is half saved or a folder that is still empty is no reason to stop watching.
        let problem = Problem::load_even_if_empty(&args.judging.overrides());
        match problem.and_then(|problem| Session::new(&args.judging, problem)) {
            Ok(session) => watched = inputs_of(args, &session),
            Err(error) if watched.is_empty() => return Err(error),
            Err(_) => {}
        }
        let watch = Watch::new(watched.clone(), ignored.clone());
        if let Err(error) =
            Session::open(&args.judging).and_then(|session| run_once(args, &session, colour))
        {
            check_interrupt()?;
            super::explain(&error);
        }
        let mut console = Console::new(args.judging.data.takes_stdout(), colour.forced());
        console.line(format!("\n{}\n", "Watching for changes; Ctrl-C stops.".dimmed()));
        console.flush();
        watch.wait()?;
    }
}

/// Judges the reference, for the sake of the files that `options` ask for.
pub(super) fn judge_reference(options: &Judging, colour: Colour) -> Result<Status> {
    run(&Args { judging: options.clone(), ..Args::default() }, colour)
}

/// All the files and folders that a run depends on.
fn inputs_of(args: &Args, session: &Session) -> Vec<PathBuf> {
    let (problem, config) = (&session.problem, &session.problem.config);
    let mut paths = vec![
        problem.cases_folder.clone(),
        config.path.clone().unwrap_or_else(|| config.root.join(FILE_NAME)),
    ];
    let checker = config
        .check
        .program
        .as_ref()
        .map(|checker| Spec::of_setting(checker, problem, &session.languages));
    paths.extend(
        checker
            .into_iter()
            .chain([session.solver(&args.solver).map(|(_, spec)| spec)])
            .flatten()
            .flat_map(|spec| spec.files()),
    );
    paths.extend(args.solver.solver.iter().flat_map(std::path::absolute));
    paths
}

fn run_once(args: &Args, session: &Session, colour: Colour) -> Result<Status> {
    let (name, spec) = session.solver(&args.solver)?;
    let mut console = session.console(colour, false);
    let cases = &session.problem.cases;
    let mut pool = session.pool(cases.len())?;
    let judge = session.timed_judge(&mut pool, &mut console)?;
    let setup = session.setup(&judge, &pool);
    console.line(table::heading(&name, &setup, cases.len()));
    console.line("");

    let mut table = Table::new(cases.iter().map(|case| &case.name), console.width(), args.all);
    let (mut tally, mut shown, mut has_stopped) = (Tally::new(&session.problem), 0, false);
    let entry = judge
        .entry(&spec, if args.fail_fast { Patience::FirstFailure } else { Patience::AllCases });
    judge.judge_all(&mut pool, &[entry], |events| {
        events.drain(..).for_each(|(_, event)| tally.record(event));
        while let Some(Some(result)) = tally.cases.get(shown).filter(|_| !has_stopped) {
            table.row(&mut console, result);
            (shown, has_stopped) = (shown + 1, args.fail_fast && result.verdict != Verdict::Ac);
        }
        console.progress(
            shown,
            cases.len(),
            if tally.build.is_some() { "cases" } else { "building" },
        );
        Ok(())
    })?;
    console.end_progress();
    // Cases that were under way at the first failure would make the result depend on timing.
    tally.cases[shown..].fill(None);

    let results = session.results(setup, vec![tally.conclude(&name, &spec, &session.problem)]);
    let submission = &results.submissions[0];
    table.finish(&mut console, submission, cases.len());
    show_failures(
        &mut console,
        &results,
        submission,
        if args.all { usize::MAX } else { FAILURES_SHOWN },
    );
    if matches!(spec, Spec::Builtin)
        && submission.verdict == Verdict::Re
        && submission.cases.iter().all(|case| case.verdict == Verdict::Re)
    {
        console.line(
            "\nThis was the built-in solver, which is for box pushing. To judge your own: judge \
             run YOUR_PROGRAM",
        );
    }
    if !args.judging.no_sandbox && seems_to_miss_a_file(submission) {
        console.line(
            "\nIn the sandbox a program sees only itself and its input. If it needs more files, \
             judge its folder,",
        );
        console.line("or list them in judge.toml under [sandbox] as read = [\"...\"].");
    }
    console.flush();
    args.judging.data.write(&results)?;
    Ok(status_of(submission))
}

pub(super) fn status_of(submission: &Submission) -> Status {
    match submission.verdict {
        _ if submission.score.is_none() => Status::Broken,
        Verdict::Ac => Status::Fine,
        _ => Status::Found,
    }
}

fn seems_to_miss_a_file(submission: &Submission) -> bool {
    let signs = [
        "No such file",
        "not found",
        "Permission denied",
        "No module named",
        "Cannot find module",
        "Could not find or load",
    ];
    let stderr = submission.failures().next().and_then(|case| Some(&case.detail.as_ref()?.stderr));
    stderr.is_some_and(|stderr| {
        !stderr.contains("pause: not found") && signs.iter().any(|sign| stderr.contains(sign))
    })
}

fn show_failures(console: &mut Console, results: &Results, submission: &Submission, most: usize) {
    if !submission.message.is_empty() {
        failure::log(console, &submission.message);
    }
    let failures =
        results.cases.iter().zip(&submission.cases).filter(|(_, case)| case.verdict != Verdict::Ac);
    for (info, case) in failures.clone().take(most) {
        failure::block(console, info, case, Some(&command_for(&case.name)));
    }
    if let more @ 1.. = failures.count().saturating_sub(most) {
        console.line(format!("\n{}; --all shows each in full", count(more, "more failure")));
    }
}

/// The command that was typed, narrowed to one case.
fn command_for(case: &str) -> String {
    let mut words = vec!["judge".to_owned()];
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        match word.split('=').next() {
            Some("--filter" | "--json" | "--junit" | "--color") => {
                _ = (!word.contains('=')).then(|| typed.next())
            }
            Some("--fail-fast" | "--all" | "--watch") => {}
            _ => words.push(word),
        }
    }
    if words.get(1).is_none_or(|word| word != "run") {
        words.insert(1, "run".to_owned());
    }
    let pattern = Patterns::literal(case).replace(char::is_control, "?");
    words.extend(if pattern.starts_with('-') {
        vec![format!("--filter={pattern}")]
    } else {
        vec!["--filter".to_owned(), pattern]
    });
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
