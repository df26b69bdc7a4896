//! `judge grade`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Status;
use super::counterexamples::Search;
use super::options::{Colour, Judging, Reports, is_stdout, one_of, write_to};
use super::session::{Session, check_interrupt};
use crate::build::Preference;
use crate::files::{self, shown};
use crate::grade::{self, Class, Grading, Intake, Journal, Platform, Progress, Roster, Worksheet};
use crate::model::text::{count, some_of, visible};
use crate::model::{Results, Setup, Shard};
use crate::problem::Patterns;
use crate::report::console::Console;
use crate::report::outputs::Outputs;
use crate::report::{self, class_table, gradescope, table};
use crate::verify::Source;

/// Grade a folder or zip of submissions: a gradebook, a report, and feedback for each student
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  judge grade submissions.zip
  judge grade class/ --roster roster.csv --pick 'task2*' --out marks
  judge grade submissions.zip --shard 3/8 --out parts/3")]
pub(super) struct Args {
    /// One file or folder a student, or an export of Canvas, Moodle, Blackboard, Gradescope or
    /// LemonLime
    path: PathBuf,
    #[command(flatten)]
    reports: Reports,
    /// A CSV list of the class; those who handed in nothing get a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Among a student's programs, take the one that matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    pick: Vec<String>,
    /// How the submissions are laid out [default: told from their names]
    #[arg(long, value_name = "NAME", value_parser = one_of(&Platform::NAMED))]
    layout: Option<Platform>,
    /// Run everything again, ignoring saved results
    #[arg(long)]
    fresh: bool,
    /// Grade only part K of N; `judge report` merges the parts
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Put a small, fresh input that the program fails on into each failing student's feedback
    #[arg(long)]
    counterexamples: bool,
    /// Take PATH as one submission, and write Gradescope's results to FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard"])]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parts =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("expected K/N with K from 1 to N, such as 2/8")
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let mut session = Session::open(&args.judging)?;
    grade::check_cases(&session.problem)?;
    if let Some(why) =
        session.problem.package.as_ref().and_then(|package| package.unscorable.as_ref())
    {
        bail!(
            "cannot give marks for this package: {why}\nSet [[group]] points in a judge.toml \
             beside problem.yaml."
        );
    }
    let part = args.shard.map(|(index, count)| format!("shard-{index}-of-{count}"));
    let out = args.reports.out.clone().unwrap_or_else(|| {
        Path::new(Reports::USUAL_FOLDER).iter().chain(part.as_ref().map(AsRef::as_ref)).collect()
    });
    let own_files = [Some(&out), args.roster.as_ref(), args.reports.worksheet.as_ref()];
    let own_files: Vec<_> =
        own_files.into_iter().flatten().chain(args.judging.data.paths()).cloned().collect();
    own_files.iter().chain([&args.path]).for_each(|path| session.hide(path));
    let mut console = session.console(colour, args.gradescope.as_deref().is_some_and(is_stdout));
    let worksheet = match &args.reports.worksheet {
        Some(path) => Some(Worksheet::read(path)?),
        None => args
            .roster
            .as_deref()
            .filter(|roster| roster.is_file())
            .and_then(|roster| Worksheet::read(roster).ok()),
    };
    let mut class = read_class(args, &session, own_files)?;
    class.warnings.iter().for_each(|warning| console.warn(warning));
    let shard =
        args.shard.map(|(index, count)| Shard { index, count, class: class.digest().to_string() });
    if let Some(shard) = &shard {
        class.handins =
            class.handins.into_iter().skip(shard.index - 1).step_by(shard.count).collect();
    }
    args.gradescope
        .iter()
        .filter(|path| !is_stdout(path))
        .try_for_each(|path| files::check_writable(path))?;
    let outputs = Outputs::open(&out)?;
    let mut journal = Journal::open(&outputs.state_file("journal"), args.fresh)?;

    let mut pool = session.pool(class.handins.len() * session.problem.cases.len())?;
    let judge = session.timed_judge(&mut pool, &mut console)?;
    let source = args.counterexamples.then(|| Source::new(&judge, &mut pool, false)).transpose()?;
    let grading = Grading::new(&judge, &mut pool)?;
    let fingerprint = grading.fingerprint(&args.pick).to_string();
    let setup = Setup {
        fingerprint,
        platform: class.platform.name().to_owned(),
        ..session.setup(&judge, &pool)
    };
    let export = if setup.platform.is_empty() {
        shown(&args.path)
    } else {
        format!("{} ({})", shown(&args.path), setup.platform)
    };
    console.line(table::heading(&export, &setup, session.problem.cases.len()));
    console.line("");

