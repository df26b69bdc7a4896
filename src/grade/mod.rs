//! Grading a class: from a platform's export to a result for every student.

mod archive;
mod intake;
mod journal;
mod layout;
mod matching;
mod merge;
mod platform;
mod roster;
mod sheet;
mod spelling;
mod submitters;
mod worksheet;

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::{Context, Result, ensure};

use crate::build::{Spec, is_ignored};
use crate::files::{Digest, stamp};
use crate::judge::{Build, Entry, Event, Judge, Patience, Pool, Tally};
use crate::model::text::{count, some_of};
use crate::model::{SourceText, Submission};
use crate::problem::{Case, Problem};
pub use intake::{Class, Handin, Intake, Work};
pub use journal::Journal;
pub use merge::merge;
pub use platform::Platform;
pub use roster::Roster;
pub use worksheet::Worksheet;

/// How much of a source file, and how many files, the results keep for the teacher's page.
const SOURCE_KEPT: usize = 64 << 10;
const SOURCES_KEPT: usize = 20;

/// Refuses to start while a case has no expected output, since nobody could pass it.
pub fn check_cases(problem: &Problem) -> Result<()> {
    let new: Vec<_> = problem
        .cases
        .iter()
        .filter(|case| case.answer.is_none() && !problem.is_interactive())
        .collect();
    ensure!(
        new.is_empty(),
        "nobody was graded: {} NEW, with no expected output: {}\nWrite the missing ones with \
         `judge answers`, or remove the inputs.",
        if new.len() == 1 {
            "1 case is".to_owned()
        } else {
            format!("{} are", count(new.len(), "case"))
        },
        some_of(new.iter().map(|case| &case.name), 8)
    );
    Ok(())
}

fn case_digest(case: &Case) -> Result<Digest> {
    let contents = [&case.input].into_iter().chain(&case.answer).map(|data| {
        Digest::of_reader(data.open()?.0).with_context(|| format!("cannot read case {}", case.name))
    });
    Ok(Digest::of(&(contents.collect::<Result<Vec<_>>>()?, format!("{:?}", case.rules))))
}

/// Grades students, reusing every result that the journal still has.
pub struct Grading<'a> {
    judge: &'a Judge<'a>,
    rules: Digest,
    /// The problem's own files that `[sandbox] read` gives to checkers and solvers.
    extras: Digest,
    cases: Vec<Digest>,
}

/// How far grading is, counted in cases to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Run so far.
    pub done: usize,
    /// To be run in all.
    pub total: usize,
    /// Taken from the journal instead.
    pub reused: usize,
}

/// A student whose program can be judged.
struct Candidate<'a> {
    spec: &'a Spec,
    /// `None` if the toolchain is missing, and then nothing is saved.
    key: Option<Digest>,
    tally: Tally,
}

impl<'a> Grading<'a> {
    /// Reads every case once, to know which have changed.
    pub fn new(judge: &'a Judge<'a>, pool: &mut Pool) -> Result<Self> {
        let cases = pool.map(&judge.problem.cases, |_, case| case_digest(case))?;
        let config = &judge.problem.config;
        let extras = config.sandbox.read.iter().map(|path| config.root.join(path));
        let extras: Vec<_> = extras.filter(|path| path.starts_with(&config.root)).collect();
        let extras = stamp(&extras, |path| {
            path.file_name().is_some_and(is_ignored) || archive::holds_reports(path)
        });
        Ok(Self { judge, rules: judge.rules_digest(), extras, cases })
    }

    /// Stands for all that the parts of a class must share to be merged.
    pub fn fingerprint(&self, pick: &[String]) -> Digest {
        let problem = self.judge.problem;
        let cases: Vec<_> =
            problem.cases.iter().map(|case| (&case.name, case.sample, case.group)).collect();
        let settings =
            format!("{:?}", (&problem.groups, &problem.config.build, &problem.config.languages));
        Digest::of(&(self.rules, &self.cases, cases, settings, pick))
    }

    /// The journal's key for `what` about the program `spec`.
    pub fn key(&self, spec: &Spec, what: &impl Hash) -> Option<Digest> {
        let io = self.judge.io_for(spec);
        Some(Digest::of(&(
            self.judge.builder.identity(spec.sources()?).ok()?,
            self.rules,
            self.extras,
            &io.inputs,
            &io.outputs,
            what,
        )))
    }

