//! `judge verify`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use colored::Colorize;

use super::Status;
use super::options::{Colour, Judging};
use super::session::Session;
use crate::build::Spec;
use crate::judge::{Judge, Patience, Pool};
use crate::model::text::{count, some_of, visible};
use crate::model::{Submission, Time, Verdict};
use crate::report::console::Console;
use crate::report::style::{badge, dotted};
use crate::report::{failure, table};
use crate::verify::solutions::{self, Solution};
use crate::verify::{self, Validators, boards, cases};

const MOST_LISTED: usize = 20;
/// A right solution that needs more than this share of the limit is at risk on a slower machine.
const TIGHT: f64 = 0.5;

/// Check the cases, the reference, and the solutions whose verdicts are known
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:\n  judge verify\n  judge verify contest/hello")]
pub(super) struct Args {
    /// An ICPC / Kattis package, or a folder with a judge.toml [default: the problem here]
    #[arg(conflicts_with = "config")]
    package: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

/// Prints findings, and counts the faults among them.
struct Checklist {
    console: Console,
    faults: usize,
}

impl Checklist {
    fn title(&mut self, title: &str) {
        self.console.end_progress();
        self.console.line(format!("\n{}", title.bold()));
    }

    fn pass(&mut self, text: &str) {
        self.console.line(format!("  {}     {text}", "ok".green()));
    }

    fn note(&mut self, label: &str, text: &str) {
        self.console.line(format!("  {}  {}", format!("{label:5}").yellow(), visible(text)));
    }

    fn fault(&mut self, text: &str) {
        self.faults += 1;
        self.console.line(format!("  {}  {text}", "FAULT".red().bold()));
    }
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let config = args.package.clone().or(args.judging.config.clone());
    let session = Session::open(&Judging { config, ..args.judging.clone() })?;
    let problem = &session.problem;
    let mut list = Checklist { console: session.console(colour, false), faults: 0 };
    let mut pool = session.pool(usize::MAX)?;
    let mut judge = session.judge(&mut pool)?;
    list.console.line(dotted([
        visible(&problem.name).bold().to_string(),
        count(problem.cases.len(), "case"),
    ]));
    check_cases(&mut list, &judge, &mut pool)?;

    let (mut known, mut skipped) = solutions::find(problem, &session.languages)?;
    skipped.extend(solutions::drop_uninstalled(&judge, &mut known));
    let has_reference = problem.package.is_none() || problem.config.reference.is_some();
    let reference = has_reference.then(|| session.reference()).transpose()?;
    let (accepted, wrong): (Vec<_>, Vec<_>) = known.into_iter().partition(Solution::is_accepted);
    let reference = reference.map(|(name, spec)| Solution::accepted(name, spec));
    let mut all: Vec<_> = reference.into_iter().chain(accepted).collect();
    let right_ones = all.len();
    all.extend(wrong);

    // A package's limit may follow from its accepted solutions, and then those come first.
    let timing = problem.package.as_ref().and_then(|package| package.timing);
    let mut progress = |done, total| list.console.progress(done, total, "cases");
    let mut results = Vec::new();
    if let Some(timing) = timing {
        let (right, wrong) = all.split_at(right_ones);
        let stated = std::mem::replace(&mut judge.time, verify::PROVISIONAL_LIMIT);
        results = solutions::judge_all(&judge, &mut pool, right, wrong, &mut progress)?;
        judge.time = verify::derived_limit(timing, &results).unwrap_or(stated);
    }
    let rest = &all[results.len()..];
    results.extend(solutions::judge_all(&judge, &mut pool, rest, &[], &mut progress)?);
    let results = session.results(session.setup(&judge, &pool), results);

    for (number, (solution, result)) in all.iter().zip(&results.submissions).enumerate() {
        if number <= usize::from(has_reference) {
            list.title(if number == 0 && has_reference { "Reference" } else { "Solutions" });
        }
        let is_faulty = check_solution(&mut list, solution, result);
        if let Some(case) = result
            .failures()
            .find(|case| case.verdict != Verdict::New)
            .filter(|_| is_faulty && solution.is_accepted())
        {
            results
                .cases
                .iter()
                .filter(|info| *info.name == *case.name)
                .for_each(|info| failure::block(&mut list.console, info, case, None));
            list.console.line("");
        }
        if matches!(solution.spec, Spec::Builtin) {
            check_oracle(&mut list, &judge, &mut pool)?;
        }
    }
    skipped.iter().for_each(|line| list.note("skip", line));
    if right_ones == 0 {
        list.fault(
            "there is no accepted solution that runs here, so nothing shows that the answers are \
             right",
        );
    }
    check_margin(&mut list, &judge, &results.submissions[..right_ones], timing.is_some());

