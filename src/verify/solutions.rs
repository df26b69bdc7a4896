//! Solutions whose verdicts are known from the folders that they are in.

use anyhow::{Result, ensure};

use crate::build::{Author, Languages, Spec};
use crate::files::{is_executable, natural_order, shown};
use crate::judge::{Judge, Patience, Pool, Tally};
use crate::model::Verdict::{self, Ac, Ce, Mle, Ole, Pc, Re, Tle, Wa};
use crate::model::{Points, Submission};
use crate::problem::package::{Expectation, programs_in};
use crate::problem::{Patterns, Problem};

const CRASHES: &[Verdict] = &[Re, Mle, Ole];
const FAILURES: &[Verdict] = &[Pc, Wa, Tle, Mle, Ole, Re];

/// Folder names, the verdicts of which a solution there must get one, and what else it may get.
const FOLDERS: [(&[&str], &[Verdict], &[Verdict]); 10] = [
    (&["accepted", "ac"], &[], &[]),
    (&["wrong_answer", "wa"], &[Wa, Pc], &[]),
    (&["time_limit_exceeded", "tle"], &[Tle], &[Wa, Pc]),
    (&["run_time_error", "runtime_error", "re", "rte"], CRASHES, FAILURES),
    (&["memory_limit_exceeded", "mle"], &[Mle], &[Wa, Pc]),
    (&["output_limit_exceeded", "ole"], &[Ole], &[Wa, Pc]),
    (&["compile_error", "compiler_error", "compilation_error", "ce"], &[Ce], &[]),
    (&["rejected"], FAILURES, &[]),
    (&["brute_force"], &[Tle, Re, Mle], &[]),
    (&["partially_accepted"], FAILURES, &[]),
];

/// A solution and what is expected of it.
pub struct Solution {
    /// Its folder and its name there.
    pub name: String,
    /// Its program.
    pub spec: Spec,
    /// It must get one of these on some case. None at all asks for no failure.
    required: Vec<Verdict>,
    /// It may get these too, besides AC.
    permitted: Vec<Verdict>,
}

impl Solution {
    /// One that must pass every case.
    pub fn accepted(name: String, spec: Spec) -> Self {
        Self { name, spec, required: Vec::new(), permitted: Vec::new() }
    }

    /// Whether it must pass every case.
    pub fn is_accepted(&self) -> bool {
        self.required.is_empty() && self.permitted.is_empty()
    }

    /// One TLE proves a slow solution slow, and each more would cost the whole limit.
    pub fn patience(&self) -> Patience {
        if self.required.contains(&Tle) && !self.required.contains(&Wa) {
            Patience::FirstTimeout
        } else {
            Patience::AllCases
        }
    }

    /// How `result` falls short of what is expected, if it does.
    pub fn fault(&self, result: &Submission) -> Option<String> {
        let verdicts = result
            .failures()
            .map(|case| case.verdict)
            .filter(|&verdict| verdict != Verdict::New)
            .chain(result.cases.is_empty().then_some(result.verdict));
        let verdicts: Vec<_> = verdicts.collect();
        let is_met = self.required.is_empty()
            || verdicts.iter().any(|verdict| self.required.contains(verdict));
        let stray = verdicts
            .iter()
            .find(|verdict| !self.required.contains(verdict) && !self.permitted.contains(verdict));
        let wanted = self.required.first().unwrap_or(&Ac);
        match (verdicts.first(), stray) {
            (None, _) if !is_met => Some(format!(
                "it should get {wanted}, but passes every case: the cases are too weak"
            )),
            (Some(_), _)
                if self.name.starts_with("partially_accepted/")
                    && result.score == Some(Points(0.0)) =>
            {
                Some("it should earn some points, but earns none".to_owned())
            }
            // The first failure is the solution's verdict, whatever follows it.
            (Some(first), _) if self.required.contains(first) => None,
            (_, Some(got)) => Some(format!("it should get {wanted}, but gets {got}")),
            (Some(got), None) if !is_met => {
                Some(format!("it should get {wanted}, but gets only {got}"))
            }
            _ => None,
        }
    }
}

fn verdicts_named(names: &[String]) -> Vec<Verdict> {
    let named = |name: &String| match name.as_str() {
        "WA" => &[Wa, Pc][..],
        "TLE" => &[Tle],
        "RTE" => CRASHES,
        _ => &[],
    };
    names.iter().flat_map(named).copied().collect()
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
        let folder = name.split('/').next().unwrap_or_default().to_lowercase().replace('-', "_");
        let known = FOLDERS.iter().find(|(names, ..)| names.contains(&folder.as_str()));
        let mut expected =
            known.map(|(_, required, permitted)| (required.to_vec(), permitted.to_vec()));
        for Expectation { pattern, permitted, required } in
            problem.package.iter().flat_map(|package| &package.expectations)
        {
            if (permitted.is_some() || required.is_some())
                && Patterns::new(std::slice::from_ref(pattern), false)?.matches(&name)
            {
                let expected = expected.get_or_insert_with(|| (Vec::new(), FAILURES.to_vec()));
                permitted.iter().for_each(|names| expected.1 = verdicts_named(names));
                required
                    .iter()
                    .filter(|names| !names.contains(&"AC".to_owned()))
                    .for_each(|names| expected.0 = verdicts_named(names));
            }
        }
        let is_python_2 = |spec: &Spec| {
            spec.sources()
                .and_then(|sources| sources.files[0].text.lines().next())
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        };
        match (expected, Spec::of_path(&path, problem, languages, Author::Setter)) {
            (_, Ok(Spec::Executable(_))) if languages.may_use(&name) => {}
            (None, _) => skipped.push(format!("{name}: its folder names no verdict")),
            (_, Ok(Spec::Executable(path)))
                if problem.package.is_some() || !is_executable(&path) =>
            {
                skipped.push(format!("{name}: not in a known language"))
            }
            (_, Ok(spec)) if is_python_2(&spec) => {
                skipped.push(format!("{name}: Python 2 is not a known language"))
            }
            (_, Err(why)) => skipped.push(format!("{name}: {why}")),
            (Some((required, permitted)), Ok(spec)) => {
                solutions.push(Solution { name, spec, required, permitted })
            }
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

/// Judges `solutions`. `progress` gets how many cases are done, and of how many.
pub fn judge_all(
    judge: &Judge,
    pool: &mut Pool,
    solutions: &[Solution],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Submission>> {
    let entries: Vec<_> =
        solutions.iter().map(|solution| judge.entry(&solution.spec, solution.patience())).collect();
    let (mut tallies, mut done) = (vec![Tally::new(judge.problem); solutions.len()], 0);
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
