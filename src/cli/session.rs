//! What every judging command sets up first, and writes last.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::options::{Colour, Judging, SolverChoice, is_stdout};
use crate::build::{BUILTIN, Languages, Spec, cache_folder};
use crate::files::{self, unix_text};
use crate::judge::{Judge, Pool, read_start};
use crate::model::text::{excerpt, some_of};
use crate::model::{CaseInfo, Results, Setup, Size, Submission};
use crate::problem::{Case, Problem};
use crate::report::console::Console;
use crate::report::{json, junit};
use crate::sandbox::{Policy, Secrets};
use crate::sokoban::draw;

/// An input up to this size is shown whole.
const INPUT_LINES: usize = 24;
const INPUT_WIDTH: usize = 110;
/// Inputs are kept in the results for this many of the failed cases.
const MOST_INPUTS: usize = 2000;

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // A second signal ends the judge at once; its helpers clean up after it.
        _ = signal_hook::flag::register_conditional_shutdown(signal, 130, flag.clone());
        _ = signal_hook::flag::register(signal, flag.clone());
    }
    flag
});

pub(super) fn was_interrupted() -> bool {
    INTERRUPT.load(Ordering::Relaxed)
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
        options
            .json
            .iter()
            .chain(&options.junit)
            .filter(|path| !is_stdout(path))
            .try_for_each(|path| files::check_writable(path))?;
        let config = &problem.config;
        let mut secrets = Secrets::default();
        let solutions = config.solutions.iter().map(|folder| config.root.join(folder));
        let always = [problem.cases_folder.clone()]
            .into_iter()
            .chain(problem.linked.clone())
            .chain(solutions)
            .chain(cache_folder());
        always.for_each(|path| secrets.hide(&path));
        let near = std::env::home_dir()
            .into_iter()
            .chain(config.path.as_ref().map(|_| config.root.clone()));
        near.for_each(|path| secrets.hide_unless_named(&path));
        Ok(Self { options: options.clone(), languages: Languages::new(config)?, problem, secrets })
    }

    /// Keeps `path` from every program too.
    pub fn hide(&mut self, path: &Path) {
        self.secrets.hide(path);
    }

    /// A console that has said what is odd about the cases.
    pub fn console(&self, colour: Colour) -> Console {
        let mut console = Console::new(self.options.takes_stdout(), colour.forced());
        self.problem.leftovers.messages().iter().for_each(|message| console.warn(message));
        let mut ungrouped =
            self.problem.cases.iter().filter(|case| case.group.is_none()).peekable();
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

    /// The reference's name and program.
    pub fn reference(&self) -> Result<(String, Spec)> {
        let name = self.problem.config.reference.as_deref().unwrap_or(BUILTIN);
        Ok((name.to_owned(), Spec::of_setting(name, &self.problem, &self.languages)?))
    }

    /// The chosen solver's name and program.
    pub fn solver(&self, choice: &SolverChoice) -> Result<(String, Spec)> {
        Ok(match (&choice.cmd, &choice.solver) {
            (Some(line), _) => {
                (line.clone(), Spec::Command(line.clone(), std::env::current_dir()?))
            }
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
            fingerprint: String::new(),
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
            self.describe(case, shows_input)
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

    pub fn describe(&self, case: &Case, shows_input: bool) -> CaseInfo {
        let input = || {
            let (start, is_all) =
                read_start(&mut unix_text(case.input.open().ok()?.0), Size::kib(32)).ok()?;
            let figure = super::solve::parse_board(&start[..])
                .ok()
                .filter(|_| is_all)
                .as_ref()
                .and_then(draw::figure);
            Some((excerpt(&start, is_all, INPUT_LINES, INPUT_WIDTH), figure))
        };
        let (input, figure) = shows_input.then(input).flatten().unzip();
        CaseInfo {
            name: case.name.to_string(),
            sample: case.sample,
            group: case.group,
            input,
            figure: figure.flatten(),
        }
    }

    /// Writes the files that `--json` and `--junit` ask for.
    pub fn write(&self, results: &Results) -> Result<()> {
        write_to(self.options.json.as_ref(), |out| json::write(results, out))?;
        write_to(self.options.junit.as_ref(), |out| junit::write(results, out))
    }
}

/// Writes to the file, to standard output for `-`, or nowhere. A reader who has left is no error.
pub(super) fn write_to(
    path: Option<&PathBuf>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match path {
        Some(path) if is_stdout(path) => {
            let mut bytes = Vec::new();
            fill(&mut bytes)?;
            let written = io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush());
            written
                .or_else(|error| {
                    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
                })
                .context("cannot write to stdout")
        }
        Some(path) => files::replace(path, fill),
        None => Ok(()),
    }
}
