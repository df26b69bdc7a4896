//! Runs a problem's checker, in a sandbox of its own.

use std::io::{self, Read};

use anyhow::{Context, Result};

use super::{Judge, read_start, rule};
use crate::check::Finding;
use crate::check::protocol::{self, Reply};
use crate::model::{Limits, Size};
use crate::problem::config::Protocol;
use crate::problem::{Case, Checker};
use crate::sandbox::{Exit, Folder, Launch, Outcome, Output, Request, Sandbox};

impl Judge<'_> {
    /// The solver's output must already be in the sandbox's folder.
    pub(super) fn run_checker(
        &self,
        sandbox: &mut Sandbox,
        checker: &Checker,
        case: &Case,
    ) -> Result<Finding> {
        let launch = self.stage_checker(sandbox.folder_mut(), checker, case)?;
        let output = sandbox
            .folder()
            .open(protocol::OUTPUT)?
            .filter(|_| checker.protocol == Protocol::Kattis);
        let limits = self.tool_limits();
        let request = Request {
            launch: &launch,
            limits,
            stdin: output.map(Into::into),
            stdout: Output::Merged,
            output_file: None,
        };
        let mut running = sandbox.spawn(request)?;
        let (said, _) = read_start(&mut running, Size::kib(4))?;
        let outcome = Outcome { stderr: said, ..running.finish()? };
        self.read_reply(sandbox.folder(), checker, &outcome, &limits)
    }

    /// Puts the case's files where the checker expects them, and returns its command.
    pub(super) fn stage_checker(
        &self,
        folder: &mut Folder,
        checker: &Checker,
        case: &Case,
    ) -> Result<Launch> {
        let (program, _) = self.checker.as_ref().context("the checker is not built")?;
        self.put_data(folder, protocol::INPUT, &case.input)?;
        match &case.answer {
            Some(answer) => self.put_data(folder, protocol::ANSWER, answer)?,
            None => folder.put(protocol::ANSWER, io::empty())?,
        }
        if checker.protocol == Protocol::Kattis {
            folder.put(protocol::JUDGE_MESSAGE, io::empty())?;
        }
        let more = case.rules.iter().flat_map(|rules| &rules.checker_args).map(String::as_str);
        let program =
            program.with_arguments(protocol::arguments(checker.protocol).into_iter().chain(more));
        Ok(program.move_into(folder)?.clone())
    }

    /// What a checker that has ended made of the output.
    pub(super) fn read_reply(
        &self,
        folder: &Folder,
        checker: &Checker,
        outcome: &Outcome,
        limits: &Limits,
    ) -> Result<Finding> {
        let role = if checker.interactive { "the interactor" } else { "the checker" };
        let is_crash = |status| {
            let checker = self.checker.as_ref();
            matches!(status, 1 | 2)
                && checker.is_some_and(|(program, _)| {
                    program.has_crashed(&outcome.stderr, self.languages)
                })
        };
        let status = match outcome.usage.exit {
            Exit::Code(status) if outcome.usage.exceeded.is_none() && !is_crash(status) => status,
            _ => {
                let how =
                    rule::trouble(&outcome.usage, limits).map(|(_, how)| how).unwrap_or_default();
                return Ok(Finding::Failed(
                    format!("{role} failed: {how} {}", protocol::gist(&outcome.stderr))
                        .trim_end()
                        .to_owned(),
                ));
            }
        };
        let read = |name: &str| -> Result<Option<String>> {
            let Some(file) = folder.open(name)?.filter(|_| checker.protocol == Protocol::Kattis)
            else {
                return Ok(None);
            };
            let mut start = Vec::new();
            file.take(4 << 10).read_to_end(&mut start)?;
            Ok(Some(String::from_utf8_lossy(&start).into_owned()))
        };
        let message = read(protocol::JUDGE_MESSAGE)?.filter(|message| !message.is_empty());
        let message = message.map_or_else(|| outcome.stderr.clone(), String::into_bytes);
        let reply = Reply {
            status,
            message,
            share: read(protocol::SHARE)?,
            points: read(protocol::POINTS)?,
        };
        Ok(match protocol::interpret(checker, &reply) {
            Finding::Failed(how) => Finding::Failed(format!("{role} {how}")),
            finding => finding,
        })
    }
}
