//! The one rule that turns what happened into a verdict.

use crate::check::Finding;
use crate::model::{Limits, Time, Verdict};
use crate::sandbox::{Exceeded, Exit, Usage};

/// What went wrong with a run, whatever it printed. Limits come before signals, because a program
/// that is stopped at a limit dies of one.
pub fn trouble(usage: &Usage, limits: &Limits) -> Option<(Verdict, String)> {
    Some(match usage.exceeded {
        Some(Exceeded::Cpu) => {
            (Verdict::Tle, format!("over the CPU time limit of {}", Time(limits.cpu)))
        }
        Some(Exceeded::Wall) => (
            Verdict::Tle,
            format!("over the wall time limit of {}: it sleeps or waits", Time(limits.wall)),
        ),
        Some(Exceeded::Memory) => {
            (Verdict::Mle, format!("over the memory limit of {}", limits.memory))
        }
        Some(Exceeded::Output) => {
            (Verdict::Ole, format!("over the output limit of {}", limits.output))
        }
        Some(Exceeded::Stderr) => {
            (Verdict::Ole, format!("over the limit of {} on stderr", limits.stderr))
        }
        Some(Exceeded::Disk) => {
            (Verdict::Ole, format!("over the disk limit of {} or 10,000 files", limits.disk))
        }
        Some(Exceeded::Processes) => {
            (Verdict::Re, format!("over the limit of {} processes and threads", limits.processes))
        }
        None if usage.exit == Exit::Code(0) => return None,
        None => (Verdict::Re, usage.exit.to_string()),
    })
}

/// The verdict and its reason. `finding` is `None` if the output was not checked.
pub(super) fn decide(
    usage: &Usage,
    limits: &Limits,
    finding: Option<&Finding>,
) -> (Verdict, String) {
    match (finding, trouble(usage, limits)) {
        (Some(Finding::Failed(how)), _) => (Verdict::Je, how.clone()),
        (Some(Finding::Unknown(_)), None) => {
            (Verdict::New, "no expected output; `judge answers` writes it".to_owned())
        }
        (Some(Finding::Unknown(_)), Some((_, why))) => {
            (Verdict::New, format!("no expected output; {why}"))
        }
        (Some(Finding::Right), Some((Verdict::Re, why))) => {
            (Verdict::Re, format!("the output was right, but then: {why}"))
        }
        (_, Some(trouble)) => trouble,
        (Some(Finding::Right), None) => (Verdict::Ac, String::new()),
        (Some(Finding::Partly(share, why)), None) => {
            (Verdict::Pc, format!("{:.0}% of the case: {why}", share * 100.0))
        }
        (Some(Finding::Wrong(why, _)), None) => (Verdict::Wa, why.clone()),
        (None, None) => (Verdict::Je, "the output was not checked".to_owned()),
    }
}
