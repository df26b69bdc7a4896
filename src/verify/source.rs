//! Where fresh cases come from: a generator for the inputs and a reference for the answers.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{Validators, boards};
use crate::build::{Program, Spec};
use crate::files::Digest;
use crate::judge::{Judge, Pool, Worker, trouble};
use crate::model::text::{excerpt, visible_lines};
use crate::model::{Limits, Size};
use crate::problem::{Case, Data, Io};
use crate::sokoban::Spelling;

enum Inputs {
    Boards(Vec<Spelling>),
    Generator(Program),
}

enum Answers {
    Builtin,
    Oracle,
    Reference(Box<Program>, Io),
    /// An interactor needs none.
    Unneeded,
}

/// Makes cases that are not in the cases folder.
pub struct Source<'a> {
    pub(super) judge: &'a Judge<'a>,
    /// What the answers come from, in words.
    pub reference: String,
    /// Stands for the generator and the reference.
    pub digest: Digest,
    inputs: Inputs,
    answers: Answers,
    validators: Validators,
}

impl<'a> Source<'a> {
    /// Builds the problem's programs. `for_builtin` says that the built-in solver is the one
    /// under test, so that it must not be its own reference.
    pub fn new(judge: &'a Judge<'a>, pool: &mut Pool, for_builtin: bool) -> Result<Self> {
        let problem = judge.problem;
        let (mut reference, spec) = super::reference(problem, judge.languages)?;
        let is_builtin = matches!(spec, Spec::Builtin);
        let generator = problem
            .config
            .generator
            .as_ref()
            .map(|name| Spec::of_setting(name, problem, judge.languages))
            .transpose()?;
        let digest = Digest::of(&(spec.digest(), generator.as_ref().map(Spec::digest)));
        let inputs = match (generator, boards::spellings(problem)) {
            (Some(generator), _) => Inputs::Generator(judge.build_tool(
                &generator,
                "the generator",
                &mut pool.first().main,
            )?),
            (None, _) if is_builtin && problem.cases.is_empty() => {
                Inputs::Boards(vec![Spelling::Maze])
            }
            (None, spellings) if !spellings.is_empty() => Inputs::Boards(spellings),
            (None, _) => bail!(
                "the cases are not box-pushing boards, so fresh inputs need a generator\nName one \
                 in judge.toml, as generator = \"gen.py\", and the right solver as reference = \
                 \"...\". A generator gets a seed and a size from 1 to 100 as arguments, and \
                 prints one input."
            ),
        };
        let answers = match spec {
            _ if problem.is_interactive() => Answers::Unneeded,
            Spec::Builtin if for_builtin => {
                reference = "the oracle".to_owned();
                Answers::Oracle
            }
            Spec::Builtin => Answers::Builtin,
            spec => Answers::Reference(
                judge.build_solver(&spec, "the reference", &mut pool.first().main)?.into(),
                judge.io_for(&spec),
            ),
        };
        Ok(Self {
            judge,
            reference,
            digest,
            inputs,
            answers,
            validators: Validators::build(judge, pool)?,
        })
    }

