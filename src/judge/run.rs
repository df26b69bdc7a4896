//! One solver on one case.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Judge, Worker, rule};
use crate::build::Program;
use crate::check::{self, Finding};
use crate::files::unix_text;
use crate::model::text::{clip, excerpt, visible_lines};
use crate::model::{CaseResult, Detail, Limits, Size, Verdict};
use crate::problem::config::Way;
use crate::problem::{Case, Check, Data, Io};
use crate::sandbox::{Exceeded, Folder, Interrupted, Outcome, Output, Request, Sandbox};

const STDERR_LINES: usize = 10;
const SHOWN_WIDTH: usize = 160;

/// A program, and how it gets its input.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The program.
    pub program: &'a Program,
    /// Its way of input and output.
    pub io: &'a Io,
}

/// A finished run, and what was made of its output.
pub struct Capture<T> {
    /// How it ended.
    pub outcome: Outcome,
    /// What its output gave.
    pub output: T,
    /// The file that the output was in, if it was not standard output.
    pub file: Option<String>,
}

/// The start of a stream, and whether that is all.
pub fn read_start(reader: &mut dyn Read, most: Size) -> io::Result<(Vec<u8>, bool)> {
    let mut start = Vec::new();
    let count = reader.take(most.0 + 1).read_to_end(&mut start)?;
    start.truncate(most.0 as usize);
    Ok((start, count as u64 <= most.0))
}

