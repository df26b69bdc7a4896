//! `judge run --watch`: waits for the cases, the solver or the configuration to change.
//!
//! It looks rather than listens, because change notices do not come through links, from network
//! drives or from the Windows side of WSL.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::session::check_interrupt;
use crate::build::is_ignored;
use crate::files::{Digest, stamp};

const PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Watch {
    paths: Vec<PathBuf>,
    /// The judge's own output, which must not set it off again.
    ignored: Vec<PathBuf>,
    seen: Digest,
}

impl Watch {
    /// Remembers how `paths` and all under them are now.
    pub fn new(paths: Vec<PathBuf>, ignored: Vec<PathBuf>) -> Self {
        let mut watch = Self { paths, ignored, seen: Digest::of(&()) };
        watch.seen = watch.look();
        watch
    }

    fn look(&self) -> Digest {
        stamp(&self.paths, |path| {
            path.file_name().is_some_and(is_ignored) || self.ignored.iter().any(|own| own == path)
        })
    }

    /// Returns once something has changed and then stayed as it is for a moment.
    pub fn wait(self) -> Result<()> {
        let (mut last, mut cost) = (self.seen, Duration::ZERO);
        loop {
            // With very many cases, looking takes only a small share of the time.
            let until = Instant::now() + PAUSE.max(cost * 4);
            while Instant::now() < until {
                std::thread::sleep(PAUSE / 4);
                check_interrupt()?;
            }
            let started = Instant::now();
            let now = self.look();
            if now != self.seen && now == last {
                return Ok(());
            }
            (last, cost) = (now, started.elapsed());
        }
    }
}
