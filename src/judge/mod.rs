//! Judging: running programs on cases, deciding verdicts and adding up marks.

mod checker;
mod interactive;
mod machine;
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

    /// How `spec` gets its input. Unless `[io]` names the files, a program also gets them under
    /// the names that its source mentions: in another letter case or with a Windows path, or as
    /// `NAME.in` and `NAME.out` for `NAME.cpp`, as on LemonLime.
    pub fn io_for(&self, spec: &Spec) -> Io {
        let (mut io, config) = (self.problem.io.clone(), &self.problem.config);
        let is_open =
            io.way != Way::Stdio && config.io.input.is_none() && config.io.output.is_none();
        let Some(sources) = spec.sources().filter(|_| is_open) else { return io };
        let stem =
            Path::new(&sources.files[0].name).file_stem().unwrap_or_default().to_string_lossy();
        let is_own = |name: &str, usual: &str, ending: &str| {
            let file = name.rsplit('\\').next().unwrap_or(name);
            (config.build.lenient && file.eq_ignore_ascii_case(usual))
                || name
                    .strip_suffix(ending)
                    .is_some_and(|name| name == stem || name == self.problem.name)
        };
        let literals = sources.files.iter().flat_map(|file| file.text.split(['"', '\'']));
        for name in literals
            .filter(|text| text.len() < 200 && text.contains('.') && !text.contains(['/', '\0']))
        {
            let name = name.replace("\\\\", "\\");
            if is_own(&name, "input.txt", ".in")
                && !io.inputs.contains(&name)
                && io.inputs.len() < 8
            {
                // The output's name may stand there without quotes, or be made from the input's.
                io.outputs.extend(name.strip_suffix(".in").map(|stem| format!("{stem}.out")));
                io.inputs.push(name);
            } else if is_own(&name, "output.txt", ".out")
                && !io.outputs.contains(&name)
                && io.outputs.len() < 8
            {
                io.outputs.push(name);
            }
        }
        io.outputs.reverse();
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