    /// Tries the generator. One that prints nothing is an error; other flaws are returned.
    pub fn flaw(&self, worker: &mut Worker) -> Result<Option<&'static str>> {
        if matches!(self.inputs, Inputs::Boards(_)) {
            return Ok(None);
        }
        let inputs = [1, 1, 2, 3, 4]
            .map(|seed| self.input(worker, seed, 8))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        ensure!(
            inputs.iter().any(|input| !input.trim_ascii().is_empty()),
            "the generator printed nothing: it must print one input on stdout"
        );
        Ok(if inputs[0] != inputs[1] {
            Some(
                "the generator does not follow its seed, which is its first argument, so a find \
                 cannot be repeated; use --save",
            )
        } else {
            inputs.iter().all(|input| *input == inputs[0]).then_some(
                "the generator prints the same for every seed, so few inputs will be tried; seed \
                 it from its first argument",
            )
        })
    }

    /// The largest size worth trying: the oracle is slow on large boards.
    pub(super) fn largest(&self) -> u32 {
        if matches!(self.answers, Answers::Oracle) { 16 } else { 100 }
    }

    fn output_of(
        &self,
        worker: &mut Worker,
        role: &str,
        (program, io, limits): (&Program, &Io, Limits),
        input: &Data,
    ) -> Result<Vec<u8>> {
        let mut keep = |output: &mut dyn Read| {
            let mut bytes = Vec::new();
            Ok(output.read_to_end(&mut bytes).map(|_| bytes)?)
        };
        let run = worker.main.attempt(|sandbox| {
            self.judge.capture(sandbox, program, io, input, limits, &mut keep)
        })?;
        if let Some((verdict, why)) = trouble(&run.outcome.usage, &limits) {
            bail!("{role} gets {verdict}: {why}\n{}", visible_lines(&run.outcome.stderr));
        }
        Ok(run.output)
    }

    pub(super) fn input(&self, worker: &mut Worker, seed: u64, size: u32) -> Result<Arc<[u8]>> {
        Ok(match &self.inputs {
            Inputs::Boards(spellings) => boards::generate(spellings, seed, size).into(),
            Inputs::Generator(program) => {
                let program =
                    program.with_values(&[("seed", seed.to_string()), ("size", size.to_string())]);
                let role = format!(
                    "the generator, given the seed {seed} and the size {size} as its arguments,"
                );
                let run = (&program, &Io::streams(), self.judge.tool_limits());
                self.output_of(worker, &role, run, &Data::Bytes(Arc::default()))?.into()
            }
        })
    }

    /// Whether the problem's own generator makes the inputs, and so answers for their validity.
    pub(super) fn has_generator(&self) -> bool {
        matches!(self.inputs, Inputs::Generator(_))
    }

    pub(super) fn is_valid(&self, worker: &mut Worker, input: &Arc<[u8]>) -> Result<bool> {
        Ok(self.validators.fault(self.judge, worker, &self.unanswered(input))?.is_none())
    }

    fn unanswered(&self, input: &Arc<[u8]>) -> Case {
        let rules = self.judge.problem.cases.last().and_then(|model| model.rules.clone());
        Case { rules, ..Case::new("counterexample", Data::Bytes(input.clone()), None) }
    }

    pub(super) fn case(&self, worker: &mut Worker, input: &Arc<[u8]>) -> Result<Case> {
        let case = self.unanswered(input);
        let answer = match &self.answers {
            Answers::Unneeded => return Ok(case),
            Answers::Builtin | Answers::Oracle => {
                boards::answer(input, self.judge.problem, matches!(self.answers, Answers::Oracle))
            }
            Answers::Reference(program, io) => {
                // It is often a brute force, which only has to be right.
                let limits = self.judge.limits(program, Size(0));
                let limits = limits.with_cpu(limits.cpu.max(self.judge.tool_limits().cpu));
                self.output_of(worker, "the reference", (program, io, limits), &case.input)
            }
        };
        // A bad input is the likelier cause of a failing reference.
        let answer = answer.or_else(|failure| {
            self.check_valid(worker, &case, input)
                .and(Err(failure
                    .context(format!("no answer for the input\n{}\nbecause", start_of(input)))))
        })?;
        Ok(Case { answer: Some(Data::Bytes(answer.into())), ..case })
    }

    pub(super) fn check_valid(&self, worker: &mut Worker, case: &Case, input: &[u8]) -> Result<()> {
        let fault = self.validators.fault(self.judge, worker, case)?;
        ensure!(
            fault.is_none(),
            "the generator made an input that is {}\n{}",
            fault.unwrap_or_default(),
            start_of(input)
        );
        Ok(())
    }
}

fn start_of(input: &[u8]) -> String {
    excerpt(&input[..input.len().min(4096)], true, 12, 100).text
}
