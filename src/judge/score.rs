//! Collects a program's results and turns them into a mark.

use serde::{Deserialize, Serialize};

use super::Event;
use crate::build::Spec;
use crate::model::{CaseResult, Points, Submission, Verdict, shares};
use crate::problem::Problem;

/// What came of building a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Build {
    /// It built, with these things forgiven.
    Done(Vec<String>),
    /// It did not, with this message from the compiler.
    Failed(String),
    /// The judge could not try, for this reason.
    Impossible(String),
}

/// What is known so far about one program.
#[derive(Clone, Debug)]
pub struct Tally {
    /// Its build.
    pub build: Option<Build>,
    /// Its result on each of the problem's cases.
    pub cases: Vec<Option<CaseResult>>,
}

impl Problem {
    /// The mark of a flawless submission.
    pub fn max_score(&self) -> Points {
        Points(self.groups.iter().map(|group| group.points.0).sum()).tidy()
    }
}

impl Tally {
    /// Nothing is known yet.
    pub fn new(problem: &Problem) -> Self {
        Self { build: None, cases: vec![None; problem.cases.len()] }
    }

    /// Takes note of `event`.
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Built(build) => self.build = Some(build),
            Event::Case(index, result) => self.cases[index] = Some(result),
        }
    }

    /// A case that did not run earns nothing.
    fn score(&self, problem: &Problem) -> Points {
        let credits =
            self.cases.iter().map(|result| result.as_ref().map_or(0.0, CaseResult::credit));
        let cases: Vec<_> = problem.cases.iter().map(|case| case.group).zip(credits).collect();
        Points(shares(&problem.groups, &cases).iter().map(|(earned, _)| earned.0).sum()).tidy()
    }

    /// The submission that this adds up to.
    pub fn conclude(self, name: &str, spec: &Spec, problem: &Problem) -> Submission {
        let unjudged =
            |verdict, message| Submission::unjudged(name, verdict, message, problem.max_score());
        let score = self.score(problem);
        let mut submission = match self.build {
            Some(Build::Done(forgiven)) => {
                let cases: Vec<_> = self.cases.into_iter().flatten().collect();
                let mut verdicts =
                    cases.iter().map(|case| case.verdict).filter(|&verdict| verdict != Verdict::Ac);
                let has_mark = !verdicts.clone().any(Verdict::blames_setup);
                let verdict =
                    verdicts.clone().find(|&verdict| verdict == Verdict::Je).or(verdicts.next());
                let note = (!forgiven.is_empty())
                    .then(|| format!("built leniently: {}", forgiven.join("; ")));
                Submission {
                    score: has_mark.then_some(score),
                    lenient: note.is_some(),
                    notes: note.into_iter().collect(),
                    cases,
                    ..unjudged(verdict.unwrap_or(Verdict::Ac), String::new())
                }
            }
            Some(Build::Failed(log)) => unjudged(Verdict::Ce, log),
            Some(Build::Impossible(why)) => unjudged(Verdict::Je, why),
            None => unjudged(Verdict::Je, "it was never built".to_owned()),
        };
        if let Some(sources) = spec.sources() {
            submission.language.clone_from(&sources.language.name);
            submission.notes.extend(sources.choice.clone());
        }
        submission
    }
}
