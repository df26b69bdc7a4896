//! Time limits that follow from the right solutions' times.

use std::time::Duration;

use anyhow::{Context, Result};

use super::solutions::{self, Solution};
use crate::files::Digest;
use crate::judge::{Judge, Pool};
use crate::model::{Submission, Verdict};

/// The limit under which a package's accepted solutions are timed.
pub const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);
/// A suggested limit is this many times the slowest right solution's time.
const MARGIN: f64 = 3.0;

/// A round limit that leaves a safe margin above `slowest`.
pub fn suggested_limit(slowest: Duration) -> Duration {
    let wanted = slowest.mul_f64(MARGIN);
    let round = [100, 200, 300, 500, 1000, 1500].map(Duration::from_millis);
    round
        .into_iter()
        .find(|&limit| limit >= wanted)
        .unwrap_or_else(|| Duration::from_secs(wanted.as_secs() + 1))
}

/// The limit that a package's rule gives for these results of its accepted solutions.
pub fn derived_limit(
    (multiplier, step): (f64, Duration),
    accepted: &[Submission],
) -> Option<Duration> {
    let passes =
        accepted.iter().flat_map(|result| &result.cases).filter(|case| case.verdict == Verdict::Ac);
    let slowest = passes.map(|case| case.cpu_ms.0 / 1000.0).reduce(f64::max)?;
    Some(step.mul_f64((slowest * multiplier / step.as_secs_f64()).ceil().max(1.0)))
}

/// If the problem is a package with no stated limit, works that out. It is then remembered, so
/// that everyone who is graded on this machine gets the same one.
pub fn settle_time_limit(
    judge: &mut Judge,
    pool: &mut Pool,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<()> {
    let Some(timing) = judge.problem.package.as_ref().and_then(|package| package.timing) else {
        return Ok(());
    };
    // A filter must not change the limit.
    let mut whole = judge.problem.clone();
    whole.cases.append(&mut whole.filtered_out);
    whole.cases.sort_by(|one, other| one.name.cmp(&other.name));
    let (mut accepted, _) = solutions::find(&whole, judge.languages)?;
    accepted.retain(Solution::is_accepted);
    solutions::drop_uninstalled(judge, &mut accepted);
    let programs: Vec<_> = accepted
        .iter()
        .map(|solution| {
            solution.spec.sources().and_then(|sources| judge.builder.identity(sources).ok())
        })
        .collect();
    let inputs: Vec<_> =
        whole.cases.iter().map(|case| (&case.name, case.input.size().map(|size| size.0))).collect();
    let key = Digest::of(&("time limit", programs, inputs, timing.0.to_bits(), timing.1));
    judge.time = judge.builder.remembered(key, || {
        let mut timer = Judge::new(&whole, judge.languages, pool)?;
        timer.time = PROVISIONAL_LIMIT;
        let results = solutions::judge_all(&timer, pool, &accepted, &[], progress)?;
        derived_limit(timing, &results).context(
            "the package states no time limit, and has no accepted solution that runs here to \
             derive one from: give --time-limit",
        )
    })?;
    Ok(())
}
