//! Writes expected outputs from the reference: all of them, or none.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Validators;
use crate::build::Spec;
use crate::files::{self, Digest, shown};
use crate::judge::{Judge, Pool, trouble};
use crate::model::text::visible_lines;
use crate::model::{Limits, Size};
use crate::problem::{Case, Problem, answer_path};

/// An answer may be far larger than the default limit, which then grows to fit it.
const MOST_OUTPUT: Size = Size::mib(2048);

/// What came of asking for answers.
pub enum Answers {
    /// These files were written.
    Written(Vec<PathBuf>),
    /// Nothing was, for these reasons.
    Refused(Vec<String>),
}

/// Where each of `cases` keeps its answer, or should.
fn destinations<'a>(problem: &'a Problem, cases: &[&'a Case]) -> Vec<PathBuf> {
    let folder = &problem.cases_folder;
    let within = |path| Path::strip_prefix(path, folder).ok();
    let pairs = problem.cases.iter().chain(&problem.filtered_out).filter_map(|case| {
        Some((within(case.input.path()?)?, within(case.answer.as_ref()?.path()?)?))
    });
    // One example of each ending from each folder is enough to go by.
    let mut examples = HashMap::<&Path, Vec<(&Path, &Path)>>::new();
    for pair in pairs {
        for folder in pair.0.ancestors().skip(1) {
            let known = examples.entry(folder).or_default();
            if known.len() < 8
                && known.iter().all(|(input, _)| {
                    (input.extension(), input.parent()) != (pair.0.extension(), pair.0.parent())
                })
            {
                known.push(pair);
            }
        }
    }
    let destination = |case: &&'a Case| {
        let input = case.input.path().and_then(within).unwrap_or("".as_ref());
        let near: Vec<_> = input
            .ancestors()
            .filter_map(|folder| examples.get(folder))
            .flatten()
            .copied()
            .collect();
        let new = if problem.package.is_some() {
            input.with_extension("ans")
        } else {
            answer_path(input, &near)
        };
        case.answer
            .as_ref()
            .and_then(|answer| answer.path())
            .map_or_else(|| folder.join(new), Path::to_owned)
    };
    cases.iter().map(destination).collect()
}

/// What would be lost by putting each draft in its place.
fn losses<'a>(moves: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>) -> Result<Vec<String>> {
    let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
    let (mut losses, mut firsts) = (Vec::new(), HashMap::new());
    let (mut prints_any, mut replaces_any) = (false, false);
    for (draft, path) in moves {
        prints_any |= has_content(draft);
        replaces_any |= has_content(path);
        let Ok(real) = path.canonicalize() else { continue };
        let answer = Digest::of_reader(File::open(draft)?)?;
        let (first, its_answer) = *firsts.entry(real).or_insert((path, answer));
        if its_answer != answer {
            losses.push(format!(
                "{} and {} are one file through a link, but need different answers",
                shown(first),
                shown(path)
            ));
        }
    }
    if replaces_any && !prints_any {
        losses.push(
            "the reference wrote nothing to stdout or to its output file, on any case".to_owned(),
        );
    }
    Ok(losses)
}

/// Runs `reference` on `cases` and, only if it succeeds on all, writes its outputs as theirs.
pub fn write(judge: &Judge, pool: &mut Pool, reference: &Spec, cases: &[&Case]) -> Result<Answers> {
    let (program, io) = (
        judge.build_solver(reference, "the reference", &mut pool.first().main)?,
        judge.io_for(reference),
    );
    let validators = Validators::build(judge, pool)?;
    let limits: Limits = judge.limits(&program, Size(MOST_OUTPUT.0 / 2));
    let drafts = tempfile::TempDir::with_prefix("boxjudge-answers-")
        .context("cannot make a temporary folder")?;
    let numbered: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(number, case)| (drafts.path().join(number.to_string()), case))
        .collect();
    let failures = pool.map(&numbered, |worker, (draft, case)| {
        if let Some(why) = validators.fault(judge, worker, case)? {
            return Ok(Some(format!("{}: {why}", case.name)));
        }
        let mut keep = |output: &mut dyn io::Read| {
            File::create(draft)
                .and_then(|mut file| io::copy(output, &mut file))
                .with_context(|| format!("cannot write {} (set TMPDIR)", draft.display()))
        };
        let run = worker.main.attempt(|sandbox| {
            judge.capture(sandbox, &program, &io, &case.input, limits, &mut keep)
        })?;
        let failure = trouble(&run.outcome.usage, &limits);
        Ok(failure.map(|(verdict, why)| {
            format!(
                "{}: the reference gets {verdict}: {why}\n{}",
                case.name,
                visible_lines(&run.outcome.stderr)
            )
        }))
    })?;
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    if !failures.is_empty() {
        return Ok(Answers::Refused(failures));
    }
    let paths = destinations(judge.problem, cases);
    let losses = losses(numbered.iter().map(|(draft, _)| draft).zip(&paths))?;
    if !losses.is_empty() {
        return Ok(Answers::Refused(losses));
    }
    for ((draft, case), path) in numbered.iter().zip(&paths) {
        let copy = |out: &mut dyn io::Write| io::copy(&mut File::open(draft)?, out).map(drop);
        if case.answer.is_some() {
            files::replace(path, copy)
        } else {
            files::create_new(path, copy)
        }?;
    }
    Ok(Answers::Written(paths))
}