    let summary = if list.faults == 0 {
        "All is well.".green()
    } else {
        format!("{} found.", count(list.faults, "fault")).red()
    };
    list.console.line(format!(
        "\n{}  {}",
        summary.bold(),
        table::heading(&problem.name, &results.setup, problem.cases.len())
    ));
    args.judging.data.write(&results)?;
    let has_failed = results.submissions.iter().any(|result| result.verdict == Verdict::Je);
    Ok(if has_failed {
        Status::Broken
    } else if list.faults > 0 {
        Status::Found
    } else {
        Status::Fine
    })
}

fn check_cases(list: &mut Checklist, judge: &Judge, pool: &mut Pool) -> Result<()> {
    list.title("Cases");
    list.console.flush();
    let validators = Validators::build(judge, pool)?;
    let findings = cases::check(judge, pool, &validators)?;
    if findings.faults.is_empty() {
        list.pass(if validators.exist() {
            "all are paired and valid"
        } else {
            "all are paired; there is no validator to check them with"
        });
    }
    findings.faults.iter().take(MOST_LISTED).for_each(|fault| list.fault(&visible(fault)));
    if let more @ 1.. = findings.faults.len().saturating_sub(MOST_LISTED) {
        list.faults += more;
        list.console.line(format!("         … and {more} more"));
    }
    if !findings.notes.is_empty() {
        list.note("note", &some_of(&findings.notes, 2));
    }
    Ok(())
}

/// Returns whether it found a fault.
fn check_solution(list: &mut Checklist, solution: &Solution, result: &Submission) -> bool {
    let catchers = result.failures().filter(|case| case.verdict != Verdict::New);
    let names = some_of(catchers.clone().map(|case| visible(&*case.name)), 6);
    let evidence = match (catchers.clone().count(), result.slowest()) {
        (0, Some(slowest)) => format!("slowest {}", slowest.cpu_ms),
        (0, None) => String::new(),
        _ if solution.patience() == Patience::FirstTimeout
            && catchers.clone().any(|case| case.verdict == Verdict::Tle) =>
        {
            format!("caught by {names}; stopped at the first TLE")
        }
        (number, _) => format!("caught by {}: {names}", count(number, "case")),
    };
    let verdict = catchers
        .clone()
        .next()
        .map_or(if result.cases.is_empty() { result.verdict } else { Verdict::Ac }, |case| {
            case.verdict
        });
    let title = format!("{} {}", badge(verdict, 3), visible(&solution.name));
    let je = result
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::Je)
        .map(|case| visible(&case.message));
    let Some(fault) = je.or_else(|| solution.fault(result)) else {
        if result.verdict == Verdict::New && verdict == Verdict::Ac {
            list.note(
                "skip",
                &format!("{}: it fails no case, but some have no expected output", solution.name),
            );
        } else {
            list.pass(&dotted([title, evidence]));
        }
        return false;
    };
    list.fault(&dotted([title, fault, evidence]));
    if !result.message.is_empty() {
        failure::log(&mut list.console, &result.message);
    }
    true
}

fn check_oracle(list: &mut Checklist, judge: &Judge, pool: &mut Pool) -> Result<()> {
    let cases = &judge.problem.cases;
    let boards: Vec<_> = cases
        .iter()
        .map(|case| (Some(case), 0))
        .chain((0..boards::RANDOM_BOARDS).map(|number| (None, number)))
        .collect();
    let agrees =
        pool.map(&boards, |_, &(case, number)| Ok(boards::check_against_oracle(case, number)))?;
    let differing = boards.iter().zip(&agrees).filter(|(_, agrees)| **agrees == Some(false));
    let differing: Vec<_> = differing
        .map(|((case, number), _)| {
            case.map_or_else(|| format!("random board {number}"), |case| visible(&*case.name))
        })
        .collect();
    let checked = agrees[..cases.len()].iter().flatten().count();
    match differing.is_empty() {
        true if checked == 0 => {}
        true => list.pass(&format!(
            "it agrees with the brute-force oracle on {checked} of {} and {} random boards",
            count(cases.len(), "case"),
            boards::RANDOM_BOARDS
        )),
        false => list
            .fault(&format!("it differs from the brute-force oracle on {}", some_of(differing, 6))),
    }
    if checked == 0 {
        list.note(
            "note",
            "if this is not the box-pushing problem, name your reference in judge.toml, as \
             reference = \"sol.cpp\"",
        );
    }
    Ok(())
}

fn check_margin(list: &mut Checklist, judge: &Judge, right: &[Submission], is_derived: bool) {
    let passing =
        right.iter().filter(|result| result.failures().all(|case| case.verdict == Verdict::New));
    let slowest = passing
        .filter_map(|result| Some((result, result.slowest()?)))
        .max_by(|one, other| one.1.cpu_ms.0.total_cmp(&other.1.cpu_ms.0));
    let Some((solution, case)) = slowest else { return };
    list.title("Time limit");
    let time = Duration::from_secs_f64(case.cpu_ms.0 / 1000.0);
    let margin = judge.time.as_secs_f64() / time.as_secs_f64().max(1e-4);
    let origin = if is_derived { ", by the package's rule," } else { "" };
    let text = format!(
        "{}{origin} is a margin of {margin:.1}× over the slowest right solution: {} on {}, {}",
        Time(judge.time),
        solution.name,
        case.name,
        case.cpu_ms
    );
    if margin * TIGHT < 1.0 && !is_derived {
        list.note("tight", &text)
    } else {
        list.pass(&visible(text))
    }
    list.console.line(format!("         suggested limit: {}", Time(verify::suggested_limit(time))));
}
