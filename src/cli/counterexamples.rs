//! `judge grade --counterexamples`: a small, fresh input for each student who failed.

use std::collections::HashSet;
use std::io::Read;
use std::time::Duration;

use anyhow::Result;

use super::session::Session;
use crate::build::Built;
use crate::files::{Digest, unix_text};
use crate::grade::{Grading, Handin, Journal};
use crate::judge::{Judge, Pool, Solver};
use crate::model::{CaseInfo, CaseResult, Submission};
use crate::report::console::Console;
use crate::verify::Source;
use crate::verify::stress::{Budget, Stress};

/// For each student.
const BUDGET: Budget = Budget { time: Duration::from_secs(3), runs: 1000 };

pub(super) struct Search<'a> {
    pub session: &'a Session,
    pub judge: &'a Judge<'a>,
    pub grading: &'a Grading<'a>,
    pub source: &'a Source<'a>,
}

/// Inputs that differ only in their blanks are the same secret.
fn essence(input: &[u8]) -> Digest {
    Digest::of(
        &input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect::<Vec<_>>(),
    )
}

impl Search<'_> {
    pub fn add_to(
        &self,
        submissions: &mut [Submission],
        handins: &[Handin],
        pool: &mut Pool,
        journal: &mut Journal,
        console: &mut Console,
    ) -> Result<()> {
        let problem = self.judge.problem;
        let mut secrets = HashSet::new();
        for case in problem.cases.iter().chain(&problem.filtered_out).filter(|case| !case.sample) {
            let mut input = Vec::new();
            unix_text(case.input.open()?.0).take(1 << 20).read_to_end(&mut input)?;
            secrets.insert(essence(&input));
        }
        let conditions = (self.grading.fingerprint(&[]), self.source.digest);
        let failing = submissions.iter_mut().zip(handins).filter(|(submission, _)| {
            submission.score.is_some() && submission.failures().next().is_some()
        });
        let failing: Vec<_> =
            failing.filter_map(|(submission, handin)| Some((submission, handin.spec()?))).collect();
        let total = failing.len();
        for (done, (submission, spec)) in failing.into_iter().enumerate() {
            let Some(key) = self.grading.key(spec, &("counterexample", conditions)) else {
                continue;
            };
            if let Some(known) = journal.get(key) {
                submission.counterexample = known;
                continue;
            }
            let Built::Ready(program) = self.judge.build(spec, &mut pool.first().main)? else {
                continue;
            };
            let io = self.judge.io_for(spec);
            let stress = Stress {
                source: self.source,
                solver: Solver { program: &program, io: &io },
                seed: 0,
                avoids: &|input| secrets.contains(&essence(input)),
            };
            let (found, _) = stress
                .search(pool, BUDGET, &mut |_| console.progress(done, total, "counterexamples"))?;
            let found = found.map(|found| stress.shrink(pool, found)).transpose()?;
            let example: Option<(CaseInfo, CaseResult)> =
                found.map(|found| (self.session.describe_in_full(&found.case), found.result));
            journal.add(key, &example);
            journal.save()?;
            submission.counterexample = example;
        }
        Ok(())
    }
}
