//! What one run may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Size;

/// The limits of one run. Each covers the whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// Resident memory.
    pub memory: Size,
    /// Standard output, or the output file.
    pub output: Size,
    /// Standard error.
    pub stderr: Size,
    /// Everything written to the working folder.
    pub disk: Size,
    /// Processes and threads alive at once.
    pub processes: u32,
}

impl Limits {
    /// `cpu` and `memory`, with the default for each other limit.
    pub fn new(cpu: Duration, memory: Size) -> Self {
        let output = Size::mib(64);
        let unlimited_time = Self {
            cpu,
            wall: cpu,
            memory,
            output,
            stderr: output,
            disk: Size::mib(256),
            processes: 128,
        };
        unlimited_time.with_cpu(cpu)
    }

    /// The same limits with another CPU time, and the wall time that goes with it.
    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self { cpu, wall: cpu * 2 + Duration::from_secs(1), ..self }
    }
}