    let mut last = Progress::default();
    let mut submissions = grading.grade(&mut pool, &class.handins, &mut journal, |progress| {
        console.progress(progress.done, progress.total, "cases");
        last = progress;
    })?;
    if let Some(source) = &source {
        let search = Search { session: &session, judge: &judge, grading: &grading, source };
        // The marks do not depend on these, so a faulty generator must not hold them back.
        if let Err(error) =
            search.add_to(&mut submissions, &class.handins, &mut pool, &mut journal, &mut console)
        {
            check_interrupt()?;
            console.warn(format!("some students get no counterexample: {error:#}"));
        }
    }
    console.end_progress();
    drop((pool, class));

    let results = Results { shard, ..session.results(setup, submissions) };
    let status = publish(&results, outputs, &args.reports, worksheet, &mut console)?;
    if last.reused > 0 {
        console.line(format!(
            "  {} run, {} reused from earlier; --fresh runs all",
            count(last.total, "case"),
            last.reused
        ));
    }
    write_to(args.gradescope.as_ref(), |out| {
        gradescope::write(&report::class::Class::new(&results), args.reports.reveal, out)
    })?;
    args.judging.data.write(&results)?;
    match (session.problem.cases.len(), session.problem.filtered_out.len()) {
        (_, 0) => journal.tidy()?,
        (kept, dropped) => console.warn(format!(
            "because of --filter, these marks cover only {kept} of {} cases; run again without it \
             before you hand them out",
            kept + dropped
        )),
    }
    Ok(status)
}

fn read_class(args: &Args, session: &Session, mut skipped: Vec<PathBuf>) -> Result<Class> {
    let (problem, config) = (&session.problem, &session.problem.config);
    let named =
        [config.reference.as_ref(), config.check.program.as_ref(), config.generator.as_ref()]
            .into_iter()
            .flatten()
            .chain(&config.validator.0);
    // In a folder of submissions that is also the problem's, the problem's programs are nobody's.
    let is_problems_folder = args.path.canonicalize().is_ok_and(|path| path == config.root);
    skipped.extend(named.map(|name| config.root.join(name)).filter(|_| is_problems_folder));
    skipped.extend(
        [problem.cases_folder.clone(), Reports::USUAL_FOLDER.into()]
            .into_iter()
            .chain(config.path.clone()),
    );
    let pick = (!args.pick.is_empty()).then(|| Patterns::new(&args.pick, true)).transpose()?;
    let intake = Intake {
        languages: &session.languages,
        preference: Preference { pick, problem: problem.name.clone() },
        layout: args.layout,
        skipped,
    };
    let is_one = args.gradescope.is_some()
        || (args.path.is_file() && session.languages.of(&args.path.to_string_lossy()).is_some());
    let mut class = if is_one { intake.single(&args.path)? } else { intake.class(&args.path)? };
    if let Some(roster) = &args.roster {
        Roster::read(roster)?.apply(&mut class);
    }
    class.settle();
    Ok(class)
}

/// Writes the reports and prints the summary.
pub(super) fn publish(
    results: &Results,
    mut outputs: Outputs,
    options: &Reports,
    worksheet: Option<Worksheet>,
    console: &mut Console,
) -> Result<Status> {
    let class = report::class::Class::new(results);
    let has_worksheet = worksheet.is_some();
    let (filled, absent) = worksheet.map(|worksheet| worksheet.fill(results)).unzip();
    let changes = outputs.changed_marks(results);
    outputs.write_all(&class, options.reveal, filled)?;
    class_table::print(console, &class);
    if let Some(absent) = absent.filter(|absent| !absent.is_empty()) {
        console.warn(format!(
            "not on the Moodle worksheet, so not in moodle.csv: {}",
            some_of(absent, 12)
        ));
    }
    let without_id: Vec<_> =
        results.submissions.iter().filter(|each| each.student.id.is_empty()).collect();
    if results.setup.platform == Platform::Moodle.name() && !has_worksheet && !without_id.is_empty()
    {
        console.warn(format!(
            "not in moodle.csv, since only --worksheet has their Moodle ids: {}",
            some_of(without_id.iter().map(|each| &each.name), 12)
        ));
    }
    if !changes.is_empty() {
        console.warn(format!(
            "marks that differ from those written here before: {}",
            some_of(changes, 12)
        ));
    }
    if !outputs.set_aside.is_empty() {
        console.warn(format!(
            "changed since the judge wrote them, so kept as {}",
            some_of(outputs.set_aside.iter().map(|path| shown(path)), 6)
        ));
    }
    console.line(format!(
        "\n  written to {}/:",
        visible(shown(outputs.folder()).trim_end_matches('/'))
    ));
    console.line(format!("    {}", outputs.names().join(" ")));
    let samples: Vec<_> =
        results.cases.iter().filter(|case| case.sample).map(|case| &case.name).collect();
    let revealed = match () {
        () if options.reveal => "every case".to_owned(),
        () if samples.is_empty() => "no case".to_owned(),
        () => visible(some_of(samples, 6)),
    };
    console.line(format!("  feedback shows the data of {revealed}"));
    Ok(if results.submissions.iter().all(|submission| submission.score.is_some()) {
        Status::Fine
    } else {
        Status::Broken
    })
}
