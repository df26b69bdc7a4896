//! Solutions whose verdicts are known from the folders that they are in.

use anyhow::{Result, ensure};

use super::demands::{self, Demand};
use crate::build::{Author, Languages, Spec};
use crate::files::{is_executable, natural_order, shown};
use crate::judge::{Judge, Patience, Pool, Tally};
use crate::model::{Points, Submission};
use crate::problem::Problem;
use crate::problem::package::programs_in;

/// A solution and what is expected of it.
pub struct Solution {
    /// Its folder and its name there.
    pub name: String,
    /// Its program.
    pub spec: Spec,
    demands: Vec<Demand>,
}

impl Solution {
    /// One that must pass every case.
    pub fn accepted(name: String, spec: Spec) -> Self {
        Self { name, spec, demands: vec![Demand::accepted()] }
    }

    /// Whether it must pass every case.
    pub fn is_accepted(&self) -> bool {
        self.demands.iter().any(Demand::permits_no_failure)
    }

    /// One TLE proves a slow solution slow, and each more would cost the whole limit.
    pub fn patience(&self) -> Patience {
        if self.demands.iter().all(Demand::is_settled_by_timeout) {
            Patience::FirstTimeout
        } else {
            Patience::AllCases
        }
    }

    /// How `result` falls short of what is expected, if it does.
    pub fn fault(&self, result: &Submission) -> Option<String> {
        let judged = result.cases.iter().map(|case| case.verdict);
        let verdicts: Vec<_> =
            judged.chain(result.cases.is_empty().then_some(result.verdict)).collect();
        let earns_nothing =
            self.name.starts_with("partially_accepted/") && result.score == Some(Points(0.0));
        let broken = self.demands.iter().find_map(|demand| demand.fault(&verdicts));
        broken.or(earns_nothing.then(|| "it should earn some points, but earns none".to_owned()))
    }
}

/// The solutions in order, and a line for each file that cannot be tried.
pub fn find(problem: &Problem, languages: &Languages) -> Result<(Vec<Solution>, Vec<String>)> {
    let (mut solutions, mut skipped) = (Vec::new(), Vec::new());
    let Some(root) = problem.solutions_folder() else { return Ok((solutions, skipped)) };
    ensure!(
        root.is_dir() || problem.package.is_some(),
        "{} names the solutions {}, which is not a folder",
        problem.config.shown_path(),
        shown(&root)
    );
    let loose = programs_in(&root)
        .into_iter()
        .filter(|path| languages.of(&path.to_string_lossy()).is_some());
    skipped.extend(
        loose.map(|path| format!("{}: it is in no folder that names a verdict", shown(&path))),
    );
    for path in programs_in(&root).iter().flat_map(|folder| programs_in(folder)) {
        let name = path.strip_prefix(&root)?.to_string_lossy().into_owned();
        let demands = demands::on(&name, problem.package.as_ref())?;
        let is_python_2 = |spec: &Spec| {
            spec.sources()
                .and_then(|sources| sources.files[0].text.lines().next())
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        };
        match (&demands[..], Spec::of_path(&path, problem, languages, Author::Setter)) {
            (_, Ok(Spec::Executable(_))) if languages.may_use(&name) => {}
            ([], _) => skipped.push(format!("{name}: its folder names no verdict")),
            (_, Ok(Spec::Executable(path)))
                if problem.package.is_some() || !is_executable(&path) =>
            {
                skipped.push(format!("{name}: not in a known language"))
            }
            (_, Ok(spec)) if is_python_2(&spec) => {
                skipped.push(format!("{name}: Python 2 is not a known language"))
            }
            (_, Err(why)) => skipped.push(format!("{name}: {why}")),
            (_, Ok(spec)) => solutions.push(Solution { name, spec, demands }),
        }
    }
    solutions.sort_by(|one, other| natural_order(&one.name, &other.name));
    Ok((solutions, skipped))
}

/// Takes out the solutions whose toolchain is missing, and returns a line for each.
pub fn drop_uninstalled(judge: &Judge, solutions: &mut Vec<Solution>) -> Vec<String> {
    let mut skipped = Vec::new();
    solutions.retain(|solution| {
        let missing =
            solution.spec.sources().and_then(|sources| judge.builder.tool(&sources.language).err());
        skipped.extend(missing.as_ref().map(|why| format!("{}: {why}", solution.name)));
        missing.is_none()
    });
    skipped
}

/// Judges `solutions`, and meanwhile builds those to be judged `later`, so that no core idles.
/// `progress` gets how many cases are done, and of how many.
pub fn judge_all(
    judge: &Judge,
    pool: &mut Pool,
    solutions: &[Solution],
    later: &[Solution],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Submission>> {
    let both = solutions.iter().chain(later);
    let mut entries: Vec<_> =
        both.map(|solution| judge.entry(&solution.spec, solution.patience())).collect();
    entries[solutions.len()..].iter_mut().for_each(|entry| entry.cases.clear());
    let (mut tallies, mut done) = (vec![Tally::new(judge.problem); entries.len()], 0);
    let total = solutions.len() * judge.problem.cases.len();
    judge.judge_all(pool, &entries, |events| {
        done += events.len();
        events.drain(..).for_each(|(entry, event)| tallies[entry].record(event));
        progress(done.min(total), total);
        Ok(())
    })?;
    Ok(tallies
        .into_iter()
        .zip(solutions)
        .map(|(tally, solution)| tally.conclude(&solution.name, &solution.spec, judge.problem))
        .collect())
}
