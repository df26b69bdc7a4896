//! Searches fresh inputs for one that a solver fails on, and shrinks it.
//!
//! Trials are numbered, and the failure with the lowest number wins, so the result depends on the
//! seed and not on how the workers were scheduled.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Source, boards};
use crate::judge::{Pool, Solver, Worker};
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::sandbox::Interrupted;

/// The first trials are all of the least size, where a failure needs little shrinking.
const SMALLEST_FIRST: usize = 24;
/// While shrinking: the sizes that are searched again, and with how many seeds each.
const SMALLER_SIZES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 22, 35, 60];
const SEEDS_PER_SIZE: usize = 48;
/// A solver that runs out of time makes each step slow, so shrinking stops after this long.
const SHRINK_TIME: Duration = Duration::from_secs(20);
const SHRINK_TIME_FOR_TLE: Duration = Duration::from_secs(5);

/// A case that the solver fails.
#[derive(Clone)]
pub struct Failure {
    /// Its input.
    pub input: Arc<[u8]>,
    /// The input with the reference's answer.
    pub case: Case,
    /// What the solver did on it.
    pub result: CaseResult,
    size: u32,
}

/// When a search gives up.
#[derive(Clone, Copy)]
pub struct Budget {
    /// After this long.
    pub time: Duration,
    /// Or after this many inputs.
    pub runs: usize,
}

/// One solver under test.
pub struct Stress<'a> {
    /// Where cases come from.
    pub source: &'a Source<'a>,
    /// The solver.
    pub solver: Solver<'a>,
    /// What all the inputs follow from.
    pub seed: u64,
    /// Inputs that must not come up, such as those of secret cases.
    pub avoids: &'a (dyn Fn(&[u8]) -> bool + Sync),
}

impl Stress<'_> {
    /// Generators are given seeds that fit in an `int`.
    fn rng(&self, round: u32, trial: usize) -> (fastrand::Rng, u64) {
        let mut rng = fastrand::Rng::with_seed(
            fastrand::Rng::with_seed(self.seed).u64(..) ^ (u64::from(round) << 48 | trial as u64),
        );
        let seed = rng.u64(..1 << 31);
        (rng, seed)
    }

    /// `size` is what the input was generated with; a simplified one has none.
    fn attempt(
        &self,
        worker: &mut Worker,
        input: Arc<[u8]>,
        size: Option<u32>,
    ) -> Result<Option<Failure>> {
        if (self.avoids)(&input) {
            return Ok(None);
        }
        let tried = self.judge(worker, input.clone(), size.unwrap_or(0));
        // Boards that the judge made up may lie outside what this problem allows.
        let is_made_up = size.is_none() || !self.source.has_generator();
        if is_made_up && !matches!(tried, Ok(None)) && !self.source.is_valid(worker, &input)? {
            return Ok(None);
        }
        tried
    }

    fn judge(&self, worker: &mut Worker, input: Arc<[u8]>, size: u32) -> Result<Option<Failure>> {
        let case = self.source.case(worker, &input)?;
        let result = self.source.judge.judge_case(worker, self.solver, &case)?;
        if result.verdict == Verdict::Ac {
            return Ok(None);
        }
        self.source.check_valid(worker, &case, &input)?;
        if result.verdict.blames_setup() {
            bail!("the judge's side failed on a generated input: {}", result.message);
        }
        Ok(Some(Failure { input, case, result, size }))
    }

    /// The first failure, if there is one, and how many inputs were tried up to it.
    pub fn search(
        &self,
        pool: &mut Pool,
        budget: Budget,
        progress: &mut dyn FnMut(usize),
    ) -> Result<(Option<Failure>, usize)> {
        let trial = |worker: &mut Worker, number: usize| {
            let (mut rng, seed) = self.rng(0, number);
            // Most faults show on small inputs, which are also the quickest.
            let most = match number % 16 {
                _ if number < SMALLEST_FIRST => 1,
                0 => 100,
                8 => 30,
                _ => 8,
            };
            let size = rng.u32(1..=most.min(self.source.largest()));
            let input = self.source.input(worker, seed, size)?;
            self.attempt(worker, input, Some(size))
        };
        first_failure(pool, budget.runs, Instant::now() + budget.time, trial, progress)
    }

    /// A failure of the same kind on the smallest input that can be found.
    pub fn shrink(&self, pool: &mut Pool, mut best: Failure) -> Result<Failure> {
        let verdict = best.result.verdict;
        let deadline = Instant::now()
            + if verdict == Verdict::Tle { SHRINK_TIME_FOR_TLE } else { SHRINK_TIME };
        let alike =
            |failure: Option<Failure>| failure.filter(|failure| failure.result.verdict == verdict);
        let found_at = best.size;
        for size in SMALLER_SIZES.into_iter().filter(|&size| size < found_at || size == 1) {
            let trial = |worker: &mut Worker, number: usize| {
                let input = self.source.input(worker, self.rng(size, number).1, size)?;
                if input.len() < best.input.len() {
                    self.attempt(worker, input, Some(size)).map(alike)
                } else {
                    Ok(None)
                }
            };
            if let (Some(smaller), _) =
                first_failure(pool, SEEDS_PER_SIZE, deadline, trial, &mut |_| {})?
            {
                best = smaller;
                break;
            }
        }
        loop {
            let simpler = boards::simplifications(&best.input);
            let trial = |worker: &mut Worker, number: usize| {
                // A reference may count on what the generator promises; the find must outlive that.
                match self.attempt(worker, simpler[number][..].into(), None) {
                    Err(error) if !error.is::<Interrupted>() => Ok(None),
                    tried => tried.map(alike),
                }
            };
            match first_failure(pool, simpler.len(), deadline, trial, &mut |_| {})? {
                (Some(smaller), _) => best = smaller,
                (None, _) => return Ok(best),
            }
        }
    }
}

fn first_failure(
    pool: &mut Pool,
    trials: usize,
    deadline: Instant,
    trial: impl Fn(&mut Worker, usize) -> Result<Option<Failure>> + Sync,
    progress: &mut dyn FnMut(usize),
) -> Result<(Option<Failure>, usize)> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(trials));
    let mut found = Vec::new();
    let work = |worker: &mut Worker, emit: &dyn Fn((usize, Result<Failure>)) -> Result<()>| {
        while Instant::now() < deadline {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= end.load(Ordering::Relaxed) {
                break;
            }
            if let Some(failure) = trial(worker, number).transpose() {
                end.fetch_min(number + 1, Ordering::Relaxed);
                emit((number, failure))?;
            }
        }
        Ok(())
    };
    pool.work(work, |failures| {
        found.append(failures);
        progress(next.load(Ordering::Relaxed));
        Ok(())
    })?;
    let first = found.into_iter().min_by_key(|&(number, _)| number).map(|(_, failure)| failure);
    Ok((first.transpose()?, next.into_inner().min(end.into_inner())))
}
