//! Checks the cases themselves.

use std::collections::HashMap;

use anyhow::Result;

use super::Validators;
use crate::check::{self, Finding};
use crate::files::{Digest, shown, unix_text};
use crate::judge::{Judge, Pool};
use crate::problem::{Case, Check};

/// What is wrong with the cases, and what is only worth knowing.
#[derive(Default)]
pub struct Findings {
    /// Each makes `verify` fail.
    pub faults: Vec<String>,
    /// These do not.
    pub notes: Vec<String>,
}

/// Looks for unpaired files, repeated inputs and inputs that a validator rejects.
pub fn check(judge: &Judge, pool: &mut Pool, validators: &Validators) -> Result<Findings> {
    let problem = judge.problem;
    let mut findings = Findings::default();
    findings.faults.extend(
        problem
            .leftovers
            .answers
            .iter()
            .map(|path| format!("{}: an expected output without an input", shown(path))),
    );
    let examined = pool.map(&problem.cases, |worker, case| {
        let mut input = Vec::new();
        let digest = match case.input.open()? {
            // A missing last line end does not make another case.
            (reader, size) if size.0 < 1 << 20 => {
                std::io::Read::read_to_end(&mut unix_text(reader), &mut input)
                    .map(|_| Digest::of(input.trim_ascii_end()))
            }
            (reader, _) => Digest::of_reader(unix_text(reader)),
        };
        Ok((digest?, validators.fault(judge, worker, case)?))
    })?;

    let mut first_with = HashMap::<Digest, &Case>::new();
    for (case, (digest, rejection)) in problem.cases.iter().zip(examined) {
        if case.answer.is_none() && !problem.is_interactive() {
            findings.faults.push(format!(
                "{}: NEW, an input without an expected output; `judge answers` writes it",
                case.name
            ));
        }
        findings.faults.extend(rejection.map(|why| format!("{}: {why}", case.name)));
        let first = *first_with.entry(digest).or_insert(case);
        if std::ptr::eq(first, case) {
            continue;
        }
        if disagree(judge, first, case)? {
            findings.faults.push(format!(
                "{} and {}: two different answers for one input",
                first.name, case.name
            ));
        } else {
            // Packages repeat cases on purpose, to count them in several groups.
            let list =
                if problem.package.is_some() { &mut findings.notes } else { &mut findings.faults };
            list.push(format!("{} and {}: duplicates, with the same input", first.name, case.name));
        }
    }
    Ok(findings)
}

/// Under a checker, two answers may both be right.
fn disagree(judge: &Judge, one: &Case, other: &Case) -> Result<bool> {
    let (&Check::Compare(rule), Some(ours), Some(theirs)) =
        (&judge.problem.check, &one.answer, &other.answer)
    else {
        return Ok(false);
    };
    let [rule, other_rule] = [one, other].map(|case| case.comparison(rule));
    Ok(rule == other_rule
        && check::compare(rule, ours.open()?.0, crate::files::unicode(theirs.open()?.0))?
            != Finding::Right)
}
