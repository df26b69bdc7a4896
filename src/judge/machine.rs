//! Lets jobs share the machine, or have it alone.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

#[derive(Default)]
pub(super) struct Machine {
    /// Every job holds this for reading; one that must be alone holds it for writing.
    cores: RwLock<()>,
    /// Held while waiting to be alone. Without it a busy worker starts its next job before the
    /// waiting one wakes, again and again.
    gate: Mutex<()>,
    jobs_started: AtomicUsize,
    jobs_ended: AtomicUsize,
}

impl Machine {
    /// Also returns whether any other job ran during this one.
    pub fn share<T>(&self, job: impl FnOnce() -> T) -> (T, bool) {
        drop(self.gate.lock());
        let _share = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        let ended_before = self.jobs_ended.load(Ordering::SeqCst);
        self.jobs_started.fetch_add(1, Ordering::SeqCst);
        let result = job();
        let had_company = self.jobs_started.load(Ordering::SeqCst) > ended_before + 1;
        self.jobs_ended.fetch_add(1, Ordering::SeqCst);
        (result, had_company)
    }

    /// Runs `job` as soon as those under way have ended.
    pub fn alone<T>(&self, job: impl FnOnce() -> T) -> T {
        let _gate = self.gate.lock().unwrap_or_else(PoisonError::into_inner);
        let _all = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        job()
    }
}