impl Judge<'_> {
    /// Judges one case. The only error is an interruption: all else that fails here is JE.
    pub fn judge_case(
        &self,
        worker: &mut Worker,
        solver: Solver,
        case: &Case,
    ) -> Result<CaseResult> {
        let mut once = || {
            self.try_case(worker, solver, case).inspect_err(|_| {
                worker.main.discard();
                worker.aside.discard();
            })
        };
        match once().or_else(|_| once()) {
            Err(error) if !error.is::<Interrupted>() => {
                Ok(CaseResult::bare(case.name.clone(), Verdict::Je, format!("{error:#}")))
            }
            result => result,
        }
    }

    fn try_case(&self, worker: &mut Worker, solver: Solver, case: &Case) -> Result<CaseResult> {
        let mut answer = case.answer.as_ref().map(Data::open).transpose()?;
        let limits =
            self.limits(solver.program, answer.as_ref().map_or(Size(0), |&(_, size)| size));
        let Worker { main, aside } = worker;
        let mut solve = |check: &mut dyn FnMut(&mut dyn Read) -> Result<Option<Finding>>| {
            self.capture(main.get()?, solver.program, solver.io, &case.input, limits, check)
        };
        let run = match (&self.problem.check, &case.answer) {
            (Check::Program(checker), _) if checker.interactive => {
                self.interact(worker, solver.program, case, limits, checker)?
            }
            (_, None) => solve(&mut |output| {
                let (start, is_all) = read_start(output, Size::kib(2))?;
                Ok(Some(Finding::Unknown(excerpt(&start, is_all, STDERR_LINES, SHOWN_WIDTH).text)))
            })?,
            (&Check::Compare(rule), Some(expected)) => solve(&mut |output| {
                let rule = case.comparison(rule);
                let (expected, _) = answer.take().map_or_else(|| expected.open(), Ok)?;
                Ok(Some(
                    check::compare(rule, expected, output)
                        .context("cannot read the expected output")?,
                ))
            })?,
            (Check::Program(checker), Some(_)) => {
                let mut run = solve(&mut |output| {
                    aside.get()?.fresh_folder()?.put(check::protocol::OUTPUT, output)?;
                    Ok(None)
                })?;
                if run.outcome.usage.exceeded.is_none() {
                    // After a crash the checker is asked only whether the output was right.
                    let finding = self.run_checker(aside.get()?, checker, case)?;
                    run.output = Some(finding)
                        .filter(|finding| run.outcome.is_clean() || *finding == Finding::Right);
                }
                run
            }
        };
        let is_stuck =
            self.problem.is_interactive() && run.outcome.usage.exceeded == Some(Exceeded::Wall);
        let mut result = conclude(case, solver.program, &limits, run);
        if is_stuck {
            result.message.push_str("; does it flush its output?");
        }
        if result.verdict != Verdict::Ac {
            ensure!(
                !worker.main.get()?.folder().is_full(),
                "the disk that holds the working folder is full (set TMPDIR)"
            );
            ensure!(
                solver.program.is_intact(),
                "the program was removed from the cache while it was judged"
            );
        }
        Ok(result)
    }

    /// Runs a program on an input. `consume` gets its standard output as it comes, and is called
    /// again, to start over, if the program turns out to have written an output file.
    pub fn capture<T>(
        &self,
        sandbox: &mut Sandbox,
        program: &Program,
        io: &Io,
        input: &Data,
        limits: Limits,
        consume: &mut dyn FnMut(&mut dyn Read) -> Result<T>,
    ) -> Result<Capture<T>> {
        let stdin = self.stage_input(sandbox.fresh_folder()?, io, input)?;
        let launch = program.move_into(sandbox.folder_mut())?;
        let output_file = io.outputs.first().map(String::as_str);
        let request = Request {
            launch,
            limits,
            stdin: stdin.map(Into::into),
            stdout: Output::Read,
            output_file,
        };
        let mut running = sandbox.spawn(request)?;
        let from_stdout =
            if io.way == Way::Files { consume(&mut io::empty()) } else { consume(&mut running) };
        let mut outcome = running.finish()?;
        for name in &io.outputs {
            if let Some(file) = sandbox.folder().open(name)? {
                if file.metadata()?.len() > limits.output.0 {
                    outcome.usage.exceeded.get_or_insert(Exceeded::Output);
                }
                return Ok(Capture {
                    outcome,
                    output: consume(&mut file.take(limits.output.0))?,
                    file: Some(name.clone()),
                });
            }
        }
        Ok(Capture {
            outcome,
            output: from_stdout?,
            file: output_file.filter(|_| io.way == Way::Files).map(str::to_owned),
        })
    }

    /// The program only ever gets a copy of the input, so it cannot harm the case.
    fn stage_input(&self, folder: &mut Folder, io: &Io, input: &Data) -> Result<Option<File>> {
        let Some((name, other_names)) = io.inputs.split_first() else {
            bail!("the input has no name")
        };
        self.put_data(folder, name, input)?;
        for other in other_names {
            std::fs::hard_link(folder.path().join(name), folder.path().join(other))?;
        }
        let stdin = if io.way == Way::Files { None } else { folder.open(name)? };
        if io.way == Way::Stdio {
            std::fs::remove_file(folder.path().join(name))?;
        }
        Ok(stdin)
    }

    /// Copies a case's file as programs are to see it.
    pub(super) fn put_data(&self, folder: &mut Folder, name: &str, data: &Data) -> Result<()> {
        let (bytes, _) = data.open()?;
        if self.problem.io.raw_input {
            folder.put(name, bytes)
        } else {
            folder.put(name, unix_text(bytes))
        }
        .context("cannot copy the case to the working folder")
    }
}

fn conclude(
    case: &Case,
    program: &Program,
    limits: &Limits,
    run: Capture<Option<Finding>>,
) -> CaseResult {
    let Capture { outcome: Outcome { usage, stderr }, output: finding, file } = run;
    let (verdict, mut message) = rule::decide(&usage, limits, finding.as_ref());
    let mut detail = Detail::default();
    let mut partial = None;
    match finding {
        Some(Finding::Wrong(_, diff)) if verdict == Verdict::Wa => {
            detail.diff = diff;
            message.extend(file.map(|file| format!(" (in {file})")));
        }
        Some(Finding::Unknown(start)) => detail.output = start,
        Some(Finding::Partly(share, _)) if verdict == Verdict::Pc => partial = Some(share),
        _ => {}
    }
    if verdict != Verdict::Ac {
        let text = program.without_paths(visible_lines(stderr));
        let lines: Vec<_> = text.lines().map(|line| clip(line, SHOWN_WIDTH)).collect();
        detail.stderr = lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n");
    }
    CaseResult {
        cpu_ms: usage.cpu.into(),
        wall_ms: usage.wall.into(),
        memory_kib: usage.memory.0 >> 10,
        partial,
        detail: (detail != Detail::default()).then(|| Arc::new(detail)),
        ..CaseResult::bare(case.name.clone(), verdict, message)
    }
}
