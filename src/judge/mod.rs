//! Judging: running programs on cases, deciding verdicts and adding up marks.

mod checker;
mod interactive;
mod pool;
mod rule;
mod run;
mod schedule;
mod score;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::build::{Builder, Built, Languages, Program, Spec};
use crate::files::Digest;
use crate::model::{Limits, Size};
use crate::problem::config::Way;
use crate::problem::{Check, Io, Problem};
use crate::sandbox::Slot;
pub use pool::{Pool, Worker};
pub use rule::trouble;
pub use run::{Capture, Solver, read_start};
pub use schedule::{Entry, Event, Patience};
pub use score::{Build, Tally};

/// A problem that is ready to judge programs.
pub struct Judge<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// Its languages.
    pub languages: &'a Languages,
    /// Builds its programs.
    pub builder: Builder<'a>,
    /// The CPU limit. A package may leave this to be worked out from its solutions.
    pub time: Duration,
    checker: Option<(Program, Digest)>,
}

impl<'a> Judge<'a> {
    /// Builds the problem's checker, if it has one.
    pub fn new(problem: &'a Problem, languages: &'a Languages, pool: &mut Pool) -> Result<Self> {
        let builder = Builder::new(problem, languages, pool.isolation().seccomp);
        let mut judge =
            Self { problem, languages, builder, time: problem.limits.cpu, checker: None };
        if let Check::Program(checker) = &problem.check {
            let spec = Spec::of_setting(&checker.program, problem, languages)?;
            let program = judge.build_tool(&spec, "the checker", &mut pool.first().main);
            judge.checker = Some((program?, spec.digest()));
        }
        Ok(judge)
    }

    /// Builds a solver.
    pub fn build(&self, spec: &Spec, slot: &mut Slot) -> Result<Built> {
        self.builder.build(spec, self.problem.limits.memory, slot)
    }

    /// Builds a solver that has to build, such as the reference. `role` names it in the error.
    pub fn build_solver(&self, spec: &Spec, role: &str, slot: &mut Slot) -> Result<Program> {
        ready(self.build(spec, slot), role)
    }

    /// Builds a checker, a validator or a generator.
    pub fn build_tool(&self, spec: &Spec, role: &str, slot: &mut Slot) -> Result<Program> {
        ready(self.builder.build(spec, self.tool_limits().memory, slot), role)
    }

    /// The limits of a checker, a validator or a generator.
    pub fn tool_limits(&self) -> Limits {
        self.problem.config.check.limits()
    }

    /// A solver's limits on a case whose expected output has this size.
    pub fn limits(&self, program: &Program, answer: Size) -> Limits {
        program.scaled(self.problem.limits_for(answer).with_cpu(self.time))
    }

    /// How `spec` gets its input. Contest programs in the manner of LemonLime read `NAME.in` and
    /// write `NAME.out` beside `NAME.cpp`; unless `[io]` says otherwise, those names work too.
    pub fn io_for(&self, spec: &Spec) -> Io {
        let (mut io, set) = (self.problem.io.clone(), &self.problem.config.io);
        let main = spec
            .sources()
            .map(|sources| &sources.files[0])
            .filter(|_| io.way == Way::Both && set.input.is_none() && set.output.is_none());
        if let Some((main, stem)) =
            main.and_then(|main| Some((main, Path::new(&main.name).file_stem()?.to_str()?)))
        {
            for stem in [stem, &self.problem.name].into_iter().filter(|stem| !stem.contains('/')) {
                let is_named = ['"', '\'']
                    .iter()
                    .any(|quote| main.text.contains(&format!("{quote}{stem}.in{quote}")));
                if is_named && io.inputs.len() == 1 {
                    io.inputs.push(format!("{stem}.in"));
                    io.outputs.insert(0, format!("{stem}.out"));
                }
            }
        }
        io
    }

    /// Stands for all that decides a verdict, apart from the program and the case.
    pub fn rules_digest(&self) -> Digest {
        let problem = self.problem;
        let checker = self.checker.as_ref().map(|(_, digest)| (digest, self.tool_limits()));
        let limits =
            (problem.limits_for(Size(0)).with_cpu(self.time), problem.config.limits.output);
        Digest::of(&format!(
            "{:?}",
            (env!("CARGO_PKG_VERSION"), limits, &problem.check, &problem.io, checker)
        ))
    }
}

fn ready(built: Result<Built>, role: &str) -> Result<Program> {
    match built.with_context(|| format!("cannot prepare {role}"))? {
        Built::Ready(program) => Ok(program),
        Built::Failed(log) => bail!("{role} does not build:\n{log}"),
    }
}
