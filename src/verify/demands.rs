//! Which verdicts a solution must get, by its folder and by a package's `submissions.yaml`.

use anyhow::Result;

use crate::model::Verdict::{self, Ac, Ce, Mle, New, Ole, Pc, Re, Tle, Wa};
use crate::problem::Patterns;
use crate::problem::package::{Expectation, Package};

const CRASHES: &[Verdict] = &[Re, Mle, Ole];
const FAILURES: &[Verdict] = &[Pc, Wa, Tle, Mle, Ole, Re];

/// Folder names, the verdicts of which a solution there must get one, and what else it may get
/// where the rule is loose.
const FOLDERS: [(&[&str], &[Verdict], &[Verdict]); 10] = [
    (&["accepted", "ac"], &[], &[]),
    (&["wrong_answer", "wa"], &[Wa, Pc], &[]),
    (&["time_limit_exceeded", "tle"], &[Tle], &[Wa, Pc]),
    (&["run_time_error", "runtime_error", "re", "rte"], CRASHES, FAILURES),
    (&["memory_limit_exceeded", "mle"], &[Mle], &[Wa, Pc]),
    (&["output_limit_exceeded", "ole"], &[Ole], &[Wa, Pc]),
    (&["compile_error", "compiler_error", "compilation_error", "ce"], &[Ce], &[]),
    (&["rejected"], FAILURES, &[]),
    (&["brute_force"], &[Tle, Re, Mle, Ole], &[]),
    (&["partially_accepted"], FAILURES, &[]),
];

/// One rule on a solution's verdicts.
pub(super) struct Demand {
    /// Some case must get one of these, if there are any.
    required: Vec<Verdict>,
    /// Every case must get one of these.
    permitted: Vec<Verdict>,
    /// Whether all is well once the first failure is a required one, as in a contest.
    is_loose: bool,
}

impl Demand {
    pub fn accepted() -> Self {
        Self { required: Vec::new(), permitted: vec![Ac], is_loose: false }
    }

    fn of_folder(folder: &str, is_loose: bool) -> Option<Self> {
        let folder = folder.to_lowercase().replace('-', "_");
        let &(_, required, tolerated) =
            FOLDERS.iter().find(|(names, ..)| names.contains(&folder.as_str()))?;
        let permitted = [&[Ac][..], required, if is_loose { tolerated } else { &[] }].concat();
        Some(Self { required: required.to_vec(), permitted, is_loose })
    }

    pub fn permits_no_failure(&self) -> bool {
        self.permitted == [Ac]
    }

    pub fn is_settled_by_timeout(&self) -> bool {
        self.required.contains(&Tle) && !self.required.contains(&Wa)
    }

    /// How `verdicts`, in the order of the cases, break this rule.
    pub fn fault(&self, verdicts: &[Verdict]) -> Option<String> {
        let first_failure = verdicts.iter().find(|verdict| ![Ac, New].contains(verdict));
        if self.is_loose && first_failure.is_some_and(|first| self.required.contains(first)) {
            return None;
        }
        let stray = verdicts.iter().find(|&got| *got != New && !self.permitted.contains(got));
        // A case with no expected output may be the one that would catch it.
        let is_met = self.required.is_empty()
            || verdicts.iter().any(|got| *got == New || self.required.contains(got));
        let wanted = self.required.first().unwrap_or(&Ac);
        match (stray, first_failure) {
            (Some(got), _) if is_met && !self.permits_no_failure() => {
                Some(format!("it gets {got}, which is not permitted"))
            }
            (Some(got), _) => Some(format!("it should get {wanted}, but gets {got}")),
            _ if is_met => None,
            (None, Some(got)) => Some(format!("it should get {wanted}, but gets only {got}")),
            (None, None) => Some(format!(
                "it should get {wanted}, but passes every case: the cases are too weak"
            )),
        }
    }
}

fn verdicts_named(names: &[String]) -> Vec<Verdict> {
    let named = |name: &String| match name.as_str() {
        "AC" => &[Ac][..],
        "WA" => &[Wa, Pc],
        "TLE" => &[Tle],
        "RTE" => CRASHES,
        _ => &[],
    };
    names.iter().flat_map(named).copied().collect()
}

/// The rules on the solution `name`. In a package, an entry named like its folder changes the
/// folder's rule, and any other that matches adds one.
pub(super) fn on(name: &str, package: Option<&Package>) -> Result<Vec<Demand>> {
    let folder = name.split('/').next().unwrap_or_default();
    let mut own = Demand::of_folder(folder, package.is_none_or(|package| package.is_legacy));
    let mut demands = Vec::new();
    for Expectation { pattern, permitted, required } in
        package.iter().flat_map(|package| &package.expectations)
    {
        if (permitted.is_some() || required.is_some())
            && Patterns::new(std::slice::from_ref(pattern), false)?.matches(name)
        {
            let base = own.take_if(|_| pattern == folder);
            let (usual_required, usual_permitted) = base.map_or_else(
                || (Vec::new(), [&[Ac], FAILURES].concat()),
                |base| (base.required, base.permitted),
            );
            demands.push(Demand {
                required: required.as_deref().map_or(usual_required, verdicts_named),
                permitted: permitted.as_deref().map_or(usual_permitted, verdicts_named),
                is_loose: false,
            });
        }
    }
    demands.extend(own);
    Ok(demands)
}
