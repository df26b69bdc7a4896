//! A sandbox that starts when it is first needed, and again after it has failed.

use anyhow::Result;

use super::{Policy, Sandbox};

/// A worker's place for one sandbox.
pub struct Slot {
    policy: Policy,
    sandbox: Option<Sandbox>,
}

impl Slot {
    /// An empty slot.
    pub fn new(policy: &Policy) -> Self {
        Self { policy: policy.clone(), sandbox: None }
    }

    /// The sandbox, started if need be.
    pub fn get(&mut self) -> Result<&mut Sandbox> {
        self.policy.check_interrupt()?;
        let sandbox = self.sandbox.take().map_or_else(|| Sandbox::start(&self.policy), Ok)?;
        Ok(self.sandbox.insert(sandbox))
    }

    /// Does `work`. If the judge's side fails, tries once more in a new sandbox.
    pub fn attempt<T>(&mut self, mut work: impl FnMut(&mut Sandbox) -> Result<T>) -> Result<T> {
        let mut once = || self.get().and_then(&mut work).inspect_err(|_| self.sandbox = None);
        once().or_else(|_| once())
    }

    /// Tells the helper to end, without waiting for it.
    pub fn dismiss(&mut self) {
        self.sandbox.iter().for_each(|sandbox| sandbox.helper.channel.close());
    }

    /// Ends the sandbox, whose state is no longer known.
    pub fn discard(&mut self) {
        self.sandbox = None;
    }
}
