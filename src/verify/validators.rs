//! The programs that say whether an input is valid.

use std::path::Path;

use anyhow::{Result, bail};

use super::boards;
use crate::build::{Program, Spec};
use crate::check::protocol::gist;
use crate::judge::{Judge, Pool, Worker, read_start, trouble};
use crate::model::Size;
use crate::problem::{Case, Io};
use crate::sandbox::Exit;

/// A problem's validators. Box pushing has one built in.
pub struct Validators {
    programs: Vec<(String, Program)>,
    expects_boards: bool,
}

impl Validators {
    /// Builds them.
    pub fn build(judge: &Judge, pool: &mut Pool) -> Result<Self> {
        let problem = judge.problem;
        let programs = pool.map(&problem.config.validator.0, |worker, name| {
            let spec = Spec::of_setting(name, problem, judge.languages)?;
            Ok((
                name.clone(),
                judge.build_tool(&spec, &format!("the validator {name}"), &mut worker.main)?,
            ))
        })?;
        let is_builtin =
            matches!(super::reference(problem, judge.languages), Ok((_, Spec::Builtin)));
        Ok(Self { expects_boards: is_builtin && programs.is_empty(), programs })
    }

    /// Whether there is any.
    pub fn exist(&self) -> bool {
        self.expects_boards || !self.programs.is_empty()
    }

    /// Why the case's input is not valid, if it is not.
    pub fn fault(&self, judge: &Judge, worker: &mut Worker, case: &Case) -> Result<Option<String>> {
        if self.expects_boards {
            return boards::fault(&case.input);
        }
        for (name, program) in &self.programs {
            let is_meant = |wanted: &String| {
                [Path::new(name).file_name(), Path::new(name).file_stem()]
                    .contains(&Some(wanted.as_ref()))
            };
            let arguments = case
                .rules
                .iter()
                .flat_map(|rules| &rules.validator_args)
                .filter(|(wanted, _)| wanted.as_ref().is_none_or(is_meant));
            let (program, limits) = (
                program.with_arguments(arguments.flat_map(|(_, arguments)| arguments)),
                judge.tool_limits(),
            );
            let run = worker.main.attempt(|sandbox| {
                judge.capture(
                    sandbox,
                    &program,
                    &Io::streams(),
                    &case.input,
                    limits,
                    &mut |output| Ok(read_start(output, Size::kib(1))?.0),
                )
            })?;
            let usage = run.outcome.usage;
            let how =
                trouble(&usage, &limits).map_or_else(|| usage.exit.to_string(), |(_, how)| how);
            match usage.exit {
                _ if usage.exceeded.is_some() => {
                    bail!("the validator {name} failed on {}: {how}", case.name)
                }
                Exit::Code(42) => {}
                Exit::Code(0) if judge.problem.package.is_none() => {}
                _ => {
                    let said = [run.outcome.stderr, run.output]
                        .into_iter()
                        .find(|said| !said.trim_ascii().is_empty())
                        .unwrap_or(how.into_bytes());
                    return Ok(Some(format!("rejected by {name}: {}", gist(&said))));
                }
            }
        }
        Ok(None)
    }
}