    /// One submission for each of `handins`, in the same order.
    pub fn grade(
        &self,
        pool: &mut Pool,
        handins: &[Handin],
        journal: &mut Journal,
        mut report: impl FnMut(Progress),
    ) -> Result<Vec<Submission>> {
        let problem = self.judge.problem;
        let mut candidates: Vec<_> = handins
            .iter()
            .filter_map(Handin::spec)
            .map(|spec| self.recall(spec, journal))
            .collect();
        let mut progress = Progress::default();
        let (mut entries, mut owners) = (Vec::new(), Vec::new());
        // Identical programs, such as those of a team, run once and so get the same mark.
        let mut firsts = HashMap::new();
        let first_with = |(own, candidate): (usize, &Candidate)| {
            candidate.key.map_or(own, |key| *firsts.entry(key).or_insert(own))
        };
        let originals: Vec<_> = candidates.iter().enumerate().map(first_with).collect();
        for (owner, &Candidate { spec, ref tally, .. }) in candidates.iter().enumerate() {
            let cases: Vec<_> =
                (0..tally.cases.len()).filter(|&case| tally.cases[case].is_none()).collect();
            progress.reused += tally.cases.len() - cases.len();
            let is_unfinished = tally.build.is_none()
                || (matches!(tally.build, Some(Build::Done(_))) && !cases.is_empty());
            if is_unfinished && originals[owner] == owner {
                progress.total += cases.len();
                entries.push(Entry {
                    spec,
                    io: self.judge.io_for(spec),
                    cases,
                    patience: Patience::AllCases,
                });
                owners.push(owner);
            }
        }

        self.judge.judge_all(pool, &entries, |events| {
            for (entry, event) in events.drain(..) {
                let candidate = &mut candidates[owners[entry]];
                match (&event, candidate.key) {
                    (Event::Built(Build::Impossible(_)), _) | (_, None) => {}
                    (Event::Built(build), Some(key)) => journal.add(key, build),
                    (Event::Case(_, result), _) if result.verdict.blames_setup() => {}
                    (Event::Case(case, result), Some(key)) => {
                        journal.add(Digest::of(&(key, self.cases[*case])), result)
                    }
                }
                progress.done += match event {
                    Event::Case(..) => 1,
                    Event::Built(Build::Done(_)) => 0,
                    Event::Built(_) => entries[entry].cases.len(),
                };
                candidate.tally.record(event);
            }
            report(progress);
            journal.save()
        })?;

        let mut tallies = originals.into_iter().map(|original| candidates[original].tally.clone());
        let submissions = handins.iter().map(|handin| {
            let mut submission = match &handin.work {
                Work::Program(spec) => tallies
                    .next()
                    .unwrap_or_else(|| Tally::new(problem))
                    .conclude(&handin.name, spec, problem),
                Work::None(verdict, why) => {
                    Submission::unjudged(&handin.name, *verdict, why.clone(), problem.max_score())
                }
            };
            submission.student = handin.student.clone();
            submission.notes.extend_from_slice(&handin.notes);
            if let Some(sources) = handin.spec().and_then(Spec::sources) {
                submission.digest = sources.digest().to_string();
                submission.sources =
                    sources.files.iter().take(SOURCES_KEPT).map(shortened).collect();
            }
            submission
        });
        Ok(submissions.collect())
    }

    fn recall<'s>(&self, spec: &'s Spec, journal: &mut Journal) -> Candidate<'s> {
        let problem = self.judge.problem;
        let (key, mut tally) = (self.key(spec, &"results"), Tally::new(problem));
        if let Some(key) = key {
            tally.build = journal.get(key);
            for ((result, case), &digest) in
                tally.cases.iter_mut().zip(&problem.cases).zip(&self.cases)
            {
                *result = journal.get(Digest::of(&(key, digest)));
                result.iter_mut().for_each(|result| result.name = case.name.clone());
            }
        }
        Candidate { spec, key, tally }
    }
}

fn shortened(source: &SourceText) -> SourceText {
    let cut = source
        .text
        .char_indices()
        .nth(SOURCE_KEPT)
        .map(|(end, _)| format!("{}\n…", &source.text[..end]));
    SourceText { name: source.name.clone(), text: cut.unwrap_or_else(|| source.text.clone()) }
}
