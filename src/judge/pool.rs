//! Workers: plain threads, each with its own sandboxes, that send events to the calling thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::sandbox::{Isolation, Policy, Slot};

/// Events are collected this often. Waking the caller for each would cost more than a small case.
const TICK: Duration = Duration::from_millis(40);

/// What one thread runs programs with.
pub struct Worker {
    /// For solvers and compilers.
    pub main: Slot,
    /// For a checker, which works beside a solver and must be out of its reach.
    pub aside: Slot,
}

/// The workers of one command.
pub struct Pool {
    workers: Vec<Worker>,
    isolation: Isolation,
    policy: Policy,
}

impl Pool {
    /// Starts `size` workers. Fails if programs cannot be isolated as `policy` asks.
    pub fn start(policy: &Policy, size: usize) -> Result<Self> {
        let worker = |_| Worker { main: Slot::new(policy), aside: Slot::new(policy) };
        let mut pool = Self {
            workers: (0..size.max(1)).map(worker).collect(),
            isolation: Isolation::default(),
            policy: policy.clone(),
        };
        let mut all = Vec::new();
        pool.work(
            |worker, emit| emit(worker.main.get()?.isolation()),
            |started| {
                all.append(started);
                Ok(())
            },
        )?;
        // Should they ever differ, the weakest is what held.
        pool.isolation = all.into_iter().min_by_key(|held| held.namespaces).unwrap_or_default();
        Ok(pool)
    }

    /// The protections that hold.
    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// A worker for the calling thread's own use.
    pub fn first(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Runs `task` once on every worker. `collect` gets their events in batches, and is also
    /// called while there are none. If it fails, the workers' next `emit` does too.
    pub fn work<E: Send>(
        &mut self,
        task: impl Fn(&mut Worker, &dyn Fn(E) -> Result<()>) -> Result<()> + Sync,
        mut collect: impl FnMut(&mut Vec<E>) -> Result<()>,
    ) -> Result<()> {
        let (sender, receiver) = mpsc::channel();
        let caller = thread::current();
        thread::scope(|scope| {
            let spawn = |worker| {
                let (sender, task, caller) = (sender.clone(), &task, &caller);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let result =
                        task(worker, &|event| sender.send(event).map_err(|_| anyhow!("stopped")));
                    drop(sender);
                    caller.unpark();
                    result
                })
            };
            let threads: Result<Vec<_>, _> = self.workers.iter_mut().map(spawn).collect();
            drop(sender);
            let receiver = receiver;
            let threads = threads.context("cannot start a worker; try fewer --jobs")?;
            let mut events = Vec::new();
            loop {
                let end = loop {
                    match receiver.try_recv() {
                        Ok(event) => events.push(event),
                        Err(end) => break end,
                    }
                };
                collect(&mut events)?;
                events.clear();
                self.policy.check_interrupt()?;
                if end == TryRecvError::Disconnected {
                    break;
                }
                thread::park_timeout(TICK);
            }
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().map_err(|_| anyhow!("a worker failed"))?)
        })
    }

    /// `task` on each of `items`, in parallel. The first error ends the work.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        task: impl Fn(&mut Worker, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let mut results = Vec::with_capacity(items.len());
        self.work(
            |worker, emit| loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { return Ok(()) };
                emit((
                    index,
                    task(worker, item)
                        .inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?,
                ))?;
            },
            |done| {
                results.append(done);
                Ok(())
            },
        )?;
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

impl Drop for Pool {
    /// Helpers take a while to end, so they do it side by side.
    fn drop(&mut self) {
        self.workers
            .iter_mut()
            .flat_map(|worker| [&mut worker.main, &mut worker.aside])
            .for_each(Slot::dismiss);
    }
}
