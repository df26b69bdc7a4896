//! For problem setters: checking the cases and the solutions, writing answers, stress testing.

pub mod answers;
pub mod boards;
pub mod cases;
mod demands;
pub mod solutions;
mod source;
pub mod stress;
mod timing;
mod validators;

use anyhow::{Context, Result};

use crate::build::{BUILTIN, Languages, Spec};
use crate::problem::Problem;
pub use source::Source;
pub use timing::{PROVISIONAL_LIMIT, derived_limit, settle_time_limit, suggested_limit};
pub use validators::Validators;

/// The reference's name and program. A package's is one of its accepted solutions.
pub fn reference(problem: &Problem, languages: &Languages) -> Result<(String, Spec)> {
    if problem.package.is_some() && problem.config.reference.is_none() {
        let accepted = solutions::find(problem, languages)?
            .0
            .into_iter()
            .filter(solutions::Solution::is_accepted);
        let is_likely_fast = |spec: &Spec| {
            spec.sources()
                .is_some_and(|sources| ["cpp", "c"].contains(&sources.language.id.as_str()))
        };
        let best = accepted.min_by_key(|solution| !is_likely_fast(&solution.spec));
        return best.map(|solution| (solution.name, solution.spec)).context(
            "the package has no accepted solution in a known language to serve as the reference",
        );
    }
    let name = problem.config.reference.as_deref().unwrap_or(BUILTIN);
    Ok((name.to_owned(), Spec::of_setting(name, problem, languages)?))
}
