//! Spreads the builds and cases of many programs over the workers.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::machine::Machine;
use super::{Build, Judge, Pool, Solver, Worker};
use crate::build::{Built, Program, Spec};
use crate::model::{CaseResult, Millis, Size, Verdict};
use crate::problem::Io;
use crate::sandbox::Interrupted;

/// After this many TLEs held when run alone, a program that was never near its limit is taken to
/// be far over it on inputs at least as large, and its TLEs on those count at once.
const CONFIRMED_ENOUGH: usize = 2;
/// A pass that takes this share of the limit is near it.
const NEAR_LIMIT: f64 = 0.25;

/// When to stop judging a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// After all its cases.
    AllCases,
    /// After its first failure.
    FirstFailure,
    /// After its first TLE, which is expected of it and so is not tried again.
    FirstTimeout,
}

/// A program to judge.
pub struct Entry<'a> {
    /// The program.
    pub spec: &'a Spec,
    /// Its way of input and output.
    pub io: Io,
    /// The indices of the cases to run, in order.
    pub cases: Vec<usize>,
    /// When to stop.
    pub patience: Patience,
}

/// What happened to an entry.
pub enum Event {
    /// It was built, or could not be.
    Built(Build),
    /// The case with this index was judged.
    Case(usize, CaseResult),
}

#[derive(Default)]
struct Progress {
    program: Option<Arc<Program>>,
    started: usize,
    /// The sizes of the inputs on which a TLE held when run alone.
    confirmed_timeouts: Vec<Size>,
    was_near_limit: bool,
}

impl Progress {
    fn could_pass_alone(&self, input: Size) -> bool {
        let no_larger = self.confirmed_timeouts.iter().filter(|&&confirmed| confirmed <= input);
        self.was_near_limit || no_larger.count() < CONFIRMED_ENOUGH
    }
}

struct Queue {
    entries: Vec<Progress>,
    /// Entries that are built and have cases left to start.
    open: Vec<usize>,
    next_build: usize,
    building: usize,
}

enum Job {
    Build(usize),
    Case(usize, Arc<Program>, usize),
}

struct Schedule<'a> {
    judge: &'a Judge<'a>,
    entries: &'a [Entry<'a>],
    queue: Mutex<Queue>,
    built: Condvar,
    machine: Machine,
}

impl Judge<'_> {
    /// The entry for `spec` on every case.
    pub fn entry<'e>(&'e self, spec: &'e Spec, patience: Patience) -> Entry<'e> {
        Entry {
            spec,
            io: self.io_for(spec),
            cases: (0..self.problem.cases.len()).collect(),
            patience,
        }
    }

    /// Judges `entries`. `collect` gets events in batches, each with the index of its entry.
    pub fn judge_all(
        &self,
        pool: &mut Pool,
        entries: &[Entry],
        collect: impl FnMut(&mut Vec<(usize, Event)>) -> Result<()>,
    ) -> Result<()> {
        self.builder.expect(entries.iter().filter_map(|entry| entry.spec.sources()));
        let progress = entries.iter().map(|_| Progress::default()).collect();
        let schedule = Schedule {
            judge: self,
            entries,
            queue: Mutex::new(Queue {
                entries: progress,
                open: Vec::new(),
                next_build: 0,
                building: 0,
            }),
            built: Condvar::new(),
            machine: Machine::default(),
        };
        pool.work(|worker, emit| schedule.work(worker, emit), collect)
    }
}

impl Schedule<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, worker: &mut Worker, emit: &dyn Fn((usize, Event)) -> Result<()>) -> Result<()> {
        let mut last = None;
        while let Some(job) = self.next_job(last) {
            let (entry, event) = match job {
                Job::Build(entry) => (entry, Event::Built(self.build(worker, entry)?)),
                Job::Case(entry, program, case) => {
                    (entry, Event::Case(case, self.case(worker, entry, &program, case)?))
                }
            };
            emit((entry, event))?;
            last = Some(entry);
        }
        Ok(())
    }

    /// A worker stays with its program, whose view its sandbox already has; then it builds the
    /// next; only then does it help others.
    fn next_job(&self, last: Option<usize>) -> Option<Job> {
        let mut queue = self.queue();
        loop {
            let own = last.filter(|last| queue.open.contains(last));
            if own.is_none() && queue.next_build < self.entries.len() {
                (queue.next_build, queue.building) = (queue.next_build + 1, queue.building + 1);
                return Some(Job::Build(queue.next_build - 1));
            }
            if let Some(entry) = own.or(queue.open.first().copied()) {
                let (progress, cases) = (&mut queue.entries[entry], &self.entries[entry].cases);
                let job = Job::Case(entry, progress.program.clone()?, cases[progress.started]);
                progress.started += 1;
                if progress.started == cases.len() {
                    queue.close(entry);
                }
                return Some(job);
            }
            if queue.building == 0 {
                return None;
            }
            queue = self.built.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn build(&self, worker: &mut Worker, entry: usize) -> Result<Build> {
        let (built, _) =
            self.machine.share(|| self.judge.build(self.entries[entry].spec, &mut worker.main));
        let mut queue = self.queue();
        queue.building -= 1;
        self.built.notify_all();
        Ok(match built {
            Ok(Built::Ready(program)) => {
                let forgiven = program.forgiven.clone();
                if !self.entries[entry].cases.is_empty() {
                    queue.entries[entry].program = Some(Arc::new(program));
                    queue.open.push(entry);
                }
                Build::Done(forgiven)
            }
            Ok(Built::Failed(log)) => Build::Failed(log),
            Err(error) if error.is::<Interrupted>() => return Err(error),
            Err(error) => Build::Impossible(format!("{error:#}")),
        })
    }

    fn case(
        &self,
        worker: &mut Worker,
        entry: usize,
        program: &Program,
        case: usize,
    ) -> Result<CaseResult> {
        let Entry { ref io, patience, .. } = self.entries[entry];
        let case = &self.judge.problem.cases[case];
        let mut judge = || self.judge.judge_case(worker, Solver { program, io }, case);
        let (result, had_company) = self.machine.share(&mut judge);
        let mut result = result?;
        let mut confirmed_timeout = None;
        if result.verdict == Verdict::Tle && had_company && patience != Patience::FirstTimeout {
            let input = case.input.size().unwrap_or(Size(0));
            if self.queue().entries[entry].could_pass_alone(input) {
                result = CaseResult { rerun: true, ..self.machine.alone(judge)? };
                confirmed_timeout = (result.verdict == Verdict::Tle).then_some(input);
            }
        }

        let limit = Millis::from(self.judge.limits(program, Size(0)).cpu);
        let mut queue = self.queue();
        let progress = &mut queue.entries[entry];
        let is_timeout = result.verdict == Verdict::Tle;
        progress.confirmed_timeouts.extend(confirmed_timeout);
        progress.was_near_limit |=
            !is_timeout && (result.rerun || result.cpu_ms.0 > limit.0 * NEAR_LIMIT);
        match patience {
            Patience::FirstFailure if result.verdict != Verdict::Ac => queue.close(entry),
            Patience::FirstTimeout if is_timeout => queue.close(entry),
            _ => {}
        }
        Ok(result)
    }
}

impl Queue {
    fn close(&mut self, entry: usize) {
        self.open.retain(|&open| open != entry);
        self.entries[entry].program = None;
    }
}
