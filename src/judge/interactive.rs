//! A solver and an interactor, joined by pipes. The side that fails first decides the verdict.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Capture, Judge, Worker};
use crate::build::Program;
use crate::check::Finding;
use crate::model::{Limits, Size};
use crate::problem::{Case, Checker};
use crate::sandbox::{self, Exit, Launch, Outcome, Output, Request, Sandbox};

/// How long an interactor has to reject what a solver sent just before it crashed.
const LAST_WORD: Duration = Duration::from_millis(200);
const MOST_FROM_INTERACTOR: Size = Size::mib(1 << 20);

/// Runs one side. After it ends, what the other still writes is read and dropped, so that the
/// other neither blocks nor dies of a broken pipe, and comes to a verdict of its own.
fn talk(
    sandbox: &mut Sandbox,
    launch: &Launch,
    limits: Limits,
    from: OwnedFd,
    to: OwnedFd,
    at_end: impl FnOnce(&Outcome),
) -> Result<Outcome> {
    let mut leftover = File::from(from.try_clone()?);
    let request =
        Request { launch, limits, stdin: Some(from), stdout: Output::Pipe(to), output_file: None };
    let outcome = sandbox.spawn(request)?.finish()?;
    at_end(&outcome);
    io::copy(&mut leftover, &mut io::sink())?;
    Ok(outcome)
}

impl Judge<'_> {
    pub(super) fn interact(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &Case,
        limits: Limits,
        checker: &Checker,
    ) -> Result<Capture<Option<Finding>>> {
        let (main, aside) = (worker.main.get()?, worker.aside.get()?);
        // The input is the interactor's secret, so the solver's folder stays empty.
        let solvers_launch = program.move_into(main.fresh_folder()?)?;
        let launch = self.stage_checker(aside.fresh_folder()?, checker, case)?;
        let own = self.tool_limits();
        let own = Limits { wall: own.cpu + limits.wall, output: MOST_FROM_INTERACTOR, ..own };
        let ((solver_in, interactor_out), (interactor_in, solver_out)) =
            (sandbox::pipe()?, sandbox::pipe()?);
        let (held_open, (has_ended, interactors_end)) = (solver_out.try_clone()?, mpsc::channel());
        // An interactor that ends before it can see the solver's end has judged what was sent.
        let mut judged_words = false;
        let (solver, interactor) = std::thread::scope(|scope| {
            let interactor = scope.spawn(|| {
                talk(aside, &launch, own, interactor_in, interactor_out, |_| _ = has_ended.send(()))
            });
            let solver = talk(main, solvers_launch, limits, solver_in, solver_out, |outcome| {
                judged_words = outcome.usage.exceeded.is_none()
                    && !outcome.is_clean()
                    && interactors_end.recv_timeout(LAST_WORD).is_ok();
                drop(held_open);
            });
            (solver, interactor.join().unwrap_or_else(|_| Err(anyhow!("a worker failed"))))
        });
        let (mut solver, interactor) = (solver?, interactor?);

        let finding = self.read_reply(aside.folder(), checker, &interactor, &own)?;
        let solver_failed_first = !solver.is_clean()
            && solver.usage.ended_at < interactor.usage.ended_at
            && !(judged_words && matches!(finding, Finding::Wrong(..)));
        let was_kept_waiting = solver.usage.exceeded == Some(sandbox::Exceeded::Wall)
            && interactor.usage.cpu > limits.wall / 2;
        let output = match finding {
            Finding::Failed(_) if interactor.usage.exceeded.is_some() => Some(finding),
            _ if solver_failed_first && was_kept_waiting => {
                Some(Finding::Failed("the interactor used up the solver's time".to_owned()))
            }
            _ if solver_failed_first => None,
            Finding::Wrong(..) => {
                // Whatever the solver did after it was rejected came of that.
                (solver.usage.exceeded, solver.usage.exit) = (None, Exit::Code(0));
                Some(finding)
            }
            _ => Some(finding),
        };
        Ok(Capture { outcome: solver, output, file: None })
    }
}
