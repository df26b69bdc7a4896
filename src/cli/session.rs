//! What every judging command sets up first, and writes last.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::options::{Colour, Judging, SolverChoice};
use crate::build::{Author, Languages, Spec, cache_folder};
use crate::files::unix_text;
use crate::judge::{Judge, Pool, read_start};
use crate::model::text::{excerpt, some_of};
use crate::model::{CaseInfo, Results, Setup, Size, Submission};
use crate::problem::{Case, Problem};
use crate::report::console::Console;
use crate::sandbox::{Interrupted, Policy, Secrets};
use crate::verify;

/// An input up to this size is shown whole.
const INPUT_LINES: usize = 24;
const INPUT_WIDTH: usize = 110;
/// Inputs are kept in the results for this many of the failed cases.
const MOST_INPUTS: usize = 2000;

/// SIGHUP is left alone, so that `nohup` works.
static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    [SIGINT, SIGTERM].into_iter().for_each(|signal| catch(signal, &flag));
    flag
});

/// A second signal ends the judge at once; its helpers clean up after it.
fn catch(signal: i32, flag: &Arc<AtomicBool>) {
    _ = signal_hook::flag::register_conditional_shutdown(signal, 130, flag.clone());
    _ = signal_hook::flag::register(signal, flag.clone());
}

/// Turns every polite signal into an interruption, for a command that must tidy up itself.
pub(super) fn catch_all_signals() {
    [SIGHUP, SIGQUIT].into_iter().for_each(|signal| catch(signal, &INTERRUPT));
}

/// Fails once the user has asked the judge to stop.
pub(super) fn check_interrupt() -> Result<()> {
    if INTERRUPT.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
}

pub(super) struct Session {
    pub options: Judging,
    pub problem: Problem,
    pub languages: Languages,
    secrets: Secrets,
}

impl Session {
    pub fn open(options: &Judging) -> Result<Self> {
        Self::new(options, Problem::load(&options.overrides())?)
    }

    pub fn new(options: &Judging, problem: Problem) -> Result<Self> {
        options.data.check()?;
        let config = &problem.config;
        let mut secrets = Secrets::default();

        let always = [problem.cases_folder.clone()]
            .into_iter()
            .chain(problem.linked.clone())
            .chain(problem.solutions_folder())
            .chain(cache_folder());
        always.for_each(|path| secrets.hide(&path));
        let near = std::env::home_dir().into_iter().chain(
            (config.path.is_some() || problem.package.is_some()).then(|| config.root.clone()),
        );
        near.for_each(|path| secrets.hide_unless_named(&path));
        Ok(Self { options: options.clone(), languages: Languages::new(config)?, problem, secrets })
    }

    /// Keeps `path` from every program too.
    pub fn hide(&mut self, path: &Path) {
        self.secrets.hide(path);
    }

    /// A console that has said what is odd about the cases.
    pub fn console(&self, colour: Colour, is_stdout_taken: bool) -> Console {
        let mut console =
            Console::new(is_stdout_taken || self.options.data.takes_stdout(), colour.forced());
        self.problem.leftovers.messages().iter().for_each(|message| console.warn(message));
        self.problem
            .package
            .iter()
            .flat_map(|package| &package.passed_over)
            .for_each(|what| console.warn(format!("not supported, and passed over: {what}")));
        let mut ungrouped = self
            .problem
            .cases
            .iter()
            .filter(|case| case.group.is_none() && !case.sample)
            .peekable();
        if ungrouped.peek().is_some() {
            console.warn(format!(
                "in no [[group]], and so worth no points: {}",
                some_of(ungrouped.map(|case| &case.name), 8)
            ));
        }
        console
    }

    pub fn policy(&self) -> Policy {
        Policy {
            isolate: !self.options.no_sandbox,
            secrets: self.secrets.clone(),
            interrupt: INTERRUPT.clone(),
        }
    }

    /// Starts no more workers than there are `tasks`.
    pub fn pool(&self, tasks: usize) -> Result<Pool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Pool::start(&self.policy(), self.options.jobs.map_or_else(cores, usize::from).min(tasks))
    }

    pub fn judge(&self, pool: &mut Pool) -> Result<Judge<'_>> {
        Judge::new(&self.problem, &self.languages, pool)
    }

    /// A judge whose time limit is settled, even for a package that states none.
    pub fn timed_judge(&self, pool: &mut Pool, console: &mut Console) -> Result<Judge<'_>> {
        let mut judge = self.judge(pool)?;
        verify::settle_time_limit(&mut judge, pool, &mut |done, total| {
            console.progress(done, total, "cases, to find the time limit")
        })?;
        console.end_progress();
        Ok(judge)
    }

    /// The reference's name and program.
    pub fn reference(&self) -> Result<(String, Spec)> {
        verify::reference(&self.problem, &self.languages)
    }

    /// The chosen solver's name and program.
    pub fn solver(&self, choice: &SolverChoice) -> Result<(String, Spec)> {
        Ok(match (&choice.cmd, &choice.solver) {
            (Some(line), _) => (
                line.clone(),
                Spec::of_line(line, &std::env::current_dir()?, &self.languages, Author::Stranger)?,
            ),
            (None, Some(solver)) => (
                solver.to_string_lossy().into_owned(),
                Spec::of_argument(solver, &self.problem, &self.languages)?,
            ),
            (None, None) => self.reference()?,
        })
    }

    pub fn setup(&self, judge: &Judge, pool: &Pool) -> Setup {
        Setup {
            problem: self.problem.name.clone(),
            time_limit_ms: judge.time.into(),
            memory_limit_kib: self.problem.limits.memory.0 >> 10,
            check: self.problem.check.to_string(),
            isolation: pool.isolation().to_string(),
            ..Setup::default()
        }
    }

    /// The results, with the inputs of the cases that someone failed.
    pub fn results(&self, setup: Setup, submissions: Vec<Submission>) -> Results {
        let failed: HashSet<_> =
            submissions.iter().flat_map(Submission::failures).map(|case| &case.name).collect();
        let mut room = MOST_INPUTS;
        let cases = self.problem.cases.iter().map(|case| {
            let shows_input = failed.contains(&case.name) && (room > 0 || case.sample);
            room = room.saturating_sub(usize::from(shows_input));
            describe(case, shows_input.then_some((INPUT_LINES, INPUT_WIDTH)))
        });
        let cases = cases.collect();
        Results {
            version: Results::VERSION,
            setup,
            shard: None,
            groups: self.problem.groups.clone(),
            cases,
            submissions,
        }
    }

    /// A case that is not among the problem's, with as much of its input as anyone would read.
    pub fn describe_in_full(&self, case: &Case) -> CaseInfo {
        describe(case, Some((400, 400)))
    }
}

/// `room` is the most lines and columns of the input to keep.
fn describe(case: &Case, room: Option<(usize, usize)>) -> CaseInfo {
    let input = room.and_then(|(lines, columns)| {
        let (start, is_all) =
            read_start(&mut unix_text(case.input.open().ok()?.0), Size::kib(32)).ok()?;
        Some((
            excerpt(&start, is_all, lines, columns),
            is_all.then(|| verify::boards::figure(&start)).flatten(),
        ))
    });
    let (input, figure) = input.unzip();
    CaseInfo {
        name: case.name.to_string(),
        sample: case.sample,
        group: case.group,
        input,
        figure: figure.flatten(),
    }
}
